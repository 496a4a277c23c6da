//! Finding the cells whose steps do not simply follow from their neighbours.

use crate::map::{Direction, Map, Plane, Pos};

/// Every walkable cell with stairs, a portal, a ramp, or a link that was overwritten or cut.
pub(crate) fn special_cells(map: &Map) -> impl Iterator<Item = Pos> {
    map.blocks().flat_map(|(corner, block)| {
        let rows = block.rows(Plane::Special).iter().zip(block.rows(Plane::Footing));
        rows.zip(corner.y..).flat_map(move |((special, footing), y)| {
            let mut bits = special & footing;
            std::iter::from_fn(move || {
                let x = (bits != 0).then(|| bits.trailing_zeros() as u16)?;
                bits &= bits - 1;
                Some(Pos::new(corner.x + x, y, corner.layer))
            })
        })
    })
}

/// Where the links and portals of a cell lead, with every door open.
pub(crate) fn exits(map: &Map, from: Pos) -> impl Iterator<Item = Pos> {
    let links = Direction::ALL.into_iter().filter_map(move |way| map.wired_step(from, way));
    links.chain(map.wired_portals(from))
}
