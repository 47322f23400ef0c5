//! The spec that a statement and its samples give, printed once.

use anyhow::{Context, Result, bail, ensure};

use super::description::Description;
use super::names::{Declared, Names};
use super::reader::Reading;
use super::rules::Promise;
use super::settle::Settler;
use super::terms::element;
use super::{Statement, SureRules};
use crate::engine::{Draw, Problem, Size};
use crate::events::Events;
use crate::infer::outline::Outline;
use crate::infer::{Clues, Guess};
use crate::spec::{Spec, SpecProblem};

/// Every layout is tried on the samples, so only a few small ones choose among them.
const LONGEST_TELLING_SAMPLE: usize = 20_000;
const MOST_TELLING_SAMPLES: usize = 20;
const MOST_NAMES: usize = 100;
const MOST_FACTS: usize = 300;
const LONGEST_QUOTATION: usize = 240;
const TRIAL_CASES: u64 = 20;
pub const INTERACTIVE: &str = "this problem is interactive, so it needs a program that plays the \
    judge; give that with --interactor, and a spec of its input, or have stress assist ask a language \
    model for both";
pub(super) const GUESSED: &str = "which are guessed from the samples";
const GUESSED_LINES: &str = "the lines of the input, which are guessed from the samples";

/// Whether an `unread` line of a draft stands for a guess at limits or characters, and not for a sentence.
pub fn is_a_guess(unread: &str) -> bool {
    unread.ends_with(GUESSED) && unread != GUESSED_LINES
}

#[derive(Default)]
pub struct Draft {
    pub source: String,
    /// The same spec, with each rule under the sentence that it came from.
    pub annotated: String,
    /// The sentences and guesses that its `unread` lines quote.
    pub unread: Vec<String>,
    /// The rules that were read for certain; `None` if even the input's lines are guessed.
    pub sure: Option<SureRules>,
    /// Why it cannot be used even so.
    pub flaw: Option<String>,
    /// The draft has samples and accepts none, so its inputs would be of another problem.
    pub refuses_all_samples: bool,
}

impl Draft {
    pub fn is_complete(&self) -> bool {
        self.unread.is_empty() && self.flaw.is_none()
    }
}

fn quotation(sentence: &str) -> String {
    let text: String = sentence.chars().filter(|character| !character.is_control()).collect();
    let end = text.floor_char_boundary(LONGEST_QUOTATION);
    text[..end].replace(['"', '“', '”'], "'") + if end < text.len() { "…" } else { "" }
}

pub(super) fn without_repeats<T: PartialEq>(values: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut kept = Vec::new();
    for value in values {
        if !kept.contains(&value) {
            kept.push(value);
        }
    }
    kept
}

/// Why the spec cannot be used as it is.
pub(super) fn trial(source: &str, samples: &[String]) -> Result<()> {
    let events = Events::ignored();
    let problem = SpecProblem::new(Spec::new("the draft", source, &[])?, None, &events);
    for (sample, number) in samples.iter().zip(1..) {
        problem
            .read(sample.as_bytes(), &events)
            .with_context(|| format!("it refuses sample {number}"))?;
    }
    (0..TRIAL_CASES).try_for_each(|index| {
        problem.generate(&mut Draw::new(1, Size::Small, index), None).map(drop)
    })
}

/// The lines as the samples have them, with the names that the input section gives.
fn guessed_names(reading: &Reading, mentioned: &[String], samples: &[String]) -> Option<Names> {
    let Description { items, .. } = &reading.description;
    let described = items
        .iter()
        .flat_map(|item| &item.names)
        .filter_map(element)
        .map(|(name, _)| name.to_owned());
    let stated = without_repeats(mentioned.iter().cloned().chain(described));
    let outline = Guess::new(
        &Vec::from_iter(samples.iter().map(|sample| sample.clone().into_bytes())),
        &stated,
    )?
    .outline;
    let declared = |name: &String| Declared {
        stated: name.clone(),
        field: name.clone(),
        is_indexed: false,
        item: usize::MAX - 1,
        sentence: 0,
    };
    Some(Names {
        declared: outline.fields().map(|field| declared(&field.name)).collect(),
        outline,
        ..Names::default()
    })
}

