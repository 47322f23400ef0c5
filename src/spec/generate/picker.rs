//! Styles of values. Uniform ones miss most faults: ties need few values, and overflows need large ones.

use super::Scale;
use crate::document::Int;
use crate::engine::{Class, Dice};
use crate::spec::interval::Interval;

/// What the variables of one input have in common.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ValueStyle {
    Tiny,
    /// Everything at or near its upper limit.
    Top,
    /// Variables are low and high in turn, which makes ranges long.
    Spread,
    Uniform,
    Mixed,
}

impl ValueStyle {
    pub fn draw(scale: Scale, dice: &mut Dice) -> Self {
        use ValueStyle::{Mixed, Spread, Tiny, Top, Uniform};
        match scale.class {
            Class::Small if scale.turn < 30 => Tiny,
            Class::Small => {
                dice.pick(&[Tiny, Tiny, Tiny, Tiny, Mixed, Mixed, Mixed, Mixed, Top, Uniform])
            }
            Class::Medium => dice.pick(&[Tiny, Mixed, Mixed, Mixed, Top, Uniform, Spread]),
            Class::Large | Class::Max => {
                [Top, Mixed, Uniform, Mixed, Spread, Mixed][(scale.turn % 6) as usize]
            }
        }
    }
}

/// Where in its range a fresh value lies.
#[derive(Clone, Copy)]
enum Window {
    /// Within this distance of the value that is nearest to zero.
    Simple(Int),
    Top(Int),
    Bottom(Int),
    Uniform,
    AnyMagnitude,
    Ends,
    PowersOfTwo,
}

/// How a value depends on the earlier ones of its column.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Pattern {
    Independent,
    /// Drawn from the first few.
    Palette(usize),
    Periodic(usize),
    Runs,
    Spikes,
    Palindrome,
    Ascending,
    Descending,
}

pub struct Picker {
    window: Window,
    pattern: Pattern,
}

impl Picker {
    pub const UNIFORM: Self = Self { window: Window::Uniform, pattern: Pattern::Independent };

    pub const GREATEST: Self = Self { window: Window::Top(0), ..Self::UNIFORM };

    /// `width` is the number of values that there are to choose from, and `turn` the variable's number.
    pub fn draw(
        style: ValueStyle,
        width: Int,
        length: usize,
        turn: usize,
        dice: &mut Dice,
    ) -> Self {
        let near = dice.pick(&[1, 2, 2, 3, 4, 6, 10]);
        let window = match (style, dice.below(16)) {
            (ValueStyle::Tiny | ValueStyle::Mixed, 0..10) if width <= 12 => Window::Uniform,
            (ValueStyle::Tiny, _) | (ValueStyle::Mixed, 0..3) => Window::Simple(near),
            // Positions that are all the last one would say nothing.
            (ValueStyle::Top, 0..8) if width <= length as Int + 1 => Window::Uniform,
            (ValueStyle::Top, _) | (ValueStyle::Mixed, 3..5) => {
                Window::Top(dice.pick(&[0, 0, 1, near, width / 10]))
            }
            (ValueStyle::Spread, _) if turn.is_multiple_of(2) => {
                Window::Bottom(dice.pick(&[0, near]))
            }
            (ValueStyle::Spread, _) => Window::Top(dice.pick(&[0, near])),
            (ValueStyle::Uniform, _) | (ValueStyle::Mixed, 5..8) => Window::Uniform,
            (ValueStyle::Mixed, 8) => Window::Bottom(dice.pick(&[0, near])),
            (ValueStyle::Mixed, 9) => Window::Simple(length as Int),
            (ValueStyle::Mixed, 10 | 11) => Window::Simple(dice.wide_magnitude(1, width.max(1))),
            (ValueStyle::Mixed, 12) => Window::Ends,
            (ValueStyle::Mixed, 13) => Window::PowersOfTwo,
            (ValueStyle::Mixed, _) => Window::AnyMagnitude,
        };
        let pattern = match dice.below(if style == ValueStyle::Uniform { 40 } else { 20 }) {
            0 => Pattern::Palette(1),
            1 => Pattern::Palette(dice.between(2, 4)),
            2 => Pattern::Periodic(dice.any_magnitude(2, 2 + length / 2)),
            3 => Pattern::Runs,
            4 => Pattern::Spikes,
            5 => Pattern::Palindrome,
            6 => Pattern::Ascending,
            7 => Pattern::Descending,
            _ => Pattern::Independent,
        };
        Self { window, pattern }
    }

    /// Whether the column should be sorted afterwards, and if so, whether descending.
    pub fn order(&self) -> Option<bool> {
        matches!(self.pattern, Pattern::Ascending | Pattern::Descending)
            .then_some(self.pattern == Pattern::Descending)
    }

    /// An earlier value of the column that the pattern repeats here.
    pub fn repeat(&self, earlier: &[Int], length: usize, dice: &mut Dice) -> Option<Int> {
        let position = earlier.len();
        let source = match self.pattern {
            Pattern::Palette(size) if position >= size => dice.below(size),
            Pattern::Periodic(period) if !dice.one_in(2 * length) => {
                position.checked_sub(period)?
            }
            Pattern::Runs if !dice.one_in(length.isqrt() + 1) => position.checked_sub(1)?,
            Pattern::Spikes if !dice.one_in(length.div_ceil(2).max(2)) => 0,
            Pattern::Palindrome => length.checked_sub(position + 1)?,
            _ => return None,
        };
        earlier.get(source).copied()
    }

    pub fn fresh(&self, Interval { low, high }: Interval, dice: &mut Dice) -> Int {
        let simplest = 0.clamp(low, high);
        let signed = |dice: &mut Dice, size: &dyn Fn(&mut Dice, Int) -> Int| match high == simplest
            || low < simplest && dice.one_in(2)
        {
            true => simplest - size(dice, simplest - low),
            false => simplest + size(dice, high - simplest),
        };
        match self.window {
            Window::Simple(reach) => {
                dice.wide(low.max(simplest - reach), high.min(simplest + reach))
            }
            Window::Top(reach) => dice.wide(low.max(high - reach), high),
            Window::Bottom(reach) => dice.wide(low, high.min(low + reach)),
            Window::Uniform => dice.wide(low, high),
            Window::AnyMagnitude => signed(dice, &|dice, most| dice.wide_magnitude(0, most)),
            Window::Ends => dice.pick(&[low, high, low, high, simplest]),
            Window::PowersOfTwo => {
                let power = |dice: &mut Dice, most: Int| {
                    (1 << dice.wide_magnitude(1, most + 1).ilog2()) + dice.wide(-1, 1)
                };
                (signed(dice, &power) - simplest).clamp(low, high)
            }
        }
    }
}
