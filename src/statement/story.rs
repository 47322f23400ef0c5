//! What the story, the notes and the output section say of the given input.

use std::sync::LazyLock;

use super::facts::{Claim, Fact, Meaning, Mood, Noun, Property, Step, Subject};
use super::pattern::Pattern;
use super::phrases::{class, mentions, phrase_at};
use super::reader::{LONGEST_SENTENCE, Reading, is_worth_suggesting};
use super::terms::element;
use super::tokens::Sentence;
use crate::spec::Node;

/// Of a longer story, only the guarantees count.
const MOST_SENTENCES: usize = 200;
const MOST_SUGGESTIONS: usize = 100;
static GUARANTEE: LazyLock<Pattern> = class!(
    "<guarantee> | promise that | <start> in all tests | <start> assume that <word>* <unused>? <word>* <promise>"
);
/// These are no further promise.
static IMPLIED: LazyLock<Pattern> = class!(
    "constraints [guarantee | of this problem] | under [these | the | given]* [constraints | restrictions] \
     | [whether | if] it is guaranteed | not <guarantee> | can be [shown | proved | proven] \
     | [should | must | to] guarantee | [he | she] is guaranteed to"
);
/// This phrase mostly opens plain story, unless a limiting word follows.
static KNOWN: LazyLock<Pattern> = class!("<start> it is known that");
static LIMITING: LazyLock<Pattern> = class!(
    "<promise> | <restriction> | <chain> | <guarantee> | no | not | than | all | every | first | last | can be | exists | input | answer | is [a | an | <number>]"
);
static GIVING: LazyLock<Pattern> = class!("<giving>");
static TASK: LazyLock<Pattern> = class!("<task>");
static RARE: LazyLock<Pattern> = class!(
    "given [a | an | <unused>] <word>? [convex | bipartite | cactus | forest | planar | tournament]"
);
static GRAPH: LazyLock<Pattern> = class!("<graph> | tree");

/// How much a run of phrases may be taken to say of the input.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Standing {
    /// Limits and alphabets, which count only where the input section has none.
    Anywhere,
    /// It comes before any word that sets a task.
    Telling,
    /// It is in a sentence that gives a graph.
    OfGraph,
    /// It is what "you are given", or a whole sentence.
    Given,
}

impl Reading {
    pub fn read_story(&mut self, sentence: &Sentence, is_output: bool) {
        let tokens = &sentence.tokens;
        let mut clauses = tokens.split(|token| token.word == "but");
        let known = KNOWN.longest(tokens, 0);
        let is_only_told = known.is_some_and(|known| !mentions(&LIMITING, &tokens[known.end..]));
        if !is_only_told
            && clauses.any(|clause| mentions(&GUARANTEE, clause) && !mentions(&IMPLIED, clause))
        {
            // A promise that the input section repeats is read there.
            if !self.sentences.contains(&sentence.text) {
                self.read(sentence, false);
            }
            return;
        }
        if is_output || self.sentences.len() > MOST_SENTENCES || tokens.len() > LONGEST_SENTENCE {
            return;
        }
        self.sentences.push(sentence.text.clone());
        let task = (0..tokens.len()).find(|&at| TASK.longest(tokens, at).is_some());
        let telling = &tokens[..task.unwrap_or(tokens.len())];
        let given =
            (0..telling.len()).find_map(|at| GIVING.longest(telling, at)).map(|verb| verb.end);
        if mentions(&RARE, telling) {
            self.unread.push(self.sentences.len() - 1);
        }
        let (mut start, mut at, mut run) = (0, 0, Vec::new());
        while at < tokens.len() {
            let phrase = phrase_at(tokens, at);
            let is_unknown =
                phrase.is_none() && !["(", ")", "with"].contains(&tokens[at].word.as_str());
            let (meanings, next) = phrase.unwrap_or((Vec::new(), at + 1));
            run.extend(meanings);
            at = next;
            if is_unknown || at == tokens.len() {
                let is_whole = start == 0 && !is_unknown && task.is_none();
                let standing = match given {
                    _ if is_whole => Standing::Given,
                    Some(given) if (start..at).contains(&given) => Standing::Given,
                    Some(_) if start < telling.len() && mentions(&GRAPH, telling) => {
                        Standing::OfGraph
                    }
                    _ if start < telling.len() => Standing::Telling,
                    _ => Standing::Anywhere,
                };
                self.suggest(&std::mem::take(&mut run), standing);
                start = at;
            }
        }
    }

