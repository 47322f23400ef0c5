//! A problem's title, among the lines above its first heading.

use super::re;

const LONGEST_TITLE: usize = 120;

/// `Lanterns` for `D. Lanterns`, `Problem D: Lanterns` and AtCoder's `D - Lanterns Editorial`.
pub fn without_letter(line: &str) -> Option<&str> {
    let lettered = re!(
        r"^[#\s]*(?:Problem )?(?:[A-Z]\d?|Ex)(?:[.:)]| [-–—]) +(\S.*?)\s*(?:Editorial|解説)?\s*$"
    );
    Some(lettered.captures(&line[..line.floor_char_boundary(LONGEST_TITLE)])?.get(1)?.as_str())
}

/// The last lettered line before the limits, or else a first line that the limits follow.
pub fn find(lines: &[String]) -> Option<&str> {
    let lines =
        Vec::from_iter(lines.iter().map(|line| line.trim()).filter(|line| !line.is_empty()));
    let limits = lines.iter().position(|line| re!("(?i)time limit|時間制限").is_match(line));
    let above = &lines[..limits.unwrap_or(lines.len().min(1))];
    let lettered = above.iter().rev().find_map(|line| without_letter(line));
    lettered.or(if limits == Some(1) { Some(lines[0]) } else { None })
}
