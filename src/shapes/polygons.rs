//! Strictly convex polygons with whole coordinates.

use super::Range;
use crate::engine::Dice;

type Point = [i128; 2];
/// Gives at least this many corners, anticlockwise, if it can. They need not fit the box.
type Make = fn(usize, Point, &mut Dice) -> Vec<Point>;

/// Products of coordinates must not overflow.
const WIDEST: i128 = 1 << 62;

const SHAPES: [(&str, Make); 5] = [
    ("a circle", circle),
    ("parallel sides", |count, _, dice| of_short_sides(count, 3, dice)),
    ("a parabola", |count, _, _| {
        (0..count as i128).map(|x| [x, x * (x + 1 - count as i128) / 2]).collect()
    }),
    ("a sliver", sliver),
    ("the shortest sides", |count, _, dice| of_short_sides(count, 1, dice)),
];

fn cross(one: Point, other: Point) -> i128 {
    one[0] * other[1] - one[1] * other[0]
}

fn hull(mut points: Vec<Point>) -> Vec<Point> {
    points.sort_unstable();
    points.dedup();
    let mut hull: Vec<Point> = Vec::new();
    for _ in 0..2 {
        let start = hull.len();
        for &[x, y] in &points {
            while let [.., [ax, ay], [bx, by]] = hull[start..]
                && cross([bx - ax, by - ay], [x - bx, y - by]) <= 0
            {
                hull.pop();
            }
            hull.push([x, y]);
        }
        hull.pop();
        points.reverse();
    }
    hull
}

fn circle(count: usize, size: Point, dice: &mut Dice) -> Vec<Point> {
    let steps = 2 * count + dice.below(8);
    let point = |step: usize| {
        let turn = (step as f64 + dice.below(1_000) as f64 / 1_000.0) / steps as f64;
        // Rational in the turn, since sines differ between machines in their last bits.
        let (half, slope) =
            if turn < 0.5 { (1.0, 4.0 * turn - 1.0) } else { (-1.0, 4.0 * turn - 3.0) };
        let on_circle = [1.0 - slope * slope, 2.0 * slope]
            .map(|coordinate| half * coordinate / (1.0 + slope * slope));
        [0, 1].map(|axis| {
            (((on_circle[axis] + 1.0) / 2.0 * size[axis] as f64).round() as i128).min(size[axis])
        })
    };
    hull((0..steps).map(point).collect())
}

/// Each side and its opposite, out of the shortest directions there are, or `choice` times as many.
fn of_short_sides(count: usize, choice: usize, dice: &mut Dice) -> Vec<Point> {
    let of_length = |length: i128| {
        let heights = (0..length).filter(move |&y| num_integer::gcd(length, y) == 1);
        heights.flat_map(move |y| [[length - y, y], [-y, length - y]])
    };
    let mut sides: Vec<Point> =
        (1..).flat_map(of_length).take(choice * count.div_ceil(2)).collect();
    dice.shuffle(&mut sides);
    sides.truncate(count.div_ceil(2));
    sides.sort_by(|&one, &other| 0.cmp(&cross(one, other)));
    let around = sides.iter().copied().chain(sides.iter().map(|side| side.map(|step| -step)));
    let step = |at: &mut Point, side: Point| {
        Some(std::mem::replace(at, [at[0] + side[0], at[1] + side[1]]))
    };
    around.scan([0, 0], step).collect()
}

/// Sheared along the diagonal, so that all corners are nearly in line.
fn sliver(count: usize, size: Point, dice: &mut Dice) -> Vec<Point> {
    let corners = of_short_sides(count, 1, dice);
    let [width, height] = [0, 1].map(|axis| extent(&corners, axis).1 - extent(&corners, axis).0);
    let shear = ((size[0].min(size[1]) - width - height) / (width + height).max(1)).max(0);
    corners.into_iter().map(|[x, y]| [x + shear * (x + y), y + shear * (x + y)]).collect()
}

fn extent(corners: &[Point], axis: usize) -> Range {
    corners
        .iter()
        .fold((i128::MAX, i128::MIN), |(low, high), it| (low.min(it[axis]), high.max(it[axis])))
}

/// Its name and its corners, within the ranges of x and y. `None` if no shape fits.
pub fn polygon(
    count: usize,
    ranges: [Range; 2],
    turn: Option<u64>,
    dice: &mut Dice,
) -> Option<(&'static str, Vec<Point>)> {
    let first = super::in_turn(&[0, 1, 2, 3, 4], turn, dice);
    let size = ranges.map(|(low, high)| (high - low).min(WIDEST));
    let (stretches, is_near_zero) = (turn.is_some() || dice.one_in(3), dice.one_in(2));
    let small = size.map(|size| size.min(2 * count as i128));
    (0..SHAPES.len()).filter(|_| count >= 3).find_map(|later| {
        let (name, make) = SHAPES[(first + later) % SHAPES.len()];
        let all = make(count, if stretches { size } else { small }, dice);
        let mut kept: Vec<bool> = (0..all.len()).map(|at| at < count).collect();
        dice.shuffle(&mut kept);
        let mut corners: Vec<Point> =
            all.into_iter().zip(kept).filter(|pair| pair.1).map(|pair| pair.0).collect();
        if corners.len() < count {
            return None;
        }
        for axis in 0..2 {
            let ((least, most), (low, high)) = (extent(&corners, axis), ranges[axis]);
            let factor = Some(size[axis] / (most - least).max(1)).filter(|&factor| factor > 0)?;
            let factor = if stretches { factor } else { 1 };
            let highest = high - factor * (most - least);
            let start = if is_near_zero {
                (-dice.wide(0, most - least)).clamp(low, highest)
            } else {
                dice.wide(low, highest)
            };
            corners
                .iter_mut()
                .for_each(|corner| corner[axis] = start + factor * (corner[axis] - least));
        }
        corners.rotate_left(dice.below(count));
        Some((name, corners))
    })
}
