//! Changing a map. Every change is checked first, so a refused one leaves no trace.

use std::sync::Arc;

use super::{Block, CHUNK, Cell, Direction, Heights, MAX_BLOCKS, Map, MapError, Pos};

/// One change to a map, for [`Map::edit`] and [`Interest::edit`](crate::Interest::edit).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Edit {
    /// Replaces a cell. Links within its layer follow; its ramps, portals and overwritten links
    /// stay, and work whenever both their ends are walkable. So do its heights, unless it
    /// becomes void.
    Cell { at: Pos, cell: Cell },
    /// Opens or closes a door.
    Door { at: Pos, open: bool },
    /// Links two neighbours on different layers, and cuts the same-layer links that it replaces
    /// in both directions.
    Ramp { from: Pos, to: Pos, one_way: bool },
    /// Joins two cells by one step.
    Portal { from: Pos, to: Pos, one_way: bool },
    /// Overwrites one link with the layer on which the step lands, or with 0 to block it.
    Link { at: Pos, direction: Direction, layer: u8 },
    /// Replaces the heights of a present cell.
    Heights { at: Pos, heights: Heights },
}

impl Map {
    /// Open ground on layer 1. Its chunks share their memory until they are changed.
    pub fn open(width: u16, height: u16) -> Result<Self, MapError> {
        let mut map = Self::new(width, height)?;
        map.fill(Pos::new(0, 0, 1), width, height, Cell::FLOOR)?;
        Ok(map)
    }

    /// Makes one change.
    pub fn edit(&mut self, edit: Edit) -> Result<(), MapError> {
        match edit {
            Edit::Ramp { from, to, .. } | Edit::Portal { from, to, .. } => {
                self.check_footing(from)?;
                self.check_footing(to)?;
            }
            Edit::Link { at, direction, layer } if layer != 0 => {
                self.check_footing(at)?;
                self.check_footing(self.neighbour(at, direction)?.on_layer(layer))?;
            }
            Edit::Link { at, .. } => self.check_footing(at)?,
            Edit::Cell { .. } | Edit::Door { .. } | Edit::Heights { .. } => {}
        }
        self.edit_anywhere(edit)
    }

    /// As [`Map::edit`], but ramps, portals and links may end where nobody can stand, as they
    /// do in a saved map whose bridge has fallen.
    pub(crate) fn edit_anywhere(&mut self, edit: Edit) -> Result<(), MapError> {
        match edit {
            Edit::Cell { at, cell } => self.set_cell(at, cell),
            Edit::Door { at, open } => {
                self.check_bounds(at)?;
                let cell = self.cell(at);
                if !cell.is_door() {
                    return Err(MapError::NotADoor { at, found: cell.noun() });
                }
                self.set_cell(at, cell.with_door_open(open))
            }
            Edit::Ramp { from, to, one_way } => {
                let direction = Direction::between(from, to)
                    .filter(|_| from.layer != to.layer)
                    .ok_or(MapError::NotARamp { from, to })?;
                self.mark_special(&[from, to, from.on_layer(to.layer), to.on_layer(from.layer)])?;
                Arc::make_mut(&mut self.wiring).ramps.insert((from, direction), to.layer);
                if !one_way {
                    Arc::make_mut(&mut self.wiring)
                        .ramps
                        .insert((to, direction.opposite()), from.layer);
                }
                Ok(())
            }
            Edit::Portal { from, to, one_way } => {
                if from == to {
                    return Err(MapError::PortalToItself(from));
                }
                self.mark_special(&[from, to])?;
                for (from, to) in
                    [(from, to), (to, from)].into_iter().take(if one_way { 1 } else { 2 })
                {
                    let ends = Arc::make_mut(&mut self.wiring).portals.entry(from).or_default();
                    if let Err(place) = ends.binary_search(&to) {
                        ends.insert(place, to);
                    }
                }
                Ok(())
            }
            Edit::Link { at, direction, layer } => {
                self.mark_special(&[at])?;
                Arc::make_mut(&mut self.wiring).overwritten.insert((at, direction), layer);
                Ok(())
            }
            Edit::Heights { at, heights } => {
                self.check_bounds(at)?;
                if self.cell(at).is_void() {
                    return Err(MapError::NoCell(at));
                }
                if self.heights(at) != heights {
                    self.block_mut(at).heights.set(at.x, at.y, heights);
                    self.journal.touch();
                }
                Ok(())
            }
        }
    }

