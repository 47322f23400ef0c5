//! What rules check a document with, and how they say which values break them.

use std::cell::Cell;

use crate::document::{ABSENT, AxisId, Context, Evaluator, Expr, Int, Place, VarId};

/// How many combinations of indices a check may try, beyond a few for each element.
pub const MOST_COMBINATIONS: u64 = 20_000_000;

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

/// A violation by no value in particular.
pub fn overall(values: impl Into<String>) -> Checked {
    Err(Violation { values: values.into(), culprit: None })
}

pub struct Inspector<'a> {
    pub evaluator: Evaluator<'a>,
    /// How many more combinations of indices may be tried.
    pub combinations_left: Cell<u64>,
}

impl Inspector<'_> {
    /// Each instance under `place` that has a value, with the value.
    pub fn values(&self, var: VarId, place: Place) -> impl Iterator<Item = (usize, Int)> + Clone {
        let document = self.evaluator.document;
        let span = document.span(var, place);
        span.map(move |at| (at, document.columns[var][at])).filter(|&(_, value)| value != ABSENT)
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

    /// Blames one value, with `why` after its name.
    pub fn blame_value(&self, var: VarId, instance: usize, why: &str) -> Checked {
        violation(self.describe(var, instance) + why, var, instance)
    }

    pub fn blame(&self, nodes: Vec<&Expr>, context: &Context) -> Violation {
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
    pub fn rows(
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

    pub fn blame_rows(&self, keys: &[Expr], earlier: Place, later: Place) -> Checked {
        let [earlier, later] = [earlier, later]
            .map(|row| self.blame(keys.iter().flat_map(Expr::nodes).collect(), &row.into()));
        Err(Violation { values: format!("{} and {}", earlier.values, later.values), ..later })
    }
}
