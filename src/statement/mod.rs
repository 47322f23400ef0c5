//! Drafts a spec from a problem's statement, from its samples, or from both. It reads by rule alone.

mod alphabets;
mod facts;
mod format;
mod formulas;
mod graphs;
mod guess;
mod html;
mod judging;
mod notation;
mod outline;
mod pattern;
mod phrases;
mod prose;
mod reading;
mod sections;
mod settle;

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
pub use judging::Judging;
pub use sections::Sample;

use self::facts::Facts;
use self::pattern::re;
use self::sections::Sections;
use self::settle::Settler;
use crate::engine::{Draw, Problem, Size};
use crate::events::Events;
use crate::input::{read_file, with_text};
use crate::spec::{Spec, SpecProblem};

const LONGEST_STATEMENT: u64 = 1 << 20;
/// Of the input section and the constraints together, which are read word by word.
const LONGEST_DESCRIPTION: usize = 16 << 10;
/// Every reading is tried on the samples, so only those this small choose among them.
const LONGEST_TELLING_SAMPLE: usize = 20_000;

pub struct Statement {
    sections: Sections,
    has_superscripts: bool,
    pub judging: Judging,
}

pub struct Draft {
    pub source: String,
    /// Readings that the user should look at; the source has them as comments.
    pub remarks: Vec<String>,
    /// Why it is not complete.
    pub flaws: Vec<String>,
}

pub fn load(path: &Path) -> Result<Statement> {
    let read = || {
        ensure!(path.metadata()?.len() <= LONGEST_STATEMENT, "a statement has at most 1 MiB");
        Statement::of_bytes(&read_file(path)?)
    };
    read().with_context(|| path.display().to_string())
}

impl Statement {
    pub fn of_bytes(bytes: &[u8]) -> Result<Self> {
        ensure!(bytes.len() as u64 <= LONGEST_STATEMENT, "a statement has at most 1 MiB");
        ensure!(!bytes.starts_with(b"%PDF"), "this is a PDF; paste its text into a file");
        with_text(bytes, Self::new)
    }

    pub fn new(text: &str) -> Result<Self> {
        ensure!(!text.contains('\0'), "this is a binary file, not a statement");
        ensure!(!text.trim().is_empty(), "the statement is empty");
        let text = if html::is_page(text) {
            html::to_text(text)
        } else {
            text.replace("\r\n", "\n").replace('\r', "\n")
        };
        let sections = sections::split(&text);
        ensure!(
            !sections.input.trim().is_empty(),
            "the statement has no input section; it needs a line that says only \"Input\""
        );
        ensure!(
            sections.input.len() + sections.constraints.len() <= LONGEST_DESCRIPTION,
            "its input section and constraints are over 16 KiB; is the heading after them missing?"
        );
        let has_superscripts = re!(r"\\le|\^\{|[⁴-⁹]").is_match(&text)
            && !re!(r"\b[a-z]i\b ?(≤|<=)").is_match(&sections.input);
        Ok(Self { judging: judging::read(&text, &sections), sections, has_superscripts })
    }

    pub fn samples(&self) -> &[Sample] {
        &self.sections.samples
    }

    fn facts(&self, samples: &[String]) -> Result<Facts> {
        let settled = |outline| {
            let (facts, graph, legend) = reading::read(&self.sections, outline);
            let mut settler = Settler { facts, samples, legend: &legend };
            settler.restore_powers(self.has_superscripts);
            let fits = !settler.facts.outline.lines.is_empty() && settler.choose_layout();
            if !settler.facts.outline.lines.is_empty() {
                settler.complete_alphabets();
                settler.test_rules();
                settler.add_structures(graph);
                settler.complete_limits();
            }
            (settler.facts, fits)
        };
        let (facts, fits) = settled(None);
        if !fits
            && !samples.is_empty()
            && let Some(outline) = guess::outline(samples, &reading::names(&self.sections))
        {
            let (mut facts, _) = settled(Some(outline));
            facts.unread.insert(
                0,
                "the input section; the lines above are guessed from the samples".to_owned(),
            );
            return Ok(facts);
        }
        ensure!(
            !facts.outline.lines.is_empty(),
            "the input section could not be read; give samples, or write a spec"
        );
        Ok(facts)
    }
}

/// Why the spec cannot be used as it is.
fn trial(source: &str, samples: &[String]) -> Result<()> {
    let problem = SpecProblem::new(
        Spec::new("the draft", source, &[])?,
        Vec::new(),
        None,
        &Events::ignored(),
    );
    for (sample, number) in samples.iter().zip(1..) {
        problem
            .read(sample.as_bytes(), &Events::ignored())
            .with_context(|| format!("it refuses sample {number}"))?;
    }
    (0..20).try_for_each(|index| {
        problem.generate(&mut Draw::new(1, Size::Small, index), None).map(drop)
    })
}

/// `samples` are those beyond the statement's own.
pub fn draft(statement: Option<&Statement>, samples: &[String]) -> Result<Draft> {
    let own = statement.into_iter().flat_map(Statement::samples).map(|it| &it.input);
    // Pasted samples come with stray spaces and blank lines, which say nothing of the lines.
    let tidy = |text: &String| {
        text.lines().map(str::trim).filter(|it| !it.is_empty()).flat_map(|it| [it, "\n"]).collect()
    };
    let all: Vec<String> = own.chain(samples).map(tidy).collect();
    let mut telling = all.clone();
    telling.sort_by_key(String::len);
    telling.dedup();
    telling.truncate(telling.partition_point(|it| it.len() <= LONGEST_TELLING_SAMPLE).clamp(1, 20));
    let mut facts = match statement {
        Some(statement) => statement.facts(&telling)?,
        None => match guess::facts(&all) {
            Some(facts) => facts,
            None => bail!(
                "no arrangement of lines and counts explains the samples; give the statement, or write a spec"
            ),
        },
    };
    // Guessed rules may hold in every sample, and still be too rare together for the generator.
    while statement.is_none()
        && trial(&facts.written(), &[]).is_err()
        && facts
            .rules
            .pop_if(|it| !it.text.starts_with(|it: char| it.is_ascii_digit() || it == '-'))
            .is_some()
    {}
    facts.shorten();
    let source = facts.written();
    let mut flaws: Vec<String> = facts.unread.iter().map(|it| format!("unread: {it}")).collect();
    flaws.extend(trial(&source, &all).err().map(|error| format!("{error:#}")));
    Ok(Draft { source, remarks: facts.remarks, flaws })
}

#[cfg(test)]
mod tests;
