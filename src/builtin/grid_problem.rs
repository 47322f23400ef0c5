//! A built-in problem as the engine sees it, and its solvers by name.

use std::marker::PhantomData;

use anyhow::Result;

use super::Builtin;
use crate::engine::{
    BoxedSolver, Class, Dice, Draw, Enumeration, Function, Gated, Input, Oracle, Output, Pass,
    Phase, Problem,
};
use crate::events::Events;
use crate::grid::terrain::Terrain;
use crate::grid::{edits, sizes};
use crate::input;

#[derive(Default)]
pub struct GridProblem<B>(PhantomData<B>);

impl<B: Builtin> GridProblem<B> {
    const SHAPE_COUNT: usize = Terrain::ALL.len() + B::SHAPES.len();

    pub fn shape_names() -> Vec<&'static str> {
        let own = B::SHAPES.iter().map(|(name, _)| *name);
        own.chain(Terrain::ALL.iter().map(|(name, _)| *name)).collect()
    }

    fn build(mut case: B, (rows, mut columns): (usize, usize), shape: usize, dice: &mut Dice) -> B {
        columns = columns.max(B::FACTS.fewest_cells.div_ceil(rows));
        case.parts().0.reset(rows, columns, B::PLAIN_TILE);
        match B::SHAPES.get(shape) {
            Some((_, fill)) => fill(&mut case, dice),
            None => case.fill_with(Terrain::ALL[shape - B::SHAPES.len()].1, dice),
        }

        case
    }

    /// The problem's own shapes get as many small cases as all the terrains together.
    fn any_shape(dice: &mut Dice) -> usize {
        match dice.one_in(2) {
            true => dice.below(B::SHAPES.len()),
            false => B::SHAPES.len() + dice.below(Terrain::ALL.len()),
        }
    }
}

impl<B: Builtin> Problem for GridProblem<B> {
    type Case = B;

    const IS_BUILT_IN: bool = true;

    fn generate(&self, draw: &mut Draw, spare: Option<B>) -> Result<B> {
        let first_round = draw.turn < Self::SHAPE_COUNT as u64;
        let sides = sizes::draw(draw, B::FACTS.longest_side, first_round);
        let shape = match draw.class {
            Class::Small | Class::Medium => Self::any_shape(&mut draw.dice),
            Class::Large | Class::Max => (draw.turn % Self::SHAPE_COUNT as u64) as usize,
        };
        Ok(Self::build(spare.unwrap_or_default(), sides, shape, &mut draw.dice))
    }

    fn generate_smaller(&self, draw: &mut Draw, than: &B) -> Result<Option<B>> {
        let dice = &mut draw.dice;
        let sides = sizes::below(than.grid().area(), B::FACTS.longest_side, dice);
        Ok(Some(Self::build(B::default(), sides, Self::any_shape(dice), dice)))
    }

    fn read(&self, bytes: &[u8], events: &Events) -> Result<B> {
        input::parse(bytes, events, B::read)
    }

    fn validate(&self, bytes: &[u8]) -> Result<()> {
        Ok(input::require_canonical(bytes, &self.read(bytes, &Events::ignored())?.text())?)
    }

    fn is_valid(&self, case: &B) -> Result<bool> {
        let grid = case.grid();
        Ok(grid.rows.max(grid.columns) <= B::FACTS.longest_side && case.is_valid())
    }

    fn passes<'a>(&'a self, case: &'a B) -> Vec<Pass<'a, B>> {
        edits::passes(case)
    }

    fn smaller_inputs(&self, case: &B, mut most: u64) -> Enumeration<'_, B> {
        // No problem's grids of this many cells can all be tried.
        const HOPELESS_AREA: usize = 32;
        let cap = case.enumeration_cap();
        // A failure that needs values beyond the cap may have smaller ones beyond it too.
        let mut complete =
            case.grid().area() <= HOPELESS_AREA && cap.is_none_or(|(_, within)| within);
        let mut families = Vec::new();
        for area in B::FACTS.fewest_cells..case.grid().area().min(HOPELESS_AREA) {
            for rows in (1..=area).filter(|rows| area % rows == 0) {
                match B::all_of_size(rows, area / rows).filter(|family| family.count <= most) {
                    Some(family) => {
                        most -= family.count;
                        families.push(family);
                    }
                    None => complete = false,
                }
            }
        }
        let cap = cap.filter(|_| !families.is_empty()).map(|(cap, _)| cap.to_owned());
        Enumeration { inputs: Pass::chain(families), complete, cap }
    }

    fn unit(&self) -> &'static str {
        "cells"
    }
}

type Solve<B> = fn(&B) -> Output;

fn all_solvers<B: Builtin>() -> impl Iterator<Item = (&'static str, Solve<B>)> {
    let correct: [(&str, Solve<B>); 3] =
        [("fast", B::fast), ("textbook", B::textbook), ("naive", B::naive)];
    correct.into_iter().chain(B::MISTAKES.iter().map(|&(name, _, solve)| (name, solve)))
}

pub fn solver_names<B: Builtin>() -> Vec<&'static str> {
    all_solvers::<B>().map(|(name, _)| name).collect()
}

fn boxed<B: Builtin>(name: &str, solve: Solve<B>) -> BoxedSolver<B> {
    Box::new(Function::new(name, 1, move |input: &Input<'_, B>| solve(input.case)))
}

pub fn solver<B: Builtin>(name: &str) -> Option<BoxedSolver<B>> {
    all_solvers::<B>().find(|&(known, _)| known == name).map(|(name, solve)| boxed(name, solve))
}

fn naive_is_affordable<B: Builtin>(case: &B, phase: Phase) -> bool {
    case.naive_cost()
        <= match phase {
            Phase::Shrink => 20_000,
            Phase::Search => 8_000_000,
            Phase::Report => 4_000_000_000,
        }
}

/// The correct solvers other than `fast`.
pub fn slower_solvers<B: Builtin>() -> Vec<Gated<B>> {
    vec![
        (boxed("textbook", B::textbook), |_| true),
        (boxed("naive", B::naive), |case| naive_is_affordable(case, Phase::Report)),
    ]
}

/// The default reference. No solver is ever its own judge.
pub fn reference<B: Builtin>(candidate: Option<&str>) -> Oracle<B> {
    let (textbook, fast) = (boxed("textbook", B::textbook), boxed("fast", B::fast));
    let (fallback, for_shrinking) = match candidate {
        Some("naive") => return Oracle::single(textbook),
        Some("textbook") => (fast, None),
        Some("fast") => (textbook, None),
        _ => (textbook, Some(fast)),
    };
    Oracle::tiered(boxed("naive", B::naive), naive_is_affordable, fallback, for_shrinking)
}
