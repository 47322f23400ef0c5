//! Takes positions out of a count, such as elements out of `n`, and mends everything that depends on it.

use std::collections::VecDeque;
use std::ops::Range;

use rustc_hash::FxHashSet;

use super::layout::Var;
use super::{ABSENT, AxisId, Document, Evaluator, Int, Memo, Place, ROOT, TOP, VarId};

/// What happens to the values that name positions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Repair {
    /// They follow their positions: a query on `3 5` becomes one on `2 4`.
    Renumber,
    /// A removed vertex merges into a neighbour, so a tree stays a tree. The two differ in which.
    Contract,
    ContractBackward,
    /// They stay, as far as they fit: `k <= n` is a bound, not a position.
    Clamp,
    /// Rows that name a removed position go with it.
    DropRows,
    /// What is left of a permutation becomes one again.
    Rerank,
    /// A pointer to a removed position takes that position's own: parent arrays and cycles.
    Follow,
    /// They stay as they are, in case they were only guessed to be positions.
    Leave,
}

pub const REPAIRS: [Repair; 8] = [
    Repair::Contract,
    Repair::Renumber,
    Repair::Rerank,
    Repair::Clamp,
    Repair::DropRows,
    Repair::Follow,
    Repair::ContractBackward,
    Repair::Leave,
];

/// Positions, from 0, of one instance of a count.
#[derive(Clone)]
pub struct Removal {
    pub count: VarId,
    pub place: Place,
    pub positions: Range<usize>,
}

/// Which instances of each axis are to go.
struct RemovalMask(Vec<Vec<bool>>);

impl RemovalMask {
    fn none(document: &Document) -> Self {
        Self((0..document.ends.len()).map(|axis| vec![false; document.instances(axis)]).collect())
    }

    fn remove_from(mut self, document: &mut Document) {
        let layout = document.layout.clone();
        for axis in ROOT + 1..layout.axes.len() {
            let (parents, own) = self.0.split_at_mut(axis);
            let (mut start, mut kept, mut ends) = (0, 0, Vec::new());
            for (&end, &parent_goes) in
                document.ends[axis].iter().zip(&parents[layout.axes[axis].parent])
            {
                let run = &mut own[0][std::mem::replace(&mut start, end as usize)..end as usize];
                if parent_goes {
                    run.fill(true);
                } else {
                    kept += run.iter().filter(|&&goes| !goes).count() as u32;
                    ends.push(kept);
                }
            }
            document.ends[axis] = ends;
            for var in layout.vars_on(axis) {
                let mut goes = own[0].iter();
                document.columns[var].retain(|_| goes.next() == Some(&false));
            }
        }
    }
}

impl Removal {
    /// With the mending that most often keeps an input valid.
    pub fn apply_plainly(&self, original: &Document) -> Option<Document> {
        self.apply(original, Repair::Contract).or_else(|| self.apply(original, Repair::Renumber))
    }

    pub fn apply(&self, original: &Document, repair: Repair) -> Option<Document> {
        let layout = &original.layout;
        let pointer = |var: VarId| match layout.vars[var].hints.index_into {
            Some((count, first)) if count == self.count => Some((var, first)),
            _ => None,
        };
        let pointers: Vec<(VarId, Int)> = (0..layout.vars.len()).filter_map(pointer).collect();
        let edges: Vec<_> = layout.edges.iter().filter(|edge| pointer(edge.0).is_some()).collect();
        let on_counted_axis =
            |&(var, _): &(VarId, Int)| self.offset_of(original, layout.vars[var].axis).is_some();
        let applies = match repair {
            Repair::Renumber => true,
            Repair::Contract | Repair::ContractBackward => !edges.is_empty(),
            Repair::Rerank | Repair::Follow => pointers.iter().any(on_counted_axis),
            Repair::Clamp | Repair::DropRows | Repair::Leave => !pointers.is_empty(),
        };
        if !applies {
            return None;
        }
        let (mut document, mut mask) = (original.clone(), RemovalMask::none(original));
        for &&(from, to) in
            edges.iter().filter(|_| matches!(repair, Repair::Contract | Repair::ContractBackward))
        {
            self.contract(
                &mut document,
                &mut mask,
                (from, to),
                repair == Repair::ContractBackward,
            )?;
        }
        for &(var, first) in &pointers {
            self.repair_pointer(&mut document, &mut mask, (var, first), repair);
        }
        for axis in ROOT + 1..layout.axes.len() {
            // An axis that has lost rows to the mending has lost the right ones.
            if let Some(offset) =
                self.offset_of(original, axis).filter(|_| !mask.0[axis].contains(&true))
            {
                for parent in original.places(self.place, layout.axes[axis].parent) {
                    self.mask_positions(&mut document, &mut mask, (axis, parent), offset);
                }
            }
        }
        document.columns[self.count][self.place.instance] -= self.positions.len() as Int;
        self.recount(&mut document, &mask);
        let is_reranked =
            |pointer: &&(VarId, Int)| repair == Repair::Rerank && on_counted_axis(pointer);
        for &(var, first) in pointers.iter().filter(is_reranked) {
            let (axis, column) = (layout.vars[var].axis, &mut document.columns[var]);
            let mut order: Vec<usize> = original
                .under(self.place, axis)
                .filter(|&at| !mask.0[axis][at] && column[at] != ABSENT)
                .collect();
            order.sort_by_key(|&at| column[at]);
            order.into_iter().zip(first..).for_each(|(at, rank)| column[at] = rank);
        }
        mask.remove_from(&mut document);
        refit(document)
    }

