//! Checks a document against a spec's rules, and says which values break one.

use std::cell::Cell;

use rustc_hash::FxHashMap;

use super::rule::{Comparison, Rule, Test};
use super::{Spec, structures};
use crate::document::eval::{Context, Evaluator, Gap, Memo};
use crate::document::expr::Expr;
use crate::document::layout::{AxisId, VarId};
use crate::document::{ABSENT, Document, Int, Place, TOP};
use crate::engine::case::Case;

/// How many combinations of indices a check may try, beyond a few for each element.
const MOST_COMBINATIONS: u64 = 20_000_000;

pub struct Violation {
    /// The values that break the rule, in words.
    pub values: String,
    /// The value to point at in the text.
    pub culprit: Option<(VarId, usize)>,
}

pub type Checked = Result<(), Violation>;

pub fn violation(values: impl Into<String>, var: VarId, instance: usize) -> Checked {
    Err(Violation { values: values.into(), culprit: Some((var, instance)) })
}

pub struct Inspector<'a> {
    pub evaluator: Evaluator<'a>,
    combinations_left: Cell<u64>,
}

impl Spec {
    pub(super) fn check(&self, document: &Document) -> Result<(), (&Rule, Violation)> {
        self.check_under(document, TOP, |_| true)
    }

    pub(super) fn check_under(
        &self,
        document: &Document,
        place: Place,
        wanted: impl Fn(&Rule) -> bool,
    ) -> Result<(), (&Rule, Violation)> {
        let memo = Memo::default();
        let allowance = MOST_COMBINATIONS + if place == TOP { 16 * document.elements() } else { 0 };
        let inspector = Inspector {
            evaluator: Evaluator { document, memo: &memo },
            combinations_left: allowance.into(),
        };
        for rule in self.rules.iter().filter(|rule| !rule.implied && wanted(rule)) {
            inspector.rule(rule, place).map_err(|violation| (rule, violation))?;
        }
        Ok(())
    }
}