impl Statement {
    pub(super) fn settler<'a>(&'a self, samples: &'a [String], clues: &'a Clues) -> Settler<'a> {
        Settler {
            reading: &self.reading,
            samples,
            quoted: &self.quoted,
            clues,
            names: Names::new(&self.reading.description, &self.reading.facts),
            promises: Vec::new(),
            unread: self.reading.unread.clone(),
            broken: Vec::new(),
            guesses: self.guesses.clone(),
            remarks: Vec::new(),
        }
    }

    /// Those of the sentences that were read in full, and that promise rather than suggest.
    fn sure_rules(&self, outline: &Outline, promises: &[Promise], unread: &[usize]) -> SureRules {
        let Reading { facts, sentences, .. } = &self.reading;
        let is_sure = |sentence: usize| {
            let mut own = facts.iter().filter(|fact| fact.sentence == sentence);
            !unread.contains(&sentence) && own.any(|fact| !fact.is_suggested)
        };
        let rules = promises.iter().filter_map(|promise| {
            let sentence = promise.sentence.filter(|&sentence| is_sure(sentence))?;
            Some((promise.clone(), quotation(&sentences[sentence])))
        });
        let is_numeric_type = |promise: &&Promise| {
            let field = promise.types.as_ref().and_then(|name| outline.field(name));
            field.is_some_and(|field| !field.is_text())
        };
        SureRules {
            outline: outline.clone(),
            types: promises.iter().filter(is_numeric_type).cloned().collect(),
            rules: rules.collect(),
            unread: unread.iter().map(|&sentence| sentences[sentence].clone()).collect(),
        }
    }

    fn draft(&self, samples: &[String], mut clues: Clues) -> Result<Draft> {
        let names: usize = self.reading.description.items.iter().map(|item| item.names.len()).sum();
        ensure!(
            names <= MOST_NAMES,
            "the input section names over {MOST_NAMES} values; write a spec, or a generator"
        );
        ensure!(
            self.reading.facts.len() <= MOST_FACTS,
            "the statement has over {MOST_FACTS} constraints; write a spec, or a generator"
        );
        clues.characters.extend(&self.quoted[1]);
        self.reading.sentences.iter().for_each(|sentence| clues.add_numbers(sentence));
        let mut settler = self.settler(samples, &clues);
        let has_layout = settler.choose_layout();
        if !has_layout {
            match guessed_names(&self.reading, &self.mentioned, samples) {
                Some(names) => settler.names = names,
                None if self.judging.is_interactive && settler.names.outline.lines.is_empty() => {
                    bail!(INTERACTIVE)
                }
                None => ensure!(
                    !settler.names.outline.lines.is_empty(),
                    "the input section could not be read; give samples, or write a spec"
                ),
            }
            settler.guesses.insert(0, GUESSED_LINES.to_owned());
        }
        settler.settle();
        settler.keep_blank_lines(&Vec::from_iter(self.samples.iter().map(|sample| &*sample.input)));
        let Settler { names, promises, mut unread, broken, guesses, remarks, .. } = settler;
        unread.extend(&names.unmet);
        unread.sort_unstable();
        let sure = has_layout.then(|| self.sure_rules(&names.outline, &promises, &unread));
        let sentences = unread.iter().map(|&sentence| self.reading.sentences[sentence].clone());
        let broken = broken.iter().filter(|sentence| !unread.contains(sentence));
        let broken =
            broken.map(|&sentence| format!("A sample breaks {}", self.reading.sentences[sentence]));
        let unread =
            without_repeats(sentences.chain(broken).chain(guesses).map(|text| quotation(&text)));
        let doubts: String = unread.iter().map(|text| format!("  unread \"{text}\"\n")).collect();
        let comments: String = remarks.iter().map(|remark| format!("# {remark}\n")).collect();
        let mut annotated = format!("{comments}{}where\n", names.outline);
        for group in promises.chunk_by(|one, next| one.sentence == next.sentence) {
            let source = group[0].sentence.map_or("From the samples.".to_owned(), |sentence| {
                quotation(&self.reading.sentences[sentence])
            });
            annotated += &format!(
                "  # {source}\n  {}\n",
                group.iter().map(|promise| promise.text.as_str()).collect::<Vec<_>>().join("; ")
            );
        }
        let rules: Vec<String> = promises.into_iter().map(|promise| promise.text).collect();
        let source = format!("{comments}{}{doubts}", names.outline.spec(&rules));
        Ok(Draft { source, annotated: annotated + &doubts, unread, sure, ..Draft::default() })
    }
}

/// Pasted samples come with stray spaces and blank lines, which say nothing of the lines.
pub(super) fn tidy(sample: &str) -> String {
    sample
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty())
        .flat_map(|line| [line, "\n"])
        .collect()
}

/// `samples` are those beyond the statement's own, and `clues` those of the sources.
pub fn draft(statement: Option<&Statement>, samples: &[String], clues: Clues) -> Result<Draft> {
    let own = statement
        .into_iter()
        .filter(|statement| !statement.judging.is_interactive)
        .flat_map(Statement::samples)
        .map(|sample| &sample.input);
    let all: Vec<String> = own.chain(samples).map(|sample| tidy(sample)).collect();
    let mut draft = match statement {
        Some(statement) => {
            let mut telling = all.clone();
            telling.sort_by_key(String::len);
            telling.truncate(
                telling
                    .partition_point(|sample| sample.len() <= LONGEST_TELLING_SAMPLE)
                    .clamp(1, MOST_TELLING_SAMPLES),
            );
            statement.draft(&telling, clues)?
        }
        None => {
            let guess = Guess::new(
                &Vec::from_iter(all.iter().map(|sample| sample.clone().into_bytes())),
                &[],
            );
            let guess = guess.context("no arrangement of lines and counts explains the samples; give the statement, or write a spec")?;
            let source = guess.wide_spec(&clues);
            Draft { annotated: source.clone(), source, ..Draft::default() }
        }
    };
    draft.flaw = match statement {
        Some(statement) if statement.judging.is_interactive => Some(INTERACTIVE.to_owned()),
        _ => trial(&draft.source, &all).err().map(|error| format!("{error:#}")),
    };
    let is_refused = |sample: &String| trial(&draft.source, std::slice::from_ref(sample)).is_err();
    draft.refuses_all_samples =
        draft.flaw.is_some() && !all.is_empty() && all.iter().all(is_refused);
    Ok(draft)
}
