//! LDtk projects.

use std::collections::BTreeMap;
use std::fs;

use layersim::import::{self, InputError, LoadedMap};
use layersim::{Cell, Pos};
use serde_json::{Value, json};

use crate::common::{
    Folder, assert_refused, in_repository, load, picture, positions, warning_kinds,
};

fn layer(name: &str, kind: &str, grid: u32, more: Value) -> Value {
    let usual = json!({ "__identifier": name, "__type": kind, "__gridSize": grid, "__cWid": 0, "__cHei": 0 });
    with(usual, more)
}

fn with(mut object: Value, more: Value) -> Value {
    object.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    object
}

/// A digit a value, with `/` between rows.
fn values(name: &str, grid: u32, rows: &str) -> Value {
    let list: Vec<_> = rows.chars().filter_map(|digit| digit.to_digit(10)).collect();
    let height = rows.split('/').count();
    let more = json!({ "__cWid": list.len() / height, "__cHei": height, "intGridCsv": list });
    layer(name, "IntGrid", grid, more)
}

/// Its area is in cells of 8 pixels.
fn level(name: &str, [x, y, width, height]: [i32; 4], layers: &[Value]) -> Value {
    json!({
        "identifier": name, "worldX": 8 * x, "worldY": 8 * y, "pxWid": 8 * width, "pxHei": 8 * height,
        "layerInstances": layers,
    })
}

fn project(levels: &[Value]) -> Value {
    let named = |names: &[&str]| {
        Value::from_iter(
            names
                .iter()
                .zip(1..)
                .map(|(name, value)| json!({ "identifier": name, "value": value })),
        )
    };
    let kinds = json!([{ "value": 1 }, { "value": 2, "identifier": "brick", "groupUid": 7 }]);
    json!({
        "jsonVersion": "1.5.3", "worldLayout": "Free", "levels": levels,
        "defs": {
            "layers": [
                { "identifier": "Ground", "intGridValues": named(&["StoneWall", "Water", "grass", "walkable"]) },
                { "identifier": "Colliders", "intGridValues": named(&["dirt", "ladder", "water"]) },
                { "identifier": "Kinds", "intGridValues": kinds, "intGridValuesGroups": [{ "uid": 7, "identifier": "solids" }] },
                { "identifier": "Things" }, { "identifier": "Collision_art" },
            ],
            "entities": [
                { "identifier": "Crate", "width": 8, "height": 8, "tags": ["obstacle"] },
                { "identifier": "Hero", "width": 8, "height": 16, "pivotX": 0.5, "pivotY": 1 },
            ],
            "tilesets": [{ "uid": 3, "enumTags": [{ "enumValueId": "Solid", "tileIds": [5] }] }],
        },
    })
}

fn one_level(size: [i32; 2], layers: &[Value]) -> Value {
    project(&[level("One", [0, 0, size[0], size[1]], layers)])
}

fn read(project: &Value, settings: &str) -> Result<LoadedMap, InputError> {
    let folder = Folder::new();
    folder.write("world.ldtk", project.to_string());
    folder.load("map.toml", format!("map.file = 'world.ldtk'\n[map.ldtk]\n{settings}"))
}

#[track_caller]
fn assert_gives(project: &Value, settings: &str, cells: &str, warnings: &[&str]) -> LoadedMap {
    let loaded = read(project, settings).unwrap();
    assert_eq!((&*picture(&loaded.map, 1), &*warning_kinds(&loaded)), (cells, warnings));
    loaded
}

#[test]
fn names_of_values_groups_and_layers_make_walls_and_water() {
    let of = |layers: &[Value]| one_level([4, 1], layers);
    assert_gives(&of(&[values("Ground", 8, "0123")]), "", ".#~.", &[]);
    assert_gives(&of(&[values("Kinds", 8, "0120")]), "", "..#.", &[]);
    assert_gives(&of(&[values("Colliders", 8, "0130")]), "", ".#~.", &[]);
    // Water in a higher layer takes no wall away, as a setting does.
    let both = of(&[values("Ground", 8, "2230"), values("Colliders", 8, "0111")]);
    assert_gives(&both, "", "~###", &[]);
    assert_gives(&both, "cells.grass = 'door'", "~#+#", &[]);
    assert_gives(&both, "dismiss = ['colliders']", "~~..", &[]);
    assert_gives(&both, "cells = { 'Ground/2' = 'bush', Colliders = 'window' }", "**==", &[]);
    assert_refused(read(&both, "cells.grasss = 'bush'"), "did you mean `grass`?");
}

