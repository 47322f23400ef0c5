//! Phrases that say something of a value.

use super::Row;
use crate::document::Op;
use crate::spec::Relation::{AtLeast, AtMost, Greater, Less};
use crate::spec::{Node, Relation, Term};
use crate::statement::facts::Claim::{self, *};
use crate::statement::facts::{Meaning, Mood, Noun, Property, Step, Subject};
use crate::statement::pattern::Found;
use crate::statement::terms::Run;
use crate::statement::tokens::relation;

#[rustfmt::skip]
const ALPHABETS: [(&str, &str); 11] = [
    ("lower", "abcdefghijklmnopqrstuvwxyz"), ("upper", "ABCDEFGHIJKLMNOPQRSTUVWXYZ"), ("digits", "0123456789"), ("bits", "01"),
    ("round", "()"), ("comparison", "<=>"), ("query", "?"), ("dot", "."), ("star", "*"), ("comma", ","), ("underscore", "_"),
];

fn claim(claim: Claim) -> Vec<Meaning> {
    vec![Meaning::Claim(claim)]
}

/// Those of a `<bound>`.
fn limits(found: &Found) -> Vec<(Relation, Node)> {
    found.tags.iter().filter_map(|tag| relation(tag)).zip(found.terms.clone()).collect()
}

fn range(found: &Found) -> Vec<Meaning> {
    let Some(Run { first, last, .. }) = Run::of(&found.terms[0]) else {
        return claim(Among(found.terms[0].parts().iter().map(Node::to_string).collect()));
    };
    claim(Compare(vec![(AtLeast, first), (AtMost, last)]))
}

fn alphabet(found: &Found) -> Vec<Meaning> {
    let named =
        ALPHABETS.iter().filter(|(tag, _)| found.has(tag)).flat_map(|(_, symbols)| symbols.chars());
    let mut symbols: Vec<String> = named.map(String::from).chain(found.symbols.clone()).collect();
    if let [first, last] = &found.symbols[..]
        && found.has("range")
    {
        let [first, last] = [first, last].map(|end| end.chars().next().unwrap_or(' '));
        symbols = (first..=last).take(100).map(String::from).collect();
    }
    let noun = found.has("noun").then_some(Meaning::Step(Step::Noun(Noun::Character)));
    let first = Term::Character(if found.has("upper") { b'A' } else { b'a' }).into();
    let limit = found
        .terms
        .first()
        .map(|count| Compare(vec![(Less, Node::binary(Op::Add, first, count.clone()))]));
    noun.into_iter().chain([Among(symbols)].into_iter().chain(limit).map(Meaning::Claim)).collect()
}

fn occurrences(found: &Found) -> Vec<Meaning> {
    let count = found.has("once").then(|| Node::number(1));
    let found =
        Found { terms: count.into_iter().chain(found.terms.clone()).collect(), ..found.clone() };
    let place =
        found.terms.get(limits(&found).len()).map(|name| Subject::Terms(vec![name.clone()]));
    let place = place.or(found.has("strings").then_some(Subject::Every(Noun::String)));
    let counts =
        found.symbols.iter().map(|symbol| Meaning::Claim(Count(symbol.clone(), limits(&found))));
    place.map(Meaning::Subject).into_iter().chain(counts).collect()
}

fn order(found: &Found) -> Vec<Meaning> {
    claim(Order(match (found.has("down"), found.has("non"), found.has("strict")) {
        (false, false, true) => Less,
        (true, false, true) => Greater,
        (true, false, false) | (false, true, _) => AtLeast,
        _ => AtMost,
    }))
}

/// The range of its index, if that is given, is a guard.
fn witness(found: &Found) -> Vec<Meaning> {
    let mut chains = found.chains.clone();
    chains.rotate_right(usize::from(!found.has("some")));
    let mut chains = chains.into_iter();
    let wanted = chains.next().map(Witness);
    wanted.into_iter().chain(chains.map(|guard| Formula(vec![guard]))).map(Meaning::Claim).collect()
}

fn permutation(found: &Found) -> Vec<Meaning> {
    claim(Permutation(match &found.terms[..] {
        [first, last] => Some(Node::call("…,", vec![first.clone(), last.clone()])),
        terms => terms.first().cloned(),
    }))
}

