//! Sums, limits, parity and primes.

use super::Phrases;
use crate::statement::outline::{Field, element};
use crate::statement::pattern::re;
use crate::statement::prose::in_digits;

impl Phrases<'_> {
    pub(super) fn sums(&mut self) {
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

    pub(super) fn limits(&mut self) {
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

    pub(super) fn arithmetic(&mut self) {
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
}
