//! Running a behavior, one decision at a time.

use super::custom::{Action, Running, Turn};
use super::decision::{Act, Bookmark, Decision, Effect, Halt, Motive, Surroundings};
use super::journey::Journey;
use super::wander::quick_step;
use crate::Pos;
use crate::path::{Step, Trail, for_each_step};
use crate::scenario::{Announcement, Behavior, Custom, GroupId, WalkStep};
use crate::sim::entity::Actor;
use crate::sim::quotas::Pile;

pub(in crate::sim) struct Mind {
    /// One for each level of the behavior, since only one part of a level runs at a time.
    pub bookmarks: Box<[Bookmark]>,
    pub finished: bool,
    pub custom: Option<Box<Running>>,
    /// While it travels among exclusive cells.
    pub journey: Option<Box<Journey>>,
    /// Only a cache.
    pub trail: Trail,
}

impl Mind {
    pub(in crate::sim) fn new(behavior: &Behavior) -> Self {
        let bookmarks = vec![Bookmark::default(); behavior.depth()].into();
        Self { bookmarks, finished: false, custom: None, journey: None, trail: Trail::default() }
    }

    #[inline]
    pub(super) fn decide<'a>(
        &mut self,
        around: &Surroundings<'a>,
        actor: &mut Actor<'_>,
    ) -> Act<'a> {
        let Some(behavior) = actor.role.behavior.filter(|_| !self.finished) else {
            return Act::Done;
        };
        let Self { trail, journey, custom, .. } = self;
        let mut decision = Decision { around, actor, trail, journey, custom };
        let act = decision.run(&around.plan.behaviors[behavior as usize], &mut self.bookmarks);
        self.finished = matches!(act, Act::Done);
        act
    }
}