#[test]
fn values_that_may_be_misread_are_warned_of() {
    let mixed = one_level([3, 1], &[values("Colliders", 8, "012")]);
    assert_gives(&mixed, "", ".##", &["mixed-walls"]);
    assert_gives(&mixed, "cells = { dirt = 'wall', ladder = 'floor' }", ".#.", &[]);
    let unnamed = one_level([2, 1], &[values("Kinds", 8, "01")]);
    let warning = assert_gives(&unnamed, "", "..", &["no-walls"]).warnings[0].to_string();
    assert!(warning.contains("`cells = { \"Kinds/1\" = \"wall\" }`"), "{warning}");
    assert_gives(&unnamed, "cells = { \"Kinds/1\" = \"wall\" }", ".#", &[]);
    let paths = one_level([3, 1], &[values("Ground", 8, "041")]);
    assert_gives(&paths, "", "..#", &["unused-collision"]);
    assert_gives(&paths, "empty = 'wall'", "#.#", &[]);
}

#[test]
fn entities_tiles_and_tags_that_look_like_walls_are_never_dropped_in_silence() {
    let tiles = |id| json!({ "__tilesetDefUid": 3, "gridTiles": [{ "px": [0, 0], "t": id }, { "px": [8, 0], "t": id }] });
    let crates =
        json!({ "entityInstances": [{ "__identifier": "Crate", "px": [0, 0], "width": 16 }] });
    for (name, things) in [
        ("obstacle", layer("Things", "Entities", 8, crates)),
        ("Solid", layer("Things", "Tiles", 8, tiles(5))),
        ("Solid", layer("Things", "AutoLayer", 8, tiles(5))),
        ("Collision_art", layer("Collision_art", "Tiles", 8, tiles(1))),
    ] {
        let over = |walls| one_level([3, 1], &[things.clone(), values("Ground", 8, walls)]);
        let warning =
            assert_gives(&over("100"), "", "#..", &["unused-collision"]).warnings[0].to_string();
        assert!(warning.contains(&format!("`{name}`")) && warning.contains("2 cells, 1 of them"));
        assert_gives(&over("100"), &format!("cells.{name} = 'wall'"), "##.", &[]);
        assert_gives(&over("100"), &format!("dismiss = ['{name}']"), "#..", &[]);
        assert_gives(&over("110"), "", "##.", &[]);
    }
}

#[test]
fn levels_lie_where_the_world_has_them_and_depths_are_layers() {
    let hero = json!({ "entityInstances": [{ "__identifier": "Hero", "px": [12, 16] }] });
    let heroes = layer("Things", "Entities", 8, hero);
    let world = project(&[
        level("West", [-2, -1, 2, 2], &[heroes.clone(), values("Ground", 8, "10/00")]),
        level("East", [1, 0, 2, 1], &[values("Ground", 8, "21")]),
        with(level("Roof", [-1, -1, 2, 2], &[heroes]), json!({ "worldDepth": 1 })),
    ]);
    let loaded = assert_gives(&world, "", "#.___/.._~#", &[]);
    assert_eq!(picture(&loaded.map, 2), "_..__/_..__");
    let places = loaded
        .places
        .iter()
        .map(|(name, it)| format!("{name} {} {}x{}", it.at, it.width, it.height));
    assert_eq!(
        Vec::from_iter(places).join("; "),
        "East [3, 1, 1] 2x1; Hero [1, 0, 1] 1x2; Hero#2 [2, 0, 2] 1x2; Roof [1, 0, 2] 2x2; West [0, 0, 1] 2x2"
    );
    assert_gives(&world, "levels = ['east']", "~#", &[]);
    assert_refused(read(&world, "levels = ['West', 'Eats']"), "did you mean `East`?");
}

