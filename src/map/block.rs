//! One layer of one chunk: its cells, and the same facts as bit planes for the fast paths.

use super::{Cell, Channel};

/// The side of a chunk, in cells.
pub(crate) const CHUNK: usize = 128;

/// A yes-or-no fact about every cell.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Plane {
    Present,
    BlocksSight,
    /// Ever walkable: closed doors count.
    Footing,
    /// Walkable now.
    Walkable,
    /// Has stairs, a portal, a ramp or an overwritten link, or had a link cut by a ramp. Every
    /// other cell's steps follow from `Footing` and `Walkable` alone.
    Special,
}

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Block {
    cells: Box<[Cell]>,
    /// A row's bit x is cell x.
    planes: [[u128; CHUNK]; 5],
}

impl Block {
    pub(super) fn filled(cell: Cell) -> Self {
        let planes = facts(cell).map(|fact| [if fact { u128::MAX } else { 0 }; CHUNK]);
        Self { cells: vec![cell; CHUNK * CHUNK].into(), planes }
    }

    /// Row after row, `CHUNK` cells each. Those past the map's edge are void.
    pub(crate) fn cells(&self) -> &[Cell] {
        &self.cells
    }

    #[inline]
    pub(crate) fn rows(&self, plane: Plane) -> &[u128; CHUNK] {
        &self.planes[plane as usize]
    }

    /// Takes map coordinates, as do the other methods.
    #[inline]
    pub(super) fn cell(&self, x: u16, y: u16) -> Cell {
        self.cells[usize::from(y) % CHUNK * CHUNK + usize::from(x) % CHUNK]
    }

    pub(super) fn set(&mut self, x: u16, y: u16, cell: Cell) {
        let (x, y) = (usize::from(x) % CHUNK, usize::from(y) % CHUNK);
        self.cells[y * CHUNK + x] = cell;
        let bit = 1 << x;
        // The ramp or link that made a cell special outlives the cell.
        let special = self.planes[Plane::Special as usize][y] & bit;
        for (rows, fact) in self.planes.iter_mut().zip(facts(cell)) {
            rows[y] = if fact { rows[y] | bit } else { rows[y] & !bit };
        }
        self.planes[Plane::Special as usize][y] |= special;
    }

    pub(super) fn mark_special(&mut self, x: u16, y: u16) {
        self.planes[Plane::Special as usize][usize::from(y) % CHUNK] |=
            1 << (usize::from(x) % CHUNK);
    }
}

fn facts(cell: Cell) -> [bool; 5] {
    let stairs = cell.leads_up() || cell.leads_down();
    [!cell.is_void(), cell.blocks(Channel::SIGHT), cell.has_footing(), cell.is_walkable(), stairs]
}
