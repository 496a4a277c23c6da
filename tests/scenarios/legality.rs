//! Every step taken in a run is legal, by the map's public links and portals alone.

use std::collections::{HashMap, HashSet};

use layersim::{Direction, Map, Pos};

use crate::random::{self, JUMP_EVERY, RUNNER_STEPS};
use crate::support::each_tick;

fn ends(map: &Map, from: Pos) -> Vec<Pos> {
    let mut ends: Vec<Pos> = map.portals(from).collect();
    for (turn, first) in Direction::ALL.into_iter().enumerate() {
        let second = Direction::ALL[(turn + 1) % 4];
        let round = |first, second| map.step(map.step(from, first)?, second);
        ends.extend(map.step(from, first));
        ends.extend(
            round(first, second).filter(|&to| map.diagonal() && round(second, first) == Some(to)),
        );
    }
    ends
}

pub fn within_steps(map: &Map, from: Pos, steps: usize) -> HashSet<Pos> {
    (0..steps).fold(HashSet::from([from]), |near, _| {
        near.iter().flat_map(|&at| ends(map, at)).chain(near.iter().copied()).collect()
    })
}

#[test]
#[ignore = "slow without optimisation"]
fn every_step_is_legal() {
    let (mut steps, mut climbs, mut diagonals) = (0, 0, 0);
    for seed in 0..20 {
        let (mut before, mut had_floor) = (HashMap::<u64, Pos>::new(), HashSet::<u64>::new());
        each_tick(&random::scenario(seed), |now| {
            let (map, tick) = (now.interest().map(), now.tick().unwrap());
            let mut held = HashSet::new();
            for name in now.scenario().groups().iter().map(|group| group.name()) {
                for id in now.members(name) {
                    let to = now.interest().position(id).unwrap();
                    let place = format!("seed {seed}, tick {tick}: {name} {id} on {to}");
                    assert!(held.insert(to) || seed % 2 == 0, "{place} shares it");
                    let stood = had_floor.remove(&id);
                    had_floor.extend((!map.cell(to).is_void()).then_some(id));
                    let jumped = name == "jumper" && tick % JUMP_EVERY == 0;
                    let Some(from) = before.insert(id, to).filter(|_| !jumped) else {
                        assert!(map.cell(to).is_walkable(), "{place} was put there");
                        continue;
                    };
                    let fell = stood && map.cell(from).is_void();
                    if from != to && !fell {
                        let most = if name == "runner" { RUNNER_STEPS } else { 1 };
                        assert!(within_steps(map, from, most).contains(&to), "{place} from {from}");
                        steps += 1;
                        climbs += usize::from(from.layer != to.layer);
                        diagonals += usize::from(most == 1 && from.distance_squared(to) == 2);
                    }
                }
            }
        });
    }
    assert!(steps > 10_000 && climbs > 200 && diagonals > 200, "{steps} {climbs} {diagonals}");
}
