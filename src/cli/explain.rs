//! `stress explain`, and the drawing in a failure report.

use std::path::Path;

use anyhow::{Context, Result, anyhow};

use super::console::{self, Console};
use super::inputs::Named;
use crate::builtin::{Builtin, BuiltinId, GridProblem, Visitor};
use crate::engine::problem::Problem;
use crate::events::Events;
use crate::grid::picture::Picture;
use crate::report::{drawing, svg};
use crate::session::outcome::Finding;

/// The longest side of a counterexample that a report draws.
const DRAWN_SIDE: usize = 16;

struct Explain<'a>(&'a [u8], &'a Events);

impl Visitor for Explain<'_> {
    type Output = Result<Picture>;

    fn visit<B: Builtin>(self) -> Result<Picture> {
        Ok(GridProblem::<B>::default().read(self.0, self.1)?.explain())
    }
}

pub fn run(
    problem: &str,
    file: Option<&Path>,
    svg_path: Option<&Path>,
    console: &Console,
) -> Result<()> {
    let known = || BuiltinId::ALL.map(|which| which.facts().name).join(", ");
    let which = BuiltinId::named(problem).ok_or_else(|| {
        anyhow!("explain draws only the built-in problems ({}), not {problem:?}", known())
    })?;
    let picture = Named(file).parse(|bytes| which.accept(Explain(bytes, &console.events)))?;
    match svg_path {
        None => console::print_styled(&drawing::render(&picture)),
        Some(path) => {
            std::fs::write(path, svg::render(&picture))
                .with_context(|| format!("cannot write {}", path.display()))?;
            console::print(format!("{}\n", picture.headline).as_bytes())
        }
    }
}

pub fn drawing(finding: &Finding) -> Option<String> {
    // A drawn grid's text has at most five bytes a cell.
    let which = BuiltinId::named(&finding.problem)
        .filter(|_| finding.input.len() <= 6 * DRAWN_SIDE * DRAWN_SIDE)?;
    let picture = which.accept(Explain(&finding.input, &Events::ignored())).ok()?;
    (picture.tiles.rows.max(picture.tiles.columns) <= DRAWN_SIDE).then(|| drawing::render(&picture))
}
