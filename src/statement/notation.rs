//! One spelling for formulas, however they were typeset: `1 <= a[i][j] <= 2*10^5`.
//!
//! A run with dots becomes `a[1..n]`, or `a[1::n]` if nothing stands between its elements. Quoted
//! text moves to private characters, where no pattern takes it for a name or a sign.

use regex_lite::Captures;

use super::pattern::re;
use crate::latex;

const PRIVATE: u32 = 0xe000;
const DEEPEST_BRACES: usize = 8;

pub fn is_quoted(character: char) -> bool {
    (PRIVATE..PRIVATE + 128).contains(&character.into())
}

pub fn unquoted(text: &str) -> String {
    text.chars()
        .map(|it| if is_quoted(it) { char::from((u32::from(it) - PRIVATE) as u8) } else { it })
        .collect()
}

/// As a person would read it again.
pub fn shown(text: &str) -> String {
    let text =
        re!("{Q}").replace_all(text, |quoted: &Captures| format!("'{}'", unquoted(&quoted[0])));
    text.replace("::", "..").replace(['"', '”'], "'").replace(char::is_control, " ")
}

fn quote(text: &str) -> String {
    let quotes = re!(
        r#"(^|[^\w])(?:["'«“]?(?:`([^`\n]{1,40})`|\\texttt\{([^{}\n]{1,40})\})["'»”]?|"([^"\n]{1,40})"|'([^'\n ]{1,20})'|«([^»\n]{1,40})»|“([^”\n]{1,40})”|‘([^’\n ]{1,20})’)"#
    );
    let hidden = |found: &Captures| {
        let inside = found.iter().skip(2).flatten().next().map_or("", |it| it.as_str());
        let inside = if inside.len() > 2 {
            re!(r"\$|\\(texttt|tt|mathtt)\{|\}$|\\").replace_all(inside, "")
        } else {
            inside.trim_start_matches('\\').into()
        };
        let private = |it: char| char::from_u32(PRIVATE + u32::from(it)).filter(|_| it.is_ascii());
        match inside.chars().map(private).collect::<Option<String>>() {
            Some(private) => format!("{}{private}", &found[1]),
            None => found[0].to_owned(),
        }
    };
    quotes.replace_all(text, hidden).into_owned()
}

/// Pasting loses the typeface that sets off a character, as in "either . (water) or # (land)".
fn quote_bare(text: &str) -> String {
    let listed = re!(
        r"(?:haracters?|ymbols?|quare|ell|letters)(?: is| are)?(?: either)?:?(?:(?:,? or|,? and|,)? [A-Z.#*@?+<>^-](?: \([a-z ]+\))?(?:\B|\b)){2,}(?:[.,]?$|[.,]? )|exactly one [A-Z](?: and one [A-Z])?\b"
    );
    let marked = |list: &Captures| {
        let marked =
            re!(r" ([A-Z.#*@?+<>^-])(?: \([a-z ]+\)|\b|\B)").replace_all(&list[0], " `$1`");
        if re!("`[A-Za-z]`[a-z]").is_match(&marked) {
            list[0].to_owned()
        } else {
            marked.into_owned()
        }
    };
    text.split('\n').map(|line| listed.replace_all(line, marked)).collect::<Vec<_>>().join("\n")
}

fn without_commands(mut text: &str) -> String {
    let mut plain = String::new();
    while let Some(at) = text.find('\\') {
        let (command, meaning) = latex::command(&text[at..]).unwrap_or(("\\", None));
        // As in \ldotsA.
        let known = ["\\ldots", "\\cdots", "\\dots", "\\leq", "\\times"]
            .into_iter()
            .find(|it| meaning.is_none() && command.starts_with(it));
        let (command, meaning) = known.and_then(latex::command).unwrap_or((command, meaning));
        plain += &text[..at];
        match meaning {
            Some("") if command.len() > 2 && text[at + command.len()..].starts_with('{') => {}
            Some(sign @ ("_" | "#" | "|" | "…" | "⅟" | "∑")) => plain += sign,
            Some("{") => plain += "❴",
            Some("}") => plain += "❵",
            Some(meaning) => plain += &format!(" {meaning} "),
            None => plain += command,
        }
        text = &text[at + command.len()..];
    }
    plain + text
}

