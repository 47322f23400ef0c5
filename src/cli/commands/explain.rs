//! `stress explain`.

use std::path::Path;

use anyhow::{Context, Result, bail};

use super::inputs::with_input;
use crate::builtin::{Builtin, BuiltinId, with_builtin};
use crate::cli::console;
use crate::events::Events;
use crate::input::write_file;
use crate::report::{drawing, svg};

pub fn run(problem: &str, file: Option<&Path>, svg: Option<&Path>, events: &Events) -> Result<()> {
    let Some(id) = BuiltinId::named(problem) else {
        bail!("explain draws only the built-in problems ({}), not {problem:?}", BuiltinId::names())
    };
    let explain = |bytes: &[u8]| with_builtin!(id, B => Ok(crate::input::parse(bytes, events, B::read)?.explain()));
    let picture = with_input(file, explain)?;
    let Some(path) = svg else { return console::print_styled(&drawing::render(&picture)) };
    write_file(path, svg::render(&picture))
        .with_context(|| format!("cannot write {}", path.display()))?;
    console::print(format!("{}\n", picture.headline).as_bytes())
}
