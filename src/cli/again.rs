//! The commands that a report offers for repeating a failure, quoted so that they work as printed.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::time::Duration;

use clap::parser::ValueSource;
use clap::{ArgMatches, Args};

use super::args::{ProblemArgs, SearchArgs, TestArgs};
use super::commands::testing::SLOWEST_ITERS;
use crate::builtin::BuiltinId;
use crate::engine::DEFAULT_ITERS;
use crate::report::{Commands, Further};
use crate::session::{Origin, Outcome, SELF_CHECKED_CASES, Work};
use crate::text::visible;

fn quoted(word: impl AsRef<OsStr>) -> String {
    let bytes = word.as_ref().as_bytes();
    let text = String::from_utf8_lossy(bytes);
    if visible(bytes) != text || text.contains('\n') {
        // Bytes that must not reach a terminal are left for the shell to make.
        let escaped: String = bytes.iter().map(|byte| format!("\\{byte:03o}")).collect();
        return format!("\"$(printf '{escaped}')\"");
    }
    let is_plain = |character: char| character.is_alphanumeric() || "-_./=+:,@".contains(character);
    match !text.is_empty() && text.chars().all(is_plain) {
        true => text.into_owned(),
        false => format!("'{}'", text.replace('\'', "'\\''")),
    }
}

/// A path that cannot be taken for a flag, or for a built-in problem.
pub fn problem_path(path: &Path) -> String {
    let ambiguous = path.to_str().is_some_and(|name| BuiltinId::named(name).is_some())
        || path.as_os_str().as_bytes().starts_with(b"-");
    quoted(if ambiguous { Path::new(".").join(path) } else { path.to_owned() })
}

/// Plain `stress` only if that finds this very program: Debian's load generator has the same name.
pub fn own_name() -> String {
    let real = |path: std::path::PathBuf| path.canonicalize().ok();
    if which::which("stress").ok().and_then(real) == std::env::current_exe().ok().and_then(real) {
        return "stress".to_owned();
    }
    quoted(std::env::args_os().next().unwrap_or_default())
}

/// The search that a pass suggests is at least this many times as long.
const FURTHER_FACTOR: u64 = 5;
/// Flags that change only how a result is shown or how soon it comes.
const INCIDENTAL: [&str; 4] = ["json", "junit", "jobs", "verbose"];

/// The flags of `A` as they were typed, so that none can be forgotten here.
fn typed<A: Args>(matches: &ArgMatches, wanted: impl Fn(&str) -> bool) -> Vec<String> {
    let mut words = Vec::new();
    for arg in A::augment_args(clap::Command::new("")).get_arguments() {
        let id = arg.get_id().as_str();
        if !wanted(id) || matches.value_source(id) != Some(ValueSource::CommandLine) {
            continue;
        }
        words.extend(matches.get_raw(id).into_iter().flatten().map(|value| match arg.get_long() {
            None => problem_path(value.as_ref()),
            Some(name) if !arg.get_action().takes_values() => format!("--{name}"),
            Some(name) => flag(name, value),
        }));
    }
    words
}

fn flag(name: &str, value: &OsStr) -> String {
    let joint = if value.as_bytes().starts_with(b"-") { '=' } else { ' ' };
    format!("--{name}{joint}{}", quoted(value))
}

/// `NAME=value` for each variable that is set, of those that a program may depend on.
fn environment(outcome: &Outcome) -> Vec<String> {
    let assignment = |name: &String| Some(format!("{name}={}", quoted(std::env::var_os(name)?)));
    outcome.variables.iter().filter_map(assignment).collect()
}

/// In whole minutes, and at least one.
fn longer(elapsed: Duration) -> String {
    format!("{}m", (FURTHER_FACTOR * elapsed.as_secs()).div_ceil(60).max(1))
}

