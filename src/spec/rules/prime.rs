//! `prime p`. The sampler and the shrinker move each value to a prime nearby, by its hint.

use crate::document::{AxisId, Expr, Kind, Layout, Place, Promise, VarId};
use crate::spec::compile::{Compiler, Parsed, Statement};
use crate::spec::error::{Result, Span, error};
use crate::spec::inspector::{Checked, Inspector};
use crate::spec::rule::{Comparison, Constraint, Rule};
use crate::spec::syntax::cursor::Cursor;
use crate::spec::syntax::{Name, Relation};

struct Written(Vec<Name>);

struct Prime(VarId);

pub fn parse(cursor: &mut Cursor<'_>) -> Parsed {
    Ok(cursor.names_after("prime")?.map(|names| Box::new(Written(names)) as _))
}

impl Statement for Written {
    fn promise_of(&self, name: &str) -> Option<Promise> {
        self.0.iter().any(|named| named.text == name).then_some(Promise::Prime)
    }

    fn compile(&self, compiler: &mut Compiler, span: &Span) -> Result<()> {
        for name in &self.0 {
            let var = compiler.resolver.var(name)?;
            let layout = compiler.layout();
            if layout.vars[var].kind != Kind::Integer {
                return error(
                    &name.span,
                    format!("{} is not an integer", name.text),
                    "as in 2 <= p <= 1e9; prime p",
                );
            }
            compiler.push(Prime(var), layout.case_of(layout.vars[var].axis), span)?;
        }
        Ok(())
    }
}

impl Constraint for Prime {
    fn check(&self, inspector: &Inspector<'_>, place: Place) -> Checked {
        inspector.values(self.0, place).try_for_each(|(at, value)| {
            match u64::try_from(value).is_ok_and(primal_check::miller_rabin) {
                true => Ok(()),
                false => inspector.blame_value(self.0, at, " is not a prime below 2^64"),
            }
        })
    }

    fn implies(&self, _: &mut Layout, _: &[Rule], _: AxisId) -> Vec<Comparison> {
        vec![Comparison::new(Expr::Var(self.0), Relation::AtLeast, Expr::Const(2))]
    }
}
