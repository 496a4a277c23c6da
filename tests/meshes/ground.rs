//! Floors, steps, layers and the settings that shape them.

use layersim::place::WorldTransform;
use layersim::{Cell, Channel, CrossLayer, Pos};

use crate::common::{Level, assert_refused, floor_at, has_route, is_clear, locate, positions};

/// A deck 3 m over the east half of the ground.
fn deck() -> Level {
    Level::ground(12.0).block([6.0, 12.0], [2.8, 3.0], [0.0, 12.0])
}

const BELOW: [f64; 3] = [9.2, 0.0, 9.2];
const ABOVE: [f64; 3] = [9.2, 3.0, 9.2];

#[test]
fn a_deck_is_a_layer_of_its_own_and_hides_what_is_under_it() {
    let map = deck().map("");
    assert_eq!([BELOW, ABOVE].map(|point| locate(&map, point).unwrap().layer), [1, 2]);
    assert_eq!([BELOW, ABOVE].map(|point| floor_at(&map, point)), [Some(0.0), Some(3.0)]);
    assert!(!is_clear(&map, Channel::SIGHT, [BELOW, ABOVE]));
    assert!(is_clear(&map, Channel::SIGHT, [[0.7, 0.0, 9.2], [6.7, 3.0, 9.2]]));
    assert!(!has_route(&map, [BELOW, ABOVE]));
}

#[test]
fn routes_take_steps_up_to_the_climb() {
    let stairs = |steps: u8| {
        (0..steps).map(f64::from).fold(deck(), |level, step| {
            let top = 3.0 * (step + 1.0) / f64::from(steps);
            level.block([6.0 - f64::from(steps) + step, 6.0], [0.0, top], [0.0, 2.0])
        })
    };
    assert!(has_route(&stairs(5).map(""), [BELOW, ABOVE]));
    assert!(!has_route(&stairs(4).map(""), [BELOW, ABOVE]));
    assert!(has_route(&stairs(4).map("climb = 0.75"), [ABOVE, BELOW]));
}

#[test]
fn routes_take_ramps_up_to_the_slope() {
    let ramp = |foot: f64| {
        deck().face(&[[foot, 0.0, 0.0], [foot, 0.0, 2.0], [6.0, 3.0, 2.0], [6.0, 3.0, 0.0]])
    };
    assert!(has_route(&ramp(3.0).map(""), [BELOW, ABOVE]));
    assert!(has_route(&ramp(3.0).map("slope = 45"), [BELOW, ABOVE]));
    assert!(!has_route(&ramp(3.0).map("slope = 44"), [BELOW, ABOVE]));
    assert!(!has_route(&ramp(3.5).map(""), [BELOW, ABOVE]));
}

#[test]
fn a_high_climb_does_not_lead_through_a_ceiling() {
    let cellar = Level::default().sheet([0.0, 4.0], 0.0, [0.0, 4.0]);
    let map = cellar.sheet([0.0, 8.0], 2.0, [0.0, 4.0]).map("climb = 3");
    assert!(!has_route(&map, [[1.0, -2.0, 1.0], [7.0, 2.0, 1.0]]));
}

#[test]
fn a_floor_needs_headroom() {
    assert_eq!(floor_at(&deck().map("headroom = 2.8"), BELOW), Some(0.0));
    assert_eq!(floor_at(&deck().map("headroom = 2.9"), BELOW), None);
}

#[test]
fn a_low_wall_hides_from_low_eyes() {
    let level = Level::ground(10.0).block([4.0, 5.0], [0.0, 1.2], [0.0, 10.0]);
    let ends = [[1.2, 0.0, 5.2], [8.2, 0.0, 5.2]];
    assert!(is_clear(&level.map(""), Channel::SIGHT, ends));
    assert!(!is_clear(&level.map("eye = 1"), Channel::SIGHT, ends));
    assert!(!has_route(&level.map(""), ends));
}

#[test]
fn a_wall_without_thickness_never_leaks() {
    for (north, south) in [(5.0, 5.0), (5.25, 5.25), (5.1, 5.1), (0.0, 10.0), (3.0, 7.3)] {
        let mut wall =
            [[north, 0.0, 0.0], [south, 0.0, 10.0], [south, 3.0, 10.0], [north, 3.0, 0.0]];
        for _ in 0..2 {
            wall.reverse();
            let map = Level::ground(10.0).face(&wall).map("");
            let ends = [[1.2, 0.0, 8.7], [8.7, 0.0, 1.2]];
            assert!(!is_clear(&map, Channel::SIGHT, ends) && !has_route(&map, ends), "{wall:?}");
        }
    }
}

#[test]
fn a_triangle_without_area_is_nothing() {
    let needle = [[0.0, 1.6, 0.0], [40.0, 1.6, 40.0], [5.0, 1.6, 5.0]];
    assert!(Level::ground(10.0).face(&needle).map("") == Level::ground(10.0).map(""));
}

