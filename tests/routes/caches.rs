//! What the caches promise: a crowd shares a search, nobody searches again without cause, and
//! memory keeps to the budget. Searches are counted, not timed.

use layersim::path::{Next, Router, Trail};
use layersim::{Cell, Edit, Heights, Map, Pos};

use crate::rules::ground;

/// Pillars everywhere, and a wall from north to south at x = 100 with a closed door.
fn two_banks() -> Map {
    let mut map = Map::open(200, 150).unwrap();
    for (x, y) in (0..50).flat_map(|x| (0..37).map(move |y| (x * 4 + 2, y * 4 + x % 3 + 1))) {
        map.edit(Edit::Cell { at: ground(x, y), cell: Cell::WALL }).unwrap();
    }
    map.fill(ground(100, 0), 1, 150, Cell::WALL).unwrap();
    for at in [GATE, SIDE_DOOR] {
        map.edit(Edit::Cell { at, cell: Cell::DOOR }).unwrap();
    }
    set(&mut map, GATE, false);
    map
}

const GATE: Pos = Pos::new(100, 70, 1);
const SIDE_DOOR: Pos = Pos::new(199, 149, 1);

fn set(map: &mut Map, at: Pos, open: bool) {
    map.edit(Edit::Door { at, open }).unwrap();
}

fn crowd() -> impl Iterator<Item = Pos> {
    (0..25).flat_map(|x| (0..150).map(move |y| ground(x * 4, y)))
}

#[test]
fn a_crowd_shares_its_search_also_when_a_door_moves() {
    let (mut map, mut router) = (two_banks(), Router::new());
    for open in [true, false, true, false, true] {
        set(&mut map, GATE, open);
        let routes = router.on(&map);
        for from in crowd() {
            let next = routes.next_step(from, ground(180, 20), &mut Trail::default());
            assert_eq!(next == Next::Unreachable, !open);
        }
    }
    assert!(router.searches() < 40, "{} searches for 18,750 questions", router.searches());
}

#[test]
fn a_lone_traveller_searches_once_while_a_far_door_moves() {
    let (mut map, mut router, mut trail) = (two_banks(), Router::new(), Trail::default());
    let (mut at, mut steps) = (ground(2, 0), 0);
    while let Next::Step(step) = router.on(&map).next_step(at, ground(90, 60), &mut trail) {
        (at, steps) = (step.to(), steps + 1);
        set(&mut map, SIDE_DOOR, steps % 2 == 0);
    }
    assert_eq!((at, steps, router.searches()), (ground(90, 60), 148, 1));
}

/// 300 travellers on the west bank, each with a goal of its own.
fn loners() -> Vec<(Pos, Pos, Trail)> {
    let cells = (0..3).flat_map(|x| (0..100).map(move |y| (x * 4, y)));
    cells.map(|(x, y)| (ground(x, y / 2), ground(96 - x, 50 + y), Trail::default())).collect()
}

/// The searches that it takes to give each traveller its next step.
fn searches_for(router: &mut Router, map: &Map, travellers: &mut [(Pos, Pos, Trail)]) -> u64 {
    let (before, routes) = (router.searches(), router.on(map));
    for (from, goal, trail) in travellers {
        assert!(matches!(routes.next_step(*from, *goal, trail), Next::Step(_)));
    }
    router.searches() - before
}

#[test]
fn a_door_on_the_way_of_many_that_helps_none_causes_few_searches() {
    for (diagonal, warp) in [(false, false), (false, true), (true, false)] {
        let (mut map, mut router, mut travellers) = (two_banks(), Router::new(), loners());
        let door = ground(49, 60);
        map.set_diagonal(diagonal);
        map.fill(ground(47, 59), 5, 3, Cell::WALL).unwrap();
        map.fill(ground(49, 61), 1, 1, Cell::FLOOR).unwrap();
        map.edit(Edit::Cell { at: door, cell: Cell::DOOR }).unwrap();
        if warp {
            let (from, to) = (ground(104, 0), ground(196, 0));
            map.edit(Edit::Portal { from, to, one_way: false }).unwrap();
        }
        set(&mut map, door, false);
        assert!(searches_for(&mut router, &map, &mut travellers) > 200);
        set(&mut map, door, true);
        let searches = searches_for(&mut router, &map, &mut travellers);
        assert!(searches < 30, "{searches} searches, diagonal {diagonal}, warp {warp}");
    }
}

