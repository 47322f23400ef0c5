//! The other builds of a solution, each made when it is first needed.

use std::sync::OnceLock;

use anyhow::Result;
use log::debug;

use crate::program::{Fill, Mode, Program, Widening};

/// Leaks and mismatched deletes are no faults in a contest. Fresh memory holds the last byte named.
macro_rules! asan_options {
    ($rest:literal) => {
        concat!(
            "detect_leaks=0:handle_abort=1:handle_sigill=1:allocator_may_return_null=1:print_legend=0:",
            "alloc_dealloc_mismatch=0:new_delete_type_mismatch=0:detect_odr_violation=0:",
            "detect_stack_use_after_return=0:max_malloc_fill_size=16777216:",
            $rest
        )
    };
}

/// Finding a report's lines takes longer than hundreds of runs, so it is done only once.
const UNLOCATED: [(&str, &str); 2] =
    [("ASAN_OPTIONS", asan_options!("symbolize=0")), ("UBSAN_OPTIONS", "symbolize=0")];
const ZEROED: [(&str, &str); 2] =
    [("ASAN_OPTIONS", asan_options!("symbolize=0:malloc_fill_byte=0")), UNLOCATED[1]];
const LOCATED: [(&str, &str); 2] =
    [("ASAN_OPTIONS", asan_options!("symbolize=1")), ("UBSAN_OPTIONS", "print_stacktrace=1")];

pub type Build<'a> = Box<dyn Fn(Mode) -> Result<Program> + Sync + 'a>;
type Slot = OnceLock<Option<Program>>;

pub struct Copies<'a> {
    build: Build<'a>,
    /// The sanitized build and whether it fills the stack, or else why there is none.
    checked: OnceLock<Result<(Program, bool), String>>,
    zeroed: Slot,
    watched: Slot,
    /// By [`Widening`].
    wide: [Slot; 3],
}

impl<'a> Copies<'a> {
    pub fn new(build: Build<'a>) -> Self {
        let (checked, zeroed, watched, wide) = Default::default();
        Self { build, checked, zeroed, watched, wide }
    }

    fn built(&self, mode: Mode) -> Option<Program> {
        (self.build)(mode).inspect_err(|error| debug!("there is no {mode:?} copy: {error:#}")).ok()
    }

    pub fn checked(&self) -> Option<&Program> {
        let with = |fill| {
            let program =
                (self.build)(Mode::Checked(fill)).map_err(|error| format!("{error:#}"))?;
            Ok((program.with_variables(&UNLOCATED), fill == Fill::Pattern))
        };
        let built = self
            .checked
            .get_or_init(|| with(Fill::Pattern).or_else(|_: String| with(Fill::Nothing)));
        built.as_ref().ok().map(|(program, _)| program)
    }

    pub fn why_unchecked(&self) -> Option<String> {
        let error = self.checked.get()?.as_ref().err()?;
        Some(crate::text::excerpt(error.as_bytes()))
    }

    pub fn is_filled(&self) -> bool {
        matches!(self.checked.get(), Some(Ok((_, true))))
    }

    /// The checked build, with reports that give their lines.
    pub fn located(checked: &Program) -> Program {
        checked.with_variables(&LOCATED).with_half_the_stack().cold()
    }

    pub fn zeroed(&self) -> Option<&Program> {
        let build = || Some(self.built(Mode::Checked(Fill::Zero))?.with_variables(&ZEROED));
        self.zeroed.get_or_init(build).as_ref()
    }

    pub fn watched(&self) -> Option<&Program> {
        self.watched.get_or_init(|| self.built(Mode::Watched)).as_ref()
    }

    pub fn wide(&self, widening: Widening) -> Option<&Program> {
        self.wide[widening as usize].get_or_init(|| self.built(Mode::Wide(widening))).as_ref()
    }
}
