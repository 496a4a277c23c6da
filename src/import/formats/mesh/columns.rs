//! A mesh cut into columns, and the steps between their floors.

use std::ops::Range;

use crate::import::legend::every_channel;
use crate::map::{Cell, Direction};

/// The side of a square of columns. Only the tiles that a triangle touches take memory.
pub(super) const TILE: u16 = 64;
pub(super) const TILE_COLUMNS: usize = TILE as usize * TILE as usize;

/// What will be one cell: ground from `bottom` to `floor`, and a body from there to `top`.
#[derive(Clone, Copy)]
pub(super) struct Piece {
    pub(super) bottom: u16,
    pub(super) floor: u16,
    pub(super) top: u16,
    /// How much lower than `floor`, which is its highest, sloping ground is in the column's middle.
    /// Steps are judged by `floor`, but the map gets the middle: raised eyes would see over hills.
    pub(super) sink: u16,
    pub(super) cell: Cell,
}

impl Piece {
    pub(super) fn is_floor(&self) -> bool {
        self.cell.has_footing()
    }

    pub(super) fn wall(bottom: u16, top: u16) -> Self {
        Self { bottom, floor: bottom, top, sink: 0, cell: Cell::WALL }
    }

    /// The floor that the map gets.
    pub(super) fn middle(&self) -> u16 {
        self.floor - self.sink
    }

    /// As much in the way, but nobody stands on it.
    pub(super) fn without_footing(self) -> Self {
        match self.cell {
            Cell::FLOOR => Self::wall(self.bottom, self.floor),
            cell => Self { cell: without_footing(cell), ..self },
        }
    }
}

/// A cell that blocks what this one does now, and is not walkable.
pub(super) fn without_footing(cell: Cell) -> Cell {
    let blocked = every_channel().filter(|&it| cell.blocks(it));
    blocked.fold(Cell::WATER, Cell::blocking)
}

/// A piece by its number, with its column.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Site {
    pub(super) x: u16,
    pub(super) y: u16,
    pub(super) piece: usize,
}

pub(super) struct Columns {
    width: u16,
    height: u16,
    climb: u16,
    /// For each tile of the grid, row by row, its place among those that are stored.
    places: Vec<Option<u32>>,
    /// The north-west column of each stored tile.
    corners: Vec<(u16, u16)>,
    /// Where each column of the stored tiles starts in `pieces`, and where the last ends.
    starts: Vec<u32>,
    /// Those of a column are in the order of their bottoms.
    pub(super) pieces: Vec<Piece>,
}

impl Columns {
    pub(super) fn new(width: u16, height: u16, climb: u16) -> Self {
        let tiles = usize::from(width.div_ceil(TILE)) * usize::from(height.div_ceil(TILE));
        let (corners, pieces) = Default::default();
        Self { width, height, climb, places: vec![None; tiles], corners, starts: vec![0], pieces }
    }

    fn tile_number(&self, x: u16, y: u16) -> usize {
        usize::from(y / TILE) * usize::from(self.width.div_ceil(TILE)) + usize::from(x / TILE)
    }

    /// `ends` has, for each of the tile's columns, where it ends in `pieces`.
    pub(super) fn add_tile(&mut self, (x, y): (u16, u16), ends: &[u32], pieces: &[Piece]) {
        let (number, first) = (self.tile_number(x, y), self.pieces.len() as u32);
        self.places[number] = Some(self.corners.len() as u32);
        self.corners.push((x, y));
        self.starts.extend(ends.iter().map(|end| first + end));
        self.pieces.extend_from_slice(pieces);
    }

    /// The numbers of a column's pieces. It has none if it is off the grid.
    #[inline]
    pub(super) fn at(&self, x: u16, y: u16) -> Range<usize> {
        let is_inside = x < self.width && y < self.height;
        let Some(place) = is_inside.then(|| self.places[self.tile_number(x, y)]).flatten() else {
            return 0..0;
        };
        let column = place as usize * TILE_COLUMNS + usize::from(y % TILE * TILE + x % TILE);
        self.starts[column] as usize..self.starts[column + 1] as usize
    }

