//! The user's checker, which says whether an output is right.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Result, bail};

use super::run::{KATTIS_ACCEPTS, KATTIS_REJECTS, Protocol, as_arguments, exit_code};
use crate::engine::{Alone, Case, Checker, CheckerFailure, Input, Objection, Output, Run, Verdict};
use crate::program::sanitizer::Place;
use crate::program::traceback::thrown;
use crate::program::{Argument, Job, Program};
use crate::text::{clip, ending, excerpt};
use crate::warning::WarningKind;

/// An interpreter exits with 1 after these, which a testlib checker also uses for a wrong answer.
const SIGNS_OF_A_CRASH: [&str; 3] =
    ["Traceback (most recent call last)", "Exception in thread", "\n    at "];
/// Short checkers reject by `assert`: in Python and Java, with glibc, and on macOS.
const SIGNS_OF_AN_ASSERT: [&str; 3] = ["AssertionError", ": Assertion `", "Assertion failed"];
/// How testlib's messages begin for `quitp` and `_pc`. The second exits with its score, even 0.
const SCORES: [&str; 2] = ["points ", "partially correct ("];

/// A checker that forgets its exit code starts a line with one of these.
const WORDS_OF_REJECTION: [&str; 7] =
    ["wrong", "wa", "incorrect", "invalid", "rejected", "fail", "failed"];

const TESTLIB_FAILS: i32 = 3;

pub struct ProgramChecker {
    program: Program,
    protocol: Protocol,
    /// If not, its arguments are only the input and the output.
    pub takes_answer: bool,
    /// How the outputs ended when it last accepted one.
    final_line_feed: AtomicBool,
    /// It has once failed for want of an answer, which may have taken its whole time limit.
    has_needed_one: AtomicBool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Ruling {
    Accepts,
    Rejects,
    Scores(f64),
    Broke,
}

/// Judges trim lines and the end, so checkers that read strictly still expect to accept "1 2 \n\n".
fn trimmed(output: &[u8], final_line_feed: bool) -> Vec<u8> {
    let lines = output.trim_ascii_end().split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end);
    let mut text = lines.collect::<Vec<_>>().join(&b'\n');
    if final_line_feed && !text.is_empty() {
        text.push(b'\n');
    }
    text
}

/// Why a checker or an interactor has rejected an output: its failed `assert`, or else its last words.
pub fn remark(program: &Program, words: &[u8]) -> String {
    let text = String::from_utf8_lossy(words);
    let line = thrown(words, program.file_name()).line;
    let has_asserted = SIGNS_OF_AN_ASSERT.iter().any(|sign| text.contains(sign));
    let (true, Some(place)) =
        (has_asserted, line.and_then(|line| program.quote(Place::in_source(line))))
    else {
        return ending(words);
    };
    let own_words = text.lines().find_map(|line| line.split_once("AssertionError: "));
    own_words.map_or(String::new(), |(_, words)| format!("{words}\n"))
        + "an assertion fails at "
        + &place
}

/// Warns if a program that has accepted an output says in words that it is wrong.
pub fn heed_words(program: &Program, words: &[u8]) {
    let is_rejection = |line: &&str| {
        let first =
            line.split(|letter: char| !letter.is_alphanumeric()).find(|word| !word.is_empty());
        first.is_some_and(|first| {
            WORDS_OF_REJECTION.iter().any(|word| first.eq_ignore_ascii_case(word))
        })
    };
    if let Some(line) = String::from_utf8_lossy(words).lines().find(is_rejection) {
        let said = clip(line.as_bytes());
        program.warn_once(
            WarningKind::LaxChecker,
            format!("{} says \"{said}\", and yet its exit code accepts the output", program.name()),
        );
    }
}

/// Of a checker or an interactor.
pub fn ruling(protocol: Protocol, run: &Run) -> Ruling {
    let stderr = String::from_utf8_lossy(&run.stderr);
    let says = |signs: [&str; 3]| signs.iter().any(|sign| stderr.contains(sign));
    let score =
        stderr.lines().find_map(|line| SCORES.iter().find_map(|start| line.strip_prefix(start)));
    let score = score.map(|rest| rest.split([' ', ')']).next().and_then(|word| word.parse().ok()));
    let has_crashed =
        run.fault.as_ref().is_some_and(|fault| fault.verdict == Verdict::RuntimeError);
    match (protocol, exit_code(run), score) {
        (Protocol::Kattis, Some(KATTIS_ACCEPTS), _) => Ruling::Accepts,
        (Protocol::Kattis, Some(KATTIS_REJECTS), _) => Ruling::Rejects,
        (Protocol::Kattis, ..) => Ruling::Broke,
        (_, Some(0), _) if !stderr.contains(SCORES[1]) => Ruling::Accepts,
        (_, Some(_), Some(Some(score))) => Ruling::Scores(score),
        _ if has_crashed && says(SIGNS_OF_AN_ASSERT) => Ruling::Rejects,
        // A wrong answer, a presentation error, extra output, points, and an early end.
        (_, Some(0 | 1 | 2 | 4 | 7 | 8), _) if !says(SIGNS_OF_A_CRASH) => Ruling::Rejects,
        _ => Ruling::Broke,
    }
}

impl ProgramChecker {
    pub fn new(program: Program, protocol: Protocol) -> Self {
        Self {
            program,
            protocol,
            takes_answer: true,
            final_line_feed: true.into(),
            has_needed_one: false.into(),
        }
    }

