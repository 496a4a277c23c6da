//! What each behavior does, tick by tick.

use std::collections::HashSet;

use layersim::Pos;

use crate::support::{
    columns, drawn, each_tick, finished, ground, open, positions, track, warnings,
};

/// One entity at the west end of a corridor, and then the `others`.
fn in_corridor(ticks: u64, keys: &str, others: &str) -> String {
    let spawns = format!("spawn = [{{ name = 'me', at = [0, 0], {keys} }}, {others}]");
    drawn(&[".........."], ticks, &spawns)
}

#[test]
fn goto_takes_the_ramp_to_a_goal_right_overhead() {
    let rest = "map.ramps = [{ from = [2, 0, 1], to = [1, 0, 2] }]\n\
                map.portals = [{ from = [0, 0], to = [2, 0] }]\n\
                spawn = [{ at = [0, 0], behavior = { goto = [0, 0, 2], within = 0 } }]";
    let (up, top) = (Pos::new(1, 0, 2), Pos::new(0, 0, 2));
    assert_eq!(track(&drawn(&["...", ".."], 4, rest)), [ground(0, 0), ground(2, 0), up, top, top]);
}

#[test]
fn goto_stops_within_its_distance() {
    let text = in_corridor(4, "behavior = { goto = [5, 0], within = 3 }", "");
    assert_eq!(columns(&text), [0, 1, 2, 2, 2]);
}

#[test]
fn a_diagonal_step_costs_1414_thousandths() {
    let rest = "map.diagonal = true\nspawn = [{ at = [0, 0], behavior = { goto = [99, 99] } }]";
    let (mut credit, mut steps) = (0, 0);
    for at in &track(&open(100, 100, rest))[1..] {
        credit += 1000;
        if credit >= 1000 {
            (credit, steps) = (credit - 1414, steps + 1);
        }
        assert_eq!(*at, ground(steps, steps));
    }
    assert_eq!(steps, 71);
}

#[test]
fn a_route_adapts_when_a_door_closes() {
    let rest = "spawn = [{ at = [0, 0], behavior = { goto = [4, 0] } }]\n\
                event = [{ tick = 2, close = [2, 0] }]";
    let track = track(&drawn(&["..+..|.###.|....."], 10, rest));
    assert_eq!(
        [track[1], track[2], track[9], track[10]],
        [(1, 0), (0, 0), (4, 1), (4, 0)].map(|(x, y)| ground(x, y))
    );
}

#[test]
fn an_unreachable_goal_is_reported_once_and_taken_up_when_the_way_opens() {
    let rest = "spawn = [{ name = 'ant', count = 3, at = [0, 0], behavior = { goto = [2, 0] } }]\n\
                event = [{ tick = 0, close = [1, 0] }, { tick = 4, open = [1, 0] }]";
    let text = drawn(&[".+."], 6, rest);
    let message = "test.toml:3: ant cannot reach [2, 0, 1] from [0, 0, 1] on tick 1";
    assert_eq!(warnings(&text), [(1, message.into())]);
    assert_eq!(columns(&text), [0, 0, 0, 0, 1, 2, 2]);
}

#[test]
fn a_patrol_goes_round_and_pauses_at_each_stop() {
    let patrol =
        |pause: u32| format!("behavior = {{ patrol = [[2, 0], [0, 0]], pause = {pause} }}");
    assert_eq!(columns(&in_corridor(6, &patrol(0), "")), [0, 1, 2, 1, 0, 1, 2]);
    assert_eq!(columns(&in_corridor(9, &patrol(2), "")), [0, 1, 2, 2, 2, 1, 0, 0, 0, 1]);
}

#[test]
fn follow_goes_to_the_nearest_that_it_sees() {
    let follow = "behavior = { follow = 'prey', within = 1 }";
    let rest = format!(
        "spawn = [{{ at = [4, 0], {follow} }}, {{ name = 'prey', at = [0, 0] }}, \
         {{ name = 'prey', at = [7, 0] }}]"
    );
    assert_eq!(columns(&drawn(&["........"], 3, &rest)), [4, 5, 6, 6]);
    assert_eq!(columns(&drawn(&[".....*.."], 4, &rest)), [4, 3, 2, 1, 1]);
    assert_eq!(columns(&drawn(&["..*..*.."], 2, &rest)), [4, 4, 4]);
}

#[test]
fn a_sense_range_finds_others_without_a_set() {
    let text = |range: u8, hidden: bool| {
        let keys = format!("range = 0, sense_range = {range}, behavior = {{ follow = 'prey' }}");
        in_corridor(
            2,
            &keys,
            &format!("{{ name = 'prey', at = [5, 0], range = 0, hidden = {hidden} }}"),
        )
    };
    assert_eq!(columns(&text(5, false)), [0, 1, 2]);
    assert_eq!(finished(&text(5, false)).tally().pairs(), 0);
    assert_eq!(columns(&text(4, false)), [0, 0, 0]);
    assert_eq!(columns(&text(5, true)), [0, 0, 0]);
}

