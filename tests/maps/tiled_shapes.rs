//! Collision shapes inside Tiled's tiles, and walls that are thinner than a cell.

use layersim::{Channel, Map, Pos};

use crate::common::{Dice, load, picture, positions, route, warning_kinds};
use crate::tiled_files::*;

/// A tileset whose first tile is that many pixels wide and high, and has these shapes.
fn shaped(side: u32, shapes: &str) -> String {
    let tile = format!("<tile id='0'>{}</tile>", objects(shapes));
    format!("<tileset firstgid='1' tilewidth='{side}' tileheight='{side}'>{tile}</tileset>")
}

#[test]
fn any_shape_in_a_tile_of_a_cells_size_makes_that_cell_a_wall() {
    for shape in [
        "<object width='10' height='10'/>",
        "<object x='-0.5' y='-0.3' width='2' height='11'/>",
        "<object x='1' y='1' width='3' height='3'><ellipse/></object>",
        "<object><polygon points='10,10 7,10 10,7'/></object>",
        "<object><polyline points='0,10 10,10 10.2,0'/></object>",
    ] {
        let text = tmx(3, 3, &(shaped(10, shape) + &csv_layer("a", "2,2,2,2,1,2,2,2,2")));
        assert_eq!(ground(&text), ".../.#./...", "{shape}");
    }
    let point = shaped(10, "<object x='5' y='5'><point/></object>");
    assert_eq!(ground(&tmx(1, 1, &(point + &csv_layer("a", "1")))), ".");
}

#[test]
fn the_shapes_of_a_large_tile_are_flipped_and_turned_with_it() {
    let set = shaped(30, "<object width='20' height='10'/>");
    let flipped = [
        "##./.../...",
        "#../#../...",
        ".../.../##.",
        ".../#../#..",
        ".##/.../...",
        "..#/..#/...",
        ".../.../.##",
        ".../..#/..#",
    ];
    for (flips, expected) in (0_u32..).zip(flipped) {
        let layer = csv_layer("a", &format!("0,0,0,0,0,0,{},0,0", flips << 29 | 1));
        assert_eq!(ground(&tmx(3, 3, &(set.clone() + &layer))), expected, "{flips:03b}");
    }
    let corner = set + &csv_layer("a", "0,0,0,0,0,0,0,0,1");
    assert_eq!(ground(&tmx(3, 3, &corner)), "..#/.../...");
}

#[test]
fn the_shapes_of_a_tile_object_are_stretched_flipped_and_turned_with_it() {
    let set = shaped(10, "<object y='5' width='5' height='5'/>");
    for (object, expected) in [
        ("gid='1' y='20'", "../#."),
        ("gid='2147483649' y='20'", "../.#"),
        ("gid='1' y='0' rotation='90'", "#./.."),
    ] {
        let body = set.clone() + &objects(&format!("<object width='20' height='20' {object}/>"));
        assert_eq!(ground(&tmx(2, 2, &body)), expected, "{object}");
    }
}

#[test]
fn shapes_in_json_and_on_an_isometric_grid() {
    let text = r#"{ "orientation": "isometric", "width": 2, "height": 2, "tilewidth": 20,
      "tileheight": 10, "layers": [{ "data": [0, 0, 0, 1] }], "tilesets": [{ "firstgid": 1,
        "tilewidth": 20, "tileheight": 30, "tileoffset": { "x": 10, "y": -5 },
        "grid": { "orientation": "isometric", "width": 20, "height": 10 },
        "tiles": [{ "id": 0, "objectgroup": { "objects": [{ "width": 10, "height": 10 }] } }] }] }"#;
    assert_eq!(ground(text), ".#/..");
}

#[test]
fn a_shape_that_may_be_no_wall_is_left_to_the_settings() {
    let tile = csv_layer("collision", "2,0") + &csv_layer("a", "0,1");
    let object =
        csv_layer("collision", "2,0") + &objects("<object type='Coin' gid='1' x='10' y='10'/>");
    let sensor = format!("<object width='9' height='9'>{}</object>", properties("sensor=true"));
    for (shape, user, label) in [
        ("<object type='ladder' width='9' height='9'/>", &tile, "ladder"),
        (&sensor, &tile, "sensor"),
        ("<object width='9' height='9'/>", &object, "Coin"),
    ] {
        let text = tmx(2, 1, &(shaped(10, shape) + user));
        let read = |settings: &str| {
            let loaded = with_settings(&text, settings).unwrap();
            (picture(&loaded.map, 1), warning_kinds(&loaded).join(","))
        };
        assert_eq!(read(""), ("#.".into(), "unused-collision".into()), "{label}");
        assert_eq!(read(&format!("shapes.{label} = 'water'")), ("#~".into(), "".into()));
        assert_eq!(read(&format!("dismiss = ['{label}']")), ("#.".into(), "".into()));
    }
    let plain = tmx(2, 1, &(shaped(10, "<object width='9' height='9'/>") + &tile));
    assert_eq!(picture(&with_settings(&plain, "shapes.all = 'floor'").unwrap().map, 1), "#.");
}

/// A wall from the west edge to the east edge, with bends, and from 0.3 to 15 pixels thick.
fn crooked_wall(dice: &mut Dice) -> Vec<(f64, f64)> {
    let (mut upper, mut lower) = (Vec::new(), Vec::new());
    for x in [0.0, 7.0 + dice.below(30) as f64, 45.0 + dice.below(30) as f64, 80.0] {
        let y = 16.0 + dice.below(33) as f64;
        upper.push((x, y));
        lower.push((x, y + [0.3, 2.0, 5.0, 15.0][dice.below(4)]));
    }
    upper.into_iter().chain(lower.into_iter().rev()).collect()
}

#[test]
fn nobody_walks_or_sees_through_a_polygon_however_thin() {
    let mut dice = Dice::new(20);
    for round in 0..200 {
        let turned = |(x, y): (f64, f64)| if round % 2 == 0 { (x, y) } else { (y, x) };
        let points = crooked_wall(&mut dice).into_iter().map(turned);
        let points: String = points.map(|(x, y)| format!("{x},{y} ")).collect();
        let wall = format!("<object type='collision'><polygon points='{points}'/></object>");
        let mut map: Map = load("m.tmx", tmx(8, 8, &objects(&wall))).unwrap().map;
        map.set_diagonal(true);
        let side = |at: &Pos| if round % 2 == 0 { at.y } else { at.x };
        let [near, far] =
            [0, 7].map(|n| Vec::from_iter(positions(&map).filter(|at| side(at) == n)));
        assert_eq!(route(&map, near[0], far[0]), None, "{points}");
        for (&from, &to) in near.iter().flat_map(|from| far.iter().map(move |to| (from, to))) {
            assert!(map.line(from, to, Channel::SIGHT).unwrap().blocked_at().is_some(), "{points}");
        }
    }
}
