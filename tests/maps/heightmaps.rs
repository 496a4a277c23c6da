//! Terrain from grey pictures, and positions in its world.

use layersim::import::{InputError, LoadedMap};
use layersim::place::WorldTransform;
use layersim::scenario::Scenario;
use layersim::sim::Simulation;
use layersim::{Channel, CrossLayer, Direction, Map, Pos};
use png::{BitDepth, ColorType};
use serde_json::json;

use crate::common::{Folder, assert_refused, picture, warning_kinds};
use crate::pictures::{png, raw_png};

/// With this, a sample is a centimetre.
const TABLE: &str = "[map.heightmap]\nfile = 'h.png'\nheight = 655.35\n";

fn greys(width: u32, samples: &[u16]) -> Vec<u8> {
    let data: Vec<u8> = samples.iter().flat_map(|sample| sample.to_be_bytes()).collect();
    png((width, samples.len() as u32 / width), ColorType::Grayscale, BitDepth::Sixteen, &data)
}

fn load(picture: &[u8], rest: &str) -> Result<LoadedMap, InputError> {
    let folder = Folder::new();
    folder.write("h.png", picture);
    folder.load("m.toml", format!("{TABLE}{rest}"))
}

fn strip(samples: &[u16], rest: &str) -> Map {
    load(&greys(samples.len() as u32, samples), rest).unwrap().map
}

fn ground(x: u16) -> Pos {
    Pos::new(x, 0, 1)
}

fn floors(map: &Map) -> Vec<u32> {
    (0..map.width()).map(|x| map.floor(ground(x))).collect()
}

#[test]
fn a_hill_hides_its_sides_from_each_other_on_every_channel() {
    let hill = [0, 100, 200, 100, 4];
    let map = strip(&hill, "[channels.radar]");
    assert_eq!((floors(&map), map.eye()), (vec![0, 10, 20, 10, 0], 16));
    assert!(map.channels().all(|(channel, _)| map.cross_layer(channel) == CrossLayer::Ray));
    let blocker = |map: Map| map.line(ground(0), ground(4), Channel::SIGHT).unwrap().blocked_at();
    assert_eq!(blocker(map), Some(ground(2)));
    assert_eq!(blocker(strip(&hill, "eye = 2.1")), None);
    assert_eq!(blocker(strip(&hill, "[sight]\ncross_layer = 'top-down'")), None);
}

#[test]
fn steep_ground_is_not_walkable_and_a_high_step_cuts_the_link() {
    let slope = [0, 0, 90, 180, 270, 270];
    assert_eq!(picture(&strip(&slope, ""), 1), "......");
    assert_eq!(picture(&strip(&slope, "slope = 40"), 1), "..~~..");
    assert_eq!(picture(&strip(&slope, "cell = 0.5"), 1), "..~~..");
    let sideways = greys(2, &[0, 90, 90, 180]);
    assert_eq!(picture(&load(&sideways, "").unwrap().map, 1), "~~/~~");

    let terraces = [0, 0, 55, 55, 120, 120];
    for (rest, crossed) in
        [("cell = 0.5", [true, false]), ("climb = 0.5", [false; 2]), ("", [true; 2])]
    {
        let map = strip(&terraces, rest);
        assert_eq!(picture(&map, 1), "......");
        assert_eq!([1, 3].map(|x| map.step(ground(x), Direction::East).is_some()), crossed);
        assert_eq!([2, 4].map(|x| map.step(ground(x), Direction::West).is_some()), crossed);
    }
}

#[test]
fn what_is_drawn_on_it_stands_on_the_ground_unless_it_has_a_floor() {
    let rest = "[map]\nlegend.'#' = { raise = 1 }\nlayers = [{ layer = 1, rows = '#*' }, \
                { layer = 1, rows = '  .', floor = 7 }, { rows = '.', floor = 90 }]";
    let map = strip(&[500, 510, 520, 530], rest);
    assert_eq!((picture(&map, 1), floors(&map)), ("#*..".into(), vec![51, 51, 7, 53]));
    assert_eq!(map.floor(Pos::new(0, 0, 2)), 90);
}

#[test]
fn every_grey_format_has_black_and_white_at_the_same_heights() {
    use {BitDepth::*, ColorType::*};
    let cases: [(_, _, &[u8]); 6] = [
        (Grayscale, Sixteen, &[0, 0, 255, 255]),
        (Rgb, Sixteen, &[0, 0, 0, 0, 0, 0, 255, 255, 255, 255, 255, 255]),
        (Grayscale, Eight, &[0, 255]),
        (Grayscale, One, &[0b0100_0000]),
        (Rgba, Eight, &[0, 0, 0, 255, 255, 255, 255, 255]),
        (Indexed, Two, &[0b0100_0000]),
    ];
    for (colour, depth, data) in cases {
        let loaded = load(&png((2, 1), colour, depth, data), "").unwrap();
        assert_eq!(floors(&loaded.map), [0, 6554], "{colour:?} {depth:?}");
        assert_eq!(warning_kinds(&loaded) == ["coarse-heightmap"], depth != Sixteen);
    }
}

