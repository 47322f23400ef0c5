//! The lines of an input from sentences: "Each of the next n lines contains two integers a and b".

use super::format;
use super::outline::{Field, Line, Outline, Repeat, Span, element, range};
use super::pattern::re;

const NUMBERS: [&str; 13] = [
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
    "eleven", "twelve",
];

/// A sentence, and the names that it declares or else those of the line before.
pub struct Sentence {
    pub text: String,
    pub topic: Vec<String>,
    pub declares: bool,
}

#[derive(Default)]
struct Reader {
    outline: Outline,
    cases: Option<Repeat>,
    /// Announced, with its line still to be described.
    pending: Option<Repeat>,
    /// A name of our own, until a later sentence gives the statement's.
    unnamed: Option<String>,
}

pub fn in_digits(word: &str) -> String {
    let word = if ["a", "an", "single"].contains(&word) { "one" } else { word };
    NUMBERS
        .iter()
        .position(|it| it.eq_ignore_ascii_case(word))
        .map_or(word.to_owned(), |it| it.to_string())
}

pub fn sentences(line: &str) -> impl Iterator<Item = &str> {
    let ends = re!(r"[.!?] ").find_iter(line).filter(|it| {
        !re!(r"(?i)\b(i\. ?e|e\. ?g|etc|mr|[ie])$")
            .is_match(&line[line.floor_char_boundary(it.start().saturating_sub(5))..it.start()])
            || line[..it.start()].ends_with(" i")
    });
    let mut start = 0;
    let cut = move |end: usize| line[std::mem::replace(&mut start, end)..end].trim();
    ends.map(|it| it.end()).chain([line.len()]).map(cut).filter(|it| !it.is_empty())
}

/// Whether the `a`, `A` or `I` that `after` follows is an English word.
pub fn is_english(name: &str, after: &str) -> bool {
    let is_verb = re!(r"^ (and|or|is|are|consists?|contains?|has|have|of|in|on|to|must|will|does|denot\w+|where|which|with|from|separated|respectively|satisf\w+|followed|each|lines|integers|can|may|equals)\b").is_match(after);
    ["a", "A", "I"].contains(&name)
        && re!(r"^ ([a-z]{2}|[a-z]\b|\d|{Q})").is_match(after)
        && !is_verb
        && !re!(r"^ [b-z]\b[^-]|^ [b-z]$").is_match(after)
        || after.starts_with("-th")
        || after.starts_with("'th")
}

impl Reader {
    fn is_count(&self, text: &str) -> bool {
        re!(r"[A-Za-z]\w*(\[\w+\])?")
            .find_iter(text.trim_start_matches(|it: char| it.is_ascii_digit()))
            .all(|it| {
                let (name, indices) = element(it.as_str());
                self.outline.field(name).is_some()
                    || self.outline.field(&format!("{name}_{}", indices.concat())).is_some()
            })
    }

    fn span(&self, count: &str) -> Span {
        let known = |it: &regex_lite::Captures| {
            let joined = format!("{}_{}", &it[1], &it[2]);
            if self.outline.field(&joined).is_some() { joined } else { it[0].to_owned() }
        };
        let count = re!(r"^\(([^()]*)\)$").replace(count, "$1");
        Span::of(&re!(r"(\w+)\[(\w+)\]").replace_all(&count, known)).without_indices()
    }

