//! Choosing objects and materials by name.

use layersim::{Channel, Edit, Map};

use crate::common::{
    Level, Point, assert_refused, floor_at, has_route, is_clear, locate, positions, warning,
};

const ENDS: [Point; 2] = [[1.2, 0.0, 5.2], [8.7, 0.0, 5.2]];

fn divided() -> Level {
    let named = Level::ground(10.0).line("o Screen.001\ng left side\nusemtl Material #25");
    named.block([4.0, 6.0], [0.0, 3.0], [0.0, 10.0])
}

/// Whether sight, projectiles and walkers get across.
fn passes(map: &Map) -> [bool; 3] {
    let [sight, shot] = [Channel::SIGHT, Channel::PROJECTILE].map(|it| is_clear(map, it, ENDS));
    [sight, shot, has_route(map, ENDS)]
}

#[test]
fn each_kind_stops_what_its_cell_does() {
    for (kind, expected) in [
        ("floor", [false, false, false]),
        ("wall", [false, false, false]),
        ("glass", [true, false, false]),
        ("foliage", [false, true, true]),
        ("water", [true, true, false]),
        ("door", [true, true, true]),
        ("closed-door", [false, false, false]),
        ("void", [true, true, true]),
        ("T", [false, true, false]),
    ] {
        let legend = "[map.legend]\nT = { walk = false, blocks = ['sight'] }";
        let map = divided().map(&format!("kinds = {{ 'screen*' = '{kind}' }}\n{legend}"));
        assert_eq!(passes(&map), expected, "{kind}");
        assert_eq!(floor_at(&map, [5.0, 3.0, 5.0]) == Some(3.0), kind == "floor", "{kind}");
    }
}

#[test]
fn a_door_of_a_mesh_closes() {
    let mut map = divided().map("kinds = { 'Screen.001' = 'door' }");
    for at in Vec::from_iter(positions(&map).filter(|&at| map.cell(at).is_door())) {
        map.edit(Edit::Door { at, open: false }).unwrap();
    }
    assert_eq!(passes(&map), [false; 3]);
}

#[test]
fn objects_groups_and_materials_are_left_out_by_name() {
    for name in ["Screen.001", "*.0*", "left side", "side", "material #25"] {
        let loaded = divided().load(&format!("skip = ['{name}']")).unwrap();
        assert!(loaded.map == Level::ground(10.0).map("") && loaded.warnings.is_empty(), "{name}");
    }
    assert_refused(
        Level::default().line("o Floor").sheet([0.0, 9.0], 0.0, [0.0, 9.0]).load("skip = ['*']"),
        "`skip`",
    );
}

#[test]
fn the_longest_name_wins_and_skip_beats_it() {
    let kinds = "kinds = { 'S*' = 'water', 'Screen*' = 'glass', 'Sc*' = 'wall' }";
    assert_eq!(passes(&divided().map(kinds)), [true, false, false]);
    assert_eq!(passes(&divided().map(&format!("{kinds}\nskip = ['left']"))), [true; 3]);
}

#[test]
fn a_canopy_hides_only_at_its_own_height() {
    let tree = Level::ground(10.0).line("o Crown").block([4.0, 6.0], [1.0, 3.0], [0.0, 10.0]);
    let kinds = "kinds = { Crown = 'foliage' }";
    assert_eq!(passes(&tree.map(kinds)), [false, true, true]);
    assert_eq!(passes(&tree.map(&format!("{kinds}\neye = 0.8"))), [true; 3]);
}

#[test]
fn nobody_walks_under_deep_water_but_a_bridge_crosses_it() {
    let lake = Level::ground(10.0).sheet([0.0, 4.0], 5.0, [0.0, 10.0]).line("o Lake");
    let map = lake.sheet([0.0, 10.0], 4.0, [0.0, 10.0]).map("kinds = { Lake = 'water' }");
    assert_eq!(locate(&map, [8.0, 9.0, 5.0]), None);
    assert_eq!(locate(&map, [2.0, 0.0, 5.0]), None);
    assert_eq!(floor_at(&map, [2.0, 9.0, 5.0]), Some(5.0));
}

#[test]
fn a_name_that_matches_nothing_and_an_unknown_kind_are_reported() {
    let said = warning(&divided().load("skip = ['Screen']").unwrap(), "unmatched-name").unwrap();
    assert!(said.contains(":4: `Screen` names nothing") && said.contains("`Screen.001`"), "{said}");
    assert_eq!(assert_refused(divided().load("kinds = { a = 'glas' }"), "`glass`").line(), Some(4));
    assert_refused(divided().load("kinds = { a = '<' }"), "stairs need no kind");
}
