//! The LaTeX commands that statements use, and the plain text that each stands for.

#[rustfmt::skip]
const COMMANDS: &[(&str, &str)] = &[
    ("le leq leqq leqslant", "≤"), ("ge geq geqq geqslant", "≥"), ("ne neq", "≠"), ("lt", "<"), ("gt", ">"),
    ("times cdot ast", "×"), ("div", "/"), ("bmod mod %", "%"), ("dots ldots cdots dotsc dotsb", "…"), ("vdots", "⋮"),
    ("{ lbrace", "{"), ("} rbrace", "}"), ("vert lvert rvert mid |", "|"), ("_", "_"), ("#", "#"),
    ("lfloor", "floor("), ("lceil", "ceil("), ("rfloor rceil", ")"), ("sum Sigma", "∑"), ("frac dfrac tfrac", "⅟"),
    ("min", "min"), ("max", "max"), ("gcd", "gcd"), ("in", "in"), ("lor vee", "or"), ("land wedge", "and"), ("ell", "l"),
    (", ; : ! ( ) [ ] \\ quad qquad space enspace left right big Big bigl bigr Bigl Bigr displaystyle textstyle limits", ""),
    ("mathrm mathit mathtt mathbf mathsf text textrm textit texttt textbf operatorname rm it tt bf", ""),
];

/// The command that `text` starts with, backslash included, and its meaning if it is known.
pub fn command(text: &str) -> Option<(&str, Option<&'static str>)> {
    let rest = text.strip_prefix('\\')?;
    let letters = rest.bytes().take_while(u8::is_ascii_alphabetic).count();
    let name = &rest[..rest.ceil_char_boundary(letters.max(1))];
    let known = COMMANDS.iter().find(|(names, _)| names.split(' ').any(|known| known == name));
    let meaning = known.map(|&(_, meaning)| meaning).or(name.trim().is_empty().then_some(""));
    Some((&text[..=name.len()], meaning))
}
