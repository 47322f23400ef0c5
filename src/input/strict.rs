//! The judge's view: a file is valid only if it is, byte for byte, the canonical text of its case.

use super::InputError;

pub fn require_canonical(file: &[u8], canonical: &[u8]) -> Result<(), InputError> {
    if file == canonical {
        return Ok(());
    }
    let at = file.iter().zip(canonical).take_while(|(ours, theirs)| ours == theirs).count();
    let rule = match (&file[at..], canonical.get(at)) {
        ([0xef, 0xbb, 0xbf, ..], _) => "a byte order mark is not allowed",
        ([0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [0, ..], _) => "the file must be ASCII, not UTF-16",
        ([], _) => "the last line must end with a line feed",
        ([b'\r', ..], _) => "lines must end with a line feed alone, not a carriage return",
        ([b'\n', ..], _) => "a blank line is not allowed here",
        ([b' ' | b'\t', ..], Some(b'\n')) => "a line must not end with spaces",
        ([b' ', ..], _) => "a space is not allowed here",
        (_, Some(b' ')) => "values must be separated by a single space",
        (_, Some(b'\n')) => "the line should end here",
        ([b'0' | b'+' | b'-', ..], _) => "a number must have no leading zero or needless sign",
        ([found, ..], Some(wanted)) if found.eq_ignore_ascii_case(wanted) => {
            "this letter is in the wrong case"
        }
        _ => "a judge accepts nothing but the data, in plain ASCII",
    };
    Err(InputError::at(file, at, rule))
}
