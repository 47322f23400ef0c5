//! Guesses what the values of an inferred layout mean, from the samples that it was inferred from.

use std::sync::Arc;

use super::parse;
use crate::document::text::character_weight;
use crate::document::{ABSENT, AxisKind, Document, Hints, Int, Kind, Layout, TOP, VarId};
use crate::spec::layout_of;

/// `None` if the spec does not read every sample after all.
pub fn layout_with_hints(spec: &str, samples: &[Vec<u8>]) -> Option<Arc<Layout>> {
    let bare = Arc::new(layout_of(spec)?);
    let documents =
        samples.iter().map(|sample| parse(&bare, sample)).collect::<Option<Vec<_>>>()?;
    let mut layout = layout_of(spec)?;
    for (var, variable) in layout.vars.iter_mut().enumerate() {
        match variable.kind {
            Kind::Integer => variable.hints = numeric(&documents, var),
            Kind::Character => {
                let Hints { symbols, markers, .. } = &mut variable.hints;
                *markers = symbols
                    .iter()
                    .copied()
                    .filter(|&symbol| occurs_once(&documents, var, symbol))
                    .collect();
                symbols.sort_by_key(|symbol| {
                    (markers.contains(symbol), character_weight(*symbol as u8))
                });
            }
            _ => {}
        }
    }
    let is_an_edge = |&(from, to): &(VarId, VarId)| {
        let [from, to] = [from, to].map(|end| &layout.vars[end]);
        from.hints.index_into.is_some()
            && from.hints.index_into == to.hints.index_into
            && from.axis == to.axis
            && from.branches == to.branches
            && layout.axes[from.axis].role != AxisKind::Cases
    };
    layout.edges =
        (1..layout.vars.len()).map(|to| (to - 1, to)).filter(is_an_edge).take(1).collect();
    Some(Arc::new(layout))
}

fn values(documents: &[Document], var: VarId) -> impl Iterator<Item = Int> {
    documents
        .iter()
        .flat_map(move |document| &document.columns[var])
        .copied()
        .filter(|&value| value != ABSENT)
}

fn numeric(documents: &[Document], var: VarId) -> Hints {
    let least = values(documents, var).min().unwrap_or(0);
    let greatest = values(documents, var).map(Int::abs).max().unwrap_or(0);
    let floor = Int::from(least > 0);
    // Limits are usually powers of ten. The validator decides whether this one is.
    let ceiling = 10i128.pow((greatest - 1).max(1).ilog10() + 1);
    Hints {
        floor,
        ceiling,
        index_into: indexed_count(documents, var, floor).filter(|_| least >= 0),
        ..Hints::default()
    }
}

/// The earlier number that the values never exceed, and come closest to.
fn indexed_count(documents: &[Document], var: VarId, first: Int) -> Option<(VarId, Int)> {
    let layout = &documents[0].layout;
    let closeness = |count: VarId| {
        let mut closeness = 0.0;
        for document in documents {
            for (place, &value) in document
                .places(TOP, layout.vars[var].axis)
                .zip(&document.columns[var])
                .filter(|(_, value)| **value != ABSENT)
            {
                let limit = document.value(count, place).filter(|&limit| value <= limit)?;
                closeness += (value + 1 - first) as f64 / limit.max(1) as f64;
            }
        }
        Some(closeness)
    };
    let is_a_header = |&count: &VarId| {
        layout.vars[count].kind == Kind::Integer
            && layout.axes[layout.vars[count].axis].role == AxisKind::Cases
    };
    let candidates = (0..var)
        .filter(is_a_header)
        .filter(|_| !layout.is_count(var))
        .filter_map(|count| Some((count, closeness(count)?)));
    candidates.max_by(|one, other| one.1.total_cmp(&other.1)).map(|(count, _)| (count, first))
}

fn occurs_once(documents: &[Document], var: VarId, symbol: Int) -> bool {
    let Some(owner) = documents[0].layout.grid_owner(var) else { return false };
    let is_once_in_each = |document: &Document| {
        document.places(TOP, owner).all(|owner| {
            document
                .grid(var, owner)
                .is_some_and(|grid| grid.cells.iter().filter(|&&cell| cell == symbol).count() == 1)
        })
    };
    documents.iter().all(is_once_in_each)
}
