//! Where on a page each problem starts and ends. The rest is the site's own, and has the user's name in it.

use std::ops::Range;

use super::sections::{Heading, Outliner};
use super::{Line, re};

const LONGEST_TITLE: usize = 120;
/// A site may put a few lines of buttons between a title and the limits.
const LINES_TO_THE_LIMITS: usize = 4;

/// `D` and `Lanterns` for `D. Lanterns`, `Problem D: Lanterns` and AtCoder's `D - Lanterns Editorial`.
pub fn lettered(line: &str) -> Option<(&str, &str)> {
    let title = re!(
        r"^[#*\s]*(?:(?:Problem|Task) )?([A-Z]\d?|Ex)(?:[.:)]| [-–—]) +(\S.*?)[*\s]*(?:Editorial|解説)?\s*$"
    );
    let found = title.captures(line.get(..line.len().min(LONGEST_TITLE))?)?;
    Some((found.get(1)?.as_str(), found.get(2)?.as_str()))
}

/// A list of the user's submissions may say "Time limit exceeded".
pub fn names_time_limit(line: &str) -> bool {
    line.len() < LONGEST_TITLE
        && re!(r"(?i)^\W*(cpu )?(time limit|実行時間制限|時間制限|시간 제한)").is_match(line)
        && !line.contains("exceeded")
}

/// The last lettered line before the limits, or else a first line that the limits follow.
pub fn title(lines: &[String]) -> Option<&str> {
    let lines =
        Vec::from_iter(lines.iter().map(|line| line.trim()).filter(|line| !line.is_empty()));
    let limits = lines.iter().position(|line| names_time_limit(line));
    let above = &lines[..limits.unwrap_or(lines.len().min(1))];
    let lettered = above.iter().rev().find_map(|line| Some(lettered(line)?.1));
    lettered.or(if limits == Some(1) { Some(lines[0]) } else { None })
}

fn is_of_a_menu(text: &str) -> bool {
    let menu = re!(
        r"^(\s*(Task|Submit|SUBMIT|Results|Statistics|Tests|Login|Sign (In|Up|in|up)|Register|HELP))+\s*$|(^|\|)\s*(Log ?[Oo]ut|Sign [Oo]ut)\s*$|^\s*(Hello|Welcome)\b[^.]{0,30}$"
    );
    menu.is_match(text)
}

/// One word is never enough, since it may be a sample's.
fn is_of_a_footer(text: &str) -> bool {
    let footer = re!(
        r"(Copyright|©).{0,40}\b(19|20)\d\d\b|^\W*(Server time|Privacy Policy|Source Code\s*$|ソースコード|(?i:(last|my|your) submissions))"
    );
    footer.is_match(text)
}

/// A line that is not blank, with its place on the page and the heading that it is.
struct Row<'a> {
    at: usize,
    line: &'a Line,
    text: String,
    heading: Option<Heading>,
}

impl Row<'_> {
    /// A site's own lines are mostly labels, so a sentence next to the problem is part of it.
    fn is_a_sentence(&self) -> bool {
        self.text.trim_end().ends_with(['.', '!', '?', '。']) && !is_of_a_footer(&self.text)
    }

    fn letter(&self) -> Option<&str> {
        if self.line.is_verbatim { None } else { Some(lettered(&self.text)?.0) }
    }
}

fn rows_of(lines: &[Line], within: Range<usize>) -> Vec<Row<'_>> {
    let row = |at: usize| Row { at, line: &lines[at], text: lines[at].text(), heading: None };
    let mut rows = Vec::from_iter(within.filter(|&at| !lines[at].is_blank()).map(row));
    let mut outliner = Outliner::default();
    for at in 0..rows.len() {
        let next = rows.get(at + 1).map_or("", |next| &next.text);
        if !rows[at].line.is_verbatim {
            rows[at].heading = outliner.heading(&rows[at].text, next).map(|(heading, _)| heading);
        }
    }
    rows
}

