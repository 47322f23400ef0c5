//! Finds the formulas in a sentence, and respells them as rules about the outline's names.

use regex_lite::Captures;

use super::notation::{is_quoted, unquoted};
use super::outline::{Outline, element, range, shifted};
use super::pattern::re;
use super::prose::is_english;

const FUNCTIONS: [&str; 8] = ["min", "max", "gcd", "abs", "sum", "floor", "ceil", "len"];

/// What stands in a sentence where a formula was.
pub const GAP: &str = " § ";

#[derive(Default)]
pub struct Found {
    pub formulas: Vec<String>,
    /// Those that speak of indices only, such as `1 <= i < j <= n`.
    pub guards: Vec<String>,
    pub rest: String,
}

fn has_relation(text: &str) -> bool {
    text.contains(['<', '>', '='])
}

/// The parts between the separators that no bracket encloses.
fn outermost<'a>(text: &'a str, separator: &str) -> Vec<&'a str> {
    let (mut parts, mut start, mut depth) = (Vec::new(), 0, 0);
    for (at, character) in text.char_indices() {
        depth += i32::from("([{".contains(character)) - i32::from(")]}".contains(character));
        if depth == 0 && at >= start && text[at..].starts_with(separator) {
            parts.push(text[start..at].trim());
            start = at + separator.len();
        }
    }
    parts.push(text[start..].trim());
    parts
}

pub fn operands(chain: &str) -> Vec<&str> {
    re!(" (?:[<>!]?=|[<>]) ").split(chain).collect()
}

/// A comma lists names only in the middle of a chain that starts with a constant, as in `1 <= n, m <= 9`.
fn chains(text: &str) -> Vec<String> {
    let is_constant = |it: &str| !it.contains(char::is_alphabetic);
    let (items, mut chains) = (outermost(text, ","), Vec::<String>::new());
    for (at, item) in items.iter().enumerate() {
        let continues =
            chains.last().map(|it| operands(it)).is_some_and(|before| match before[..] {
                [_] => true,
                _ if !items[at..].iter().any(|it| has_relation(it)) => {
                    !is_constant(before[before.len() - 1])
                }
                [first, last] => {
                    (is_constant(first) || first.starts_with('-'))
                        && !is_constant(last)
                        && !is_constant(operands(item)[0])
                        && operands(item).len() < 3
                }
                _ => false,
            });
        match chains.last_mut().filter(|_| continues) {
            Some(chain) => *chain += &format!(", {item}"),
            None => chains.push((*item).to_owned()),
        }
    }
    chains
}

/// Cuts a stretch of symbols at the brackets that hold comparisons, closed or not, and at stray ones.
fn segments(stretch: &str) -> Vec<&str> {
    let (mut cuts, mut open) = (vec![], Vec::new());
    for (at, character) in stretch.char_indices() {
        match (character, open.last().copied()) {
            ('(', _) => open.push(at),
            (')', Some(from)) => {
                open.pop();
                cuts.extend([from, at].into_iter().filter(|_| has_relation(&stretch[from..at])));
            }
            (')' | ';' | ':', _)
                if !stretch[..at].ends_with(':') && !stretch[at..].starts_with("::") =>
            {
                cuts.push(at)
            }
            _ => {}
        }
    }
    cuts.extend(open);
    cuts.sort_unstable();
    let starts = [0].into_iter().chain(cuts.iter().map(|at| at + 1));
    starts
        .zip(cuts.iter().copied().chain([stretch.len()]))
        .map(|(from, to)| &stretch[from..to])
        .collect()
}

