//! Styles of values. Uniform ones miss most faults: ties need few values, and overflows need large ones.

use super::{Rung, Scale};
use crate::document::{Int, VarId};
use crate::engine::{Class, Dice};
use crate::shapes::Notable;
use crate::spec::interval::Interval;

/// Finding a prime takes a while, so a long column repeats this many notable values.
const NOTABLE_PALETTE: usize = 64;
const LONG_COLUMN: usize = 100;

/// What the variables of one input have in common. Within that, each has its own style.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ValueStyle {
    Tiny,
    /// Everything at or near its upper limit.
    Top,
    /// Variables are low and high in turn, which makes ranges long.
    Spread,
    /// Each variable is at one end of its range or the other.
    Extremes,
    Uniform,
    Mixed,
    /// Values of this kind, and others that stay close to them.
    Notable(Notable),
    /// Arrays and structures have the shape with this number.
    Shaped(u64),
}

impl ValueStyle {
    pub fn draw(scale: Scale, dice: &mut Dice) -> Self {
        use ValueStyle::{Extremes, Mixed, Shaped, Spread, Tiny, Top, Uniform};
        let (notable, shaped) =
            (Self::Notable(dice.pick(&Notable::ALL)), Shaped(dice.below(1 << 16) as u64));
        match (scale.class, scale.turn / 2) {
            _ if matches!(scale.rung, Some(Rung::Values(_))) => Uniform,
            (Class::Small, ..15) => Tiny,
            (Class::Small, _) => dice.pick(&[
                Tiny, Tiny, Tiny, Tiny, Mixed, Mixed, Mixed, Mixed, Top, Uniform, Extremes,
                notable, notable,
            ]),
            (Class::Medium, _) => dice.pick(&[
                Tiny, Mixed, Mixed, Mixed, Top, Uniform, Spread, Extremes, notable, shaped, shaped,
            ]),
            // Large cases are few, so they take the shapes and the styles in turn.
            (_, round) if scale.turn % 2 == 1 => Shaped(round),
            (_, round) => {
                let notable =
                    Self::Notable(Notable::ALL[(round / 4 % Notable::ALL.len() as u64) as usize]);
                let spare = if scale.class == Class::Max { Extremes } else { Uniform };
                [Top, Uniform, Extremes, notable, Spread, Mixed, spare, notable]
                    [(round % 8) as usize]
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
    /// Values lie around the first number, at most the second away.
    Around(Int, Int),
    /// Within this distance of the field before it.
    Echo(Int),
    /// Whether they are near the top too.
    Notable(Notable, bool),
    Uniform,
    AnyMagnitude,
    Ends,
    /// The first and last positions of a word of this length, and of its halves.
    Halves(Int),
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

    pub fn halves_of(length: Int) -> Self {
        Self { window: Window::Halves(length), ..Self::UNIFORM }
    }

    /// For `length` values in `range`. `has_neighbour` says that another number comes just before each.
    pub fn draw(
        style: ValueStyle,
        range: Interval,
        length: usize,
        (var, has_neighbour): (VarId, bool),
        dice: &mut Dice,
    ) -> Self {
        use ValueStyle::{Extremes, Mixed, Shaped, Spread, Tiny, Top};
        let (width, near) = (range.high - range.low + 1, dice.pick(&[1, 2, 2, 3, 4, 6, 10]));
        let (close, any_notable) = (dice.pick(&[0, 0, 1, near]), dice.pick(&Notable::ALL));
        let (pattern, near_top) =
            (dice.below(if style == ValueStyle::Uniform { 40 } else { 20 }), dice.one_in(2));
        let window = match (style, dice.below(20)) {
            (Tiny | Mixed, 0..12) if width <= 12 => Window::Uniform,
            // Positions must be spread out, for unions and queries to meet in many ways.
            (Mixed, 0..10) if width <= length as Int => Window::Uniform,
            (Tiny, _) | (Mixed, 0..3) => Window::Simple(near),
            // Positions that are all the last one would say nothing.
            (Top, 0..10) if width <= length as Int + 1 => Window::Uniform,
            (Top, _) | (Mixed, 3..5) => Window::Top(dice.pick(&[close, close, width / 10])),
            (Spread, _) if var.is_multiple_of(2) => Window::Bottom(close),
            (Spread, _) | (Extremes, 0..9) | (Shaped(_), 0..7) => Window::Top(close),
            (Extremes, 9..18) | (Shaped(_), 7..12) | (Mixed, 8) => Window::Bottom(close),
            (Shaped(_), 12..15) => Window::Around(range.low + width / 2, close),
            (ValueStyle::Notable(_), 0..8) | (Mixed, 9 | 10) if has_neighbour => {
                Window::Echo(close)
            }
            // A run has few long inputs, and so only one for each kind of value.
            (ValueStyle::Notable(kind), lot) if lot < 17 || length > LONG_COLUMN => {
                Window::Notable(kind, near_top || length > NOTABLE_PALETTE)
            }
            (Mixed, 9) => Window::Simple(length as Int),
            (Mixed, 10..13) => Window::Simple(dice.wide_magnitude(1, width.max(1))),
            (Mixed, 13) => Window::Ends,
            (Mixed, 14 | 15) => Window::Notable(any_notable, near_top),
            (Mixed, 16) => {
                Window::Around(any_notable.draw((range.low, range.high), near_top, dice), near)
            }
            (Mixed, 17) => Window::Around(dice.wide(range.low, range.high), near),
            (Mixed, 18..) | (ValueStyle::Notable(_), _) => Window::AnyMagnitude,
            _ => Window::Uniform,
        };
        let pattern = match (pattern, window) {
            (_, Window::Echo(_)) => Pattern::Independent,
            // A run has few long inputs, and some must be plainly random in every variable at once.
            _ if style == ValueStyle::Uniform && length > LONG_COLUMN => Pattern::Independent,
            (0, _) => Pattern::Palette(1),
            (1, _) => Pattern::Palette(dice.between(2, 4)),
            (_, Window::Notable(..)) => Pattern::Palette(NOTABLE_PALETTE),
            (2, _) => Pattern::Periodic(dice.any_magnitude(2, 2 + length / 2)),
            (3, _) => Pattern::Runs,
            (4, _) => Pattern::Spikes,
            (5, _) => Pattern::Palindrome,
            (6, _) => Pattern::Ascending,
            (7, _) => Pattern::Descending,
            _ => Pattern::Independent,
        };
        Self { window, pattern }
    }

    pub fn name(&self) -> String {
        let window = match self.window {
            Window::Simple(_) => "small",
            Window::Top(0) => return "as great as it can be".to_owned(),
            Window::Bottom(0) => return "as small as it can be".to_owned(),
            Window::Top(_) => "near its greatest",
            Window::Bottom(_) => "near its least",
            Window::Around(..) => "in a narrow range",
            Window::Echo(_) => "close to the value before",
            Window::Notable(kind, _) => kind.name(),
            Window::Uniform => "random",
            Window::AnyMagnitude => "of any magnitude",
            Window::Ends => "at the ends of its range",
            Window::Halves(_) => "at the ends and the middle",
        };
        let pattern = match self.pattern {
            Pattern::Independent | Pattern::Palette(NOTABLE_PALETTE) => "",
            Pattern::Palette(1) => ", all equal",
            Pattern::Palette(_) => ", of few values",
            Pattern::Periodic(_) => ", periodic",
            Pattern::Runs => ", in long runs",
            Pattern::Spikes => ", nearly all equal",
            Pattern::Palindrome => ", a palindrome",
            Pattern::Ascending => ", ascending",
            Pattern::Descending => ", descending",
        };
        format!("{window}{pattern}")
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

    /// `neighbour` is the number before it in the input.
    pub fn fresh(
        &self,
        Interval { low, high }: Interval,
        neighbour: Option<Int>,
        dice: &mut Dice,
    ) -> Int {
        let simplest = 0.clamp(low, high);
        let mut around = |centre: Int, reach: Int| {
            let centre = centre.clamp(low, high);
            dice.wide(low.max(centre - reach), high.min(centre + reach))
        };
        match self.window {
            Window::Simple(reach) => around(simplest, reach),
            Window::Top(reach) => around(high, reach),
            Window::Bottom(reach) => around(low, reach),
            Window::Around(centre, reach) => around(centre, reach),
            Window::Echo(reach) => around(neighbour.unwrap_or(simplest), reach),
            Window::Notable(kind, near_top) => kind.draw((low, high), near_top, dice),
            Window::Uniform => dice.wide(low, high),
            Window::AnyMagnitude if high == simplest || low < simplest && dice.one_in(2) => {
                simplest - dice.wide_magnitude(0, simplest - low)
            }
            Window::AnyMagnitude => simplest + dice.wide_magnitude(0, high - simplest),
            Window::Halves(length) => {
                let middle = length / 2 + dice.pick(&[-1, 0, 0, 1, 1]);
                dice.pick(&[low, high, middle]).clamp(low, high)
            }
            Window::Ends => dice.pick(&[low, high, low, high, simplest]),
        }
    }
}
