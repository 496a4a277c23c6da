//! Finding the cells whose steps do not simply follow from their neighbours.

use crate::map::{Block, CHUNK, Direction, Map, Plane, Pos};

/// The index of each bit that is set, from the lowest.
pub(crate) fn set_bits(mut bits: u128) -> impl Iterator<Item = u16> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as u16)?;
        bits &= bits - 1;
        Some(lowest)
    })
}

/// The cells whose bits `chosen` sets, given a block and one of its rows.
pub(crate) fn cells_where(
    map: &Map,
    chosen: fn(&Block, usize) -> u128,
) -> impl Iterator<Item = Pos> {
    map.blocks().flat_map(move |(corner, block)| {
        (0..CHUNK).flat_map(move |y| {
            let in_row = move |x| Pos::new(corner.x + x, corner.y + y as u16, corner.layer);
            set_bits(chosen(block, y)).map(in_row)
        })
    })
}

/// Every walkable cell with stairs, a portal, a ramp, or a link that was overwritten or cut.
pub(crate) fn special_cells(map: &Map) -> impl Iterator<Item = Pos> {
    cells_where(map, |block, y| block.rows(Plane::Special)[y] & block.rows(Plane::Footing)[y])
}

/// Where the links and portals of a cell lead, with every door open.
pub(crate) fn exits(map: &Map, from: Pos) -> impl Iterator<Item = Pos> {
    let links = Direction::ALL.into_iter().filter_map(move |way| map.wired_step(from, way));
    links.chain(map.wired_portals(from))
}
