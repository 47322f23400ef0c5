//! `some a > 0` and `some a[i] + a[j] = k (i < j)`: an element or a pair keeps the rule.

use super::alternatives::{conjunction, joined, links, margin};
use super::comparison::Chain;
use crate::document::{AxisId, AxisKind, Context, Evaluator, Expr, Int, Layout, Op, Place, VarId};
use crate::spec::compile::compare::free_without_array;
use crate::spec::compile::{Compiler, Parsed, Statement};
use crate::spec::error::{Result, Span, error};
use crate::spec::inspector::{Checked, Inspector, MOST_COMBINATIONS, overall};
use crate::spec::rule::{Comparison, Constraint, Draft, Rule, Stage};
use crate::spec::syntax::cursor::Cursor;
use crate::spec::syntax::{Relation, Token};

const EXAMPLE: &str = "as in some a > 0, or some a[i] + a[j] = k (i < j)";
/// How many places a witness is sought for.
const PLACES_TRIED: usize = 32;
/// A planted witness is among this many first candidates, so that checking stays quick.
const NEAR_THE_START: usize = 1 << 20;

struct Written(Vec<Chain>);

struct Witness {
    /// It is negative just where the rule fails.
    margin: Expr,
    /// The rows in which its bare names stand.
    rows: AxisId,
    /// The axes that `i` and `j` run over.
    indices: [Option<AxisId>; 2],
    /// The last of these axes to be filled.
    last: AxisId,
}

pub fn parse(cursor: &mut Cursor<'_>) -> Parsed {
    let is_before_a_limit =
        matches!(cursor.tokens.get(1), Some((Token::Number(_) | Token::Symbol("|"), _)));
    if !(cursor.take_keyword("some") || is_before_a_limit && cursor.take_word("some")) {
        return Ok(None);
    }
    let mut chains = conjunction(cursor, None)?;
    if cursor.is_at_guard() {
        chains.extend(conjunction(cursor, None)?);
    }
    Ok(Some(Box::new(Written(chains))))
}

impl Statement for Written {
    fn compile(&self, compiler: &mut Compiler, span: &Span) -> Result<()> {
        let margins: Vec<Expr> = links(compiler, &self.0, span)?.into_iter().map(margin).collect();
        let margin = joined(Op::Min, &margins);
        let rows = compiler.resolver.common_axis(std::slice::from_ref(&margin), span)?;
        let (layout, nodes) = (compiler.layout(), margin.nodes());
        let indices =
            [0, 1].map(|free| nodes.iter().find_map(|node| indexed_by(layout, node, free)));
        let last = indices.into_iter().flatten().fold(rows, Ord::max);
        let lacks_an_index = nodes.iter().any(|node| matches!(node, Expr::Free(2..)));
        if layout.axes[last].role == AxisKind::Cases
            || lacks_an_index
            || free_without_array([&margin]).is_some()
        {
            return error(
                span,
                "some needs an array or a repeat, with all of its indices or none",
                EXAMPLE,
            );
        }
        let case = layout.case_of(last);
        let last =
            margin.all_vars().into_iter().map(|var| layout.vars[var].axis).fold(last, Ord::max);
        compiler.push(Witness { margin, rows, indices, last }, case, span)
    }
}

/// The axis that a free index runs over in this element.
fn indexed_by(layout: &Layout, node: &Expr, free: usize) -> Option<AxisId> {
    let Expr::At(var, indices) = node else { return None };
    let level = indices.iter().position(|index| index.nodes().contains(&&Expr::Free(free)))?;
    Some(layout.dimensions(*var)[level])
}

