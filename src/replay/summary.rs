//! What a run or a replay came to, for people and as JSON.

use std::fmt;

use indicatif::HumanCount;
use serde_json::{Value, json};

use crate::record::{Counts, Frame};

/// The hash and the totals are those of the whole run up to the last frame, wherever the frames
/// began. The averages are over the frames that were added.
pub(crate) struct Summary {
    title: String,
    first_tick: Option<u64>,
    last: Option<Last>,
    entity_ticks: u64,
    sums: Counts,
    /// Without the tick on which the first sets filled up, which would swamp the rest.
    steady: (u64, Counts),
    largest_set: Option<usize>,
    lines: Vec<(&'static str, String)>,
}

#[derive(Clone, Copy)]
struct Last {
    tick: u64,
    hash: u64,
    entities: usize,
    totals: Counts,
}

impl Summary {
    pub(crate) fn new(title: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            first_tick: None,
            last: None,
            entity_ticks: 0,
            sums: Counts::default(),
            steady: Default::default(),
            largest_set: None,
            lines: Vec::new(),
        }
    }

    pub(crate) fn add(&mut self, frame: &Frame<'_>) {
        self.first_tick.get_or_insert(frame.tick());
        self.entity_ticks += frame.len() as u64;
        self.sums = self.sums.plus(frame.counts());
        if frame.counts() != frame.totals() {
            self.steady = (self.steady.0 + 1, self.steady.1.plus(frame.counts()));
        }
        self.stand_at(frame);
    }

    /// Takes the hash and the totals from a frame that was not played, such as a resumed one.
    pub(crate) fn stand_at(&mut self, frame: &Frame<'_>) {
        let (tick, hash, totals) = (frame.tick(), frame.hash(), frame.totals());
        self.last = Some(Last { tick, hash, entities: frame.len(), totals });
    }

    /// Looks closer at the last frame, if that is still at hand.
    pub(crate) fn close(&mut self, frame: Option<Frame<'_>>) {
        if let Some(frame) = frame.filter(|frame| Some(frame.tick()) == self.last_tick()) {
            self.largest_set = frame.world.entities().iter().map(|entity| entity.sizes()[0]).max();
        }
    }

    pub(crate) fn last_tick(&self) -> Option<u64> {
        self.last.map(|last| last.tick)
    }

    /// Adds a line for people.
    pub(crate) fn line(&mut self, label: &'static str, text: String) {
        self.lines.push((label, text));
    }

    /// Holds nothing that depends on the clock, so equal runs give equal bytes.
    pub(crate) fn to_json(&self) -> Value {
        let totals = self.last.map(|last| last.totals).unwrap_or_default();
        json!({
            "ticks": self.last_tick(),
            "entities": self.last.map_or(0, |last| last.entities),
            "pairs": totals.pairs(),
            "enters": totals.enters(),
            "leaves": totals.leaves(),
            "shots": totals.shots(),
            "hits": totals.hits(),
            "broadcasts": totals.broadcasts(),
            "deliveries": totals.deliveries(),
            "failures": totals.failures(),
            "hash": self.last.map(|last| format!("{:016x}", last.hash)),
        })
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(Last { tick, hash, entities, totals }) = self.last else {
            return write!(f, "{}: no ticks", self.title);
        };
        let ticks = match self.first_tick {
            None => format!("no ticks after tick {tick}"),
            Some(first) if first == tick => format!("tick {tick}"),
            Some(first) => format!("ticks {first} to {tick}"),
        };
        write!(f, "{}: {ticks}", self.title)?;
        let mut line = |label: &str, text: &str| write!(f, "\n  {label:<13} {text}");
        line("entities", &format!("{} at the end", HumanCount(entities as u64)))?;
        if self.entity_ticks > 0 {
            let largest = self.largest_set.map(|size| HumanCount(size as u64));
            let largest = largest.map(|size| format!(", and {size} in the largest at the end"));
            let size = mean(self.sums.pairs(), self.entity_ticks);
            line("set size", &format!("{size} on average{}", largest.unwrap_or_default()))?;
        }
        let (ticks, steady) = self.steady;
        for (label, total, sum) in [
            ("enters", totals.enters(), steady.enters()),
            ("leaves", totals.leaves(), steady.leaves()),
        ] {
            let rate = (ticks > 0).then(|| format!(", {} a tick", mean(sum, ticks)));
            line(label, &format!("{} in all{}", HumanCount(total), rate.unwrap_or_default()))?;
        }
        if totals.shots() > 0 {
            let (shots, hits) = (HumanCount(totals.shots()), HumanCount(totals.hits()));
            line("shots", &format!("{shots} fired, {hits} hit"))?;
        }
        if totals.broadcasts() > 0 {
            let (sent, heard) = (HumanCount(totals.broadcasts()), HumanCount(totals.deliveries()));
            line("broadcasts", &format!("{sent} sent, {heard} delivered"))?;
        }
        self.lines.iter().try_for_each(|(label, text)| line(label, text))?;
        line("hash", &format!("{hash:016x}"))
    }
}

fn mean(sum: u64, count: u64) -> String {
    let mean = sum as f64 / count as f64;
    if mean < 100.0 { format!("{mean:.1}") } else { HumanCount(mean.round() as u64).to_string() }
}
