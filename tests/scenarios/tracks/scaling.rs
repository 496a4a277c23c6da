//! Scaling a track by copies that are shifted in time.

use std::collections::BTreeSet;

use layersim::scenario::Scenario;
use layersim::sim::Simulation;

use super::{field, load, shown};
use crate::support::{project, watch};

fn market() -> Scenario {
    Scenario::load(project("scenarios/market.toml")).unwrap()
}

/// Six who come and go, of whom at most three are there at once.
fn visitors(ticks: u64) -> Scenario {
    let rows = (0..6).map(|id| format!("{0},{id},0,{id}\n{1},{id},4,{id}\n", 2 * id, 2 * id + 4));
    load(&field(ticks), "", "time,id,x,y\n".to_owned() + &rows.collect::<String>()).unwrap()
}

#[test]
fn the_busiest_tick_has_exactly_the_total() {
    assert_eq!(visitors(14).groups()[0].count(), 3);
    for (ticks, total) in [1, 7, 14, 20].into_iter().flat_map(|it| (0..40).map(move |n| (it, n))) {
        let scenario = visitors(ticks).with_entities(total, &[]).unwrap();
        let living =
            watch(Simulation::new(&scenario).unwrap(), |now| now.members("p").len() as u64);
        assert_eq!(living.iter().max(), Some(&total), "{ticks} ticks");
        assert_eq!(scenario.groups()[0].count(), total);
    }
}

#[test]
fn a_copy_is_the_whole_log_shifted_and_wrapped_round() {
    let cells = |scenario: &Scenario| -> Vec<BTreeSet<String>> {
        let of_tick = |tick: &String| {
            tick.split(' ').map(|it| it.split('@').nth(1).unwrap().into()).collect()
        };
        shown(scenario).iter().map(of_tick).collect()
    };
    let (once, doubled) = (cells(&visitors(14)), visitors(14).with_entities(6, &[]).unwrap());
    let found = cells(&doubled);
    let has =
        |shift: usize| (0..15).all(|tick| found[tick].is_superset(&once[(tick + shift) % 15]));
    assert_eq!(Vec::from_iter((0..15).filter(|&shift| has(shift)))[..2], [0, 9]);
    assert!(doubled.notes()[0].contains("log.csv has 3 at once, and is scaled to 6 by"));
    assert!(doubled.notes()[0].ends_with("copies shifted in time"));
    assert_eq!(shown(&visitors(14).with_entities(3, &[]).unwrap()), shown(&visitors(14)));
}

#[test]
fn spawns_and_tracks_share_a_total() {
    let counts = |scenario: Scenario| Vec::from_iter(scenario.groups().iter().map(|it| it.count()));
    assert_eq!(counts(market().with_entities(410, &[]).unwrap()), [10, 400]);
    assert_eq!(counts(market().with_entities(90, &["shopper"]).unwrap()), [1, 90]);
    assert_eq!(counts(market().with_entities(5, &["guard"]).unwrap()), [5, 40]);
}

#[test]
fn a_total_past_a_limit_is_refused() {
    for (total, limit) in [(5_000_000, "4000000 living entities"), (3_000_000, "65536 copies")] {
        let error = visitors(0).with_entities(total, &[]).unwrap_err();
        assert!(error.message().ends_with(limit), "{error}");
    }
}
