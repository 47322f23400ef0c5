//! The commands that a report offers for repeating a failure, quoted so that they work as printed.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::parser::ValueSource;
use clap::{ArgMatches, Args};

use super::args::{ProblemArgs, SearchArgs, TestArgs};
use super::commands::testing::SLOWEST_ITERS;
use crate::builtin::BuiltinId;
use crate::engine::DEFAULT_ITERS;
use crate::fix;
use crate::report::Commands;
use crate::session::plan::{CaseName, Source};
use crate::session::{Evidence, Next, Origin, Outcome, Searched, Work};
use crate::system::SHELL;
use crate::warning::WarningKind;

fn quoted(word: impl AsRef<OsStr>) -> String {
    SHELL.word(word.as_ref())
}

/// A path that cannot be taken for a flag, or for a built-in problem.
pub fn problem_path(path: &Path) -> String {
    let ambiguous = path.to_str().is_some_and(|name| BuiltinId::named(name).is_some())
        || path.as_os_str().as_encoded_bytes().starts_with(b"-");
    quoted(if ambiguous { Path::new(".").join(path) } else { path.to_owned() })
}

/// A plain name only if that finds this very program: Debian's load generator is `stress` too.
pub fn own_name() -> String {
    let real = |path: PathBuf| path.canonicalize().ok();
    let own = std::env::current_exe().ok().and_then(real);
    let is_own = |name: &&str| own.is_some() && which::which(name).ok().and_then(real) == own;
    match ["stress", "gridstress"].into_iter().find(is_own) {
        Some(name) => name.to_owned(),
        None => SHELL.program(&std::env::args_os().next().unwrap_or_default()),
    }
}

/// The search that a pass suggests is at least this many times as long.
const FURTHER_FACTOR: u32 = 5;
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
    let joint = if value.as_encoded_bytes().starts_with(b"-") { '=' } else { ' ' };
    format!("--{name}{joint}{}", quoted(value))
}

/// `NAME=value` for each variable that is set, of those that a program may depend on.
fn environment(evidence: &Evidence) -> Vec<String> {
    let assignment = |name: &String| Some(SHELL.assignment(name, &std::env::var_os(name)?));
    evidence.variables.iter().filter_map(assignment).collect()
}

/// In whole minutes, and at least one.
fn in_minutes(time: Duration) -> String {
    format!("{}m", time.as_secs().div_ceil(60).max(1))
}

/// Builds commands that have the flags of this run.
struct Repeater<'a> {
    matches: &'a ArgMatches,
    evidence: &'a Evidence,
}

impl Repeater<'_> {
    fn problem(&self) -> Vec<String> {
        typed::<ProblemArgs>(self.matches, |id| !INCIDENTAL.contains(&id))
    }

    fn command(&self, first: &[String]) -> String {
        let problem = self.problem();
        // Without --input, the second name that `shrink` is given is its input.
        let has_input_as_name =
            matches!(self.evidence.work, Work::Shrink(_)) && !self.matches.contains_id("input");
        let is_wanted =
            |id: &str| !INCIDENTAL.contains(&id) && (id != "brute" || !has_input_as_name);
        let mut rest = typed::<TestArgs>(self.matches, is_wanted);
        rest.retain(|word| !problem.contains(word));
        [&environment(self.evidence), &[own_name()][..], first, &problem, &rest].concat().join(" ")
    }

    fn search_flags(&self, ids: &[&str]) -> Vec<String> {
        typed::<SearchArgs>(self.matches, |id| ids.contains(&id))
    }

    /// A function is quick enough to run every case up to this one, and so is `slowest`.
    fn find_case(&self, searched: &Searched, seed: u64, name: CaseName) -> String {
        let is_slowest = matches!(self.evidence.work, Work::Slowest(_));
        let mut words = Vec::from_iter(is_slowest.then(|| "slowest".to_owned()));
        words.push(format!("--seed {seed}"));
        if self.evidence.grounds.is_program && !is_slowest {
            words.push(format!("--case {name}"));
            words.extend(self.search_flags(&["size"]));
        } else {
            let default = if is_slowest { SLOWEST_ITERS } else { DEFAULT_ITERS };
            words.extend((name.index >= default).then(|| format!("--iters {}", name.index + 1)));
            words.extend(self.search_flags(&["size", "shard"]));
        }
        // Guided cases come from the saved ones too.
        let has_saved =
            searched.stages.iter().any(|ran| ran.stage.source == Source::Saved && ran.done > 0);
        if !(has_saved && matches!(name.source, Source::Guided | Source::Steered)) {
            words.push("--fresh".to_owned());
        }
        self.command(&words)
    }

    fn print_case(&self, seed: u64, index: u64) -> String {
        let mut words = vec![own_name(), format!("gen --seed {seed} --index {index}")];
        let sizes = self.matches.get_raw("size").into_iter().flatten();
        words.extend(sizes.map(|size| flag("size", size)));
        [words, self.problem()].concat().join(" ")
    }

    /// A command that finds the failure without the case that this run has saved.
    fn redo(&self, origin: &Origin) -> Option<String> {
        match (origin, self.evidence.searched()) {
            (&Origin::Generated { seed, name }, Some(searched)) if !searched.is_unrepeatable => {
                Some(self.find_case(searched, seed, name))
            }
            (Origin::File(_), Some(_)) => Some(self.command(&["--fresh".to_owned()])),
            (Origin::File(path), None) if path != "-" => {
                Some(self.command(&["shrink".to_owned(), flag("input", path.as_ref())]))
            }
            _ => None,
        }
    }

    fn further(&self, outcome: &Outcome) -> Option<String> {
        let searched = self.evidence.searched()?;
        let time = match outcome.doubts.first().map(|doubt| &doubt.next) {
            Some(&Next::SearchFor(time)) => time,
            _ if searched.is_exhaustive() => return None,
            _ => FURTHER_FACTOR * searched.elapsed,
        };
        let command = self.command(&self.search_flags(&["size"]));
        Some(format!("{command} --time {}", in_minutes(time)))
    }
}

