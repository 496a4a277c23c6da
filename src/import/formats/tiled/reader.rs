//! A Tiled map while it is read: its tiles, its size, and the notes on what gave its walls.

use std::collections::BTreeMap;
use std::collections::hash_map::Entry;
use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::canvas::{Canvas, Effect, Extent, WorkBudget};
use super::data::{self, GID_MASK, TileArray};
use super::levels::TiledLayer;
use super::linked::{LinkedFiles, Tilesets};
use super::node::Node;
use super::options::{COLLISION, Meaning, ReadOptions};
use crate::import::drawing::Drawing;
use crate::import::values::map_size;
use crate::input::{InputError, Warning, printable};
use crate::map::{Cell, MAX_SIDE};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum DrawnWith {
    Tiles,
    Objects,
}

/// Why cells are what they are.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Cause {
    WallLayer(String),
    Rule(usize),
    OwnProperty,
}

pub(super) struct MapReader<'a> {
    pub map: &'a Node,
    pub options: &'a ReadOptions<'a>,
    pub linked: LinkedFiles<'a>,
    pub tilesets: Rc<Tilesets>,
    pub tile: (f64, f64),
    pub isometric_aspect: Option<f64>,
    /// The levels under the lowest one that counts.
    pub skipped_levels: u8,
    pub map_extent: Extent,
    pub canvases: Vec<Canvas>,
    pub work: WorkBudget,
    pub counts: BTreeMap<(Cause, DrawnWith), u64>,
    pub drawing: Drawing,
}

