//! The variables that a source declares, and which of them could stand in for another.

use std::ops::Range;

use super::{Code, Sort, callee, condition, is_field};
use crate::program::constants;
use crate::program::syntax::{Node, words};

const FUNCTIONS: [&str; 6] = [
    "function_definition",
    "method_declaration",
    "constructor_declaration",
    "lambda_expression",
    "lambda",
    "module",
];

pub struct Variable<'a> {
    pub name: &'a str,
    pub sort: Sort,
    /// It may be read before anything has been stored in it, which Java refuses to compile.
    pub lacks_value: bool,
    pub is_constant: bool,
    pub is_field: bool,
    /// A function's sort is that of its result.
    pub is_function: bool,
    /// Where its name stands in its declaration.
    declared_at: usize,
    /// Where its declaration ends.
    known_from: usize,
    scope: Range<usize>,
    /// The lines that name it.
    lines: Vec<usize>,
}

fn enclosing_function(node: Node<'_>) -> Option<Node<'_>> {
    node.ancestors().find(|outer| FUNCTIONS.contains(&outer.kind()))
}

/// Whether the identifier names a member or a keyword, and so no variable.
fn is_a_label(name: Node<'_>) -> bool {
    let parent = name.parent().map_or("", Node::kind);
    ["field", "attribute"].into_iter().any(|field| is_field(name, field))
        || matches!(parent, "method_invocation" | "keyword_argument") && is_field(name, "name")
}

/// Whether Python code takes this value for a list or an object.
fn is_taken_apart(name: Node<'_>) -> bool {
    let Some(parent) = name.parent() else { return false };
    match parent.kind() {
        "subscript" => is_field(name, "value"),
        "for_statement" | "for_in_clause" => is_field(name, "right"),
        "argument_list" => parent.parent().and_then(callee) == Some("len"),
        kind => kind == "attribute" || kind == "list_splat",
    }
}

impl<'a> Code<'a> {
    pub(super) fn find_variables(&mut self) {
        for (name, body) in self.syntax.macros() {
            let has_parameters = self.text[..body.span().start].ends_with(')');
            if has_parameters
                || constants::of(body.text()).is_empty()
                || body.text().contains([',', ';', '?'])
            {
                continue;
            }
            let scope = body.span().end..self.text.len();
            let constant = Variable::new(name, Sort::Whole, body.span().start, scope);
            self.variables.push(Variable { is_constant: true, ..constant });
        }
        for node in self.syntax.root().descendants() {
            if self.is_python() {
                self.add_bound(node)
            } else {
                self.add_declared(node)
            };
        }
        for name in self.syntax.root().descendants().filter(|node| node.kind() == "identifier") {
            let (line, is_a_list) = (self.line_of(name), self.is_python() && is_taken_apart(name));
            let Some(variable) = self.index_of(name).map(|at| &mut self.variables[at]) else {
                continue;
            };
            variable.lines.push(line);
            if is_a_list {
                variable.sort = Sort::Unknown.listed();
            }
        }
    }

    /// Python has no declarations, so the first binding of a name in a function stands for one.
    fn add_bound(&mut self, node: Node<'a>) -> Option<()> {
        if node.kind() == "function_definition" {
            let (name, scope) = (node.field("name")?, node.parent()?.span());
            let function = Variable::new(name.text(), Sort::Unknown, name.span().start, scope);
            self.variables.push(Variable { is_function: true, ..function });
        }
        let (targets, value) = match node.kind() {
            "assignment" => (node.field("left")?, node.field("right")),
            "for_statement" | "for_in_clause" => (node.field("left")?, None),
            "named_expression" => (node.field("name")?, node.field("value")),
            "parameters" | "lambda_parameters" => (node, None),
            _ => return None,
        };
        let owner = match node.kind() {
            "for_in_clause" => node.parent()?,
            _ => enclosing_function(node)?,
        };
        let sort = match value.map(|value| (value.kind(), self.sort_of(value))) {
            Some(("lambda", _)) => return None,
            Some((_, Sort::List(_))) if targets.kind() == "identifier" => Sort::Unknown.listed(),
            _ => Sort::Whole,
        };
        let is_bound = |name: &Node<'_>| {
            let is_a_part = |outer: Node<'_>| matches!(outer.kind(), "subscript" | "attribute");
            name.kind() == "identifier" && !name.ancestors().any(is_a_part)
        };
        for name in targets.descendants().filter(is_bound) {
            let scope = owner.span();
            if !self.variables.iter().any(|one| one.name == name.text() && one.scope == scope) {
                let declared_at = name.span().start;
                self.variables.push(Variable::new(name.text(), sort.clone(), declared_at, scope));
            }
        }
        Some(())
    }

    fn add_declared(&mut self, node: Node<'a>) -> Option<()> {
        if self.is_loop_macro(node) {
            let name = condition(node)?.tokens().into_iter().next()?;
            let scope = node.span();
            self.variables.push(Variable::new(name.text(), Sort::Whole, name.span().start, scope));
            return Some(());
        }
        let (declarators, owner) = match node.kind() {
            "declaration"
            | "field_declaration"
            | "local_variable_declaration"
            | "function_definition" => (node.fields("declarator"), node.parent()?),
            "method_declaration" => (vec![node], node.parent()?),
            "parameter_declaration" => (node.fields("declarator"), enclosing_function(node)?),
            "formal_parameter" => (vec![node], enclosing_function(node)?),
            "for_range_loop" => (node.fields("declarator"), node),
            "enhanced_for_statement" => (vec![node], node),
            _ => return None,
        };
        let base = self.sort_of_type(node.field("type")?.text());
        for declarator in declarators {
            let Some(name) = declarator.field("name").or_else(|| declarator.declared_name()) else {
                continue;
            };
            let is_field = node.kind() == "field_declaration";
            let start = if is_field { owner.span().start } else { name.span().start };
            let sort = self.sort_of_declarator(declarator, name, base.clone());
            self.variables.push(Variable {
                lacks_value: node.kind() == "local_variable_declaration"
                    && declarator.field("value").is_none(),
                is_function: FUNCTIONS.contains(&node.kind()),
                is_constant: words(&self.text[node.span().start..name.span().start])
                    .any(|word| word.starts_with("const") || word == "final"),
                known_from: if declarator.id() == node.id() { name } else { declarator }.span().end,
                is_field,
                ..Variable::new(name.text(), sort, name.span().start, start..owner.span().end)
            });
        }
        Some(())
    }

    fn sort_of_declarator(&self, declarator: Node<'_>, name: Node<'_>, base: Sort) -> Sort {
        if base == Sort::Unknown && declarator.kind().ends_with("declarator") {
            return declarator.field("value").map_or(base, |value| self.sort_of(value));
        }
        let within = name.ancestors().take_while(|outer| outer.kind().ends_with("declarator"));
        let of_c = within
            .filter(|outer| matches!(outer.kind(), "array_declarator" | "pointer_declarator"));
        let of_java =
            declarator.field("dimensions").map_or(0, |all| all.text().matches('[').count());
        (0..of_c.count() + of_java).fold(base, |sort, _| sort.listed())
    }

    fn index_of(&self, name: Node<'_>) -> Option<usize> {
        if is_a_label(name) {
            return None;
        }
        self.innermost(name.text(), name.span().start)
    }

    fn innermost(&self, name: &str, place: usize) -> Option<usize> {
        let is_meant = |(_, one): &(usize, &Variable<'_>)| {
            one.name == name && !one.is_function && one.scope.contains(&place)
        };
        let all = self.variables.iter().enumerate().filter(is_meant);
        all.min_by_key(|(_, one)| one.scope.len()).map(|(at, _)| at)
    }

    pub fn variable(&self, name: Node<'_>) -> Option<&Variable<'a>> {
        self.index_of(name).map(|at| &self.variables[at])
    }

    /// Whether the name is declared with a length in square brackets.
    pub fn is_an_array(&self, name: Node<'_>) -> bool {
        let rest = |one: &Variable<'_>| &self.text[one.declared_at + one.name.len()..];
        self.variable(name)
            .is_some_and(|one| !one.is_constant && rest(one).trim_start().starts_with('['))
    }

    pub fn has_final_field(&self, name: &str) -> bool {
        self.variables.iter().any(|one| one.is_field && one.is_constant && one.name == name)
    }

    pub fn has_function(&self, name: &str) -> bool {
        self.variables.iter().any(|one| one.is_function && one.name == name)
    }

    /// Whether a variable of this name is in scope at this node.
    pub fn has_variable_at(&self, name: &str, node: Node<'_>) -> bool {
        self.innermost(name, node.span().start).is_some()
    }

    /// The variable that this node reads or writes. In C, C++ and Java, a declaration does neither.
    pub fn used_by(&self, node: Node<'_>) -> Option<&Variable<'a>> {
        if node.kind() != "identifier" {
            return None;
        }
        self.variable(node).filter(|one| self.is_python() || one.declared_at != node.span().start)
    }

    /// The variables that could be named at this node, first those that are named nearest to it.
    pub fn neighbours(
        &self,
        node: Node<'_>,
        is_wanted: impl Fn(&Variable<'_>) -> bool,
    ) -> Vec<&'a str> {
        let (place, line) = (node.span().start, self.line_of(node));
        // In Python a function, or the next round of a loop, may use what is bound further down.
        let may_come_later = self.is_python()
            && node.ancestors().any(|outer| {
                matches!(
                    outer.kind(),
                    "function_definition" | "list_comprehension" | "generator_expression"
                )
            });
        let mut near = Vec::new();
        for (at, one) in self.variables.iter().enumerate() {
            let is_known = may_come_later || one.is_field || one.known_from <= place;
            let has_value = !one.lacks_value || one.lines.get(1).is_some_and(|&set| set < line);
            if is_known
                && !one.is_function
                && has_value
                && is_wanted(one)
                && one.name != "_"
                && one.scope.contains(&place)
                && self.innermost(one.name, place) == Some(at)
            {
                let distance = one.lines.iter().map(|other| other.abs_diff(line)).min();
                near.extend(distance.map(|distance| (distance, one.name)));
            }
        }
        near.sort_by_key(|(distance, _)| *distance);
        near.into_iter().map(|(_, name)| name).collect()
    }

    pub fn whole_numbers_near(&self, node: Node<'_>) -> Vec<&'a str> {
        self.neighbours(node, |one| one.sort == Sort::Whole)
    }

    /// The fields or the functions that the source declares with the same sort as this one.
    pub fn namesakes(&self, name: &str) -> Vec<&'a str> {
        let members = || self.variables.iter().filter(|one| one.is_field || one.is_function);
        let Some(own) = members().find(|one| one.name == name) else { return Vec::new() };
        let is_like = |one: &&Variable<'_>| {
            (one.is_function, &one.sort, one.scope.end)
                == (own.is_function, &own.sort, own.scope.end)
        };
        members()
            .filter(is_like)
            .map(|one| one.name)
            .filter(|&other| other != name && other != "main")
            .collect()
    }
}

impl<'a> Variable<'a> {
    fn new(name: &'a str, sort: Sort, declared_at: usize, scope: Range<usize>) -> Self {
        Self {
            lacks_value: false,
            is_constant: false,
            is_field: false,
            is_function: false,
            known_from: declared_at + 1,
            lines: Vec::new(),
            name,
            sort,
            declared_at,
            scope,
        }
    }
}
