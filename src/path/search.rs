//! One route, by whichever search suits it. Each finds the same.

use std::cell::RefCell;
use std::sync::atomic::{AtomicI64, AtomicU64, Ordering::Relaxed};

use super::detours::{Buffers, Course, Detours};
use super::jumps::{self, NODE_WORK, Outcome};
use super::pocket::Pocket;
use super::route::Leg;
use super::step::{Heading, STRAIGHT, steps_apart};
use super::terrain::{Sense, Terrain};
use super::tile::IRREGULAR;
use crate::map::Pos;

/// Jumps are quickest where there is little to go round. They get this many nodes, and one for
/// every so many cells of the rectangle between the ends: about a tenth of the time of detours.
const FEW_NODES: u64 = 6;
const CELLS_A_NODE: u64 = 16384;
/// Of the searches that take longer, so many run both ways at first, and then one in so many.
const FIRST_TRIALS: u64 = 4;
const SEARCHES_A_TRIAL: u64 = 64;
/// After this many visits to squares it is worth asking whether the start is walled in.
const SUSPICIOUS: u64 = 8192;
/// The time of a visit to a square, in cells of a field.
const VISIT_WORK: u64 = 3;

/// The first route over open ground, last leg first, if nothing is in its way.
pub(super) fn beeline(terrain: Terrain, from: Pos, goal: Pos, legs: &mut Vec<Leg>) -> bool {
    legs.clear();
    if from.layer != goal.layer || !terrain.wires().estimate(goal).rules_out_warps(from) {
        return false;
    }
    let mut at = from;
    while at != goal {
        let (dx, dy) = (i32::from(goal.x) - i32::from(at.x), i32::from(goal.y) - i32::from(at.y));
        let (heading, count) = match (dx, dy) {
            (_, 0) => (Heading::towards(dx, 0), dx.abs()),
            _ if dx == 0 || !terrain.map.diagonal() => (Heading::towards(0, dy), dy.abs()),
            _ => (Heading::towards(dx, dy), dx.abs().min(dy.abs())),
        };
        for _ in 0..count {
            let exits = terrain.exits(at);
            if exits == IRREGULAR || exits & heading.bit() == 0 {
                return false;
            }
            at = heading.advance(at, 1);
        }
        legs.insert(0, Leg { end: at, heading });
    }
    true
}

/// Chooses between the searches. Detours are many times quicker among small obstacles, and jumps
/// somewhat quicker among large ones, so now and then both run.
#[derive(Default)]
pub(super) struct Searcher {
    long_searches: AtomicU64,
    /// The work that jumps saved in the latest trials.
    jumps_lead: AtomicI64,
}

impl Searcher {
    /// Looks for the route to a walkable goal, and puts it in `legs`, last first. Also gives the
    /// work that it took, in cells of a field.
    pub(super) fn search(
        &self,
        terrain: Terrain,
        ends: (Pos, Pos),
        legs: &mut Vec<Leg>,
    ) -> (Outcome, u64) {
        let (mut outcome, mut work) = (Outcome::GaveUp, 0);
        let mut attempt = |search: &mut dyn FnMut() -> (Outcome, u64)| {
            if matches!(outcome, Outcome::GaveUp) {
                let (found, more) = search();
                (outcome, work) = (found, work + more);
            }
        };
        if !terrain.map.diagonal() && terrain.map.cell(ends.0).is_walkable() {
            let area =
                u64::from(ends.0.x.abs_diff(ends.1.x)) * u64::from(ends.0.y.abs_diff(ends.1.y));
            attempt(&mut || jumps::search(terrain, ends, FEW_NODES + area / CELLS_A_NODE, legs));
            attempt(&mut || self.by_detours_if_quicker(terrain, ends, legs));
        }
        attempt(&mut || jumps::search(terrain, ends, u64::MAX, legs));
        (outcome, work)
    }

