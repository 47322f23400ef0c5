//! The places of a C, C++ or Java source at which one of several texts can be chosen at run time.

use std::ops::Range;

use crate::fix::code::{Code, Sort, callee, condition, contains, is_block, is_field, is_loop};
use crate::program::constants;
use crate::program::edits::{self, Edit};
use crate::program::syntax::{Node, words};

/// `choice.h` keeps a mark for so many.
const MOST_SLOTS: usize = 60_000;
const STATEMENTS: [&str; 5] = [
    "expression_statement",
    "return_statement",
    "break_statement",
    "continue_statement",
    "if_statement",
];
const JAVA_NUMBERS: [&str; 7] = ["int", "long", "double", "float", "char", "short", "byte"];

pub enum Form {
    Statement,
    /// Each choice stands between these two texts, which give all of them one type.
    Expression(String, &'static str),
}

pub struct Slot {
    pub span: Range<usize>,
    pub form: Form,
}

/// Two texts to put around a span.
pub struct Wrapper {
    pub span: Range<usize>,
    pub before: String,
    pub after: String,
}

/// What a source needs in order to hold many edits.
#[derive(Default)]
pub struct Slots {
    /// They are in the order of their starts, and an outer one comes before those within it.
    pub all: Vec<Slot>,
    /// The ticks let Java's loops be stopped.
    pub ticks: Vec<Wrapper>,
    /// The entries keep the choice's arguments from `main`. In Java they make the choice, and end each method.
    pub entries: Vec<Wrapper>,
    /// What every copy of a piece of Java has in place of its own words.
    pub replacements: Vec<Edit>,
    /// Where the code that makes the choice can stand, in C and C++.
    pub first_place: usize,
}

impl Slots {
    pub fn of(code: &Code<'_>) -> Self {
        let mut slots = Self { first_place: edits::first_place(code.syntax), ..Self::default() };
        for node in code.syntax.root().descendants() {
            if code.is_java() {
                slots.prepare_java(node);
            } else {
                slots.hide_arguments(node);
            }
            if let Some(form) = form_of(code, node)
                && slots.all.len() < MOST_SLOTS
                && code.is_used(node.span())
                && node.ancestors().any(is_block)
                && !node.ancestors().any(is_constant)
            {
                slots.all.push(Slot { span: node.span(), form });
            }
        }
        slots
    }

    /// The smallest slot that holds the span.
    pub fn around(&self, span: &Range<usize>) -> Option<usize> {
        let started = self.all.partition_point(|slot| slot.span.start <= span.start);
        self.all[..started].iter().rposition(|slot| contains(&slot.span, span))
    }

    /// A `main` of C or C++ may take any argument for the name of its input.
    fn hide_arguments(&mut self, function: Node<'_>) -> Option<()> {
        let (body, head) = (function.field("body")?, function.field("declarator")?);
        let count = head.field("parameters")?.parts().first().copied()?;
        if head.field("declarator")?.text() == "main" && !count.text().contains("const") {
            let before = format!("{{ {} = 1; ", count.field("declarator")?.text());
            self.entries.push(Wrapper { span: body.span(), before, after: " }".to_owned() });
        }
        Some(())
    }