    /// The names in a clause that are new, each with its subscripts.
    fn new_names<'a>(&self, clause: &'a str, all: &str) -> Vec<&'a str> {
        let mut names: Vec<&str> = Vec::new();
        for found in re!(r"\b{V}").find_iter(clause) {
            let (text, (name, indices)) = (found.as_str(), element(found.as_str()));
            let is_in_a_formula = || {
                [" <", ","].iter().any(|after| all.contains(&format!("= {text}{after}")))
                    || all.contains(&format!(", {text} <"))
            };
            let is_variable = !indices.is_empty()
                || re!(r"^[A-Za-z]\d*$|^[A-Z]{2}$").is_match(name)
                || is_in_a_formula();
            let is_index = ["i", "j"].contains(&text)
                && (all.contains(&format!("[{text}]"))
                    || all.contains(&format!("{text}-th")) && !is_in_a_formula());
            let is_numbered = indices.len() == 1 && !re!(r"^[ijk]$|\.\.|::").is_match(indices[0]);
            let is_known = self
                .outline
                .field(&if is_numbered {
                    format!("{name}_{}", indices[0])
                } else {
                    name.to_owned()
                })
                .is_some()
                || names.iter().any(|&it| it == text || !is_numbered && element(it).0 == name);
            let is_possessive = clause[..found.start()].ends_with(['\'', '’']);
            if is_variable
                && !is_index
                && !is_known
                && !is_possessive
                && !is_english(text, &clause[found.end()..])
            {
                names.push(text);
            }
        }
        names
    }

    /// What "n integers a[1..n] (…) — the heights" declares.
    fn fields(&self, clause: &str, all: &str, in_rows: bool) -> Vec<Field> {
        let bare = re!(r"\([^()]*[<>=][^()]*(\([^()]*\)[^()]*)*\)?").replace_all(clause, "");
        let head = re!(r" — |\b(where|which|denot|represent|describ|indicat|such that|meaning|consisting|that )").split(&bare).next().unwrap_or("");
        let counted = re!(
            r"(?i)(?:^| )({E}) (?:(?:[\w-]+,?|space) ){0,4}?(integers|numbers|elements|values|characters|letters|digits|symbols|strings|words|ints|integer {V}\[)"
        );
        let quantity =
            (0..head.len()).filter(|&at| at == 0 || head.as_bytes()[at] == b' ').find_map(|at| {
                let found = counted
                    .captures(&head[at..])
                    .filter(|it| it.get(0).is_some_and(|it| it.start() == 0))?;
                Some((in_digits(&found[1]), found[2].to_lowercase())).filter(|(count, _)| {
                    self.is_count(count)
                        && !re!(r" (lines?|of|with|contain\w*) ").is_match(&found[0])
                        && !["a", "an"].contains(&&found[1])
                })
            });
        let has_noun = re!(r"(?i)\b(integer|number|string|word|character|letter|digit|sequence|array|permutation|value|element|name)").is_match(head);
        let wanted = quantity.as_ref().and_then(|(count, _)| count.parse::<usize>().ok());
        let mut candidates =
            [head, &bare, clause].into_iter().map(|text| self.new_names(text, all));
        let mut names = candidates.find(|names| !names.is_empty()).unwrap_or_default();
        let is_text = re!(r"(?i)\b(string|word|name)\b").is_match(head)
            && !re!(r"(?i)\b(integers?|length of|number)\b.*\b(string|word)").is_match(head);
        let is_symbols = quantity
            .as_ref()
            .is_some_and(|(_, noun)| re!("char|letter|digit|symbol").is_match(noun));
        let invented;
        if names.is_empty() && has_noun {
            invented =
                self.outline.unused_name(if is_text || is_symbols || head.contains("strings") {
                    "stw"
                } else if quantity.is_some() {
                    "abcd"
                } else {
                    "nxyz"
                });
            names.push(&invented);
        }
        // Several strings on a line are no array.
        if quantity.as_ref().is_some_and(|it| ["strings", "words"].contains(&it.1.as_str()))
            && wanted != Some(names.len())
        {
            return Vec::new();
        }
        let has_run = names.iter().any(|it| it.contains("..") || it.contains("::"));
        let is_array = quantity.is_some() && wanted.is_none_or(|it| names.len() == 1 && it > 1);
        if is_array || has_run && wanted.is_none() {
            let is_run = |it: &&str| it.contains("..") || it.contains("::");
            names =
                vec![names.iter().copied().find(is_run).or(names.first().copied()).unwrap_or("a")];
        }
        names.truncate(wanted.filter(|_| !is_array).unwrap_or(names.len()));
        let stated_length = re!(r"(?:of length|of size) ({E})")
            .captures(clause)
            .map(|it| in_digits(&it[1]))
            .filter(|it| self.is_count(it));
        let field = |text: &str| {
            let (name, indices) = element(text);
            let run = indices.last().and_then(|it| range(it));
            let span = match (&run, &quantity) {
                (Some((span, _)), _) => Some(Span { first: span.first, ..self.span(&span.count) }),
                (_, Some((count, _))) if is_array => Some(self.span(count)),
                _ => stated_length.as_ref().filter(|_| names.len() == 1).map(|it| self.span(it)),
            };
            let own = indices.last().filter(|it| {
                span.is_none()
                    && !re!("^[ijk]$").is_match(it)
                    && (indices.len() > 1 || !in_rows || it.parse::<u8>().is_ok() || it.len() == 1)
            });
            let is_string = is_text && (names.len() == 1 || all.contains(&format!("|{text}|")))
                || is_symbols && is_array
                || run.is_some_and(|it| it.1)
                || quantity.as_ref().is_some_and(|(_, noun)| noun == "strings" || noun == "words");
            Field {
                span,
                is_string,
                ..Field::named(&own.map_or(name.to_owned(), |index| format!("{name}_{index}")))
            }
        };
        names.iter().map(|text| field(text)).collect()
    }

    /// The count in "each of the next n lines", and where that phrase ends.
    fn repeat(&self, text: &str) -> Option<(Span, usize)> {
        if let Some(found) =
            re!(r"^(?:[-*] )?Lines (\d+) ?(?:…|-|through|to) ?({E}):").captures(text)
        {
            let last = re!(r"^1\+(.*)").replace(&found[2], "$1+1").into_owned();
            return Some((Span::of(&Span::between(&found[1], &last)?.count), found[0].len()));
        }
        let found = re!(r"(?i)(?:^| )({E}) (?:(?:following|next|subsequent|more|further|other|input|additional) )?(?:lines|rows)\b").captures_iter(text).find(|it| self.is_count(&it[1]) && !is_english(&it[1], " lines") || in_digits(&it[1]).parse::<u8>().is_ok())?;
        let (count, all) = (in_digits(&found[1]), found.get(0)?);
        // "The input consists of three lines" describes no repeat.
        let is_summary = count.parse::<u64>().is_ok()
            && !re!(r"(?i)\beach of|next|following|lines?,? each|lines follow")
                .is_match(&text[..text.floor_char_boundary(all.end() + 8)]);
        (!is_summary && !re!("(?i)number of $").is_match(&text[..=all.start()]))
            .then(|| (self.span(&count), all.end()))
    }

    fn add(&mut self, line: Line) {
        let repeats = self.cases.iter().chain(&self.pending).cloned().collect();
        self.pending.take_if(|_| line.keyword.is_none());
        self.outline.lines.push(Line { repeats, ..line });
    }

    /// As in "… contains n integers. The i-th of them is h[i]".
    fn rename(&mut self, text: &str, all: &str) {
        let names = self.new_names(text, all);
        if let (Some(own), Some(stated)) =
            (self.unnamed.take(), names.iter().find(|it| it.contains("[i]")))
        {
            self.outline
                .fields_mut(&own)
                .for_each(|field| field.name = element(stated).0.to_owned());
        }
    }

    /// Whether it declares anything.
    fn read(&mut self, text: &str, all: &str) -> bool {
        let repeat = self.repeat(text);
        let is_of_cases = |span: &Span| {
            self.cases.as_ref().is_some_and(|it| {
                span.count.trim_start_matches(|it: char| it.is_ascii_digit() || it == '*')
                    == it.span.count
            })
        };
        if let Some((span, _)) = repeat.clone().filter(|(span, _)| !is_of_cases(span)) {
            let is_a_reminder =
                re!(r"(?i)\b(these|those) ").is_match(text) && self.pending.is_none();
            self.pending = (!is_a_reminder).then_some(Repeat {
                line: self.outline.lines.len(),
                span,
                is_cases: false,
            });
        }
        let is_about_a_line = re!(r"(?i)\blines?\b|^(the )?(input|each|every|then|next|this is followed|finally|after that|for each|the description)|test ?case (is|consists|contains)").is_match(text);
        let verb = re!(
            r"(?i)\b(contain(s|ing)?|features|lists|consist(s|ing)? of|has|have|holds?|gives?|given( as)?|with|there (is|are)|includes?|followed by|follows?|represents|specifies|will be|describes?|describing|written|is|are)\b:?|^(?:[-*] )?Lines? [^:]*:"
        );
        let from = repeat.as_ref().map_or(0, |(_, end)| *end);
        let after = verb
            .find(&text[from..])
            .filter(|_| !text[from..].starts_with(" of "))
            .map(|it| from + it.end())
            .or(repeat.as_ref().map(|_| from));
        let is_weak = !re!(r"(?i)contain|consist|\bha(s|ve)\b|hold|give|\bwith\b|there (is|are)|follow|lines?( of (the )?input)? (is|are|will be|represents|features|specifies|lists)\b|^(?:[-*] )?Lines? [^:]*:").is_match(text);
        let is_remark = re!(r"(?i)guarantee|^(note|if|it)\b|^each (character|letter|digit|symbol|number|integer|element|string|word|of these (numbers|strings))|^each test (contains|consists of) (multiple|several|one or more)|^the input (contains|consists of) (multiple|several|one or more|\w+ lines)").is_match(text);
        let Some(after) = after.filter(|_| {
            (is_about_a_line || self.pending.is_some())
                && !is_remark
                && (!is_weak || self.pending.is_some())
        }) else {
            return false;
        };
        let mut clause = &text[after..];
        // "Next t lines contain test cases" leaves them to the next sentence.
        if !re!(r"(?i)integer|number|string|word|character|letter|digit|\[|[<>]=|\b[b-zB-Z]\b[,. ]")
            .is_match(clause)
            || re!(r"^ (\w+ )?(\w+ )?(test ?cases|lines|queries)\b[^:(]*$").is_match(clause)
                && !clause.contains("integer")
                && !clause.contains("number of")
        {
            return false;
        }
        clause = re!(r"(?i),? (?:and )?the (?:second|third|next) line\b")
            .split(clause)
            .next()
            .unwrap_or(clause);
        let before = self.outline.lines.len();
        for (at, part) in re!(r",? (?:followed by|and then|then) ").split(clause).enumerate() {
            let fields = self.fields(part, all, self.pending.is_some());
            match self.outline.lines.get_mut(before).filter(|_| at > 0) {
                Some(line) => line.fields.extend(fields),
                None if fields.is_empty() => {}
                None => self.add(Line { fields, ..Line::default() }),
            }
        }
        if let Some([Line { fields, .. }]) = self.outline.lines.get(before..) {
            self.unnamed = fields.first().map(|it| it.name.clone()).filter(|name| {
                Self::default()
                    .new_names(text, all)
                    .iter()
                    .all(|it| !name.starts_with(element(it).0))
            });
        }
        let counts_cases = re!(r"(?i)(number|amount|count) of (the )?(\w+ )?(test|case|quer|game|scenario|data ?set|sets? of|request)|test ?cases").is_match(text);
        if let ([Line { fields, .. }], 0, true) = (&self.outline.lines[..], before, counts_cases)
            && let [count] = &fields[..]
            && (re!("(?i)test|case").is_match(text)
                || re!(r"(?i)line of (the|each|a) (quer|game|scenario|set|request)").is_match(all))
        {
            self.cases = Some(Repeat { line: 1, span: Span::of(&count.name), is_cases: true });
        }
        let rest = &text[after + clause.len()..];
        let declares = self.outline.lines.len() > before;
        !rest.is_empty() && self.read(rest, all) || declares
    }
}

