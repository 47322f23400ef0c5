//! What a report says of language models: what rests on their files.

use std::path::PathBuf;

use crate::session::{Finding, Outcome};
use crate::text::listed;

fn names(files: &[PathBuf]) -> String {
    listed(files.iter().map(|path| path.file_name().unwrap_or_default().display()))
}

pub fn of_finding(finding: &Finding) -> String {
    if finding.model_written.is_empty() {
        return String::new();
    }
    let files = names(&finding.model_written);
    format!(
        "This rests on {files}, which a language model wrote, so check it against the statement.\n"
    )
}

pub fn of_pass(outcome: &Outcome) -> Option<String> {
    let files = &outcome.evidence.model_written;
    (!files.is_empty()).then(|| format!("{}, which a language model wrote", names(files)))
}
