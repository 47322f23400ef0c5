//! `distinct words s`.

use rustc_hash::{FxHashMap, FxHashSet};

use super::strings::{respell, shown, string};
use crate::document::{AxisId, Expr, Int, Layout, Op, Place, VarId};
use crate::spec::compile::{Compiler, Parsed, Statement};
use crate::spec::error::{Result, Span, error};
use crate::spec::inspector::{Checked, Inspector, violation};
use crate::spec::rule::{Comparison, Constraint, Draft, Rule, Stage, limits};
use crate::spec::syntax::cursor::Cursor;
use crate::spec::syntax::{Name, Relation};

struct Written(Vec<Name>);

struct DistinctWords {
    var: VarId,
    rows: AxisId,
    letters: AxisId,
}

/// There are only 26 words of one letter, so the lengths are settled first.
struct RoomyLengths {
    length: VarId,
    rows: AxisId,
    alphabet: usize,
}

pub fn parse(cursor: &mut Cursor<'_>) -> Parsed {
    let names = if cursor.take_word("distinct") { cursor.names_after("words")? } else { None };
    if names.is_none() {
        cursor.at = 0;
    }
    Ok(names.map(|names| Box::new(Written(names)) as _))
}

impl Statement for Written {
    fn compile(&self, compiler: &mut Compiler, span: &Span) -> Result<()> {
        for name in &self.0 {
            let (var, rows) = string(compiler, name)?;
            let layout = compiler.layout();
            let (letters, case) = (layout.vars[var].axis, layout.enclosing_case(rows));
            if rows == case {
                return error(&name.span, "there is only one such word", "as in n lines: s[1..10]");
            }
            let alphabet = layout.vars[var].hints.symbols.len();
            let length = layout.axes[letters]
                .count
                .var_offset()
                .filter(|&(count, offset)| offset == 0 && layout.vars[count].axis == rows);
            compiler.push(DistinctWords { var, rows, letters }, case, span)?;
            if let Some((length, _)) = length {
                compiler.imply(RoomyLengths { length, rows, alphabet }, case, span);
            }
        }
        Ok(())
    }
}

impl Constraint for DistinctWords {
    fn check(&self, inspector: &Inspector<'_>, place: Place) -> Checked {
        let (document, mut seen) = (inspector.evaluator.document, FxHashSet::default());
        let branches = &document.layout.vars[self.var].branches;
        for row in document.places(place, self.rows).filter(|&row| document.is_in(branches, row)) {
            let span = document.span(self.var, row);
            let word = &document.columns[self.var][span.clone()];
            if !seen.insert(word) {
                return violation(shown(word) + " is a repeat", self.var, span.start);
            }
        }
        Ok(())
    }

    fn implies(&self, layout: &mut Layout, rules: &[Rule], axis: AxisId) -> Vec<Comparison> {
        let (variable, length) = (&layout.vars[self.var], &layout.axes[self.letters].count);
        let alphabet = variable.hints.symbols.len() as Int;
        let words = |length| {
            Expr::binary(
                Op::Power,
                Expr::Const(alphabet),
                Expr::binary(Op::Min, length, Expr::Const(16 + 10 * Int::from(alphabet < 4))),
            )
        };
        let rooms = match layout.hidden_length(self.letters) {
            // All the shorter words together are no more than the longest.
            Some(length) if alphabet > 1 => {
                let twice = |longest| {
                    Expr::binary(
                        Op::Divide,
                        Expr::binary(Op::Multiply, words(longest), Expr::Const(alphabet)),
                        Expr::Const(alphabet - 1),
                    )
                };
                limits(layout, rules, length, axis, true).into_iter().map(twice).collect()
            }
            None if layout.axis_of([length]).is_some_and(|owner| layout.is_under(axis, owner)) => {
                vec![words(length.clone())]
            }
            _ => Vec::new(),
        };
        let fits = |room| Comparison::new(layout.size(axis, self.rows), Relation::AtMost, room);
        rooms.into_iter().filter(|_| variable.branches.is_none()).map(fits).collect()
    }

    fn stage(&self) -> Option<Stage> {
        Some(Stage::Spelling(self.letters))
    }

    /// A repeat gets a new ending, so words that were alike keep their long common prefix.
    fn repair(&self, draft: &mut dyn Draft, _: &[Rule], owner: Place) {
        let alphabet = draft.document().layout.vars[self.var].hints.symbols.clone();
        let (mut seen, mut counters) = (FxHashSet::default(), FxHashMap::<usize, usize>::default());
        for row in draft.document().places(owner, self.rows) {
            let span = draft.document().span(self.var, row);
            let mut word = draft.document().columns[self.var][span.clone()].to_vec();
            let (counter, is_repeat) =
                (counters.entry(word.len()).or_default(), seen.contains(&word));
            let room = alphabet.len().saturating_pow(word.len().min(64) as u32);
            while seen.contains(&word) && *counter < room.saturating_mul(2) {
                // In bijective numeration, so that every ending of every length comes up.
                let digits = std::iter::successors(Some(*counter), |&left| {
                    (left / alphabet.len()).checked_sub(1)
                });
                word.iter_mut()
                    .rev()
                    .zip(digits)
                    .for_each(|(letter, digit)| *letter = alphabet[digit % alphabet.len()]);
                *counter += 1;
            }
            if is_repeat {
                respell(draft, self.var, span, &word);
            }
            seen.insert(word);
        }
    }
}

impl Constraint for RoomyLengths {
    fn check(&self, _: &Inspector<'_>, _: Place) -> Checked {
        Ok(())
    }

    fn stage(&self) -> Option<Stage> {
        Some(Stage::Spelling(self.rows))
    }

    fn repair(&self, draft: &mut dyn Draft, _: &[Rule], owner: Place) {
        let ((shortest, longest), mut taken) =
            (draft.range(self.length), FxHashMap::<Int, usize>::default());
        for row in draft.document().span(self.length, owner) {
            let drawn = draft.document().columns[self.length][row];
            let has_room = |length: &Int| {
                taken.get(length).is_none_or(|&words| {
                    words < self.alphabet.saturating_pow((*length).clamp(0, 64) as u32)
                })
            };
            let others = (drawn.max(shortest)..=longest).chain((shortest..drawn).rev());
            let length = others.take(1_000).find(has_room).filter(|_| drawn >= shortest);
            if let Some(length) =
                length.filter(|&length| length == drawn || draft.try_set(self.length, row, length))
            {
                *taken.entry(length).or_default() += 1;
            }
        }
    }
}
