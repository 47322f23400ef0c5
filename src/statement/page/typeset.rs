//! Typeset formulas back to TeX: from their source, their MathML, or else their layout.

use super::html::Element;
use super::re;

/// KaTeX raises every row by the height of a strut; the baseline is at about this many ems.
const BASELINE: f64 = 2.85;

/// `None` unless the element is a typeset formula.
pub fn formula(element: &Element) -> Option<String> {
    let is_typeset = ["math", "mjx-container"].contains(&element.name.as_str())
        || element.has_class("katex MathJax MathJax_CHTML MathJax_SVG");
    if !is_typeset {
        return None;
    }
    let is_source = |inner: &Element| {
        inner.attribute("encoding") == Some("application/x-tex") || inner.has_class("mjx-copytext")
    };
    let source = element.find(&is_source).map(|source| source.all_text().replace('$', ""));
    let attribute = element
        .attribute("data-mathml")
        .and_then(|text| Some(of_mathml(&Element::parse(text).ok()?)));
    let inline = element.find(&|inner| inner.name == "math").map(of_mathml);
    let mut readings = [source, attribute, inline].into_iter().flatten();
    Some(readings.find(|text| !text.trim().is_empty()).unwrap_or_else(|| {
        if element.name == "mjx-container" { of_glyphs(element) } else { of_layout(element) }
    }))
}

fn of_mathml(element: &Element) -> String {
    let parts: Vec<String> =
        element.children.iter().filter(|child| !child.name.is_empty()).map(of_mathml).collect();
    let is_code = element.attribute("mathvariant") == Some("monospace");
    match (element.name.as_str(), &parts[..]) {
        ("mi" | "mn" | "mo" | "mtext", _) if is_code => {
            format!("\\texttt{{{}}}", element.all_text())
        }
        ("mtext", _) => format!("\\text{{{}}}", element.all_text()),
        ("mi" | "mn" | "mo", []) => element.all_text(),
        ("mspace", _) => " ".to_owned(),
        ("msub" | "munder", [base, below]) => format!("{base}_{{{below}}}"),
        ("msup" | "mover", [base, above]) => format!("{base}^{{{above}}}"),
        ("msubsup" | "munderover", [base, below, above]) => {
            format!("{base}_{{{below}}}^{{{above}}}")
        }
        ("mfrac", [top, bottom]) => format!("\\frac{{{top}}}{{{bottom}}}"),
        ("msqrt" | "mroot", _) => format!("\\sqrt{{{}}}", parts.concat()),
        _ => parts.concat(),
    }
}

/// MathJax 3 draws each character by a class that has its code, and a copy has nothing else.
fn of_glyphs(element: &Element) -> String {
    let inside = |element: &Element| element.children.iter().map(of_glyphs).collect::<String>();
    let part = |name: &str| element.find(&|inner| inner.name == name);
    let text = |name: &str| part(name).map_or(String::new(), inside);
    let base = || element.children.first().map_or(String::new(), of_glyphs);
    let scripts = || element.children.last().map_or(&[][..], |script| &script.children[..]);
    let script = |script: Option<&Element>| script.map_or(String::new(), of_glyphs);
    match element.name.as_str() {
        "mjx-c" => {
            let code = re!(r"mjx-c([0-9A-F]+)").captures(element.attribute("class").unwrap_or(""));
            let code = code.and_then(|code| u32::from_str_radix(&code[1], 16).ok());
            String::from_iter(code.and_then(char::from_u32))
        }
        "mjx-mspace" => " ".to_owned(),
        "mjx-mi" | "mjx-mn" | "mjx-mo" | "mjx-mtext" if element.has_class("mjx-ty") => {
            format!("\\texttt{{{}}}", inside(element))
        }
        "mjx-mtext" => format!("\\text{{{}}}", inside(element)),
        "mjx-msub" => format!("{}_{{{}}}", base(), script(scripts().first())),
        "mjx-msup" => format!("{}^{{{}}}", base(), script(scripts().first())),
        "mjx-msubsup" | "mjx-munderover" if part("mjx-over").is_none() => {
            let [below, above] = [scripts().last(), scripts().first()].map(script);
            format!("{}_{{{below}}}^{{{above}}}", base())
        }
        "mjx-munderover" => {
            format!("{}_{{{}}}^{{{}}}", text("mjx-base"), text("mjx-under"), text("mjx-over"))
        }
        "mjx-mfrac" => format!("\\frac{{{}}}{{{}}}", text("mjx-num"), text("mjx-den")),
        "mjx-msqrt" | "mjx-mroot" => format!("\\sqrt{{{}}}", inside(element)),
        _ => element.text.clone() + &inside(element),
    }
}

/// The rows that KaTeX stacks, the lowest first, each with whether it is above the baseline.
fn rows(element: &Element) -> Vec<(bool, String)> {
    let stack = element.find(&|inner| inner.has_class("vlist"));
    let row = |row: &Element| {
        let style = row.attribute("style").unwrap_or("");
        let top =
            re!(r"\btop: ?-([\d.]+)em").captures(style).and_then(|top| top[1].parse::<f64>().ok());
        (top.is_some_and(|top| top > BASELINE), of_layout(row))
    };
    let rows = stack.into_iter().flat_map(|stack| &stack.children).map(row);
    rows.filter(|(_, text)| !text.is_empty()).collect()
}

fn of_layout(element: &Element) -> String {
    let inside = || {
        element.text.replace('\u{200b}', "")
            + &element.children.iter().map(of_layout).collect::<String>()
    };
    if element.has_class("mathtt texttt") {
        return format!("\\texttt{{{}}}", element.all_text());
    }
    if element.has_class("text") {
        return format!("\\text{{{}}}", inside());
    }
    if element.has_class("sqrt") {
        return format!("\\sqrt{{{}}}", inside());
    }
    if !element.has_class("msupsub mfrac op-limits") {
        return inside();
    }
    match &rows(element)[..] {
        [(_, bottom), (_, top)] if element.has_class("mfrac") => {
            format!("\\frac{{{top}}}{{{bottom}}}")
        }
        [(_, below), (_, sign), (_, above)] => format!("{sign}_{{{below}}}^{{{above}}}"),
        [(_, below), (_, sign)] if element.has_class("op-limits") => format!("{sign}_{{{below}}}"),
        scripts => {
            let script = |(is_above, text): &(bool, String)| {
                format!("{}{{{text}}}", if *is_above { '^' } else { '_' })
            };
            scripts.iter().map(script).collect()
        }
    }
}
