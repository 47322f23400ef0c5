//! What a search runs, as a list of stages. Nothing here runs a program or reads a clock.
//!
//! Each stage has a *floor*, which is done whatever the load, and a *weight*, which only decides how
//! the time beyond the floors is spent.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;
use std::time::Duration;

use crate::engine::{Class, DEFAULT_ITERS, SEED_LIMIT, Selection, Shard, Size};

/// How long a search of a program takes, unless the user says.
const DEFAULT_TIME: Duration = Duration::from_secs(10);
/// The floors may take this many times the time that a search was given.
pub const FLOOR_TIME_FACTOR: u32 = 3;
/// How many test cases a pass has to compare.
pub const FEWEST_COMPARED: u64 = 200;
/// The rungs of a climb that cover the tiny sizes and the first values.
const FEWEST_RUNGS: u64 = 20;
const FEWEST_SELF_CHECKED: u64 = 40;
const FEWEST_SELF_CHECKED_SAMPLES: u64 = 10;
const FEWEST_STEERED: u64 = 200;
/// A problem with at most this many inputs has each tried once.
pub const MOST_LISTED: usize = 5_000;
/// A problem with more may still have each tried, if the time allows. The list is held in memory, which sets this limit.
pub const MOST_SWEPT: u64 = 1_000_000;
/// Under `--iters`, so many cases are self-checked. They include six at the limits.
const SELF_CHECKED_ITERS: u64 = 300;
/// A shorter search is taken to be a quick look, which is not worth a second build to guide it.
const FEWEST_GUIDED_ITERS: u64 = 1_000;
const LEAST_GUIDED_TIME: Duration = Duration::from_secs(10);
/// Under `--iters`, there is one guided case for this many numbered ones.
const ITERS_PER_GUIDED: u64 = 4;
/// A longer run has larger pools, and no more of them.
const MOST_POOLS: u64 = 1_024;
/// These count positions, of which only one in four or ten holds a medium case.
const ENOUGH_MEDIUM: u64 = 10_000;
/// Every other large case has a shape, so these go twice round all the shapes.
const ENOUGH_LARGE: u64 = 80;
const ENOUGH_AT_THE_LIMITS: u64 = 80;
const ENOUGH_GUIDED: u64 = 3_000;
const ENDLESS: Range<u64> = 0..u32::MAX as u64;

/// What the user has asked of a search.
#[derive(Clone, Copy, Default)]
pub struct Order {
    pub selection: Selection,
    /// The saved cases are left out.
    pub is_fresh: bool,
    /// Only this generated case is run.
    pub case: Option<CaseName>,
}

/// What the problem and its programs allow.
#[derive(Clone, Copy, Default)]
pub struct Means {
    /// The candidate is a user's program, and no function.
    pub is_program: bool,
    pub has_reference: bool,
    pub has_size_classes: bool,
    /// How many inputs the problem has, if they are few enough to list.
    pub listed: Option<u64>,
    /// How many rungs its climb has, and how many of those any brute force can afford.
    pub rungs: u64,
    pub low_rungs: u64,
    /// How many saved cases `stress` has saved itself. They come first among the self-checked ones.
    pub own_saved_cases: u64,
    pub can_pack: bool,
    pub can_guide: bool,
    pub has_self_checks: bool,
    /// Some self-checks need large inputs too.
    pub has_checks_for_any_size: bool,
    /// A checker or an interactor decides what is right.
    pub has_judging_program: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "kebab-case")]
pub enum Source {
    #[strum(disabled)]
    Samples,
    #[strum(disabled)]
    Saved,
    /// Spoilt outputs, for the checker or the interactor to reject.
    #[strum(disabled)]
    Junk,
    /// Every input that the problem has.
    Listed,
    /// The same where there are many, but few enough for the time that is left.
    Swept,
    /// The smallest sizes and values, each in turn.
    Climbing,
    Numbered,
    /// Inputs of many tiny test cases.
    Packed,
    /// Mutations of the inputs whose answer is not the usual one.
    Steered,
    Guided,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Floor {
    /// The stage runs this many cases, or all that it has.
    Run(u64),
    /// It goes on until the whole search has compared this many test cases.
    Compared(u64),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stage {
    pub source: Source,
    /// Of numbered cases, only those of this size are run.
    pub class: Option<Class>,
    pub seed: u64,
    /// A stage goes on from where an earlier one of the same cases has stopped.
    pub positions: Range<u64>,
    pub is_self_checked: bool,
    pub floor: Floor,
    pub weight: u32,
}

/// What a search has shown so far, as far as that decides which stages are still wanted.
#[derive(Clone, Copy, Default)]
pub struct Progress {
    /// The problem's few inputs have all been tried, and are self-checked in their turn.
    pub has_tried_the_list: bool,
    pub has_tried_every_input: bool,
    pub can_sweep: bool,
    pub are_answers_alike: bool,
}

/// A generated case, as `--case` names it: `38`, `packed:12`, or `guided:57:200` where only 200 cases started the pool.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CaseName {
    pub source: Source,
    pub index: u64,
    pub pool: Option<u64>,
}

impl Stage {
    fn new(source: Source, seed: u64) -> Self {
        let (class, is_self_checked, floor) = (None, false, Floor::Run(0));
        Self { source, class, seed, positions: ENDLESS, is_self_checked, floor, weight: 0 }
    }

