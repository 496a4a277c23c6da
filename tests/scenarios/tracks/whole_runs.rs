//! Tracks against the runs that they were logged from, and in every command.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use layersim::record::{Reader, Recorder};
use layersim::scenario::Scenario;
use layersim::sim::Simulation;
use layersim::{Pos, replay};

use super::{field, load};
use crate::dice::Dice;
use crate::support::{folder_with, layersim, project, scenario, state, watch};

const TOWER: &str = "ticks = 40\nmap.generate = { kind = 'tower', size = 24, floors = 3 }\n\
                     sight.cross_layer = 'top-down'\n";
const POLICIES: &str = "range = 9\nlinger = 2\nkeep_range = 12\n";

/// By id: the position and the set.
type Tick = BTreeMap<u64, (Pos, BTreeSet<u64>)>;

fn ticks_of(scenario: &Scenario) -> Vec<Tick> {
    watch(Simulation::new(scenario).unwrap(), |now| {
        let interest = now.interest();
        let one = |id| {
            let set = interest.view(id).unwrap().sees().collect();
            (id, (interest.position(id).unwrap(), set))
        };
        now.members("p").into_iter().map(one).collect()
    })
}

#[test]
fn a_shuffled_log_of_a_runs_positions_gives_that_runs_sets() {
    let spawn = format!(
        "[[spawn]]\nname = 'p'\nrate = 3\nlifetime = [1, 30]\nbehavior = 'wander'\n{POLICIES}\
         [[event]]\ntick = 9\nevery = 9\nteleport = {{ who = 'p', layer = 2 }}"
    );
    let run = ticks_of(&scenario(&format!("{TOWER}{spawn}")));
    let mut rows: Vec<(usize, u64, Pos)> = Vec::new();
    for (tick, entities) in run.iter().enumerate() {
        rows.extend(entities.iter().map(|(&id, &(at, _))| (tick, id, at)));
    }
    let mut dice = Dice::new(3);
    (1..rows.len()).rev().for_each(|last| rows.swap(last, dice.below(last + 1)));
    let line = |&(tick, id, Pos { x, y, layer }): &(usize, u64, Pos)| {
        format!("{},{id},{x},{y},{layer}\n", 1772389800.0 + tick as f64 / 20.0)
    };
    let log = "time,id,x,y,layer\n".to_owned() + &rows.iter().map(line).collect::<String>();

    // A track numbers its entities by tick, and then in the order of the file.
    rows.retain(|&(tick, id, _)| tick == 0 || !run[tick - 1].contains_key(&id));
    rows.sort_by_key(|row| row.0);
    let logged = |id: u64| rows[id as usize - 1].1;
    let renamed = |tick: Tick| -> Tick {
        let one = |(id, (at, set)): (u64, (Pos, BTreeSet<u64>))| {
            (logged(id), (at, set.into_iter().map(logged).collect()))
        };
        tick.into_iter().map(one).collect()
    };
    let played = ticks_of(&load(TOWER, POLICIES, log).unwrap());
    assert_eq!(Vec::from_iter(played.into_iter().map(renamed)), run);
    assert!(run[40].values().map(|(_, set)| set.len()).sum::<usize>() > 50);
}

#[test]
fn a_scaled_track_is_restored_and_resumed_from_any_tick() {
    let market = Scenario::load(project("scenarios/market.toml")).unwrap().with_ticks(60);
    let market = market.with_entities(70, &["shopper"]).unwrap().with_ticks(170);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.lsr");
    let mut recorder = Recorder::builder().lossless(true).create(&path).unwrap();
    let run = watch(Simulation::new(&market).unwrap(), |now| {
        recorder.record_simulation(now).unwrap();
        (now.snapshot().unwrap(), state(now))
    });
    recorder.finish().unwrap();
    for tick in [0, 21, 153] {
        let restored = Simulation::restore(&market, &run[tick].0).unwrap();
        let resumed = replay::resume(&mut Reader::open(&path).unwrap(), tick as u64, |it| it);
        for simulation in [restored, resumed.unwrap()] {
            let rest = watch(simulation, |now| (now.snapshot().unwrap(), state(now)));
            assert!(rest == run[tick + 1..], "from tick {tick}");
        }
    }
}

#[test]
fn a_snapshot_does_not_fit_another_log() {
    let [one, other] =
        [1, 2].map(|x| load(&field(1), "", format!("time,id,x,y\n0,a,{x},0")).unwrap());
    let snapshot = Simulation::new(&one).unwrap().snapshot().unwrap();
    let error = Simulation::restore(&other, &snapshot).unwrap_err();
    assert!(error.to_string().contains("another scenario"));
}

#[test]
fn every_command_plays_a_track_and_a_recording_needs_no_log() {
    let text = "ticks = 20\nmap.layers = [{ rows = \"..#..\\n.....\" }]\n\
                spawn = [{ name = 'guard', at = [0, 0] }]\ntrack = [{ file = 'day.csv' }]";
    let log = "time,id,x,y\n0,a,4,0\n0.5,a,4,1\n1,a,0,1\n0,b,2,0\n1,b,0,0";
    let folder = folder_with(&[("day.toml", text), ("day.csv", log)]);
    let run = |args: &str| layersim(folder.path(), &Vec::from_iter(args.split(' ')));
    let succeed = |args: &str| {
        let ran = run(args);
        assert_eq!(ran.code, 0, "{args}: {}", ran.err);
        ran
    };
    let first = succeed("run day.toml --json --record full.lsr");
    assert!(first.err.contains("1 of 5 points were in a wall"), "{}", first.err);
    succeed("run day.toml --record compact.lsr --compact");
    succeed("check day.toml");
    succeed("view day.toml --output day.html");
    succeed("sweep day.toml --set range=2,4 --entities 3,6");
    assert_eq!(succeed("bench day.toml --entities 30 --json").json()["entities"], 30);
    assert_eq!(run("run day.toml --trace day.csv").code, 2);
    let why = |file: &str, tick: u64| {
        succeed(&format!("why {file} --tick {tick} --watcher 1 --target 2 --json")).json()["sees"]
            == true
    };
    assert_eq!([why("day.toml", 0), why("day.toml", 20)], [false, true]);

    fs::remove_file(folder.path().join("day.csv")).unwrap();
    for file in ["full.lsr", "compact.lsr"] {
        for args in
            ["replay {} --json", "replay {} --verify --json", "run --resume {} --from 7 --json"]
        {
            assert_eq!(succeed(&args.replace("{}", file)).json()["hash"], first.json()["hash"]);
        }
        assert_eq!([why(file, 0), why(file, 20)], [false, true]);
    }
}
