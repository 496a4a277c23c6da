//! Float positions: the rounding is as stated, the layer follows the links, nobody is ever put in
//! a wall or over void, and a bad point is a typed error.

use layersim::place::Placement::{Blocked, Jumped, OverVoid, Walked};
use layersim::place::{PlaceError, Transform, WorldTransform};
use layersim::{Cell, Channel, Direction, Edit, Heights, Map, MapError, Pos};

use crate::reference::World;
use crate::rules::{bridge, drawn, ground};

fn unit() -> Transform {
    Transform::new([0.0, 0.0], 1.0).unwrap()
}

#[test]
fn points_round_down_from_the_origin() {
    let map = Map::open(8, 4).unwrap();
    let south = Transform::new([-2.0, 10.0], 0.5).unwrap();
    assert_eq!(south.column(&map, [-2.0, 10.0]), Ok((0, 0)));
    assert_eq!(south.column(&map, [-0.01, 10.99]), Ok((3, 1)));
    assert_eq!(south.column(&map, [0.0, 11.0]), Ok((4, 2)));
    assert_eq!(south.center(ground(3, 1)), [-0.25, 10.75]);
    let north = south.with_y_north();
    assert_eq!(north.column(&map, [-2.0, 10.0]), Ok((0, 0)));
    assert_eq!(north.column(&map, [1.99, 8.5]), Ok((7, 3)));
    assert_eq!(north.center(ground(3, 1)), [-0.25, 9.25]);
}

#[test]
fn bad_points_and_transforms_are_typed_errors() {
    let map = drawn(&[".###"]);
    for point in [[-0.001, 0.5], [4.0, 0.5], [0.5, 1.0], [f64::MAX, 0.5], [65536.5, 0.5]] {
        assert_eq!(unit().follow(&map, ground(0, 0), point), Err(PlaceError::OffMap(point)));
    }
    for bad in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY] {
        let followed = unit().follow(&map, ground(0, 0), [0.5, bad]);
        assert!(matches!(followed, Err(PlaceError::NotFinite(_))));
        assert!(matches!(unit().locate(&map, [bad, 0.5], 1), Err(PlaceError::NotFinite(_))));
        assert!(matches!(Transform::new([bad, 0.0], 1.0), Err(PlaceError::NotFinite(_))));
    }
    for size in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        assert!(matches!(Transform::new([0.0; 2], size), Err(PlaceError::CellSize(_))));
    }
    let layer_zero = MapError::LayerZero(Pos::new(0, 0, 0));
    assert_eq!(unit().locate(&map, [0.5, 0.5], 0), Err(layer_zero.into()));
    assert!(matches!(unit().follow(&map, ground(9, 0), [0.5, 0.5]), Err(PlaceError::Map(_))));
    assert_eq!(unit().locate(&map, [2.5, 0.5], 1), Err(PlaceError::NotWalkable(ground(2, 0))));
}

#[test]
fn the_links_decide_between_the_deck_and_the_road() {
    let follow = |last, point| unit().follow(&bridge(), last, point).unwrap();
    assert_eq!(follow(ground(2, 0), [2.5, 2.5]), Walked(Pos::new(2, 2, 2)));
    assert_eq!(follow(ground(0, 2), [2.5, 2.5]), Walked(ground(2, 2)));
    assert_eq!(follow(ground(2, 0), [2.5, 3.5]), Walked(ground(2, 3)));
    // Diagonally past the foot of the ramp, by whichever border comes first.
    assert_eq!(follow(ground(1, 0), [2.6, 1.1]), Walked(Pos::new(2, 1, 2)));
    assert_eq!(follow(ground(1, 0), [2.1, 1.6]), Walked(ground(2, 1)));
    // Brushing the ramp from below does not lift anyone onto it.
    assert_eq!(follow(ground(2, 1), [2.5, 0.99]), Blocked(ground(2, 1)));
}

#[test]
fn a_point_in_a_wall_sees_only_the_side_that_it_came_from() {
    let map = drawn(&["..#..|..#.."]);
    let (west, east) = (ground(0, 0), ground(4, 0));
    let sides = |at| [west, east].map(|to| map.line(at, to, Channel::SIGHT).unwrap().is_clear());
    assert_eq!(sides(ground(2, 0)), [true, true]);
    for x in [2.0, 2.5, 2.999] {
        assert_eq!(unit().follow(&map, west, [x, 0.5]), Ok(Blocked(ground(1, 0))));
        assert_eq!(unit().follow(&map, east, [x, 1.5]), Ok(Blocked(ground(3, 1))));
    }
    assert_eq!(sides(unit().locate(&map, [2.3, 0.5], 1).unwrap()), [true, false]);
    assert_eq!(sides(unit().locate(&map, [2.7, 0.5], 1).unwrap()), [false, true]);
}

#[test]
fn a_door_that_closes_on_someone_puts_them_on_the_nearer_side() {
    let mut map = drawn(&[".+."]);
    map.edit(Edit::Door { at: ground(1, 0), open: false }).unwrap();
    assert_eq!(unit().follow(&map, ground(1, 0), [1.6, 0.5]), Ok(Blocked(ground(2, 0))));
}

