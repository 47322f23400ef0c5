//! `1 <= l <= r <= n`, `(a,b) != (c,d)` and `p[i] <= i`.

use super::strings;
use crate::document::{
    AxisId, AxisKind, Context, Expr, Gap, Int, Kind, Layout, Op, Place, Var, VarId,
};
use crate::spec::compile::arrange::ENDLESS;
use crate::spec::compile::compare::{free_without_array, of_tuples};
use crate::spec::compile::{Compiler, Ratio};
use crate::spec::error::{Doubt, Result, Span, error};
use crate::spec::inspector::{Checked, Inspector, MOST_COMBINATIONS, Violation};
use crate::spec::rule::{Comparison, Constraint, Rule, limits};
use crate::spec::syntax::cursor::Cursor;
use crate::spec::syntax::{Node, Relation, Term};

/// One more list of operands than there are relations.
pub struct Chain(Vec<Vec<Node>>, Vec<Relation>);

impl Chain {
    /// After `x = 1 or`, which is `before`, a lone `2` is `x = 2`.
    pub fn parse(cursor: &mut Cursor<'_>, before: Option<&Self>) -> Result<Self> {
        let (mut operands, mut relations) = (vec![cursor.list(Cursor::expression)?], Vec::new());
        while let Some(relation) = cursor.relation() {
            relations.push(relation);
            operands.push(cursor.list(Cursor::expression)?);
        }
        match before {
            _ if !relations.is_empty() => Ok(Self(operands, relations)),
            Some(Self(earlier, equal)) if equal[..] == [Relation::Equal] => {
                Ok(Self(vec![earlier[0].clone(), operands.remove(0)], equal.clone()))
            }
            _ => {
                let hint = "a rule is a comparison such as 1 <= n <= 1e5, or uses in, distinct, sorted, \
                            permutation, tree, graph or path";
                error(&cursor.here(), "this rule compares nothing", hint)
            }
        }
    }

    /// The variables that its operands name, by themselves or between bars.
    pub fn named(&self, compiler: &Compiler) -> Vec<VarId> {
        let name = |node: &Node| match &node.term {
            Term::Call(_, arguments) => strings::named(compiler, arguments.first()?),
            _ => strings::named(compiler, node),
        };
        self.0.iter().flatten().filter_map(name).collect()
    }

    pub fn is_about_strings(&self, compiler: &Compiler) -> bool {
        strings::are_whole(compiler, &self.0.concat())
    }

    fn resolved(&self, compiler: &mut Compiler) -> Result<Vec<Vec<Vec<Ratio>>>> {
        let resolve =
            |list: &Vec<Node>| list.iter().map(|node| compiler.resolver.parts(node)).collect();
        let lists: Vec<Vec<Vec<Ratio>>> = self.0.iter().map(resolve).collect::<Result<_>>()?;
        let is_exact = |part: &Ratio| !part.is_whole() && !matches!(part.top, Expr::Const(_));
        let fraction = self
            .0
            .iter()
            .flatten()
            .find(|part| part.as_fraction().is_some_and(|[_, bottom]| bottom > 1));
        match fraction.filter(|_| !lists.iter().flatten().flatten().any(is_exact)) {
            Some(node) => error(
                &node.span,
                "this is not a whole number, but what it limits is",
                "for fractions, add a rule such as decimal x places 2",
            ),
            None => Ok(lists),
        }
    }

    /// The comparisons of neighbours, from which the rest follows.
    pub fn links(&self, compiler: &mut Compiler, span: &Span) -> Result<Vec<Comparison>> {
        if self.is_about_strings(compiler) {
            return error(
                span,
                "whole strings cannot be compared in an alternative",
                "add a --validator",
            );
        }
        let mut links = Vec::new();
        for (pair, &relation) in self.resolved(compiler)?.windows(2).zip(&self.1) {
            for (left, right) in pairs(&pair[0], &pair[1]) {
                links.extend(of_tuples(left, relation, right, span)?);
            }
        }
        Ok(links)
    }