pub fn find(sentence: &str, is_name: impl Fn(&str) -> bool) -> Found {
    let is_symbolic = |token: &regex_lite::Match<'_>| match token.as_str() {
        "and" | "or" => true,
        word if word.starts_with(|it: char| it.is_ascii_alphabetic()) => {
            let (name, after) = (element(word).0, &sentence[token.end()..]);
            (name.len() == 1
                || is_name(name)
                || word.contains('[')
                || FUNCTIONS.contains(&name) && after.starts_with(['(', '[']))
                && !is_english(word, after)
        }
        other => {
            other.starts_with(|it: char| {
                it.is_ascii_digit() || is_quoted(it) || "<>=!+-*/^%()|,;:∑[".contains(it)
            }) && !other.ends_with("th")
        }
    };
    let tokens: Vec<_> =
        re!(r"{V}|{I}|\d+(?:\.\d+)?(?:e\d+|-?th\b)?|{Q}|[^ ]").find_iter(sentence).collect();
    let (mut found, mut done) = (Found::default(), 0);
    for stretch in tokens.chunk_by(|one, next| is_symbolic(one) && is_symbolic(next)) {
        let (start, end) = (stretch[0].start(), stretch[stretch.len() - 1].end());
        if !has_relation(&sentence[start..end])
            || stretch.len() == 1 && !sentence.contains(char::is_numeric)
        {
            continue;
        }
        found.rest += &sentence[done..start];
        done = end;
        for segment in segments(&sentence[start..end]) {
            let segment =
                re!(r"^(?:[ ,]|and\b|or\b)+|(?:[ ,]|\band|\bor)+$").replace_all(segment, "");
            let parts = if segment.contains(" or ") {
                vec![&*segment]
            } else {
                outermost(&segment, " and ")
            };
            for chain in parts.into_iter().flat_map(|it| chains(it.trim_end_matches(','))) {
                let letters = re!("{I}").replace_all(&chain, "[]");
                let is_index = |it: regex_lite::Match<'_>| !is_name(it.as_str());
                if !has_relation(&chain) {
                    found.rest += &format!(" {chain} ");
                    continue;
                }
                // An index runs up to a count, so `1 <= k <= 10^9` limits a value.
                let is_a_limit = re!(r"(\^\d+|\d\d\d)$").is_match(&chain)
                    && !re!(r"\[[ijk]\]").is_match(sentence);
                let is_guard = !is_a_limit
                    && !letters.contains('[')
                    && re!(r"\b[ijk]\b").find_iter(&letters).any(is_index);
                if is_guard { &mut found.guards } else { &mut found.formulas }.push(chain);
                found.rest += GAP;
            }
        }
    }
    found.rest += &sentence[done..];
    found.rest = re!(" +").replace_all(&found.rest, " ").into_owned();
    // By itself, `1 <= k <= 15` limits something that the statement calls k.
    if !found.rest.contains(char::is_alphabetic) && found.formulas.is_empty() {
        std::mem::swap(&mut found.formulas, &mut found.guards);
    }
    found
}

fn is_letter(index: &str, outline: &Outline) -> bool {
    re!("^[a-z]$").is_match(index) && (outline.field(index).is_none() || "ij".contains(index))
}

/// Whether the element stands for all of its array, as `a`, `a[i]` and `a[1..n]` do.
pub fn is_whole(text: &str, outline: &Outline) -> bool {
    let (name, indices) = element(text);
    let dimensions = outline.dimensions(name);
    let is_all = |index: &&str| {
        range(index).is_some_and(|(span, _)| dimensions.iter().any(|it| it.0 == span))
    };
    indices.iter().all(|index| is_letter(index, outline) || is_all(index))
}

/// `x[1]` as `x_1` if that is a name of its own, and `x[i]` or `x` as each of `x_1` and `x_2`.
fn with_scalars(formula: &str, outline: &Outline) -> Vec<String> {
    let member = |text: &str, number: usize| {
        let (name, indices) = element(text);
        let own = indices
            .last()
            .into_iter()
            .flat_map(|it| [format!("{name}_{it}"), format!("{name}{it}")]);
        let mut spelled = own.chain(
            re!(r"^([A-Za-z])(\w)$").captures(text).map(|it| format!("{}_{}", &it[1], &it[2])),
        );
        let family = if outline.field(name).is_none() && is_whole(text, outline) {
            outline.family(name)
        } else {
            Vec::new()
        };
        let exact = spelled.find(|it| outline.field(it).is_some() && outline.field(text).is_none());
        (
            family.len() * usize::from(exact.is_none()),
            exact.or(family.get(number).cloned()).unwrap_or(text.to_owned()),
        )
    };
    let members =
        re!("{V}").find_iter(formula).map(|it| member(it.as_str(), 0).0).max().unwrap_or(0);
    let each = |number| {
        re!("{V}").replace_all(formula, |it: &Captures| member(&it[0], number).1).into_owned()
    };
    (0..members.max(1)).map(each).collect()
}

/// Whether a guard only says that an index runs over what it indexes.
fn is_idle(guard: &str, formula: &str, outline: &Outline) -> bool {
    let Some(parts) = re!(r"^(\d) <= ([a-z](?:, ?[a-z])*) (<=?) (\S+)$").captures(guard) else {
        return false;
    };
    let last =
        re!("{I}").replace_all(&shifted(&parts[4], -i64::from(&parts[3] == "<")), "").into_owned();
    let mut uses = re!("{V}").find_iter(formula).flat_map(|it| {
        let (name, indices) = element(it.as_str());
        let dimensions =
            outline.dimensions(name).into_iter().map(Some).chain(std::iter::repeat(None));
        indices
            .into_iter()
            .zip(dimensions)
            .filter(|(index, _)| parts[2].split(',').any(|it| index.contains(it.trim())))
    });
    uses.all(|(index, dimension)| {
        index.len() == 1
            && dimension
                .is_none_or(|(span, _)| span.first.to_string() == parts[1] && span.last() == last)
    })
}

