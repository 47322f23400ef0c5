//! Text that was copied from a browser, or typed. A typesetter leaves line breaks in and around formulas.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use super::sections::{Heading, Outliner};
use super::{Line, Piece, Style, re};

/// No formula has more signs than this.
const LONGEST_FORMULA: usize = 300;
/// So many formulas that start a line tell of KaTeX.
const FEWEST_BREAKS: usize = 2;
/// A text whose longest line is within this range may have been wrapped by hand.
const WRAPPED_WIDTHS: std::ops::RangeInclusive<usize> = 40..=120;

pub fn lines(text: &str) -> Vec<Line> {
    // A space that ends every line is padding, and no typesetter's.
    let is_padded =
        text.split('\n').rev().skip(1).all(|line| line.is_empty() || line.ends_with(' '));
    let text = text.replace(if is_padded { " \n" } else { "\n" }, "\n");
    let text = text.replace("\n\u{e020}\n=", "≠");
    let breaks = re!(r" \n[^\s]{1,20}\n\n? |\n[≤<]\n|[a-z:,] \n([A-Zb-z]|\d+)[ ,.\n]");
    let is_katex = breaks.find_iter(&text).count() >= FEWEST_BREAKS && !text.contains('$');
    let is_twice = |(row, next): (&str, &str)| {
        (1..=4).contains(&row.len())
            && next.strip_prefix(row).is_some_and(|rest| re!(r"^,? [a-z]{2}").is_match(rest))
    };
    let is_doubled = is_katex
        && (re!(r"\n[≤<]\n").is_match(&text)
            || text.lines().zip(text.lines().skip(1)).any(is_twice));
    // Samples stay as they are, so the text is cut at its headings first.
    let mut parts: Vec<(bool, Vec<&str>)> = vec![(false, Vec::new())];
    let (mut outliner, all) = (Outliner::default(), Vec::from_iter(text.lines()));
    for (at, line) in all.iter().enumerate() {
        let last = parts.len() - 1;
        match outliner.heading(line, all.get(at + 1).unwrap_or(&"")) {
            Some((heading, _)) => {
                let is_sample = matches!(
                    heading,
                    Heading::SampleInput | Heading::SampleOutput | Heading::SampleTable
                );
                parts.extend([(true, vec![*line]), (is_sample, Vec::new())]);
            }
            None => parts[last].1.push(line),
        }
    }
    let repaired = |(is_exact, rows): (bool, Vec<&str>)| match (is_exact, is_katex) {
        (true, _) => rows.into_iter().map(Line::of_prose).collect(),
        (_, true) if is_doubled => of_katex(&without_mathml(&rows)),
        (_, true) => of_katex(&rows),
        _ => of_mathjax(&rows),
    };
    parts.into_iter().flat_map(repaired).collect()
}

/// Some sites give each formula first as MathML, with a line for each sign.
fn without_mathml<'a>(rows: &[&'a str]) -> Vec<&'a str> {
    // The two copies hold the same signs, though a fraction's come in another order. So do equal sums.
    let hasher = BuildHasherDefault::<DefaultHasher>::default();
    let (mut sums, mut starts) = (vec![0u64], Vec::new());
    for row in rows {
        starts.push(sums.len() - 1);
        for sign in row.chars().filter(|sign| !sign.is_whitespace() && *sign != '\u{2061}') {
            sums.push(sums[sums.len() - 1].wrapping_add(hasher.hash_one(sign)));
        }
    }
    let sum =
        |start: usize, length: usize| Some(sums.get(start + length)?.wrapping_sub(sums[start]));
    let is_sign =
        |row: &&&str| (1..=12).contains(&row.chars().count()) && !row.trim().contains(' ');
    let (mut kept, mut at) = (Vec::new(), 0);
    while at < rows.len() {
        let is_copy = |&count: &usize| {
            let Some(&second) = starts.get(at + count) else { return false };
            let (first, length) = (starts[at], second - starts[at]);
            let starts_alike = sum(first, 1) == sum(second, 1) || count > 2;
            length > 0 && starts_alike && sum(first, length) == sum(second, length)
        };
        if !rows[at].starts_with(' ') && !is_script(&kept, &rows[at + 1..]) {
            let most = rows[at..].iter().take(LONGEST_FORMULA / 3).take_while(is_sign).count();
            at += (1..=most).find(is_copy).unwrap_or(0);
        }
        kept.push(rows[at]);
        at += 1;
    }
    kept
}

