//! `x = 0 or 5 <= x`, and a guard after a rule, as in `a[i] < a[j] (i < j)`.

use super::comparison::Chain;
use crate::document::{Expr, Op};
use crate::spec::compile::compare::free_without_array;
use crate::spec::compile::indices::{goes_without_saying, without_indices};
use crate::spec::compile::{Compiler, Statement};
use crate::spec::error::{Result, Span, error};
use crate::spec::rule::{Comparison, Quota};
use crate::spec::syntax::Relation;
use crate::spec::syntax::cursor::Cursor;

const MOST_COMPARISONS: usize = 64;

struct Written {
    /// All the chains of one of these hold, wherever all the guards do.
    alternatives: Vec<Vec<Chain>>,
    guards: Vec<Chain>,
}

pub fn parse(cursor: &mut Cursor<'_>) -> Result<Box<dyn Statement>> {
    let mut alternatives = vec![conjunction(cursor, None)?];
    while cursor.take_word("or") {
        let before = alternatives[alternatives.len() - 1].last();
        alternatives.push(conjunction(cursor, before)?);
    }
    let mut guards = Vec::new();
    while cursor.is_at_guard() {
        guards.extend(
            cursor.bracketed_rules(|inner| conjunction(inner, None))?.into_iter().flatten(),
        );
    }
    Ok(Box::new(Written { alternatives, guards }))
}

pub fn conjunction(cursor: &mut Cursor<'_>, before: Option<&Chain>) -> Result<Vec<Chain>> {
    let mut chains = Vec::new();
    while chains.is_empty() || cursor.take_word("and") {
        if cursor.is_at_guard() {
            chains.extend(
                cursor.bracketed_rules(|inner| conjunction(inner, None))?.into_iter().flatten(),
            );
        } else {
            chains.push(Chain::parse(cursor, before)?);
        }
    }
    Ok(chains)
}

/// Negative just where the comparison fails.
pub fn margin(Comparison { sides: [left, right], relation }: Comparison) -> Expr {
    let minus = |left, right| Expr::binary(Op::Subtract, left, right);
    match relation {
        Relation::Less => minus(right, left).plus(-1),
        Relation::AtMost => minus(right, left),
        Relation::AtLeast => minus(left, right),
        Relation::Greater => minus(left, right).plus(-1),
        Relation::Equal => minus(Expr::Const(0), Expr::Abs(Box::new(minus(left, right)))),
        Relation::Unequal => Expr::binary(
            Op::Or,
            minus(left.clone(), right.clone()).plus(-1),
            minus(right, left).plus(-1),
        ),
    }
}

/// As a balanced tree, so that the generator takes each alternative about equally often.
pub fn joined(op: Op, margins: &[Expr]) -> Expr {
    match margins.split_at(margins.len() / 2) {
        ([], rest) => rest.first().cloned().unwrap_or(Expr::Const(0)),
        (first, rest) => Expr::binary(op, joined(op, first), joined(op, rest)),
    }
}

pub fn links(compiler: &mut Compiler, chains: &[Chain], span: &Span) -> Result<Vec<Comparison>> {
    let each = chains.iter().map(|chain| chain.links(compiler, span));
    Ok(each.collect::<Result<Vec<_>>>()?.concat())
}

impl Statement for Written {
    fn compile(&self, compiler: &mut Compiler, span: &Span) -> Result<()> {
        let plainly = |compiler: &mut Compiler| {
            self.alternatives[0].iter().try_for_each(|chain| chain.compile(compiler, span))
        };
        let is_sole = self.alternatives.len() == 1;
        if is_sole && self.guards.is_empty() {
            return plainly(compiler);
        }
        let mut guards = links(compiler, &self.guards, span)?;
        if is_sole && self.alternatives[0].iter().any(|chain| chain.is_about_strings(compiler)) {
            let named = self.alternatives[0].iter().flat_map(|chain| chain.named(compiler));
            let named: Vec<Expr> = named.map(Expr::Var).collect();
            let named: Vec<&Expr> = named.iter().collect();
            if guards.iter().all(|guard| goes_without_saying(compiler.layout(), guard, &named)) {
                return plainly(compiler);
            }
        }
        let alternatives = self.alternatives.iter().map(|chains| links(compiler, chains, span));
        let alternatives = alternatives.collect::<Result<Vec<_>>>()?;
        let mut sides: Vec<Expr> =
            alternatives.iter().flatten().flat_map(|comparison| comparison.sides.clone()).collect();
        // In `|s_i| <= 9` the rows are named too.
        let all = self.alternatives.iter().flatten().flat_map(|chain| chain.named(compiler));
        let is_indexed =
            sides.iter().flat_map(Expr::nodes).any(|node| matches!(node, Expr::At(..)));
        sides.extend(all.map(Expr::Var).filter(|_| !is_indexed));
        let sides: Vec<&Expr> = sides.iter().collect();
        guards.retain(|guard| !goes_without_saying(compiler.layout(), guard, &sides));
        if is_sole && guards.is_empty() {
            return plainly(compiler);
        }
        if let ([only], [guard]) = (&alternatives.concat()[..], &guards[..])
            && let Some(quota) = as_distinct(compiler, only, guard)
        {
            let case = compiler.layout().case_of(quota.over);
            return compiler.push(quota, case, span);
        }
        if guards.len() + alternatives.iter().map(Vec::len).sum::<usize>() > MOST_COMPARISONS {
            return error(
                span,
                "there are too many alternatives",
                "list values as in x in {1, 2, 4}",
            );
        }
        let all_of = |all: Vec<Comparison>| {
            joined(Op::Min, &all.into_iter().map(margin).collect::<Vec<_>>())
        };
        let fails =
            |guard: Comparison| margin(Comparison { relation: guard.relation.negated(), ..guard });
        let margins: Vec<Expr> =
            guards.into_iter().map(fails).chain(alternatives.into_iter().map(all_of)).collect();
        let either = joined(Op::Or, &margins);
        if free_without_array([&either]).is_none() {
            compiler.resolver.common_axis(std::slice::from_ref(&either), span)?;
        }
        compiler.compare(Comparison::new(either, Relation::AtLeast, Expr::Const(0)), span)
    }
}

/// `a[i] != a[j] (i != j)`, which is built and checked without trying every pair.
fn as_distinct(compiler: &Compiler, rule: &Comparison, guard: &Comparison) -> Option<Quota> {
    let [(one @ Expr::Free(_), shift), (other @ Expr::Free(_), same)] =
        guard.sides.each_ref().map(Expr::offset)
    else {
        return None;
    };
    let is_every_pair =
        matches!(guard.relation, Relation::Less | Relation::Unequal | Relation::Greater);
    let pairs = match &rule.sides {
        [Expr::Order(pairs), _] => pairs.clone(),
        sides => vec![sides.clone()],
    };
    let swapped = |node: &Expr| {
        [(one, other), (other, one)].iter().find(|pair| pair.0 == node).map(|pair| pair.1.clone())
    };
    let is_mirrored =
        pairs.iter().all(|[left, right]| left != right && left.rewritten(&swapped) == *right);
    let keys = without_indices(
        compiler.layout(),
        &pairs.iter().map(|pair| pair[0].clone()).collect::<Vec<_>>(),
    )?;
    let over = compiler.layout().axis_of(&keys)?;
    let is_flat = compiler.layout().axes[over].parent == compiler.layout().case_of(over);
    (is_every_pair && shift == same && rule.relation == Relation::Unequal && is_mirrored && is_flat)
        .then_some(Quota { keys, over, most: 1 })
}