fn graph(found: &Found) -> Vec<Meaning> {
    use Property::*;
    let properties = [
        ("tree", Tree),
        ("connected", Connected),
        ("strongly", StronglyConnected),
        ("directed", Directed),
        ("parents", Parents),
        ("loops", Loops),
        ("repeats", RepeatedEdges),
        ("cycles", Cycles),
    ];
    let named = properties.into_iter().filter(|(tag, _)| found.has(tag));
    let denial =
        |property| (found.has("no") && property != Directed).then_some(Meaning::Mood(Mood::Denied));
    named
        .flat_map(|(_, property)| denial(property).into_iter().chain(claim(Graph(property))))
        .collect()
}

fn form(found: &Found) -> Vec<Meaning> {
    claim(HasForm(super::frames::keywords(found).concat()))
}

#[rustfmt::skip]
pub const ROWS: &[Row] = &[
    Row("either? <chain> [,? or <chain>]*", "a = 0 or 1 ≤ a ≤ n", "a ≤ the length", |found| claim(Formula(found.chains.clone()))),
    Row("<name> = <loose-list> ![<compared> | <verb>]", "s_i = 'A' or 'B'", "s_i = 1, t = 2",
        |found| vec![Meaning::Subject(Subject::Terms(found.terms.clone())), Meaning::Claim(Among(found.symbols.clone()))]),
    Row("there [is | exists] [an | some | at least one]? [index | integer]? <unused> [\\( <chain> \\)]? [such that | with | for which] <chain>
        | #some <chain> for some [<chain> | <unused>]",
        "There is an i such that A_i ≥ 1", "there is no i such that A_i ≥ 1", witness),
    Row("<bound> ![<counted> | <quoted> | <case>]", "between 1 and 100, inclusive", "at most 5 ‖ letters", |found| claim(Compare(limits(found)))),
    Row("[[lies | lie]? in [the [range | set | interval]]? | over the alphabet] <range>", "in the range 0 … 10^6", "in the range", range),
    Row("[positive | greater than zero] | #≥ [non negative | nonnegative] | #< negative | #≠ [non zero | nonzero] | #≤ non positive", "non-negative", "not negative",
        |found| claim(Compare(vec![(found.tags.first().and_then(|tag| relation(tag)).unwrap_or(Greater), Node::number(0))]))),
    Row("[even | #odd odd] ![if | when | though | length]", "odd", "even ‖ if", |found| claim(Remainder(Node::number(2), found.has("odd").into()))),
    Row("[divisible by | a multiple of | multiples of] <term>", "a multiple of k", "a divisor of k", |found| claim(Remainder(found.terms[0].clone(), 0))),
    Row("<term> [is a [divisor | factor] of | divides] <term>", "k is a divisor of n", "k is a power of n",
        |found| vec![Meaning::Subject(Subject::Terms(found.terms[1..].to_vec())), Meaning::Claim(Remainder(found.terms[0].clone(), 0))]),
    Row("coprime | relatively prime", "relatively prime", "prime", |_| claim(Coprime)),
    Row("not <number> &[<end> | , | \\) | and]", "not zero", "not two ‖ cities", |found| claim(Compare(vec![(Relation::Unequal, found.terms[0].clone())]))),
    Row("[contains | contain | each | every] [each | every]? [<numbers> [from | between] <term> [to | and] <term> | of? <range>] [appears | occurs]? exactly once [each | among them]?",
        "Every integer from 1 to n appears exactly once", "every integer from 1 to n appears once more", permutation),
    Row("real", "real", "really", |_| claim(Is("real"))),
    Row("a? [prime | primes]", "a prime", "coprime", |_| claim(Is("prime"))),
    Row("[given]? with [exactly | at most]? <number> [decimal [places | digits] | digits after the decimal point] | [has | have] [exactly | at most]? <number>
        [decimal [places | digits] | digits after the decimal point]", "with at most 3 decimal places", "with 3 digits",
        |found| claim(Places(found.terms[0].as_number().unwrap_or(0)))),
    Row("written? [without | with no | [has | have] no | [does | do] not [contain | have]] any? leading [zero | zeros | zeroes]", "without leading zeros", "with leading zeros",
        |_| claim(Is("number"))),
    Row("[pairwise | mutually]? [distinct | different | unique] [from [each other | one another]]? !<letters>", "pairwise distinct", "different ‖ letters", |_| claim(Distinct)),
    Row("all the? <numbers> [of | in] <name> [that are not [equal to]? | not equal to | other than | except for?] <number> are pairwise? [distinct | different]",
        "All elements of p that are not -1 are distinct", "all elements of p that are odd are distinct",
        |found| vec![Meaning::Subject(Subject::Terms(found.terms[..1].to_vec())), Meaning::Claim(DistinctBut(found.terms[1].clone()))]),
    Row("[equal | the same] &[<end> | , | \\) | and]", "the same", "the same ‖ as", |_| claim(Same)),
    Row("no two [[<numbers> | #text <strings> | #pair <pairs> | of them] [are [equal | the same | identical] | coincide] | #pair <word> are [at | in] the same [point | position | cell | place]]",
        "No two values are equal", "no two values are adjacent",
        |found| vec![Meaning::Subject(Subject::The(if found.has("pair") { Noun::Pair } else if found.has("text") { Noun::String } else { Noun::Array })), Meaning::Claim(Distinct)]),
    Row("[sorted | given | listed]? [in [the | an?]? | by]? [#strict strictly]? [#non non]? [increasing | ascending | #down [decreasing | descending]
        | #non nonincreasing | #non #down nondecreasing] order? ![subsequence | subsequences | of] | sorted from [#down [highest | largest] to [lowest | smallest] | [lowest | smallest] to [highest | largest]] | sorted ![by | from | in | lexicographically]",
        "sorted in non-increasing order", "sorted ‖ by height", order),
    Row("[form | forms | forming]? a? [permutation | permutations] [of [[length | size] <term> | [the? [integers | numbers | set]]? [<range> | from? <term> [to | through] <term>] | <term> [elements | integers | numbers]]]?",
        "a permutation of 1, 2, …, n", "a permutation of a", permutation),
    // Strings.
    Row("[of | with | has | have | having | whose] [a | the]? [length | lengths | size] [is | of]? <amount> <letters>? | length #= <term> &<adjective>* &[<word>]",
        "of length at most 50", "of length", |found| claim(Length(limits(found)))),
    Row("[of | with | <contains>] <amount> &[[<lower> | <upper> | <latin> | and | or]* [<letters> | digits]]", "consisting of n ‖ lowercase letters", "of n ‖ cities",
        |found| [Kind(Noun::String), Length(limits(found))].map(Meaning::Claim).into()),
    Row("[of | with | <contains>] #= <term> &[<adjective>* <numbers>]", "consisting of n ‖ integers", "of n ‖ cities", |found| claim(Length(limits(found)))),
    Row("non empty | nonempty | not empty", "non-empty", "empty", |_| claim(Length(vec![(AtLeast, Node::number(1))]))),
    Row("[[consists | consist | consisting | composed | made up] [only | solely | entirely]? of | [can | may] contain &[<lower> | <upper>] | [can | may]? [only [contain | contains] | [contain | contains | containing] only]
        | [contains | containing] &[<lower> | <upper>] | of &[<lower> | <upper> | digits | <letters> <symbol>]] only? [the? <letters> :? &<quoted>]?",
        "consisting only of", "contains", |_| claim(Kind(Noun::String))),
    Row("only? [consists | consist | consisting] only? of? only? [the? <letters>]? [<loose-list> | <symbol> is and <symbol> is]", "consisting of ( and )", "consisting of n and ‖ m letters",
        |found| [claim(Kind(Noun::String)), alphabet(found)].concat()),
    Row("there [is | are] <bound> [<noted> [cell | cells | square | squares] | [cell | cells | square | squares] that [is | are] already? painted? <noted>]",
        "There is at least one empty cell", "there is at least one cell", occurrences),
    Row("[the first <term>]? <latin>? [#lower <lower> | #upper <upper>] [<or> [#lower <lower> | #upper <upper>]]? <latin>? #noun [<letters> | alphabet]
        [of the <latin> alphabet]? only? | [the? <letters> | between]? [#lower small-letters | #upper capital-letters | #digits all-digits] | #lower #upper #noun <latin> letters | [either | or]? a? #digits #noun decimal? [digit | digits]",
        "lowercase English letters", "lowercase words", alphabet),
    Row("#bits [binary &[<strings> | <arrays> | numbers | digits] | [zeros | zeroes] <or> ones] | #round [parentheses | round brackets] | #query a? question [mark | marks] | #dot [dots | periods]
        | #comparison comparison [symbol | sign] | #star asterisks | #comma commas | #underscore underscores", "question marks", "spaces", alphabet),
    Row("[the? [<lower> | <upper>]? <latin>? #noun [<letters> | digits]]? [\\( #range <symbol> — <symbol> \\) | [from | between] #range [<quoted> | <literal> &[to <name>]] [to | and | through] [<quoted> | <literal>]
        | #range <quoted> [— | …] <quoted> | #range <symbol> through <symbol>]", "characters from 'A' to 'G'", "from 1 to", alphabet),
    Row("[[is | are | be | being | equals] [equal to]? | equal to] [either | one of [the <letters>]? :? | only]? [<symbols> | <loose-list>] ![<word> &<counted> | <counted> | th | lines] | [either | one of] <symbols> | in { <symbols> }
        | the? [<lower> | <upper>]? <latin>? #noun [<letters> | digits] :? [&<quoted> <symbols> | <loose-list>] only? | &<quoted> <symbols> | &[. | \\# | \\* | @] <sign> <end>",
        "is either . (water) or # (land)", "is n", alphabet),
    Row("[a]? [valid | regular | correct | balanced] [parenthesis | parentheses | bracket] [sequence | string]", "a regular bracket sequence", "a bracket sequence",
        |_| [Kind(Noun::String), Is("balanced")].map(Meaning::Claim).into()),
    Row("[there [is | are] | <contains> | and] [<bound> | #= &one <term>] [[occurrence | occurrences] of | <letters>]? [<quoted> | <literal> | <sign> &[in | and | <end>]] ![<or> <quoted>] is? <place>?
        | <bound> [<letters> | <numbers>] <place> [is | are] [equal to]? <symbol>",
        "there is at least one 'o' in S_i", "there is an 'o' in S", occurrences),
    Row("[each of]? the? <letters>? <symbols> [exists | exist | occurs | occur | appears | appear] #once <relation> once <place>?",
        "Each of 'S' and 'T' occurs exactly once in A", "'S' occurs twice", occurrences),
    Row("a? [palindrome | palindromes | palindromic]", "a palindrome", "almost a palindrome", |_| claim(Is("palindrome"))),
    // Graphs and queries.
    Row("[[[the | these | this] given? <unused>? <word>]? [form | forms | describe | describes | define]]? a? [valid | rooted]? [#tree [tree | trees] | #directed #no #cycles [dag | directed acyclic graph]] structure? [[with root | rooted at] <word>? <unused>]? | #strongly strongly connected | #connected connected ![by | with | to | component | components]
        | #parents parent &of | #directed [directed | one way | unidirectional] | #no #loops #repeats simple !path !cycle !polygon | #no #cycles acyclic | undirected | bidirectional | weighted | unweighted",
        "form a tree", "connected ‖ by roads", graph),
    Row("[#no [there [is | are] no | <contains> no | with no | without | [does | do] not [contain | have] any? | no | [there are | <contains>] neither]] <feature> [[<or> | ,? nor] no? <feature>]* [between the same [pair of]? <word>]?",
        "contains no self-loops or multiple edges", "contains loops", graph),
    Row("#no #repeats [[there are]? no two different? <word> [share | have | connect | connecting] the? same [endpoints | pair of <word>]
        | no <edges> [appears | occurs | is listed | is given] [in <input>]? [twice | more than once]
        | no two <word> are connected [by | with] more than one <edges> | [each | every | any] [pair of | two] <word> [has | [is | are] connected [by | with]] [at most | no more than] one <edges> [connecting them | between them]? | there is at most one <word> between [any | each | every] [two | pair of] <word>]
        | #no #loops no <word> [connects | joins] a? <word> [to | with] itself | #no #loops [each | every | a] <word> always? [is always? between | connects | joins] two [different | distinct] <word>",
        "no two edges share the same endpoints", "no two edges cross", graph),
    Row("#strongly [[it is possible to | you can | one can] <reach> [from [any | every] <word> to [any | every] other? <word>? | [any | every] other? <word> from [any | every] other <word>?
        | between any [two | pair of] <word>] | for any two <word> <unused> and <unused> ,? [it is possible to | you can | one can] <reach> from <word>? <unused> to <word>? <unused> | there is a [path | route] between [any | every] [two | pair of] <word>] [[using | by [using | traversing]? | via] [the | some | these]? <edges>]?
        | #strongly [every | each | any] <word> [can be reached | is reachable] from [every | any] other <word>? [[using | along | by? moving? via | by] the? <edges>]? | #tree there is exactly one [path | route] between [any | every] [two | pair of] <word>",
        "there is a route between any two cities", "there is a route between two cities", graph),
    Row("there [is | exists] [a | at least one] [path | route] from <word>? <term> to <word>? <term>", "There is a path from vertex 1 to vertex N", "there is no path from 1 to N",
        |found| claim(Reaches(found.terms[0].clone(), found.terms[1].clone()))),
    Row("[there [is | will be | exists]]? at least one <of-type>", "There is at least one query of the third type", "there is at most one query of type 3", form),
];
