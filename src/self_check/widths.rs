//! Overflow and precision: the solution against a copy with wider numbers.

use anyhow::Result;

use super::cause::{Cause, Evidence, Kind, Suspicion};
use super::exam::{Exam, Standing};
use super::record::Overflow;
use super::sightings::Sighting;
use super::{Answers, Check};
use crate::engine::{Output, tokens};
use crate::program::Widening;
use crate::text::excerpt;

/// A copy that has agreed this often is taken to mean the same, where nothing shows why it differs.
const AGREEMENTS_TO_TRUST: u64 = 20;

pub(super) fn needs_64_bits(text: &[u8]) -> bool {
    let number = |token| str::from_utf8(token).ok()?.parse::<i128>().ok();
    tokens(text).filter_map(number).any(|number| i32::try_from(number).is_err())
}

/// What a wider copy says.
enum Opinion {
    /// It does not build, is unsound, or did not finish.
    Silent,
    Agrees,
    /// It is right where the solution is wrong; or, where no answer is known, it prints this instead.
    Differs(Output),
    /// It prints something else where the solution agrees with the reference, and that overflows too.
    Overrules,
}

impl Exam<'_> {
    fn widened(&self, widening: Widening) -> Result<Opinion> {
        let check = Check::Wide(widening);
        let is_sound = self.checks.record.is_sound(check);
        let Some(copy) = is_sound.then(|| self.checks.copies.wide(widening)).flatten() else {
            return Ok(Opinion::Silent);
        };
        let run = copy.run_text(self.subject.text, self.call)?;
        Ok(match run.fault {
            Some(_) => Opinion::Silent,
            None if self.is_right() && self.overrules_answer(&run.output)? => Opinion::Overrules,
            None if self.sets_apart(check, &run.output)? => Opinion::Differs(run.output),
            None => Opinion::Agrees,
        })
    }

    fn overrules_answer(&self, wide: &Output) -> Result<bool> {
        let subject = self.subject;
        Ok((subject.objects)(&self.run.output, wide)? && !(subject.is_answer_sound)(wide)?)
    }

    /// Overflows where the answer is right are taken to be meant, as in a hash.
    pub(super) fn pardon(&self, seen: &[Sighting]) {
        seen.iter().for_each(|sighting| self.checks.record.saw(sighting, Overflow::WhereRight));
    }

    /// `is_unstable` says that the checked build has answered otherwise.
    pub(super) fn overflow(
        &self,
        seen: &[Sighting],
        is_unstable: bool,
    ) -> Result<Option<Evidence>> {
        let record = &self.checks.record;
        let suspects = Vec::from_iter(seen.iter().filter(|sighting| !record.is_harmless(sighting)));
        // Any change may let a crash or a slow run pass by luck.
        if self.run.fault.is_some() && suspects.is_empty() {
            return Ok(None);
        }
        let (mut copy, mut bits, mut suspect) =
            (self.widened(Widening::To64)?, 64, suspects.first());
        let of_64_bits = suspects.iter().find(|sighting| sighting.is_of_64_bits());
        if of_64_bits.is_some() && !matches!(copy, Opinion::Differs(_)) {
            (copy, bits, suspect) = (self.widened(Widening::To128)?, 128, of_64_bits);
        }
        if matches!(copy, Opinion::Overrules) {
            let unanswered = Exam::new(self.checks, self.subject, self.run, self.call)?;
            let evidence = unanswered.overflow(seen, is_unstable)?;
            if let Some(suspicion) = unanswered.suspicion.into_inner() {
                _ = self.suspicion.set(suspicion);
            }
            return Ok(evidence);
        }
        if self.is_right() {
            self.pardon(seen);
            return Ok(None);
        }
        let Opinion::Differs(output) = copy else {
            let is_cleared = matches!(copy, Opinion::Agrees) && !is_unstable;
            return Ok(
                suspect.and_then(|sighting| self.unexplained(sighting, is_cleared, is_unstable))
            );
        };
        let printed = excerpt(&output.bytes());
        if self.standing == Standing::Unknown && !self.is_proven(suspect.copied(), &output)? {
            self.doubt_width(suspect.copied(), &output);
            return Ok(None);
        }
        let line = suspect.and_then(|sighting| sighting.line);
        let message = match (self.answer, line) {
            (Some(_), Some(_)) => format!("passes with {bits}-bit integers; overflow"),
            (Some(_), None) => format!("passes with {bits}-bit integers"),
            (None, Some(_)) => "overflow".to_owned(),
            (None, None) => "an integer overflows, and that changes the result".to_owned(),
        };
        let cause = Cause::new(Kind::Overflow, message).at(line, &self.checks.program);
        Ok(Some(Evidence {
            cause,
            detail: format!("with {bits}-bit integers it prints {printed}"),
        }))
    }

    /// Java's overflow is defined, and nothing reports it. But an answer that needs 64 bits shows one.
    fn is_proven(&self, suspect: Option<&Sighting>, wide: &Output) -> Result<bool> {
        let is_shown = match self.checks.program.language().name {
            "java" => {
                let (own, wide) = (self.run.output.bytes(), wide.bytes());
                let difference = tokens(&own).zip(tokens(&wide)).find(|(own, wide)| own != wide);
                difference.is_some_and(|(own, wide)| !needs_64_bits(own) && needs_64_bits(wide))
            }
            _ => suspect.is_some(),
        };
        Ok(is_shown && self.checks.answers != Answers::SeveralWithoutChecker && self.repeats()?)
    }

    /// The copy differs, which proves nothing: a number may be cut short, or the copy be unsound.
    fn doubt_width(&self, suspect: Option<&Sighting>, wide: &Output) {
        let (record, check) = (&self.checks.record, Check::Wide(Widening::To64));
        let is_likely = self.checks.program.language().name == "java"
            || needs_64_bits(self.subject.text)
            || needs_64_bits(&wide.bytes());
        match suspect {
            Some(sighting) => self.suspect_overflow(sighting),
            None if self.checks.uses_chance || !record.is_sound(Check::Steadiness) => {}
            None if is_likely && record.passes(check) >= AGREEMENTS_TO_TRUST => {
                self.suspect(Kind::Overflow, "with 64-bit integers", wide);
            }
            None => record.find_unsound(check),
        }
    }

    /// An overflow that no wider copy has shown to matter.
    fn unexplained(
        &self,
        sighting: &Sighting,
        is_cleared: bool,
        is_unstable: bool,
    ) -> Option<Evidence> {
        let is_evidence = match self.standing {
            Standing::Wrong => !is_cleared,
            Standing::Unknown => {
                is_unstable
                    && self.checks.answers != Answers::SeveralWithoutChecker
                    && !self.checks.uses_chance
            }
            Standing::Right => false,
        };
        if is_evidence {
            let cause =
                Cause::new(Kind::Overflow, "overflow").at(sighting.line, &self.checks.program);
            let cause = Cause { is_tentative: self.standing == Standing::Wrong, ..cause };
            return Some(Evidence { cause, detail: sighting.words.clone() });
        }
        if is_cleared {
            self.checks.record.saw(sighting, Overflow::Cleared);
        } else {
            self.suspect_overflow(sighting);
        }
        None
    }

    fn suspect_overflow(&self, sighting: &Sighting) {
        self.checks.record.saw(sighting, Overflow::Unexplained);
        let cause = Cause::new(Kind::Overflow, "overflow").at(sighting.line, &self.checks.program);
        let evidence = Evidence { cause, detail: sighting.words.clone() };
        _ = self.suspicion.set(Suspicion { evidence, site: sighting.site.clone() });
    }

    pub(super) fn precision(&self) -> Result<Option<Evidence>> {
        if self.run.fault.is_some() {
            return Ok(None);
        }
        let Opinion::Differs(output) = self.widened(Widening::Floats)? else { return Ok(None) };
        if self.standing == Standing::Wrong {
            let cause = Cause::new(Kind::Precision, "passes with long double");
            let detail = format!("with long double it prints {}", excerpt(&output.bytes()));
            return Ok(Some(Evidence { cause, detail }));
        }
        if !self.checks.uses_chance && !(self.subject.is_near_miss)(&output, &self.run.output) {
            self.suspect(Kind::Precision, "with long double", &output);
        }
        Ok(None)
    }
}
