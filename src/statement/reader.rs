//! Reads a sentence phrase by phrase. Every word is part of a phrase or of a gloss, or the sentence is unread.

use std::sync::LazyLock;

use super::description::Description;
use super::facts::{Claim, Fact, Gloss, Meaning, Mood, Noun, Place, Scope, Step, Subject};
use super::pattern::Pattern;
use super::phrases::phrase_at;
use super::terms::{Run, element};
use super::tokens::{Sentence, Token, relation};
use crate::spec::{Node, Relation};

/// No sentence that the tables can read has more tokens.
const LONGEST_SENTENCE: usize = 300;
static PROMISE: LazyLock<Pattern> = LazyLock::new(|| Pattern::new("<promise>"));
static WARY: LazyLock<Pattern> = LazyLock::new(|| Pattern::new("<wary>"));
/// After these, a description speaks of the task, or goes on to say more of the value.
static PURPOSE: LazyLock<Pattern> = LazyLock::new(|| {
    Pattern::new("[to | must | should | will] be | after | before | if | whether")
});
static FURTHER: LazyLock<Pattern> = LazyLock::new(|| {
    Pattern::new(", [which [is | are] | each | all | both | none | neither | no]")
});
static RESTRICTION: LazyLock<Pattern> = LazyLock::new(|| Pattern::new("<restriction>"));
/// If one of these is not understood, no clause of its sentence can be trusted.
const CONDITIONS: [&str; 9] =
    ["if", "when", "unless", "or", "for", "after", "before", "except", "either"];

#[derive(Clone, Default)]
pub struct Reading {
    pub description: Description,
    pub facts: Vec<Fact>,
    pub sentences: Vec<String>,
    /// Places among the sentences.
    pub unread: Vec<usize>,
    /// Blocks show the lines, so that the prose between them only explains.
    pub has_format: bool,
}

/// What holds from one phrase to the next. A bracket has its own.
#[derive(Clone, Default)]
struct Frame {
    subject: Option<Subject>,
    /// Nothing has been claimed of the subject yet.
    is_waiting: bool,
    mood: Mood,
    is_guaranteed: bool,
    gloss: Option<Gloss>,
    is_condition: bool,
    /// The sentence is telling what a line holds.
    is_describing: bool,
}

struct Reader<'a> {
    reading: &'a mut Reading,
    tokens: &'a [Token],
    is_input: bool,
    frame: Frame,
    outer: Vec<Frame>,
    /// Each with its clause; `None` for one that stands whatever else is unread.
    facts: Vec<(Fact, Option<usize>)>,
    clause: usize,
    unread_clauses: Vec<usize>,
    scopes: Vec<Scope>,
    conditions: Vec<super::chain::Chain>,
    is_restatement: bool,
    /// The sentence has spoken of rows, and not yet of their values.
    has_announced: bool,
    /// Unknown words here might change what the last phrase means.
    is_after_claim: bool,
}

impl Reading {
    /// Only the input section describes lines.
    pub fn read(&mut self, sentence: &Sentence, is_input: bool) {
        let place = self.sentences.len();
        self.sentences.push(sentence.text.clone());
        if sentence.tokens.len() > LONGEST_SENTENCE {
            return self.unread.push(place);
        }
        let mut reader = Reader {
            reading: self,
            tokens: &sentence.tokens,
            is_input,
            frame: Frame::default(),
            outer: Vec::new(),
            facts: Vec::new(),
            clause: 0,
            unread_clauses: Vec::new(),
            scopes: Vec::new(),
            conditions: Vec::new(),
            is_restatement: false,
            has_announced: false,
            is_after_claim: false,
        };
        let mut at = 0;
        while at < sentence.tokens.len() && !reader.scopes.contains(&Scope::Subtask) {
            at = reader.advance(at);
        }
        reader.finish();
    }
}

