//! Tiled's maps side by side and over each other, and its layers as CSV.

use layersim::Pos;

use crate::common::{Folder, assert_refused, load, picture, warning_kinds};
use crate::tiled_files::*;

fn two_maps() -> Folder {
    let folder = Folder::new();
    let well = objects("<object name='well' x='5' y='5'/>");
    folder.write("m0_0.tmx", tmx(2, 1, &csv_layer("collision", "1,0")));
    folder.write("m1_1.tmx", tmx(2, 1, &(csv_layer("Colliders", "0,1") + &well)));
    folder
}

fn world(x: i32, y: i32) -> String {
    let second = format!(r#"{{ "fileName": "m1_1.tmx", "x": {x}, "y": {y} }}"#);
    format!(r#"{{ "type": "world", "maps": [{{ "fileName": "m0_0.tmx", "x": -20 }}, {second}] }}"#)
}

#[test]
fn a_world_puts_its_maps_side_by_side_from_a_list_or_a_pattern() {
    let pattern = r#"{ "patterns": [{ "regexp": "m(\\d+)_(\\d+)\\.tmx", "multiplierX": 20,
        "multiplierY": 10, "offsetX": -20 }] }"#;
    for text in [&world(0, 10), pattern] {
        let loaded = two_maps().load("w.world", text).unwrap();
        assert_eq!((picture(&loaded.map, 1), warning_kinds(&loaded)), ("#.__/__.#".into(), vec![]));
        assert_eq!(loaded.places.get("well").unwrap().at, Pos::new(2, 1, 1));
        assert_noted(&loaded, "shifted by [2, 0]");
    }
}

#[test]
fn a_setting_for_a_world_needs_its_layer_in_one_map_only() {
    let folder = two_maps();
    folder.write("w.world", world(0, 0));
    let read =
        |name| folder.load("m.toml", format!("map.file = 'w.world'\nmap.tiled.walls = ['{name}']"));
    assert_eq!(picture(&read("Colliders").unwrap().map, 1), "...#");
    assert_refused(read("Coliders"), "did you mean `Colliders`?");
}

#[test]
fn maps_that_do_not_fit_together_are_named() {
    let folder = two_maps();
    let kinds = |text| warning_kinds(&folder.load("w.world", text).unwrap()).join(",");
    assert_eq!([kinds(world(-10, 0)), kinds(world(3, 0))], ["maps-overlap", "map-off-grid"]);
    assert_refused(folder.load("w.world", world(9_000_000, 0)), "too far apart");
    assert_refused(folder.load("w.world", world(0, 0).replace("m1_1", "m1_2")), "cannot read");
    assert_refused(folder.load("w.world", world(0, 0).replace("m1_1.tmx", "w.world")), "itself");
    assert_refused(folder.load("w.world", "{}"), "the world has no maps");
    assert_refused(folder.load("w.world", r#"{ "patterns": [{ "regexp": "m" }] }"#), "two numbers");
    folder.write("m1_1.tmx", tmx(1, 1, "").replace("tilewidth='10'", "tilewidth='5'"));
    assert_refused(folder.load("w.world", world(0, 0)), "differ in tile size");
}

#[test]
fn an_infinite_map_grows_to_hold_the_walls_that_are_objects() {
    let wall = objects("<object type='collision' x='-20' width='40' height='10'/>");
    assert_eq!(ground(&infinite_tmx(&wall)), "####");
}

#[test]
fn infinite_floors_share_the_editors_grid_unless_their_entry_places_them() {
    let floor = |x: i32, gids: &str| {
        let chunk = format!("<chunk x='{x}' y='0' width='2' height='1'>{gids}</chunk>");
        infinite_tmx(&(tileset(&["solid=true"]) + &csv_layer("a", &chunk)))
    };
    let folder = Folder::new();
    folder.write("0.tmx", floor(-1, "2,1"));
    folder.write("1.tmx", floor(0, "1,2"));
    let pictures = |text: &str| {
        let map = folder.load("m.toml", text).unwrap().map;
        [1, 2].map(|layer| picture(&map, layer))
    };
    assert_eq!(pictures("map.layers = [{ file = '0.tmx' }, { file = '1.tmx' }]"), [".#_", "_#."]);
    assert_eq!(pictures("map = { file = '1.tmx', layers = [{ file = '0.tmx' }] }"), ["_#.", ".#_"]);
    let placed = "map.layers = [{ file = '0.tmx' }, { file = '1.tmx', at = [0, 0] }]";
    assert_eq!(pictures(placed), [".#", "#."]);
}

#[test]
fn layers_in_csv_on_one_floor_add_their_walls_together() {
    let folder = Folder::new();
    folder.write("houses.csv", "3,-1,-1");
    folder.write("fences.csv", "-1,-1,5");
    let settings = "map = { file = 'houses.csv', layers = [{ file = 'fences.csv', layer = 1 }] }";
    assert_eq!(picture(&folder.load("m.toml", settings).unwrap().map, 1), "#.#");
}

#[test]
fn every_tile_of_a_layer_in_csv_is_a_wall_unless_the_settings_say_otherwise() {
    for text in ["-1,0\n-2147483644,-1\n", "\u{feff}\"-1\";\"0\";\r\n\r\n 4 ; -1.0 ;\r\n;;"] {
        let loaded = load("m.csv", text).unwrap();
        assert_eq!((picture(&loaded.map, 1), warning_kinds(&loaded)), (".#/#.".into(), vec![]));
    }
    let folder = Folder::new();
    folder.write("m.csv", "-1,-2147483644,reed,7");
    let settings = "map = { file = 'm.csv', tiled.tiles = { 4 = 'water', reed = 'bush' } }";
    assert_eq!(picture(&folder.load("m.toml", settings).unwrap().map, 1), ".~*#");
    assert_eq!(warning_kinds(&load("m.csv", "0,1\n1,0").unwrap()), ["mixed-walls"]);
    assert_eq!(assert_refused(load("m.csv", "-1,0\n4\n"), "the row has 1 value").line(), Some(2));
    assert_refused(load("m.csv", "x,y\n1,2"), "`x` is not a tile id");
    assert_refused(load("m.csv", "1,,2"), "a tile id is missing");
    assert_refused(load("m.csv", "\n"), "the file is empty");
}
