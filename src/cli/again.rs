//! The commands that a report offers for repeating a failure, quoted so that they work as printed.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use clap::ValueEnum;

use super::args::TestArgs;
use crate::builtin::BuiltinId;
use crate::engine::schedule::{DEFAULT_ITERS, Size};
use crate::engine::search::{Plan, Shard};
use crate::program::language;
use crate::report::Commands;
use crate::session::outcome::{Origin, Outcome};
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

#[derive(Default)]
struct Words(Vec<String>);

impl Words {
    fn flag(&mut self, name: &str, values: impl IntoIterator<Item = impl AsRef<OsStr>>) {
        for value in values {
            let joint = if value.as_ref().as_bytes().starts_with(b"-") { '=' } else { ' ' };
            self.0.push(format!("--{name}{joint}{}", quoted(value)));
        }
    }

    fn switch(&mut self, name: &str, on: bool) {
        self.0.extend(on.then(|| format!("--{name}")));
    }
}

fn value_name(value: impl ValueEnum) -> Option<String> {
    Some(value.to_possible_value()?.get_name().to_owned())
}

/// The flags that say what was tested, and how.
fn shared_flags(args: &TestArgs) -> Vec<String> {
    let (problem, subject, mut words) = (&args.problem, &args.subject, Words::default());
    let bytes = |size: u64| {
        if size.is_multiple_of(1 << 20) { format!("{}M", size >> 20) } else { format!("{size}B") }
    };
    words.flag("problem", &problem.problem);
    words.flag("generator", &problem.generator);
    words.flag("reference", &problem.reference);
    words.flag("validator", &problem.validator);
    words.flag("checker", &problem.checker);
    words.flag("eps", problem.eps.map(|eps| format!("{eps:e}")));
    words.flag("protocol", problem.protocol.and_then(value_name));
    words.flag("name", &problem.name);
    words.flag(
        "time-limit",
        problem
            .time_limit
            .map(|time| humantime::format_duration(time).to_string().replace(' ', "")),
    );
    words.flag("memory-limit", problem.memory_limit.map(bytes));
    words.flag("output-limit", problem.output_limit.map(bytes));
    words.flag("include", &problem.include);
    words.flag("corpus", &args.corpus);
    words.flag("language", &subject.language);
    words.switch("sanitize", subject.sanitize);
    words.flag("solver", &subject.solver);
    words.flag("command", &subject.command);
    words.0.extend(subject.program.as_deref().map(problem_path));
    words.0
}

/// `NAME=value` for each variable that changed how the program was built.
fn environment(args: &TestArgs) -> Vec<String> {
    let language = args.subject.language.as_deref().and_then(language::by_name);
    let language = language.or_else(|| language::by_extension(args.subject.program.as_ref()?));
    let variables =
        language.into_iter().flat_map(|language| [language.tool.variable, language.flags_variable]);
    variables
        .filter_map(|name| Some(format!("{name}={}", quoted(std::env::var_os(name)?))))
        .collect()
}

pub fn commands(args: &TestArgs, plan: Option<&Plan>, outcome: &Outcome) -> Commands {
    let command = |first: Vec<String>| {
        [environment(args), vec![own_name()], first, shared_flags(args)].concat().join(" ")
    };
    let origin = outcome.findings.first().map(|finding| &finding.origin);
    let mut words = Words::default();
    let from_scratch = match (origin, plan) {
        (Some(&Origin::Generated { seed, index }), Some(plan)) => {
            words.flag("seed", [seed.to_string()]);
            words.flag("iters", (index >= DEFAULT_ITERS).then(|| (index + 1).to_string()));
            words.flag("size", value_name(plan.size).filter(|_| plan.size != Size::Mixed));
            let Shard { remainder, parts } = plan.shard;
            words.flag("shard", (parts > 1).then(|| format!("{}/{parts}", remainder + 1)));
            words.flag("max", &args.problem.max);
            words.switch("fresh", true);
            Some(command(words.0))
        }
        (Some(Origin::File(_)), Some(_)) => Some(command(vec!["--fresh".to_owned()])),
        (Some(Origin::File(path)), None) if path != "-" => {
            words.flag("input", [path]);
            Some(command([vec!["shrink".to_owned()], words.0].concat()))
        }
        _ => None,
    };
    Commands { replay: Some(command(vec!["replay".to_owned()])), from_scratch }
}
