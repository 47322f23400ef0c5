//! From text to a document. It checks the arrangement; the rules are checked afterwards.

use std::sync::Arc;

use super::{
    ABSENT, AxisId, Document, Ending, Evaluator, Field, Int, Item, Kind, Layout, Memo, Place, TOP,
    VarId,
};
use crate::engine::tokens;
use crate::input::{InputError, MAX_INPUT_BYTES, Scanner};
use crate::text::clip;

/// No input within the size limit has more rows or elements than it has bytes.
const MOST_INSTANCES: Int = MAX_INPUT_BYTES as Int;

/// Reads until the end, or until `stop_at`, a value of a variable, which is then reported as an error.
pub fn read(
    layout: &Arc<Layout>,
    scanner: &mut Scanner<'_>,
    stop_at: Option<(VarId, usize)>,
) -> Result<Document, InputError> {
    keep_own_punctuation(layout, &layout.body, scanner);
    let (document, rows_left) = (Document::empty(layout), 2 * MOST_INSTANCES);
    let mut reader = Reader { layout, document, scanner, stop_at, rows_left };
    reader.items(&layout.body, TOP)?;
    Ok(reader.document)
}

/// `None` unless the layout accounts for all of the text.
pub fn exactly(layout: &Arc<Layout>, text: &[u8]) -> Option<Document> {
    let mut scanner = Scanner::new(str::from_utf8(text).ok()?);
    let document = read(layout, &mut scanner, None).ok()?;
    scanner.finish().ok().map(|()| document)
}

/// A comma separates values only where no value or literal can hold one.
fn keep_own_punctuation(layout: &Layout, items: &[Item], scanner: &mut Scanner<'_>) {
    let keep_line = |fields: &[Field], scanner: &mut Scanner<'_>| {
        for field in fields {
            let bytes: Vec<u8> = match field {
                Field::Literal(word) => word.bytes().collect(),
                Field::Scalar(var) | Field::Array(var) => match &layout.vars[*var].kind {
                    Kind::Character => {
                        layout.vars[*var].hints.symbols.iter().map(|&symbol| symbol as u8).collect()
                    }
                    Kind::Word(words) => words.concat().into_bytes(),
                    _ => Vec::new(),
                },
            };
            bytes.into_iter().filter(u8::is_ascii_punctuation).for_each(|byte| scanner.keep(byte));
        }
    };
    for item in items {
        match item {
            Item::Line(fields) | Item::Words { fields, .. } => keep_line(fields, scanner),
            Item::OneOf { branches, .. } => {
                branches.iter().for_each(|fields| keep_line(fields, scanner))
            }
            Item::Repeat { body, ending, .. } => {
                if let Ending::Sentinel(line) = ending {
                    keep_line(&[Field::Literal(line.clone())], scanner);
                }
                keep_own_punctuation(layout, body, scanner);
            }
        }
    }
}

/// A decimal in units of its last place.
fn units(word: &[u8], places: u32) -> Option<Int> {
    let word = str::from_utf8(word)
        .ok()
        .filter(|word| word.contains(|character: char| character.is_ascii_digit()))?;
    let (whole, fraction) = word.split_once('.').unwrap_or((word, ""));
    let (fraction, places) = (fraction.trim_end_matches('0'), places as usize);
    let fits =
        fraction.len() <= places && whole.len() + places <= 36 && !fraction.starts_with(['+', '-']);
    format!("{whole}{fraction:0<places$}").parse().ok().filter(|_| fits)
}

struct Reader<'a, 'text> {
    layout: &'a Layout,
    document: Document,
    scanner: &'a mut Scanner<'text>,
    stop_at: Option<(VarId, usize)>,
    /// Bounds repeats whose rows take no text.
    rows_left: Int,
}

impl Reader<'_, '_> {
    fn items(&mut self, items: &[Item], place: Place) -> Result<(), InputError> {
        items.iter().try_for_each(|item| match item {
            Item::Line(fields) => self.line(fields, place),
            Item::OneOf { tag, branches } => self.branch(*tag, branches, place),
            Item::Repeat { axis, body, ending } => self.repeat(*axis, body, ending, place),
            Item::Words { axis, fields } => self.words(*axis, fields, place),
        })
    }

