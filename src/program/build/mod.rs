//! From a source file, an executable or a command line to something that can be started.

mod advice;
pub mod cache;
mod compiler;
mod dialects;
mod errors;
pub mod folder;
mod prelude;
pub mod recipe;
mod submission;
mod support;
pub mod toolchain;

use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
pub use compiler::Compiler;
pub use errors::CompileError;

use self::cache::{Cache, Key};
use self::compiler::{Flags, Prober};
use self::dialects::try_dialects;
use self::recipe::{Fill, Profile, Recipe};
use self::support::{Support, TRACER};
use self::toolchain::{Blanks, toolchain};
use super::allowance::MEGABYTE;
use super::jvm;
use super::language::{self, EXECUTABLE, LANGUAGES, Language, Warm, Words};
use super::online_judge::{self, Facts};
use super::process::os::{Native, System};
use super::snapshot::Snapshot;
use crate::engine::Start;
use crate::events::Events;
use crate::input::decode;
use crate::interrupt::Interrupted;
use crate::system;
use crate::warning::WarningKind;

/// Left in a build that could not be linked with its warm server.
const COLD_ONLY: &str = "cold-only";
/// Names the dialect that a build compiled in.
const DIALECT: &str = "dialect";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    File(PathBuf),
    /// Given to the shell, in the current folder.
    Command(String),
}

impl Source {
    pub fn name(&self) -> String {
        match self {
            Self::File(path) => path.display().to_string(),
            Self::Command(line) => line.clone(),
        }
    }
}

pub struct Builder<'a> {
    pub cache: &'a Arc<Cache>,
    pub includes: &'a [PathBuf],
    pub overlay: &'a folder::Overlay,
    pub events: &'a Events,
    pub recipe: &'a Recipe,
    /// It is built beside the user's program, and not in its place.
    pub is_extra: bool,
    pub judge: &'static Facts,
    /// It is one solution that its owner will send to a judge, without the files around it.
    pub is_submission: bool,
    pub is_helper: bool,
    /// In place of the one that the file's extension implies.
    pub language: Option<&'static Language>,
    /// To try before the language's own; for an extra build, in their place.
    pub dialect: Option<&'static str>,
    /// For an extra build, the files that the first one read.
    pub snapshot: Option<&'a Arc<Snapshot>>,
}

#[derive(Clone)]
pub struct Built {
    pub language: &'static Language,
    pub blanks: Blanks,
    pub run: Words,
    pub warm: Option<&'static Warm>,
    pub is_seeded_at_start: bool,
    pub sanitized: bool,
    /// The one that it compiled in.
    pub dialect: Option<&'static str>,
    pub compiler: Compiler,
    pub judge: &'static Facts,
    /// The source or the command line, and then the source's headers or modules. None is edited.
    pub texts: Vec<String>,
    /// It was built from an edited copy in the cache.
    pub is_edited: bool,
    /// What crash reports call the source.
    pub file_name: String,
    /// The folder of a program of several files, which finds them in its working folder.
    pub files: Option<PathBuf>,
    /// Set for a program that is one source or an executable.
    pub snapshot: Option<Arc<Snapshot>>,
    /// A temporary cache must last as long as its builds are run.
    pub(super) cache: Option<Arc<Cache>>,
}

impl Built {
    /// Its kinds of warm start, the quickest last. A sanitizer's memory is too large to put back.
    pub fn starts(&self) -> Vec<Start> {
        let starts = self.warm.map_or(&[][..], Warm::starts_here).iter().copied();
        starts.filter(|&start| start != Start::Reused || !self.sanitized).collect()
    }

    fn as_it_is(command: impl IntoIterator<Item = OsString>, text: &str) -> Self {
        let mut blanks = Blanks::default();
        blanks.set("source", command);
        Self {
            language: &EXECUTABLE,
            blanks,
            run: &["{source}"],
            warm: None,
            is_seeded_at_start: false,
            sanitized: false,
            dialect: None,
            compiler: Compiler::default(),
            judge: &online_judge::USUAL,
            texts: vec![text.to_owned()],
            is_edited: false,
            file_name: String::new(),
            files: None,
            snapshot: None,
            cache: None,
        }
    }
}

