//! Phases, parties, prominence, size, priority and pins are in recordings and snapshots.

use base64::prelude::*;
use flate2::read::ZlibDecoder;
use layersim::record::ShotOutcome;
use layersim::replay::{resume, verify};
use layersim::{Interest, Map, Pin, Pos, Settings};
use serde_json::json;

use crate::bytes;
use crate::support::*;

const WATCHER: u64 = 201;
const TARGET: u64 = 202;

/// Five ticks of a server, with keyframes on 0 and 3. `change` is made before tick 1.
fn recorded(compact: bool, change: impl Fn(&mut Interest)) -> Vec<u8> {
    let (mut interest, file) = (Interest::new(Map::open(9, 1).unwrap()), Memory::default());
    let mut recorder = options(compact, 3).write_to(file.clone()).unwrap();
    interest.insert(WATCHER, Pos::new(0, 0, 1), Settings::new(4)).unwrap();
    interest.insert(TARGET, Pos::new(8, 0, 1), Settings::new(0)).unwrap();
    for tick in 0..5 {
        if tick == 1 {
            change(&mut interest);
        }
        interest.update().unwrap();
        recorder.record(tick, &interest).unwrap();
    }
    recorder.finish().unwrap();
    file.bytes()
}

fn pinning(pin: Pin) -> impl Fn(&mut Interest) {
    move |interest| interest.pin(WATCHER, TARGET, Some(pin)).unwrap()
}

#[test]
fn why_names_the_policy_from_a_delta_and_from_a_keyframe() {
    let setting = |settings| move |it: &mut Interest| it.set(TARGET, settings).unwrap();
    let folder = Folder::with("");
    for compact in [false, true] {
        for (file, sees, words) in [
            (recorded(compact, pinning(Pin::Always)), true, "pinned it `always`"),
            (recorded(compact, pinning(Pin::Never)), false, "pinned it `never`"),
            (recorded(compact, setting(Settings::new(0).with_prominence(200))), true, "prominence"),
            (recorded(compact, setting(Settings::new(0).with_phases(2))), false, "no phase"),
        ] {
            folder.write("r", file);
            for tick in [1, 4] {
                let command = format!("why r --tick {tick} --watcher 201 --target 202 --json");
                let found = folder.run(&command).exits(0).json();
                assert!(
                    found["sees"] == sees && found["reason"].to_string().contains(words),
                    "{found}"
                );
            }
        }
    }
}

#[test]
fn diff_names_a_pin_though_it_changes_no_set() {
    let folder = Folder::with("");
    folder.write("plain", recorded(false, |_| {}));
    folder.write("allow", recorded(true, pinning(Pin::Allow)));
    folder.write("never", recorded(false, pinning(Pin::Never)));
    for (files, pins) in
        [("plain allow", [None, Some("allow")]), ("never allow", [Some("never"), Some("allow")])]
    {
        let found = folder.run(&format!("diff {files} --json")).exits(1).json();
        let values = pins.map(|pin| json!({ "target": TARGET, "as": pin }));
        assert_eq!(
            json!([found["tick"], found["entity"], found["field"], found["values"]]),
            json!([1, WATCHER, "pin", values])
        );
    }
}

#[test]
fn a_false_pin_or_setting_is_damage() {
    let pin = [WATCHER as u8, TARGET as u8];
    // The target's `prominence`, `size`, `phases`, `sees_phases` and `priority`.
    let settings = [77, 0, 1, 0, 10];
    for compact in [false, true] {
        let file = recorded(compact, |interest| {
            interest.set(TARGET, Settings::new(0).with_prominence(77)).unwrap();
            pinning(Pin::Allow)(interest);
        });
        for (sound, at, value, words) in [
            (&pin[..], 1, 203, "a pin is not between two of the living"),
            (&pin, 1, 201, "a pin is not between two of the living"),
            (&pin, 2, 9, "malformed"),
            (&settings, 0, 0, "past its limit"),
            (&settings, 1, 4, "past its limit"),
            (&settings, 4, 0, "past its limit"),
        ] {
            for (kind, tick) in [(b'D', 1), (b'K', 3)] {
                let mut blocks = bytes::split(&file);
                let block = blocks.iter_mut().find(|it| (it.kind, it.ticks.0) == (kind, tick));
                let values = &mut block.unwrap().values;
                let start = values.windows(sound.len()).position(|it| it == sound).unwrap();
                values[start + at] = value;
                let (_, losses) = read_on(&mut open(&bytes::join(&blocks)).unwrap());
                assert!(
                    losses[0].covers(tick) && losses[0].to_string().contains(words),
                    "{losses:?}"
                );
            }
        }
    }
}

#[test]
fn a_run_with_every_policy_replays_verifies_and_resumes_at_any_tick() {
    // With a keyframe on every tick, each resumed run starts from its own snapshot.
    for (compact, every) in [(true, 1), (false, 5), (true, 7)] {
        let (file, truth) = record(POLICIES, options(compact, every));
        assert_eq!(read_whole(&file), truth);
        // Only an arrow that keeps the phases of its despawned archer strikes a ghost.
        let mut late_shots = truth[13..].iter().flat_map(|frame| &frame.events.1);
        assert!(late_shots.any(|shot| shot.outcome == ShotOutcome::Hit(8)));
        let comparison = verify(open(&file).unwrap(), |it| it).unwrap();
        assert_eq!((comparison.difference(), comparison.frames()), (None, truth.len() as u64));
        for tick in 0..truth.len() {
            let mut reader = open(&file).unwrap();
            reader.seek(tick as u64).unwrap();
            assert_eq!(read_on(&mut reader).0, truth[tick..], "read from {tick}");
            let mut simulation = resume(&mut reader, tick as u64, |it| it).unwrap();
            for expected in &truth[tick + 1..] {
                simulation.step().unwrap();
                assert_eq!(&seen(simulation.frame().unwrap()), expected, "resumed at {tick}");
            }
        }
    }
}

#[test]
fn each_policy_of_that_run_changes_it() {
    let hash = |text: &str| record(text, options(true, 99)).1.pop().unwrap().hash;
    for key in ["prominence", "size", "phases", "sees_phases", "priority", "party", "pin"] {
        let lines = POLICIES.lines().filter(|line| {
            !line.contains(&format!(" {key} = ")) && !line.starts_with(&format!("{key} = "))
        });
        assert_ne!(hash(&Vec::from_iter(lines).join("\n")), hash(POLICIES), "{key}");
    }
}

#[test]
fn the_page_of_a_recording_names_its_phases() {
    let folder = Folder::with(POLICIES);
    folder.run("run s.toml --record r").exits(0);
    let page = folder.run("view r --output -").exits(0).out;
    let encoded = page.split_once("id=\"data-tables\">").unwrap().1.split_once('<').unwrap().0;
    let packed = BASE64_STANDARD.decode(encoded).unwrap();
    let tables = std::io::read_to_string(ZlibDecoder::new(&packed[..])).unwrap();
    assert!(tables.contains("dream"), "{tables}");
}
