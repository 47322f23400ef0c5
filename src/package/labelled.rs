//! The solutions that `stress check` runs, and the layer that a setter's package gives.

use std::path::Path;

use anyhow::{Context, Result};

use super::listing::{File, Listing, NOT_PROGRAMS};
use super::setter::{self, ANY_FAILURE, Label, Labelled, TOO_COSTLY, Timing};
use super::{Definition, icpc, polygon};
use crate::events::Events;

/// The file that makes the folder an ICPC or a Polygon package.
pub fn marker(folder: &Path) -> Option<&'static str> {
    [icpc::MARKER, polygon::MARKER].into_iter().find(|marker| folder.join(marker).is_file())
}

fn brute_force() -> Label {
    Label::right("brute-force").permitting(TOO_COSTLY)
}

/// What the first word of its name says of a solution, and how early it is run.
fn label_of(file: &File) -> Option<(usize, Label)> {
    Some(match file.word?.word {
        _ if !file.owner.is_empty() && file.owner != file.key => return None,
        "correct" => (0, Label::right("accepted")),
        "brute" | "bruteforce" => (1, brute_force()),
        "naive" => (2, brute_force()),
        "wrong" => (3, Label::wrong("wrong-answer").requiring(ANY_FAILURE)),
        "slow" => (4, Label::wrong("time-limit").requiring(TOO_COSTLY).permitting(ANY_FAILURE)),
        "rejected" => (5, Label::wrong("rejected").requiring(ANY_FAILURE)),
        _ => return None,
    })
}

/// The folder's labelled solutions, the right ones first, and what a check of it leaves out.
pub fn in_folder(listing: &Listing) -> Definition {
    let mut named =
        Vec::from_iter(listing.files.iter().filter_map(|file| Some((file, label_of(file)?))));
    named.sort_by_key(|(_, (order, _))| *order);
    let mut layer = Definition::default();
    for (file, (_, label)) in named {
        let is_data = file
            .path
            .extension()
            .is_none_or(|extension| NOT_PROGRAMS.iter().any(|&other| extension == other));
        if !file.is_source && listing.has_source(&file.key) {
            // The file is that source's build or its output.
        } else if file.is_source || file.is_executable() {
            layer.solutions.push(Labelled { path: file.path.clone(), label });
        } else if !is_data {
            layer.left_out.push(format!(
                "{} is left out: its language is not supported",
                file.path.display()
            ));
        }
    }
    layer
}

/// What a check has to say of a package that the folder's own files take the place of.
pub fn unread_package(folder: &Path) -> Option<String> {
    let marker = marker(folder)?;
    Some(format!(
        "the tests and solutions of {marker} are left out, since the folder has a spec, a generator or a problem.toml"
    ))
}

/// Adds a setter's package below the flags, which are all that the definition has so far.
pub fn add_package(definition: &mut Definition, listing: &Listing, events: &Events) -> Result<()> {
    let folder = &listing.folder;
    let read = || {
        let is_icpc = folder.join(icpc::MARKER).is_file();
        let (mut package, mut setter, found) =
            if is_icpc { icpc::read(folder)? } else { polygon::read(folder, events)? };
        setter::keep_what_runs(&mut package, &mut setter, &found, events)?;
        anyhow::Ok((Definition { settings: found, ..package }, setter))
    };
    let (mut package, mut setter) = read().with_context(|| folder.display().to_string())?;
    package.solutions.extend(in_folder(listing).solutions);
    package.solutions.sort_by_key(|solution| !solution.label.is_right);
    let first_right = package.solutions.first().filter(|solution| solution.label.is_right);
    package.settings.reference = first_right.map(|solution| solution.path.clone());
    let flags = &definition.settings;
    if flags.time_limit.is_some() {
        setter.timing = None;
    }
    if flags.validator.is_some() {
        (setter.validators, setter.group_of, setter.lacks_a_validator) = Default::default();
    }
    let has_other_inputs = !definition.generators.is_empty() || flags.statement.is_some();
    if has_other_inputs || setter.validators.is_empty() || setter.lacks_a_validator {
        setter.generators.clear();
    }
    if setter.timing.is_some() {
        package.limits.time = Some(Timing::GENEROUS);
    }
    (definition.overlay, definition.limits.origin) =
        (std::mem::take(&mut package.overlay), package.limits.origin);
    definition.setter = Some(setter);
    definition.add(package, "the package");
    Ok(())
}

/// A reference that the user has named is the first solution of a check.
pub fn add_the_reference(definition: &mut Definition) {
    let Definition { settings, solutions, .. } = definition;
    let Some(path) = settings.reference.clone() else { return };
    let is_same =
        |solution: &Labelled| solution.path.canonicalize().ok() == path.canonicalize().ok();
    if !solutions.is_empty() && !solutions.iter().any(is_same) {
        solutions.insert(0, Labelled { path, label: brute_force() });
    }
}
