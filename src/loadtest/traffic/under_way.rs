//! Who is under way on each tick, though its cell may be the same.
//!
//! A track's log says so. Any other entity is under way on the ticks that lead up to a change of
//! cell, for as long as it takes to cross one. That needs only positions, so a recording gives what
//! its scenario gave. But it needs those of later ticks, and so a run of its own.

use std::cmp::Reverse;

use crate::Handle;
use crate::loadtest::subject::{Subject, World, put};
use crate::loadtest::timed::OnTick;
use crate::scenario::{Action, GroupId, Scenario};

/// In thousandths of a second, for those who have no `speed`.
const USUAL_CROSSING: u32 = 1000;

/// Ticks on which the entity in a slot is under way, both ends included.
#[derive(Clone, Copy)]
pub(super) struct Stretch {
    pub slot: u32,
    first: u64,
    pub last: u64,
}

#[derive(Clone, Copy)]
struct Traveller {
    /// In ticks.
    crossing: u64,
    /// Of its arrival, or its latest change of cell.
    last_step: u64,
    /// The first tick of its latest stretch.
    since: Option<u64>,
}

impl Traveller {
    /// Gives the stretch that has ended, if the step does not go on from it.
    fn step(&mut self, slot: u32, tick: u64) -> Option<Stretch> {
        let last = std::mem::replace(&mut self.last_step, tick);
        let first = (tick + 1).saturating_sub(self.crossing).max(last + 1);
        if first == last + 1 && self.since.is_some() {
            return None;
        }
        self.since.replace(first).map(|first| Stretch { slot, first, last })
    }

    /// Whoever is gone on `tick`, before a next step was overdue, was under way to the end.
    fn end(self, slot: u32, tick: u64) -> Option<Stretch> {
        let last = if tick - self.last_step <= self.crossing { tick - 1 } else { self.last_step };
        self.since.map(|first| Stretch { slot, first, last })
    }
}

/// The stretches that have not begun, the earliest last.
#[derive(Default)]
pub(super) struct Stretches(Vec<Stretch>);

impl Stretches {
    pub(super) fn find(subject: &Subject, progress: OnTick<'_>) -> anyhow::Result<Self> {
        let groups = 0..subject.scenario.groups().len() as GroupId;
        let crossings = Vec::from_iter(groups.map(|group| crossing_ticks(subject, group)));
        let (mut world, mut logs) = (World::new(subject, None, false)?, World::logs(subject));
        let (mut travellers, mut found) = (Vec::<Option<Traveller>>::new(), Vec::new());
        for tick in 0..=subject.ticks() {
            progress("finding who is under way", tick);
            world.step()?;
            let changes = world.changes();
            for slot in changes.departures {
                found.extend(travellers[slot as usize].take().and_then(|it| it.end(slot, tick)));
            }
            for arrival in changes.arrivals {
                let new =
                    Traveller { crossing: crossings[arrival.group], last_step: tick, since: None };
                put(&mut travellers, arrival.slot as usize, Some(new));
            }
            let mut steps = Vec::from_iter(changes.moves.iter().map(|&(slot, _)| slot));
            for (id, is_under_way) in world.tracked(&mut logs)? {
                let Some(slot) = world.interest().handle(id).map(Handle::index) else { continue };
                travellers[slot].iter_mut().for_each(|traveller| traveller.crossing = 1);
                steps.extend(is_under_way.then_some(slot as u32));
            }
            for slot in steps {
                found.extend(travellers[slot as usize].as_mut().and_then(|it| it.step(slot, tick)));
            }
        }
        let left = (0..).zip(travellers);
        found.extend(left.filter_map(|(slot, it)| it?.end(slot, subject.ticks() + 1)));
        found.sort_unstable_by_key(|stretch| Reverse(stretch.first));
        Ok(Self(found))
    }

    /// Those that begin on `tick`. Call it for every tick in turn.
    pub(super) fn beginning(&mut self, tick: u64) -> impl Iterator<Item = Stretch> {
        std::iter::from_fn(move || self.0.pop_if(|stretch| stretch.first == tick))
    }
}

/// The most ticks that a member of the group takes to cross a cell.
fn crossing_ticks(Subject { scenario, traffic, .. }: &Subject, group: GroupId) -> u64 {
    let in_ticks = |time: u32| {
        (u64::from(time) * (scenario.tick_rate() * 1e3).round() as u64).div_ceil(1_000_000)
    };
    let longest_step: u32 = if scenario.map().diagonal() { 1414 } else { 1000 };
    match (traffic.crossing, lowest_speed(scenario, group)) {
        (None, Some(speed)) => longest_step.div_ceil(speed).into(),
        (time, _) => in_ticks(time.unwrap_or(USUAL_CROSSING)),
    }
}

/// In thousandths of a step a tick. `None` if no `speed` moves the group.
fn lowest_speed(scenario: &Scenario, group: GroupId) -> Option<u32> {
    let plan = scenario.plan();
    let spawned = plan.spawns.iter().filter(|it| it.group == group).map(|it| it.traits.speed);
    let set = plan.events.iter().filter_map(|event| match &event.action {
        Action::Set(who, change) if *who == group => change.speed,
        _ => None,
    });
    spawned.chain(set).filter(|&speed| speed > 0).min()
}
