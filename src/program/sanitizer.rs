//! Boils a sanitizer's report down to what happened and on which line.

use std::path::{MAIN_SEPARATOR, Path};

use super::Snapshot;

/// Leaks are no fault in a contest, and an abort by a library assertion should get a stack trace too.
pub const ENVIRONMENT: [(&str, &str); 2] = [
    ("ASAN_OPTIONS", "detect_leaks=0:handle_abort=1:handle_sigill=1:allocator_may_return_null=1"),
    ("UBSAN_OPTIONS", "print_stacktrace=1"),
];

/// What went wrong, without addresses, and where in `source` or a file beside it.
pub fn finding(
    stderr: &[u8],
    source: &Path,
    snapshot: Option<&Snapshot>,
) -> Option<(String, Option<String>)> {
    let report = String::from_utf8_lossy(stderr);
    let after = |marker: &str| report.lines().find_map(|line| Some(line.split_once(marker)?.1));
    let what = (after(": runtime error: ").map(str::to_owned))
        .or_else(|| {
            after(": Assertion ").map(|rest| format!("assertion {}", rest.trim_end_matches('.')))
        })
        .or_else(|| after("ERROR: AddressSanitizer: ")?.split(' ').next().map(str::to_owned))?;
    let folder = format!("{}{MAIN_SEPARATOR}", source.parent()?.display());
    let place = report.lines().find_map(|line| {
        let (file, rest) = line.split_once(&folder)?.1.split_once(':')?;
        let number: usize = rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()?;
        let path = source.with_file_name(file);
        let as_built = snapshot.and_then(|kept| kept.files().find(|(kept, _)| *kept == path));
        let text = as_built.map(|(_, text)| text.to_vec()).or_else(|| std::fs::read(&path).ok())?;
        let code =
            crate::text::clip(crate::text::lines(&text).nth(number.checked_sub(1)?)?.trim_ascii());
        Some(format!("{file}:{number}: {code}"))
    });
    Some((what, place))
}
