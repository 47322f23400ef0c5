//! Turns a spec's statements into rules.

pub mod arrange;
pub mod compare;
mod domains;
mod functions;
mod implied;
pub mod indices;
mod ratio;
mod resolve;

pub use ratio::Ratio;
pub use resolve::Selection;

use self::arrange::arrange;
use self::resolve::Resolver;
use super::rule::{Comparison, Constraint};
use crate::document::{AxisId, Expr, Hints, Int, Kind, Layout, Promise, VarId};
use crate::spec::error::{Result, Span, error};
use crate::spec::interval::Interval;
use crate::spec::rule::Rule;
use crate::spec::syntax::{Name, Node, Relation, Set, Syntax};

const MOST_RULES: usize = 1_000;

pub struct Compiler {
    pub resolver: Resolver,
    pub rules: Vec<Rule>,
    /// The promises that nothing enforces.
    pub unread: Vec<String>,
}

/// A rule as it is written.
pub trait Statement {
    fn compile(&self, compiler: &mut Compiler, span: &Span) -> Result<()>;

    /// The type that it gives to a name, if it gives one.
    fn type_of(&self, _name: &str, _span: &Span) -> Result<Option<(Kind, Hints)>> {
        Ok(None)
    }

    /// Whether it must be compiled after the rest.
    fn builds_on_others(&self) -> bool {
        false
    }

    /// What it promises of a name, which also gives the name a type if no rule does.
    fn promise_of(&self, _name: &str) -> Option<Promise> {
        None
    }
}

/// `None` if the rule is of another kind.
pub type Parsed = Result<Option<Box<dyn Statement>>>;

impl Compiler {
    pub fn new(syntax: &Syntax<Box<dyn Statement>>) -> Result<Self> {
        let (resolver, rules) = arrange(syntax)?;
        let mut compiler = Self { resolver, rules, unread: Vec::new() };
        let mut statements: Vec<_> = syntax.rules.iter().collect();
        statements.sort_by_key(|(statement, _)| statement.builds_on_others());
        for (statement, span) in statements {
            compiler.resolver.last_worded = None;
            statement.compile(&mut compiler, span)?;
            for divisor in std::mem::take(&mut compiler.resolver.divisors) {
                compiler
                    .compare(Comparison::new(divisor, Relation::Greater, Expr::Const(0)), span)?;
            }
        }
        Ok(compiler)
    }

    /// Also gives what each variable can be.
    pub fn finish(mut self) -> Result<(Layout, Vec<Rule>, Vec<Interval>)> {
        implied::add(&mut self);
        let domains = self.domains()?;
        implied::give_hints(&mut self, &domains);
        Ok((self.resolver.layout, self.rules, domains))
    }

    /// Without the demand that every variable has limits.
    pub fn unsettled(mut self) -> (Layout, Vec<Rule>) {
        implied::add(&mut self);
        (self.resolver.layout, self.rules)
    }

    pub fn layout(&self) -> &Layout {
        &self.resolver.layout
    }

    pub fn push(&mut self, constraint: impl Constraint, axis: AxisId, span: &Span) -> Result<()> {
        if self.rules.len() >= MOST_RULES {
            let hint = "every pair of operands in a chain is one; shorten the lists";
            return error(span, "there are too many rules", hint);
        }
        self.rules.push(Rule::new(self.layout(), constraint, axis, span));
        Ok(())
    }

    /// Adds what follows from other rules, and so needs no check of its own.
    pub fn imply(&mut self, constraint: impl Constraint, axis: AxisId, span: &Span) {
        self.rules.push(Rule { implied: true, ..Rule::new(self.layout(), constraint, axis, span) });
    }

    pub fn values(&self, set: &Set, var: VarId, span: &Span) -> Result<Vec<Int>> {
        let variable = &self.layout().vars[var];
        match set.values(&variable.kind) {
            Some(values) => Ok(values),
            None => error(
                span,
                format!("this set does not hold the kind of value that {} takes", variable.name),
                "write [01] for characters, and {0,1} for numbers",
            ),
        }
    }

    pub fn grid_owner(&self, var: VarId, name: &Name) -> Result<AxisId> {
        match self.layout().grid_owner(var) {
            Some(owner) => Ok(owner),
            None => error(
                &name.span,
                format!("{} is not a grid", name.text),
                "a grid is written as n lines: g[m]",
            ),
        }
    }

    /// An expression that has one value for each instance of `owner`.
    pub fn single(&mut self, node: &Node, owner: AxisId) -> Result<Expr> {
        let expr = self.resolver.expr(node)?;
        let has_free = expr.nodes().iter().any(|node| matches!(node, Expr::Free(_)));
        if has_free
            || !self
                .resolver
                .layout
                .axis_of([&expr])
                .is_some_and(|axis| self.layout().is_under(owner, axis))
        {
            let hint = "use names that come before the repeat";
            return error(&node.span, "this must be a single number", hint);
        }
        Ok(expr)
    }
}
