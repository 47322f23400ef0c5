//! Ranges of integers, with arithmetic that never loses a value.

use super::syntax::Relation;
use crate::document::{Int, Op};

/// Both ends are included. An end at the type's limit stands for "no limit".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval {
    pub low: Int,
    pub high: Int,
}

const INFINITY: Int = Int::MAX / 4;

fn saturated(op: Op, left: Int, right: Int) -> Int {
    let is_infinite = |value: Int| value.abs() >= INFINITY;
    let sign = left.signum() * right.signum();
    match op {
        Op::Divide if is_infinite(left) => sign * INFINITY,
        _ => op.apply(left, right).unwrap_or(sign * INFINITY).clamp(-INFINITY, INFINITY),
    }
}

impl Interval {
    pub const ALL: Self = Self { low: -INFINITY, high: INFINITY };
    /// A limit this large is as good as none.
    pub const HUGE: Int = 10i128.pow(33);

    pub fn new(low: Int, high: Int) -> Self {
        Self { low: low.clamp(-INFINITY, INFINITY), high: high.clamp(-INFINITY, INFINITY) }
    }

    pub fn point(value: Int) -> Self {
        Self::new(value, value)
    }

    pub fn around(values: &[Int]) -> Option<Self> {
        Some(Self::new(*values.iter().min()?, *values.iter().max()?))
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub fn is_bounded(self) -> bool {
        -Self::HUGE < self.low && self.high < Self::HUGE
    }

    pub fn only_value(self) -> Option<Int> {
        (self.low == self.high && self.low.abs() < INFINITY).then_some(self.low)
    }

    pub fn contains(self, value: Int) -> bool {
        self.low <= value && value <= self.high
    }

    pub fn and(self, other: Self) -> Self {
        Self { low: self.low.max(other.low), high: self.high.min(other.high) }
    }

    pub fn or(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    fn negated(self) -> Self {
        Self { low: -self.high, high: -self.low }
    }

    fn plus(self, other: Self) -> Self {
        let low =
            if self.low.min(other.low) == -INFINITY { -INFINITY } else { self.low + other.low };
        Self::new(
            low,
            if self.high.max(other.high) == INFINITY { INFINITY } else { self.high + other.high },
        )
    }

    fn at_corners(self, op: Op, other: Self) -> Self {
        let corners = [self.low, self.high]
            .map(|left| [other.low, other.high].map(|right| saturated(op, left, right)));
        Self::around(corners.as_flattened()).unwrap_or(Self::ALL)
    }

    pub fn abs(self) -> Self {
        Self::new(self.low.max(-self.high).max(0), self.high.max(-self.low))
    }

    pub fn apply(self, op: Op, other: Self) -> Self {
        if let Some(exact) = self
            .only_value()
            .zip(other.only_value())
            .and_then(|(left, right)| op.apply(left, right))
        {
            return Self::point(exact);
        }
        match op {
            Op::Add => self.plus(other),
            Op::Subtract => self.plus(other.negated()),
            Op::Multiply | Op::Min | Op::Max | Op::Or => self.at_corners(op, other),
            Op::Gcd => {
                let (one, other) = (self.abs(), other.abs());
                let high = if one.low.min(other.low) > 0 {
                    one.high.min(other.high)
                } else {
                    one.high.max(other.high)
                };
                Self::new(one.low.max(other.low).min(1), high)
            }
            Op::Divide if other.low > 0 => self.at_corners(op, other),
            Op::Divide => self.abs().or(self.abs().negated()),
            Op::Remainder => Self::new(0, other.abs().high - 1).or(Self::point(0)),
            Op::Power if self.low >= 1 && other.low >= 0 => self.at_corners(op, other),
            Op::Power if self.low >= 0 && other.low >= 0 => {
                Self::new(0, saturated(op, self.high.max(1), other.high))
            }
            Op::Power => Self::ALL,
        }
    }

    /// What one operand can be, if the other is in `other` and the result must be in `self`.
    pub fn operand(self, op: Op, is_left: bool, other: Self) -> Self {
        match op {
            Op::Add => self.plus(other.negated()),
            Op::Subtract if is_left => self.plus(other),
            Op::Subtract => other.plus(self.negated()),
            Op::Multiply if other.high < 0 => self.negated().operand(op, is_left, other.negated()),
            // Unless the product can be zero, the other factor is not.
            Op::Multiply
                if other.low > 0 || other.low == 0 && other.high > 0 && !self.contains(0) =>
            {
                let divisor = Self::new(other.low.max(1), other.high);
                Self::new(
                    -self.negated().at_corners(Op::Divide, divisor).high,
                    self.at_corners(Op::Divide, divisor).high,
                )
            }
            Op::Divide if is_left && other.low > 0 => {
                self.at_corners(Op::Multiply, other).plus(Self::new(0, other.high - 1))
            }
            Op::Min => {
                Self::new(self.low, if other.low > self.high { self.high } else { INFINITY })
            }
            Op::Max => {
                Self::new(if other.high < self.low { self.low } else { -INFINITY }, self.high)
            }
            _ => Self::ALL,
        }
    }

    /// The part of `self` whose values can stand in `relation` to one of `other`.
    pub fn satisfying(self, relation: Relation, other: Self) -> Self {
        let step = |limit: Int, by: Int| if limit.abs() == INFINITY { limit } else { limit + by };
        self.and(match relation {
            Relation::Less => Self::new(-INFINITY, step(other.high, -1)),
            Relation::AtMost => Self::new(-INFINITY, other.high),
            Relation::Equal => other,
            Relation::AtLeast => Self::new(other.low, INFINITY),
            Relation::Greater => Self::new(step(other.low, 1), INFINITY),
            Relation::Unequal => {
                let is_excluded = |end: Int| Int::from(other.only_value() == Some(end));
                Self::new(self.low + is_excluded(self.low), self.high - is_excluded(self.high))
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_operation_loses_a_value_forwards_or_backwards() {
        let intervals: Vec<Interval> =
            (-4..=4).flat_map(|low| (low..=4).map(move |high| Interval::new(low, high))).collect();
        let ops = [
            Op::Add,
            Op::Subtract,
            Op::Multiply,
            Op::Divide,
            Op::Remainder,
            Op::Power,
            Op::Min,
            Op::Max,
        ];
        for (op, &lefts, &rights) in ops.iter().flat_map(|&op| {
            intervals
                .iter()
                .flat_map(|lefts| intervals.iter().map(move |rights| (lefts, rights)))
                .map(move |(lefts, rights)| (op, lefts, rights))
        }) {
            for (left, right) in (lefts.low..=lefts.high)
                .flat_map(|left| (rights.low..=rights.high).map(move |right| (left, right)))
            {
                let Some(result) = op.apply(left, right) else { continue };
                assert!(lefts.apply(op, rights).contains(result), "{left} {op:?} {right}");
                for results in [
                    Interval::point(result),
                    Interval::new(result, INFINITY),
                    Interval::new(-INFINITY, result),
                ] {
                    assert!(
                        results.operand(op, true, rights).contains(left),
                        "{left} {op:?} {rights:?}"
                    );
                    assert!(
                        results.operand(op, false, lefts).contains(right),
                        "{lefts:?} {op:?} {right}"
                    );
                }
            }
        }
    }
}
