//! From rectangles of pixels to the cells of layers, a band of like rows at a time.

use std::collections::BTreeSet;
use std::ops::Range;

use super::levels::{ChosenLevel, Pixels};
use super::meaning::Verdict;
use crate::import::drawing::CellRuns;
use crate::import::places::Place;
use crate::import::values::{layer_number, map_size};
use crate::input::InputError;
use crate::map::{Cell, Pos};

/// Where the map lies in the world.
pub(super) struct Grid {
    /// The side of a cell, in pixels.
    pub side: i64,
    /// The pixel at the map's north-west corner.
    pub corner: [i64; 2],
    pub lowest_depth: i32,
    pub width: u16,
    pub height: u16,
    pub layers: u8,
}

impl Grid {
    /// The smallest that holds `levels`, of which there is at least one.
    pub(super) fn around(levels: &[ChosenLevel], side: i64) -> Result<Self, InputError> {
        let edges = |axis: usize| levels.iter().flat_map(move |level| level.area[axis]);
        let corner = [0, 1].map(|axis| edges(axis).min().unwrap_or(0));
        let [width, height] = [0, 1].map(|axis| {
            corner[axis].abs_diff(edges(axis).max().unwrap_or(0)).div_ceil(side as u64)
        });
        let refuse =
            |cause| InputError::new(cause).with_help("`levels` in `[map.ldtk]` chooses fewer");
        let (width, height) = map_size(width, height).map_err(refuse)?;
        let depths = || levels.iter().map(|level| level.depth);
        let lowest_depth = depths().min().unwrap_or(0);
        let span = u64::from(depths().max().unwrap_or(0).abs_diff(lowest_depth));
        let layers = layer_number(span + 1).map_err(refuse)?;
        Ok(Self { side, corner, lowest_depth, width, height, layers })
    }

    /// A level's cells. A last row or column of which it has only a part counts.
    pub(super) fn ground(&self, level: &ChosenLevel) -> Place {
        let [columns, rows] = [0, 1].map(|axis| self.span_of(level, axis));
        self.place(level, columns, rows)
    }

    /// The cells of the level that have their middle in `area`, or else the one that has the
    /// middle of `area`. So a thin wall is never lost.
    pub(super) fn cells(&self, level: &ChosenLevel, area: Pixels) -> Option<Place> {
        let [columns, rows] = [0, 1].map(|axis| {
            let [start, end] = area[axis].map(|at| at + level.area[axis][0] - self.corner[axis]);
            let middle = (start + end).div_euclid(2 * self.side);
            let own = Some(self.nearest_edge(start)..self.nearest_edge(end));
            let own = own.filter(|own| !own.is_empty()).unwrap_or(middle..middle + 1);
            let (bounds, length) =
                (self.span_of(level, axis), level.area[axis][1] - level.area[axis][0]);
            let is_inside = area[axis][0] < length && (area[axis][1] > 0 || area[axis][0] == 0);
            let first = own.start.clamp(bounds.start, bounds.end - 1);
            is_inside.then(|| first..own.end.clamp(first + 1, bounds.end))
        });
        Some(self.place(level, columns?, rows?))
    }

    /// Whether every edge of `area` is the edge of a cell.
    pub(super) fn fits(&self, level: &ChosenLevel, area: Pixels) -> bool {
        let shift = |axis: usize| level.area[axis][0] - self.corner[axis];
        (0..2).all(|axis| area[axis].iter().all(|edge| (edge + shift(axis)) % self.side == 0))
    }

    fn nearest_edge(&self, pixel: i64) -> i64 {
        (2 * pixel + self.side).div_euclid(2 * self.side)
    }

    fn span_of(&self, level: &ChosenLevel, axis: usize) -> Range<i64> {
        let [start, end] = level.area[axis].map(|at| at - self.corner[axis]);
        let end = (end + self.side - 1) / self.side;
        self.nearest_edge(start).min(end - 1)..end
    }

    fn place(&self, level: &ChosenLevel, columns: Range<i64>, rows: Range<i64>) -> Place {
        let layer = level.depth.abs_diff(self.lowest_depth) as u8 + 1;
        let at = Pos::new(columns.start as u16, rows.start as u16, layer);
        Place::new(at, (columns.end - columns.start) as u16, (rows.end - rows.start) as u16)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Mark {
    pub place: Place,
    pub verdict: Verdict,
    /// `None` for a level's ground.
    pub meaning: Option<usize>,
}

/// The cells that the marks of one meaning cover.
#[derive(Clone, Copy, Default)]
pub(super) struct Coverage {
    pub cells: u64,
    pub walkable: u64,
}

/// Paints the marks of one layer in order, and adds what each meaning covers to `coverage`.
pub(super) fn paint(grid: &Grid, marks: &[Mark], coverage: &mut [Coverage]) -> CellRuns {
    let edges = marks.iter().zip(0..).flat_map(|(Mark { place, .. }, index)| {
        [(place.at.y, index), (place.at.y + place.height, index)]
    });
    let mut edges: Vec<(u16, usize)> = edges.collect();
    edges.sort_unstable();
    let (mut edges, mut crossing) = (edges.into_iter().peekable(), BTreeSet::new());
    let (mut runs, mut row) = (CellRuns::default(), vec![None; grid.width.into()]);
    let mut y = 0;
    while y < grid.height {
        while let Some((_, index)) = edges.next_if(|&(edge, _)| edge == y) {
            if !crossing.remove(&index) {
                crossing.insert(index);
            }
        }
        let next = edges.peek().map_or(grid.height, |&(edge, _)| edge);
        let mut band: Vec<Mark> = crossing.iter().map(|&index| marks[index]).collect();
        paint_row(&band, &mut row);
        runs.push_row(&row);
        (y + 1..next).for_each(|_| runs.repeat_row());

        band.sort_unstable_by_key(|mark| (mark.meaning, mark.place.at.x));
        for alike in band.chunk_by(|a, b| a.meaning == b.meaning) {
            let Some(meaning) = alike[0].meaning else { continue };
            let (total, mut counted_to) = (&mut coverage[meaning], 0);
            for Range { start, end } in alike.iter().map(columns) {
                for cell in &row[start.max(counted_to)..end.max(counted_to)] {
                    total.cells += u64::from(next - y);
                    total.walkable +=
                        u64::from(next - y) * u64::from(cell.is_some_and(Cell::is_walkable));
                }
                counted_to = counted_to.max(end);
            }
        }
        y = next;
    }
    runs
}

fn columns(mark: &Mark) -> Range<usize> {
    mark.place.at.x.into()..(mark.place.at.x + mark.place.width).into()
}

/// Later marks go over earlier ones, but only a setting takes away a wall that a mark has made.
fn paint_row(band: &[Mark], row: &mut [Option<Cell>]) {
    let mut is_walled = vec![false; row.len()];
    row.fill(None);
    for mark in band {
        let Some(cell) = mark.verdict.cell() else { continue };
        let is_written = matches!(mark.verdict, Verdict::Written(_));
        for x in columns(mark) {
            if is_written || !is_walled[x] {
                (row[x], is_walled[x]) = (Some(cell), cell == Cell::WALL && mark.meaning.is_some());
            }
        }
    }
}
