//! What a file can be to a problem, and the one table of the words that say so in its name.

use super::names::without_number;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Solution,
    Part(Part),
    /// A program that prints one case.
    FixedCase,
    Statement,
    Settings,
    Sample,
}

/// The parts that a language model can write.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    Spec,
    Validator,
    Generator,
    Interactor,
    Reference,
    Checker,
}

impl Part {
    pub const ALL: [Self; 6] = [
        Self::Spec,
        Self::Validator,
        Self::Generator,
        Self::Interactor,
        Self::Reference,
        Self::Checker,
    ];

    pub const OF_INPUTS: [Self; 3] = [Self::Spec, Self::Validator, Self::Generator];

    /// As in the name of its file.
    pub fn word(self) -> &'static str {
        match self {
            Self::Spec => "spec",
            Self::Validator => "validator",
            Self::Generator => "gen",
            Self::Interactor => "interactor",
            Self::Reference => "brute",
            Self::Checker => "check",
        }
    }

    /// The file that has this role for the problem that is named `stem`.
    pub fn file_name(self, stem: &str, extension: &str) -> String {
        match self {
            Self::Spec => format!("{stem}.spec"),
            _ => format!("{stem}_{}.{extension}", self.word()),
        }
    }

    pub fn in_words(self) -> &'static str {
        match self {
            Self::Spec => "a spec",
            Self::Validator => "a validator",
            Self::Generator => "a generator",
            Self::Interactor => "an interactor",
            Self::Reference => "a brute force",
            Self::Checker => "a checker",
        }
    }
}

#[derive(PartialEq, Eq)]
pub struct RoleWord {
    pub word: &'static str,
    pub role: Role,
    /// It is a usual word of titles too, so it names a role only at the end of a name.
    pub is_weak: bool,
}

const fn strong(word: &'static str, role: Role) -> RoleWord {
    RoleWord { word, role, is_weak: false }
}

const fn weak(word: &'static str, role: Role) -> RoleWord {
    RoleWord { word, role, is_weak: true }
}

/// Of two files for one role, that with the earlier word is taken.
static ROLE_WORDS: [RoleWord; 22] = [
    strong("brute", Role::Part(Part::Reference)),
    strong("bruteforce", Role::Part(Part::Reference)),
    strong("naive", Role::Part(Part::Reference)),
    strong("correct", Role::Part(Part::Reference)),
    weak("good", Role::Part(Part::Reference)),
    weak("stupid", Role::Part(Part::Reference)),
    weak("bf", Role::Part(Part::Reference)),
    strong("gen", Role::Part(Part::Generator)),
    strong("generator", Role::Part(Part::Generator)),
    weak("generate", Role::Part(Part::Generator)),
    strong("checker", Role::Part(Part::Checker)),
    strong("check", Role::Part(Part::Checker)),
    strong("validator", Role::Part(Part::Validator)),
    strong("interactor", Role::Part(Part::Interactor)),
    strong("singlegen", Role::FixedCase),
    strong("sol", Role::Solution),
    strong("solution", Role::Solution),
    weak("solve", Role::Solution),
    strong("main", Role::Solution),
    strong("wrong", Role::Solution),
    strong("slow", Role::Solution),
    strong("rejected", Role::Solution),
];

/// A number may follow the word, as in `gen2`.
pub fn role_word(word: &str) -> Option<&'static RoleWord> {
    ROLE_WORDS.iter().find(|known| known.word.eq_ignore_ascii_case(without_number(word)))
}

impl RoleWord {
    pub fn place_in_table(&self) -> Option<usize> {
        ROLE_WORDS.iter().position(|known| known == self)
    }
}
