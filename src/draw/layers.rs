//! Which layers an area has, and whether they can be drawn over each other.

use std::collections::BTreeSet;

use super::area::blocks_in;
use crate::map::{Block, CHUNK, Map, Plane, Pos, Rect};

/// The layers that have a cell in the area.
pub(crate) fn layers_in(map: &Map, area: Rect) -> BTreeSet<u8> {
    let used = blocks_in(map, area).filter(|&block| present(block).any(|(_, bits)| bits != 0));
    used.map(|(corner, ..)| corner.layer).collect()
}

/// Whether upper layers hide much of what is under them, as storeys do and bridges do not. The
/// layers of a mesh are no storeys, and mean little one by one.
pub(crate) fn is_building(map: &Map, area: Rect) -> bool {
    if map.world.is_some() && map.has_heights_in(area) {
        return false;
    }
    let (mut cells, mut hidden) = (0, 0);
    let (mut chunk, mut below) = (None, [0_u128; CHUNK]);
    for block @ (corner, ..) in blocks_in(map, area) {
        if chunk.replace((corner.x, corner.y)) != Some((corner.x, corner.y)) {
            below.fill(0);
        }
        for (row, bits) in present(block) {
            cells += u64::from(bits.count_ones());
            hidden += u64::from((bits & below[row]).count_ones());
            below[row] |= bits;
        }
    }
    hidden * 4 > cells
}

/// Each of a block's rows in `part`, with a bit for each cell there that is not void.
fn present((corner, block, part): (Pos, &Block, Rect)) -> impl Iterator<Item = (usize, u128)> {
    let columns = u128::MAX >> (128 - part.width) << (part.x - corner.x);
    let rows = part.rows().map(move |y| usize::from(y - corner.y));
    rows.map(move |row| (row, block.rows(Plane::Present)[row] & columns))
}
