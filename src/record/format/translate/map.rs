//! The map in a header.

use rustc_hash::FxHashMap;

use super::values::{cell, edits, pos, store_all};
use crate::map::{Block, CHUNK, Cell, CrossLayer, MAX_BLOCKS, Map, Pos};
use crate::record::fault::{Fault, require};
use crate::record::format::v1::values::{self as v1, BLOCK_SIDE as SIDE, Text};
use crate::record::map_changes::{apply, wiring};

const _: () = assert!(CHUNK == SIDE as usize, "the blocks of a map are stored as they are");
/// In the order of their numbers in a file.
const RULES: [CrossLayer; 3] = [CrossLayer::TopDown, CrossLayer::Roofed, CrossLayer::Isolated];

pub(super) fn store_map(map: &Map) -> v1::Map {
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
            CrossLayer::Ray => todo!(),
        };
        (Text(name.into()), rule)
    });
    v1::Map {
        width: map.width(),
        height: map.height(),
        diagonal: map.diagonal(),
        channels: channels.collect(),
        patterns,
        blocks,
        wiring: store_all(wiring(map, None)),
    }
}

pub(super) fn map(stored: v1::Map) -> Result<Map, Fault> {
    let mut map = Map::new(stored.width, stored.height)?;
    map.set_diagonal(stored.diagonal);
    for (number, (name, rule)) in stored.channels.iter().enumerate() {
        let channel = map.add_channel(&name.0)?;
        require(usize::from(channel.0) == number, "the channels are out of order")?;
        let rule = RULES.get(usize::from(*rule)).ok_or(Fault::Bad("a rule is unknown"))?;
        map.set_cross_layer(channel, *rule);
    }
    require(stored.blocks.len() <= MAX_BLOCKS, "the map has too many blocks")?;
    let mut blocks = stored.blocks;
    blocks.sort_unstable_by_key(|&((x, y, layer), _)| (layer, y, x));
    let side_by_side = |&((x, y, layer), pattern): &_, next: &(v1::Pos, u32)| {
        *next == ((u16::wrapping_add(x, SIDE), y, layer), pattern)
    };
    for row in blocks.chunk_by(side_by_side) {
        let runs = stored.patterns.get(row[0].1 as usize).ok_or(Fault::Bad("no such pattern"))?;
        let cells: usize = runs.iter().map(|&(length, _)| usize::from(length)).sum();
        let corner = pos(row[0].0);
        require(cells == CHUNK * CHUNK, "a block of the map has the wrong size")?;
        require((corner.x | corner.y).is_multiple_of(SIDE), "a block is off the grid")?;
        row.iter().try_for_each(|&(corner, _)| map.check_bounds(pos(corner)))?;
        if let [(_, bits)] = runs[..] {
            // Filled in one call, the blocks of open ground share their memory again.
            map.fill(corner, row.len() as u16 * SIDE, SIDE, cell(bits)?)?;
        } else {
            row.iter().try_for_each(|&(at, _)| paint(&mut map, pos(at), runs))?;
        }
    }
    apply(&mut map, &edits(stored.wiring)?)?;
    Ok(map)
}

fn paint(map: &mut Map, corner: Pos, runs: &[(u16, u16)]) -> Result<(), Fault> {
    let mut next = 0;
    for &(length, bits) in runs {
        let (cell, end) = (cell(bits)?, next + length);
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
