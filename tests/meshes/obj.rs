//! OBJ files as exporters write them, and as they go wrong.

use crate::common::{Level, assert_refused, floor_at, load, warning};

const CORNERS: &str = "v 0 0 0\nv 0 0 8\nv 8 0 8\nv 8 0 0\n";

#[test]
fn every_spelling_of_a_square_is_one_map() {
    let expected = Level::ground(8.0).map("");
    let plain = format!("{CORNERS}f 1 2 3 4\n");
    let utf16 = format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        format!("{CORNERS}f 1 2 3\nf 1 3 4"),
        format!(
            "mtllib gone.mtl\n{CORNERS}vt 0 0\nvn 0 1 0\ns off\nf 1/1 2//1 3/1/1 -1/-1/-1\nl 1 2"
        ),
        format!("f 1 2 3 4\n{CORNERS}"),
        format!("# from C:\\levels\\\n{CORNERS}\n\tf\t1  2 \\\n 3\\\n4 # a square\n"),
        "v 0 0 0 1\nv -0.0 +0 8. 1 0 0\nv 8e0 0 .8E+1#far\nv 8 0 0\nf 1 2 3 4".into(),
        plain.replace('\n', "\r\n"),
        plain.replace('\n', "\r"),
        format!("\u{feff}{plain}"),
    ];
    let latin = [b"# \xa9 a studio\n", plain.as_bytes()].concat();
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16, latin]) {
        let loaded = load(&[("LEVEL.OBJ", &bytes)], "").unwrap();
        assert!(loaded.map == expected && loaded.warnings.is_empty(), "{}", bytes.escape_ascii());
    }
}

#[test]
fn a_face_that_is_not_convex_keeps_its_notch() {
    let outline = [[0, 0], [0, 9], [9, 9], [9, 0], [6, 0], [6, 6], [3, 6], [3, 0]];
    let mut corners = outline.map(|[x, z]| [x.into(), 3.0, z.into()]);
    for _ in 0..corners.len() {
        corners.rotate_left(1);
        let map = Level::ground(9.0).face(&corners).map("");
        let floors = [[1.5, 2.0], [4.5, 2.0], [7.5, 2.0], [4.5, 7.5]]
            .map(|[x, z]| floor_at(&map, [x, 3.0, z]));
        assert_eq!(floors, [3.0, 0.0, 3.0, 3.0].map(Some));
    }
}

#[test]
fn a_bad_line_is_named() {
    for (line, words) in [
        ("v 1 nan 1", "not a finite number"),
        ("v 1 1e999 1", "not a finite number"),
        ("v 1 1e30 1", "past the limit of 1e9"),
        ("v 1,5 0 0", "decimal point"),
        ("v 1 2", "three coordinates"),
        ("f 1 2", "from 3 to 4096 corners, not 2"),
        (&format!("f{}", " 1".repeat(5000)), "not 5000"),
        ("f 1 2 5", "index 5 is out of range: there are 4"),
        ("f 0 1 2", "index 0 is out of range"),
        ("f 1 2 -5", "index -5 is out of range"),
        ("f 1 2 x", "not the index of a vertex"),
    ] {
        let error = assert_refused(Level(format!("{CORNERS}{line}\nf 1 2 3")).load(""), words);
        assert!(error.line() == Some(5) && error.file().unwrap().ends_with("level.obj"), "{error}");
    }
}

#[test]
fn a_file_without_a_level_is_refused() {
    assert_refused(Level::default().load(""), "no triangles");
    assert_refused(Level(CORNERS.into()).load(""), "no triangles");
    assert_refused(Level("version 1\nsize 12\n".into()).load(""), "not an OBJ mesh");
    let wall = [[0.0, 0.0, 0.0], [0.0, 9.0, 0.0], [0.1, 9.0, 9.0]];
    assert_refused(Level::default().face(&wall).load(""), "no walkable ground");
}

#[test]
fn a_curved_surface_is_not_dropped_in_silence() {
    let loaded = Level::ground(8.0).line("surf 0 1 0 1 1 2 3 4").load("").unwrap();
    assert!(warning(&loaded, "unknown-statement").unwrap().contains(":6: `surf`"));
}

#[test]
fn a_grid_past_a_limit_is_refused() {
    assert_refused(Level::ground(9000.0).load(""), "limit of 16384 a side");
    assert_refused(Level::ground(1e9).load("scale = 1e6"), "limit of 16384 a side");
    assert_refused(Level::ground(4000.0).load(""), "limit of 33554432 columns");
    let stacked = |count: u16, side| {
        (0..count)
            .fold(Level::default(), |it, n| it.sheet([0.0, side], 2.0 * f64::from(n), [0.0, side]))
    };
    assert_refused(stacked(20, 2000.0).load(""), "cells in all");
    assert_refused(stacked(256, 1.0).load(""), "limit of 255 layers");
    assert_eq!(stacked(255, 1.0).map("").top_layer(), 255);
    assert_refused(Level::ground(8.0).sheet([0.0, 1.0], 2e4, [0.0, 1.0]).load(""), "m high");
}

#[test]
fn far_islands_and_great_heights_are_within_the_limits() {
    let map = Level::ground(8.0).sheet([8000.0, 8008.0], 6000.0, [8000.0, 8008.0]).map("");
    assert_eq!(floor_at(&map, [8004.0, 6000.0, 8004.0]), Some(6000.0));
}

#[test]
#[ignore = "slow without optimisation"]
fn too_many_triangles_are_refused() {
    let faces = format!("f{}\n", " 1".repeat(4002)).repeat(1001);
    assert_refused(Level(CORNERS.to_owned() + &faces).load(""), "limit of 4000000 triangles");
}
