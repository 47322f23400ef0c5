//! A saved page as Markdown-like text, with each formula once.

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

use super::pattern::re;

const BLOCKS: &str = "p div section br tr ul ol table center h1 h2 h3 h4 h5 h6";
const NEVER_CLOSED: &str = "br hr img input link meta wbr col area source";

pub fn is_page(text: &str) -> bool {
    re!(r"(?i)<(!doctype html|html|body|div|section|h[1-4]|pre|p)[ >]").is_match(text)
        && text.contains("</")
}

/// What an element does to the text in it.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Plain,
    Hidden,
    /// The source of a formula, among its hidden renderings.
    Source,
    Preformatted,
    /// The same statement in a second language.
    Translation,
}

fn role(tag: &StartTag<()>, has_english: bool) -> Role {
    let attribute = |name: &str| {
        tag.attributes
            .get(name.as_bytes())
            .map_or(String::new(), |it| String::from_utf8_lossy(it).into_owned())
    };
    let class = attribute("class");
    match &tag.name[..] {
        b"annotation" => Role::Source,
        b"script" if attribute("type").starts_with("math/tex") => Role::Source,
        b"script" | b"style" | b"head" | b"nav" | b"button" | b"select" | b"textarea" => {
            Role::Hidden
        }
        b"pre" => Role::Preformatted,
        _ if re!(r"\b(katex|MathJax|MJX|btn|input-output-copier)").is_match(&class) => Role::Hidden,
        _ if has_english && class == "lang-ja" => Role::Translation,
        _ => Role::Plain,
    }
}

pub fn to_text(page: &str) -> String {
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    let has_english = page.contains("\"lang-en\"");
    // Each open element: its name, its role, and what follows it.
    let (mut text, mut open) = (String::new(), Vec::<(String, Role, &str)>::new());
    for token in Tokenizer::new_with_emitter(page, emitter).flatten() {
        let is_in = |wanted: Role| open.iter().any(|element| element.1 == wanted);
        let is_shown = (!is_in(Role::Hidden) || is_in(Role::Source)) && !is_in(Role::Translation);
        let is_preformatted = is_in(Role::Preformatted);
        match token {
            Token::StartTag(tag) => {
                let name = String::from_utf8_lossy(&tag.name).into_owned();
                let is_typewritten =
                    tag.attributes.values().any(|it| it.ends_with(b"tex-font-style-tt"));
                let (before, after) = match name.as_str() {
                    _ if !is_shown => ("", ""),
                    "pre" => ("\n```\n", "\n```\n"),
                    "br" => ("\n", ""),
                    "div" if is_preformatted => ("", "\n"),
                    "sup" => ("^{", "}"),
                    "sub" => ("_{", "}"),
                    _ if is_preformatted => ("", ""),
                    "li" => ("\n- ", "\n"),
                    "td" | "th" => (" ", " "),
                    _ if name == "code" || name == "tt" || is_typewritten => ("`", "`"),
                    _ if BLOCKS.split(' ').any(|block| block == name) => ("\n", "\n"),
                    _ => ("", ""),
                };
                text += before;
                if !tag.self_closing
                    && !NEVER_CLOSED.split(' ').any(|it| it == name)
                    && open.len() < 200
                {
                    open.push((name, role(&tag, has_english), after));
                }
            }
            Token::EndTag(tag) => {
                let from = open.iter().rposition(|element| element.0.as_bytes() == &tag.name[..]);
                text.extend(
                    open.drain(from.unwrap_or(open.len())..).rev().map(|element| element.2),
                );
            }
            Token::String(part) if is_shown => {
                let part = String::from_utf8_lossy(&part);
                text += &if is_preformatted {
                    part.into_owned()
                } else {
                    part.replace(['\n', '\r'], " ")
                };
            }
            _ => {}
        }
    }
    text
}
