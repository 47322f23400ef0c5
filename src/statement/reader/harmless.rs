//! A second look at a sentence that was not read: it may promise nothing, or say one thing twice.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use super::Reading;
use crate::statement::pattern::Pattern;
use crate::statement::phrases::{class, mentions};
use crate::statement::terms::element;
use crate::statement::tokens::Token;

static ANNOUNCEMENT: LazyLock<Pattern> =
    class!("<start> <announcing>* [<case> | tests | a test] <announcing>* <end>");
static ADVICE: LazyLock<Pattern> = class!(
    "<number> —? bit [integer | integers | type] | long long | long integer | % lld | pretests
    | <start> all <word>* [<names> ,?]? <word>* are integers <end>"
);
static MEANING: LazyLock<Pattern> = class!(
    "<describes> | [is | equals | equal to | will be | =] an? <symbol> ,? [if | when] | <start> otherwise
    | if [it | <name> | the? <any>? <any>? <letters> <any>*] [is | equals | equal to | =] <symbol> ![<word> &<counted>]
    | <start> the <word> <any>* [is | equals] [equal? to]? <name> <end>"
);
static LIMITING: LazyLock<Pattern> = class!(
    "<promise> | <restriction> | \\< | ≤ | ≠ | ≥ | > | only | must | no | same | than | sum | total | length | lines | <counted> <names> , <name>"
);
static PROMISING: LazyLock<Pattern> = class!("<guarantee> | <chain> | fits | positive | negative");
static RESTATING: LazyLock<Pattern> =
    class!("[, | \\(] [ie | that is | in other words | [it | which] means that | #so so] ,?");
static FURTHER: LazyLock<Pattern> = class!("<guarantee> | , and | and that | ; | also");

pub fn announces_cases(tokens: &[Token]) -> bool {
    mentions(&ANNOUNCEMENT, tokens)
}

/// Such as advice on types, or what a character of the input stands for.
pub fn promises_nothing(tokens: &[Token], reading: &Reading, is_input: bool) -> bool {
    let terms = tokens.iter().filter_map(|token| token.term.as_ref());
    let values = terms
        .filter(|term| element(term).is_some_and(|(name, _)| reading.description.declares(name)));
    // With two values, or a single one, "if" may tie one thing to another.
    let is_of_one_element = BTreeSet::from_iter(values.clone().map(ToString::to_string)).len() < 2
        && (values.clone().all(|value| !value.parts().is_empty())
            || tokens.iter().all(|token| token.word != "if")
            || tokens.iter().any(|token| token.is_quoted));
    mentions(&ADVICE, tokens) && !mentions(&PROMISING, tokens)
        || is_input
            && is_of_one_element
            && mentions(&MEANING, tokens)
            && !mentions(&LIMITING, tokens)
}

/// The parts of "this, that is, that", each of which says all of it.
pub fn wordings(tokens: &[Token]) -> Vec<Vec<Token>> {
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
    if mentions(&FURTHER, second) {
        return Vec::new();
    }
    let after = &tokens[tokens.len().min(end + usize::from(tokens[start].word == "("))..];
    let is_one_claim = !marker.has("so") && first.iter().all(|token| token.word != "and");
    let is_sharpened = second.iter().any(|token| token.word == "strictly");
    let second = (is_one_claim && after.is_empty()).then(|| second.to_vec());
    (!is_sharpened).then(|| [first, after].concat()).into_iter().chain(second).collect()
}
