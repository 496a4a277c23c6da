//! The first frame's cells and their heights, which `page/terrain.js` and `page/profiles.js` read.

use std::io;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::bytes::{Bytes, Section, Size};
use crate::draw::{CellKind, blocks_in};
use crate::map::{Block, CHUNK, Cell, Channel, Heights, Map, Pos, Profile, Rect, Span};

const CELLS: usize = CHUNK * CHUNK;
/// What the script takes for a cell in a block with heights: three numbers, and its shade.
const HEIGHT_BYTES: usize = 13;

/// All that the page knows of a cell.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct PageCell {
    look: u8,
    profile: Profile,
}

impl PageCell {
    pub(super) fn of(map: &Map, at: Pos) -> Self {
        Self { look: look(map.cell(at)), profile: map.profile(at) }
    }

    pub(super) fn write(self, out: &mut Bytes) {
        out.byte(self.look);
        write_profile(out, self.profile, 0);
    }
}

/// By their numbers: each kind of cell, and whether it blocks sight.
pub(super) fn looks() -> impl Iterator<Item = (CellKind, bool)> {
    [false, true].into_iter().flat_map(|blocks| CellKind::ALL.map(|kind| (kind, blocks)))
}

fn look(cell: Cell) -> u8 {
    CellKind::of(cell) as u8 + CellKind::ALL.len() as u8 * u8::from(cell.blocks(Channel::SIGHT))
}

/// The floor is written as a step from `last_floor`. A depth of 1 stands for an endless one.
fn write_profile(out: &mut Bytes, Profile { floor, ground, body }: Profile, last_floor: i32) {
    let step = floor - last_floor;
    out.number(step.unsigned_abs() * 2 + u32::from(step < 0));
    out.number(match ground {
        None => 0,
        Some(Span { bottom: Span::ENDLESS, .. }) => 1,
        Some(Span { bottom, .. }) => floor.abs_diff(bottom) + 1,
    });
    out.number(body.map_or(0, |body| body.top.abs_diff(floor)));
}

/// Each distinct block once, where each lies, the default heights of each layer, and the
/// others. With the memory that the script takes for those. `None` if all that takes more
/// than `room` bytes.
pub(super) fn pack_cells(map: &Map, area: Rect, room: u64) -> io::Result<Option<(Section, Size)>> {
    let uneven = Vec::from_iter(blocks_in(map, area).filter(|(_, block, _)| block.has_heights()));
    let heights = Size { packed: 0, unpacked: (uneven.len() * CELLS * HEIGHT_BYTES) as u64 };
    let mut by_address = FxHashMap::<*const Block, usize>::default();
    let mut by_content = IndexSet::<Vec<u8>, FxBuildHasher>::default();
    let (mut places, mut count) = (Bytes::default(), 0);
    for (corner, block, part) in blocks_in(map, area) {
        let mut number = || by_content.insert_full(block_looks(corner, block, part)).0;
        let is_whole = [part.width, part.height] == [CHUNK as u16; 2];
        places.pos(corner);
        places.count(if is_whole {
            *by_address.entry(block).or_insert_with(number)
        } else {
            number()
        });
        count += 1;
        if (by_content.len() * CELLS) as u64 + heights.unpacked > room {
            return Ok(None);
        }
    }
    let mut bytes = Bytes::default();
    bytes.count(by_content.len());
    by_content.into_iter().for_each(|looks| bytes.0.extend(looks));
    bytes.count(count);
    bytes.0.extend(places.0);

    bytes.count(u8::MAX.into());
    for layer in 1..=u8::MAX {
        let default =
            |kind: CellKind| Heights::default().profile(kind.sample(), layer, map.storey());
        looks().for_each(|(kind, _)| write_profile(&mut bytes, default(kind), 0));
    }
    bytes.count(uneven.len());
    for (corner, _, part) in uneven {
        bytes.pos(corner);
        let cells = part.rows().flat_map(|y| part.columns().map(move |x| Pos { x, y, ..corner }));
        let mut last_floor = 0;
        for profile in cells.filter(|&at| !map.cell(at).is_void()).map(|at| map.profile(at)) {
            write_profile(&mut bytes, profile, std::mem::replace(&mut last_floor, profile.floor));
        }
    }
    Ok(Some((Section::of(&bytes.0)?, heights)))
}

/// Void outside `part`.
fn block_looks(corner: Pos, block: &Block, part: Rect) -> Vec<u8> {
    let mut looks = vec![look(Cell::VOID); CELLS];
    for y in part.rows() {
        for x in part.columns() {
            let index = usize::from(y - corner.y) * CHUNK + usize::from(x - corner.x);
            looks[index] = look(block.cells()[index]);
        }
    }
    looks
}
