//! The map in a recording: whole in the header, and as changes to that in each keyframe.

use rustc_hash::FxHashMap;

use super::error::{Fault, require};
use super::translate;
use super::wire::{self, Text};
use crate::map::{Block, CHUNK, Cell, CrossLayer, Edit, MAX_BLOCKS, Map, MapError, Pos};

const SIDE: u16 = CHUNK as u16;
/// In the order of their numbers in a file.
const RULES: [CrossLayer; 3] = [CrossLayer::TopDown, CrossLayer::Roofed, CrossLayer::Isolated];

impl From<MapError> for Fault {
    fn from(_: MapError) -> Self {
        Self::Bad("it does not fit the map")
    }
}

pub(super) fn encode(map: &Map) -> wire::Map {
    let (mut patterns, mut known) = (Vec::new(), FxHashMap::<*const Block, u32>::default());
    let blocks = map.blocks().map(|(corner, block)| {
        let pattern = known.entry(block).or_insert_with(|| {
            let runs = block.cells().chunk_by(Cell::eq);
            patterns.push(runs.map(|run| (run.len() as u16, run[0].to_bits())).collect());
            patterns.len() as u32 - 1
        });
        (corner.into(), *pattern)
    });
    let blocks = blocks.collect();
    let channels = map.channels().map(|(channel, name)| {
        let rule = match map.cross_layer(channel) {
            CrossLayer::TopDown => 0,
            CrossLayer::Roofed => 1,
            CrossLayer::Isolated => 2,
        };
        (Text(name.into()), rule)
    });
    wire::Map {
        width: map.width(),
        height: map.height(),
        diagonal: map.diagonal(),
        channels: channels.collect(),
        patterns,
        blocks,
        wiring: wiring(map, None).iter().map(Into::into).collect(),
    }
}

pub(super) fn decode(stored: &wire::Map) -> Result<Map, Fault> {
    let mut map = Map::new(stored.width, stored.height)?;
    map.set_diagonal(stored.diagonal);
    for (number, (name, rule)) in stored.channels.iter().enumerate() {
        let channel = map.add_channel(&name.0)?;
        require(usize::from(channel.0) == number, "the channels are out of order")?;
        let rule = RULES.get(usize::from(*rule)).ok_or(Fault::Bad("a rule is unknown"))?;
        map.set_cross_layer(channel, *rule);
    }
    require(stored.blocks.len() <= MAX_BLOCKS, "the map has too many blocks")?;
    let mut blocks = stored.blocks.clone();
    blocks.sort_unstable_by_key(|&((x, y, layer), _)| (layer, y, x));
    let side_by_side = |&((x, y, layer), pattern): &_, next: &(wire::Pos, u32)| {
        *next == ((u16::wrapping_add(x, SIDE), y, layer), pattern)
    };
    for row in blocks.chunk_by(side_by_side) {
        let runs = stored.patterns.get(row[0].1 as usize).ok_or(Fault::Bad("no such pattern"))?;
        let cells: usize = runs.iter().map(|&(length, _)| usize::from(length)).sum();
        let corner = translate::pos(row[0].0);
        require(cells == CHUNK * CHUNK, "a block of the map has the wrong size")?;
        require((corner.x | corner.y).is_multiple_of(SIDE), "a block is off the grid")?;
        row.iter().try_for_each(|&(corner, _)| map.check_bounds(translate::pos(corner)))?;
        if let [(_, bits)] = runs[..] {
            // Filled in one call, the blocks of open ground share their memory again.
            map.fill(corner, row.len() as u16 * SIDE, SIDE, translate::cell(bits)?)?;
        } else {
            row.iter().try_for_each(|&(at, _)| paint(&mut map, translate::pos(at), runs))?;
        }
    }
    apply(&mut map, &stored.wiring)?;
    Ok(map)
}

fn paint(map: &mut Map, corner: Pos, runs: &[(u16, u16)]) -> Result<(), Fault> {
    let mut next = 0;
    for &(length, bits) in runs {
        let (cell, end) = (translate::cell(bits)?, next + length);
        while next < end && !cell.is_void() {
            let width = (end - next).min(SIDE - next % SIDE);
            let at = Pos::new(corner.x + next % SIDE, corner.y + next / SIDE, corner.layer);
            map.fill(at, width, 1, cell)?;
            next += width;
        }
        next = end;
    }
    Ok(())
}

pub(super) fn apply(map: &mut Map, edits: &[wire::Edit]) -> Result<(), Fault> {
    edits.iter().try_for_each(|edit| Ok(map.edit_anywhere(translate::edit(edit)?)?))
}

/// The edits that turn `base` into `now`. No edit takes away a block, ramp, link or portal, so
/// it is enough to look at those of `now`.
pub(crate) fn changes(base: &Map, now: &Map) -> Vec<Edit> {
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
fn wiring(map: &Map, base: Option<&Map>) -> Vec<Edit> {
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