    /// In "at least one empty cell", a word stands for the character that the story pairs it with.
    pub fn look_up_cells(&mut self, story: &[Sentence]) {
        for fact in &mut self.facts {
            let Claim::Count(word, _) = &mut fact.claim else { continue };
            let clauses = story.iter().flat_map(|sentence| {
                sentence
                    .tokens
                    .split(|token| ["and", ";", "otherwise"].contains(&token.word.as_str()))
            });
            let telling = clauses
                .filter(|clause| word.len() > 1 && clause.iter().any(|token| token.word == *word));
            let mut symbols: Vec<&String> = telling
                .flatten()
                .filter(|token| token.is_quoted)
                .map(|token| &token.text)
                .collect();
            symbols.dedup();
            if let [symbol] = symbols[..] {
                *word = symbol.clone();
            }
        }
    }

    /// The names of values of the input that the meaning has.
    fn named_by(&self, meaning: &Meaning) -> Option<Subject> {
        let names = match meaning {
            Meaning::Step(Step::Names(names)) | Meaning::Subject(Subject::Terms(names)) => names,
            Meaning::Claim(Claim::Formula(chains)) => &chains[0].groups[0],
            _ => return None,
        };
        let is_declared =
            |node: &Node| element(node).is_some_and(|(name, _)| self.description.declares(name));
        names.iter().all(is_declared).then(|| Subject::Terms(names.clone()))
    }

    /// The meanings are those of phrases that follow one another.
    fn suggest(&mut self, meanings: &[Meaning], standing: Standing) {
        let is_doubtful =
            |meaning: &Meaning| matches!(meaning, Meaning::Mood(Mood::Allowed) | Meaning::Scope(_));
        for (at, meaning) in
            meanings.iter().enumerate().take_while(|(_, meaning)| !is_doubtful(meaning))
        {
            let Meaning::Claim(claim) = meaning else { continue };
            let is_denied = meanings[..at].last() == Some(&Meaning::Mood(Mood::Denied));
            // An adjective stands before its name, and a predicate after it.
            let noun = meanings[at + 1..]
                .iter()
                .take_while(|next| !matches!(next, Meaning::Step(Step::Item(_))));
            let named = noun
                .clone()
                .chain(meanings[..at].iter().rev())
                .find_map(|other| self.named_by(other));
            // "There is a unique integer z" is about something else.
            let is_of_a_stranger = noun.clone().any(|next| {
                matches!(next, Meaning::Step(Step::Names(names)) if names[0].as_name().is_some())
            });
            if named.is_none() && is_of_a_stranger && matches!(claim, Claim::Distinct) {
                continue;
            }
            let is_given = standing == Standing::Given && !is_denied;
            let subject = match claim {
                Claim::Formula(_) | Claim::Graph(Property::Directed) => None,
                Claim::Graph(Property::Parents) => continue,
                Claim::Graph(_) if standing >= Standing::OfGraph || is_denied => None,
                Claim::Among(symbols)
                    if symbols.len() > 1 && symbols.iter().all(|symbol| symbol.len() == 1) =>
                {
                    named.or(Some(Subject::The(Noun::String)))
                }
                Claim::Remainder(..) if is_given && named.is_some() => named,
                Claim::Graph(_) => continue,
                _ if standing >= Standing::Telling
                    && !is_denied
                    && is_worth_suggesting(meaning) =>
                {
                    named.or(Some(Subject::The(Noun::Array)))
                }
                _ => continue,
            };
            let is_hinted = !is_given && subject.is_some() && is_worth_suggesting(meaning);
            let (claim, sentence) = (claim.clone(), self.sentences.len() - 1);
            if self.facts.iter().filter(|fact| fact.is_suggested).count() < MOST_SUGGESTIONS {
                self.facts.push(Fact {
                    subject,
                    claim,
                    is_denied,
                    is_suggested: true,
                    is_hinted,
                    sentence,
                    ..Fact::default()
                });
            }
        }
    }
}
