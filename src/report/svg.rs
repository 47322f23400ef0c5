//! A picture as SVG. The canvas has about the same size for every grid, so the legend and the
//! markers stay legible; cells are merged into runs, so the file stays small.

use std::fmt::Write;

use crate::grid::Cell;
use crate::grid::picture::{Paint, Picture, Travel};

const CANVAS: f64 = 1_000.0;
const LARGEST_CELL: f64 = 56.0;
/// Cells smaller than this get no text and no grid lines.
const LEGIBLE_CELL: f64 = 18.0;
const MARGIN: f64 = 24.0;
const LINE: f64 = 24.0;
const NARROWEST: f64 = 600.0;
/// A generous width for one character of the headline.
const CHARACTER: f64 = 8.6;
/// With more jumps or blasts than this, only some are numbered.
const MOST_LABELS: usize = 40;

const INK: &str = "#1f2933";
const ROUTE: &str = "#0b7a3b";
const FREE_JUMP: &str = "#b5179e";
const BLAST: &str = "#d9480f";

fn colour(paint: Paint) -> &'static str {
    match paint {
        Paint::Open => "#f1f5f9",
        Paint::Wall => "#55606e",
        Paint::Cleared => "#ffd8a8",
        Paint::Danger => "#ffc9c9",
        Paint::Reached => "#a5d8ff",
    }
}

struct Canvas<'a> {
    picture: &'a Picture,
    body: String,
    cell: f64,
    top: f64,
}

pub fn render(picture: &Picture) -> String {
    let (rows, columns) = (picture.tiles.rows as f64, picture.tiles.columns as f64);
    let cell = (CANVAS / rows.max(columns)).ceil().min(LARGEST_CELL);
    let width = (cell * columns).max(NARROWEST) + 2.0 * MARGIN;
    let mut canvas = Canvas { picture, body: String::new(), cell, top: MARGIN };
    for line in wrapped(&picture.headline, ((width - 2.0 * MARGIN) / CHARACTER) as usize) {
        canvas.text((MARGIN, canvas.top + 6.0), 15.0, &line, "font-weight=\"bold\"");
        canvas.top += LINE;
    }
    let legend_end = canvas.legend(width);
    canvas.top = legend_end + LINE / 2.0;
    canvas.tiles();
    canvas.blasts();
    canvas.route();
    canvas.numbers();
    for &(cell, symbol, _) in &picture.markers {
        let offset = if canvas.cell >= LEGIBLE_CELL && picture.numbers_mean.is_some() {
            -0.27 * canvas.cell
        } else {
            0.0
        };
        let (x, y) = canvas.centre(cell);
        canvas.badge((x + offset, y + offset), &symbol.to_string(), INK);
    }
    let height = canvas.top + cell * rows + MARGIN;
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
         font-family=\"sans-serif\" fill=\"{INK}\">\n<title>{}</title>\n<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n{}</svg>\n",
        escaped(&picture.headline),
        canvas.body
    )
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

fn wrapped(text: &str, columns: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < columns => *line += &format!(" {word}"),
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}