    fn with(self, floor: Floor, weight: u32) -> Self {
        Self { floor, weight, ..self }
    }

    fn whole(self) -> Self {
        Self { floor: Floor::Run(u64::MAX), ..self }
    }

    fn over(self, positions: Range<u64>) -> Self {
        Self { positions, ..self }
    }

    fn of_class(class: Class, seed: u64) -> Self {
        Self { class: Some(class), ..Self::new(Source::Numbered, seed) }
    }

    /// It ends after so many positions for each default run's worth of time, and leaves the rest to later stages.
    fn enough(self, positions: u64, selection: &Selection) -> Self {
        let runs = selection.time.map_or(1.0, |time| time.div_duration_f64(DEFAULT_TIME).max(1.0));
        self.over(0..ENDLESS.end.min((positions as f64 * runs) as u64))
    }

    pub fn has_cases_of(&self, other: &Self) -> bool {
        let cases = |stage: &Self| (stage.source, stage.class, stage.seed, stage.is_self_checked);
        cases(self) == cases(other)
    }

    fn self_checked(self) -> Self {
        Self { is_self_checked: true, ..self }
    }

    pub fn makes_inputs(&self) -> bool {
        !matches!(self.source, Source::Samples | Source::Saved | Source::Junk)
    }

    pub fn is_wanted(&self, progress: Progress) -> bool {
        match self.source {
            Source::Samples | Source::Saved | Source::Junk => true,
            Source::Listed => !self.is_self_checked || progress.has_tried_the_list,
            _ if self.is_self_checked => !progress.has_tried_the_list,
            Source::Swept => progress.can_sweep && !progress.has_tried_every_input,
            Source::Steered => progress.are_answers_alike && !progress.has_tried_every_input,
            _ => !progress.has_tried_every_input,
        }
    }
}

/// The first stage's share of the time that is left for all of these.
pub fn share<'a>(stages: impl IntoIterator<Item = &'a Stage>) -> f64 {
    let weights = Vec::from_iter(stages.into_iter().map(|stage| stage.weight));
    f64::from(weights.first().copied().unwrap_or(0)) / f64::from(weights.iter().sum::<u32>().max(1))
}

impl Order {
    /// Fills in how long the search is, where the user has not said. One case takes as long as it takes.
    pub fn with_default_length(mut self, is_program: bool) -> Self {
        let Selection { iters, time, .. } = &mut self.selection;
        match (*iters, *time) {
            _ if self.case.is_some() => *time = None,
            (None, None) if is_program => *time = Some(DEFAULT_TIME),
            (None, None) => *iters = Some(DEFAULT_ITERS),
            _ => {}
        }
        self
    }
}

/// Whether the time alone ends the search, so that it may choose its own cases.
pub fn is_free(selection: &Selection) -> bool {
    selection.iters.is_none() && selection.size == Size::Mixed && selection.shard == Shard::WHOLE
}

pub fn stages(order: &Order, means: &Means) -> Vec<Stage> {
    let (selection, seed) = (&order.selection, order.selection.seed);
    let mut stages = vec![Stage::new(Source::Samples, seed).whole()];
    if !order.is_fresh {
        stages.push(Stage::new(Source::Saved, seed).whole());
    }
    if let Some(case) = order.case {
        stages.extend(for_one_case(case, seed, means));
        return stages;
    }
    let is_by_size = means.is_program && means.has_size_classes && is_free(selection);
    stages.extend(if is_by_size { by_size(selection, means) } else { numbered(selection, false) });
    if means.has_judging_program {
        stages.push(Stage::new(Source::Junk, seed).whole());
    }
    if means.has_self_checks {
        stages.extend(self_checked(order, means, is_by_size));
    }
    let mut learnt = Vec::new();
    if means.can_guide && means.has_reference && selection.iters.is_none() {
        learnt.push(Stage::new(Source::Steered, seed).with(Floor::Run(FEWEST_STEERED), 15));
    }
    if means.can_guide {
        learnt.extend(guided(selection));
    }
    if is_by_size {
        stages.extend(learnt.into_iter().map(|stage| stage.enough(ENOUGH_GUIDED, selection)));
        stages.extend(surplus(seed, means));
    } else {
        stages.extend(learnt);
    }
    stages
}

