//! Cases under a validator. Drawing blindly seldom keeps a promise in a large input, so what it
//! refuses is replaced by an input that is grown from a small valid one.

use anyhow::{Result, anyhow, ensure};
use log::debug;
use rustc_hash::FxHashSet;

use super::SpecProblem;
use super::generate::Scale;
use crate::document::Document;
use crate::engine::{Case, Class, Draw, Problem, Size};

const SMALL_DRAWS: usize = 4;
const LARGE_DRAWS: usize = 2;
/// The search for small valid inputs ends at this many, or after this many draws.
const SEEDS: usize = 32;
const MOST_DRAWS: u64 = 3_000;
const MUTATIONS: usize = 4;

impl SpecProblem {
    pub(super) fn draw_valid(&self, draw: &mut Draw) -> Result<Document> {
        for _ in 0..if draw.class == Class::Small { SMALL_DRAWS } else { LARGE_DRAWS } {
            let (document, _) = self.generator.generate(&self.spec, draw, Scale::of(draw))?;
            let Some(reason) = self.objection(&document)? else { return Ok(document) };
            debug!("case {} is drawn again: {reason}", draw.index);
            draw.refused.by_validator += 1;
        }
        let seeds =
            self.seeds.get_or_init(|| self.find_seeds().map_err(|error| format!("{error:#}")));
        let seeds = seeds.as_ref().map_err(|error| anyhow!("{error}"))?;
        let seed = seeds[draw.dice.below(seeds.len())].clone();
        self.vary(seed, MUTATIONS, draw)
    }

    /// The same for every seed, so that a case still depends on its own draw alone.
    fn find_seeds(&self) -> Result<Vec<Document>> {
        let (mut seeds, mut tried, mut objection) =
            (Vec::new(), FxHashSet::default(), String::new());
        for index in 0..MOST_DRAWS {
            let draw = &mut Draw::new(0, Size::Small, index);
            let (document, _) = self.generator.generate(&self.spec, draw, Scale::of(draw))?;
            if seeds.len() == SEEDS {
                break;
            } else if tried.insert(document.text()) {
                match self.objection(&document)? {
                    None => seeds.push(document),
                    Some(reason) => objection = reason,
                }
            }
        }
        ensure!(
            !seeds.is_empty(),
            "none of {MOST_DRAWS} inputs that the spec allows was valid; tighten the spec, or use \
             a generator. The last was refused because {objection}"
        );
        Ok(seeds)
    }
}