impl Canvas<'_> {
    fn centre(&self, (row, column): Cell) -> (f64, f64) {
        (MARGIN + (column as f64 + 0.5) * self.cell, self.top + (row as f64 + 0.5) * self.cell)
    }

    /// `y` is the middle of the line.
    fn text(&mut self, (x, y): (f64, f64), size: f64, text: &str, attributes: &str) {
        _ = writeln!(
            self.body,
            "<text x=\"{x:.1}\" y=\"{:.1}\" font-size=\"{size:.1}\" {attributes}>{}</text>",
            y + size * 0.35,
            escaped(text)
        );
    }

    fn badge(&mut self, (x, y): (f64, f64), label: &str, fill: &str) {
        let half = 10f64.max(3.0 + 3.8 * label.len() as f64);
        _ = writeln!(
            self.body,
            "<rect x=\"{:.1}\" y=\"{:.1}\" width=\"{:.1}\" height=\"20\" rx=\"10\" fill=\"{fill}\" stroke=\"white\"/>",
            x - half,
            y - 10.0,
            2.0 * half
        );
        self.text(
            (x, y),
            12.0,
            label,
            "text-anchor=\"middle\" fill=\"white\" font-weight=\"bold\"",
        );
    }

    /// Returns where it ends.
    fn legend(&mut self, width: f64) -> f64 {
        enum Key {
            Badge(char),
            Swatch(&'static str, &'static str),
            Stroke(&'static str),
        }
        let picture = self.picture;
        let mut keys: Vec<(Key, &str)> = picture
            .markers
            .iter()
            .map(|&(_, symbol, meaning)| (Key::Badge(symbol), meaning))
            .collect();
        keys.extend(
            picture
                .legend
                .iter()
                .map(|&(paint, _, meaning)| (Key::Swatch(colour(paint), "#9aa5b1"), meaning)),
        );
        keys.extend(
            (!picture.blasts.is_empty()).then_some((Key::Swatch("none", BLAST), "a blast")),
        );
        keys.extend((picture.route.len() > 1).then_some((Key::Stroke(ROUTE), "the route")));
        keys.extend(
            matches!(picture.travel, Travel::Jumps { free: Some(_) })
                .then_some((Key::Stroke(FREE_JUMP), "the free jump")),
        );
        let (mut x, mut y) = (MARGIN, self.top + 10.0);
        for (key, meaning) in keys {
            let needed = 44.0 + 7.2 * meaning.len() as f64;
            if x + needed > width {
                (x, y) = (MARGIN, y + LINE);
            }
            match key {
                Key::Badge(symbol) => self.badge((x + 10.0, y), &symbol.to_string(), INK),
                Key::Swatch(fill, edge) => {
                    _ = writeln!(
                        self.body,
                        "<rect x=\"{:.1}\" y=\"{}\" width=\"16\" height=\"16\" fill=\"{fill}\" stroke=\"{edge}\"/>",
                        x + 2.0,
                        y - 8.0
                    );
                }
                Key::Stroke(ink) => {
                    _ = writeln!(
                        self.body,
                        "<path d=\"M{x:.1} {y}h20\" stroke=\"{ink}\" stroke-width=\"3\"/>"
                    )
                }
            }
            self.text((x + 26.0, y), 13.0, meaning, "");
            x += needed;
        }
        if let Some(meaning) = picture.numbers_mean.filter(|_| self.cell >= LEGIBLE_CELL) {
            y += LINE;
            self.text((MARGIN, y), 13.0, &format!("Numbers: {meaning}"), "");
        }
        y + LINE / 2.0
    }

    /// One path for each paint, in which a run of cells is a thick line.
    fn tiles(&mut self) {
        let (tiles, cell, top) = (&self.picture.tiles, self.cell, self.top);
        let (rows, columns) = (tiles.rows, tiles.columns);
        _ = writeln!(
            self.body,
            "<g transform=\"translate({MARGIN} {top}) scale({cell})\" fill=\"none\" shape-rendering=\"crispEdges\">"
        );
        _ = writeln!(
            self.body,
            "<rect width=\"{columns}\" height=\"{rows}\" fill=\"{}\"/>",
            colour(Paint::Open)
        );
        for &(paint, ..) in self.picture.legend.iter().filter(|entry| entry.0 != Paint::Open) {
            for (row, line) in tiles
                .cells
                .chunks(columns)
                .enumerate()
                .filter(|(_, line)| line.iter().any(|tile| tile.paint == paint))
            {
                _ = write!(self.body, "<path stroke=\"{}\" d=\"M0 {row}.5", colour(paint));
                for run in
                    line.chunk_by(|left, right| (left.paint == paint) == (right.paint == paint))
                {
                    _ = if run[0].paint == paint {
                        write!(self.body, "h{}", run.len())
                    } else {
                        write!(self.body, "m{} 0", run.len())
                    };
                }
                self.body += "\"/>\n";
            }
        }
        let step = |length: usize| if cell >= LEGIBLE_CELL { 1 } else { length };
        _ = write!(
            self.body,
            "<path shape-rendering=\"auto\" stroke=\"#9aa5b1\" stroke-width=\"{:.3}\" d=\"",
            1.0 / cell
        );
        (0..=rows).step_by(step(rows)).for_each(|row| _ = write!(self.body, "M0 {row}h{columns}"));
        (0..=columns)
            .step_by(step(columns))
            .for_each(|column| _ = write!(self.body, "M{column} 0v{rows}"));
        self.body += "\"/>\n</g>\n";
    }

    fn numbers(&mut self) {
        let tiles = &self.picture.tiles;
        for cell in tiles.positions().take(if self.cell >= LEGIBLE_CELL { tiles.area() } else { 0 })
        {
            if let Some(number) = tiles[cell].number.map(|number| number.to_string()) {
                let size = (self.cell * 1.3 / number.len() as f64).min(self.cell * 0.5).min(16.0);
                self.text(self.centre(cell), size, &number, "text-anchor=\"middle\"");
            }
        }
    }

    fn blasts(&mut self) {
        let picture = self.picture;
        let thickness = (self.cell / 12.0).clamp(1.5, 3.0);
        for (at, &(corner, side)) in picture.blasts.iter().enumerate() {
            let ((x, y), side) = (self.centre(corner), side as f64 * self.cell);
            let (x, y) = (x - self.cell / 2.0, y - self.cell / 2.0);
            _ = writeln!(
                self.body,
                "<rect x=\"{x}\" y=\"{y}\" width=\"{side}\" height=\"{side}\" fill=\"none\" stroke=\"{BLAST}\" stroke-width=\"{thickness:.1}\"/>"
            );
            if side >= 2.0 * LEGIBLE_CELL && picture.blasts.len() <= MOST_LABELS {
                self.badge((x + side - 11.0, y + 11.0), &(at + 1).to_string(), BLAST);
            }
        }
    }

    fn route(&mut self) {
        let (route, thickness) = (&self.picture.route, (self.cell / 8.0).clamp(1.5, 4.0));
        let stroke = |ink: &str, path: &str| {
            format!(
                "<path d=\"{path}\" fill=\"none\" stroke=\"{ink}\" stroke-width=\"{thickness:.1}\" stroke-linejoin=\"round\" stroke-linecap=\"round\"/>\n"
            )
        };
        let free = match self.picture.travel {
            Travel::Jumps { free } => free,
            Travel::Steps => None,
        };
        let curved = self.picture.travel != Travel::Steps
            && (self.cell >= LEGIBLE_CELL || route.len() <= MOST_LABELS);
        if !curved {
            let turns = (0..route.len()).filter(|&at| {
                at == 0
                    || route.get(at + 1).is_none_or(|next| {
                        next.0 != route[at - 1].0 && next.1 != route[at - 1].1
                            || free.is_some_and(|free| free.abs_diff(at) <= 1)
                    })
            });
            let points: Vec<String> =
                turns.map(|at| self.centre(route[at])).map(|(x, y)| format!("{x} {y}")).collect();
            if !points.is_empty() {
                self.body += &stroke(ROUTE, &format!("M{}", points.join("L")));
            }
        }
        if self.picture.travel == Travel::Steps {
            return;
        }
        let mut labels = Vec::new();
        for (number, pair) in (1..).zip(route.windows(2)) {
            let ((x, y), (to_x, to_y), is_free) =
                (self.centre(pair[0]), self.centre(pair[1]), free == Some(number));
            let length = (to_x - x).hypot(to_y - y);
            let (along_x, along_y) = ((to_x - x) / length, (to_y - y) / length);
            // Jumps bow to their left, so that a jump back does not hide the jump there.
            let (bow, inset) = if curved {
                (self.cell.max(LEGIBLE_CELL) * 0.6, self.cell * 0.22)
            } else {
                (0.0, 0.0)
            };
            let (middle_x, middle_y) =
                ((x + to_x) / 2.0 + along_y * bow, (y + to_y) / 2.0 - along_x * bow);
            let ink = if is_free { FREE_JUMP } else { ROUTE };
            if curved || is_free {
                let (start, end) = (
                    (x + along_x * inset, y + along_y * inset),
                    (to_x - along_x * inset, to_y - along_y * inset),
                );
                self.body += &stroke(
                    ink,
                    &format!(
                        "M{:.1} {:.1}Q{middle_x:.1} {middle_y:.1} {:.1} {:.1}",
                        start.0, start.1, end.0, end.1
                    ),
                );
            }
            if curved || is_free || number % route.len().div_ceil(MOST_LABELS / 2) == 0 {
                labels.push((
                    (middle_x - along_y * bow / 2.0, middle_y + along_x * bow / 2.0),
                    number,
                    ink,
                ));
            }
        }
        for (place, number, ink) in labels {
            self.badge(place, &number.to_string(), ink);
        }
    }
}