/// Innermost first, so that each step sees no braces inside.
fn without_braces(text: &str) -> String {
    let mut text = re!(r"([A-Za-z}])_([A-Za-z0-9])_([A-Za-z0-9])\b")
        .replace_all(text, "${1}_{${2}_$3}")
        .into_owned();
    text = re!(r"([A-Za-z}]) ?_ ?([0-9]+|ij\b|[A-Za-z][a-z]{2,}\b|[A-Za-z])")
        .replace_all(&text, "${1}_{$2}")
        .into_owned();
    for _ in 0..DEEPEST_BRACES {
        let group =
            re!(r"⅟ ?\{([^{}]*)\} ?\{([^{}]*)\}|(⅟ ?\{[^{}]*\} ?\{)|( ?[_^] ?)?\{([^{}]*)\}");
        let replaced = group.replace_all(&text, |found: &Captures| {
            let Some(inside) = found.get(5).map(|it| it.as_str().trim()) else {
                return found.get(3).map_or_else(
                    || format!("({})/({})", &found[1], &found[2]),
                    |it| it.as_str().to_owned(),
                );
            };
            let tight = inside.replace(' ', "");
            match found.get(4).map(|it| it.as_str().trim()) {
                Some("_") if tight == "ij" => "[i][j]".to_owned(),
                Some("_") => {
                    let is_pair =
                        tight.starts_with('(') && tight.ends_with(')') && tight.contains(',');
                    format!(
                        "[{}]",
                        if is_pair { &tight[1..tight.len() - 1] } else { &tight }
                            .replace(',', "][")
                    )
                }
                Some(_) if tight.chars().all(char::is_alphanumeric) => format!("^{tight}"),
                Some(_) => format!("^({tight})"),
                None if inside.contains(',') => format!("❴{inside}❵"),
                None => inside.to_owned(),
            }
        });
        text = replaced.into_owned();
    }
    re!(r"\((\w+)\)/\((\w+)\)").replace_all(&text, "$1/$2").replace('❴', "{").replace('❵', "}")
}

fn in_ascii(text: &str) -> String {
    let script = |found: &Captures, mark: char, all: &str| {
        let plain = found[0].chars().filter_map(|it| {
            "0123456789ijn".chars().nth(all.chars().position(|known| known == it)?)
        });
        format!("{mark}{{{}}}", plain.collect::<String>())
    };
    let text = re!("[⁰¹²³⁴-⁹]+").replace_all(text, |it: &Captures| script(it, '^', "⁰¹²³⁴⁵⁶⁷⁸⁹"));
    let text =
        re!("[₀-₉ᵢⱼₙ]+").replace_all(&text, |it: &Captures| script(it, '_', "₀₁₂₃₄₅₆₇₈₉ᵢⱼₙ"));
    let mut plain = String::new();
    for character in text.chars() {
        match character {
            '≤' | '≦' | '⩽' => plain += "<=",
            '≥' | '≧' | '⩾' => plain += ">=",
            '≠' => plain += "!=",
            '×' | '·' | '⋅' | '∗' => plain += "*",
            '−' | '–' | '‑' => plain += "-",
            '⋯' | '‥' => plain += "…",
            '∣' => plain += "|",
            'Σ' => plain += "∑",
            '、' => plain += ", ",
            '。' => plain += ". ",
            '！'..='～' => plain.extend(char::from_u32(u32::from(character) - 0xfee0)),
            '$' | '\u{200b}' | '\r' => {}
            '~' => plain += " ",
            _ if character.is_whitespace() && character != '\n' => plain += " ",
            _ => plain.push(character),
        }
    }
    plain
}

/// `a[1], a[2], …, a[n]` around the dots at the end of `before`, and how much of each side it takes.
fn run(before: &str, after: &str) -> Option<(usize, String, usize)> {
    let left =
        re!(r"([A-Za-z][A-Za-z0-9]*?)((?:{I})+)( ?(?:,|\+|<=|>=|<|>)? ?)$").captures(before)?;
    let (name, joint) = (left.get(1)?.as_str(), left[3].trim());
    let is_joint = |it: &str| {
        it.trim() == joint || [",", ""].contains(&it.trim()) && [",", ""].contains(&joint)
    };
    let (mut start, mut first, mut is_glued) =
        (left.get(0)?.start(), left.get(2)?.as_str(), left[3].is_empty());
    while let Some(earlier) = re!(r"([A-Za-z][A-Za-z0-9]*?)((?:{I})+)( ?(?:,|\+|<=|>=|<|>)? ?)$")
        .captures(&before[..start])
        && &earlier[1] == name
        && is_joint(&earlier[3])
    {
        (start, first, is_glued) =
            (earlier.get(0)?.start(), earlier.get(2)?.as_str(), earlier[3].is_empty());
    }
    let (mut end, mut last) = (0, None);
    while let Some(later) =
        re!(r"^( ?(?:,|\+|<=|>=|<|>|,? and)? ?)([A-Za-z][A-Za-z0-9]*?)((?:{I})+)")
            .captures(&after[end..])
        && &later[2] == name
        && (last.is_none() || is_joint(&later[1]) && !re!(r"^\[[ij]\]").is_match(&later[3]))
    {
        (end, last) = (end + later[0].len(), Some(later.get(3)?.as_str()));
    }
    let split = |indices: &str| {
        let at = re!("{I}$").find(indices).map_or(0, |it| it.start());
        (indices[..at].to_owned(), indices[at + 1..indices.len() - 1].to_owned())
    };
    let ((mut row, mut from), (_, mut to)) = (split(first), split(last?));
    // As in A_{N1} … A_{NM}.
    if let (&[outer, b'1'], &[same, _, ..]) = (from.as_bytes(), to.as_bytes())
        && outer == same
        && outer.is_ascii_alphanumeric()
    {
        (row, from, to) = (format!("[{}]", char::from(outer)), "1".to_owned(), to[1..].to_owned());
    }
    let whole = format!("{name}{row}[{from}{}{to}]", if is_glued { "::" } else { ".." });
    let written = match joint {
        "" | "," => whole,
        "+" => format!("sum({whole})"),
        _ if row.is_empty() => format!("{name}[i] {joint} {name}[i+1]"),
        _ => format!("{name}{row}[j] {joint} {name}{row}[j+1]"),
    };
    Some((start, written, end))
}