#[test]
fn bad_pictures_and_settings_are_refused_by_name() {
    let sound = greys(2, &[0, 9, 99, 65535]);
    let pictures = [
        (png((1, 1), ColorType::Rgb, BitDepth::Eight, &[1, 1, 2]), "x = 0, y = 0 has a colour"),
        (png((1, 1), ColorType::GrayscaleAlpha, BitDepth::Eight, &[1, 9]), "is transparent"),
        (raw_png((9000, 9000), false, &[0]), "past the limit of 67125249 pixels"),
        (raw_png((20000, 1), false, &[0]), "limit of 16384"),
        (raw_png((8000, 8000), false, &[0; 9000]), "not a sound PNG"),
        (sound[..sound.len() - 20].into(), "not a sound PNG"),
        (b"P5 2 2".into(), "not a sound PNG"),
    ];
    for (picture, words) in pictures {
        assert!(assert_refused(load(&picture, ""), words).file().unwrap().ends_with("h.png"));
    }
    let settings = [
        ("cell = 0", "`cell` is from 0.01"),
        ("slope = nan", "`slope` is from 0 to 90"),
        ("origin = [0, inf, 0]", "not a finite number"),
        ("up = 'x'", "unknown up axis"),
        ("[map]\neye = 3", "`eye` goes in"),
        ("[map]\nsize = 3", "takes no `file`, `size`"),
    ];
    for (rest, words) in settings {
        assert_refused(load(&sound, rest), words);
    }
    let folder = Folder::new();
    folder.write("h.png", sound);
    let tall = folder.load("m.toml", "map.heightmap = { file = 'h.png', height = 8848 }");
    assert_refused(tall, "rises to 8848.0 m, past the limit of 6553.5");
}

/// Flat ground 1 m up, 4x2 cells of 2 m from x = -4 and z = -2, with a deck 5 m up and a door.
fn world(rest: &str) -> Folder {
    let folder = Folder::new();
    folder.write("h.png", greys(4, &[100; 8]));
    let map = "cell = 2\nclimb = 0.6\norigin = [-4, 0, -2]\n[map]\nlegend.x = 'closed-door'\n\
               layers = [{ layer = 1, rows = '   x' }, { rows = '..', floor = 50 }]\n";
    folder.write("m.toml", format!("ticks = 9\n{TABLE}{map}{rest}"));
    folder
}

#[test]
fn a_world_point_serves_wherever_a_file_takes_a_position() {
    let rest = "places.deck = { world = [-3, 4.5, -1] }\n\
                portals = [{ from = { world = [-3, 1, 1] }, to = 'deck' }]\n\
                [[spawn]]\nname = 'a'\nat = { world = [-1.5, 5, -0.5] }\n\
                behavior = { goto = { world = [3, 1, -1] } }\n\
                [[event]]\ntick = 1\nopen = { world = [3, 1, -1] }\n\
                [[expect]]\ntick = 0\nat = { who = 'a', pos = [1, 0, 2] }\n\
                [[expect]]\ntick = 9\nat = { who = 'a', pos = [3, 0, 1] }";
    let folder = world(rest);
    let run = folder.run("run m.toml");
    assert_eq!(run.code, Some(0), "{}{}", run.out, run.err);

    let path = folder.write("unused", "").with_file_name("m.toml");
    let scenario = Scenario::load(path).unwrap();
    let simulation = Simulation::new(&scenario).unwrap();
    let map = simulation.interest().map();
    assert_eq!(WorldTransform::of(map).unwrap().point(map, Pos::new(1, 0, 2)), [-1.0, 5.0, -1.0]);

    for (point, words) in [("[0, 0]", "{ world = [x, y, z] }"), ("[0, -9, 0]", "no walkable floor")]
    {
        let run = world(&format!("[[spawn]]\nat = {{ world = {point} }}")).run("run m.toml");
        assert!(run.err.contains(words) && run.err.contains("m.toml:12"), "{}", run.err);
    }
}

#[test]
fn the_command_line_takes_world_points() {
    let folder = world("");
    let route = folder.run("path m.toml --from @-3,1,-1 --to @-1.5,1.2,-1 --json").json();
    assert_eq!(route["cells"], json!([[0, 0, 1], [1, 0, 1]]));
    let line = folder.run("line m.toml --from @-3,1,-1 --to @-3,5,-1 --json").json();
    assert_eq!(line["blocked_at"], json!([0, 0, 2]));
    let described = folder.run("check m.toml").out;
    assert!(described.contains("the map has 1 area that nothing reaches"), "{described}");
    assert!(described.contains("world: 8 x 4 m from [-4.0, 0.0, -2.0], with y up"), "{described}");

    folder.write("flat.txt", "..");
    let cases = [
        ("m.toml --from @1,2", "is @X,Y,Z"),
        ("m.toml --from @1,x,2", "`x` is not a number"),
        ("m.toml --from @nan,0,0", "not a finite number"),
        ("m.toml --from @99,0,0", "from [-4.0, 0.0, -2.0] to [4.0, 0.0, 2.0], and y is up"),
        ("flat.txt --from @0,0,0", "no world coordinates"),
    ];
    for (args, words) in cases {
        let run = folder.run(&format!("line {args} --to 0,0"));
        assert!(run.code == Some(2) && run.err.contains(words), "{args}: {}", run.err);
    }
}
