//! Counts answers, closely enough to tell whether nearly all of them are the same.

use super::tokens;

/// An answer that nearly all cases have is surely among this many first ones.
const COUNTED_ANSWERS: usize = 16;
/// A longer answer is only counted among the others.
const LONGEST_COUNTED: usize = 200;
/// Fewer answers than this may well be the same by chance.
const TELLING_ANSWERS: u64 = 30;
const ALIKE_PERCENT: u64 = 97;

#[derive(Clone, Default)]
pub struct Answers {
    counts: Vec<(Vec<u8>, u64)>,
    total: u64,
}

/// An answer of one line, again and again, is that line: "NO" to each of several test cases.
fn gist(answer: &[u8]) -> Vec<u8> {
    let mut lines = crate::text::lines(answer);
    let first = lines.next().unwrap_or_default();
    let whole = if lines.all(|line| line == first) { first } else { answer };
    let words = Vec::from_iter(tokens(whole).take(LONGEST_COUNTED));
    words.join(&b' ').to_ascii_lowercase()
}

impl Answers {
    pub fn add(&mut self, answer: &[u8]) {
        self.total += 1;
        self.count(gist(answer), 1);
    }

    pub fn absorb(&mut self, later: Self) {
        self.total += later.total;
        later.counts.into_iter().for_each(|(gist, count)| self.count(gist, count));
    }

    fn count(&mut self, gist: Vec<u8>, more: u64) {
        if let Some((_, count)) = self.counts.iter_mut().find(|(known, _)| *known == gist) {
            *count += more;
        } else if self.counts.len() < COUNTED_ANSWERS && gist.len() <= LONGEST_COUNTED {
            self.counts.push((gist, more));
        }
    }

    /// The commonest answer in lower case, and how many others there were.
    pub fn commonest(&self) -> Option<(&[u8], u64)> {
        let (gist, count) = self.counts.iter().max_by_key(|(_, count)| count)?;
        Some((gist, self.total - count))
    }

    /// The same, if nearly all answers are that one.
    pub fn usual(&self) -> Option<(&[u8], u64)> {
        if self.are_nearly_all_alike() { self.commonest() } else { None }
    }

    /// How many answers differ from one that [`Self::commonest`] has given.
    pub fn other_than(&self, usual: &[u8]) -> u64 {
        let same = self.counts.iter().find(|(gist, _)| gist == usual);
        self.total - same.map_or(0, |(_, count)| *count)
    }

    pub fn is_commonest(&self, answer: &[u8]) -> bool {
        self.commonest().is_some_and(|(commonest, _)| commonest == gist(answer))
    }

    pub fn are_nearly_all_alike(&self) -> bool {
        let is_rare = |others: u64| others * 100 <= self.total * (100 - ALIKE_PERCENT);
        self.total >= TELLING_ANSWERS && self.commonest().is_some_and(|(_, others)| is_rare(others))
    }
}
