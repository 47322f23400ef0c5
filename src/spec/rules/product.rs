//! `product(a) <= 10^18`.

use num_integer::Integer;

use crate::document::{AxisId, Expr, Int, Kind, Place, VarId};
use crate::spec::compile::{Compiler, Parsed, Selection, Statement};
use crate::spec::error::{Result, Span, error};
use crate::spec::inspector::{Checked, Inspector, overall};
use crate::spec::rule::{Constraint, Draft, Rule, Stage};
use crate::spec::syntax::cursor::Cursor;
use crate::spec::syntax::{Node, Relation, Token};

const EXAMPLE: &str = "product(a) <= 10^18";

struct Written(Node, Relation, Node);

struct Product {
    var: VarId,
    over: AxisId,
    relation: Relation,
    limit: Expr,
}

pub fn parse(cursor: &mut Cursor<'_>) -> Parsed {
    let is_call = matches!(cursor.tokens.get(1), Some((Token::Symbol("("), _)));
    if !(is_call && cursor.take_word("product")) {
        return Ok(None);
    }
    let factors = cursor.after("(", EXAMPLE)?.expression()?;
    let (relation, limit) = cursor.after(")", EXAMPLE)?.limit(EXAMPLE)?;
    Ok(Some(Box::new(Written(factors, relation, limit))))
}

impl Statement for Written {
    fn compile(&self, compiler: &mut Compiler, span: &Span) -> Result<()> {
        let Self(factors, relation, limit) = self;
        let Selection { keys, over, within } = compiler.resolver.selection(factors)?;
        let var = match keys[..] {
            [Expr::Var(var)]
                if over != within && compiler.layout().vars[var].kind == Kind::Integer =>
            {
                var
            }
            _ => {
                let hint = format!("as in {EXAMPLE}");
                return error(
                    &factors.span,
                    "a product needs one array or column of numbers",
                    hint,
                );
            }
        };
        let limit = compiler.single(limit, within)?;
        compiler.push(Product { var, over, relation: *relation, limit }, within, span)
    }
}

/// It saturates far beyond any limit, so comparing it is exact.
fn product(values: impl Iterator<Item = Int>) -> Int {
    values.fold(1, Int::saturating_mul)
}

impl Constraint for Product {
    fn check(&self, inspector: &Inspector<'_>, place: Place) -> Checked {
        let product = product(inspector.values(self.var, place).map(|(_, value)| value));
        match inspector.evaluator.value(&self.limit, &place.into()) {
            Ok(limit) if self.relation.holds(product, limit) => Ok(()),
            _ if product.unsigned_abs() >= Int::MAX as u128 => overall("it has over 38 digits"),
            _ => overall(format!("it comes to {product}")),
        }
    }

    fn stage(&self) -> Option<Stage> {
        Some(Stage::Spelling(self.over))
    }

    /// The factors take, in random order, what the limit still leaves them.
    fn repair(&self, draft: &mut dyn Draft, _: &[Rule], owner: Place) {
        let Ok(limit) = draft.evaluator().value(&self.limit, &owner.into()) else { return };
        let span = draft.document().span(self.var, owner);
        let drawn = product(draft.column_mut(self.var)[span.clone()].iter().copied());
        if self.relation.holds(drawn, limit) {
            return;
        }
        let (low, high) = draft.range(self.var);
        let mut rows: Vec<usize> = span.collect();
        draft.dice().shuffle(&mut rows);
        let mut room = limit - Int::from(self.relation == Relation::Less);
        while let Some(row) = rows.pop() {
            let value = draft.column_mut(self.var)[row];
            let reserved = low.max(1).saturating_pow(rows.len() as u32);
            let share = (room / reserved).abs();
            let factor = match self.relation {
                Relation::Less | Relation::AtMost => value.clamp(-share, share),
                Relation::Equal if rows.is_empty() => room,
                Relation::Equal => value.gcd(&room),
                _ if room > 0 => high,
                _ => value,
            };
            draft.try_set(self.var, row, factor);
            room /= factor.abs().max(1);
        }
    }
}
