//! The kinds of edit, and how likely one edit of each kind is to be the fix.

use crate::self_check::CauseKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// A print or a pause that was left in.
    StrayPrint,
    /// `<` for `<=`.
    Strictness,
    /// `=` for `==`, or `==` for `equals`.
    Mistyped,
    /// A `+ 1` or a `- 1` too many.
    NeedlessOne,
    Word,
    Format,
    WiderType,
    /// `min` for `max`, or `true` for `false`.
    Opposite,
    NearNumber,
    /// An infinity or a bound that is too small.
    LargerNumber,
    LargerArray,
    /// A named constant that gives an array its size, and may be a bound too.
    LargerSize,
    Modulus,
    Comparison,
    /// A `+ 1` or a `- 1` too few.
    MissingOne,
    Initialisation,
    Deletion,
    Keyword,
    Exchange,
    Operator,
    Brackets,
    /// An operand too many.
    Operand,
    Indentation,
    Insertion,
    /// A counter, an array or a container that should start afresh.
    Reset,
    OtherNumber,
    /// An `abs`, a `max` or a conversion that is missing.
    Wrapping,
    Variable,
    /// A further test in a condition.
    Guard,
    /// A further variable in a sum.
    Term,
}

impl Kind {
    /// Roughly how many of the one-line fixes in ConDefects and Codeflaws are of this kind, over
    /// how many such edits a program offers. Only even-numbered contests were counted.
    pub fn odds(self) -> f64 {
        match self {
            Self::StrayPrint => 40.0,
            Self::Strictness => 36.0,
            Self::Mistyped => 30.0,
            Self::NeedlessOne => 19.0,
            Self::Word => 15.0,
            Self::Format => 10.0,
            Self::WiderType => 8.0,
            Self::Opposite => 7.0,
            Self::NearNumber => 6.0,
            Self::LargerNumber | Self::LargerArray | Self::LargerSize => 5.0,
            Self::Modulus => 4.0,
            Self::Comparison => 2.5,
            Self::MissingOne | Self::Initialisation | Self::Deletion | Self::Keyword => 2.0,
            Self::Exchange | Self::Operator => 1.5,
            Self::Brackets | Self::Operand | Self::Indentation => 1.0,
            Self::Insertion | Self::Reset => 0.5,
            Self::OtherNumber | Self::Wrapping | Self::Variable => 0.5,
            Self::Guard => 0.1,
            Self::Term => 0.04,
        }
    }

    /// The kinds that mend such a cause by giving the same algorithm more room, and so need no answer to be trusted.
    pub fn cures_of(cause: CauseKind) -> &'static [Self] {
        match cause {
            CauseKind::Overflow | CauseKind::Precision => &[Self::WiderType],
            CauseKind::OutOfBounds => &[Self::LargerArray, Self::LargerSize],
            CauseKind::SmallInfinity => &[Self::LargerNumber, Self::LargerSize],
            CauseKind::Uninitialised => &[Self::Initialisation],
            _ => &[],
        }
    }

    /// Whether the self-checks would as a rule have named the fault that it mends.
    pub fn mends_what_is_checked(self) -> bool {
        matches!(self, Self::WiderType | Self::LargerArray | Self::Initialisation)
    }
}
