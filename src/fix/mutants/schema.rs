//! Writes one source that holds many edits, and reads from a compiler's errors which of them it refuses.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::slots::{Form, Slot, Slots, Wrapper};
use crate::fix::code::contains;
use crate::program::edits::{self, Edit};

const FOR_C: &str = include_str!("choice.h");
const FOR_JAVA: &str = include_str!("StressChoice.java");
/// A line that starts so, and those after it, belong to the edit or the slot whose number follows.
const OF_AN_EDIT: &str = "/*edit ";
const OF_A_SLOT: &str = "/*slot ";

pub struct Schema<'a> {
    pub source: &'a str,
    pub is_java: bool,
    /// The program is slow enough for its build to be worth optimising.
    pub is_slow: bool,
    pub slots: &'a Slots,
    /// The slots that the compiler has refused.
    pub closed: &'a BTreeSet<usize>,
}

/// What the lines with errors belong to.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Refused {
    pub edits: BTreeSet<usize>,
    pub slots: BTreeSet<usize>,
}

/// `wrappers` has each outer one before those within it.
fn edits_of<'w>(wrappers: impl DoubleEndedIterator<Item = &'w Wrapper> + Clone) -> Vec<Edit> {
    let closing =
        wrappers.clone().rev().map(|it| Edit::new(0, it.span.end..it.span.end, &it.after));
    let opening = wrappers.map(|it| Edit::new(0, it.span.start..it.span.start, &it.before));
    closing.chain(opening).collect()
}

impl Schema<'_> {
    /// `by_slot` has the edits of each slot, with their numbers. In the program, slots count from 1.
    pub fn text(&self, by_slot: &BTreeMap<usize, Vec<(usize, &Edit)>>) -> String {
        let open = self.slots.all.iter().enumerate().filter(|(at, _)| !self.closed.contains(at));
        let choices =
            Vec::from_iter(open.map(|(at, slot)| {
                self.choice(at, slot, by_slot.get(&at).map_or(&[], Vec::as_slice))
            }));
        let mut wrappers =
            Vec::from_iter(self.slots.entries.iter().chain(&self.slots.ticks).chain(&choices));
        wrappers.sort_by_key(|it| (it.span.start, usize::MAX - it.span.end));
        let all =
            [vec![self.support()], edits_of(wrappers.into_iter()), self.slots.replacements.clone()];
        edits::apply(&[self.source.to_owned()], &all.concat()).remove(0)
    }

    /// The code that makes the choice.
    fn support(&self) -> Edit {
        let slow = if self.is_slow { "#define STRESS_IS_SLOW\n" } else { "" };
        let (at, text) = match self.is_java {
            true => (self.source.len(), format!("\n{FOR_JAVA}")),
            false => (self.slots.first_place, format!("\n{slow}{FOR_C}")),
        };
        Edit::new(0, at..at, text)
    }

    /// A copy of this part of the source, with the edit.
    fn copy(&self, part: &Range<usize>, edit: Option<&Edit>) -> String {
        let is_apart = |span: &Range<usize>| {
            edit.is_none_or(|edit| span.end <= edit.span.start || edit.span.end <= span.start)
        };
        let holds_edit = |span: &Range<usize>| edit.is_some_and(|edit| contains(span, &edit.span));
        let ticks = self.slots.ticks.iter().filter(|tick| {
            contains(part, &tick.span) && (is_apart(&tick.span) || holds_edit(&tick.span))
        });
        let replacements = self
            .slots
            .replacements
            .iter()
            .filter(|it| contains(part, &it.span) && is_apart(&it.span));
        let mut all = edits_of(ticks);
        all.extend(replacements.chain(edit).cloned());
        for Edit { span, .. } in &mut all {
            *span = span.start - part.start..span.end - part.start;
        }
        edits::apply(&[self.source[part.clone()].to_owned()], &all).remove(0)
    }

    fn choice(&self, at: usize, Slot { span, form }: &Slot, edits: &[(usize, &Edit)]) -> Wrapper {
        let check = if self.is_java { "StressChoice.at" } else { "STRESS_AT" };
        let (is_chosen, mark) = (format!("{check}({})", at + 1), format!("\n{OF_A_SLOT}{at}*/"));
        let (before, after) = match form {
            Form::Statement if edits.is_empty() => {
                (format!("{{ if ({is_chosen}) {{ }}{mark}"), " }".to_owned())
            }
            Form::Statement => {
                let copies = self.tree(span, form, edits);
                (format!("{{ if ({is_chosen}) {copies}{mark} else {{ "), " } }".to_owned())
            }
            Form::Expression(opening, closing) => {
                let copies = match edits {
                    [] => format!("{opening}{}{closing}", self.copy(span, None)),
                    _ => self.tree(span, form, edits),
                };
                (format!("{mark}({is_chosen} ? {copies}{mark} : {opening}"), format!("{closing})"))
            }
        };
        Wrapper { span: span.clone(), before, after }
    }

    /// Chooses among the edits by halving, since a compiler's time grows steeply with the length of a chain.
    fn tree(&self, span: &Range<usize>, form: &Form, edits: &[(usize, &Edit)]) -> String {
        if let [(number, edit)] = edits {
            let (mark, copy) = (format!("\n{OF_AN_EDIT}{number}*/"), self.copy(span, Some(edit)));
            return match form {
                Form::Statement => format!("{mark} {{ {copy}\n}}"),
                Form::Expression(opening, closing) => format!("{mark} {opening}{copy}{closing}"),
            };
        }
        let (lower, upper) = edits.split_at(edits.len() / 2);
        let chosen = if self.is_java { "StressChoice.edit" } else { "stress_edit" };
        let test = format!("{chosen} < {}", upper[0].0);
        let [lower, upper] = [lower, upper].map(|half| self.tree(span, form, half));
        match form {
            Form::Statement => format!("{{ if ({test}) {lower} else {upper} }}"),
            Form::Expression(..) => format!("({test} ? {lower} : {upper})"),
        }
    }
}

