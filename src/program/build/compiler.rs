//! What a C or C++ compiler is like, and so which flags it gets. It is asked by building and running a
//! small program, since a name or a version says little of a wrapper script or of missing libraries.

use std::ffi::OsString;
use std::fs;

use anyhow::{Result, bail, ensure};

use super::cache::{Cache, Key};
use super::recipe::{Fill, Profile};
use super::support::UNDEFINED;
use super::toolchain::{Blanks, run_tool};
use crate::interrupt::Interrupted;
use crate::program::language::{Language, Words};
use crate::program::process::os::{Native, System};
use crate::text::excerpt;

const PROBE: &str = include_str!("probe.c");
#[rustfmt::skip]
const BUILD_PROBE: Words = &[
    "{tool}", "{mode}", "{system}", "-o", "{out}/probe{exe}", "-x", "{name}", "{out}/probe.c", "-x", "none",
    "{extra}", "{system_link}", "{flags}",
];
/// As on x86, a `char` is signed, a product is rounded before it is added, and a division by zero crashes.
const LIKE_X86: Words = &["-fsigned-char", "-ffp-contract=off"];
const TRAPPED_DIVISION: Words =
    &["-fsanitize=integer-divide-by-zero", "-fsanitize-undefined-trap-on-error"];
const CHECKS: &str = "-fsanitize=return,signed-integer-overflow,integer-divide-by-zero";
const FULL_CHECKS: Words = &[
    "-g1",
    "-fsanitize=address,shift-exponent",
    "-fno-omit-frame-pointer",
    "-D_GLIBCXX_ASSERTIONS",
    "-D_GLIBCXX_SANITIZE_VECTOR",
];
/// Only in this mode does libc++ say which assertion has failed.
const LIBCXX_CHECKS: &str = "-D_LIBCPP_HARDENING_MODE=_LIBCPP_HARDENING_MODE_DEBUG";

#[derive(Clone, Copy, Debug, Default)]
pub struct Compiler {
    pub is_clang: bool,
    pub is_not_for_x86: bool,
    pub has_narrow_long: bool,
    /// It has fewer digits than on x86, as on Apple silicon.
    pub has_narrow_long_double: bool,
    pub links_statically: bool,
    /// Only a build that has checks asks for these two.
    pub has_sanitizers: bool,
    pub can_fill: bool,
}

/// The flags of a build. A precompiled header has to be made with the first kind.
#[derive(Default)]
pub struct Flags {
    pub mode: Vec<OsString>,
    pub extra: Vec<OsString>,
}

impl Flags {
    pub fn of(mode: Words) -> Self {
        Self { mode: mode.iter().map(OsString::from).collect(), extra: Vec::new() }
    }

    fn add(&mut self, mode: &[&str]) {
        self.mode.extend(mode.iter().map(OsString::from));
    }
}

/// A compiler, with the user's flags for it.
pub struct Prober<'a> {
    pub cache: &'a Cache,
    pub blanks: &'a Blanks,
    pub tool_key: &'a Key,
}