    fn words(&mut self, axis: AxisId, fields: &[Field], parent: Place) -> Result<(), InputError> {
        let length = self.length(axis, parent)?;
        let name = self.name(&fields[0]).to_owned();
        self.document.open(axis, 0);
        if length > 0 {
            self.scanner.begin_line(&name)?;
            for position in 1..=length {
                if self.scanner.peek().is_none() {
                    return Err(self
                        .scanner
                        .missing(format!("word {position} of {length} in {name}")));
                }
                let row = self.document.grow(axis);
                self.fields(fields, row)?;
            }
            self.scanner.end_line(&name)?;
        }
        self.scanner.leave_line();
        Ok(())
    }

    fn length(&mut self, axis: AxisId, parent: Place) -> Result<usize, InputError> {
        let evaluator = Evaluator { document: &self.document, memo: &Memo::default() };
        let why = match evaluator.length(axis, parent) {
            Ok(length @ 0..=MOST_INSTANCES) => return Ok(length as usize),
            Ok(1..) => "more than fits in 64 MiB",
            _ => "impossible",
        };
        let Layout { vars, axes, .. } = self.layout;
        let shown = |var: VarId| {
            Some(format!("{} = {}", vars[var].name, self.document.value(var, parent)?))
        };
        let values: Vec<_> = axes[axis].count.all_vars().into_iter().filter_map(shown).collect();
        let rule = format!("the count that follows from {} is {why}", values.join(", "));
        Err(self.scanner.error(rule))
    }

    fn repeat(
        &mut self,
        axis: AxisId,
        body: &[Item],
        ending: &Ending,
        parent: Place,
    ) -> Result<(), InputError> {
        let length =
            if *ending == Ending::Counted { self.length(axis, parent)? } else { usize::MAX };
        self.document.open(axis, 0);
        let mut rows = 0;
        while rows < length && !self.takes_ending(ending)? {
            let (row, before) = (self.document.grow(axis), self.scanner.offset());
            self.items(body, row)?;
            // A row that takes no text still has a line feed in the canonical form.
            let took_nothing = self.scanner.offset() == before;
            self.rows_left -= if took_nothing { 64 } else { 1 };
            if self.rows_left < 0 || took_nothing && *ending != Ending::Counted {
                return Err(self.scanner.error("this repeats too often with nothing in it"));
            }
            rows += 1;
        }
        self.layout
            .hidden_length(axis)
            .filter(|_| *ending != Ending::Counted)
            .map_or(Ok(()), |var| self.push(var, rows as Int))
    }

    fn takes_ending(&mut self, ending: &Ending) -> Result<bool, InputError> {
        match ending {
            Ending::Counted => Ok(false),
            Ending::EndOfFile => Ok(!self.scanner.seek_line()),
            Ending::Sentinel(line) => {
                let mut ahead = self.scanner.clone();
                ahead.begin_line(format_args!("the closing line \"{line}\""))?;
                let found = tokens(line.as_bytes()).all(|word| ahead.word() == Some(word))
                    && ahead.word().is_none();
                if found {
                    ahead.leave_line();
                    *self.scanner = ahead;
                }
                Ok(found)
            }
        }
    }

    fn branch(
        &mut self,
        tag: VarId,
        branches: &[Vec<Field>],
        place: Place,
    ) -> Result<(), InputError> {
        self.scanner.begin_line("another line")?;
        let start = self.scanner.clone();
        self.scalar(tag)?;
        *self.scanner = start;
        self.line(&branches[self.document.columns[tag][place.instance] as usize], place)?;
        for var in self.layout.vars_on(place.axis) {
            self.document.columns[var].resize(place.instance + 1, ABSENT);
        }
        for axis in self.layout.children(place.axis) {
            if self.document.ends[axis].len() <= place.instance {
                self.document.open(axis, 0);
            }
        }
        Ok(())
    }

    fn name<'f>(&'f self, field: &'f Field) -> &'f str {
        match field {
            Field::Literal(word) => word,
            Field::Scalar(var) | Field::Array(var) => &self.layout.vars[*var].name,
        }
    }

    /// Whether this line could be, and whether it must be, an empty one.
    fn emptiness(&mut self, fields: &[Field], place: Place) -> Result<(bool, bool), InputError> {
        let mut must = true;
        for field in fields {
            let Field::Array(var) = *field else { return Ok((false, false)) };
            let axis = self.layout.vars[var].axis;
            match self.own_length(axis, place) {
                Some(length) if self.layout.vars[length].hints.floor <= 0 => must = false,
                None if self.length(axis, place)? == 0 => {}
                _ => return Ok((false, false)),
            }
        }
        Ok((true, must))
    }

