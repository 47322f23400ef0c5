//! What has been understood so far, and the spec that says it.

use super::formulas;
use super::notation::shown;
use super::outline::{Field, Outline, Span};
use super::pattern::re;
use crate::spec::Sketch;

const WIDEST_LINE: usize = 100;

#[derive(Clone, Default)]
pub struct Facts {
    pub outline: Outline,
    pub rules: Vec<Rule>,
    pub unread: Vec<String>,
    /// Readings that the user should look at.
    pub remarks: Vec<String>,
    /// Names that the input does not have, such as a string's length, with what they stand for.
    pub aliases: Vec<(String, String)>,
    /// From "positive" and "non-negative", for names that get no other lower limit.
    pub floors: Vec<(String, u8)>,
}

#[derive(Clone)]
pub struct Rule {
    pub text: String,
    /// The sentence that it comes from.
    pub source: String,
}

/// `x[i] != x[j] or y[i] != y[j] (i != j)` is `distinct (x,y)`.
fn as_distinct(rule: &str) -> Option<String> {
    let pairs = re!(r"^(.*) \((?:i != j|i < j|\d <= i < j <= \S+)\)$").captures(rule)?[1]
        .replace(", ", ",");
    let names: Vec<&str> = re!(r"(\w+)\[i\]")
        .captures_iter(&pairs)
        .filter_map(|it| Some(it.get(1)?.as_str()))
        .collect();
    let all = |form: &str, joint: &str| {
        names.iter().map(|name| form.replace('_', name)).collect::<Vec<_>>().join(joint)
    };
    let spellings =
        [all("_[i] != _[j]", " or "), format!("({}) != ({})", all("_[i]", ","), all("_[j]", ","))];
    spellings.contains(&pairs).then(|| {
        format!(
            "distinct {}",
            if names.len() == 1 { all("_", "") } else { format!("({})", all("_", ",")) }
        )
    })
}

impl Facts {
    pub fn is_name(&self, name: &str) -> bool {
        let is_field = |name: &str| self.outline.field(name).is_some();
        is_field(name)
            || !self.outline.family(name).is_empty()
            || self.aliases.iter().any(|(alias, _)| alias == name)
            || name.len() == 2
                && ![
                    "an", "as", "at", "be", "by", "if", "in", "is", "it", "no", "of", "on", "or",
                    "to",
                ]
                .contains(&name)
                && name.split_inclusive(|_| true).all(is_field)
            || re!(r"^[A-Za-z]\d$").is_match(name)
    }

    pub fn add(&mut self, text: String, source: &str) {
        if self.rules.iter().all(|rule| rule.text != text) {
            self.rules.push(Rule { text, source: source.to_owned() });
        }
    }

    pub fn leave_unread(&mut self, sentence: &str) {
        let sentence = shown(sentence.trim_start_matches(['-', '*', '•', ' ']));
        if !self.unread.contains(&sentence) {
            self.unread.push(sentence);
        }
    }

    pub fn change(&mut self, name: &str, change: impl Fn(&mut Field)) {
        self.outline.fields_mut(name).for_each(change);
    }

    /// Gives a string its exact length, which the layout can say only if the count comes before it.
    pub fn set_length(&mut self, name: &str, length: &str, source: &str) {
        let position = |name: &str| self.outline.fields().position(|it| it.name == name);
        let length = re!(r"\[[ij]\]").replace_all(length, "").into_owned();
        let is_earlier = re!(r"[A-Za-z]\w*")
            .find_iter(&length)
            .all(|it| position(it.as_str()).is_some_and(|at| Some(at) < position(name)));
        let has_other = self
            .outline
            .field(name)
            .is_some_and(|it| it.span.as_ref().is_some_and(|it| it.count != length));
        if re!("^[A-Za-z]$").is_match(&length) && position(&length).is_none() {
            if let Some((_, other)) = self.aliases.iter().find(|it| it.0 == length) {
                self.add(format!("|{name}| = {other}"), source);
            }
            self.aliases.push((length, format!("|{name}|")));
        } else if is_earlier && !has_other && !length.contains('|') {
            self.change(name, |field| field.span = Some(Span::of(&length)));
        } else {
            self.add(format!("|{name}| = {length}"), source);
        }
        self.change(name, |field| field.is_string = true);
    }

