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
    re!(r"^\s*(Submit|SUBMIT|Results|Statistics|Login|Sign (In|Up|in|up)|Register|HELP|→.*)\s*$|\b(Log ?[Oo]ut|Sign [Oo]ut)\b").is_match(text)
}

fn is_of_a_footer(text: &str) -> bool {
    is_of_a_menu(text) || re!(r"^\s*(Language|Source Code|ソースコード|Last submissions)\s*$|Copyright|©|^\W*(Server time|Privacy Policy)").is_match(text)
}

/// The lines that are not blank, each with its place and the heading that it is.
struct Rows<'a>(Vec<(usize, &'a Line, String, Option<Heading>)>);

impl<'a> Rows<'a> {
    fn new(lines: &'a [Line], within: Range<usize>) -> Self {
        let rows = within
            .filter(|&at| !lines[at].is_blank())
            .map(|at| (at, &lines[at], lines[at].text(), None));
        let (mut rows, mut outliner) = (Vec::from_iter(rows), Outliner::default());
        for at in (0..rows.len()).filter(|&at| !rows[at].1.is_verbatim).collect::<Vec<_>>() {
            let next = rows.get(at + 1).map_or("", |next| &next.2);
            rows[at].3 = outliner.heading(&rows[at].2, next).map(|(heading, _)| heading);
        }
        Self(rows)
    }

    fn has_limits_after(&self, at: usize) -> bool {
        let after = self.0[at + 1..].iter().take(LINES_TO_THE_LIMITS);
        after.take_while(|row| lettered(&row.2).is_none()).any(|row| names_time_limit(&row.2))
    }

    /// The lettered lines that limits follow. On a page with none, those in order that an input section follows.
    fn titles(&self) -> Vec<usize> {
        let letter = |at: usize| {
            if self.0[at].1.is_verbatim {
                None
            } else {
                lettered(&self.0[at].2).map(|(letter, _)| letter)
            }
        };
        let all = Vec::from_iter((0..self.0.len()).filter(|&at| letter(at).is_some()));
        let mut titles =
            Vec::from_iter(all.iter().copied().filter(|&at| self.has_limits_after(at)));
        if titles.is_empty() {
            let has_input = |rows: Range<usize>| {
                rows.into_iter().any(|at| {
                    Outliner::default()
                        .heading(&self.0[at].2, "")
                        .is_some_and(|(heading, _)| heading == Heading::Input)
                })
            };
            for at in all {
                let follows = titles
                    .last()
                    .is_none_or(|&last| letter(last) < letter(at) && has_input(last..at));
                titles.extend((follows && has_input(at..self.0.len())).then_some(at));
            }
            titles.truncate(if titles.len() > 1 { usize::MAX } else { 0 });
        }
        titles
    }

    /// The rows of the one problem among these. In HTML, that is within the least element that has all its sections.
    fn problem(&self, starts_with_title: bool) -> Option<Range<usize>> {
        let rows = &self.0;
        let first = rows
            .iter()
            .position(|row| matches!(row.3, Some(Heading::Input | Heading::Constraints)))?;
        let menu =
            rows[..first].iter().rposition(|row| is_of_a_menu(&row.2)).map_or(0, |at| at + 1);
        let footer = rows[first..]
            .iter()
            .position(|row| !row.1.is_verbatim && is_of_a_footer(&row.2))
            .map_or(rows.len(), |at| first + at);
        let last = rows[..footer].iter().rposition(|row| row.3.is_some())?;
        let (story, last) = (
            if starts_with_title { 0 } else { first.saturating_sub(1) },
            (last + 1).min(footer - 1),
        );
        let depth = rows[story + 1..=last].iter().map(|row| row.1.depth).min().unwrap_or(0);
        let start =
            (1..=story).rfind(|&at| rows[at].1.depth < depth).unwrap_or(0).max(menu.min(story));
        Some(start..(last + 1..footer).find(|&at| rows[at].1.depth < depth).unwrap_or(footer))
    }

    /// The title and the limits, where a site has them apart from the problem.
    fn header(&self, problem: &Range<usize>) -> Vec<Line> {
        let (before, after) = (&self.0[..problem.start], &self.0[problem.end..]);
        let mut header = Vec::from_iter(before.iter().rfind(|row| row.1.is_title));
        let limit = re!(
            r"(?i)^\W*(memory limit|메모리 제한)|^\s*[\d.]+ ?(s|secs?|seconds?|초|MB|MiB|megabytes)\b"
        );
        if !self.0[problem.clone()].iter().any(|row| names_time_limit(&row.2)) {
            let outside = before.iter().chain(after).skip_while(|row| !names_time_limit(&row.2));
            header.extend(
                outside
                    .filter(|row| names_time_limit(&row.2) || limit.is_match(&row.2))
                    .take(LINES_TO_THE_LIMITS),
            );
        }
        header.into_iter().flat_map(|row| [row.1.clone(), Line::default()]).collect()
    }
}

/// Each problem's letter and lines. There is at least one, which is all of a page that shows none.
pub fn problems(lines: &[Line]) -> Vec<(Option<String>, Vec<Line>)> {
    let all = Rows::new(lines, 0..lines.len());
    let titles = all.titles();
    let mut starts = Vec::from_iter(titles.iter().map(|&at| all.0[at].0));
    starts.resize(starts.len().max(1), 0);
    let ends = starts[1..].iter().copied().chain([lines.len()]);
    let problem = |(&start, end): (&usize, usize)| {
        let rows = Rows::new(lines, start..end);
        let letter = rows.0.first().and_then(|row| Some(lettered(&row.2)?.0.to_owned()));
        let Some(own) = rows.problem(!titles.is_empty()) else {
            return (letter, lines[start..end].to_vec());
        };
        let first = if own.start == 0 { start } else { rows.0[own.start].0 };
        let kept = &lines[first..rows.0.get(own.end).map_or(end, |row| row.0)];
        (letter, [&rows.header(&own), kept].concat())
    };
    starts.iter().zip(ends).map(problem).collect()
}
