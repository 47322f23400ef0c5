//! `sum(a[l..r]) = 0`, whose ends may be those of each query.

use crate::document::{AxisId, Evaluator, Expr, Int, Kind, Place, VarId};
use crate::spec::compile::{Compiler, Parsed, Statement};
use crate::spec::error::{Result, Span, error};
use crate::spec::inspector::{Checked, Inspector, overall};
use crate::spec::interval::Interval;
use crate::spec::rule::{Constraint, Draft, Rule, Stage};
use crate::spec::syntax::cursor::Cursor;
use crate::spec::syntax::{Name, Node, Relation, Token};

const EXAMPLE: &str = "sum(a[l..r]) <= 100";
/// How many other ends a query tries before it copies an earlier query.
const ENDS_TRIED: usize = 32;

struct Written(Name, [Node; 2], Relation, Node);

struct SliceSum {
    var: VarId,
    ends: [Expr; 2],
    relation: Relation,
    limit: Expr,
    /// Each instance of this has a slice.
    queries: AxisId,
    /// The later of that and the array's axis.
    last: AxisId,
}

pub fn parse(cursor: &mut Cursor<'_>) -> Parsed {
    let has_range = cursor.tokens.iter().any(|(token, _)| *token == Token::Symbol(".."));
    if !(has_range && cursor.take_keyword("sum")) {
        return Ok(None);
    }
    let array = cursor.after("(", EXAMPLE)?.name(EXAMPLE)?;
    let first = cursor.after("[", EXAMPLE)?.expression()?;
    let last = cursor.after("..", EXAMPLE)?.expression()?;
    let (relation, limit) = cursor.after("]", EXAMPLE)?.after(")", EXAMPLE)?.limit(EXAMPLE)?;
    Ok(Some(Box::new(Written(array, [first, last], relation, limit))))
}

impl Statement for Written {
    fn compile(&self, compiler: &mut Compiler, span: &Span) -> Result<()> {
        let Self(array, [first, last], relation, limit) = self;
        let resolver = &mut compiler.resolver;
        let var = resolver.var(array)?;
        let parts = [resolver.expr(first)?, resolver.expr(last)?, resolver.expr(limit)?];
        let queries = resolver.common_axis(&parts, span)?;
        let layout = &resolver.layout;
        let own = layout.vars[var].axis;
        let case = layout.case_of(own);
        let has_index =
            parts.iter().flat_map(Expr::nodes).any(|node| matches!(node, Expr::Free(_)));
        if !layout.is_sequence(var) || layout.vars[var].kind != Kind::Integer || has_index {
            let message = "a slice needs one array of numbers, and ends without i or j";
            return error(span, message, format!("as in {EXAMPLE}"));
        }
        let queries = if layout.is_under(case, queries) { case } else { queries };
        let [first, last, limit] = parts;
        let (ends, last) = ([first, last], own.max(queries));
        compiler.push(SliceSum { var, ends, relation: *relation, limit, queries, last }, case, span)
    }
}

/// What lies outside the array adds nothing.
fn sum_between(prefixes: &[Int], first: Int, last: Int) -> Int {
    let up_to = |end: Int| prefixes[end.clamp(0, prefixes.len() as Int - 1) as usize];
    up_to(last.max(first - 1)) - up_to(first - 1)
}

impl SliceSum {
    fn prefixes(&self, evaluator: Evaluator<'_>, case: Place) -> Vec<Int> {
        let document = evaluator.document;
        let mut prefixes: Vec<Int> = vec![0];
        for (at, value) in
            document.columns[self.var][document.span(self.var, case)].iter().enumerate()
        {
            prefixes.push(prefixes[at].saturating_add(*value));
        }
        prefixes
    }

    /// Its ends and its limit; `None` in a row of another form.
    fn query(&self, evaluator: Evaluator<'_>, row: Place) -> Option<[Int; 3]> {
        let value = |expr| evaluator.value(expr, &row.into()).ok();
        Some([value(&self.ends[0])?, value(&self.ends[1])?, value(&self.limit)?])
    }

    /// Changes the values of one slice until its sum keeps the rule.
    fn fit_values(&self, draft: &mut dyn Draft, case: Place, [first, last, limit]: [Int; 3]) {
        let sum = sum_between(&self.prefixes(draft.evaluator(), case), first, last);
        let wanted = Interval::ALL.satisfying(self.relation, Interval::point(limit));
        let mut missing = sum.clamp(wanted.low, wanted.high) - sum;
        let (low, high) = draft.range(self.var);
        let before = (first - 1).max(0);
        let span = draft.document().span(self.var, case);
        for row in span.skip(before as usize).take((last - before).max(0) as usize) {
            let value = draft.column_mut(self.var)[row];
            let moved = (value + missing).clamp(low, high);
            if draft.try_set(self.var, row, moved) {
                missing -= moved - value;
            }
        }
    }
}

impl Constraint for SliceSum {
    fn check(&self, inspector: &Inspector<'_>, place: Place) -> Checked {
        let evaluator = inspector.evaluator;
        let prefixes = self.prefixes(evaluator, place);
        let rows = evaluator.document.places(place, self.queries);
        for [first, last, limit] in rows.filter_map(|row| self.query(evaluator, row)) {
            let sum = sum_between(&prefixes, first, last);
            if !self.relation.holds(sum, limit) {
                return overall(format!("from {first} to {last} it comes to {sum}"));
            }
        }
        Ok(())
    }

    fn stage(&self) -> Option<Stage> {
        Some(Stage::Spelling(self.last))
    }

    /// The values suit the first query, and the later queries suit the values.
    fn repair(&self, draft: &mut dyn Draft, _: &[Rule], owner: Place) {
        let rows = draft.document().places(owner, self.queries);
        let queries: Vec<(Place, [Int; 3])> =
            rows.filter_map(|row| Some((row, self.query(draft.evaluator(), row)?))).collect();
        let Some(&(_, query)) = queries.first() else { return };
        self.fit_values(draft, owner, query);
        let layout = draft.document().layout.clone();
        let own = |end: &Expr| match *end {
            Expr::Var(var) if layout.vars[var].axis == self.queries => Some(var),
            _ => None,
        };
        let [Some(first_var), Some(last_var)] = self.ends.each_ref().map(own) else { return };
        let prefixes = self.prefixes(draft.evaluator(), owner);
        let (length, mut good) = (prefixes.len() as Int - 1, vec![(query[0], query[1])]);
        for (row, [first, last, limit]) in queries.into_iter().skip(1) {
            let dice = draft.dice();
            let others = (0..ENDS_TRIED).map(|_| {
                let first = dice.wide(1, length.max(1));
                (first, first - 1 + dice.wide_magnitude(1, (length - first + 1).max(1)))
            });
            let holds = |&(first, last): &(Int, Int)| {
                self.relation.holds(sum_between(&prefixes, first, last), limit)
            };
            let found = [(first, last)].into_iter().chain(others).find(holds);
            good.extend(found);
            let (first, last) = found.unwrap_or_else(|| draft.dice().pick(&good));
            draft.column_mut(first_var)[row.instance] = first;
            draft.column_mut(last_var)[row.instance] = last;
        }
    }
}
