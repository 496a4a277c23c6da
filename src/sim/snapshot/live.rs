//! The one place where the stored types and the live ones meet.

use std::cmp::Reverse;
use std::iter::repeat_n;
use std::mem::replace;
use std::sync::Arc;

use super::tracked::Tracked;
use super::{v1, v2};
use crate::interest::Memory;
use crate::record::{Shot, ShotOutcome};
use crate::scenario::{Behavior, MAX_SPEED, Plan, Traits};
use crate::sim::act::{Bookmark, Journey, Mind, Rank};
use crate::sim::entity::{Body, Cursor, Pace, Role};
use crate::sim::error::SimError;
use crate::sim::report::Tally;
use crate::sim::state::{Progress, Projectile, Simulation};
use crate::{Pin, Pos, Settings};

pub(super) const DAMAGED: SimError = SimError::BadSnapshot("it is cut short or damaged");

/// A snapshot's content. The jams of version 1 mean nothing now: who was blocked sets out afresh.
pub(in crate::sim) struct Saved {
    pub(super) state: v1::State,
    pub(super) additions: v2::Additions,
    pub(super) tracked: Vec<Tracked>,
}

/// How many bookmarks are stored for each behavior.
pub(super) fn levels(plan: &Plan) -> Vec<usize> {
    let levels = |behavior: &Behavior| match behavior {
        Behavior::Idle => 0,
        Behavior::Wander if !plan.exclusive => 0,
        _ => behavior.depth(),
    };
    plan.behaviors.iter().map(levels).collect()
}

impl Saved {
    pub(in crate::sim) fn tick(&self) -> Option<u64> {
        self.state.head.tick
    }

    pub(super) fn of(simulation: &Simulation) -> Result<Self, SimError> {
        let &Simulation { ref people, tick, hash, last_id, mut tally, .. } = simulation;
        if let Some(limit) = people.interest.memories_past_limit() {
            let what = "bytes of remembered sets in a snapshot";
            return Err(SimError::TooMuch { what, limit, tick: tick.unwrap_or(0) });
        }
        let rows = people.world.view::<(&Body, &Pace, &Role, Option<&Mind>)>();
        let (mut groups, mut journeys) = (Vec::new(), Vec::new());
        let mut policies: Vec<(u32, v2::Policies)> = Vec::new();
        for (members, group) in people.groups.iter().zip(0..) {
            let mut entities = Vec::with_capacity(members.living);
            for (body, pace, role, mind) in people.entities(group).filter_map(|one| rows.get(one)) {
                let (id, traits) = (body.id, people.traits(body, pace, role));
                match policies.last_mut() {
                    Some((length, last)) if *last == traits.settings.into() => *length += 1,
                    _ => policies.push((1, traits.settings.into())),
                }
                if let Some(journey) = mind.and_then(|mind| mind.journey.as_deref()) {
                    let &Journey { rank: Rank { since, lot }, goal, tries, ref way } = journey;
                    let (rank, goal, way) = ((since, lot), goal.into(), each(way.clone()));
                    journeys.push(v2::Journey { id, rank, goal, tries, way });
                }
                let mind = mind.map(stored_mind).transpose()?;
                entities.push(v1::Entity {
                    id,
                    at: body.at.into(),
                    traits: traits.into(),
                    credit: pace.credit,
                    mind,
                });
            }
            groups.push(v1::Group { begun: members.begun, entities });
        }
        journeys.sort_unstable_by_key(|journey| journey.id);
        let lifetimes = simulation.lifetimes.iter().map(|end| end.0);
        let unreachable = sorted(simulation.unreachable.iter().copied()).into_iter();
        let tail = v1::Tail {
            lifetimes: sorted(lifetimes.filter(|&(_, id)| people.interest.handle(id).is_some())),
            jams: Vec::new(),
            projectiles: each(simulation.projectiles.iter().copied()),
            progress: simulation.progress.iter().map(|one| (one.total, one.settled)).collect(),
            unreachable: unreachable.map(|(group, goal)| (group, goal.into())).collect(),
            refused_events: sorted(simulation.refused_events.iter().copied()),
            memories: people.interest.needs_memories().then(|| each(people.interest.memories())),
        };
        let head = v1::Head { tick, hash, last_id, tally: sums(&mut tally).map(|sum| *sum) };
        let pins = people.interest.pins().into_iter().map(|(by, on, pin)| (by, on, pin.into()));
        let shot_phases = simulation.projectiles.iter().map(|one| one.phases).collect();
        let additions = v2::Additions { journeys, policies, pins: pins.collect(), shot_phases };
        let mut tracked = Vec::new();
        for (&Body { id, .. }, cursor) in &mut people.world.query::<(&Body, &Cursor)>() {
            let &Cursor { track, life, lead, .. } = cursor;
            tracked.push(Tracked { id, track, life, lead });
        }
        tracked.sort_unstable_by_key(|one| one.id);
        Ok(Self { state: v1::State { head, groups, tail }, additions, tracked })
    }