    fn run(&self, arguments: [Argument<'_>; 3], stdin: &[u8]) -> Result<(Ruling, Run)> {
        let taken = arguments.len() - usize::from(!self.takes_answer);
        let arguments = &Vec::from_iter(
            arguments
                .into_iter()
                .take(taken)
                .chain(as_arguments(&self.program.argument_lists()[0])),
        );
        let is_fine = |run: &Run| ruling(self.protocol, run) == Ruling::Accepts;
        let run =
            self.program.execute_confirmed(&Job { stdin, arguments, ..Job::default() }, is_fine)?;
        if is_fine(&run) {
            heed_words(&self.program, &[&run.output.bytes(), &b"\n"[..], &run.stderr].concat());
        }
        Ok((ruling(self.protocol, &run), run))
    }

    fn message(&self, run: &Run) -> Objection {
        let words = if run.stderr.trim_ascii().is_empty() {
            run.output.bytes()
        } else {
            run.stderr.as_slice().into()
        };
        Objection::Message(remark(&self.program, &words))
    }

    fn failure(&self, run: &Run, texts: [&[u8]; 3]) -> CheckerFailure {
        let is_protest =
            self.protocol == Protocol::Testlib && exit_code(run) == Some(TESTLIB_FAILS);
        let advice = match self.protocol {
            _ if is_protest => {
                "A checker exits with 3 if the output is better than the answer, so check the reference first."
            }
            Protocol::Testlib => {
                "To reject an output, even a malformed one, exit with 1 or fail an assert."
            }
            Protocol::Kattis => "To reject an output, even a malformed one, exit with 43.",
        };
        let [input, answer, output] = texts.map(excerpt);
        let message = format!(
            "the checker {} failed {}\ninput:\n{input}\nthe reference's answer:\n{answer}\n\
             the output that was checked:\n{output}\n{advice}",
            self.program.name(),
            self.protocol.account(run),
        );
        CheckerFailure { message, protest: is_protest.then(|| ending(&run.stderr)) }
    }

    fn check(&self, input: &[u8], answer: &[u8], output: &[u8]) -> Result<(Ruling, Run)> {
        if self.protocol == Protocol::Kattis {
            let feedback = Argument::FolderWith("judgemessage.txt");
            return self.run([Argument::File(input), Argument::File(answer), feedback], output);
        }
        let ending_so = |final_line_feed| {
            let [output, answer] = &[output, answer].map(|text| trimmed(text, final_line_feed));
            self.run([input, output, answer].map(Argument::File), b"")
        };
        // Polygon's checkers may insist on a final line feed, and testcase.ac's on none.
        let usual = self.final_line_feed.load(Relaxed);
        let first = ending_so(usual)?;
        if matches!(first.0, Ruling::Accepts | Ruling::Scores(_)) {
            return Ok(first);
        }
        let second = ending_so(!usual)?;
        if second.0 == Ruling::Accepts {
            self.final_line_feed.store(!usual, Relaxed);
        }
        Ok(if second.0 == Ruling::Accepts || first.0 == Ruling::Broke { second } else { first })
    }
}

impl<C: Case> Checker<C> for ProgramChecker {
    fn objection(
        &self,
        input: &Input<'_, C>,
        expected: &Output,
        actual: &Output,
    ) -> Result<Option<Objection>> {
        let (name, input, answer) = (self.program.name(), input.text(), &expected.bytes());
        let (ruling, run) = self.check(input, answer, &actual.bytes())?;
        match ruling {
            Ruling::Accepts => return Ok(None),
            Ruling::Broke => bail!(self.failure(&run, [input, answer, &actual.bytes()])),
            _ => {}
        }
        // A checker that thinks no better of the right answer has said nothing about this one.
        match (ruling, self.check(input, answer, answer)?) {
            (Ruling::Scores(score), (Ruling::Scores(full), _)) if score == full && full > 0.0 => {
                Ok(None)
            }
            (Ruling::Scores(score), (Ruling::Scores(full), _)) if score < full => {
                Ok(Some(self.message(&run)))
            }
            (Ruling::Rejects, (Ruling::Scores(_), _)) | (_, (Ruling::Accepts, _)) => {
                Ok(Some(self.message(&run)))
            }
            (_, (_, own)) => {
                let message = format!(
                    "the checker {name} rejects the reference's own answer {}\ninput:\n{}",
                    self.protocol.account(&own),
                    excerpt(input)
                );
                bail!(CheckerFailure { message, protest: None })
            }
        }
    }

    /// An output that is rejected as its own answer is wrong whatever the answer is. One that is
    /// also accepted against an empty answer did not need any.
    fn judge_alone(&self, input: &Input<'_, C>, actual: &Output) -> Result<Alone> {
        let (input, output) = (input.text(), &actual.bytes());
        match self.check(input, output, output)? {
            (Ruling::Rejects, run) => return Ok(Alone::Wrong(self.message(&run))),
            (Ruling::Accepts, _)
                if !output.trim_ascii().is_empty() && !self.has_needed_one.load(Relaxed) => {}
            _ => return Ok(Alone::Unknown),
        }
        let needs_one = self.check(input, b"", output)?.0 != Ruling::Accepts;
        self.has_needed_one.fetch_or(needs_one, Relaxed);
        Ok(if needs_one { Alone::Unknown } else { Alone::Right })
    }

    fn cost(&self, elements: u64) -> u64 {
        self.program.cost(elements)
    }

    fn needs_answers(&self) -> bool {
        false
    }
}
