//! The pieces of an arrangement, and their costs: which numbers count the lines, tokens, characters
//! or cases after them.

use crate::document::text::integer;
use crate::document::{Int, Op};
use crate::spec::Node;

pub const MOST_SCALARS_IN_A_LINE: usize = 10;
/// Only this many of the latest numbers are tried as counts.
const COUNT_CANDIDATES: usize = 8;

/// The arrangement of least cost wins. Each line costs more than any count in it, so fewer lines come first.
const LINE_COST: usize = 10;
const SCALAR_COST: usize = 2;
/// Of a count such as `n-1`; one such as `n*m` costs twice this.
const OFFSET_COST: usize = 3;
/// "Any number of values" explains nothing, so it loses to several lines that have a shape.
const SHAPELESS_COST: usize = 30;
/// Of a count that may fit by chance. It is less than a line, which keeps it ahead of no reading at all.
const CHANCE_COST: usize = 9;
/// Counts up to this are small enough to fit by chance.
const SMALL_COUNT: usize = 4;
pub const FRAME_COSTS: [(usize, Frame); 4] =
    [(0, Frame::Once), (2, Frame::CountedCases), (20, Frame::UntilLastLine), (25, Frame::UntilEof)];

pub type Row<'a> = Vec<&'a [u8]>;

/// In terms of earlier numbers, by their position in the scope.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Count {
    Plus(usize, Int),
    Twice(usize),
    Sum(usize, usize),
    Product(usize, usize),
}

/// What follows a line's single values.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tail {
    None,
    Tokens(Count),
    Characters(Count),
    /// Any number of tokens. In a repeat, perhaps as many as the first one says.
    Any,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Segment {
    pub repeat: Option<Count>,
    pub scalars: usize,
    pub tail: Tail,
}

/// How the pieces after the first line repeat.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Frame {
    Once,
    CountedCases,
    UntilEof,
    UntilLastLine,
}

#[derive(Clone)]
pub struct Position<'a> {
    pub lines: &'a [Row<'a>],
    pub scope: Vec<Option<Int>>,
}

impl Count {
    fn all(scope: usize) -> Vec<Self> {
        let recent = scope.saturating_sub(COUNT_CANDIDATES)..scope;
        let singles = recent.clone().flat_map(|at| {
            [Self::Plus(at, 0), Self::Plus(at, -1), Self::Plus(at, 1), Self::Twice(at)]
        });
        let pairs = recent.flat_map(|at| {
            (at..scope).flat_map(move |other| [Self::Sum(at, other), Self::Product(at, other)])
        });
        singles.chain(pairs).collect()
    }

    fn value(self, scope: &[Option<Int>]) -> Option<usize> {
        // Samples whose first lines differ in width have scopes of different lengths.
        let known = |at: usize| *scope.get(at)?;
        let value = match self {
            Self::Plus(at, offset) => known(at)? + offset,
            Self::Twice(at) => 2 * known(at)?,
            Self::Sum(one, other) => known(one)? + known(other)?,
            Self::Product(one, other) => known(one)?.checked_mul(known(other)?)?,
        };
        value.try_into().ok()
    }

    fn cost(self) -> usize {
        match self {
            Self::Plus(_, 0) => 0,
            Self::Plus(..) => OFFSET_COST,
            _ => 2 * OFFSET_COST,
        }
    }

    pub fn node(self, names: &[String]) -> Node {
        let name = |at: usize| Node::name(&names[at]);
        match self {
            Self::Plus(at, offset) => name(at).plus(offset),
            Self::Twice(at) => Node::binary(Op::Multiply, Node::number(2), name(at)),
            Self::Sum(one, other) => Node::binary(Op::Add, name(one), name(other)),
            Self::Product(one, other) => Node::binary(Op::Multiply, name(one), name(other)),
        }
    }
}

impl Segment {
    /// A count explains more than a list of single values does, and "anything" explains nothing.
    pub fn cost(self) -> usize {
        let tail = match self.tail {
            Tail::None => 0,
            Tail::Tokens(count) => count.cost(),
            Tail::Characters(count) => count.cost() + 1,
            // An odd count of shapeless lines is likely to have swallowed some that have a shape.
            Tail::Any => self
                .repeat
                .map_or(2 * SHAPELESS_COST, |count| SHAPELESS_COST + LINE_COST * count.cost()),
        };
        LINE_COST
            + SCALAR_COST * self.scalars
            + tail
            + self.repeat.map_or(0, |count| 1 + count.cost())
    }

