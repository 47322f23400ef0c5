//! `1 <= l <= r <= n`, `(a,b) != (c,d)` and `p[i] <= i`.

use crate::document::{AxisKind, Context, Expr, Gap, Int, Kind, Layout, Place, Var};
use crate::spec::compile::compare::free_without_array;
use crate::spec::compile::{Compiler, Statement};
use crate::spec::error::{Doubt, Result, Span, error};
use crate::spec::inspector::{Checked, Inspector, MOST_COMBINATIONS, Violation};
use crate::spec::rule::{Comparison, Constraint};
use crate::spec::syntax::cursor::Cursor;
use crate::spec::syntax::{Node, Relation, Term};

/// One more list of operands than there are relations.
struct Chain(Vec<Vec<Node>>, Vec<Relation>);

pub fn parse(cursor: &mut Cursor<'_>) -> Result<Box<dyn Statement>> {
    let (mut operands, mut relations) = (vec![cursor.list(Cursor::expression)?], Vec::new());
    while let Some(relation) = cursor.relation() {
        relations.push(relation);
        operands.push(cursor.list(Cursor::expression)?);
    }
    if relations.is_empty() {
        let hint = "a rule is a comparison such as 1 <= n <= 1e5, or uses in, distinct, sorted, \
                    permutation, tree, graph or path";
        return error(&cursor.here(), "this rule compares nothing", hint);
    }
    Ok(Box::new(Chain(operands, relations)))
}

impl Statement for Chain {
    /// Chains are transitive, so every operand is compared with every later one that it can be.
    fn compile(&self, compiler: &mut Compiler, span: &Span) -> Result<()> {
        let Self(operands, relations) = self;

        let resolve = |list: &Vec<Node>| {
            list.iter().map(|node| compiler.resolver.parts(node)).collect::<Result<Vec<_>>>()
        };
        let lists = operands.iter().map(resolve).collect::<Result<Vec<_>>>()?;
        let doubt = self.doubt(compiler.layout(), &lists, span);
        compiler.resolver.doubts.extend(doubt);
        for (from, lefts) in lists.iter().enumerate() {
            let mut relation = Some(Relation::Equal);
            for (distance, (rights, &next)) in
                lists[from + 1..].iter().zip(&relations[from..]).enumerate()
            {
                relation = relation.and_then(|so_far| so_far.then(next));
                let Some(relation) = relation else { break };
                for (left, right) in
                    lefts.iter().flat_map(|left| rights.iter().map(move |right| (left, right)))
                {
                    // A bare i says nothing without the array that it indexes, which is only in the middle.
                    if distance == 0 || free_without_array(left.iter().chain(right)).is_none() {
                        compiler.compare_tuples(left, relation, right, span)?;
                    }
                }
            }
        }
        Ok(())
    }
}

impl Chain {
    /// `lists` are its operands, resolved.
    fn doubt(&self, layout: &Layout, lists: &[Vec<Vec<Expr>>], span: &Span) -> Option<Doubt> {
        let Self(operands, relations) = self;
        let bare = |parts: &Vec<Expr>| {
            if let [Expr::Var(var)] = parts[..] { Some(&layout.vars[var]) } else { None }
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
            ([a, b, c], [1, 1, 1], _) if relations.iter().all(|&it| it == Relation::Unequal) => {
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

impl Constraint for Comparison {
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
