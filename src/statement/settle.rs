//! From facts to a spec that works: the samples choose among readings, and fill what is missing.

use super::facts::{Facts, Rule};
use super::graphs::Graph;
use super::outline::{Field, Line, Repeat, Span};
use super::pattern::re;
use super::reading::suggested;
use crate::document::{Document, Int};
use crate::spec::Sketch;

pub struct Settler<'a> {
    pub facts: Facts,
    pub samples: &'a [String],
    pub legend: &'a [String],
}

fn printable() -> Vec<String> {
    ('!'..='~').map(String::from).collect()
}

/// With every string free to hold anything, so that only the arrangement is tested.
fn loosened(facts: &Facts) -> Facts {
    let mut loose = facts.clone();
    let fields = loose.outline.lines.iter_mut().flat_map(|line| &mut line.fields);
    fields.filter(|it| it.is_string).for_each(|field| field.symbols = printable());
    loose
}

/// The outlines that differ in one thing that statements often leave open.
fn readings(facts: &Facts) -> Vec<Facts> {
    let mut readings = Vec::new();
    let mut add = |change: &dyn Fn(&mut Vec<Line>)| {
        readings.push(facts.clone());
        readings.last_mut().into_iter().for_each(|it| change(&mut it.outline.lines));
    };
    for (at, line) in
        facts.outline.lines.iter().enumerate().filter(|(_, line)| line.keyword.is_none())
    {
        (0..line.fields.len())
            .for_each(|field| add(&|lines| lines[at].fields[field].is_string ^= true));
        match (&line.fields[..], line.repeats.last()) {
            ([Field { span: Some(span), .. }], _) => add(&|lines| {
                lines[at].repeats.push(Repeat { line: at, span: span.clone(), is_cases: false });
                lines[at].fields[0].span = None;
            }),
            ([_], Some(Repeat { is_cases: false, .. })) => {
                add(&|lines| lines[at].fields[0].span = lines[at].repeats.pop().map(|it| it.span))
            }
            ([_, _, ..], _) => add(&|lines| {
                let each = line
                    .fields
                    .iter()
                    .map(|field| Line { fields: vec![field.clone()], ..line.clone() });
                lines.splice(at..=at, each);
            }),
            _ => {}
        }
        if facts.outline.lines.get(at + 1).is_some_and(|next| next.repeats == line.repeats) {
            add(&|lines| {
                let next = lines.remove(at + 1);
                lines[at].fields.extend(next.fields);
            });
        }
    }
    readings
}

