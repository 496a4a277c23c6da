//! One entity a cell, and no lasting deadlock where there is room to pass.

mod traffic;

use std::collections::HashSet;

use layersim::sim::Simulation;

use crate::support::{drawn, each_tick, finished, ground, positions, scenario};

/// The tick by which all who cross from each end have arrived and gone.
fn crossing(rows: &str, each_way: u32, speeds: [f32; 2], seed: u64) -> Option<usize> {
    let last = rows.find('|').unwrap_or(rows.len()) - 1;
    let spawn = |from: usize, to: usize, speed: f32| {
        format!(
            "{{ name = 'ant', count = {each_way}, at = [{from}, 0], range = 0, speed = {speed}, \
             behavior = [{{ goto = [{to}, 0] }}, 'despawn'] }}"
        )
    };
    let (east, west) = (spawn(0, last, speeds[0]), spawn(last, 0, speeds[1]));
    let rest = format!("seed = {seed}\nexclusive = true\nspawn = [{east}, {west}]");
    let mut simulation = Simulation::new(&scenario(&drawn(&[rows], 0, &rest))).unwrap();
    (0..2000).find(|_| {
        simulation.step().unwrap();
        let cells = positions(&simulation, "ant");
        assert_eq!(cells.iter().collect::<HashSet<_>>().len(), cells.len());
        cells.is_empty()
    })
}

#[test]
fn two_who_meet_head_on_pass_wherever_there_is_room() {
    let places = [
        ("a corridor two wide", ".........|.........", 16),
        ("a niche in the middle", ".........|####.####", 400),
        ("a niche near one end", "............|##.#########", 600),
        ("a doorway", ".........|...###...|...###...", 400),
    ];
    for (place, rows, ticks) in places {
        for seed in 0..20 {
            let took = crossing(rows, 1, [1.0, 1.0], seed);
            assert!(took.is_some_and(|took| took <= ticks), "{place}, seed {seed}: {took:?}");
            assert!(crossing(rows, 1, [0.3, 2.0], seed).is_some(), "{place}, seed {seed}");
        }
    }
}

#[test]
fn two_crowds_get_through_one_doorway() {
    let rows = "...........|.....#.....|.....#.....|.....#.....|.....#.....";
    for seed in 0..10 {
        assert!(crossing(rows, 8, [1.0, 1.0], seed).is_some(), "seed {seed}");
    }
}

#[test]
fn nobody_passes_where_there_is_no_room() {
    assert_eq!(crossing("......", 1, [1.0, 1.0], 0), None);
}

#[test]
fn the_lower_id_wins_a_cell() {
    let rest = "exclusive = true\nspawn = [{ name = 'ant', at = [2, 0], behavior = { walk = 'W' } }, \
                { name = 'ant', at = [0, 0], behavior = { walk = 'E' } }]";
    assert_eq!(
        positions(&finished(&drawn(&["..."], 1, rest)), "ant"),
        [ground(1, 0), ground(0, 0)]
    );
}

#[test]
fn a_route_goes_round_someone_who_stands_still() {
    let rest = "exclusive = true\nspawn = [{ at = [0, 0], behavior = { goto = [4, 0] } }, { at = [2, 0] }]";
    let track = each_tick(&drawn(&[".....|....."], 7, rest), |now| now.interest().position(1));
    assert_eq!(track[7], Some(ground(4, 0)));
}

#[test]
fn a_full_site_overflows_to_the_nearest_cells_until_there_are_none() {
    let text = |count: u32| {
        let spawn =
            format!("exclusive = true\nspawn = [{{ name = 'ant', count = {count}, at = [0, 0] }}]");
        drawn(&["...#."], 0, &spawn)
    };
    assert_eq!(positions(&finished(&text(3)), "ant"), [0, 1, 2].map(|x| ground(x, 0)));
    let error = Simulation::new(&scenario(&text(4))).unwrap().run().unwrap_err();
    assert_eq!(
        error.to_string(),
        "test.toml:4: on tick 0 there is no free walkable cell for `ant`"
    );
}

#[test]
fn a_follower_makes_way_for_its_leader_in_a_dead_end() {
    let rest = "exclusive = true\nspawn = [\
        { name = 'lord', at = [3, 0], behavior = [{ goto = [6, 0] }, { wait = 4 }, { goto = [0, 0] }] }, \
        { at = [2, 0], speed = 0.8, behavior = { follow = 'lord', within = 1 } }]";
    assert_eq!(
        positions(&finished(&drawn(&[".......|..#####"], 30, rest)), "lord"),
        [ground(0, 0)]
    );
}

#[test]
fn someone_fast_overtakes_where_there_is_room() {
    let rest = "exclusive = true\nspawn = [{ name = 'hare', at = [0, 0], behavior = { goto = [9, 0] } }, \
        { at = [2, 0], speed = 0.1, behavior = { goto = [9, 0] } }]";
    let end = finished(&drawn(&["..........|.........."], 13, rest));
    assert_eq!(positions(&end, "hare"), [ground(9, 0)]);
}

#[test]
fn an_endless_stream_starves_nobody() {
    let rest = "exclusive = true\nspawn = [\
        { rate = 0.5, at = [0, 1], range = 0, behavior = [{ goto = [11, 1], within = 1 }, 'despawn'] }, \
        { name = 'ant', tick = 20, at = [11, 0], behavior = [{ goto = [3, 0] }, 'despawn'] }]";
    let end = finished(&drawn(&["....####....|............|....####...."], 200, rest));
    assert_eq!(positions(&end, "ant"), []);
}

#[test]
fn someone_cornered_on_the_goal_is_let_out() {
    for behavior in ["'wander'", "{ follow = 'ant', within = 9 }", "{ follow = 'ant' }"] {
        let rest = format!(
            "exclusive = true\nspawn = [{{ at = [7, 0], behavior = {behavior} }}, \
             {{ name = 'ant', at = [6, 0], behavior = [{{ goto = [7, 0] }}, 'despawn'] }}]"
        );
        let end = finished(&drawn(&["........|...#####"], 60, &rest));
        assert_eq!(positions(&end, "ant"), [], "{behavior}");
    }
}
