//! From any form of a statement to one thing: sections of lines, whose formulas are marked and have
//! their subscripts and powers. Nothing later knows which form it was.

mod copied;
mod extent;
mod flattened;
mod html;
mod markdown;
mod notation;
mod plain;
mod sections;
mod typeset;

use anyhow::{Result, bail, ensure};
pub use extent::{lettered, names_time_limit};
pub use sections::{Sample, Sections};

const LONGEST_TEXT: usize = 1 << 20;
/// A clipboard spells out the style of every element, which makes a page ten times as long.
pub const LONGEST_PAGE: usize = 16 << 20;
pub const TOO_LONG: &str =
    "a statement has at most 1 MiB, or 16 MiB as a web page; copy only the problem";

const SEVERAL: &str =
    "this page holds several problems; copy only one of them, or run stress paste with no name";
const LOST_FORMULAS: &str = "its formulas were lost in copying; copy the page again and run stress paste, or save the page as HTML";

/// A regular expression that is compiled once.
macro_rules! re {
    ($pattern:expr) => {{
        static REGEX: std::sync::LazyLock<regex_lite::Regex> =
            std::sync::LazyLock::new(|| regex_lite::Regex::new($pattern).expect("a valid pattern"));
        &*REGEX
    }};
}
pub(super) use re;

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Text,
    Markdown,
    Html,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Prose,
    Formula,
    Code,
}

#[derive(Clone)]
pub struct Piece {
    pub style: Style,
    pub text: String,
}

/// A paragraph, an item of a list, or one line of a block.
#[derive(Clone, Default)]
pub struct Line {
    pub pieces: Vec<Piece>,
    /// It stands in a code block.
    pub is_verbatim: bool,
    /// How a formula in it was read that has a second reading.
    pub guess: Option<String>,
    /// In HTML: how many elements hold both this line and the one before it, and whether it is a main heading.
    depth: usize,
    is_title: bool,
}

impl Line {
    pub fn of_prose(text: &str) -> Self {
        let piece = Piece { style: Style::Prose, text: text.to_owned() };
        Self { pieces: vec![piece], ..Self::default() }
    }

    pub fn of_formula(text: &str) -> Self {
        let piece = Piece { style: Style::Formula, text: text.to_owned() };
        Self { pieces: vec![piece], ..Self::default() }
    }

    pub fn text(&self) -> String {
        self.pieces.iter().map(|piece| piece.text.as_str()).collect()
    }

    pub fn is_blank(&self) -> bool {
        self.pieces.iter().all(|piece| piece.text.trim().is_empty())
    }
}

impl Form {
    pub fn of(text: &str) -> Self {
        let is_document = re!(r"(?i)^\s*<(!|html|meta|head|body|\?xml)").is_match(text);
        // Only the start tells, since a regular expression is slow on a long page.
        let start = &text[..text.floor_char_boundary(1 << 16)];
        if !is_document
            && re!(r"(?m)^(#{1,6} +[^\s#.*]{2}|```|\*\*\w+.{0,20}\*\*:?$)").is_match(start)
        {
            Self::Markdown
        } else if is_document
            || re!(r"(?i)</(p|div|pre|span|h\d|li|td|var)>|<br ?/?>").is_match(start)
        {
            Self::Html
        } else {
            Self::Text
        }
    }

    pub fn extension(self) -> &'static str {
        match self {
            Self::Text => "txt",
            Self::Markdown => "md",
            Self::Html => "html",
        }
    }
}

/// Each problem of a page by itself, in the page's own form, with its letter.
pub fn problems(text: &str) -> Result<Vec<(Option<String>, String)>> {
    let form = Form::of(text);
    ensure!(text.len() <= if form == Form::Html { LONGEST_PAGE } else { LONGEST_TEXT }, TOO_LONG);
    let lines = match form {
        Form::Html => html::lines(text)?,
        _ => text.split('\n').map(Line::of_prose).collect(),
    };
    let page_of = |lines: &[Line]| match form {
        Form::Html => html::page_of(lines),
        _ => Vec::from_iter(lines.iter().map(Line::text)).join("\n"),
    };
    Ok(extent::problems(&lines)
        .into_iter()
        .map(|(letter, lines)| (letter, page_of(&lines)))
        .collect())
}

pub fn read(page: &str) -> Result<Sections> {
    let problems = problems(page)?;
    let [(_, text)] = &problems[..] else { bail!(SEVERAL) };
    let form = Form::of(page);
    ensure!(form != Form::Text || !text.contains(" (\n)"), LOST_FORMULAS);
    let lines = match form {
        Form::Text => copied::lines(text),
        Form::Markdown => markdown::lines(text)?,
        Form::Html => html::lines(text)?,
    };
    let text = plain::text(&lines);
    let mut sections = sections::split(lines)?;
    sections.text = text;
    for part in sections.parts_mut() {
        *part = copied::unwrapped(std::mem::take(part));
        part.iter_mut().for_each(notation::mark);
    }
    flattened::restore(&mut sections);
    Ok(sections)
}