    fn prepare_java(&mut self, node: Node<'_>) -> Option<()> {
        if callee(node) == Some("exit") {
            self.replacements.push(Edit::new(0, node.field("object")?.span(), "StressChoice"));
        }
        let body = node.field("body")?;
        if is_loop(node) {
            let (before, after) = ("{ StressChoice.tick(); ".to_owned(), " }".to_owned());
            self.ticks.push(Wrapper { span: body.span(), before, after });
        }
        // One edit that can run off the end of a method would keep all of them from compiling.
        if node.kind() == "method_declaration" && node.field("type")?.text() != "void" {
            let (before, after) =
                ("{ if (true) ".to_owned(), " throw new java.lang.Error(); }".to_owned());
            self.entries.push(Wrapper { span: body.span(), before, after });
        }
        if node.kind() == "method_declaration" && node.field("name")?.text() == "main" {
            let parameters = node.field("parameters")?;
            let own = words(parameters.text()).last().unwrap_or("stressUnused");
            self.replacements.push(Edit::new(0, parameters.span(), "(String[] stressArguments)"));
            self.entries.push(Wrapper {
                span: body.span(),
                before: format!("{{ String[] {own} = StressChoice.choose(stressArguments); try "),
                after: " catch (StressChoice.Exit stressExit) { } }".to_owned(),
            });
        }
        Some(())
    }
}

/// Whether this may be worked out before any choice is made, by the compiler or as a class is loaded.
fn is_constant(node: Node<'_>) -> bool {
    let head = match node.kind() {
        "static_initializer" => return true,
        "function_definition" => node.text().split('(').next(),
        "declaration" => node.text().split(['=', '(', '{']).next(),
        _ => None,
    };
    let is_a_function = node.kind() == "function_definition";
    words(head.unwrap_or(""))
        .any(|word| word.starts_with("conste") || word == "static" && !is_a_function)
}

fn form_of(code: &Code<'_>, node: Node<'_>) -> Option<Form> {
    let parent = node.parent().filter(|_| !node.has_error())?;
    if STATEMENTS.contains(&node.kind()) || is_loop(node) || is_block(node) {
        let is_bound = ["labeled_statement", "switch_rule", "switch_statement"]
            .contains(&parent.kind())
            || node.kind() == "constructor_body";
        // In brackets, a macro's declarations would end too soon, and its statements would become one.
        let first =
            words(code.source(node)).next().filter(|_| node.kind() == "expression_statement");
        let is_several = |(name, body): (&str, Node<'_>)| {
            let declares = body.descendants().take(3).any(|part| part.kind() == "declaration");
            Some(name) == first && (declares || body.text().contains(';'))
        };
        return (!is_bound && !code.syntax.macros().any(is_several)).then_some(Form::Statement);
    }
    let is_its_test =
        |outer: &Node<'_>| condition(*outer).is_some_and(|test| test.id() == node.id());
    if let Some(owner) = node.ancestors().take(2).find(is_its_test) {
        let is_a_choice = is_loop(owner) || owner.kind() == "if_statement";
        let is_fixed = node.text() == "true"
            || code.is_loop_macro(owner)
            || owner.text().starts_with("if constexpr");
        let before = if code.is_java() { "(" } else { "!!(" };
        return (is_a_choice && !is_fixed).then(|| Form::Expression(before.to_owned(), ")"));
    }
    if is_field(node, "value") && matches!(parent.kind(), "init_declarator" | "variable_declarator")
    {
        return form_of_initial_value(code, node, parent);
    }
    None
}

fn form_of_initial_value(code: &Code<'_>, value: Node<'_>, declarator: Node<'_>) -> Option<Form> {
    let name = declarator.field("name").or(declarator.field("declarator"))?;
    let declaration = declarator.parent()?;
    let (own_type, head) = (declaration.field("type")?.text(), words(declaration.text()).next());
    let is_a_constant =
        matches!(head, Some("const" | "final")) && !constants::of(value.text()).is_empty();
    let is_a_list =
        ["initializer_list", "argument_list", "array_initializer"].contains(&value.kind());
    if name.kind() != "identifier"
        || is_a_constant
        || is_a_list
        || value.kind() == "lambda_expression"
    {
        return None;
    }
    let is_plain = matches!(code.sort_of(name), Sort::Whole | Sort::Real | Sort::Char);
    Some(match code.is_java() {
        // An array's element is converted as the variable would be, and an error then names this choice.
        true if is_plain && JAVA_NUMBERS.contains(&own_type) => {
            Form::Expression(format!("new {own_type}[] {{"), "}[0]")
        }
        false if is_plain && own_type != "auto" => Form::Expression(format!("({own_type})("), ")"),
        _ if own_type == "var" || own_type == "auto" => return None,
        _ => Form::Expression("(".to_owned(), ")"),
    })
}