#[test]
fn over_void_one_is_held_at_the_edge() {
    let (map, deck) = (bridge(), Pos::new(2, 1, 2));
    for x in [3.01, 4.9] {
        assert_eq!(unit().follow(&map, deck, [x, 1.5]), Ok(OverVoid(deck)));
    }
    assert_eq!(unit().locate(&map, [4.9, 1.5], 1), Ok(ground(4, 1)));
}

#[test]
fn someone_who_got_past_an_obstacle_is_not_left_behind_it() {
    let map = drawn(&[".#..#"]);
    assert_eq!(unit().follow(&map, ground(0, 0), [2.5, 0.5]), Ok(Jumped(ground(2, 0))));
    assert_eq!(unit().follow(&map, ground(0, 0), [4.1, 0.5]), Ok(Blocked(ground(3, 0))));
}

#[test]
fn on_random_maps_links_are_retraced_and_every_place_is_walkable() {
    let (mut retraced, mut held) = (0, 0);
    for seed in 0..40 {
        let mut world = World::new(seed);
        for _ in 0..200 {
            let (last, near) = (world.spot(), [(); 2].map(|()| world.below(600) as f64 / 100.0));
            if let Some(next) = world.map.step(last, Direction::ALL[seed as usize % 4]) {
                assert_eq!(unit().follow(&world.map, last, unit().center(next)), Ok(Walked(next)));
                retraced += 1;
            }
            let point = [f64::from(last.x) + near[0] - 2.5, f64::from(last.y) + near[1] - 2.5];
            if let Ok(placement) = unit().follow(&world.map, last, point) {
                let at = placement.position();
                assert!(world.map.cell(at).is_walkable(), "seed {seed}: {placement:?}");
                let exact = unit().column(&world.map, point) == Ok((at.x, at.y));
                assert_eq!(exact, matches!(placement, Walked(_) | Jumped(_)));
                held += usize::from(!exact);
            }
        }
    }
    assert!(retraced > 4000 && held > 300, "{retraced} retraced, {held} held");
}

/// 3x3 cells of 1 m from the world's origin, with heights in decimetres. The middle is a wall, and
/// the north-west has a deck at 3 m on layer 2 and one at 1 m on layer 3.
fn storeys() -> (Map, WorldTransform) {
    let mut map = Map::open(3, 3).unwrap();
    let low = Pos::new(0, 0, 3);
    map.fill(ground(1, 1), 1, 1, Cell::WALL).unwrap();
    map.fill(Pos::new(0, 0, 2), 1, 1, Cell::FLOOR).unwrap();
    map.fill(low, 1, 1, Cell::FLOOR).unwrap();
    map.edit(Edit::Heights { at: low, heights: Heights::default().with_floor(10) }).unwrap();
    (map, WorldTransform::new([0.0; 3], 1.0, 0.1).unwrap())
}

#[test]
fn a_point_in_space_is_on_the_highest_floor_within_a_climb_or_else_the_nearest_around() {
    let (map, world) = storeys();
    let layer = |y: f64| world.locate(&map, [0.5, y, 0.5]).unwrap().layer;
    assert_eq!([-0.6, 0.3, 0.4, 2.3, 2.4, 1e300].map(layer), [1, 1, 3, 3, 2, 2]);
    assert_eq!(world.with_climb(0).locate(&map, [0.5, 2.9, 0.5]), Ok(Pos::new(0, 0, 3)));
    let cases = [
        ([1.9, 0.0, 1.5], ground(2, 1)),
        ([1.5, 0.0, 1.5], ground(1, 0)),
        ([1.5, 3.0, 1.5], Pos::new(0, 0, 2)),
        ([-0.5, 0.0, 2.5], ground(0, 2)),
    ];
    for (point, at) in cases {
        assert_eq!(world.locate(&map, point), Ok(at), "{point:?}");
    }
    let [under, beside] = [[0.5, -0.7, 0.5], [4.0, 0.0, 0.5]];
    assert_eq!(world.locate(&map, under), Err(PlaceError::NoFloor(under)));
    assert_eq!(world.locate(&map, beside), Err(PlaceError::OutsideMap(beside)));
    assert!(matches!(
        world.locate(&map, [0.0, f64::NAN, 0.0]),
        Err(PlaceError::NotFiniteInSpace(_))
    ));
    assert_eq!(WorldTransform::new([0.0; 3], 1.0, 0.0), Err(PlaceError::HeightUnit(0.0)));
}

#[test]
fn a_cell_goes_to_its_point_and_back_with_either_axis_up() {
    let (mut map, _) = storeys();
    assert_eq!(WorldTransform::of(&map), None);
    let y_up = WorldTransform::new([-8.0, 4.0, 2.0], 0.5, 0.25).unwrap();
    let cases = [(y_up, [-7.75, 11.5, 2.25]), (y_up.with_z_up(), [-7.75, 3.75, 9.5])];
    for (world, deck) in cases {
        world.attach_to(&mut map);
        assert_eq!(WorldTransform::of(&map), Some(world));
        assert_eq!(world.point(&map, Pos::new(0, 0, 2)), deck);
        for at in [ground(0, 0), ground(2, 1), ground(1, 2), Pos::new(0, 0, 2), Pos::new(0, 0, 3)] {
            assert_eq!(world.locate(&map, world.point(&map, at)), Ok(at));
        }
    }
}
