//! Programs of several files, as packages have them, and checktestdata's scripts.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::cache::Key;
use super::toolchain::{find, run_tool};
use super::{Builder, Built};
use crate::input::{decode, entries, read_file};
use crate::program::language::{self, Language};
use crate::text::ending;

const DEEPEST_FOLDER: usize = 8;

/// What a package adds to a program before it is built.
#[derive(Default)]
pub struct Overlay {
    /// `{{name}}` in a source stands for its value.
    pub constants: Vec<(String, String)>,
    /// It has a folder for each language, or `default`, whose files overwrite a submission's.
    pub include: Option<PathBuf>,
    /// Each is built with the solutions in its language. One in none, as a header is, goes with all.
    pub graders: Vec<PathBuf>,
}

impl Overlay {
    pub fn expand(&self, text: &str) -> String {
        let replace = |text: String, (name, value): &(String, String)| {
            text.replace(&format!("{{{{{name}}}}}"), value)
        };
        self.constants.iter().fold(text.to_owned(), replace)
    }

    /// The folders and files that join a solution.
    fn additions(&self, language: &Language) -> Vec<PathBuf> {
        let name = match language.name {
            "c++" => "cpp",
            "python" | "pypy" => "python3",
            same => same,
        };
        let folders =
            self.include.iter().flat_map(|include| [include.join(name), include.join("default")]);
        let is_fit = |grader: &&PathBuf| {
            language::by_extension(grader).is_none_or(|own| own.name == language.name)
        };
        let graders = self.graders.iter().filter(is_fit).cloned();
        folders.filter(|folder| folder.is_dir()).take(1).chain(graders).collect()
    }
}

/// A file itself, or all the files in a folder, in the order of their names.
pub fn files_under(path: &Path) -> Result<Vec<PathBuf>> {
    fn below(path: &Path, depth: usize) -> Result<Vec<PathBuf>> {
        ensure!(
            depth < DEEPEST_FOLDER,
            "{} lies too deep; is there a loop of links?",
            path.display()
        );
        match path.is_dir() {
            true => Ok(entries(path)?
                .iter()
                .map(|entry| below(entry, depth + 1))
                .collect::<Result<Vec<_>>>()?
                .concat()),
            false => Ok(vec![path.to_owned()]),
        }
    }
    below(path, 0)
}

pub fn has_scripts(folder: &Path) -> bool {
    ["build", "run"].iter().any(|script| folder.join(script).is_file())
}

/// The language of a source, or of most of those in a folder.
pub fn language_of(path: &Path) -> Option<&'static Language> {
    let all: Vec<&Language> =
        files_under(path).ok()?.iter().filter_map(|file| language::by_extension(file)).collect();
    let files_in =
        |language: &&Language| all.iter().filter(|other| other.name == language.name).count();
    all.iter().copied().rev().max_by_key(files_in)
}

/// Each file's path inside the program, and its contents.
type Contents = Vec<(PathBuf, Vec<u8>)>;

fn contents(path: &Path) -> Result<Contents> {
    let root = if path.is_dir() { path } else { path.parent().unwrap_or(path) };
    let read = |file: PathBuf| {
        Ok((
            file.strip_prefix(root)?.to_owned(),
            read_file(&file).with_context(|| file.display().to_string())?,
        ))
    };
    files_under(path)?.into_iter().map(read).collect()
}