#[test]
fn smoke_and_heights_cause_no_work() {
    let (mut map, mut router, mut travellers) = (two_banks(), Router::new(), loners());
    travellers.extend(crowd().step_by(7).map(|from| (from, ground(97, 21), Trail::default())));
    let settled = (0..20).any(|_| searches_for(&mut router, &map, &mut travellers) == 0);
    let bytes = router.cache_bytes();
    assert!(settled && bytes > 100 << 10, "the crowd has no field: {bytes} bytes");
    // One cell, and more than the map remembers changes to.
    for (side, cell) in [(1, Cell::BUSH), (99, Cell::BUSH), (99, Cell::FLOOR)] {
        for at in (0..side).flat_map(|x| (0..side).map(move |y| ground(x, y))) {
            let cell = if map.cell(at).is_walkable() { cell } else { Cell::WATER };
            map.edit(Edit::Cell { at, cell }).unwrap();
            map.edit(Edit::Heights { at, heights: Heights::default().with_height(side) }).unwrap();
        }
        // What is to be read from the map or searched again is dropped first.
        router.on(&map);
        assert_eq!(router.cache_bytes(), bytes);
        assert_eq!(searches_for(&mut router, &map, &mut travellers), 0);
    }
}

#[test]
fn an_unreachable_goal_is_not_searched_for_again_even_if_it_walks() {
    let (map, mut router, mut trail) = (two_banks(), Router::new(), Trail::default());
    for y in 0..100 {
        let next = router.on(&map).next_step(ground(99, y / 2), ground(101, y), &mut trail);
        assert_eq!(next, Next::Unreachable);
    }
    assert_eq!(router.searches(), 1);
}

#[test]
fn doors_that_do_not_help_cause_few_searches_and_the_one_that_does_is_noticed() {
    let cell = ground(21, 20);
    for (from, goal, door, most) in [
        (ground(0, 0), ground(180, 20), GATE, 8),
        (cell, ground(60, 20), ground(20, 20), 1),
        (ground(60, 20), cell, ground(20, 20), 8),
    ] {
        let (mut map, mut router, mut trail) = (two_banks(), Router::new(), Trail::default());
        map.fill(ground(20, 19), 3, 3, Cell::WALL).unwrap();
        map.edit(Edit::Cell { at: cell, cell: Cell::FLOOR }).unwrap();
        map.edit(Edit::Cell { at: ground(20, 20), cell: Cell::DOOR }).unwrap();
        set(&mut map, door, false);
        for tick in 0..200 {
            set(&mut map, SIDE_DOOR, tick % 2 == 0);
            assert_eq!(router.on(&map).next_step(from, goal, &mut trail), Next::Unreachable);
        }
        assert!(router.searches() <= most, "{} searches from {from}", router.searches());
        set(&mut map, door, true);
        assert!(matches!(router.on(&map).next_step(from, goal, &mut trail), Next::Step(_)));
    }
}

#[test]
fn fields_keep_to_the_budget_and_give_way_to_new_crowds() {
    const BUDGET: usize = 600 << 10;
    let (map, mut router) = (two_banks(), Router::new().with_cache_budget(BUDGET));
    for goal in (0..8).map(|y| ground(97, y * 20)) {
        let mut searches = 0;
        for _ in 0..14 {
            searches = router.searches();
            let routes = router.on(&map);
            for from in crowd().step_by(149) {
                assert!(routes.route(from, goal).unwrap().is_some());
            }
            assert!(router.cache_bytes() <= BUDGET, "{} bytes", router.cache_bytes());
        }
        assert_eq!(router.searches(), searches, "the crowd going to {goal} got no field");
    }
}

#[test]
fn one_router_serves_maps_that_have_diverged() {
    let (shut, mut router, mut trail) = (two_banks(), Router::new(), Trail::default());
    let mut open = shut.clone();
    set(&mut open, GATE, true);
    for (map, reachable) in [(&shut, false), (&open, true), (&shut, false), (&open, true)] {
        let next = router.on(map).next_step(ground(96, 70), ground(104, 70), &mut trail);
        assert_eq!(next != Next::Unreachable, reachable);
    }
}

#[test]
#[ignore = "slow in a debug build"]
fn on_a_large_map_the_default_budget_has_room_for_sixteen_crowds() {
    let (mut map, mut router) = (Map::open(2560, 2048).unwrap(), Router::new());
    map.fill(ground(8, 1), 1, 2047, Cell::WALL).unwrap();
    let mut round = || {
        let routes = router.on(&map);
        for goal in (0..16).map(|y| ground(0, 100 + y * 100)) {
            for from in (0..40).flat_map(|x| (0..200).map(move |y| ground(63 + x * 64, y * 10))) {
                let next = routes.next_step(from, goal, &mut Trail::default());
                assert!(matches!(next, Next::Step(_)));
            }
        }
        (router.searches(), router.cache_bytes())
    };
    let (first, _, (last, bytes)) = (round().0, round(), round());
    assert!(last < first + 16_000 && bytes > 256 << 20, "{first}, {last} searches; {bytes} bytes");
}
