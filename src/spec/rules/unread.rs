//! `unread "sentence"`: a promise of the statement that nothing enforces.

use crate::spec::compile::{Compiler, Parsed, Statement};
use crate::spec::error::{Result, Span};
use crate::spec::syntax::cursor::Cursor;

struct Unread(String);

pub fn parse(cursor: &mut Cursor<'_>) -> Parsed {
    Ok(cursor.text_after("unread").map(|sentence| Box::new(Unread(sentence)) as _))
}

impl Statement for Unread {
    fn compile(&self, compiler: &mut Compiler, _: &Span) -> Result<()> {
        compiler.unread.push(self.0.clone());
        Ok(())
    }
}
