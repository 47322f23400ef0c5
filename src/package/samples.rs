//! Samples in files, as editors and download tools name them.

use std::path::{Path, PathBuf};

use crate::corpus::StoredCase;
use crate::input::read_file;

pub const FOLDERS: [&str; 5] = ["sample", "samples", "test", "tests", "data/sample"];
/// What stands before the number in the name of an input such as `in1.txt`, and in that of its answer.
const NUMBERED: [(&str, &[&str]); 5] = [
    ("input", &["answer", "output"]),
    ("input_", &["answer_", "output_"]),
    ("in", &["ans", "out"]),
    ("in_", &["ans_", "out_"]),
    ("testI", &["testO"]),
];
/// How an executable starts on Linux, on Windows and on macOS.
const EXECUTABLE_MARKS: [&[u8]; 3] = [b"\x7fELF", b"MZ\x90\0", b"\xcf\xfa\xed\xfe"];

/// Where the answer may be, the likeliest first; `None` if the file is no sample's input.
/// An `.out` may be an earlier try's own output, so `.ans` goes before it.
pub fn answer_paths(input: &Path) -> Option<Vec<PathBuf>> {
    let name = input.file_name()?.to_str()?;
    let beside = |start: &str, kinds: &[&str], end: &str| {
        Vec::from_iter(kinds.iter().map(|kind| input.with_file_name([start, kind, end].concat())))
    };
    let text = name.strip_suffix(".txt");
    if let Some(stem) = text.unwrap_or(name).strip_suffix(".in") {
        return Some(beside(stem, &[".ans", ".out"], &name[stem.len() + ".in".len()..]));
    }
    let unnumbered = text.map(super::names::without_number).filter(|rest| Some(*rest) != text);
    for (word, kinds) in NUMBERED {
        if let Some(start) = unnumbered.and_then(|rest| rest.strip_suffix(word))
            && !start.ends_with(char::is_alphanumeric)
        {
            return Some(beside(start, kinds, &name[start.len() + word.len()..]));
        }
    }
    // testcase.ac keeps inputs with no answer so.
    (name.starts_with("testcase") && !name.contains(".out") && !name.ends_with(".ans"))
        .then(Vec::new)
}

/// The file of its answer, unless that is empty or an executable, as a compiler's `a.out` is.
pub fn answer_of(input: &Path) -> Option<PathBuf> {
    let path = answer_paths(input)?.into_iter().find(|path| path.is_file())?;
    let is_no_answer = |bytes: Vec<u8>| {
        EXECUTABLE_MARKS.iter().any(|mark| bytes.starts_with(mark))
            || crate::input::decode(&bytes).trim().is_empty()
    };
    if read_file(&path).is_ok_and(is_no_answer) { None } else { Some(path) }
}

/// `None` for an empty file with no answer, which an editor leaves for a test that is yet to be typed.
pub fn read(input: &Path) -> Option<StoredCase> {
    let sample =
        StoredCase::sample(input.to_owned(), Vec::from_iter(answer_of(input)), None).read_once();
    (sample.length() > 0 || sample.has_answer()).then_some(sample)
}
