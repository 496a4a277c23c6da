//! What every format is read into: runs of cells, which are cheap to hold and to measure. So a
//! map's size and its limits are settled before any of its blocks is made.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::places::Place;
use crate::input::{InputError, Source, Span, Warning};
use crate::map::{CHUNK, Cell, Direction, Edit, Heights, MAX_BLOCKS, Map, MapError, Pos};

/// Twice the cells that a map can hold. It bounds the work of a file drawn over and over.
const MAX_DRAWN_CELLS: u64 = (2 * MAX_BLOCKS * CHUNK * CHUNK) as u64;

/// The contents of one file, with its lowest layer as layer 1.
#[derive(Default)]
pub(super) struct Drawing {
    pub(super) width: u16,
    pub(super) height: u16,
    /// From the lowest.
    pub(super) layers: Vec<CellRuns>,
    /// What the legend gives to cells of the lowest layer.
    pub(super) heights: CellRuns<Heights>,
    /// Cells of the lowest layer that give way to whatever was drawn there before.
    pub(super) blanks: CellRuns<()>,
    pub(super) joins: Vec<Join>,
    /// Cells that cannot be entered from one side.
    pub(super) barred_sides: Vec<(Pos, Direction)>,
    pub(super) places: Vec<(String, Place)>,
    pub(super) warnings: Vec<Warning>,
    pub(super) notes: Vec<String>,
    pub(super) indent: Option<Indent>,
    /// Whether `[map.tiled]` had a say in it.
    pub(super) is_tiled: bool,
    /// The key of another table of `[map]` that had a say in it, or could have.
    pub(super) settings: Option<&'static str>,
    /// Where it lies on Tiled's grid, if it is a Tiled map.
    pub(super) frame: Option<Frame>,
}

/// The floors of one building share the editor's coordinates, which need not start at 0.
#[derive(Clone)]
pub(super) struct Frame {
    pub(super) file: String,
    /// The editor's coordinates of the north-west cell.
    pub(super) corner: (i64, i64),
    /// Whether it is only as large as its contents.
    pub(super) is_infinite: bool,
}

/// The margin round text rows, which may be meant to place them or just to look tidy.
#[derive(Clone, Copy)]
pub(super) struct Indent {
    pub(super) spaces: u16,
    pub(super) blank_rows: u16,
    pub(super) closing_quotes_too: bool,
}

/// A ramp or a portal, and where it was written.
pub(super) struct Join {
    pub(super) edit: Edit,
    pub(super) source: Rc<Source>,
    pub(super) span: Span,
}

impl Drawing {
    pub(super) fn flat(width: u16, height: u16, runs: CellRuns) -> Self {
        Self { width, height, layers: vec![runs], ..Self::default() }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Run<T> {
    x: u16,
    length: u16,
    cell: T,
}

/// Neighbouring rows that are alike.
struct Band<T> {
    y: u16,
    height: u16,
    runs: Vec<Run<T>>,
}

/// The cells of one layer, with gaps where nothing is drawn.
#[derive(Default)]
pub(super) struct CellRuns<T = Cell> {
    bands: Vec<Band<T>>,
    rows: u16,
}

impl<T: Copy + Eq> CellRuns<T> {
    /// Adds the next row. The caller has checked the sides against the map's limit.
    pub(super) fn push_row(&mut self, cells: &[Option<T>]) {
        let mut runs = Vec::new();
        let mut x = 0;
        for alike in cells.chunk_by(|a, b| a == b) {
            let length = alike.len() as u16;
            runs.extend(alike[0].map(|cell| Run { x, length, cell }));
            x += length;
        }
        match self.bands.last_mut() {
            Some(band) if band.runs == runs => band.height += 1,
            _ => self.bands.push(Band { y: self.rows, height: 1, runs }),
        }
        self.rows += 1;
    }

    /// Adds the last row again.
    pub(super) fn repeat_row(&mut self) {
        if let Some(band) = self.bands.last_mut() {
            band.height += 1;
        }
        self.rows += 1;
    }

    /// The parts of `columns` in row `y` that are drawn.
    pub(super) fn within(
        &self,
        y: u16,
        columns: Range<u16>,
    ) -> impl Iterator<Item = (Range<u16>, T)> {
        let band = self.bands.get(self.bands.partition_point(|band| band.y + band.height <= y));
        let runs = band.map_or(&[][..], |band| &band.runs);
        let Range { start, end } = columns;
        runs[runs.partition_point(|run| run.x + run.length <= start)..]
            .iter()
            .take_while(move |run| run.x < end)
            .map(move |run| (run.x.max(start)..(run.x + run.length).min(end), run.cell))
    }

    /// Each rectangle of one kind of cell, with the layer's corner at `origin`.
    pub(super) fn rectangles(&self, origin: Pos) -> impl Iterator<Item = (Place, T)> {
        self.bands.iter().flat_map(move |band| {
            band.runs.iter().map(move |run| {
                let at = Pos::new(origin.x + run.x, origin.y + band.y, origin.layer);
                (Place::new(at, run.length, band.height), run.cell)
            })
        })
    }
}

impl CellRuns {
    pub(super) fn paint(&self, origin: Pos, map: &mut Map) -> Result<(), MapError> {
        self.rectangles(origin).try_for_each(|(Place { at, width, height }, cell)| {
            if width == 1 && height == 1 {
                map.set_cell(at, cell)
            } else {
                map.fill(at, width, height, cell)
            }
        })
    }
}

/// Counts the blocks that layers will need.
#[derive(Default)]
pub(super) struct BlockCount {
    blocks: FxHashSet<(u16, u16, u8)>,
    cells: u64,
}

impl BlockCount {
    pub(super) fn of(map: &Map) -> Self {
        let side = CHUNK as u16;
        let blocks = map.blocks().map(|(at, _)| (at.x / side, at.y / side, at.layer));
        Self { blocks: blocks.collect(), cells: 0 }
    }

    pub(super) fn add(&mut self, runs: &CellRuns, origin: Pos) -> Result<(), InputError> {
        let side = CHUNK as u16;
        let chunks = |start: u16, length: u16| start / side..=(start + length - 1) / side;
        let mut previous = None;
        for (Place { at, width, height }, cell) in runs.rectangles(origin) {
            self.cells += u64::from(width) * u64::from(height);
            let touched = (chunks(at.x, width), chunks(at.y, height));
            if !cell.is_void() && previous.as_ref() != Some(&touched) {
                for y in touched.1.clone() {
                    self.blocks.extend(touched.0.clone().map(|x| (x, y, at.layer)));
                }
                previous = Some(touched);
            }
        }
        if self.blocks.len() > MAX_BLOCKS {
            Err(MapError::TooManyBlocks.into())
        } else if self.cells > MAX_DRAWN_CELLS {
            Err(InputError::new(format!(
                "the layers pass the limit of {MAX_DRAWN_CELLS} cells drawn in all"
            )))
        } else {
            Ok(())
        }
    }
}
