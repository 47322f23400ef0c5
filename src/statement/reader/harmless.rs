//! A second look at a sentence that was not read: it may promise nothing, or say one thing twice.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use super::Reading;
use crate::spec::Node;
use crate::statement::facts::Step;
use crate::statement::pattern::Pattern;
use crate::statement::phrases::{class, mentions};
use crate::statement::terms::element;
use crate::statement::tokens::Token;

static ANNOUNCEMENT: LazyLock<Pattern> =
    class!("<start> <announcing>* [<case> | tests | a test] <announcing>* <end>");
static DESCRIPTIONS: LazyLock<Pattern> = class!("<descriptions>");
static REMARK: LazyLock<Pattern> = class!(
    "<start> the? pretests | <start> the [value | values] <names> <describes> the [length | lengths] of
    | <start> all <word>? <numbers> [in <input>]? [,? [except for? | other than] <names> ,?]? are integers <end>"
);
static WIDE_TYPE: LazyLock<Pattern> =
    class!("[use | using | not fit] <any>* [<number> —? bit | long long | long integer | % lld]");
static MEANING: LazyLock<Pattern> = class!(
    "[<ith> | <name>] <any>* <describes> the | <symbol> <word>* <describes> | <start> otherwise
    | [is | equals | equal to | will be | =] an? <symbol> ,? [if | when]
    | if [it | <name> | the? <any>? <any>? <letters> <any>*] [is | equals | equal to | =] <symbol> ![<word> &<counted>]
    | <start> the <word> <any>* [is | equals] [equal? to]? <name> <end>"
);
static LIMITING: LazyLock<Pattern> = class!(
    "<promise> | <restriction> | \\< | ≤ | ≠ | ≥ | > | only | must | no | same | than | sum | total | length | lines | <counted> <names> , <name>"
);
static PROMISING: LazyLock<Pattern> =
    class!("<guarantee> | <promise> | <chain> | exceed | odd | even");
static RESTATING: LazyLock<Pattern> =
    class!("[, | ; | \\(] [ie | that is | in other words | #so [[it | which] means that | so]] ,?");
static FURTHER: LazyLock<Pattern> = class!("<guarantee> | , and | and that | ; | also");

impl Reading {
    /// False if the sentence stays unread.
    pub(super) fn account_for(&mut self, tokens: &[Token], is_input: bool) -> bool {
        let (description, facts) = (self.description.clone(), self.facts.len());
        let rewind = |reading: &mut Self| {
            reading.description = description.clone();
            reading.facts.truncate(facts);
        };
        let has_new_values = |reading: &Self| {
            reading.description.items[description.items.len()..].iter().any(|item| !item.is_vague)
        };
        let is_announcement = is_input && mentions(&ANNOUNCEMENT, tokens);
        // "The next t lines describe the cases" has no rows of its own.
        let is_vague =
            is_announcement && description.lines.len() == 1 && mentions(&DESCRIPTIONS, tokens);
        if !is_vague && self.read_tokens(tokens, is_input) {
            return true;
        }
        let has_values = has_new_values(self);
        for wording in wordings(tokens, has_values) {
            rewind(self);
            let is_read = self.read_tokens(&wording, is_input) && self.facts.len() > facts;
            if is_read && has_values == has_new_values(self) {
                return true;
            }
        }
        rewind(self);
        if is_announcement {
            return self.description.take(Step::Case, self.sentences.len() - 1);
        }
        // The last reading only puts back what the first one could use.
        !has_values && promises_nothing(tokens, self, is_input)
            || self.read_tokens(tokens, is_input)
    }
}

/// Whether the sentence only gives advice on types, or says what an element of the input stands for.
fn promises_nothing(tokens: &[Token], reading: &Reading, is_input: bool) -> bool {
    let terms = tokens.iter().filter_map(|token| token.term.as_ref());
    let values = terms
        .filter(|term| element(term).is_some_and(|(name, _)| reading.description.declares(name)));
    let is_general = |value: &Node| value.parts().iter().any(|index| index.as_name().is_some());
    // A single value, or a second element, may be tied to something else.
    let is_of_any_element = BTreeSet::from_iter(values.clone().map(ToString::to_string)).len() < 2
        && (values.clone().all(is_general) || tokens.iter().any(|token| token.is_quoted));
    let is_advice = mentions(&WIDE_TYPE, tokens) && !mentions(&PROMISING, tokens);
    let is_a_meaning = mentions(&MEANING, tokens) && !mentions(&LIMITING, tokens);
    mentions(&REMARK, tokens) || is_advice || is_input && is_of_any_element && is_a_meaning
}

/// Whether what follows "that is" may say more than a description of the values before it did.
pub fn may_add_a_promise(tokens: &[Token]) -> bool {
    mentions(&LIMITING, tokens)
}

/// The parts of "this, that is, that", each of which says all of it.
fn wordings(tokens: &[Token], has_values: bool) -> Vec<Vec<Token>> {
    let marker = (1..tokens.len()).find_map(|at| Some((at, RESTATING.longest(tokens, at)?)));
    let Some((start, marker)) = marker else { return Vec::new() };
    let mut depth = 0;
    let closes = |token: &Token| {
        depth += i32::from(token.word == "(") - i32::from(token.word == ")");
        depth < 0
    };
    let end = marker.end
        + tokens[marker.end..].iter().position(closes).unwrap_or(tokens.len() - marker.end);
    let (first, second) = (&tokens[..start], &tokens[marker.end..end]);
    if mentions(&FURTHER, second) || has_values && may_add_a_promise(second) {
        return Vec::new();
    }
    let after = &tokens[tokens.len().min(end + usize::from(tokens[start].word == "("))..];
    let is_one_claim = !marker.has("so") && first.iter().all(|token| token.word != "and");
    let is_sharpened = second.iter().any(|token| token.word == "strictly");
    let second = (is_one_claim && after.is_empty()).then(|| second.to_vec());
    (!is_sharpened).then(|| [first, after].concat()).into_iter().chain(second).collect()
}