pub fn assist_command(stem: &Path) -> String {
    format!("{} assist {}", own_name(), problem_path(stem))
}

/// `stress assist` goes by a solution's name, so it is of no use to a problem that is given otherwise.
fn assist(outcome: &Outcome) -> Option<String> {
    use WarningKind::{NoChecker, NoReference, UnreadRule};
    let (doubts, warnings, grounds) =
        (&outcome.doubts, &outcome.warnings, &outcome.evidence.grounds);
    let mut kinds =
        doubts.iter().map(|doubt| doubt.kind).chain(warnings.iter().map(|warning| warning.kind));
    kinds.find(|kind| matches!(kind, NoChecker | NoReference | UnreadRule))?;
    let stem = &grounds.solution.as_ref()?.with_extension("");
    if grounds.has_statement {
        return Some(assist_command(stem));
    }
    let paste = format!("{} paste {}", own_name(), problem_path(stem));
    Some(format!("copy the page, and run {paste} and {}", assist_command(stem)))
}

pub fn commands(matches: &ArgMatches, outcome: &Outcome) -> Commands {
    let evidence = &outcome.evidence;
    if let Work::Check(checked) = &evidence.work {
        let search = typed::<SearchArgs>(matches, |id| id != "seed" && !INCIDENTAL.contains(&id));
        let words = [
            environment(evidence),
            vec![own_name(), format!("check --seed {}", checked.seed)],
            search,
        ];
        return Commands { from_scratch: Some(words.concat().join(" ")), ..Commands::default() };
    }
    let repeater = Repeater { matches, evidence };
    let origins = evidence.findings().iter().map(|finding| &finding.origin);
    let slowest = evidence
        .searched()
        .filter(|searched| searched.findings.is_empty())
        .and_then(|searched| searched.cost.as_ref());
    let is_fix = matches!(matches.try_contains_id("apply"), Ok(true));
    let is_mendable = |finding| fix::refusal(finding, &evidence.grounds).is_none();
    let can_fix = !is_fix && evidence.findings().first().is_some_and(is_mendable);
    // With the same seed, the edits meet the same inputs.
    let mut to_apply = vec!["fix --apply".to_owned()];
    to_apply.extend(evidence.seed().map(|seed| format!("--seed {seed}")));
    Commands {
        fix: can_fix.then(|| repeater.command(&["fix".to_owned()])),
        apply: is_fix.then(|| {
            repeater
                .command(&[to_apply, repeater.search_flags(&["iters", "time", "size"])].concat())
        }),
        replay: Some(repeater.command(&["replay".to_owned()])),
        redo: origins.filter_map(|origin| Some((origin.clone(), repeater.redo(origin)?))).collect(),
        from_scratch: evidence
            .seed()
            .zip(slowest)
            .map(|(seed, cost)| repeater.print_case(seed, cost.index)),
        further: repeater.further(outcome),
        assist: assist(outcome),
    }
}
