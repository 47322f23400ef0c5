//! The parts of a source that name a file or a command, which an edit could turn to harm.

use std::ops::Range;

use crate::fix::code::{Code, assignment};
use crate::program::syntax::{Node, words};

const OUTSIDE: &str = "system popen open fopen freopen unlink rename rmdir exec execl execv execlp execvp \
    ofstream fstream filesystem shutil subprocess os Path Paths PrintStream PrintWriter RandomAccessFile ProcessBuilder";
/// These calls take a descriptor and the program's own data.
const ON_A_DESCRIPTOR: [&str; 2] = ["os.read", "os.write"];

/// Whether the node is the arguments of a call that takes a path or a command.
fn reaches_outside(arguments: Node<'_>) -> bool {
    let Some(mut call) = arguments.parent().filter(|_| arguments.kind() == "argument_list") else {
        return false;
    };
    // A stream of C++ is opened by its declaration.
    if call.kind() == "init_declarator" {
        call = call.parent().unwrap_or(call);
    }
    let head = call.text().get(..arguments.span().start - call.span().start).unwrap_or("");
    let last_call = head.rsplit(')').next().unwrap_or(head);
    let is_outside = |word: &str| {
        OUTSIDE.split_whitespace().any(|name| name == word) || word.starts_with("File")
    };
    !ON_A_DESCRIPTOR.contains(&head) && words(last_call).any(is_outside)
        || head.trim_start_matches("std::") == "remove"
}

pub fn has_such_a_call(statement: Node<'_>) -> bool {
    statement.descendants().any(reaches_outside)
}

/// The name that the node stores a value under, if it does.
fn target_of(node: Node<'_>) -> Option<Node<'_>> {
    let target = match assignment(node) {
        Some((target, ..)) => target,
        None if node.kind().ends_with("declarator") && node.field("value").is_some() => {
            node.field("name").or(node.field("declarator"))?
        }
        None => return None,
    };
    target.descendants().find(|part| part.kind() == "identifier")
}

/// The arguments of such calls, and whatever gives a value to a name in them, however many names lie between.
pub fn spans(code: &Code<'_>) -> Vec<Range<usize>> {
    let mut found = Vec::from_iter(code.syntax.nodes().filter(|node| reaches_outside(*node)));
    let store = |node| Some((code.variable(target_of(node)?)?, node));
    let mut stores = Vec::from_iter(code.syntax.nodes().filter_map(store));
    let mut macros = Vec::from_iter(code.syntax.macros());
    let mut followed = 0;
    while let Some(&part) = found.get(followed) {
        for name in part.descendants().filter(|name| name.kind() == "identifier") {
            let named = code.variable(name);
            let of_variable = stores.extract_if(.., |(variable, _)| {
                named.is_some_and(|it| std::ptr::eq(it, *variable))
            });
            found.extend(of_variable.map(|(_, store)| store));
            found.extend(
                macros.extract_if(.., |(own, _)| *own == name.text()).map(|(_, body)| body),
            );
        }
        followed += 1;
    }
    found.into_iter().map(Node::span).collect()
}
