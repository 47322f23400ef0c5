//! Goes through a statement sentence by sentence, and leaves unread what it cannot account for.

use super::facts::Facts;
use super::format;
use super::formulas::{self, Found};
use super::graphs::Graph;
use super::notation::plain;
use super::outline::Outline;
use super::pattern::re;
use super::phrases::{Phrases, mentions};
use super::prose::{self, Sentence, sentences};
use super::sections::Sections;

/// Words that promise nothing by themselves.
const FILLER: &str = "a all also alphabet alphabets an and any are array as be both by character characters \
    composed consist consisting consists contain contains coordinates each either element elements english \
    every following for from given graph guaranteed has have here holds i if in inclusive input inputs integer integers \
    is it its j k kinds latin letter letters made must non-empty nonempty note number numbers of one only or other pair pairs \
    pairwise points real satisfies satisfy satisfying sequence squares string strings that the then there these they \
    two three four up value values when where which will with edges set";

#[derive(Clone, Copy, PartialEq)]
enum Tone {
    /// In a list of constraints, every word counts.
    Constraint,
    /// A description also explains, so only some words betray a promise.
    Description,
}

struct Reader {
    facts: Facts,
    graph: Graph,
}

/// Takes out what allows more or only explains, as "not necessarily distinct" does.
fn without_asides(sentence: &str) -> String {
    let asides = re!(
        r"(?i)\(?(?:not|n't) (?:necessarily|have to be|need to be|guaranteed)[^.;()]*\)?|\((?:[^()]*(?:JST|added|denotes|is the)|without (?:the )?quotes)(?:[^()]|\([^()]*\))*\)|\b(?:may|might|can|could) (?:not |also )?(?:be (?:equal|the same|repeated|negative|zero|empty|disconnected|multiple|simple)|coincide|contain|repeat|have|exceed|appear)[^.;]*|possibly [^.;,)]*|^it can be (?:shown|proved|proven).*|without (?:any )?(?:spaces|quotes)|(?:exactly|at least) one space|(?:one|a) line|^see sample.*|^it means.*|.*%(?:lld|I64d).*|.*(?:assume|consider) .* (?:numbered|indexed) .*|入力は(?:全|すべ)て整数.*|入力される.*整数.*"
    );
    asides.replace_all(sentence, " ").into_owned()
}

const OF_ONE_FORM: &str = r"(?i)\b(?:in|for) (?:an? |the |each |every )?(?:type[- ](\d) (?:quer|operation)\w*|(?:quer|operation)\w* of (?:the )?(?:type (\d)|(first|second|third) type)),?";

/// "In a type 2 query, 1 <= v <= n" is about that form's own `v`.
fn in_its_form(sentence: &str, facts: &Facts) -> Option<String> {
    let found = re!(OF_ONE_FORM).captures(sentence)?;
    let kind = found.iter().skip(1).flatten().next()?.as_str();
    let kind = ["first", "second", "third"]
        .iter()
        .position(|it| *it == kind)
        .map_or(kind.to_owned(), |at| (at + 1).to_string());
    let own = |name: &regex_lite::Captures| {
        Some(format!("{}_{kind}", &name[0]))
            .filter(|it| facts.outline.field(it).is_some())
            .unwrap_or(name[0].to_owned())
    };
    Some(re!(r"\w+").replace_all(&sentence.replacen(&found[0], "", 1), own).into_owned())
}

fn is_accounted_for(rest: &str, tone: Tone, facts: &Facts) -> bool {
    let is_filler = |word: &str| FILLER.split(' ').any(|it| it.eq_ignore_ascii_case(word));
    let is_idle = |word: regex_lite::Match<'_>| {
        let name = word.as_str().split('[').next().unwrap_or("");
        is_filler(name)
            || facts.is_name(name)
            || re!("^(は|と|整数|である|であり|からなる|文字列|の|み|および|全て|すべて)+$")
                .is_match(name)
    };
    let mut words = re!(r"[A-Za-z][\w-]*(?:{I})*|[\u{3040}-\u{9fff}\u{ac00}-\u{d7af}]+|\d+|[<>=]")
        .find_iter(rest);
    let promise = re!(
        r"(?i)\b(distinct|different|unique(ly)?|sorted|(in|de)creasing|(a|de)scending|no two|at (least|most)|exceeds?|(more|less|greater|larger|smaller|fewer) than|exactly (one|once|two)|(is|are) (always|never|odd|even|prime|not|connected)|divisible|multiple of|valid|correct|convex|leading zero\w*|palindrome|balanced|there (is|are) no|neither|must|cannot|coincide|consistent|exists?|lexicographic\w*|parent|ancestor|real|decimal|fractional|only once|same|n't|does not|do not|will not)\b|[<>]|보장|다르|다른|오름차순|내림차순|이하|이상|넘지|작거나|保証|異な|以下の整数|以上"
    );
    let is_promised = re!(r"(?i)guarantee|assume|promised|ensured").is_match(rest);
    if tone == Tone::Constraint || is_promised {
        words.all(is_idle)
    } else {
        !promise.is_match(rest)
    }
}

