//! Each scenario in `scenarios/load` has the shape that it promises.

use std::fs;

use serde_json::Value;

use crate::support::{Folder, in_repository, list, number};

fn shipped(name: &str) -> Folder {
    Folder::with(
        &fs::read_to_string(in_repository(&format!("scenarios/load/{name}.toml"))).unwrap(),
    )
}

fn on_tick(report: &Value, series: &str, tick: usize) -> f64 {
    report["series"][series][tick].as_f64().unwrap()
}

#[test]
#[ignore = "slow in a debug build"]
fn the_even_spread_has_no_crowd() {
    let report = shipped("even-spread").bench("--entities 3k --ticks 25");
    assert!(number(&report["traffic"]["hot_spots"][0], "share") < 0.04);
}

#[test]
#[ignore = "slow in a debug build"]
fn the_flash_crowd_gathers_on_the_square() {
    let report = shipped("flash-crowd").bench("--entities 200");
    assert!(on_tick(&report, "pairs", 420) > 10.0 * on_tick(&report, "pairs", 50));
    assert_eq!(report["traffic"]["hot_spots"][0]["place"], "square");
}

#[test]
#[ignore = "slow in a debug build"]
fn the_siege_crosses_the_bridges_and_tells_the_monsters_nothing() {
    let folder = shipped("siege");
    folder.run("check s.toml --strict").exits(0);
    let traffic = &folder.bench("--entities 600 --ticks 150")["traffic"];
    assert!(traffic["groups"].as_object().unwrap().keys().eq(["attacker", "defender"]));
    let places = list(&traffic["hot_spots"]).iter().filter_map(|spot| spot["place"].as_str());
    assert!(
        places.filter(|place| place.ends_with("bridge")).count() > 0,
        "{}",
        traffic["hot_spots"]
    );
}

#[test]
fn the_towers_floors_save_nearly_all_traffic() {
    let report = shipped("tower").bench("--entities 500 --ticks 30");
    assert!(number(&report, "traffic.saving_vs_radius") > 0.9);
}

#[test]
fn the_ramp_is_straight() {
    let folder = shipped("million");
    // A debug build takes many seconds to generate the whole city.
    folder.write("s.toml", folder.read("s.toml").replace("size = 4096", "size = 256"));
    let scenario = &folder.run("check s.toml --json").exits(0).json()["scenario"];
    assert_eq!(scenario["entities"], 1_000_000);
    let report = folder.bench("--entities 400 --no-traffic");
    assert_eq!(
        [99, 199, 299].map(|tick| on_tick(&report, "entities", tick)),
        [200.0, 400.0, 400.0]
    );
}