fn with_runs(mut rest: &str) -> String {
    let mut text = String::new();
    while let Some((before, after)) = rest.split_once('…') {
        text += before;
        let near = text.floor_char_boundary(text.len().saturating_sub(120));
        let (start, written, end) = run(&text[near..], &after[..after.floor_char_boundary(120)])
            .unwrap_or((text.len() - near, "…".to_owned(), 0));
        text.truncate(near + start);
        text += &written;
        rest = &after[end..];
    }
    text + rest
}

/// `a1, a2, …, an` and `ai`, as they come out when a page is copied without its subscripts.
fn with_subscripts(text: &str) -> String {
    let text = re!(r"\b([A-Za-z])([01])(,? ?[<+=]* ?)(?:[A-Za-z]\d,? ?[<+=]* ?)*…,? ?[<+=]* ?([A-Za-z])(\w+(?: ?[-+] ?1\b)?)").replace_all(text, |it: &Captures| {
        let (name, joint) = (&it[1], &it[3]);
        if name == &it[4] { format!("{name}[{}]{joint}…{joint}{name}[{}]", &it[2], it[5].replace(' ', "")) } else { it[0].to_owned() }
    });
    let text = re!(r"\b([A-Za-z])(?:ij\b|i, ?j\b)").replace_all(&text, "$1[i][j]");
    // A neighbour's subscript, since a[i] < a[i] + 1 would say nothing.
    let text = re!(r"\b([A-Za-z])i( ?[-+] ?1)?( ?[<>!=]+ ?)([A-Za-z])i( ?[-+] ?1)?\b").replace_all(
        &text,
        |it: &Captures| {
            let step =
                |group| it.get(group).map_or(String::new(), |step| step.as_str().replace(' ', ""));
            if it[1] == it[4] {
                format!("{0}[i{1}]{2}{0}[i{3}]", &it[1], step(2), &it[3], step(5))
            } else {
                it[0].to_owned()
            }
        },
    );
    re!(r"\b([A-Za-z])([ij])\b").replace_all(&text, "$1[$2]").into_owned()
}

pub fn plain(text: &str) -> String {
    let text = text
        .replace("```", "")
        .replace("\\not=", "≠")
        .replace("\\not =", "≠")
        .replace("\\\\", "\\");
    let text = re!(r"(\d)(?:\\,|\{,\}|\\ )(\d\d\d)")
        .replace_all(&quote(&quote_bare(&text)), "$1 $2")
        .into_owned();
    let mut text = without_braces(&in_ascii(&without_commands(&text)));
    let steps = [
        (re!(r"\*\*([^*\n]+)\*\*"), "$1"),
        (re!(r" +"), " "),
        (re!(r"\.{2,}|\. \. \.|…+"), "…"),
        (re!(r" ?(?:-{2,}|—) ?"), " — "),
        (re!(r"(\d)\.(10\^|10[4-9]\b)"), "$1*$2"),
        (re!(r" ?(<=|>=|!=|==?|<|>) ?"), " $1 "),
        (re!(r"([\w\])|]) ([*/^%+])( [\w(|]|[\d(]|\w\b)"), "$1$2$3"),
        (re!(r"([\w\])|]) ([*/^%+])( [\w(|]|[\d(]|\w\b)"), "$1$2$3"),
        (re!(r"([\w\])|][*/^%+]) ([\w(|])"), "$1$2"),
        (re!(r"([\w\])|][*/^%+]) ([\w(|])"), "$1$2"),
        (re!(r"(\b\d*[A-Za-z]|[\d\])|])(?: - ?|- )([A-Za-z]\b|\d|\|)"), "$1-$2"),
        (re!(r"(\b\d*[A-Za-z]|[\d\])|])(?: - ?|- )([A-Za-z]\b|\d|\|)"), "$1-$2"),
        (re!(r"\b([Ii]t|[Tt]here)['’]s\b"), "$1 is"),
        (re!(r"([(,=<>;]) ?- (\w)"), "$1 -$2"),
        (re!(r"\( "), "("),
        (re!(r" ([),;])"), "$1"),
        (re!(r"\b(min|max|gcd) \("), "$1("),
    ];
    for (pattern, replacement) in steps {
        text = pattern.replace_all(&text, replacement).into_owned();
    }
    // `n <= 5,100 <= m` is two rules, and `1,100` after a caret is no number.
    let text = re!(r"(^|[^\w^.,])(\d{1,3}(?:[, ]\d{3})+)\b( [<>=])?").replace_all(
        &text,
        |it: &Captures| {
            let is_one = it.get(3).is_none() || it[2].ends_with("000");
            if is_one {
                it[0].replacen(&it[2], &it[2].replace([',', ' '], ""), 1)
            } else {
                it[0].to_owned()
            }
        },
    );
    with_runs(&with_subscripts(&text))
}
