//! The cells visible from each place where an entity stands, which `page/views.js` looks up.
//!
//! Entities of one range share a cell's view until the map changes near it, and equal views are
//! stored once. Views are listed while the ticks go by and computed after the last, when it is
//! known how much room is left for them.

use indexmap::IndexSet;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::bytes::{Bytes, Section, Size};
use crate::map::{Edit, MAX_SIDE, Map, Pos, Rect};

/// The side of the squares for which the last change is remembered.
const SQUARE: u16 = 16;
/// How many views are computed between two looks at their size.
const BATCH: usize = 256;

/// How the map's cells and their heights changed.
pub(super) struct History {
    first: Map,
    /// Each change with its frame, in order.
    changes: Vec<(u32, Edit)>,
    last_change: FxHashMap<(u16, u16), u32>,
}

impl History {
    pub(super) fn new(map: &Map) -> Self {
        Self { first: map.clone(), changes: Vec::new(), last_change: FxHashMap::default() }
    }

    pub(super) fn note(&mut self, frame: u32, edits: &[(Pos, Edit)]) {
        for &(at, edit) in edits {
            self.changes.push((frame, edit));
            self.last_change.insert((at.x / SQUARE, at.y / SQUARE), frame);
        }
    }

    /// Whether a cell within `range` may have changed after `frame`.
    fn is_stale(&self, from: Pos, range: u8, frame: u32) -> bool {
        let range = u16::from(range);
        let squares = |at: u16| at.saturating_sub(range) / SQUARE..=(at + range) / SQUARE;
        let is_newer = |square| self.last_change.get(&square).is_some_and(|&last| last > frame);
        self.changes.last().is_some_and(|&(last, ..)| last > frame)
            && squares(from.y).any(|y| squares(from.x).any(|x| is_newer((x, y))))
    }
}

/// The views to compute, in the order of their frames.
#[derive(Default)]
pub(super) struct Views {
    wanted: Vec<(u32, Pos, u8)>,
    /// The last frame on which each was wanted.
    last: FxHashMap<(Pos, u8), u32>,
    /// Grows as the steps of all their lines do.
    pub(super) work: u64,
}

impl Views {
    pub(super) fn len(&self) -> usize {
        self.wanted.len()
    }

    pub(super) fn want(&mut self, history: &History, frame: u32, from: Pos, range: u8) {
        let last = self.last.insert((from, range), frame);
        if range > 0 && last.is_none_or(|last| history.is_stale(from, range, last)) {
            self.wanted.push((frame, from, range));
            let map = &history.first;
            let span = |side: u16| u64::from(side.min(2 * u16::from(range) + 1));
            let (across, down) = (span(map.width()), span(map.height()));
            self.work += across * down * (across + down) * u64::from(map.top_layer().max(1));
        }
    }

    /// The index and the masks, or `None` as soon as they do not fit.
    pub(super) fn pack(
        &self,
        history: &History,
        area: Rect,
        fits: impl Fn(Size) -> bool,
        mut progress: impl FnMut(usize),
    ) -> anyhow::Result<Option<[Section; 2]>> {
        let (mut map, mut changes) = (history.first.clone(), &history.changes[..]);
        let (mut masks, mut numbers) =
            (Section::new(), IndexSet::<Bytes, FxBuildHasher>::default());
        let (mut index, mut rest) = (Vec::new(), &self.wanted[..]);
        while let Some(&(frame, ..)) = rest.first() {
            let due;
            (due, changes) = changes.split_at(changes.partition_point(|it| it.0 <= frame));
            due.iter().try_for_each(|&(_, edit)| map.edit(edit))?;
            let is_same_map = |it: &(u32, _, _)| changes.first().is_none_or(|next| it.0 < next.0);
            let batch;
            (batch, rest) = rest.split_at(rest.partition_point(is_same_map).min(BATCH));
            let computed = batch.par_iter().map(|&(_, from, range)| mask(&map, from, range, area));
            for (mask, &(frame, from, range)) in computed.collect::<Vec<_>>().into_iter().zip(batch)
            {
                let (number, is_new) = numbers.insert_full(mask);
                if is_new {
                    let mut sized = Bytes::default();
                    sized.sized(&numbers[number].0);
                    masks.append(&sized.0)?;
                }
                index.push((key(from, range), frame, number));
            }
            progress(batch.len());
            if !fits(masks.size()) {
                return Ok(None);
            }
        }
        masks.close()?;

        index.sort_unstable();
        index.dedup_by_key(|&mut (key, _, mask)| (key, mask));
        let (mut bytes, mut last) = (Bytes::default(), 0);
        for (key, frame, mask) in index {
            bytes.number(key - std::mem::replace(&mut last, key));
            bytes.number(frame);
            bytes.count(mask);
        }
        let index = Section::of(&bytes.0)?;
        Ok(fits(index.size() + masks.size()).then_some([index, masks]))
    }
}

fn key(from: Pos, range: u8) -> u64 {
    let (plane, side) = (u64::from(range) * 256 + u64::from(from.layer), u64::from(MAX_SIDE));
    (plane * side + u64::from(from.y)) * side + u64::from(from.x)
}

/// The visible cells of the area, as the gap before and the length of each run along a row.
/// Cells are counted by layer, row and column of the square that the range reaches.
fn mask(map: &Map, from: Pos, range: u8, area: Rect) -> Bytes {
    let mut cells = map.visible_cells(from, range).unwrap_or_default();
    cells.retain(|&at| area.contains(at));
    let offset = |at: u16, centre: u16| u32::from(at + u16::from(range) - centre);
    let side = 2 * u32::from(range) + 1;
    let (mut bytes, mut end) = (Bytes::default(), 0);
    for run in cells.chunk_by(|a, b| Pos { x: a.x + 1, ..*a } == *b) {
        let Pos { x, y, layer } = run[0];
        let start = (u32::from(layer - 1) * side + offset(y, from.y)) * side + offset(x, from.x);
        bytes.number(start - end);
        bytes.count(run.len());
        end = start + run.len() as u32;
    }
    bytes
}