impl Reader {
    fn read(&mut self, sentence: &Sentence, tone: Tone) {
        let (source, facts) = (sentence.text.as_str(), &mut self.facts);
        let text =
            without_asides(source.trim_start_matches(['*', '•', ' ']).trim_start_matches("- "));
        let text = re!(r"(?i)for (?:each|every|all) ([ij]) = (\d)(?:, ?\d)*, ?…, ?([^ ,]+)")
            .replace_all(&text, "$2 <= $1 <= $3");
        let text = in_its_form(&text, facts).unwrap_or(text.into_owned());
        let text = re!(r"^({V}) = ({Q}(?:,? or {Q})+)").replace(&text, "$1 is $2");
        let allows = re!(
            r"(?i)^(note that )?([\w-]+ ){1,5}(can|may|might) (be located|be in|be at|share|stand|read|occur|be given)\b[^§<>=]*$"
        );
        if tone == Tone::Description
            && allows.is_match(&text)
            && !re!(r"(?i)\bno\b|only").is_match(&text)
        {
            return;
        }
        let Found { mut formulas, guards, rest } =
            formulas::find(&text, |name| facts.is_name(name));
        let is_promised = tone == Tone::Constraint || re!("(?i)guarantee").is_match(&text);
        // In "if i != j, then …" the condition is a guard; any other makes the rest conditional.
        let is_conditional = re!(r"(?i)\b(if|when|unless|exists?|some|otherwise)\b")
            .is_match(&rest)
            && (guards.is_empty() || rest.contains("exist"));
        if !is_promised {
            let explains = is_conditional
                || re!(r"\b(means?|denot\w+|indicat\w+|example|e\.g)\b").is_match(&rest);
            formulas.retain(|it| {
                !explains
                    || it.matches(['<', '>']).count() > 1
                    || text.contains(&format!("({it}")) && it.contains(['<', '>'])
            });
        }
        let mut is_read = !(is_conditional && is_promised);
        if is_read {
            is_read =
                formulas.iter().filter(|it| !facts.add_formula(it, &guards, source)).count() == 0;
        }
        // The conditions of an explanation name nothing that the input holds.
        let rest = if is_promised {
            rest
        } else {
            re!(r",? if [^,;)]*|\b(?:means?|corresponds?) .*").replace_all(&rest, " ").into_owned()
        };
        let rest =
            if is_conditional && is_promised { rest } else { self.graph.read(&rest, source) };
        let rest = Phrases {
            facts,
            source,
            topic: &sentence.topic,
            declares: sentence.declares,
            guards: &guards,
            rest,
        }
        .read();
        let is_integer = |name: &String| facts.outline.field(name).is_some_and(|it| !it.is_string);
        let rest = if sentence.topic.iter().all(is_integer) {
            re!(r"(?i)(?:without|no|not (?:have|contain)(?: any)?) (?:extra )?leading zero\w*")
                .replace_all(&rest, "")
        } else {
            rest.as_str().into()
        };
        // What a value stands for is no promise, as in "— the number of different kinds".
        let rest = if sentence.declares {
            re!(r"(?i)(?:the )?(?:number|amount|maximum|minimum|index|length|size) of[^.;§]*")
                .replace_all(&rest, "")
        } else {
            rest
        };
        if !is_read || !is_accounted_for(&rest, tone, facts) {
            facts.leave_unread(source);
        }
    }
}

