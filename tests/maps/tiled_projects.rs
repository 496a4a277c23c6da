//! The classes and enums that a Tiled project gives its maps.

use crate::common::{Folder, assert_refused, load, picture, warning_kinds};
use crate::tiled_files::*;

const PROJECT: &str = r#"{ "folders": ["maps"], "propertyTypes": [
 { "name": "Kind", "type": "enum", "storageType": "int", "values": ["water", "bush"] },
 { "name": "Body", "type": "class", "members": [
   { "name": "solid", "type": "bool", "value": true },
   { "name": "self", "type": "class", "propertyType": "Body", "value": {} }] },
 { "name": "Crate", "type": "class", "members": [
   { "name": "body", "type": "class", "propertyType": "Body", "value": {} }] },
 { "name": "Ghost", "type": "class", "members": [
   { "name": "body", "type": "class", "propertyType": "Body", "value": { "solid": false } }] },
 { "name": "Patch", "type": "class", "members": [
   { "name": "sim_cell", "type": "int", "propertyType": "Kind", "value": 0 }] }] }"#;

const BUSH: &str = "<property name='sim_cell' type='int' propertytype='Kind' value='1'/>";

fn cell(attributes: &str, properties: &str) -> String {
    let properties = format!("<properties>{properties}</properties>");
    objects(&format!("<object width='10' height='10' {attributes}>{properties}</object>"))
}

#[test]
fn defaults_and_enums_come_from_the_project_above_the_map() {
    let folder = Folder::new();
    folder.write("game.tiled-project", PROJECT);
    let open = properties("solid=false");
    folder.write("maps/open.tx", format!("<template><object>{open}</object></template>"));
    let tile = "<tileset firstgid='1'><tile id='0' type='Crate'/></tileset>";
    let cases = [
        (cell("type='Crate'", ""), "#"),
        (cell("type='Ghost'", ""), "."),
        (cell("type='Patch'", ""), "~"),
        (cell("type='Patch'", BUSH), "*"),
        (cell("type='Crate' template='open.tx'", ""), "."),
        (cell("", "<property name='b' type='class' propertytype='Body'/>"), "#"),
        (tile.to_owned() + &csv_layer("a", "1"), "#"),
        (tile.to_owned() + &cell("gid='1' y='10' type='Ghost'", ""), "."),
        (csv_layer("a", "1").replace("<layer", "<layer class='Patch'"), "~"),
    ];
    for (body, expected) in cases {
        let loaded = folder.load("maps/m.tmx", tmx(1, 1, &body)).unwrap();
        assert_eq!(picture(&loaded.map, 1), expected, "{body}");
    }
    let json = r#"{ "type": "map", "width": 1, "height": 1, "tilewidth": 8, "tileheight": 8,
        "layers": [{ "data": [1], "properties": [
          { "name": "p", "type": "class", "propertytype": "Patch", "value": { "sim_cell": 1 } }] }] }"#;
    assert_eq!(picture(&folder.load("maps/m.tmj", json).unwrap().map, 1), "*");
}

#[test]
fn with_no_project_members_still_count_and_an_enums_number_is_refused() {
    let members = properties("solid=true");
    let body = cell("", &format!("<property name='b' type='class'>{members}</property>"));
    assert_eq!(ground(&tmx(1, 1, &body)), "#");
    assert_refused(load("m.tmx", tmx(1, 1, &cell("", BUSH))), "number 1 of the enum `Kind`");
}

#[test]
fn the_settings_name_a_project_elsewhere_and_a_damaged_one_is_reported() {
    let folder = Folder::new();
    folder.write("editor/game.tiled-project", PROJECT);
    folder.write("m.tmx", tmx(1, 1, &cell("type='Crate'", "")));
    let settings = "map = { file = 'm.tmx', tiled.project = 'editor/game.tiled-project' }";
    assert_eq!(picture(&folder.load("m.toml", settings).unwrap().map, 1), "#");
    folder.write("editor/game.tiled-project", &PROJECT[..90]);
    assert_refused(folder.load("m.toml", settings), "cut short");
    let beside = folder.load("editor/m.tmx", tmx(1, 1, &csv_layer("collision", "1"))).unwrap();
    assert_eq!(warning_kinds(&beside), ["unread-project"]);
}

#[test]
fn the_object_types_of_older_versions_give_defaults_too() {
    let folder = Folder::new();
    let member = "<property name='collides' type='bool' default='true'/>";
    let types = format!("<objecttypes><objecttype name='Rock'>{member}</objecttype></objecttypes>");
    folder.write("objecttypes.xml", types);
    let loaded = folder.load("m.tmx", tmx(1, 1, &cell("type='Rock'", ""))).unwrap();
    assert_eq!(picture(&loaded.map, 1), "#");
}
