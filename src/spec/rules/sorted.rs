//! `sorted a` and `a[i] < a[i+1]`.

use crate::document::{AxisId, Expr, Int, Layout, Place, VarId};
use crate::spec::compile::{Compiler, Parsed, Selection, Statement};
use crate::spec::error::{Result, Span};
use crate::spec::inspector::{Checked, Inspector};
use crate::spec::rule::{Comparison, Constraint, Draft, Quota, Rule, Stage, all_of_kind};
use crate::spec::syntax::cursor::Cursor;
use crate::spec::syntax::{Node, Relation};

struct Written(Vec<Node>);

struct Sorted {
    keys: Vec<Expr>,
    over: AxisId,
    descending: bool,
}

pub fn parse(cursor: &mut Cursor<'_>) -> Parsed {
    Ok(cursor.operands_of("sorted")?.map(|operands| Box::new(Written(operands)) as _))
}

impl Statement for Written {
    fn compile(&self, compiler: &mut Compiler, span: &Span) -> Result<()> {
        for Selection { keys, over, within } in
            compiler.sequences("sorted", &self.0, Some(Relation::AtMost), span)?
        {
            compiler.push(Sorted { keys, over, descending: false }, within, span)?;
        }
        Ok(())
    }
}

pub fn recognise(layout: &Layout, comparison: &Comparison, span: &Span) -> Option<Vec<Rule>> {
    comparison.readings().into_iter().find_map(|reading| {
        let (Expr::At(var, earlier), relation, Expr::At(other, later)) = reading else {
            return None;
        };
        let ((base, from), (same, to)) = (earlier[0].offset(), later[0].offset());
        let are_neighbours =
            matches!((base, from, to), (Expr::Free(_), 0, 1) | (Expr::Free(_), -1, 0));
        let is_order = !matches!(relation, Relation::Equal | Relation::Unequal);
        if !(var == other && base == same && are_neighbours && is_order && layout.is_sequence(*var))
        {
            return None;
        }
        let (keys, over) = (vec![Expr::Var(*var)], layout.vars[*var].axis);
        let descending = matches!(relation, Relation::Greater | Relation::AtLeast);
        let (sorted, case) =
            (Sorted { keys: keys.clone(), over, descending }, layout.case_of(over));
        let mut rules = vec![Rule::new(layout, sorted, case, span)];
        if matches!(relation, Relation::Less | Relation::Greater) {
            rules.push(Rule::new(layout, Quota { keys, over, most: 1 }, case, span));
        }
        Some(rules)
    })
}

impl Constraint for Sorted {
    fn check(&self, inspector: &Inspector<'_>, place: Place) -> Checked {
        let mut previous: Option<(Place, Vec<Int>)> = None;
        for (row, tuple) in inspector.rows(&self.keys, self.over, place) {
            if let Some((earlier, before)) = previous
                && if self.descending { before < tuple } else { before > tuple }
            {
                return inspector.blame_rows(&self.keys, earlier, row);
            }
            previous = Some((row, tuple));
        }
        Ok(())
    }

    fn stage(&self) -> Option<Stage> {
        Some(Stage::Order(self.over))
    }

    /// Sorting whole rows keeps the rules within a row. A second order can only move its own columns.
    fn repair(&self, draft: &mut dyn Draft, rules: &[Rule], owner: Place) {
        let first = all_of_kind::<Self>(rules).find(|other| other.over == self.over);
        let is_first = first.is_some_and(|first| std::ptr::eq(first, self));
        let key = |&instance: &usize| -> Option<Vec<Int>> {
            let row = Place { axis: self.over, instance }.into();
            self.keys.iter().map(|key| draft.evaluator().value(key, &row).ok()).collect()
        };
        let rows = draft.document().under(owner, self.over);
        let slots: Vec<usize> = rows.filter(|row| key(row).is_some()).collect();
        let mut order = slots.clone();
        order.sort_by_cached_key(key);
        if self.descending {
            order.reverse();
        }
        let moves = |&var: &VarId| is_first || self.keys.iter().any(|key| key.mentions(var));
        for var in draft.document().layout.clone().vars_on(self.over).filter(moves) {
            let column = draft.column_mut(var);
            let sorted: Vec<Int> = order.iter().map(|&row| column[row]).collect();
            slots.iter().zip(sorted).for_each(|(&slot, value)| column[slot] = value);
        }
    }
}
