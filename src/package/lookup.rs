//! From the name that a user types to the source that they mean.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::listing::{File, Listing, folder_name};
use super::names::{key, short_keys};
use super::roles::Role;
use crate::corpus::letters_of;
use crate::events::Events;
use crate::input::{Stamp, entries, folder_of};
use crate::statement;

const MOST_SHOWN: usize = 5;

/// A checkout saves all files at once, so there the times of files mean nothing.
fn is_in_ci() -> bool {
    std::env::var("CI").is_ok_and(|value| !["", "0", "false"].contains(&value.as_str()))
}

pub fn newest_first(files: &mut [&File]) {
    if files.len() > 1 && !is_in_ci() {
        files.sort_by_cached_key(|file| Reverse(Stamp::of(&file.path)));
    }
}

fn is_called(name: &str, short: &str) -> bool {
    let starts_so = key(name).strip_prefix(short).is_some_and(|rest| rest.starts_with('_'));
    starts_so || short_keys(name).iter().any(|key| key == short)
}

/// A source of each problem that a short name may mean. A statement of that name decides by its title.
pub fn problems_called<'a>(listing: &'a Listing, short: &str) -> Vec<&'a File> {
    let is_first_try = |file: &&File| file.owner == file.key || !listing.has_source(&file.owner);
    let mut fitting = Vec::from_iter(
        listing.solutions().filter(is_first_try).filter(|file| is_called(&file.stem, short)),
    );
    fitting.sort_by_key(|file| &file.owner);
    fitting.dedup_by_key(|file| &file.owner);
    let mut pages =
        listing.files.iter().filter(|file| file.role == Role::Statement && file.key == short);
    if fitting.len() > 1
        && let Some(page) = pages.find_map(|file| statement::load(&file.path).ok())
    {
        let title = &page.identity.title;
        let titled = fitting
            .iter()
            .filter(|file| !title.is_empty() && letters_of(&file.stem).ends_with(title));
        if let [only] = Vec::from_iter(titled)[..] {
            return vec![only];
        }
    }
    fitting
}

fn ask_for_the_name<T>(name: &Path, paths: &[&Path]) -> Result<T> {
    let mut shown = Vec::from_iter(
        paths.iter().take(MOST_SHOWN).map(|path| as_typed(path).display().to_string()),
    );
    shown.extend((paths.len() > MOST_SHOWN).then(|| format!("{} more", paths.len() - MOST_SHOWN)));
    bail!("{} may mean {}; name the file", name.display(), shown.join(" or "))
}

fn as_typed(path: &Path) -> &Path {
    path.strip_prefix(".").unwrap_or(path)
}

/// Of several tries at one problem, the one that was saved last.
fn latest(name: &Path, mut sources: Vec<&File>, events: &Events) -> Result<Option<PathBuf>> {
    newest_first(&mut sources);
    let paths = Vec::from_iter(sources.iter().map(|file| as_typed(&file.path)));
    if let [taken, other, ..] = paths[..] {
        if is_in_ci()
            || Stamp::of(taken).map(Stamp::modified) == Stamp::of(other).map(Stamp::modified)
        {
            return ask_for_the_name(name, &paths);
        }
        let others = Vec::from_iter(paths[1..].iter().map(|path| path.display().to_string()));
        events.note(format!(
            "{} is taken, since it was saved after {}",
            taken.display(),
            others.join(" and ")
        ));
    }
    Ok(paths.first().map(|path| path.to_path_buf()))
}

/// The solution in a problem's own folder.
fn in_folder(folder: &Path, events: &Events) -> Result<Option<PathBuf>> {
    let listing = Listing::of(folder, None, false)?;
    let mut sources = Vec::from_iter(listing.solutions());
    let preferences: [&dyn Fn(&File) -> bool; 2] = [
        &|file| ["main", "sol", "solution", &listing.folder_key].contains(&file.key.as_str()),
        &|file| file.key.starts_with("sol") && file.word.is_some(),
    ];
    if let Some(is_preferred) =
        preferences.iter().find(|is_so| sources.iter().any(|file| is_so(file)))
    {
        sources.retain(|file| is_preferred(file));
    } else if sources.iter().any(|file| file.owner != sources[0].owner) {
        return ask_for_the_name(folder, &Vec::from_iter(sources.iter().map(|file| &*file.path)));
    }
    latest(folder, sources, events)
}

/// The source that `stress d` means, if there is one: `d.cpp`, else `d/main.cpp`, else `D_Title.cpp`.
pub fn source_named(name: &Path, events: &Events) -> Result<Option<PathBuf>> {
    let Some(typed) = name.file_name().map(|typed| typed.to_string_lossy()) else {
        return in_folder(name, events);
    };
    let (listing, wanted) = (Listing::of(folder_of(name), None, false)?, key(&typed));
    let mut sources =
        Vec::from_iter(listing.files.iter().filter(|file| file.is_source && file.key == wanted));
    if sources.iter().any(|file| file.stem == typed) {
        sources.retain(|file| file.stem.eq_ignore_ascii_case(&typed));
    }
    if !sources.is_empty() || name.is_file() {
        return latest(name, sources, events);
    }
    if name.is_dir() {
        return in_folder(name, events);
    }
    let mut folders = entries(folder_of(name))?;
    folders.retain(|path| {
        (key(&folder_name(path)) == wanted || is_called(&folder_name(path), &wanted))
            && path.is_dir()
    });
    let problems = problems_called(&listing, &wanted);
    let source = match (&problems[..], &folders[..]) {
        ([], []) => None,
        ([], [folder]) => in_folder(folder, events)?,
        ([only], []) => {
            latest(name, listing.solutions().filter(|file| file.key == only.key).collect(), events)?
        }
        _ => {
            return ask_for_the_name(
                name,
                &Vec::from_iter(
                    problems
                        .iter()
                        .map(|file| &*file.path)
                        .chain(folders.iter().map(|path| &**path)),
                ),
            );
        }
    };
    Ok(source.inspect(|source| events.note(format!("{} is {}", name.display(), source.display()))))
}
