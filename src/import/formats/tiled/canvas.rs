//! What tiles and objects do to the cells of one level, kept as strokes along rows.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::import::drawing::CellRuns;
use crate::import::legend::every_channel;
use crate::import::values::map_size;
use crate::input::InputError;
use crate::map::{Cell, MAX_SIDE, Pos};

/// A small file can ask for any amount of drawing. This is four times the largest layer.
const MAX_WORK: u64 = 1 << 30;
/// What keeping a stroke costs, in the unit of drawing one cell.
const STROKE_WORK: u64 = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Effect {
    /// There is a floor, unless something else says more.
    Plain,
    /// Adds to the other marks on the cell.
    Mark(Cell),
    /// Wins over marks, and over earlier effects of its own kind.
    Set(Cell),
}

/// A cell with the restrictions of both.
pub(super) fn combined(first: Cell, second: Cell) -> Cell {
    let is_plain = |cell: Cell| !cell.is_door() && !cell.leads_up() && !cell.leads_down();
    let (base, other) = match (first, second) {
        _ if first.is_void() || second.is_void() => return Cell::VOID,
        _ if !first.has_footing() => (first, second),
        _ if !second.has_footing() || is_plain(first) => (second, first),
        _ => (first, second),
    };
    every_channel().filter(|&channel| other.blocks(channel)).fold(base, Cell::blocking)
}

impl Effect {
    pub(super) fn then(self, later: Self) -> Self {
        match (self, later) {
            (_, Self::Set(_)) | (Self::Plain, _) => later,
            (Self::Mark(first), Self::Mark(second)) if first != second => {
                Self::Mark(combined(first, second))
            }
            _ => self,
        }
    }

    pub(super) fn cell(self) -> Cell {
        match self {
            Self::Plain => Cell::FLOOR,
            Self::Mark(cell) | Self::Set(cell) => cell,
        }
    }
}

/// Counts the drawing that a file asks for, other than that of its tiles.
#[derive(Default)]
pub(super) struct WorkBudget(u64);

impl WorkBudget {
    pub(super) fn cells(&mut self, count: u64) -> Result<(), InputError> {
        self.0 = self.0.saturating_add(count);
        if self.0 > MAX_WORK {
            let cause = format!("the map passes the limit of {MAX_WORK} cells of drawing");
            return Err(InputError::new(cause));
        }
        Ok(())
    }

    pub(super) fn strokes(&mut self, count: u64) -> Result<(), InputError> {
        self.cells(count.saturating_mul(STROKE_WORK))
    }
}

/// The rectangle of Tiled's grid that becomes the map.
#[derive(Clone)]
pub(super) struct Extent {
    pub(super) columns: Range<i64>,
    pub(super) rows: Range<i64>,
}

impl Extent {
    pub(super) fn of_size((width, height): (u16, u16)) -> Self {
        Self { columns: 0..width.into(), rows: 0..height.into() }
    }

    pub(super) fn union(self, other: Self) -> Self {
        let both = |a: Range<i64>, b: Range<i64>| a.start.min(b.start)..a.end.max(b.end);
        Self { columns: both(self.columns, other.columns), rows: both(self.rows, other.rows) }
    }

    /// All that can share a map with it.
    pub(super) fn surroundings(&self) -> Self {
        let wider =
            |side: &Range<i64>| side.start - i64::from(MAX_SIDE)..side.end + i64::from(MAX_SIDE);
        Self { columns: wider(&self.columns), rows: wider(&self.rows) }
    }

    pub(super) fn size(&self) -> Result<(u16, u16), String> {
        let [width, height] = [&self.columns, &self.rows].map(|it| it.end.abs_diff(it.start));
        map_size(width, height)
    }

    /// The part of a row that is inside, if any is.
    pub(super) fn clip(&self, y: i64, columns: Range<i64>) -> Option<Range<i64>> {
        let inside = columns.start.max(self.columns.start)..columns.end.min(self.columns.end);
        (self.rows.contains(&y) && !inside.is_empty()).then_some(inside)
    }

    /// Our position for a cell of Tiled's that is inside.
    pub(super) fn pos(&self, x: i64, y: i64, level: u8) -> Pos {
        Pos::new((x - self.columns.start) as u16, (y - self.rows.start) as u16, level)
    }
}

#[derive(Clone, Default)]
pub(super) struct Canvas {
    rows: BTreeMap<i64, Vec<(Range<i64>, Effect)>>,
    /// Whether anything on it could be stood on.
    pub(super) has_floor: bool,
}

impl Canvas {
    pub(super) fn stroke(&mut self, y: i64, columns: Range<i64>, effect: Effect) {
        self.has_floor |= effect.cell().has_footing();
        let row = self.rows.entry(y).or_default();
        match row.last_mut() {
            Some((last, same)) if last.end == columns.start && *same == effect => {
                last.end = columns.end;
            }
            _ => row.push((columns, effect)),
        }
    }

    /// The smallest extent that holds every stroke.
    pub(super) fn extent(&self) -> Option<Extent> {
        let strokes = || self.rows.values().flatten().map(|(columns, _)| columns);
        Some(Extent {
            columns: strokes().map(|s| s.start).min()?..strokes().map(|s| s.end).max()?,
            rows: *self.rows.keys().next()?..self.rows.keys().next_back()? + 1,
        })
    }

    /// Every stroke lies inside `map_extent`. Cells that none touched become `empty`.
    pub(super) fn into_runs(
        self,
        map_extent: &Extent,
        empty: Option<Cell>,
        work: &mut WorkBudget,
    ) -> Result<CellRuns, InputError> {
        let mut runs = CellRuns::default();
        let (mut effects, mut cells) = (Vec::new(), Vec::new());
        let mut previous = None;
        for y in map_extent.rows.clone() {
            let strokes = self.rows.get(&y).map_or(&[][..], Vec::as_slice);
            if previous.replace(strokes) == Some(strokes) {
                runs.repeat_row();
                continue;
            }
            let drawn = strokes.iter().map(|(columns, _)| columns.end).max();
            let end = if empty.is_some() { Some(map_extent.columns.end) } else { drawn };
            let index = |x: i64| (x - map_extent.columns.start) as usize;
            effects.clear();
            effects.resize(end.map_or(0, index), None::<Effect>);
            work.cells(effects.len() as u64)?;
            for (columns, effect) in strokes {
                for slot in &mut effects[index(columns.start)..index(columns.end)] {
                    *slot = Some(slot.map_or(*effect, |earlier| earlier.then(*effect)));
                }
            }
            cells.clear();
            cells.extend(effects.iter().map(|effect| effect.map(Effect::cell).or(empty)));
            runs.push_row(&cells);
        }
        Ok(runs)
    }
}
