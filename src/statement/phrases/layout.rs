//! Phrases that say which lines there are, and what stands on them.

use super::{Row, nothing};
use crate::spec::Node;
use crate::statement::facts::Meaning::{self, Gloss, Step};
use crate::statement::facts::Step::{
    Blank, Case, CaseCount, Form, Item, Line, Names, Noun, Rows, Until,
};
use crate::statement::facts::{Gloss::Mute, Noun::*, Place};
use crate::statement::page;
use crate::statement::pattern::Found;
use crate::statement::terms::Run;
use crate::statement::tokens::tokens;

/// The steps into a case, over rows and onto a line, as far as the phrase has them.
fn steps(found: &Found) -> Vec<Meaning> {
    let places = [
        ("block", Place::InBlock),
        ("row", Place::Row),
        ("first", Place::First),
        ("next", Place::Next),
    ];
    let line = places.into_iter().find(|(tag, _)| found.has(tag)).map(|(_, place)| Line(place));
    let steps = [found.has("case").then_some(Case), found.terms.first().cloned().map(Rows), line];
    steps.into_iter().flatten().map(Step).collect()
}

/// A count with an index belongs to a row, which its values go on with.
fn continuation(found: &Found) -> Vec<Meaning> {
    let count = &found.terms[0];
    let place = if count.as_element().is_some_and(|(_, indices)| !indices.is_empty()) {
        Place::Same
    } else {
        Place::Next
    };
    vec![Step(Line(place)), Step(Item(Some(count.clone())))]
}

/// `1 l r`, or the same in quotes.
fn form(found: &Found) -> Vec<Meaning> {
    let (keyword, rest) = found.symbols[0].split_once(' ').unwrap_or((&found.symbols[0], ""));
    let quoted = tokens(&page::Line::of_formula(rest)).1.into_iter().filter_map(|token| token.term);
    vec![Step(Form(keyword.to_owned())), Step(Names(quoted.chain(found.terms.clone()).collect()))]
}

/// USACO's `Lines 2..N+1:`.
fn numbered(found: &Found) -> Vec<Meaning> {
    let count = found
        .terms
        .first()
        .and_then(Run::of)
        .and_then(|lines| Some(lines.last.plus(1 - lines.first.as_number()?)));
    steps(&Found { terms: Vec::from_iter(count), ..found.clone() })
}

fn ending(found: &Found) -> Vec<Meaning> {
    let zeros = [("twice", "0 0"), ("once", "0")].into_iter().find(|(tag, _)| found.has(tag));
    let line = zeros.map_or(found.symbols.join(" "), |(_, line)| line.to_owned());
    vec![Step(Until((!line.is_empty()).then_some(line)))]
}

fn noun(found: &Found) -> Vec<Meaning> {
    let nouns = [("array", Array), ("string", String), ("character", Character)];
    vec![Step(Noun(
        nouns.into_iter().find(|(tag, _)| found.has(tag)).map_or(Number, |(_, noun)| noun),
    ))]
}

