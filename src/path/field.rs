//! One search for a whole crowd: Dijkstra backwards from the goal, leaving the next step in each
//! cell. It grows only as far as it is asked to, and is mended when the map changes.
//!
//! Cells are atomics so that any thread can read a step without a lock while one thread grows the
//! field. A cell's step is stored last, once its cost and all lower ones are final.

use std::cmp::Reverse;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Mutex, OnceLock};

use super::frontier::Frontier;
use super::page::{self, LAST_COST, Page, UNKNOWN, UNSETTLED};
use super::step::{Heading, Next, Step};
use super::terrain::Terrain;
use super::tile::{CELLS, IRREGULAR};
use super::trail::Headings;
use crate::map::Pos;

/// In place of a heading: the step leaves the layer or takes a portal, and follows from the costs.
const WIRED: u8 = Heading::PORTAL.0;

/// The memory that all fields together have taken, and may.
pub(super) struct Allowance<'a> {
    pub(super) used: &'a AtomicUsize,
    pub(super) limit: usize,
}

impl Allowance<'_> {
    pub(super) fn has_room(&self) -> bool {
        self.used.load(Relaxed) + size_of::<Page>() <= self.limit
    }
}

pub(super) struct Field {
    goal: Pos,
    /// By [`page::number`].
    pages: Box<[OnceLock<Box<Page>>]>,
    bytes: AtomicUsize,
    /// Every cell that reaches the goal is settled.
    complete: AtomicBool,
    frontier: Mutex<Frontier>,
}

impl Field {
    pub(super) fn new(terrain: Terrain, goal: Pos, allowance: &Allowance) -> Self {
        let pages: Box<[_]> = (0..page::count(terrain.graph)).map(|_| OnceLock::new()).collect();
        allowance.used.fetch_add(size_of_val(&*pages), Relaxed);
        let mut frontier = Frontier::default();
        frontier.heap.push(Reverse((0, goal)));
        let field = Self {
            goal,
            bytes: size_of_val(&*pages).into(),
            pages,
            complete: false.into(),
            frontier: frontier.into(),
        };
        if let Some(page) = field.page_or_new(terrain, goal, allowance) {
            page.set(goal, 0);
        }
        field
    }

    pub(super) fn bytes(&self) -> usize {
        self.bytes.load(Relaxed)
    }

    /// The answer for a cell other than the goal, if the field has it.
    #[inline]
    pub(super) fn next(&self, terrain: Terrain, from: Pos) -> Option<Next> {
        match self.mark(terrain, from) {
            heading @ ..WIRED => Some(Next::Step(Step::level(from, Heading(heading)))),
            _ => self.next_by_costs(terrain, from),
        }
    }

    /// The level steps from `from` on that one cache line holds, which may be none.
    #[inline]
    pub(super) fn read_ahead(&self, terrain: Terrain, from: Pos) -> Headings {
        let (mut at, mut headings) = (from, Headings::default());
        let Some(page) = self.page(terrain, from) else { return headings };
        while page::share_a_line(from, at)
            && let heading @ ..WIRED = page.step(at).load(Acquire)
            && headings.push(Heading(heading))
        {
            at = Heading(heading).advance(at, 1);
        }
        headings
    }

    #[cold]
    fn next_by_costs(&self, terrain: Terrain, from: Pos) -> Option<Next> {
        // Read first: another thread may settle the cell and then finish.
        let complete = self.complete.load(Acquire);
        if self.mark(terrain, from) != UNSETTLED {
            return self.first_step(terrain, from).map(Next::Step);
        }
        (complete && terrain.map.cell(from).is_walkable()).then_some(Next::Unreachable)
    }

    /// Settles `cells` more cells, or with `double` at least as many as it has. If another thread
    /// is at it already, that has to do.
    pub(super) fn grow(&self, terrain: Terrain, cells: u64, double: bool, allowance: &Allowance) {
        if let Ok(mut frontier) = self.frontier.try_lock() {
            let cells = if double { cells.max(frontier.settled) } else { cells };
            self.advance(terrain, &mut frontier, cells, allowance);
        }
    }

    /// Mends the field after the steps from the `touched` cells may have changed. False means that
    /// memory ran out, and that the field must not be read again.
    pub(super) fn mend(&self, terrain: Terrain, touched: &[Pos], allowance: &Allowance) -> bool {
        let Ok(mut frontier) = self.frontier.lock() else { return false };
        let lost = self.forget_unsupported(terrain, touched);
        let mut seeds = Vec::new();
        for &at in touched.iter().chain(&lost) {
            let mut best = UNKNOWN;
            terrain.steps_from(at, |step| {
                best = best.min(self.cost(terrain, step.to) + step.heading.cost());
            });
            if best < self.cost(terrain, at)
                && let Some(page) = self.page_or_new(terrain, at, allowance)
            {
                page.set(at, best);
                seeds.push((best, at));
            }
        }
        if seeds.is_empty() {
            return true;
        }
        let Frontier { queues, heap, .. } = &mut *frontier;
        heap.extend(queues.iter_mut().flat_map(|queue| queue.drain(..)).chain(seeds).map(Reverse));
        // Any settled cell may be wrong until the search is back at its old radius. Those that
        // were lost may now lie beyond it.
        self.advance(terrain, &mut frontier, lost.len() as u64 + CELLS as u64, allowance)
    }

