//! Phrases that give a claim its subject, mood and scope, and those that promise nothing.

use super::{Row, nothing};
use crate::spec::{Node, Relation};
use crate::statement::chain::Chain;
use crate::statement::facts::Meaning::{self, Break, Restatement};
use crate::statement::facts::{Claim, Gloss, Mood, Noun, Position, Scope, Step, Subject};
use crate::statement::pattern::Found;
use crate::statement::terms::Run;

pub fn keywords(found: &Found) -> Vec<String> {
    let ordinals =
        found.tags.iter().filter(|tag| tag.parse::<u8>().is_ok()).map(|tag| (*tag).to_owned());
    found.symbols.iter().cloned().chain(ordinals).collect()
}

/// The names if there are any, or else what the noun stands for; and then its length or sum.
fn subject(found: &Found) -> Vec<Meaning> {
    let nouns = [
        ("array", Noun::Array),
        ("string", Noun::String),
        ("character", Noun::Character),
        ("pair", Noun::Pair),
    ];
    let noun =
        nouns.into_iter().find(|(tag, _)| found.has(tag)).map_or(Noun::Number, |(_, noun)| noun);
    let subject = match () {
        () if !found.terms.is_empty() => Subject::Terms(found.terms.clone()),
        () if found.has("input") => Subject::Everything,
        () if found.has("latest") => Subject::Latest,
        () if found.has("every") => Subject::Every(noun),
        () => Subject::The(noun),
    };
    if found.has("sums") {
        let sum =
            |term: &Node| Subject::Measure("sum", Box::new(Subject::Terms(vec![term.clone()])));
        return found.terms.iter().map(sum).map(Meaning::Subject).collect();
    }
    let measures = ["|", "sum", "product"]
        .into_iter()
        .filter(|measure| found.has(if *measure == "|" { "length" } else { measure }));
    vec![Meaning::Subject(
        measures.fold(subject, |subject, measure| Subject::Measure(measure, Box::new(subject))),
    )]
}

/// The last term is the length of the others.
fn length_of(found: &Found) -> Vec<Meaning> {
    let mut names = found.terms.clone();
    let length = names.pop().map(|length| (Relation::Equal, length));
    let subject = Subject::Measure("|", Box::new(Subject::Terms(names)));
    vec![Meaning::Subject(subject), Meaning::Claim(Claim::Compare(Vec::from_iter(length)))]
}

fn characters(found: &Found) -> Vec<Meaning> {
    let string = found
        .terms
        .first()
        .map_or(Subject::The(Noun::String), |name| Subject::Terms(vec![name.clone()]));
    let position = |tag: &&str| {
        tag.parse()
            .map_or(if *tag == "last" { Position::Last } else { Position::Any }, Position::At)
    };
    let positions = found.tags.iter().filter(|tag| **tag != "on").map(position).collect();
    let from =
        found.has("on").then(|| Chain::of(Node::number(2), Relation::AtMost, Node::name("i")));
    let guard = from.map(|from| Meaning::Claim(Claim::Formula(vec![from])));
    guard
        .into_iter()
        .chain([Meaning::Subject(Subject::Characters(Box::new(string), positions))])
        .collect()
}

fn range_of_index(found: &Found) -> Vec<Meaning> {
    let ends = Run::of(&found.terms[1])
        .map_or([Node::name("?"), Node::name("?")], |run| [run.first, run.last]);
    let [first, last] = ends.map(|end| vec![end]);
    let chain = Chain {
        groups: vec![first, vec![found.terms[0].clone()], last],
        relations: vec![Relation::AtMost; 2],
    };
    vec![Meaning::Claim(Claim::Formula(vec![chain]))]
}

fn mood(mood: Mood) -> Vec<Meaning> {
    vec![Meaning::Mood(mood)]
}

fn scope(scope: Scope) -> Vec<Meaning> {
    vec![Meaning::Scope(scope)]
}

fn mute(_: &Found) -> Vec<Meaning> {
    vec![Meaning::Gloss(Gloss::Mute)]
}

