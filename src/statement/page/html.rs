//! A saved page, or the HTML of a clipboard.

use anyhow::{Result, ensure};
use html5ever::tendril::TendrilSink;
use scraper::{ElementRef, Html, HtmlTreeSink};

use super::{Line, Piece, Style, re, typeset};

/// The parser's time grows with the square of the depth, so that is checked after each piece of a page.
const DEEPEST: usize = 400;
const PIECE: usize = 4_096;
const BLOCKS: &str =
    "article blockquote center dd div dt h1 h2 h3 h4 h5 h6 hr li ol p section table td th tr ul";
const HIDDEN: &str =
    "button del footer head nav noscript s script select strike style svg template textarea title";
const HIDDEN_CLASSES: &str = "MathJax_Preview btn btn-copy div-btn-copy input-output-copier";
/// The attributes that are worth their memory.
const KEPT: &str = "class data-mathml encoding hidden mathvariant style type";

#[derive(Default)]
pub struct Element {
    /// Empty for a text.
    pub name: String,
    pub text: String,
    attributes: Vec<(String, String)>,
    pub children: Vec<Element>,
}

fn is_among(word: &str, words: &str) -> bool {
    words.split(' ').any(|known| known == word)
}

impl Element {
    pub fn parse(mut page: &str) -> Result<Self> {
        let mut parser =
            html5ever::parse_document(HtmlTreeSink::new(Html::new_document()), Default::default());
        while !page.is_empty() {
            let piece;
            (piece, page) = page.split_at(page.floor_char_boundary(PIECE));
            parser.process(piece.into());
            let html = parser.tokenizer.sink.sink.0.borrow();
            let depth = html.tree.nodes().next_back().map_or(0, |last| last.ancestors().count());
            ensure!(
                depth <= DEEPEST,
                "its elements nest over {DEEPEST} deep; copy only the problem"
            );
        }
        Ok(Self::of(parser.finish().root_element(), DEEPEST))
    }

    fn of(element: ElementRef<'_>, depth_left: usize) -> Self {
        let kept = element.value().attrs().filter(|(key, _)| is_among(key, KEPT));
        let children = element.children().filter_map(|child| match child.value().as_text() {
            Some(text) => Some(Self { text: text.to_string(), ..Self::default() }),
            None => Some(Self::of(ElementRef::wrap(child)?, depth_left.checked_sub(1)?)),
        });
        Self {
            name: element.value().name().to_owned(),
            attributes: kept.map(|(key, value)| (key.to_owned(), value.to_owned())).collect(),
            children: children.collect(),
            text: String::new(),
        }
    }

    fn children_named<'a>(&'a self, names: &'a str) -> impl Iterator<Item = &'a Self> {
        self.children.iter().filter(move |child| is_among(&child.name, names))
    }

    pub fn attribute(&self, key: &str) -> Option<&str> {
        self.attributes.iter().find(|(known, _)| known == key).map(|(_, value)| value.as_str())
    }

    /// Whether it has one of these.
    pub fn has_class(&self, classes: &str) -> bool {
        self.attribute("class")
            .is_some_and(|own| own.split_whitespace().any(|class| is_among(class, classes)))
    }

    pub fn find(&self, is_wanted: &impl Fn(&Self) -> bool) -> Option<&Self> {
        if is_wanted(self) {
            Some(self)
        } else {
            self.children.iter().find_map(|child| child.find(is_wanted))
        }
    }

    pub fn all_text(&self) -> String {
        self.text.clone() + &self.children.iter().map(Self::all_text).collect::<String>()
    }
}

#[derive(Default)]
struct Writer {
    lines: Vec<Line>,
    line: Line,
    /// AtCoder's pages hold the Japanese statement too.
    has_english: bool,
    /// MathJax puts a formula's source after its picture.
    is_after_picture: bool,
    /// A table of samples has been read, and no heading since.
    is_among_tables: bool,
    /// How many elements are open, and the fewest that have been since the last words.
    depth: usize,
    least_depth: usize,
}

impl Writer {
    fn end_line(&mut self) {
        let next = Line { is_verbatim: self.line.is_verbatim, ..Line::default() };
        self.lines.push(std::mem::replace(&mut self.line, next));
    }

    /// A blank line parts blocks, except in a code block, where it would be data.
    fn end_block(&mut self) {
        if !self.line.is_blank() {
            self.end_line();
        }
        if !self.line.is_verbatim
            && self.lines.last().is_some_and(|last| last.is_verbatim || !last.is_blank())
        {
            self.lines.push(Line::default());
        }
    }

    fn write(&mut self, text: &str, style: Style) {
        self.is_after_picture = false;
        let text = if self.line.is_verbatim { text.to_owned() } else { text.replace('\n', " ") };
        for (number, part) in text.split('\n').enumerate() {
            if number > 0 {
                self.end_line();
            }
            self.note_depth(part);
            match self.line.pieces.last_mut() {
                Some(last) if last.style == style => last.text += part,
                _ => self.line.pieces.push(Piece { style, text: part.to_owned() }),
            }
        }
    }

    fn note_depth(&mut self, text: &str) {
        if !text.trim().is_empty() {
            if self.line.is_blank() {
                self.line.depth = self.least_depth;
            }
            self.least_depth = self.depth;
        }
    }

    fn is_hidden(&self, element: &Element) -> bool {
        let is_unseen = element.attribute("hidden").is_some()
            || element.attribute("style").is_some_and(|style| {
                style.contains("display: none") || style.contains("display:none")
            });
        is_among(&element.name, HIDDEN)
            || element.has_class(HIDDEN_CLASSES)
            || self.has_english && element.has_class("lang-ja")
            || is_unseen && !element.has_class("lang-en")
    }

