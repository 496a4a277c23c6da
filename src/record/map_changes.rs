//! The difference between two maps, as edits.

use crate::map::{CHUNK, Cell, Edit, Map, MapError, Pos};

const SIDE: u16 = CHUNK as u16;

pub(super) fn apply(map: &mut Map, edits: &[Edit]) -> Result<(), MapError> {
    edits.iter().try_for_each(|&edit| map.edit_anywhere(edit))
}

/// The edits that turn `base` into `now`. No edit takes away a block, ramp, link or portal, so
/// it is enough to look at those of `now`.
pub(crate) fn map_changes(base: &Map, now: &Map) -> Vec<Edit> {
    let mut edits = Vec::new();
    for (corner, block) in now.blocks() {
        let old = base.block_at(corner);
        if old.is_some_and(|old| std::ptr::eq(old, block)) {
            continue;
        }
        for (index, &cell) in (0..).zip(block.cells()) {
            if cell != old.map_or(Cell::VOID, |old| old.cells()[usize::from(index)]) {
                let at = Pos::new(corner.x + index % SIDE, corner.y + index / SIDE, corner.layer);
                edits.push(Edit::Cell { at, cell });
            }
        }
    }
    edits.extend(wiring(now, Some(base)));
    edits
}

/// The ramps, links and portals that `map` has and `base` has not.
pub(super) fn wiring(map: &Map, base: Option<&Map>) -> Vec<Edit> {
    fn new<T: Ord>(map: &Map, base: Option<&Map>, list: fn(&Map) -> Vec<T>) -> Vec<T> {
        let (mut all, old) = (list(map), base.map(list).unwrap_or_default());
        all.retain(|item| old.binary_search(item).is_err());
        all
    }
    let ramps = new(map, base, Map::ramp_list).into_iter();
    let links = new(map, base, Map::link_list).into_iter();
    let portals = new(map, base, Map::portal_list).into_iter();
    (ramps.map(|(from, to)| Edit::Ramp { from, to, one_way: true }))
        .chain(links.map(|(at, direction, layer)| Edit::Link { at, direction, layer }))
        .chain(portals.map(|(from, to)| Edit::Portal { from, to, one_way: true }))
        .collect()
}
