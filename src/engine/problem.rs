//! What the engine needs to know about a problem: how to make, read and simplify its inputs.

use std::ops::Range;

use anyhow::Result;

use super::dice::Dice;
use super::schedule::{Class, Schedule};
use super::{Case, Draw, Pass};
use crate::events::Events;

pub trait Problem: Sync {
    type Case: Case;

    /// Its cases are too quick and varied to be worth hashing or guiding. As a constant, it also
    /// keeps what only users' problems need from being compiled for each built-in one.
    const IS_BUILT_IN: bool = false;

    const SCHEDULE: Schedule = Schedule::BUILT_IN;

    /// A valid case. `spare` is a used one, whose buffers may be taken.
    fn generate(&self, draw: &mut Draw, spare: Option<Self::Case>) -> Result<Self::Case>;

    /// A fresh valid case that aims to be no larger than `than`.
    fn generate_smaller(&self, draw: &mut Draw, than: &Self::Case) -> Result<Option<Self::Case>>;

    /// Reads a valid case, however its file was saved.
    fn read(&self, bytes: &[u8], events: &Events) -> Result<Self::Case>;

    /// An input that is known to be valid, such as a package's own test.
    fn read_trusted(&self, bytes: &[u8], events: &Events) -> Result<Self::Case> {
        self.read(bytes, events)
    }

    /// The case, to be given to programs as exactly this text of it.
    fn as_written(&self, case: Self::Case, _text: &[u8]) -> Self::Case {
        case
    }

    /// Why its spec refuses the input, if it has one that does.
    fn broken_rule(&self, _: &[u8]) -> Option<String> {
        None
    }

    /// What these samples all happen to obey, beyond the rules.
    fn habits(&self, _samples: &[Self::Case]) -> Vec<Habit<Self::Case>> {
        Vec::new()
    }

    /// Accepts only what the judge would accept as it is.
    fn validate(&self, bytes: &[u8]) -> Result<()>;

    fn is_valid(&self, case: &Self::Case) -> Result<bool>;

    /// Ways to simplify `case`, the boldest first. Edits need be neither valid nor smaller.
    fn passes<'a>(&'a self, case: &'a Self::Case) -> Vec<Pass<'a, Self::Case>>;

    /// At most `most` inputs with fewer elements than `case`, the smallest first.
    fn smaller_inputs(&self, case: &Self::Case, most: u64) -> Enumeration<'_, Self::Case>;

    /// Every input, if there are at most `most`. Some may yet be invalid.
    fn all_inputs(&self, _most: usize) -> Option<Vec<Self::Case>> {
        None
    }

