//! Small valid inputs that are unlike the samples, from which new cases are a few changes away.
//!
//! Each change costs a run of the validator, so the way from the samples is walked once for all cases.

use super::Guess;
use super::arrangements::Arrangements;
use super::limits::{IsValid, with_other_characters};
use super::mutation::Mutator;
use crate::document::text::Text;
use crate::document::{AxisId, Document, Kind, ROOT, TOP};
use crate::engine::{Case, Dice, Dictionary, Draw, Size};

/// How many inputs are drawn from the guessed spec, and how many changes are then tried.
const DRAWS: u64 = 16;
const STEPS: usize = 160;
/// An input grows no further than the first, and one beyond the second is too dear to change.
const MOST_ELEMENTS: u64 = 100;
const LARGEST_PARENT: u64 = 1_000;
/// Few samples fit several layouts by chance. So many of them are put to the validator.
const LAYOUTS: usize = 5;

pub struct Stock {
    pub mutator: Mutator,
    pub inputs: Vec<Text>,
    /// The validator has accepted an input of the guessed spec.
    pub can_guess: bool,
}

fn run_lengths(document: &Document, axis: AxisId) -> impl Iterator<Item = usize> {
    let parents = document.places(TOP, document.layout.axes[axis].parent);
    parents.map(move |parent| document.under(parent, axis).len())
}

/// How many of the things that seem to repeat are always as many as in the samples.
fn rigid_repeats(documents: &[Document]) -> usize {
    let layout = &documents[0].layout;
    let is_rigid = |&axis: &AxisId| {
        let mut lengths: Vec<usize> =
            documents.iter().flat_map(|document| run_lengths(document, axis)).collect();
        lengths.dedup();
        // A word of a fixed length is nothing unusual.
        lengths.len() < 2
            && layout.vars_on(axis).all(|var| layout.vars[var].kind != Kind::Character)
    };
    (ROOT + 1..layout.axes.len()).filter(is_rigid).count()
}

impl Stock {
    /// Under the simplest layout whose counts the validator lets vary. `None` if there is no layout.
    pub fn gather(samples: &[Vec<u8>], is_valid: IsValid<'_>) -> Option<Self> {
        let others = with_other_characters(&Guess::new(samples, &[])?.examples, is_valid);
        let examples = Vec::from_iter(samples.iter().cloned().chain(others.iter().map(Case::text)));
        let mut best: Option<(usize, Self)> = None;
        for guess in Arrangements::new(&examples, &[]).take(LAYOUTS) {
            let mutator = Mutator::new(guess, is_valid);
            let mut documents: Vec<Document> = mutator.examples();
            let can_guess = add_guesses(&mutator, &mut documents, is_valid);
            walk(&mutator, &mut documents, is_valid);
            let rigid = rigid_repeats(&documents);
            if best.as_ref().is_none_or(|&(fewest, _)| rigid < fewest) {
                let inputs = documents.iter().map(|document| Text::new(&document.text())).collect();
                best = Some((rigid, Self { mutator, inputs, can_guess }));
            }
            if rigid == 0 {
                break;
            }
        }
        best.map(|(_, stock)| stock)
    }
}

/// Returns whether any was valid.
fn add_guesses(mutator: &Mutator, documents: &mut Vec<Document>, is_valid: IsValid<'_>) -> bool {
    let before = documents.len();
    for index in 0..DRAWS {
        // Later draws are the larger.
        let guess = mutator.guess(&mut Draw::new(0, Size::Small, 4 * index), is_valid);
        documents.extend(guess.and_then(|guess| mutator.parse(&guess)).filter(is_valid));
    }
    documents.len() > before
}

fn walk(mutator: &Mutator, documents: &mut Vec<Document>, is_valid: IsValid<'_>) {
    let dice = &mut Dice::new(0, 0);
    for _ in 0..STEPS {
        // Mostly on from the latest, so as to get far.
        let parent = &documents[documents.len() - 1 - dice.any_magnitude(0, documents.len() - 1)];
        if parent.elements() > LARGEST_PARENT {
            continue;
        }
        let Some(child) = mutator.changed(parent, &Dictionary::default(), dice) else { continue };
        let is_new = documents.iter().all(|known| known.columns != child.columns);
        if is_new && child.elements() <= MOST_ELEMENTS.max(parent.elements()) && is_valid(&child) {
            documents.push(child);
        }
    }
}