impl Settler<'_> {
    /// The samples as these rules read them, unless one breaks them.
    pub fn documents(&self, facts: &Facts, rules: &[&str]) -> Option<Vec<Document>> {
        let sketch = Sketch::new(&facts.spec_with(rules))?;
        self.samples.iter().map(|sample| sketch.read(sample)).collect()
    }

    pub fn is_kept(&self, rule: &str) -> bool {
        self.documents(&self.facts, &[rule]).is_some()
    }

    /// Whether some reading fits the samples.
    pub fn choose_layout(&mut self) -> bool {
        for rule in self.facts.rules.clone() {
            let measured =
                re!(r"\|(\w+)(?:{I})*\|").captures_iter(&rule.text).map(|it| it[1].to_owned());
            for name in measured.filter(|_| re!(r"^\d <=? \|").is_match(&rule.text)) {
                self.facts.change(&name, |field| {
                    field.is_string |= field.span.is_none() && !rule.text.starts_with('0')
                });
            }
            let is_long = re!(r"10\^((3[1-9]|[4-9]\d|\d{3,})\b|\(10\^)").is_match(&rule.text);
            for name in re!(r"[A-Za-z]\w*").find_iter(&rule.text).filter(|_| is_long) {
                self.facts.add(format!("number {}", name.as_str()), &rule.source);
            }
        }
        let near = readings(&self.facts);
        let further = near.iter().take(12).flat_map(readings).collect::<Vec<_>>();
        let mut all = [self.facts.clone()].into_iter().chain(near).chain(further);
        all.find(|it| self.documents(&loosened(it), &[]).is_some())
            .map(|it| self.facts = it)
            .is_some()
    }

    /// Each value of a name in the samples.
    pub fn seen(&self, name: &str) -> Vec<Int> {
        let documents = self.documents(&loosened(&self.facts), &[]).unwrap_or_default();
        let column = |it: Document| {
            Some(it.columns[it.layout.vars.iter().position(|var| var.name == name)?].clone())
        };
        documents
            .into_iter()
            .filter_map(column)
            .flatten()
            .filter(|&it| it != crate::document::ABSENT)
            .collect()
    }

    /// A value as it is printed.
    pub fn shown(&self, name: &str, value: Int) -> String {
        let documents = self.documents(&loosened(&self.facts), &[]).unwrap_or_default();
        let var =
            documents.first().and_then(|it| it.layout.vars.iter().find(|var| var.name == name));
        var.map_or(value.to_string(), |var| var.show(value))
    }

    /// Strings whose characters the input section leaves to the legend, to a range of digits, or open.
    pub fn complete_alphabets(&mut self) {
        let strings: Vec<Field> =
            self.facts.outline.fields().filter(|it| it.is_string).cloned().collect();
        for Field { name, mut symbols, .. } in strings {
            let mut seen: Vec<String> =
                self.seen(&name).into_iter().map(|it| char::from(it as u8).to_string()).collect();
            seen.sort_unstable();
            seen.dedup();
            let digits = |rule: &Rule| {
                re!(r"^(\d) <= (\w+) <= (\d)$")
                    .captures(&rule.text)
                    .filter(|it| it[2] == name)
                    .map(|it| (it[1].to_owned(), it[3].to_owned()))
            };
            if let Some((low, high)) = self.facts.rules.iter().find_map(digits) {
                symbols =
                    printable().into_iter().filter(|it| (&low..=&high).contains(&it)).collect();
                self.facts.rules.retain(|rule| digits(rule).is_none());
            }
            let covers = |symbols: &Vec<String>| {
                !symbols.is_empty() && seen.iter().all(|it| symbols.contains(it))
            };
            let of_legend = |sentence: &String| {
                Some(
                    suggested(&self.facts, sentence, std::slice::from_ref(&name))
                        .outline
                        .field(&name)?
                        .symbols
                        .clone(),
                )
            };
            let is_telling =
                |it: &&String| re!("consist|letters|character").is_match(it) && !seen.is_empty();
            if !covers(&symbols) {
                symbols = self
                    .legend
                    .iter()
                    .filter(is_telling)
                    .filter_map(of_legend)
                    .find(covers)
                    .unwrap_or_else(|| {
                        self.facts.unread.push(format!(
                            "the characters of {name}, which are guessed from the samples"
                        ));
                        if seen.is_empty() {
                            vec!["a".to_owned(), "b".to_owned()]
                        } else {
                            seen.clone()
                        }
                    });
            }
            self.facts.change(&name, |field| field.symbols.clone_from(&symbols));
        }
    }

    /// A page that is copied as text turns 10⁵ into 105.
    pub fn restore_powers(&mut self, has_superscripts: bool) {
        let Facts { rules, remarks, .. } = &mut self.facts;
        for rule in rules {
            let restored = re!(r"(<=? |\*|-)10([3-9]|1[0-8])\b").replace_all(
                &rule.text,
                |it: &regex_lite::Captures| {
                    let (written, power) = (format!("10{}", &it[2]), format!("10^{}", &it[2]));
                    let [taken, other] =
                        if has_superscripts { [&written, &power] } else { [&power, &written] };
                    let remark = format!(
                        "The statement has {written}, which is taken as {taken}; it may be {other}."
                    );
                    remarks.extend((!remarks.contains(&remark)).then_some(remark));
                    format!("{}{taken}", &it[1])
                },
            );
            rule.text = restored.into_owned();
        }
    }

    /// Drops the rules that cannot be said or that a sample breaks, and keeps their sentences.
    pub fn test_rules(&mut self) {
        for (alias, meaning) in self.facts.aliases.clone() {
            let replace = |it: &regex_lite::Captures| {
                if it[0] == alias { meaning.clone() } else { it[0].to_owned() }
            };
            self.facts.rules.iter_mut().for_each(|rule| {
                rule.text = re!(r"[A-Za-z]\w*").replace_all(&rule.text, replace).into_owned()
            });
        }
        let fits = self.is_kept("1 = 1");
        for Rule { text, source } in self.facts.rules.clone() {
            // A word that promises an order seldom says whether equal values may meet.
            let weaker =
                re!(r"^(\w+\[i\] [<>])( \w+\[i\+1\])$").replace(&text, "$1=$2").into_owned();
            let is_worded = !source.contains(['<', '>']) || re!("creasing").is_match(&source);
            let kept = [&text, &weaker]
                .into_iter()
                .take(1 + usize::from(is_worded))
                .find(|it| if fits { self.is_kept(it) } else { self.facts.is_sayable(it) });
            match kept {
                Some(kept) => self
                    .facts
                    .rules
                    .iter_mut()
                    .filter(|it| it.text == text)
                    .for_each(|it| it.text.clone_from(kept)),
                None => {
                    if self.facts.is_sayable(&text) {
                        self.facts
                            .remarks
                            .push(format!("A sample breaks {text}, so that is left out."));
                    }
                    self.facts.rules.retain(|rule| rule.text != text);
                    self.facts.leave_unread(&source);
                }
            }
        }
    }

    /// A promise that only the legend makes is kept if the samples keep it: that can cost inputs, but never allows a wrong one.
    pub fn add_structures(&mut self, mut graph: Graph) {
        // Said of all pairs, this could be checked only on small inputs.
        let is_mirror = |rule: &Rule| {
            re!(r"^\(\w+\[i\], ?\w+\[i\]\) != \(\w+\[j\], ?\w+\[j\]\) \(i != j\)$")
                .is_match(&rule.text)
        };
        if let Some(rule) = self.facts.rules.extract_if(.., |it| is_mirror(it)).last() {
            (graph.simple, graph.directed) = (true, false);
            graph.sources.push(rule.source);
        }
        let legend = self.legend.join(" ");
        let hints = [
            re!(r"(?i)\btree\b").is_match(&legend)
                || self.facts.outline.counts().any(|it| it.ends_with("-1"))
                    && re!(r"(?i)\btree\b|connect|road|edge").is_match(&legend),
            re!(r"(?i)\bsimple\b|loops|multiple edges|(at most|more than) one (road|edge|rope|bridge|way)|no two (road|edge|rope|bridge)").is_match(&legend),
            re!(r"(?i)\bconnected (\w+ )*graph|graph is connected").is_match(&legend),
        ];
        for (at, _) in hints
            .iter()
            .enumerate()
            .filter(|(_, is_hinted)| **is_hinted && !self.samples.is_empty())
        {
            let mut more = graph.clone();
            *[&mut more.tree, &mut more.simple, &mut more.connected][at] = true;
            if more.rule(&self.facts).is_some_and(|rule| {
                self.is_kept(&rule) && !rule.starts_with("parents")
                    || self.is_kept(&rule) && legend.contains("parent")
            }) {
                graph = Graph { sources: [more.sources, vec![String::new()]].concat(), ..more };
            }
        }
        match graph.rule(&self.facts).filter(|rule| self.is_kept(rule)) {
            Some(rule) if !graph.sources.is_empty() => {
                if graph.sources.iter().all(String::is_empty) {
                    self.facts
                        .remarks
                        .push(format!("Only the story and the samples suggest {rule}."));
                }
                self.facts.add(rule, "");
            }
            _ => graph
                .sources
                .iter()
                .filter(|it| !it.is_empty())
                .for_each(|it| self.facts.leave_unread(it)),
        }
        let arrays: Vec<String> = self
            .facts
            .outline
            .fields()
            .map(|it| it.name.clone())
            .filter(|it| self.facts.outline.dimensions(it).len() == 1)
            .collect();
        for sentence in self.legend.iter().filter(|it| {
            re!("permutation|distinct|different").is_match(it) && !self.samples.is_empty()
        }) {
            for name in arrays
                .iter()
                .filter(|_| re!(r"(?i)\b(given|has|have|there (is|are)|got)\b").is_match(sentence))
            {
                let rules = suggested(&self.facts, sentence, std::slice::from_ref(name))
                    .rules
                    .split_off(self.facts.rules.len());
                for rule in rules
                    .into_iter()
                    .filter(|it| re!("^(permutation|distinct) ").is_match(&it.text))
                {
                    let is_new =
                        !self.facts.rules.iter().any(|it| it.text == format!("permutation {name}"));
                    if is_new && self.is_kept(&rule.text) {
                        self.facts.add(rule.text, sentence);
                    }
                }
            }
        }
    }

    fn all_rules(&self) -> Option<Sketch> {
        Sketch::new(
            &self
                .facts
                .spec_with(&self.facts.rules.iter().map(|it| it.text.as_str()).collect::<Vec<_>>()),
        )
    }

    /// A string is often as long as a number of the input, without the input section saying so.
    fn match_length(&mut self, name: &str) -> bool {
        let earlier = self
            .facts
            .outline
            .fields()
            .take_while(|it| it.name != name)
            .filter(|it| it.span.is_none() && it.is_numeric());
        let fitting = earlier.filter_map(|count| {
            let mut facts = self.facts.clone();
            facts.change(name, |field| field.span = Some(Span::of(&count.name)));
            facts.remarks.push(format!(
                "The length of {name} is taken to be {}, as in every sample.",
                count.name
            ));
            self.documents(&facts, &[]).filter(|it| !it.is_empty()).map(|_| facts)
        });
        fitting.last().map(|facts| self.facts = facts).is_some()
    }

    pub fn complete_limits(&mut self) {
        let limits = |it: &Self| it.all_rules().map_or(Vec::new(), |sketch| sketch.limits());
        for (name, least) in self.facts.floors.clone() {
            if limits(self)
                .iter()
                .any(|(own, low, _)| *own == name && low.is_none_or(|low| low < least.into()))
                && self.is_kept(&format!("{least} <= {name}"))
            {
                self.facts.add(format!("{least} <= {name}"), "");
            }
        }
        for sentence in self.legend.iter().filter(|it| it.contains('<') && it.contains('(')) {
            let open: Vec<String> = limits(self)
                .into_iter()
                .filter(|it| it.1.is_none() || it.2.is_none())
                .map(|it| it.0)
                .collect();
            for rule in
                suggested(&self.facts, sentence, &[]).rules.split_off(self.facts.rules.len())
            {
                if re!(r"\w+")
                    .find_iter(&rule.text)
                    .any(|it| open.iter().any(|name| name == it.as_str()))
                    && self.is_kept(&rule.text)
                {
                    self.facts.add(rule.text, sentence);
                }
            }
        }
        for at in 0..limits(self).len() {
            let Some((name, low, high)) = limits(self).into_iter().nth(at) else { break };
            let is_stated = self.facts.rules.iter().any(|rule| {
                rule.text.contains(&format!("= {name} <"))
                    || rule.text.contains("0 <")
                    || rule.text.contains(">= 0")
            });
            if low == Some(0)
                && !is_stated
                && self.facts.outline.counts().any(|it| it == name)
                && self.is_kept(&format!("1 <= {name}"))
            {
                self.facts
                    .remarks
                    .push(format!("No lower limit is stated for {name}; 1 is taken."));
                self.facts.add(format!("1 <= {name}"), "");
            }
            let string = name.strip_prefix("len(").map(|it| it.trim_end_matches(')'));
            if low.is_some() && high.is_some()
                || ["cases", "lines"].contains(&name.as_str())
                || string.is_some_and(|it| self.match_length(it))
            {
                continue;
            }
            let (seen, written) =
                (self.seen(&name), string.map_or(name.clone(), |it| format!("|{it}|")));
            let least = low.or(seen.iter().copied().min()).unwrap_or(high.unwrap_or(1).min(1));
            let most = high.or(seen.iter().copied().max()).unwrap_or(least + 9).max(least);
            let is_count = self.facts.outline.counts().any(|it| it == name);
            self.facts.add(
                format!(
                    "{} <= {written} <= {}",
                    self.shown(
                        &name,
                        if is_count && low.is_none_or(|it| it < 1) { most.min(1) } else { least }
                    ),
                    self.shown(&name, most)
                ),
                "",
            );
            self.facts
                .unread
                .push(format!("the limits of {written}, which are guessed from the samples"));
        }
    }
}