    /// Sets every cell of the rectangle whose north-west corner is `at`. Whole chunks share one
    /// block.
    pub fn fill(&mut self, at: Pos, width: u16, height: u16, cell: Cell) -> Result<(), MapError> {
        self.check_bounds(at)?;
        if width == 0 || height == 0 {
            return Ok(());
        }
        let last =
            Pos::new(at.x.saturating_add(width - 1), at.y.saturating_add(height - 1), at.layer);
        self.check_bounds(last)?;
        const SIDE: u16 = CHUNK as u16;
        let mut corners: Vec<Pos> = (at.y / SIDE..=last.y / SIDE)
            .flat_map(|y| {
                (at.x / SIDE..=last.x / SIDE).map(move |x| Pos::new(x * SIDE, y * SIDE, at.layer))
            })
            .collect();
        corners.retain(|&corner| !cell.is_void() || self.block_at(corner).is_some());
        self.check_room(&corners)?;
        let mut whole = None;
        for corner in corners {
            let columns = at.x.max(corner.x)..last.x.min(corner.x + SIDE - 1) + 1;
            let rows = at.y.max(corner.y)..last.y.min(corner.y + SIDE - 1) + 1;
            if columns.len() * rows.len() == CHUNK * CHUNK && self.block_at(corner).is_none() {
                let whole = whole.get_or_insert_with(|| Arc::new(Block::filled(cell)));
                self.store(corner, || Arc::clone(whole));
            } else {
                self.block_mut(corner).fill(columns, rows, cell);
            }
        }
        self.journal.forget();
        Ok(())
    }

    pub(crate) fn set_cell(&mut self, at: Pos, cell: Cell) -> Result<(), MapError> {
        self.check_bounds(at)?;
        let before = self.cell(at);
        if before != cell {
            self.check_room(&[at])?;
            self.block_mut(at).fill(at.x..at.x + 1, at.y..at.y + 1, cell);
            if before.walks_like(cell) {
                self.journal.touch();
            } else {
                self.journal.note(at);
            }
        }
        Ok(())
    }

    fn neighbour(&self, at: Pos, direction: Direction) -> Result<Pos, MapError> {
        let next = at.towards(direction);
        self.check_bounds(next).map(|()| next).map_err(|_| MapError::LinkOffMap(at))
    }

    fn mark_special(&mut self, cells: &[Pos]) -> Result<(), MapError> {
        cells.iter().try_for_each(|&at| self.check_bounds(at))?;
        self.check_room(cells)?;
        for &at in cells {
            self.block_mut(at).mark_special(at.x, at.y);
            self.journal.note(at);
        }
        Ok(())
    }

    fn check_room(&self, cells: &[Pos]) -> Result<(), MapError> {
        let missing = cells.iter().filter(|&&at| self.block_at(at).is_none()).count();
        if self.block_count + missing > MAX_BLOCKS { Err(MapError::TooManyBlocks) } else { Ok(()) }
    }

    fn block_mut(&mut self, at: Pos) -> &mut Block {
        Arc::make_mut(self.store(at, || Arc::new(Block::filled(Cell::VOID))))
    }

    /// The block that holds `at`, made by `new` if there is none.
    fn store(&mut self, at: Pos, new: impl FnOnce() -> Arc<Block>) -> &mut Arc<Block> {
        let chunk = self.chunk_index(at.x, at.y);
        let layers = &mut self.chunks[chunk];
        if layers.len() < usize::from(at.layer) {
            layers.resize(at.layer.into(), None);
        }
        layers[usize::from(at.layer) - 1].get_or_insert_with(|| {
            self.block_count += 1;
            self.top_layer = self.top_layer.max(at.layer);
            new()
        })
    }
}