impl Prober<'_> {
    /// What the probe prints when it is built so, or else why it fails.
    fn run(&self, flags: &Flags) -> Result<Result<String, String>> {
        let mut blanks = self.blanks.clone();
        blanks.set("mode", &flags.mode);
        blanks.set("extra", &flags.extra);
        let key = self.tool_key.clone().with(PROBE).with_words(blanks.fill(BUILD_PROBE));
        let probed = self.cache.find_or_build(&key, |out| {
            fs::write(out.join("probe.c"), PROBE)?;
            blanks.set("out", [out]);
            let built = run_tool(blanks.fill(BUILD_PROBE))?;
            ensure!(built.status.success(), excerpt(&built.stderr));
            let ran = run_tool(blanks.fill(&["{out}/probe{exe}"]))?;
            ensure!(ran.status.success(), excerpt(&ran.stderr));
            Ok(fs::write(out.join("facts"), ran.stdout)?)
        });
        match probed {
            Ok(out) => Ok(Ok(fs::read_to_string(out.join("facts"))?)),
            Err(error) if error.is::<Interrupted>() => Err(error),
            // A failure is not kept, so a library counts as soon as it is installed.
            Err(error) => Ok(Err(format!("{error:#}"))),
        }
    }

    /// A compiler that fails here is taken to be the usual one, so that it explains itself on the user's source.
    fn compiler(&self) -> Result<Compiler> {
        let statically = match Native::has_fork_servers() {
            true => self.run(&Flags::of(&["-static"]))?.ok(),
            false => None,
        };
        let links_statically = statically.is_some();
        let facts = match statically {
            Some(facts) => facts,
            None => self.run(&Flags::default())?.unwrap_or_default(),
        };
        let says = |fact: &str| facts.lines().any(|line| line.trim() == fact);
        Ok(Compiler {
            is_clang: says("clang"),
            is_not_for_x86: says("not-x86"),
            has_narrow_long: says("narrow-long"),
            has_narrow_long_double: says("narrow-long-double"),
            links_statically,
            ..Compiler::default()
        })
    }

    /// Links our own stand-in for UBSan's library.
    fn stand_in(&self, compiler: Compiler) -> Result<Vec<OsString>> {
        let folder = UNDEFINED.folder(self.cache, self.blanks, self.tool_key)?;
        Ok(match compiler.is_clang {
            true => vec!["-fno-sanitize-link-runtime".into(), folder.join("libubsan.a").into()],
            false => vec!["-B".into(), folder.into()],
        })
    }

    fn checked(&self, compiler: Compiler, fill: Fill) -> Result<Flags> {
        // Clang's plain `bounds` has a second check, which traps without a word.
        let bounds = if compiler.is_clang { "array-bounds" } else { "bounds" };
        let mut flags = Flags::of(&["-O1", CHECKS]);
        flags.add(&[&format!("-fsanitize={bounds}")]);
        flags.add(if compiler.is_clang { &[LIBCXX_CHECKS] } else { &[] });
        if compiler.has_sanitizers {
            flags.add(FULL_CHECKS);
            flags.add(&[&format!("-fno-sanitize-recover={bounds}")]);
        } else {
            let header = UNDEFINED.folder(self.cache, self.blanks, self.tool_key)?.join("checks.h");
            flags.mode.extend(["-include".into(), header.into()]);
            flags.extra = self.stand_in(compiler)?;
        }
        match fill {
            Fill::Pattern if compiler.can_fill => flags.add(&["-ftrivial-auto-var-init=pattern"]),
            Fill::Zero if compiler.can_fill => flags.add(&["-ftrivial-auto-var-init=zero"]),
            _ => {}
        }
        Ok(flags)
    }

    /// Finds the most checks that work here.
    fn with_checks(&self, compiler: Compiler) -> Result<Compiler> {
        let mut reason = String::new();
        for has_sanitizers in [true, false].into_iter().skip(usize::from(Native::HAS_MINGW)) {
            for can_fill in [true, false] {
                let able = Compiler { has_sanitizers, can_fill, ..compiler };
                match self.run(&self.checked(able, Fill::Zero)?)? {
                    Ok(_) => return Ok(able),
                    Err(why) => reason = why,
                }
            }
        }
        bail!(reason)
    }

    pub fn flags(&self, language: &Language, profile: Profile) -> Result<(Flags, Compiler)> {
        let (mut flags, mut compiler) = (Flags::of(language.judge_mode), self.compiler()?);
        match profile {
            Profile::Judge if compiler.is_not_for_x86 => {
                flags.extra = Flags::of(TRAPPED_DIVISION).mode
            }
            Profile::Judge | Profile::Debug => {}
            Profile::Traced => flags = Flags::of(language.trace_mode),
            Profile::Watched => {
                flags.extra = Flags::of(&["-fsanitize=signed-integer-overflow"]).mode;
                flags.extra.extend(self.stand_in(compiler)?);
                if self.run(&flags)?.is_err() {
                    flags.extra.clear();
                }
                // A wider number may now be narrowed within braces, which clang refuses.
                flags.extra.extend(["-w", "-Wno-narrowing"].map(OsString::from));
            }
            Profile::Checked(fill) => {
                compiler = self.with_checks(compiler)?;
                ensure!(
                    compiler.can_fill || fill == Fill::Pattern,
                    "this compiler cannot fill the stack"
                );
                flags = self.checked(compiler, fill)?;
            }
        }
        flags.add(if compiler.is_not_for_x86 { LIKE_X86 } else { &[] });
        Ok((flags, compiler))
    }
}
