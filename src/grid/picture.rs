//! The evidence for an answer, in a form that both the terminal and SVG can draw.

use super::{Cell, Grid};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Paint {
    Open,
    Wall,
    /// A wall that a blast removes.
    Cleared,
    Danger,
    /// Where you can get to.
    Reached,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tile {
    pub paint: Paint,
    /// What the terminal shows, so that the paint can be told without colour.
    pub symbol: Option<char>,
    pub number: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Travel {
    /// Each cell of the route is beside the one before.
    Steps,
    /// With the number, from 1, of the free jump.
    Jumps { free: Option<usize> },
}

pub struct Picture {
    /// The answer, and why, in a sentence.
    pub headline: String,
    pub tiles: Grid<Tile>,
    pub markers: Vec<(Cell, char, &'static str)>,
    /// From the start to the goal; empty if there is none.
    pub route: Vec<Cell>,
    pub travel: Travel,
    /// The top left cell and the side of each blast.
    pub blasts: Vec<(Cell, usize)>,
    /// Each paint that is used, with its symbol and meaning.
    pub legend: Vec<(Paint, char, &'static str)>,
    pub numbers_mean: Option<&'static str>,
}

impl Picture {
    /// `tile` gives each cell's paint and number.
    pub fn new(
        headline: String,
        (rows, columns): (usize, usize),
        legend: &[(Paint, char, &'static str)],
        tile: impl Fn(Cell) -> (Paint, Option<u32>),
    ) -> Self {
        let tiles = Grid::from_fn(rows, columns, |cell| {
            let (paint, number) = tile(cell);
            let symbol = legend
                .iter()
                .find(|entry| entry.0 == paint)
                .map(|entry| entry.1)
                .filter(|&symbol| symbol != ' ');
            Tile { paint, symbol, number }
        });
        let legend = legend
            .iter()
            .copied()
            .filter(|entry| tiles.cells.iter().any(|tile| tile.paint == entry.0))
            .collect();
        Self {
            headline,
            tiles,
            markers: Vec::new(),
            route: Vec::new(),
            travel: Travel::Steps,
            blasts: Vec::new(),
            legend,
            numbers_mean: None,
        }
    }
}

impl Grid<u32> {
    /// In a grid of distances, a shortest route of side steps from the start to a reached cell.
    pub fn route_to(&self, end: Cell) -> Vec<Cell> {
        let back = |&cell: &Cell| {
            self.neighbours(cell).find(|&before| self[cell] > 0 && self[before] == self[cell] - 1)
        };
        let mut route: Vec<Cell> = std::iter::successors(Some(end), back).collect();
        route.reverse();
        route
    }
}
