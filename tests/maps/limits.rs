//! Small files that ask for huge maps or endless work are refused, and the limit is named.

use std::fs::File;

use layersim::import::{self, from_toml};

use crate::common::{Folder, assert_refused, load};
use crate::pictures::raw_png;
use crate::tiled_files::{base64, compress, csv_layer, infinite_tmx, packed_layer, tmx};

#[test]
fn a_side_of_16384_is_the_limit_in_every_format() {
    let far_apart = "<layer><data encoding='csv'><chunk x='-9000' y='0' width='1' height='1'>1\
        </chunk><chunk x='9000' y='0' width='1' height='1'>1</chunk></data></layer>";
    let json = r#"{ "type": "map", "width": 1, "height": 1e9, "tilewidth": 8, "tileheight": 8 }"#;
    let files: [(_, Vec<u8>); 10] = [
        ("m.toml", "map.size = [16385, 1]".into()),
        ("m.toml", "map.generate = { kind = 'city', size = 99999999999 }".into()),
        ("m.toml", "map.layers = [{ at = [16384, 0], rows = '.' }]".into()),
        ("m.txt", ".".repeat(16_385).into()),
        ("m.txt", ".\n".repeat(16_385).into()),
        ("m.map", "type octile\nheight 4000000000\nwidth 4000000000\nmap\n.".into()),
        ("m.tmx", tmx(100_000, 100_000, "").into()),
        ("m.tmx", infinite_tmx(far_apart).into()),
        ("m.tmj", json.into()),
        ("m.png", raw_png((100_000, 100_000), false, &[0])),
    ];
    for (name, bytes) in files {
        assert_refused(load(name, bytes), "limit of 16384");
    }
    assert_eq!(from_toml("map.size = 16384").unwrap().map.width(), 16_384);
}

#[test]
fn layers_blocks_and_channels_have_limits() {
    assert_refused(from_toml("map.layers = [{ layer = 256, rows = '.' }]"), "255 layers");
    let stacked = |count| from_toml(&"[[map.layers]]\nrows = '.'\n".repeat(count));
    assert_eq!(stacked(255).unwrap().map.top_layer(), 255);
    assert_refused(stacked(256), "255 layers");
    let tower = "map.generate = { kind = 'tower', size = 16384, floors = 5 }";
    assert_refused(from_toml(tower), "65536 stored blocks");
    let channels = "map.size = 1\nchannels = { a = {}, b = {}, c = {}, d = {}, e = {}, f = {} }";
    assert_refused(from_toml(channels), "8 channels");

    // A cell in each of 128 chunks, drawn on 513 rows of chunks.
    let folder = Folder::new();
    folder.write("dots.txt", format!("{:128}", '.').repeat(128));
    let row = |n| {
        format!("{{ file = 'dots.txt', layer = {}, at = [0, {}] }},", 1 + n / 128, n % 128 * 128)
    };
    let text = format!("map.layers = [{}]", (0..513).map(row).collect::<String>());
    assert_refused(folder.load("m.toml", text), "65536 stored blocks");
}

#[test]
fn a_file_past_its_limit_is_not_read() {
    let folder = Folder::new();
    for (name, mebibytes) in [("m.toml", 64), ("m.map", 512)] {
        let path = folder.write(name, "");
        File::create(&path).unwrap().set_len((mebibytes << 20) + 1).unwrap();
        assert_refused(import::load(path), &format!("limit of {mebibytes} MiB"));
    }
}

#[test]
fn data_that_is_shorter_or_longer_than_its_header_says() {
    assert_refused(load("m.tmx", tmx(9000, 9000, &csv_layer("a", "1,1,1"))), "holds only 3");
    assert_refused(load("m.tmx", tmx(2, 2, "<layer name='a'/>")), "holds only 0");
    assert_refused(load("m.map", "type octile\nheight 16384\nwidth 16384\nmap\n."), "row has 1");
    assert_refused(load("m.png", raw_png((16_384, 16_384), false, &[0; 9])), "not a sound PNG");
    for compression in ["gzip", "zlib", "zstd"] {
        let layer = packed_layer("a", compression, &[0; 1 << 20]);
        assert_refused(load("m.tmx", tmx(2, 2, &layer)), "holds more than that");
    }
    let two_huge = tmx(9000, 9000, &csv_layer("a", "1").repeat(2));
    assert_refused(load("m.tmx", two_huge), "unpack past the limit of 512 MiB");
}