    /// Forgets and lists the cells whose cost no step leads down from any more.
    fn forget_unsupported(&self, terrain: Terrain, touched: &[Pos]) -> Vec<Pos> {
        let (mut suspects, mut lost) = (touched.to_vec(), Vec::new());
        while let Some(at) = suspects.pop() {
            let cost = self.cost(terrain, at);
            if cost == UNKNOWN || at == self.goal || self.choose_again(terrain, at) {
                continue;
            }
            if let Some(page) = self.page(terrain, at) {
                page.set(at, UNKNOWN);
            }
            lost.push(at);
            terrain.steps_into(at, |from, step_cost| {
                suspects.extend((self.cost(terrain, from) == cost + step_cost).then_some(from));
            });
        }
        lost
    }

    /// Settles every waiting cell within the radius, and `cells` beyond it. False if memory ran
    /// out within the radius.
    fn advance(
        &self,
        terrain: Terrain,
        frontier: &mut Frontier,
        mut cells: u64,
        allowance: &Allowance,
    ) -> bool {
        let radius = frontier.radius;
        while let Some((cost, source)) = frontier.cheapest() {
            if cost > radius && cells == 0 || cost > LAST_COST || !allowance.has_room() {
                self.complete.store(false, Release);
                return cost > radius;
            }
            let Some((_, at)) = frontier.take(source) else { break };
            if self.settle(terrain, frontier, (cost, at), allowance) && cost >= radius {
                frontier.radius = cost;
                frontier.settled += 1;
                cells = cells.saturating_sub(1);
            }
        }
        self.complete.store(true, Release);
        true
    }

    /// Fixes a cell's step and offers its cost to those that step onto it, unless the entry is
    /// out of date.
    #[inline]
    fn settle(
        &self,
        terrain: Terrain,
        frontier: &mut Frontier,
        (cost, at): (u32, Pos),
        allowance: &Allowance,
    ) -> bool {
        let Some(page) = self.page(terrain, at) else { return false };
        if page.cost(at) != cost || page.step(at).load(Relaxed) != UNSETTLED {
            return false;
        }
        // Only a mended field has settled cells that cost more than this one.
        let mending = cost < frontier.radius;
        let mut offer = |page: &Page, from: Pos, known: u32, step_cost: u32| {
            if cost + step_cost < known {
                page.set(from, cost + step_cost);
                frontier.push(step_cost, (cost + step_cost, from));
            } else if mending && cost + step_cost == known {
                self.choose_again(terrain, from);
            }
        };
        let exits = terrain.exits(at);
        let mut mark = WIRED;
        if exits != IRREGULAR && page::is_inner(at) {
            for heading in Heading::each(exits & terrain.allowed()) {
                let beside = heading.advance(at, 1);
                let known = page.cost(beside);
                mark = mark.min(if known + heading.cost() == cost { heading.0 } else { WIRED });
                offer(page, beside, known, heading.cost());
            }
        } else {
            terrain.steps_into(at, |from, step_cost| {
                if let Some(page) = self.page_or_new(terrain, from, allowance) {
                    offer(page, from, page.cost(from), step_cost);
                }
            });
            mark = self.first_step(terrain, at).map_or(WIRED, |step| mark_of(at, step));
        }
        page.step(at).store(mark, Release);
        true
    }

    /// Whether a step leads down from the cell's cost. If it is settled, it takes the first such.
    fn choose_again(&self, terrain: Terrain, at: Pos) -> bool {
        let Some(step) = self.first_step(terrain, at) else { return false };
        if let Some(page) = self.page(terrain, at).filter(|_| self.mark(terrain, at) != UNSETTLED) {
            page.step(at).store(mark_of(at, step), Release);
        }
        true
    }

    fn first_step(&self, terrain: Terrain, from: Pos) -> Option<Step> {
        let (cost, mut first) = (self.cost(terrain, from), None);
        terrain.steps_from(from, |step| {
            if first.is_none() && self.cost(terrain, step.to) + step.heading.cost() == cost {
                first = Some(step);
            }
        });
        first
    }

    #[inline]
    fn mark(&self, terrain: Terrain, at: Pos) -> u8 {
        self.page(terrain, at).map_or(UNSETTLED, |page| page.step(at).load(Acquire))
    }

    #[inline]
    fn cost(&self, terrain: Terrain, at: Pos) -> u32 {
        self.page(terrain, at).map_or(UNKNOWN, |page| page.cost(at))
    }

    #[inline]
    fn page(&self, terrain: Terrain, at: Pos) -> Option<&Page> {
        self.pages[page::number(terrain.graph, at)?].get().map(|page| &**page)
    }

    fn page_or_new(&self, terrain: Terrain, at: Pos, allowance: &Allowance) -> Option<&Page> {
        Some(self.pages[page::number(terrain.graph, at)?].get_or_init(|| {
            self.bytes.fetch_add(size_of::<Page>(), Relaxed);
            allowance.used.fetch_add(size_of::<Page>(), Relaxed);
            Page::new()
        }))
    }
}

fn mark_of(from: Pos, step: Step) -> u8 {
    if step.to.layer == from.layer { step.heading.0 } else { WIRED }
}