/// `all` also has the constraints, whose formulas show which words are names.
/// The last of the results are the sentences about lines that are not in the outline.
pub fn read(text: &str, all: &str) -> (Outline, Vec<Sentence>, Vec<String>) {
    let (mut lost, mut announcement) = (Vec::new(), None);
    let (mut reader, mut found) = (Reader::default(), Vec::new());
    for line in text.lines() {
        let form = format::form(line).filter(|it| {
            reader.pending.is_some()
                && (!it.fields.is_empty()
                    || line.len() < 60
                    || !line.starts_with(char::is_alphabetic))
        });
        let is_form = form.map(|form| reader.add(form)).is_some();
        for text in sentences(line) {
            // As in: either "1 k u" or "2 a b".
            let quoted: Vec<Line> =
                re!("{Q}").find_iter(text).filter_map(|it| format::form(it.as_str())).collect();
            let lists_forms = reader.pending.is_some()
                && quoted.len() > 1
                && quoted.iter().any(|it| !it.fields.is_empty());
            if lists_forms {
                quoted.into_iter().for_each(|form| reader.add(form));
                announcement = None;
                continue;
            }
            let is_in_forms = reader.outline.lines.last().is_some_and(|it| it.keyword.is_some());
            let declares = is_form || !is_in_forms && reader.read(text, all);
            if !declares {
                reader.rename(text, all);
            }
            let topic = reader
                .outline
                .lines
                .last()
                .iter()
                .flat_map(|it| &it.fields)
                .map(|it| it.name.clone())
                .collect();
            let is_lost = match reader.outline.lines.last().filter(|_| declares) {
                // A lone value has no i-th.
                Some(line) => {
                    line.repeats.is_empty()
                        && line.fields.iter().any(|it| {
                            it.span.is_none()
                                && !it.is_string
                                && text.contains(&format!("{}[i]", it.name))
                        })
                }
                None => {
                    reader.pending.is_none()
                        && re!(r"(?i)\bline\b[^,.]* (contains|consists|has)\b").is_match(text)
                        && !re!("(?i)guarantee").is_match(text)
                }
            };
            lost.extend(is_lost.then(|| text.to_owned()));
            announcement = if reader.pending.is_some() && !is_form && !is_in_forms {
                announcement.or(Some(text))
            } else {
                None
            };
            found.push(Sentence { text: text.to_owned(), topic, declares });
        }
    }
    lost.extend(announcement.map(str::to_owned));
    (reader.outline, found, lost)
}
