//! From the name that a user types to the source that they mean.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::listing::{File, Listing, as_typed, folder_name};
use super::names::{is_capitalised, key, short_keys, words};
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
    starts_so || short_keys(name).contains(short)
}

/// A source of each problem that a short name may mean.
pub fn problems_called<'a>(listing: &'a Listing, short: &str) -> Vec<&'a File> {
    let is_first_try = |file: &&File| file.owner == file.key || !listing.has_source(&file.owner);
    let solutions = listing.solutions().filter(is_first_try);
    let mut fitting =
        Vec::from_iter(solutions.filter(|file| file.key != short && is_called(&file.stem, short)));
    fitting.sort_by_key(|file| &file.owner);
    fitting.dedup_by_key(|file| &file.owner);
    fitting
}

/// The title of the statement that has this key, if it has one.
pub fn title_of_page(listing: &Listing, key: &str) -> Option<String> {
    let mut pages = Vec::from_iter(
        listing.files.iter().filter(|file| file.role == Role::Statement && file.key == key),
    );
    newest_first(&mut pages);
    let title = pages.iter().find_map(|file| statement::load(&file.path).ok())?.identity.title;
    (!title.is_empty()).then_some(title)
}

/// Whether a source's name has this title. `None` if it has none, or only the start of it.
pub fn has_title(name: &str, title: &str) -> Option<bool> {
    if letters_of(name).ends_with(title) {
        return Some(true);
    }
    let own = words(name).into_iter().skip(1).find(|(_, word)| is_capitalised(word))?;
    (!title.contains(&letters_of(&name[own.0.len()..]))).then_some(false)
}

/// Of several problems with one letter, the one that the pasted page is about, unless a later one has come since.
fn titled_as_the_page<'a>(
    listing: &Listing,
    short: &str,
    mut fitting: Vec<&'a File>,
) -> Option<&'a File> {
    let title = title_of_page(listing, short)?;
    let page =
        listing.files.iter().filter(|file| file.role == Role::Statement && file.key == short);
    let pasted = page.map(|file| Stamp::of(&file.path)).max()?;
    let titled = fitting
        .remove(fitting.iter().position(|file| has_title(&file.stem, &title) == Some(true))?);
    let latest = pasted.max(Stamp::of(&titled.path));
    fitting.iter().all(|file| Stamp::of(&file.path) <= latest).then_some(titled)
}

fn ask_for_the_name<T>(name: &Path, paths: &[&Path]) -> Result<T> {
    let mut shown = Vec::from_iter(
        paths.iter().take(MOST_SHOWN).map(|path| as_typed(path).display().to_string()),
    );
    shown.extend((paths.len() > MOST_SHOWN).then(|| format!("{} more", paths.len() - MOST_SHOWN)));
    bail!("{} may mean {}; name the file", name.display(), shown.join(" or "))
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
    let mut problems = problems_called(&listing, &wanted);
    if problems.len() + sources.len() > 1
        && !problems.is_empty()
        && let Some(titled) =
            titled_as_the_page(&listing, &wanted, [&problems[..], &sources].concat())
    {
        (problems, sources) = (vec![titled], Vec::new());
    }
    if !sources.is_empty() || name.is_file() {
        return latest(name, sources, events);
    }
    if name.is_dir() {
        return in_folder(name, events);
    }
    let mut folders = entries(folder_of(name))?;
    let fits = |name: String| key(&name) == wanted || is_called(&name, &wanted);
    folders.retain(|path| fits(folder_name(path)) && path.is_dir());
    let source = match (&problems[..], &folders[..]) {
        ([], []) => None,
        ([], [folder]) => in_folder(folder, events)?,
        ([only], []) => {
            latest(name, listing.solutions().filter(|file| file.key == only.key).collect(), events)?
        }
        _ => {
            let paths = problems.iter().map(|file| &file.path).chain(&folders);
            return ask_for_the_name(name, &Vec::from_iter(paths.map(PathBuf::as_path)));
        }
    };
    Ok(source.inspect(|source| events.note(format!("{} is {}", name.display(), source.display()))))
}
