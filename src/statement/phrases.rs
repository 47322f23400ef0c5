//! Promises in words: "S consists of lowercase letters", "all a_i are distinct".
//!
//! Each phrase that is understood is taken out of its sentence, so what is left shows whether
//! anything was not.

use regex_lite::{Captures, Regex};

use super::alphabets;
use super::facts::Facts;
use super::formulas::is_whole;
use super::notation::unquoted;
use super::outline::{Field, element};
use super::pattern::re;
use super::prose::{in_digits, is_english};

pub struct Phrases<'a> {
    pub facts: &'a mut Facts,
    pub source: &'a str,
    /// What a sentence that names nothing is about.
    pub topic: &'a [String],
    pub declares: bool,
    pub guards: &'a [String],
    pub rest: String,
}

/// The names in a text, with their subscripts and where each starts.
pub fn mentions(text: &str, facts: &Facts) -> Vec<(usize, String)> {
    let found = re!(r"\b{V}").find_iter(text).filter(|it| {
        !is_english(it.as_str(), &text[it.end()..]) && !text[..it.start()].ends_with('\'')
    });
    found
        .flat_map(|it| {
            let (name, indices) = element(it.as_str());
            let own =
                [format!("{name}_{}", indices.concat()), format!("{name}{}", indices.concat())]
                    .into_iter()
                    .find(|it| !indices.is_empty() && facts.outline.field(it).is_some());
            let names = match own {
                Some(own) => vec![own],
                None if facts.outline.field(name).is_some() => {
                    vec![if text.contains('…') { name } else { it.as_str() }.to_owned()]
                }
                None if is_whole(it.as_str(), &facts.outline) => facts.outline.family(name),
                None => Vec::new(),
            };
            names.into_iter().map(move |name| (it.start(), name))
        })
        .collect()
}

