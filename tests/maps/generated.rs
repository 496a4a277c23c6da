//! Generated maps are sound at any size, and a seed's map never changes.

use layersim::import::{self, LoadedMap, from_toml};
use serde_json::json;

use crate::common::{Folder, picture, route};

fn checksum(loaded: &LoadedMap) -> u32 {
    let layers = (1..=loaded.map.top_layer()).map(|layer| picture(&loaded.map, layer));
    crc32fast::hash(layers.collect::<String>().as_bytes())
}

#[test]
fn a_seed_s_map_is_pinned() {
    let city = |seed| checksum(&import::city(400, 330, seed).unwrap());
    let tower = |seed| checksum(&import::tower(48, 40, 3, seed).unwrap());
    assert_eq!(
        [city(0), city(1), tower(0), tower(1)],
        [3_084_257_006, 2_851_506_133, 1_849_226_544, 977_092_713]
    );
}

#[test]
fn the_table_calls_the_generators() {
    let generated = |table| from_toml(&format!("map.generate = {{ {table} }}")).unwrap().map;
    let city = generated("kind = 'City', size = [90, 70], seed = 4");
    assert_eq!(city, import::city(90, 70, 4).unwrap().map);
    assert_eq!(generated("kind = 'tower'"), import::tower(48, 48, 8, 0).unwrap().map);
}

#[test]
fn every_size_gives_one_connected_part_with_no_warning() {
    let cities = [[1, 1], [3, 200], [17, 16], [64, 65], [128, 128], [301, 190], [512, 512]];
    let towers = [[16, 16], [17, 19], [18, 61], [130, 47]];
    let cities = cities.map(|size| format!("kind = 'city', size = {size:?}"));
    let towers = towers.map(|size| format!("kind = 'tower', floors = 4, size = {size:?}"));
    let folder = Folder::new();
    for (seed, table) in cities.iter().chain(&towers).enumerate() {
        folder.write("m.toml", format!("map.generate = {{ {table}, seed = {seed} }}"));
        let report = folder.run("check m.toml --json").json();
        assert_eq!((&report["parts"], &report["warnings"]), (&json!(1), &json!([])), "{table}");
    }
}

#[test]
fn the_named_places_lead_up_an_overpass_and_to_the_top_floor() {
    let cases = [
        (import::city(128, 128, 9), ["square", "overpass"], 2),
        (import::tower(20, 20, 6, 9), ["outside", "top"], 6),
    ];
    for (loaded, names, layer) in cases {
        let LoadedMap { map, places, .. } = loaded.unwrap();
        let [from, to] = names.map(|name| places.get(name).unwrap().position(&map));
        assert_eq!((from.layer, to.layer), (1, layer));
        assert!(route(&map, from, to).is_some());
    }
}
