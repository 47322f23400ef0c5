//! The promises that inputs of a layout often keep.

use super::guess::Guess;
use super::limits::Limits;
use super::outline::{Field, FieldKind, Line};
use crate::document::{Kind, VarId};

/// Fewer values than this keep a rule by chance too often for it to mean anything.
const EVIDENCE: usize = 3;
/// A string with more kinds of symbol than this is a text, and no map with a start and a goal.
const MOST_TERRAINS: usize = 7;

/// Each guess is a list of rules, the boldest first.
pub fn candidates(guess: &Guess, limits: &[Limits]) -> Vec<Vec<String>> {
    let mut guesses = Vec::new();
    for line in &guess.outline.lines {
        guesses.extend(of_pairs(guess, line, limits));
        for field in &line.fields {
            if line.fields.len() == 1 || field.run.is_some() || field.is_text() {
                guesses.extend(of_field(guess, field));
            }
        }
    }
    guesses
}

fn var_of(guess: &Guess, field: &Field) -> VarId {
    guess.layout.vars.iter().position(|var| var.name == field.name).unwrap_or(0)
}

fn values_seen(guess: &Guess, var: VarId) -> usize {
    guess.examples.iter().map(|example| example.columns[var].len()).sum()
}

fn of_field(guess: &Guess, field: &Field) -> Vec<Vec<String>> {
    let (name, var) = (&field.name, var_of(guess, field));
    let (hints, dimensions) = (&guess.layout.vars[var].hints, guess.outline.dimensions(name));
    let varies = guess
        .examples
        .iter()
        .any(|example| example.columns[var].windows(2).any(|pair| pair[0] != pair[1]));
    if values_seen(guess, var) < EVIDENCE || guess.layout.is_count(var) || !varies {
        return Vec::new();
    }
    match (&field.kind, &dimensions[..]) {
        (FieldKind::String(length), _) => {
            let mut whole = vec![format!("balanced {name}")];
            if length.is_none() {
                whole.extend([format!("number {name}"), format!("distinct words {name}")]);
                whole.retain(|rule| {
                    !rule.starts_with("number") || hints.symbols.len() > MOST_TERRAINS
                });
            }
            let is_map = dimensions.len() == 2 && hints.symbols.len() <= MOST_TERRAINS;
            let marks = hints.symbols.iter().map(|&symbol| char::from(symbol as u8));
            let marks =
                marks.filter(|mark| is_map && !mark.is_ascii_digit() && !".#'".contains(*mark));
            let counted =
                |mark| Vec::from([1, 2].map(|times| format!("count({name}, '{mark}') = {times}")));
            marks.map(counted).chain([whole]).collect()
        }
        _ if !hints.symbols.is_empty() => Vec::new(),
        (_, [_]) => vec![
            vec![format!("permutation {name}"), format!("distinct {name}")],
            vec![format!("sorted {name}"), format!("{name}[i] >= {name}[i+1]")],
        ],
        (_, [rows, columns]) => {
            let mut guesses =
                vec![vec![format!("permutation each {name}"), format!("distinct {name}[i][j]")]];
            if rows == columns {
                guesses.push(vec![format!("{name}[i][j] = {name}[j][i]")]);
                guesses.push(vec![format!("{name}[i][i] = 0")]);
            }
            guesses
        }
        _ => Vec::new(),
    }
}

/// Neighbours on a line may be ordered, or be an edge or a point.
fn of_pairs(guess: &Guess, line: &Line, limits: &[Limits]) -> Vec<Vec<String>> {
    let (layout, mut guesses) = (&guess.layout, Vec::new());
    let singles =
        line.fields.iter().filter(|field| field.run.is_none() && field.kind == FieldKind::Token);
    let mut numbers: Vec<VarId> = singles.map(|field| var_of(guess, field)).collect();
    numbers.retain(|&var| layout.vars[var].kind == Kind::Integer && !layout.is_count(var));
    for (at, pair) in numbers.windows(2).enumerate() {
        let [one, other] = [0, 1].map(|side| &layout.vars[pair[side]].name);
        let [bound, other_bound] = [0, 1].map(|side| limits[pair[side]].index_into);
        let mut as_rows = Vec::new();
        if let Some(count) = bound.filter(|_| layout.edges.contains(&(pair[0], pair[1]))) {
            let count = &layout.vars[count].name;
            let has_zero = pair.iter().any(|&var| layout.vars[var].hints.floor == 0);
            let vertices = if has_zero { format!("0..{count}-1") } else { format!("1..{count}") };
            let kinds = ["tree", "simple connected graph", "simple graph", "simple digraph"];
            as_rows.extend(kinds.map(|kind| format!("{kind} ({one},{other}) on {vertices}")));
        }
        if at == 0 {
            as_rows.push(format!("distinct ({one},{other})"));
        }
        if bound == other_bound && values_seen(guess, pair[0]) > 1 {
            guesses
                .push(["<", "<=", "!="].map(|relation| format!("{one} {relation} {other}")).into());
        }
        if !line.rows().is_empty() && line.keyword.is_none() {
            guesses.push(as_rows);
        }
    }
    guesses
}