    /// The same for a larger number of them, in an order that shows nothing of their size. Each is
    /// made when it is asked for.
    fn sweep(&self, _most: u64) -> Option<Pass<'_, Self::Case>> {
        None
    }

    fn climb(&self, _seed: u64) -> Climb<'_, Self::Case> {
        Climb::default()
    }

    /// How many independent test cases the input holds, if the problem's inputs hold several.
    fn test_cases(&self, _: &Self::Case) -> Option<usize> {
        None
    }

    /// A valid input with only these of its test cases.
    fn with_test_cases(&self, _: &Self::Case, _kept: Range<usize>) -> Option<Self::Case> {
        None
    }

    /// Whether [`Self::packed`] ever gives anything.
    fn can_pack(&self) -> bool {
        false
    }

    /// A valid input of many tiny test cases.
    fn packed(&self, _: &mut Draw) -> Result<Option<Self::Case>> {
        Ok(None)
    }

    /// Whether [`Self::mutate`] ever gives anything.
    fn can_mutate(&self) -> bool {
        false
    }

    /// A valid case that is like `case`: changed a little or, for a class above small, grown.
    fn mutate(
        &self,
        _case: &Self::Case,
        _: Class,
        _: &Dictionary,
        _: &mut Dice,
    ) -> Result<Option<Self::Case>> {
        Ok(None)
    }

    /// A valid case after so many small changes, and then grown to the draw's class.
    fn vary(&self, mut case: Self::Case, changes: usize, draw: &mut Draw) -> Result<Self::Case> {
        let (dice, nothing) = (&mut draw.dice, &Dictionary::default());
        for _ in 0..changes {
            case = self.mutate(&case, Class::Small, nothing, dice)?.unwrap_or(case);
        }
        if draw.class > Class::Small {
            // One pump makes a regular input, and a second one on top of that a less regular one.
            for &class in &[Class::Medium, draw.class][dice.below(2)..] {
                case = self.mutate(&case, class, nothing, dice)?.unwrap_or(case);
            }
        }
        Ok(case)
    }

    /// The case of this draw with its counts scaled down, and its shape in words.
    fn family(&self, _: &mut Draw, _fraction: f64) -> Option<(Self::Case, String)> {
        None
    }

    /// Why cases cannot be edited, if they cannot.
    fn why_unshrinkable(&self) -> Option<&'static str> {
        None
    }

    /// Whether the generator heeds the class of a draw.
    fn has_size_classes(&self) -> bool {
        true
    }

    /// Whether a program of the user's prints cases.
    fn has_generator(&self) -> bool {
        false
    }

    /// Whether that program printed this very case, which is then valid whatever a spec leaves unread.
    fn is_from_generator(&self, _: &Self::Case) -> bool {
        false
    }

    fn extent(&self, _: &Self::Case, asked: Class) -> Extent {
        Extent::of_class(asked)
    }

    /// The counts that decide how large an input is, where their limits are known.
    fn size_limits(&self) -> &[SizeLimit] {
        &[]
    }

    /// The few variables by which a person tells how large an input is.
    fn landmarks(&self) -> Vec<String> {
        Vec::new()
    }

    /// Whether a seed gives the same cases again. If not, it has warned of that.
    fn is_repeatable(&self) -> Result<bool> {
        Ok(true)
    }

    /// What making and checking one case costs, in the units of [`super::solver::Solver::cost`].
    fn cost(&self, elements: u64) -> u64 {
        50 + elements
    }

    /// What [`Case::elements`] counts.
    fn unit(&self) -> &'static str {
        "elements"
    }
}

pub type Habit<C> = Box<dyn Fn(&C) -> bool + Send + Sync>;

/// Values that a program is known to care about.
#[derive(Clone, Default)]
pub struct Dictionary {
    pub numbers: Vec<i128>,
    pub words: Vec<Vec<u8>>,
    /// The two sides of comparisons that it made on the case at hand.
    pub compared: Vec<[i128; 2]>,
}

/// How large a case has turned out.
pub struct Extent {
    /// It may be below the one asked for.
    pub class: Class,
    /// The greatest value of each of [`Problem::size_limits`].
    pub sizes: Vec<u64>,
    /// The same for [`Problem::landmarks`], without their signs.
    pub landmarks: Vec<u64>,
}

impl Extent {
    pub fn of_class(class: Class) -> Self {
        Self { class, sizes: Vec::new(), landmarks: Vec::new() }
    }
}

pub struct SizeLimit {
    pub name: String,
    pub limit: u64,
}

pub struct Enumeration<'a, C> {
    pub inputs: Pass<'a, C>,
    /// Whether no input with fewer elements is left out, apart from what `cap` names.
    pub complete: bool,
    /// How values were limited to keep the inputs few.
    pub cap: Option<String>,
}

impl<'a, C: 'a> Enumeration<'a, C> {
    pub fn impossible() -> Self {
        Self { inputs: Pass::new(0, |_| None), complete: false, cap: None }
    }
}

/// Inputs from the smallest sizes and values upwards. Some may yet be invalid.
pub struct Climb<'a, C> {
    pub rungs: Pass<'a, C>,
    /// So many of them come before the sizes that a brute force may be slow on.
    pub low_rungs: u64,
}

impl<'a, C: 'a> Default for Climb<'a, C> {
    fn default() -> Self {
        Self { rungs: Pass::new(0, |_| None), low_rungs: 0 }
    }
}
