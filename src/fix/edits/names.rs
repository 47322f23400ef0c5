//! Edits of a name: another variable, another function, or two that have changed places.

use super::{Kind, Proposer};
use crate::fix::code::{Sort, Variable, assignment, callee, is_field};
use crate::program::syntax::Node;

/// So many of the nearest variables are tried in each place.
const MOST_NEIGHBOURS: usize = 9;
const MOST_LISTS: usize = 2;
const MOST_NAMESAKES: usize = 4;
/// Names that are more alike than this, such as `cnt1` and `cnt2`, are easily mixed up.
const ALIKE: f64 = 0.5;

/// The names of each family are mistaken for each other.
const FAMILIES: [&str; 3] = [
    "min max, MIN MAX, chmin chmax, fmin fmax, min_element max_element, true false, floor ceil round, \
     lower_bound upper_bound, first second, front back, push_back push_front, pop_back pop_front, \
     less greater, INT_MAX INT_MIN, tolower toupper, sort stable_sort, next_permutation prev_permutation",
    "min max, true false, floor ceil round, MAX_VALUE MIN_VALUE, print println, next nextLine, \
     getFirst getLast, pollFirst pollLast, peekFirst peekLast, addFirst addLast, first last, \
     removeFirst removeLast, firstKey lastKey, floor lower ceiling higher, indexOf lastIndexOf, \
     floorKey lowerKey ceilingKey higherKey, getKey getValue, toLowerCase toUpperCase, startsWith endsWith",
    "min max, True False, floor ceil, bisect_left bisect_right bisect, pop popleft, append appendleft, \
     any all, find rfind, lower upper, sqrt isqrt, int round float, keys values, remove discard, \
     combinations permutations combinations_with_replacement, startswith endswith, list set sorted, \
     len sum max",
];

