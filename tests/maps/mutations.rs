//! However a valid file is damaged, it loads or is refused with a message that names it.
//!
//! `MUTATIONS=100000` makes this many of each file.

use std::collections::BTreeSet;
use std::panic::catch_unwind;

use layersim::import;
use png::{BitDepth, ColorType};

use crate::common::{Dice, Folder};
use crate::pictures::{png, raw_png};
use crate::tiled_files::{TMJ, TMX, infinite_tmx, packed_layer, tileset, tmx};

const TOML: &str = r##"[sight]
cross_layer = "roofed"
[channels.radar]
[map]
size = [6, 4]
ramps = [{ from = [2, 0, 1], to = [2, 1, 2], one_way = true }]
portals = [{ from = "gate", to = [3, 2, 2] }]
links = [{ at = [1, 1, 1], east = 2, south = 0 }]
places = { gate = [5, 3], yard = { area = [0, 0, 2, 2], layer = 1 } }
legend = { "é" = { walk = false, blocks = ["radar"] }, "#ff0000" = "door" }
[[map.layers]]
layer = 2
at = [1, 1]
rows = '''
 .é<
 ..
'''
"##;

const NUMBERS: [&str; 14] = [
    "0",
    "1",
    "-1",
    "2",
    "127",
    "255",
    "256",
    "16385",
    "65535",
    "65536",
    "4294967295",
    "9223372036854775807",
    "0.5",
    "1e11",
];
const SCRAPS: [&str; 12] =
    ["\n", "\r", "\t", " ", "\"", "'", "[", "}", "<", "\\", "界", "\u{feff}"];

fn mutations() -> u64 {
    std::env::var("MUTATIONS").map_or(300, |count| count.parse().unwrap())
}

fn mutate(bytes: &mut Vec<u8>, dice: &mut Dice) {
    if bytes.is_empty() {
        return;
    }
    let at = dice.below(bytes.len());
    let end = (at + 1 + dice.below(24)).min(bytes.len());
    let next = |from: usize, wanted: fn(&u8) -> bool| {
        bytes[from..].iter().position(wanted).map_or(bytes.len(), |length| from + length)
    };
    let line = || {
        let start = next(at, |&byte| byte == b'\n');
        start..next((start + 1).min(bytes.len()), |&byte| byte == b'\n')
    };
    let (span, replacement) = match dice.below(12) {
        0 => (at..at + 1, vec![bytes[at] ^ 1 << dice.below(8)]),
        1 => (at..end, Vec::new()),
        2 => (at..bytes.len(), Vec::new()),
        3 => (at..at, dice.pick(&SCRAPS).into()),
        4 => (line(), Vec::new()),
        5 => (line(), bytes[line()].repeat(2)),
        // Most changes keep the syntax, so that they get past the parser.
        _ => {
            let start = next(at, u8::is_ascii_digit);
            (start..next(start, |byte| !byte.is_ascii_digit()), dice.pick(&NUMBERS).into())
        }
    };
    bytes.splice(span, replacement);
}

/// Writes mutants of `valid` as `name`, and loads that, or `user.tmx` if the folder has one.
fn survives(folder: &Folder, name: &str, valid: &[u8], wrap: impl Fn(&[u8]) -> Vec<u8>) {
    let count = mutations();
    let path = folder.write(name, wrap(valid));
    let user = path.with_file_name("user.tmx");
    let main = if user.exists() { user } else { path };
    import::load(&main).unwrap();
    let mut refused = 0;
    for seed in 0..count {
        let (mut dice, mut bytes) = (Dice::new(seed), valid.to_vec());
        (0..=dice.below(3)).for_each(|_| mutate(&mut bytes, &mut dice));
        folder.write(name, wrap(&bytes));
        let context = format!("{name}, seed {seed}:\n{}", String::from_utf8_lossy(&bytes));
        let outcome = catch_unwind(|| import::load(&main).err().map(|e| (e.to_string(), e)));
        if let Some((message, error)) = outcome.expect(&context) {
            assert!(error.file().is_some(), "{context}\n{message}");
            refused += 1;
        }
    }
    assert!(0 < refused && refused < count, "{name}: {refused} of {count} were refused");
}

