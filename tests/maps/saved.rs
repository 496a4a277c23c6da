//! Files as people and their editors save them give the same map as clean ones.

use layersim::import::from_toml;
use layersim::{Channel, CrossLayer};

use crate::common::{Folder, assert_refused, load, picture};
use crate::tiled_files::{TMJ, TMX};

const TOML: &str = "[map]\nramps = [{ from = [0, 0], to = [1, 0, 2] }]\n\
                    [[map.layers]]\nrows = '''\n..#  \n.    \n'''\n\
                    [[map.layers]]\nrows = '''\n .   \n'''\n";

fn utf16(text: &str, bytes_of: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes_of).collect()
}

fn ways_to_save(text: &str) -> [(&'static str, Vec<u8>); 9] {
    let (crlf, marked) = (text.replace('\n', "\r\n"), format!("\u{feff}{text}"));
    let stripped: Vec<_> = text.lines().map(str::trim_end).collect();
    [
        ("CRLF", crlf.clone().into()),
        ("CR", text.replace('\n', "\r").into()),
        ("mixed line ends", text.replacen('\n', "\r\n", 1).into()),
        ("byte-order mark", marked.clone().into()),
        ("UTF-16 LE with CRLF", utf16(&format!("\u{feff}{crlf}"), u16::to_le_bytes)),
        ("UTF-16 BE", utf16(&marked, u16::to_be_bytes)),
        ("no last newline", text.trim_end_matches('\n').into()),
        ("stripped trailing spaces", (stripped.join("\n") + "\n").into()),
        ("blank lines after the end", format!("{text}\n  \n\n").into()),
    ]
}

#[test]
fn every_text_format_in_every_way_of_saving() {
    let files = [
        ("m.toml", TOML),
        ("m.txt", " .#  \n\n..   \n"),
        ("m.map", "type octile \nheight 2\nwidth 2\nmap\n.@ \nW.\n"),
        ("m.tmx", TMX),
        ("m.tmj", TMJ),
    ];
    for (name, text) in files {
        let clean = load(name, text).unwrap();
        for (way, bytes) in ways_to_save(text) {
            let saved = load(name, bytes).unwrap_or_else(|error| panic!("{name}, {way}: {error}"));
            assert_eq!((&saved.map, &saved.places), (&clean.map, &clean.places), "{name}, {way}");
        }
    }
}

#[test]
fn a_format_is_recognised_without_its_usual_extension() {
    let moving_ai = "type octile\nheight 1\nwidth 2\nmap\n.@\n";
    for (name, text) in [("m.toml", TOML), ("m.tmx", TMX), ("m.tmj", TMJ), ("m.map", moving_ai)] {
        let clean = load(name, text).unwrap().map;
        assert_eq!(load("level", text).unwrap().map, clean, "{name}");
        assert_eq!(load(&name.to_uppercase(), text).unwrap().map, clean, "{name}");
    }
}

#[test]
fn legend_characters_and_names_in_any_script() {
    let text = "[map]\nlegend = { '█' = 'wall', '水' = 'water', '🌲' = 'bush', '☁️' = 'bush' }\n\
                places = { 'ворота' = [4, 0] }\nlayers = [{ rows = '█水🌲☁️.' }]";
    let loaded = from_toml(text).unwrap();
    assert_eq!(picture(&loaded.map, 1), "#~**.");
    assert_eq!(loaded.places.get("ворота").unwrap().at.x, 4);
}

#[test]
fn whole_numbers_with_a_point_and_names_in_any_case() {
    let text = "sight.cross_layer = 'ROOFED'\nchannels.Sound.cross_layer = 'Top_Down'\n[map]\n\
                size = [2.0, 1.0]\nlegend.T = { walk = true, blocks = ['Sight'] }\n\
                layers = [{ layer = 2.0, at = [1.0, 0], rows = 'T' }]";
    let map = from_toml(text).unwrap().map;
    assert_eq!(picture(&map, 2), "_*");
    assert_eq!(map.channels().count(), 3);
    assert_eq!(map.cross_layer(Channel::SIGHT), CrossLayer::Roofed);
    assert_eq!(map.cross_layer(Channel::SOUND), CrossLayer::TopDown);
}

#[test]
fn backslashes_and_spaces_in_paths() {
    let folder = Folder::new();
    folder.write("My Game/new maps/桥.txt", ".#");
    let load = |path: &str| folder.load("My Game/m.toml", format!("map.file = {path}"));
    for path in [r"'new maps\桥.txt'", r#"".\\new maps\\桥.txt""#] {
        assert_eq!(picture(&load(path).unwrap().map, 1), ".#");
    }
    assert_refused(load(r#""maps\city.map""#), "in single quotes");
    assert_refused(load(r#""maps\town.map""#), "in single quotes");
}

#[test]
fn other_encodings_are_refused_at_the_first_bad_byte() {
    let error = assert_refused(load("m.toml", b"map.size = 2\n# caf\xe9\n"), "save it as UTF-8");
    assert_eq!(error.line(), Some(2));
    for bytes_of in [u16::to_le_bytes, u16::to_be_bytes] {
        for (name, text) in [("m.toml", TOML), ("m.tmx", TMX), ("m.txt", ".#"), ("m", "# é\n")] {
            assert_refused(load(name, utf16(text, bytes_of)), "UTF-16 without a byte-order mark");
        }
    }
}
