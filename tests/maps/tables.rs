//! The `[map]` table builds exactly the cells, links and rules that it describes.

use std::fs;

use layersim::import::{self, from_toml};
use layersim::{Cell, Channel, CrossLayer, Direction, Pos};

use crate::common::{Folder, in_repository, load, picture, positions, warning_kinds};

#[test]
fn the_reference_bridge_has_exactly_the_listed_links() {
    let map = import::load(in_repository("tests/cases/bridge.toml")).unwrap().map;
    let line = |at: Pos| {
        let [north, east, south, west] =
            Direction::ALL.map(|direction| map.step(at, direction).map_or(0, |to| to.layer));
        format!("{} {} {}: {north} {east} {south} {west}", at.x, at.y, at.layer)
    };
    let listed = fs::read_to_string(in_repository("tests/cases/bridge.links.txt")).unwrap();
    let listed: Vec<_> = listed.lines().filter(|line| !line.starts_with('#')).collect();
    assert_eq!(listed.len(), 6 * 4 * 2);
    assert_eq!(positions(&map).map(line).collect::<Vec<_>>(), listed);
}

#[test]
fn the_default_legend_has_a_character_for_each_kind_of_cell() {
    assert_eq!(picture(&load("m.txt", ".#=~*+<> .").unwrap().map, 1), ".#=~*+<>_.");
}

#[test]
fn moving_ai_characters_are_floor_wall_or_water() {
    let map = load("m.map", "type octile\nheight 2\nwidth 4\nmap\n.GS@\nOTW.\n").unwrap().map;
    assert_eq!(picture(&map, 1), "...#/##~.");
}

#[test]
fn layers_stack_by_default_and_the_map_is_as_large_as_they_need() {
    let text = r#"map.layers = [
        { rows = "..\n." }, { at = [2, 1], rows = '#' }, { layer = 5, rows = '~' }, { rows = '*' },
    ]"#;
    let map = from_toml(text).unwrap().map;
    let pictures: Vec<_> = (1..=map.top_layer()).map(|layer| picture(&map, layer)).collect();
    assert_eq!(pictures, [".._/.__", "___/__#", "___/___", "___/___", "~__/___", "*__/___"]);
}

#[test]
fn a_space_or_a_short_row_leaves_what_is_there_and_void_erases_it() {
    let text = r##"[map]
        size = [4, 2]
        legend = { v = "void" }
        layers = [{ layer = 1, rows = "# v#\n=" }]"##;
    assert_eq!(picture(&from_toml(text).unwrap().map, 1), "#._#/=...");
}

#[test]
fn the_legend_adds_and_overrides() {
    let text = r##"[channels.radar]
        [map]
        layers = [{ rows = 'T#DGR' }]
        [map.legend]
        T = { walk = false, blocks = ["sight"] }
        "#" = "water"
        D = "closed-door"
        G = { door = true, walk = false, blocks = ["projectile"] }
        R = { walk = true, blocks = ["radar"] }"##;
    let map = from_toml(text).unwrap().map;
    let facts = |x| {
        let cell = map.cell(Pos::new(x, 0, 1));
        let blocked = map.channels().filter(|&(channel, _)| cell.blocks(channel));
        (cell.is_walkable(), cell.is_door(), blocked.map(|(_, name)| name).collect::<Vec<_>>())
    };
    assert_eq!(facts(0), (false, false, vec!["sight"]));
    assert_eq!(facts(1), (false, false, vec![]));
    assert_eq!(facts(2), (false, true, vec!["sight", "projectile", "sound", "radar"]));
    assert_eq!(facts(3), (false, true, vec!["projectile"]));
    assert_eq!(facts(4), (true, false, vec!["radar"]));
}

#[test]
fn a_channel_s_own_rule_wins_over_the_shared_one() {
    let text = "map.size = 2\nsight.cross_layer = 'roofed'\n\
                channels = { sound.cross_layer = 'isolated', radar = {} }";
    let map = from_toml(text).unwrap().map;
    let rules = [Channel::SIGHT, Channel::SOUND, map.channel("radar").unwrap()];
    let expected = [CrossLayer::Roofed, CrossLayer::Isolated, CrossLayer::Roofed];
    assert_eq!(rules.map(|channel| map.cross_layer(channel)), expected);
}

#[test]
fn links_are_applied_after_ramps_wherever_they_are_written() {
    let text = "[map]
        links = [{ at = [1, 0, 2], west = 0 }]
        ramps = [{ from = [0, 0], to = [1, 0, 2] }]
        portals = [{ from = [1, 0, 2], to = [2, 0], one_way = true }]
        layers = [{ rows = '...' }, { rows = ' .' }]";
    let map = from_toml(text).unwrap().map;
    let [foot, deck, beyond] = [(0, 1), (1, 2), (2, 1)].map(|(x, layer)| Pos::new(x, 0, layer));
    assert_eq!(map.step(foot, Direction::East), Some(deck));
    assert_eq!(map.step(deck, Direction::West), None);
    assert_eq!(map.step(Pos::new(1, 0, 1), Direction::West), None);
    assert_eq!(map.portals(deck).collect::<Vec<_>>(), [beyond]);
    assert_eq!(map.portals(beyond).count(), 0);
}

#[test]
fn a_place_stands_for_its_walkable_cell_nearest_the_centre() {
    let text = "[map]
        layers = [{ rows = '....##.' }]
        places = { gate = [0, 0], yard = { area = [3, 0, 3, 1] } }
        portals = [{ from = 'gate', to = 'yard' }]";
    let map = from_toml(text).unwrap().map;
    assert_eq!(map.portals(Pos::new(0, 0, 1)).collect::<Vec<_>>(), [Pos::new(3, 0, 1)]);
}

#[test]
fn a_toml_map_is_included_with_its_rules_and_paths_from_its_own_folder() {
    let folder = Folder::new();
    folder.write("maps/floors/ground.txt", ".#.");
    let inner = "[map]\ndiagonal = true\nplaces.home = [2, 0]\n\
                 layers = [{ file = 'floors/ground.txt' }]";
    folder.write("maps/town.toml", inner);
    let outer = "[map]\nfile = 'maps/town.toml'\nlayers = [{ rows = '..' }]";
    let loaded = folder.load("m.toml", outer).unwrap();
    assert_eq!([1, 2].map(|layer| picture(&loaded.map, layer)), [".#.", ".._"]);
    assert!(loaded.map.diagonal() && loaded.warnings.is_empty());
    assert_eq!(loaded.places.get("home").unwrap().at, Pos::new(2, 0, 1));

    folder.write("maps/town.toml", format!("ticks = 3\n{inner}"));
    assert_eq!(warning_kinds(&folder.load("m.toml", outer).unwrap()), ["unused-keys"]);
}

#[test]
fn a_deck_drawn_across_chunk_borders_is_whole() {
    let rows = vec!["#".repeat(130); 3].join("\\n");
    let text = format!("[map]\nsize = 300\nlayers = [{{ at = [127, 127], rows = \"{rows}\" }}]");
    let map = from_toml(&text).unwrap().map;
    for at in positions(&map).filter(|at| at.layer == 2) {
        let is_drawn = (127..257).contains(&at.x) && (127..130).contains(&at.y);
        assert_eq!(map.cell(at), if is_drawn { Cell::WALL } else { Cell::VOID }, "{at}");
    }
}
