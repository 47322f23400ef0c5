//! The lines that the input section describes, step by step.

use super::facts::{Noun, Place, Step};
use super::terms::element;
use crate::infer::outline::{Line, Repeat};
use crate::spec::{Node, Times};

/// Values that are introduced together, as in "two integers n and m".
#[derive(Clone, Default)]
pub struct Item {
    pub count: Option<Node>,
    pub noun: Option<Noun>,
    pub names: Vec<Node>,
    /// Only a description stands for it, so it is a value only if it gets a name.
    pub is_vague: bool,
    /// `None` once its line has been described anew.
    pub line: Option<usize>,
    pub sentence: usize,
}

#[derive(Clone, Default)]
pub struct Description {
    /// Their counts are as the statement writes them, and their fields are still items.
    pub lines: Vec<Line>,
    pub items: Vec<Item>,
    pub blank_lines: Vec<usize>,
    pub ending: Option<Times>,
    repeats: Vec<Repeat>,
    is_in_block: bool,
    case_count: Option<usize>,
}

impl Description {
    /// The last item of the last line.
    pub fn item(&self) -> Option<usize> {
        let last = self.items.len().checked_sub(1)?;
        (self.items[last].line? + 1 == self.lines.len()).then_some(last)
    }

    pub fn open_item(&mut self, sentence: usize) -> usize {
        self.items.push(Item {
            line: self.lines.len().checked_sub(1),
            sentence,
            ..Item::default()
        });
        self.items.len() - 1
    }

    pub fn declares(&self, name: &str) -> bool {
        let nodes =
            self.items.iter().filter(|item| item.line.is_some()).flat_map(|item| &item.names);
        let mut elements = nodes.filter_map(element);
        elements.any(|(own, _)| own == name)
    }

    pub fn is_on_form(&self) -> bool {
        self.lines.last().is_some_and(|line| line.keyword.is_some())
    }

    pub fn has_rows(&self) -> bool {
        self.repeats.last().is_some_and(|repeat| !repeat.is_cases)
    }

    /// Whether there are open rows that nothing has described yet.
    fn is_announced(&self) -> bool {
        self.has_rows() && self.item().is_some_and(|item| self.items[item].is_vague)
    }

    /// False if the step makes no sense here.
    pub fn take(&mut self, step: Step, sentence: usize) -> bool {
        match step {
            Step::Case => self.open_cases(),
            Step::Line(place) => return self.start_line(place),
            Step::Rows(count) => self.open_rows(count, 1, sentence),
            Step::Blank => {
                self.blank_lines.push(self.lines.len());
                self.push_line(None);
            }
            Step::Until(line) => self.ending = Some(line.map_or(Times::UntilEof, Times::Until)),
            Step::Form(_) if !self.has_rows() => return false,
            Step::Form(keyword) => {
                self.forget_rows(|line| line.keyword.is_none());
                self.push_line(Some(keyword));
            }
            Step::Names(names) if names.is_empty() => {}
            _ if self.lines.is_empty() => return false,
            step => self.describe(step, sentence),
        }
        true
    }

    fn describe(&mut self, step: Step, sentence: usize) {
        let is_other = |item: &Item| match &step {
            Step::Item(_) => {
                !item.names.is_empty() || item.noun.is_some_and(|noun| noun != Noun::Array)
            }
            Step::Noun(Noun::String) => item.noun == Some(Noun::Number),
            _ => false,
        };
        let own = self.item().filter(|&at| !is_other(&self.items[at]));
        let at = own.unwrap_or_else(|| self.open_item(sentence));
        let item = &mut self.items[at];
        item.is_vague = false;
        match step {
            Step::Item(count) => item.count = count,
            Step::Noun(noun) => item.noun = item.noun.or(Some(noun)),
            Step::Names(names) => item.names.extend(names),
            _ if self.lines.len() == 1 => self.case_count = Some(at),
            _ => {}
        }
    }

    fn counter(&mut self) -> Option<Node> {
        let mut values = self.items.iter().filter(|item| !item.is_vague);
        let is_alone =
            values.next().is_some_and(|item| item.names.len() == 1) && values.next().is_none();
        let only = (is_alone && self.ending.is_none()).then_some(0);
        let item = &mut self.items[self.case_count.or(only)?];
        if item.names.is_empty() {
            item.names.push(Node::name("t"));
        }
        item.names.first().cloned()
    }

    fn open_cases(&mut self) {
        if self.repeats.first().is_some_and(|repeat| repeat.is_cases) {
            return;
        }
        if let Some(count) = self.counter() {
            self.open_cases_of(count);
        }
    }

    pub fn open_cases_of(&mut self, count: Node) {
        self.forget_announcement();
        let times = Times::Count(count);
        self.repeats = vec![Repeat { start: self.lines.len(), times, is_cases: true, first: 1 }];
    }

    pub fn close_rows(&mut self) {
        if self.case_count.is_some() {
            self.open_cases();
        }
        self.repeats.retain(|repeat| repeat.is_cases);
        self.is_in_block = false;
    }

    pub fn open_rows(&mut self, count: Node, first: i128, sentence: usize) {
        let times = Times::Count(count);
        if self.repeats.last().is_some_and(|repeat| repeat.times == times) {
            self.forget_announcement();
        }
        self.close_rows();
        if self.repeats.last().is_none_or(|cases| cases.times != times) {
            self.repeats.push(Repeat { start: self.lines.len(), times, is_cases: false, first });
            self.push_line(None);
            let item = self.open_item(sentence);
            self.items[item].is_vague = true;
        }
    }

    fn start_line(&mut self, place: Place) -> bool {
        let is_fixed = |repeat: &Repeat| matches!(&repeat.times, Times::Count(count) if count.as_number().is_some());
        match place {
            Place::Same => return self.has_rows(),
            // "Each case consists of two lines. The first line …"
            Place::First if self.is_announced() && self.repeats.last().is_some_and(is_fixed) => {
                self.forget_announcement();
                self.close_rows();
            }
            Place::First | Place::InBlock if self.is_announced() => {
                self.forget_announcement();
                self.is_in_block = true;
            }
            Place::InBlock if !self.has_rows() => self.open_cases(),
            Place::Row if self.has_rows() => self.forget_rows(|_| true),
            Place::Row if self.lines.is_empty() => {
                self.ending = self.ending.take().or(Some(Times::UntilEof))
            }
            Place::Row if self.case_count.is_none() && self.repeats.is_empty() => return false,
            _ if self.is_in_block => {}
            _ => self.close_rows(),
        }
        self.push_line(None);
        true
    }

    /// A later sentence describes the open rows more closely.
    fn forget_rows(&mut self, is_outdated: impl Fn(&Line) -> bool) {
        for item in &mut self.items {
            let line = item.line.map(|at| &self.lines[at]);
            if line.is_some_and(|line| line.repeats == self.repeats && is_outdated(line)) {
                item.line = None;
            }
        }
    }

    pub fn forget_announcement(&mut self) {
        if self.is_announced() {
            self.forget_rows(|_| true);
        }
    }

    pub fn push_line(&mut self, keyword: Option<String>) {
        self.lines.push(Line { repeats: self.repeats.clone(), keyword, fields: Vec::new() });
    }
}
