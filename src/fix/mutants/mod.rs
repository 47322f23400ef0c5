//! Turns edits into programs that can be run, with as few builds as will do.

mod schema;
mod slots;

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use anyhow::Result;
use log::debug;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
pub use slots::Slots;

use self::schema::Schema;
use super::edits::Candidate;
use crate::engine::{Call, Deadline};
use crate::interrupt;
use crate::program::edits::Edit;
use crate::program::syntax::Grammar;
use crate::program::{CompileError, Fill, Profile, Program, Recipe};

const FOR_PYTHON: &str = include_str!("choice.py");
const REACHED: &str = "@reached ";
/// Each try at a build drops the edits that the last one was refused for.
const MOST_TRIES: usize = 6;
/// A compiler names some faults only once, so from this try on a refused edit takes its whole kind with it.
const TRIES_BY_EDIT: usize = 3;
/// The bytes of source that the edits of a first build may take. Most fixes are among those edits.
const FIRST_ROOM: usize = 35_000;
/// Later builds double that, up to this. Java's do not, since it checks a class anew for each run.
const MOST_ROOM: usize = 140_000;
const BYTES_AROUND_AN_EDIT: usize = 40;

pub type Build<'a> = &'a (dyn Fn(&Recipe) -> Result<Program> + Sync);

/// The solution with one edit, or with none.
#[derive(Clone)]
pub struct Mutant {
    build: Program,
    /// The arguments that choose the edit, unless the build has only that.
    choice: Option<Vec<String>>,
}

impl Mutant {
    /// The program ends itself once it has used this much CPU time, where it can.
    pub fn within(&self, allowance: Duration) -> Program {
        match &self.choice {
            Some(choice) => {
                self.build.given(choice.iter().cloned().chain([allowance.as_millis().to_string()]))
            }
            None => self.build.clone(),
        }
    }

    pub fn rest(&self) {
        self.build.rest();
    }
}

/// One build, and the edits that it holds.
pub struct Batch {
    pub unedited: Mutant,
    pub mutants: Vec<(Candidate, Mutant)>,
}

/// How the solution's copies have to be built for its failure to show, and in good time.
#[derive(Clone, Copy)]
pub struct Manner {
    /// Memory is checked, since the failure rests on what is undefined.
    pub is_checked: bool,
    /// The solution takes long even on the counterexample.
    pub is_slow: bool,
}

pub struct Workshop<'a> {
    solution: &'a Program,
    pub grammar: Grammar,
    build: Build<'a>,
    manner: Manner,
    slots: Slots,
    /// The slots that the compiler has refused.
    closed: BTreeSet<usize>,
    room: usize,
    abandoned: usize,
}

impl<'a> Workshop<'a> {
    pub fn new(
        solution: &'a Program,
        grammar: Grammar,
        slots: Slots,
        manner: Manner,
        build: Build<'a>,
    ) -> Self {
        let (closed, room) = (BTreeSet::new(), FIRST_ROOM);
        Self { solution, grammar, build, manner, slots, closed, room, abandoned: 0 }
    }

    /// How many edits were given up with a build, though they might have compiled.
    pub fn abandoned(&self) -> usize {
        self.abandoned
    }

    /// Has later builds check memory. Returns false if that would change nothing.
    pub fn start_checking(&mut self) -> bool {
        let before = self.profile();
        self.manner.is_checked = true;
        self.profile() != before
    }

    fn profile(&self) -> Profile {
        match self.manner.is_checked && self.grammar.is_like_c() {
            true => Profile::Checked(Fill::Pattern),
            false => Profile::Judge,
        }
    }

    /// Whether the edit cannot be chosen at run time, as a global's type or a macro cannot.
    pub fn needs_own_build(&self, candidate: &Candidate) -> bool {
        self.grammar != Grammar::Python && self.slots.around(&candidate.reach).is_none()
    }

    /// Gives each edit a build of its own, and drops the edits that do not compile.
    pub fn build_each(&self, candidates: Vec<Candidate>) -> Result<Vec<(Candidate, Mutant)>> {
        let build = |candidate: Candidate| {
            let recipe = Recipe { profile: self.profile(), edits: vec![candidate.edit.clone()] };
            let build = (self.build)(&recipe).ok()?.cold();
            Some((candidate, Mutant { build, choice: None }))
        };
        let built = candidates.into_par_iter().with_max_len(1).filter_map(build).collect();
        interrupt::check().map(|()| built)
    }

    /// Takes as many of the first candidates as fit one build. `None` if none of them compiles in time.
    pub fn build_batch(
        &mut self,
        queue: &mut Vec<Candidate>,
        deadline: Deadline<'_>,
    ) -> Result<Option<Batch>> {
        if self.grammar == Grammar::Python {
            return self.for_python(std::mem::take(queue)).map(Some);
        }
        let mut taken = Vec::from_iter(queue.drain(..self.fitting(queue)).enumerate());
        if self.grammar != Grammar::Java && self.profile() == Profile::Judge {
            self.room = MOST_ROOM.min(2 * self.room);
        }
        for tries in (1..=MOST_TRIES).take_while(|_| !deadline.has_passed()) {
            taken.retain(|(_, candidate)| !self.closed.contains(&self.slot_of(candidate)));
            let text = self.schema(&taken);
            let error = match self.built(text.clone()) {
                Ok(build) => return Ok(Some(self.batch(build, taken))),
                Err(error) => error.downcast::<CompileError>()?,
            };
            let refused = schema::refused(&text, &error.messages, self.solution.file_name());
            debug!("of {} edits, {} do not compile: {error}", taken.len(), refused.edits.len());
            if !refused.edits.is_empty() && tries >= TRIES_BY_EDIT {
                let is_refused = |(number, _): &&(usize, Candidate)| refused.edits.contains(number);
                let kinds = Vec::from_iter(taken.iter().filter(is_refused).map(|(_, it)| it.kind));
                self.abandoned += taken.extract_if(.., |(_, it)| kinds.contains(&it.kind)).count();
            } else if !refused.edits.is_empty() {
                taken.retain(|(number, _)| !refused.edits.contains(number));
            } else if !refused.slots.is_empty() && !error.messages.contains("too large") {
                self.closed.extend(refused.slots);
            } else {
                let later = taken.split_off(taken.len() / 2);
                queue.splice(..0, later.into_iter().map(|(_, candidate)| candidate));
            }
        }
        self.abandoned += taken.len();
        Ok(None)
    }