#[rustfmt::skip]
pub const ROWS: &[Row] = &[
    Row("[in | on]? [the | a]? [#first <first> | #next <ordinal>] input? [<line> | &<contains>] [[of | in | for] [<input> | #case <each-case> | #block [each | the | a] !input <word> <word>? &<contains>]]?
        [<holds> | ,? <given> | is | with | ,]?",
        "The first line of each test case contains", "the first lines", steps),
    Row("[<given> | <contains>] #next [a | one | another | a single] line [<contains> | with | of | that <contains>]",
        "follows a line containing", "follows a line", steps),
    Row("[in | on]? [each | every | the? <ith>]? [[one | next? line]? of | among | next? line [in | from]]? the? <next>? <term> <next>? input? [lines | [rows | line] &<contains> | <query> &[follow | follows]]
        [[of | in] [<input> | #case <each-case>]]? [follow | follows]? [#row [,? each? line? [<holds> | with] | is &a | ,? <given> | of | with]]?",
        "Each of the next n-1 lines contains", "each of the lines", steps),
    Row("[<given> | <contains> | <then> ,?] &[<unused> <next>? lines]", "Then ‖ n lines", "Then ‖ n roads", nothing),
    Row("[in | on]? [each | every | the? <ith>] [[line | one] [of [them | which | these <unused>? lines]]? | of [them | which | these | those | [these | those | the | such] <unused>? lines]
        | <query> | <word>? description | row | such line] #row [<holds> | ,? <given> | with] | [in | on]? [each | every | the <ith>] #row line is | each #row [containing | with | consisting of | contains]",
        "The i-th of them contains", "the i-th city has", steps),
    Row("[[the <ith> | each | one | the &<query>] [#case #first <case> | #row <word>] | <start> #row <word> <unused>] is [given | described | represented | written | denoted | characterized] [[on | by] [a | one] [new | separate | single]? line]? [as | by | with | <contains>]",
        "the i-th offer is described by", "the i-th offer is given", steps),
    Row("the? <next>? <unused> lines [<contains> | describe] <descriptions>? the? #case <case> | [<given> | <then> ,?]? <descriptions>? the? <unused>? #case <case> descriptions? [follow | follows | are described]
        | [<given> | this is followed by | the following describes] <descriptions>? the? <unused>? #case <case> | #case [each | one] [one | <case>] is [given | described] [in | on | by] <unused> lines",
        "Next 2T lines contain test cases", "next 2T lines contain cities", steps),
    Row("<start> [#next line <unused> | #row line <name> | #row lines <range>] [: | <contains>]", "Lines 2..N+1:", "Lines 2 and 3:", numbered),
    Row("the? input [ends | is terminated] [with | by] [a line [<contains> | with | of] [<phrase> | <quoted> | <literal> <literal>* | #twice two zeros | #once a single zero] | the? end of file | eof]
        [,? which [should | must | is] not to? be? processed]? | [<input> <contains> several lines and is terminated by | until] the? end of [file | input]",
        "The input ends with a line containing 0 0", "the input ends with a line", ending),
    Row("[for | in] #case <each-case> [, | :]? | for #case #first <each-case> ,? &[[a single? | an | <unused>] <counted>] | #case <each-case> &[<contains> <unused> lines]", "For each test case,", "for some test cases", steps),
    Row("#case <each-case> [<contains> | is [given | specified] [as | by | on | in] | is | [starts | begins] with] #first [[a | one | a single | the only] [line | string &containing] [<contains> | with | of | that <contains>]?]?
        ![several | multiple | <unused> lines | given | preceded | in | as | described]",
        "Each test case consists of one line containing", "each test case contains ‖ several lines", steps),
    Row("<input> <holds> #first [[a | one | a single] line [<contains> | with | of | ,]?]? ![several | multiple | <unused> [lines | <case>] | one or more]
        | <start> #case #first the description <contains> &[[a | an | <unused>] <counted>] | <start> #next [you are given | this is followed by | line <contains>] | for each <query> ,? #row you are given | <then> ,? <given>? #next &[[a | an | <unused>] <counted>]",
        "The input consists of a single line with", "the input consists of ‖ several cases", steps),
    Row("<start> <then> ,? <name> &<counted>", "Then k_i ‖ integers", "Then k ‖ lines", continuation),
    Row("#case <each-case> ,? <unused>? [\\( <chain> \\)]? ,? [is | has | looks] [given | described]? [in | as | like]? [the following [format | form] | the [format | form] | follows | this]",
        "Each test case is given in the following format", "each test case is long", steps),
    Row("[the | a]? [<spaced> | single]? [number | count | amount] of [<case> | tests]",
        "the number of test cases", "the number of tested cases", |_| vec![Step(CaseCount)]),
    Row("[each <case> is [preceded | separated] by | there is] an? [empty | blank] line [before each <case>]? | an [empty | blank] line <word>* before each <case>
        | before each <case> ,? there is an? [empty | blank] line | the first line of each <case> is [empty | blank] | [<case> | they] are separated by an? [empty | blank] [line | lines]",
        "There is an empty line before each test case", "there is no empty line", |_| vec![Step(Case), Step(Blank)]),
    Row("<start> [<quoted> | &<number> <literal> | [<literal> | <sign>] <name>] <name>* &[— | : | ,? \\( | ,? or? <end>] | <start> <lowercase> <name>* &[— | : | \\( | <end>] | [is? either | ,? or | , | format | form | <start>] :? <phrase> <name>*",
        "1 l r ‖ — add", "1 ≤ l", form),
    Row("[[, and? | and] then? | ,? [followed by | and then | then]]? [the? exactly? <term> [or <unused>]? | a [couple | pair] of #pair] [&<counted> | &<names> #pair]",
        "and n ‖ distinct integers", "n ‖ cities",
        |found| vec![Step(Item(Some(found.terms.first().cloned().unwrap_or(Node::number(2)))))]),
    Row("[[, and | and | ,? followed by | and then] [a | an | the] | a | an | &single | the only] single? &[<adjective>* [<numbers> !of | <strings> | <letters>
        | <arrays> | permutation | digit] | length <unused>]",
        "and a ‖ string", "and the ‖ number of", |_| vec![Step(Item(None))]),
    Row("<numbers> !of | natural | whole | は整数 | は整数である | #array <arrays> [of &<counted>]? | #string <strings> | #character <letters>", "integers", "cities", noun),
    Row("[the | their]? [descriptions | description] [of [the | each]? <unused>? <word>]? [follows | follow | [is | are] [given | as follows] below?]
        | <given> [the | their]? [descriptions | description] [of [the | each]? <unused>? <word>]? | the <next> lines [contain | describe] <word>* <unused>? <word>* <end>
        | there are <number> [types | kinds] of <query> | [a | an] <query> [in | of] one of the? following? <number>? [forms | formats | types]",
        "The description of the queries follows", "the description is short", nothing),
    Row("[each test | <input>] <contains> [multiple | several | one or more | <unused>] independent? [<case> | tests] | there are [multiple | several] <case>",
        "Each test contains multiple test cases", "each test contains at most 5 test cases", nothing),
    Row("[<input> | it | each <word> <unused>? | each | each of the <unused> lines | the first line [of <input>]? | and]? [is | are | has | looks]? [given | described]?
        [from standard input]? [in | as | of]? [one of]? [[the following | the | this | these] <unused>? [following]? [format | formats | form | forms | types | kinds] | as follows | like this | these]
        [from standard input | below]? ![: <phrase> | <phrase>] | <input> is given from standard input | the first line of <input> is <end>",
        "The input is given from Standard Input in the following format", "in the following order", nothing),
    Row("the [first | second] of [these lines | them] | and so on", "The first of these lines", "the first of all", |_| vec![Gloss(Mute)]),
    Row("<spaced> | [[all | the] <numbers> [[in | on] [the | a | each] [line | lines]]? are | ,]? [separated | divided] [by | with] [a | single | a single | exactly? one]? [space | spaces | whitespace] | [one | each] [per | on each | on a separate | on its own] line | on [a single | one] line | [is | are] [given | written] <end> | <number> lines per <case>",
        "separated by single spaces", "separated by commas", nothing),
];
