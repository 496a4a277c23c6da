//! What one traveller remembers of its last search, and when that stops being true.

use std::num::NonZeroU32;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::jumps::{self, Outcome};
use super::openings::Openings;
use super::pocket::Pocket;
use super::route::{Leg, walk};
use super::step::{Heading, Next, STRAIGHT, Step};
use super::terrain::Terrain;
use crate::map::{Pos, Revision};

/// The most nodes spent on showing that an end which moved is still where it could walk to.
const NEARBY: u64 = 32;

/// One traveller's cache for [`Routes::next_step`](super::Routes::next_step).
///
/// It changes no result, so it needs no saving, and no resetting when the traveller jumps, picks
/// another goal, or the map changes.
#[derive(Clone, Debug, Default)]
pub struct Trail {
    pub(super) ahead: Option<Ahead>,
    pub(super) known: Option<Box<KnownRoute>>,
}

/// The next few steps out of a crowd's field. Travellers are scattered over the fields, so
/// without this each step would wait for main memory.
#[derive(Clone, Debug)]
pub(super) struct Ahead {
    pub(super) at: Pos,
    pub(super) goal: Pos,
    pub(super) revision: Revision,
    pub(super) headings: Headings,
}

impl Ahead {
    /// The next step, if the traveller took the last one and nothing else has changed.
    #[inline]
    pub(super) fn take(&mut self, from: Pos, goal: Pos, revision: Revision) -> Option<Step> {
        if (from, goal, revision) == (self.at, self.goal, self.revision) {
            self.pop()
        } else {
            None
        }
    }

    #[inline]
    pub(super) fn pop(&mut self) -> Option<Step> {
        let step = Step::level(self.at, self.headings.pop()?);
        self.at = step.to;
        Some(step)
    }
}

/// A queue of up to ten level headings, three bits each, the first one lowest, under a set bit.
#[derive(Clone, Copy, Debug)]
pub(super) struct Headings(NonZeroU32);

impl Default for Headings {
    fn default() -> Self {
        Self(NonZeroU32::MIN)
    }
}

impl Headings {
    /// False if it is full.
    #[inline]
    pub(super) fn push(&mut self, heading: Heading) -> bool {
        let end = self.0.ilog2();
        // Adding 7 carries the set bit three places up.
        let added = (end < 30).then(|| self.0.saturating_add((7 + u32::from(heading.0)) << end));
        added.map(|bits| self.0 = bits).is_some()
    }

    #[inline]
    fn pop(&mut self) -> Option<Heading> {
        let bits = self.0.get();
        self.0 = NonZeroU32::new(bits >> 3)?;
        Some(Heading(bits as u8 & 7))
    }
}

/// The answer of a search, as of one revision of the map.
#[derive(Clone, Debug)]
pub(super) struct KnownRoute {
    pub(super) at: Pos,
    pub(super) goal: Pos,
    pub(super) revision: Revision,
    /// What is left of the route, last leg first. None means that there is no route.
    pub(super) legs: Vec<Leg>,
    /// Without a route: the region that shuts in one of the ends, if it is small.
    pub(super) pocket: Option<Pocket>,
    /// Only held. A short route has none.
    pub(super) _lease: Option<Arc<Lease>>,
}

/// A long route's part of the bytes that all trails hold.
#[derive(Debug)]
pub(super) struct Lease {
    bytes: usize,
    total: Arc<AtomicUsize>,
}

impl Lease {
    /// `None` if the total would pass `limit`.
    pub(super) fn new(bytes: usize, total: &Arc<AtomicUsize>, limit: usize) -> Option<Self> {
        let lease = Self { bytes, total: Arc::clone(total) };
        (total.fetch_add(bytes, Relaxed) + bytes <= limit).then_some(lease)
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.total.fetch_sub(self.bytes, Relaxed);
    }
}

impl KnownRoute {
    #[inline]
    pub(super) fn next(&self) -> Next {
        self.legs.last().map_or(Next::Unreachable, |leg| Next::Step(leg.step(self.at)))
    }

    /// Moves it on to these ends and this map, unless that needs a new search.
    #[inline]
    pub(super) fn carry_over(
        &mut self,
        terrain: Terrain,
        openings: &Openings,
        from: Pos,
        goal: Pos,
    ) -> bool {
        let Some(&leg) = self.legs.last() else {
            return self.still_cut_off(terrain, from, goal);
        };
        if goal != self.goal || from != self.at && from != leg.step(self.at).to {
            return false;
        }
        self.at = from;
        if from == leg.end {
            self.legs.pop();
        }
        self.revision == terrain.map.revision_of_steps() || self.still_shortest(terrain, openings)
    }

    /// A cell that closed matters only on the route; any other change only where a route at most
    /// as long could pass.
    fn still_shortest(&mut self, terrain: Terrain, openings: &Openings) -> bool {
        let Some(mut changes) = terrain.map.changes_since(self.revision) else { return false };
        let legs = || walk(self.at, &self.legs);
        let cost: u64 = legs().map(|(at, leg)| leg.count(at) * u64::from(leg.heading.cost())).sum();
        // A diagonal depends on cells beside it: up to two steps there, and two back.
        let longest = cost + 4 * u64::from(STRAIGHT);
        let to_goal = terrain.wires().estimate(self.goal);
        let matters = |changed: Pos| {
            let between = |a: u16, b: u16, along: u16| (a.min(b)..=a.max(b)).contains(&along);
            let passes = |(at, Leg { end, .. }): (Pos, Leg)| {
                between(at.x, end.x, changed.x) && between(at.y, end.y, changed.y)
            };
            let may_help = || {
                terrain.map.is_special(changed)
                    || !openings.rules_out(terrain, changed, (self.at, self.goal), cost)
            };
            terrain.wires().estimate(changed).at(self.at) + to_goal.at(changed) <= longest
                && (legs().any(passes) || may_have_opened(terrain, changed) && may_help())
        };
        let holds = !changes.any(matters);
        self.revision = terrain.map.revision_of_steps();
        holds
    }

    /// The new goal is out of reach too if the old start leads to the new one, and the new goal
    /// to the old one. So following someone across a river is no search of the whole bank a tick.
    fn still_cut_off(&mut self, terrain: Terrain, from: Pos, goal: Pos) -> bool {
        let map = terrain.map;
        let matters = |changed: Pos| {
            let near = self.pocket.is_none_or(|pocket| pocket.touches(changed));
            let opened = may_have_opened(terrain, changed) && (near || map.is_special(changed));
            opened || changed == self.at
        };
        let leads = |from: Pos, to: Pos| {
            let search = || jumps::search(terrain, (from, to), NEARBY, &mut Vec::new()).0;
            from == to || map.cell(to).is_walkable() && matches!(search(), Outcome::Found)
        };
        let holds = map.changes_since(self.revision).is_some_and(|mut all| !all.any(matters))
            && leads(self.at, from)
            && leads(goal, self.goal);
        (self.at, self.goal, self.revision) = (from, goal, map.revision_of_steps());
        holds
    }
}

/// Whether a change to this cell can have added a step for anyone but who stands in it.
fn may_have_opened(terrain: Terrain, changed: Pos) -> bool {
    terrain.map.cell(changed).is_walkable() || terrain.map.is_special(changed)
}
