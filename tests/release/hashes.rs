//! The shipped scenarios and the workloads end on the hashes that they had.
//!
//! `evacuation.toml` is left out: it has exclusive cells and goals, where that release was wrong.

use std::path::Path;

use layersim::scenario::Scenario;
use layersim::sim::Simulation;

use crate::support::in_repository;

fn hash_of(scenario: &Scenario) -> String {
    let mut simulation = Simulation::new(scenario).unwrap();
    simulation.run().unwrap();
    format!("{:016x}", simulation.hash().unwrap())
}

fn check(folder: &Path, hashes: &[(&str, &str)]) {
    for (name, hash) in hashes {
        let scenario = Scenario::load(folder.join(format!("{name}.toml"))).unwrap();
        assert_eq!(hash_of(&scenario), *hash, "{name}");
    }
}

#[test]
fn the_small_scenarios_keep_their_hashes() {
    let hashes = [
        ("archers", "7c7e702580bc5251"),
        ("bridge", "63b36ad4d3cb3975"),
        ("guards", "d0841921b5a68dbe"),
    ];
    check(&in_repository("scenarios"), &hashes);
}

#[test]
#[ignore = "slow in a debug build"]
fn the_large_scenarios_keep_their_hashes() {
    let hashes = [
        ("city", "7e5bc2a011c5063b"),
        ("rush-hour", "c78b78edf542d2c2"),
        ("tower", "331fd50c8b7bdafe"),
        ("load/even-spread", "1264f0cc6c5234fb"),
        ("load/flash-crowd", "0f23c76c7fc7799f"),
        ("load/siege", "ebaf4ba2fe5b52a0"),
        ("load/tower", "0f4c672a4e121aa7"),
    ];
    check(&in_repository("scenarios"), &hashes);
}

/// The whole ramp takes over a minute.
#[test]
#[ignore = "slow in a debug build"]
fn the_start_of_the_million_keeps_its_hash() {
    let scenario = Scenario::load(in_repository("scenarios/load/million.toml")).unwrap();
    assert_eq!(hash_of(&scenario.with_ticks(30)), "79b26843ff017690");
}

#[test]
#[ignore = "needs ../shared"]
fn the_workloads_keep_their_hashes() {
    let hashes = [
        ("city", "ee46efdb2b2e3a38"),
        ("clutter", "1618861aac170e4f"),
        ("crowd", "26e164f12b873052"),
        ("dungeon", "9aa1e723324a3c2b"),
        ("mall", "5e1fe93cd3f12101"),
        ("siege", "8ec90756ae67f33b"),
        ("sparse", "8e22b0bc95ddce88"),
    ];
    check(&in_repository("../shared/workloads"), &hashes);
}
