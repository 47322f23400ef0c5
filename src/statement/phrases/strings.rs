//! A string's length and its characters.

use super::Phrases;
use crate::statement::alphabets;
use crate::statement::formulas::is_whole;
use crate::statement::outline::element;
use crate::statement::pattern::re;
use crate::statement::prose::in_digits;

impl Phrases<'_> {
    pub(super) fn lengths(&mut self) {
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

    pub(super) fn symbols(&mut self) {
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
}
