//! One column: from the parts of triangles that lie in it, to its floors, walls and bodies.

use super::columns::{Piece, without_footing};
use super::grid::Grid;
use super::triangles::{Kind, SOLID};
use crate::map::Cell;

/// Which way a triangle faces, if it is no steeper than ground.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Facing {
    Up,
    Down,
    Sideways,
}

/// Heights that triangles of one kind fill, with both ends.
#[derive(Clone, Copy)]
pub(super) struct Slab {
    kind: Kind,
    bottom: u16,
    top: u16,
    /// The tops of its highest faces that look up, and down. No face is at 0, so that is none.
    up: u16,
    down: u16,
    /// As `top`, but with ground measured at the middle of the column.
    middle: u16,
}

impl Slab {
    pub(super) fn new(kind: Kind, facing: Facing, [bottom, middle, top]: [u16; 3]) -> Self {
        let [up, down] = [Facing::Up, Facing::Down].map(|it| if it == facing { top } else { 0 });
        Self { kind, bottom, top, up, down, middle }
    }

    fn join(&mut self, other: &Self) {
        (self.bottom, self.top) = (self.bottom.min(other.bottom), self.top.max(other.top));
        self.middle = self.middle.max(other.middle);
        (self.up, self.down) = (self.up.max(other.up), self.down.max(other.down));
    }

    /// Whether this is the underside of something, and `next` is its top.
    fn is_closed_by(&self, next: &Self) -> bool {
        self.kind == next.kind
            && self.down > 0
            && self.down >= self.up
            && next.down == 0
            && next.up > 0
    }
}

/// Slabs this near are one: nothing is seen through the gap, and each slab costs a cell.
const CRACK: u16 = 2;

/// The slabs of a column, by kind and then by height. The order of adding them does not matter.
#[derive(Clone, Default)]
pub(super) struct Stack(Vec<Slab>);

/// What a body needs, in units of height, and the cell of each kind.
pub(super) struct Rules<'a> {
    headroom: u16,
    climb: u16,
    cells: &'a [Cell],
}

impl<'a> Rules<'a> {
    pub(super) fn new(grid: &Grid, cells: &'a [Cell]) -> Self {
        let [headroom, climb] =
            [grid.settings.headroom, grid.settings.climb].map(|it| grid.units(it));
        Self { headroom, climb, cells }
    }
}

impl Stack {
    #[inline]
    pub(super) fn add(&mut self, mut slab: Slab) {
        let first =
            self.0.partition_point(|it| (it.kind, it.top + CRACK) < (slab.kind, slab.bottom));
        let reach = (slab.kind, slab.top + CRACK);
        let met = self.0[first..].iter().take_while(|it| (it.kind, it.bottom) <= reach);
        match met.inspect(|it| slab.join(it)).count() {
            0 => self.0.insert(first, slab),
            count => {
                self.0[first] = slab;
                self.0.drain(first + 1..first + count);
            }
        }
    }

    /// Adds the column's pieces, and leaves it empty.
    pub(super) fn finish(&mut self, rules: &Rules<'_>, pieces: &mut Vec<Piece>) {
        // A solid's inside stays open where there is room to stand: faces that look the wrong way
        // are common, and must not fill a room.
        self.0.dedup_by(|next, last| {
            let is_filled = last.is_closed_by(next)
                && (last.kind != SOLID || next.bottom - last.top < rules.headroom);
            is_filled.then(|| last.join(next)).is_some()
        });
        let (solids, others) = self.0.split_at(self.0.partition_point(|it| it.kind == SOLID));
        let first = pieces.len();
        for (place, slab) in solids.iter().enumerate() {
            let next = solids.get(place + 1);
            // The lowest face of all is ground whichever way it looks, unless it is an underside.
            let is_turned = place == 0 && !next.is_some_and(|next| slab.is_closed_by(next));
            let level = if is_turned { slab.up.max(slab.down) } else { slab.up };
            let is_floor = level > 0
                && slab.top - level <= rules.climb
                && next.is_none_or(|next| next.bottom - slab.top >= rules.headroom);
            let (bottom, top) = (slab.bottom.min(slab.middle - 1), slab.top);
            let floor =
                Piece { bottom, floor: top, top, sink: top - slab.middle, cell: Cell::FLOOR };
            pieces.push(if is_floor { floor } else { Piece::wall(bottom, top) });
        }
        let mut loose = Vec::new();
        for slab in others {
            let is_buried = solids.iter().any(|it| it.bottom <= slab.bottom && slab.top < it.top);
            if !is_buried {
                loose.extend(lay(slab, rules, &mut pieces[first..]));
            }
        }
        pieces.append(&mut loose);
        pieces[first..].sort_by_key(|piece| piece.bottom);
        self.0.clear();
    }
}

/// Lays glass, foliage or the like on the floors that it is over. What none of them carries is
/// returned as a piece of its own.
fn lay(slab: &Slab, rules: &Rules<'_>, solids: &mut [Piece]) -> Option<Piece> {
    let cell = rules.cells[usize::from(slab.kind)];
    let surface = |piece: &Piece| if piece.bottom < piece.floor { piece.floor } else { piece.top };
    // Only the surface of water is modelled, and it reaches down to whatever is under it.
    let is_water = cell == Cell::WATER;
    let bed = solids.iter().map(surface).rfind(|&height| is_water && height <= slab.top);
    let bottom = bed.map_or(slab.bottom, |bed| bed.min(slab.bottom));
    // What no floor carries reaches up to here. Under the lowest ground, nothing need be kept.
    let mut loose_top = if is_water && !solids.is_empty() { 0 } else { slab.top };
    for (place, piece) in solids.iter_mut().enumerate() {
        if !piece.is_floor() || piece.floor > slab.top {
            continue;
        }
        let gap = bottom.saturating_sub(piece.floor);
        if piece.cell == Cell::FLOOR && gap <= rules.climb.min(rules.headroom) {
            (piece.cell, piece.top) = (cell, slab.top.max(piece.floor + 1));
            loose_top = if place == 0 { 0 } else { loose_top.min(piece.bottom) };
        } else if !cell.has_footing() && gap < rules.headroom {
            *piece = piece.without_footing();
        }
    }
    let bottom = bottom.min(slab.top - 1);
    let loose = Piece { cell: without_footing(cell), ..Piece::wall(bottom, loose_top) };
    (bottom < loose_top).then_some(loose)
}
