//! Between a live map and a stored one.

use rustc_hash::FxHashMap;

use super::error::{SavedMapError, require};
use super::heights;
use super::v1::{self, BLOCK_SIDE as SIDE};
use crate::map::{
    Block, CHUNK, Cell, CrossLayer, Direction, Edit, MAX_BLOCKS, Map, MapError, Pos, WorldFrame,
};

const _: () = assert!(CHUNK == SIDE as usize, "the blocks of a map are stored as they are");
/// In the order of their numbers in a file.
const RULES: [CrossLayer; 4] =
    [CrossLayer::TopDown, CrossLayer::Roofed, CrossLayer::Isolated, CrossLayer::Ray];

impl From<Pos> for v1::Pos {
    fn from(Pos { x, y, layer }: Pos) -> Self {
        (x, y, layer)
    }
}

pub(crate) fn pos((x, y, layer): v1::Pos) -> Pos {
    Pos::new(x, y, layer)
}

pub(crate) fn cell(bits: u16) -> Result<Cell, SavedMapError> {
    Cell::from_bits(bits).ok_or(SavedMapError::Damaged("a cell is of no known kind"))
}

pub(crate) fn direction(number: u8) -> Result<Direction, SavedMapError> {
    let direction = Direction::ALL.get(usize::from(number)).copied();
    direction.ok_or(SavedMapError::Damaged("a link has no known direction"))
}

pub(super) fn store(map: &Map) -> v1::Map {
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
            CrossLayer::Ray => 3,
        };
        (name.into(), rule)
    });
    let ends = |(from, to): (Pos, Pos)| (from.into(), to.into());
    let link = |(at, direction, layer): (Pos, Direction, u8)| (at.into(), direction as u8, layer);
    v1::Map {
        width: map.width(),
        height: map.height(),
        diagonal: map.diagonal(),
        channels: channels.collect(),
        storey: map.storey(),
        eye: map.eye(),
        world: map.world.map(store_world),
        patterns,
        blocks,
        heights: heights::store(map),
        ramps: map.ramp_list().into_iter().map(ends).collect(),
        links: map.link_list().into_iter().map(link).collect(),
        portals: map.portal_list().into_iter().map(ends).collect(),
    }
}

pub(crate) fn load(stored: v1::Map) -> Result<Map, SavedMapError> {
    let mut map = Map::new(stored.width, stored.height)?;
    map.set_diagonal(stored.diagonal);
    for (number, (name, rule)) in stored.channels.iter().enumerate() {
        let channel = map.add_channel(name)?;
        require(usize::from(channel.0) == number, "the channels are out of order")?;
        let rule = RULES.get(usize::from(*rule));
        map.set_cross_layer(channel, *rule.ok_or(SavedMapError::Damaged("a rule is unknown"))?);
    }
    map.set_storey(stored.storey);
    map.set_eye(stored.eye)?;
    map.world = stored.world.map(world).transpose()?;
    paint_blocks(&mut map, stored.blocks, &stored.patterns)?;
    heights::load(&stored.heights, &mut map)?;
    for (from, to) in stored.ramps {
        map.edit_anywhere(Edit::Ramp { from: pos(from), to: pos(to), one_way: true })?;
    }
    for (at, way, layer) in stored.links {
        map.edit_anywhere(Edit::Link { at: pos(at), direction: direction(way)?, layer })?;
    }
    for (from, to) in stored.portals {
        map.edit_anywhere(Edit::Portal { from: pos(from), to: pos(to), one_way: true })?;
    }
    Ok(map)
}

fn store_world(live: WorldFrame) -> v1::WorldFrame {
    let WorldFrame { origin, cell, height_unit, metre, is_z_up, climb } = live;
    v1::WorldFrame { origin, cell, height_unit, metre, is_z_up, climb }
}

fn world(stored: v1::WorldFrame) -> Result<WorldFrame, SavedMapError> {
    let v1::WorldFrame { origin, cell, height_unit, metre, is_z_up, climb } = stored;
    let lengths = [cell, height_unit, metre];
    let sound = origin.iter().chain(&lengths).all(|it| it.is_finite())
        && lengths.iter().all(|&length| length > 0.0);
    require(sound, "its place in the world is not finite, or has no size")?;
    Ok(WorldFrame { origin, cell, height_unit, metre, is_z_up, climb })
}

fn paint_blocks(
    map: &mut Map,
    mut blocks: Vec<(v1::Pos, u32)>,
    patterns: &[Vec<(u16, u16)>],
) -> Result<(), SavedMapError> {
    if blocks.len() > MAX_BLOCKS {
        return Err(MapError::TooManyBlocks.into());
    }
    let is_whole = |runs: &Vec<(u16, u16)>| {
        runs.iter().all(|&(length, _)| length > 0)
            && runs.iter().map(|&(length, _)| usize::from(length)).sum::<usize>() == CHUNK * CHUNK
    };
    require(patterns.iter().all(is_whole), "a block of the map has the wrong size")?;
    for &((x, y, layer), pattern) in &blocks {
        map.check_bounds(Pos::new(x, y, layer))?;
        require((x | y).is_multiple_of(SIDE), "a block is off the grid")?;
        require((pattern as usize) < patterns.len(), "a block has no pattern")?;
    }
    blocks.sort_unstable_by_key(|&((x, y, layer), _)| (layer, y, x));
    require(blocks.windows(2).all(|two| two[0].0 != two[1].0), "a block is there twice")?;
    let side_by_side = |&((x, y, layer), pattern): &_, next: &(v1::Pos, u32)| {
        *next == ((x + SIDE, y, layer), pattern)
    };
    for row in blocks.chunk_by(side_by_side) {
        match &patterns[row[0].1 as usize][..] {
            // Filled in one call, the blocks of open ground share their memory again.
            &[(_, bits)] if bits != 0 => {
                map.fill(pos(row[0].0), row.len() as u16 * SIDE, SIDE, cell(bits)?)?;
            }
            runs => row.iter().try_for_each(|&(at, _)| paint(map, pos(at), runs))?,
        }
    }
    Ok(())
}

fn paint(map: &mut Map, corner: Pos, runs: &[(u16, u16)]) -> Result<(), SavedMapError> {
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
