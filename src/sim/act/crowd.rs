//! Exclusive cells: who holds which, and how someone with a goal gets past those in the way.
//!
//! Nobody swaps places or pushes. A blocked entity first looks for a way round. Where there is
//! none, one of two who meet head-on backs off to a side cell and waits there. Chance decides
//! which, where and for how long, so an attempt that fails is not repeated for ever.

use rustc_hash::FxHashMap;

use super::{Act, Actor, Mind, Scene};
use crate::path::{Next, Step, Trail, for_each_step};
use crate::sim::dice::Dice;
use crate::sim::flood::Flood;
use crate::{Map, Pos};

/// A way round must rejoin the route within this many steps.
const ROUTE_AHEAD: usize = 24;
const DETOUR_CELLS: usize = 256;
/// In a corridor the search is a line, so it can go far.
const RETREAT_CELLS: usize = 4096;
/// The tries after which someone in a queue may back off too, to let those in front retreat.
const PATIENCE: u32 = 8;

/// The state of an entity that has been blocked.
#[derive(Clone, Default)]
pub(in crate::sim) struct Jam {
    /// The cell that it could not enter.
    pub wants: Option<Pos>,
    pub tries: u32,
    /// The rest of its way round or back, the next cell last.
    pub way: Vec<Pos>,
    /// Steps to spend standing at the end of that.
    pub rest: u32,
}

#[derive(Default)]
pub(in crate::sim) struct Crowd {
    holders: FxHashMap<Pos, u64>,
    pub jams: FxHashMap<u64, Jam>,
}

impl Crowd {
    pub(in crate::sim) fn enter(&mut self, id: u64, at: Pos) {
        self.holders.insert(at, id);
    }

    pub(in crate::sim) fn leave(&mut self, id: u64, at: Pos) {
        self.holders.remove(&at);
        self.forget(id);
    }

    pub(in crate::sim) fn forget(&mut self, id: u64) {
        self.jams.remove(&id);
    }

    pub(in crate::sim) fn is_free_for(&self, id: u64, at: Pos) -> bool {
        self.holders.get(&at).is_none_or(|&holder| holder == id)
    }

    fn is_free(&self, at: Pos) -> bool {
        !self.holders.contains_key(&at)
    }

    /// As [`Mind::decide`], but never into a cell that is held.
    pub(super) fn decide<'a>(
        &mut self,
        scene: &Scene<'a>,
        actor: &mut Actor<'_>,
        mind: &mut Mind,
    ) -> Act<'a> {
        let (id, at) = (actor.body.id, actor.body.at);
        let mut jam = self.jams.remove(&id).unwrap_or_default();
        let act = self.go_on(scene.map, at, &mut jam).unwrap_or_else(|| {
            let tries = std::mem::take(&mut jam).tries.saturating_add(1);
            match mind.decide(scene, actor) {
                Act::Move { to, goal: Some(goal), .. } if !self.is_free(to) => {
                    jam = self.get_past(scene, actor, &mind.trail, (to, goal), tries);
                    self.go_on(scene.map, at, &mut jam).unwrap_or(Act::Stand)
                }
                Act::Move { to, .. } if !self.is_free(to) => Act::Stand,
                act => act,
            }
        });
        if jam.wants.is_some() || !jam.way.is_empty() || jam.rest > 0 {
            self.jams.insert(id, jam);
        }
        if let Act::Move { to, .. } = act {
            self.holders.remove(&at);
            self.holders.insert(to, id);
        }
        act
    }

    /// The next act of a detour or a retreat, unless it is over or cannot go on.
    fn go_on<'a>(&self, map: &Map, at: Pos, jam: &mut Jam) -> Option<Act<'a>> {
        let Some(next) = jam.way.pop() else {
            jam.rest = jam.rest.checked_sub(1)?;
            return Some(Act::Stand);
        };
        let step = steps(map, at).into_iter().find(|step| step.to() == next);
        step.filter(|_| self.is_free(next)).map(|step| Act::step(step, None))
    }

    fn get_past(
        &self,
        scene: &Scene<'_>,
        Actor { body, dice, .. }: &mut Actor<'_>,
        trail: &Trail,
        (blocked, goal): (Pos, Pos),
        tries: u32,
    ) -> Jam {
        let waiting = Jam { wants: Some(blocked), tries, ..Jam::default() };
        let other_wants = self.jams.get(&self.holders[&blocked]).and_then(|jam| jam.wants);
        let head_on = other_wants == Some(body.at);
        // Whoever is in the way may be about to move on.
        if tries == 1 && !head_on {
            return waiting;
        }
        if let Some(way) = self.detour(scene, body.at, (blocked, goal), trail) {
            return Jam { way, ..Jam::default() };
        }
        let gives_way = match other_wants {
            _ if head_on => dice.below(2) == 0,
            Some(_) if tries > PATIENCE => dice.below(PATIENCE.into()) == 0,
            _ => false,
        };
        match gives_way.then(|| self.retreat(scene.map, body.at, dice)).flatten() {
            Some(way) => {
                // Mostly short, and now and then long enough for someone much slower to pass.
                let longest = 2 << dice.below(6);
                let rest = 2 + dice.below(longest * way.len() as u64) as u32;
                Jam { way, rest, ..Jam::default() }
            }
            None => waiting,
        }
    }

    /// The shortest way over free cells to a free cell of the route beyond `blocked`.
    fn detour(
        &self,
        scene: &Scene<'_>,
        from: Pos,
        (blocked, goal): (Pos, Pos),
        trail: &Trail,
    ) -> Option<Vec<Pos>> {
        let mut trail = trail.clone();
        let route = std::iter::successors(Some(blocked), |&at| {
            match scene.routes.next_step(at, goal, &mut trail) {
                Next::Step(step) => Some(step.to()),
                Next::Arrived | Next::Unreachable => None,
            }
        });
        let ahead: Vec<Pos> = route.take(ROUTE_AHEAD).filter(|&at| self.is_free(at)).collect();
        let mut flood = Flood::new(from);
        let reached = std::iter::from_fn(|| flood.next(scene.map, |at| self.is_free(at)));
        let mut reached = reached.take(if ahead.is_empty() { 0 } else { DETOUR_CELLS });
        let end = reached.find(|cell| ahead.contains(&cell.at))?;
        Some(flood.way_back(end))
    }

    /// The way over free cells to the nearest fork, and into a random branch of it.
    fn retreat(&self, map: &Map, from: Pos, dice: &mut Dice) -> Option<Vec<Pos>> {
        let mut flood = Flood::new(from);
        for _ in 0..RETREAT_CELLS {
            let cell = flood.next(map, |at| self.is_free(at))?;
            let mut branches: Vec<Pos> = steps(map, cell.at).iter().map(|step| step.to()).collect();
            if branches.len() < 3 {
                continue;
            }
            let mut way = flood.way_back(cell);
            branches.retain(|&at| self.is_free(at) && !way.contains(&at));
            if let Some(side) = dice.pick(&branches) {
                way.insert(0, side);
                return Some(way);
            }
        }
        None
    }
}

fn steps(map: &Map, from: Pos) -> Vec<Step> {
    let mut steps = Vec::new();
    for_each_step(map, from, |step| steps.push(step));
    steps
}
