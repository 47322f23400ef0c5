//! One spelling for each sign, and the marks of formulas and code turned into styles.

use unicode_normalization::UnicodeNormalization;

use super::{Line, Piece, Style, re};
use crate::latex;

#[rustfmt::skip]
const SIGNS: &[(&str, &str)] = &[
    ("<=", "≤"), ("≦", "≤"), ("⩽", "≤"), (">=", "≥"), ("≧", "≥"), ("⩾", "≥"), ("!=", "≠"), ("\u{e020}=", "≠"), ("==", "="),
    ("⋅", "×"), ("·", "×"), ("∙", "×"), ("∗", "*"), ("−", "-"), ("∣", "|"), ("Σ", "∑"), ("∈", "\\in "), ("{,}", ","),
    ("⌊", "floor("), ("⌈", "ceil("), ("⌋", ")"), ("⌉", ")"), ("...", "…"), (". . .", "…"), ("⋯", "…"), ("……", "…"), ("︙", "⋮"),
    ("^{\\prime}", "'"), ("^\\prime", "'"), ("^{′}", "'"), ("′", "'"), ("’", "'"), ("‘", "'"), ("“", "\""), ("”", "\""),
    ("«", "\""), ("»", "\""), ("。", ". "), ("\u{2061}", ""), ("\u{2062}", ""), ("\u{200b}", ""), ("\\prod", "∏"),
    ("\\not=", "≠"), ("\\not =", "≠"), ("\\pm ", "±"), ("\\pm1", "±1"), ("\\implies", "⟹"), ("\\Rightarrow", "⟹"), ("\\Longrightarrow", "⟹"), ("⇒", "⟹"),
];

fn is_superscript(character: char) -> bool {
    matches!(character, '¹' | '²'..='³' | '⁰'..='ⁿ')
}

fn is_subscript(character: char) -> bool {
    matches!(character, '₀'..='ₜ' | 'ᵢ'..='ᵥ' | 'ⱼ')
}

/// Mathematical italics, full-width signs and raised digits become what a keyboard has.
fn plain(text: &str) -> String {
    let characters: Vec<char> = text.chars().collect();
    let level = |character: char| (is_superscript(character), is_subscript(character));
    let run = |run: &[char]| {
        let text: String = run.iter().copied().nfkc().collect();
        match level(run[0]) {
            (true, _) => format!("^{{{text}}}"),
            (_, true) => format!("_{{{text}}}"),
            _ => text,
        }
    };
    let text: String =
        characters.chunk_by(|one, next| level(*one) == level(*next)).map(run).collect();
    let text = SIGNS.iter().fold(text, |text, (sign, usual)| text.replace(sign, usual));
    let text = re!(r"= ?± ?(\d+)").replace_all(&text, r"\in \{-$1, $1\}");
    // Elsewhere two dots may be a symbol and a full stop.
    re!(r"\.\.([ ,<]*[A-Za-z]_|,)").replace_all(&text, "…$1").into_owned()
}

/// What the braces at the start hold, and the rest. Without braces it is one character.
fn argument(text: &str) -> (&str, &str) {
    let (text, mut depth) = (text.trim_start(), 0);
    let end = text.char_indices().take(200).find(|&(_, character)| {
        depth += i32::from(character == '{') - i32::from(character == '}');
        depth <= 0
    });
    match end {
        Some((end @ 1.., _)) => (&text[1..end], &text[end + 1..]),
        _ => text.split_at(text.ceil_char_boundary(1)),
    }
}

/// Writes the text with each TeX command as its sign. Fonts may hold code or words.
fn without_commands(mut text: &str, style: Style, pieces: &mut Vec<Piece>) {
    let mut write = |style: Style, text: &str| match pieces.last_mut() {
        Some(last) if last.style == style && style != Style::Code => last.text += text,
        _ => pieces.push(Piece { style, text: text.to_owned() }),
    };
    while let Some(start) = text.find('\\').filter(|_| style != Style::Code) {
        write(style, &text[..start]);
        let Some((command, meaning)) = latex::command(&text[start..]) else { break };
        text = &text[start + command.len()..];
        if re!(r"^\\(text|math|operatorname|boldsymbol|underline)").is_match(command)
            && command != "\\textstyle"
        {
            let inside;
            (inside, text) = argument(text);
            let inside = re!(r"\\(text|math)\w*|\\([#_&%$])|[{}]").replace_all(inside, "$2");
            let inside = inside.replace("\\lt", "<").replace("\\gt", ">");
            match command {
                _ if command.ends_with("tt") => write(Style::Code, inside.trim()),
                _ if inside.contains(' ') => write(Style::Prose, &inside),
                _ => write(style, &inside),
            }
            continue;
        }
        match meaning {
            Some("") if re!(r"^\\([^a-zA-Z]|q?quad|\w*space)").is_match(command) => {
                write(style, " ")
            }
            Some(word @ ("or" | "and" | "in")) => write(Style::Prose, &format!(" {word} ")),
            Some("⅟") => write(style, "\\frac"),
            None => write(style, command),
            Some("%") => write(style, if command == "\\%" { "%" } else { " mod " }),
            Some(sign) => write(style, sign),
        }
    }
    write(style, text);
}

pub fn mark(line: &mut Line) {
    let marks = re!(r"\$+([^$]{1,600})\$+|\\\((.{1,600}?)\\\)|`([^`]{1,80})`");
    let mut pieces = Vec::new();
    for Piece { style, text } in std::mem::take(&mut line.pieces) {
        let text =
            re!(r"\{\\(?:rm|it|bf) ?(\w+)\}|\\(?:rm|it|bf)\{(\w+)\}|\\(?:[hv]space\*?|(?:text)?color)\{[^{}]*\}")
                .replace_all(&text, "$1$2");
        let (text, mut at) = (plain(&text), 0);
        for found in marks.captures_iter(&text).filter(|_| style == Style::Prose) {
            let whole = found.get(0).map_or(0..0, |whole| whole.range());
            without_commands(&text[at..whole.start], style, &mut pieces);
            let inside = found.iter().skip(1).flatten().next().map_or("", |inside| inside.as_str());
            let style = if found.get(3).is_some() { Style::Code } else { Style::Formula };
            without_commands(inside, style, &mut pieces);
            at = whole.end;
        }
        without_commands(&text[at..], style, &mut pieces);
    }
    pieces.retain(|piece| !piece.text.is_empty());
    line.pieces = pieces;
}