/// The numbers of the lines of this file at which the messages have an error, or that have led to one.
fn lines_with_errors(messages: &str, file_name: &str) -> Vec<usize> {
    let (mut lines, mut is_in_an_error) = (Vec::new(), false);
    for message in messages.lines() {
        if message.contains(": error: ") || message.contains(": warning: ") {
            is_in_an_error = message.contains(": error: ");
        }
        let is_a_trail =
            ["in expansion of", "in instantiation of"].iter().any(|words| message.contains(words));
        if message.contains(": error: ")
            || message.contains("required from")
            || is_in_an_error && is_a_trail
        {
            let place = message.split_once(&format!("{file_name}:")).map(|(_, place)| place);
            lines.extend(place.and_then(|place| place.split(':').next()?.parse::<usize>().ok()));
        }
    }
    lines
}

pub fn refused(schema: &str, messages: &str, file_name: &str) -> Refused {
    let (lines, mut refused) = (Vec::from_iter(schema.lines()), Refused::default());
    let number_after =
        |line: &str, mark: &str| line.strip_prefix(mark)?.split('*').next()?.parse::<usize>().ok();
    for number in lines_with_errors(messages, file_name) {
        for line in lines.iter().take(number).rev() {
            if let Some(edit) = number_after(line, OF_AN_EDIT) {
                refused.edits.insert(edit);
                break;
            }
            if let Some(slot) = number_after(line, OF_A_SLOT) {
                refused.slots.insert(slot);
                break;
            }
        }
    }
    refused
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_is_laid_to_the_edit_whose_line_has_it_or_has_led_to_it() {
        let schema = "#define M(x) x\n/*edit 4*/ a\nb\n/*edit 5*/ c\n/*edit 6*/ d\n/*edit 7*/ e\n/*slot 2*/ f";
        let messages = "/x/d.cpp:3:1: error: no\n/x/d.cpp:1:9: warning: odd\n/x/d.cpp:4:2: note: in expansion of macro\n\
            /x/d.cpp:1:9: error: no\n/x/d.cpp:5:2: note: in expansion of macro\n\
            /x/d.cpp:6:1:   required from here\n/usr/set.h:4:1: error: no\nd.cpp:7: error: no";
        let expected = Refused { edits: [4, 6, 7].into(), slots: [2].into() };
        assert_eq!(refused(schema, messages, "d.cpp"), expected);
    }
}
