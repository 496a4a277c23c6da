//! The shapes of a load: rates, ramps, lifetimes and events that repeat.

use layersim::sim::{SimError, Simulation};

use crate::support::{columns, drawn, each_tick, finished, open, positions, scenario};

fn living(ticks: u64, keys: &str) -> Vec<usize> {
    let text = open(9, ticks, &format!("spawn = [{{ range = 0, {keys} }}]"));
    each_tick(&text, |now| now.interest().len())
}

#[test]
fn arrivals_follow_their_rate() {
    assert_eq!(living(4, "rate = 2"), [2, 4, 6, 8, 10]);
    assert_eq!(living(6, "rate = 0.5, tick = 1"), [0, 1, 1, 2, 2, 3, 3]);
    assert_eq!(living(4, "rate = 2, until = 1"), [2, 4, 4, 4, 4]);
    assert_eq!(living(4, "rate = 2, count = 5"), [2, 4, 5, 5, 5]);
}

#[test]
fn a_ramp_changes_the_rate_in_a_straight_line() {
    assert_eq!(living(4, "rate = [0, 4]"), [0, 1, 3, 6, 10]);
    assert_eq!(living(4, "rate = [4, 0]"), [4, 7, 9, 10, 10]);
}

#[test]
fn a_count_is_spread_evenly_up_to_until() {
    assert_eq!(living(5, "count = 9, tick = 1, until = 3"), [0, 3, 6, 9, 9, 9]);
}

#[test]
fn a_lifetime_is_the_number_of_ticks_on_which_an_entity_lives() {
    assert_eq!(living(5, "tick = 1, lifetime = 3"), [0, 1, 1, 1, 0, 0]);
    assert_eq!(living(5, "rate = 2, lifetime = 3"), [2, 4, 6, 6, 6, 6]);
}

#[test]
fn ids_count_up_in_file_order_and_are_not_used_again() {
    let rest = "spawn = [{ name = 'a', rate = 1, lifetime = 1 }, { name = 'b', rate = 1 }]";
    let end = finished(&open(4, 2, rest));
    assert_eq!([end.members("a"), end.members("b")], [vec![5], vec![2, 4, 6]]);
}

#[test]
fn an_event_repeats_up_to_until() {
    let rest = "spawn = [{ name = 'ant', at = [0, 0], behavior = { goto = [8, 0] } }]\n\
                event = [{ tick = 2, every = 3, until = 7, teleport = { who = 'ant', to = [0, 0] } }]";
    assert_eq!(columns(&open(9, 9, rest)), [0, 1, 0, 1, 2, 0, 1, 2, 3, 4]);
}

#[test]
fn random_spawns_are_spread_evenly_over_walkable_cells() {
    let text = |keys: &str| {
        let spawn = format!("spawn = [{{ name = 'ant', count = 3000, range = 0, {keys} }}]");
        drawn(&["..#.~=.", "#.  ."], 0, &spawn)
    };
    for (keys, cells) in [("", 6), ("layer = 2", 2), ("area = [1, 0, 3, 1]", 3)] {
        let end = finished(&text(keys));
        let mut found = positions(&end, "ant");
        assert!(found.iter().all(|&at| end.interest().map().cell(at).is_walkable()));
        found.sort_unstable();
        let counts: Vec<usize> = found.chunk_by(|a, b| a == b).map(<[_]>::len).collect();
        assert_eq!(counts.len(), cells, "{keys}");
        assert!(counts.iter().all(|count| count.abs_diff(3000 / cells) < 90), "{keys}: {counts:?}");
    }
}

#[test]
fn the_limit_on_pairs_stops_the_run_and_names_itself() {
    let text =
        |limit: u32| open(4, 1, &format!("limits.pairs = {limit}\nspawn = [{{ count = 4 }}]"));
    assert_eq!(finished(&text(12)).tally().pairs(), 24);
    let mut simulation = Simulation::new(&scenario(&text(11))).unwrap();
    assert!(simulation.step().unwrap_err().to_string().contains("limit of 11 pairs"));
    assert!(matches!(simulation.step(), Err(SimError::Stopped)));
}

#[test]
fn the_limit_on_living_entities_stops_a_run_before_they_are_made() {
    let rest = "spawn = [{ lifetime = 5 }, { tick = 1, count = 4000000, lifetime = 5 }]";
    let error = Simulation::new(&scenario(&open(4, 1, rest))).unwrap().run().unwrap_err();
    assert_eq!(
        error.to_string(),
        "test.toml:3: tick 1 would pass the limit of 4000000 living entities"
    );
}
