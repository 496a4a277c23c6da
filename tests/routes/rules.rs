//! The rules of routes, each on a map small enough to check by eye.

use layersim::path::{Next, Router, Trail};
use layersim::{Cell, Edit, Map, MapError, Pos};

/// Draws layers from the lowest up, with `|` between rows.
pub fn drawn(layers: &[&str]) -> Map {
    let rows = || layers[0].split('|');
    let mut map =
        Map::new(rows().map(str::len).max().unwrap() as u16, rows().count() as u16).unwrap();
    for (layer, rows) in (1..).zip(layers) {
        for (y, row) in (0..).zip(rows.split('|')) {
            for (x, symbol) in (0..).zip(row.chars()) {
                let cell = match symbol {
                    '.' => Cell::FLOOR,
                    '#' => Cell::WALL,
                    '~' => Cell::WATER,
                    '+' => Cell::DOOR,
                    '<' => Cell::STAIRS_UP,
                    '>' => Cell::STAIRS_DOWN,
                    _ => Cell::VOID,
                };
                map.edit(Edit::Cell { at: Pos::new(x, y, layer), cell }).unwrap();
            }
        }
    }
    map
}

pub fn ground(x: u16, y: u16) -> Pos {
    Pos::new(x, y, 1)
}

/// A deck from north to south over a road, with a ramp at each end.
pub fn bridge() -> Map {
    let mut map = drawn(&[".....|.....|.....|.....", "|  .|  ."]);
    for (from, to) in [(ground(2, 0), Pos::new(2, 1, 2)), (ground(2, 3), Pos::new(2, 2, 2))] {
        map.edit(Edit::Ramp { from, to, one_way: false }).unwrap();
    }
    map
}

fn cells(map: &Map, from: Pos, to: Pos) -> Option<Vec<Pos>> {
    Router::new().on(map).route(from, to).unwrap().map(|route| route.cells().collect())
}

fn length(map: &Map, from: Pos, to: Pos) -> Option<f64> {
    Router::new().on(map).route(from, to).unwrap().map(|route| route.length())
}

#[test]
fn a_goal_under_the_deck_is_not_already_there() {
    let deck = Pos::new(2, 1, 2);
    let round = vec![deck, ground(2, 0), ground(3, 0), ground(3, 1), ground(2, 1)];
    assert_eq!(cells(&bridge(), deck, ground(2, 1)), Some(round));
    assert_eq!(cells(&bridge(), deck, deck), Some(vec![deck]));
}

#[test]
fn a_portal_behind_the_start_beats_the_straight_line() {
    let mut map = Map::open(300, 1).unwrap();
    map.edit(Edit::Portal { from: ground(0, 0), to: ground(299, 0), one_way: true }).unwrap();
    assert_eq!(length(&map, ground(10, 0), ground(290, 0)), Some(20.0));
    assert_eq!(length(&map, ground(290, 0), ground(10, 0)), Some(280.0));
}

#[test]
fn stairs_are_one_step() {
    let map = drawn(&["..<", "..>"]);
    assert_eq!(length(&map, ground(0, 0), Pos::new(0, 0, 2)), Some(5.0));
}

#[test]
fn diagonals_cut_no_corner_and_come_first() {
    let mut map = drawn(&["...|..#|..."]);
    assert_eq!(cells(&map, ground(0, 0), ground(1, 1)).unwrap()[1], ground(0, 1));
    map.set_diagonal(true);
    let route = vec![ground(0, 0), ground(1, 1), ground(1, 2), ground(2, 2)];
    assert_eq!(cells(&map, ground(0, 0), ground(2, 2)), Some(route));
    assert_eq!(length(&map, ground(0, 0), ground(2, 2)), Some(2.0 + 2f64.sqrt()));
}

#[test]
fn a_closed_door_can_be_left_but_not_entered() {
    let mut map = drawn(&[".+."]);
    map.edit(Edit::Door { at: ground(1, 0), open: false }).unwrap();
    assert_eq!(length(&map, ground(0, 0), ground(2, 0)), None);
    assert_eq!(length(&map, ground(0, 0), ground(1, 0)), None);
    assert_eq!(length(&map, ground(1, 0), ground(2, 0)), Some(1.0));
}

#[test]
fn ends_off_the_map_are_errors_and_unreachable() {
    let (map, mut router) = (drawn(&[".."]), Router::new());
    let routes = router.on(&map);
    let (inside, under) = (ground(0, 0), Pos::new(0, 0, 0));
    assert!(matches!(routes.route(inside, ground(2, 0)), Err(MapError::OffMap { .. })));
    assert_eq!(routes.route(under, inside).unwrap_err(), MapError::LayerZero(under));
    for outside in [ground(2, 0), ground(u16::MAX, u16::MAX), under, Pos::new(0, 0, 255)] {
        for (from, goal) in [(inside, outside), (outside, inside)] {
            assert_eq!(routes.next_step(from, goal, &mut Trail::default()), Next::Unreachable);
        }
    }
}

#[test]
fn routes_cross_many_chunks_of_open_ground() {
    let mut map = Map::open(900, 700).unwrap();
    map.fill(ground(450, 0), 1, 690, Cell::WALL).unwrap();
    assert_eq!(length(&map, ground(449, 5), ground(451, 5)), Some(2.0 * 685.0 + 2.0));
    assert_eq!(length(&map, ground(0, 0), ground(899, 0)), Some(2.0 * 690.0 + 899.0));
    map.set_diagonal(true);
    let around = (690.0 - 449.0) + 2.0 + (690.0 - 448.0) + (449.0 + 448.0) * 2f64.sqrt();
    assert_eq!(length(&map, ground(0, 0), ground(899, 0)), Some(around));
}
