//! Exclusive cells: who moves first, and who makes way.
//!
//! This is priority inheritance with backtracking (Okumura et al., 2019). Travellers move in order
//! of rank. One that wants a held cell asks the holder to move first, who may ask the next, and so
//! on until a chain ends at a free cell. Every step is into a cell that is free by then.
//!
//! That method alone sticks in dead ends and behind those who never move. So a traveller that finds
//! no room loses its rank, and is backed out by those it cornered; and one that meets a
//! bystander goes round.

use rustc_hash::{FxHashMap, FxHashSet};

use super::decision::{Act, Effect, Effects, Motive, Move, Surroundings};
use super::journey::{Destination, Journey, Rank};
use super::mind::Mind;
use crate::path::{Next, for_each_step};
use crate::sim::dice::Dice;
use crate::sim::entity::{Actor, Body, Pace, Role, STEP_COST};
use crate::{Handle, Pos};

/// The cells of a route that say where a traveller is heading.
const ROUTE_AHEAD: usize = 8;
/// The cells of all ways round together, beyond which nobody looks for another.
const MOST_WAY_CELLS: usize = 1 << 26;

pub(in crate::sim) struct Holders {
    pub cells: FxHashMap<Pos, Handle>,
    /// Without it diagonal steps may cross, and whoever despawns holds its cell for the tick, as
    /// version 1 of the behaviors has it.
    pub has_right_of_way: bool,
}

/// Why a cell is not to be had.
#[derive(Clone, Copy, PartialEq)]
enum Refusal {
    /// Waiting may help: someone has moved already, or is slow.
    NotNow,
    NoRoom,
}

struct Person<'w> {
    actor: Actor<'w>,
    pace: &'w mut Pace,
    mind: &'w mut Mind,
    /// What it answers once it has no credit.
    refusal: Refusal,
    is_in_chain: bool,
}

impl Person<'_> {
    fn rank(&self) -> Option<Rank> {
        Some(self.mind.journey.as_ref().filter(|_| self.pace.speed > 0)?.rank)
    }

    fn travels(&self) -> bool {
        self.rank().is_some()
    }
}

/// One person's search for a cell to move to.
struct Attempt {
    who: usize,
    from: Pos,
    motive: Motive,
    wish: Move,
    trying: Move,
    /// The steps left to try, the best last. `None` while it tries its wish.
    others: Option<Vec<Move>>,
    /// `NotNow` if any cell was refused so.
    refusal: Refusal,
    claimed_corner: bool,
}

/// The corner that a diagonal step passes, and whether it runs from north-west to south-east.
fn corner(from: Pos, to: Pos) -> (Pos, bool) {
    let at = Pos::new(from.x.min(to.x), from.y.min(to.y), from.layer.min(to.layer));
    (at, (from.x < to.x) == (from.y < to.y))
}

/// Everyone with a mind, during one tick.
pub(super) struct Crowd<'w, 'a> {
    around: &'w Surroundings<'a>,
    holders: &'w mut Holders,
    people: Vec<Person<'w>>,
    /// By the index of a handle, the place in `people`.
    places: Vec<Option<u32>>,
    /// Each is waiting for the next to leave the cell that it is trying.
    chain: Vec<Attempt>,
    /// The route of the first in the chain, once it is needed.
    to_clear: Vec<Pos>,
    corners: FxHashSet<(Pos, bool)>,
    /// The cells that travellers have left, each with the rank and where it went.
    footprints: FxHashMap<Pos, (Rank, Pos)>,
    way_cells: usize,
    effects: Effects<'a>,
}

