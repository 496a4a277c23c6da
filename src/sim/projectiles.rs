//! Projectiles fly along the line rule on the `projectile` channel, some columns a tick.

use rustc_hash::FxHashMap;

use super::act::Senses;
use super::population::{Body, Role};
use super::{SimError, Simulation};
use crate::record::{Shot, ShotOutcome};
use crate::scenario::{GroupId, Plan, ShootId};
use crate::sight::{Crossing, crossings};
use crate::{Channel, CrossLayer, Map, Pos};

/// A decision to shoot. The projectile leaves once everyone has moved.
#[derive(Clone, Copy)]
pub(super) struct Order {
    pub shooter: u64,
    pub shoot: ShootId,
    pub target: Option<u64>,
}

impl Order {
    /// `None` if it needs a target and none is in sight.
    pub(super) fn aimed(
        plan: &Plan,
        shoot: ShootId,
        senses: &Senses<'_>,
        body: &Body,
        role: &Role,
    ) -> Option<Self> {
        let kind = plan.shots[shoot as usize];
        let target = match (kind.to, kind.target) {
            (None, Some(group)) => Some(senses.nearest(body, role, group)?.id),
            _ => None,
        };
        Some(Self { shooter: body.id, shoot, target })
    }
}

#[derive(Clone, Copy)]
pub(super) struct Projectile {
    pub shot: Shot,
    pub shoot: ShootId,
    /// The shooter's, who may be dead before it lands.
    pub group: GroupId,
    /// The columns that it has entered.
    pub travelled: u32,
}

/// The groups of a shot's shooter and victim.
#[derive(Clone, Copy)]
pub(super) struct Sides {
    pub by: GroupId,
    pub on: Option<GroupId>,
}

/// One tick of a flight, if nobody is in the way.
struct Leg {
    /// The cells in which it can hit, in order.
    cells: Vec<Pos>,
    end: Pos,
    outcome: ShotOutcome,
}

impl Leg {
    fn new(map: &Map, Shot { from, to, at, .. }: Shot, travelled: u32, speed: u16) -> Self {
        let (low, high) = (from.layer.min(to.layer), from.layer.max(to.layer));
        let rule = map.cross_layer(Channel::PROJECTILE);
        let cover = |end| map.cover(end, high).filter(|_| rule == CrossLayer::Roofed);
        let blocker = |column| map.column_blocker(column, low, high, Channel::PROJECTILE);
        let leg = |cells, end, outcome| Self { cells, end, outcome };
        if low != high && rule == CrossLayer::Isolated {
            return leg(Vec::new(), from, ShotOutcome::Blocked);
        }
        if let Some(floor) = cover(from).filter(|_| travelled == 0) {
            return leg(Vec::new(), floor, ShotOutcome::Blocked);
        }
        let (mut cells, mut here) = (Vec::new(), at);
        let last = (to.x.into(), to.y.into());
        let line = crossings((from.x.into(), from.y.into()), last);
        for Crossing { column, touched } in line.skip(travelled as usize).take(speed.into()) {
            if let Some([first, second]) = touched
                && let (Some(at), Some(_)) = (blocker(first), blocker(second))
            {
                return leg(cells, at, ShotOutcome::Blocked);
            }
            here = Pos::new(column.0 as u16, column.1 as u16, from.layer);
            if column != last {
                // Between layers it has no height on the way, so only its end can hit.
                cells.extend((low == high).then_some(here));
                if let Some(at) = blocker(column) {
                    return leg(cells, at, ShotOutcome::Blocked);
                }
            }
        }
        if (here.x, here.y) != (to.x, to.y) {
            return leg(cells, here, ShotOutcome::Flying);
        }
        if let Some(floor) = cover(to) {
            return leg(cells, floor, ShotOutcome::Blocked);
        }
        cells.push(to);
        let is_stopped = map.cell(to).blocks(Channel::PROJECTILE);
        leg(cells, to, if is_stopped { ShotOutcome::Blocked } else { ShotOutcome::Miss })
    }
}

impl Simulation {
    pub(super) fn fly(&mut self, plan: &Plan, tick: u64) -> Result<(), SimError> {
        self.launch(plan, tick);
        if self.projectiles.is_empty() {
            return Ok(());
        }
        let leg = |one: &Projectile| {
            let speed = plan.shots[one.shoot as usize].speed;
            Leg::new(self.people.map(), one.shot, one.travelled, speed)
        };
        let legs: Vec<Leg> = self.projectiles.iter().map(leg).collect();
        let crossed = legs.iter().flat_map(|leg| &leg.cells);
        let mut standing: FxHashMap<Pos, Vec<u64>> = crossed.map(|&at| (at, Vec::new())).collect();
        for body in self.people.standing_on(|at| standing.contains_key(&at)) {
            standing.entry(body.at).or_default().push(body.id);
        }
        // In the order of firing, so that the first arrow takes a victim from the second.
        for (mut one, leg) in std::mem::take(&mut self.projectiles).into_iter().zip(legs) {
            let kind = plan.shots[one.shoot as usize];
            let can_hit = |&id: &u64| {
                let group = self.people.group(id).filter(|_| id != one.shot.shooter);
                group.is_some_and(|group| kind.target.is_none_or(|target| target == group))
            };
            let hit = leg.cells.iter().find_map(|&at| {
                let here = &standing[&at];
                let aimed = one.shot.target.filter(|id| here.binary_search(id).is_ok());
                Some((at, aimed.into_iter().chain(here.iter().copied()).find(can_hit)?))
            });
            (one.shot.at, one.shot.outcome) =
                hit.map_or((leg.end, leg.outcome), |(at, id)| (at, ShotOutcome::Hit(id)));
            self.shots.push(one.shot);
            let on = hit.and_then(|(_, id)| self.people.group(id));
            self.sides.push(Sides { by: one.group, on });
            if let Some((_, victim)) = hit {
                self.tally.hits += 1;
                if kind.despawn {
                    self.people.despawn(victim)?;
                }
            } else if leg.outcome == ShotOutcome::Flying {
                one.travelled += u32::from(kind.speed);
                self.projectiles.push(one);
            }
        }
        Ok(())
    }

    /// Each shot goes from where its shooter stands now to where its target does.
    fn launch(&mut self, plan: &Plan, tick: u64) {
        for Order { shooter, shoot, target } in self.orders.drain(..) {
            let aim = target.and_then(|id| self.people.interest.position(id));
            let (Some((body, member)), Some(to)) =
                (self.people.find(shooter), plan.shots[shoot as usize].to.or(aim))
            else {
                continue;
            };
            self.tally.shots += 1;
            let (id, from, outcome) = (self.tally.shots, body.at, ShotOutcome::Flying);
            let shot = Shot { id, fired: tick, shooter, target, from, to, at: from, outcome };
            self.projectiles.push(Projectile { shot, shoot, group: member.group, travelled: 0 });
        }
    }
}
