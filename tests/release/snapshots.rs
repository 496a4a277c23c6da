//! What a program stored: snapshots, and a recording with its own behavior and its own changes.

use std::fs;

use layersim::record::Reader;
use layersim::scenario::Scenario;
use layersim::sim::{Action, Behavior, Builder, Simulation, Turn};
use layersim::{Direction, replay};

use crate::support::released;

#[derive(serde::Serialize, serde::Deserialize)]
struct Pace {
    steps: u64,
}

impl Behavior for Pace {
    fn decide(&mut self, turn: &mut Turn<'_>) -> Action {
        self.steps += 1 + turn.random(2);
        Action::Step(Direction::ALL[self.steps as usize / 3 % 4])
    }
}

fn with_pace(builder: Builder) -> Builder {
    builder.behavior::<Pace>("pace")
}

/// Each was taken after tick 13.
fn restored(name: &str) -> Simulation {
    let scenario = Scenario::load(released(&format!("{name}.toml"))).unwrap();
    let snapshot = fs::read(released(&format!("{name}.snapshot"))).unwrap();
    let simulation = with_pace(Simulation::builder(&scenario)).restore(&snapshot).unwrap();
    assert_eq!(simulation.tick(), Some(13));
    simulation
}

#[test]
fn a_snapshot_goes_on_to_the_released_hash() {
    for (name, hash) in [
        ("policies", 0x26af_8432_73e3_2249),
        ("exclusive", 0xd484_12a4_176d_6dde),
        ("custom", 0x49d5_aa61_7a65_ceaa),
    ] {
        let mut simulation = restored(name);
        simulation.run().unwrap();
        assert_eq!(simulation.hash(), Some(hash), "{name}");
    }
}

#[test]
fn a_snapshot_of_a_stuck_crowd_restores_as_it_stood() {
    let mut reader = Reader::open(released("corridor-full.lsr")).unwrap();
    reader.seek(13).unwrap();
    let (recorded, mut simulation) = (reader.next_frame().unwrap().unwrap(), restored("corridor"));
    assert_eq!((simulation.hash(), recorded.len()), (Some(recorded.hash()), 8));
    for entity in recorded.entities() {
        assert_eq!(simulation.interest().position(entity.id()), Some(entity.position()));
    }
    simulation.run().unwrap();
}

/// `custom.toml` with other counts, a setting, a rule between layers, a seed and a later end.
#[test]
fn a_programs_recording_verifies_and_resumes() {
    for file in ["custom-full.lsr", "custom-compact.lsr"] {
        let open = || Reader::open(released(file)).unwrap();
        let comparison = replay::verify(open(), with_pace).unwrap();
        assert_eq!((comparison.difference(), comparison.frames()), (None, 31), "{file}");
        let mut simulation = replay::resume(&mut open(), 13, with_pace).unwrap();
        simulation.run().unwrap();
        assert_eq!(simulation.hash(), Some(0x32f1_7cfc_7c7b_9f12), "{file}");
    }
}