/// Whether bare names say the same: they pair up within a row, or meet only single numbers.
fn needs_no_indices(formula: &str, outline: &Outline) -> bool {
    let elements = |text| {
        re!("{V}")
            .find_iter(text)
            .map(|it| it.as_str())
            .filter(|it| it.contains('['))
            .collect::<Vec<_>>()
    };
    let all = elements(formula);
    let rows = |text: &str| {
        let (name, indices) = element(text);
        let dimensions =
            outline.dimensions(name).into_iter().map(Some).chain(std::iter::repeat(None));
        indices.into_iter().map(str::to_owned).zip(dimensions).collect::<Vec<_>>()
    };
    let are_in_step = all
        .windows(2)
        .all(|pair| rows(pair[0]).iter().zip(&rows(pair[1])).all(|(one, other)| one == other));
    let indexed: Vec<&str> = operands(formula).into_iter().filter(|it| it.contains('[')).collect();
    let is_a_list = matches!(indexed[..], [list] if outermost(list, ",").iter().all(|it| elements(it).len() <= 1));
    let has_bare_index = re!("{V}")
        .find_iter(formula)
        .any(|it| is_letter(it.as_str(), outline) && outline.field(it.as_str()).is_none());
    all.iter().all(|it| {
        is_whole(it, outline) && !matches!(element(it).1[..], [row, column] if row == column)
    }) && (are_in_step || is_a_list)
        && !has_bare_index
}

/// `None` if it cannot be said about these names.
pub fn rules(formula: &str, guards: &[String], outline: &Outline) -> Option<Vec<String>> {
    let character = |it: &Captures| match unquoted(&it[0]) {
        text if text.len() == 1 => format!("'{text}'"),
        text => format!("\"{text}\""),
    };
    let formula = re!(r"(?:∑|sum)\[\w = \d\]\^(\w+|\([^()]*\)) ?({V})|∑(?:\[\w\])? ?(\|{V}\||{V})")
        .replace_all(formula, |it: &Captures| match it.get(3) {
            Some(term) => format!("sum({})", term.as_str()),
            None => format!("sum({}[1..{}])", element(&it[2]).0, &it[1]),
        });
    let rule = |formula: String| {
        let is_used = |guard: &&String| {
            re!(r"\b[ijk]\b").find_iter(guard).any(|it| {
                re!(r"\b[ijk]\b").find_iter(&formula).any(|own| own.as_str() == it.as_str())
            })
        };
        let guards: Vec<&String> =
            guards.iter().filter(is_used).filter(|it| !is_idle(it, &formula, outline)).collect();
        let mut rule = if guards.is_empty() && needs_no_indices(&formula, outline) {
            re!("{I}").replace_all(&formula, "").into_owned()
        } else {
            let guarded =
                guards.iter().fold(formula.clone(), |text, guard| format!("{text} ({guard})"));
            let shortened = |it: &Captures| {
                if it[0].contains("..") && is_whole(&it[0], outline) {
                    element(&it[0]).0.to_owned()
                } else {
                    it[0].to_owned()
                }
            };
            from_one(&re!("{V}").replace_all(&guarded, shortened), outline)?
        };
        // A statement's quotient is exact, which matters wherever rounding down would allow more.
        if re!(r"/.* <=? |>=? .*/|< .*/| = .*/|/.* = ").is_match(&rule)
            && !rule.contains("floor")
            && !rule.contains("ceil")
        {
            rule = re!(r"((?:\w|\([^()]*\))+)/(\w+|\([^()]*\))")
                .replace_all(&rule, r"\frac{$1}{$2}")
                .into_owned();
        }
        Some(re!("{Q}").replace_all(&rule, character).into_owned())
    };
    with_scalars(&formula, outline).into_iter().map(rule).collect()
}

/// A spec numbers rows from 1, whatever the statement does.
fn from_one(rule: &str, outline: &Outline) -> Option<String> {
    let first = |text: &str| {
        outline.dimensions(element(text).0).first().filter(|it| it.1.is_some()).map(|it| it.0.first)
    };
    let elements: Vec<&str> =
        re!("{V}").find_iter(rule).map(|it| it.as_str()).filter(|it| it.contains('[')).collect();
    let Some(start) = elements.iter().filter_map(|it| first(it)).find(|&it| it != 1) else {
        return Some(rule.to_owned());
    };
    let is_plain = elements
        .iter()
        .all(|it| first(it) == Some(start) && re!(r"^\w+\[[ij]([-+]\d)?\]$").is_match(it));
    let moved = |it: &Captures| {
        if ["i", "j"].contains(&&it[0]) {
            format!("({})", shifted(&it[0], start - 1))
        } else {
            it[0].to_owned()
        }
    };
    is_plain.then(|| re!("{V}").replace_all(rule, moved).into_owned())
}
