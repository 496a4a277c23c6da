//! Tile layers: each tile's own cell, and the cells under its collision shapes.

use std::collections::BTreeMap;
use std::collections::hash_map::Entry;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::canvas::Extent;
use super::cover::{self, RowRun};
use super::data::{GID_MASK, TileArray};
use super::levels::TiledLayer;
use super::meaning::{Cause, Thing};
use super::object::Object;
use super::options::Subject;
use super::reader::{Brush, DrawnWith, MapReader};
use super::sides::barred_sides;
use super::suspects::rule_setting;
use super::tileset::Tile;
use crate::input::{InputError, Warning};
use crate::map::Direction;

/// The different tiles of one layer that are told apart.
const MAX_STAMPS: usize = 1 << 18;
/// What keeping a row of a tile's shape costs, in the unit of drawing one cell.
const SHAPE_WORK: u64 = 64;

/// What one tile id draws on one layer.
struct Stamp {
    own: Brush,
    /// Its collision shapes, with their cells counted from its own.
    shapes: Vec<(Brush, Vec<RowRun>)>,
    barred_sides: Vec<Direction>,
    causes: Vec<Cause>,
    /// Whether only its layer makes it a wall.
    is_from_layer: bool,
    /// Whether a property says that it stops nothing.
    says_no_wall: bool,
    uses: u64,
}

