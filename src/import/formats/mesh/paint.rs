//! From columns to a map: cells, heights, and the links that do not follow from them.

use super::columns::{Columns, Piece, Site, beside, without_footing};
use super::grid::Grid;
use super::layers::too_many;
use crate::import::legend::every_channel;
use crate::input::InputError;
use crate::map::{Cell, CrossLayer, Direction, Edit, Heights, Map, Pos};

/// In metres: how tall a wall is that is drawn over the mesh, or put in by an edit.
const STOREY: f64 = 3.0;

/// `layers` has those of the floors.
pub(super) fn map(columns: &Columns, layers: Vec<u8>, grid: &Grid) -> Result<Map, InputError> {
    let mut map = Map::new(grid.width, grid.height)?;
    every_channel().for_each(|channel| map.set_cross_layer(channel, CrossLayer::Ray));
    map.set_storey(grid.units(STOREY));
    map.set_eye(grid.units(grid.settings.eye).max(1))?;
    map.world = Some(grid.world_frame());
    let mut painter = Painter { columns, layers, map, cells: Vec::new(), waiting: Vec::new() };
    for (x, y, _) in columns.iter() {
        painter.choose_layers(x, y)?;
        for &(layer, piece) in &painter.cells {
            let at = Pos::new(x, y, layer);
            painter.map.set_cell(at, piece.cell)?;
            painter.map.edit(Edit::Heights { at, heights: heights(piece) })?;
        }
    }
    for from in columns.iter().flat_map(|(x, y, _)| columns.floors(x, y)) {
        painter.link(from)?;
    }
    Ok(painter.map)
}

fn heights(piece: Piece) -> Heights {
    let (Piece { bottom, top, cell, .. }, floor) = (piece, piece.middle());
    let heights = Heights::default().with_floor(floor).with_depth(floor - bottom);
    if cell == Cell::FLOOR { heights } else { heights.with_height(top - floor) }
}

struct Painter<'a> {
    columns: &'a Columns,
    layers: Vec<u8>,
    map: Map,
    /// Those of one column, each with its layer.
    cells: Vec<(u8, Piece)>,
    /// The pieces of that column that have no layer yet.
    waiting: Vec<usize>,
}

impl Painter<'_> {
    fn is_taken(&self, layer: u8) -> bool {
        self.cells.iter().any(|&(taken, _)| taken == layer)
    }

    fn choose_layers(&mut self, x: u16, y: u16) -> Result<(), InputError> {
        let pieces = &self.columns.pieces;
        self.cells.clear();
        for piece in self.columns.at(x, y) {
            match self.layers[piece] {
                0 => self.waiting.push(piece),
                layer => self.cells.push((layer, pieces[piece])),
            }
        }
        self.wall_in_floors(x, y);
        if self.waiting.len() + self.cells.len() > u8::MAX.into() {
            return Err(too_many());
        }
        for piece in std::mem::take(&mut self.waiting).into_iter().map(|piece| pieces[piece]) {
            let under = self.cells.iter().filter(|(_, it)| it.bottom < piece.bottom);
            let lowest = under.map(|&(layer, _)| layer.saturating_add(1)).max().unwrap_or(1);
            let layer = (lowest..=u8::MAX).find(|&layer| !self.is_taken(layer));
            self.cells.push((layer.ok_or_else(too_many)?, piece));
        }
        Ok(())
    }

    /// What stands before the eyes of someone next door goes on their layer, so that pictures, and
    /// the rules that read no heights, have a wall there.
    fn wall_in_floors(&mut self, x: u16, y: u16) {
        let columns = self.columns;
        let neighbours = Direction::ALL.into_iter().map(|direction| beside(x, y, direction));
        for neighbour in neighbours.flat_map(|(x, y)| columns.floors(x, y)) {
            let layer = self.layers[neighbour.piece];
            if self.is_taken(layer) {
                continue;
            }
            let floor = columns.floor(neighbour);
            let eye = floor.saturating_add(self.map.eye());
            let is_ahead = |&number: &usize| {
                let piece = columns.pieces[number];
                (piece.bottom..=piece.top).contains(&eye)
            };
            if let Some(place) = self.waiting.iter().position(is_ahead) {
                self.cells.push((layer, columns.pieces[self.waiting.remove(place)]));
            } else if let Some(piece) = columns.at(x, y).find(is_ahead).map(|it| columns.pieces[it])
            {
                // It has its heights on another layer already, so this cell has no spans.
                let cell =
                    if eye <= piece.floor { Cell::WALL } else { without_footing(piece.cell) };
                self.cells.push((layer, Piece { cell, ..Piece::wall(floor, floor) }));
            }
        }
    }

    fn link(&mut self, from: Site) -> Result<(), InputError> {
        let position = |site: Site| Pos::new(site.x, site.y, self.layers[site.piece]);
        let at = position(from);
        for direction in Direction::ALL {
            match self.columns.step(from, direction).map(position) {
                Some(to) if at.layer < to.layer => {
                    self.map.edit(Edit::Ramp { from: at, to, one_way: false })?;
                }
                None if self.map.cell(at.towards(direction)).has_footing() => {
                    self.map.edit(Edit::Link { at, direction, layer: 0 })?;
                }
                _ => {}
            }
        }
        Ok(())
    }
}
