//! Every answer is the first shortest route of plain Dijkstra, whether a single search, a trail or
//! a shared field gives it, and however the map changes. So every step is legal, too.

use std::ops::Range;

use layersim::Pos;
use layersim::path::{Next, Router, Trail};
use rayon::prelude::*;

use crate::reference::{Dijkstra, World};

#[test]
fn single_searches_give_the_first_shortest_route() {
    single_searches(0..80, 4..28);
}

#[test]
fn so_do_searches_too_long_for_a_few_jumps() {
    // Odd seeds have no diagonals.
    single_searches((1..24).step_by(2), 30..50);
}

#[test]
fn many_trails_notice_the_openings_that_help_them_on_any_number_of_threads() {
    openings(0..12);
}

#[test]
fn a_shared_field_gives_the_same_steps_as_the_map_changes() {
    shared_fields(0..12);
}

#[test]
fn trails_survive_changes_jumps_and_moving_goals() {
    trails(0..12);
}

#[test]
#[ignore = "slow in a debug build"]
fn all_of_that_holds_on_thousands_of_maps() {
    single_searches(80..5000, 4..28);
    single_searches((25..150).step_by(2), 30..128);
    openings(12..200);
    shared_fields(12..800);
    trails(12..800);
}

#[track_caller]
fn assert_step(next: Next, from: Pos, goal: Pos, truth: &Dijkstra, seed: u64) {
    let step = match next {
        Next::Step(step) => Some((step.to(), step.is_diagonal())),
        Next::Arrived | Next::Unreachable => None,
    };
    assert_eq!(step, truth.step(from), "seed {seed}, from {from} to {goal}");
    assert_eq!(next == Next::Arrived, from == goal, "seed {seed}, from {from} to {goal}");
}

fn single_searches(seeds: impl Iterator<Item = u64>, sides: Range<usize>) {
    let (mut found, mut cut_off) = (0, 0);
    for seed in seeds {
        let mut world = World::with_sides(seed, sides.clone());
        let goals = [(); 3].map(|()| world.spot());
        let starts = [(); 12].map(|()| world.spot());
        let mut router = Router::new().with_cache_budget(0);
        let routes = router.on(&world.map);
        for (truth, goal) in Dijkstra::each(&world.map, &world.cells, &goals).iter().zip(goals) {
            for from in starts {
                let route = routes.route(from, goal).unwrap();
                let cells = route.as_ref().map(|route| route.cells().collect());
                assert_eq!(cells, truth.cells(from), "seed {seed}, from {from} to {goal}");
                assert_eq!(route.map(|route| route.length()), truth.length(from));
                *(if cells.is_some() { &mut found } else { &mut cut_off }) += 1;
            }
        }
    }
    assert!(found > cut_off / 2 && cut_off > found / 20, "{found} routes, {cut_off} without");
}

fn shared_fields(seeds: Range<u64>) {
    let (mut asked, mut searched) = (0, 0);
    for seed in seeds {
        let mut world = World::new(seed);
        let (goal, mut router) = (world.spot(), Router::new());
        for round in 0..10 {
            let truth = &Dijkstra::each(&world.map, &world.cells, &[goal])[0];
            let routes = router.on(&world.map);
            // At first few ask, so that fields are also mended while they are still growing.
            let askers = world.cells.par_iter().step_by(if round < 4 { 23 } else { 1 });
            asked += askers.len() as u64;
            askers.for_each(|&from| {
                let next = routes.next_step(from, goal, &mut Trail::default());
                assert_step(next, from, goal, truth, seed);
            });
            let from = world.cells[round * 7 % world.cells.len()];
            let cells = routes.route(from, goal).unwrap().map(|route| route.cells().collect());
            assert_eq!(cells, truth.cells(from), "seed {seed}, from {from} to {goal}");
            // One trail all the way, which reads ahead in the field.
            let mut trail = Trail::default();
            for at in world.cells.iter().step_by(97).filter_map(|&at| truth.cells(at)).flatten() {
                assert_step(routes.next_step(at, goal, &mut trail), at, goal, truth, seed);
            }
            (0..=world.below(8)).for_each(|_| world.change());
        }
        searched += router.searches();
    }
    assert!(searched * 3 < asked, "fields must have answered: {searched} searches of {asked}");
}

fn trails(seeds: Range<u64>) {
    for seed in seeds {
        let mut world = World::new(seed);
        let mut router =
            Router::new().with_cache_budget([0, 300 << 10, 64 << 20][seed as usize % 3]);
        let mut goals = [(); 2].map(|()| world.spot());
        let mut travellers = [(); 24].map(|()| (world.spot(), Trail::default()));
        for _ in 0..16 {
            let map = world.map.clone();
            let truths = Dijkstra::each(&map, &world.cells, &goals);
            let routes = router.on(&map);
            for (number, (at, trail)) in travellers.iter_mut().enumerate() {
                let goal = goals[number % 2];
                let next = routes.next_step(*at, goal, trail);
                assert_step(next, *at, goal, &truths[number % 2], seed);
                match (world.below(12), next) {
                    (0, _) | (_, Next::Arrived) => *at = world.spot(),
                    (1, _) | (2..6, Next::Unreachable) => *at = wander(&mut world, *at),
                    (3.., Next::Step(step)) => *at = step.to(),
                    _ => {}
                }
            }
            goals[1] = wander(&mut world, goals[1]);
            (0..world.below(4)).for_each(|_| world.change());
        }
    }
}

/// Every traveller has a route when cells open, and then walks the whole of it.
fn openings(seeds: Range<u64>) {
    let pools = [1, 2, 7].map(|count| rayon::ThreadPoolBuilder::new().num_threads(count).build());
    for seed in seeds {
        let mut world = World::with_sides(seed, 12..24);
        let mut router = Router::new().with_cache_budget(0);
        let goals = [(); 3].map(|()| world.spot());
        let mut travellers = [(); 150].map(|()| (world.spot(), Trail::default()));
        for pool in pools.iter().cycle().take(6) {
            let (truths, routes) =
                (Dijkstra::each(&world.map, &world.cells, &goals), router.on(&world.map));
            let walk = |(number, (from, trail)): (usize, &mut (Pos, Trail))| {
                let (goal, truth) = (goals[number % 3], &truths[number % 3]);
                assert_step(routes.next_step(*from, goal, trail), *from, goal, truth, seed);
                let (mut at, mut trail) = (*from, trail.clone());
                while let next @ Next::Step(step) = routes.next_step(at, goal, &mut trail) {
                    assert_step(next, at, goal, truth, seed);
                    at = step.to();
                }
            };
            pool.as_ref().unwrap().install(|| travellers.par_iter_mut().enumerate().for_each(walk));
            (0..=world.below(3)).for_each(|_| world.open());
            (0..world.below(2)).for_each(|_| world.change());
        }
    }
}

fn wander(world: &mut World, from: Pos) -> Pos {
    let direction = layersim::Direction::ALL[world.below(4)];
    world.map.step(from, direction).unwrap_or(from)
}