    fn slot_of(&self, candidate: &Candidate) -> usize {
        self.slots.around(&candidate.reach).expect("it needs no build of its own")
    }

    fn fitting(&self, queue: &[Candidate]) -> usize {
        let mut room = self.room;
        let fits = |candidate: &&Candidate| {
            let had_room = room > 0;
            let length = self.slots.all[self.slot_of(candidate)].span.len();
            room = room.saturating_sub(length + BYTES_AROUND_AN_EDIT);
            had_room
        };
        queue.iter().take_while(fits).count()
    }

    fn schema(&self, taken: &[(usize, Candidate)]) -> String {
        let mut by_slot = BTreeMap::<usize, Vec<(usize, &Edit)>>::new();
        for (number, candidate) in taken {
            by_slot.entry(self.slot_of(candidate)).or_default().push((*number, &candidate.edit));
        }
        let Self { solution, slots, closed, .. } = self;
        let is_java = self.grammar == Grammar::Java;
        Schema { source: solution.text(), is_java, is_slow: self.manner.is_slow, slots, closed }
            .text(&by_slot)
    }

    fn built(&self, text: String) -> Result<Program> {
        let edits = vec![Edit::new(0, 0..self.solution.text().len(), text)];
        (self.build)(&Recipe { profile: self.profile(), edits })
    }

    fn batch(&self, build: Program, taken: Vec<(usize, Candidate)>) -> Batch {
        let mutant = |slot: usize, edit: usize| Mutant {
            build: build.clone(),
            choice: Some(vec![slot.to_string(), edit.to_string()]),
        };
        let mutants = taken.into_iter().map(|(number, candidate)| {
            let mutant = mutant(self.slot_of(&candidate) + 1, number);
            (candidate, mutant)
        });
        Batch { mutants: mutants.collect(), unedited: mutant(0, 0) }
    }

    /// A script is edited as it starts, so one build serves for any edit.
    fn for_python(&self, candidates: Vec<Candidate>) -> Result<Batch> {
        let source = self.solution.text();
        let names = source.replace("from __future__ import", "import");
        let script = hex::encode(source);
        let build = self.built(format!("{FOR_PYTHON}stress_choose('{script}')\n{names}"))?;
        let mutant = |Edit { span, text, .. }: &Edit| Mutant {
            build: build.clone(),
            choice: Some(vec![span.start.to_string(), span.end.to_string(), hex::encode(text)]),
        };
        let mutants = candidates.into_iter().map(|candidate| {
            let mutant = mutant(&candidate.edit);
            (candidate, mutant)
        });
        Ok(Batch { mutants: mutants.collect(), unedited: mutant(&Edit::new(0, 0..0, "")) })
    }

    /// The lines of a script, or else the slots, that this input reaches. `None` if that cannot be told.
    pub fn trace(&self, batch: &Batch, input: &[u8], wait: Duration) -> Result<Option<Trace>> {
        let mut tracer = batch.unedited.clone();
        tracer.choice.iter_mut().for_each(|choice| choice[0] = "-1".to_owned());
        // A traced script would lose its warm start.
        let call = Call { exact: self.grammar == Grammar::Python, wait: Some(wait), ..Call::QUICK };
        let run = tracer.within(2 * wait).run_text(input, call)?;
        let output = run.output.bytes();
        let output = String::from_utf8_lossy(&output);
        let marks =
            output.lines().filter_map(|line| line.strip_prefix(REACHED)?.trim().parse().ok());
        let trace = Trace(marks.collect());
        let is_cut = run.fault.is_some_and(|fault| fault.verdict.is_too_costly());
        Ok((!is_cut && !trace.0.is_empty()).then_some(trace))
    }

    /// Whether the traced run has come to what the edit changes. A global's edit is in no slot, and always counts.
    pub fn is_reached(&self, candidate: &Candidate, Trace(marks): &Trace) -> bool {
        match (self.grammar, self.slots.around(&candidate.reach)) {
            (Grammar::Python, _) => candidate.lines.clone().any(|line| marks.contains(&line)),
            (_, Some(slot)) => marks.contains(&(slot + 1)),
            (_, None) => true,
        }
    }
}

pub struct Trace(FxHashSet<usize>);

impl Batch {
    /// Call it after a first run, which shows what kind of start the build can have.
    pub fn keep_start(&mut self) {
        let build = self.unedited.build.clone().unsupervised();
        let mutants = self.mutants.iter_mut().map(|(_, mutant)| mutant);
        mutants.chain([&mut self.unedited]).for_each(|mutant| mutant.build = build.clone());
    }
}