impl Phrases<'_> {
    fn field(&self, text: &str) -> Option<&Field> {
        self.facts.outline.field(element(text).0)
    }

    fn repeats(&self, text: &str) -> bool {
        !self.facts.outline.dimensions(element(text).0).is_empty()
    }

    /// Who the phrase that starts at `at` is about, among the names that `suits` it.
    fn subjects(&self, at: usize, suits: impl Fn(&str) -> bool) -> Vec<String> {
        let before =
            re!(r"(?:length|size) (?:of )?\S+ (?:is |are )?$").replace(&self.rest[..at], "");
        let before =
            if mentions(&before, self.facts).is_empty() { &self.rest[..at] } else { &before };
        let named = mentions(before, self.facts).into_iter().map(|it| it.1);
        let named: Vec<String> = named
            .filter(|it| !self.declares || self.topic.iter().any(|own| own == element(it).0))
            .collect();
        let mut groups = [named, self.topic.to_vec()]
            .into_iter()
            .map(|names| names.into_iter().filter(|it| suits(it)));
        let mut subjects =
            groups.by_ref().map(Vec::from_iter).find(|it| !it.is_empty()).unwrap_or_default();
        subjects.dedup_by(|one, other| {
            element(one).0 == element(other).0 && is_whole(other, &self.facts.outline)
        });
        subjects
    }

    fn strings(&self, at: usize) -> Vec<String> {
        let is_string = |it: &str| self.field(it).is_some_and(|it| it.is_string);
        let all = self.facts.outline.fields().filter(|it| it.is_string).map(|it| it.name.clone());
        let is_plain = |it: &str| !self.facts.is_compared(element(it).0) && !self.declares;
        let choices = [self.subjects(at, is_string), self.subjects(at, is_plain), all.collect()];
        choices
            .into_iter()
            .find(|it| !it.is_empty())
            .unwrap_or_default()
            .iter()
            .map(|it| element(it).0.to_owned())
            .collect()
    }

    /// Wherever `pattern` matches and `read` gives formulas, adds those and takes the words out.
    fn take(
        &mut self,
        pattern: &Regex,
        read: impl Fn(&mut Self, &Captures, usize) -> Option<Vec<String>>,
    ) {
        let sentence = self.rest.clone();
        for found in pattern.captures_iter(&sentence) {
            let span = found.get(0).map_or(0..0, |it| it.range());
            let Some(formulas) = read(self, &found, span.start) else { continue };
            if formulas.iter().all(|it| self.facts.add_formula(it, self.guards, self.source)) {
                self.rest.replace_range(span.clone(), &" ".repeat(span.len()));
            }
        }
    }

    fn each(subjects: &[String], formula: impl Fn(&str) -> String) -> Option<Vec<String>> {
        (!subjects.is_empty()).then(|| subjects.iter().map(|it| formula(it)).collect())
    }

    fn is_amount(&self, text: &str) -> bool {
        let is_known = |name: &str| self.facts.is_name(name) || ["min", "max"].contains(&name);
        re!(r"\b{V}").find_iter(text).all(|it| is_known(element(it.as_str()).0))
    }

    fn sums(&mut self) {
        let sum = re!(
            r"(?i)(?:the )?(?:total )?(sum|total length|total number|total) (?:of )?(?:(?:the|all|values|of|strings?|(lengths?)) )*({E})?(?: and (?:the )?(?:total )?(?:sum of )?({E}))?(?:,? \(?(?:over|in|for|across|among|of) (?:all|each|one|a|the)(?: [a-z]+){1,6}?\)?)*?,? (?:(?:does|do|will|should) ?(?:not|n't) exceed|(?:is|are|will be) (?:guaranteed to be )?(?:at most|no more than|not (?:greater|more) than|less than or equal to)|won't exceed) ({E})"
        );
        self.take(sum, |it, found, at| {
            let is_length = found.get(2).is_some() || found[1].ends_with("length");
            let mut terms: Vec<String> = [3, 4]
                .into_iter()
                .filter_map(|group| Some(found.get(group)?.as_str().to_owned()))
                .filter(|term| it.is_amount(term))
                .collect();
            if is_length {
                let named = if terms.is_empty() { it.strings(at) } else { terms };
                terms = named
                    .iter()
                    .map(|term| format!("|{}|", element(term.trim_matches('|')).0))
                    .collect();
            }
            let has_cases =
                it.facts.outline.lines.iter().any(|line| line.repeats.iter().any(|it| it.is_cases));
            let function = if has_cases && !re!("each (test )?case").is_match(&found[0]) {
                "total"
            } else {
                "sum"
            };
            Self::each(&terms, |term| format!("{function}({term}) <= {}", &found[5]))
        });
    }

    fn lengths(&mut self) {
        let between = re!(
            r"(?i)(?:lengths?\b((?: [^ ]+){0,8}?) (?:is |are |ranges? )?(?:an? (?:\w+ )?\w+ )?(?:between|from) ({E}) (?:and|to|through) ({E})|(?:between|from) ({E}) (?:and|to) ({E})(?: [\w-]+){0,3}? (?:characters|letters|symbols|digits)(?: long)?)"
        );
        self.take(between, |it, found, at| {
            let [low, high] = if found.get(2).is_some() { [2, 3] } else { [4, 5] }
                .map(|group| in_digits(&found[group]));
            let strings = it.strings(found.get(1).map_or(at, |it| it.end()));
            strings.iter().for_each(|name| it.facts.change(name, |field| field.is_string = true));
            it.keep(found, &["lower", "upper", "digits"]);
            let parity = [" even ", " odd "].iter().position(|word| found[0].contains(word));
            let parities =
                strings.iter().filter_map(|name| Some(format!("|{name}| % 2 = {}", parity?)));
            Some(
                [
                    Self::each(&strings, |name| format!("{low} <= |{name}| <= {high}"))?,
                    parities.collect(),
                ]
                .concat(),
            )
        });
        let at_most = re!(
            r"(?i)lengths?\b((?: [^ ]+){0,6}?) (?:(?:does|do|will) ?(?:not|n't) exceed|(?:is |are |of )?(?:at most|no more than|not more than|not greater than|not exceeding|up to|less than or equal to)) ({E})|(?:at most|no more than|not more than|up to) ({E})(?: [\w-]+){0,3}? (?:characters|letters|symbols)"
        );
        self.take(at_most, |it, found, at| {
            let strings = it.strings(found.get(1).map_or(at, |it| it.end()));
            strings.iter().for_each(|name| it.facts.change(name, |field| field.is_string = true));
            it.keep(found, &["lower", "upper"]);
            Self::each(&strings, |name| {
                format!(
                    "1 <= |{name}| <= {}",
                    found.get(2).or(found.get(3)).map_or("", |it| it.as_str())
                )
            })
        });
        let exact = re!(
            r"(?i)of lengths? (?:exactly )?({E})|lengths? of((?: [^ ]+){1,5}?) (?:is|are|equals)(?: both| exactly| equal to)? ({E})|({E}) (?:characters|letters) long|(?:(?:of|contains|has) exactly |exactly |of |contains |has )({E})(?: [\w-]+){0,3}? (?:characters|letters|digits)\b"
        );
        self.take(exact, |it, found, at| {
            let length =
                in_digits([1, 3, 4, 5].into_iter().find_map(|group| found.get(group))?.as_str());
            let is_alias = re!("^[A-Zb-z]$").is_match(&length);
            let is_a_kind = found[0].contains("kinds") || length == "1" && found.get(5).is_some();
            let strings =
                Some(it.strings(found.get(2).map_or(at, |it| it.end()))).filter(|all| {
                    !all.is_empty() && !is_a_kind && (is_alias || it.is_amount(&length))
                })?;
            for name in
                strings.iter().filter(|name| length != format!("|{name}|") && length != **name)
            {
                it.facts.set_length(name, &length, it.source);
            }
            it.keep(found, &["lower", "upper", "digits", "binary"]);
            Some(Vec::new())
        });
        self.take(
            re!(
                r"(?i)(?:of |have )?(?:the )?(?:same|equal) lengths?|lengths are (?:equal|the same)"
            ),
            |it, _, at| {
                let strings: Vec<String> =
                    it.strings(at).iter().map(|name| format!("|{name}|")).collect();
                (strings.len() > 1).then(|| vec![strings.join(" = ")])
            },
        );
    }

    /// Puts back the words of a match that a later phrase needs.
    fn keep(&mut self, found: &Captures, words: &[&str]) {
        self.rest.extend(
            words.iter().filter(|word| found[0].contains(**word)).map(|word| format!(" {word}")),
        );
    }

    fn limits(&mut self) {
        let numbers =
            |it: &Self, at| it.subjects(at, |name| it.field(name).is_some_and(Field::is_numeric));
        let between = re!(
            r"(?i)(?:is|are|be|lies?|ranges?|ranging|integers?|numbers?|each)(?: [a-z]+){0,2}? (?:between|from|in the range(?: of| from)?) ({E}) ?(?:and|to|through|…) ?({E})|in the range \[({E}), ?({E})\]"
        );
        self.take(between, |it, found, at| {
            let [low, high] = if found.get(1).is_some() { [1, 2] } else { [3, 4] }
                .map(|group| in_digits(&found[group]));
            let is_naming = re!("numbered|label|indexed|permutation|enumerated|sum|total|product|difference|distance|answer|number of (?:[a-z]+ )+(?:is|are)")
                .is_match(&it.rest[..at + found[0].len()]);
            let subjects = numbers(
                it,
                at + found[0].len() - found[0].trim_start_matches(|it: char| it != ' ').len(),
            );
            (it.is_amount(&low) && it.is_amount(&high) && !is_naming)
                .then(|| Self::each(&subjects, |name| format!("{low} <= {name} <= {high}")))?
        });
        let one_sided = re!(
            r"(?i)(?:(?:is|are|be) (at least|not less than|no less than|at most|no more than|not greater than|not more than|less than or equal to|less than|greater than)|(?:does|do) ?(?:not|n't) exceed|not exceeding) ({E})( (?:by|in) (?:their |its )?absolute value)?"
        );
        self.take(one_sided, |it, found, at| {
            let relation = match found.get(1).map_or("", |it| it.as_str()) {
                "at least" | "not less than" | "no less than" => ">=",
                "less than" => "<",
                "greater than" => ">",
                _ => "<=",
            };
            let is_direct = re!(
                r"(?i)(\]|\b[A-Za-z]\d?|numbers|integers|elements|values|each|which|them),? +$"
            )
            .is_match(&it.rest[..at])
                && !re!("(?i)sum|total|number of|answer|length|product|difference")
                    .is_match(&it.rest[..at]);
            let bar =
                if found.get(3).is_some() || it.rest.contains("absolute value") { "|" } else { "" };
            (it.is_amount(&found[2]) && is_direct).then(|| {
                Self::each(&numbers(it, at), |name| {
                    format!("{bar}{name}{bar} {relation} {}", &found[2])
                })
            })?
        });
        self.take(re!(r"(?i)\b(positive|non-?negative|natural)(?: [\w-]+)? (?:integer|number)s?|(?:is|are) (positive|non-?negative)|자연수|양의 정수|正の?整数"), |it, found, at| {
            let least = u8::from(!found[0].contains("negative"));
            numbers(it, at).into_iter().for_each(|name| it.facts.floors.push((element(&name).0.to_owned(), least)));
            Some(Vec::new())
        });
        let places = re!(
            r"(?i)(?:(?:at most|exactly|up to|no more than) )?(\w+) (?:digits? after the decimal point|decimal (?:places?|digits?))|to the (second|third) decimal place"
        );
        self.take(places, |it, found, at| {
            let places = found
                .get(1)
                .map_or(if found[0].contains("third") { "3" } else { "2" }.to_owned(), |it| {
                    in_digits(it.as_str())
                });
            Self::each(&numbers(it, at), |name| format!("decimal {name} places {places}"))
        });
    }

    fn arithmetic(&mut self) {
        let kinds = re!(
            r"(?i)(?:(?:is|are|be) (?:always |both |all )?(?:an? )?|\ban? |^ )(odd|even|prime)\b(?: (?:number|integer)s?)?|(?:is|are) (?:an? )?(?:multiples? of|divisible by) ({E})|(?:is|are) (coprime)| (odd|even)$"
        );
        self.take(kinds, |it, found, at| {
            let subjects = it.subjects(at, |name| {
                it.field(name)
                    .is_some_and(|field| field.is_numeric() || it.source.contains("length"))
            });
            let is_direct = !re!(r"(?i)number of|sum|answer|\bif\b").is_match(&it.rest[..at])
                && !re!(r"^ (string|number of|position|ind)")
                    .is_match(&it.rest[at + found[0].len()..]);
            let bars = |name: &str| {
                if it.field(name).is_some_and(|it| it.is_string) {
                    format!("|{}|", element(name).0)
                } else {
                    name.to_owned()
                }
            };
            match found.get(1).or(found.get(3)).or(found.get(4)).map(|it| it.as_str()) {
                _ if !is_direct => None,
                Some("coprime") => {
                    (subjects.len() == 2).then(|| vec![format!("gcd({}) = 1", subjects.join(", "))])
                }
                Some("prime") => Self::each(&subjects, |name| format!("prime {name}")),
                Some(parity) => Self::each(&subjects, |name| {
                    format!("{} % 2 = {}", bars(name), u8::from(parity == "odd"))
                }),
                None => Self::each(&subjects, |name| format!("{} % {} = 0", bars(name), &found[2])),
            }
        });
    }

    fn arrangements(&mut self) {
        let permutation = re!(
            r"(?i)permutations?(?: of)?(?: (?:the|set|integers|numbers|from|sequence))*(?: [({]?(\d)(?:, ?\d)*,? ?(?:…|to|through),? ?({E})[)}]?)?"
        );
        self.take(permutation, |it, found, at| {
            let is_array =
                |name: &str| it.repeats(name) && it.field(name).is_some_and(Field::is_numeric);
            let is_other = re!(r"^ ?({Q}|[({]?{V}\[)").is_match(&it.rest[at + found[0].len()..])
                && found[0].ends_with("of");
            let subjects = Some(it.subjects(at, is_array))
                .filter(|all| !is_other && (all.len() == 1 || !it.declares))?;
            let mut rules = Vec::new();
            for name in subjects.iter().map(|it| element(it).0) {
                let dimensions = it.facts.outline.dimensions(name);
                let each = if dimensions.len() > 1 { "each " } else { "" };
                let starts_at_zero = it
                    .facts
                    .rules
                    .iter()
                    .any(|rule| rule.text.starts_with(&format!("0 <= {name} ")));
                match found
                    .get(1)
                    .zip(found.get(2))
                    .map(|(low, high)| (low.as_str(), high.as_str().trim_end_matches(')')))
                {
                    Some((low, high))
                        if low != "1" || high != dimensions[dimensions.len() - 1].0.count =>
                    {
                        rules.extend([
                            format!("{low} <= {name} <= {high}"),
                            format!("distinct {each}{name}"),
                        ])
                    }
                    None if starts_at_zero => rules.push(format!("distinct {each}{name}")),
                    _ => rules.push(format!("permutation {each}{name}")),
                }
            }
            (!rules.is_empty()).then_some(rules)
        });
        let apart = re!(
            r"(?i)no two \w+ (?:\w+ ){1,3}(?:the same|one) (?:position|point|place|location|coordinates?|number|value)|(?:all )?(?:the |given |\w )*(?:points|positions|coordinates|numbers|values|elements) are (?:all |pairwise )*(?:distinct|different)"
        );
        self.take(apart, |it, found, _| {
            let outline = &it.facts.outline;
            let mut repeated = outline
                .lines
                .iter()
                .filter(|line| line.fields.iter().any(|field| it.repeats(&field.name)));
            let line = repeated.next().filter(|_| repeated.next().is_none())?;
            let places: Vec<&str> = line
                .fields
                .iter()
                .map(|it| it.name.as_str())
                .filter(|name| {
                    line.fields.len() == 1
                        || re!("(?i)^[xyz]$").is_match(name)
                            && re!("posi|point|place|loca|coord").is_match(&found[0])
                })
                .collect();
            match places[..] {
                [name] if outline.dimensions(name).len() == 1 && it.field(name)?.is_numeric() => {
                    Some(vec![format!("distinct {name}")])
                }
                [_, _, ..] => Some(vec![format!("distinct ({})", places.join(","))]),
                _ => None,
            }
        });
        self.take(
            re!(r"(?i)\b(?:distinct|different|unique)\b|相異なる|互いに異なる|서로 다"),
            |it, _, at| {
                let after = &it.rest[at..];
                let is_attribute = re!(
                    r"^\w+,? +(?:[\w-]+ )?(?:integers|numbers|strings|words|elements|values|points)"
                )
                .is_match(after);
                let is_predicate =
                    re!(r"^\w+ *($|[.,;()§]|from each other|and\b)|^[^\x00-\x7f]").is_match(after);
                let is_described = re!("(?i)number of").is_match(&it.rest[..at]);
                let named = !mentions(&it.rest[..at], it.facts).is_empty();
                let subjects =
                    Some(it.subjects(if is_attribute && it.declares { 0 } else { at }, |_| true))
                        .filter(|all| {
                        !all.is_empty() && (is_attribute || is_predicate) && !is_described
                    })?;
                let mut names: Vec<&str> = Vec::new();
                subjects
                    .iter()
                    .map(|it| element(it).0)
                    .for_each(|name| names.extend((!names.contains(&name)).then_some(name)));
                let dimensions: Vec<_> =
                    names.iter().map(|name| it.facts.outline.dimensions(name)).collect();
                let is_tuple =
                    re!(r"\({V}, ?{V}|pairs|points|coordinates|positions").is_match(&it.rest);
                let are_alike = dimensions.iter().all(|it| *it == dimensions[0]);
                Some(match &names[..] {
                    [name]
                        if it.field(name)?.is_string
                            && it
                                .facts
                                .outline
                                .line_of(name)?
                                .repeats
                                .iter()
                                .any(|it| !it.is_cases)
                            && !re!("character|letter").is_match(&it.rest[..at]) =>
                    {
                        vec![format!("distinct words {name}")]
                    }
                    [name] if it.repeats(name) || it.field(name)?.is_string => vec![format!(
                        "distinct {name}{}",
                        if dimensions[0].len() > 1 { "[i][j]" } else { "" }
                    )],
                    [_, _, ..] if are_alike && is_tuple && !dimensions[0].is_empty() => {
                        vec![format!("distinct ({})", names.join(","))]
                    }
                    [_, _, ..]
                        if are_alike
                            && dimensions[0].is_empty()
                            && !is_tuple
                            && names
                                .iter()
                                .all(|name| it.field(name).is_some_and(Field::is_numeric)) =>
                    {
                        vec![format!("distinct {}", names.join(", "))]
                    }
                    [one, other]
                        if are_alike
                            && it.field(one)?.is_numeric()
                            && (named || it.declares)
                            && !re!("all|pairwise").is_match(&it.rest) =>
                    {
                        vec![format!("{one} != {other}")]
                    }
                    _ => return None,
                })
            },
        );
        let order = re!(
            r"(?i)(?:(?:is |are )?(?:sorted|given|listed) )?in (?:the )?(strictly )?(non-?)?(increasing|ascending|decreasing|descending) order|(?:is|are) (?:sorted|(strictly )?(non-?)?(increasing|decreasing))"
        );
        self.take(order, |it, found, at| {
            let falls =
                re!("decreasing|descending").is_match(&found[0]) != found[0].contains("non");
            let is_strict =
                !found[0].contains("non") && re!("strictly|creasing").is_match(&found[0]);
            let subjects = Some(
                it.subjects(at, |name| it.facts.outline.dimensions(element(name).0).len() == 1),
            )
            .filter(|all| all.len() == 1)?;
            let name = element(&subjects[0]).0;
            Some(vec![format!(
                "{name}[i] {}{} {name}[i+1]",
                if falls { '>' } else { '<' },
                if is_strict { "" } else { "=" }
            )])
        });
        self.take(re!(r"(?i)(?:regular|correct|balanced|valid) (?:bracket|parenthes[ie]s) (?:sequence|string)"), |it, _, at| {
            let strings = it.strings(at);
            strings.iter().for_each(|name| it.facts.change(name, |field| field.is_string = true));
            it.rest += " \u{e028} \u{e029}";
            Self::each(&strings, |name| format!("balanced {name}"))
        });
    }

    fn symbols(&mut self) {
        self.take(re!(r"(?i)(exactly|at least|at most) (\w+) (?:occurrences? of |characters? |letters? )?({Q})(?: and (?:exactly )?one ({Q}))?|({Q})(?: and ({Q}))? (?:each )?(?:appears?|occurs?) exactly once"), |it, found, at| {
            let relation = match found.get(1).map(|it| it.as_str()) { Some("at least") => ">=", Some("at most") => "<=", _ => "=" };
            let count = found.get(2).map_or("1".to_owned(), |it| in_digits(it.as_str()));
            let name = it.strings(at).into_iter().next()?;
            Some((3..=6).filter_map(|group| found.get(group)).map(|symbol| format!("count({name}, {}) {relation} {count}", symbol.as_str())).collect())
        });
        self.take(re!(r"(?i)(?:is|are|be|equals?|equal to) (?:either |one of (?:the following(?: \w+)?:? )?)?(-?\d+(?:, ?-?\d+)*,? (?:or|and) -?\d+|-?\d+(?:, ?-?\d+)+)\b|in \{(-?\d+(?:, ?-?\d+)*)\}"), |it, found, at| {
            let numbers: Vec<String> = re!(r"-?\d+").find_iter(&found[0]).map(|it| it.as_str().to_owned()).collect();
            let subjects = Some(it.subjects(at, |name| is_whole(name, &it.facts.outline))).filter(|all| !all.is_empty() && !it.rest.contains(['…', '|', '+', '*']))?;
            subjects.iter().for_each(|name| it.facts.change(element(name).0, |field| field.symbols.clone_from(&numbers)));
            Some(Vec::new())
        });
        self.take(re!(r"(?:is|are) (?:both )?({Q})\.?$"), |it, found, at| {
            let subjects = it.subjects(at, |name| !is_whole(name, &it.facts.outline));
            Self::each(&subjects, |name| format!("{name} = {}", &found[1]))
        });
        let (symbols, rest) = alphabets::find(&self.rest);
        let is_about_symbols = re!(
            r"(?i)consist|character|letter|string|symbol|\b(is|are)\b|contain|only|[^\x00-\x7f]"
        )
        .is_match(self.source);
        let at = re!(r"(?i)\b(consist|is\b|are\b|contain|compos|made)|{Q}|$")
            .find(&self.rest)
            .map_or(0, |it| it.start());
        let is_text = re!(r"(?i)consist|string|characters|letters|each (character|letter)|contains only|文字列|문자열").is_match(self.source);
        let is_listed = re!("{Q}").is_match(&self.rest)
            || re!("(?i)letter|character").is_match(self.source) && !self.declares;
        let named = self.subjects(at, |name| {
            is_whole(name, &self.facts.outline)
                && (!self.facts.is_compared(element(name).0)
                    || self.field(name).is_some_and(|it| it.is_string))
        });
        let has_string = named.iter().any(|it| self.field(it).is_some_and(|it| it.is_string));
        let subjects = if has_string || named.is_empty() {
            self.strings(at)
        } else if is_listed || is_text && !self.declares {
            named
        } else {
            Vec::new()
        };
        let (characters, words): (Vec<String>, Vec<String>) =
            symbols.iter().cloned().partition(|it| it.len() == 1);
        let is_long = |name: &String| {
            self.field(name)
                .is_some_and(|it| it.is_string && (it.span.is_some() || it.symbols.len() > 9))
        };
        // Words beside a whole alphabet are examples, or belong to something else.
        let is_mixed = !words.is_empty() && (characters.len() > 9 || subjects.iter().any(is_long));
        if symbols.is_empty() || subjects.is_empty() || !is_about_symbols || is_mixed {
            if is_mixed {
                self.facts.leave_unread(self.source);
            }
            return;
        }
        for name in subjects.iter().map(|it| element(it).0) {
            let is_indexed = self.source.contains(&format!("{name}[i][j]"))
                && self.facts.outline.dimensions(name).len() < 2;
            self.facts.change(name, |field| {
                let are_characters = symbols.iter().all(|it| it.len() == 1);
                field.is_string = are_characters
                    && (field.is_string || (is_text || is_indexed) && field.span.is_none());
                let is_wider = field.symbols.len() > 9
                    && symbols.iter().all(|it| field.symbols.contains(it))
                    && symbols.len() > 1
                    && re!("only|consist").is_match(self.source);
                field.symbols.retain(|_| !is_wider);
                let new: Vec<String> = symbols
                    .iter()
                    .filter(|it| !field.symbols.contains(it) && (it.len() == 1 || !field.is_string))
                    .cloned()
                    .collect();
                field.symbols.extend(new);
            });
        }
        self.rest = rest;
    }

    /// Returns the words that are left.
    pub fn read(mut self) -> String {
        self.sums();
        self.lengths();
        self.arrangements();
        self.limits();
        self.arithmetic();
        self.symbols();
        unquoted(&self.rest)
    }
}
