//! Permutations, distinct values, order and brackets.

use super::{Phrases, mentions};
use crate::statement::outline::{Field, element};
use crate::statement::pattern::re;

impl Phrases<'_> {
    pub(super) fn arrangements(&mut self) {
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
}
