//! Reads a sentence phrase by phrase. Every word is part of a phrase or of a gloss, or the sentence is unread.

mod gloss;
mod harmless;

use std::ops::Range;
use std::sync::LazyLock;

use super::chain::Chain;
use super::description::Description;
use super::facts::{Claim, Fact, Gloss, Meaning, Mood, Noun, Scope, Step, Subject};
use super::pattern::Pattern;
use super::phrases::{class, mentions, phrase_at};
use super::terms::{INDICES, Run, element};
use super::tokens::{Sentence, Token};
use crate::spec::{Node, Relation};

/// No sentence that the tables can read has more tokens.
pub const LONGEST_SENTENCE: usize = 300;
/// If one of these is not understood, no clause of its sentence can be trusted.
const CONDITIONS: [&str; 9] =
    ["if", "when", "unless", "or", "for", "after", "before", "except", "either"];
/// Under one of these words, a formula may hold only sometimes.
static GOVERNING: LazyLock<Pattern> = class!(
    "if | when | whenever | unless | or | for ![each | every | all] | after | before | except | either | otherwise | not | no | some | exists | exist | such | may | can | means"
);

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
    /// A negation has been read, which applies to the next claim.
    is_denied: bool,
    is_guaranteed: bool,
    gloss: Option<Gloss>,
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
    clause_start: usize,
    unread_clauses: Vec<usize>,
    scopes: Vec<Scope>,
    conditions: Vec<Chain>,
    /// The token after the last of them, while more may follow.
    conditions_end: Option<usize>,
    /// The facts that they are conditions of.
    conditional: Option<Range<usize>>,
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
        if sentence.tokens.len() > LONGEST_SENTENCE || !self.account_for(&sentence.tokens, is_input)
        {
            self.unread.push(place);
        }
    }

    /// False if some of them are unread.
    fn read_tokens(&mut self, tokens: &[Token], is_input: bool) -> bool {
        let mut reader = Reader {
            reading: self,
            tokens,
            is_input,
            frame: Frame::default(),
            outer: Vec::new(),
            facts: Vec::new(),
            clause: 0,
            clause_start: 0,
            conditions_end: None,
            conditional: None,
            unread_clauses: Vec::new(),
            scopes: Vec::new(),
            conditions: Vec::new(),
            is_restatement: false,
            has_announced: false,
            is_after_claim: false,
        };
        let mut at = 0;
        while at < tokens.len() && !reader.scopes.contains(&Scope::Subtask) {
            at = reader.advance(at);
        }
        reader.finish()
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
        match (phrase_at(self.tokens, at), self.frame.gloss) {
            (None, _) if word == "(" => self.open_bracket(),
            (None, _) if word == ")" => self.close_bracket(),
            (_, Some(gloss)) => return self.skim(gloss, at),
            (Some((meanings, end)), None) => {
                self.is_after_claim = match meanings.last() {
                    Some(Meaning::Claim(Claim::Length(_) | Claim::Formula(_))) => false,
                    Some(Meaning::Claim(_)) => true,
                    Some(Meaning::Break) | None => {
                        self.is_after_claim || self.tokens[end - 1].word == "and"
                    }
                    Some(_) => false,
                };
                for meaning in meanings {
                    if !self.take(meaning, at..end) {
                        self.fail();
                    }
                }
                return end;
            }
            (None, None) => match self.gloss_of_unknown_word(at) {
                Some(gloss) if self.start_gloss(gloss, at) => {
                    return self.skim(gloss, at).max(at + 1);
                }
                _ if CONDITIONS.contains(&word) => self.unread_clauses.extend(0..self.tokens.len()),
                _ => self.fail(),
            },
        }
        at + 1
    }

    fn open_bracket(&mut self) {
        // A bracket after "the number of cards" may well limit that number.
        let gloss =
            self.frame.gloss.map(|gloss| if gloss == Gloss::Mute { Gloss::Plain } else { gloss });
        let inner = Frame { is_waiting: false, is_describing: false, gloss, ..self.frame.clone() };
        self.outer.push(std::mem::replace(&mut self.frame, inner));
    }

    fn close_bracket(&mut self) {
        let has_claimed = self.facts.last().is_some_and(|(_, clause)| clause.is_none());
        self.frame = self.outer.pop().unwrap_or_default();
        self.frame.is_waiting &= !has_claimed;
        self.is_after_claim = false;
    }

    /// Whether the line's values have been given, so that what follows can only describe them.
    fn has_named(&self) -> bool {
        let description = &self.reading.description;
        description.item().is_some_and(|item| {
            !description.items[item].names.is_empty() || description.items[item].noun.is_some()
        })
    }

    fn are_new(&self, names: &[Node], end: usize) -> bool {
        let is_new = |node: &Node| {
            element(node).is_some_and(|(name, _)| {
                !INDICES.contains(&name) && !self.reading.description.declares(name)
            })
        };
        names.iter().all(is_new) && self.tokens.get(end).is_none_or(|next| next.word != "th")
    }

    /// False if the meaning makes no sense here.
    fn take(&mut self, meaning: Meaning, phrase: Range<usize>) -> bool {
        match meaning {
            Meaning::Step(step) => return self.step(step),
            Meaning::Claim(Claim::Formula(chains)) if self.is_in_condition(phrase.start) => {
                self.conditions.extend(chains.clone());
                return chains.len() == 1 || self.reading.has_format && self.is_input;
            }
            // `a_1 < … < a_n` may be the first word for the array.
            Meaning::Claim(Claim::Formula(chains))
                if self.frame.is_describing
                    && chains[0].relations.is_empty()
                    && self.are_new(&chains[0].groups[0], phrase.end) =>
            {
                let is_named = self.step(Step::Names(chains[0].groups[0].clone()));
                return is_named && self.claim(Claim::Formula(chains));
            }
            Meaning::Claim(claim) => return self.claim(claim),
            Meaning::Gloss(gloss) => return self.start_gloss(gloss, phrase.end),
            // "… contains an integer n (1 ≤ n ≤ 9) is the length", and other slips.
            Meaning::Subject(Subject::Terms(names))
                if self.frame.is_describing && self.are_new(&names, phrase.end) =>
            {
                return self.step(Step::Names(names));
            }
            Meaning::Subject(subject) => self.name_subject(subject),
            Meaning::Mood(Mood::Guaranteed) => {
                (self.frame.is_guaranteed, self.frame.is_describing) = (true, false)
            }
            Meaning::Mood(Mood::Allowed) => self.allow(phrase.start),
            Meaning::Mood(Mood::Denied) => self.frame.is_denied = true,
            Meaning::Scope(Scope::Condition) => self.start_condition(phrase),
            Meaning::Scope(Scope::Consequence) => return self.start_consequence(),
            Meaning::Scope(scope) => self.scopes.push(scope),
            Meaning::Restatement => self.is_restatement = true,
            Meaning::Break => {
                self.clause += usize::from(self.outer.is_empty());
                (self.clause_start, self.frame.is_denied) = (phrase.end, false);
            }
        }
        true
    }

    /// "If a, then b" has its claims after it, and "b if a" the one before it. A sentence has one.
    fn start_condition(&mut self, phrase: Range<usize>) {
        let at = phrase.start;
        let opens_clause =
            at == self.clause_start || self.facts.is_empty() || self.tokens[at - 1].word == "(";
        let last = self.facts.len();
        let conditional = if opens_clause { last..usize::MAX } else { last - 1..last };
        let is_second = self.conditional.replace(conditional).is_some();
        if is_second && !self.facts.is_empty() {
            self.unread_clauses.extend(0..self.tokens.len());
        }
        self.conditions_end = Some(phrase.end);
    }

    /// "a ⟹ b" is "if a, then b". False unless one comparison stands before the arrow.
    fn start_consequence(&mut self) -> bool {
        let condition = match &self.facts[..] {
            [(Fact { claim: Claim::Formula(chains), .. }, _)] if chains.len() == 1 => {
                chains.clone()
            }
            _ => return false,
        };
        self.facts.clear();
        self.conditions.extend(condition);
        self.conditional.replace(0..usize::MAX).is_none()
    }

    /// Whether a formula that starts there comes right after "if", or after a condition and "and".
    fn is_in_condition(&mut self, at: usize) -> bool {
        let is_next = |end: usize| at == end || at == end + 1 && self.tokens[end].word == "and";
        let chain = Chain::at_start_of(&self.tokens[at..])
            .filter(|_| self.conditions_end.is_some_and(is_next));
        self.conditions_end = chain.map(|(_, length)| at + length);
        self.conditions_end.is_some()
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

    fn claim(&mut self, claim: Claim) -> bool {
        // "… contains two integers" counts new values, and gives no array a length.
        if let Claim::Length(limits) = &claim
            && self.frame.is_describing
            && limits[0].0 == Relation::Equal
            && !self.has_named()
        {
            return self.step(Step::Item(Some(limits[0].1.clone())));
        }
        let fact = Fact {
            subject: self.subject_of(&claim),
            is_denied: std::mem::take(&mut self.frame.is_denied),
            sentence: self.sentence(),
            items_before: self.is_input.then_some(self.reading.description.items.len()),
            claim,
            ..Fact::default()
        };
        self.frame.is_waiting = false;
        let is_sure = !self.outer.is_empty() || matches!(fact.subject, Some(Subject::Item(_)));
        let earlier =
            self.facts.iter_mut().rfind(|(other, _)| matches!(other.claim, Claim::Among(_)));
        match (earlier, &fact.claim) {
            // "Lowercase letters and digits" is one alphabet.
            (Some((Fact { claim: Claim::Among(all), subject, .. }, _)), Claim::Among(more))
                if *subject == fact.subject && !fact.is_denied =>
            {
                all.extend(more.clone());
            }
            _ => self.facts.push((fact, (!is_sure).then_some(self.clause))),
        }
        true
    }

    fn subject_of(&mut self, claim: &Claim) -> Option<Subject> {
        match claim {
            Claim::Formula(_)
            | Claim::Witness(_)
            | Claim::Graph(_)
            | Claim::Reaches(..)
            | Claim::HasForm(_) => None,
            _ if self.frame.subject.is_some() => self.frame.subject.clone(),
            // An adjective may be the first word for a value.
            _ if self.frame.is_describing => {
                self.step(Step::Item(None));
                self.frame.subject.clone()
            }
            Claim::Permutation(_) if self.is_input => Some(Subject::The(Noun::Array)),
            Claim::Count(..) => Some(Subject::The(Noun::String)),
            _ => None,
        }
    }

    /// False if the sentence is unread.
    fn finish(mut self) -> bool {
        let sentence = self.sentence();
        let has_idle_condition =
            !self.conditions.is_empty() && self.facts.is_empty() && self.frame.gloss.is_none();
        if self.scopes.contains(&Scope::Subtask) {
            self.facts.retain(|(_, clause)| clause.is_none());
        } else if self.frame.is_waiting || self.frame.is_denied || has_idle_condition {
            self.fail();
        }
        if self.is_restatement && self.unread_clauses.is_empty() && !self.facts.is_empty() {
            self.reading.unread.retain(|&earlier| earlier + 1 != sentence);
        }
        let follows_values =
            self.reading.description.items.last().is_some_and(|item| item.sentence + 1 == sentence);
        let only_repeats = self.is_restatement
            && self.facts.is_empty()
            && !(follows_values && harmless::may_add_a_promise(self.tokens));
        if self.tokens.iter().any(|token| ["all", "pairwise"].contains(&token.word.as_str())) {
            self.scopes.push(Scope::AllRows);
        }
        let is_governed = mentions(&GOVERNING, self.tokens);
        for (place, (mut fact, clause)) in self.facts.into_iter().enumerate() {
            if self.conditional.as_ref().is_some_and(|conditional| conditional.contains(&place)) {
                fact.conditions = self.conditions.clone();
            }
            fact.is_salvaged = clause.is_some_and(|clause| self.unread_clauses.contains(&clause));
            if !fact.is_salvaged
                || !is_governed && !fact.is_denied && matches!(fact.claim, Claim::Formula(_))
            {
                self.reading.facts.push(Fact { scopes: self.scopes.clone(), ..fact });
            }
        }
        self.unread_clauses.is_empty() || only_repeats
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