pub fn commands(matches: &ArgMatches, outcome: &Outcome) -> Commands {
    let is_slowest = matches!(outcome.work, Work::Slowest(_));
    if let Work::Check(checked) = &outcome.work {
        let search = typed::<SearchArgs>(matches, |id| id != "seed" && !INCIDENTAL.contains(&id));
        let words = [
            environment(outcome),
            vec![own_name(), format!("check --seed {}", checked.seed)],
            search,
        ];
        return Commands { from_scratch: Some(words.concat().join(" ")), ..Commands::default() };
    }
    let problem = typed::<ProblemArgs>(matches, |id| !INCIDENTAL.contains(&id));
    let mut rest = typed::<TestArgs>(matches, |id| !INCIDENTAL.contains(&id));
    rest.retain(|word| !problem.contains(word));
    let command = |first: &[String]| {
        [&environment(outcome), &[own_name()][..], first, &problem, &rest].concat().join(" ")
    };
    let cases = || typed::<SearchArgs>(matches, |id| ["size", "shard"].contains(&id));
    let redo = |first: Vec<String>, is_fresh: bool| {
        let fresh = Vec::from_iter(is_fresh.then(|| "--fresh".to_owned()));
        Some(command(&[first, cases(), fresh].concat()))
    };
    let as_typed = |seed: u64| {
        let length = typed::<SearchArgs>(matches, |id| ["iters", "time"].contains(&id));
        [vec![format!("--seed {seed}")], length].concat()
    };
    let is_short_form = ["problem", "generator"].iter().all(|id| !matches.contains_id(id));
    let searched = outcome.searched();
    let from_scratch =
        match (outcome.findings().first().map(|finding| &finding.origin), outcome.seed()) {
            (Some(Origin::Generated { .. } | Origin::Guided { .. }), _)
                if searched.is_some_and(|searched| searched.is_unrepeatable) =>
            {
                None
            }
            (Some(Origin::Packed { .. } | Origin::Listed), Some(seed)) => {
                redo(as_typed(seed), true)
            }
            // Its cases come by size, and it would take far longer to reach a late one by number.
            (Some(&Origin::Generated { seed, index }), _) if is_short_form && !is_slowest => {
                let by_number = vec![format!("--seed {seed} --iters {}", index + 1)];
                redo(if index < SELF_CHECKED_CASES { by_number } else { as_typed(seed) }, true)
            }
            (Some(&Origin::Guided { seed, iters, needs_corpus }), _) => {
                redo(vec![format!("--seed {seed} --iters {iters}")], !needs_corpus)
            }
            (Some(&Origin::Generated { seed, index }), _) => {
                let mut words =
                    vec![format!("{}--seed {seed}", if is_slowest { "slowest " } else { "" })];
                if index >= if is_slowest { SLOWEST_ITERS } else { DEFAULT_ITERS } {
                    words.push(format!("--iters {}", index + 1));
                }
                redo(words, true)
            }
            (None, Some(seed)) => {
                outcome.searched().and_then(|searched| searched.cost.as_ref()).map(|cost| {
                    let mut words =
                        vec![own_name(), format!("gen --seed {seed} --index {}", cost.index)];
                    words.extend(
                        matches
                            .get_raw("size")
                            .into_iter()
                            .flatten()
                            .map(|size| flag("size", size)),
                    );
                    [words, problem.clone()].concat().join(" ")
                })
            }
            (Some(Origin::File(_)), Some(_)) => Some(command(&["--fresh".to_owned()])),
            (Some(Origin::File(path)), None) if path != "-" => {
                Some(command(&["shrink".to_owned(), flag("input", path.as_ref())]))
            }
            _ => None,
        };
    let is_brief = is_short_form && !matches.get_flag("verbose");
    let further = searched.filter(|_| is_brief).map(|searched| match searched.is_exhaustive {
        true => Further::Nothing,
        false => Further::Command(format!("{} --time {}", command(&[]), longer(searched.elapsed))),
    });
    Commands { replay: Some(command(&["replay".to_owned()])), from_scratch, further }
}