    fn by_detours_if_quicker(
        &self,
        terrain: Terrain,
        ends: (Pos, Pos),
        legs: &mut Vec<Leg>,
    ) -> (Outcome, u64) {
        let (number, lead) =
            (self.long_searches.fetch_add(1, Relaxed), self.jumps_lead.load(Relaxed));
        let is_trial = number < FIRST_TRIALS || number.is_multiple_of(SEARCHES_A_TRIAL);
        if lead > 0 && !is_trial {
            return (Outcome::GaveUp, 0);
        }
        let (outcome, work) = by_detours(terrain, ends, legs);
        if is_trial && matches!(outcome, Outcome::Found) {
            let saved = match jumps::search(terrain, ends, work / NODE_WORK, &mut Vec::new()) {
                (Outcome::Found, by_jumps) => work as i64 - by_jumps as i64,
                _ => -(work as i64),
            };
            self.jumps_lead.store(lead - lead / 8 + saved, Relaxed);
        }
        (outcome, work)
    }
}

/// Spreads back from the goal, and gives up once a warp might be as short.
fn by_detours(terrain: Terrain, (from, goal): (Pos, Pos), legs: &mut Vec<Leg>) -> (Outcome, u64) {
    thread_local!(static BUFFERS: RefCell<Buffers> = RefCell::default());
    let start = (goal, Sense::Backwards, Course::Towards(from));
    let mut detours = Detours::new(terrain, start, BUFFERS.take());
    let by_warp = terrain.wires().estimate(goal).by_warp(from);
    let outcome = loop {
        let Some(detour) = detours.next_detour() else {
            break match by_warp {
                u64::MAX => Outcome::Unreachable(Pocket::around_goal(terrain, from, goal)),
                _ => Outcome::GaveUp,
            };
        };
        let (steps, earlier_visits) = (steps_apart(from, goal) + detour, detours.visits());
        if u64::from(steps) * u64::from(STRAIGHT) >= by_warp || !detours.widen(terrain) {
            break Outcome::GaveUp;
        }
        if detours.steps(from).is_some() {
            trace(terrain, &detours, (from, goal), steps, legs);
            break Outcome::Found;
        }
        if (earlier_visits..detours.visits()).contains(&SUSPICIOUS)
            && let Some(pocket) = Pocket::around_start(terrain, from, goal)
        {
            break Outcome::Unreachable(Some(pocket));
        }
    };
    let (work, buffers) = (detours.visits() * VISIT_WORK, detours.into_buffers());
    if !buffers.is_large() {
        BUFFERS.set(buffers);
    }
    (outcome, work)
}

/// Takes the first step that comes nearer, each time.
fn trace(
    terrain: Terrain,
    detours: &Detours,
    (mut at, goal): (Pos, Pos),
    steps: u32,
    legs: &mut Vec<Leg>,
) {
    legs.clear();
    let mut may_go_on = false;
    for left in (0..steps).rev() {
        let mut first = None;
        terrain.steps_from(at, |step| {
            if first.is_none()
                && steps_apart(step.to, goal) <= left
                && detours.steps(step.to) == Some(left)
            {
                first = Some(step);
            }
        });
        let step = first.expect("every cell of a shortest route has been reached");
        match legs.last_mut() {
            Some(leg) if may_go_on && leg.heading == step.heading => leg.end = step.to,
            _ => legs.push(Leg { end: step.to, heading: step.heading }),
        }
        may_go_on = step.heading != Heading::PORTAL && step.to.layer == at.layer;
        at = step.to;
    }
    legs.reverse();
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::path::route::Route;
    use crate::path::terrain::Graph;
    use crate::{Cell, Map};

    #[test]
    fn jumps_find_the_route_that_detours_have_no_room_for() {
        for (side, fits) in [(384, true), (640, false)] {
            let mut map = Map::open(side, side).unwrap();
            for x in (8..side).step_by(16) {
                map.fill(Pos::new(x, x / 16 % 2 * 3, 1), 1, side - 3, Cell::WALL).unwrap();
            }
            let terrain = Terrain { map: &map, graph: &Graph::of(&map) };
            let ends @ (from, _) = (Pos::new(0, 0, 1), Pos::new(side - 1, 9, 1));
            let outcome = by_detours(terrain, ends, &mut Vec::new()).0;
            assert_eq!(matches!(outcome, Outcome::Found), fits);
            let (mut chosen, mut jumped) = (Vec::new(), Vec::new());
            assert!(matches!(
                Searcher::default().search(terrain, ends, &mut chosen).0,
                Outcome::Found
            ));
            jumps::search(terrain, ends, u64::MAX, &mut jumped);
            assert!(Route { from, legs: chosen }.cells().eq(Route { from, legs: jumped }.cells()));
        }
    }
}
