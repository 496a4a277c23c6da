//! A saved map is the map that was saved, wherever a map goes, or else a clear error.

use std::path::{Path, PathBuf};

use layersim::saved::{self, SavedMapError};
use layersim::{Cell, Edit, Heights, Map, Pos, import};
use serde_json::json;

use crate::support::*;

const YARD: &str = r#"
[map]
diagonal = true
ramps = [{ from = [0, 0], to = [1, 0, 2] }]
links = [{ at = [3, 1], east = 0, one_way = true }]
places = { gate = [0, 1], pond = { area = [2, 0, 3, 2] } }
layers = [{ rows = "..~+.\n....." }, { rows = " ." }]

[channels.smell]
cross_layer = "isolated"
"#;

fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn saved_yard() -> Folder {
    let folder = Folder::with(YARD);
    folder.run("save s.toml --output yard.lsm").exits(0);
    folder
}

#[track_caller]
fn assert_comes_back(path: &Path) {
    let folder = Folder::with("");
    let ran = Ran::from(folder.command("save --json -o m").arg(path).output().unwrap()).exits(0);
    let [before, after] = [path, &folder.path("m")].map(|it| import::load(it).unwrap());
    assert!(before.map == after.map && before.places == after.places, "{}", path.display());
    assert!(saved::read(&folder.read("m")).unwrap() == before.map);
    let (bytes, width, height) = (folder.read("m").len(), before.map.width(), before.map.height());
    assert_eq!(
        ran.json(),
        json!({ "output": "m", "bytes": bytes, "width": width, "height": height })
    );
}

#[test]
fn each_kind_of_map_comes_back() {
    let folder = Folder::with(YARD);
    folder.write("rows.txt", "<.#\n*=~");
    folder.write("moving.map", "type octile\nheight 1\nwidth 3\nmap\n.@W\n");
    folder.write("city.toml", "map.generate = { kind = 'city', size = [200, 140] }");
    folder.write("tower.toml", "map.generate = { kind = 'tower', floors = 3 }");
    folder.write("open.toml", "map.size = [1000, 129]");
    folder.write("slope.obj", SLOPE);
    folder.names().iter().for_each(|name| assert_comes_back(&folder.path(name)));
    assert_comes_back(&in_project("scenarios/maps/bridge.tmx"));
}

#[test]
#[ignore = "slow in a debug build"]
fn every_shipped_map_comes_back() {
    for entry in in_project("scenarios").read_dir().unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|it| it == "toml") {
            assert_comes_back(&path);
        }
    }
}

#[test]
fn random_cells_and_heights_come_back() {
    for seed in 0..8 {
        let mut dice = Dice(seed);
        let [width, height] = [150, 40].map(|limit| 1 + dice.below(limit));
        let mut map = Map::new(width as u16, height as u16).unwrap();
        for _ in 0..600 {
            let [x, y, layer, kind] = [width, height, 3, 4].map(|limit| dice.below(limit));
            let at = Pos::new(x as u16, y as u16, [1, 2, 255][layer]);
            let cell = [Cell::VOID, Cell::FLOOR, Cell::DOOR, Cell::STAIRS_DOWN][kind];
            map.edit(Edit::Cell { at, cell }).unwrap();
            if !cell.is_void() {
                map.edit(Edit::Heights { at, heights: dice.heights() }).unwrap();
            }
        }
        assert!(saved::read(&saved::write(&map)).unwrap() == map, "seed {seed}");
    }
}

#[test]
fn a_floor_for_each_cell_of_a_hill_takes_under_three_bits() {
    let mut map = Map::open(128, 128).unwrap();
    for at in (0..128).flat_map(|y| (0..128).map(move |x| Pos::new(x, y, 1))) {
        let floor = 30_000 + (u32::from(at.x).pow(2) + u32::from(at.x) * u32::from(at.y)) / 97;
        map.edit(Edit::Heights { at, heights: Heights::default().with_floor(floor as u16) })
            .unwrap();
    }
    let bits = saved::write(&map).len() * 8;
    assert!(bits < 3 * 128 * 128, "{bits}");
}

