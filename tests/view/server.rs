//! The recording of a game server that the browser tests open. They have only the program, which
//! cannot make one, so it is a stored file. Set `REWRITE_SERVER_RECORDING` to write it again.

use layersim::record::Recorder;
use layersim::{Cell, Edit, Interest, Map, Pos, Settings};

use crate::support::Folder;

const STORED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/view/browser/server.lsr");

/// It has ticks and ids past 2^53, entities with no name, and ids that are used again.
fn record(path: &std::path::Path) {
    let mut world = Interest::new(Map::open(9, 3).unwrap());
    let mut recorder = Recorder::builder().lossless(true).create(path).unwrap();
    for turn in 0..12_u16 {
        let id = u64::MAX - u64::from(turn * 3 % 5);
        if world.handle(id).is_some() {
            world.remove(id).unwrap();
        }
        if turn != 6 {
            world.insert(id, Pos::new(turn * 4 % 9, turn % 3, 1), Settings::new(4)).unwrap();
        }
        if turn == 8 {
            world.edit(Edit::Cell { at: Pos::new(4, 1, 2), cell: Cell::FLOOR }).unwrap();
        }
        world.update().unwrap();
        recorder.record((1 << 60) + u64::from(turn), &world).unwrap();
    }
    recorder.finish().unwrap();
}

#[test]
fn the_stored_recording_is_the_one_described_here_and_can_be_drawn() {
    let folder = Folder::new();
    record(&folder.path("fresh.lsr"));
    if std::env::var_os("REWRITE_SERVER_RECORDING").is_some() {
        std::fs::write(STORED, folder.read("fresh.lsr")).unwrap();
    }
    folder.write("stored.lsr", std::fs::read(STORED).unwrap());
    folder.succeed("diff stored.lsr fresh.lsr");
    let text = folder.succeed("render stored.lsr --watch 18446744073709551615");
    assert!(
        text.contains("tick 1152921504606846976: #18446744073709551615 at [0, 0, 1]"),
        "{text}"
    );
}
