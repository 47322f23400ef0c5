//! A reference and a checker, on the samples and on generated cases.

use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::{Audit, Audited, Flaw, blame};
use crate::engine::{
    Call, Case, Checker, CheckerFailure, Input, Judge, Objection, Oracle, Output, Phase, Problem,
    Reply, Size,
};
use crate::helpers::{Answered, InteractorDecides, JunkTrial};
use crate::package::Part;
use crate::program::Program;
use crate::session::stored::as_long_as;
use crate::text::excerpt;

/// A sample that takes longer is beyond a brute force.
const WAIT_FOR_A_SAMPLE: Duration = Duration::from_secs(2);
/// A reference that gives up on large inputs does so at once.
const WAIT_FOR_GIVING_UP: Duration = Duration::from_millis(300);
const CASES_AT_THE_LIMITS: u64 = 3;
/// A checker gets spoilt copies of this many answers, from at most this many cases.
const MOST_ANSWERS: usize = 40;
const CASES_ASKED: u64 = 150;
const DIALOGUES: u64 = 3;

/// The checker's own words, on a line of their own.
pub fn remark_of(objection: Option<&Objection>) -> String {
    match objection {
        Some(Objection::Message(words) | Objection::Failure(words)) if !words.is_empty() => {
            format!("\nThe checker says: {words}")
        }
        _ => String::new(),
    }
}

/// Other words may be data, whose case matters.
fn with_verdicts_recased(answer: &[u8]) -> Vec<u8> {
    let recased = |word: &[u8]| {
        let is_verdict = [&b"yes"[..], b"no"]
            .iter()
            .any(|verdict| word.trim_ascii().eq_ignore_ascii_case(verdict));
        let mut word = word.to_vec();
        if is_verdict {
            word.make_ascii_uppercase();
            word[0].make_ascii_lowercase();
        }
        word
    };
    answer.split_inclusive(u8::is_ascii_whitespace).flat_map(recased).collect()
}

impl<P: Problem> Audit<'_, '_, P> {
    pub(super) fn check_answers(&self, audited: &mut Audited) -> Result<()> {
        let judges = &[Part::Reference, Part::Checker];
        let samples = self.blame_among(&[Part::Reference], self.answered_samples())?;
        if self.is_written(Part::Checker) {
            self.require_samples_accepted(&samples).map_err(blame(Flaw::InFiles))?;
        }
        if let Some(first) = self.oracle {
            let rejected = |text: String| match self.is_written(Part::Checker) {
                true => {
                    anyhow!("either the brute force is wrong, or the checker is too strict. {text}")
                }
                false => anyhow!(text),
            };
            let afforded = self.try_samples(first, &samples, rejected);
            audited.samples_answered = self.blame_among(judges, afforded)?;
            if let Some(program) = self.witnesses.second {
                self.try_second_on_samples(program, &samples).map_err(blame(Flaw::InSecond))?;
            }
            // The user's own reference may fail because an input breaks a promise.
            self.blame_among(&Part::ALL, self.duel(first, audited))?;
            if self.is_written(Part::Reference) && self.parts.interactor.is_none() {
                self.require_no_giving_up(first, &samples).map_err(blame(Flaw::InFiles))?;
            }
        }
        audited.alternatives = self.checker.alternatives();
        if self.is_written(Part::Checker) {
            self.check_checker(samples, audited).map_err(blame(Flaw::InFiles))?;
        }
        Ok(())
    }

