//! How large a spec's inputs can be, and how much of that one input has.

use super::Spec;
use super::bounds::{affordable, width};
use super::generate::{BYTES_WHEN_UNLIMITED, most_bytes};
use crate::document::{ABSENT, AxisKind, Document, Int, Kind, ROOT, VarId};
use crate::engine::{Case, Class, SizeLimit};

/// More are too many to read in a line.
const MOST_LANDMARKS: usize = 3;

pub struct Reach {
    vars: Vec<VarId>,
    pub limits: Vec<SizeLimit>,
    most_bytes: Int,
    pub landmarks: Vec<VarId>,
}

/// The sizes within a test case or, where it has none, its numbers.
fn landmarks(spec: &Spec, sizes: &[VarId]) -> Vec<VarId> {
    let layout = &spec.layout;
    let is_telling = |&var: &VarId| {
        layout.axes[layout.vars[var].axis].role == AxisKind::Cases
            && layout.vars[var].kind == Kind::Integer
            && layout.test_cases().is_none_or(|(_, count)| count != var)
    };
    let sizes = Vec::from_iter(sizes.iter().copied().filter(is_telling));
    let has_no_repeats = layout.axes.iter().all(|axis| axis.role == AxisKind::Cases);
    let mut chosen =
        if has_no_repeats { (0..layout.vars.len()).filter(is_telling).collect() } else { sizes };
    chosen.truncate(MOST_LANDMARKS);
    chosen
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
        let landmarks = landmarks(spec, &vars);
        Self { limits: vars.iter().map(limit).collect(), vars, most_bytes, landmarks }
    }

    pub fn sizes(&self, document: &Document) -> Vec<u64> {
        let greatest =
            |&var: &VarId| as_size(document.columns[var].iter().copied().max().unwrap_or(0));
        self.vars.iter().map(greatest).collect()
    }

    pub fn landmarks(&self, document: &Document) -> Vec<u64> {
        let values = |var: VarId| document.columns[var].iter().filter(|&&value| value != ABSENT);
        let greatest =
            |&var: &VarId| values(var).map(|value| as_size(value.abs())).max().unwrap_or(0);
        self.landmarks.iter().map(greatest).collect()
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
