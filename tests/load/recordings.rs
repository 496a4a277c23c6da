//! Recordings as the subject of a test: a scenario's, a server's and the first release's.

use std::fs;

use layersim::record::Recorder;
use layersim::{Cell, Edit, Interest, Map, Pin, Pos, Settings};
use serde_json::{Value, json};

use crate::support::{Folder, YARD, in_repository, list, number};
use crate::traffic::busy;

/// All that no clock decides.
fn counts(report: &Value) -> Vec<&Value> {
    let keys = ["hash", "entities", "set_size", "per_tick", "traffic"];
    keys.iter().map(|key| &report[key]).chain([&report["series"]["bytes"]]).collect()
}

fn recorded(scenario: &str, flags: &str) -> Folder {
    let folder = Folder::with(scenario);
    folder.run(&format!("run s.toml --record s.lsr {flags}")).exits(0);
    folder
}

#[test]
#[ignore = "slow without optimisation"]
fn a_recording_has_the_traffic_of_its_scenario() {
    let everything = fs::read_to_string(in_repository("tests/recordings/everything.toml")).unwrap();
    let policies = fs::read_to_string(in_repository("tests/recordings/policies.toml")).unwrap();
    let strict = "--bytes own=5,shot=9,broadcast=11 --set traffic.update_when=under-way \
                  --set traffic.bytes_per_tick=110";
    for (scenario, kind, flags) in [
        (&busy(false), "", strict),
        (&everything, "--compact", ""),
        (&everything, "", strict),
        (&policies, "", strict),
    ] {
        let folder = recorded(scenario, kind);
        assert_eq!(counts(&folder.bench_of("s.lsr", flags)), counts(&folder.bench(flags)));
    }
}

#[test]
fn a_setting_asks_what_the_scenario_would_have_given() {
    let folder = recorded(&busy(false), "--compact");
    let plain = folder.bench_of("s.lsr", "");
    for setting in
        ["player.range=3", "cap=2", "cross_layer=top-down", "guest.team=red", "drone.client=true"]
    {
        let flags = format!("--set {setting}");
        let what_if = folder.bench_of("s.lsr", &flags);
        assert_eq!(counts(&what_if), counts(&folder.bench(&flags)), "{setting}");
        assert_ne!(what_if["traffic"]["total"], plain["traffic"]["total"], "{setting}");
    }
    let folder = recorded(YARD, "");
    let sweep = |file| folder.run(&format!("sweep {file} --set range=2,9 --json")).exits(0).json();
    let [played, simulated] = ["s.lsr", "s.toml"].map(sweep);
    for (played, simulated) in list(&played["rows"]).iter().zip(list(&simulated["rows"])) {
        assert_eq!((&played["hash"], &played["traffic.clients"]), (&simulated["hash"], &json!(10)));
    }
}

#[test]
fn the_first_releases_recordings_give_the_hash_of_their_replay() {
    let folder = Folder::with("");
    for name in ["policies-compact", "roofed-full", "exclusive-full"] {
        let file = in_repository(&format!("tests/release/files/{name}.lsr"));
        folder.write("old.lsr", fs::read(file).unwrap());
        let replayed = folder.run("replay old.lsr --json").exits(0).json();
        assert_eq!(folder.bench_of("old.lsr", "")["hash"], replayed["hash"], "{name}");
    }
}

/// A player and a guard in a corridor, with all that only a server can do.
fn record_a_server(folder: &Folder, name: impl Fn(u64) -> String, crowd: u64) {
    let (player, guard, at) = (u64::MAX, 0, |x| Pos::new(x, 0, 1));
    let mut interest = Interest::new(Map::open(16, 1).unwrap());
    let builder = Recorder::builder().name("Live").tick_rate(2.0).lossless(true);
    let mut recorder = builder.create(folder.path().join("live.lsr")).unwrap();
    interest.insert(player, at(0), Settings::new(9)).unwrap();
    interest.insert(guard, at(3), Settings::new(9)).unwrap();
    (1..=crowd).for_each(|id| _ = interest.insert(id, at(15), Settings::new(0)).unwrap());
    for tick in 7000..7009 {
        match tick {
            7001 => interest.move_to(guard, at(4)).unwrap(),
            7002 => {
                interest.remove(guard).unwrap();
                interest.insert(guard, at(4), Settings::new(9)).unwrap();
            }
            7003 => interest.pin(player, guard, Some(Pin::Never)).unwrap(),
            7004 => interest.pin(player, guard, None).unwrap(),
            7007 => interest.edit(Edit::Cell { at: at(2), cell: Cell::WALL }).unwrap(),
            _ => {}
        }
        interest.update().unwrap();
        if ![7004, 7007].contains(&tick) {
            recorder.record_named(tick, &interest, &name).unwrap();
        }
    }
    recorder.finish().unwrap();
}

#[test]
fn a_servers_recording_is_counted_across_its_gaps() {
    let folder = Folder::with("");
    record_a_server(&folder, |id| if id == 0 { "guard" } else { "" }.into(), 0);
    let flags = "--warmup 0 --bytes enter=100,update=10,leave=1,packet=0 --set guard.client=false";
    let ran = folder.run(&format!("bench live.lsr --json {flags}"));
    let report = ran.exits(0).says("the recording lacks 2 ticks").json();
    assert_eq!(report["series"]["bytes"], json!([100, 10, 101, 1, 100, 0, 1]));
    assert_eq!(report["workload"]["groups"], json!({ "entity": 1, "guard": 2 }));
    assert_eq!(report["traffic"]["worst_client"]["id"], u64::MAX.to_string());
    let text = folder.run("bench live.lsr --ticks 7002").exits(0).out;
    assert!(
        text.contains("\nLive\n") && text.contains("1 to 2 at 2 a second, counted from tick 7000"),
        "{text}"
    );
    folder.run("bench live.lsr --set phases=cave").exits(2).says("no name for any phase");

    record_a_server(&folder, |id| format!("player {id}"), 70);
    let report = folder.run("bench live.lsr --json").exits(0).says("all are one group").json();
    assert_eq!(report["workload"]["groups"], json!({ "entity": 73 }));
}

#[test]
fn what_a_recording_cannot_do_is_refused() {
    let folder = recorded(YARD, "");
    for (flags, cause) in [
        ("--entities 9", "population is given"),
        ("--capacity", "population is given"),
        ("--seed 3", "--seed cannot change a recording"),
        ("--set speed=2", "whose moves are given"),
        ("--set playr.range=2", "did you mean `player`"),
        ("--csv s.lsr", "would overwrite s.lsr"),
    ] {
        for command in ["bench", "sweep"] {
            folder.run(&format!("{command} s.lsr {flags}")).exits(2).says(cause);
        }
    }
}

#[test]
fn a_recording_that_is_cut_short_gives_what_is_intact() {
    let folder = recorded(&YARD.replace("count = 10", "count = 2"), "--ticks 400");
    let whole = fs::read(folder.path().join("s.lsr")).unwrap();
    folder.write("cut.lsr", &whole[..whole.len() * 3 / 4]);
    let report = folder.run("bench cut.lsr --json").exits(3).says("cut.lsr").json();
    let ticks = number(&report, "workload.ticks");
    assert!((1.0..400.0).contains(&ticks));
    assert_eq!(counts(&report), counts(&folder.bench(&format!("--ticks {ticks}"))));
    folder.write("cut.lsr", &whole[..20]);
    assert_eq!(folder.run("bench cut.lsr").exits(3).out, "");
}
