//! `s in [a-z]` and `d in {1, 2, 4}`, which also give a name its type.

use super::border::Border;
use super::once::Once;
use crate::document::{Hints, Int, Kind, Place, VarId};
use crate::spec::compile::{Compiler, Parsed, Statement};
use crate::spec::error::{Result, Span, error};
use crate::spec::inspector::{Checked, Inspector};
use crate::spec::rule::Constraint;
use crate::spec::syntax::cursor::Cursor;
use crate::spec::syntax::{Name, Set};

struct Written {
    names: Vec<Name>,
    set: Set,
    once: Option<Set>,
    border: Option<Set>,
}

struct Member {
    var: VarId,
    allowed: Vec<Int>,
}

pub fn parse(cursor: &mut Cursor<'_>) -> Parsed {
    if !cursor.has_word("in") {
        return Ok(None);
    }
    let names = cursor.list(|cursor| cursor.whole_name("as in s, t in [a-z]"))?;
    let set = cursor.after("in", "s, t in [a-z]")?.set()?;

    let mut clause = |word| cursor.take_word(word).then(|| cursor.set()).transpose();
    let (once, border) = (clause("once")?, clause("border")?);
    let once = if once.is_none() { clause("once")? } else { once };
    Ok(Some(Box::new(Written { names, set, once, border })))
}

impl Statement for Written {
    fn type_of(&self, name: &str, span: &Span) -> Result<Option<(Kind, Hints)>> {
        if self.names.iter().all(|named| named.text != name) {
            return Ok(None);
        }
        let sets = || [&self.set].into_iter().chain(&self.border).chain(&self.once);
        let words =
            sets().flat_map(|set| if let Set::Words(words) = set { &words[..] } else { &[] });
        let kind = match self.set {
            Set::Characters(_) => Kind::Character,
            Set::Numbers(_) => Kind::Integer,
            Set::Words(_) => Kind::Word(without_repeats(words.cloned())),
        };
        let Some(symbols) = sets().map(|set| set.values(&kind)).collect::<Option<Vec<_>>>() else {
            let hint = "write all of them as [...], or all as {...}";
            return error(span, "these sets are of different kinds", hint);
        };
        let markers =
            without_repeats(self.once.iter().flat_map(|once| once.values(&kind)).flatten());
        let mut symbols = without_repeats(symbols.concat());
        let size = |symbol: Int| if kind == Kind::Integer { symbol.unsigned_abs() } else { 0 };
        symbols.sort_by_key(|&symbol| (markers.contains(&symbol), size(symbol)));
        Ok(Some((kind, Hints { symbols, markers, ..Hints::default() })))
    }

    fn compile(&self, compiler: &mut Compiler, span: &Span) -> Result<()> {
        for name in &self.names {
            let var = compiler.resolver.var(name)?;
            let (layout, axis) = (compiler.layout(), compiler.layout().vars[var].axis);
            let (case, owner) = (
                layout.case_of(axis),
                layout.grid_owner(var).unwrap_or(layout.enclosing_case(axis)),
            );
            let mut allowed = compiler.values(&self.set, var, span)?;
            if let Some(once) = &self.once {
                let symbols = compiler.values(once, var, span)?;
                allowed.extend(&symbols);
                compiler.push(Once { var, symbols }, owner, span)?;
            }
            if let Some(border) = &self.border {
                let (symbols, inside) = (compiler.values(border, var, span)?, allowed.clone());
                allowed.extend(&symbols);
                compiler.push(
                    Border { var, symbols, inside },
                    compiler.grid_owner(var, name)?,
                    span,
                )?;
            }
            compiler.push(Member { var, allowed }, case, span)?;
        }
        Ok(())
    }
}

impl Constraint for Member {
    fn check(&self, inspector: &Inspector<'_>, place: Place) -> Checked {
        let stray =
            inspector.values(self.var, place).find(|(_, value)| !self.allowed.contains(value));
        stray.map_or(Ok(()), |(at, _)| inspector.blame_value(self.var, at, ""))
    }

    fn admits(&self, var: VarId, symbol: Int) -> bool {
        var != self.var || self.allowed.contains(&symbol)
    }
}

fn without_repeats<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut kept = Vec::new();
    for item in items {
        if !kept.contains(&item) {
            kept.push(item);
        }
    }
    kept
}
