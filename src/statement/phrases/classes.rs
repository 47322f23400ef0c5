//! Classes of words that several phrases share.

#[rustfmt::skip]
pub const CLASSES: &[(&str, &str)] = &[
    // Lines and test cases.
    ("<next>", "next | following | subsequent | remaining | last | final"),
    ("<ordinal>", "second | third | fourth | fifth | sixth | seventh | <next> | <unused> [nd | rd]"),
    ("<first>", "first [\\( and the? only \\) | and the? [only | single] input? | line and the only]? | only | single | one | <unused> st"),
    ("<ith>", "<unused> th | ith | jth"),
    ("<input>", "the? [standard | given]? input [data | file]? | a single [input file? | test] | one [input file? | test]"),
    ("<case>", "input? test? [case | cases] | testcase | testcases | input? [data [set | sets] | dataset | datasets | scenario | scenarios]
        | [set | sets] of [input | test] data | test [set | sets]"),
    ("<each-case>", "[the description of]? [each | every | a | the | the <ith>] [<case> | test] [of <input> | description]?"),
    ("<contains>", "will? [also | each]? [contains | contain | containing | has | have | holds | hold | gives | give | lists | includes | provides
        | specifies | [consists | consist | consisting | is composed | is made up] of | is described [by | with]] [exactly | only | just]?"),
    ("<holds>", "are? <contains> | [begins | starts] with"),
    ("<line>", "line | lines &contains | [row | string | one] &[[of [<each-case> | <input>]]? <contains> [a | an | <unused> | integers] ![<lower> | <upper> | <letters>]]"),
    ("<announcing>", "the | a | <next> | line | lines | <contains> | description | descriptions | described | of | follow | follows | followed | by | per | each | which | written
        | what | multiple | on | in | for | separate | input | this | is | are | <then> | format | exactly | , | : | <number> | <name> &[lines | <case>]"),
    ("<given>", "there [is | are | will be | follows | follow] | you [are | will be] given | [is | are] given | follows | follow | comes | come"),
    ("<then>", "then | next | finally | lastly | after [that | this | them] | afterwards | first | following [this | that]"),
    ("<describes>", "describe | describes | describing | denote | denotes | denoting | represent | represents | representing | indicate
        | indicates | indicating | means | meaning | giving | specifying | signifying | mean | encodes | standing for | [refers | corresponds | corresponding] to | stands for"),
    ("<query>", "query | queries | operation | operations | event | events | command | commands | request | requests"),
    ("<type>", "<literal> | <quoted> | <sign> | first #1 | second #2 | third #3 | fourth #4"),
    ("<of-type>", "[type | types] <type> [[, | and | or] <type>]* <query>? | <query> <literal> | <type> [type | kind] of <query>
        | <query> [of | in] the? [[type | types] <type> [[, | and | or] <type>]* | <type> [[, | and | or] <type>]* [type | types | kind | format]]"),
    // Values.
    ("<numbers>", "integer | integers | intergers | number | numbers | values | value | elements | element | ints"),
    ("<arrays>", "array | arrays | sequence | sequences | list | lists"),
    ("<strings>", "string | strings | word | words | name | names | text"),
    ("<letters>", "letter | letters | character | characters | symbol | symbols | alphabets"),
    ("<latin>", "english | latin | alphabetic"),
    ("<lower>", "lowercase | lower case | small"),
    ("<upper>", "uppercase | upper case | capital | big"),
    ("<spaced>", "single? space separated | whitespace separated | spaced"),
    ("<adjective>", "<spaced> | pairwise | distinct | different | unique | non? [positive | negative | empty] | non zero | nonzero | nonnegative | nonempty | even | odd
        | prime | coprime | palindromic | real | integer | natural | whole | binary | more | sorted | <lower> | <upper> | <latin> | ,"),
    ("<counted>", "!, <adjective>* [<numbers> | <strings> | <letters> | digits | primes]"),
    ("<compared>", "\\< | ≤ | = | ≠ | ≥ | >"),
    ("<listed>", "<name> ![<counted> | <compared> | th | lines]"),
    ("<names>", "<name> [,? <listed>]* [,? and <listed>]?"),
    ("<verb>", "is | are | has | have | contains | contain | consists | consist | does | do | must | will | can | may | should | form | forms"),
    ("<symbol>", "!<phrase> <quoted> | <literal> ![th | <compared>] | !\\( !\\) !, <sign> &[, | or | and | \\( | <end>]"),
    ("<aside>", "\\( <word> <word>* \\) | ,? [<describes> | for] <word> <word>* &[,? or <symbol>]"),
    ("<or>", ", [or | and]? | or | and [/ or]?"),
    ("<loose>", "<symbol> | [<letter> | <capitalised> | <sign>] &[<or> | — | \\) | <end> | <aside>]"),
    ("<loose-list>", "<loose> <aside>? <or> <loose> <aside>? [<or> <loose> <aside>?]*"),
    ("<position>", "first #1 | second #2 | third #3 | last #last"),
    ("<symbols>", "[a &[<symbol> <aside>? <or> a <symbol>]]? <symbol> <aside>? [<or> [a | an]? <symbol> <aside>?]*"),
    ("<place>", "[in | of] [<name> | <input> | #strings [the | each | every] [grid | string]]"),
    // Limits.
    ("<more>", "more | greater | larger | bigger | longer | higher"),
    ("<less>", "less | smaller | fewer | shorter | lower"),
    ("<relation>", "#≤ [at most | up to | [no | not] <more> [than | that] | [does | do | will | must | should]? [not | never] [exceed | exceeds | exceeding]
            | <less> than or equal to | bounded by]
        | #≥ [at least | [no | not] <less> [than | that] | <more> than or equal to] | #< strictly? [<less> than | below] | #> [strictly? [<more> than | above] | exceeds]
        | #≠ [not equal to? | different from] | #= [equal to | equals to? | exactly]"),
    ("<bound>", "#≥ #≤ [[ranging | ranges]? [between | from] <term> [and | to | through] <term> | <number> to <number> | [lies | lie]? in the? [range | interval | segment]?
            [\\[ <term> [, | ;] <term> \\] | from? <term> to <term>]] [,? inclusive | \\( inclusive \\)]?
        | <relation> <term> [,? [and | but] <relation> <term>]?"),
    ("<amount>", "<bound> | #= <term>"),
    ("<descriptions>", "[the | a | their]? [descriptions | description] of [the | each]?"),
    ("<reach>", "reach | get | travel | go | drive | move | walk | fly"),
    // Graphs.
    ("<graph>", "graph | graphs | network"),
    ("<edges>", "edge | edges | road | roads | flight | flights | connection | connections | bridge | bridges | link | links
        | passage | passages | tunnel | tunnels | street | streets | friendship | friendships"),
    ("<feature>", "#loops self? [loops | loop] | #repeats [multiple | multi | parallel | duplicate | repeated] <edges> | #repeats multiedges
        | #cycles [cycles | cycle]"),
    // Words that promise something, wherever they stand.
    ("<guarantee>", "guaranteed | [guarantee | guarantees] that | [may | can] safely? assume | it is [assumed | ensured | known | given] that
        | [tests | input | inputs | data] [is | are] [chosen | generated | designed | constructed | made | such]"),
    ("<promise>", "<guarantee> | distinct | different | unique | sorted | increasing | decreasing | ascending | descending | permutation | permutations
        | palindrome | convex | connected !by !with | simple | acyclic | prime | coprime | divisible | balanced | regular | valid | no two | always | never
        | ordered | chronological | chronologically | order of | progression | [is | are | all] all? [even | odd | positive | negative] | sum [is | equals]
        | from the? <extreme> to | <extreme> first | <ith> <extreme> | prefix sums | [obtained | generated] [by | from] | the [odd | even] | squarefree | an element of | child of | is one of"),
    ("<extreme>", "lowest | smallest | highest | largest | lightest | heaviest | shortest | longest | tallest | youngest | oldest | earliest | latest | cheapest"),
    ("<restriction>", "at [most | least] | exactly | exceed | exceeds | none | neither"),
    ("<wary>", "<restriction> | no | not | each | every | all | both | only | must | sum | total | even | odd | positive | negative | equal | same | than | except
        | form | forms | forming | such | satisfying | order | multiple | multiples | power | powers | consecutive | adjacent | divisors | strictly
        | <bound> ![<word> | <end>] | between <number> | <quoted> <or> <quoted>"),
    ("<pairs>", "point | points | pair | pairs | cells | positions | coordinates"),
    // A sentence of the story that tells what is given, or what is wanted.
    ("<giving>", "given | has | have | gave | gives | got | received | found | there [is | are]"),
    ("<task>", "find | determine | count | called | call | if | whether | such that | print | output | construct | want | wants | can | how | recall
        | choose | select | compute | calculate | consider | considered | counting | should | example | define | make | need | needs | to be | have to | has to | not | task | after | will"),
];
