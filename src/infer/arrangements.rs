//! A best-first search for the arrangements that explain all examples, the simplest first.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use super::Guess;
use super::layout::{FRAME_COSTS, Frame, Position, Row, Segment};
use super::writer::Writer;
use crate::document::Int;
use crate::engine::tokens;

const MOST_PIECES: usize = 14;
/// Bounds the search, in lines compared: once for a single case, and once for the frames of several.
const MOST_STEPS: usize = 30_000_000;
const STEPS_PER_ARRANGEMENT: usize = 2_000;
const STEPS_PER_PIECE: usize = 4;
/// A single example that ends in one of these may have a closing line.
const CLOSING_WORDS: [&[u8]; 6] = [b"0", b"-1", b"#", b"*", b"END", b"end"];

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Arrangement {
    cost: usize,
    frame: Frame,
    pieces: Vec<Segment>,
}

/// For each example, how many lines are left and which numbers are known.
type Ends = Vec<(usize, Vec<Option<Int>>)>;

pub struct Arrangements<'a> {
    examples: &'a [Vec<u8>],
    /// The names that the values get, in order.
    stated: &'a [String],
    lines: Vec<Vec<Row<'a>>>,
    open: BinaryHeap<Reverse<Arrangement>>,
    /// Spent on the frames of several cases, and on a single case.
    steps: [usize; 2],
    reached: HashSet<Ends>,
}

fn may_have_closing_line(examples: &[Vec<Row<'_>>]) -> bool {
    let Some(last) = examples.first().and_then(|lines| lines.last()) else { return false };
    let is_telling = examples.len() > 1 || last.iter().all(|word| CLOSING_WORDS.contains(word));
    is_telling && examples.iter().all(|lines| lines.last() == Some(last))
}

fn starts<'a>(frame: Frame, examples: &'a [Vec<Row<'a>>]) -> Option<Vec<Position<'a>>> {
    examples.iter().map(|lines| frame.open(lines)).collect()
}

impl<'a> Arrangements<'a> {
    pub fn new(examples: &'a [Vec<u8>], stated: &'a [String]) -> Self {
        let rows = |example: &'a Vec<u8>| {
            let lines = example.split_inclusive(|&byte| byte == b'\n');
            lines.map(|line| tokens(line).collect()).collect()
        };
        let lines: Vec<Vec<Row<'_>>> = examples.iter().map(rows).collect();
        let mut open = BinaryHeap::new();
        for (cost, frame) in FRAME_COSTS {
            if !lines.is_empty() && (frame != Frame::UntilLastLine || may_have_closing_line(&lines))
            {
                open.push(Reverse(Arrangement { cost, frame, pieces: Vec::new() }));
            }
        }
        Self { examples, stated, lines, open, steps: [0; 2], reached: HashSet::new() }
    }

    /// `None` unless it explains every example in full.
    fn as_guess(&mut self, Arrangement { frame, pieces, .. }: &Arrangement) -> Option<Guess> {
        let mut seen = vec![Vec::new(); pieces.len()];
        let explains_all = starts(*frame, &self.lines)?.into_iter().all(|start| {
            frame.explains(pieces, start, &mut |piece, line| seen[piece].push(line)).is_some()
        });
        self.steps[usize::from(*frame == Frame::Once)] +=
            STEPS_PER_ARRANGEMENT + seen.iter().map(Vec::len).sum::<usize>();
        if !explains_all {
            return None;
        }
        let (outline, types) =
            Writer::new(self.stated).write(*frame, pieces, &seen, &self.lines)?;
        Guess::of_outline(outline, types, self.examples)
    }

    /// Opens each arrangement that has one piece more.
    fn extend(&mut self, &Arrangement { cost, frame, ref pieces }: &Arrangement) {
        let steps = &mut self.steps[usize::from(frame == Frame::Once)];
        let mut advance = |piece: Segment, cursor: &mut Position<'_>| {
            *steps += STEPS_PER_PIECE;
            piece.advance(cursor, &mut |_| *steps += 1).is_some()
        };
        let mut cursors = starts(frame, &self.lines).unwrap_or_default();
        cursors.retain_mut(|cursor| {
            !cursor.lines.is_empty() && pieces.iter().all(|&piece| advance(piece, cursor))
        });
        if pieces.len() == MOST_PIECES || cursors.is_empty() {
            return;
        }
        // In a single case, what can follow depends only on where the pieces end, so the simplest way there is enough.
        let ends = || cursors.iter().map(|end| (end.lines.len(), end.scope.clone())).collect();
        if frame == Frame::Once && !self.reached.insert(ends()) {
            return;
        }
        for piece in Segment::candidates(&cursors) {
            // A piece that takes no line in any sample would only be a guess.
            let mut is_used = false;
            let mut fits = |cursor: &Position<'_>| {
                let mut after = cursor.clone();
                let fits = advance(piece, &mut after);
                is_used |= after.lines.len() < cursor.lines.len();
                fits
            };
            if cursors.iter().all(&mut fits) && is_used {
                let cost = cost + piece.cost() + piece.chance_cost(&cursors);
                let pieces = [pieces.as_slice(), &[piece]].concat();
                self.open.push(Reverse(Arrangement { cost, frame, pieces }));
            }
        }
    }
}

impl Iterator for Arrangements<'_> {
    type Item = Guess;

    fn next(&mut self) -> Option<Guess> {
        while let Some(Reverse(arrangement)) = self.open.pop() {
            if self.steps[usize::from(arrangement.frame == Frame::Once)] >= MOST_STEPS {
                continue;
            }
            let guess = self.as_guess(&arrangement);
            self.extend(&arrangement);
            if guess.is_some() {
                return guess;
            }
        }
        None
    }
}