    fn position(&self, column: usize) -> (u16, u16) {
        let ((x, y), within) =
            (self.corners[column / TILE_COLUMNS], (column % TILE_COLUMNS) as u16);
        (x + within % TILE, y + within / TILE)
    }

    /// Each column that has pieces.
    pub(super) fn iter(&self) -> impl Iterator<Item = (u16, u16, Range<usize>)> {
        let filled = self.starts.windows(2).enumerate().filter(|(_, ends)| ends[0] < ends[1]);
        filled.map(|(column, ends)| {
            let (x, y) = self.position(column);
            (x, y, ends[0] as usize..ends[1] as usize)
        })
    }

    /// Lets whatever rests on the high edge of a slope reach down to its middle, so that no line
    /// slips between the two.
    pub(super) fn seal_slopes(&mut self) {
        for column in 0..self.starts.len() - 1 {
            for number in self.starts[column]..self.starts[column + 1] {
                let (slope, (x, y)) = (self.pieces[number as usize], self.position(column));
                for direction in Direction::ALL.into_iter().filter(|_| slope.sink > 0) {
                    let (x, y) = beside(x, y, direction);
                    let neighbours = self.at(x, y);
                    for piece in &mut self.pieces[neighbours] {
                        if (slope.middle()..=slope.floor).contains(&piece.bottom) {
                            if piece.bottom == piece.floor {
                                piece.floor = slope.middle();
                            }
                            piece.bottom = slope.middle();
                        }
                    }
                }
            }
        }
    }

    pub(super) fn site(&self, piece: usize) -> Site {
        let (x, y) = self.position(self.starts.partition_point(|&it| it as usize <= piece) - 1);
        Site { x, y, piece }
    }

    /// The floors of a column, from the lowest.
    #[inline]
    pub(super) fn floors(&self, x: u16, y: u16) -> impl Iterator<Item = Site> {
        let floors = self.at(x, y).filter(|&piece| self.pieces[piece].is_floor());
        floors.map(move |piece| Site { x, y, piece })
    }

    #[inline]
    pub(super) fn floor(&self, site: Site) -> u16 {
        self.pieces[site.piece].floor
    }

    /// The floor of a column that is nearest to a height, if it is within a step of it.
    #[inline]
    fn nearest(&self, (x, y): (u16, u16), height: u16) -> Option<Site> {
        let distance = |site: &Site| self.floor(*site).abs_diff(height);
        self.floors(x, y).min_by_key(distance).filter(|site| distance(site) <= self.climb)
    }

    /// Where a step from a floor lands. There is always the step back.
    #[inline]
    pub(super) fn step(&self, from: Site, direction: Direction) -> Option<Site> {
        let to = self.nearest(beside(from.x, from.y, direction), self.floor(from))?;
        let is_level = self.floor(to) == self.floor(from);
        (is_level || self.is_open(from, to)).then_some(to)
    }

    /// Whether the higher of two neighbouring floors is the lower one's, and not on its ceiling.
    fn is_open(&self, from: Site, to: Site) -> bool {
        let [low, high] = if self.floor(from) < self.floor(to) { [from, to] } else { [to, from] };
        let over = &self.pieces[low.piece + 1..self.at(low.x, low.y).end];
        let is_in_the_way = |piece: &Piece| {
            (piece.bottom < piece.floor || piece.cell == Cell::WALL)
                && piece.bottom <= self.floor(high)
        };
        self.nearest((from.x, from.y), self.floor(to)) == Some(from)
            && !over.iter().any(is_in_the_way)
    }
}

/// Past the north or the west edge it wraps to a column that no grid has.
#[inline]
pub(super) fn beside(x: u16, y: u16, direction: Direction) -> (u16, u16) {
    let (dx, dy) = direction.offset();
    (x.wrapping_add_signed(dx), y.wrapping_add_signed(dy))
}