impl Builder<'_> {
    fn additions(&self, path: &Path) -> Vec<PathBuf> {
        let language = language_of(path).filter(|_| !self.is_helper);
        language.map_or(Vec::new(), |language| self.overlay.additions(language))
    }

    pub(super) fn is_assembled(&self, path: &Path) -> bool {
        path.is_dir()
            || !self.overlay.constants.is_empty()
            || !self.additions(path).is_empty()
            || path.extension().is_some_and(|extension| extension == "ctd")
    }

    /// A copy in the cache, since nothing may be written into a package. `finish` works on the new copy.
    fn copy_of(&self, path: &Path, finish: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
        let mut files = contents(path)?;
        for addition in self.additions(path) {
            files.extend(contents(&addition)?);
        }
        for (_, bytes) in &mut files {
            if let Ok(text) = str::from_utf8(bytes) {
                *bytes = self.overlay.expand(text).into_bytes();
            }
        }
        let key = files.iter().fold(Key::default().with("copy"), |key, (name, bytes)| {
            key.with_words([name]).with(bytes)
        });
        let copy = self.cache.find_or_build(&key, |out| {
            for (name, bytes) in &files {
                let file = out.join("files").join(name);
                fs::create_dir_all(file.parent().unwrap_or(out))?;
                fs::write(&file, bytes)?;
                crate::system::make_executable(&file)?;
            }
            finish(&out.join("files"))
        });
        Ok(copy?.join("files"))
    }

    fn convert_ctd(&self, path: &Path) -> Result<Built> {
        let python = language::by_name("python").context("unknown language")?;
        let copy = self.copy_of(path, |copy| {
            let mut command = find(&python.tool)?;
            command.extend(["-m", "checktestdata"].map(Into::into));
            command.extend([
                copy.join(path.file_name().unwrap_or_default()).into(),
                "--convert".into(),
                copy.join("main.py").into(),
            ]);
            let finished = run_tool(command)?;
            let (name, words) = (path.display(), ending(&finished.stderr));
            ensure!(
                !words.contains("No module named"),
                "{name} needs checktestdata; install it with: python3 -m pip install checktestdata"
            );
            ensure!(finished.status.success(), "checktestdata cannot read {name}: {words}");
            Ok(())
        })?;
        self.compile(&copy.join("main.py"), &[], &read_file(&copy.join("main.py"))?, python)
    }

    fn run_scripts(&self, path: &Path) -> Result<Built> {
        let copy = self.copy_of(path, |copy| {
            let finished = run_tool(vec![
                "sh".into(),
                "-c".into(),
                r#"cd "$0" && { ! [ -f build ] || ./build; }"#.into(),
                copy.into(),
            ])?;
            ensure!(
                finished.status.success(),
                "the build script of {} failed: {}",
                path.display(),
                ending(&finished.stderr)
            );
            ensure!(
                copy.join("run").is_file(),
                "the build script of {} left no file named run",
                path.display()
            );
            Ok(())
        })?;
        Ok(Built {
            cache: Some(self.cache.clone()),
            files: Some(copy.clone()),
            ..Built::as_it_is([copy.join("run").into()], "")
        })
    }

    pub(super) fn assemble(&self, path: &Path) -> Result<Built> {
        if path.extension().is_some_and(|extension| extension == "ctd") {
            return self.convert_ctd(path);
        }
        if has_scripts(path) {
            return self.run_scripts(path);
        }
        let found = language_of(path)
            .with_context(|| format!("{} has no source in a known language", path.display()))?;
        let copy = self.copy_of(path, |_| Ok(()))?;
        let mut sources = files_under(&copy)?;
        sources
            .retain(|file| language::by_extension(file).is_some_and(|own| own.name == found.name));
        let is_main = |file: &PathBuf| {
            file.file_stem()
                .is_some_and(|stem| stem.eq_ignore_ascii_case("main") || stem == "__main__")
        };
        let has_main = |file: &PathBuf| {
            read_file(file).is_ok_and(|text| {
                [" main(", " main (", "__main__"].iter().any(|sign| decode(&text).contains(sign))
            })
        };
        let entry =
            sources.iter().position(is_main).or(sources.iter().position(has_main)).unwrap_or(0);
        let entry = sources.remove(entry);
        // The other languages find the rest by themselves.
        sources.retain(|_| ["c", "c++", "java", "kotlin"].contains(&found.name));
        let built =
            self.compile(&entry, &sources, &read_file(&entry)?, self.language.unwrap_or(found));
        Ok(Built { files: Some(copy), ..built.with_context(|| path.display().to_string())? })
    }
}
