//! A case's history, `about/<id>.toml`, which also says whose case it is.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use serde::{Deserialize, Serialize};

use super::Identity;
use crate::input::parse_file;

pub const FOLDER: &str = "about";
const FORMAT: u32 = 1;

#[derive(Default, Serialize, Deserialize)]
pub struct About {
    pub format: u32,
    pub verdict: Option<String>,
    pub seed: Option<u64>,
    pub index: Option<u64>,
    pub solver: Option<String>,
    pub printed: Option<String>,
    pub version: Option<String>,
    /// The input was known to be valid. Up to version 0.3, it could break an unread promise.
    pub proved: Option<bool>,
    /// The id of the answer's text, if a reference gave it. Up to version 0.3, that was not recorded.
    pub answer: Option<String>,
    /// The spec, folder or generator, relative to the corpus.
    pub problem: Option<PathBuf>,
    /// Likewise the reference, for a problem that is only a generator.
    pub reference: Option<PathBuf>,
    /// Of the problem, if it had a statement or an editor's data. Up to version 0.3, that was not recorded.
    pub identity: Option<Identity>,
}

pub fn path_for(input: &Path) -> PathBuf {
    let name = Path::new(input.file_name().unwrap_or_default()).with_extension("toml");
    input.with_file_name(FOLDER).join(name)
}

/// What a solver printed, in a size fit for a note.
pub fn printed(output: &[u8]) -> String {
    if output.is_empty() { String::new() } else { crate::text::excerpt(output) }
}

impl About {
    pub fn current() -> Self {
        Self {
            format: FORMAT,
            proved: Some(true),
            version: Some(env!("CARGO_PKG_VERSION").to_owned()),
            ..Self::default()
        }
    }

    pub fn read(path: &Path) -> Result<Option<Self>> {
        let parse = |text: &str| {
            let about: Self =
                toml::from_str(text).map_err(|error| anyhow!("damaged: {}", error.message()))?;
            ensure!(about.format <= FORMAT, "format {} needs a newer stress", about.format);
            Ok(about)
        };
        path.exists().then(|| parse_file(path, parse)).transpose()
    }
}

/// The files that define a user's problem.
#[derive(Clone)]
pub struct Owner {
    pub problem: PathBuf,
    /// Generators that sit side by side and share this are taken for one problem's.
    pub reference: Option<PathBuf>,
    pub identity: Option<Identity>,
}

/// `None` for a path that TOML cannot hold.
fn relative(path: &Path, root: &Path) -> Option<PathBuf> {
    let relative = pathdiff::diff_paths(path.canonicalize().ok()?, root.canonicalize().ok()?)?;
    // With slashes, which every system reads.
    Some(relative.to_str()?.replace(MAIN_SEPARATOR, "/").into())
}

/// As `d.spec` and `d_gen.py` are after the `d.html` beside them.
fn is_named_after(file: &Path, other: &Path) -> bool {
    let stem = |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let is_role =
        |rest: &str| rest.is_empty() || rest.starts_with("_gen") || rest.starts_with("-gen");
    let are_beside = file.is_file() && other.is_file() && file.parent() == other.parent();
    are_beside && stem(file).strip_prefix(&stem(other)).is_some_and(is_role)
}

impl Owner {
    /// Paths are relative to the corpus, so that they hold in every clone of a project.
    pub(super) fn sign(&self, about: &mut About, root: &Path) {
        about.problem = relative(&self.problem, root);
        about.reference = self.reference.as_deref().and_then(|path| relative(path, root));
        about.identity = self.identity.clone();
    }

    /// The other problem that saved this case, if there is one. One that is no longer where it
    /// was may be this problem, moved.
    pub fn rival_in(&self, about: &About, root: &Path) -> Option<PathBuf> {
        let resolve = |path: &Option<PathBuf>| root.join(path.as_ref()?).canonicalize().ok();
        let (theirs, ours) = (resolve(&about.problem)?, self.problem.canonicalize().ok()?);
        let our_reference = self.reference.as_ref().and_then(|path| path.canonicalize().ok());
        let siblings = theirs.parent() == ours.parent()
            && our_reference.is_some()
            && resolve(&about.reference) == our_reference;
        let are_namesakes = is_named_after(&theirs, &ours) || is_named_after(&ours, &theirs);
        // A folder's corpus has names for its problems, so any file in it may have signed for one.
        let is_within =
            |file: &Path, folder: &Path| file.is_file() && file.parent() == Some(folder);
        let share_a_folder = is_within(&theirs, &ours) || is_within(&ours, &theirs);
        let shown =
            Path::new(".").canonicalize().ok().and_then(|here| pathdiff::diff_paths(&theirs, here));
        (theirs != ours && !siblings && !are_namesakes && !share_a_folder)
            .then_some(shown.unwrap_or(theirs))
    }
}
