//! Which goals get a field, how far it grows, and when it goes.
//!
//! Nobody declares a crowd. Each single search for a popular goal buys its field a like amount of
//! growth, so a field never costs much more than the searches that it makes needless.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError, RwLock};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::field::{Allowance, Field};
use super::page::{self, Page};
use super::terrain::{Graph, Terrain};
use crate::map::Pos;

/// The searches that make a goal popular. One that fails counts double.
const POPULAR: u32 = 4;
/// What starting a field costs, in cells, beside its table of pages.
const OUTLAY: u64 = 4096;
/// The most that a search's work is multiplied by when many come in one round.
const RUSH: u32 = 16;
/// The most goals whose searches are counted.
const MOST_GOALS: usize = 1 << 16;
/// The rounds after which searches are forgotten, and an unread field is not worth mending.
const LONG_AGO: u32 = 64;
/// The rounds after which an unread field gives way when memory is short.
const LATELY: u32 = 8;
/// The least default budget. Only fields in use are kept beyond it, whatever the budget.
const MODEST: usize = 256 << 20;

/// A crowd without a field costs a search a member, so on a large map memory is the lesser evil.
pub(super) fn default_budget(graph: &Graph) -> usize {
    page::count(graph).saturating_mul(20 * size_of::<Page>()).clamp(MODEST, 2 << 30)
}

struct KeptField {
    field: Arc<Field>,
    was_read: AtomicBool,
    idle_rounds: u32,
}

#[derive(Default)]
struct Demand {
    searches: u32,
    /// The searches of the last round that had any, and that round.
    burst: (u32, u32),
    /// The growth that has been paid for, in cells.
    credit: u64,
}

/// A round lasts from one [`Router::on`](super::Router::on) to the next.
#[derive(Default)]
pub(super) struct SharedFields {
    /// Fixed for the round, and so read without a lock.
    known: FxHashMap<Pos, KeptField>,
    /// Started in this round.
    fresh: RwLock<FxHashMap<Pos, Arc<Field>>>,
    demand: Mutex<FxHashMap<Pos, Demand>>,
    bytes: AtomicUsize,
    round: u32,
}

impl SharedFields {
    pub(super) fn bytes(&self) -> usize {
        self.bytes.load(Relaxed)
    }

    /// The goal's field, if it is from an earlier round.
    #[inline]
    pub(super) fn known(&self, goal: Pos) -> Option<&Field> {
        let kept = self.known.get(&goal)?;
        // Storing every time would pass the cache line from thread to thread.
        if !kept.was_read.load(Relaxed) {
            kept.was_read.store(true, Relaxed);
        }
        Some(&kept.field)
    }

    /// The goal's field, from this round or an earlier one.
    pub(super) fn field(&self, goal: Pos) -> Option<Arc<Field>> {
        match self.known.get(&goal) {
            Some(kept) => {
                kept.was_read.store(true, Relaxed);
                Some(Arc::clone(&kept.field))
            }
            None => self.fresh.read().unwrap_or_else(PoisonError::into_inner).get(&goal).cloned(),
        }
    }

    /// Notes a single search and its work, and grows the goal's field if it has earned that.
    pub(super) fn note(&self, terrain: Terrain, goal: Pos, work: u64, failed: bool, budget: usize) {
        let allowance = self.allowance(terrain, budget);
        if !allowance.has_room() {
            return;
        }
        let field = self.field(goal);
        let mut demands = self.demand.lock().unwrap_or_else(PoisonError::into_inner);
        if demands.len() >= MOST_GOALS {
            demands.clear();
        }
        let demand = demands.entry(goal).or_default();
        demand.searches = demand.searches.saturating_add(1 + u32::from(failed));
        let earlier = if demand.burst.1 == self.round { demand.burst.0 } else { 0 };
        demand.burst = ((earlier + 1).min(RUSH), self.round);
        demand.credit += work * u64::from(demand.burst.0);
        let outlay = OUTLAY + page::count(terrain.graph) as u64;
        if field.is_none() && (demand.searches < POPULAR || demand.credit < outlay && !failed) {
            return;
        }
        let cells = std::mem::take(&mut demand.credit);
        drop(demands);
        let field = field.unwrap_or_else(|| {
            let mut fresh = self.fresh.write().unwrap_or_else(PoisonError::into_inner);
            let start = || Arc::new(Field::new(terrain, goal, &allowance));
            Arc::clone(fresh.entry(goal).or_insert_with(start))
        });
        // Only a complete field says that a cell is cut off, so failures double it.
        field.grow(terrain, if failed { cells.max(outlay) } else { cells }, failed, &allowance);
    }

    /// Starts a round: drops the fields that are not worth keeping, and mends the rest.
    pub(super) fn start_round(&mut self, terrain: Terrain, changes: &[Pos], budget: usize) {
        self.round = self.round.wrapping_add(1);
        if self.round.is_multiple_of(LONG_AGO) {
            self.demand = Mutex::default();
        }
        for kept in self.known.values_mut() {
            let was_read = std::mem::take(kept.was_read.get_mut());
            kept.idle_rounds = if was_read { 0 } else { kept.idle_rounds.saturating_add(1) };
        }
        for (goal, field) in self.fresh.get_mut().unwrap_or_else(PoisonError::into_inner).drain() {
            self.known.insert(goal, KeptField { field, was_read: false.into(), idle_rounds: 0 });
        }
        self.make_room(self.allowance(terrain, budget).limit);
        if !changes.is_empty() && !self.known.is_empty() {
            self.mend(terrain, changes, budget);
        }
    }

    fn make_room(&mut self, limit: usize) {
        let roomy = (limit - limit / 8).min(MODEST);
        if self.bytes() <= roomy {
            return;
        }
        let mut by_age: Vec<_> = self.known.iter().map(|(&at, c)| (c.idle_rounds, at)).collect();
        by_age.sort_unstable();
        for (idle_rounds, goal) in by_age.into_iter().rev() {
            if self.bytes() > if idle_rounds >= LATELY { roomy } else { limit } {
                self.remove(goal);
            }
        }
    }

    fn mend(&mut self, terrain: Terrain, changes: &[Pos], budget: usize) {
        let mut touched = Vec::new();
        for &changed in changes {
            terrain.wires().for_each_dependent(changed, |at| touched.push(at));
        }
        touched.sort_unstable();
        touched.dedup();
        let allowance = self.allowance(terrain, budget);
        let spoilt = self.known.par_iter().filter(|(_, kept)| {
            kept.idle_rounds >= LONG_AGO || !kept.field.mend(terrain, &touched, &allowance)
        });
        for goal in spoilt.map(|(&goal, _)| goal).collect::<Vec<_>>() {
            self.remove(goal);
        }
    }

    fn remove(&mut self, goal: Pos) {
        if let Some(kept) = self.known.remove(&goal) {
            *self.bytes.get_mut() -= kept.field.bytes();
        }
    }

    fn allowance(&self, terrain: Terrain, budget: usize) -> Allowance<'_> {
        Allowance { used: &self.bytes, limit: budget.saturating_sub(terrain.graph.tile_bytes()) }
    }
}
