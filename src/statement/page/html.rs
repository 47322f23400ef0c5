//! A saved page, or the HTML of a clipboard.

use html5gum::{DefaultEmitter, Token, Tokenizer};

use super::{Line, Piece, Style, typeset};

/// Deeper elements are taken as empty, which keeps walks of the tree shallow.
const DEEPEST: usize = 150;
const NEVER_CLOSED: &str = "area base br col embed hr img input link meta source track wbr";
const BLOCKS: &str =
    "article blockquote center dd div dt h1 h2 h3 h4 h5 h6 hr li ol p section table td th tr ul";
const HIDDEN: &str = "button head noscript script select style svg template textarea title";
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
    pub fn parse(page: &str) -> Self {
        let mut emitter = DefaultEmitter::default();
        emitter.naively_switch_states(true);
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let mut open = vec![Self::default()];
        for token in Tokenizer::new_with_emitter(page, emitter).flatten() {
            let depth = open.len();
            match token {
                Token::StartTag(tag) => {
                    let name = text(&tag.name);
                    let pairs = tag.attributes.iter().map(|(key, value)| (text(key), text(value)));
                    let attributes = pairs.filter(|(key, _)| is_among(key, KEPT)).collect();
                    let ends_a_sibling = is_among(&name, "p li") && open[depth - 1].name == name;
                    Self::close(&mut open, depth - usize::from(ends_a_sibling));
                    let is_empty =
                        tag.self_closing || is_among(&name, NEVER_CLOSED) || depth > DEEPEST;
                    open.push(Self { name, attributes, ..Self::default() });
                    let depth = open.len();
                    Self::close(&mut open, depth - usize::from(is_empty));
                }
                Token::EndTag(tag) => {
                    let own =
                        open.iter().rposition(|element| element.name.as_bytes() == &tag.name[..]);
                    Self::close(&mut open, own.unwrap_or(depth).max(1));
                }
                Token::String(part) => {
                    open[depth - 1].children.push(Self { text: text(&part), ..Self::default() })
                }
                _ => {}
            }
        }
        Self::close(&mut open, 1);
        open.remove(0)
    }

    fn close(open: &mut Vec<Self>, depth: usize) {
        while open.len() > depth
            && let Some(element) = open.pop()
        {
            let parent = open.len() - 1;
            open[parent].children.push(element);
        }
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
            match self.line.pieces.last_mut() {
                Some(last) if last.style == style => last.text += part,
                _ => self.line.pieces.push(Piece { style, text: part.to_owned() }),
            }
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
        let name = element.name.as_str();
        let is_source = element.attribute("type").is_some_and(|kind| kind.starts_with("math/tex"));
        let formula = if is_source { Some(element.all_text()) } else { typeset::formula(element) };
        if let Some(text) = formula {
            if is_source && self.is_after_picture {
                self.line.pieces.pop();
            }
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
            "pre" => self.code_block(element),
            "sub" | "sup" => {
                self.write(if name == "sub" { "_{" } else { "^{" }, style);
                children(self, style);
                self.write("}", style);
            }
            _ if name == "var" || element.has_class("math tex-span") => {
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
                self.end_block();
            }
            _ => children(self, style),
        }
    }

    fn code_block(&mut self, element: &Element) {
        self.end_block();
        // Markdown's ```input1 says what the block is.
        let class = element.children.first().and_then(|code| code.attribute("class"));
        let language = class.and_then(|class| class.strip_prefix("language-")).unwrap_or("");
        if language.starts_with("input") || language.starts_with("output") {
            self.lines.push(Line::of_prose(&format!("Sample {language}")));
        }
        self.line = Line { is_verbatim: true, ..Line::default() };
        element.children.iter().for_each(|child| self.walk(child, Style::Prose));
        self.end_line();
        self.line.is_verbatim = false;
        self.end_block();
    }
}

pub fn lines(page: &str) -> Vec<Line> {
    let mut writer = Writer { has_english: page.contains("\"lang-en\""), ..Writer::default() };
    writer.walk(&Element::parse(page), Style::Prose);
    writer.end_block();
    writer.lines
}