    /// If `axis` has one instance for each position, give or take a constant: that constant.
    fn offset_of(&self, document: &Document, axis: AxisId) -> Option<Int> {
        let (var, offset) = document.layout.axes[axis].count.var_offset()?;
        (var == self.count).then_some(offset)
    }

    fn mask_positions(
        &self,
        document: &mut Document,
        mask: &mut RemovalMask,
        (axis, parent): (AxisId, Place),
        offset: Int,
    ) {
        let (run, width) = (document.under(parent, axis), self.positions.len());
        // An array of n - 1 values usually describes positions 2 to n.
        let start = (self.positions.start as Int + offset.min(0))
            .clamp(0, run.len().saturating_sub(width) as Int) as usize;
        let block = run.start + start..run.end.min(run.start + start + width);
        mask.0[axis][block.clone()].fill(true);
        let neighbour = Some(block.end)
            .filter(|next| run.contains(next))
            .or(block.start.checked_sub(1).filter(|before| run.contains(before)));
        if let Some(neighbour) = neighbour {
            rescue_markers(document, axis, block, neighbour);
        }
    }

    fn repair_pointer(
        &self,
        document: &mut Document,
        mask: &mut RemovalMask,
        (var, first): (VarId, Int),
        repair: Repair,
    ) {
        let axis = document.layout.vars[var].axis;
        let span = document.under(self.place, axis);
        let (start, end) = (first + self.positions.start as Int, first + self.positions.end as Int);
        let last = first + document.columns[self.count][self.place.instance] - (end - start) - 1;
        let offset = self.offset_of(document, axis);
        let before = document.columns[var][span.clone()].to_vec();
        let pointee =
            |value: Int| before.get(usize::try_from(value - first + offset?.min(0)).ok()?).copied();
        let is_removed = |value: &Int| (start..end).contains(value);
        for (instance, value) in span
            .clone()
            .zip(&mut document.columns[var][span])
            .filter(|(_, value)| **value != ABSENT)
        {
            mask.0[axis][instance] |=
                repair == Repair::DropRows && is_removed(value) && axis != self.place.axis;
            if repair == Repair::Follow {
                let chain = std::iter::successors(Some(*value), |&value| pointee(value));
                *value = chain
                    .take(self.positions.len().min(64) + 1)
                    .find(|value| !is_removed(value))
                    .unwrap_or(*value);
            }
            *value = match repair {
                Repair::Leave => *value,
                Repair::Rerank if offset.is_some() => *value,
                Repair::Clamp => last.min(*value),
                _ if *value >= end => *value - (end - start),
                _ => start.min(last).min(*value),
            };
        }
    }

