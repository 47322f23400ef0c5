//! `balanced s`.

use super::strings::string;
use crate::document::{AxisId, BRACKETS, Expr, Int, Layout, Op, Place, Promise, VarId, partners};
use crate::shapes;
use crate::spec::compile::{Compiler, Parsed, Statement};
use crate::spec::error::{Result, Span, error};
use crate::spec::inspector::{Checked, Inspector};
use crate::spec::rule::{Comparison, Constraint, Draft, Rule};
use crate::spec::syntax::cursor::Cursor;
use crate::spec::syntax::{Name, Relation};

struct Written(Vec<Name>);

struct Balanced {
    var: VarId,
    pairs: Vec<[Int; 2]>,
    /// The symbols that are no brackets, and may stand anywhere.
    others: Vec<Int>,
}

pub fn parse(cursor: &mut Cursor<'_>) -> Parsed {
    Ok(cursor.names_after("balanced")?.map(|names| Box::new(Written(names)) as _))
}

impl Statement for Written {
    fn promise_of(&self, name: &str) -> Option<Promise> {
        self.0.iter().any(|named| named.text == name).then_some(Promise::Balanced)
    }

    fn compile(&self, compiler: &mut Compiler, span: &Span) -> Result<()> {
        for name in &self.0 {
            let (var, owner) = string(compiler, name)?;
            let mut others = compiler.layout().vars[var].hints.symbols.clone();
            let mut pairs = BRACKETS.to_vec();
            pairs.retain(|pair| pair.iter().any(|bracket| others.contains(bracket)));
            if pairs.is_empty()
                || !pairs.as_flattened().iter().all(|bracket| others.contains(bracket))
            {
                let hint = "the pairs are (), [], {} and <>, as in s in [()[\\]]";
                return error(
                    span,
                    format!("the set of {} must hold both brackets of each pair", name.text),
                    hint,
                );
            }
            others.retain(|symbol| !pairs.as_flattened().contains(symbol));
            compiler.push(Balanced { var, pairs, others }, owner, span)?;
        }
        Ok(())
    }
}

impl Constraint for Balanced {
    fn check(&self, inspector: &Inspector<'_>, place: Place) -> Checked {
        let document = inspector.evaluator.document;
        let span = document.span(self.var, place);
        match partners(&document.columns[self.var][span.clone()]) {
            Err(at) => inspector.blame_value(self.var, span.start + at, " has no partner"),
            Ok(_) => Ok(()),
        }
    }

    fn implies(&self, layout: &mut Layout, _: &[Rule], _: AxisId) -> Vec<Comparison> {
        let length = layout.axes[layout.vars[self.var].axis].count.clone();
        let parity = Expr::binary(Op::Remainder, length, Expr::Const(2));
        Vec::from_iter(
            self.others
                .is_empty()
                .then(|| Comparison::new(parity, Relation::Equal, Expr::Const(0))),
        )
    }

    fn proposes(&self) -> &[VarId] {
        std::slice::from_ref(&self.var)
    }

    /// A walk around a tree, so that every shape of tree gives one of nesting.
    fn propose(&self, draft: &mut dyn Draft, _: &[Rule], owner: Place) -> Option<Vec<Vec<Int>>> {
        let (length, (mut dice, turn)) =
            (draft.document().span(self.var, owner).len(), draft.recipe(self.var));
        let pairs =
            if self.others.is_empty() { length / 2 } else { dice.between(length / 8, length / 2) };
        let (name, edges) = shapes::tree(pairs + 1, turn, &mut dice);
        draft.describe(self.var, &format!("nested like {name}"));
        let mut children = vec![Vec::new(); pairs + 1];
        edges.into_iter().for_each(|(parent, child)| children[parent].push(child));
        let kinds = if dice.one_in(4) { 1 } else { self.pairs.len() };
        let (mut walk, mut open) = (Vec::new(), vec![(0, None)]);
        while let Some(&(vertex, closer)) = open.last() {
            if let Some(child) = children[vertex].pop() {
                let [opener, closer] = draft.dice().pick(&self.pairs[..kinds]);
                walk.push(opener);
                open.push((child, Some(closer)));
            } else {
                walk.extend(closer);
                open.pop();
            }
        }
        let mut is_bracket: Vec<bool> =
            (0..length).map(|at| at < walk.len() || self.others.is_empty()).collect();
        draft.dice().shuffle(&mut is_bracket);
        let mut walk = walk.into_iter();
        let symbol = |is_bracket| {
            if is_bracket { walk.next() } else { Some(draft.dice().pick(&self.others)) }
        };
        Some(vec![is_bracket.into_iter().map(symbol).collect::<Option<_>>()?])
    }
}
