//! Projectiles fly along the line rule on the `projectile` channel, some columns a tick.

use rustc_hash::FxHashMap;

use super::error::SimError;
use super::senses::AimedShot;
use super::state::{Projectile, Sides, Simulation};
use crate::record::{Shot, ShotOutcome};
use crate::scenario::Plan;
use crate::{Channel, Line, Map, Pos};

/// Flights are looked at together until they cross this many cells, which bounds their memory.
const CELLS_A_BATCH: usize = 1 << 20;

/// One tick of a flight, if nobody is in the way.
struct Flight {
    /// The cells in which it can hit, in order.
    cells: Vec<Pos>,
    end: Pos,
    outcome: ShotOutcome,
}

impl Flight {
    fn new(map: &Map, Shot { from, to, at, .. }: Shot, travelled: u32, speed: u16) -> Self {
        let (mut cells, mut end, first) = (Vec::new(), at, travelled as usize);
        let columns = first..first + usize::from(speed);
        let line = map.trace_stretch(from, to, Channel::PROJECTILE, columns, |at| {
            end = at;
            if (at.x, at.y) != (to.x, to.y) {
                map.for_each_struck(from, to, Channel::PROJECTILE, at, |cell| cells.push(cell));
            }
        });
        let (end, outcome) = match line {
            None => (end, ShotOutcome::Flying),
            Some(Line::Clear) => {
                cells.push(to);
                let is_stopped = map.cell(to).blocks(Channel::PROJECTILE);
                (to, if is_stopped { ShotOutcome::Blocked } else { ShotOutcome::Miss })
            }
            Some(line) => (line.blocked_at().unwrap_or(from), ShotOutcome::Blocked),
        };
        Self { cells, end, outcome }
    }
}

impl Simulation {
    pub(super) fn fly(&mut self, plan: &Plan, tick: u64) -> Result<(), SimError> {
        self.launch(plan, tick);
        let mut waiting = std::mem::take(&mut self.projectiles).into_iter().peekable();
        while waiting.peek().is_some() {
            let (mut batch, mut cells) = (Vec::new(), 0);
            while let Some(one) = waiting.next_if(|_| cells < CELLS_A_BATCH) {
                let speed = plan.shots[one.shoot as usize].speed;
                let flight = Flight::new(self.people.map(), one.shot, one.travelled, speed);
                cells += 1 + flight.cells.len();
                batch.push((one, flight));
            }
            self.strike(plan, batch)?;
        }
        Ok(())
    }

    fn strike(&mut self, plan: &Plan, batch: Vec<(Projectile, Flight)>) -> Result<(), SimError> {
        let crossed = batch.iter().flat_map(|(_, flight)| &flight.cells);
        let mut standing: FxHashMap<Pos, Vec<u64>> = crossed.map(|&at| (at, Vec::new())).collect();
        for body in self.people.standing_on(|at| standing.contains_key(&at)) {
            standing.entry(body.at).or_default().push(body.id);
        }
        // In the order of firing, so that the first arrow takes a victim from the second.
        for (mut one, flight) in batch {
            let kind = plan.shots[one.shoot as usize];
            let can_hit = |&id: &u64| {
                let group = self.people.group(id).filter(|_| id != one.shot.shooter);
                group.is_some_and(|group| kind.target.is_none_or(|target| target == group))
                    && self.people.interest.settings(id).is_some_and(|it| it.shares(one.phases))
            };
            let hit = flight.cells.iter().find_map(|&at| {
                let here = &standing[&at];
                let aimed = one.shot.target.filter(|id| here.binary_search(id).is_ok());
                Some((at, aimed.into_iter().chain(here.iter().copied()).find(can_hit)?))
            });
            (one.shot.at, one.shot.outcome) =
                hit.map_or((flight.end, flight.outcome), |(at, id)| (at, ShotOutcome::Hit(id)));
            self.shots.push(one.shot);
            let on = hit.and_then(|(_, id)| self.people.group(id));
            self.sides.push(Sides { by: one.group, on });
            if let Some((_, victim)) = hit {
                self.tally.hits += 1;
                if kind.despawn {
                    self.people.despawn(victim)?;
                }
            } else if flight.outcome == ShotOutcome::Flying {
                one.travelled += u32::from(kind.speed);
                self.projectiles.push(one);
            }
        }
        Ok(())
    }

    /// Each shot goes from where its shooter stands now to where its target does.
    fn launch(&mut self, plan: &Plan, tick: u64) {
        for AimedShot { shooter, shoot, target } in self.aimed.drain(..) {
            let aim = target.and_then(|id| self.people.interest.position(id));
            let phases = self.people.interest.settings(shooter).map(|own| own.phases());
            let (Some((body, member)), Some(phases), Some(to)) =
                (self.people.find(shooter), phases, plan.shots[shoot as usize].to.or(aim))
            else {
                continue;
            };
            self.tally.shots += 1;
            let (id, from, outcome) = (self.tally.shots, body.at, ShotOutcome::Flying);
            let shot = Shot { id, fired: tick, shooter, target, from, to, at: from, outcome };
            self.projectiles.push(Projectile {
                shot,
                shoot,
                group: member.group,
                phases,
                travelled: 0,
            });
        }
    }
}
