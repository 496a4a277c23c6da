//! A file as people save it gives the same run as a clean one.

use layersim::scenario::Scenario;
use layersim::sim::Simulation;

use crate::support::{folder_with, state, watch};

const CLEAN: &str = r#"ticks = 20
seed = 3

[[map.layers]]
rows = '''
........
..#..*..
........
'''

[[map.layers]]
file = 'map parts/deck.txt'

[sight]
cross_layer = "roofed"

[[spawn]]
name = "guard"
count = 4
range = 5
behavior = "wander"

[[spawn]]
name = "boat"
at = [7, 2]
linger = 2
behavior = [{ walk = "WN" }, { wait = 2 }, { goto = [0, 0] }, { follow = "guard" }]

[[event]]
tick = 10
set = { who = "guard", behavior = "idle" }

[[event]]
tick = 12
broadcast = { who = "boat", radius = 9, channel = "sound" }

[[expect]]
tick = 20
count = { who = "guard", is = 4 }
"#;

fn run(bytes: &[u8]) -> Vec<String> {
    let folder = folder_with(&[("my level/map parts/deck.txt", "   ..\n   ..\n")]);
    let path = folder.path().join("my level/harbour.toml");
    std::fs::write(&path, bytes).unwrap();
    let scenario = Scenario::load(path).unwrap_or_else(|error| panic!("{error}"));
    watch(Simulation::new(&scenario).unwrap(), state)
}

#[test]
fn encodings_and_line_ends_change_nothing() {
    let windows = format!("\u{feff}{}", CLEAN.replace('\n', "\r\n"));
    let variants = [
        windows.clone().into_bytes(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        CLEAN.trim_end().into(),
        format!("{CLEAN}\n\n  \n").into_bytes(),
    ];
    let clean = run(CLEAN.as_bytes());
    for (index, variant) in variants.iter().enumerate() {
        assert_eq!(run(variant), clean, "variant {index}");
    }
}

#[test]
fn other_spellings_change_nothing() {
    let clean = run(CLEAN.as_bytes());
    for (plain, other) in [
        ("= 20", "= 20.0"),
        ("= 2\n", "= 2.0\n"),
        ("wait = 2", "wait = 2.0"),
        ("= 4", "= 4.0"),
        ("[7, 2]", "[7.0, 2.0, 1.0]"),
        ("behavior", "behaviour"),
        ("wander", "Wander"),
        ("idle", "IDLE"),
        ("roofed", "Roofed"),
        ("sound", "Sound"),
        ("goto", "GoTo"),
        ("goto", "gOTO"),
        ("follow", "FolLow"),
        ("WN", "wn"),
        ("parts/deck", "parts\\deck"),
        ("guard", "守卫 №1"),
    ] {
        assert!(CLEAN.contains(plain), "{plain}");
        assert_eq!(run(CLEAN.replace(plain, other).as_bytes()), clean, "{other}");
    }
}