#[test]
fn commands_say_the_same_of_it_as_of_its_source() {
    let folder = saved_yard();
    folder.write("unnamed", folder.read("yard.lsm"));
    for command in [
        "path MAP --from gate --to pond --json",
        "line MAP --from 0,0 --to 1,0,2 --channel smell --json",
        "render MAP",
    ] {
        let [source, named, unnamed] = ["s.toml", "yard.lsm", "unnamed"]
            .map(|map| folder.run(&command.replace("MAP", map)).exits(0).out.replace(map, ""));
        assert_eq!([&named, &unnamed], [&source; 2], "{command}");
    }
    let [source, saved] =
        ["s.toml", "yard.lsm"].map(|map| folder.run(&format!("check {map} --json")).json());
    assert_eq!((&saved["layers"], &saved["warnings"]), (&source["layers"], &source["warnings"]));
    folder.run("save yard.lsm --output again.lsm").exits(0);
    assert_eq!(folder.read("again.lsm"), folder.read("yard.lsm"));
    let piped = folder.command("save s.toml --output -").output().unwrap().stdout;
    assert_eq!(piped, folder.read("yard.lsm"));
    folder.run("save yard.lsm --output ./yard.lsm").exits(2).says("would overwrite");
    folder.run("run yard.lsm").exits(2).says("is not a scenario");
    folder.run("replay yard.lsm").exits(2).says("it is a saved map");
}

#[test]
fn a_scenario_draws_over_it_as_over_its_source() {
    let folder = saved_yard();
    let scenario = "ticks = 9\nspawn = [{ name = 'a', count = 4, area = 'pond', behavior = 'wander' }]\n\
                    [map]\nfile = 'BASE'\nramps = [{ from = [1, 0, 2], to = [2, 0, 3] }]\n\
                    layers = [{ rows = '  .*' }]\n";
    folder.write("a.toml", scenario.replace("BASE", "s.toml"));
    folder.write("b.toml", scenario.replace("BASE", "yard.lsm"));
    assert_eq!(folder.run("diff a.toml b.toml --json").exits(0).json()["equal_ticks"], 10);
    folder.write("c.toml", "map.layers = [{ file = 'yard.lsm' }]");
    folder.run("check c.toml").exits(2).says("cannot be a layer");
}

#[test]
fn each_fault_has_its_own_message() {
    let folder = saved_yard();
    let file = folder.read("yard.lsm");
    for length in 0..file.len() {
        assert_eq!(saved::read(&file[..length]), Err(SavedMapError::Cut(length as u64)));
        let mut flipped = file.clone();
        flipped[length] ^= 1 << (length % 8);
        let error = saved::read(&flipped).unwrap_err();
        assert!(length < 8 || matches!(error, SavedMapError::Damaged(_)), "{length}: {error}");
    }
    let mut newer = [&file[..8], &[2, 0, 0, 0]].concat();
    newer.extend(crc32fast::hash(&newer).to_le_bytes());
    let line_by_line = file.split(|&byte| byte == b'\n').collect::<Vec<_>>();
    for (bytes, words) in [
        (file[..50].to_vec(), "cut short after 50 bytes"),
        ([&file[..50], &[!file[50]], &file[51..]].concat(), "damaged: a checksum is wrong"),
        ([&file[..], b"\n"].concat(), "other bytes follow its end"),
        (newer, "saved by a newer layersim: it has format version 2"),
        (file.iter().copied().filter(|&byte| byte != b'\r').collect(), "copied as text"),
        (line_by_line.join(&b"\r\n"[..]), "copied as text"),
        (String::from_utf8_lossy(&file).as_bytes().into(), "copied as text"),
        (YARD.into(), "not a saved map"),
    ] {
        folder.write("bad.lsm", bytes);
        folder.run("check bad.lsm").exits(2).says(words).says("bad.lsm");
    }
}
