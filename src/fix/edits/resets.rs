//! Edits that start a counter, an array or a container afresh, in each round of a loop or in each call.

use super::{Kind, Proposer};
use crate::fix::code::{Sort, assignment, callee, is_block};
use crate::program::edits::Edit;
use crate::program::syntax::{Grammar, Node};

const MOST_RESET: usize = 6;
const ADDING: [&str; 9] =
    ["push_back", "emplace_back", "pb", "insert", "emplace", "push", "add", "put", "append"];

/// A variable that a body stores to or adds to.
struct Filled<'a> {
    name: Node<'a>,
    /// How many indices follow the name.
    depth: usize,
    /// The method that adds to it, if one does.
    method: Option<&'a str>,
}

fn filled_by(node: Node<'_>) -> Option<Filled<'_>> {
    let method = callee(node).filter(|name| ADDING.contains(name));
    let mut name = match (assignment(node), method) {
        (Some((target, ..)), _) => target,
        (None, Some(_)) => {
            node.field("object").or_else(|| node.field("function")?.parts().first().copied())?
        }
        (None, None) if node.kind() == "update_expression" => node.parts().pop()?,
        (None, None) => return None,
    };
    let mut depth = 0;
    while matches!(name.kind(), "subscript" | "subscript_expression" | "array_access") {
        (name, depth) = (*name.parts().first()?, depth + 1);
    }
    Some(Filled { name, depth, method })
}

impl Proposer<'_> {
    pub(super) fn with_resets(&mut self, whole: Node<'_>) -> Option<()> {
        let code = self.code;
        let is_a_function = matches!(whole.kind(), "function_definition" | "method_declaration");
        if !is_a_function && !code.is_any_loop(whole) {
            return None;
        }
        let body = whole.field("body").or(whole.field("consequence")).filter(|it| is_block(*it))?;
        let first = *body.parts().first()?;
        if code.is_python() && first.kind() != "expression_statement" {
            return None;
        }
        let filled = Vec::from_iter(body.descendants().filter_map(filled_by));
        let outer = code.neighbours(whole, |variable| !variable.is_constant);
        let of_outer = |name: &str| filled.iter().find(|it| it.name.text() == name);
        for filled in outer.into_iter().filter_map(of_outer).take(MOST_RESET) {
            for (reset, fit) in self.resets_of(filled) {
                let start = if code.is_python() { first } else { body }.span().start;
                let edit = match code.is_python() {
                    true => Edit::new(0, start..start, format!("{reset}; ")),
                    false => Edit::new(0, start..start + 1, format!("{{ {reset};")),
                };
                let fit = if is_a_function { fit / 3.0 } else { fit };
                self.add_reaching(body.span(), Kind::Reset, fit, edit);
            }
        }
        Some(())
    }

    fn resets_of(&self, &Filled { name, depth, method }: &Filled<'_>) -> Vec<(String, f64)> {
        let (code, own) = (self.code, name.text());
        let (sort, equals) = (code.sort_of(name), code.spaced(name, "="));
        let holds_truths = sort == Sort::Truth.listed();
        let cleared = format!("{own}.clear()");
        let resets = match (depth, method, code.grammar()) {
            (0, None, _) if sort == Sort::Whole => {
                return vec![(format!("{own}{equals}0"), 1.5), (format!("{own}{equals}1"), 0.5)];
            }
            (0, None, _) => Vec::new(),
            (0, Some("push"), Grammar::Cpp) => vec![format!("{own}{equals}{{}}")],
            (0, Some(_), _) => vec![cleared],
            (1, Some(_), Grammar::Cpp) => vec![format!("for (auto &each : {own}) each.clear()")],
            (_, Some(_), _) => Vec::new(),
            (_, None, Grammar::Cpp) if matches!(sort, Sort::Named(_)) => vec![cleared],
            (_, None, Grammar::C | Grammar::Cpp) if code.is_an_array(name) => {
                vec![format!("memset({own}, 0, sizeof {own})")]
            }
            (1, None, Grammar::Cpp) => vec![format!("{own}.assign({own}.size(), {{}})")],
            (1, None, Grammar::Java) => {
                vec![format!(
                    "java.util.Arrays.fill({own}, {})",
                    if holds_truths { "false" } else { "0" }
                )]
            }
            (1, None, Grammar::Python) => vec![cleared, format!("{own}[:] = [0] * len({own})")],
            (_, None, _) => Vec::new(),
        };
        resets.into_iter().map(|reset| (reset, 1.0)).collect()
    }
}
