//! Turns an inferred arrangement into an outline, with a name and a type for each value.

use std::collections::BTreeSet;
use std::ops::Range;

use super::layout::{Frame, MOST_SCALARS_IN_A_LINE, Row, Segment, Tail};
use super::outline::{Extent, Field, FieldKind, Line, Outline, Repeat};
use crate::document::text::integer;
use crate::spec::{Node, Times, character_set};

const MOST_BRANCHES: usize = 12;
const MOST_PLACES: usize = 18;
/// The usual names of single numbers, of those in rows, of arrays and of strings.
const SINGLES: &str = "nmkqpr";
const COLUMNS: &str = "xyzwuv";
const ARRAYS: &str = "abcdef";
const STRINGS: &str = "sgw";

#[derive(Default)]
pub(super) struct Writer<'a> {
    /// The names that a statement uses, and that no value has yet.
    stated: &'a [String],
    names: Vec<String>,
    /// The rules that give names their types.
    types: Vec<String>,
    scope: Vec<String>,
}

/// How many places a decimal has; 0 for an integer.
fn places(word: &[u8]) -> Option<usize> {
    let (whole, fraction) =
        word.split_at(word.iter().position(|&byte| byte == b'.').unwrap_or(word.len()));
    let is_whole = integer(whole).is_some() || whole == b"-0";
    let digits = fraction.get(1..).unwrap_or(&[]);
    (is_whole && fraction != b"." && digits.iter().all(u8::is_ascii_digit)).then_some(digits.len())
}

impl<'a> Writer<'a> {
    pub(super) fn new(stated: &'a [String]) -> Self {
        Self { stated, ..Self::default() }
    }

    pub(super) fn write(
        mut self,
        frame: Frame,
        pieces: &[Segment],
        seen: &[Vec<&Row<'_>>],
        samples: &[Vec<Row<'_>>],
    ) -> Option<(Outline, Vec<String>)> {
        let mut lines = Vec::new();
        let times = match frame {
            Frame::Once => None,
            Frame::UntilEof => Some(Times::UntilEof),
            Frame::UntilLastLine => {
                Some(Times::Until(String::from_utf8(samples[0].last()?.join(&b' ')).ok()?))
            }
            Frame::CountedCases => {
                let headers: Vec<&Row<'_>> = samples.iter().map(|sample| &sample[0]).collect();
                let fields = self.scalars(0..headers[0].len(), &headers, "tmk")?;
                lines.push(Line { fields, ..Line::default() });
                Some(Times::Count(Node::name(&self.scope[0])))
            }
        };
        let cases =
            times.map(|times| Repeat { start: lines.len(), times, is_cases: true, first: 1 });
        for (piece, rows) in pieces.iter().zip(seen) {
            let (scope, start) = (self.scope.len(), lines.len());
            let times = piece.repeat.map(|count| Times::Count(count.node(&self.scope)));
            let own = times.map(|times| Repeat { start, times, is_cases: false, first: 1 });
            let repeats: Vec<Repeat> = cases.iter().cloned().chain(own).collect();
            let forms = self.forms(*piece, rows)?;
            lines.extend(forms.into_iter().map(|line| Line { repeats: repeats.clone(), ..line }));
            if piece.repeat.is_some() {
                self.scope.truncate(scope);
            }
        }
        Some((Outline { lines }, self.types))
    }

    fn name(&mut self, usual: &str) -> String {
        let stated = self.stated.split_off_first().cloned();
        let free = || usual.chars().map(String::from).find(|name| !self.names.contains(name));
        let name = stated.or_else(free).unwrap_or_else(|| format!("v{}", self.names.len()));
        self.names.push(name.clone());
        name
    }

    /// A string of the characters in `words`.
    fn text(&mut self, words: &[&[u8]], kind: FieldKind) -> Option<Field> {
        let set: BTreeSet<u8> = words.iter().copied().flatten().copied().collect();
        if !set.iter().all(u8::is_ascii_graphic) {
            return None;
        }
        let name = self.name(STRINGS);
        self.types.push(format!("{name} in {}", character_set(&Vec::from_iter(set))));
        if kind == FieldKind::String(None) {
            self.types.push(format!("1 <= |{name}|"));
        }
        Some(Field { name, run: None, kind })
    }

    /// `None` unless the words are all integers or decimals.
    fn number(&mut self, words: &[&[u8]], usual: &str) -> Option<Field> {
        let places = words.iter().try_fold(0, |most, word| Some(places(word)?.max(most)))?;
        let name = (places <= MOST_PLACES).then(|| self.name(usual))?;
        if places > 0 {
            self.types.push(format!("decimal {name} places {places}"));
        }
        Some(Field::token(&name))
    }

    fn scalars(
        &mut self,
        columns: Range<usize>,
        lines: &[&Row<'_>],
        usual: &str,
    ) -> Option<Vec<Field>> {
        let field = |column: usize| {
            let words: Vec<&[u8]> =
                lines.iter().filter_map(|line| line.get(column).copied()).collect();
            let is_character = words.iter().all(|word| word.len() == 1);
            let kind = if is_character { FieldKind::Character } else { FieldKind::String(None) };
            let field = self.number(&words, usual).or_else(|| self.text(&words, kind))?;
            self.scope.push(field.name.clone());
            Some(field)
        };
        columns.map(field).collect()
    }

    /// One line, or one for each form of query.
    fn forms(&mut self, piece: Segment, lines: &[&Row<'_>]) -> Option<Vec<Line>> {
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
        let usual = if piece.repeat.is_some() { COLUMNS } else { SINGLES };
        let mut fields = self.scalars(0..piece.scalars, lines, usual)?;
        let words: Vec<&[u8]> =
            lines.iter().flat_map(|line| &line[piece.scalars..]).copied().collect();
        match piece.tail {
            Tail::None => {}
            Tail::Characters(count) => {
                let length = Extent::of(count.node(&self.scope));
                fields.push(self.text(&words, FieldKind::String(Some(length)))?);
            }
            Tail::Tokens(count) => {
                let run = Some(Extent::of(count.node(&self.scope)));
                fields.push(Field { run, ..self.tokens(&words) });
            }
            Tail::Any => fields.push(Field { kind: FieldKind::Tokens, ..self.tokens(&words) }),
        }
        Some(vec![Line { fields, ..Line::default() }])
    }

    /// Numbers, or else words from the list of those seen.
    fn tokens(&mut self, words: &[&[u8]]) -> Field {
        self.number(words, ARRAYS).unwrap_or_else(|| {
            let quoted = |word: &&[u8]| format!("\"{}\"", String::from_utf8_lossy(word));
            let (name, set) = (self.name(STRINGS), BTreeSet::from_iter(words.iter().map(quoted)));
            self.types.push(format!("{name} in {{{}}}", Vec::from_iter(set).join(",")));
            Field::token(&name)
        })
    }

    /// `None` unless the first word decides how long a line is.
    fn branches(&mut self, lines: &[&Row<'_>]) -> Option<Vec<Line>> {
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
            let keyword = Some(String::from_utf8(kind[0][0].to_vec()).ok()?);
            let fields = self.scalars(1..kind[0].len(), kind, COLUMNS)?;
            Some(Line { repeats: Vec::new(), keyword, fields })
        };
        kinds.into_iter().map(branch).collect()
    }
}