#[test]
fn a_sense_range_picks_the_target_that_a_set_would() {
    for (seed, range) in [(1, 3), (2, 9), (3, 20)] {
        let shots = |eyes: String| {
            let text = format!(
                "seed = {seed}\nticks = 8\nmap.generate = {{ kind = 'city', size = 64 }}\n\
                 spawn = [{{ name = 'ant', count = 120, {eyes}, behavior = {{ repeat = \
                 {{ shoot = {{ target = 'ant', speed = 1, despawn = true }} }} }} }}, \
                 {{ name = 'ant', rate = 20, range = 0, behavior = 'wander' }}, \
                 {{ name = 'ant', count = 30, range = 0, hidden = true }}]"
            );
            each_tick(&text, |now| now.shots().to_vec()).concat()
        };
        let seen = shots(format!("range = {range}"));
        assert!(seen.len() > 50, "{}", seen.len());
        assert_eq!(shots(format!("range = 0, sense_range = {range}")), seen);
    }
}

#[test]
fn flee_runs_until_it_sees_nobody_and_then_does_otherwise() {
    let text = |otherwise: &str| {
        let keys = format!("range = 2, behavior = {{ flee = 'cat', otherwise = {otherwise} }}");
        in_corridor(5, &keys, "{ name = 'cat', at = [0, 0] }")
    };
    assert_eq!(columns(&text("'idle'")), [0, 1, 2, 3, 3, 3]);
    assert_eq!(columns(&text("{ goto = [0, 0] }")), [0, 1, 2, 3, 2, 3]);
}

#[test]
fn waypoints_cover_their_area_and_stay_in_it() {
    let rest = "spawn = [{ at = [3, 3], behavior = { waypoints = { area = [3, 3, 4, 2] } } }]";
    let visited: HashSet<Pos> = track(&open(10, 200, rest)).into_iter().collect();
    assert_eq!(visited, (3..7).flat_map(|x| [ground(x, 3), ground(x, 4)]).collect());
}

#[test]
fn hot_spots_are_chosen_by_weight_and_never_twice_running() {
    let rest = "spawn = [{ name = 'ant', count = 2000, at = [1, 1], range = 0, behavior = { \
                hotspots = [{ at = [0, 1] }, { at = [1, 0], weight = 3 }, { at = [2, 1] }] } }]";
    let ticks = each_tick(&drawn(&["#.#|..."], 3, rest), |now| positions(now, "ant"));
    let north = ticks[1].iter().filter(|&&at| at == ground(1, 0)).count();
    assert!((1130..1270).contains(&north), "{north}");
    assert!(ticks[1].iter().zip(&ticks[3]).all(|(first, second)| first != second));
}

#[test]
fn a_list_runs_in_order_and_loses_no_tick_between_its_parts() {
    let keys = "behavior = [{ walk = 'E' }, { wait = 2 }, { goto = [3, 0] }, { wait = 0 }, \
                { repeat = { walk = 'WE' }, times = 2 }, 'despawn']";
    assert_eq!(columns(&in_corridor(20, keys, "")), [0, 1, 1, 1, 2, 3, 2, 3, 2, 3]);
}

#[test]
fn a_random_wait_takes_every_length_in_its_range() {
    let rest = "spawn = [{ count = 90, range = 0, behavior = [{ wait = [2, 4] }, 'despawn'] }]";
    let living = each_tick(&open(4, 5, rest), |now| now.interest().len());
    assert_eq!([living[2], living[5]], [90, 0]);
    assert!((45..75).contains(&living[3]) && (15..45).contains(&living[4]), "{living:?}");
}

#[test]
fn for_and_until_sees_end_a_behavior_early() {
    let keys = |limit: &str| {
        format!("range = 3, behavior = [{{ goto = [9, 0], {limit} }}, {{ walk = 'W' }}]")
    };
    let cat = "{ name = 'cat', at = [6, 0] }";
    assert_eq!(columns(&in_corridor(4, &keys("for = 2"), cat)), [0, 1, 2, 1, 1]);
    assert_eq!(columns(&in_corridor(5, &keys("until_sees = 'cat'"), cat)), [0, 1, 2, 3, 2, 2]);
}

#[test]
fn behaviors_that_take_no_time_cannot_hang_a_tick() {
    for behavior in ["{ repeat = { wait = 0 } }", "{ patrol = [[0, 0], [0, 0]] }"] {
        assert_eq!(columns(&in_corridor(2, &format!("behavior = {behavior}"), "")), [0, 0, 0]);
    }
}

#[test]
fn wander_takes_each_link_and_portal_equally_often() {
    let rest =
        "spawn = [{ name = 'ant', count = 4000, at = [1, 1], range = 0, behavior = 'wander' }]";
    let ends = positions(&finished(&drawn(&["###|.<.|...", "| >"], 1, rest)), "ant");
    for end in [ground(0, 1), ground(2, 1), ground(1, 2), Pos::new(1, 1, 2)] {
        let count = ends.iter().filter(|&&at| at == end).count();
        assert!((900..1100).contains(&count), "{count} on {end}");
    }
}