#[test]
fn levels_without_a_place_of_their_own_say_how_to_choose() {
    let of = |name, rows| level(name, [0, 0, 2, 1], &[values("Ground", 8, rows)]);
    let overlapping = project(&[of("A", "10"), of("B", "21")]);
    assert_refused(read(&overlapping, ""), "`levels = [\"A\"]`");
    assert_gives(&overlapping, "levels = ['B']", "~#", &[]);
    for (layout, cells) in [("LinearHorizontal", "#._~#"), ("LinearVertical", "#./__/~#")] {
        let linear = with(overlapping.clone(), json!({ "worldLayout": layout }));
        assert_gives(&linear, "", cells, &["unplaced-levels"]);
        assert_gives(&linear, "levels = ['A', 'B']", cells, &[]);
    }
    let world =
        |name, level| json!({ "identifier": name, "worldLayout": "GridVania", "levels": [level] });
    let worlds = [world("Day", of("A", "10")), world("Night", of("B", "21"))];
    let worlds = with(project(&[]), json!({ "worldLayout": null, "worlds": worlds }));
    assert_gives(&worlds, "", "#.", &["several-worlds"]);
    assert_gives(&worlds, "world = 'Night'", "~#", &[]);
    assert_gives(&worlds, "levels = ['B']", "~#", &[]);
    assert_refused(read(&worlds, "world = 'Dusk'"), "no world named `Dusk`");
}

#[test]
fn a_layer_entry_can_stack_levels_as_floors() {
    let of = |name, rows| level(name, [0, 0, 2, 1], &[values("Ground", 8, rows)]);
    let folder = Folder::new();
    folder.write("w.ldtk", project(&[of("A", "13"), of("B", "32")]).to_string());
    let text = "[map]\nldtk.cells.grass = 'bush'\nlayers = [\n\
                { file = 'w.ldtk', ldtk.levels = ['A'] }, { file = 'w.ldtk', ldtk.levels = ['B'] }]";
    let map = folder.load("m.toml", text).unwrap().map;
    assert_eq!([picture(&map, 1), picture(&map, 2)], ["#*", "*~"]);
    assert_refused(
        load("m.toml", "map.layers = [{ rows = '.', ldtk = {} }]"),
        "not an LDtk project",
    );
    assert_eq!(
        warning_kinds(&load("m.toml", "map = { size = 1, ldtk = {} }").unwrap()),
        ["unused-keys"]
    );
}

#[test]
fn unlike_grids_and_offsets_share_the_finest_grid_that_makes_cells() {
    let shifted =
        with(values("Ground", 16, "20"), json!({ "__pxTotalOffsetX": 8, "pxOffsetX": 0 }));
    let world =
        one_level([4, 2], &[values("Colliders", 8, "0000/1000"), shifted, values("Art", 2, "0")]);
    assert_gives(&world, "", ".~~./#~~.", &[]);
    assert_gives(&world, "grid = 16", "#~", &[]);
    assert_gives(&world, "dismiss = ['Colliders']", ".~", &[]);
    // Only a part of the last column is in the level.
    let ragged =
        with(level("One", [0, 0, 0, 1], &[values("Ground", 8, "001")]), json!({ "pxWid": 18 }));
    assert_gives(&project(&[ragged]), "", "..#", &[]);
}

#[test]
fn old_versions_list_their_values_from_zero_and_have_no_positions() {
    let sparse = json!({ "__cWid": 3, "__cHei": 1, "pxOffsetX": 8, "intGrid": [{ "coordId": 0, "v": 0 }, { "coordId": 1, "v": 1 }] });
    let old = json!({
        "jsonVersion": "0.5.0",
        "defs": { "layers": [{ "identifier": "Main", "intGridValues": [{ "identifier": "walls" }, { "identifier": "water" }] }] },
        "levels": [{ "identifier": "One", "pxWid": 24, "pxHei": 8, "layerInstances": [layer("Main", "IntGrid", 8, sparse)] }],
    });
    assert_eq!(picture(&load("old.json", old.to_string()).unwrap().map, 1), ".#~");
}

#[test]
fn levels_may_have_files_of_their_own() {
    let whole = level("One", [0, 0, 2, 1], &[values("Ground", 8, "12")]);
    let stub =
        with(whole.clone(), json!({ "layerInstances": null, "externalRelPath": "w\\One.ldtkl" }));
    let (folder, text) = (Folder::new(), project(&[stub]).to_string());
    assert_refused(folder.load("w.ldtk", &text), "the level `One`: cannot read");
    assert_refused(folder.load("w/One.ldtkl", whole.to_string()), "`levels = [\"One\"]`");
    assert_eq!(picture(&folder.load("w.ldtk", &text).unwrap().map, 1), "#~");
    assert_eq!(folder.run("save w.ldtk --output w/One.ldtkl").code, Some(2));
}

