//! How many rows and columns a generated grid has.

use crate::engine::{Class, Dice, Draw};

const LARGEST_LARGE_AREA: usize = 50_000;

/// `exact` asks for the very limit, where the class is at the limits.
pub fn draw(draw: &mut Draw, longest: usize, exact: bool) -> (usize, usize) {
    let small_side = draw.ramp(8);
    let dice = &mut draw.dice;
    let sides = match (draw.class, dice.below(8)) {
        (Class::Small, 0) => (1, dice.between(1, small_side + small_side / 2)),
        (Class::Small, _) => (dice.between(1, small_side), dice.between(1, small_side)),
        (Class::Medium, 0) => (dice.between(1, 3), dice.between(9, 140)),
        (Class::Medium, 1) => (dice.between(1, 12), dice.near_power_of_two(9, 66)),
        (Class::Medium, _) => (dice.between(5, 24), dice.between(5, 24)),
        (Class::Large, 0..3) => (dice.pick(&[1, 1, 2, 3, 4]), longest),
        (Class::Large, kind) => {
            let long = match kind {
                3 | 4 => dice.near_power_of_two(31, longest),
                _ => dice.any_magnitude(33, longest),
            };
            (dice.any_magnitude(8, long.min(LARGEST_LARGE_AREA / long)), long)
        }
        (Class::Max, kind) if exact || kind < 4 => (longest, longest),
        (Class::Max, _) => (longest - dice.below(3), longest - dice.below(2)),
    };
    either_way(sides, dice)
}

/// Sides for a grid of fewer than `area` cells, and usually not far fewer.
pub fn below(area: usize, longest: usize, dice: &mut Dice) -> (usize, usize) {
    let most = (area - 1).max(1);
    let target = dice.between(most.div_ceil(3), most);
    let short = dice.any_magnitude(target.div_ceil(longest).min(target.isqrt()), target.isqrt());
    either_way((short, (target / short).min(longest)), dice)
}

fn either_way((first, second): (usize, usize), dice: &mut Dice) -> (usize, usize) {
    if dice.one_in(2) { (first, second) } else { (second, first) }
}