    /// Chains are transitive, so every operand is compared with every later one that it can be.
    pub fn compile(&self, compiler: &mut Compiler, span: &Span) -> Result<()> {
        let Self(operands, relations) = self;
        if self.is_about_strings(compiler) {
            for (pair, &relation) in operands.windows(2).zip(relations) {
                for (left, right) in pairs(&pair[0], &pair[1]) {
                    strings::compare(compiler, left, relation, right, span)?;
                }
            }
            return Ok(());
        }
        let lists = self.resolved(compiler)?;
        let doubt = self.doubt(compiler.layout(), &lists, span);
        compiler.resolver.doubts.extend(doubt);
        // In `a[i] < a[i+1] <= 9` the last element has no next one, and may be 9 itself.
        let passed_on = |at: usize| match relations[at] {
            Relation::Less if are_neighbours(&lists[at..at + 2]) => Relation::AtMost,
            Relation::Greater if are_neighbours(&lists[at..at + 2]) => Relation::AtLeast,
            same => same,
        };
        for (from, lefts) in lists.iter().enumerate() {
            let mut so_far = Some(Relation::Equal);
            for (distance, rights) in lists[from + 1..].iter().enumerate() {
                so_far = so_far.and_then(|relation| relation.then(passed_on(from + distance)));
                let Some(relation) =
                    so_far.map(|implied| if distance == 0 { relations[from] } else { implied })
                else {
                    break;
                };
                for (left, right) in pairs(lefts, rights) {
                    // A bare i says nothing without the array that it indexes, which is only in the middle.
                    let parts = left.iter().chain(right).map(|part| &part.top);
                    if distance == 0 || free_without_array(parts).is_none() {
                        compiler.compare_tuples(left, relation, right, span)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// `lists` are its operands, resolved.
    fn doubt(&self, layout: &Layout, lists: &[Vec<Vec<Ratio>>], span: &Span) -> Option<Doubt> {
        let Self(operands, relations) = self;
        let bare = |parts: &Vec<Ratio>| {
            if let [Ratio { top: Expr::Var(var), .. }] = parts[..] {
                Some(&layout.vars[var])
            } else {
                None
            }
        };
        let vars: Vec<&Var> = lists.iter().flatten().filter_map(bare).collect();
        let is_string = |var: &&&Var| {
            var.kind == Kind::Character && layout.axes[var.axis].role == AxisKind::Array
        };
        let has_number = operands.iter().flatten().any(|node| matches!(node.term, Term::Number(_)));
        let doubt = |reading: [&str; 2], other: [&str; 2]| Some(Doubt::new(span, reading, other));
        let names: Vec<&str> = vars.iter().map(|var| var.name.as_str()).collect();
        let [first, then] = [0, relations.len() - 1].map(|at| relations[at].symbol());
        let shape: Vec<usize> = lists.iter().map(Vec::len).collect();
        match (&names[..], &shape[..], &vars.iter().filter(is_string).collect::<Vec<_>>()[..]) {
            (_, _, [string]) if has_number => {
                let name = &string.name;
                doubt(
                    ["a limit on each character's code", &format!("{name} <= 'z'")],
                    ["its length", &format!("write `len({name})`")],
                )
            }
            ([one, other], [1, 1], [_, _]) if relations[0] != Relation::Equal => {
                let each = format!(
                    "{one}[i] {first} {other}[{}]",
                    if vars[0].axis == vars[1].axis { 'i' } else { 'j' }
                );
                doubt(["a rule on their characters", &each], ["whole strings", "add a --validator"])
            }
            ([a, b, c], [1, 1, 1], _)
                if relations.iter().all(|&relation| relation == Relation::Unequal) =>
            {
                doubt(
                    [&format!("allowing {a} = {c}"), &format!("{a} != {b}; {b} != {c}")],
                    ["three different values", &format!("write `{a} != {b}, {c}; {b} != {c}`")],
                )
            }
            ([a, b, c, d], [1, 2, 1], _) if vars.iter().all(|var| var.axis == vars[0].axis) => {
                let chain = format!("{a} {first} {b} {then} {d}; {a} {first} {c} {then} {d}");
                doubt(
                    [&format!("one chain, with both {b} and {c} in the middle"), &chain],
                    ["two rules", &format!("write `{a} {first} {b}; {c} {then} {d}`")],
                )
            }
            _ => None,
        }
    }
}

/// Whether both sides of a link are elements, and one is a step from `i`.
fn are_neighbours(link: &[Vec<Vec<Ratio>>]) -> bool {
    let steps = |side: &Vec<Vec<Ratio>>| {
        let nodes = side.iter().flatten().flat_map(|part| part.top.nodes());
        let indices = nodes.filter(|node| matches!(node, Expr::At(..))).flat_map(Expr::operands);
        indices
            .map(Expr::offset)
            .filter(|index| matches!(index.0, Expr::Free(_)))
            .map(|index| index.1.abs())
            .max()
    };
    matches!((steps(&link[0]), steps(&link[1])), (Some(one), Some(other)) if one + other > 0)
}

fn pairs<'a, T>(lefts: &'a [T], rights: &'a [T]) -> impl Iterator<Item = (&'a T, &'a T)> {
    lefts.iter().flat_map(move |left| rights.iter().map(move |right| (left, right)))
}

impl Constraint for Comparison {
    /// A limit on a sum is one on its terms, for those that have no other and are never negative.
    fn implies(&self, layout: &mut Layout, rules: &[Rule], _: AxisId) -> Vec<Comparison> {
        let of_terms = |(sum, relation, limit): (&Expr, Relation, &Expr)| {
            let mut sum = sum;
            sum.fold().filter(|_| {
                matches!(
                    (relation, limit),
                    (Relation::Less | Relation::AtMost | Relation::Equal, Expr::Const(_))
                )
            })?;
            while let &Expr::Fold(fold) = sum
                && layout.folds[fold].op == Op::Add
            {
                sum = &layout.folds[fold].body;
            }
            let &Expr::Var(var) = sum else { return None };
            let [lows, highs] =
                [false, true].map(|upper| limits(layout, rules, var, layout.vars[var].axis, upper));
            let is_endless = highs.iter().all(|high| *high == Expr::Const(ENDLESS));
            (is_endless && lows.iter().any(|low| matches!(low, Expr::Const(0..))))
                .then(|| Self::new(sum.clone(), Relation::AtMost, limit.clone()))
        };
        self.readings().into_iter().filter_map(of_terms).collect()
    }

    fn check(&self, inspector: &Inspector<'_>, place: Place) -> Checked {
        let mut elements = Vec::new();
        for side in &self.sides {
            side.visit(&mut |node| {
                if let Expr::At(..) = node {
                    elements.push(node);
                }
            });
        }
        inspector.for_all_indices(self, &elements, &mut place.into(), 1)
    }
}

impl Inspector<'_> {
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
        let in_all = length as u64 * if is_fixed { outer } else { 1 };
        if length as u64 > left || in_all > left.max(if outer > 1 { MOST_COMBINATIONS } else { 0 })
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
                [Ok(_), Ok(_)] => false,
                _ => match self.evaluator.order(&comparison.sides, context) {
                    Some(order) if comparison.relation.holds(order as Int, 0) => return Ok(()),
                    order => order.is_none(),
                },
            };
        let mut violation = self.blame(comparison.nodes(), context);
        if is_undefined {
            violation.values += ", which divides by zero or is too large to work out";
        }
        Err(violation)
    }
}

fn first_unbound(expr: &Expr, context: &Context) -> Option<usize> {
    match *expr {
        Expr::Free(free) => context.frees[free].is_none().then_some(free),
        _ => expr.operands().iter().find_map(|operand| first_unbound(operand, context)),
    }
}
