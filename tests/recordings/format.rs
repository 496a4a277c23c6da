//! The bytes are as documented, and files of every version still open.

use layersim::record::RecordError;

use crate::support::*;
use crate::{bytes, plain_reader};

#[test]
fn a_reader_written_from_the_documentation_reads_the_same() {
    for (text, every) in [(EVERYTHING, 7), (&wanderers(300, 3), 2)] {
        let (file, truth) = record(text, options(false, every));
        let frames = plain_reader::read(&file);
        assert_eq!(frames.len(), truth.len());
        let mut hash = 0;
        for (frame, expected) in frames.into_iter().zip(truth) {
            hash = plain_reader::hash(hash, &frame);
            assert_eq!(frame.hash, hash);
            assert_eq!((frame.tick, frame.hash), (expected.tick, expected.hash));
            let mut entities: Vec<_> = frame.entities.into_values().collect();
            entities.sort_by_key(|entity| entity.id);
            let expected = expected.entities.into_iter().map(|it| plain_reader::Entity {
                id: it.id,
                name: it.name,
                position: [it.position.x.into(), it.position.y.into(), it.position.layer.into()],
                lists: it.lists.map(FromIterator::from_iter),
            });
            assert_eq!(entities, expected.collect::<Vec<_>>(), "tick {}", frame.tick);
        }
    }
}

/// A recording of `TINY` with one byte of its header set to 9.
fn with_version(compact: bool, place: impl Fn(&[u8]) -> usize) -> Vec<u8> {
    let mut blocks = bytes::split(&record(TINY, options(compact, 4)).0);
    let at = place(&blocks[0].values);
    assert!((1..=2).contains(&std::mem::replace(&mut blocks[0].values[at], 9)));
    bytes::join(&blocks)
}

#[test]
fn newer_sight_rules_matter_only_where_sets_are_derived() {
    let after_the_writer = |header: &[u8]| usize::from(header[0]) + 1;
    let error = open(&with_version(true, after_the_writer)).unwrap_err();
    assert!(matches!(error, RecordError::NewerSightRules { version: 9, .. }), "{error}");
    let folder = Folder::with("");
    folder.write("r", with_version(false, after_the_writer));
    folder.run("replay r").exits(0);
    folder.run("why r --tick 1 --watcher a --target b").exits(2).says("version 9 of the sight");
}

#[test]
fn another_version_of_the_behaviors_replays_but_is_not_simulated() {
    // The version stands before the scenario's length, which takes three bytes.
    let before_the_scenario =
        |header: &[u8]| header.windows(10).position(|it| it == b"{\"version\"").unwrap() - 4;
    for compact in [false, true] {
        let folder = Folder::with(TINY);
        folder.write("r", with_version(compact, before_the_scenario));
        let trace = folder.run("run s.toml --trace -").out;
        assert_eq!(folder.run("replay r --trace -").exits(0).out, trace);
        folder.run("why r --tick 1 --watcher a --target b").exits(0);
        folder.run("replay r --verify").exits(2).says("version 9 of the behaviors");
        folder.run("run --resume r --from 3").exits(2).says("version 9 of the behaviors");
    }
}