fn survives_alone(name: &str, valid: impl AsRef<[u8]>) {
    survives(&Folder::new(), name, valid.as_ref(), <[u8]>::to_vec);
}

#[test]
fn toml_maps() {
    survives_alone("m.toml", TOML);
    survives_alone("m.toml", "map.generate = { kind = 'tower', size = [20, 17], seed = 3 }");
}

#[test]
fn check_on_scenarios() {
    let valid = "ticks = 9\nmap = { legend.x = 'closed-door', layers = [{ rows = '..x.~.' }] }
        [[spawn]]\nname = 'a'\narea = [0, 0, 2, 1]\nbehavior = { goto = [5, 0], within = 1 }
        [[event]]\ntick = 2\nopen = [2, 0]
        [[event]]\ntick = 3\nterrain = { at = [4, 0], cell = '.' }\n";
    let folder = Folder::new();
    let code = |seed| {
        let mut bytes = valid.into();
        mutate(&mut bytes, &mut Dice::new(seed));
        folder.write("m.toml", bytes);
        folder.run("check m.toml --strict").code
    };
    let codes: BTreeSet<_> = (0..mutations() / 2).map(code).collect();
    assert_eq!(codes, [0, 1, 2].map(Some).into());
}

#[test]
fn text_rows_and_moving_ai_maps() {
    survives_alone("m.txt", "#####\n#.<+.\n  *~=\n");
    survives_alone("m.map", "type octile\nheight 3\nwidth 4\nmap\n.@T.\nGSW.\n....\n");
    let wide: Vec<u8> = "\u{feff}..#\n.<.\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    survives_alone("m.txt", wide);
}

#[test]
fn pictures() {
    survives_alone("m.png", png((4, 2), ColorType::Indexed, BitDepth::Two, &[0x18, 0x41]));
    // These get past the checksums.
    for is_interlaced in [false, true] {
        survives(&Folder::new(), "m.png", &[0; 40], |rows| raw_png((5, 4), is_interlaced, rows));
    }
}

#[test]
#[ignore = "slow without optimisation"]
fn tiled_maps() {
    survives_alone("m.tmx", TMX);
    survives_alone("m.tmj", TMJ);
    for compression in ["gzip", "zlib", "zstd"] {
        survives_alone("m.tmx", tmx(3, 2, &packed_layer("collision", compression, &[1; 24])));
    }
    let chunks = "<layer name='collision' offsetx='1'><data encoding='csv'>
        <chunk x='-2' y='-1' width='2' height='1'>1,0</chunk>
        <chunk x='4' y='3' width='1' height='2'>0,1</chunk></data></layer><objectgroup>
        <object type='collision' x='3' y='4' width='30' height='20' rotation='30'><ellipse/></object>
        <object type='collision' name='a' x='1' y='2'><polyline points='0,0 20,9'/></object>
        </objectgroup>";
    survives_alone("m.tmx", infinite_tmx(chunks));
    survives_alone("m.tmx", infinite_tmx(chunks).replace("orthogonal", "isometric"));
}

#[test]
fn tilesets_and_templates() {
    let set = tileset(&["solid=true", "sim_cell=door"]);
    let template = "<template>\n<tileset firstgid='1' source='set.tsx'/>\n\
                    <object gid='2' name='a' width='10' height='10'/>\n</template>";
    for (name, valid) in [("set.tsx", set.as_str()), ("door.tx", template)] {
        let folder = Folder::new();
        folder.write("set.tsx", &set);
        folder.write("door.tx", template);
        let object = "<objectgroup><object template='door.tx' x='0' y='10'/></objectgroup>";
        folder.write("user.tmx", tmx(2, 2, object));
        survives(&folder, name, valid.as_bytes(), <[u8]>::to_vec);
    }
}