#[test]
fn the_shipped_project_is_read_however_it_was_saved() {
    let text = fs::read_to_string(in_repository("scenarios/maps/dungeon.ldtk")).unwrap();
    let wide = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (name, bytes) in [
        ("d.ldtk", text.replace('\n', "\r\n").into_bytes()),
        ("D.LDTK", wide),
        ("d", text.into_bytes()),
    ] {
        let loaded = load(name, bytes).unwrap();
        assert_eq!(picture(&loaded.map, 1), "############/#....##.~~.#/#..........#/############");
        assert_eq!(loaded.places.get("Start").unwrap().at, Pos::new(1, 1, 1));
    }
}

#[test]
fn bad_projects_are_refused_by_their_cause() {
    let sound = one_level([2, 1], &[values("Ground", 8, "10")]).to_string();
    for (from, to, cause) in [
        ("[1,0]", "[1]", "the layer `Ground` of `One`: it is 2x1, but has 1 values"),
        ("[1,0]", "[1,-3]", "-3"),
        ("\"intGridCsv\"", "\"other\"", "no `intGridCsv`"),
        ("\"__gridSize\":8", "\"__gridSize\":0", "nonzero"),
        ("\"pxWid\":16", "\"pxWid\":4000000000", "16384"),
        ("\"defs\"", "\"other\"", "missing field `defs`"),
        ("\"levels\":[", "\"other\":[", "no level"),
        ("[1,0]", "[1,0,]", "not sound JSON"),
    ] {
        assert_refused(load("w.ldtk", sound.replace(from, to)), cause);
    }
    assert_refused(load("w.ldtk", &sound[..90]), "cut short");
    let deep = with(level("Deep", [0, 0, 1, 1], &[]), json!({ "worldDepth": -300 }));
    assert_refused(read(&project(&[level("Top", [0, 0, 1, 1], &[]), deep]), ""), "255 layers");
}

#[test]
#[ignore = "needs ../shared"]
fn public_projects_have_their_values_and_entities() {
    let folder = in_repository("../shared/data/ldtk");
    let expected: BTreeMap<String, Vec<Value>> =
        serde_json::from_slice(&fs::read(folder.join("expected.json")).unwrap()).unwrap();
    assert_eq!(expected.len(), 8);
    for (file, levels) in expected {
        let (path, whole) = (folder.join(&file), import::load(folder.join(&file)).unwrap());
        let first_world = levels.iter().filter(|level| level["world"] == levels[0]["world"]);
        let least = |key: &str| {
            first_world.clone().filter_map(|it| it.pointer(key)?.as_i64()).min().unwrap()
        };
        let entries = |object: &Value| object.as_object().unwrap().clone();
        let mut entities = BTreeMap::<String, u64>::new();
        for level in first_world.clone() {
            let place = whole.places.get(level["level"].as_str().unwrap()).unwrap();
            assert_eq!(i64::from(place.at.layer) - 1 + least("/depth"), level["depth"], "{file}");
            let side = level["px"][1].as_f64().unwrap() / f64::from(place.height);
            for (axis, cell) in [place.at.x, place.at.y].into_iter().enumerate() {
                let pixel =
                    level["world_xy"][axis].as_i64().unwrap() - least(&format!("/world_xy/{axis}"));
                let is_there = (pixel as f64 / side - f64::from(cell)).abs() <= 0.5;
                assert!(is_there || level["world_xy"] == json!([-1, -1]), "{file} {level}");
            }
            for (name, count) in entries(&level["entities"]) {
                *entities.entry(name).or_default() += count.as_u64().unwrap();
            }
        }
        for (name, count) in entities {
            let found = whole.places.iter().filter(|(own, _)| own.split('#').next() == Some(&name));
            assert_eq!(found.count() as u64, count, "{file} {name}");
        }
        for (level, layers) in
            levels.iter().map(|level| (&level["level"], entries(&level["intgrid"])))
        {
            for (layer, about) in &layers {
                for (value, count) in entries(&about["counts"]).into_iter().filter(|it| it.0 != "0")
                {
                    let text = format!(
                        "map.file = '{}'\n[map.ldtk]\nlevels = [{level}]\ngrid = {}\n\
                         cells.'{layer}/{value}' = 'bush'\ndismiss = {:?}",
                        path.display(),
                        about["grid"],
                        Vec::from_iter(layers.keys()),
                    );
                    let map = import::from_toml(&text).unwrap().map;
                    assert_eq!(json!([map.width(), map.height()]), about["cells"], "{text}");
                    assert_eq!(
                        positions(&map).filter(|&at| map.cell(at) == Cell::BUSH).count(),
                        count,
                        "{text}"
                    );
                }
            }
        }
    }
}
