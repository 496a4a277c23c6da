//! Scanned maps: PGM pictures, and thresholds for grey.

use layersim::import::{InputError, LoadedMap};
use png::{BitDepth, ColorType};

use crate::common::{Folder, assert_refused, load, picture, warning_kinds};
use crate::pictures::png;

/// Black, both sides of each default threshold, and nearly white.
const GREYS: [u8; 6] = [0, 89, 90, 205, 206, 254];

fn with_settings(bytes: &[u8], settings: &str) -> Result<LoadedMap, InputError> {
    let folder = Folder::new();
    folder.write("scan", bytes);
    folder.load("m.toml", format!("map.file = 'scan'\n[map.occupancy]\n{settings}"))
}

#[test]
fn every_form_of_pgm_gives_the_same_cells() {
    let text = "P2\n# by hand\n2 2\n255\n0 254 # a note\n205 255\n";
    let forms: [Vec<u8>; 9] = [
        b"P5\n# CREATOR: a saver 0.050 m/pix\n2 2\n255\n\x00\xfe\xcd\xff".into(),
        b"P5 2 2 255 \x0a\xfe\xcd\xff\n".into(),
        b"P5\r\n2 2\r\n255\r\n\x20\xfe\xcd\xff".into(),
        b"P5\n2 2\n65535\n\x00\xff\xfe\x00\xcd\x00\xff\xff".into(),
        b"P5\n2#wide\n2\n15#white\n\x00\x0f\x08\x0e".into(),
        text.into(),
        text.trim_end().replace('\n', "\r").into(),
        format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for bytes in forms {
        let loaded = load("scan.PGM", &bytes).unwrap();
        assert_eq!(picture(&loaded.map, 1), "#./#.", "{bytes:?}");
        assert!(loaded.notes[0].starts_with("greys between the thresholds: 1,"));
    }
}

#[test]
fn thresholds_hold_for_pgm_and_png_alike() {
    let pgm = [&b"P5\n6 1\n255\n"[..], &GREYS].concat();
    let grey = png((6, 1), ColorType::Grayscale, BitDepth::Eight, &GREYS);
    let colour =
        png((6, 1), ColorType::Rgb, BitDepth::Eight, GREYS.map(|it| [it; 3]).as_flattened());
    for (settings, cells) in [
        ("", "####.."),
        ("unknown = 'void'", "##__.."),
        ("unknown = 'water'\nnegate = true", ".~~###"),
        ("occupied_thresh = 0.5\nfree_thresh = 0.5", "###..."),
        ("[map.legend]\n'#cdcdcd' = 'bush'\n'#000000' = 'window'", "=##*.."),
    ] {
        for bytes in [&pgm, &grey, &colour] {
            let loaded = with_settings(bytes, settings).unwrap();
            assert_eq!(
                (&*picture(&loaded.map, 1), loaded.warnings.len()),
                (cells, 0),
                "{settings}"
            );
        }
    }
    assert_refused(load("scan.png", grey), "`[map.occupancy]`");
    assert_refused(with_settings(&pgm, "free_thresh = 0.7"), "over `occupied_thresh`");
    assert_refused(with_settings(&pgm, "occupied_thresh = 128"), "from 0 for white to 1");
    assert_eq!(warning_kinds(&with_settings(b"..", "").unwrap()), ["unused-keys"]);
}

#[test]
fn a_bad_pgm_is_refused_by_its_cause() {
    for (bytes, cause) in [
        (&b""[..], "neither `P5` nor `P2`"),
        (b"P6\n1 1\n255\nabc", "PPM"),
        (b"P5\n2 x\n", "its header has no height"),
        (b"P5\n1 1\n0\n\x00", "not from 1 to 65535"),
        (b"P5\n99999 1\n255\n", "16384"),
        (b"P5\n16384 16384\n255\nabc", "268435456 bytes of pixels, and it has 3"),
        (b"P5\n1 1\n255\nabc", "1 bytes of pixels, and it has 3"),
        (b"P5\n2 1\n9\n\x00\x0a", "x = 1, y = 0 is 10, over white's 9"),
        (b"\xef\xbb\xbfP5\n1 1\n255\n\xff", "saved as text"),
        (b"P2\n2 1\n255\n0", "x = 1, y = 0 is missing"),
        (b"P2\n2 1\n255\n0 0.5", "not a whole number"),
        (b"P2\n2 1\n255\n0 0 0", "more than the 2x1 pixels"),
    ] {
        assert_refused(load("scan.pgm", bytes), cause);
    }
}