impl MapReader<'_> {
    pub(super) fn read_tiles(
        &mut self,
        layer: &TiledLayer<'_>,
        arrays: &[TileArray<'_>],
    ) -> Result<(), InputError> {
        let mut stamps = FxHashMap::<(u32, bool), Stamp>::default();
        let tells_all_apart =
            layer.is_walls || self.options.rules.iter().any(|rule| rule.subject == Subject::Tile);
        for array in arrays {
            array.for_each_row(|y, gids| {
                let mut x = array.x;
                for alike in gids.chunk_by(|a, b| a == b) {
                    let columns = x..x + alike.len() as i64;
                    x = columns.end;
                    if alike[0] & GID_MASK == 0 {
                        continue;
                    }
                    if stamps.len() > MAX_STAMPS {
                        let cause =
                            format!("the layer passes the limit of {MAX_STAMPS} kinds of tile");
                        return Err(layer.node.error(cause));
                    }
                    let key =
                        if tells_all_apart { (alike[0], false) } else { self.stamp_key(alike[0]) };
                    let stamp = match stamps.entry(key) {
                        Entry::Occupied(known) => known.into_mut(),
                        Entry::Vacant(new) => new.insert(self.stamp(alike[0], layer)?),
                    };
                    stamp.uses += alike.len() as u64;
                    self.draw(stamp, layer.level, array.y + i64::from(y), columns)?;
                }
                Ok(())
            })?;
        }
        let stamps: BTreeMap<_, _> = stamps.into_iter().collect();
        stamps.values().for_each(|it| self.count(&it.causes, DrawnWith::Tiles, it.uses));
        if stamps.values().any(|stamp| !stamp.causes.is_empty()) {
            self.warn_of_offset(layer)?;
        }
        self.warn_of_unlike_markers(layer, &stamps);
        Ok(())
    }

    /// The tiles that their set says nothing of all mean the same, and share one key.
    fn stamp_key(&self, gid: u32) -> (u32, bool) {
        match self.tilesets.find(gid) {
            Some(tile) if tile.node.is_some() => (gid, false),
            Some(tile) => ((gid & GID_MASK) - tile.id, true),
            None => (0, true),
        }
    }

    fn stamp(&mut self, gid: u32, layer: &TiledLayer<'_>) -> Result<Stamp, InputError> {
        self.work.strokes(1)?;
        let tile = self.tilesets.find(gid);
        self.note_use(tile);
        let thing = Thing::new(None, tile, layer, self.project);
        let meaning = thing.meaning(self.options)?;
        let mut stamp = Stamp {
            own: self.brush(&meaning),
            shapes: Vec::new(),
            barred_sides: barred_sides(&thing.lineage, self.options),
            causes: meaning.causes.clone(),
            is_from_layer: meaning.is_from_layer(),
            says_no_wall: thing.says_no_wall(self.options),
            uses: 0,
        };
        stamp.causes.extend((!stamp.barred_sides.is_empty()).then_some(Cause::OneSide));
        let Some(tile) = tile.filter(|_| thing.heeds_shapes(&meaning, self.options)) else {
            return Ok(stamp);
        };
        for node in tile.shapes() {
            let object = Object(&[node]);
            self.work.strokes(1)?;
            if object.is_label()? {
                continue;
            }
            let meaning = thing.shape_meaning(node, self.project, self.options)?;
            let cells = self.shape_cells(tile, object)?;
            stamp.shapes.push((self.brush(&meaning), cells));
            stamp.causes.extend(meaning.causes);
        }
        stamp.causes.sort();
        stamp.causes.dedup();
        Ok(stamp)
    }

    fn shape_cells(
        &mut self,
        tile: Tile<'_>,
        object: Object<'_>,
    ) -> Result<Vec<RowRun>, InputError> {
        let (grid, picture) = (self.grid, tile.in_layer(self.grid)?);
        let shape = tile.place_shape(object, picture, grid)?.mapped(|at| grid.in_cells(at));
        // Shapes are drawn by hand, and stray a little past their tile.
        let (least, greatest) = shape.corners();
        let is_own = |low: f64, high: f64| {
            low > -0.5 && high < 1.5 && (-0.1..=1.1).contains(&((low + high) / 2.0))
        };
        if is_own(least.0, greatest.0) && is_own(least.1, greatest.1) {
            return Ok(vec![(0, 0..1)]);
        }
        cover::cells(&shape, &Extent::of_size((1, 1)).surroundings(), self.work)
    }

    fn draw(
        &mut self,
        stamp: &Stamp,
        level: u8,
        y: i64,
        columns: Range<i64>,
    ) -> Result<(), InputError> {
        let mut effect = stamp.own.effect;
        for (brush, cells) in &stamp.shapes {
            // The common case costs no more than a tile with a property.
            if brush.suspects.is_empty() && cells[..] == [(0, 0..1)] {
                effect = effect.then(brush.effect);
                continue;
            }
            for (down, across) in cells {
                let columns = columns.start + across.start..columns.end - 1 + across.end;
                self.work.cells(SHAPE_WORK + columns.end.abs_diff(columns.start))?;
                self.draw_shape(brush, level, y + down, columns);
            }
        }
        for &suspect in &stamp.own.suspects {
            self.suspects.touch(suspect, level, y, columns.clone());
        }
        for &side in &stamp.barred_sides {
            self.work.strokes(columns.end.abs_diff(columns.start))?;
            self.barred_sides.extend(columns.clone().map(|x| (x, y, level, side)));
        }
        self.canvases[usize::from(level - 1)].stroke(y, columns, effect);
        Ok(())
    }

    fn warn_of_offset(&mut self, layer: &TiledLayer<'_>) -> Result<(), InputError> {
        let (x, y) = layer.offset()?;
        if x.abs() >= self.grid.object_unit().0 || y.abs() >= self.grid.object_unit().1 {
            let (file, name) = (self.map.source.name(), layer.name());
            let message = format!(
                "{file}: the layer `{name}` is drawn {x}, {y} pixels off the grid, but its tiles \
                 count where they are on the grid"
            );
            self.drawing.warnings.push(Warning::new("layer-offset", None, message));
        }
        Ok(())
    }

    /// The tiles of a wall layer may not all be walls: if they are markers that differ, if they
    /// leave no cell free, or if one says so.
    fn warn_of_unlike_markers(
        &mut self,
        layer: &TiledLayer<'_>,
        stamps: &BTreeMap<(u32, bool), Stamp>,
    ) {
        let walls = || stamps.iter().filter(|(_, stamp)| stamp.is_from_layer);
        let cells = self.size.map(|(width, height)| u64::from(width) * u64::from(height));
        let fills_map = cells == Some(walls().map(|(_, stamp)| stamp.uses).sum());
        let mut sets = BTreeMap::<&str, BTreeMap<u32, (u64, bool)>>::new();
        for (&(gid, _), &Stamp { uses, says_no_wall, ref shapes, .. }) in walls() {
            let Some(Tile { set, id, .. }) = self.tilesets.find(gid) else { continue };
            let is_marker = shapes.is_empty() && (set.is_for_collisions || fills_map);
            if (is_marker || says_no_wall) && !self.options.dismisses(&set.name) {
                let tiles = sets.entry(&set.name).or_default();
                tiles.entry(id).or_insert((0, says_no_wall)).0 += uses;
            }
        }
        for (set, tiles) in sets {
            let denied = tiles.iter().find(|(_, (_, says_no_wall))| *says_no_wall);
            let example = denied.map(|(id, _)| (id, "floor"));
            let Some((id, cell)) = example.or(tiles.keys().nth(1).map(|id| (id, "water"))) else {
                continue;
            };
            let kinds = tiles.iter().map(|(id, &(uses, _))| (format!("{set}:{id}"), uses));
            let setting = rule_setting(Subject::Tile, &format!("{set}:{id}"), cell);
            self.warn_of_mixed_walls(layer, "tiles", kinds, &setting, set);
        }
    }
}