impl Builder<'_> {
    pub fn build(&self, source: &Source) -> Result<Built> {
        let built = match source {
            Source::Command(line) => Built::as_it_is(Native::shell_command(line), line),
            Source::File(path) => self.build_file(path)?,
        };
        ensure!(!self.is_extra || built.dialect.is_some(), "it is not built from a source");
        let name = source.name();
        if !(self.judge.is_on_windows && built.is_edited)
            && advice::has_foreign_format(&built.texts[0])
        {
            let what = "%I64d, which means a 64-bit number only on Windows; write %lld";
            self.events.warn(WarningKind::WindowsOnly, format!("{name} uses {what}"));
        }
        if let Some(dialect) = built.dialect
            && self.judge.lacking_dialects.contains(&dialect)
        {
            let judge = self.judge.title;
            let message = format!(
                "{name} needs {dialect}, and {judge} is not known to offer that; check its compilers"
            );
            self.events.warn(WarningKind::UnlikeTheJudge, message);
        }
        if matches!(self.recipe.profile, Profile::Checked(_)) && !built.sanitized {
            let message = "--sanitize changes only builds of C, C++ and Rust source; name the source, or drop the flag";
            self.events.warn(WarningKind::IgnoredFlag, message);
        }
        Ok(built)
    }

    fn build_file(&self, path: &Path) -> Result<Built> {
        if let Some(snapshot) = self.snapshot {
            return self.build_source(path, snapshot);
        }
        let name = path.display();
        let metadata = fs::metadata(path).with_context(|| format!("cannot open {name}"))?;
        if self.is_assembled(path) {
            ensure!(self.recipe.edits.is_empty(), "only a single source is edited");
            return self.assemble(path);
        }
        ensure!(metadata.is_file(), "{name} is not a file");
        if self.language.or_else(|| language::by_extension(path)).is_some() {
            return self.build_source(path, &Arc::new(Snapshot::take(path)?));
        }
        let known: Vec<String> =
            LANGUAGES.iter().map(|language| format!(".{}", language.extensions[0])).collect();
        ensure!(
            system::is_executable(path),
            "{name} is neither executable nor in a known language ({}); --command runs anything else",
            known.join(" ")
        );
        // An executable that is too large to keep is still run.
        let snapshot = Snapshot::take(path).ok().map(Arc::new);
        Ok(Built { snapshot, ..Built::as_it_is([std::path::absolute(path)?.into()], "") })
    }

    fn build_source(&self, path: &Path, snapshot: &Arc<Snapshot>) -> Result<Built> {
        let text = snapshot.source();
        let language = self.language.or_else(|| language::of_source(path, text));
        let language = language.context("it is not built from a source")?;
        advice::check_source(text, language)
            .and_then(|()| advice::require_main(snapshot, language))
            .with_context(|| path.display().to_string())?;
        let texts = Vec::from_iter(snapshot.files().map(|(_, bytes)| decode(bytes).into_owned()));
        let built = self.compile_submission(path, snapshot, &texts, language);
        let built = built.map_err(|error| advice::for_several_files(error, path))?;
        Ok(Built { snapshot: Some(Arc::clone(snapshot)), texts, ..built })
    }

    /// The language's tools, with the blanks that depend on how it is built and not on which source is.
    fn tools(&self, language: &Language) -> Result<(Blanks, Key, Compiler)> {
        let ((mut blanks, tool_key), profile) = (toolchain(language)?, self.recipe.profile);
        let [to_compile, to_link] = Native::build_flags(language.name);
        blanks.set("system", to_compile);
        blanks.set("system_link", to_link);
        blanks.set("name", [language.name]);
        blanks.set("judge", self.judges_flags(language));
        let (mut flags, compiler) = match profile {
            _ if language.is_like_c() => {
                Prober { cache: self.cache, blanks: &blanks, tool_key: &tool_key }
                    .flags(language, profile)?
            }
            Profile::Checked(Fill::Pattern) if language.has_checked_build() => {
                (Flags::of(language.check_mode), Compiler::default())
            }
            Profile::Judge | Profile::Debug => {
                (Flags::of(language.judge_mode), Compiler::default())
            }
            _ if self.is_extra => bail!("its language has no such build"),
            _ => (Flags::of(language.judge_mode), Compiler::default()),
        };
        if compiler.is_clang {
            // As GCC does, it then names every line that it refuses.
            flags.extra.push("-ferror-limit=0".into());
        }
        if self.is_helper {
            flags.mode.extend(language.helper_mode.iter().map(OsString::from));
        }
        if profile == Profile::Traced {
            // The tracer needs what a warm server does.
            ensure!(Native::has_fork_servers(), "this system cannot trace a program");
            flags.extra.push(TRACER.folder(self.cache, &blanks, &tool_key)?.join("trace.o").into());
        }
        blanks.set("mode", flags.mode);
        blanks.set("extra", flags.extra);
        if language.prelude.is_some() {
            let folder = prelude::stand_in(self.cache)?.join("include");
            blanks.set("last_include", ["-idirafter".into(), folder]);
        }
        let may_be_static =
            !language.is_like_c() || compiler.links_statically && profile == Profile::Judge;
        if may_be_static && Native::has_fork_servers() {
            blanks.set("static", language.static_link);
        }
        Ok((blanks, tool_key, compiler))
    }

    fn judges_flags(&self, language: &Language) -> Vec<String> {
        let macros = self.judge.macros.iter();
        if !language.is_on_the_jvm() {
            return macros.map(|name| format!("-D{name}")).collect();
        }
        // A copy's frames are larger, and it is not on trial for them.
        let least = if self.is_extra { online_judge::USUAL.jvm_stack } else { 0 };
        let stack = format!("-Xss{}m", self.judge.jvm_stack.max(least) / MEGABYTE);
        macros.map(|name| format!("-D{name}=true")).chain([stack]).collect()
    }

    /// Returns whether there is a warm server to link or to run.
    fn set_support(
        &self,
        blanks: &mut Blanks,
        language: &Language,
        tool_key: &Key,
    ) -> Result<bool> {
        let warm = language.warm.as_ref().filter(|warm| !warm.starts_here().is_empty());
        let built = warm.map(|warm| {
            let support = Support { files: warm.files, compile: warm.compile };
            support.folder(self.cache, blanks, tool_key)
        });
        let support = match built {
            Some(Err(error)) if error.is::<Interrupted>() => return Err(error),
            support => support.and_then(Result::ok),
        };
        blanks.set("support", &support);
        blanks.set("link", if support.is_some() { blanks.fill(language.link) } else { Vec::new() });
        Ok(support.is_some())
    }

    /// `others` are further sources, at paths that change with their contents.
    fn compile(
        &self,
        path: &Path,
        others: &[PathBuf],
        text: &[u8],
        language: &'static Language,
    ) -> Result<Built> {
        let (mut blanks, tool_key, compiler) =
            self.tools(language).with_context(|| format!("cannot build {}", path.display()))?;
        let source = std::path::absolute(path)?;
        blanks.set("source", [&source].into_iter().chain(others));
        let folders = self.includes.iter().map(PathBuf::as_path).chain(source.parent());
        let folders = folders.map(std::path::absolute).collect::<Result<Vec<_>, _>>()?;
        blanks.set(
            "includes",
            folders.iter().flat_map(|folder| [OsStr::new("-I"), folder.as_os_str()]),
        );
        let has_server = self.set_support(&mut blanks, language, &tool_key)?;
        let out = self.find_or_compile(path, others, text, language, &blanks, tool_key)?;
        let text = decode(text).into_owned();
        let own_name = || path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let file_name = language.copy_as.map_or_else(own_name, |name| name(&text));
        if language.run.contains(&"{main}") {
            let main = jvm::main_class(&out.join("classes"), file_name.trim_end_matches(".java"));
            blanks.set(
                "main",
                [main.with_context(|| format!("{} has no main method", path.display()))?],
            );
        }
        let warm = language.warm.as_ref().filter(|_| has_server && !out.join(COLD_ONLY).exists());
        let compiled_in = fs::read_to_string(out.join(DIALECT)).unwrap_or_default();
        let dialect = self.dialects(language).into_iter().find(|dialect| *dialect == compiled_in);
        blanks.set("out", [out]);
        Ok(Built {
            dialect,
            language,
            blanks,
            run: language.run,
            warm,
            is_seeded_at_start: warm
                .is_some_and(|warm| warm.seeded_by.iter().any(|word| text.contains(word))),
            sanitized: matches!(self.recipe.profile, Profile::Checked(_))
                && language.has_checked_build(),
            compiler,
            judge: self.judge,
            texts: vec![text],
            is_edited: false,
            file_name,
            files: None,
            snapshot: None,
            cache: Some(Arc::clone(self.cache)),
        })
    }

    fn dialects(&self, language: &Language) -> Vec<&'static str> {
        let all = self.dialect.iter().chain(language.dialects).copied();
        all.take(if self.is_extra && self.dialect.is_some() { 1 } else { usize::MAX }).collect()
    }

    /// The build's folder in the cache.
    fn find_or_compile(
        &self,
        path: &Path,
        others: &[PathBuf],
        text: &[u8],
        language: &Language,
        blanks: &Blanks,
        tool_key: Key,
    ) -> Result<PathBuf> {
        let dialects = self.dialects(language);
        // Flags may hold relative paths, and the header search has variables of its own.
        let folder =
            (!blanks.fill(&["{flags}"]).is_empty()).then(std::env::current_dir).transpose()?;
        let header_paths = ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"].map(std::env::var_os);
        let key = tool_key
            .clone()
            .with(text)
            .with_words(blanks.fill(language.compile))
            .with_words(&dialects)
            .with(DIALECT);
        let key = key.with_words(folder).with_words(header_paths.into_iter().flatten());
        self.cache.find_or_build(&key, |out| {
            if !self.is_extra && language.run.iter().any(|word| word.contains("{out}")) {
                let shown = path
                    .strip_prefix(self.cache.folder())
                    .map_or(path, |_| path.file_name().map_or(path, Path::new));
                self.events.note(format!("building {}", shown.display()));
            }
            let mut blanks = blanks.clone();
            blanks.set("out", [out]);
            // Some compilers refuse a byte order mark, or comments in a legacy encoding.
            if let Some(name) = language.copy_as {
                let copy = out.join(name(&decode(text)));
                fs::write(&copy, &*decode(text))?;
                blanks.set("source", [&copy].into_iter().chain(others));
            }
            // Each precompiled header takes seconds and 100 MB, so the rarer builds have none.
            if !matches!(
                self.recipe.profile,
                Profile::Traced | Profile::Debug | Profile::Checked(Fill::Zero)
            ) && !Native::HAS_MINGW
                && dialects.first() == language.dialects.first()
                && let Some(folder) =
                    prelude::precompiled(self.cache, language, text, &blanks, tool_key)
            {
                let others = blanks.fill(&["{includes}"]);
                blanks.set("includes", others.into_iter().chain(["-I".into(), folder.into()]));
            }
            try_dialects(language, &dialects, &decode(text), blanks, out).map_err(|error| {
                if error.is::<Interrupted>() {
                    return error;
                }
                let messages = format!("{error:#}").replace(&format!("{}/", out.display()), "");
                let absolute = std::path::absolute(path).unwrap_or_default();
                let messages = messages
                    .replace(&format!("{}:", absolute.display()), &format!("{}:", path.display()));
                let shown = format!("{} does not compile:\n{messages}", path.display());
                let messages = error.downcast().map_or(messages, |all: CompileError| all.messages);
                CompileError { shown, messages }.into()
            })
        })
    }
}
