//! What the generator works out once for a spec: the order of choices, and which rules bear on each.

use super::sizes::most_bytes;
use crate::document::{AxisId, AxisKind, Expr, Int, Layout, Op, ROOT, VarId};
use crate::spec::Spec;
use crate::spec::rule::{Comparison, Rule, Stage, readings};
use crate::spec::syntax::Relation;

pub struct Strategy {
    pub vars: Vec<VarStrategy>,
    /// For each kind of case, the axes that belong to it directly, parents first.
    pub axes_in: Vec<Vec<AxisId>>,
    /// The work of evaluating every rule once.
    pub weight: u64,
    pub most_bytes: Int,
}

pub struct VarStrategy {
    /// It decides how large the input is.
    pub is_size: bool,
    /// A count can be no larger than it allows, as in `m <= r*c`.
    pub limits_a_size: bool,
    /// It is the upper limit of something that repeats, as in `u <= n`.
    pub limits_rows: bool,
    /// It counts rows whose own sizes share a limited sum.
    pub shares_a_sum: bool,
    /// It is compared with a sum or a count, and is easiest chosen after that is known.
    pub is_late: bool,
    /// The comparisons that must be consulted for each single value.
    pub locals: Vec<Local>,
    /// The values to pick from, in order, if it takes a set. Markers and borders are placed apart.
    pub alphabet: Vec<Int>,
}

pub struct Local {
    pub rule: usize,
    /// How the rule refers to the value: bare, or with indices.
    pub mention: Expr,
    /// Whether it ties the value to others of the same array.
    pub is_neighbourly: bool,
}

impl Strategy {
    pub fn new(spec: &Spec) -> Self {
        let layout = &*spec.layout;
        let axes = || ROOT..layout.axes.len();
        let axes_in = axes()
            .map(|case| {
                axes()
                    .skip(1)
                    .filter(|&axis| layout.case_of(layout.axes[axis].parent) == case)
                    .collect()
            })
            .collect();
        let late: Vec<bool> = (0..layout.vars.len()).map(|var| is_late(spec, var)).collect();
        let var_plan = |var: VarId| VarStrategy {
            is_size: spec.is_size(var),
            limits_a_size: limits_a_size(spec, var),
            limits_rows: limits_rows(spec, var),
            shares_a_sum: shares_a_sum(spec, var),
            is_late: late[var],
            locals: locals(spec, var, &late),
            alphabet: alphabet(spec, var),
        };
        let weight = spec
            .rules
            .iter()
            .filter_map(Rule::comparison)
            .map(|comparison| comparison.nodes().len() as u64)
            .sum();
        Self {
            vars: (0..layout.vars.len()).map(var_plan).collect(),
            axes_in,
            weight,
            most_bytes: most_bytes(spec),
        }
    }
}

fn limits_a_size(spec: &Spec, var: VarId) -> bool {
    readings(&spec.rules).any(|(lesser, relation, greater)| {
        matches!(relation, Relation::Less | Relation::AtMost | Relation::Equal)
            && greater.mentions(var)
            && lesser.all_vars().into_iter().any(|count| spec.is_size(count))
    })
}

fn limits_rows(spec: &Spec, var: VarId) -> bool {
    let vars = &spec.layout.vars;
    readings(&spec.rules).any(|(lesser, relation, greater)| {
        matches!(relation, Relation::Less | Relation::AtMost)
            && *greater.offset().0 == Expr::Var(var)
            && lesser.var().is_some_and(|other| vars[other].axis > vars[var].axis)
    })
}

fn shares_a_sum(spec: &Spec, var: VarId) -> bool {
    let layout = &spec.layout;
    let of_sizes = |body: &Expr| {
        let sets_a_size = |term: VarId| spec.is_size(term) || limits_a_size(spec, term);
        body.fold().is_some() || body.all_vars().into_iter().any(sets_a_size)
    };
    layout
        .folds
        .iter()
        .any(|fold| fold.op == Op::Add && fold.size.mentions(var) && of_sizes(&fold.body))
}

fn is_late(spec: &Spec, var: VarId) -> bool {
    let axis = spec.layout.vars[var].axis;
    let mentions = |expr: &Expr| expr.mentions(var);
    let needs_it_early = |rule: &Rule| match rule.comparison() {
        Some(comparison) => {
            let is_argument =
                |node: &&Expr| matches!(node, Expr::At(..) | Expr::Count(..)) && mentions(node);
            comparison.sides.iter().any(mentions)
                && (rule.axis != axis || comparison.nodes().iter().any(is_argument))
        }
        // The ends of a path may be any of the case's numbers.
        None => matches!(rule.constraint.stage(), Some(Stage::Connect(_))),
    };
    let is_beside_a_fold = |comparison: &Comparison| {
        comparison.sides.iter().any(mentions)
            && comparison.nodes().iter().any(|node| node.fold().is_some())
    };
    spec.layout.axes[axis].role == AxisKind::Cases
        && !spec.is_size(var)
        && !spec.layout.folds.iter().any(|fold| mentions(&fold.body))
        && !spec.rules.iter().any(needs_it_early)
        && spec.rules.iter().filter_map(Rule::comparison).any(is_beside_a_fold)
}

/// Whether the variable's domain already says all that the comparison does, as for `1 <= a <= n`.
fn is_plain_limit(layout: &Layout, comparison: &Comparison, var: VarId, late: &[bool]) -> bool {
    let is_settled = |node: &&Expr| match **node {
        Expr::Var(other) => {
            other != var
                && layout.vars[other].axis != layout.vars[var].axis
                && layout.axes[layout.vars[other].axis].role == AxisKind::Cases
                && !late[other]
        }
        Expr::Const(_) | Expr::Binary(..) | Expr::Abs(_) => true,
        _ => false,
    };
    comparison.relation != Relation::Unequal
        && comparison
            .readings()
            .iter()
            .any(|(one, _, other)| **one == Expr::Var(var) && other.nodes().iter().all(is_settled))
}

fn locals(spec: &Spec, var: VarId, late: &[bool]) -> Vec<Local> {
    let (layout, axis) = (&spec.layout, spec.layout.vars[var].axis);
    let mut locals = Vec::new();
    for (number, rule) in spec.rules.iter().enumerate() {
        let Some(comparison) =
            rule.comparison().filter(|comparison| !is_plain_limit(layout, comparison, var, late))
        else {
            continue;
        };
        let nodes = comparison.nodes();
        let is_neighbourly = nodes.iter().filter(|node| matches!(node, Expr::At(..))).count() > 1;
        for mention in nodes.into_iter().filter(|node| node.var() == Some(var)) {
            let applies = if matches!(mention, Expr::Var(_)) {
                rule.axis == axis
            } else {
                layout.is_under(axis, rule.axis)
            };
            if applies
                && !locals
                    .iter()
                    .any(|known: &Local| known.rule == number && known.mention == *mention)
            {
                locals.push(Local { rule: number, mention: mention.clone(), is_neighbourly });
            }
        }
    }
    locals
}

fn alphabet(spec: &Spec, var: VarId) -> Vec<Int> {
    let hints = &spec.layout.vars[var].hints;
    let is_ordinary = |symbol: &Int| {
        !hints.markers.contains(symbol)
            && spec.rules.iter().all(|rule| rule.constraint.admits(var, *symbol))
    };
    let mut alphabet: Vec<Int> = hints.symbols.iter().copied().filter(is_ordinary).collect();
    if alphabet.is_empty() {
        alphabet.clone_from(&hints.symbols);
    }
    alphabet.sort_unstable();
    alphabet
}
