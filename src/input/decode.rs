//! From a file's bytes to text, and from that to plain spaces and line feeds.

use std::borrow::Cow;

use anyhow::Result;

pub const NOT_UTF8: &str = "the file is not UTF-8 text; save it as UTF-8";

/// UTF-8, unless a byte order mark says UTF-16. What cannot be decoded becomes U+FFFD.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

pub fn is_garbled(text: &str) -> bool {
    text.contains(['\0', char::REPLACEMENT_CHARACTER])
}

/// Hands the tidied text to `parse`. Bad bytes matter only if that fails: a comment may hold any.
pub fn with_text<T>(bytes: &[u8], parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
    let text = decode(bytes);
    parse(&tidy(&text))
        .map_err(|error| if is_garbled(&text) { error.context(NOT_UTF8) } else { error })
}

fn tidy(text: &str) -> Cow<'_, str> {
    if text.is_ascii() && memchr::memchr2(b'\r', 0x1a, text.as_bytes()).is_none() {
        return text.into();
    }
    let text = text.trim_end_matches('\x1a').replace("\r\r\n", "\n").replace("\r\n", "\n");
    let plain = text.chars().filter_map(|character| match character {
        '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{2060}' => None,
        '\r' | '\u{2028}' => Some('\n'),
        '\u{2212}' => Some('-'),
        _ if character.is_whitespace() && !character.is_ascii() => Some(' '),
        _ => Some(character),
    });
    plain.collect()
}