#[test]
fn data_that_would_unpack_to_64_gibibytes_is_given_up_at_once() {
    let frames = base64(&compress("zstd", &vec![0; 1 << 24]).repeat(4096));
    let layer =
        format!("<layer><data encoding='base64' compression='zstd'>{frames}</data></layer>");
    assert_refused(load("m.tmx", tmx(2, 2, &layer)), "holds more than that");
}

#[test]
fn files_that_include_themselves() {
    let folder = Folder::new();
    assert_refused(folder.load("a.toml", "map.file = './a.toml'"), "includes itself");
    folder.write("b.toml", "map.file = 'a.toml'");
    assert_refused(folder.load("a.toml", "map.file = 'b.toml'"), "includes itself");
    assert_refused(folder.load("a.toml", "map.layers = [{ file = 'a.toml' }]"), "a whole map");
    for link in 0..20 {
        folder.write(&format!("{link}.toml"), format!("map.file = '{}.toml'", link + 1));
    }
    assert_refused(folder.load("a.toml", "map.file = '0.toml'"), "nested past the limit");

    let user = tmx(1, 1, "<objectgroup><object template='t.tx'/></objectgroup>");
    folder.write("t.tx", "<template><object template='t.tx'/></template>");
    assert_refused(folder.load("m.tmx", &user), "includes itself");
    folder.write("t.tx", "<template><object template='u.tx'/></template>");
    folder.write("u.tx", "<template><object template='t.tx'/></template>");
    assert_refused(folder.load("m.tmx", &user), "cannot include another template");
    let own_tileset = tmx(1, 1, "<tileset firstgid='1' source='m.tmx'/>");
    assert_refused(folder.load("m.tmx", own_tileset), "includes itself");
}

#[test]
fn very_deep_nesting() {
    let nested = |open: &str, close: &str| open.repeat(50_000) + &close.repeat(50_000);
    assert_refused(load("m.tmx", tmx(1, 1, &nested("<group>", "</group>"))), "nesting");
    assert_refused(load("m.tmj", nested(r#"{"layers":["#, "]}")), "nesting");
    assert_refused(load("m.tmj", format!(r#"{{"layers":{}}}"#, nested("[", "]"))), "limit");
    assert_refused(load("m.tmj", format!(r#"{{"other":{}}}"#, nested("[", "]"))), "not a Tiled");
    assert_refused(load("m.toml", format!("map.size = {}", nested("[", "]"))), "recurs");
    assert_refused(load("m.toml", format!("{}a = 1", nested("a.", ""))), "recurs");
    let entities = "<!DOCTYPE map [<!ENTITY a 'aa'><!ENTITY b '&a;&a;'>]><map>&b;</map>";
    assert_refused(load("m.tmx", entities), "entities are refused");
}

#[test]
fn a_tile_size_of_0_and_objects_of_absurd_size() {
    let flat = tmx(1, 1, "").replace("tileheight='10'", "tileheight='0'");
    assert_refused(load("m.tmx", flat), "`tileheight` is 0");
    let wall =
        |rest| format!("<objectgroup><object type='collision' {rest}</object></objectgroup>");
    assert_refused(load("m.tmx", tmx(1, 1, &wall("width='1e300'>"))), "limit");
    assert_refused(load("m.tmx", tmx(1, 1, &wall("x='NaN'>"))), "not a number");
    let endless = wall("><polyline points='0,0 999999999,0'/>");
    assert_refused(load("m.tmx", tmx(1, 1, &endless)), "limit");
    let everywhere = wall("width='1e9' height='1e9'>").repeat(5);
    assert_refused(load("m.tmx", tmx(16_384, 16_384, &everywhere)), "limit");
}
