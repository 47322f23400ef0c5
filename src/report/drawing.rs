//! A picture in the terminal. Colour only repeats what the characters already say.

use std::collections::HashMap;
use std::fmt::Write;

use anstyle::{AnsiColor, Style};

use crate::grid::Cell;
use crate::grid::picture::{Paint, Picture, Travel};

const ROUTE: Style = AnsiColor::Green.on_default().bold();
const MARKER: Style = AnsiColor::Magenta.on_default().bold();

fn style(paint: Paint) -> Style {
    match paint {
        Paint::Open => Style::new(),
        Paint::Wall => Style::new().dimmed(),
        Paint::Cleared => AnsiColor::Yellow.on_default(),
        Paint::Danger => AnsiColor::Red.on_default(),
        Paint::Reached => AnsiColor::Cyan.on_default(),
    }
}

fn arrow(from: Cell, to: Cell) -> char {
    use std::cmp::Ordering::{Greater, Less};
    match (to.0.cmp(&from.0), to.1.cmp(&from.1)) {
        (Less, _) => '^',
        (Greater, _) => 'v',
        (_, Less) => '<',
        _ => '>',
    }
}

fn place((row, column): Cell) -> String {
    format!("({}, {})", row + 1, column + 1)
}

/// What the route writes on each of its cells.
fn route_marks(picture: &Picture) -> HashMap<Cell, String> {
    let mut marks = HashMap::<Cell, String>::new();
    for (at, pair) in picture.route.windows(2).enumerate() {
        match picture.travel {
            Travel::Steps => marks.entry(pair[0]).or_default().push(arrow(pair[0], pair[1])),
            Travel::Jumps { free } => {
                let star = if free == Some(at + 1) { "*" } else { "" };
                _ = write!(marks.entry(pair[1]).or_default(), "[{}{star}]", at + 1);
            }
        }
    }
    marks
}

pub fn render(picture: &Picture) -> String {
    let marks = route_marks(picture);
    let cell_text = |cell: Cell| {
        let tile = picture.tiles[cell];
        let marker = picture
            .markers
            .iter()
            .filter(|marker| marker.0 == cell)
            .map(|marker| marker.1)
            .collect::<String>();
        let mark = marks
            .get(&cell)
            .filter(|_| marker.is_empty() || picture.travel != Travel::Steps)
            .map_or("", String::as_str);
        let is_covered = tile.paint == Paint::Open
            && (!marker.is_empty() || !mark.is_empty() || tile.number.is_some());
        let symbol = tile.symbol.filter(|_| !is_covered).map_or(String::new(), String::from);
        let number = tile.number.map_or(String::new(), |number| number.to_string());
        [(MARKER, marker), (style(tile.paint), symbol + &number), (ROUTE, mark.to_owned())]
    };
    let width_of =
        |parts: &[(Style, String)]| parts.iter().map(|(_, text)| text.len()).sum::<usize>();
    let mut widths = vec![0; picture.tiles.columns];
    for cell in picture.tiles.positions() {
        widths[cell.1] = widths[cell.1].max(width_of(&cell_text(cell)));
    }
    let mut text = format!("{}\n\n", picture.headline);
    for cell in picture.tiles.positions() {
        let parts = cell_text(cell);
        _ = write!(
            text,
            "{:1$}",
            "",
            widths[cell.1] - width_of(&parts) + if cell.1 == 0 { 2 } else { 1 }
        );
        for (style, part) in parts.iter().filter(|(_, part)| !part.is_empty()) {
            _ = write!(text, "{style}{part}{style:#}");
        }
        text += if cell.1 + 1 == picture.tiles.columns { "\n" } else { "" };
    }
    text + "\n" + &legend(picture) + &steps(picture)
}

fn legend(picture: &Picture) -> String {
    let entry = |style: Style, symbol: &dyn std::fmt::Display, meaning: &str| {
        format!("{style}{symbol}{style:#} {meaning}")
    };
    let markers = picture.markers.iter().map(|(_, symbol, meaning)| entry(MARKER, symbol, meaning));
    let paints = picture.legend.iter().filter(|(_, symbol, _)| *symbol != ' ');
    let route = match picture.travel {
        _ if picture.route.len() < 2 => None,
        Travel::Steps => Some(entry(ROUTE, &"> v < ^", "the route")),
        Travel::Jumps { .. } => {
            Some(entry(ROUTE, &"[k]", "where jump k lands, with * if it is the free one"))
        }
    };
    let entries: Vec<String> = markers
        .chain(paints.map(|(paint, symbol, meaning)| entry(style(*paint), symbol, meaning)))
        .chain(route)
        .collect();
    let numbers =
        picture.numbers_mean.map_or(String::new(), |meaning| format!("  numbers: {meaning}\n"));
    format!("  {}\n{numbers}", entries.join("   "))
}

fn steps(picture: &Picture) -> String {
    let mut text = String::new();
    for (at, &(corner, side)) in picture.blasts.iter().enumerate() {
        _ = writeln!(
            text,
            "  blast {}: {} to {}",
            at + 1,
            place(corner),
            place((corner.0 + side - 1, corner.1 + side - 1))
        );
    }
    if let Travel::Jumps { free } = picture.travel {
        for (at, pair) in picture.route.windows(2).enumerate() {
            let note = if free == Some(at + 1) { ", the free jump" } else { "" };
            _ = writeln!(text, "  jump {}: {} to {}{note}", at + 1, place(pair[0]), place(pair[1]));
        }
    }
    text
}
