//! Positions and directions.

use std::fmt;

/// The side of a chunk, in cells.
pub(crate) const CHUNK: usize = 128;

/// A cell's place: x grows east and y south, from 0; layers count up from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Pos {
    /// The column.
    pub x: u16,
    /// The row.
    pub y: u16,
    /// The layer. 0 is never a layer.
    pub layer: u8,
}

impl Pos {
    /// The position `[x, y, layer]`.
    #[inline]
    pub const fn new(x: u16, y: u16, layer: u8) -> Self {
        Self { x, y, layer }
    }

    /// `dx² + dy²`, the measure that ranges are compared with. Layers add no distance.
    #[inline]
    pub const fn distance_squared(self, other: Self) -> u64 {
        let (dx, dy) = (self.x.abs_diff(other.x) as u64, self.y.abs_diff(other.y) as u64);
        dx * dx + dy * dy
    }

    #[inline]
    pub(crate) const fn on_layer(self, layer: u8) -> Self {
        Self { layer, ..self }
    }

    /// The neighbour on the same layer. Past the north or west edge it wraps to a place that no
    /// map has, and so reads as void.
    #[inline]
    pub(crate) const fn towards(self, direction: Direction) -> Self {
        let (dx, dy) = direction.offset();
        Self::new(self.x.wrapping_add_signed(dx), self.y.wrapping_add_signed(dy), self.layer)
    }
}

impl fmt::Display for Pos {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{}, {}, {}]", self.x, self.y, self.layer)
    }
}

/// One of a cell's four links.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Direction {
    /// Towards lower y.
    North,
    /// Towards higher x.
    East,
    /// Towards higher y.
    South,
    /// Towards lower x.
    West,
}

impl Direction {
    /// North, east, south and west, in that order.
    pub const ALL: [Self; 4] = [Self::North, Self::East, Self::South, Self::West];

    #[inline]
    pub(crate) const fn offset(self) -> (i16, i16) {
        [(0, -1), (1, 0), (0, 1), (-1, 0)][self as usize]
    }

    #[inline]
    pub(crate) const fn opposite(self) -> Self {
        Self::ALL[(self as usize + 2) % 4]
    }

    /// The direction of the step from one column to the next, if they are neighbours.
    pub(crate) fn between(from: Pos, to: Pos) -> Option<Self> {
        Self::ALL.into_iter().find(|&direction| from.towards(direction).on_layer(to.layer) == to)
    }
}
