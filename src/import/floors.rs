//! The floors of drawn cells: which one a cell gets, and how high it may be.

use crate::input::InputError;
use crate::map::{CHUNK, CrossLayer, Heights, Map, Pos};

pub(crate) const MAX_FLOOR: u32 = u16::MAX as u32;

/// `heights`, on `floor` unless they have one.
pub(crate) fn on_floor(heights: Heights, floor: Option<u16>) -> Heights {
    heights.floor().or(floor).map_or(heights, |floor| heights.with_floor(floor))
}

/// Whether any channel reads the heights.
pub(crate) fn uses_heights(map: &Map) -> bool {
    map.channels().any(|(channel, _)| map.cross_layer(channel) == CrossLayer::Ray)
}

/// The first cell whose floor is past the limit, if the heights are read.
pub(crate) fn floor_past_limit(map: &Map) -> Option<Pos> {
    const SIDE: u16 = CHUNK as u16;
    if !uses_heights(map) {
        return None;
    }
    let is_too_high = |at: Pos| map.floor(at) > MAX_FLOOR;
    map.blocks()
        .filter(|&(corner, block)| block.has_heights() || is_too_high(corner))
        .flat_map(|(Pos { x, y, layer }, _)| {
            (y..y + SIDE).flat_map(move |y| (x..x + SIDE).map(move |x| Pos::new(x, y, layer)))
        })
        .find(|&at| is_too_high(at) && !map.cell(at).is_void())
}

pub(crate) fn floor_error(at: Pos, floor: u32) -> InputError {
    InputError::new(format!(
        "the floor at {at} is {floor}, past the limit of {MAX_FLOOR} for `ray`"
    ))
    .with_help("it is the layer's `floor`, or else (layer - 1) x `storey`, plus the `raise`")
}
