//! Version 1 of the values in a saved map, as `docs/saved-maps.md` lays them out.
//!
//! Users' files depend on the order of these fields, so they are frozen, and use none of the
//! engine's types.

use serde::{Deserialize, Serialize};

pub(super) const VERSION: u32 = 1;

/// The side of a block of cells.
pub(crate) const BLOCK_SIDE: u16 = 128;
/// The side of a square of heights.
pub(super) const SQUARE_SIDE: usize = 16;

pub(crate) type Pos = (u16, u16, u8);

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Map {
    pub width: u16,
    pub height: u16,
    pub diagonal: bool,
    /// Each channel's name and cross-layer rule.
    pub channels: Vec<(String, u8)>,
    pub storey: u16,
    pub eye: u16,
    pub world: Option<WorldFrame>,
    /// The distinct blocks, each as runs of (length, cell).
    pub patterns: Vec<Vec<(u16, u16)>>,
    /// Each block's first cell and pattern.
    pub blocks: Vec<(Pos, u32)>,
    pub heights: Heights,
    /// Ramps and portals lead one way each.
    pub ramps: Vec<(Pos, Pos)>,
    /// A cell, a direction and a layer.
    pub links: Vec<(Pos, u8, u8)>,
    pub portals: Vec<(Pos, Pos)>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct WorldFrame {
    pub origin: [f64; 3],
    pub cell: f64,
    pub height_unit: f64,
    pub metre: f64,
    pub is_z_up: bool,
    pub climb: u16,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Heights {
    /// The first cell of each square in which a cell has heights.
    pub squares: Vec<Pos>,
    /// The floors, raises, depths and heights, each as a `Steps` for every square. Like values
    /// pack well side by side.
    pub columns: [Vec<u8>; 4],
}

/// For each cell of a square, how its value differs from its neighbour's.
pub(super) type Steps = [[i32; SQUARE_SIDE]; SQUARE_SIDE];

/// What the map's files said besides.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Annotations {
    /// A name, a north-west corner, a width and a height.
    pub places: Vec<(String, Pos, u16, u16)>,
    /// The steps that are meant to have no step back.
    pub one_way: Vec<(Pos, Pos)>,
}

pub(super) fn put(value: &impl Serialize, bytes: &mut Vec<u8>) {
    *bytes = postcard::to_extend(value, std::mem::take(bytes)).expect("every list has a length");
}

/// Takes a value from the front of `bytes`. A list grows only as its items turn out to be there.
pub(super) fn take<'a, T: Deserialize<'a>>(bytes: &mut &'a [u8]) -> Option<T> {
    let (value, rest) = postcard::take_from_bytes(bytes).ok()?;
    *bytes = rest;
    Some(value)
}
