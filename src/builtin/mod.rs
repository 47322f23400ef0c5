//! The built-in problems. Each is a [`Builtin`]; [`GridProblem`] makes it a problem for the engine.

pub mod bombs;
pub mod frog;
mod grid_problem;
pub mod vikings;

pub use grid_problem::{GridProblem, reference, slower_solvers, solver, solver_names};

use crate::engine::{Dice, Output, Pass};
use crate::grid::edits::Puzzle;
use crate::grid::picture::Picture;
use crate::grid::terrain::Terrain;
use crate::input::{InputError, Scanner};

/// What the statement says, apart from the rules.
pub struct Facts {
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    pub title: &'static str,
    pub milliseconds: u64,
    pub megabytes: u64,
    pub longest_side: usize,
    pub fewest_cells: usize,
}

/// A known-wrong solver: its name, what it gets wrong, and the function.
pub type Mistake<B> = (&'static str, &'static str, fn(&B) -> Output);

/// A named way to fill a case whose grid already has its size.
pub type Shape<B> = (&'static str, fn(&mut B, &mut Dice));

/// A built-in problem, implemented by the type of its cases.
pub trait Builtin: Puzzle + Default {
    const FACTS: Facts;
    const MISTAKES: &[Mistake<Self>];
    /// The shapes that it has besides the terrains.
    const SHAPES: &[Shape<Self>];

    fn read(scanner: &mut Scanner<'_>) -> Result<Self, InputError>;
    fn naive(&self) -> Output;
    fn textbook(&self) -> Output;
    fn fast(&self) -> Output;

    /// An upper estimate of the naive solver's time, in nanoseconds on no machine in particular.
    fn naive_cost(&self) -> u64;

    fn explain(&self) -> Picture;

    fn fill_with(&mut self, terrain: Terrain, dice: &mut Dice);

    /// Every case of this size, possibly with invalid ones between; `None` if they are past counting.
    fn all_of_size(rows: usize, columns: usize) -> Option<Pass<'static, Self>>;

    /// What [`Self::all_of_size`] leaves out, and whether this case is of the kind that it keeps.
    fn enumeration_cap(&self) -> Option<(&'static str, bool)> {
        None
    }
}

/// Evaluates `$body` with `$B` as the type of the problem that `$id` names.
macro_rules! with_builtin {
    ($id:expr, $B:ident => $body:expr) => {
        match $id {
            $crate::builtin::BuiltinId::Vikings => {
                type $B = $crate::builtin::vikings::Map;
                $body
            }
            $crate::builtin::BuiltinId::Frog => {
                type $B = $crate::builtin::frog::Pond;
                $body
            }
            $crate::builtin::BuiltinId::Bombs => {
                type $B = $crate::builtin::bombs::Site;
                $body
            }
        }
    };
}
pub(crate) use with_builtin;

/// A new built-in problem is registered here, and in `ALL` and `with_builtin`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BuiltinId {
    Vikings,
    Frog,
    Bombs,
}

impl BuiltinId {
    pub const ALL: [Self; 3] = [Self::Vikings, Self::Frog, Self::Bombs];

    pub fn facts(self) -> Facts {
        with_builtin!(self, B => B::FACTS)
    }

    pub fn names() -> String {
        Self::ALL.map(|id| id.facts().name).join(", ")
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|which| {
            let facts = which.facts();
            facts.name == name || facts.aliases.contains(&name)
        })
    }
}

#[cfg(test)]
mod tests;
