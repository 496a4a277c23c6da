//! Recordings of runs that the first release got wrong.

use std::path::Path;

use layersim::replay::{ReplayError, resume, verify};
use serde_json::json;

use crate::support::*;
use crate::{bytes, plain_reader};

const SIGHT_FLAW: &str = "version 1 of the sight rules";
const CROWD_FLAW: &str = "version 1 of the behaviors";

fn released(name: &str) -> Vec<u8> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/release/files");
    std::fs::read(folder.join(name)).unwrap()
}

/// With the scenario in `s.toml`, and a recording of it in `r`.
fn folder(scenario: &str, kind: &str) -> Folder {
    let folder = Folder::with("");
    folder.write("s.toml", released(&format!("{scenario}.toml")));
    folder.write("r", released(&format!("{scenario}-{kind}.lsr")));
    folder
}

/// The second has a keyframe on every other tick, which stores the wrong sets.
const COMPACT: [&str; 2] = ["compact", "keyed-compact"];

#[test]
fn a_compact_recording_gives_the_right_sets_and_a_warning() {
    for kind in COMPACT {
        let folder = folder("quiet-linger", kind);
        let right = folder.run("run s.toml --trace -").exits(0).lines();
        assert_eq!(right[5]["entities"][0]["sees"], json!([2]));
        for from in 0..=7 {
            let ran = folder.run(&format!("replay r --from {from} --trace -")).exits(0);
            let ran = ran.says("warning: the sets of r are corrected from tick 3").says(SIGHT_FLAW);
            assert_eq!(ran.lines(), right[from..], "{kind} from {from}");
        }
        let summary = folder.run("run s.toml --json").json();
        assert_eq!(folder.run("replay r --json").exits(0).json(), summary);
        assert_eq!(folder.run("replay r --to 2").exits(0).err, "");
        folder.run("replay r --verify").exits(0).says(SIGHT_FLAW);
        folder.run("diff r s.toml").exits(0).says(SIGHT_FLAW);
        assert_eq!(folder.run("recover r --output q --json").exits(0).json()["lost"], json!([]));
        assert_eq!(folder.run("replay q --json").exits(0).says(SIGHT_FLAW).json(), summary);
    }
}

#[test]
fn a_reader_tells_of_the_correction_and_seeks_to_the_right_sets() {
    let text = String::from_utf8(released("quiet-linger.toml")).unwrap();
    let (_, truth) = record(&text, options(true, 2));
    let mut reader = open(&released("quiet-linger-keyed-compact.lsr")).unwrap();
    assert_eq!(reader.first_corrected_tick(), None);
    for tick in [4, 1, 6, 5] {
        reader.seek(tick).unwrap();
        assert_eq!(seen(reader.next_frame().unwrap().unwrap()), truth[tick as usize]);
    }
    assert_eq!(reader.first_corrected_tick(), Some(3));
}

#[test]
fn why_gives_the_right_answer_and_a_warning() {
    for kind in ["full", "compact", "keyed-compact"] {
        let folder = folder("quiet-linger", kind);
        let ran = folder.run("why r --tick 4 --watcher w --target boss --json").exits(0);
        assert_eq!(ran.says(SIGHT_FLAW).json()["sees"], true, "{kind}");
    }
}

#[test]
fn verify_says_why_a_new_run_differs() {
    for (scenario, kind, field, cause) in [
        ("quiet-linger", "full", "sees", SIGHT_FLAW),
        ("corridor", "full", "pos", CROWD_FLAW),
        ("corridor", "compact", "pos", CROWD_FLAW),
    ] {
        let folder = folder(scenario, kind);
        let found =
            &folder.run("replay r --verify --json").exits(1).says(cause).json()["difference"];
        assert!(found["field"] == field && found["cause"].as_str().unwrap().contains(cause));
        let comparison = verify(open(&folder.read("r")).unwrap(), |it| it).unwrap();
        assert!(comparison.difference().unwrap().to_string().contains(cause));
    }
}

#[test]
fn the_program_resumes_the_corrected_run_and_says_so() {
    for (scenario, kind, from, cause) in [
        ("quiet-linger", "full", 4, SIGHT_FLAW),
        ("quiet-linger", "compact", 4, SIGHT_FLAW),
        ("corridor", "full", 9, CROWD_FLAW),
        ("corridor", "compact", 0, CROWD_FLAW),
    ] {
        let folder = folder(scenario, kind);
        let resumed = folder.run(&format!("run --resume r --from {from} --record q --json"));
        let resumed = resumed.exits(0).says("warning").says(cause);
        assert_eq!(resumed.json(), folder.run("run s.toml --json").json(), "{scenario} {kind}");
        assert_eq!(folder.run("replay q --verify").exits(0).err, "");
    }
}

#[test]
fn the_library_names_a_tick_that_can_be_resumed() {
    let mut reader = open(&released("quiet-linger-full.lsr")).unwrap();
    let error = resume(&mut reader, 4, |it| it).unwrap_err();
    let ReplayError::Corrected { keyframe, .. } = error else { panic!("{error}") };
    assert!(!error.is_damage() && error.to_string().contains(SIGHT_FLAW));
    assert_eq!(resume(&mut reader, keyframe, |it| it).unwrap().tick(), Some(0));
}

#[test]
fn damage_is_not_taken_for_a_correction() {
    let folder = folder("quiet-linger", "compact");
    let mut file = folder.read("r");
    let last_deltas = bytes::split(&file).into_iter().rfind(|it| it.kind == b'D').unwrap();
    file[last_deltas.span.end - 1] ^= 1;
    folder.write("r", file);
    folder.run("replay r").exits(3).says("checksum is wrong");

    // Under a right checksum: in an old file with no such policy, and in a new one that has one.
    let lingering = wanderers(6, 5).replace("range = 5", "range = 5, linger = 2");
    for file in [released("roofed-compact.lsr"), record(&lingering, options(true, 9)).0] {
        let (block, moves) = plain_reader::read(&file)[2].moves_at.unwrap();
        let mut blocks = bytes::split(&file);
        blocks[block].values[moves] = 0x44;
        folder.write("r", bytes::join(&blocks));
        folder.run("replay r").exits(3).says("hash is wrong");
        let verified = folder.run("replay r --verify --json").exits(1).json();
        assert_eq!(
            (&verified["difference"]["field"], &verified["difference"]["cause"]),
            (&json!("pos"), &json!(null))
        );
    }
}

#[test]
fn arrivals_that_had_stopped_stay_so_up_to_the_recorded_end() {
    let folder = folder("longer", "full");
    let recorded = folder.run("replay r --from 13 --trace -").lines();
    let resumed = folder.run("run --resume r --from 12 --ticks 40 --trace - --record q").exits(0);
    assert_eq!(resumed.lines()[..12], recorded);
    folder.run("replay q --verify").exits(0);
}