/// The names that the input section uses, in order.
pub fn names(sections: &Sections) -> Vec<String> {
    let (input, mut names) = (plain(&sections.input), Vec::<String>::new());
    for found in
        re!(r"(?:^|[^\w'-])([A-Za-z]\d?)\b").captures_iter(&input).filter_map(|it| it.get(1))
    {
        let name = found.as_str().to_owned();
        let is_new = !names.contains(&name) && name != "i" && name != "j";
        names.extend((is_new && !prose::is_english(&name, &input[found.end()..])).then_some(name));
    }
    names
}

/// The facts, the graph, and the legend's sentences. `guessed` stands in for the input section's outline.
pub fn read(sections: &Sections, guessed: Option<Outline>) -> (Facts, Graph, Vec<String>) {
    let [input, constraints] = [&sections.input, &sections.constraints].map(|text| plain(text));
    let loose = |text: &str| Sentence { text: text.to_owned(), topic: Vec::new(), declares: false };
    let is_prose =
        re!(r"(?i)(first|only|single) line[^.:\n]* (contains|consists|has)").is_match(&input);
    let (outline, described, lost) = match (guessed, format::read(&input).filter(|_| !is_prose)) {
        (Some(outline), _) => {
            (outline, input.lines().flat_map(sentences).map(loose).collect(), Vec::new())
        }
        (_, Some((outline, prose))) => {
            (outline, prose.into_iter().flat_map(sentences).map(loose).collect(), Vec::new())
        }
        _ => prose::read(&input, &format!("{input}\n{constraints}")),
    };
    let mut reader =
        Reader { facts: Facts { outline, ..Facts::default() }, graph: Graph::default() };
    lost.iter().for_each(|sentence| reader.facts.leave_unread(sentence));
    // Only sentences that may matter are worth their normal form, in a legend of any length.
    let matters = |line: &&str| {
        line.len() < 2_000 && re!(r"(?i)guarantee|assume|tree|graph|permutation|letters|distinct|different|direct|one-way|consist|character|road|edge|[<≤]|\\le").is_match(line)
    };
    let legend: Vec<String> =
        sections.legend.lines().take(400).filter(matters).take(60).map(plain).collect();
    let legend: Vec<String> =
        legend.iter().flat_map(|line| sentences(line)).map(str::to_owned).collect();
    let all = format!("{} {input} {constraints}", legend.join(" "));
    reader.graph.directed = re!(r"(?i)\bdirected|one-way|unidirectional|\bDAG\b|有向")
        .is_match(&all)
        && !re!("(?i)(given|is) an? (\\w+ ){0,2}undirected|bidirectional").is_match(&all);
    for found in re!(r"\bstring ([A-Za-z]) (?:of length|consisting of) ([A-Za-z])\b[^-\w]")
        .captures_iter(&legend.join(" "))
    {
        if reader.facts.outline.field(&found[1]).is_some_and(|it| it.span.is_none())
            && &found[2] != "a"
        {
            reader.facts.set_length(&found[1], &found[2], &found[0]);
        }
    }
    if re!(OF_ONE_FORM).is_match(&constraints) {
        reader.facts.outline.separate_forms();
    }
    described.iter().for_each(|sentence| reader.read(sentence, Tone::Description));
    for text in constraints.lines().flat_map(sentences).filter(|it| !format::is_dots(it)) {
        reader.read(&loose(text), Tone::Constraint);
    }
    let output = plain(&sections.output[..sections.output.floor_char_boundary(4_000)]);
    for text in legend.iter().map(String::as_str).chain(output.lines().flat_map(sentences)) {
        let is_provable = re!(
            r"(?i)under (the|these) (given )?constraints|(answer|result|it) (will |always )?fits?"
        )
        .is_match(text);
        if re!(r"(?i)it(?: is|'s) guaranteed").is_match(text) && !is_provable {
            reader.read(&loose(text), Tone::Description);
        }
    }
    (reader.facts, reader.graph, legend)
}

/// Reads a sentence of the legend for what it says about these names only.
pub fn suggested(facts: &Facts, sentence: &str, topic: &[String]) -> Facts {
    let mut reader = Reader { facts: facts.clone(), graph: Graph::default() };
    let topic = if mentions(sentence, facts)
        .iter()
        .any(|it| topic.iter().any(|name| it.1.starts_with(name)))
    {
        &[]
    } else {
        topic
    };
    reader.read(
        &Sentence { text: sentence.to_owned(), topic: topic.to_vec(), declares: !topic.is_empty() },
        Tone::Description,
    );
    reader.facts
}