impl MapReader<'_> {
    pub(super) fn read_tiles(
        &mut self,
        layer: &TiledLayer<'_>,
        arrays: &[TileArray<'_>],
    ) -> Result<(), InputError> {
        let canvas = &mut self.canvases[usize::from(layer.level - 1)];
        let mut meanings = FxHashMap::<u32, (Result<Meaning, InputError>, u64)>::default();
        for array in arrays {
            array.for_each_row(|y, gids| {
                let mut x = array.x;
                for alike in gids.chunk_by(|a, b| a == b) {
                    let columns = x..x + alike.len() as i64;
                    x = columns.end;
                    if alike[0] & GID_MASK == 0 {
                        continue;
                    }
                    // Tiles that their set says nothing of all mean the same.
                    let tile = self.tilesets.find(alike[0]).and_then(|(_, tile)| tile);
                    let (meaning, count) = match meanings.entry(tile.map_or(0, |_| alike[0])) {
                        Entry::Occupied(known) => known.into_mut(),
                        Entry::Vacant(new) => {
                            let lineage = [tile.as_slice(), &layer.lineage].concat();
                            new.insert((self.options.meaning(&lineage, layer.is_walls), 0))
                        }
                    };
                    *count += alike.len() as u64;
                    if let Ok(meaning) = meaning {
                        canvas.stroke(array.y + i64::from(y), columns, meaning.effect);
                    }
                }
            })?;
        }
        let mut has_marks = false;
        for (_, (meaning, count)) in meanings.into_iter().collect::<BTreeMap<_, _>>() {
            let meaning = meaning?;
            has_marks |= meaning.effect != Effect::Plain;
            self.count(&meaning, layer, DrawnWith::Tiles, count);
        }
        let (x, y) = layer.offset()?;
        if has_marks && (x.abs() >= self.tile.0 || y.abs() >= self.tile.1) {
            let (file, name) = (self.map.source.name(), layer.name());
            let message = format!(
                "{file}: the layer `{name}` is drawn {x}, {y} pixels off the grid, but its tiles \
                 count where they are on the grid"
            );
            self.drawing.warnings.push(Warning::new("layer-offset", None, message));
        }
        Ok(())
    }

    pub(super) fn count(
        &mut self,
        meaning: &Meaning,
        layer: &TiledLayer<'_>,
        drawn_with: DrawnWith,
        count: u64,
    ) {
        let rules = meaning.rules.iter().map(|&rule| match rule {
            0 if layer.is_walls => Cause::WallLayer(layer.name().into()),
            _ => Cause::Rule(rule),
        });
        for cause in
            rules.chain(matches!(meaning.effect, Effect::Set(_)).then_some(Cause::OwnProperty))
        {
            *self.counts.entry((cause, drawn_with)).or_default() += count;
        }
    }

    /// An infinite map is as large as its tiles need, and keeps Tiled's coordinates if it can.
    pub(super) fn choose_extent(&mut self, size: Option<(u16, u16)>) -> Result<(), InputError> {
        let union = |a: Range<i64>, b: Range<i64>| a.start.min(b.start)..a.end.max(b.end);
        let extents = self.canvases.iter().filter_map(Canvas::extent);
        let extent = extents.reduce(|a, b| Extent {
            columns: union(a.columns, b.columns),
            rows: union(a.rows, b.rows),
        });
        let Some(extent) = extent.filter(|_| size.is_none()) else {
            let (width, height) = data::size_of(self.map)?;
            self.map_extent = Extent { columns: 0..width.into(), rows: 0..height.into() };
            (self.drawing.width, self.drawing.height) = (width, height);
            return Ok(());
        };
        let [columns, rows] = [extent.columns, extent.rows].map(|side| {
            if side.start > 0 && side.end <= MAX_SIDE.into() { 0..side.end } else { side }
        });
        let [width, height] = [&columns, &rows].map(|side| (side.end - side.start) as u64);
        (self.drawing.width, self.drawing.height) = map_size(width, height)
            .map_err(|cause| self.map.error(format!("the chunks lie too far apart: {cause}")))?;
        if (columns.start, rows.start) != (0, 0) {
            let (x, y) = (-columns.start, -rows.start);
            self.drawing.notes.push(format!(
                "the infinite map is shifted by [{x}, {y}]: Tiled's [{}, {}] is [0, 0] here",
                columns.start, rows.start
            ));
        }
        self.map_extent = Extent { columns, rows };
        Ok(())
    }

    /// Says which conventions gave the walls, and warns of settings that did nothing.
    pub(super) fn report_rules(&mut self, layers: &[TiledLayer<'_>]) {
        let (file, rules) = (self.map.source.name(), &self.options.rules);
        for ((cause, drawn_with), count) in &self.counts {
            let things = if *drawn_with == DrawnWith::Tiles { "tile" } else { "object" };
            let things = format!("{count} {things}{}", if *count == 1 { "" } else { "s" });
            self.drawing.notes.push(match *cause {
                Cause::WallLayer(ref name) => {
                    format!("{} from the layer `{name}` ({things})", rules[0].cell.noun())
                }
                Cause::Rule(rule) => {
                    let (noun, name) = (rules[rule].cell.noun(), rules[rule].name);
                    let kind = match (rule, rules[rule].is_written) {
                        (0, _) => "class",
                        (_, false) => "property",
                        (_, true) => "property or class",
                    };
                    format!("{noun} from the {kind} `{name}` ({things})")
                }
                Cause::OwnProperty => format!("cells from the property `sim_cell` ({things})"),
            });
        }
        for (index, rule) in rules.iter().enumerate().skip(1).filter(|(_, rule)| rule.is_written) {
            if !self.counts.keys().any(|(cause, _)| *cause == Cause::Rule(index)) {
                let message = format!("{file}: nothing has the property or class `{}`", rule.name);
                self.drawing.warnings.push(Warning::new("unused-property", None, message));
            }
        }
        let has_wall_layer = layers.iter().any(|layer| layer.is_walls);
        if self.counts.is_empty() && !has_wall_layer && self.options.walls.is_none() {
            let suspect = layers.iter().map(TiledLayer::name).find(|name| {
                ["colli", "wall", "block", "solid"]
                    .iter()
                    .any(|word| name.to_lowercase().contains(word))
            });
            let message = format!(
                "{file}: no walls were found: no tile layer named `{COLLISION}...`, no tile with \
                 `collides`, `collide`, `ge_collide` or `solid`, and no object of class \
                 `{COLLISION}`; name their layer with `walls = [\"{}\"]` in `[map.tiled]`",
                suspect.unwrap_or("...")
            );
            self.drawing.warnings.push(Warning::new("no-walls", None, message));
        }
    }

    pub(super) fn finish(mut self) -> Result<Drawing, InputError> {
        for (index, canvas) in self.canvases.into_iter().enumerate() {
            // A storey that is drawn as nothing but its walls has a floor all the same.
            let only_walls = !canvas.has_floor && canvas.extent().is_some();
            let is_floored = only_walls || (index == 0 && self.options.is_ground);
            let empty = self.options.empty.filter(|_| index == 0);
            let empty = empty.or(is_floored.then_some(Cell::FLOOR)).filter(|cell| !cell.is_void());
            self.drawing.layers.push(canvas.into_runs(&self.map_extent, empty, &mut self.work)?);
        }
        for note in &mut self.drawing.notes {
            *note = printable(format_args!("{}: {note}", self.map.source.name()));
        }
        Ok(self.drawing)
    }
}
