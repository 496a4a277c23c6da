//! What is said about a mesh that loads.

use layersim::import;

use crate::common::{Level, assert_refused, warning};

/// A yard with two walls, in units of which a metre has `size`.
fn yard(size: f64) -> Level {
    let wall = |level: Level, x: f64| {
        level.block([x * size, (x + 0.1) * size], [0.0, 3.0 * size], [0.0, 9.0 * size])
    };
    wall(wall(Level::ground(30.0 * size), 5.1), 20.1)
}

#[test]
fn a_sound_level_gets_its_size_and_no_warning() {
    let loaded = yard(1.0).load("").unwrap();
    assert!(loaded.notes[0].contains("26 triangles, and is 30.0 by 30.0 m and 3.0 m high"));
    assert_eq!(loaded.warnings, []);
}

#[test]
fn a_wrong_scale_gets_the_one_to_try() {
    let advice = |level: Level| warning(&level.load("cell = 20").unwrap(), "mesh-scale").unwrap();
    assert!(advice(yard(100.0)).contains("try `scale = 0.01`"));
    assert!(advice(yard(0.01)).contains("try `scale = 100`"));
    assert_refused(yard(100.0).load(""), "try `scale = 0.01`");
    assert_refused(yard(1000.0).load(""), "try `scale = 0.001`");
    let insisted = yard(100.0).load("cell = 20\nscale = 1").unwrap();
    assert!(warning(&insisted, "mesh-scale").is_none() && insisted.notes[1].contains("too large"));
}

#[test]
fn a_level_on_its_side_gets_the_axis_to_try() {
    let turn = |line: &str| match Vec::from_iter(line.split(' '))[..] {
        ["v", x, y, z] => format!("v {x} -{z} {y}\n"),
        _ => format!("{line}\n"),
    };
    let turned = |level: Level| Level(level.0.lines().map(turn).collect());
    let said = warning(&turned(yard(1.0)).load("").unwrap(), "mesh-up").unwrap();
    assert!(said.contains("try `up = \"z\"`"));
    assert_refused(turned(Level::ground(30.0)).load(""), "try `up = \"z\"`");
    assert_refused(Level::ground(30.0).load("up = 'z'"), "try `up = \"y\"`");
    assert_eq!(turned(yard(1.0)).load("up = 'z'").unwrap().warnings, []);
}

#[test]
fn roofs_and_insides_get_the_start_that_removes_them() {
    let level = Level::ground(20.0).block([0.0, 8.0], [0.0, 4.0], [0.0, 8.0]);
    let said = warning(&level.load("").unwrap(), "cut-off-ground").unwrap();
    let loaded = level.load(said.split('`').nth(1).unwrap()).unwrap();
    assert_eq!(loaded.warnings, []);
    assert!(loaded.notes[1].starts_with("348 square metres"), "{:?}", loaded.notes);
}

#[test]
fn settings_without_a_mesh_are_reported() {
    let loaded = import::from_toml("[map]\nsize = 8\n[map.mesh]\ncell = 1").unwrap();
    assert!(warning(&loaded, "unused-keys").unwrap().contains("`[map.mesh]` does nothing"));
}

#[test]
fn the_start_that_is_offered_is_not_on_a_roof() {
    let level = Level::ground(10.0).block([-2.0, 12.0], [3.0, 3.2], [-2.0, 12.0]);
    let said = warning(&level.load("").unwrap(), "cut-off-ground").unwrap();
    assert!(said.contains(", 0.00, "), "{said}");
}
