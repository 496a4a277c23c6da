//! What a traveller among exclusive cells carries from step to step: its rank, and its way round
//! those who will not move.

use rustc_hash::FxHashSet;

use crate::path::{Step, for_each_step};
use crate::sim::dice::Dice;
use crate::sim::flood::Flood;
use crate::{Map, Pos};

/// The cells that a search for a way round may visit. Every second try has twice as many, every
/// fourth four times and so on, so that a long way is found in the end and a hopeless wait is cheap.
const FEWEST_CELLS: usize = 64;
const MOST_DOUBLINGS: u32 = 10;
/// In a dead end the search for a way out is a line, so it can go far.
const ESCAPE_CELLS: usize = 4096;
/// A rank is handed on only within a span of this many ticks, so an endless file starves nobody.
const RANK_SPAN: u64 = 128;
/// A goal that moves this far at once is another goal.
const GOAL_JUMP: u64 = 4;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Destination {
    pub at: Pos,
    pub within: u8,
}

impl Destination {
    #[inline]
    pub(super) fn contains(self, cell: Pos) -> bool {
        cell.layer == self.at.layer
            && cell.distance_squared(self.at) <= u64::from(self.within).pow(2)
    }
}

/// The least goes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::sim) struct Rank {
    pub since: u64,
    pub lot: u32,
}

pub(in crate::sim) struct Journey {
    pub rank: Rank,
    pub goal: Pos,
    /// The searches for a way round since the last that found one.
    pub tries: u32,
    /// The rest of its way round, the next cell last.
    pub way: Vec<Pos>,
}

impl Journey {
    /// For someone with no goal who is cornered: over `open` cells to the nearest fork, and into a
    /// random branch. It ranks before whoever loses its rank on this tick.
    pub(super) fn escape(
        map: &Map,
        from: Pos,
        open: impl Fn(Pos) -> bool,
        tick: u64,
        mut dice: Dice,
    ) -> Option<Self> {
        let mut flood = Flood::new(from);
        for _ in 0..ESCAPE_CELLS {
            let (cell, mut branches) = (flood.next(map, &open)?, Vec::new());
            for_each_step(map, cell.at, |step| {
                branches.extend(Some(step.to()).filter(|&to| open(to)))
            });
            if branches.len() >= 3 {
                let mut way = flood.way_back(cell);
                branches.retain(|at| *at != from && !way.contains(at));
                let goal = *branches.get(dice.below(branches.len() as u64) as usize)?;
                way.insert(0, goal);
                let rank = Rank { since: tick.saturating_sub(1), lot: 0 };
                return Some(Self { rank, goal, tries: 0, way });
            }
        }
        None
    }

    /// Whether its way is all of it, as an escape's is.
    pub(super) fn is_all_way(&self) -> bool {
        self.way.first() == Some(&self.goal)
    }

    /// The next step of the way round, which is given up if it no longer serves.
    pub(super) fn next_on_way(&mut self, map: &Map, from: Pos, goal: Pos) -> Option<Step> {
        let old_goal = std::mem::replace(&mut self.goal, goal);
        let (&next, mut found) = (self.way.last()?, None);
        if old_goal.layer == goal.layer && old_goal.distance_squared(goal) <= GOAL_JUMP.pow(2) {
            for_each_step(map, from, |step| found = found.or((step.to() == next).then_some(step)));
        }
        if found.is_none() {
            self.way = Vec::new();
        }
        found
    }

    /// Keeps the way round joined to the traveller, who may have been moved off it.
    pub(super) fn moved(&mut self, from: Pos, to: Pos) {
        match self.way.iter().rposition(|&cell| cell == to) {
            Some(index) => self.way.truncate(index),
            None if self.way.is_empty() => {}
            None => self.way.push(from),
        }
    }

    /// Takes the rank of the one that it walks behind, so that a file gets through as one.
    pub(super) fn fall_in(&mut self, leader: Rank) {
        if leader.since / RANK_SPAN == self.rank.since / RANK_SPAN {
            self.rank = self.rank.min(leader);
        }
    }

    /// Looks for the shortest way over `open` cells to the destination or to a cell of `route`,
    /// which starts with the one that is blocked. Only the `persistent` ever look far.
    pub(super) fn find_way(
        &mut self,
        map: &Map,
        (from, destination): (Pos, Destination),
        route: impl Iterator<Item = Pos>,
        open: impl Fn(Pos) -> bool,
        persistent: bool,
    ) -> bool {
        self.tries = self.tries.wrapping_add(persistent.into());
        let doublings = if persistent { self.tries.trailing_zeros() } else { 0 };
        let cells = FEWEST_CELLS << doublings.min(MOST_DOUBLINGS);
        let beyond: FxHashSet<Pos> = route.take(cells / 4).filter(|&at| open(at)).collect();
        if beyond.is_empty() && destination.within == 0 {
            return false;
        }
        let mut flood = Flood::new(from);
        let mut reached = std::iter::from_fn(|| flood.next(map, &open)).take(cells);
        let end = reached.find(|cell| beyond.contains(&cell.at) || destination.contains(cell.at));
        end.map(|end| (self.way, self.tries) = (flood.way_back(end), 0)).is_some()
    }
}
