//! Files that earlier releases wrote open whole, and say what they said then.
//!
//! A sample is never written again. A new version of the format or of the rules adds its own.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use layersim::record::{Broadcast, Failure, Shot, ShotOutcome};
use layersim::replay::{resume, verify};
use layersim::{Channel, Direction, Pos};

use crate::support::*;

/// Each file with its number of ticks, its last hash, and the checksum of all else that it says.
const SAMPLES: [(&str, usize, u64, u32); 6] = [
    ("v1-full.lsr", 49, 0x912d_6b00_c9a0_120c, 0x8968_9382),
    ("v1-compact.lsr", 49, 0x912d_6b00_c9a0_120c, 0x8968_9382),
    ("v1-server-full.lsr", 29, 0x1039_0cde_1c35_aade, 0x8ce7_720e),
    ("v1-server-compact.lsr", 29, 0x1039_0cde_1c35_aade, 0x8ce7_720e),
    ("v2-full.lsr", 21, 0x900d_4129_de1e_e5a5, 0x4f82_d3ff),
    ("v2-compact.lsr", 21, 0x900d_4129_de1e_e5a5, 0x4f82_d3ff),
];

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/recordings/samples")
}

#[test]
fn every_sample_opens_whole_and_by_seek() {
    let files = folder().read_dir().unwrap().map(|entry| entry.unwrap().path());
    assert_eq!(
        files.filter(|it| it.extension().is_some_and(|it| it == "lsr")).count(),
        SAMPLES.len()
    );
    for (name, ticks, hash, checksum) in SAMPLES {
        let file = std::fs::read(folder().join(name)).unwrap();
        let frames = read_whole(&file);
        let mut text: String = frames.iter().map(describe).collect();
        text.extend(frames.iter().filter(|_| name >= "v2").map(describe_since_version_2));
        let found = (frames.len(), frames.last().unwrap().hash, crc32fast::hash(text.as_bytes()));
        assert_eq!(found, (ticks, hash, checksum), "{name}: {found:#x?}");
        let mut reader = open(&file).unwrap();
        for expected in frames.iter().rev().step_by(5) {
            reader.seek(expected.tick).unwrap();
            assert_eq!(&seen(reader.next_frame().unwrap().unwrap()), expected, "{name}");
        }
    }
}

/// `tests/release` does this for version 1.
#[test]
fn the_samples_of_version_2_verify_and_resume() {
    for (name, ticks, hash, _) in SAMPLES.into_iter().filter(|it| it.0.starts_with("v2")) {
        let file = std::fs::read(folder().join(name)).unwrap();
        let comparison = verify(open(&file).unwrap(), |it| it).unwrap();
        assert_eq!((comparison.difference(), comparison.frames()), (None, ticks as u64), "{name}");
        let mut simulation = resume(&mut open(&file).unwrap(), 13, |it| it).unwrap();
        simulation.run().unwrap();
        assert_eq!(simulation.hash(), Some(hash), "{name}");
    }
}

fn describe_since_version_2(Seen { entities, map, .. }: &Seen) -> String {
    let settings = entities.iter().map(|it| it.settings).map(|its| {
        (its.prominence(), its.size(), its.phases(), its.sees_phases(), its.priority(), its.party())
    });
    let cells = (0..map.height()).flat_map(|y| (0..map.width()).map(move |x| Pos::new(x, y, 1)));
    let heights = cells
        .map(|at| map.heights(at))
        .map(|its| (its.floor(), its.raise(), its.depth(), its.height()));
    format!("{:?}", (Vec::from_iter(settings), map.storey(), map.eye(), Vec::from_iter(heights)))
}

/// Names each field, so that one which a later release adds does not change the text.
fn describe(frame: &Seen) -> String {
    let xyz = |at: &Pos| [at.x, at.y, at.layer.into()];
    let mut text = frame.tick.to_string();
    let mut add = |value: &dyn std::fmt::Debug| write!(text, "{value:?}").unwrap();
    for SeenEntity { id, name, position, settings: its, lists } in &frame.entities {
        add(&(id, name, xyz(position), lists, its.range(), its.keep_range(), its.lookahead()));
        add(&(its.hidden(), its.always_visible(), its.xray()));
        add(&(its.linger(), its.team(), its.cap()));
    }
    let (edits, shots, broadcasts, failures) = &frame.events;
    add(&edits.len());
    for Shot { id, fired, shooter, target, from, to, at, outcome, .. } in shots {
        let hit = if let ShotOutcome::Hit(id) = outcome { Some(id) } else { None };
        let ends = [ShotOutcome::Miss, ShotOutcome::Blocked].map(|end| end == *outcome);
        add(&(id, fired, shooter, target, [from, to, at].map(xyz), hit, ends));
    }
    for Broadcast { sender, at, message, channel, recipients, .. } in broadcasts {
        add(&(sender, xyz(at), message, channel, recipients));
    }
    failures.iter().for_each(|Failure { place, message, .. }| add(&(place, message)));
    let map = &frame.map;
    for (y, layer) in (0..map.height()).flat_map(|y| [(y, 1), (y, 2)]) {
        for at in (0..map.width()).map(|x| Pos::new(x, y, layer)) {
            let (cell, steps) = (map.cell(at), Direction::ALL.map(|way| map.step(at, way)));
            let blocks = [Channel::SIGHT, Channel::PROJECTILE].map(|it| cell.blocks(it));
            add(&(cell.is_void(), blocks, steps.map(|to| to.map(|to| to.layer))));
        }
    }
    text
}
