//! `--verify` and `diff` name the first tick, entity and field that differ, with both values.

use layersim::replay::{diff, verify};
use serde_json::{Value, json};

use crate::support::*;
use crate::{bytes, plain_reader};

fn essence(found: &Value) -> Value {
    json!([found["tick"], found["entity"], found["field"], found["values"]])
}

#[test]
fn an_altered_move_is_caught_at_its_tick_and_entity() {
    for compact in [false, true] {
        let (file, truth) = record(&wanderers(6, 20), options(compact, 8));
        let frames = plain_reader::read(&file);
        for (tick, id) in [(1, 1), (5, 4), (13, 6), (20, 3)] {
            let (&slot, _) = frames[tick].entities.iter().find(|(_, it)| it.id == id).unwrap();
            let (block, moves) = frames[tick].moves_at.unwrap();
            let mut blocks = bytes::split(&file);
            // A wanderer on open ground always steps. This one is made to stand still.
            let (byte, shift) = (&mut blocks[block].values[moves + slot / 2], slot % 2 * 4);
            *byte = *byte & !(15 << shift) | 4 << shift;
            let folder = Folder::with("");
            folder.write("sound", &file);
            folder.write("altered", bytes::join(&blocks));

            let at = |tick: usize| truth[tick].entities[id as usize - 1].position;
            let values = [at(tick - 1), at(tick)].map(|at| (at.x, at.y, at.layer));
            let expected = json!([tick, id, "pos", values]);
            let verified = folder.run("replay altered --verify --json").exits(1);
            assert_eq!(essence(&verified.json()["difference"]), expected);
            verified.says(&format!("tick {tick}, entity {id} (walker), field `pos`"));
            assert_eq!(essence(&folder.run("diff altered sound --json").exits(1).json()), expected);
            folder.run("replay altered").exits(3).says(&format!("{tick} "));
        }
    }
}

#[test]
fn an_altered_event_is_caught_though_no_hash_covers_it() {
    let mut blocks = bytes::split(&record(EVERYTHING, options(true, 100)).0);
    let place = |values: &[u8]| values.windows(8).position(|it| it == b"look out");
    let (at, block) = blocks[1..].iter_mut().find_map(|it| Some((place(&it.values)?, it))).unwrap();
    block.values[at] = b'b';
    let comparison = verify(open(&bytes::join(&blocks)).unwrap(), |it| it).unwrap();
    let found = comparison.difference().unwrap();
    assert_eq!((found.tick(), found.field(), comparison.frames()), (6, "broadcasts", 6));
    let [recorded, simulated] = found.values();
    assert!(recorded.contains("book out") && simulated.contains("look out"));
}

#[test]
fn each_kind_of_difference_is_named_with_both_values() {
    let door = |cell, blocks: &[&str]| json!({ "at": [0, 1, 1], "cell": cell, "blocks": blocks });
    let event = |text: &str| ("event = [", format!("event = [{{ tick = 6, {text} }}, "));
    for ((old, new), expected) in [
        (event("set = { who = 'b', range = 6 }"), json!([6, 2, "range", [5, 6]])),
        (event("set = { who = 'a', cap = 3 }"), json!([6, 1, "cap", [null, 3]])),
        (event("despawn = 'c'"), json!([6, 3, "alive", [true, false]])),
        (
            event("terrain = { cell = 'water', at = [0, 1] }"),
            json!([6, null, "map", [door("floor", &[]), door("water", &[])]]),
        ),
        (("\"c\"", "'d'".into()), json!([3, 3, "name", ["c", "d"]])),
        (("tick = 2, close", "tick = 1, close".into()), json!([1, 1, "sees", [[2], []]])),
        (("ticks = 11", "ticks = 9".into()), json!([10, null, "tick", [10, null]])),
    ] {
        let folder = Folder::with(TINY);
        folder.write("other.toml", TINY.replace(old, &new));
        folder.run("run s.toml --record a").exits(0);
        folder.run("run other.toml --record b --compact").exits(0);
        for files in ["a b", "a other.toml", "s.toml other.toml"] {
            let found = folder.run(&format!("diff {files} --json")).exits(1).json();
            assert_eq!(essence(&found), expected, "{files}: {new}");
        }
    }
}

#[test]
fn one_run_is_equal_however_it_was_recorded() {
    let [full, compact] = [(false, 5), (true, 7)]
        .map(|(compact, every)| record(EVERYTHING, options(compact, every)).0);
    let comparison = diff(open(&full).unwrap(), open(&compact).unwrap()).unwrap();
    assert_eq!((comparison.difference(), comparison.frames()), (None, 49));

    let folder = Folder::with(EVERYTHING);
    folder.write("full", &full);
    folder.write("cut", &compact[..compact.len() * 3 / 4]);
    assert_eq!(folder.run("diff full s.toml --json").exits(0).json()["tick"], Value::Null);
    assert_eq!(folder.run("diff full cut --json").exits(3).json()["tick"], Value::Null);
    folder.run("diff full s.toml --seed 1").exits(1);
    folder.run("replay full --verify --seed 1").exits(1).says("on tick 0");
    folder.run("diff full cut --seed 1").exits(2).says("--seed cannot change");
}
