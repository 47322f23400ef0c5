//! Words that describe a value or allow something. They are passed over, but watched for a promise.

use std::sync::LazyLock;

use super::{Reader, is_worth_suggesting};
use crate::spec::Relation;
use crate::statement::facts::{Claim, Gloss, Meaning, Mood, Place, Step, Subject};
use crate::statement::pattern::Pattern;
use crate::statement::phrases::{class, mentions, phrase_at};
use crate::statement::tokens::relation;

static PROMISE: LazyLock<Pattern> = class!("<promise> | <restriction>");
static RESTRICTION: LazyLock<Pattern> = class!("<restriction> | only");
static WARY: LazyLock<Pattern> = class!("<wary>");
/// After these, a description speaks of the task.
static PURPOSE: LazyLock<Pattern> =
    class!("[to | must | should | will] be | after | before | if | whether");
/// After the first word of these, the sentence goes on to say more of the value.
static FURTHER: LazyLock<Pattern> =
    class!(", [which [is | are] | each | all | both | none | neither | no] | ,? and [is | are]");
static OF_A_FORMAT: LazyLock<Pattern> =
    class!("format | formats | following | line | lines | given | <case> | <query> | <describes>");

impl Reader<'_> {
    fn is_at(&self, class: &LazyLock<Pattern>, at: usize) -> bool {
        class.longest(self.tokens, at).is_some()
    }

    /// The gloss that an unknown word starts, where it cannot be a promise.
    pub(super) fn gloss_of_unknown_word(&self, at: usize) -> Option<Gloss> {
        if !self.is_input || self.frame.is_guaranteed {
            return None;
        }
        // "(in metres)".
        let mut inside = self.tokens[..at].iter().rev().take_while(|token| token.word != "(");
        let is_aside = self.outer.first().is_some_and(|outer| outer.is_describing)
            && !self.frame.is_waiting
            && !inside.any(|token| relation(&token.word).is_some());
        // "If t_i = 1, add x."
        let is_meaning = self.facts.is_empty()
            && self.conditions.first().is_some_and(|chain| {
                let is_of_a_row =
                    !chain.groups[0][0].parts().is_empty() || self.reading.description.has_rows();
                chain.relations == [Relation::Equal] && is_of_a_row
            });
        if is_aside || is_meaning || self.reading.has_format && mentions(&OF_A_FORMAT, self.tokens)
        {
            return Some(Gloss::Plain);
        }
        let is_between_values =
            self.reading.description.item().is_none() || self.has_named() && !self.frame.is_waiting;
        (self.frame.is_describing && !self.is_after_claim && is_between_values)
            .then_some(Gloss::Wary)
    }

    /// False if a gloss cannot stand here. Its own words end at `end`.
    pub(super) fn start_gloss(&mut self, gloss: Gloss, end: usize) -> bool {
        if self.frame.is_describing && self.reading.description.item().is_none() {
            let item = self.reading.description.open_item(self.sentence());
            self.reading.description.items[item].is_vague = true;
            self.frame.subject = Some(Subject::Item(item));
            // In "contains the string s", "the" is only an article.
            let is_noun_next = matches!(
                self.meaning_at(end),
                Some(Meaning::Step(Step::Noun(_)) | Meaning::Claim(_))
            );
            if gloss == Gloss::Apposition && is_noun_next {
                return true;
            }
        }
        let has_object = self.frame.is_describing
            || self.outer.last().is_some_and(|outer| outer.is_describing)
            || self.frame.subject.is_some() && !self.frame.is_waiting
            || self.gloss_of_unknown_word(end) == Some(Gloss::Plain);
        let is_strict = !self.is_input || self.frame.is_guaranteed;
        let is_harmless = matches!(gloss, Gloss::Mute | Gloss::Remark) && !self.frame.is_waiting;
        if gloss == Gloss::Apposition && !has_object || is_strict && !is_harmless {
            return false;
        }
        (self.frame.gloss, self.frame.is_waiting) = (Some(gloss), false);
        true
    }

    /// Whatever "the same pair of towns may …" speaks of, it promises nothing.
    pub(super) fn allow(&mut self, start: usize) {
        const OF_A_CLAUSE: [&str; 9] =
            ["is", "are", "has", "have", "no", "every", "each", "and", ","];
        (self.frame.gloss, self.frame.is_waiting) = (Some(Gloss::Permission), false);
        let subject = &self.tokens[self.clause_start..start];
        let is_only_a_subject =
            subject.iter().all(|token| !OF_A_CLAUSE.contains(&token.word.as_str()));
        if is_only_a_subject && !self.frame.is_guaranteed && self.outer.is_empty() {
            self.unread_clauses.retain(|&clause| clause != self.clause);
        }
    }

    /// Takes one word or phrase of the gloss, and returns where the next starts.
    pub(super) fn skim(&mut self, gloss: Gloss, at: usize) -> usize {
        let (meanings, end) = phrase_at(self.tokens, at).unwrap_or((Vec::new(), at + 1));
        if let Some(next) = self.end_of_gloss(gloss, meanings.first(), at..end) {
            self.frame.gloss = None;
            return next;
        }
        let is_watched = matches!(gloss, Gloss::Plain | Gloss::Apposition | Gloss::Wary);
        let may_suggest =
            is_watched && self.conditional.as_ref().is_none_or(|facts| facts.end < usize::MAX);
        match meanings.first() {
            Some(Meaning::Step(step)) => self.note_step(step, end),
            Some(Meaning::Claim(Claim::Formula(_))) => return end,
            Some(Meaning::Claim(_) | Meaning::Mood(Mood::Denied))
                if may_suggest && meanings.iter().any(is_worth_suggesting) =>
            {
                let before = self.facts.len();
                for meaning in meanings {
                    self.take(meaning, at..end);
                }
                self.facts[before..].iter_mut().for_each(|(fact, _)| fact.is_suggested = true);
                return end;
            }
            _ => {}
        }
        let is_suspect = match gloss {
            Gloss::Wary => self.is_at(&PROMISE, at) || self.is_at(&WARY, at),
            Gloss::Plain | Gloss::Apposition => self.is_at(&PROMISE, at),
            Gloss::Permission => self.is_at(&RESTRICTION, at),
            Gloss::Mute | Gloss::Remark => false,
        };
        if is_suspect {
            self.fail();
        }
        self.frame.gloss = Some(match (gloss, meanings.first()) {
            (Gloss::Permission | Gloss::Remark, _) => gloss,
            (_, Some(Meaning::Gloss(Gloss::Mute) | Meaning::Mood(Mood::Allowed))) => {
                self.frame.gloss = Some(Gloss::Mute);
                return end;
            }
            (Gloss::Wary, Some(Meaning::Gloss(Gloss::Plain))) => Gloss::Plain,
            (Gloss::Plain | Gloss::Apposition, _) if self.is_at(&PURPOSE, at) => Gloss::Mute,
            (Gloss::Mute, _) if self.tokens[at].word == "," => Gloss::Plain,
            _ => gloss,
        });
        at + 1
    }

    /// Where ordinary reading goes on, if the gloss ends at this phrase.
    fn end_of_gloss(
        &mut self,
        gloss: Gloss,
        meaning: Option<&Meaning>,
        phrase: std::ops::Range<usize>,
    ) -> Option<usize> {
        let (at, end) = (phrase.start, phrase.end);
        let before = if at > 0 { self.tokens[at - 1].word.as_str() } else { "" };
        if gloss != Gloss::Remark && self.is_at(&FURTHER, at) && self.leads_to_claim(at + 1) {
            return Some(at + 1);
        }
        let has_ended = match meaning? {
            Meaning::Mood(Mood::Guaranteed) => true,
            _ if gloss == Gloss::Remark => false,
            Meaning::Break => self.tokens[end - 1].word != "and" || self.starts_clause(end),
            _ if gloss == Gloss::Permission => false,
            Meaning::Step(Step::Line(_) | Step::Rows(_)) => {
                self.is_input && matches!(self.meaning_at(end), Some(Meaning::Step(Step::Item(_))))
            }
            // "… and an integer k", or "the weight, an integer".
            Meaning::Step(Step::Item(_)) if self.is_vague() => {
                before == "," || self.names_follow(end)
            }
            Meaning::Step(Step::Item(_)) => {
                let is_known = gloss == Gloss::Mute && self.tokens[end - 1].word == "the";
                self.frame.is_describing && end > at + 1 && !is_known && self.names_follow(end)
            }
            // "The next m lines describe a road and contain two integers a and b."
            Meaning::Claim(Claim::Length(_)) if self.has_announced && self.names_follow(end) => {
                self.step(Step::Line(Place::Row))
            }
            Meaning::Claim(Claim::Formula(chains)) => {
                let relations = &chains[0].relations;
                let starts_clause = ["(", ",", ";", "where"].contains(&before);
                relations.len() > 1
                    || starts_clause && (*relations != [Relation::Equal] || chains.len() > 1)
            }
            _ => false,
        };
        has_ended.then_some(at)
    }

    /// A gloss may name the value that it describes, or say that it counts the cases.
    fn note_step(&mut self, step: &Step, end: usize) {
        let Some(item) = self.reading.description.item().filter(|_| self.frame.is_describing)
        else {
            return;
        };
        let wants_name = self.reading.description.items[item].names.is_empty()
            || self.tokens.get(end).is_some_and(|next| next.word == "(");
        let is_telling = match step {
            Step::Names(names) => wants_name && self.are_new(names, end),
            step => *step == Step::CaseCount,
        };
        if is_telling {
            self.reading.description.take(step.clone(), self.sentence());
        }
    }

    fn is_vague(&self) -> bool {
        let description = &self.reading.description;
        let is_vague = description.item().is_some_and(|item| description.items[item].is_vague);
        is_vague && self.frame.is_describing
    }

    fn meaning_at(&self, at: usize) -> Option<Meaning> {
        phrase_at(self.tokens, at)?.0.into_iter().next()
    }

    /// Whether a claim comes before any word that no row takes.
    fn leads_to_claim(&self, mut at: usize) -> bool {
        while let Some((meanings, end)) = phrase_at(self.tokens, at) {
            match meanings.last() {
                Some(Meaning::Claim(_)) => return true,
                Some(Meaning::Gloss(_)) => return false,
                _ => at = end,
            }
        }
        false
    }

    fn starts_clause(&self, at: usize) -> bool {
        matches!(
            self.meaning_at(at),
            Some(Meaning::Subject(Subject::Measure(..)) | Meaning::Claim(Claim::Formula(_)))
        )
    }

    /// Whether new names follow the noun that starts there.
    fn names_follow(&self, at: usize) -> bool {
        const LONGEST_NOUN: usize = 4;
        let noun = self.tokens[at..].iter().take(LONGEST_NOUN);
        let after = at + noun.take_while(|token| token.is_word() && token.word != "of").count();
        let name = self.tokens.get(after).and_then(|token| token.term.clone());
        name.is_some_and(|name| self.are_new(&[name], after + 1))
    }
}
