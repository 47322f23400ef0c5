//! The parts of a source that name a file or a command, which an edit could turn to harm.

use std::ops::Range;

use crate::fix::code::{Code, assignment};
use crate::program::syntax::{Node, words};

const OUTSIDE: &str = "system popen open fopen freopen unlink rename rmdir exec execl execv execlp execvp \
    ofstream fstream filesystem shutil subprocess os Path Paths PrintStream PrintWriter RandomAccessFile ProcessBuilder";
/// These calls take a descriptor and the program's own data.
const ON_A_DESCRIPTOR: [&str; 2] = ["os.read", "os.write"];

/// How the calls start that run a command or delete a file.
const HARMFUL: &str = "system popen unlink rmdir rename remove execl execv os.system os.popen os.remove \
    os.unlink os.rmdir os.rename os.exec os.spawn shutil. subprocess. filesystem::re fs::re Files.delete Files.move";
const HARMFUL_IN_JAVA: [&str; 2] = ["ProcessBuilder", "getRuntime().exec"];

/// What stands before these arguments, unless they are of something that the source declares.
fn head_of<'a>(code: &Code<'_>, arguments: Node<'a>) -> Option<&'a str> {
    let mut call = arguments.parent().filter(|_| arguments.kind() == "argument_list")?;
    // A stream of C++ is opened by its declaration.
    if call.kind() == "init_declarator" {
        call = call.parent()?;
    }
    let head = call.text().get(..arguments.span().start - call.span().start)?;
    let head = head.trim_start_matches("std::").trim_end();
    // A namespace is never a variable, though both may have one name.
    let is_on_a_variable = !head.contains("::")
        && words(head).next().is_some_and(|first| code.has_variable_at(first, call));
    let is_own = is_on_a_variable || code.has_function(head);
    (!is_own || head.ends_with(".open")).then_some(head)
}

/// Whether the node is the arguments of a call that takes a path or a command.
fn reaches_outside(code: &Code<'_>, arguments: Node<'_>) -> bool {
    let Some(head) = head_of(code, arguments) else { return false };
    let last_call = head.rsplit(')').next().unwrap_or(head);
    let is_outside = |word: &str| {
        OUTSIDE.split_whitespace().any(|name| name == word) || word.starts_with("File")
    };
    !ON_A_DESCRIPTOR.contains(&head) && words(last_call).any(is_outside)
        || is_harmful(code, arguments)
}

fn is_harmful(code: &Code<'_>, arguments: Node<'_>) -> bool {
    let Some(head) = head_of(code, arguments) else { return false };
    let is_named = |name: &str| match name.contains(['.', ':']) || name.starts_with("exec") {
        true => head.starts_with(name),
        false => head == name,
    };
    // With more arguments, `remove` is the library's algorithm.
    let is_an_algorithm = head == "remove" && arguments.parts().len() > 1;
    HARMFUL.split_whitespace().any(is_named) && !is_an_algorithm
        || HARMFUL_IN_JAVA.iter().any(|name| head.ends_with(name))
}

/// The first line that runs a command or deletes a file which it has worked out. Any edit could change that.
pub fn unsafe_line(code: &Code<'_>) -> Option<usize> {
    let has_a_name =
        |arguments: Node<'_>| arguments.descendants().any(|part| part.kind() == "identifier");
    let is_unsafe =
        |node: &Node<'_>| is_harmful(code, *node) && has_a_name(*node) && code.is_used(node.span());
    code.syntax.nodes().find(is_unsafe).map(|node| code.line_of(node))
}

/// Whether the statement makes such a call, and stores nothing.
pub fn is_such_a_call(code: &Code<'_>, statement: Node<'_>) -> bool {
    statement.descendants().any(|part| reaches_outside(code, part))
        && statement.descendants().all(|part| target_of(part).is_none())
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
    let mut found = Vec::from_iter(code.syntax.nodes().filter(|node| reaches_outside(code, *node)));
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
