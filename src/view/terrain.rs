//! The map's cells and passages over time, which `page/terrain.js` reads.

use std::collections::{BTreeMap, BTreeSet};

use super::cells::PageCell;
use crate::draw::{FloorRange, Passage, has_heights, layers_in, passages};
use crate::map::{Edit, Map, Pos, Rect};
use crate::record::map_changes;

/// A cell of the area that is different from a frame on.
#[derive(Clone, Copy)]
pub(super) struct Repaint {
    pub(super) at: Pos,
    pub(super) before: PageCell,
    pub(super) after: PageCell,
}

pub(super) struct Terrain {
    area: Rect,
    /// As on the last frame.
    pub(super) map: Map,
    pub(super) has_heights: bool,
    /// On the first frame.
    pub(super) floors: Option<FloorRange>,
    pub(super) layers: BTreeSet<u8>,
    /// The passages of the last frame, each with its first.
    open: BTreeMap<Passage, u32>,
    /// Those that have gone, each with its first frame and the first without it.
    ended: Vec<(Passage, u32, u32)>,
}

impl Terrain {
    pub(super) fn new(map: &Map, area: Rect) -> Self {
        let open = passages(map, area).into_iter().map(|passage| (passage, 0)).collect();
        let (has_heights, floors) = (has_heights(map, area), FloorRange::of(map, area));
        let (layers, ended) = (layers_in(map, area), Vec::new());
        Self { area, map: map.clone(), has_heights, floors, layers, open, ended }
    }

    /// Moves on to a frame's map. Returns the edits of cells anywhere, and the cells to repaint.
    ///
    /// It compares the maps, since a frame's edits leave out those in a gap before it.
    pub(super) fn advance(&mut self, map: &Map, frame: u32) -> (Vec<(Pos, Edit)>, Vec<Repaint>) {
        let (mut cells, mut repaints) = (Vec::new(), Vec::<Repaint>::new());
        if map.revision() == self.map.revision() {
            return (cells, repaints);
        }
        for edit in map_changes(&self.map, map) {
            let (Edit::Cell { at, .. } | Edit::Heights { at, .. }) = edit else { continue };
            cells.push((at, edit));
            let (before, after) = (PageCell::of(&self.map, at), PageCell::of(map, at));
            let is_new = repaints.last().is_none_or(|last| last.at != at);
            if is_new && before != after && self.area.contains(at) {
                self.layers.insert(at.layer);
                repaints.push(Repaint { at, before, after });
            }
        }
        let first = |passage| (passage, self.open.remove(&passage).unwrap_or(frame));
        let open = passages(map, self.area).into_iter().map(first).collect();
        let gone = std::mem::replace(&mut self.open, open);
        self.ended.extend(gone.into_iter().map(|(passage, first)| (passage, first, frame)));
        self.has_heights |= has_heights(map, self.area);
        self.map = map.clone();
        (cells, repaints)
    }

    /// Each passage with its first frame and, if it goes, the first without it.
    pub(super) fn passages(&self) -> impl Iterator<Item = (Passage, u32, Option<u32>)> {
        let ended = self.ended.iter().map(|&(passage, first, end)| (passage, first, Some(end)));
        self.open.iter().map(|(&passage, &first)| (passage, first, None)).chain(ended)
    }
}
