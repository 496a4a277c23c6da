//! How high things are. Only [`CrossLayer::Ray`](super::CrossLayer::Ray) reads this.

use std::sync::Arc;

use super::{CHUNK, Cell};

/// The heights of one cell, in a unit of the map's choosing. Each starts at its default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[must_use]
pub struct Heights {
    /// The floor, the raise, the depth and the height; 0 unless given.
    values: [u16; 4],
    /// A bit for each of them.
    given: u8,
}

/// The thickness of an upper floor, without its raise.
pub(crate) const DEFAULT_DEPTH: i32 = 2;

const FLOOR: usize = 0;
const RAISE: usize = 1;
const DEPTH: usize = 2;
const HEIGHT: usize = 3;

impl Heights {
    /// The floor that the cell is drawn on. The default is (layer - 1) times the map's storey.
    pub const fn with_floor(self, floor: u16) -> Self {
        self.with(FLOOR, floor)
    }

    /// What is added to that floor, for steps and mounds.
    pub const fn with_raise(mut self, raise: u16) -> Self {
        self.values[RAISE] = raise;
        self
    }

    /// How thick the ground under the floor is; 0 is a grate. By default it is endless on layer 1,
    /// and elsewhere 2 more than the raise. Stairs that lead down have none.
    pub const fn with_depth(self, depth: u16) -> Self {
        self.with(DEPTH, depth)
    }

    /// How tall the thing on the floor is, such as a wall. The default is the map's storey.
    pub const fn with_height(self, height: u16) -> Self {
        self.with(HEIGHT, height)
    }

    /// See [`Heights::with_floor`]. `None` is the default.
    pub const fn floor(&self) -> Option<u16> {
        self.get(FLOOR)
    }

    /// See [`Heights::with_raise`].
    pub const fn raise(&self) -> u16 {
        self.values[RAISE]
    }

    /// See [`Heights::with_depth`]. `None` is the default.
    pub const fn depth(&self) -> Option<u16> {
        self.get(DEPTH)
    }

    /// See [`Heights::with_height`]. `None` is the default.
    pub const fn height(&self) -> Option<u16> {
        self.get(HEIGHT)
    }

    const fn with(mut self, which: usize, value: u16) -> Self {
        self.values[which] = value;
        self.given |= 1 << which;
        self
    }

    #[inline]
    const fn get(&self, which: usize) -> Option<u16> {
        if self.given >> which & 1 == 1 { Some(self.values[which]) } else { None }
    }

    /// Where the floor and the spans of `cell` are, with these heights.
    #[inline]
    pub(crate) fn profile(self, cell: Cell, layer: u8, storey: u16) -> Profile {
        let drawn_on = self.floor().map_or((i32::from(layer) - 1) * i32::from(storey), i32::from);
        let floor = drawn_on + i32::from(self.raise());
        let bottom = match self.depth() {
            Some(depth) => floor - i32::from(depth),
            None if cell.leads_down() => floor,
            None if layer == 1 => Span::ENDLESS,
            None => drawn_on - DEFAULT_DEPTH,
        };
        let top = floor + i32::from(self.height().unwrap_or(storey));
        let span = |bottom, top| (bottom < top && !cell.is_void()).then_some(Span { bottom, top });
        Profile { floor, ground: span(bottom, floor), body: span(floor, top) }
    }
}

/// A range of heights, with both its ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Span {
    pub(crate) bottom: i32,
    pub(crate) top: i32,
}

impl Span {
    /// The bottom of ground that has none.
    pub(crate) const ENDLESS: i32 = -(1 << 20);
}

/// A cell as seen from the side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Profile {
    pub(crate) floor: i32,
    /// It blocks every channel.
    pub(crate) ground: Option<Span>,
    /// It blocks the channels that the cell blocks now.
    pub(crate) body: Option<Span>,
}

/// The side of a square of cells whose heights are stored together.
const PATCH: usize = 16;
type Patch = [Heights; PATCH * PATCH];

/// The heights of one block. Only the patches that have any take memory. A void cell has none.
#[derive(Clone, Default)]
pub(super) struct BlockHeights(Vec<Option<Arc<Patch>>>);

impl BlockHeights {
    /// The numbers of a cell's patch, and of the cell within that.
    #[inline]
    fn place(x: u16, y: u16) -> (usize, usize) {
        let (x, y) = (usize::from(x) % CHUNK, usize::from(y) % CHUNK);
        (y / PATCH * (CHUNK / PATCH) + x / PATCH, y % PATCH * PATCH + x % PATCH)
    }

    /// Whether no cell has ever had any.
    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub(super) fn get(&self, x: u16, y: u16) -> Heights {
        let (patch, cell) = Self::place(x, y);
        self.0
            .get(patch)
            .and_then(Option::as_ref)
            .map_or_else(Heights::default, |patch| patch[cell])
    }

    pub(super) fn set(&mut self, x: u16, y: u16, heights: Heights) {
        if self.get(x, y) != heights {
            let (patch, cell) = Self::place(x, y);
            self.0.resize((CHUNK / PATCH).pow(2), None);
            let patch = self.0[patch].get_or_insert_with(|| Arc::new([Heights::default(); _]));
            Arc::make_mut(patch)[cell] = heights;
        }
    }
}

impl PartialEq for BlockHeights {
    fn eq(&self, other: &Self) -> bool {
        let mut cells = (0..CHUNK as u16).flat_map(|y| (0..CHUNK as u16).map(move |x| (x, y)));
        self.0 == other.0 || cells.all(|(x, y)| self.get(x, y) == other.get(x, y))
    }
}

impl Eq for BlockHeights {}