impl Reader<'_> {
    fn sentence(&self) -> usize {
        self.reading.sentences.len() - 1
    }

    fn fail(&mut self) {
        self.unread_clauses.push(self.clause);
    }

    /// Returns where the next phrase starts.
    fn advance(&mut self, at: usize) -> usize {
        let word = self.tokens[at].word.as_str();
        let phrase = phrase_at(self.tokens, at);
        match phrase {
            None if word == "(" => {
                let inner = Frame {
                    is_waiting: false,
                    is_describing: false,
                    is_condition: false,
                    ..self.frame.clone()
                };
                self.outer.push(std::mem::replace(&mut self.frame, inner));
            }
            None if word == ")" => {
                let has_claimed = self.facts.last().is_some_and(|(_, clause)| clause.is_none());
                self.frame = self.outer.pop().unwrap_or_default();
                self.frame.is_waiting &= !has_claimed;
                self.is_after_claim = false;
            }
            Some((meanings, end))
                if self.frame.gloss.is_none() && self.frame.mood != Mood::Allowed =>
            {
                self.is_after_claim = match meanings.last() {
                    Some(Meaning::Claim(claim)) => {
                        !matches!(claim, Claim::Length(_) | Claim::Formula(_))
                    }
                    Some(Meaning::Break) | None => {
                        self.is_after_claim || self.tokens[end - 1].word == "and"
                    }
                    Some(_) => false,
                };
                for meaning in meanings {
                    if !self.take(meaning, end) {
                        self.fail();
                    }
                }
                return end;
            }
            _ if self.frame.gloss.is_some() || self.frame.mood == Mood::Allowed => {
                return self.skim(at, phrase);
            }
            _ if self.may_explain(at) => {
                (self.frame.gloss, self.frame.is_waiting) = (Some(Gloss::Plain), false);
                return at;
            }
            _ if self.frame.is_describing
                && !self.is_after_claim
                && (self.reading.description.item().is_none()
                    || !self.frame.is_waiting && self.has_named()) =>
            {
                self.gloss(Gloss::Wary, at);
                return at;
            }
            _ if CONDITIONS.contains(&word) => self.unread_clauses.extend(0..self.tokens.len()),
            _ => self.fail(),
        }
        at + 1
    }

    /// Whether the line's values have been given, so that what follows can only describe them.
    fn has_named(&self) -> bool {
        let description = &self.reading.description;
        description.item().is_some_and(|item| {
            !description.items[item].names.is_empty() || description.items[item].noun.is_some()
        })
    }

    /// Whether unknown words are an aside such as "(in metres)", or what a value means: "if t = 1, add x".
    fn may_explain(&self, at: usize) -> bool {
        let mut inside = self.tokens[..at].iter().rev().take_while(|token| token.word != "(");
        let is_aside = self.outer.first().is_some_and(|outer| outer.is_describing)
            && !inside.any(|token| relation(&token.word).is_some());
        let is_meaning = self.facts.is_empty()
            && self.conditions.first().is_some_and(|chain| chain.relations == [Relation::Equal]);
        self.is_input
            && !self.frame.is_guaranteed
            && (is_aside || is_meaning || self.reading.has_format)
    }

    /// Passes over what only describes or allows, and watches for a promise or for the description to go on.
    fn skim(&mut self, at: usize, phrase: Option<(Vec<Meaning>, usize)>) -> usize {
        let (meanings, end) = phrase.unwrap_or((Vec::new(), at + 1));
        let word = self.tokens[at].word.as_str();
        let is_allowed = self.frame.mood == Mood::Allowed;
        let is_mute = is_allowed || self.frame.gloss == Some(Gloss::Mute);
        let is_promise = PROMISE.longest(self.tokens, at).is_some();
        let starts_clause =
            at > 0 && ["(", ",", ";", "where"].contains(&self.tokens[at - 1].word.as_str());
        let item = self.reading.description.item().filter(|_| self.frame.is_describing);
        let unnamed = item.filter(|&item| self.reading.description.items[item].names.is_empty());
        let is_bounded = self.tokens.get(end).is_some_and(|next| next.word == "(");
        let is_restricted =
            RESTRICTION.longest(self.tokens, at).is_some() || word == "only" && is_allowed;
        let is_suspect =
            self.frame.gloss == Some(Gloss::Wary) && WARY.longest(self.tokens, at).is_some();
        match meanings.first() {
            _ if self.frame.is_describing
                && !is_allowed
                && FURTHER.longest(self.tokens, at).is_some() =>
            {
                return self.resume(at + 1);
            }
            _ if !is_mute
                && self.frame.gloss != Some(Gloss::Wary)
                && PURPOSE.longest(self.tokens, at).is_some() =>
            {
                self.frame.gloss = Some(Gloss::Mute)
            }
            Some(Meaning::Gloss(Gloss::Plain)) if self.frame.gloss == Some(Gloss::Wary) => {
                self.frame.gloss = Some(Gloss::Plain)
            }
            Some(Meaning::Break)
                if self.tokens[end - 1].word == "and" && !self.starts_claim(end) => {}
            Some(Meaning::Break | Meaning::Mood(Mood::Guaranteed)) => return self.resume(at),
            Some(Meaning::Step(Step::Line(_) | Step::Rows(_)))
                if self.is_input && !is_allowed && self.starts_values(end) =>
            {
                return self.resume(at);
            }
            Some(Meaning::Step(Step::Item(_)))
                if item.is_some()
                    && ((word != "a" && end > at + 1 || self.is_vague(unnamed))
                        && self.names_follow(end)
                        || self.is_vague(unnamed) && self.tokens[at - 1].word == ",") =>
            {
                return self.resume(at);
            }
            // "The next m lines describe a road and contain two integers a and b."
            Some(Meaning::Claim(Claim::Length(_)))
                if self.has_announced && self.names_follow(end) =>
            {
                self.step(Step::Line(Place::Row));
                return self.resume(at);
            }
            Some(Meaning::Step(Step::CaseCount)) if item.is_some() => {
                _ = self.take(Meaning::Step(Step::CaseCount), end)
            }
            Some(Meaning::Step(Step::Names(names)))
                if item.is_some()
                    && (unnamed.is_some() || is_bounded)
                    && self.are_new(names, end) =>
            {
                self.reading.description.take(Step::Names(names.clone()), self.sentence());
            }
            Some(Meaning::Claim(Claim::Formula(chains))) if !is_allowed => {
                let is_limit = starts_clause && chains[0].relations != [Relation::Equal]
                    || chains[0].relations.len() > 1;
                return if is_limit { self.resume(at) } else { end };
            }
            Some(Meaning::Gloss(Gloss::Mute) | Meaning::Mood(Mood::Allowed)) => {
                self.frame.gloss = Some(Gloss::Mute);
                return end;
            }
            Some(Meaning::Claim(_) | Meaning::Mood(Mood::Denied))
                if !is_mute
                    && self.conditions.is_empty()
                    && meanings.iter().any(is_worth_suggesting) =>
            {
                let before = self.facts.len();
                meanings.into_iter().for_each(|meaning| _ = self.take(meaning, end));
                self.facts[before..].iter_mut().for_each(|(fact, _)| fact.is_suggested = true);
                return end;
            }
            _ if is_suspect
                || is_promise && !is_mute
                || is_restricted && (is_allowed || !is_mute) =>
            {
                self.fail()
            }
            _ => {}
        }
        at + 1
    }

    fn resume(&mut self, at: usize) -> usize {
        (self.frame.gloss, self.frame.mood) = (None, Mood::Promised);
        at
    }

    fn is_vague(&self, item: Option<usize>) -> bool {
        item.is_some_and(|item| self.reading.description.items[item].is_vague)
    }

    fn meaning_at(&self, at: usize) -> Option<Meaning> {
        phrase_at(self.tokens, at)?.0.into_iter().next()
    }

    fn starts_claim(&self, at: usize) -> bool {
        matches!(
            self.meaning_at(at),
            Some(Meaning::Subject(Subject::Measure(..)) | Meaning::Claim(Claim::Formula(_)))
        )
    }

    fn starts_values(&self, at: usize) -> bool {
        matches!(self.meaning_at(at), Some(Meaning::Step(Step::Item(_))))
    }

    /// Whether new names follow the noun that starts there.
    fn names_follow(&self, at: usize) -> bool {
        let words = self.tokens[at..]
            .iter()
            .take(4)
            .take_while(|token| token.is_word() && token.word != "of");
        let after = at + words.count();
        let name = self.tokens.get(after).and_then(|token| token.term.clone());
        name.is_some_and(|name| self.are_new(&[name], after + 1))
    }

    fn are_new(&self, names: &[Node], end: usize) -> bool {
        let is_new = |node: &Node| {
            element(node).is_some_and(|(name, _)| {
                !["i", "j"].contains(&name) && !self.reading.description.declares(name)
            })
        };
        names.iter().all(is_new) && self.tokens.get(end).is_none_or(|next| next.word != "th")
    }

    /// False if the meaning makes no sense here.
    fn take(&mut self, meaning: Meaning, end: usize) -> bool {
        match meaning {
            Meaning::Step(step) => return self.step(step),
            Meaning::Claim(claim) => return self.claim(claim),
            Meaning::Gloss(gloss) => return self.gloss(gloss, end),
            // "… contains an integer n (1 ≤ n ≤ 9) is the length", and other slips.
            Meaning::Subject(Subject::Terms(names))
                if self.frame.is_describing && self.are_new(&names, end) =>
            {
                return self.step(Step::Names(names));
            }
            Meaning::Subject(subject) => self.name_subject(subject),
            Meaning::Mood(Mood::Guaranteed) => {
                (self.frame.is_guaranteed, self.frame.is_describing) = (true, false)
            }
            Meaning::Mood(Mood::Allowed) => self.allow(end),
            Meaning::Mood(mood) => self.frame.mood = mood,
            Meaning::Scope(Scope::Condition) => self.frame.is_condition = true,
            Meaning::Scope(Scope::Consequence) => self.frame.is_condition = false,
            Meaning::Scope(scope) => self.scopes.push(scope),
            Meaning::Restatement => self.is_restatement = true,
            Meaning::Break => {
                self.clause += usize::from(self.outer.is_empty());
                self.frame.mood = Mood::Promised;
            }
        }
        true
    }

    /// Whatever "the same pair of towns may …" speaks of, it promises nothing.
    fn allow(&mut self, end: usize) {
        (self.frame.mood, self.frame.is_waiting) = (Mood::Allowed, false);
        let start = self.tokens[..end]
            .iter()
            .rposition(|token| [",", ";"].contains(&token.word.as_str()))
            .map_or(0, |comma| comma + 1);
        let is_plain = start == 0 || self.clause > 0;
        let has_verb = self.tokens[start..end.saturating_sub(2).max(start)].iter().any(|token| {
            ["is", "are", "has", "have", "no", "every", "each"].contains(&token.word.as_str())
        });
        if is_plain && !has_verb && !self.frame.is_guaranteed && self.outer.is_empty() {
            self.unread_clauses.retain(|&clause| clause != self.clause);
        }
    }

    fn name_subject(&mut self, subject: Subject) {
        let subject = match (self.frame.subject.take(), subject) {
            (Some(earlier), subject) if self.frame.is_waiting => {
                Subject::Both(Box::new([earlier, subject]))
            }
            (Some(earlier), Subject::Latest) => earlier,
            (Some(earlier), Subject::Measure(measure, inner)) if *inner == Subject::Latest => {
                Subject::Measure(measure, Box::new(earlier))
            }
            (Some(item @ Subject::Item(_)), Subject::The(_)) => item,
            (Some(Subject::Characters(string, _)), Subject::Characters(inner, places))
                if *inner == Subject::The(Noun::String) =>
            {
                Subject::Characters(string, places)
            }
            (_, subject) => subject,
        };
        self.frame.is_describing &= matches!(subject, Subject::Item(_));
        (self.frame.subject, self.frame.is_waiting) = (Some(subject), true);
    }

    fn step(&mut self, step: Step) -> bool {
        let is_of_lines =
            !matches!(step, Step::Item(_) | Step::Noun(_) | Step::Names(_) | Step::CaseCount);
        let own =
            self.reading.description.items.iter().filter(|item| item.sentence == self.sentence());
        let is_own = |name: &Node| {
            own.clone().flat_map(|item| &item.names).any(|known| {
                known == name
                    || Run::of(known).is_some()
                        && element(known).map(|(name, _)| name)
                            == element(name).map(|(name, _)| name)
            })
        };
        let is_repeated = matches!(&step, Step::Names(names) if names.iter().all(is_own))
            && !self.reading.description.is_on_form();
        if self.is_input && (is_of_lines || self.frame.is_describing && !is_repeated) {
            self.has_announced = matches!(step, Step::Rows(_)) || self.has_announced && is_of_lines;
            let is_form = matches!(step, Step::Form(_));
            self.frame.is_describing |= is_form || matches!(step, Step::Line(_));
            let sentence = self.sentence();
            let is_taken = self.reading.description.take(step, sentence);
            self.frame.subject = self.reading.description.item().map(Subject::Item);
            self.frame.is_waiting = false;
            return is_taken;
        }
        match step {
            Step::Names(names) => self.name_subject(Subject::Terms(names)),
            Step::Noun(noun) if self.frame.subject.is_some() => {
                return self.claim(Claim::Kind(noun));
            }
            Step::Item(count) => {
                return count
                    .is_none_or(|count| count.as_number() == Some(1) || self.frame.is_waiting);
            }
            Step::Case | Step::Noun(_) => {}
            _ => return false,
        }
        true
    }

    fn gloss(&mut self, gloss: Gloss, end: usize) -> bool {
        let is_first = self.frame.is_describing && self.reading.description.item().is_none();
        if is_first {
            let item = self.reading.description.open_item(self.sentence());
            self.reading.description.items[item].is_vague = true;
            self.frame.subject = Some(Subject::Item(item));
            if gloss == Gloss::Apposition
                && matches!(
                    self.meaning_at(end),
                    Some(Meaning::Step(Step::Noun(_)) | Meaning::Claim(_))
                )
            {
                return true;
            }
        }
        let has_object =
            self.frame.is_describing || self.outer.last().is_some_and(|outer| outer.is_describing);
        let is_explaining =
            self.frame.subject.is_some() && !self.frame.is_waiting || !self.conditions.is_empty();
        let is_strict = !self.is_input || self.frame.is_guaranteed;
        if gloss == Gloss::Apposition && !has_object && !is_explaining
            || is_strict && (self.frame.is_waiting || gloss != Gloss::Mute)
        {
            return false;
        }
        (self.frame.gloss, self.frame.is_waiting) = (Some(gloss), false);
        true
    }

    fn claim(&mut self, claim: Claim) -> bool {
        if let (true, Claim::Formula(chains)) = (self.frame.is_condition, &claim) {
            // "If a, b" has a claim after its condition, and "b if a" before it.
            if self.conditions.is_empty() || !self.facts.is_empty() {
                self.conditions.extend(chains.clone());
                return chains.len() == 1 || self.reading.has_format && self.is_input;
            }
        }
        if let Claim::Length(limits) = &claim
            && self.frame.is_describing
            && limits[0].0 == Relation::Equal
            && !self.has_named()
        {
            return self.step(Step::Item(Some(limits[0].1.clone())));
        }
        let needs_subject = !matches!(
            claim,
            Claim::Formula(_)
                | Claim::Witness(_)
                | Claim::Graph(_)
                | Claim::Reaches(..)
                | Claim::HasForm(_)
        );
        if needs_subject
            && self.is_input
            && self.frame.subject.is_none()
            && matches!(claim, Claim::Permutation(_))
            && !self.frame.is_describing
        {
            self.frame.subject = Some(Subject::The(Noun::Array));
        }
        if needs_subject && self.frame.is_describing && self.frame.subject.is_none() {
            self.step(Step::Item(None));
        }
        let implied = matches!(claim, Claim::Count(..)).then_some(Subject::The(Noun::String));
        let subject = self.frame.subject.clone().or(implied).filter(|_| needs_subject);
        let is_denied = std::mem::take(&mut self.frame.mood) == Mood::Denied;
        self.frame.is_waiting = false;
        let is_sure = !self.outer.is_empty() || matches!(subject, Some(Subject::Item(_)));
        let (sentence, items_before) =
            (self.sentence(), self.is_input.then_some(self.reading.description.items.len()));
        let (scopes, conditions) = (Vec::new(), Vec::new());
        let fact = Fact {
            subject,
            claim,
            is_denied,
            scopes,
            conditions,
            is_suggested: false,
            sentence,
            items_before,
        };
        let earlier = self
            .facts
            .iter_mut()
            .rev()
            .find(|(earlier, _)| matches!(earlier.claim, Claim::Among(_)));
        match (earlier, &fact.claim) {
            // "Lowercase letters and digits" is one alphabet.
            (Some((Fact { claim: Claim::Among(all), subject, .. }, _)), Claim::Among(more))
                if *subject == fact.subject && !is_denied =>
            {
                all.extend(more.clone());
            }
            _ => self.facts.push((fact, (!is_sure).then_some(self.clause))),
        }
        true
    }

    fn finish(mut self) {
        let sentence = self.sentence();
        if self.scopes.contains(&Scope::Subtask) {
            self.facts.retain(|(_, clause)| clause.is_none());
        } else if self.frame.is_waiting
            || !self.conditions.is_empty() && self.facts.is_empty() && self.frame.gloss.is_none()
        {
            self.fail();
        }
        if self.is_restatement && self.unread_clauses.is_empty() && !self.facts.is_empty() {
            self.reading.unread.retain(|&earlier| earlier + 1 != sentence);
        }
        let only_repeats = self.is_restatement && self.facts.is_empty();
        if !self.unread_clauses.is_empty() && !only_repeats {
            self.reading.unread.push(sentence);
        }
        for (fact, clause) in self.facts {
            if clause.is_none_or(|clause| !self.unread_clauses.contains(&clause)) {
                self.reading.facts.push(Fact {
                    scopes: self.scopes.clone(),
                    conditions: self.conditions.clone(),
                    ..fact
                });
            }
        }
    }
}

pub fn is_worth_suggesting(meaning: &Meaning) -> bool {
    matches!(
        meaning,
        Meaning::Claim(
            Claim::Distinct
                | Claim::Order(_)
                | Claim::Permutation(_)
                | Claim::Is(_)
                | Claim::Graph(_)
        )
    )
}
