//! Changing a scenario from outside its file.

use layersim::scenario::Scenario;
use layersim::sim::Simulation;

use crate::support::{open, scenario, watch};

fn town() -> Scenario {
    let spawns = "spawn = [{ name = 'player', count = 30 }, { name = 'rat', rate = 2, range = 0 }, \
                  { name = 'mayor', tick = 4 }]";
    scenario(&open(40, 4, spawns))
}

fn census(scenario: &Scenario) -> Vec<[usize; 3]> {
    watch(Simulation::new(scenario).unwrap(), |now| {
        ["player", "rat", "mayor"].map(|name| now.members(name).len())
    })
}

#[test]
fn scaling_keeps_proportions_and_timing() {
    let doubled = census(&town().with_entities(82, &[]).unwrap());
    assert_eq!([doubled[0], doubled[4]], [[60, 4, 0], [60, 20, 2]]);
    assert_eq!(census(&town().with_entities(5, &[]).unwrap())[4], [3, 1, 1]);
    assert_eq!(census(&town().with_entities(100, &["rat"]).unwrap())[1], [30, 40, 0]);
}

#[test]
fn a_range_for_all_leaves_alone_those_who_watch_nothing() {
    let ranges = |groups: &[&str]| {
        let scenario = town().with_setting("range", "5", groups).unwrap();
        let look =
            |now: &Simulation| [1, 31].map(|id| now.interest().settings(id).unwrap().range());
        watch(Simulation::new(&scenario).unwrap(), look)[0]
    };
    assert_eq!([ranges(&[]), ranges(&["rat"])], [[5, 0], [16, 5]]);
}

#[test]
fn bad_overrides_are_refused() {
    let cases = [
        (town().with_entities(9, &["plyer"]), "player"),
        (town().with_entities(5_000_000, &[]), "limit of 4000000"),
        (town().with_setting("rnage", "5", &[]), "range"),
        (town().with_setting("range", "256", &[]), "255"),
    ];
    for (result, cause) in cases {
        let error = result.unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn an_earlier_end_notes_what_it_cuts_off() {
    assert_eq!(town().with_ticks(3).notes(), ["note: skipped, as the run ends on tick 3: 1 spawn"]);
    assert!(town().notes().is_empty());
}
