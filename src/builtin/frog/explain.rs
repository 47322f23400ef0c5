//! The jumps of a shortest way home, or everywhere that the frog can get to.

use super::Pond;
use super::textbook::{State, Steps, search};
use crate::grid::picture::{Paint, Picture, Travel};
use crate::grid::{Cell, Grid};
use crate::text::counted;

const LEGEND: [(Paint, char, &str); 2] =
    [(Paint::Open, ' ', "pond"), (Paint::Reached, '+', "the frog can get here")];

/// For each cell, with the free jump in hand and spent, the state that first jumped there.
struct Trail(Grid<[Option<(Cell, bool)>; 2]>);

impl Steps for Trail {
    fn on_queued(&mut self, from: State, to: State) {
        self.0[to.cell][usize::from(to.spent)] = Some((from.cell, from.spent));
    }
}

impl Trail {
    fn back_from(&self, end: Cell, spent: bool) -> Vec<(Cell, bool)> {
        std::iter::successors(Some((end, spent)), |&(cell, spent)| self.0[cell][usize::from(spent)])
            .collect()
    }
}

pub fn picture(pond: &Pond) -> Picture {
    let mut trail = Trail(pond.lengths.like([None; 2]));
    let jumps = search(pond, &mut trail);
    let is_shortest = |states: &Vec<(Cell, bool)>| {
        jumps == Some(states.len() as u32 - 1) && states.last() == Some(&(pond.frog(), false))
    };
    let mut states = [false, true]
        .map(|spent| trail.back_from(pond.home(), spent))
        .into_iter()
        .find(is_shortest)
        .unwrap_or_default();
    states.reverse();
    let headline = match jumps {
        Some(0) => "0: the frog is already home.".to_owned(),
        Some(jumps) => format!(
            "{jumps}: the frog gets home in {}, and in no fewer.",
            counted(jumps.into(), "jump")
        ),
        None => "-1: even with the free jump, the frog cannot get home.".to_owned(),
    };
    let picture =
        Picture::new(headline, (pond.lengths.rows, pond.lengths.columns), &LEGEND, |cell| {
            let shown_reached =
                jumps.is_none() && (cell == pond.frog() || trail.0[cell] != [None; 2]);
            (
                if shown_reached { Paint::Reached } else { Paint::Open },
                Some(pond.lengths[cell].into()),
            )
        });
    Picture {
        markers: vec![(pond.frog(), 'F', "the frog"), (pond.home(), 'H', "its home")],
        travel: Travel::Jumps { free: states.iter().position(|&(_, spent)| spent) },
        route: states.into_iter().map(|(cell, _)| cell).collect(),
        numbers_mean: Some("how far the frog jumps from the cell"),
        ..picture
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::builtin::Builtin;
    use crate::builtin::tests::cases;
    use crate::engine::Output;

    #[test]
    fn the_jumps_follow_the_rules_and_are_as_few_as_the_answer() {
        for pond in cases::<Pond>(3_000) {
            let Picture { route, travel: Travel::Jumps { free }, .. } = picture(&pond) else {
                panic!("frogs jump")
            };
            assert_eq!(pond.naive(), Output::Number(route.len() as i64 - 1));
            assert!(
                route.is_empty()
                    || (route[0], route[route.len() - 1]) == (pond.frog(), pond.home())
            );
            for (number, jump) in (1..).zip(route.windows(2)) {
                let (down, across) = (jump[0].0.abs_diff(jump[1].0), jump[0].1.abs_diff(jump[1].1));
                assert!((down == 0) != (across == 0));
                assert!(
                    free == Some(number) || down + across == usize::from(pond.lengths[jump[0]]),
                    "{pond:?}"
                );
            }
        }
    }
}
