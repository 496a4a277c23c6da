//! One layer of one chunk: its cells, and the same facts as bit planes for the fast paths.

use std::ops::Range;
use std::sync::Arc;

use super::heights::BlockHeights;
use super::{CHUNK, Cell, Channel, Heights};

/// A yes-or-no fact about every cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
    /// Shared apart from the planes, because a ramp on open ground changes only those.
    cells: Arc<[Cell]>,
    /// A row's bit x is cell x.
    planes: [[u128; CHUNK]; 5],
    pub(super) heights: BlockHeights,
}

impl Block {
    pub(super) fn filled(cell: Cell) -> Self {
        let planes = facts(cell).map(|fact| [if fact { u128::MAX } else { 0 }; CHUNK]);
        Self { cells: vec![cell; CHUNK * CHUNK].into(), planes, heights: BlockHeights::default() }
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

    #[inline]
    pub(crate) fn heights(&self, x: u16, y: u16) -> Heights {
        self.heights.get(x, y)
    }

    /// Whether any cell may have heights of its own.
    #[inline]
    pub(crate) fn has_heights(&self) -> bool {
        !self.heights.is_empty()
    }

    /// Sets a rectangle that lies within this block and is not empty.
    pub(super) fn fill(&mut self, columns: Range<u16>, rows: Range<u16>, cell: Cell) {
        if cell.is_void() && self.has_heights() {
            for (x, y) in rows.clone().flat_map(|y| columns.clone().map(move |x| (x, y))) {
                self.heights.set(x, y, Heights::default());
            }
        }
        let [columns, rows] = [columns, rows].map(|range| {
            let start = usize::from(range.start) % CHUNK;
            start..start + range.len()
        });
        let cells = Arc::make_mut(&mut self.cells);
        for y in rows.clone() {
            cells[y * CHUNK..][columns.clone()].fill(cell);
        }
        let bits = u128::MAX >> (CHUNK - columns.len()) << columns.start;
        for (index, (plane, fact)) in self.planes.iter_mut().zip(facts(cell)).enumerate() {
            for row in &mut plane[rows.clone()] {
                if fact {
                    *row |= bits;
                } else if index != Plane::Special as usize {
                    // Not `Special`: the ramp or link that made a cell special outlives the cell.
                    *row &= !bits;
                }
            }
        }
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

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn filling_rectangles_matches_setting_cell_by_cell() {
        let kinds = [Cell::VOID, Cell::FLOOR, Cell::WALL, Cell::BUSH, Cell::STAIRS_UP];
        let mut dice = Xoshiro256PlusPlus::seed_from_u64(1);
        let mut block = Block::filled(Cell::VOID);
        // Each cell, and whether it has ever been stairs.
        let mut plain = vec![(Cell::VOID, false); CHUNK * CHUNK];
        for &cell in kinds.iter().cycle().take(40) {
            // In the second chunk, and often up to its edges.
            let [columns, rows] = [(); 2].map(|()| {
                let [a, b] = [(); 2].map(|()| (64 + dice.next_u32() as u16 % 256).clamp(128, 255));
                a.min(b)..a.max(b) + 1
            });
            block.fill(columns.clone(), rows.clone(), cell);
            for (index, (wanted, was_stairs)) in (0..).zip(&mut plain) {
                let (x, y) = (128 + index % 128, 128 + index / 128);
                if columns.contains(&x) && rows.contains(&y) {
                    (*wanted, *was_stairs) = (cell, *was_stairs || cell.leads_up());
                }
                let mut bits = facts(*wanted);
                bits[Plane::Special as usize] = *was_stairs;
                let bit = |plane: usize| block.planes[plane][usize::from(y - 128)] >> (x - 128) & 1;
                let found = std::array::from_fn(|plane| bit(plane) == 1);
                assert_eq!((block.cell(x, y), found), (*wanted, bits), "at {x}, {y}");
            }
        }
    }

    #[test]
    fn a_copy_shares_its_cells_until_one_is_set() {
        let ground = Block::filled(Cell::FLOOR);
        let mut copy = ground.clone();
        copy.mark_special(3, 4);
        assert!(std::ptr::eq(ground.cells(), copy.cells()));
        copy.fill(3..4, 4..5, Cell::WALL);
        assert_eq!([ground.cell(3, 4), copy.cell(3, 4)], [Cell::FLOOR, Cell::WALL]);
    }
}
