//! A Rust function as a solver. A panic in it is a runtime error.

use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::{Call, Case, Fault, Input, Output, Run, Solver, Start, Verdict};

/// On smaller cases, reading the clock would be a noticeable part of the work.
const TIMED_FROM_ELEMENTS: u64 = 100;

thread_local! {
    static SOLVING: Cell<bool> = const { Cell::new(false) };
    static PANIC: RefCell<Option<Fault>> = const { RefCell::new(None) };
}

pub struct Function<F> {
    name: String,
    solve: F,
    /// Scales [`Solver::cost`]: 1 for a function that takes the case as it is.
    weight: u64,
}

impl<F> Function<F> {
    pub fn new<C>(name: &str, weight: u64, solve: F) -> Self
    where
        F: Fn(&Input<'_, C>) -> Output,
    {
        record_solver_panics();
        Self { name: name.to_owned(), solve, weight }
    }
}

/// A solver's panic is a finding, not noise for stderr. Other panics keep their hook.
fn record_solver_panics() {
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| {
        let previous = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if SOLVING.get() {
                let site = info.location().map_or(String::new(), ToString::to_string);
                let detail = info.to_string().replacen(":\n", ": ", 1);
                PANIC.set(Some(Fault { site, ..Fault::new(Verdict::RuntimeError, detail) }));
            } else {
                previous(info);
            }
        }));
    });
}

impl<C: Case, F: Fn(&Input<'_, C>) -> Output + Sync> Solver<C> for Function<F> {
    fn name(&self) -> &str {
        &self.name
    }

    fn run(&self, input: &Input<'_, C>, _: Call<'_>) -> Result<Run> {
        let start = (input.case.elements() >= TIMED_FROM_ELEMENTS).then(Instant::now);
        SOLVING.set(true);
        let result = panic::catch_unwind(AssertUnwindSafe(|| (self.solve)(input)));
        SOLVING.set(false);
        let (output, fault) = match result {
            Ok(output) => (output, None),
            Err(_) => {
                let unseen = || Some(Fault::new(Verdict::RuntimeError, "panicked"));
                (Output::Text(Vec::new()), PANIC.take().or_else(unseen))
            }
        };
        let time = start.map_or(Duration::ZERO, |start| start.elapsed());
        Ok(Run { output, fault, stderr: Vec::new(), transcript: None, time, start: Start::Cold })
    }

    fn cost(&self, elements: u64) -> u64 {
        self.weight * (20 + 8 * elements)
    }
}