impl<'a> Decision<'_, 'a, '_> {
    fn run(&mut self, behavior: &'a Behavior, bookmarks: &mut [Bookmark]) -> Act<'a> {
        let Some((mark, inner)) = bookmarks.split_first_mut() else { return Act::Done };
        let (Surroundings { map, tick, .. }, at) = (*self.around, self.actor.body.at);
        match behavior {
            Behavior::Idle => Act::Rest,
            Behavior::Wander => Act::straight(
                Some(quick_step(map, at, &mut self.actor.dice)).filter(|&to| to != at),
                Motive::Whim,
            ),
            Behavior::Despawn => Act::Cause(Effect::Despawn),
            Behavior::Walk(letters) => {
                let Some(&letter) = letters.get(mark.count as usize) else { return Act::Done };
                mark.count += 1;
                Act::straight(self.spell(letter), Motive::Script)
            }
            Behavior::Goto { goal, within } => match self.approach(goal.at, *within) {
                Ok(step) => step,
                Err(Halt::Arrived) => Act::Done,
                Err(Halt::Unreachable) => self.stranded(goal),
            },
            Behavior::Tour { stops, within, pause } => self.tour(stops, *within, pause, mark),
            Behavior::Follow { group, within, otherwise } => match self.nearest(*group) {
                Some(other) => match self.approach(other, *within) {
                    // The last step is onto the other, who is not to be pushed away.
                    Ok(Act::Move(step, _)) if step.to == other => Act::Move(step, Motive::Whim),
                    step => step.unwrap_or(Act::Loiter),
                },
                None => self.meanwhile(otherwise, inner),
            },
            Behavior::Flee { group, otherwise } => match self.nearest(*group) {
                Some(other) => self
                    .away_from(other)
                    .map_or(Act::Stand, |step| Act::Move(step.into(), Motive::Whim)),
                None => self.meanwhile(otherwise, inner),
            },
            Behavior::Wait(ticks) => {
                if mark.begin() {
                    mark.until = tick.saturating_add(self.actor.dice.within(ticks));
                }
                if tick < mark.until { Act::Rest } else { Act::Done }
            }
            Behavior::Shoot(_) | Behavior::Broadcast(_) if mark.count > 0 => Act::Done,
            Behavior::Shoot(shoot) => {
                let (around, Actor { body, role, .. }) = (self.around, &self.actor);
                let shot = around.senses.aim(around.plan, *shoot, body, role);
                let shot = shot.filter(|_| around.quotas.admit(Pile::Projectiles, 1));
                mark.count = shot.is_some().into();
                shot.map_or(Act::Rest, |shot| Act::Cause(Effect::Shoot(shot)))
            }
            Behavior::Broadcast(announcement) => {
                mark.begin();
                self.announce(announcement)
            }
            Behavior::Sequence(parts) => {
                while let Some(part) = parts.get(mark.count as usize) {
                    match self.run(part, inner) {
                        Act::Done => mark.advance(inner),
                        act => return act,
                    }
                }
                Act::Done
            }
            Behavior::Repeat { times, body } => {
                let is_over = |mark: &Bookmark| times.is_some_and(|times| mark.count >= times);
                // A whole round that takes no time would otherwise never end.
                for _ in 0..2 {
                    if is_over(mark) {
                        return Act::Done;
                    }
                    match self.run(body, inner) {
                        Act::Done => mark.advance(inner),
                        act => return act,
                    }
                }
                if is_over(mark) { Act::Done } else { Act::Rest }
            }
            Behavior::Limit { ticks, until_sees, body } => {
                if mark.begin() {
                    mark.until = ticks.map_or(u64::MAX, |ticks| tick.saturating_add(ticks.into()));
                }
                if tick >= mark.until || until_sees.and_then(|group| self.nearest(group)).is_some()
                {
                    return Act::Done;
                }
                self.run(body, inner)
            }
            Behavior::Custom(custom) => self.run_custom(custom, mark),
        }
    }

    /// Runs the `otherwise` of a behavior that does not end with it.
    fn meanwhile(&mut self, behavior: &'a Behavior, bookmarks: &mut [Bookmark]) -> Act<'a> {
        match self.run(behavior, bookmarks) {
            Act::Done => Act::Rest,
            act => act,
        }
    }

    fn spell(&self, letter: WalkStep) -> Option<Pos> {
        let (map, at) = (self.around.map, self.actor.body.at);
        let in_column = || map.portals(at).filter(|to| (to.x, to.y) == (at.x, at.y));
        match letter {
            WalkStep::Step(direction) => map.step(at, direction),
            WalkStep::Up => in_column().find(|to| to.layer > at.layer),
            WalkStep::Down => in_column().filter(|to| to.layer < at.layer).last(),
            WalkStep::Wait => None,
        }
    }

    fn announce(&self, what: &Announcement) -> Act<'a> {
        let is_admitted = self.around.quotas.admit_broadcast(&what.message);
        if is_admitted { Act::Cause(Effect::Broadcast(what.clone().into())) } else { Act::Rest }
    }

    fn run_custom(&mut self, custom: &Custom, mark: &mut Bookmark) -> Act<'a> {
        let Surroundings { plan, map, senses, registry, tick, .. } = *self.around;
        if mark.begin() {
            *self.custom = registry.start(custom).ok();
        }
        let Some(running) = self.custom else { return Act::Done };
        let Actor { body, role, dice } = &mut *self.actor;
        let (at, actor) = (body.at, Actor { body, role, dice: *dice });
        let mut turn = Turn { plan, senses, tick, actor };
        let action = running.decide(&mut turn);
        *dice = turn.actor.dice;
        match action {
            Action::Step(direction) => Act::straight(map.step(at, direction), Motive::Script),
            Action::Towards(goal) => self.approach(goal, 0).unwrap_or(Act::Stand),
            Action::Wait => Act::Stand,
            Action::Broadcast(message) => self.announce(&Announcement { message, reach: None }),
            Action::Despawn => Act::Cause(Effect::Despawn),
            Action::Done => {
                *self.custom = None;
                Act::Done
            }
        }
    }

    fn nearest(&self, group: GroupId) -> Option<Pos> {
        Some(self.around.senses.nearest(self.actor.body, self.actor.role, group)?.at)
    }

    /// The step that gains the most distance, or a random one of the best. Another layer counts
    /// as a little farther.
    fn away_from(&mut self, other: Pos) -> Option<Step> {
        let distance = |at: Pos| (at.distance_squared(other), at.layer != other.layer);
        let (from, dice) = (self.actor.body.at, &mut self.actor.dice);
        let (mut farthest, mut chosen, mut equals) = (distance(from), None, 0);
        for_each_step(self.around.map, from, |step| {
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
