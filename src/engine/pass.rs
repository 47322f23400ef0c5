//! A pass is one kind of edit, as a numbered list of candidates.

use std::ops::Range;

/// Numbered candidates, made on demand so that threads can share them out.
pub struct Pass<'a, C> {
    /// What it does, for the log.
    pub name: &'static str,
    pub count: u64,
    make: Box<dyn Fn(u64) -> Option<C> + Send + Sync + 'a>,
}

impl<'a, C: 'a> Pass<'a, C> {
    pub fn new(count: usize, make: impl Fn(usize) -> Option<C> + Send + Sync + 'a) -> Self {
        let make = Box::new(move |number| make(number as usize));
        Self { name: "", count: count as u64, make }
    }

    pub fn of(cases: Vec<C>) -> Self
    where
        C: Clone + Send + Sync,
    {
        Self::new(cases.len(), move |number| Some(cases[number].clone()))
    }

    /// The last so many candidates. The boldest come first, so these are the nearest to the case.
    pub fn nearest(&self, count: usize) -> impl Iterator<Item = C> {
        (0..self.count).rev().take(count).filter_map(|number| self.get(number))
    }

    pub fn named(self, name: &'static str) -> Self {
        Self { name, ..self }
    }

    /// `variants` candidates for each of the [`blocks`] of `length`.
    pub fn over_blocks(
        length: usize,
        variants: usize,
        make: impl Fn(Range<usize>, usize) -> Option<C> + Send + Sync + 'a,
    ) -> Self {
        Self::new(block_count(length) * variants, move |number| {
            make(nth_block(length, number / variants), number % variants)
        })
    }

    /// The candidates of each pass, one pass after another.
    pub fn chain(passes: Vec<Self>) -> Self {
        let mut total = 0;
        let ends: Vec<u64> = (passes.iter())
            .map(|pass| {
                total += pass.count;
                total
            })
            .collect();
        Self::new(total as usize, move |number| {
            let which = ends.partition_point(|&end| end <= number as u64);
            passes[which].get(number as u64 + passes[which].count - ends[which])
        })
    }

    pub fn map<D: 'a>(self, convert: impl Fn(C) -> Option<D> + Send + Sync + 'a) -> Pass<'a, D> {
        let (name, count) = (self.name, self.count);
        Pass { name, count, make: Box::new(move |number| convert(self.get(number)?)) }
    }

    pub fn get(&self, number: u64) -> Option<C> {
        (self.make)(number)
    }
}

/// The widths of the blocks of `length`: all of it, halves, quarters, and so on down to one.
fn block_widths(length: usize) -> impl Iterator<Item = usize> {
    std::iter::successors((length > 0).then_some(length), |&width| {
        (width > 1).then(|| width.div_ceil(2))
    })
}

fn block_count(length: usize) -> usize {
    block_widths(length).map(|width| length.div_ceil(width)).sum()
}

/// Wide blocks come first, and within a width the last, whose loss disturbs the least.
fn nth_block(length: usize, mut number: usize) -> Range<usize> {
    for width in block_widths(length) {
        let count = length.div_ceil(width);
        if number < count {
            let end = length - number * width;
            return end.saturating_sub(width)..end;
        }
        number -= count;
    }
    0..0
}
