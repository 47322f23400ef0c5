//! Writes an inferred arrangement in the spec language.

use std::fmt::Write;

use super::layout::{Frame, MOST_SCALARS_IN_A_LINE, Row, Segment, Tail};
use crate::document::text::integer;

const MOST_BRANCHES: usize = 12;
const UNSTATED: &str = "1..1e7";

#[derive(Default)]
pub(super) struct Writer {
    rules: String,
    names: usize,
    scope: Vec<String>,
}

impl Writer {
    pub(super) fn spec(
        mut self,
        frame: Frame,
        pieces: &[Segment],
        seen: &[Vec<&Row<'_>>],
        samples: &[Vec<Row<'_>>],
    ) -> Option<String> {
        let mut text = match frame {
            Frame::Once => String::new(),
            Frame::UntilEof => "cases until eof:\n".to_owned(),
            Frame::UntilLastLine => format!(
                "cases until \"{}\":\n",
                str::from_utf8(&samples[0].last()?.join(&b' ')).ok()?
            ),
            Frame::CountedCases => {
                let headers: Vec<&Row<'_>> = samples.iter().map(|sample| &sample[0]).collect();
                format!(
                    "{}\n{} cases:\n",
                    self.scalars(0..headers[0].len(), &headers)?,
                    self.scope[0]
                )
            }
        };
        for (piece, lines) in pieces.iter().zip(seen) {
            let scope = self.scope.len();
            let repeat = piece
                .repeat
                .map_or(String::new(), |count| format!("{} lines: ", count.text(&self.scope)));
            let line = self.line(*piece, lines)?;
            _ = writeln!(
                text,
                "{}{repeat}{}",
                if frame == Frame::Once { "" } else { " " },
                if line.is_empty() { "blank" } else { &line }
            );
            self.scope.truncate(if piece.repeat.is_some() { scope } else { usize::MAX });
        }
        Some(format!("{text}where\n{}", self.rules))
    }

    fn fresh_name(&mut self) -> String {
        self.names += 1;
        format!("v{}", self.names)
    }

    /// Makes `name` a string of the characters in `words`.
    fn as_characters<'a>(
        &mut self,
        name: &str,
        words: impl Iterator<Item = &'a [u8]>,
    ) -> Option<()> {
        let mut is_used = [false; 256];
        words.flatten().for_each(|&byte| is_used[usize::from(byte)] = true);
        let escaped = |byte: u8| {
            byte.is_ascii_graphic().then(|| {
                format!("{}{}", if b"]\\-".contains(&byte) { "\\" } else { "" }, char::from(byte))
            })
        };
        let set = (0..=u8::MAX)
            .filter(|&byte| is_used[usize::from(byte)])
            .map(escaped)
            .collect::<Option<String>>()?;
        writeln!(self.rules, "{name} in [{set}]").ok()
    }

    fn scalars(&mut self, columns: std::ops::Range<usize>, lines: &[&Row<'_>]) -> Option<String> {
        let mut fields = Vec::new();
        for column in columns {
            let (name, words) =
                (self.fresh_name(), lines.iter().filter_map(|line| line.get(column).copied()));
            if words.clone().all(|word| integer(word).is_some()) {
                fields.push(name.clone());
            } else {
                fields.push(if words.clone().all(|word| word.len() == 1) {
                    name.clone()
                } else {
                    format!("{name}[{UNSTATED}]")
                });
                self.as_characters(&name, words)?;
            }
            self.scope.push(name);
        }
        Some(fields.join(" "))
    }

    fn line(&mut self, piece: Segment, lines: &[&Row<'_>]) -> Option<String> {
        // Queries such as "add 3" and "pop 1" have the same width, but still are kinds of line.
        let starts_with_words = piece.tail == Tail::None
            && piece.scalars > 1
            && lines.iter().all(|line| integer(line[0]).is_none());
        if piece.repeat.is_some()
            && (piece.tail == Tail::Any || starts_with_words && lines.len() > 3 * MOST_BRANCHES)
            && let Some(branches) = self.branches(lines)
        {
            return Some(branches);
        }
        let scalars = self.scalars(0..piece.scalars, lines)?;
        let (name, words) = (
            self.fresh_name(),
            lines.iter().flat_map(|line| line[piece.scalars..].iter().copied()),
        );
        let length = match piece.tail {
            Tail::None => return Some(scalars),
            Tail::Tokens(count) | Tail::Characters(count) => count.text(&self.scope),
            Tail::Any => UNSTATED.to_owned(),
        };
        if matches!(piece.tail, Tail::Characters(_)) {
            self.as_characters(&name, words)?;
        } else if words.clone().any(|word| integer(word).is_none()) {
            let mut distinct: Vec<String> =
                words.map(|word| format!("\"{}\"", String::from_utf8_lossy(word))).collect();
            distinct.sort_unstable();
            distinct.dedup();
            _ = writeln!(self.rules, "{name} in {{{}}}", distinct.join(","));
        }
        Some(format!("{scalars} {name}[{length}]").trim().to_owned())
    }

    /// `one of`, if the first word decides how long a line is.
    fn branches(&mut self, lines: &[&Row<'_>]) -> Option<String> {
        let mut sorted = lines.to_vec();
        sorted.sort_by_key(|line| line[0]);
        let kinds: Vec<&[&Row<'_>]> = sorted.chunk_by(|one, other| one[0] == other[0]).collect();
        let is_regular = |kind: &&[&Row<'_>]| {
            kind[0].len() <= MOST_SCALARS_IN_A_LINE
                && kind.iter().all(|line| line.len() == kind[0].len())
        };
        if kinds.len() > MOST_BRANCHES || !kinds.iter().all(is_regular) {
            return None;
        }
        let branch = |kind: &[&Row<'_>]| {
            Some(format!(
                "\n  \"{}\" {}",
                str::from_utf8(kind[0][0]).ok()?,
                self.scalars(1..kind[0].len(), kind)?
            ))
        };
        Some(format!("one of{}", kinds.into_iter().map(branch).collect::<Option<String>>()?))
    }
}