    /// Gives each removed vertex to the nearest that stays, and drops the edges that this spoils.
    fn contract(
        &self,
        document: &mut Document,
        mask: &mut RemovalMask,
        (from, to): (VarId, VarId),
        backward: bool,
    ) -> Option<()> {
        let (axis, first) =
            (document.layout.vars[from].axis, document.layout.vars[from].hints.index_into?.1);
        let mut rows: Vec<usize> = document
            .under(self.place, axis)
            .filter(|&row| document.columns[from][row] != ABSENT)
            .collect();
        if backward {
            rows.reverse();
        }
        let removed = |vertex: Int| {
            usize::try_from(vertex - first - self.positions.start as Int)
                .ok()
                .filter(|&at| at < self.positions.len())
        };
        let (mut heirs, mut links) =
            (vec![None; self.positions.len()], vec![Vec::new(); self.positions.len()]);
        let (mut claims, mut kept) = (VecDeque::new(), FxHashSet::default());
        for &row in &rows {
            let ends = [document.columns[from][row], document.columns[to][row]];
            match ends.map(removed) {
                [Some(one), Some(other)] => [(one, other), (other, one)]
                    .into_iter()
                    .for_each(|(one, other)| links[one].push(other)),
                [Some(gone), None] => claims.push_back((gone, ends[1])),
                [None, Some(gone)] => claims.push_back((gone, ends[0])),
                [None, None] => _ = kept.insert((ends[0].min(ends[1]), ends[0].max(ends[1]))),
            }
        }
        while let Some((gone, heir)) = claims.pop_front() {
            if heirs[gone].is_none() {
                heirs[gone] = Some(heir);
                claims.extend(links[gone].iter().map(|&next| (next, heir)));
            }
        }
        for row in rows {
            let ends = [document.columns[from][row], document.columns[to][row]];
            match ends.map(|end| removed(end).map_or(Some(end), |gone| heirs[gone])) {
                same if same == ends.map(Some) => {}
                [Some(one), Some(other)]
                    if one != other && kept.insert((one.min(other), one.max(other))) =>
                {
                    // Keeping the order of the ends keeps a rule such as u < v.
                    let swap = backward && (one < other) != (ends[0] < ends[1]);
                    (document.columns[from][row], document.columns[to][row]) =
                        if swap { (other, one) } else { (one, other) };
                }
                _ => mask.0[axis][row] = true,
            }
        }
        Some(())
    }

    /// Lowers the other counts whose rows the mending has dropped.
    fn recount(&self, document: &mut Document, mask: &RemovalMask) {
        let layout = document.layout.clone();
        for axis in (ROOT + 1..layout.axes.len()).filter(|&axis| mask.0[axis].contains(&true)) {
            let Some((var, offset)) =
                layout.axes[axis].count.var_offset().filter(|&(var, _)| var != self.count)
            else {
                continue;
            };
            for parent in document.places(TOP, layout.axes[axis].parent) {
                let run = &mask.0[axis][document.under(parent, axis)];
                if let Some(owner) =
                    document.above(parent, layout.vars[var].axis).filter(|_| run.contains(&true))
                {
                    document.columns[var][owner.instance] =
                        run.iter().filter(|&&goes| !goes).count() as Int - offset;
                }
            }
        }
    }
}

/// A marker in a removed row or column moves to the same spot in the next.
fn rescue_markers(document: &mut Document, axis: AxisId, block: Range<usize>, neighbour: usize) {
    let layout = document.layout.clone();
    let has_markers = |var: &Var| !var.hints.markers.is_empty() && layout.is_under(var.axis, axis);
    for (var, variable) in layout.vars.iter().enumerate().filter(|(_, var)| has_markers(var)) {
        let target = document.under(Place { axis, instance: neighbour }, variable.axis);
        for instance in block.clone() {
            for (from, to) in
                document.under(Place { axis, instance }, variable.axis).zip(target.clone())
            {
                let column = &mut document.columns[var];
                if variable.hints.markers.contains(&column[from]) {
                    column[to] = column[from];
                }
            }
        }
    }
}

/// Cuts every run to the length that its count now gives, as for `2*n` or `n*m`. None can grow.
pub fn refit(mut document: Document) -> Option<Document> {
    for axis in ROOT + 1..document.layout.axes.len() {
        let (memo, mut excess) = (Memo::default(), Vec::new());
        for parent in document.places(TOP, document.layout.axes[axis].parent) {
            let wanted = Evaluator { document: &document, memo: &memo }.length(axis, parent);
            let wanted = usize::try_from(wanted.ok()?).ok()?;
            let run = document.under(parent, axis);
            excess.extend(run.start + Some(wanted).filter(|&wanted| wanted <= run.len())?..run.end);
        }
        if !excess.is_empty() {
            let mut mask = RemovalMask::none(&document);
            excess.into_iter().for_each(|instance| mask.0[axis][instance] = true);
            mask.remove_from(&mut document);
        }
    }
    Some(document)
}
