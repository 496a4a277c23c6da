//! Real maps from `../shared/data` give the values that are listed with them.

use std::fs;
use std::path::PathBuf;

use layersim::import::{self, LoadedMap, from_toml};
use layersim::{Channel, Direction, Map, Pos};
use serde_json::{Value, json};

use crate::common::{Folder, assert_refused, in_repository, positions, route, warning_kinds};

fn data(path: &str) -> PathBuf {
    in_repository("../shared/data").join(path)
}

fn game(path: &str, more: &str) -> LoadedMap {
    from_toml(&format!("[map]\nfile = {:?}\n{more}", data(&format!("tiled/games/{path}")))).unwrap()
}

fn walkable(map: &Map, layer: u8) -> usize {
    positions(map).filter(|&at| at.layer == layer && map.cell(at).is_walkable()).count()
}

fn blocked(map: &Map, layer: u8) -> usize {
    usize::from(map.width()) * usize::from(map.height()) - walkable(map, layer)
}

fn stacked(files: impl Iterator<Item = String>) -> String {
    files.map(|file| format!("[[map.layers]]\nfile = {:?}\n", data(&file))).collect()
}

#[test]
#[ignore = "needs ../shared"]
fn moving_ai_maps() {
    let maps = [
        ("16room_000", 512, 512, 231_854),
        ("AR0011SR", 512, 512, 120_458),
        ("Berlin_0_1024", 1024, 1024, 794_748),
        ("arena", 49, 49, 2054),
        ("brc202d", 530, 481, 43_151),
        ("den520d", 256, 257, 28_178),
        ("maze512-4-0", 512, 512, 209_263),
        ("random512-25-0", 512, 512, 195_313),
        ("warehouse-20-40-10-2-2", 340, 164, 38_756),
        ("divideandconquer", 512, 512, 132_650),
    ];
    for listed @ (name, ..) in maps {
        let map = import::load(data(&format!("movingai/{name}.map"))).unwrap().map;
        assert_eq!((name, map.width(), map.height(), walkable(&map, 1)), listed);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn buildings_of_many_floors() {
    let buildings = [
        ("hospital", 9, [72, 48, 8, 10_087, 10, 9774]),
        ("school", 5, [72, 72, 5, 11_105, 4, 10_689]),
        ("mall", 6, [216, 216, 32, 82_854, 20, 80_929]),
        ("bridge", 2, [24, 96, 36, 3392, 1, 3392]),
    ];
    for (name, floors, listed) in buildings {
        let text = stacked((1..=floors).map(|floor| format!("multifloor/{name}_{floor}.txt")));
        let folder = Folder::new();
        let map = folder.load("m.toml", text).unwrap().map;
        let stairs = positions(&map).flat_map(|at| map.portals(at)).count() / 2;
        let cells: usize = (1..=floors).map(|layer| walkable(&map, layer)).sum();
        let report = folder.run("check m.toml --json").json();
        let [width, height, parts, largest] =
            ["width", "height", "parts", "largest_part"].map(|key| &report[key]);
        assert_eq!(json!([width, height, stairs, cells, parts, largest]), json!(listed), "{name}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn every_tiled_map_loads_or_is_refused_by_name_and_twins_are_equal() {
    let listed = fs::read(data("tiled/expected.json")).unwrap();
    let mut twins = 0;
    for entry in serde_json::from_slice::<Vec<Value>>(&listed).unwrap() {
        let path = data("tiled").join(entry["file"].as_str().unwrap());
        if entry["orientation"] == "hexagonal" {
            assert_refused(import::load(&path), "hexagonal");
            continue;
        }
        let LoadedMap { map, places, .. } = import::load(&path).unwrap();
        if entry["infinite"] == false {
            let size = json!([entry["width"], entry["height"]]);
            assert_eq!(json!([map.width(), map.height()]), size, "{path:?}");
        }
        if entry["file"].as_str().unwrap().ends_with(".json") && path.with_extension("tmx").exists()
        {
            let twin = import::load(path.with_extension("tmx")).unwrap();
            assert_eq!((map, places), (twin.map, twin.places), "{path:?}");
            twins += 1;
        }
    }
    assert_eq!(twins, 12);
}

#[test]
#[ignore = "needs ../shared"]
fn the_walls_of_real_games_are_found() {
    let games = [
        ("manaworld/maps/001-1.tmx", "", 14_864),
        ("tuxemon/maps/cotton_town.tmx", "", 676),
        ("workadventure/office.tmj", "", 285),
        ("phaser/tuxemon-town.tmx", "", 691),
        ("phaser/tuxemon-town.json", "tiled.layers = ['World']", 689),
        ("reldens/reldens-house-1.json", "", 136),
        ("reldens/reldens-town.json", "", 458),
        ("darkness-dungeon/map.json", "", 245),
        ("stolen-crown/town.tmx", "", 237),
    ];
    for (path, settings, listed) in games {
        assert_eq!(blocked(&game(path, settings).map, 1), listed, "{path}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_grid_engine_bridge_is_walked_over_and_under() {
    let ramp = "ramps = [{ from = [5, 10, 1], to = [5, 9, 2] }]";
    let map = game("grid-engine/cloud_city_bridge_only.json", ramp).map;
    assert_eq!([1, 2].map(|layer| walkable(&map, layer)), [72, 11]);
    let is_crossing = |at: &Pos| {
        [1, 2].into_iter().all(|layer| map.cell(Pos::new(at.x, at.y, layer)).is_walkable())
    };
    assert_eq!(positions(&map).filter(|at| at.layer == 1).filter(is_crossing).count(), 5);
    let over = route(&map, Pos::new(5, 4, 1), Pos::new(10, 5, 2)).unwrap();
    assert_eq!(over.len() - 1, 24);
    assert!(over.contains(&Pos::new(9, 5, 2)));
    let under = route(&map, Pos::new(9, 4, 1), Pos::new(9, 6, 1)).unwrap();
    assert_eq!(under, [4, 5, 6].map(|y| Pos::new(9, y, 1)));
}

#[test]
#[ignore = "needs ../shared"]
fn the_stendhal_floors_join_into_one_tower() {
    let stairs = "[map]\nportals = [
        { from = [16, 2, 1], to = [16, 2, 2] }, { from = [2, 16, 2], to = [2, 16, 3] },
        { from = [17, 13, 3], to = [17, 14, 4] }, { from = [2, 4, 4], to = [2, 4, 5] },
        { from = [11, 17, 5], to = [11, 17, 6] }, { from = [17, 4, 6], to = [17, 4, 7] }]\n";
    let floors = (0..7).map(|n| format!("tiled/games/stendhal/interiors/nalwor/tower_{n}.tmx"));
    let map = from_toml(&(stairs.to_owned() + &stacked(floors))).unwrap().map;
    let walls: Vec<_> = (1..=7).map(|layer| blocked(&map, layer)).collect();
    assert_eq!(walls, [280, 182, 229, 205, 240, 199, 179]);
    assert_eq!(route(&map, Pos::new(9, 18, 1), Pos::new(17, 4, 7)).unwrap().len() - 1, 263);
}

#[test]
#[ignore = "needs ../shared"]
fn a_one_sided_tile_of_grid_engine_bars_one_step() {
    let map = game("grid-engine/one-way.json", "").map;
    assert_eq!(map.step(Pos::new(16, 12, 1), Direction::North), None);
    assert_eq!(map.step(Pos::new(16, 11, 1), Direction::South), Some(Pos::new(16, 12, 1)));
}

#[test]
#[ignore = "needs ../shared"]
fn the_tiled_files_that_the_first_release_misread() {
    let path = |name: &str| in_repository("../shared/faults/tiled").join(name);
    let load = |name: &str| import::load(path(name)).unwrap();
    let walls = |map: &Map| {
        let walls = positions(map).filter(|&at| map.cell(at).blocks(Channel::SIGHT));
        walls.map(|at| (at.x, at.y)).collect::<Vec<_>>()
    };
    let row = [(0, 0), (2, 2), (3, 2), (4, 2), (5, 2)];
    let listed: [(&str, &[_]); 8] = [
        ("class-defaults/map.tmx", &row),
        ("class-prop.tmx", &row),
        ("tile-shapes.tmx", &[(0, 0), (2, 0), (4, 0)]),
        ("iso-rot.tmx", &[(5, 4), (6, 5), (7, 6), (7, 7), (8, 8)]),
        ("iso-align.tmx", &[(3, 3)]),
        ("tileoffset.tmx", &[(2, 4)]),
        ("no-tileset.toml", &[(1, 0), (1, 1)]),
        ("layer.csv", &[(1, 0), (1, 1)]),
    ];
    for (name, cells) in listed {
        assert_eq!(walls(&load(name).map), cells, "{name}");
    }
    assert_eq!(warning_kinds(&load("no-tileset.toml")), ["missing-tileset"]);
    assert_refused(import::load(path("enum-int.tmx")), "the enum `Dir`");
    assert_eq!(walkable(&load("ge-notile.tmx").map, 1), 7);
    assert_eq!(walls(&load("inf-objects.tmx").map).len(), 20);
    let floors = walls(&load("inf-floors.toml").map);
    assert_eq!(floors, [floors[0]; 2]);
    assert!(load("portal-name.tmx").map.portals(Pos::new(0, 0, 1)).eq([Pos::new(7, 7, 1)]));
    let (thin, north, south) = (load("thin-poly.tmx").map, Pos::new(0, 0, 1), Pos::new(0, 7, 1));
    assert_eq!(route(&thin, north, south), None);
    assert!(thin.line(north, south, Channel::SIGHT).unwrap().blocked_at().is_some());
    let file = path("low-collision.tmx");
    let low =
        from_toml(&format!("map = {{ file = {file:?}, tiled.tiles.'collision:1' = 'water' }}"));
    let low = low.unwrap().map;
    assert_eq!((walls(&low), blocked(&low, 1)), (vec![(1, 0)], 2));
}
