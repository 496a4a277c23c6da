//! What is run: populations, settings and the search for the capacity.

use serde_json::json;

use crate::support::{Folder, YARD, list, number};

#[test]
fn entities_sets_the_total_of_the_scaled_groups() {
    let folder = Folder::with(YARD);
    for (flags, players, monsters) in [
        ("", 10, 30),
        ("--entities 0.1k", 25, 75),
        ("--entities 50 --scale player", 50, 30),
        ("--entities 8 --scale player,monster", 2, 6),
        ("--entities 8 --scale player --scale monster", 2, 6),
    ] {
        let report = folder.bench(flags);
        assert_eq!(report["workload"]["groups"], json!({ "player": players, "monster": monsters }));
        assert_eq!(report["entities"], players + monsters);
    }
}

#[test]
fn a_setting_gives_the_run_that_the_edited_file_gives() {
    let tower = "ticks = 3\nmap.generate = { kind = 'tower', size = 16, floors = 2 }\n\
                 spawn = [{ count = 30 }]\n";
    for (scenario, setting, edited) in [
        (YARD, "range=3", YARD.replace("range = 6", "range = 3")),
        (YARD, "player.cap=2", YARD.replace("range = 6", "range = 6, cap = 2")),
        (YARD, "monster.hidden=true", YARD.replace("range = 0", "range = 0, hidden = true")),
        (tower, "cross_layer=isolated", format!("{tower}sight.cross_layer = 'isolated'")),
    ] {
        let hash = |text: &str, flags: &str| Folder::with(text).bench(flags)["hash"].clone();
        let changed = hash(scenario, &format!("--set {setting}"));
        assert_eq!(changed, hash(&edited, ""), "{setting}");
        assert_ne!(changed, hash(scenario, ""), "{setting}");
    }
}

/// n players who all see each other and 5 monsters make n (n + 4) pairs, so 30 is the most.
const LIMITED: &str = "ticks = 3\nmap.size = 4\nlimits.pairs = 1020\n\
    spawn = [{ name = 'player', count = 4 }, { name = 'monster', count = 5, range = 0 }]";

#[test]
fn the_capacity_is_found_and_the_report_is_of_that_population() {
    let folder = Folder::with(LIMITED);
    let report = folder.bench("--capacity --budget 1000s --scale player --html page.html");
    assert_eq!((&report["capacity"], &report["entities"]), (&json!(30), &json!(35)));
    assert_eq!(report["traffic"]["clients"], 30);
    let search = &report["capacity_search"];
    assert_eq!((&search["answers"], number(search, "noise")), (&json!([30, 30, 30]), 0.0));
    assert!(search["limited_by"].as_str().unwrap().contains("pairs"));
    for trial in list(&search["curve"]) {
        assert_eq!(trial["fits"], number(trial, "population") <= 30.0);
    }
    assert!(folder.read("page.html").contains("Tick time by population"));
}

#[test]
fn a_budget_that_nothing_keeps_gives_0() {
    let ran = Folder::with(LIMITED).run("bench s.toml --capacity --budget 1ns --json");
    let report = ran.exits(0).says("not even one entity").json();
    assert_eq!(report["capacity"], 0);
    assert_eq!(report["capacity_search"]["limited_by"], "budget");
}

#[test]
fn bad_flags_are_refused_with_their_cause() {
    let folder = Folder::with(YARD);
    for (flags, cause) in [
        ("--entities 9 --scale playr", "did you mean `player`"),
        ("--scale playr", "did you mean `player`"),
        ("--entities 5M", "limit of 4000000 living entities"),
        ("--entities 1,000", "is not a number"),
        ("--set rang=3", "did you mean `range`"),
        ("--set range=300", "--set range=300"),
        ("--set cross_layer=roof", "roofed"),
        ("--budget 50", "needs its unit: 50ms"),
        ("--warmup 13", "leaves no tick to measure"),
        ("--bytes updat=3", "did you mean `update`"),
        ("--bytes update=-3", "whole number of bytes"),
        ("--simd mmx", "portable"),
        ("--runs 0", "--runs"),
    ] {
        let ran = folder.run(&format!("bench s.toml {flags}")).exits(2).says(cause);
        assert_eq!(ran.out, "");
    }
}
