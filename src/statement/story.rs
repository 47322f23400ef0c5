//! What the story, the notes and the output section say of the given input.

use std::sync::LazyLock;

use super::facts::{Claim, Fact, Meaning, Mood, Noun, Property, Step, Subject};
use super::pattern::Pattern;
use super::phrases::{mentions, phrase_at};
use super::reader::{Reading, is_worth_suggesting};
use super::terms::element;
use super::tokens::{Sentence, Token};
use crate::spec::Node;

/// A longer story is searched for guarantees alone.
const MOST_SENTENCES: usize = 200;
static GUARANTEE: LazyLock<Pattern> = LazyLock::new(|| Pattern::new("<guarantee>"));
/// What the limits imply is no further promise.
static IMPLIED: LazyLock<Pattern> = LazyLock::new(|| {
    Pattern::new(
        "constraints [guarantee | of this problem] | under [these | the | given] | [whether | if] it is guaranteed | not <guarantee> | can be [shown | proved | proven]",
    )
});
static GIVING: LazyLock<Pattern> = LazyLock::new(|| Pattern::new("<giving>"));
static TASK: LazyLock<Pattern> = LazyLock::new(|| Pattern::new("<task>"));
static RARE: LazyLock<Pattern> = LazyLock::new(|| {
    Pattern::new(
        "given [a | an | <unused>] <word>? [convex | bipartite | cactus | forest | planar | tournament]",
    )
});
static GRAPH: LazyLock<Pattern> = LazyLock::new(|| Pattern::new("<graph> | tree"));

impl Reading {
    pub fn read_story(&mut self, sentence: &Sentence, is_output: bool) {
        let tokens = &sentence.tokens;
        if mentions(&GUARANTEE, tokens) && !mentions(&IMPLIED, tokens) {
            // A promise that the input section repeats is read there.
            if !self.sentences.contains(&sentence.text) {
                self.read(sentence, false);
            }
            return;
        }
        if is_output || self.sentences.len() > MOST_SENTENCES {
            return;
        }
        self.sentences.push(sentence.text.clone());
        let end = (0..tokens.len())
            .find(|&at| TASK.longest(tokens, at).is_some())
            .unwrap_or(tokens.len());
        let is_giving = mentions(&GIVING, &tokens[..end]);
        if is_giving && mentions(&RARE, &tokens[..end]) {
            self.unread.push(self.sentences.len() - 1);
        }
        let (mut at, mut run) = (0, Vec::new());
        while at < tokens.len() {
            let (meanings, next) = phrase_at(tokens, at)
                .map_or((None, at + 1), |(meanings, end)| (Some(meanings), end));
            let is_end = meanings.is_none()
                && !["(", ")", "of", "with"].contains(&tokens[at].word.as_str())
                || next == tokens.len();
            run.extend(meanings.into_iter().flatten());
            if is_end {
                self.suggest(std::mem::take(&mut run), is_giving && at <= end, &tokens[..end]);
            }
            at = next;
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

    /// The meanings are those of phrases that follow one another.
    fn suggest(&mut self, meanings: Vec<Meaning>, is_given: bool, sentence: &[Token]) {
        let names = meanings.iter().filter_map(|meaning| match meaning {
            Meaning::Step(Step::Names(names)) | Meaning::Subject(Subject::Terms(names)) => {
                Some(names.clone())
            }
            Meaning::Claim(Claim::Formula(chains)) => Some(chains[0].groups[0].clone()),
            _ => None,
        });
        let is_declared =
            |node: &Node| element(node).is_some_and(|(name, _)| self.description.declares(name));
        let named = names.into_iter().find(|names| names.iter().all(is_declared));
        let mut is_denied = false;
        for meaning in &meanings {
            let was_denied =
                std::mem::replace(&mut is_denied, *meaning == Meaning::Mood(Mood::Denied));
            let Meaning::Claim(claim) = meaning else {
                if *meaning == Meaning::Mood(Mood::Allowed) {
                    return;
                }
                continue;
            };
            let subject = match claim {
                Claim::Formula(_) => None,
                Claim::Graph(Property::Directed) => None,
                Claim::Graph(_) if is_given && mentions(&GRAPH, sentence) || was_denied => None,
                Claim::Among(symbols)
                    if symbols.len() > 1 && symbols.iter().all(|symbol| symbol.len() == 1) =>
                {
                    Some(named.clone().map_or(Subject::The(Noun::String), Subject::Terms))
                }
                _ if is_given
                    && !was_denied
                    && is_worth_suggesting(meaning)
                    && !matches!(claim, Claim::Graph(_)) =>
                {
                    Some(named.clone().map_or(Subject::The(Noun::Array), Subject::Terms))
                }
                _ => continue,
            };
            let (claim, sentence) = (claim.clone(), self.sentences.len() - 1);
            let (scopes, conditions) = (Vec::new(), Vec::new());
            self.facts.push(Fact {
                subject,
                claim,
                is_denied: was_denied,
                scopes,
                conditions,
                is_suggested: true,
                sentence,
                items_before: None,
            });
        }
    }
}