#[rustfmt::skip]
pub const ROWS: &[Row] = &[
    // Subjects.
    Row("[all | each | every | both]? of? the? given? [[<numbers> | <letters>] [of | in] [each of]? the?]? [<arrays> | <strings> | <numbers> | pairs | points | matrix | grid]? <names> values? [— &<verb>]? &[<verb> | \\( <chain> \\) [<verb> | in the <ith>] | <relation>]",
        "all elements of the array a ‖ are", "all elements of a ‖ that", subject),
    Row("[#every [all | each | every | both] of?]? [the | these | this | #latest their]? given? [#input [input | inputs] <numbers>? | [<numbers> | #character <letters>]
        [[of | in] [the | each | this] [#array <arrays> | #string <strings> | grid | matrix] | given? in #input <input>]? | #array <arrays> | #pair <pairs> | #string <strings>] &[only? <verb> | <relation>]
        | #latest [all the? | the] !<case> !tests !<edges> !<numbers> !<pairs> !<strings> !<letters> <word> [of the <word>]? &[are pairwise? [distinct | different]]
        | #latest this [number | integer] &<verb> | #string [the | this] <word> &[consists only? of only? [<lower> | <upper>]]",
        "Both arrays ‖ are", "both players ‖ are", subject),
    Row("the [<position> [and the? <position>]? | #any <ith> | #any #on second and subsequent] <letters> [of <name>]? &<verb>", "The first character of S ‖ is", "the first two characters of S ‖ are", characters),
    Row("#latest [they | it | all of them | each of them | each [<word> of | of] which | every one of which | all of which | each of these <word> | where each <word> | each] &[<verb> | being | <bound>]",
        "each of which ‖ is", "some of them ‖ are", subject),
    Row("[none | neither] of [them | which]", "none of them", "some of them", |_| vec![Meaning::Subject(Subject::Latest), Meaning::Mood(Mood::Denied)]),
    Row("[the | its | their]? [#sum [total? sum of the? | total | combined]]? <strings>? #length [length | lengths] [of [all | each]? [the | this | these | those]? given? [#string <strings> <names>? | lines? <names>] | #latest]
        &[<verb> | <relation> | and the? [sum | length | total] | over | across | in | for]",
        "The total length of all strings ‖ is", "the length of the road ‖ is", subject),
    Row("the [length | lengths] of [the? <strings>]? <names> [is | are both?] <term> <end>", "The length of S is 2N", "the length of S is N or more", length_of),
    Row("the? #sum total? sum of the? <strings>? lengths &<unused> <term>", "the sum of string lengths |s|", "the sum of string lengths", subject),
    Row("the? [#sum total? sum | #product product] of [all? the? [<numbers> of?]? <names> values? | all? the? <numbers> [of the <arrays>]? | #latest them]
        | the #sums sums of <names> | the #sum [sum | total] <name> &[over | across | in | for]",
        "the sum of values of n", "the sum of squares of n", subject),
    Row("[the | these]? [given | input | resulting]? [<graph> <unused>? | <edges>] [given]? [in <input>]? &[<verb> | <describes>] | [in the given?]? <graph>", "The given graph ‖ is", "the given grid ‖ is", nothing),
    Row("<names>", "n, m and k", "n or m", |found| vec![Meaning::Step(Step::Names(found.terms.clone()))]),
    // Moods.
    Row("[it is | it will be | you are]? [also | additionally]? <guarantee> [to be | ,? that | to]? | you <guarantee> | <start> assume that | [additional | extra] [constraint | constraints] [on <input>]?",
        "It is guaranteed that", "it is likely that", |_| mood(Mood::Guaranteed)),
    Row("[[does | do | will | must | may | should]? not | cannot | can not | never | neither !of | nor] ![be? [all | both | each | every]]", "must not", "not ‖ all", |_| mood(Mood::Denied)),
    Row("[may | might] ![not | never | only | be [at [most | least] | up to | either | <symbol> or]] | [may | might] not [be [distinct | different | unique | sorted | connected] | fit | be <end>]
        | [may | might | can | could] exceed | [can | could] also? [contain | have | repeat | coincide | appear | occur | intersect | overlap | be [located? at the same | equal | different | the same | negative | empty | zero | any | large | multiple | repeated | <feature>]] | need not | [does | do] not [have | need] to | not [necessarily | guaranteed | always]
        | it is [possible | acceptable | allowed] [that | for] | possibly | are [allowed | possible] <end> | <feature> [<or> <feature>]* &[are | may | can] | in [no particular | any | arbitrary] order",
        "need not", "can ‖ only be", |_| mood(Mood::Allowed)),
    Row("there [is | are] no [additional | other | further]? [limit | limits | constraint | constraints | bound | bounds | restriction | restrictions | guarantee] | [is | are] [not [bounded | limited | constrained] | unbounded]",
        "there is no limit", "there is a limit", |_| mood(Mood::Allowed)),
    // Scopes.
    Row("[over | across | for | in | among | of | on | from] [[[all [of? the]? | the] <unused>?]? [<case> | tests | input sets] | all the? <word> &<relation>] [[in | of] [<input> | a test | each test]]? | [in | for] [one | a single | each] [input? file | input | test !case]",
        "over all test cases", "over some test cases", |_| scope(Scope::AllCases)),
    Row("[within | in] [a | each | one | every | the same] [line | row]", "within a line", "within a column", |_| scope(Scope::EachRow)),
    Row("in absolute value | by absolute value", "in absolute value", "in value", |_| scope(Scope::Absolute)),
    Row("[in | for] [a | an | each | every | all | the]? <of-type>", "In a type 1 query", "after a type 1 query", |found| scope(Scope::Forms(keywords(found)))),
    Row("[in | for] [at least | tests worth]? <unused> % | [in | for]? the? [subtask | subtasks] | for [<unused> points | partial | tests worth]
        | <start> [inputs | tests | test cases] &<number>", "In 30% ‖ of the tests", "in all tests", |_| scope(Scope::Subtask)),
    Row("[if | when | whenever | for [each | every | all] <unused> such that] &<chain>", "if ‖ i ≠ j", "if ‖ it rains", |_| scope(Scope::Condition)),
    Row("⟹ | \\\\to &<chain>", "⟹", "⟺", |_| scope(Scope::Consequence)),
    Row("for [all | each | every]? <name> = <range>", "for each i = 2, 3, …, n", "for i = 1", range_of_index),
    Row("[for | in] [each | every | all | both] [<query> | cases] | over all &<chain> | for [all | each | every | any]? [integer | integers | possible? [pair | pairs] of?]? [<unused> [, <unused> | and <unused>]? ![<compared> | <word> &<any> !such] | &<chain>]",
        "for every i", "for some i", nothing),
    Row("; | , and | ,? [but | however | though | although]", ", but", "or", |_| vec![Break]),
    Row("<start> \\(? [in other words | that is | ie]", "In other words", "in other cases", |_| vec![Restatement]),
    // Descriptions.
    Row("[— | :]? [<describes> | is | are | is? [equal | equals] to?]? [the | its | their]? [total | initial | maximum | minimum | required]? [number | numbers | length | size | amount | count] of !<case> !tests",
        "— the number of", "a number", mute),
    Row("<name> = <symbol> <describes> | [<name> | the <ith>? [<letters> | <numbers>] [[of | in | on | and] [the? <ith>? such? <word> | <name>]]* [\\( <chain> \\)]?] is [equal to]? <symbol> ,? [if | when] !<chain>",
        "a_i = 0 means", "a_i = 0 if ‖ i = 1", |_| vec![Meaning::Gloss(Gloss::Plain)]),
    Row("<describes> | — ![<unused> <counted> | <chain>] | [is | are | equals | is? [equal | equals] to] the !same !only | if and only if", "denoting", "is the ‖ same", |_| vec![Meaning::Gloss(Gloss::Plain)]),
    Row("[the | its | their | his | her] &<word> | <numbers> of", "the ‖ heights", "some ‖ heights", |_| vec![Meaning::Gloss(Gloss::Apposition)]),
    Row("<start> [for example | for instance | see | please? note that [the answer | you should] | to [hack | make a hack] | [note that]? in? hacks | the input is [large | big | huge] | [please ,?]? do not [use | write] the? % | it is [preferred | recommended | preffered] to use]
        | it can be [shown | proved | proven] | under [these | the given] constraints | constraints guarantee", "For example", "for instances", |_| vec![Meaning::Gloss(Gloss::Remark)]),
    Row("<term> [is | <describes>] the length of [the? <strings>]? <name> .? &\\)", "|S| is the length of S ‖ )", "n is the length of S", nothing),
    Row("[the? <word> | they] [are | is] [numbered | indexed | labeled | labelled] ![<any>* <extreme>]", "The cities are numbered", "the cities are connected", mute),
    Row("入力は次の形式で与えられる | 入力は以下の形式で標準入力から与えられる | 入力は全て整数 | 入力はすべて整数 | 入力は全て整数である | 入力はすべて整数である | 入力される値は全て整数 | 入力される値はすべて整数", "入力は全て整数", "入力は全て偶数", nothing),
    Row(", | . | : | { | } | or <end> | and | that | which | where | here | is | are | be | will | must | should | can | may | a | an | all | each | both | also | such that | satisfying | satisfies | satisfy | holds
        | respectively | the? <ith> [<numbers> | of them] [[in | on | of] the? <ith> [line | row]]? is &<name> | being | indeed | ie | and nothing else | in the <ith> [row | line] and the? <ith> column | in [this | that] order | inclusive | please? note that? | beware | [pay attention | be careful] | more? formally | additionally | moreover | furthermore | similarly | in addition
        | specifically | namely | if &[\\( <unused> ≠ <unused> \\) <end>] | of the same length <end> | <then> | more | only &<any>",
        "such that", "unless", nothing),
];
