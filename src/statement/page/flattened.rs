//! Gives back the subscripts and powers that a copy has flattened: `ai≤109` was `a_i≤10^9`.

use std::collections::HashSet;

use regex_lite::Captures;

use super::{Line, Sections, Style, re};

/// Two letters that are a word, unless they stand in a formula.
const WORDS: &str = "am an as at be by do go he if in is it me my no of on or so to up us we";
/// These are likelier to be meant as they stand than as a power of two.
const ROUND: [&str; 5] = ["225", "240", "250", "255", "256"];

/// In `ai<ai+1`, an `ai` within this many bytes shows that the `+1` is in the subscript.
const NEARBY: usize = 20;

struct Letters {
    /// Those that have a subscript somewhere, as the `a` of `a1` or `ai` has.
    indexed: HashSet<String>,
    /// Those that stand by themselves beside a relation.
    single: HashSet<String>,
    /// Whether anything but the number itself shows that powers were lost.
    is_plainly_flat: bool,
}

pub fn restore(sections: &mut Sections) {
    let prose = |lines: &[Line]| lines.iter().map(|line| line.text() + "\n").collect::<String>();
    let (described, story) =
        (prose(&sections.input) + &prose(&sections.constraints), prose(&sections.story));
    let has_lost_subscripts =
        re!(r"\b[A-Za-z]1 ?,? ?([A-Za-z]2|…)|[≤<] ?[A-Za-z]i ?[≤<,]").is_match(&described);
    let all = format!("{described}{story}");
    if !has_lost_subscripts && (all.contains('^') || sections.is_typeset) {
        return;
    }
    let letters = |regex: &regex_lite::Regex| {
        regex.captures_iter(&all).map(|found| found[1].to_owned()).collect()
    };
    let letters = Letters {
        indexed: letters(re!(r"\b([A-Za-z])(?:[01]|[ij]\b)")),
        single: letters(re!(r"[≤<,(] ?([A-Za-z])\b")),
        is_plainly_flat: has_lost_subscripts
            || sections.has_marks
            || re!(r"\d ?[×*] ?10\d\b").is_match(&all),
    };
    let keeps_powers = described.contains('^');
    for line in sections.parts_mut().into_iter().flatten() {
        for piece in line.pieces.iter_mut().filter(|piece| piece.style != Style::Code) {
            let is_formula = piece.style == Style::Formula;
            piece.text = letters.subscripts(&piece.text, is_formula, &mut line.guess);
            if !keeps_powers {
                piece.text = letters.powers(&piece.text, is_formula, &mut line.guess);
            }
        }
    }
}

impl Letters {
    fn subscripts(&self, text: &str, is_formula: bool, guess: &mut Option<String>) -> String {
        let element =
            re!(r"\b([A-Za-z])([A-Za-z]|2[nm]|\d+|i[jnm1-9])(,(?:[ijnm]|\d)\b)?([-+]\d\b)?\b");
        let restored = |found: &Captures<'_>| {
            let (whole, name, index) = (&found[0], &found[1], &found[2]);
            let [second, step] =
                [3, 4].map(|group| found.get(group).map_or("", |part| part.as_str()));
            let before = text[..found.get(0).map_or(0, |whole| whole.start())].trim_end();
            let ends_a_run =
                before.trim_end_matches([',', '<', '≤', '>', '≥', '+', '|', ' ']).ends_with('…');
            let is_in_formula = is_formula || ends_a_run || before.ends_with(['≤', '<']);
            let is_word = WORDS.split(' ').any(|word| whole.to_lowercase().starts_with(word));
            if whole == "min"
                || is_word && !is_in_formula
                || before.ends_with(['\\', '_', '{', '-', '\'']) && !is_in_formula
            {
                return whole.to_owned();
            }
            if !self.indexed.contains(name) && self.single.contains(name) {
                if self.single.contains(index) {
                    return whole.to_owned();
                }
                if index == "2" && before.ends_with(['≤', '<']) {
                    *guess = Some(format!("{whole} is read as {name}^2, but may be {name}/2"));
                    return format!("{name}^2{second}{step}");
                }
            }
            if !self.indexed.contains(name) && !is_formula || index.len() > 1 && is_word {
                return whole.to_owned();
            }
            let is_repeated = index == "i"
                && before[before.ceil_char_boundary(before.len().saturating_sub(NEARBY))..]
                    .contains(&format!("{name}i"));
            if step.is_empty() || ends_a_run || is_repeated {
                return format!("{name}_{{{index}{second}{step}}}");
            }
            *guess = Some(format!("the {step} of {whole} may be part of the subscript"));
            format!("{name}_{{{index}{second}}}{step}")
        };
        let text = element.replace_all(text, restored);
        let text = re!(r"\b([a-z]{3,5})([ij])\b([,≤<]|$)")
            .replace_all(&text, if is_formula { "${1}_$2$3" } else { "$0" });
        re!(r"\b([A-Za-z]×?\([A-Za-z][-+]1\))2\b").replace_all(&text, "\\frac{$1}{2}").into_owned()
    }

    fn powers(&self, text: &str, is_formula: bool, guess: &mut Option<String>) -> String {
        let number = re!(
            r"([≤<×*=-] ?|(?:exceed|most|than) |\b)(10|2)([1-9]\d{0,5}|[a-z])\b(-1\b|[,. ]\d{3}\b)?"
        );
        let restored = |found: &Captures<'_>| {
            let (sign, base, power) = (found[1].trim(), &found[2], &found[3]);
            let rest = found.get(4).map_or("", |rest| rest.as_str());
            let (number, exponent) = (format!("{base}{power}"), power.parse::<u32>().unwrap_or(0));
            let is_limit = !sign.is_empty() || is_formula || self.is_plainly_flat;
            let (is_power, is_sure) = match (base, exponent) {
                _ if !is_limit || rest.len() > 2 => (false, true),
                ("10", 2..=18) => {
                    (exponent > 3 || self.is_plainly_flat, self.is_plainly_flat || exponent <= 3)
                }
                ("10", 50 | 100 | 1000 | 10_000 | 100_000) => (false, false),
                _ if !self.is_plainly_flat => (false, true),
                ("2", 10..=64) if sign == "<" || sign == "-" || rest == "-1" => (true, true),
                ("2", 10..=64) => (false, sign != "≤" || ROUND.contains(&number.as_str())),
                // In `x<2k`, a strict limit tells of a power.
                (_, 0) => (false, sign != "<"),
                _ => (false, true),
            };
            let raised = format!("{base}^{{{power}}}");
            if !is_sure {
                let [taken, other] = if is_power { [&raised, &number] } else { [&number, &raised] };
                *guess = Some(
                    format!("{number} is read as {taken}, but may be {other}")
                        .replace(['{', '}'], ""),
                );
            }
            format!("{}{}{rest}", &found[1], if is_power { raised } else { number })
        };
        number.replace_all(text, restored).into_owned()
    }
}