    fn check_checker(
        &self,
        mut answered: Vec<Answered<P::Case>>,
        audited: &mut Audited,
    ) -> Result<()> {
        for index in 0..CASES_ASKED {
            let Some(oracle) = self.oracle.filter(|_| answered.len() < MOST_ANSWERS) else { break };
            let case = self.generated(Size::Small, index)?;
            let reply = oracle.answer(&Input::new(&case), Call::QUICK, Phase::Search)?;
            if let Reply::Answer(own) = reply
                && answered.iter().all(|(known, _)| known.text() != case.text())
            {
                answered.push((case, own.output.bytes().into_owned()));
            }
        }
        let accepts = |input: &Input<'_, P::Case>, right: &Output, spoilt: &Output| {
            Ok(Some(self.checker.objection(input, right, spoilt)?.is_none()))
        };
        audited.add(JunkTrial::of_checker(&answered, &accepts)?)
    }

    pub(super) fn check_interactor(&self, audited: &mut Audited) -> Result<()> {
        let cases = (0..DIALOGUES).map(|index| self.generated(Size::Small, index));
        let cases = cases.collect::<Result<Vec<_>>>()?;
        for solution in &self.session.junk_solutions {
            let judge = Judge::new(&**solution, None, &InteractorDecides);
            audited.add(JunkTrial::of_interactor(&judge, [&**solution as _], &cases, Err)?)?;
        }
        Ok(())
    }

    /// `None` if the sample is beyond it.
    fn answer_to_sample(
        &self,
        oracle: &Oracle<P::Case>,
        input: &Input<'_, P::Case>,
    ) -> Result<Option<Output>> {
        let call = Call { wait: Some(WAIT_FOR_A_SAMPLE), ..Call::EXACT };
        match oracle.answer(input, call, Phase::Report)? {
            Reply::Answer(own) => Ok(Some(own.output)),
            Reply::Unjudged => Ok(None),
            Reply::Invalid => bail!(
                "{} exits with 77 on this sample, which is valid:\n{}",
                oracle.solver().name(),
                excerpt(input.text())
            ),
        }
    }

    fn answered_samples(&self) -> Result<Vec<Answered<P::Case>>> {
        let mut answered = Vec::new();
        for sample in self.session.usable_samples()? {
            let (case, Some(mut answer)) = (self.session.read_sample(sample)?, sample.answer()?)
            else {
                continue;
            };
            if sample.is_open_ended {
                let Some(oracle) = self.oracle else { continue };
                let Some(own) = self.answer_to_sample(oracle, &Input::new(&case))? else {
                    continue;
                };
                answer = as_long_as(&answer, &own.bytes());
            }
            answered.push((case, answer));
        }
        Ok(answered)
    }

    fn require_samples_accepted(&self, samples: &[Answered<P::Case>]) -> Result<()> {
        for (case, answer) in samples {
            let right = &Output::Text(answer.clone());
            let refusal = || {
                format!("a sample's own answer is not accepted:\n{}\nThe reason", excerpt(answer))
            };
            let objection =
                self.checker.objection(&Input::new(case), right, right).with_context(refusal)?;
            ensure!(objection.is_none(), "{}:{}", refusal(), remark_of(objection.as_ref()));
            if self.witnesses.ignores_case {
                let other = with_verdicts_recased(answer);
                let objection = self.checker.objection(
                    &Input::new(case),
                    right,
                    &Output::Text(other.clone()),
                )?;
                ensure!(
                    objection.is_none(),
                    "the statement allows any letter case, but the checker rejects this answer to a sample:\n{}{}",
                    excerpt(&other),
                    remark_of(objection.as_ref())
                );
            }
        }
        Ok(())
    }

    /// Returns how many it could afford. `rejected` makes the error for an output that is not accepted.
    fn try_samples(
        &self,
        oracle: &Oracle<P::Case>,
        samples: &[Answered<P::Case>],
        rejected: impl Fn(String) -> anyhow::Error,
    ) -> Result<u64> {
        let mut afforded = 0;
        for (case, answer) in samples {
            let input = &Input::new(case);
            let Some(own) = self.answer_to_sample(oracle, input)? else { continue };
            let objection = self.checker.objection(input, &Output::Text(answer.clone()), &own)?;
            if objection.is_some() {
                return Err(rejected(format!(
                    "{} fails this sample:\n{}\nIt prints:\n{}\nThe sample's answer is:\n{}{}",
                    oracle.solver().name(),
                    excerpt(input.text()),
                    excerpt(&own.bytes()),
                    excerpt(answer),
                    remark_of(objection.as_ref())
                )));
            }
            afforded += 1;
        }
        Ok(afforded)
    }

    /// If only the second had to give way, a checker that is too strict would stay.
    fn try_second_on_samples(
        &self,
        program: &Program,
        samples: &[Answered<P::Case>],
    ) -> Result<()> {
        let rejected = |text: String| match self.is_written(Part::Checker) {
            true => Flaw::InEither(format!(
                "either the second brute force is wrong, or the checker is too strict. The second {text}"
            )),
            false => Flaw::InSecond(text),
        };
        let oracle = &Oracle::single(self.parts.solver(program.clone()));
        match self.try_samples(oracle, samples, |text| rejected(text).into()) {
            Err(error) if error.is::<CheckerFailure>() => {
                self.blame_among(&[Part::Checker], Err(error))
            }
            result => result.map(drop),
        }
    }

    /// Its silence would be taken for the answer.
    fn require_no_giving_up(
        &self,
        oracle: &Oracle<P::Case>,
        samples: &[Answered<P::Case>],
    ) -> Result<()> {
        if samples.iter().any(|(_, answer)| answer.trim_ascii().is_empty()) {
            return Ok(());
        }
        for index in 0..CASES_AT_THE_LIMITS {
            let case = self.generated(Size::Max, index)?;
            let call = Call { wait: Some(WAIT_FOR_GIVING_UP), ..Call::EXACT };
            match oracle.answer(&Input::new(&case), call, Phase::Report)? {
                Reply::Answer(own) if own.output.bytes().trim_ascii().is_empty() => {}
                _ => return Ok(()),
            }
        }
        bail!(
            "{} prints nothing on inputs at the limits; it must go on working there, until it is stopped",
            oracle.solver().name()
        )
    }
}