/// The lettered rows that limits follow. On a page with none, those in order that have sections of their own.
fn titles(rows: &[Row<'_>]) -> Vec<usize> {
    let has_limits = |&at: &usize| {
        let after = rows[at + 1..].iter().take(LINES_TO_THE_LIMITS);
        after.take_while(|row| row.letter().is_none()).any(|row| names_time_limit(&row.text))
    };
    let lettered = (0..rows.len()).filter(|&at| rows[at].letter().is_some());
    let mut titles = Vec::from_iter(lettered.filter(has_limits));
    if !titles.is_empty() {
        return titles;
    }
    let (mut next, mut has_input, mut is_whole) = (None, false, true);
    for (at, row) in rows.iter().enumerate() {
        let follows = titles.last().is_none_or(|&last| rows[last].letter() < row.letter());
        if is_whole && follows && row.letter().is_some() {
            (next, has_input, is_whole) = (Some(at), false, false);
        }
        match Outliner::default().heading(&row.text, "") {
            Some((Heading::Input, _)) => has_input = true,
            Some((Heading::Output, _)) if has_input => {
                titles.extend(next.take());
                is_whole = true;
            }
            _ => {}
        }
    }
    if titles.len() > 1 { titles } else { Vec::new() }
}

/// The first row after a site's menu, or the title above the limits. No sentence is passed over.
fn end_of_menu(head: &[Row<'_>]) -> usize {
    let labels = &head[..head.iter().position(Row::is_a_sentence).unwrap_or(head.len())];
    match labels.iter().position(|row| names_time_limit(&row.text)) {
        Some(limits) => labels[..limits].iter().rposition(|row| !is_of_a_menu(&row.text)),
        None => labels.iter().rposition(|row| is_of_a_menu(&row.text)).map(|at| at + 1),
    }
    .unwrap_or(0)
}

/// The rows of the one problem among these. In HTML, that is the least element with all its sections.
fn problem(rows: &[Row<'_>], starts_with_title: bool) -> Option<Range<usize>> {
    let is_of_input =
        |row: &Row| matches!(row.heading, Some(Heading::Input | Heading::Constraints));
    let first =
        rows.iter().position(is_of_input).or(rows.iter().position(|row| row.heading.is_some()))?;
    let last = rows.iter().rposition(|row| row.heading.is_some())?;
    let after_last = (last + 1).min(rows.len() - 1);
    let story = if starts_with_title { 0 } else { first.saturating_sub(1) };
    let depth = rows[story..=after_last].iter().skip(1).map(|row| row.line.depth).min()?;
    let is_outside = |at: usize| rows[at].line.depth < depth;
    let mut start = (1..=story).rfind(|&at| is_outside(at)).unwrap_or(0);
    while start > 0 && rows[start - 1].is_a_sentence() {
        start -= 1;
    }
    let mut end = (last + 1..rows.len()).find(|&at| is_outside(at)).unwrap_or(rows.len());
    while rows.get(end).is_some_and(Row::is_a_sentence) {
        end += 1;
    }
    let is_footer = |&at: &usize| !rows[at].line.is_verbatim && is_of_a_footer(&rows[at].text);
    let footer = (last + 1..end).find(is_footer);
    // AtCoder's form for submitting starts a few rows before it says so.
    let form =
        footer.and_then(|footer| (last + 1..footer).find(|&at| rows[at].text.trim() == "Language"));
    let menu = if starts_with_title { 0 } else { end_of_menu(&rows[..first]) };
    Some(start.max(menu)..form.or(footer).unwrap_or(end))
}

/// The title and the limits, where a site has them apart from the problem.
fn header(rows: &[Row<'_>], problem: &Range<usize>) -> Vec<Line> {
    let (before, after) = (&rows[..problem.start], &rows[problem.end..]);
    let title = before.iter().rfind(|row| row.line.is_title && !is_of_a_menu(&row.text));
    let mut header = Vec::from_iter(title);
    let limit = re!(
        r"(?i)^\W*(memory limit|메모리 제한)|^\s*[\d.]+ ?(s|secs?|seconds?|초|MB|MiB|megabytes)\b"
    );
    if !rows[problem.clone()].iter().any(|row| names_time_limit(&row.text)) {
        let outside = before.iter().chain(after).skip_while(|row| !names_time_limit(&row.text));
        let limits = outside.filter(|row| names_time_limit(&row.text) || limit.is_match(&row.text));
        header.extend(limits.take(LINES_TO_THE_LIMITS));
    }
    header.into_iter().flat_map(|row| [row.line.clone(), Line::default()]).collect()
}

/// Each problem's letter and lines. There is at least one, which is all of a page that shows none.
pub fn problems(lines: &[Line]) -> Vec<(Option<String>, Vec<Line>)> {
    let all = rows_of(lines, 0..lines.len());
    let titles = titles(&all);
    let mut starts = Vec::from_iter(titles.iter().map(|&at| all[at].at));
    starts.resize(starts.len().max(1), 0);
    let ends = starts[1..].iter().copied().chain([lines.len()]);
    let cut_out = |(&start, end): (&usize, usize)| {
        let rows = rows_of(lines, start..end);
        let letter = rows.first().and_then(Row::letter).map(str::to_owned);
        let Some(own) = problem(&rows, !titles.is_empty()) else {
            return (letter, lines[start..end].to_vec());
        };
        let first = if own.start == 0 { start } else { rows[own.start].at };
        let kept = &lines[first..rows.get(own.end).map_or(end, |row| row.at)];
        (letter, [&header(&rows, &own), kept].concat())
    };
    starts.iter().zip(ends).map(cut_out).collect()
}