impl Proposer<'_> {
    pub(super) fn of_name(&mut self, node: Node<'_>) {
        match node.kind() {
            "argument_list" | "pattern_list" | "expression_list" | "tuple" => self.of_list(node),
            "identifier" if self.code.variable(node).is_some() => self.of_variable(node),
            "identifier" | "field_identifier" | "type_identifier" | "true" | "false" => {
                self.of_member(node);
            }
            "subscript" | "subscript_expression" | "array_access" => self.of_element(node),
            _ => {}
        }
    }

    /// An element, where its index or a plain variable was meant.
    fn of_element(&mut self, element: Node<'_>) {
        let is_indexed = element.parent().is_some_and(|outer| {
            outer.kind() == element.kind() && outer.span().start == element.span().start
        });
        if self.code.sort_of(element) != Sort::Whole || is_written(element) || is_indexed {
            return;
        }
        for other in self.code.whole_numbers_near(element).into_iter().take(MOST_NAMESAKES) {
            self.replace(Kind::Variable, 0.3, element, other);
        }
    }

    fn of_member(&mut self, name: Node<'_>) {
        let own = name.text();
        if is_field(name, "declarator")
            || name.parent().is_some_and(|it| it.field("body").is_some() && is_field(name, "name"))
        {
            return;
        }
        let families = self.code.spelling(FAMILIES).split(',').map(str::split_whitespace);
        for family in families.filter(|family| family.clone().any(|member| member == own)) {
            let fit = 1.0 / (family.clone().count() - 1) as f64;
            family.for_each(|other| self.replace(Kind::Opposite, fit, name, other));
        }
        for other in self.code.namesakes(own).into_iter().take(MOST_NAMESAKES) {
            self.replace(Kind::Variable, likeness(own, other), name, other);
        }
    }

    fn of_variable(&mut self, name: Node<'_>) {
        let (code, own) = (self.code, name.text());
        let Some(variable) = code.used_by(name) else { return };
        let is_target = is_field(name, "left") && name.parent().and_then(assignment).is_some();
        let is_a_parameter = name.parent().is_some_and(|it| it.kind().ends_with("parameters"));
        if is_a_parameter || is_target && variable.lacks_value {
            return;
        }
        let mates = self.mates(name);
        let is_stored_to = is_written(name);
        let others = code.neighbours(name, |other| {
            other.sort == variable.sort && !(is_stored_to && other.is_constant)
        });
        for (rank, other) in others.into_iter().filter(|&other| other != own).enumerate() {
            if rank >= MOST_NEIGHBOURS && likeness(own, other) == 1.0 {
                continue;
            }
            let fit = likeness(own, other) * 4.0 / (2 + rank) as f64;
            self.replace(Kind::Variable, if is_target { fit / 2.0 } else { fit }, name, other);
            // The edits of a whole line are made once, at the first use of this variable on it.
            if mates.iter().find(|mate| mate.text() == own).is_some_and(|it| it.id() == name.id()) {
                self.rename(&mates, Kind::Variable, fit, &[(own, other)]);
                if mates.iter().any(|mate| mate.text() == other) {
                    self.rename(&mates, Kind::Exchange, 1.0, &[(own, other), (other, own)]);
                }
            }
        }
        if variable.sort.is_number() && !is_stored_to {
            // An index, where the element at it was meant.
            let holds_numbers = |list: &Variable<'_>| {
                list.sort == Sort::Whole.listed()
                    || code.is_python() && matches!(list.sort, Sort::List(_))
            };
            for list in code.neighbours(name, holds_numbers).into_iter().take(MOST_LISTS) {
                self.replace(Kind::Variable, 0.25, name, format!("{list}[{own}]"));
            }
            ["0", "1", "2"]
                .into_iter()
                .for_each(|number| self.replace(Kind::Variable, 0.25, name, number));
        }
    }

    /// The uses of variables on the name's line, within its own statement or condition.
    fn mates<'n>(&self, name: Node<'n>) -> Vec<Node<'n>> {
        let is_within = |outer: &Node<'_>| {
            !["statement", "declaration", "_clause", "definition"]
                .iter()
                .any(|end| outer.kind().ends_with(end))
        };
        let whole = name.ancestors().take_while(is_within).last().unwrap_or(name);
        let line = self.code.line_of(name);
        let is_a_mate = |other: &Node<'_>| {
            self.code.line_of(*other) == line && self.code.used_by(*other).is_some()
        };
        whole.descendants().filter(is_a_mate).collect()
    }

    fn rename(&mut self, uses: &[Node<'_>], kind: Kind, fit: f64, pairs: &[(&str, &str)]) {
        let new_name = |name: &Node<'_>| {
            Some((name.span(), pairs.iter().find(|(old, _)| *old == name.text())?.1))
        };
        let changes = Vec::from_iter(uses.iter().filter_map(new_name));
        self.add_several(kind, fit, &changes);
    }

    /// Several changes on one line, in the order of the text, as one edit.
    pub(super) fn add_several(
        &mut self,
        kind: Kind,
        fit: f64,
        changes: &[(std::ops::Range<usize>, &str)],
    ) {
        let Some((first, _)) = changes.first() else { return };
        let (mut text, mut done) = (String::new(), first.start);
        for (span, new) in changes {
            text.extend([&self.code.text[done..span.start], new]);
            done = span.end;
        }
        self.add(kind, fit, first.start..done, text);
    }

    /// Two items of a list that stand side by side change places.
    fn of_list(&mut self, list: Node<'_>) {
        if matches!(list.parent().and_then(callee), Some("min" | "max" | "map" | "swap")) {
            return;
        }
        for pair in list.parts().windows(2) {
            let [one, other] = [pair[0], pair[1]].map(|item| self.code.sort_of(item));
            if one == other && (one != Sort::Unknown || pair[0].kind() == pair[1].kind()) {
                let changes = [(pair[0].span(), pair[1].text()), (pair[1].span(), pair[0].text())];
                self.add_several(Kind::Exchange, 1.0, &changes);
            }
        }
    }
}

fn likeness(one: &str, other: &str) -> f64 {
    let [one, other] = [one, other].map(str::to_lowercase);
    if strsim::normalized_levenshtein(&one, &other) >= ALIKE { 3.0 } else { 1.0 }
}

/// Whether the place is stored to, or may be.
pub(super) fn is_written(place: Node<'_>) -> bool {
    let Some(parent) = place.parent() else { return false };
    match parent.kind() {
        "update_expression" | "pointer_expression" | "pattern_list" | "tuple_pattern"
        | "global_statement" | "nonlocal_statement" | "parameters" | "lambda_parameters" => true,
        "for_statement" | "for_in_clause" => is_field(place, "left"),
        "argument_list" => parent.parent().and_then(callee) == Some("swap"),
        "binary_expression" => {
            parent.text().starts_with("cin") || parent.text().starts_with("std::cin")
        }
        _ => is_field(place, "left") && assignment(parent).is_some(),
    }
}