/// Whether the row between these is a subscript or a power.
fn is_script(before: &[&str], after: &[&str]) -> bool {
    let is_closed = matches!(after, [next, ..] | ["", next, ..] if next.starts_with(' ') || next.is_empty() && after.len() > 1);
    is_closed && before.last().is_some_and(|base| base.ends_with(' '))
}

/// KaTeX opens a script with a space and a line break, and closes it with a line break and a space.
/// What reaches below the baseline has an empty row at its end.
fn close_script(stack: &mut Vec<String>) -> Option<()> {
    let is_deep = stack.last()?.is_empty();
    let end = stack.len() - usize::from(is_deep);
    let is_sum = is_deep && end >= 3 && ["∑", "∏"].contains(&stack[end - 2].as_str());
    let opens = |&count: &usize| end > count && stack[end - count - 1].ends_with(' ');
    let count = if is_sum { 3 } else { (1..=1 + usize::from(is_deep)).find(opens)? };
    let has_base = opens(&count);
    let rows: Vec<String> = stack.drain(end - count..).collect();
    let base = if has_base { stack.pop()? } else { String::new() };
    let base = base.strip_suffix(' ').unwrap_or("");
    let takes_scripts = base.ends_with(|sign: char| sign.is_alphabetic() || "∑∏".contains(sign));
    stack.push(match &rows[..count] {
        [below, sign, above] => format!("{base}{sign}_{{{below}}}^{{{above}}}"),
        [below, above] if takes_scripts => format!("{base}_{{{below}}}^{{{above}}}"),
        [bottom, top] => format!("{base}\\frac{{{top}}}{{{bottom}}}"),
        _ => format!("{base}{}{{{}}}", if is_deep { '_' } else { '^' }, rows[0]),
    });
    Some(())
}

/// KaTeX starts each formula on a new line.
fn of_katex(rows: &[&str]) -> Vec<Line> {
    let mut stack: Vec<String> = Vec::new();
    for row in rows {
        match (row.starts_with(' ') && close_script(&mut stack).is_some(), stack.last_mut()) {
            (true, Some(last)) => *last += &row[1..],
            _ => stack.push((*row).to_owned()),
        }
    }
    let mut lines: Vec<Line> = Vec::new();
    let mut is_open = false;
    for row in stack {
        match lines.last_mut() {
            Some(line) if is_open && !row.is_empty() => {
                let (formula, rest) = row.split_at(row.find(' ').unwrap_or(row.len()));
                let formula = formula.trim_end_matches([',', '.', '"']);
                let formula = formula.split("-th").next().unwrap_or(formula);
                let rest = &row[formula.len().min(row.len() - rest.len())..];
                line.pieces.push(Piece { style: Style::Formula, text: formula.to_owned() });
                line.pieces.push(Piece { style: Style::Prose, text: rest.to_owned() });
            }
            _ => lines.push(Line::of_prose(&row)),
        }
        // A line of a format block may end in spaces of its own.
        is_open = re!(r"([^ ⋮] |\(|[a-z]{2}-| \x22)$").is_match(&row) || row == " ";
    }
    lines
}

/// As a line of a format block has: no word, no comparison and no bracket.
fn has_only_names(row: &str) -> bool {
    !re!(r"(^|[^\\a-z])[a-z]{2}|[≤<=(),]\s*$|[≤<=]").is_match(row)
}

