//! PNG pictures as layers.

use layersim::{Cell, Pos};
use png::{BitDepth, ColorType, Encoder};

use crate::common::{Folder, assert_refused, load, picture};

/// An indexed picture has the palette white, black and a transparent red.
pub fn png(size: (u32, u32), colour: ColorType, depth: BitDepth, data: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = Encoder::new(&mut bytes, size.0, size.1);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    if colour == ColorType::Indexed {
        encoder.set_palette(&[255, 255, 255, 0, 0, 0, 255, 0, 0][..]);
        encoder.set_trns(&[255, 255, 0][..]);
    }
    encoder.write_header().unwrap().write_image_data(data).unwrap();
    bytes
}

/// An 8-bit grey picture whose header and rows are given as they are, sound or not.
pub fn raw_png(size: (u32, u32), is_interlaced: bool, rows: &[u8]) -> Vec<u8> {
    let flags = [8, 0, 0, 0, is_interlaced.into()];
    let header = [&size.0.to_be_bytes()[..], &size.1.to_be_bytes(), &flags].concat();
    let data = crate::tiled_files::compress("zlib", rows);
    let mut bytes = b"\x89PNG\r\n\x1a\n".to_vec();
    for (name, body) in [(b"IHDR", header), (b"IDAT", data), (b"IEND", Vec::new())] {
        let named = [&name[..], &body].concat();
        bytes.extend((body.len() as u32).to_be_bytes());
        bytes.extend(&named);
        bytes.extend(crc32fast::hash(&named).to_be_bytes());
    }
    bytes
}

#[test]
fn white_is_floor_black_is_wall_and_transparent_is_nothing_in_every_pixel_format() {
    use {BitDepth::*, ColorType::*};
    let cases: [(_, _, &[u8], _); 7] = [
        (Grayscale, One, &[0b1010_0000], ".#."),
        (Grayscale, Eight, &[255, 0, 255], ".#."),
        (Grayscale, Sixteen, &[255, 255, 0, 0, 255, 255], ".#."),
        (Rgb, Eight, &[255, 255, 255, 0, 0, 0, 255, 255, 255], ".#."),
        (GrayscaleAlpha, Eight, &[255, 255, 0, 255, 77, 0], ".#_"),
        (Rgba, Eight, &[255, 255, 255, 255, 0, 0, 0, 255, 0, 0, 0, 0], ".#_"),
        (Indexed, Two, &[0b0001_1000], ".#_"),
    ];
    for (colour, depth, data, expected) in cases {
        let map = load("m.png", png((3, 1), colour, depth, data)).unwrap().map;
        assert_eq!(picture(&map, 1), expected, "{colour:?}, {depth:?}");
    }
}

#[test]
fn an_interlaced_picture_is_put_in_order() {
    // The passes of a 2x2 picture hold its first pixel, its second, and its lower row.
    let passes = [0, 255, 0, 0, 0, 0, 0];
    assert_eq!(picture(&load("m.png", raw_png((2, 2), true, &passes)).unwrap().map, 1), ".#/##");
}

#[test]
fn a_picture_large_enough_to_be_verified_first_is_read_whole() {
    let mut rows = vec![0xff; 2056 / 8 * 2048];
    *rows.last_mut().unwrap() = 0xfe;
    let map =
        load("m.png", png((2056, 2048), ColorType::Grayscale, BitDepth::One, &rows)).unwrap().map;
    assert_eq!([2054, 2055].map(|x| map.cell(Pos::new(x, 2047, 1))), [Cell::FLOOR, Cell::WALL]);
}

#[test]
fn a_legend_of_colours_on_a_layer_over_other_ground() {
    let folder = Folder::new();
    folder.write("deck.png", png((2, 1), ColorType::Rgb, BitDepth::Eight, &[0, 128, 255, 0, 0, 0]));
    let layer = "[map]\nsize = [3, 1]\nlayers = [{ file = 'deck.png', at = [1, 0] }]";
    let error = assert_refused(folder.load("m.toml", layer), "colour #0080ff at x = 0, y = 0");
    assert!(error.file().unwrap().ends_with("deck.png"));
    let legend = "legend = { '#0080FF' = 'water', '#000000' = 'window' }";
    let map = folder.load("m.toml", format!("{layer}\n{legend}")).unwrap().map;
    assert_eq!([1, 2].map(|layer| picture(&map, layer)), ["...", "_~="]);
}

#[test]
fn smoothed_and_damaged_pictures_are_refused() {
    let smoothed = png((2, 1), ColorType::GrayscaleAlpha, BitDepth::Eight, &[0, 255, 0, 128]);
    assert_refused(load("m.png", &smoothed), "x = 1, y = 0 is partly transparent");
    assert_refused(load("m.png", &smoothed[..40]), "not a sound PNG");
    assert_refused(load("m.png", raw_png((1, 3), false, &[0, 0])), "not a sound PNG");
    assert_refused(load("m.png", "GIF89a"), "not a sound PNG");
}
