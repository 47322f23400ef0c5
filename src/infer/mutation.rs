//! Mutates inputs that only a validator describes.

use std::sync::Arc;

use anyhow::Result;

use super::parse;
use crate::document::text::Text;
use crate::document::{ABSENT, Document, Int, Kind, Layout, VarId, grown, mutated};
use crate::engine::{Case, Class, Dice, Dictionary};

/// Past the limits of any problem.
const ABSURD_VALUE: Int = 10i128.pow(25);
const ABSURD_ELEMENTS: u64 = 6_000_000;
/// Stands for a count's limit, which only the validator knows.
const LONGEST: Int = 10_000_000;

pub struct Mutator {
    layout: Arc<Layout>,
    /// The least and greatest value that each variable may be given.
    ranges: Vec<(Int, Int)>,
}

impl Mutator {
    /// Many validators check only the format. Values and counts go beyond those of the examples
    /// only where the validator refuses absurd ones, and so is seen to know the limits.
    pub fn new(
        mut layout: Layout,
        examples: &[Vec<u8>],
        is_valid: impl Fn(&Document) -> bool,
    ) -> Option<Self> {
        let counts: Vec<bool> = (0..layout.vars.len()).map(|var| layout.is_count(var)).collect();
        layout
            .vars
            .iter_mut()
            .zip(&counts)
            .filter(|(_, is_count)| **is_count)
            .for_each(|(var, _)| var.hints.ceiling = LONGEST);
        let layout = Arc::new(layout);
        let documents: Vec<Document> =
            examples.iter().filter_map(|text| parse(&layout, text)).collect();
        let largest = documents.iter().max_by_key(|document| document.elements())?;
        let refuses = |var: VarId, value: Int| {
            let mut absurd = largest.clone();
            absurd.columns[var]
                .iter_mut()
                .rfind(|it| **it != ABSENT)
                .map(|it| *it = value)
                .is_some()
                && !is_valid(&absurd)
        };
        let pumped = (0..4).filter_map(|seed| {
            grown(largest, ABSURD_ELEMENTS, &mut Dice::new(seed, 0), |it| Ok(is_valid(it))).ok()?
        });
        let knows_sizes =
            pumped.into_iter().all(|document| document.elements() < ABSURD_ELEMENTS / 2);
        let range = |var: VarId| {
            let seen = documents
                .iter()
                .flat_map(|document| &document.columns[var])
                .copied()
                .filter(|&it| it != ABSENT);
            let (least, greatest) = (seen.clone().min().unwrap_or(0), seen.max().unwrap_or(0));
            match (counts[var], &layout.vars[var].kind) {
                (true, _) => (least.min(1), if knows_sizes { LONGEST } else { greatest }),
                (_, Kind::Integer) => (
                    if refuses(var, -ABSURD_VALUE) { -ABSURD_VALUE } else { least },
                    if refuses(var, ABSURD_VALUE) { ABSURD_VALUE } else { greatest },
                ),
                _ => (least, greatest),
            }
        };
        Some(Self { ranges: (0..layout.vars.len()).map(range).collect(), layout })
    }

    pub fn mutate(
        &self,
        case: &Text,
        class: Class,
        dictionary: &Dictionary,
        dice: &mut Dice,
        is_valid: impl Fn(&Text) -> Result<bool>,
    ) -> Result<Option<Text>> {
        let Some(document) = parse(&self.layout, case.bytes()) else { return Ok(None) };
        let is_within = |(column, &(least, most)): (&Vec<Int>, &(Int, Int))| {
            column.iter().all(|&it| it == ABSENT || (least..=most).contains(&it))
        };
        let is_valid = |it: &Document| {
            Ok(it.columns.iter().zip(&self.ranges).all(is_within)
                && is_valid(&Text::new(&it.text()))?)
        };
        let edited = match class {
            Class::Small => match mutated(&document, dictionary, dice) {
                Some(edited) if is_valid(&edited)? => Some(edited),
                _ => None,
            },
            _ => grown(&document, class.elements(dice), dice, is_valid)?,
        };
        Ok(edited.map(|edited| Text::new(&edited.text())))
    }
}
