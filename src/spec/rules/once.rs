//! `once [SE]`, a clause of `in`: markers that occur exactly once.

use super::border::{Border, is_on_border};
use crate::document::{ABSENT, AxisId, Expr, Int, Layout, Place, VarId};
use crate::spec::inspector::{Checked, Inspector, overall};
use crate::spec::rule::{Comparison, Constraint, Draft, Rule, Stage};
use crate::spec::syntax::Relation;

pub struct Once {
    pub var: VarId,
    pub symbols: Vec<Int>,
}

impl Constraint for Once {
    fn check(&self, inspector: &Inspector<'_>, place: Place) -> Checked {
        let variable = &inspector.evaluator.document.layout.vars[self.var];
        for &symbol in &self.symbols {
            let mut found = inspector.values(self.var, place).filter(|&(_, value)| value == symbol);
            match [found.next(), found.next()] {
                [None, _] => {
                    overall(format!("{} has no {}", variable.name, variable.show(symbol)))?
                }
                [_, Some((at, _))] => inspector.blame_value(self.var, at, " is the second")?,
                _ => {}
            }
        }
        Ok(())
    }

    fn implies(&self, layout: &mut Layout, _: &[Rule], axis: AxisId) -> Vec<Comparison> {
        let has_room =
            |size| Comparison::new(size, Relation::AtLeast, Expr::Const(self.symbols.len() as Int));
        layout.even_size(self.var, axis).into_iter().map(has_room).collect()
    }

    fn stage(&self) -> Option<Stage> {
        Some(Stage::Markers(self.var))
    }

    fn repair(&self, draft: &mut dyn Draft, rules: &[Rule], owner: Place) {
        let (var, span) = (self.var, draft.document().span(self.var, owner));
        let walled = Border::of(var, rules)
            .and_then(|border| Some((border, draft.document().grid(var, owner)?)));
        for &marker in &self.symbols {
            if draft.column_mut(var)[span.clone()].contains(&marker) {
                continue;
            }
            let start = match draft.dice().below(8) {
                0 => 0,
                1 => span.len().saturating_sub(1),
                _ => draft.dice().below(span.len()),
            };
            (start..span.len()).chain(0..start).any(|offset| {
                let value = draft.column_mut(var)[span.start + offset];
                let is_barred = walled.as_ref().is_some_and(|(border, grid)| {
                    is_on_border(grid, grid.cell_at(offset)) && !border.symbols.contains(&marker)
                });
                let is_vacant = value != ABSENT && !self.symbols.contains(&value) && !is_barred;
                is_vacant && draft.try_set(var, span.start + offset, marker)
            });
        }
    }
}
