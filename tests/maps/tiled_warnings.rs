//! What looks like collision data in a Tiled map is used, or named with the setting that uses it.

use crate::common::{Folder, load, picture, warning_kinds};
use crate::tiled_files::*;

/// A map of three cells, whose first is a wall by convention.
fn beside_a_wall(body: &str) -> String {
    tmx(3, 1, &(csv_layer("Collisions", "9,0,0") + body))
}

/// A property of the map itself.
fn listing(name: &str, layers: &str) -> String {
    format!("<properties><property name='{name}' value='{layers}'/></properties>")
}

/// The settings that a warning quotes.
fn advice(warning: &str) -> Vec<&str> {
    warning.split('`').skip(1).step_by(2).filter(|quoted| quoted.contains(" = ")).collect()
}

#[test]
fn the_advice_of_each_warning_uses_the_data_or_dismisses_it() {
    let tile = |list| tileset(&[list]) + &csv_layer("a", "0,1,1");
    let object = |how: &str| objects(&format!("<object x='10' width='20' height='10' {how}/>"));
    let markers = "<tileset firstgid='1' name='collision tiles'/><tileset firstgid='9'/>";
    let cases = [
        (csv_layer("Stone \"WALLS\"", "0,1,1"), "the layer `Stone \"WALLS\"`"),
        (format!("<group name='Obstacles'>{}</group>", object("")), "the layer `Obstacles`"),
        (listing("collisionLayer", "Trees") + &csv_layer("Trees", "0,1,1"), "the layer `Trees`"),
        (listing("solid", "rocks, trees") + &csv_layer("Trees", "0,1,1"), "the layer `Trees`"),
        (tile("isSolid=true"), "the property `isSolid`"),
        (tile("blocked="), "the property `blocked` with no value"),
        (tile("collision=full"), "the property `collision` = `full`"),
        (tile("walkable=false"), "the property `walkable` = `false`"),
        (tile("terrain=wall"), "the property `terrain` = `wall`"),
        (object("type='BoxCollider'"), "the class `BoxCollider`"),
        (object("name='wall 12'"), "the object name `wall`"),
        (markers.to_owned() + &csv_layer("Meta", "0,1,1"), "the tileset `collision tiles`"),
    ];
    for (body, named) in cases {
        let text = beside_a_wall(&body);
        let loaded = load("m.tmx", &text).unwrap();
        assert_eq!(warning_kinds(&loaded), ["unused-collision"], "{named}");
        let warning = loaded.warnings[0].to_string();
        assert!(warning.contains(named) && warning.contains("touches 2 cells"), "{warning}");
        assert_eq!(advice(&warning).len(), 2, "{warning}");
        for (setting, expected) in advice(&warning).into_iter().zip(["###", "#.."]) {
            let loaded = with_settings(&text, setting).unwrap();
            assert_eq!((picture(&loaded.map, 1), loaded.warnings), (expected.into(), vec![]));
        }
    }
}

#[test]
fn a_layer_of_the_walkable_cells_is_named_with_the_settings_that_invert_it() {
    let text = tmx(3, 1, &(csv_layer("Art", "1,1,1") + &csv_layer("Walkable", "0,1,1")));
    let warning = load("m.tmx", &text).unwrap().warnings[0].to_string();
    let loaded = with_settings(&text, &advice(&warning)[..2].join("\n")).unwrap();
    assert_eq!((picture(&loaded.map, 1), loaded.warnings), ("#..".into(), vec![]));
}

#[test]
fn what_would_change_nothing_gets_no_warning() {
    for body in [
        csv_layer("Walls", "1,0,0"),
        listing("drawFirst", "Trees") + &csv_layer("Trees", "0,1,1"),
        listing("collisionLayer", "") + &csv_layer("", "0,1,1"),
        csv_layer("Wallpaper", "1,1,1") + &csv_layer("Blocks", "0,0,0"),
        tileset(&["blocked=false,walkable=true,next=wall_street.tmx", "isSolid=true"])
            + &csv_layer("a", "1,1,1"),
        tileset(&["sim_cell=door"]) + &csv_layer("Walls", "0,1,0"),
        objects("<object name='To the Blockhouse' type='warp' x='10' width='10' height='10'/>"),
    ] {
        assert_eq!(load("m.tmx", beside_a_wall(&body)).unwrap().warnings, [], "{body}");
    }
}

#[test]
fn many_suspects_share_a_warning_and_every_command_prints_them() {
    let layers: String = ('a'..='z').map(|it| csv_layer(&format!("wall {it}"), "0,1,0")).collect();
    let folder = Folder::new();
    let loaded = folder.load("m.tmx", beside_a_wall(&layers)).unwrap();
    assert_eq!(loaded.warnings.len(), 7);
    assert!(loaded.warnings[6].to_string().contains("20 more"));
    folder.write("s.toml", "ticks = 1\nmap.file = 'm.tmx'");
    for command in ["check m.tmx", "path m.tmx --from 1,0 --to 2,0", "render m.tmx", "run s.toml"] {
        let run = folder.run(command);
        assert!((run.out + &run.err).contains("the layer `wall a`"), "{command}: {}", run.err);
    }
}

#[test]
fn a_collision_layer_that_draws_nothing_is_named() {
    let text = beside_a_wall(&(csv_layer("a", "1,1,1") + "<imagelayer name='wall mask'/>"));
    let warnings =
        with_settings(&text, "levels = [['a']]\nwalls = ['Collisions']").unwrap().warnings;
    let warnings: Vec<_> = warnings.iter().map(ToString::to_string).collect();
    assert!(warnings[0].contains("`Collisions`") && warnings[0].contains("1 cell"), "{warnings:?}");
    let image = load("m.tmx", text).unwrap().warnings[0].to_string();
    assert!(image.contains("`wall mask`") && image.contains("it is an image"), "{image}");
}

#[test]
fn unlike_things_in_one_collision_layer_can_be_told_apart() {
    let tiles =
        "<tileset firstgid='1' name='collision'/>".to_owned() + &csv_layer("collision", "1,2");
    let list =
        "<object width='10' height='10'/><object type='pond' x='10' width='10' height='10'/>";
    let classes = format!("<objectgroup name='collision'>{list}</objectgroup>");
    let filled = tiles.replacen("collision", "meta", 1);
    let denied = tileset(&["a=b", "collides=false"]) + &csv_layer("collision", "1,2");
    for (body, changed) in [(tiles, "#~"), (filled, "#~"), (denied, "#."), (classes, "#.")] {
        let text = tmx(2, 1, &body);
        let loaded = load("m.tmx", &text).unwrap();
        assert_eq!(warning_kinds(&loaded), ["mixed-walls"]);
        let warning = loaded.warnings[0].to_string();
        assert_eq!(advice(&warning).len(), 2, "{warning}");
        for (setting, expected) in advice(&warning).into_iter().zip([changed, "##"]) {
            let loaded = with_settings(&text, setting).unwrap();
            assert_eq!((picture(&loaded.map, 1), loaded.warnings), (expected.into(), vec![]));
        }
    }
}
