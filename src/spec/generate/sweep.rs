//! Every input of a spec that has too many to keep. Each is kept as the choices that lead to it.

use super::Generator;
use super::enumerate::{Enumerator, HOPELESS_ELEMENTS, has_narrow_ranges};
use crate::document::Document;
use crate::engine::{Dice, Pass};
use crate::spec::Spec;

/// So many random inputs give the estimate that spares a hopeless listing.
const PROBES: u32 = 300;
/// Choices may lead to an invalid input, and the listing gives up after this many for each that it may keep.
const TRIES_PER_INPUT: u64 = 2;

impl Generator {
    /// Knuth's estimate of a tree's leaves: the mean product of the options along a random path.
    /// `None` if a listing would leave some inputs out.
    fn estimated_tries(&self, spec: &Spec, enumerator: impl Fn() -> Enumerator) -> Option<f64> {
        let mut sum = 0.0;
        for probe in 0..PROBES {
            let mut enumerator = enumerator();
            enumerator.dice = Some(Dice::new(0, probe.into()));
            self.follow(spec, &mut enumerator, &mut Dice::new(0, 0));
            if !enumerator.is_whole() {
                return None;
            }
            sum += enumerator.digits.iter().map(|&(_, options)| options as f64).product::<f64>();
        }
        Some(sum / f64::from(PROBES))
    }

    /// `None` if there are over `most` inputs. Their order is mixed, and does not depend on `most`.
    pub fn sweep<'a>(&'a self, spec: &'a Spec, most: u64) -> Option<Pass<'a, Document>> {
        let new_enumerator = move || Enumerator::new(HOPELESS_ELEMENTS as usize, most as usize);
        let most_tries = TRIES_PER_INPUT * most;
        if !has_narrow_ranges(spec, most)
            || self.estimated_tries(spec, new_enumerator)? > most_tries as f64
        {
            return None;
        }
        let (mut enumerator, mut dice) = (new_enumerator(), Dice::new(0, 0));
        let (mut choices, mut spans) = (Vec::new(), Vec::new());
        for tries in 0.. {
            if self.follow(spec, &mut enumerator, &mut dice).0.is_some() {
                let start = choices.len();
                choices.extend(enumerator.digits.iter().map(|&(choice, _)| choice as u32));
                spans.push(start..choices.len());
            }
            if !enumerator.is_whole() || spans.len() as u64 > most || tries > most_tries {
                return None;
            }
            if !enumerator.advance() {
                break;
            }
        }
        Dice::new(0, 0).shuffle(&mut spans);
        Some(Pass::new(spans.len(), move |number| {
            let mut enumerator = new_enumerator();
            let own = choices[spans[number].clone()].iter();
            enumerator.digits = own.map(|&choice| (choice as usize, usize::MAX)).collect();
            self.follow(spec, &mut enumerator, &mut Dice::new(0, 0)).0
        }))
    }
}
