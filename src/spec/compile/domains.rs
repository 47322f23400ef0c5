//! What each variable can be, and the refusal of a spec that leaves one no value or no limit.

use super::Compiler;
use super::resolve::Resolver;
use crate::document::{AxisKind, Int, Kind, ROOT};
use crate::input::MAX_INPUT_BYTES;
use crate::spec::bounds::{self, SETTLING_ROUNDS, least_bytes};
use crate::spec::error::{Result, error};
use crate::spec::interval::Interval;

/// How many rows or cases an `until` gets when no rule says.
const UNSTATED_ROWS: Int = 1_000;
const UNSTATED_CASES: Int = 20;

impl Compiler {
    pub fn domains(&self) -> Result<Vec<Interval>> {
        let Resolver { layout, spans, .. } = &self.resolver;
        let mut domains: Vec<Interval> = layout
            .vars
            .iter()
            .map(|var| Interval::around(&var.hints.symbols).unwrap_or(Interval::ALL))
            .collect();
        let settle = |domains: &mut Vec<Interval>| match bounds::propagate(
            layout,
            &self.rules,
            domains,
            SETTLING_ROUNDS,
        ) {
            Err(rule) => error(
                &rule.span,
                "no input can satisfy this together with the other rules",
                "check the limits of the names in it",
            ),
            Ok(()) => Ok(()),
        };
        settle(&mut domains)?;
        for axis in ROOT + 1..layout.axes.len() {
            if let Some(length) = layout.hidden_length(axis).filter(|&length| {
                !domains[length].is_bounded() && layout.axes[axis].role != AxisKind::Array
            }) {
                domains[length].high =
                    domains[length].low.max(if layout.axes[axis].role == AxisKind::Cases {
                        UNSTATED_CASES
                    } else {
                        UNSTATED_ROWS
                    });
            }
        }
        settle(&mut domains)?;
        for ((var, domain), span) in layout.vars.iter().zip(&domains).zip(spans) {
            if domain.is_empty() {
                let hint = "check its limits";
                return error(span, format!("the rules leave {} no value", var.name), hint);
            }
            if !domain.is_bounded() {
                let which = if domain.low <= -Interval::HUGE { "lower" } else { "upper" };
                let hint = match var.kind {
                    Kind::Length => format!("add a rule such as {} <= 1e5", var.name),
                    _ => format!("add a rule such as 1 <= {0} <= 1e9, or {0} in [a-z]", var.name),
                };
                return error(span, format!("{} has no {which} limit", var.name), hint);
            }
        }
        if least_bytes(layout, &domains, ROOT) > MAX_INPUT_BYTES as Int {
            let message = "even the smallest input of this spec is larger than 64 MiB";
            let hint = "lower the least sizes";
            return error(spans.first().unwrap_or(&(0..1)), message, hint);
        }
        Ok(domains)
    }
}