    fn walk(&mut self, element: &Element, style: Style) {
        self.depth += 1;
        self.write_element(element, style);
        self.depth -= 1;
        self.least_depth = self.least_depth.min(self.depth);
    }

    fn write_element(&mut self, element: &Element, style: Style) {
        let name = element.name.as_str();
        let is_source = element.attribute("type").is_some_and(|kind| kind.starts_with("math/tex"));
        let formula = if is_source { Some(element.all_text()) } else { typeset::formula(element) };
        if let Some(text) = formula {
            if is_source && self.is_after_picture {
                self.line.pieces.pop();
            }
            self.note_depth(&text);
            self.line.pieces.push(Piece { style: Style::Formula, text: text.replace('\n', " ") });
            self.is_after_picture = !is_source;
            return;
        }
        let children = |writer: &mut Self, style| {
            element.children.iter().for_each(|child| writer.walk(child, style))
        };
        match name {
            _ if !element.text.is_empty() => self.write(&element.text, style),
            _ if self.is_hidden(element) => {}
            "br" => self.end_line(),
            // A formula that is only a picture must not vanish from its sentence.
            "img" if element.has_class("tex-formula") => self.write(" [formula] ", Style::Prose),
            "pre" => self.code_block(element),
            "table" if self.sample_table(element).is_some() => {}
            "sub" | "sup" => {
                self.write(if name == "sub" { "_{" } else { "^{" }, style);
                children(self, style);
                self.write("}", style);
            }
            _ if name == "var" || element.has_class("math tex-span") => {
                // A command must not run into the formula beside it.
                if self
                    .line
                    .pieces
                    .last()
                    .is_some_and(|last| re!(r"\\[a-z]+$").is_match(&last.text))
                {
                    self.write(" ", Style::Formula);
                }
                children(self, Style::Formula)
            }
            _ if is_among(name, "code tt kbd samp") || element.has_class("tex-font-style-tt") => {
                children(self, if self.line.is_verbatim { style } else { Style::Code })
            }
            // Codeforces has an element for each line of a sample, even an empty one.
            "div" if self.line.is_verbatim => {
                let before = self.lines.len();
                children(self, style);
                if self.lines.len() == before || !self.line.is_blank() {
                    self.end_line();
                }
            }
            _ if is_among(name, BLOCKS) && !element.has_class("MathJax_Display") => {
                self.end_block();
                children(self, style);
                self.line.is_title |= is_among(name, "h1 h2");
                self.is_among_tables &= !is_among(name, "h1 h2 h3 h4 h5 h6");
                self.end_block();
            }
            _ => children(self, style),
        }
    }

    /// Writes a table whose first two columns are headed as inputs and outputs, a sample for each row.
    fn sample_table(&mut self, table: &Element) -> Option<()> {
        let rows = table.children_named("thead tbody").flat_map(|part| part.children_named("tr"));
        let rows = Vec::from_iter(rows.map(|row| Vec::from_iter(row.children_named("td th"))));
        let titles =
            String::from_iter(rows.first()?.iter().take(2).map(|cell| cell.all_text() + "|"));
        let has_titles = re!(r"(?i)^\s*(standard |sample |example )?(input|stdin)[^|]{0,12}\|\s*(standard |sample |expected |example )?(output|stdout)").is_match(&titles);
        // A further table of samples may do without the headings.
        let is_bare = rows.iter().all(|row| row.len() == 2 && row[0].name == "td");
        self.is_among_tables = has_titles || self.is_among_tables && is_bare;
        self.is_among_tables.then_some(())?;
        for row in &rows[usize::from(has_titles)..] {
            for (cell, title) in row.iter().zip(["Sample input", "Sample output"]) {
                self.end_block();
                self.write(title, Style::Prose);
                self.code_block(cell.find(&|inner| inner.name == "pre").unwrap_or(cell));
            }
        }
        Some(())
    }

    fn code_block(&mut self, element: &Element) {
        self.end_block();
        // Markdown's ```input1 says what the block is.
        let class = element.children.first().and_then(|code| code.attribute("class"));
        let language = class.and_then(|class| class.strip_prefix("language-")).unwrap_or("");
        if language.starts_with("input") || language.starts_with("output") {
            self.write(&format!("Sample {language}"), Style::Prose);
            self.end_line();
        }
        self.line = Line { is_verbatim: true, ..Line::default() };
        element.children.iter().for_each(|child| self.walk(child, Style::Prose));
        self.end_line();
        self.line.is_verbatim = false;
        self.end_block();
    }
}

pub fn lines(page: &str) -> Result<Vec<Line>> {
    let mut writer = Writer { has_english: page.contains("\"lang-en\""), ..Writer::default() };
    writer.walk(&Element::parse(page)?, Style::Prose);
    writer.end_block();
    Ok(writer.lines)
}

/// A page that has just these lines.
pub fn page_of(lines: &[Line]) -> String {
    let tagged = |piece: &Piece| {
        let text = piece.text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        match piece.style {
            Style::Prose => text,
            Style::Formula => format!("<var>{text}</var>"),
            Style::Code => format!("<code>{text}</code>"),
        }
    };
    let mut page = "<html><meta charset=\"utf-8\">\n".to_owned();
    let blocks = lines.split(|line| line.is_blank() && !line.is_verbatim);
    for block in
        blocks.flat_map(|block| block.chunk_by(|one, next| one.is_verbatim == next.is_verbatim))
    {
        let rows = Vec::from_iter(
            block.iter().map(|line| String::from_iter(line.pieces.iter().map(tagged))),
        );
        page += &match block[0].is_verbatim {
            true => format!("<pre>\n{}</pre>\n", rows.join("\n")),
            false => format!("<p>{}</p>\n", rows.join("<br>")),
        };
    }
    page + "</html>\n"
}