/// MathJax ends each formula with a line break, and some browsers give it twice in place of that.
fn of_mathjax(rows: &[&str]) -> Vec<Line> {
    let mut lines: Vec<Line> = Vec::new();
    let is_doubled = rows
        .iter()
        .any(|row| row.split(' ').any(|word| word.contains('≤') && once(word).is_some()));
    for row in rows {
        let row = match is_doubled {
            true => row
                .split(' ')
                .map(|word| once(word).unwrap_or(word.to_owned()))
                .collect::<Vec<_>>()
                .join(" "),
            false => (*row).to_owned(),
        };
        let goes_on = re!(r#"^( [^ -]| [ -] ?\w| {1,2}[—–]| *$|[,.;:)\]—–]([^.#*]|$)|['"’”]\W|-?(th|st|nd|rd|s)\b|-[a-z])"#).is_match(&row);
        let is_in_block = has_only_names(&row)
            && lines
                .last()
                .map(Line::text)
                .is_some_and(|last| has_only_names(&last) || last.trim_end().ends_with(':'));
        let before =
            lines.last_mut().filter(|_| goes_on && !is_in_block && !row.is_empty() && row != ":");
        match before.and_then(|line| {
            Some((
                line.pieces.pop_if(|last| last.style == Style::Prose && !last.text.is_empty())?,
                line,
            ))
        }) {
            Some((Piece { text, .. }, line)) => {
                let (prose, formula) = text.split_at(text.rfind(' ').map_or(0, |space| space + 1));
                let is_word = re!(r"^[A-Za-z]{4,}\W?$|\$").is_match(formula);
                line.pieces.push(Piece { style: Style::Prose, text: prose.to_owned() });
                line.pieces.push(Piece {
                    style: if is_word { Style::Prose } else { Style::Formula },
                    text: formula.to_owned(),
                });
                line.pieces.push(Piece { style: Style::Prose, text: row });
            }
            None => lines.push(Line::of_prose(&row)),
        }
    }
    lines
}

/// `(1≤n1≤n),` as `($1≤n$),`; `None` if the word holds no formula twice.
fn once(word: &str) -> Option<String> {
    let signs: Vec<char> = word.chars().take(2 * LONGEST_FORMULA).collect();
    let is_edge = |edge: &[char]| edge.first().is_none_or(|sign| "(),.;:-'\"".contains(*sign));
    let starts = (0..signs.len().min(2)).filter(|&start| is_edge(&signs[..start]));
    let mut halves = starts
        .flat_map(|start| (1..=(signs.len() - start) / 2).rev().map(move |half| (start, half)));
    let (start, half) = halves.find(|&(start, half)| {
        signs[start..start + half] == signs[start + half..start + 2 * half]
            && is_edge(&signs[start + 2 * half..])
    })?;
    let text = |part: &[char]| String::from_iter(part);
    let [before, formula, after] =
        [&signs[..start], &signs[start..start + half], &signs[start + 2 * half..]].map(text);
    Some(format!("{before}${formula}${after}"))
}

/// Joins the lines of each paragraph that was wrapped by hand.
pub fn unwrapped(lines: Vec<Line>) -> Vec<Line> {
    let width = lines.iter().map(|line| line.text().chars().count()).max().unwrap_or(0);
    let (mut joined, mut before) = (Vec::<Line>::new(), String::new());
    for mut line in lines {
        let text = line.text();
        let first_word = text.split_whitespace().next().unwrap_or("");
        let is_prose = re!(r"(^|[^\\a-z])[a-z]{3}.* .*[a-z]{2}").is_match(&before);
        let was_full = WRAPPED_WIDTHS.contains(&width)
            && before.chars().count() + first_word.chars().count() >= width
            && !re!(r"[.:]\s*$|^All .* integers$").is_match(&before);
        let is_unfinished = before.matches('(').count() > before.matches(')').count()
            && re!(r"\(.*[≤<]").is_match(&before)
            || re!(r"(\b(the|of|and|an|is|are|contains)|[,≤])\s*$").is_match(&before)
            || re!(r"^[a-z]{2,}[.,]?$").is_match(first_word)
                && !before.trim_end().ends_with([':', ';']);
        let is_item =
            re!(r"^\s*[-*•] ").is_match(&text) || line.is_verbatim || first_word.is_empty();
        match joined.last_mut() {
            Some(last)
                if !is_item && !last.is_verbatim && (is_prose && (was_full || is_unfinished)) =>
            {
                last.pieces.push(Piece { style: Style::Prose, text: " ".to_owned() });
                last.pieces.append(&mut line.pieces);
                // A formula's marks may have come apart.
                last.pieces.dedup_by(|next, piece| {
                    let are_prose = piece.style == Style::Prose && next.style == Style::Prose;
                    piece.text += if are_prose { &next.text } else { "" };
                    are_prose
                });
            }
            _ => joined.push(line),
        }
        before = text;
    }
    joined.retain(|line| !line.is_blank());
    joined
}
