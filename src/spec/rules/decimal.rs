//! `decimal x, y places 2`, which gives names their type.

use crate::document::{Hints, Kind};
use crate::spec::compile::{Compiler, Parsed, Statement};
use crate::spec::error::{Result, Span, error};
use crate::spec::syntax::cursor::Cursor;
use crate::spec::syntax::{Name, Term};

struct Written(Vec<Name>, u32);

pub fn parse(cursor: &mut Cursor<'_>) -> Parsed {
    const EXAMPLE: &str = "decimal x, y places 2";
    let Some(names) = cursor.names_after("decimal")? else { return Ok(None) };
    let places = cursor.after("places", EXAMPLE)?.expression()?;
    match places.term {
        Term::Number(places @ 1..=18) => Ok(Some(Box::new(Written(names, places as u32)))),
        _ => error(&places.span, "a decimal has from 1 to 18 places", format!("as in {EXAMPLE}")),
    }
}

impl Statement for Written {
    fn type_of(&self, name: &str, _: &Span) -> Result<Option<(Kind, Hints)>> {
        let is_named = self.0.iter().any(|named| named.text == name);
        Ok(is_named.then(|| (Kind::Decimal(self.1), Hints::default())))
    }

    fn compile(&self, compiler: &mut Compiler, _: &Span) -> Result<()> {
        for name in &self.0 {
            let var = compiler.resolver.var(name)?;
            if compiler.layout().vars[var].kind != Kind::Decimal(self.1) {
                return error(
                    &name.span,
                    format!("an earlier rule gives {} another type", name.text),
                    "keep one of them",
                );
            }
        }
        Ok(())
    }
}
