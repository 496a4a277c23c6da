//! The difference between two maps, as edits.

use crate::map::{Block, CHUNK, Cell, Edit, Map, MapError, Pos};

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
        let has_heights = block.has_heights() || old.is_some_and(Block::has_heights);
        for (index, &cell) in (0..).zip(block.cells()) {
            let at = Pos::new(corner.x + index % SIDE, corner.y + index / SIDE, corner.layer);
            if cell != old.map_or(Cell::VOID, |old| old.cells()[usize::from(index)]) {
                edits.push(Edit::Cell { at, cell });
            }
            // A cell loses its heights as it becomes void.
            if has_heights && !cell.is_void() && now.heights(at) != base.heights(at) {
                edits.push(Edit::Heights { at, heights: now.heights(at) });
            }
        }
    }
    edits.extend(wiring(now, base));
    edits
}

/// The ramps, links and portals that `map` has and `base` has not.
fn wiring(map: &Map, base: &Map) -> Vec<Edit> {
    fn new<T: Ord>(map: &Map, base: &Map, list: fn(&Map) -> Vec<T>) -> Vec<T> {
        let (mut all, old) = (list(map), list(base));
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
