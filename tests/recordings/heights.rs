//! Heights, and the rule that reads them, are in recordings.

use layersim::replay::diff;
use layersim::{Cell, Edit, Heights, Interest, Map, Pos, Settings};
use serde_json::{Value, json};

use crate::support::*;

/// One tick on a map of two cells, after `edit`.
fn recorded(alter: impl Fn(&mut Map), edit: Option<Edit>) -> Vec<u8> {
    let (mut map, file) = (Map::open(2, 1).unwrap(), Memory::default());
    alter(&mut map);
    let mut recorder = options(false, 9).write_to(file.clone()).unwrap();
    let mut interest = Interest::new(map);
    interest.insert(1, Pos::new(0, 0, 1), Settings::new(3)).unwrap();
    for (tick, edit) in (0..).zip([None, edit]) {
        edit.into_iter().for_each(|edit| interest.edit(edit).unwrap());
        interest.update().unwrap();
        recorder.record(tick, &interest).unwrap();
    }
    recorder.finish().unwrap();
    file.bytes()
}

#[test]
fn diff_names_the_heights_that_differ() {
    let (at, heights) = (Pos::new(1, 0, 1), Heights::default().with_floor(7).with_depth(0));
    let mound = Edit::Heights { at, heights };
    let cells = json!([
        { "at": [1, 0, 1], "floor": null, "raise": 0, "depth": null, "height": null },
        { "at": [1, 0, 1], "floor": 7, "raise": 0, "depth": 0, "height": null },
    ]);
    let scales =
        |storey, eye| json!([{ "storey": 30, "eye": 16 }, { "storey": storey, "eye": eye }]);
    let plain = recorded(|_| {}, None);
    for (other, tick, expected) in [
        (recorded(|map| map.edit(mound).unwrap(), None), 0, cells.clone()),
        (recorded(|_| {}, Some(mound)), 1, cells),
        (recorded(|map| map.set_storey(40), None), 0, scales(40, 16)),
        (recorded(|map| map.set_eye(3).unwrap(), None), 0, scales(30, 3)),
    ] {
        for (first, second, sides) in [(&plain, &other, [0, 1]), (&other, &plain, [1, 0])] {
            let comparison = diff(open(first).unwrap(), open(second).unwrap()).unwrap();
            let found = comparison.difference().unwrap();
            let values = found.values().map(|it| serde_json::from_str::<Value>(&it).unwrap());
            assert_eq!((found.tick(), found.field()), (tick, "map"));
            assert_eq!(values, sides.map(|side| expected[side].clone()));
        }
    }
}

#[test]
fn a_map_whose_last_cell_of_a_layer_is_gone_comes_back() {
    let at = Pos::new(1, 0, 2);
    let fallen = |map: &mut Map| {
        [Cell::FLOOR, Cell::VOID].into_iter().for_each(|it| map.fill(at, 1, 1, it).unwrap());
    };
    assert_eq!(read_whole(&recorded(fallen, None))[1].map, Map::open(2, 1).unwrap());
}

#[test]
fn a_run_under_ray_replays_verifies_and_resumes() {
    let text = EVERYTHING.replace("[map]", "[sight]\ncross_layer = 'ray'\n[map]");
    assert_ne!(text, EVERYTHING);
    for compact in [false, true] {
        let (file, truth) = record(&text, options(compact, 10));
        assert_eq!(read_whole(&file), truth);
        let folder = Folder::with("");
        folder.write("r", file);
        folder.run("replay r --verify --from 25").exits(0);
        let hash = format!("{:016x}", truth.last().unwrap().hash);
        assert_eq!(folder.run("run --resume r --from 33 --json").json()["hash"], hash);
    }
}

#[test]
fn a_run_on_a_mesh_needs_the_mesh_no_more() {
    let text = "ticks = 12\nmap.file = 'slope.obj'\nspawn = [{ name = 'a', count = 6, behavior = 'wander' }]";
    let folder = Folder::with(text);
    folder.write("slope.obj", SLOPE);
    let map = layersim::import::load(folder.path("slope.obj")).unwrap().map;
    let trace = folder.run("run s.toml --record full --trace -").exits(0).out;
    folder.run("run s.toml --record compact --compact").exits(0);
    std::fs::remove_file(folder.path("slope.obj")).unwrap();
    for file in ["full", "compact"] {
        assert_eq!(read_whole(&folder.read(file))[12].map, map);
        assert_eq!(folder.run(&format!("replay {file} --verify --trace -")).exits(0).out, trace);
    }

    folder.write(
        "slope.obj",
        SLOPE.replace("v -3", "v -103").replace("v 1", "v -99").replace("v 4", "v -96"),
    );
    let found = folder.run("diff full s.toml --json").exits(1).json();
    let west = |side: usize| found["values"][side]["world"]["origin"][0].as_f64().unwrap();
    assert_eq!(west(0) - west(1), 100.0, "{found}");
}
