//! Running a behavior, one decision at a time.

use super::custom::Running;
use super::wander::quick_step;
use super::{Act, Actor, Effect, Scene};
use crate::Pos;
use crate::path::{Next, Step, Trail, for_each_step};
use crate::scenario::{Behavior, Goal, GroupId, Letter};
use crate::sim::projectiles::Order;

/// The state of one behavior. All zeroes is its start.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(in crate::sim) struct Note {
    /// Its place in a list, its rounds so far, or 1 once it has begun.
    pub count: u32,
    pub goal: Option<Pos>,
    /// The first tick after a wait or a limit.
    pub until: u64,
}

pub(in crate::sim) struct Mind {
    /// One for each level of the behavior, since only one part of a level runs at a time.
    pub notes: Box<[Note]>,
    pub finished: bool,
    pub custom: Option<Box<Running>>,
    /// Only a cache.
    pub trail: Trail,
}

impl Mind {
    pub(in crate::sim) fn new(behavior: &Behavior) -> Self {
        let notes = vec![Note::default(); behavior.depth()].into();
        Self { notes, finished: false, custom: None, trail: Trail::default() }
    }

    #[inline]
    pub(super) fn decide<'a>(&mut self, scene: &Scene<'a>, actor: &mut Actor<'_>) -> Act<'a> {
        let Some(behavior) = actor.role.behavior.filter(|_| !self.finished) else {
            return Act::Done;
        };
        let mut thought =
            Thought { scene, actor, trail: &mut self.trail, custom: &mut self.custom };
        let act = thought.run(&scene.plan.behaviors[behavior as usize], &mut self.notes);
        self.finished = matches!(act, Act::Done);
        act
    }
}

/// One decision in the making.
pub(super) struct Thought<'t, 'a, 'b> {
    pub scene: &'t Scene<'a>,
    pub actor: &'t mut Actor<'b>,
    pub trail: &'t mut Trail,
    pub custom: &'t mut Option<Box<Running>>,
}

