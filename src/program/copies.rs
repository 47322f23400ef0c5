//! What a program's sources say, and the recipes of the copies that the self-checks run.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::Program;
use super::build::recipe::{Fill, Profile, Recipe};
use super::edits::{Edit, Rewriter, Widening, guarded_subscripts, has_bare_long};
use super::sanitizer::{self, Place, Sightings};
use super::syntax::{Grammar, Sources, used_code, words};
use crate::text::clip;

const LONG_DOUBLE_FUNCTIONS: [&str; 9] =
    ["sqrtl", "cbrtl", "powl", "logl", "log2l", "log10l", "ceill", "floorl", "roundl"];

impl Program {
    pub fn sources(&self) -> Sources<'_> {
        self.built.language.sources(&self.built.texts)
    }

    /// Whether it is one source, in a language whose syntax is known.
    pub fn is_editable(&self) -> bool {
        self.language().grammar.is_some() && self.snapshot().is_some()
    }

    /// See [`used_code`].
    pub fn used_code(&self) -> &[String] {
        self.used_code.get_or_init(|| used_code(self.sources()))
    }

    /// The place as a user would name it, and the text of its line.
    pub fn quote(&self, Place { file, line }: Place) -> Option<String> {
        let code = self.built.texts.get(file)?.lines().nth((line as usize).checked_sub(1)?)?;
        let name = match file {
            0 => self.name.clone(),
            _ => {
                let paths = self.snapshot()?.real_paths();
                let beside = pathdiff::diff_paths(&paths[file], paths[0].parent()?)?;
                Path::new(&self.name).with_file_name(beside).display().to_string()
            }
        };
        Some(format!("{name}:{line}: {}", clip(code.trim().as_bytes())))
    }

    /// What this build has reported in a run.
    pub fn sightings(&self, stderr: &[u8]) -> Sightings {
        let others = self.snapshot().into_iter().flat_map(|snapshot| snapshot.files().skip(1));
        let names =
            others.map(|(path, _)| path.file_name().and_then(|name| name.to_str()).unwrap_or("\n"));
        sanitizer::read(stderr, &Vec::from_iter([self.file_name()].into_iter().chain(names)))
    }

    /// Whether it uses a `long double` that has fewer digits here than on a judge.
    pub fn has_narrow_long_double(&self) -> bool {
        let uses_it = |code: &String| {
            let words = Vec::from_iter(words(code));
            let is_its_function = |word: &&str| LONG_DOUBLE_FUNCTIONS.contains(word);
            words.windows(2).any(|pair| matches!(pair, ["long", "double"] | ["double", "long"]))
                || words.iter().any(is_its_function)
                || code.contains(".0L")
                || code.contains(".L")
        };
        self.compiler().has_narrow_long_double && self.used_code().iter().any(uses_it)
    }

    /// The judge's name, if the source uses a `long` that has only 32 bits there.
    pub fn judge_with_narrow_long(&self) -> Option<&'static str> {
        let is_narrow = self.built.judge.is_on_windows && self.language().is_like_c();
        (is_narrow && self.used_code().iter().any(|code| has_bare_long(code)))
            .then_some(self.built.judge.title)
    }

    pub fn can_be_widened(&self, widening: Widening) -> bool {
        widening.suits(self.sources())
    }

    pub fn wide_copy(&self, widening: Widening) -> Result<Recipe> {
        ensure!(self.can_be_widened(widening), "it has nothing to widen so");
        let is_in_vain = widening == Widening::Floats && self.compiler().has_narrow_long_double;
        ensure!(!is_in_vain, "long double is no wider here");
        if self.language().grammar == Some(Grammar::Java) {
            return self.rewritten_by(&[Rewriter::Widen, Rewriter::Watch]);
        }
        let edits =
            widening.edits(self.sources()).context("it has a format that cannot be changed")?;
        Ok(Recipe { profile: Profile::Watched, edits })
    }

    /// Java has no sanitizer, so this copy reports its overflows as one would.
    pub fn watched_copy(&self) -> Result<Recipe> {
        ensure!(self.language().grammar == Some(Grammar::Java), "only Java needs it");
        self.rewritten_by(&[Rewriter::Watch])
    }

    /// A checked copy in which no subscript on that line is out of bounds.
    pub fn guarded_copy(&self, place: Place) -> Result<Recipe> {
        let edits =
            guarded_subscripts(self.sources(), place).context("that line has no subscript")?;
        Ok(Recipe { profile: Profile::Checked(Fill::Pattern), edits })
    }

    fn rewritten_by(&self, rewriters: &[Rewriter]) -> Result<Recipe> {
        let rewrite = |text: String, rewriter: &Rewriter| rewriter.rewrite(&text, self.language());
        let copy = rewriters.iter().try_fold(self.text().to_owned(), rewrite)?;
        Ok(Recipe {
            profile: Profile::Judge,
            edits: vec![Edit::new(0, 0..self.text().len(), copy)],
        })
    }
}
