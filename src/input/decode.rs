//! From a file's bytes to text with plain spaces and line feeds.

use std::borrow::Cow;

use anyhow::{Result, anyhow, ensure};

pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    if bytes.is_ascii() && memchr::memchr3(b'\r', 0, 0x1a, bytes).is_none() {
        return Ok(Cow::Borrowed(str::from_utf8(bytes)?));
    }
    let text = match bytes {
        [0xff, 0xfe, ..] | [1..=0xff, 0, ..] => utf16(bytes, u16::from_le_bytes)?,
        [0xfe, 0xff, ..] | [0, 1..=0xff, ..] => utf16(bytes, u16::from_be_bytes)?,
        // Outside UTF-8, only no-break spaces and titles stray from ASCII, so Latin-1 will do.
        _ => String::from_utf8(bytes.to_vec())
            .unwrap_or_else(|_| bytes.iter().copied().map(char::from).collect()),
    };
    let text = text.trim_end_matches('\x1a').replace("\r\r\n", "\n").replace("\r\n", "\n");
    let plain = text.chars().filter_map(|character| match character {
        '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{2060}' => None,
        '\r' | '\u{2028}' => Some('\n'),
        '\u{2212}' => Some('-'),
        _ if character.is_whitespace() && !character.is_ascii() => Some(' '),
        _ => Some(character),
    });
    Ok(Cow::Owned(plain.collect()))
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String> {
    let (pairs, rest) = bytes.as_chunks();
    ensure!(rest.is_empty(), "the file looks like UTF-16 but ends in half a character");
    let characters = char::decode_utf16(pairs.iter().map(|&pair| unit(pair)));
    characters
        .collect::<Result<_, _>>()
        .map_err(|_| anyhow!("the file looks like UTF-16 but is not valid text"))
}