    /// Fills a simulation that is empty, and has the map and agendas of the snapshot's tick.
    pub(in crate::sim) fn fill(self, simulation: &mut Simulation) -> Result<(), SimError> {
        let (v1::State { head, groups, tail }, plan) = (self.state, simulation.scenario.plan());
        let (plan, people) = (Arc::clone(plan), &mut simulation.people);
        let is_known = |one: &v1::Projectile| (one.shoot as usize) < plan.shots.len();
        let is_logged = |one: &Tracked| {
            plan.tracks.get(one.track as usize).is_some_and(|it| it.log.lives().contains(&one.life))
        };
        if groups.len() > plan.groups.len()
            || !self.tracked.iter().all(is_logged)
            || tail.progress.len() > plan.expectations.len()
            || !tail.projectiles.iter().all(is_known)
        {
            return Err(DAMAGED);
        }
        let v2::Additions { journeys, policies, pins, shot_phases } = self.additions;
        let mut policies =
            policies.into_iter().flat_map(|(length, it)| repeat_n(it, length as usize));
        for (v1::Group { begun, entities }, group) in groups.into_iter().zip(0..) {
            people.groups[group as usize].begun = begun;
            for v1::Entity { id, at, traits, credit, mind: saved } in entities {
                if id > head.last_id || traits.speed > MAX_SPEED {
                    return Err(DAMAGED);
                }
                let mut traits = Traits::from(traits);
                traits.settings = policies.next().into_iter().fold(traits.settings, with_policies);
                let cursor = self.tracked.binary_search_by_key(&id, |one| one.id).ok().map(|at| {
                    let Tracked { track, life, lead, .. } = self.tracked[at];
                    Cursor::new(track, life, lead)
                });
                let entity = people.spawn(&plan, (id, group), at.into(), (traits, cursor), 0)?;
                let parts = people.world.query_one_mut::<(&mut Pace, Option<&mut Mind>)>(entity);
                let (pace, mind) = parts.map_err(|_| DAMAGED)?;
                pace.credit = credit;
                let Some((mind, saved)) = mind.zip(saved) else { continue };
                let bookmark = |(count, goal, until): (_, Option<v1::Pos>, _)| Bookmark {
                    count,
                    goal: goal.map(Pos::from),
                    until,
                };
                let start =
                    |(name, state): (String, String)| simulation.registry.restore(&name, &state);
                mind.finished = saved.finished;
                mind.bookmarks = saved.bookmarks.into_iter().map(bookmark).collect();
                mind.custom = saved.custom.map(start).transpose()?;
            }
        }
        for v2::Journey { id, rank: (since, lot), goal, tries, way } in journeys {
            let (_, member) = people.find(id).ok_or(DAMAGED)?;
            let mind =
                people.world.query_one_mut::<&mut Mind>(member.entity).map_err(|_| DAMAGED)?;
            let (rank, goal, way) = (Rank { since, lot }, goal.into(), each(way));
            mind.journey = Some(Box::new(Journey { rank, goal, tries, way }));
        }
        for (watcher, target, pin) in pins {
            people.interest.pin(watcher, target, Some(pin.into()))?;
        }
        (simulation.hash, simulation.last_id) = (simulation.hash.and(head.hash), head.last_id);
        sums(&mut simulation.tally)
            .into_iter()
            .zip(head.tally)
            .for_each(|(sum, saved)| *sum = saved);
        simulation.lifetimes = tail.lifetimes.into_iter().map(Reverse).collect();
        simulation.projectiles = each(tail.projectiles);
        for (projectile, phases) in simulation.projectiles.iter_mut().zip(shot_phases) {
            projectile.phases = phases;
        }
        for (progress, (total, settled)) in simulation.progress.iter_mut().zip(tail.progress) {
            *progress = Progress { total, settled };
        }
        simulation.unreachable.extend(tail.unreachable.iter().map(|&(by, to)| (by, to.into())));
        simulation.refused_events.extend(tail.refused_events);
        match tail.memories {
            Some(memories) => people.interest.restore(&each(memories))?,
            None if head.tick.is_some() => people.interest.update()?,
            None => {}
        }
        Ok(())
    }
}

fn stored_mind(mind: &Mind) -> Result<Box<v1::Mind>, SimError> {
    let bookmarks = mind.bookmarks.iter().map(|it| (it.count, it.goal.map(Into::into), it.until));
    let custom = mind.custom.as_ref().map(|running| running.save()).transpose()?;
    Ok(Box::new(v1::Mind { finished: mind.finished, bookmarks: bookmarks.collect(), custom }))
}

