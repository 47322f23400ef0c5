//! Lets rules shape an input in the making: they propose columns, and repair what was drawn.

use super::columns::Column;
use super::picker::ValueStyle;
use super::{Sampled, Sampler};
use crate::document::{Evaluator, Int, Place, VarId};
use crate::engine::Dice;
use crate::spec::rule::{Draft, Stage};

impl Draft for Sampler<'_> {
    fn evaluator(&self) -> Evaluator<'_> {
        Evaluator { document: &self.document, memo: &self.memo }
    }

    fn dice(&mut self) -> &mut Dice {
        self.dice
    }

    fn recipe(&mut self, var: VarId) -> (Dice, Option<u64>) {
        let turn = if let ValueStyle::Shaped(turn) = self.style { Some(turn) } else { None };
        (Dice::new(self.recipe, var as u64), turn)
    }

    fn describe(&mut self, var: VarId, shape: &str) {
        if let Some(shapes) = &mut self.shapes {
            shape.clone_into(&mut shapes[var]);
        }
    }

    fn range(&self, var: VarId) -> (Int, Int) {
        (self.domains[var].low, self.domains[var].high.max(self.domains[var].low))
    }

    fn column_mut(&mut self, var: VarId) -> &mut [Int] {
        &mut self.document.columns[var]
    }

    fn try_set(&mut self, var: VarId, instance: usize, value: Int) -> bool {
        let before = std::mem::replace(&mut self.document.columns[var][instance], value);
        self.work += 1 + self.strategy.vars[var].locals.len() as u64;
        let locals = self.locals_at(var, Place { axis: self.layout.vars[var].axis, instance });
        let symbols = &self.layout.vars[var].hints.symbols;
        let is_allowed = self.domains[var].contains(value)
            && (symbols.is_empty() || symbols.contains(&value))
            && self.broken_local(&locals).is_none();
        if !is_allowed {
            self.document.columns[var][instance] = before;
        }
        is_allowed
    }

    fn any_value_except(&mut self, var: VarId, unwanted: &[Int]) -> Option<Int> {
        let (alphabet, domain) = (&self.strategy.vars[var].alphabet, self.domains[var]);
        let mut draw = || {
            if alphabet.is_empty() {
                self.dice.wide(domain.low, domain.high)
            } else {
                self.dice.pick(alphabet)
            }
        };
        (0..64).map(|_| draw()).find(|value| !unwanted.contains(value) && domain.contains(*value))
    }

    fn is_free(&self, var: VarId) -> bool {
        self.strategy.vars[var].locals.is_empty()
    }
}

impl<'a> Sampler<'a> {
    pub(super) fn propose(&mut self, columns: &mut [Column], case: Place) -> Sampled<'a> {
        let rules = &self.spec.rules;
        for rule in rules {
            let position = |&var: &VarId| columns.iter().position(|column| column.var == var);
            let wanted: Vec<usize> =
                rule.constraint.proposes().iter().filter_map(position).collect();
            if wanted.first().is_none_or(|&first| !columns[first].proposed.is_empty()) {
                continue;
            }
            for owner in self.document.places(case, rule.axis) {
                if owner.instance > self.document.under(case, rule.axis).start {
                    self.vary_recipe();
                }
                let proposed = rule.constraint.propose(self, rules, owner).ok_or(Some(rule))?;
                wanted
                    .iter()
                    .zip(proposed)
                    .for_each(|(&at, values)| columns[at].proposed.extend(values));
            }
        }
        for (at, column) in columns.iter_mut().enumerate() {
            self.propose_terrain(column, case);
            if column.proposed.is_empty() {
                self.propose_sequence(column, at == 0, case);
            }
        }
        Ok(())
    }

    pub(super) fn repair(&mut self, stage: Stage, case: Place) {
        let rules = &self.spec.rules;
        for rule in rules.iter().filter(|rule| rule.constraint.stage() == Some(stage)) {
            if self.layout.is_under(rule.axis, case.axis) {
                let owners = self.document.places(case, rule.axis);
                owners.for_each(|owner| rule.constraint.repair(self, rules, owner));
            }
        }
    }
}
