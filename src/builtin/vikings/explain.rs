//! A winning route, or how far you can get and when each cell is watched.

use super::{Map, textbook};
use crate::grid::NEVER;
use crate::grid::picture::{Paint, Picture};
use crate::text::{counted, grouped};

const LEGEND: [(Paint, char, &str); 4] = [
    (Paint::Open, '.', "sea"),
    (Paint::Wall, 'I', "island"),
    (Paint::Reached, '*', "you can get here alive"),
    (Paint::Danger, ' ', "watched before you can get here"),
];

pub fn picture(map: &Map) -> Picture {
    let watched = textbook::watched_from(map, &textbook::ship_arrivals(map));
    let alive = textbook::your_arrivals(map, |cell, round| round < watched[cell]);
    let wins = alive[map.treasure()] != NEVER;
    // Nothing is checked before round 1, so that is the first in which a cell can be deadly.
    let deadly_from = |cell| (watched[cell] != NEVER).then(|| watched[cell].max(1));
    let headline = match (wins, deadly_from(map.treasure())) {
        (true, None) => format!(
            "YES: this route takes {}, and the ship can never see the treasure.",
            counted(alive[map.treasure()].into(), "round")
        ),
        (true, Some(round)) => {
            format!(
                "YES: this route takes {}, and the ship cannot see the treasure before round {}.",
                counted(alive[map.treasure()].into(), "round"),
                grouped(round.into())
            )
        }
        (false, _)
            if map.sea.steps_from([map.you()], |cell, _| map.sea[cell])[map.treasure()]
                == NEVER =>
        {
            "NO: islands cut you off from the treasure.".to_owned()
        }
        (false, _) => {
            "NO: every route to the treasure crosses a cell that is watched by then.".to_owned()
        }
    };
    let picture =
        Picture::new(headline, (map.sea.rows, map.sea.columns), &LEGEND, |cell| match deadly_from(
            cell,
        ) {
            _ if !map.sea[cell] => (Paint::Wall, None),
            _ if wins => (Paint::Open, None),
            round if alive[cell] != NEVER => (Paint::Reached, round),
            None => (Paint::Open, None),
            round => (Paint::Danger, round),
        });
    Picture {
        markers: vec![
            (map.you(), 'Y', "you"),
            (map.ship(), 'V', "the ship"),
            (map.treasure(), 'T', "the treasure"),
        ],
        route: if wins { alive.route_to(map.treasure()) } else { Vec::new() },
        numbers_mean: (!wins).then_some("the first round in which the ship can see the cell"),
        ..picture
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::builtin::Builtin;
    use crate::builtin::tests::cases;
    use crate::engine::Output;
    use crate::grid::{Cell, SIDES};

    fn in_sight(map: &Map, from: Cell, ships: &[Cell]) -> bool {
        let ray = |side| {
            std::iter::successors(Some(from), move |&cell| map.sea.shifted(cell, side))
                .take_while(|&cell| map.sea[cell])
        };
        SIDES.into_iter().flat_map(ray).any(|cell| ships.contains(&cell))
    }

    /// Where the ship may be after each round, from round 1.
    fn ship_places(map: &Map) -> impl Iterator<Item = Vec<Cell>> {
        let next = |ships: &Vec<Cell>| {
            let near = |cell| {
                ships.contains(&cell) || map.sea.neighbours(cell).any(|next| ships.contains(&next))
            };
            Some(map.sea.positions().filter(|&cell| map.sea[cell] && near(cell)).collect())
        };
        std::iter::successors(Some(vec![map.ship()]), next).skip(1)
    }

    #[test]
    fn a_route_survives_every_round_and_the_numbers_are_first_sightings() {
        for map in cases::<Map>(1_500) {
            let picture = picture(&map);
            assert_eq!(map.naive() == Output::Word("YES"), !picture.route.is_empty());
            if let [first, .., last] = picture.route[..] {
                assert_eq!((first, last), (map.you(), map.treasure()));
            }
            for (step, ships) in picture.route.windows(2).zip(ship_places(&map)) {
                assert!(
                    map.sea.neighbours(step[0]).any(|cell| cell == step[1]) && map.sea[step[1]]
                );
                assert!(!in_sight(&map, step[1], &ships), "{map:?}");
            }
            if picture.route.is_empty() && map.sea.area() <= 30 {
                let rounds: Vec<_> = ship_places(&map).take(map.sea.area()).collect();
                for cell in map.sea.positions() {
                    let first = rounds.iter().position(|ships| in_sight(&map, cell, ships));
                    assert_eq!(picture.tiles[cell].number, first.map(|round| round as u32 + 1));
                }
            }
        }
    }
}
