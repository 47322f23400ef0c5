//! Comparisons whose sides pass 128 bits, such as a product of three values of 10¹⁸.

use std::cmp::Ordering;

use num_bigint::BigInt;
use num_traits::{Euclid, Signed, Zero};

use super::Context;
use super::eval::{Evaluator, Gap};
use super::expr::{Expr, Op};

/// No power beyond this is worked out.
const MOST_BITS: u64 = 1 << 16;

impl Evaluator<'_> {
    /// `None` if a side divides by zero, or if both are past computing.
    pub fn order(self, sides: &[Expr; 2], context: &Context) -> Option<Ordering> {
        let is_modest = |value: &BigInt| value.bits() < MOST_BITS / 2;
        match sides.each_ref().map(|side| self.exact(side, context)) {
            [Some(left), Some(right)] => Some(left.cmp(&right)),
            [None, Some(right)] if is_modest(&right) => self.sign_of_huge(&sides[0], context),
            [Some(left), None] if is_modest(&left) => {
                Some(self.sign_of_huge(&sides[1], context)?.reverse())
            }
            _ => None,
        }
    }

    /// For a power that is too large to work out, as in `k <= 2^n`, give or take a number.
    fn sign_of_huge(self, expr: &Expr, context: &Context) -> Option<Ordering> {
        let Expr::Binary(Op::Power, pair) = expr.offset().0 else { return None };
        let (base, exponent) =
            (self.value(&pair[0], context).ok()?, self.value(&pair[1], context).ok()?);
        (exponent > 0).then(|| if exponent % 2 == 0 { Ordering::Greater } else { base.cmp(&0) })
    }

    fn exact(self, expr: &Expr, context: &Context) -> Option<BigInt> {
        match (self.value(expr, context), expr) {
            (Ok(value), _) => Some(value.into()),
            (_, Expr::Abs(inner)) => Some(self.exact(inner, context)?.abs()),
            (_, Expr::Binary(op, pair)) => {
                apply(*op, self.exact(&pair[0], context)?, self.exact(&pair[1], context)?)
            }
            (_, &Expr::Fold(id)) => {
                let fold = &self.document.layout.folds[id];
                let rows = self
                    .document
                    .places(self.document.above(context.place, fold.within)?, fold.over);
                let present =
                    rows.filter(|&row| self.value(&fold.body, &row.into()) != Err(Gap::Absent));
                let values = present.map(|row| self.exact(&fold.body, &row.into()));
                values.reduce(|so_far, next| apply(fold.op, so_far?, next?))?
            }
            _ => None,
        }
    }
}

fn apply(op: Op, left: BigInt, right: BigInt) -> Option<BigInt> {
    Some(match op {
        Op::Add => left + right,
        Op::Subtract => left - right,
        Op::Multiply => left * right,
        Op::Divide | Op::Remainder if right.is_zero() => return None,
        Op::Divide => left.div_euclid(&right),
        Op::Remainder => left.rem_euclid(&right),
        Op::Power if right.is_negative() => return None,
        // Of 0, 1 and -1, only the exponent's parity matters.
        Op::Power if left.bits() <= 1 => left.pow(2 - u32::from(right.bit(0))),
        Op::Power => left.pow(
            u32::try_from(right)
                .ok()
                .filter(|&power| left.bits() * u64::from(power) <= MOST_BITS)?,
        ),
        Op::Min => left.min(right),
        Op::Max | Op::Or => left.max(right),
        Op::Gcd => num_integer::Integer::gcd(&left, &right),
    })
}