/// In the order of [`v1::Head::tally`].
fn sums(tally: &mut Tally) -> [&mut u64; 9] {
    let Tally { pairs, enters, leaves, shots, hits, broadcasts, deliveries, passed, failed } =
        tally;
    [pairs, enters, leaves, shots, hits, broadcasts, deliveries, passed, failed]
}

fn each<A, B: From<A>>(items: impl IntoIterator<Item = A>) -> Vec<B> {
    items.into_iter().map(B::from).collect()
}

fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut items: Vec<T> = items.collect();
    items.sort_unstable();
    items
}

impl From<Pos> for v1::Pos {
    fn from(at: Pos) -> Self {
        Self(at.x, at.y, at.layer)
    }
}

impl From<v1::Pos> for Pos {
    fn from(v1::Pos(x, y, layer): v1::Pos) -> Self {
        Self::new(x, y, layer)
    }
}

impl From<Traits> for v1::Traits {
    fn from(Traits { settings, speed, sense_range, behavior }: Traits) -> Self {
        Self {
            range: settings.range(),
            keep_range: settings.keep_range(),
            lookahead: settings.lookahead(),
            hidden: settings.hidden(),
            always_visible: settings.always_visible(),
            xray: settings.xray(),
            linger: settings.linger(),
            team: settings.team(),
            cap: settings.cap(),
            speed,
            sense_range,
            behavior,
        }
    }
}

impl From<v1::Traits> for Traits {
    fn from(saved: v1::Traits) -> Self {
        let settings = Settings::new(saved.range)
            .with_keep_range(saved.keep_range)
            .with_lookahead(saved.lookahead)
            .with_hidden(saved.hidden)
            .with_always_visible(saved.always_visible)
            .with_xray(saved.xray)
            .with_linger(saved.linger)
            .with_team(saved.team)
            .with_cap(saved.cap);
        let v1::Traits { speed, sense_range, behavior, .. } = saved;
        Self { settings, speed, sense_range, behavior }
    }
}

impl From<Settings> for v2::Policies {
    fn from(settings: Settings) -> Self {
        Self {
            prominence: settings.prominence(),
            size: settings.size(),
            phases: settings.phases(),
            sees_phases: settings.sees_phases(),
            priority: settings.priority(),
            party: settings.party(),
        }
    }
}

fn with_policies(settings: Settings, saved: v2::Policies) -> Settings {
    settings
        .with_prominence(saved.prominence)
        .with_size(saved.size)
        .with_phases(saved.phases)
        .with_sees_phases(saved.sees_phases)
        .with_priority(saved.priority)
        .with_party(saved.party)
}

impl From<Pin> for v2::Pin {
    fn from(pin: Pin) -> Self {
        match pin {
            Pin::Always => Self::Always,
            Pin::Never => Self::Never,
            Pin::Allow => Self::Allow,
        }
    }
}

impl From<v2::Pin> for Pin {
    fn from(saved: v2::Pin) -> Self {
        match saved {
            v2::Pin::Always => Self::Always,
            v2::Pin::Never => Self::Never,
            v2::Pin::Allow => Self::Allow,
        }
    }
}

impl From<Projectile> for v1::Projectile {
    fn from(Projectile { shot, shoot, group, travelled, .. }: Projectile) -> Self {
        let Shot { id, fired, shooter, target, from, to, at, .. } = shot;
        let cells = [from, to, at].map(Into::into);
        Self { id, fired, shooter, target, cells, shoot, group, travelled }
    }
}

impl From<v1::Projectile> for Projectile {
    fn from(saved: v1::Projectile) -> Self {
        let v1::Projectile { id, fired, shooter, target, cells, shoot, group, travelled } = saved;
        let ([from, to, at], outcome) = (cells.map(Pos::from), ShotOutcome::Flying);
        let shot = Shot { id, fired, shooter, target, from, to, at, outcome };
        Self { shot, shoot, group, phases: Settings::OFF.phases(), travelled }
    }
}

impl From<Memory> for v1::Memory {
    fn from(Memory { id, sees, lingering }: Memory) -> Self {
        let mut last = 0;
        let gaps = sees.into_iter().map(|id| id.wrapping_sub(replace(&mut last, id))).collect();
        Self { id, gaps, lingering }
    }
}

impl From<v1::Memory> for Memory {
    fn from(v1::Memory { id, gaps, lingering }: v1::Memory) -> Self {
        let sees = gaps.into_iter().scan(0u64, |last, gap| {
            *last = last.wrapping_add(gap);
            Some(*last)
        });
        Self { id, sees: sees.collect(), lingering }
    }
}
