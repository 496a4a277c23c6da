//! What the ticks of a run or a replay add up to.

use crate::record::{Counts, Frame};

/// The hash and the totals are those of the whole run up to the last frame, wherever the frames
/// began. The averages are over the frames that were added.
#[derive(Default)]
pub(crate) struct Summary {
    pub title: String,
    pub first_tick: Option<u64>,
    pub last: Option<LastTick>,
    pub entity_ticks: u64,
    pub sums: Counts,
    /// Ticks and their sums, without the one on which the first sets filled up, which would swamp
    /// the rest.
    pub steady: (u64, Counts),
    pub largest_set: Option<usize>,
}

#[derive(Clone, Copy)]
pub(crate) struct LastTick {
    pub tick: u64,
    pub hash: u64,
    pub entities: usize,
    pub totals: Counts,
}

impl Summary {
    pub(super) fn new(title: &str) -> Self {
        Self { title: title.into(), ..Self::default() }
    }

    pub(super) fn add(&mut self, frame: &Frame<'_>) {
        self.first_tick.get_or_insert(frame.tick());
        self.entity_ticks += frame.len() as u64;
        self.sums = self.sums.plus(frame.counts());
        if frame.counts() != frame.totals() {
            self.steady = (self.steady.0 + 1, self.steady.1.plus(frame.counts()));
        }
        self.stand_at(frame);
    }

    /// Takes the hash and the totals from a frame that was not played, such as a resumed one.
    pub(super) fn stand_at(&mut self, frame: &Frame<'_>) {
        let (tick, hash, totals) = (frame.tick(), frame.hash(), frame.totals());
        self.last = Some(LastTick { tick, hash, entities: frame.len(), totals });
    }

    /// Looks closer at the last frame, if that is still at hand.
    pub(super) fn close(&mut self, frame: Option<Frame<'_>>) {
        if let Some(frame) = frame.filter(|frame| Some(frame.tick()) == self.last_tick()) {
            self.largest_set = frame.world.entities().iter().map(|entity| entity.sizes()[0]).max();
        }
    }

    pub(crate) fn last_tick(&self) -> Option<u64> {
        self.last.map(|last| last.tick)
    }
}
