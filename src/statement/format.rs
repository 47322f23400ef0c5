//! Format blocks, which show the input's lines with names in place of the values.

use super::description::Description;
use super::facts::Step;
use super::terms::{Run, element, operands};
use super::tokens::Token;
use crate::document::Op;
use crate::spec::{Node, Term};

const CASES: [&str; 3] = ["case", "test", "testcase"];
const QUERIES: [&str; 6] = ["query", "operation", "event", "op", "command", "action"];
/// No statement repeats a longer group of lines.
const LONGEST_GROUP: usize = 4;

/// A line of a block. One with nothing on it stands for the dots between rows.
#[derive(Clone, Default)]
pub struct FormatLine {
    keyword: Option<String>,
    cells: Vec<Node>,
}

impl FormatLine {
    /// `None` if the line is prose.
    pub fn new(tokens: &[Token]) -> Option<Self> {
        if !tokens.is_empty()
            && tokens.iter().all(|token| ["⋮", ":", "…", "."].contains(&token.word.as_str()))
        {
            return Some(Self::default());
        }
        let first = tokens.first()?;
        let has_keyword = first.term.as_ref().is_none_or(|term| term.as_number().is_some());
        if has_keyword && first.is_word() && !first.text.starts_with(char::is_uppercase) {
            return None;
        }
        let terms: Option<Vec<Node>> =
            tokens[usize::from(has_keyword)..].iter().map(|token| token.term.clone()).collect();
        let cells: Vec<Node> =
            terms?.iter().flat_map(|term| operands(term, Op::Multiply)).collect();
        let is_plain = cells.iter().all(|cell| element(cell).is_some())
            && !(first.is_word() && cells.is_empty());
        is_plain.then(|| Self { keyword: has_keyword.then(|| first.text.clone()), cells })
    }

    fn is_dots(&self) -> bool {
        self.cells.is_empty() && self.keyword.is_none()
    }

    fn names(&self) -> Vec<&str> {
        let mut names: Vec<&str> =
            self.cells.iter().filter_map(|cell| Some(element(cell)?.0)).collect();
        names.dedup();
        names
    }

    fn row_number(&self) -> Option<Node> {
        element(self.cells.first()?)?.1.first().cloned()
    }
}

/// The cell of any row `i`, from those of the first and the last row.
fn in_any_row(first: &Node, last: &Node, last_row: &Node) -> Node {
    let (row, one) = (Node::name("i"), Node::number(1));
    let renumbered = |cell: &Node| match cell.as_element() {
        Some((name, [_, rest @ ..])) => {
            Term::Name(name.to_owned(), [std::slice::from_ref(&row), rest].concat()).into()
        }
        _ => cell.clone(),
    };
    let last_index = |cell: &Node| cell.parts().last().cloned().unwrap_or(one.clone());
    let run = |run: &Run, from: Node, to: Node| {
        let end = |index| {
            Term::Name(
                element(first).map_or("", |(name, _)| name).to_owned(),
                vec![row.clone(), index],
            )
            .into()
        };
        Node::call(&format!("…{}", run.sign), vec![end(from), end(to)])
    };
    match (Run::of(first), Run::of(last)) {
        // The rows of a triangle grow or shrink.
        (None, Some(long)) => run(&long, one.clone(), row.clone()),
        (Some(long), None) => {
            run(&long, one.clone(), Node::binary(Op::Subtract, last_row.plus(1), row.clone()))
        }
        (Some(_), Some(own)) if own.last.parts().len() > 2 => {
            let [rows, columns] = [1, 2].map(|at| own.last.parts()[at].clone());
            run(&own, one.clone(), Node::binary(Op::Multiply, rows, columns))
        }
        (Some(_), Some(own)) => {
            let length = last_index(&own.last);
            let is_of_the_row =
                length.parts().first() == Some(last_row) && length.as_element().is_some();
            run(
                &own,
                last_index(&own.first),
                if is_of_the_row { renumbered(&length) } else { length },
            )
        }
        (None, None) => renumbered(last),
    }
}

fn push(description: &mut Description, line: &FormatLine, sentence: usize) -> bool {
    match &line.keyword {
        Some(keyword) if !description.take(Step::Form(keyword.clone()), sentence) => return false,
        Some(_) => {}
        None => {
            description.forget_announcement();
            description.push_line(None);
        }
    }
    for cell in &line.cells {
        let item = description.open_item(sentence);
        description.items[item].names.push(cell.clone());
    }
    true
}

/// The length of the group of lines that the dots repeat, and where its first turn starts.
fn group_around(lines: &[FormatLine], dots: usize) -> Option<(usize, usize)> {
    let names = |start: usize, length: usize| {
        Some(Vec::from_iter(lines.get(start..start + length)?.iter().map(FormatLine::names)))
    };
    let length = (1..=LONGEST_GROUP.min(dots))
        .find(|&length| names(dots - length, length) == names(dots + 1, length))?;
    let earlier = (1..=dots / length)
        .take_while(|turns| names(dots - turns * length, length) == names(dots + 1, length));
    Some((length, dots - earlier.count() * length))
}

fn repeat(
    description: &mut Description,
    first: &[FormatLine],
    last: &[FormatLine],
    sentence: usize,
) -> Option<()> {
    let (start, end) = (first[0].row_number()?.as_number()?, last[0].row_number()?);
    let name = first[0].names().concat().to_lowercase();
    if CASES.contains(&name.as_str()) {
        description.open_cases_of(end);
        return Some(());
    }
    description.open_rows(end.plus(1 - start), start, sentence);
    if QUERIES.contains(&name.as_str()) {
        return Some(());
    }
    for (first, last) in first.iter().zip(last) {
        let cells =
            first.cells.iter().zip(&last.cells).map(|(first, last)| in_any_row(first, last, &end));
        push(description, &FormatLine { keyword: None, cells: cells.collect() }, sentence);
    }
    description.close_rows();
    Some(())
}

/// `None` if the block cannot be read to its end.
pub fn read(
    mut block: Vec<FormatLine>,
    description: &mut Description,
    sentence: usize,
) -> Option<()> {
    block.dedup_by(|next, line| line.is_dots() && next.is_dots());
    let mut lines = &block[..];
    while !lines.is_empty() {
        let dots = lines.iter().position(FormatLine::is_dots);
        let (length, start) = match dots {
            Some(dots) => group_around(lines, dots)?,
            None => (0, lines.len()),
        };
        lines[..start].iter().all(|line| push(description, line, sentence)).then_some(())?;
        let Some(dots) = dots else { break };
        repeat(
            description,
            &lines[start..start + length],
            &lines[dots + 1..=dots + length],
            sentence,
        )?;
        lines = &lines[dots + 1 + length..];
    }
    Some(())
}
