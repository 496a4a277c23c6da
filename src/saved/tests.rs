//! Values that only this crate can make: world frames, and false ones under sound checksums.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use super::file::read_annotated;
use super::map::store;
use super::v1::{self, Annotations};
use super::{SavedMapError, envelope, read, write};
use crate::map::{Cell, Channel, CrossLayer, Direction, Edit, Heights, Map, Pos, WorldFrame};

/// What the sample holds, which is never written again.
fn level() -> Map {
    let (mut map, [low, high]) =
        (Map::open(20, 3).unwrap(), [1, 2].map(|it| Pos::new(it.into(), 1, it)));
    map.fill(high, 17, 1, Cell::BUSH).unwrap();
    map.set_cross_layer(Channel::SIGHT, CrossLayer::Ray);
    let smell = map.add_channel("smell").unwrap();
    map.set_cross_layer(smell, CrossLayer::Isolated);
    map.set_diagonal(true);
    map.set_storey(41);
    map.set_eye(7).unwrap();
    let edits = [
        Edit::Heights {
            at: Pos::new(16, 2, 1),
            heights: Heights::default().with_raise(3).with_height(9),
        },
        Edit::Heights { at: high, heights: Heights::default().with_floor(u16::MAX).with_depth(0) },
        Edit::Ramp { from: low, to: high, one_way: true },
        Edit::Portal { from: high, to: low, one_way: false },
        Edit::Link { at: low, direction: Direction::North, layer: 0 },
    ];
    edits.into_iter().for_each(|edit| map.edit(edit).unwrap());
    let (origin, metre) = ([-0.1, 1e9, 1.0 / 3.0], 100.0);
    map.world =
        Some(WorldFrame { origin, cell: 50.0, height_unit: 5.0, metre, is_z_up: true, climb: 12 });
    map
}

fn values(stored: &v1::Map) -> Vec<u8> {
    let mut values = Vec::new();
    v1::put(&(stored, Annotations::default()), &mut values);
    values
}

#[test]
fn a_world_frame_comes_back_exactly() {
    let map = read(&write(&level())).unwrap();
    assert!(map == level() && map.world.is_some());
}

#[test]
fn the_sample_of_version_1_loads_whole() {
    let (map, annotations) =
        read_annotated(include_bytes!("../../tests/recordings/samples/v1.lsm")).unwrap();
    assert!(map == level());
    assert_eq!(annotations.places, [("hedge".into(), (2, 1, 2), 17, 1)]);
    assert_eq!(annotations.one_way, [((1, 1, 1), (2, 1, 2))]);
}

#[test]
fn false_values_are_refused_by_name() {
    fn floors(step: i32) -> Vec<u8> {
        let mut bytes = Vec::new();
        v1::put(&[[step; 16]; 16], &mut bytes);
        bytes
    }
    type Alter = fn(&mut v1::Map);
    let cases: [(Alter, &str); 17] = [
        (|it| it.width = 20_000, "limit of 16384"),
        (|it| it.eye = 0, "the eye"),
        (|it| it.channels[0].1 = 4, "rule is unknown"),
        (|it| it.channels.swap(0, 1), "out of order"),
        (|it| it.world.as_mut().unwrap().origin[2] = f64::NAN, "not finite"),
        (|it| it.world.as_mut().unwrap().cell = 0.0, "has no size"),
        (|it| it.patterns[0].push((u16::MAX, 0)), "wrong size"),
        (|it| it.patterns[0][0].1 = 1 << 15, "no known kind"),
        (|it| it.blocks[0].1 = 9, "no pattern"),
        (|it| it.blocks.push(it.blocks[0]), "there twice"),
        (|it| it.blocks = vec![it.blocks[0]; 65_537], "limit of 65536"),
        (|it| it.heights.squares[0].0 = 1, "off the grid"),
        (|it| it.heights.squares[0].1 = 65_520, "off the map"),
        (|it| it.heights.squares.push((0, 0, 1)), "heights are malformed"),
        (|it| it.heights.columns[0] = floors(i32::MIN / 3), "heights are malformed"),
        (|it| it.heights.columns[0] = floors(65_537), "heights are malformed"),
        (|it| it.links[0].1 = 4, "no known direction"),
    ];
    for (alter, words) in cases {
        let mut stored = store(&level());
        alter(&mut stored);
        let error = read(&envelope::seal(&values(&stored))).unwrap_err().to_string();
        assert!(error.contains(words), "`{words}` is not in: {error}");
    }
}

#[test]
fn whatever_is_taken_from_altered_values_is_a_map_that_works() {
    let (sound, mut dice) = (values(&store(&level())), Xoshiro256PlusPlus::seed_from_u64(1));
    let mut refused = 0;
    for at in (0..sound.len()).filter(|&at| at < 160 || at + 60 > sound.len()) {
        let mut values = sound.clone();
        match dice.next_u32() % 3 {
            0 => drop(values.splice(at..at, [255; 8])),
            _ => values[at] = dice.next_u32() as u8,
        }
        match read(&envelope::seal(&values)) {
            Ok(map) => {
                let far = Pos::new(map.width() - 1, map.height() - 1, 2);
                map.line(Pos::new(0, 0, 1), far, Channel::SIGHT).unwrap();
                assert!(read(&write(&map)).unwrap() == map, "byte {at}");
            }
            Err(SavedMapError::Damaged(_) | SavedMapError::Impossible(_)) => refused += 1,
            Err(error) => panic!("byte {at}: {error}"),
        }
    }
    assert!((100..200).contains(&refused), "{refused}");
}
