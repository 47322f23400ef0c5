//! Generate, solve, judge and shrink. The engine names no problem, language or file, and it never
//! prints: it returns values and emits events.

mod answers;
mod case;
mod clock;
mod compare;
mod dice;
mod function;
mod guided;
mod judge;
mod lookahead;
mod numbered;
mod pass;
mod problem;
mod repeats;
mod replay;
mod scan;
mod schedule;
mod search;
mod shrink;
mod sketch;
mod solver;
mod steering;
mod tally;
mod unnumbered;

pub use self::answers::Answers;
pub use self::case::{Case, Complexity, magnitude};
pub use self::clock::{Clock, Deadline, Stopwatch, WallClock};
pub use self::compare::{Alone, Checker, CheckerFailure, Objection, Tokens, tokens};
pub use self::dice::{Dice, SEED_LIMIT, random_seed};
pub use self::function::Function;
pub use self::guided::{Guide, GuidedSearch, Trace};
pub use self::judge::oracle::{Answer, Oracle, Phase, ReferenceCrash, Reply};
pub use self::judge::{
    CrossExam, Examiner, Failure, Judge, STORED_ANSWER, SameFailure, StaleAnswer, Trial, is_tiny,
};
pub use self::numbered::{Numbered, Selection, Shard};
pub use self::pass::Pass;
pub use self::problem::{Climb, Dictionary, Enumeration, Extent, Habit, Problem, SizeLimit};
pub use self::repeats::{Passed, WithoutRepeats};
pub use self::replay::{check_sample, replay};
pub use self::scan::Counters;
pub use self::schedule::{Class, DEFAULT_ITERS, Draw, Schedule, Size};
pub use self::search::{Cases, Entrant, Hit, Made, Search};
pub use self::shrink::{FailureShrinker, Minimal, Shrunk, ShrunkFailure};
pub use self::solver::{
    BoxedSolver, Call, Fault, Gated, Input, IsFine, Output, Run, Signature, Solver, Start, Verdict,
};
pub use self::steering::Steering;
pub use self::tally::{ANSWER_KINDS, Tally};
pub use self::unnumbered::{Listed, Packs};
