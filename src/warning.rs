//! What a user should know of a run, beside its outcome. A doubt has the same kinds.

use std::fmt;

use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Warning {
    pub kind: WarningKind,
    /// What was seen, and what to do about it.
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum WarningKind {
    RepeatedInputs,
    SmallInputs,
    MostlyUnjudged,
    MostlyRefused,
    OneAnswer,
    BlankAnswer,
    UnconfirmedAnswer,
    IntegersWithinEps,
    ValidityUnknown,
    AmbiguousSpec,
    UnreadRule,
    GuessedRules,
    NearMiss,
    UnrepeatableGenerator,
    NoChecker,
    Skipped,
    InheritedLimit,
    NarrowTimeOut,
    Unrepeated,
    IgnoredFlag,
    EmptyDialogue,
    WindowsOnly,
    UnlikeTheJudge,
    NeedsPypy,
    WrongModulus,
    DoubtfulTest,
    SharedFile,
    UnreadPage,
    LikelyFault,
    OverTheLimit,
    FewCases,
    NoReference,
    LaxChecker,
    UnbuiltCheck,
    Strict,
}

impl fmt::Display for Warning {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} [{}]", self.message, self.kind)
    }
}