impl<'a> Thought<'_, 'a, '_> {
    fn run(&mut self, behavior: &'a Behavior, notes: &mut [Note]) -> Act<'a> {
        let Some((note, inner)) = notes.split_first_mut() else { return Act::Done };
        let (Scene { map, tick, .. }, at) = (*self.scene, self.actor.body.at);
        match behavior {
            Behavior::Idle => Act::Rest,
            Behavior::Wander => Act::straight(
                Some(quick_step(map, at, &mut self.actor.dice)).filter(|&to| to != at),
            ),
            Behavior::Despawn => Act::Cause(Effect::Despawn),
            Behavior::Walk(letters) => {
                let Some(&letter) = letters.get(note.count as usize) else { return Act::Done };
                note.count += 1;
                Act::straight(self.spell(letter))
            }
            Behavior::Goto { goal, within } => match self.approach(goal.at, *within) {
                Next::Step(step) => Act::step(step, Some(goal.at)),
                Next::Arrived => Act::Done,
                Next::Unreachable => self.stranded(goal),
            },
            Behavior::Tour { stops, within, pause } => self.tour(stops, *within, pause, note),
            Behavior::Follow { group, within, otherwise } => match self.nearest(*group) {
                Some(other) => match self.approach(other, *within) {
                    // The last step is onto the other, so there is no going round.
                    Next::Step(step) => Act::step(step, Some(other).filter(|&to| to != step.to())),
                    Next::Arrived | Next::Unreachable => Act::Rest,
                },
                None => self.meanwhile(otherwise, inner),
            },
            Behavior::Flee { group, otherwise } => match self.nearest(*group) {
                Some(other) => {
                    self.away_from(other).map_or(Act::Stand, |step| Act::step(step, None))
                }
                None => self.meanwhile(otherwise, inner),
            },
            Behavior::Wait(ticks) => {
                if note.begin() {
                    note.until = tick.saturating_add(self.actor.dice.within(ticks));
                }
                if tick < note.until { Act::Rest } else { Act::Done }
            }
            Behavior::Shoot(_) | Behavior::Broadcast(_) if note.count > 0 => Act::Done,
            Behavior::Shoot(shoot) => {
                let (scene, Actor { body, role, .. }) = (self.scene, &self.actor);
                let order = Order::aimed(scene.plan, *shoot, scene.senses, body, role);
                note.count = order.is_some().into();
                order.map_or(Act::Rest, |order| Act::Cause(Effect::Shoot(order)))
            }
            Behavior::Broadcast(announcement) => {
                note.begin();
                Act::Cause(Effect::Broadcast(announcement.clone().into()))
            }
            Behavior::Sequence(parts) => {
                while let Some(part) = parts.get(note.count as usize) {
                    match self.run(part, inner) {
                        Act::Done => note.advance(inner),
                        act => return act,
                    }
                }
                Act::Done
            }
            Behavior::Repeat { times, body } => {
                let is_over = |note: &Note| times.is_some_and(|times| note.count >= times);
                // A whole round that takes no time would otherwise never end.
                for _ in 0..2 {
                    if is_over(note) {
                        return Act::Done;
                    }
                    match self.run(body, inner) {
                        Act::Done => note.advance(inner),
                        act => return act,
                    }
                }
                if is_over(note) { Act::Done } else { Act::Rest }
            }
            Behavior::Limit { ticks, until_sees, body } => {
                if note.begin() {
                    note.until = ticks.map_or(u64::MAX, |ticks| tick.saturating_add(ticks.into()));
                }
                if tick >= note.until || until_sees.and_then(|group| self.nearest(group)).is_some()
                {
                    return Act::Done;
                }
                self.run(body, inner)
            }
            Behavior::Custom(custom) => self.run_custom(custom, note),
        }
    }

    /// Runs the `otherwise` of a behavior that does not end with it.
    fn meanwhile(&mut self, behavior: &'a Behavior, notes: &mut [Note]) -> Act<'a> {
        match self.run(behavior, notes) {
            Act::Done => Act::Rest,
            act => act,
        }
    }

    fn spell(&self, letter: Letter) -> Option<Pos> {
        let (map, at) = (self.scene.map, self.actor.body.at);
        let in_column = || map.portals(at).filter(|to| (to.x, to.y) == (at.x, at.y));
        match letter {
            Letter::Step(direction) => map.step(at, direction),
            Letter::Up => in_column().find(|to| to.layer > at.layer),
            Letter::Down => in_column().filter(|to| to.layer < at.layer).last(),
            Letter::Wait => None,
        }
    }

    #[inline]
    pub(super) fn approach(&mut self, goal: Pos, within: u8) -> Next {
        let at = self.actor.body.at;
        if at.layer == goal.layer && at.distance_squared(goal) <= u64::from(within).pow(2) {
            return Next::Arrived;
        }
        self.scene.routes.next_step(at, goal, self.trail)
    }

    pub(super) fn stranded(&self, goal: &'a Goal) -> Act<'a> {
        if self.scene.reported.contains(&(self.actor.role.group, goal.at)) {
            return Act::Rest;
        }
        Act::Cause(Effect::Unreachable { goal, from: self.actor.body.at })
    }

    fn nearest(&self, group: GroupId) -> Option<Pos> {
        Some(self.scene.senses.nearest(self.actor.body, self.actor.role, group)?.at)
    }

    /// The step that gains the most distance, or a random one of the best. Another layer counts
    /// as a little farther.
    fn away_from(&mut self, other: Pos) -> Option<Step> {
        let distance = |at: Pos| (at.distance_squared(other), at.layer != other.layer);
        let (from, dice) = (self.actor.body.at, &mut self.actor.dice);
        let (mut farthest, mut chosen, mut equals) = (distance(from), None, 0);
        for_each_step(self.scene.map, from, |step| {
            if distance(step.to()) > farthest {
                (farthest, chosen, equals) = (distance(step.to()), Some(step), 1);
            } else if distance(step.to()) == farthest && equals > 0 {
                equals += 1;
                chosen = if dice.below(equals) == 0 { Some(step) } else { chosen };
            }
        });
        chosen
    }
}

impl Note {
    /// Whether this is the behavior's first decision.
    pub(super) fn begin(&mut self) -> bool {
        std::mem::replace(&mut self.count, 1) == 0
    }

    fn advance(&mut self, inner: &mut [Note]) {
        self.count = self.count.saturating_add(1);
        inner.fill(Note::default());
    }
}
