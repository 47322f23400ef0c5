//! Reads the source and the failure, and decides which edits are tried first.

use super::code::{Code, with_loops_as_ifs};
use super::edits::{self, Candidate, Clues, Kind};
use super::examples::Examples;
use super::mutants::Slots;
use crate::engine::tokens;
use crate::package::Definition;
use crate::program::Program;
use crate::program::syntax::{Grammar, Syntax};
use crate::self_check::CauseKind;
use crate::session::Finding;

/// How much likelier an edit is if it suits the known cause, and if it is on that cause's line.
const FIT_OF_A_CURE: f64 = 10.0;
const FIT_OF_THE_LINE: f64 = 4.0;
/// The same for one that mends a fault which the self-checks have not seen.
const FIT_OF_NO_CURE: f64 = 0.03;
/// The same for a reset, where one test case is known to spoil the next.
const FIT_OF_A_RESET: f64 = 1_000.0;
const MOST_WORDS: usize = 40;

pub fn line_of_cause(finding: &Finding) -> Option<usize> {
    Some(finding.cause.as_ref()?.line? as usize)
}

pub fn clues(definition: &Definition, finding: &Finding, examples: &Examples<'_>) -> Clues {
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).replace('\r', "");
    let stated = definition.statement.as_ref().map(|statement| &statement.judging.stated);
    let mut words = Vec::new();
    for answer in examples.tests.iter().filter_map(|test| test.example.answer.as_ref()) {
        for word in tokens(&answer.output.bytes()).take(MOST_WORDS).map(text) {
            if words.len() < MOST_WORDS && word.parse::<f64>().is_err() && !words.contains(&word) {
                words.push(word);
            }
        }
    }
    Clues {
        expected: finding.expected.as_ref().map_or(String::new(), |(answer, _)| text(answer)),
        actual: text(&finding.actual),
        numbers: stated.and_then(|stated| stated.numbers.clone()).unwrap_or_default(),
        modulus: stated.and_then(|stated| stated.modulus).map(|modulus| modulus.value),
        words,
    }
}

/// See [`edits::unsafe_line`].
pub fn unsafe_line(solution: &Program, grammar: Grammar) -> Option<usize> {
    let syntax = Syntax::new(solution.text(), grammar);
    edits::unsafe_line(&Code::new(solution.text(), &syntax, &solution.used_code()[0]))
}

/// Every edit of the solution, and the slots that can hold them.
pub fn read(solution: &Program, grammar: Grammar, clues: &Clues) -> (Vec<Candidate>, Slots) {
    let masked = with_loops_as_ifs(solution.text(), grammar);
    let syntax = Syntax::new(&masked, grammar);
    let code = Code::new(solution.text(), &syntax, &solution.used_code()[0]);
    let slots = if code.is_python() { Slots::default() } else { Slots::of(&code) };
    (edits::candidates(&code, clues), slots)
}

/// Orders the edits by what is known of the cause. Without an answer, any edit that changes the
/// output would seem to mend it, so then only the cause's own cures are kept.
pub fn weigh(candidates: &mut Vec<Candidate>, finding: &Finding, has_judge: bool) {
    let cures = finding.cause.as_ref().map_or(&[][..], |cause| Kind::cures_of(cause.kind));
    if !cures.is_empty() && (!has_judge || finding.is_a_wrong_answer_by_self_check()) {
        let is_an_infinity = cures.contains(&Kind::LargerNumber);
        let line = if is_an_infinity { line_of_cause(finding) } else { None };
        candidates
            .retain(|it| cures.contains(&it.kind) && line.is_none_or(|line| line == it.line()));
    }
    let has_leftovers =
        finding.cause.as_ref().is_some_and(|it| it.kind == CauseKind::LeftoverState);
    for candidate in candidates.iter_mut() {
        if has_leftovers && candidate.kind == Kind::Reset {
            candidate.odds *= FIT_OF_A_RESET;
        } else if cures.contains(&candidate.kind) {
            candidate.odds *= FIT_OF_A_CURE;
        } else if candidate.kind.mends_what_is_checked() {
            candidate.odds *= FIT_OF_NO_CURE;
        }
        if Some(candidate.line()) == line_of_cause(finding) {
            candidate.odds *= FIT_OF_THE_LINE;
        }
    }
    edits::sort_by_odds(candidates);
}
