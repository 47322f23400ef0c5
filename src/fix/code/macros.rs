//! Contestants write `rep(i, n)` for a loop, which no grammar knows. With `if` in place of that name, it parses.

use crate::program::syntax::parts::{LIKE_C, code_only};
use crate::program::syntax::{Grammar, Syntax, words};

/// The macros that are the head of a loop, or that choose among such macros.
fn loop_macros<'a>(syntax: &Syntax<'a>) -> Vec<&'a str> {
    let mut loops = Vec::new();
    for (name, body) in syntax.directives.iter().filter_map(|one| one.definition()) {
        let body = code_only(&syntax.text[body], LIKE_C);
        let is_a_head = body.trim_end().ends_with(')') && !body.contains('{');
        let is_a_loop = |word: &str| word == "for" || loops.contains(&word);
        if is_a_head && words(&body).any(is_a_loop) {
            loops.push(name);
        }
    }
    loops
}

/// The text keeps its length, so a place in it is the same place in the source.
pub fn with_loops_as_ifs(text: &str, grammar: Grammar) -> String {
    let mut masked = text.to_owned();
    if !grammar.is_like_c() {
        return masked;
    }
    let syntax = Syntax::new(text, grammar);
    let (loops, code) = (loop_macros(&syntax), code_only(text, LIKE_C));
    for word in words(&code).filter(|word| loops.contains(word)) {
        let mut start = word.as_ptr().addr() - code.as_ptr().addr();
        let end = start + word.len();
        let is_in_directive = syntax.directives.iter().any(|one| one.span.contains(&start));
        // A name of one letter borrows the blank before it.
        if word.len() == 1 && text[..start].ends_with([' ', '\t']) {
            start -= 1;
        }
        if !is_in_directive && end - start >= 2 && code[end..].trim_start().starts_with('(') {
            masked.replace_range(start..end, &format!("{:1$}", "if", end - start));
        }
    }
    masked
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_uses_of_a_loops_head_become_ifs() {
        let head = "#define F(i, n) for (int i = 0; i < n; i++) // up\n#define rep(...) F(__VA_ARGS__)\n\
                    #define say(v) for (int x : v) { put(x); }\n";
        let text = format!("{head}rep(i, n) F (j, i) say(a); puts(\"rep(\");");
        let masked = format!("{head}if (i, n)if (j, i) say(a); puts(\"rep(\");");
        assert_eq!(with_loops_as_ifs(&text, Grammar::Cpp), masked);
    }
}
