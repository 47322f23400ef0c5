//! Wrong outputs, which a checker or an interactor has to reject.

use anyhow::Result;

use crate::engine::{Call, Case, Input, Judge, Output, Phase, Solver, Trial, tokens};
use crate::text::excerpt;

/// Solutions that no interactor should accept, as command lines.
pub const JUNK_SOLUTIONS: [&str; 2] = ["exit 0", "echo nonsense"];
/// Of a kind that is always wrong, this many are tried.
const CERTAIN_TRIES: usize = 3;
/// A kind that may be right by chance has to be rejected once in at least this many tries.
const FEWEST_CHANCES: usize = 8;
const MOST_SWAPS: usize = 3;
const JUNK: &str = "?!?";
const DENIALS: [&str; 3] = ["-1", "no", "impossible"];

/// An input, and an output that is right.
pub type Answered<C> = (C, Vec<u8>);

/// Whether the checker accepts the second output, where the first is right. `None` if it breaks.
pub type Accepts<'a, C> = &'a dyn Fn(&Input<'_, C>, &Output, &Output) -> Result<Option<bool>>;

/// What a checker or an interactor has made of wrong outputs.
#[derive(Clone, Default)]
pub struct JunkTrial {
    pub rejected: u64,
    /// What it has let through, with an example.
    pub accepted: Option<String>,
    /// It has accepted every output with two words swapped.
    pub ignores_order: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Wrong {
    Always,
    /// It may be right by chance.
    Mostly,
    /// It is right in some problems, so only a person can tell.
    WhereOrderMatters,
}

/// A way to spoil an answer, given the answers to other inputs.
struct Spoiler {
    what: &'static str,
    wrong: Wrong,
    spoil: fn(&str, &[&str]) -> Vec<String>,
}

fn is_denial(answer: &str) -> bool {
    DENIALS.iter().any(|denial| answer.eq_ignore_ascii_case(denial))
}

fn split_last_word(answer: &str) -> (&str, &str) {
    let last = answer.split_whitespace().next_back().unwrap_or_default();
    answer.split_at(answer.len() - last.len())
}

fn with_another_end(answer: &str, _: &[&str]) -> Vec<String> {
    let (start, last) = split_last_word(answer);
    let ends = match last.parse::<f64>() {
        Ok(number) => {
            [number + 1.0, number - 1.0, number * 2.0].map(|end| end.to_string()).to_vec()
        }
        Err(_) => {
            let reversed = last.chars().rev();
            let repeated = reversed.clone().take(1).cycle().take(last.chars().count());
            vec![reversed.collect(), repeated.collect()]
        }
    };
    ends.into_iter().map(|end| format!("{start}{end}")).collect()
}

/// Each pair of neighbours in the last line.
fn with_words_swapped(answer: &str, _: &[&str]) -> Vec<String> {
    let (start, last_line) = answer.split_at(answer.rfind('\n').map_or(0, |at| at + 1));
    let words = Vec::from_iter(last_line.split_whitespace());
    let swapped = |at: usize| {
        let mut words = words.clone();
        words.swap(at - 1, at);
        format!("{start}{}", words.join(" "))
    };
    (1..words.len()).take(MOST_SWAPS).map(swapped).collect()
}

const SPOILERS: [Spoiler; 6] = [
    Spoiler { what: "an empty output", wrong: Wrong::Always, spoil: |_, _| vec![String::new()] },
    Spoiler {
        what: "an output whose last word is junk",
        wrong: Wrong::Always,
        spoil: |answer, _| vec![format!("{}{JUNK}", split_last_word(answer).0)],
    },
    Spoiler {
        what: "an output whose last word is changed",
        wrong: Wrong::Mostly,
        spoil: |answer, others| {
            if is_denial(answer) { Vec::new() } else { with_another_end(answer, others) }
        },
    },
    Spoiler {
        what: "the answer to another input",
        wrong: Wrong::Mostly,
        spoil: |_, others| others.iter().take(2).map(|&other| other.to_owned()).collect(),
    },
    Spoiler {
        what: "an output that denies that there is an answer",
        wrong: Wrong::Mostly,
        spoil: |_, others| {
            Vec::from_iter(
                others.iter().find(|other| is_denial(other)).map(|&other| other.to_owned()),
            )
        },
    },
    Spoiler {
        what: "an output with two words swapped",
        wrong: Wrong::WhereOrderMatters,
        spoil: with_words_swapped,
    },
];

impl JunkTrial {
    /// Spoils these answers in each way, up to the first way that the checker is blind to.
    pub fn of_checker<C: Case>(answered: &[Answered<C>], accepts: Accepts<'_, C>) -> Result<Self> {
        let mut trial = Self::default();
        // A checker may well skip the output where nothing is the answer, unless nothing always is.
        let is_blank = |(_, answer): &Answered<C>| answer.trim_ascii().is_empty();
        let are_all_blank = answered.iter().all(is_blank);
        let answered =
            Vec::from_iter(answered.iter().filter(|one| are_all_blank || !is_blank(one)));
        for spoiler in &SPOILERS {
            if trial.accepted.is_none() {
                trial.try_spoiler(spoiler, &answered, accepts)?;
            }
        }
        Ok(trial)
    }

    fn try_spoiler<C: Case>(
        &mut self,
        spoiler: &Spoiler,
        answered: &[&Answered<C>],
        accepts: Accepts<'_, C>,
    ) -> Result<()> {
        let texts =
            Vec::from_iter(answered.iter().map(|(_, answer)| String::from_utf8_lossy(answer)));
        let texts = Vec::from_iter(texts.iter().map(|text| text.trim()));
        let (mut accepted, mut rejected) = (Vec::new(), 0);
        let tried = if spoiler.wrong == Wrong::Always { CERTAIN_TRIES } else { usize::MAX };
        for (at, (case, answer)) in answered.iter().enumerate().take(tried) {
            let others = [&texts[at + 1..], &texts[..at]].concat();
            let mut outputs = (spoiler.spoil)(texts[at], &others);
            outputs.retain(|output| !tokens(output.as_bytes()).eq(tokens(answer)));
            for output in outputs {
                let (input, right) = (&Input::new(case), &Output::Text(answer.clone()));
                match accepts(input, right, &Output::Text(output.clone().into_bytes()))? {
                    Some(true) => accepted.push(format!(
                        "For this input:\n{}\nwhose answer is:\n{}\nit accepts:\n{}",
                        excerpt(input.text()),
                        excerpt(answer),
                        excerpt(output.as_bytes())
                    )),
                    Some(false) => rejected += 1,
                    None => {}
                }
            }
            if rejected > 0 && spoiler.wrong != Wrong::Always {
                break;
            }
        }
        self.rejected += rejected;
        let (what, tries) = (spoiler.what, accepted.len());
        let is_blind = rejected == 0 && tries >= FEWEST_CHANCES;
        self.ignores_order |= is_blind && spoiler.wrong == Wrong::WhereOrderMatters;
        self.accepted = match (accepted.first(), spoiler.wrong) {
            (Some(example), Wrong::Always) => {
                Some(format!("the checker accepts {what}. {example}"))
            }
            (Some(example), Wrong::Mostly) if is_blind => {
                Some(format!("the checker accepts {what}, each of {tries} times. {example}"))
            }
            _ => None,
        };
        Ok(())
    }

    /// Puts each junk solution in the candidate's place. One may be right on a trivial case, but not on all.
    /// `excuse` gets the error of an interactor that breaks, which has at least not accepted the junk.
    pub fn of_interactor<'a, C: Case>(
        judge: &Judge<'a, C>,
        solutions: impl IntoIterator<Item = &'a dyn Solver<C>>,
        cases: &[C],
        excuse: fn(anyhow::Error) -> Result<()>,
    ) -> Result<Self> {
        let mut trial = Self::default();
        for candidate in solutions {
            let (judge, mut accepted) = (Judge { candidate, ..*judge }, Vec::new());
            for case in cases.iter().take(CERTAIN_TRIES) {
                let input = &Input::new(case);
                match judge.try_case(input, Call::EXACT, Phase::Search) {
                    Ok(Trial::Passed { is_judged: true, .. }) => {
                        accepted.push(excerpt(input.text()))
                    }
                    Ok(_) => trial.rejected += 1,
                    Err(error) => excuse(error)?,
                }
            }
            if accepted.len() == cases.len().min(CERTAIN_TRIES)
                && let Some(input) = accepted.first()
            {
                let name = candidate.name();
                trial.accepted = Some(format!(
                    "the interactor accepts a solution that does only `{name}`, on this input:\n{input}"
                ));
                break;
            }
        }
        Ok(trial)
    }
}

#[cfg(test)]
mod tests {
    use super::{with_another_end, with_words_swapped};

    #[test]
    fn only_the_last_word_is_changed() {
        assert_eq!(with_another_end("Yes\n1 5", &[]), ["Yes\n1 6", "Yes\n1 4", "Yes\n1 10"]);
        assert_eq!(with_another_end("2 LRé", &[]), ["2 éRL", "2 ééé"]);
    }

    #[test]
    fn only_words_of_the_last_line_are_swapped() {
        assert_eq!(with_words_swapped("1 2\n3 4 5", &[]), ["1 2\n4 3 5", "1 2\n3 5 4"]);
        assert!(with_words_swapped("1 2\nNO", &[]).is_empty());
    }
}
