//! Heights in map files, and what `line` and `check` say of them.

use layersim::import::from_toml;
use layersim::{Cell, Heights, Map, Pos};
use png::{BitDepth, ColorType};
use serde_json::json;

use crate::common::{Folder, assert_refused, picture, positions};
use crate::pictures::png;

const RAY: &str = "sight.cross_layer = 'ray'\n";

fn floors(map: &Map, layer: u8) -> Vec<u32> {
    (0..map.width()).map(|x| map.floor(Pos::new(x, 0, layer))).collect()
}

#[test]
fn a_floor_is_its_entrys_or_its_layers_plus_the_raise() {
    let text = "[map]\nstorey = 40\neye = 9\nlegend.a = { walk = true, raise = 5 }\nlayers = [\
                { rows = '.aaa', floor = 7 }, { rows = '.a' }, { layer = 1, rows = '  .a' }]";
    let map = from_toml(text).unwrap().map;
    assert_eq!((map.storey(), map.eye()), (40, 9));
    assert_eq!([floors(&map, 1), floors(&map, 2)], [[7, 12, 0, 5], [40, 45, 40, 40]]);
}

#[test]
fn an_entry_with_only_heights_keeps_the_rest_and_the_others_store_none() {
    let text = "[map]\nlayers = [{ rows = '#+>.=' }]\n[map.legend]\n\
                '#' = { height = 9 }\n'+' = { raise = 1 }\n'>' = { depth = 3 }";
    let (map, none) = (from_toml(text).unwrap().map, Heights::default());
    assert_eq!(picture(&map, 1), "#+>.=");
    let found: Vec<_> = positions(&map).map(|at| map.heights(at)).collect();
    assert_eq!(found, [none.with_height(9), none.with_raise(1), none.with_depth(3), none, none]);
}

#[test]
fn colours_and_included_maps_have_heights_too() {
    let folder = Folder::new();
    folder.write("a.png", png((2, 1), ColorType::Grayscale, BitDepth::Eight, &[255, 0]));
    let base = "[map]\neye = 5\nlayers = [{ file = 'a.png', floor = 3 }]\n\
                legend.'#000000' = { raise = 4 }";
    folder.write("base.toml", base);
    let map = folder.load("m.toml", "map.file = 'base.toml'").unwrap().map;
    assert_eq!((floors(&map, 1), map.eye()), (vec![3, 7], 5));
    assert_eq!(map.cell(Pos::new(1, 0, 1)), Cell::WALL);
}

#[test]
fn wrong_heights_are_refused() {
    let cases = [
        ("eye = 0", "the eye must be at least 1"),
        ("storey = 65536", "past the limit of 65535"),
        ("layers = [{ rows = '.', floor = -1 }]", "-1 is negative"),
        ("legend.a = { raise = 1 }", "missing key `walk`"),
        ("legend.'#' = {}", "missing key `walk`"),
        ("places.a = { world = [0, 0, 0] }", "this map has no world coordinates"),
        ("places.a = { layer = 1 }", "a place has `area`"),
    ];
    for (key, words) in cases {
        let error = assert_refused(from_toml(&format!("[map]\nsize = 2\n{key}")), words);
        assert_eq!(error.line(), Some(3), "{key}");
    }
}

#[test]
fn a_floor_past_the_limit_is_an_error_only_under_ray() {
    let raised = |raise: u16| {
        format!(
            "[map]\nlegend.a = {{ walk = true, raise = {raise} }}\n\
             [[map.layers]]\nrows = '.a'\nfloor = 65000"
        )
    };
    let tall = "[map]\nstorey = 40000\n[[map.layers]]\nlayer = 3\nrows = ' .'".to_owned();
    assert!(from_toml(&format!("{RAY}{}", raised(535))).is_ok());
    for (text, words) in [(raised(536), "[1, 0, 1] is 65536"), (tall, "[1, 0, 3] is 80000")] {
        assert!(from_toml(&text).is_ok());
        for rule in [RAY, "channels.sound.cross_layer = 'ray'\n"] {
            assert_eq!(assert_refused(from_toml(&format!("{rule}{text}")), words).line(), Some(4));
        }
        let folder = Folder::new();
        folder.write("m.toml", text);
        let run = folder.run("bench m.toml --ticks 2 --entities 2 --set cross_layer=ray");
        assert!(run.code == Some(2) && run.err.contains(words), "{}", run.err);
    }
}

#[test]
fn line_gives_the_blocking_span_and_its_own_height_there() {
    let folder = Folder::new();
    let legend = "legend = { h = { walk = true, raise = 20 }, '#' = { raise = 2, height = 15 } }";
    folder.write("m.toml", format!("{RAY}[map]\nlayers = [{{ rows = '.#.h.' }}]\n{legend}"));
    let ask = |ends: &str| folder.run(&format!("line m.toml {ends} --json")).json();
    let wall = ask("--from 0,0 --to 2,0");
    assert_eq!(wall["span"], json!({ "kind": "body", "bottom": 2, "top": 17 }));
    assert_eq!(wall["line_height"], 16);
    let hill = ask("--from 4,0 --to 2,0");
    assert_eq!(hill["span"], json!({ "kind": "ground", "bottom": null, "top": 20 }));
    let over = ask("--from 0,0 --to 3,0");
    assert_eq!((&over["clear"], &over["span"]), (&json!(true), &json!(null)));
    assert_eq!(
        folder.run("line m.toml --from 4,0 --to 2,0").out,
        "blocked: ground at [3, 0, 1] blocks sight: it reaches up to height 20, and the line is \
         at 16 there\n"
    );
}

#[test]
fn check_describes_heights_and_finds_who_is_buried() {
    let folder = Folder::new();
    let check = |text: &str| {
        folder.write("m.toml", text);
        (folder.run("check m.toml --json").json(), folder.run("check m.toml").out)
    };
    assert_eq!(check("map.size = 2").0.get("heights"), None);
    let hill = "[map]\nlayers = [{ rows = '.h' }, { rows = '..' }]\n\
                legend.h = { walk = true, raise = 50 }";
    let buried = |json: &serde_json::Value| {
        let mut warnings = json["warnings"].as_array().unwrap().iter();
        warnings.find(|it| it["kind"] == "buried").map(|it| it["positions"].clone())
    };
    let (json, text) = check(&format!("{RAY}{hill}"));
    let wanted =
        json!({ "used": true, "storey": 30, "eye": 16, "lowest_floor": 0, "highest_floor": 50 });
    assert_eq!((&json["heights"], buried(&json)), (&wanted, Some(json!([[1, 0, 2]]))));
    assert!(text.contains("heights: floors from 0 to 50, eye 16, storey 30\n"), "{text}");
    let (json, text) = check(hill);
    assert!(buried(&json).is_none() && text.contains("unused, as no channel is ray"), "{text}");
}
