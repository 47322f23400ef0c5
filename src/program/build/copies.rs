//! The ways to build one source, and the rewritten copies that some of them need.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::cache::Key;
use super::toolchain::{run_tool, toolchain};
use super::{Builder, Built, Widening};
use crate::input::decode;
use crate::program::language::Language;
use crate::program::process::os::{Native, System};

/// The programs that rewrite a Java source, each with the name of its class.
const JAVA_WIDENER: (&str, &str) = ("Widen", include_str!("Widen.java"));
const JAVA_WATCHER: (&str, &str) = ("Watch", include_str!("Watch.java"));

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    /// As a judge builds it.
    #[default]
    Judge,
    /// For `--sanitize`: any finding ends the run.
    Sanitized,
    /// Instrumented, to guide a search.
    Traced,
    /// Sanitized, but an overflow is only reported. Uninitialised memory holds what the fill says.
    Checked(Fill),
    Wide(Widening),
    /// Java, rewritten to report each overflow as a sanitizer would.
    Watched,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fill {
    Pattern,
    Zero,
    /// For a compiler that cannot fill the stack.
    Nothing,
}

impl Mode {
    /// It is built beside the user's program, and not in its place.
    pub fn is_extra(self) -> bool {
        !matches!(self, Self::Judge | Self::Sanitized)
    }

    /// It is compiled from an edited copy of the source.
    pub fn is_rewritten(self) -> bool {
        matches!(self, Self::Wide(_) | Self::Watched)
    }

    /// The compiler's flags. `None` if the language has no such build.
    pub(super) fn flags(self, language: &Language) -> Option<Vec<&'static str>> {
        let [sanitize_mode, check_mode] = match language.bare_modes {
            Some(modes) if Native::HAS_MINGW => modes,
            _ => [language.sanitize_mode, language.check_mode],
        };
        let (own, fill) = match (self, language.fill_modes) {
            (Self::Judge | Self::Wide(_) | Self::Watched, _) => {
                return Some(language.judge_mode.to_vec());
            }
            (Self::Sanitized, _) => (sanitize_mode, None),
            (Self::Traced, _) => (language.trace_mode, None),
            (Self::Checked(Fill::Nothing), _) => (check_mode, None),
            (Self::Checked(Fill::Pattern), fills) => (check_mode, Some(fills?[0])),
            (Self::Checked(Fill::Zero), fills) => (check_mode, Some(fills?[1])),
        };
        (!own.is_empty()).then(|| own.iter().copied().chain(fill).collect())
    }
}

impl Builder<'_> {
    pub(super) fn compile_rewritten(
        &self,
        path: &Path,
        text: &[u8],
        language: &'static Language,
    ) -> Result<Built> {
        let source = decode(text);
        let name = match language.copy_as {
            Some(name) => PathBuf::from(name(&source)),
            None => path.file_name().context("it has no name")?.into(),
        };
        let copy = match (language.name, self.mode) {
            ("java", Mode::Wide(Widening::To64)) => {
                self.rewritten_java(JAVA_WIDENER, &name, &source, language)?
            }
            ("java", Mode::Watched) => {
                self.rewritten_java(JAVA_WATCHER, &name, &source, language)?
            }
            ("c", Mode::Wide(widening @ (Widening::To64 | Widening::Floats)))
            | ("c++", Mode::Wide(widening)) => {
                let wide = widening.apply(&source).context("it cannot be widened so")?;
                let key = Key::default().with(&wide).with_words([&name]);
                self.cache.find_or_build(&key, |out| Ok(fs::write(out.join(&name), &wide)?))?
            }
            _ => anyhow::bail!("its language has no such copy"),
        };
        let (copy, beside) = (copy.join(name), std::path::absolute(path)?.with_file_name(""));
        let includes = &[self.includes, &[beside]].concat();
        Builder { includes, ..*self }.compile(&copy, &[], &fs::read(&copy)?, language)
    }

    /// The folder that holds the copy.
    fn rewritten_java(
        &self,
        (class, rewriter): (&str, &str),
        name: &Path,
        source: &str,
        language: &Language,
    ) -> Result<PathBuf> {
        let (mut blanks, tool_key) = toolchain(language)?;
        let tool_key = tool_key.with(rewriter);
        let classes = self.cache.find_or_build(&tool_key, |out| {
            let file = out.join(class).with_extension("java");
            fs::write(&file, rewriter)?;
            blanks.set("out", [out]);
            blanks.set("source", [&file]);
            let compile = blanks.fill(&["{javac}", "-d", "{out}", "{source}"]);
            ensure!(run_tool(compile)?.status.success(), "the rewriter does not compile");
            Ok(())
        })?;
        self.cache.find_or_build(&tool_key.with(source), |out| {
            let copy = out.join(name);
            fs::write(&copy, source)?;
            blanks.set("support", [&classes]);
            blanks.set("main", [class]);
            blanks.set("source", [&copy]);
            let rewrite =
                &["{java}", "-XX:TieredStopAtLevel=1", "-cp", "{support}", "{main}", "{source}"];
            let finished = run_tool(blanks.fill(rewrite))?;
            ensure!(finished.status.success(), "{}", crate::text::ending(&finished.stderr));
            Ok(fs::write(copy, finished.stdout)?)
        })
    }
}