impl Witness {
    /// How many places a witness may have under `case`, and each of them by its number.
    fn candidates(
        &self,
        evaluator: Evaluator<'_>,
        case: Place,
    ) -> (usize, impl Fn(usize) -> Context + use<>) {
        let document = evaluator.document;
        let longest = |axis: AxisId| {
            let parents = document.places(case, document.layout.axes[axis].parent);
            parents.map(|parent| document.under(parent, axis).len()).max().unwrap_or(0)
        };
        let [firsts, seconds] = self.indices.map(|axis| axis.map_or(1, longest));
        let (axis, rows) = (self.rows, document.under(case, self.rows));
        let count = rows.len().saturating_mul(firsts).saturating_mul(seconds);
        let candidate = move |number: usize| {
            let mut context =
                Context::from(Place { axis, instance: rows.start + number / seconds / firsts });
            context.frees[0] = Some((number / seconds % firsts + 1) as Int);
            context.frees[1] = Some((number % seconds + 1) as Int);
            context
        };
        (count, candidate)
    }

    fn margin_at(&self, evaluator: Evaluator<'_>, context: &Context) -> Int {
        evaluator.value(&self.margin, context).unwrap_or(Int::MIN)
    }

    /// The values of arrays and rows that the margin depends on here.
    fn values_at(&self, evaluator: Evaluator<'_>, context: &Context) -> Vec<(VarId, usize)> {
        let layout = &evaluator.document.layout;
        let located = |node: &Expr| {
            let var = node.var().filter(|&var| !layout.is_count(var))?;
            let axis = layout.vars[var].axis;
            let place = match node {
                Expr::At(_, indices) => evaluator.locate(var, indices, context).ok()?,
                _ => evaluator.document.above(context.place, axis)?,
            };
            (layout.axes[axis].role != AxisKind::Cases).then_some((var, place.instance))
        };
        self.margin.nodes().into_iter().filter_map(located).collect()
    }

    /// Moves each value by what is lacking, or to a limit, wherever that helps.
    fn plant(&self, draft: &mut dyn Draft, context: &Context) -> bool {
        let mut margin = self.margin_at(draft.evaluator(), context);
        for (var, instance) in self.values_at(draft.evaluator(), context) {
            let (low, high) = draft.range(var);
            let drawn = draft.column_mut(var)[instance];
            let mut best = drawn;
            for value in [drawn.saturating_add(margin), drawn.saturating_sub(margin), low, high] {
                if (Int::MIN + 1..0).contains(&margin) && draft.try_set(var, instance, value) {
                    let now = self.margin_at(draft.evaluator(), context);
                    if now > margin {
                        (best, margin) = (value, now);
                    }
                }
            }
            draft.column_mut(var)[instance] = best;
        }
        margin >= 0
    }
}

impl Constraint for Witness {
    fn check(&self, inspector: &Inspector<'_>, place: Place) -> Checked {
        let (count, candidate) = self.candidates(inspector.evaluator, place);
        let tried = count.min(MOST_COMBINATIONS as usize);
        if (0..tried).any(|number| self.margin_at(inspector.evaluator, &candidate(number)) >= 0) {
            Ok(())
        } else if tried < count {
            overall("there are too many combinations of indices to check it at this size")
        } else {
            overall("no element keeps it")
        }
    }

    fn implies(&self, layout: &mut Layout, _: &[Rule], axis: AxisId) -> Vec<Comparison> {
        let size = layout.size(axis, self.last);
        let is_even = layout.axis_of([&size]).is_some_and(|own| layout.is_under(axis, own));
        if is_even {
            vec![Comparison::new(size, Relation::AtLeast, Expr::Const(1))]
        } else {
            Vec::new()
        }
    }

    fn stage(&self) -> Option<Stage> {
        Some(Stage::Spelling(self.last))
    }

    fn repair(&self, draft: &mut dyn Draft, _: &[Rule], owner: Place) {
        let (count, candidate) = self.candidates(draft.evaluator(), owner);
        let count = count.min(NEAR_THE_START);
        let holds = |number| self.margin_at(draft.evaluator(), &candidate(number)) >= 0;
        if count == 0 || (0..count).any(holds) {
            return;
        }
        for _ in 0..PLACES_TRIED {
            let context = candidate(draft.dice().below(count));
            if self.plant(draft, &context) {
                return;
            }
        }
    }
}
