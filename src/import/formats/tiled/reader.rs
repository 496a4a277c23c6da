//! A Tiled map while it is read: what has been drawn so far, and why.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use super::canvas::{Canvas, Effect, Extent, WorkBudget};
use super::data;
use super::grid::Grid;
use super::meaning::{Cause, Meaning};
use super::node::Node;
use super::options::ReadOptions;
use super::project::Project;
use super::suspects::Suspects;
use super::tileset::{Tile, Tileset, Tilesets};
use crate::import::drawing::Drawing;
use crate::input::InputError;
use crate::map::{Cell, Direction, MAX_SIDE};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum DrawnWith {
    Tiles,
    Objects,
}

/// A meaning, ready to be drawn.
pub(super) struct Brush {
    pub(super) effect: Effect,
    /// By their numbers.
    pub(super) suspects: Vec<usize>,
}

pub(super) struct MapReader<'a> {
    pub map: &'a Node,
    pub options: &'a ReadOptions<'a>,
    pub project: &'a Project,
    pub tilesets: &'a Tilesets,
    pub grid: Grid,
    /// That of the map, unless it is infinite.
    pub size: Option<(u16, u16)>,
    pub canvases: Vec<Canvas>,
    pub work: &'a mut WorkBudget,
    pub counts: BTreeMap<(Cause, DrawnWith), u64>,
    pub suspects: Suspects,
    /// The tilesets that have no file, and whose tiles are used.
    pub missed: BTreeMap<String, Rc<Tileset>>,
    /// Cells, by their column, row and level, that cannot be entered from one side.
    pub barred_sides: Vec<(i64, i64, u8, Direction)>,
    pub drawing: Drawing,
}

impl MapReader<'_> {
    pub(super) fn brush(&mut self, meaning: &Meaning) -> Brush {
        let suspects = meaning.suspects.iter().map(|it| self.suspects.number(it.clone()));
        Brush { effect: meaning.effect, suspects: suspects.collect() }
    }

    /// Draws a shape's cells, which unlike those of a tile are no floor by themselves.
    pub(super) fn draw_shape(&mut self, brush: &Brush, level: u8, y: i64, columns: Range<i64>) {
        for &suspect in &brush.suspects {
            self.suspects.touch(suspect, level, y, columns.clone());
        }
        let columns = match self.size {
            Some(size) => Extent::of_size(size).clip(y, columns),
            None => Some(columns),
        };
        if let Some(columns) = columns.filter(|_| brush.effect != Effect::Plain) {
            self.canvases[usize::from(level - 1)].stroke(y, columns, brush.effect);
        }
    }

    pub(super) fn count(&mut self, causes: &[Cause], drawn_with: DrawnWith, count: u64) {
        for cause in causes {
            *self.counts.entry((cause.clone(), drawn_with)).or_default() += count;
        }
    }

    pub(super) fn note_use(&mut self, tile: Option<Tile<'_>>) {
        if let Some(set) = tile.map(|tile| tile.set).filter(|set| set.missing.is_some()) {
            self.missed.entry(set.name.clone()).or_insert_with(|| Rc::clone(set));
        }
    }

    /// An infinite map is as large as all that is drawn on it so far, or as it says if nothing is.
    pub(super) fn extent_so_far(&self) -> Result<Extent, InputError> {
        let drawn = || self.canvases.iter().filter_map(Canvas::extent).reduce(Extent::union);
        match self.size.map(Extent::of_size).or_else(drawn) {
            Some(extent) => Ok(extent),
            None => data::size_of(self.map).map(Extent::of_size),
        }
    }

    /// What becomes the map, given that of its tiles. It keeps Tiled's coordinates if it can.
    pub(super) fn choose_extent(&mut self, of_tiles: Extent) -> Result<Extent, InputError> {
        let Extent { columns, rows } = self.extent_so_far()?.union(of_tiles);
        let [columns, rows] = [columns, rows].map(|side| {
            if side.start > 0 && side.end <= MAX_SIDE.into() { 0..side.end } else { side }
        });
        let extent = Extent { columns, rows };
        (self.drawing.width, self.drawing.height) = extent.size().map_err(|cause| {
            self.map.error(format!("the chunks and objects lie too far apart: {cause}"))
        })?;
        Ok(extent)
    }

    /// Turns the canvases into the drawing's layers. Unless `fills_gaps`, a cell needs a tile.
    pub(super) fn finish_layers(
        &mut self,
        extent: &Extent,
        fills_gaps: bool,
    ) -> Result<(), InputError> {
        for (index, canvas) in std::mem::take(&mut self.canvases).into_iter().enumerate() {
            // A storey that is drawn as nothing but its walls has a floor all the same.
            let only_walls = !canvas.has_floor && canvas.extent().is_some();
            let is_floored = fills_gaps && (only_walls || (index == 0 && self.options.is_ground));
            let empty = self.options.empty.filter(|_| index == 0);
            let empty = empty.or(is_floored.then_some(Cell::FLOOR)).filter(|cell| !cell.is_void());
            self.drawing.layers.push(canvas.into_runs(extent, empty, self.work)?);
        }
        let sides = self.barred_sides.iter();
        self.drawing.barred_sides =
            sides.map(|&(x, y, level, side)| (extent.pos(x, y, level), side)).collect();
        Ok(())
    }
}
