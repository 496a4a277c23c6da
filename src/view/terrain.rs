//! The map's cells and passages over time, which `page/terrain.js` reads.

use std::collections::{BTreeMap, BTreeSet};
use std::io;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::bytes::{Bytes, Section};
use crate::draw::{CellKind, Passage, blocks_in, layers_in, passages};
use crate::map::{Block, CHUNK, Edit, Map, Pos, Rect};
use crate::record::map_changes;

/// A cell of the area that looks different from a frame on.
#[derive(Clone, Copy)]
pub(super) struct Repaint {
    pub(super) at: Pos,
    pub(super) before: CellKind,
    pub(super) after: CellKind,
}

pub(super) struct Terrain {
    area: Rect,
    /// As on the last frame.
    map: Map,
    pub(super) layers: BTreeSet<u8>,
    /// The passages of the last frame, each with its first.
    open: BTreeMap<Passage, u32>,
    /// Those that have gone, each with its first frame and the first without it.
    ended: Vec<(Passage, u32, u32)>,
}

impl Terrain {
    pub(super) fn new(map: &Map, area: Rect) -> Self {
        let open = passages(map, area).into_iter().map(|passage| (passage, 0)).collect();
        Self { area, map: map.clone(), layers: layers_in(map, area), open, ended: Vec::new() }
    }

    /// Moves on to a frame's map. Returns the edits of cells anywhere, and the cells to repaint.
    ///
    /// It compares the maps, since a frame's edits leave out those in a gap before it.
    pub(super) fn advance(&mut self, map: &Map, frame: u32) -> (Vec<(Pos, Edit)>, Vec<Repaint>) {
        let (mut cells, mut repaints) = (Vec::new(), Vec::new());
        if map.revision() == self.map.revision() {
            return (cells, repaints);
        }
        for edit in map_changes(&self.map, map) {
            let (Edit::Cell { at, .. } | Edit::Heights { at, .. }) = edit else { continue };
            cells.push((at, edit));
            let Edit::Cell { cell, .. } = edit else { continue };
            let (before, after) = (CellKind::of(self.map.cell(at)), CellKind::of(cell));
            if before != after && self.area.contains(at) {
                self.layers.insert(at.layer);
                repaints.push(Repaint { at, before, after });
            }
        }
        let first = |passage| (passage, self.open.remove(&passage).unwrap_or(frame));
        let open = passages(map, self.area).into_iter().map(first).collect();
        let gone = std::mem::replace(&mut self.open, open);
        self.ended.extend(gone.into_iter().map(|(passage, first)| (passage, first, frame)));
        self.map = map.clone();
        (cells, repaints)
    }

    /// Each passage with its first frame and, if it goes, the first without it.
    pub(super) fn passages(&self) -> impl Iterator<Item = (Passage, u32, Option<u32>)> {
        let ended = self.ended.iter().map(|&(passage, first, end)| (passage, first, Some(end)));
        self.open.iter().map(|(&passage, &first)| (passage, first, None)).chain(ended)
    }
}

/// The area's cells: each distinct block once, and then where each lies. `None` if the distinct
/// blocks take more than `room` bytes.
pub(super) fn pack_cells(map: &Map, area: Rect, room: u64) -> io::Result<Option<Section>> {
    let mut by_address = FxHashMap::<*const Block, usize>::default();
    let mut by_content = IndexSet::<Vec<u8>, FxBuildHasher>::default();
    let (mut places, mut count) = (Bytes::default(), 0);
    for (corner, block, part) in blocks_in(map, area) {
        let mut number = || by_content.insert_full(kinds(corner, block, part)).0;
        let is_whole = [part.width, part.height] == [CHUNK as u16; 2];
        places.pos(corner);
        places.count(if is_whole {
            *by_address.entry(block).or_insert_with(number)
        } else {
            number()
        });
        count += 1;
        if (by_content.len() * CHUNK * CHUNK) as u64 > room {
            return Ok(None);
        }
    }
    let mut bytes = Bytes::default();
    bytes.count(by_content.len());
    by_content.into_iter().for_each(|kinds| bytes.0.extend(kinds));
    bytes.count(count);
    bytes.0.extend(places.0);
    Section::of(&bytes.0).map(Some)
}

/// A block's kinds of cell, void outside `part`.
fn kinds(corner: Pos, block: &Block, part: Rect) -> Vec<u8> {
    let mut kinds = vec![CellKind::Void as u8; CHUNK * CHUNK];
    for y in part.rows() {
        for x in part.columns() {
            let index = usize::from(y - corner.y) * CHUNK + usize::from(x - corner.x);
            kinds[index] = CellKind::of(block.cells()[index]) as u8;
        }
    }
    kinds
}