    /// The variable that takes this array's length, if nothing has set it yet.
    fn own_length(&self, axis: AxisId, place: Place) -> Option<VarId> {
        self.layout
            .hidden_length(axis)
            .filter(|&length| self.document.value(length, place).is_none())
    }

    fn line(&mut self, fields: &[Field], place: Place) -> Result<(), InputError> {
        let (may_be_empty, must_be_empty) = self.emptiness(fields, place)?;
        if !may_be_empty && !self.scanner.seek_line() {
            let name = self.name(&fields[0]).to_owned();
            return self.scanner.begin_line(name);
        }
        self.fields(fields, place)?;
        if let Some(last) =
            fields.last().filter(|_| !must_be_empty && self.scanner.peek().is_some())
        {
            let name = self.name(last).to_owned();
            self.scanner.end_line(name)?;
        }
        self.scanner.leave_line();
        Ok(())
    }

    fn fields(&mut self, fields: &[Field], place: Place) -> Result<(), InputError> {
        for field in fields {
            match field {
                Field::Literal(text) => {
                    if !tokens(text.as_bytes()).all(|word| {
                        self.scanner.word().is_some_and(|found| found.eq_ignore_ascii_case(word))
                    }) {
                        return Err(self.scanner.error(format!("\"{text}\" should stand here")));
                    }
                }
                Field::Scalar(var) => self.scalar(*var)?,
                Field::Array(var) => self.array(*var, place)?,
            }
        }
        Ok(())
    }

    fn array(&mut self, var: VarId, place: Place) -> Result<(), InputError> {
        let variable = &self.layout.vars[var];
        let own_length = self.own_length(variable.axis, place);
        let length = match own_length {
            None => self.length(variable.axis, place)?,
            Some(_) if variable.kind == Kind::Character => {
                self.scanner.clone().word().map_or(0, <[u8]>::len)
            }
            Some(_) => {
                let mut ahead = self.scanner.clone();
                std::iter::from_fn(|| ahead.word()).count()
            }
        };
        for position in 0..length {
            if self.scanner.peek().is_none() {
                let which = format!("value {} of {length} in {}", position + 1, variable.name);
                return Err(self.scanner.missing(which));
            }
            self.scalar(var)?;
        }
        if self.document.ends[variable.axis].len() <= place.instance {
            self.document.open(variable.axis, length);
        }
        own_length.map_or(Ok(()), |var| self.push(var, length as Int))
    }

    fn scalar(&mut self, var: VarId) -> Result<(), InputError> {
        let variable = &self.layout.vars[var];
        let symbols = &variable.hints.symbols;
        let value = match &variable.kind {
            Kind::Character => {
                let alphabet = std::fmt::from_fn(|out| {
                    symbols
                        .iter()
                        .try_for_each(|&symbol| write!(out, "{}", char::from(symbol as u8)))
                });
                self.scanner
                    .symbol(&variable.name, alphabet, |byte| symbols.contains(&byte.into()))?
                    .into()
            }
            Kind::Word(words) => {
                let found =
                    self.scanner.word().ok_or_else(|| self.scanner.missing(&variable.name))?;
                let exact = words.iter().position(|word| word.as_bytes() == found);
                let position = exact.or_else(|| {
                    words.iter().position(|word| word.as_bytes().eq_ignore_ascii_case(found))
                });
                let (name, all) = (&variable.name, || words.join(", "));
                let rule = || format!("{name} should be one of {}, not \"{}\"", all(), clip(found));
                position.ok_or_else(|| self.scanner.error(rule()))? as Int
            }
            &Kind::Decimal(places) => {
                let found =
                    self.scanner.word().ok_or_else(|| self.scanner.missing(&variable.name))?;
                let rule = || {
                    format!(
                        "{} should be a decimal with at most {places} places, not \"{}\"",
                        variable.name,
                        clip(found)
                    )
                };
                units(found, places).ok_or_else(|| self.scanner.error(rule()))?
            }
            _ => self.scanner.integer(&variable.name)?,
        };
        self.push(var, value)
    }

    fn push(&mut self, var: VarId, value: Int) -> Result<(), InputError> {
        if self.stop_at == Some((var, self.document.columns[var].len())) {
            return Err(self.scanner.error(""));
        }
        self.document.columns[var].push(value);
        Ok(())
    }
}