impl Inspector<'_> {
    fn rule(&self, rule: &Rule, under: Place) -> Checked {
        let document = self.evaluator.document;
        let mut places = document.places(under, rule.axis);
        if let Test::Compare(comparison) = &rule.test {
            let elements: Vec<&Expr> = comparison
                .nodes()
                .into_iter()
                .filter(|node| matches!(node, Expr::At(..)))
                .collect();
            return places.try_for_each(|place| {
                self.for_all_indices(comparison, &elements, &mut place.into(), 1)
            });
        }
        places.try_for_each(|place| match &rule.test {
            Test::Compare(_) => Ok(()),
            Test::Member { var, allowed } => {
                let mut span = document.under(place, document.layout.vars[*var].axis);
                let stray = span.find(|&at| {
                    document.columns[*var][at] != ABSENT
                        && !allowed.contains(&document.columns[*var][at])
                });
                stray.map_or(Ok(()), |at| violation(self.describe(*var, at), *var, at))
            }
            Test::Quota { keys, over, most } => self.quota(keys, *over, *most, place),
            Test::Sorted { keys, over, descending } => self.sorted(keys, *over, *descending, place),
            Test::Once { var, symbols } => structures::once(self, *var, symbols, place),
            Test::Border { var, symbols, inside } => {
                structures::border(self, *var, symbols, inside, place)
            }
            Test::Permutation { var } => structures::permutation(self, *var, place),
            Test::Graph { kind, ends, vertices } => {
                structures::graph(self, *kind, *ends, vertices, place)
            }
            Test::Path { var, ends, avoiding } => {
                structures::path(self, *var, ends, avoiding, place)
            }
        })
    }

    /// As `a[3] = 7`.
    pub fn describe(&self, var: VarId, instance: usize) -> String {
        let document = self.evaluator.document;
        let variable = &document.layout.vars[var];
        let coordinates = document.coordinates(Place { axis: variable.axis, instance });
        let indices: String =
            coordinates.iter().map(|coordinate| format!("[{coordinate}]")).collect();
        format!("{}{indices} = {}", variable.name, variable.show(document.columns[var][instance]))
    }

    /// An unbound index, the length that it runs over, and whether that is the same whatever the other indices are.
    fn next_free(&self, elements: &[&Expr], context: &Context) -> Option<(usize, usize, bool)> {
        let document = self.evaluator.document;
        let mut found: Option<(usize, usize, bool)> = None;
        for &element in elements {
            let Expr::At(var, indices) = element else { continue };
            let unbound = indices
                .iter()
                .enumerate()
                .find_map(|(level, index)| Some((level, first_unbound(index, context)?)));
            let Some((level, free)) =
                unbound.filter(|&(_, free)| found.is_none_or(|(chosen, ..)| chosen == free))
            else {
                continue;
            };
            let parent = self.evaluator.locate(*var, &indices[..level], context);
            let length = parent.map_or(0, |parent| {
                document.under(parent, document.layout.dimensions(*var)[level]).len()
            });
            found = Some((
                free,
                found.map_or(length, |(_, longest, _)| longest.max(length)),
                level == 0,
            ));
        }
        found
    }

    fn for_all_indices(
        &self,
        comparison: &Comparison,
        elements: &[&Expr],
        context: &mut Context,
        outer: u64,
    ) -> Checked {
        let Some((free, length, is_fixed)) = self.next_free(elements, context) else {
            return self.compare(comparison, context);
        };
        let left = self.combinations_left.get();
        if length as u64 * if is_fixed { outer } else { 1 }
            > left.max(if outer > 1 { MOST_COMBINATIONS } else { 0 })
            || length as u64 > left
        {
            return Err(Violation {
                values: "there are too many combinations of indices to check it at this size"
                    .to_owned(),
                culprit: None,
            });
        }
        self.combinations_left.set(left - length as u64);
        for position in 1..=length as Int {
            context.frees[free] = Some(position);
            self.for_all_indices(
                comparison,
                elements,
                context,
                outer.saturating_mul(length as u64),
            )?;
        }
        context.frees[free] = None;
        Ok(())
    }

    fn compare(&self, comparison: &Comparison, context: &Context) -> Checked {
        let is_undefined =
            match comparison.sides.each_ref().map(|side| self.evaluator.value(side, context)) {
                [Ok(left), Ok(right)] if comparison.relation.holds(left, right) => return Ok(()),
                [Err(Gap::Absent), _] | [_, Err(Gap::Absent)] => return Ok(()),
                [left, right] => left.and(right).is_err(),
            };
        let mut violation = self.blame(comparison.nodes(), context);
        if is_undefined {
            violation.values += ", which divides by zero or overflows";
        }
        Err(violation)
    }

    fn blame(&self, nodes: Vec<&Expr>, context: &Context) -> Violation {
        let document = self.evaluator.document;
        let (mut values, mut culprit) = (Vec::new(), None);
        for node in nodes {
            let place = match node {
                Expr::Var(var) => document.above(context.place, document.layout.vars[*var].axis),
                Expr::At(var, indices) => self.evaluator.locate(*var, indices, context).ok(),
                _ => None,
            };
            let text = match (node.var().zip(place), self.evaluator.value(node, context)) {
                (Some((var, place)), Ok(_)) => {
                    culprit = culprit.max(Some((var, place.instance)));
                    self.describe(var, place.instance)
                }
                (None, Ok(value)) if node.fold().is_some() => format!("it comes to {value}"),
                _ => continue,
            };
            values.extend((!values.contains(&text)).then_some(text));
        }
        Violation { values: values.join(", "), culprit }
    }

    /// The keys of each row that has them.
    fn rows(
        &self,
        keys: &[Expr],
        over: AxisId,
        place: Place,
    ) -> impl Iterator<Item = (Place, Vec<Int>)> {
        let tuple = move |row: Place| {
            Some((
                row,
                keys.iter()
                    .map(|key| self.evaluator.value(key, &row.into()).ok())
                    .collect::<Option<_>>()?,
            ))
        };
        self.evaluator.document.places(place, over).filter_map(tuple)
    }

    fn blame_rows(&self, keys: &[Expr], earlier: Place, later: Place) -> Checked {
        let [earlier, later] = [earlier, later]
            .map(|row| self.blame(keys.iter().flat_map(Expr::nodes).collect(), &row.into()));
        Err(Violation { values: format!("{} and {}", earlier.values, later.values), ..later })
    }

    fn quota(&self, keys: &[Expr], over: AxisId, most: Int, place: Place) -> Checked {
        let mut seen = FxHashMap::default();
        for (row, tuple) in self.rows(keys, over, place) {
            let (first, count) = seen.entry(tuple).or_insert((row, 0));
            *count += 1;
            if *count > most {
                return self.blame_rows(keys, *first, row);
            }
        }
        Ok(())
    }

    fn sorted(&self, keys: &[Expr], over: AxisId, descending: bool, place: Place) -> Checked {
        let mut previous: Option<(Place, Vec<Int>)> = None;
        for (row, tuple) in self.rows(keys, over, place) {
            if let Some((earlier, _)) = previous
                .filter(|(_, before)| if descending { *before < tuple } else { *before > tuple })
            {
                return self.blame_rows(keys, earlier, row);
            }
            previous = Some((row, tuple));
        }
        Ok(())
    }
}

fn first_unbound(expr: &Expr, context: &Context) -> Option<usize> {
    match *expr {
        Expr::Free(free) => context.frees[free].is_none().then_some(free),
        _ => expr.operands().iter().find_map(|operand| first_unbound(operand, context)),
    }
}