/// Each size gets a turn, the cheapest first. Most faults show within the first small cases, and
/// most others within the first round of the shapes at the limits.
fn by_size(selection: &Selection, means: &Means) -> Vec<Stage> {
    let (seed, compared) = (selection.seed, Floor::Compared(FEWEST_COMPARED));
    let (climb, none) = (Stage::new(Source::Climbing, seed), Floor::Run(0));
    let low = climb.clone().over(0..means.low_rungs);
    let mut stages = vec![match means.listed {
        Some(count) => Stage::new(Source::Listed, seed).over(0..count).with(compared, 300),
        None if means.low_rungs > FEWEST_COMPARED => {
            low.with(compared, (means.low_rungs / 10) as u32)
        }
        None => low.with(Floor::Run(FEWEST_RUNGS), 10),
    }];
    if means.can_pack {
        stages.push(Stage::new(Source::Packed, seed).with(compared, 12));
    }
    stages.push(Stage::of_class(Class::Small, seed).with(compared, 7));
    if means.listed.is_none() && (means.has_reference || means.has_judging_program) {
        stages.push(Stage::new(Source::Swept, seed).with(none, 700));
    }
    stages.push(climb.over(means.low_rungs..means.rungs).with(none, 8));
    for (class, floor, weight, enough) in [
        (Class::Medium, none, 7, ENOUGH_MEDIUM),
        (Class::Large, none, 7, ENOUGH_LARGE),
        (Class::Max, Floor::Run(1), 40, ENOUGH_AT_THE_LIMITS),
    ] {
        stages.push(Stage::of_class(class, seed).with(floor, weight).enough(enough, selection));
    }
    stages
}

/// The time that is left goes to cheap cases. Each stage ends early once it draws only repeats.
fn surplus(seed: u64, means: &Means) -> Vec<Stage> {
    let mut stages = Vec::new();
    if means.can_pack {
        stages.push(Stage::new(Source::Packed, seed).with(Floor::Run(0), 15));
    }
    for (class, weight) in [(Class::Small, 30), (Class::Medium, 3), (Class::Max, 1)] {
        stages.push(Stage::of_class(class, seed).with(Floor::Run(0), weight));
    }
    stages
}

/// For a command that runs only numbered cases. In their own order, the first cases at the limits could use up all the time, or never be reached.
pub fn numbered(selection: &Selection, is_by_size: bool) -> Vec<Stage> {
    let all = Stage::new(Source::Numbered, selection.seed);
    if !is_by_size {
        let is_small = matches!(selection.size, Size::Small | Size::Mixed);
        let floor = if is_small { Floor::Compared(FEWEST_COMPARED) } else { Floor::Run(1) };
        return vec![all.over(0..selection.total().unwrap_or(SEED_LIMIT)).with(floor, 60)];
    }
    let of_class = |class| Stage { class: Some(class), ..all.clone() };
    vec![
        of_class(Class::Small).with(Floor::Compared(FEWEST_COMPARED), 18),
        of_class(Class::Medium).with(Floor::Run(0), 10),
        of_class(Class::Large).with(Floor::Run(0), 8),
        of_class(Class::Max).with(Floor::Run(1), 18),
    ]
}