#[test]
fn the_lowest_face_is_ground_even_if_it_looks_down_but_a_ceiling_is_not() {
    let turned = |level: Level, y| level.sheet([8.0, 0.0], y, [0.0, 8.0]);
    let map = turned(turned(Level::default(), 0.0), 3.0).map("");
    assert_eq!(floor_at(&map, [4.0, 9.0, 4.0]), Some(0.0));
}

#[test]
fn a_lamp_does_not_break_up_the_floor_over_it() {
    let map = deck().block([8.0, 10.0], [2.0, 2.2], [8.0, 10.0]).map("");
    let on_deck = |at: &Pos| map.cell(*at).is_walkable() && map.floor(*at) > 20;
    assert!(positions(&map).filter(on_deck).all(|at| at.layer == 2));
}

#[test]
fn start_keeps_only_the_ground_that_it_reaches() {
    let map = deck().map("start = [[1, 0, 1]]");
    assert_eq!(floor_at(&map, ABOVE), Some(0.0));
    assert!(
        map.line(locate(&map, BELOW).unwrap(), Pos::new(18, 18, 3), Channel::SIGHT)
            .unwrap()
            .blocked_at()
            .is_some()
    );
    assert_eq!(floor_at(&deck().map("start = [[9, 3, 9]]"), BELOW), None);
    assert!(deck().map("start = [[9, 3, 9], [1, 0, 1]]") == deck().map(""));
    assert_eq!(
        assert_refused(deck().load("start = [[1, -5, 1]]"), "no walkable ground at").line(),
        Some(4)
    );
    assert_refused(deck().load("start = [[1, 0]]"), "a point is [x, y, z]");
    assert_refused(deck().load("start = [[1, nan, 0]]"), "not a finite number");
    assert_refused(deck().load("start = []"), "has no point");
}

#[test]
fn scale_and_up_give_the_same_cells_in_other_coordinates() {
    let level = deck().block([1.0, 2.0], [0.0, 1.0], [3.0, 5.0]);
    let convert = |line: &str| match Vec::from_iter(line.split(' '))[..] {
        ["v", x, y, z] => {
            let [x, y, z] = [x, y, z].map(|it| 100.0 * it.parse::<f64>().unwrap());
            format!("v {x} {} {y}\n", -z)
        }
        _ => format!("{line}\n"),
    };
    let mut other = Level(level.0.lines().map(convert).collect()).map("up = 'z'\nscale = 0.01");
    let map = level.map("");
    assert_eq!(locate(&other, [920.0, -920.0, 300.0]), locate(&map, ABOVE));
    WorldTransform::of(&map).unwrap().attach_to(&mut other);
    assert!(other == map);
}

#[test]
fn every_channel_has_the_ray_rule_unless_told_otherwise() {
    let map = deck().map("[channels.smell]\n[channels.sound]\ncross_layer = 'isolated'");
    let rules = Vec::from_iter(map.channels().map(|(channel, _)| map.cross_layer(channel)));
    assert_eq!(rules, [CrossLayer::Ray, CrossLayer::Ray, CrossLayer::Isolated, CrossLayer::Ray]);
    let walled = Level::ground(10.0).block([4.0, 6.0], [0.0, 3.0], [0.0, 10.0]);
    let flat = walled.map("[sight]\ncross_layer = 'top-down'");
    assert!(!is_clear(&flat, Channel::SIGHT, [[1.0, 0.0, 5.0], [9.0, 0.0, 5.0]]));
}

#[test]
fn layers_are_drawn_over_a_mesh() {
    let rows = "#\n".repeat(20);
    let map = Level::ground(10.0)
        .map(&format!("[[map.layers]]\nlayer = 1\nat = [9, 0]\nrows = '''\n{rows}'''"));
    assert_eq!(map.cell(Pos::new(9, 5, 1)), Cell::WALL);
    assert!(!is_clear(&map, Channel::SIGHT, [[1.0, 0.0, 5.0], [9.0, 0.0, 5.0]]));
}

#[test]
fn settings_out_of_range_are_refused_where_they_are_written() {
    for setting in
        ["scale = 0", "cell = -1", "eye = nan", "headroom = inf", "climb = -1", "slope = 90"]
    {
        assert_eq!(assert_refused(deck().load(setting), " is from ").line(), Some(4));
    }
    assert_refused(deck().load("up = 'x'"), "unknown up axis");
    assert_refused(deck().load("scael = 1"), "did you mean `scale`?");
}

#[test]
fn one_stands_on_a_thin_ramp_at_its_true_height_and_cannot_see_through_it() {
    let ramp = [[2.0, 0.0, 0.0], [2.0, 0.0, 12.0], [10.0, 6.4, 12.0], [10.0, 6.4, 0.0]];
    let level = Level::ground(12.0).face(&ramp);
    assert_eq!(floor_at(&level.map(""), [7.0, 4.0, 2.0]), Some(4.0));
    for eye in (24..36).map(|units| f64::from(units) / 20.0) {
        let map = level.map(&format!("eye = {eye}"));
        assert!(!is_clear(&map, Channel::SIGHT, [[1.0, 0.0, 6.0], [9.0, 0.0, 6.0]]), "{eye}");
    }
}