    /// Whether it could be said as rules.
    pub fn add_formula(&mut self, formula: &str, guards: &[String], source: &str) -> bool {
        let Some(rules) = formulas::rules(formula, guards, &self.outline) else { return false };
        for rule in rules.into_iter().map(|rule| as_distinct(&rule).unwrap_or(rule)) {
            match re!(
                r"^((?:\|\w+\| = |\|\w+\|, )*\|\w+\|) = ([^|=<> ]+)$|^([^|=<> ]+) = (\|\w+\|)$"
            )
            .captures(&rule)
            {
                Some(it) if !self.has_only_numbers(&rule) => {
                    let [strings, length] =
                        if it.get(1).is_some() { [1, 2] } else { [4, 3] }.map(|group| &it[group]);
                    re!(r"\w+")
                        .find_iter(strings)
                        .for_each(|name| self.set_length(name.as_str(), length, source));
                }
                _ => self.add(rule, source),
            }
        }
        true
    }

    /// Whether the bars in a rule mean absolute values, as far as is known yet.
    fn has_only_numbers(&self, rule: &str) -> bool {
        re!(r"\|(\w+)\|").captures_iter(rule).all(|it| {
            self.outline
                .field(&it[1])
                .is_none_or(|field| !field.is_string && !re!("(?i)^[st]").is_match(&field.name))
        })
    }

    /// The `in` rules, with names that share a set together.
    fn sets(&self) -> Vec<String> {
        let mut sets: Vec<(Vec<&str>, String)> = Vec::new();
        for (name, set) in
            self.outline.fields().filter_map(|it| Some((it.name.as_str(), it.set()?)))
        {
            match sets.iter_mut().find(|known| known.1 == set) {
                Some((names, _)) => names.extend((!names.contains(&name)).then_some(name)),
                None => sets.push((vec![name], set)),
            }
        }
        sets.into_iter().map(|(names, set)| format!("{} in {set}", names.join(", "))).collect()
    }

    /// A spec with these rules only, and those that give names their types.
    pub fn spec_with(&self, rules: &[&str]) -> String {
        let typing = self
            .rules
            .iter()
            .map(|it| it.text.as_str())
            .filter(|it| re!("^(decimal|number) ").is_match(it));
        let strings = self
            .outline
            .fields()
            .filter(|it| it.is_string && it.span.is_none() && !it.symbols.is_empty());
        let all = self.sets().into_iter().chain(strings.map(|it| format!("|{}| >= 1", it.name)));
        let all: Vec<String> =
            all.chain(typing.chain(rules.iter().copied()).map(str::to_owned)).collect();
        format!("{}where {}", self.outline.written(), all.join("\n"))
    }

    /// Whether a rule treats the name as a number.
    pub fn is_compared(&self, name: &str) -> bool {
        let is_bare = |rule: &Rule| {
            re!(r"\|?\w+").find_iter(&rule.text).any(|it| it.as_str() == name)
                && rule.text.contains('<')
        };
        self.outline.counts().any(|it| it == name) || self.rules.iter().any(is_bare)
    }

    /// Drops what a permutation or a graph says already.
    pub fn shorten(&mut self) {
        let mut implied = Vec::new();
        for rule in &self.rules {
            if let Some(name) = rule.text.strip_prefix("permutation ") {
                let counts = self
                    .outline
                    .dimensions(name)
                    .into_iter()
                    .map(|it| format!("1 <= {name} <= {}", it.0.count));
                implied.extend(counts.chain([format!("distinct {name}")]));
            }
            if let Some(it) =
                re!(r"^(tree|simple)?.*\((\w+),(\w+)\) on (\d)\.\.(.*)").captures(&rule.text)
            {
                let (from, to) = (&it[2], &it[3]);
                implied.extend(
                    [from, to, &format!("{from}, {to}")]
                        .map(|names| format!("{} <= {names} <= {}", &it[4], &it[5])),
                );
                implied.extend(it.get(1).map(|_| format!("{from} != {to}")));
            }
        }
        self.rules.retain(|rule| !implied.contains(&rule.text));
    }

    pub fn is_sayable(&self, rule: &str) -> bool {
        Sketch::new(&self.spec_with(&[rule])).is_some()
    }

    pub fn written(&self) -> String {
        let mut lines = vec!["where".to_owned()];
        for rule in self.rules.iter().map(|it| it.text.clone()).chain(self.sets()) {
            match lines
                .last_mut()
                .filter(|line| line.len() + rule.len() + 2 <= WIDEST_LINE || *line == "where")
            {
                Some(line) => {
                    *line += &format!("{} {rule}", if line == "where" { "" } else { ";" })
                }
                None => lines.push(format!("  {rule}")),
            }
        }
        lines.extend(self.unread.iter().map(|sentence| format!("  unread \"{sentence}\"")));
        let remarks = self.remarks.iter().map(|remark| format!("# {remark}\n"));
        remarks.collect::<String>() + &self.outline.written() + &lines.join("\n") + "\n"
    }
}
