//! How large a spec's inputs can be, and how much of that one input has.

use super::Spec;
use super::bounds::{affordable, width};
use super::generate::{BYTES_WHEN_UNLIMITED, most_bytes};
use crate::document::{Document, Int, ROOT, VarId};
use crate::engine::{Case, Class, SizeLimit};

pub struct Reach {
    vars: Vec<VarId>,
    pub limits: Vec<SizeLimit>,
    most_bytes: Int,
}

impl Reach {
    pub fn new(spec: &Spec) -> Self {
        let is_open = |&var: &VarId| spec.is_size(var) && spec.capped[var].only_value().is_none();
        let vars: Vec<VarId> = (0..spec.layout.vars.len()).filter(is_open).collect();
        let limit = |&var: &VarId| {
            let most =
                affordable(&spec.layout, &mut spec.capped.clone(), var, ROOT, BYTES_WHEN_UNLIMITED);
            SizeLimit { name: spec.layout.vars[var].name.clone(), limit: as_size(most) }
        };
        let most_bytes = most_bytes(spec).min(BYTES_WHEN_UNLIMITED);
        Self { limits: vars.iter().map(limit).collect(), vars, most_bytes }
    }

    pub fn sizes(&self, document: &Document) -> Vec<u64> {
        let greatest =
            |&var: &VarId| as_size(document.columns[var].iter().copied().max().unwrap_or(0));
        self.vars.iter().map(greatest).collect()
    }

    /// A case is at the limits if one count has half of its own, or if all together nearly fill the room.
    pub fn class(&self, spec: &Spec, document: &Document, asked: Class) -> Class {
        let has_half = |(size, limit): (u64, &SizeLimit)| size >= limit.limit / 2;
        let bytes = |var: VarId| {
            width(&spec.layout, &spec.capped, var) * document.columns[var].len() as Int
        };
        let is_at_limits = || {
            self.sizes(document).into_iter().zip(&self.limits).any(has_half)
                || (0..document.columns.len()).map(bytes).sum::<Int>() >= self.most_bytes / 4
        };
        let by_size = Class::by_elements(document.elements());
        if by_size < asked && !self.vars.is_empty() && !is_at_limits() { by_size } else { asked }
    }
}

fn as_size(value: Int) -> u64 {
    value.clamp(0, u64::MAX.into()) as u64
}
