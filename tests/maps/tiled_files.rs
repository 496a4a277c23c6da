//! Small Tiled files for the other tests. Their cells are 10 pixels wide and high.

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use layersim::import::{InputError, LoadedMap};

use crate::common::{Folder, load, picture};

/// A map with a little of everything. `TMJ` is its twin.
pub const TMX: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<map orientation="orthogonal" width="4" height="2" tilewidth="10" tileheight="10" infinite="0">
 <tileset firstgid="1" name="set">
  <tile id="1"><properties><property name="solid" type="bool" value="true"/></properties></tile>
 </tileset>
 <layer name="Ground" width="4" height="2">
  <data encoding="csv">
1,1,1,2,
1,1,1,1
</data>
 </layer>
 <objectgroup name="Things">
  <object id="1" type="collision" x="0" y="10"><polygon points="0,0 20,0 20,10 0,10"/></object>
  <object id="2" name="foot" x="0" y="0" width="10" height="10">
   <properties><property name="sim_ramp" value="east"/></properties>
  </object>
 </objectgroup>
 <group name="Upper">
  <properties><property name="sim_layer" type="int" value="2"/></properties>
  <layer name="Deck" width="4" height="2">
   <data encoding="base64">AAAAAAEAAAABAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=</data>
  </layer>
 </group>
</map>
"#;

pub const TMJ: &str = r#"{ "type": "map", "orientation": "orthogonal", "width": 4, "height": 2,
 "tilewidth": 10, "tileheight": 10, "infinite": false,
 "tilesets": [{ "firstgid": 1, "name": "set", "tiles": [
  { "id": 1, "properties": [{ "name": "solid", "type": "bool", "value": true }] }] }],
 "layers": [
  { "type": "tilelayer", "name": "Ground", "width": 4, "height": 2,
    "data": [1, 1, 1, 2, 1, 1, 1, 1] },
  { "type": "objectgroup", "name": "Things", "objects": [
   { "id": 1, "name": "", "type": "collision", "x": 0, "y": 10, "polygon": [
     { "x": 0, "y": 0 }, { "x": 20, "y": 0 }, { "x": 20, "y": 10 }, { "x": 0, "y": 10 }] },
   { "id": 2, "name": "foot", "x": 0, "y": 0, "width": 10, "height": 10,
     "properties": [{ "name": "sim_ramp", "type": "string", "value": "east" }] }] },
  { "type": "group", "name": "Upper",
    "properties": [{ "name": "sim_layer", "type": "int", "value": 2 }],
    "layers": [{ "type": "tilelayer", "name": "Deck", "width": 4, "height": 2,
      "encoding": "base64", "data": "AAAAAAEAAAABAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=" }] }] }
"#;

pub fn tmx(width: u32, height: u32, body: &str) -> String {
    format!(
        "<map orientation='orthogonal' infinite='0' width='{width}' height='{height}' \
         tilewidth='10' tileheight='10'>\n{body}\n</map>"
    )
}

pub fn infinite_tmx(body: &str) -> String {
    tmx(1, 1, body).replace("infinite='0'", "infinite='1'")
}

pub fn csv_layer(name: &str, gids: &str) -> String {
    format!("<layer name='{name}'><data encoding='csv'>{gids}</data></layer>")
}

pub fn packed_layer(name: &str, compression: &str, bytes: &[u8]) -> String {
    let text = base64(&compress(compression, bytes));
    format!(
        "<layer name='{name}'><data encoding='base64' compression='{compression}'>\n{text}\n\
         </data></layer>"
    )
}

/// `list` is such as `solid=true,sim_layer=2`.
pub fn properties(list: &str) -> String {
    let pairs = list.split(',').map(|pair| pair.split_once('=').unwrap());
    let each = pairs.map(|(name, value)| format!("<property name='{name}' value='{value}'/>"));
    format!("<properties>{}</properties>", each.collect::<String>())
}

/// A tileset from tile id 1, with the properties of each tile.
pub fn tileset(tiles: &[&str]) -> String {
    let tile = |(id, list): (usize, &&str)| format!("<tile id='{id}'>{}</tile>", properties(list));
    let tiles: String = tiles.iter().enumerate().map(tile).collect();
    format!("<tileset firstgid='1'>{tiles}</tileset>")
}

pub fn base64(bytes: &[u8]) -> String {
    BASE64_STANDARD.encode(bytes)
}

pub fn compress(compression: &str, bytes: &[u8]) -> Vec<u8> {
    let mut packed = Vec::new();
    match compression {
        "gzip" => GzEncoder::new(&mut packed, Compression::fast()).write_all(bytes),
        "zlib" => ZlibEncoder::new(&mut packed, Compression::fast()).write_all(bytes),
        "zstd" => zstd::stream::copy_encode(bytes, &mut packed, 1),
        _ => packed.write_all(bytes),
    }
    .unwrap();
    packed
}

pub fn ground(text: &str) -> String {
    picture(&load("level", text).unwrap().map, 1)
}

pub fn with_settings(map: &str, settings: &str) -> Result<LoadedMap, InputError> {
    let folder = Folder::new();
    folder.write("m.tmx", map);
    folder.load("m.toml", format!("[map]\nfile = 'm.tmx'\n[map.tiled]\n{settings}"))
}

#[track_caller]
pub fn assert_noted(loaded: &LoadedMap, words: &str) {
    assert!(loaded.notes.iter().any(|note| note.contains(words)), "{:?}", loaded.notes);
}

pub fn objects(list: &str) -> String {
    format!("<objectgroup>{list}</objectgroup>")
}