impl<'a> Crowd<'_, 'a> {
    pub(super) fn take_turns(
        around: &Surroundings<'a>,
        world: &hecs::World,
        holders: &mut Holders,
    ) -> Effects<'a> {
        let mut query = world.query::<(&mut Body, &mut Pace, &Role, &mut Mind)>();
        let (mut places, mut way_cells) = (vec![None; around.senses.members.len()], 0);
        let people = query.iter().zip(0..).map(|((body, pace, role, mind), place)| {
            pace.earn(around.tick);
            places[body.handle.index()] = Some(place);
            way_cells += mind.journey.as_ref().map_or(0, |journey| journey.way.len());
            let is_still = mind.finished || pace.speed == 0;
            let refusal = if is_still { Refusal::NoRoom } else { Refusal::NotNow };
            let actor = Actor { dice: around.dice.of(body.id), body, role };
            Person { actor, pace, mind, refusal, is_in_chain: false }
        });
        let people: Vec<Person<'_>> = people.collect();
        let turn = |(who, one): (usize, &Person<'_>)| {
            (one.rank().unwrap_or(Rank { since: u64::MAX, lot: 0 }), one.actor.body.id, who)
        };
        let mut turns: Vec<_> = people.iter().enumerate().map(turn).collect();
        turns.sort_unstable();
        let (chain, to_clear, corners, footprints, effects) = Default::default();
        #[rustfmt::skip]
        let mut crowd = Crowd {
            around, holders, people, places, chain, to_clear, corners, footprints, way_cells, effects,
        };
        for (.., who) in turns {
            while crowd.people[who].pace.can_act() {
                if let Some(attempt) = crowd.decide(who, false) {
                    crowd.push_through(attempt);
                }
            }
        }
        crowd.effects
    }

    /// Has someone decide. What involves nobody else is done at once.
    fn decide(&mut self, who: usize, is_asked: bool) -> Option<Attempt> {
        let (around, Person { actor, mind, .. }) = (self.around, &mut self.people[who]);
        let (from, mut act) = (actor.body.at, mind.decide(around, actor));
        if matches!(act, Act::Move(_, Motive::Whim) | Act::Loiter)
            && let Some(escape) = mind.journey.as_mut().filter(|journey| journey.is_all_way())
            && let Some(step) = escape.next_on_way(around.map, from, escape.goal)
        {
            act =
                Act::Move(step.into(), Motive::Travel(Destination { at: escape.goal, within: 0 }));
        }
        if !matches!(act, Act::Move(_, Motive::Travel(_))) {
            mind.journey = None;
        }
        let (wish, motive) = match act {
            Act::Move(step, motive @ Motive::Travel(Destination { at: goal, .. })) => {
                let journey = mind.journey.get_or_insert_with(|| {
                    // Those who set out together for one goal share a rank, and go as one.
                    let cell = [goal.x, goal.y, goal.layer.into()].map(u64::from);
                    let dice = around.dice.of(cell[0] << 32 | cell[1] << 16 | cell[2]);
                    let rank = new_rank(around.tick, &mut { dice });
                    Box::new(Journey { rank, goal, tries: 0, way: Vec::new() })
                });
                (journey.next_on_way(around.map, from, goal).map_or(step, Move::from), motive)
            }
            Act::Move(step, Motive::Whim) if is_asked => (step, Motive::Whim),
            Act::Loiter if is_asked => (Move { to: from, is_diagonal: false }, Motive::Whim),
            act => {
                self.act_alone(who, act);
                return None;
            }
        };
        let (trying, refusal) = (wish, Refusal::NoRoom);
        Some(Attempt {
            who,
            from,
            motive,
            wish,
            trying,
            others: None,
            refusal,
            claimed_corner: false,
        })
    }

    fn act_alone(&mut self, who: usize, mut act: Act<'a>) {
        if let Act::Move(step, _) = act {
            let from = self.people[who].actor.body.at;
            if !self.holders.cells.contains_key(&step.to) && self.claim_corner(from, step).is_some()
            {
                return self.take_step(who, step);
            }
            act = Act::Stand;
        }
        let person = &mut self.people[who];
        if self.holders.has_right_of_way && matches!(act, Act::Cause(Effect::Despawn)) {
            self.holders.cells.remove(&person.actor.body.at);
        }
        person.refusal = Refusal::NoRoom;
        act.perform(&mut person.actor, person.pace, &mut self.effects);
    }

    /// `None` if the step would cross another, and else whether it is the first on its diagonal.
    fn claim_corner(&mut self, from: Pos, step: Move) -> Option<bool> {
        if !step.is_diagonal || !self.holders.has_right_of_way {
            return Some(false);
        }
        let (at, slant) = corner(from, step.to);
        (!self.corners.contains(&(at, !slant))).then(|| self.corners.insert((at, slant)))
    }

    fn take_step(&mut self, who: usize, step: Move) {
        let Person { actor: Actor { body, .. }, pace, mind, refusal, .. } = &mut self.people[who];
        self.holders.cells.remove(&body.at);
        self.holders.cells.insert(step.to, body.handle);
        mind.journey.iter_mut().for_each(|journey| journey.moved(body.at, step.to));
        (body.at, pace.credit, *refusal) = (step.to, pace.credit - step.cost(), Refusal::NotNow);
    }

    /// Moves a traveller, with all who have to make way, or leaves it waiting.
    fn push_through(&mut self, mut attempt: Attempt) {
        self.to_clear.clear();
        loop {
            self.people[attempt.who].is_in_chain = true;
            let mut refusal = match self.ask(&mut attempt) {
                Ok(None) => break,
                Ok(Some(next)) => {
                    self.chain.push(std::mem::replace(&mut attempt, next));
                    continue;
                }
                Err(refusal) => refusal,
            };
            while !self.try_another(&mut attempt, refusal) {
                if (attempt.motive, attempt.refusal) == (Motive::Whim, Refusal::NoRoom) {
                    let Surroundings { map, tick, .. } = *self.around;
                    let open = |at| self.holder(at).is_none_or(|holder| holder.is_some());
                    let dice = self.people[attempt.who].actor.dice;
                    let escape = Journey::escape(map, attempt.from, open, tick, dice);
                    self.people[attempt.who].mind.journey = escape.map(Box::new);
                }
                let person = &mut self.people[attempt.who];
                // It is ready on the next tick, so that the slow can all move on the same one.
                person.pace.credit = STEP_COST - 1;
                (refusal, person.refusal) = (attempt.refusal, attempt.refusal);
                person.is_in_chain = false;
                let Some(asker) = self.chain.pop() else { return };
                attempt = asker;
            }
        }
        self.chain.push(attempt);
        while let Some(Attempt { who, from, wish, trying: step, .. }) = self.chain.pop() {
            self.take_step(who, step);
            let person = &mut self.people[who];
            person.is_in_chain = false;
            if let Some(journey) = person.mind.journey.as_mut().filter(|_| step.to == wish.to) {
                let heading = |a: Pos, b: Pos| (b.x.wrapping_sub(a.x), b.y.wrapping_sub(a.y));
                if let Some(&(rank, next)) = self.footprints.get(&step.to)
                    && heading(from, step.to) == heading(step.to, next)
                {
                    journey.fall_in(rank);
                }
                self.footprints.insert(from, (journey.rank, step.to));
            }
        }
    }

    /// Asks for the cell that is being tried. It is free, or its holder makes an attempt to leave.
    fn ask(&mut self, attempt: &mut Attempt) -> Result<Option<Attempt>, Refusal> {
        // Someone with no goal looks at all its steps before it asks anyone else to move.
        if attempt.motive == Motive::Whim && attempt.others.is_none() {
            return Err(Refusal::NoRoom);
        }
        let claimed = self.claim_corner(attempt.from, attempt.trying);
        // The step that is crossed may be one of this chain, and then waiting would not help.
        let can_wait = self.chain.is_empty();
        attempt.claimed_corner =
            claimed.ok_or(if can_wait { Refusal::NotNow } else { Refusal::NoRoom })?;
        let to = attempt.trying.to;
        let Some(handle) = self.holders.cells.get(&to) else { return Ok(None) };
        let who = self.places[handle.index()].ok_or(Refusal::NoRoom)? as usize;
        if self.people[who].is_in_chain {
            return Err(Refusal::NoRoom);
        }
        if self.people[who].pace.can_act()
            && let Some(attempt) = self.decide(who, true)
        {
            return Ok(Some(attempt));
        }
        if self.holders.cells.contains_key(&to) { Err(self.people[who].refusal) } else { Ok(None) }
    }

    /// Goes on to the next step worth trying, if there is one.
    fn try_another(&mut self, attempt: &mut Attempt, refusal: Refusal) -> bool {
        if std::mem::take(&mut attempt.claimed_corner) {
            self.corners.remove(&corner(attempt.from, attempt.trying.to));
        }
        if refusal == Refusal::NotNow {
            attempt.refusal = refusal;
        }
        if attempt.others.is_none() {
            let way_round =
                self.chain.is_empty().then(|| self.go_round(attempt, refusal)).flatten();
            attempt.others =
                Some(way_round.map_or_else(|| self.others(attempt), |step| vec![step]));
        }
        attempt.others.as_mut().and_then(Vec::pop).map(|step| attempt.trying = step).is_some()
    }

    /// The first step of a way round a bystander or someone much slower. A traveller that has
    /// neither that nor any hope in waiting loses its rank.
    fn go_round(&mut self, attempt: &Attempt, refusal: Refusal) -> Option<Move> {
        let Motive::Travel(destination) = attempt.motive else { return None };
        let (map, speed) = (self.around.map, self.people[attempt.who].pace.speed);
        let holder = self.holder(attempt.wish.to)?;
        let is_bystander = !holder.is_some_and(Person::travels);
        let is_slow = holder.is_some_and(|holder| holder.pace.speed * 2 <= speed);
        let mut journey = self.people[attempt.who].mind.journey.take()?;
        let open = |at| match self.holder(at) {
            Some(holder) => is_bystander && holder.is_some_and(Person::travels),
            None => true,
        };
        let ends = (attempt.from, destination);
        let found = (is_bystander || is_slow)
            && journey.way.is_empty()
            && self.way_cells < MOST_WAY_CELLS
            && journey.find_way(map, ends, self.route(attempt, destination), open, is_bystander);
        let (person, mut step) = (&mut self.people[attempt.who], None);
        if found {
            self.way_cells += journey.way.len();
            step = journey.next_on_way(map, attempt.from, destination.at).map(Move::from);
        } else if refusal == Refusal::NoRoom {
            (journey.rank, journey.way) =
                (new_rank(self.around.tick, &mut person.actor.dice), Vec::new());
        }
        person.mind.journey = Some(journey);
        step
    }

    /// What to try once its wish is refused, the best last: the steps that bring it nearer, or
    /// any step if it stands in the way of the first in the chain.
    fn others(&mut self, attempt: &Attempt) -> Vec<Move> {
        let Attempt { who, from, wish, .. } = *attempt;
        let is_in_the_way = self.chain.first().is_some_and(|first| {
            // It gains nothing to change places with someone who queues for the same goal.
            let faces_chain = self.holder(wish.to).flatten().is_some_and(|one| one.is_in_chain);
            attempt.refusal == Refusal::NoRoom && (faces_chain || first.motive != attempt.motive)
        });
        if is_in_the_way && self.to_clear.is_empty() {
            self.to_clear = self.ahead(&self.chain[0]);
        }
        let level = self.ahead(attempt).into_iter().scan(from, |last, at| {
            let is_near = std::mem::replace(last, at).distance_squared(at) <= 2;
            (is_near && at.layer == from.layer).then_some(at)
        });
        let aim = level.last().unwrap_or(from);
        let distance = |at: Pos| (at.layer != aim.layer, at.distance_squared(aim));
        let (dice, mut steps) = (&mut self.people[who].actor.dice, Vec::new());
        for_each_step(self.around.map, from, |step| {
            let (to, is_tried) =
                (step.to(), attempt.motive != Motive::Whim && step.to() == wish.to);
            if !is_tried && (is_in_the_way || distance(to) < distance(from)) {
                let obstructs = is_in_the_way && self.to_clear.contains(&to);
                let is_held = self.holders.cells.contains_key(&to);
                steps.push(((obstructs, is_held, distance(to), dice.below(1 << 32)), step));
            }
        });
        steps.sort_by_key(|&(drawbacks, _)| drawbacks);
        steps.into_iter().rev().map(|(_, step)| step.into()).collect()
    }

    /// `None` for a free cell, and `Some(None)` for one whose holder has no mind.
    fn holder(&self, at: Pos) -> Option<Option<&Person<'_>>> {
        let place = self.places[self.holders.cells.get(&at)?.index()];
        Some(place.map(|place| &self.people[place as usize]))
    }

    /// The next few cells that someone would like to enter.
    fn ahead(&self, attempt: &Attempt) -> Vec<Pos> {
        match (attempt.motive, &self.people[attempt.who].mind.journey) {
            (_, Some(journey)) if !journey.way.is_empty() => {
                journey.way.iter().rev().take(ROUTE_AHEAD).copied().collect()
            }
            (Motive::Travel(to), _) => self.route(attempt, to).take(ROUTE_AHEAD).collect(),
            _ => vec![attempt.wish.to],
        }
    }

    /// The shortest route from the cell that it wishes for.
    fn route(&self, attempt: &Attempt, to: Destination) -> impl Iterator<Item = Pos> {
        let mut trail = self.people[attempt.who].mind.trail.clone();
        std::iter::successors(Some(attempt.wish.to), move |&at| {
            match self.around.routes.next_step(at, to.at, &mut trail) {
                Next::Step(step) => Some(step.to()),
                Next::Arrived | Next::Unreachable => None,
            }
        })
    }
}

/// Behind all who have a rank from an earlier tick.
fn new_rank(tick: u64, dice: &mut Dice) -> Rank {
    Rank { since: tick, lot: dice.below(1 << 32) as u32 }
}