    /// What tells against it in so few samples: a small count that never varies may fit a line by chance.
    pub fn chance_cost(self, cursors: &[Position<'_>]) -> usize {
        let values = |count: Count| {
            cursors.iter().map(move |cursor| {
                let mut scope = cursor.scope.clone();
                scope.extend(
                    cursor
                        .lines
                        .first()
                        .into_iter()
                        .flatten()
                        .take(self.scalars)
                        .map(|token| integer(token)),
                );
                scope.resize(cursor.scope.len() + self.scalars, None);
                count.value(&scope)
            })
        };
        let is_plain =
            |count: Count| self.repeat.is_none() && self.scalars == 0 && count.cost() == 0;
        let is_constant = |count| {
            values(count)
                .all(|value| value <= Some(SMALL_COUNT) && Some(value) == values(count).next())
        };
        let is_number = |cursor: &Position<'_>| {
            let word = cursor.lines.first().and_then(|line| line.get(self.scalars));
            word.is_some_and(|word| {
                integer(word).is_some() && word.iter().any(|&digit| digit > b'1')
            })
        };
        let by_chance = match self.tail {
            Tail::Tokens(count) => !is_plain(count) && is_constant(count),
            // A number such as 10 has as many digits as some count says.
            Tail::Characters(count) => {
                let are_digits = cursors.iter().any(is_number) || self.scalars > 0;
                are_digits && values(count).all(|value| value <= Some(SMALL_COUNT))
            }
            _ => false,
        };
        // Where n and m happen to be equal, it is m that counts the edges.
        let is_early = matches!(self.repeat, Some(Count::Plus(at, 0)) if self.scalars > 1 && at + 1 < cursors[0].scope.len());
        CHANCE_COST * usize::from(by_chance) + usize::from(is_early)
    }

    /// Moves past the lines that it describes, and shows each to `see`.
    pub fn advance<'a>(
        self,
        cursor: &mut Position<'a>,
        see: &mut impl FnMut(&'a Row<'a>),
    ) -> Option<()> {
        let scope = cursor.scope.len();
        for _ in 0..self.repeat.map_or(Some(1), |count| count.value(&cursor.scope))? {
            let (line, rest) = cursor.lines.split_first()?;
            let (scalars, tail) = line.split_at_checked(self.scalars)?;
            see(line);
            cursor.scope.truncate(scope);
            cursor.scope.extend(scalars.iter().map(|token| integer(token)));
            let fits = match self.tail {
                Tail::None => tail.is_empty(),
                Tail::Tokens(count) => count.value(&cursor.scope)? == tail.len(),
                Tail::Characters(count) => {
                    tail.len() <= 1 && count.value(&cursor.scope)? == tail.concat().len()
                }
                Tail::Any => !tail.is_empty(),
            };
            cursor.lines = fits.then_some(rest)?;
        }
        cursor.scope.truncate(if self.repeat.is_some() { scope } else { scope + self.scalars });
        Some(())
    }

    /// The pieces that might describe what comes next.
    pub fn candidates(cursors: &[Position<'_>]) -> Vec<Self> {
        let scope = cursors[0].scope.len();
        let mut widths: Vec<usize> = cursors
            .iter()
            .filter_map(|cursor| Some(cursor.lines.first()?.len()))
            .filter(|&width| width <= MOST_SCALARS_IN_A_LINE)
            .collect();
        widths.sort_unstable();
        widths.dedup();
        let mut shapes: Vec<(usize, Tail)> =
            widths.into_iter().map(|width| (width, Tail::None)).chain([(0, Tail::Any)]).collect();
        for scalars in 0..=3 {
            shapes.extend(Count::all(scope + scalars).into_iter().flat_map(|count| {
                [(scalars, Tail::Tokens(count)), (scalars, Tail::Characters(count))]
            }));
        }
        let fits_the_next_line = |&(scalars, tail): &(usize, Tail)| {
            cursors.iter().take(8).any(|cursor| {
                Self { repeat: None, scalars, tail }
                    .advance(&mut cursor.clone(), &mut |_| {})
                    .is_some()
            })
        };
        shapes.retain(fits_the_next_line);
        let is_possible = |count: &Count| {
            cursors.iter().all(|cursor| {
                count.value(&cursor.scope).is_some_and(|lines| lines <= cursor.lines.len())
            })
        };
        let repeats =
            [None].into_iter().chain(Count::all(scope).into_iter().filter(is_possible).map(Some));
        repeats
            .flat_map(|repeat| {
                shapes.iter().map(move |&(scalars, tail)| Self { repeat, scalars, tail })
            })
            .collect()
    }
}

impl Frame {
    /// Where the first case starts, with the lines that frame the cases taken off.
    pub fn open<'a>(self, lines: &'a [Row<'a>]) -> Option<Position<'a>> {
        Some(match self {
            Self::Once | Self::UntilEof => Position { lines, scope: Vec::new() },
            Self::UntilLastLine => Position { lines: lines.split_last()?.1, scope: Vec::new() },
            Self::CountedCases => {
                let (header, lines) =
                    lines.split_first().filter(|(header, _)| (1..=3).contains(&header.len()))?;
                Position { lines, scope: header.iter().map(|token| integer(token)).collect() }
            }
        })
    }

    /// Whether the pieces explain the whole sample. `see` gets each line with its piece's number.
    pub fn explains<'a>(
        self,
        pieces: &[Segment],
        mut cursor: Position<'a>,
        see: &mut impl FnMut(usize, &'a Row<'a>),
    ) -> Option<()> {
        let (scope, mut cases) = (cursor.scope.len(), 0);
        let wanted = match self {
            Self::Once => Some(1),
            Self::CountedCases => Some(cursor.scope[0]?),
            _ => None,
        };
        while wanted.map_or(!cursor.lines.is_empty(), |wanted| cases < wanted) {
            let before = cursor.lines.len();
            pieces.iter().enumerate().try_for_each(|(at, piece)| {
                piece.advance(&mut cursor, &mut |line| see(at, line))
            })?;
            cursor.scope.truncate(scope);
            cases += Some(1).filter(|_| cursor.lines.len() < before)?;
        }
        cursor.lines.is_empty().then_some(())
    }
}