/// The samples come first, since their answers show which checks are sound. Most of what the
/// checks find shows on the smallest inputs, or only at the limits.
fn self_checked(order: &Order, means: &Means, is_by_size: bool) -> Vec<Stage> {
    let (selection, few) = (&order.selection, Floor::Run(FEWEST_SELF_CHECKED));
    let of = |source| Stage::new(source, selection.seed).self_checked();
    // With no answers to compare, the self-checks are most of what a search can do.
    let of_class = |class, enough| match Stage::of_class(class, selection.seed).self_checked() {
        stage if means.has_reference => stage.enough(enough, selection),
        stage => stage,
    };
    let mut stages = vec![of(Source::Samples).with(Floor::Run(FEWEST_SELF_CHECKED_SAMPLES), 2)];
    if is_by_size {
        stages.extend(means.listed.map(|count| of(Source::Listed).over(0..count).with(few, 27)));
        stages.push(of_class(Class::Small, 500).with(few, 7));
    } else {
        let iters = selection.iters.map(|iters| iters.min(SELF_CHECKED_ITERS));
        let positions = 0..Selection { iters, ..*selection }.total().unwrap_or(SEED_LIMIT);
        let is_small = matches!(selection.size, Size::Small | Size::Mixed);
        stages.push(
            of(Source::Numbered)
                .over(positions)
                .with(if is_small { few } else { Floor::Run(1) }, 27),
        );
    }
    if !order.is_fresh {
        stages.push(of(Source::Saved).with(Floor::Run(means.own_saved_cases), 2));
    }
    if is_by_size && means.has_checks_for_any_size {
        stages.push(of_class(Class::Medium, 500).with(Floor::Run(0), 3));
        stages.push(of_class(Class::Large, 20).with(Floor::Run(0), 3));
        stages.push(of_class(Class::Max, 20).with(Floor::Run(1), 13));
    }
    if !means.has_reference {
        stages.iter_mut().for_each(|stage| stage.weight *= 6);
    }
    stages
}

/// Under `--iters`, each default run's worth of cases gets a pool of its own from the next seed, so
/// that shards can share the pools out, and together run the same cases as one search.
pub fn guided(selection: &Selection) -> Vec<Stage> {
    let is_long = selection.iters.is_none_or(|iters| iters >= FEWEST_GUIDED_ITERS)
        && selection.time.is_none_or(|time| time >= LEAST_GUIDED_TIME);
    if !is_long || !matches!(selection.size, Size::Mixed | Size::Small) {
        return Vec::new();
    }
    let Shard { remainder, parts } = selection.shard;
    let of_pool = |pool: u64| {
        Stage::new(Source::Guided, (selection.seed + pool) % SEED_LIMIT).with(Floor::Run(0), 12)
    };
    let (Some(iters), None) = (selection.iters, selection.time) else {
        let cases = selection.total().map_or(ENDLESS.end, |iters| iters / ITERS_PER_GUIDED);
        return vec![of_pool(remainder).over(0..cases)];
    };
    let pools = (remainder..iters.div_ceil(DEFAULT_ITERS).min(MOST_POOLS)).step_by(parts as usize);
    let per_pool = iters.div_ceil(iters.div_ceil(DEFAULT_ITERS).min(MOST_POOLS));
    pools.map(|pool| of_pool(pool).over(0..per_pool / ITERS_PER_GUIDED)).collect()
}

/// A guided case comes from those before it. Some self-checks trust a copy only after many small cases.
fn for_one_case(case: CaseName, seed: u64, means: &Means) -> Vec<Stage> {
    let first =
        if matches!(case.source, Source::Guided | Source::Steered) { 0 } else { case.index };
    let only = Stage::new(case.source, seed).over(first..case.index + 1).whole();
    let mut stages = vec![only.clone()];
    if means.has_judging_program {
        stages.push(Stage::new(Source::Junk, seed).whole());
    }
    if means.has_self_checks
        && matches!(case.source, Source::Numbered | Source::Listed | Source::Swept)
    {
        let before = only.clone().over(0..case.index.min(FEWEST_SELF_CHECKED));
        stages.extend(
            [Stage::new(Source::Samples, seed).whole(), before, only].map(Stage::self_checked),
        );
    }
    stages
}

/// As `-v` names it.
impl fmt::Display for Stage {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let checked = if self.is_self_checked { "self-checked " } else { "" };
        let cases = self.class.map_or(format!("{:?}", self.source), |class| format!("{class:?}"));
        write!(formatter, "{checked}{}", cases.to_lowercase())
    }
}

impl fmt::Display for CaseName {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.source != Source::Numbered {
            write!(formatter, "{}:", self.source)?;
        }
        write!(formatter, "{}", self.index)?;
        self.pool.map_or(Ok(()), |pool| write!(formatter, ":{pool}"))
    }
}

impl FromStr for CaseName {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let number = |word: &str| word.parse().ok().filter(|&number| number < SEED_LIMIT);
        let parse = || {
            let (source, index, pool) = match *Vec::from_iter(text.split(':')) {
                [index] => (Source::Numbered, index, None),
                [source, index] => (source.parse().ok()?, index, None),
                [source, index, pool] => (source.parse().ok()?, index, Some(number(pool)?)),
                _ => return None,
            };
            Some(Self { source, index: number(index)?, pool })
        };
        parse().ok_or("expected a case as a report's Redo names it, such as 38 or packed:12")
    }
}

#[cfg(test)]
mod tests;
