//! The contract: a line follows the geometric rule, from both ends and under every rotation and
//! mirroring of the map.

use std::collections::BTreeMap;

use layersim::{Cell, Channel, CrossLayer, Edit, Heights, Line, Map, Pos};

use crate::worlds::Dice;

fn is_clear(map: &Map, from: Pos, to: Pos) -> bool {
    map.line(from, to, Channel::SIGHT).unwrap().is_clear()
}

/// The rule from its geometry, by testing every column and corner against the segment.
fn is_clear_by_geometry(map: &Map, from: Pos, to: Pos) -> bool {
    let (lower, high) = (if from.layer < to.layer { from } else { to }, from.layer.max(to.layer));
    let rule = map.cross_layer(Channel::SIGHT);
    let is_covered =
        (lower.layer + 1..=high).any(|layer| !map.cell(Pos { layer, ..lower }).is_void());
    if (rule == CrossLayer::Isolated && lower.layer != high)
        || (rule == CrossLayer::Roofed && is_covered)
    {
        return false;
    }
    let is_opaque = |x: i32, y: i32| {
        let cells =
            (lower.layer..=high).rev().map(|layer| map.cell(Pos::new(x as u16, y as u16, layer)));
        let deciding = if rule == CrossLayer::Roofed { usize::MAX } else { 1 };
        cells.filter(|cell| !cell.is_void()).take(deciding).any(|cell| cell.blocks(Channel::SIGHT))
    };
    let [x0, y0, x1, y1] = [from.x, from.y, to.x, to.y].map(i32::from);
    // Which side of the line the north-west corner of a column is on, in half cells.
    let side =
        |x: i32, y: i32| ((2 * (x - x0) - 1) * (y1 - y0) - (2 * (y - y0) - 1) * (x1 - x0)).signum();
    let falls = (x1 - x0) * (y1 - y0) > 0;
    (y0.min(y1)..=y0.max(y1)).all(|y| {
        (x0.min(x1)..=x0.max(x1)).all(|x| {
            let sides = [side(x, y), side(x + 1, y), side(x, y + 1), side(x + 1, y + 1)];
            let is_crossed = sides.contains(&1) && sides.contains(&-1);
            let is_end = [(x0, y0), (x1, y1)].contains(&(x, y));
            let meets_corner = x > x0.min(x1) && y > y0.min(y1) && sides[0] == 0;
            let touched = if falls { [(x, y - 1), (x - 1, y)] } else { [(x - 1, y - 1), (x, y)] };
            let is_pinched = meets_corner && touched.iter().all(|&(x, y)| is_opaque(x, y));
            !(is_pinched || (is_crossed && !is_end && is_opaque(x, y)))
        })
    })
}

#[test]
fn lines_follow_the_geometric_rule_from_both_ends() {
    let mut clear = 0;
    for seed in 0..40 {
        let mut dice = Dice::new(seed);
        let map = dice.map(24, 24, 3);
        for _ in 0..500 {
            let (from, to) = (dice.pos(&map), dice.pos(&map));
            let expected = is_clear_by_geometry(&map, from, to);
            assert_eq!(
                [is_clear(&map, from, to), is_clear(&map, to, from)],
                [expected; 2],
                "seed {seed}: {from} {to}"
            );
            clear += usize::from(expected);
        }
    }
    assert!((4_000..16_000).contains(&clear), "{clear} of 20,000 are clear");
}

/// The `ray` rule from its geometry: the segment is clipped to each column's square.
fn is_ray_clear_by_geometry(map: &Map, from: Pos, to: Pos) -> bool {
    let [x0, y0, x1, y1] = [from.x, from.y, to.x, to.y].map(i64::from);
    let [z0, z1] = [from, to].map(|at| i64::from(map.floor(at)) + i64::from(map.eye()));
    let whole = 2 * (x1 - x0).abs().max(1) * (y1 - y0).abs().max(1);
    let clip = |start: i64, end: i64, at: i64| {
        let edges =
            [-1, 1].map(|side| ((2 * (at - start) + side) * whole).checked_div(2 * (end - start)));
        let [one, other] = [edges[0].unwrap_or(0), edges[1].unwrap_or(whole)];
        (one.min(other), one.max(other))
    };
    let blocks = |x: i64, y: i64, along: [i64; 2]| {
        let [one, other] = along.map(|along| z0 * whole + (z1 - z0) * along);
        let meets = |bottom: i64, top: i64| {
            bottom < top && one.max(other) >= bottom * whole && one.min(other) <= top * whole
        };
        (1..=map.top_layer()).map(|layer| Pos::new(x as u16, y as u16, layer)).any(|at| {
            let (cell, own, floor) = (map.cell(at), map.heights(at), i64::from(map.floor(at)));
            let usual_depth = if at.layer == 1 { 1 << 30 } else { 2 + i64::from(own.raise()) };
            let top = floor + i64::from(own.height().unwrap_or(map.storey()));
            !cell.is_void() && meets(floor - own.depth().map_or(usual_depth, i64::from), floor)
                || cell.blocks(Channel::SIGHT) && at != from && at != to && meets(floor, top)
        })
    };
    let mut corners = BTreeMap::<i64, usize>::new();
    for (x, y) in
        (x0.min(x1)..=x0.max(x1)).flat_map(|x| (y0.min(y1)..=y0.max(y1)).map(move |y| (x, y)))
    {
        let (by_x, by_y) = (clip(x0, x1, x), clip(y0, y1, y));
        let (enters, leaves) = (by_x.0.max(by_y.0).max(0), by_x.1.min(by_y.1).min(whole));
        if enters <= leaves && blocks(x, y, [enters, leaves]) {
            *corners.entry(enters).or_default() += if enters < leaves { 2 } else { 1 };
        }
    }
    from == to || corners.values().all(|&count| count < 2)
}

#[test]
fn rays_follow_the_geometric_rule_from_both_ends() {
    let mut clear = 0;
    for seed in 0..24 {
        let mut dice = Dice::new(seed);
        let map = dice.uneven_map(24, 24, 3);
        for _ in 0..400 {
            let from = dice.pos(&map);
            let to = Pos { layer: dice.pos(&map).layer, ..dice.near(&map, from, 8) };
            let expected = is_ray_clear_by_geometry(&map, from, to);
            let found = [is_clear(&map, from, to), is_clear(&map, to, from)];
            assert_eq!(found, [expected; 2], "seed {seed}: {from} {to}");
            clear += usize::from(expected);
        }
    }
    assert!((2_000..8_500).contains(&clear), "{clear} of 9,600 are clear");
}

#[test]
fn a_cell_keeps_its_heights_until_it_is_void() {
    let (mut map, at) = (Map::open(4, 4).unwrap(), Pos::new(1, 1, 1));
    let heights = Heights::default().with_floor(40).with_raise(2);
    map.edit(Edit::Heights { at, heights }).unwrap();
    map.edit(Edit::Cell { at, cell: Cell::WALL }).unwrap();
    assert_eq!((map.heights(at), map.floor(at)), (heights, 42));
    map.edit(Edit::Cell { at, cell: Cell::VOID }).unwrap();
    assert_eq!(map.floor(at), 0);
    assert!(map.edit(Edit::Heights { at, heights }).is_err());
}

#[test]
fn rotating_or_mirroring_the_map_changes_no_line() {
    const SIDE: u16 = 20;
    for seed in 0..64 {
        let turned = |at: Pos| {
            let flip = |at, bit: u64| if seed & bit == 0 { at } else { SIDE - 1 - at };
            let (x, y) = (flip(at.x, 1), flip(at.y, 2));
            if seed & 4 == 0 { Pos { x, y, ..at } } else { Pos { x: y, y: x, ..at } }
        };
        let mut dice = Dice::new(seed);
        let map = dice.map(SIDE, SIDE, 2);
        let mut image = Map::new(SIDE, SIDE).unwrap();
        image.set_cross_layer(Channel::SIGHT, map.cross_layer(Channel::SIGHT));
        for at in (0..2 * SIDE * SIDE)
            .map(|n| Pos::new(n % SIDE, n / SIDE % SIDE, 1 + (n / SIDE / SIDE) as u8))
        {
            image.edit(Edit::Cell { at: turned(at), cell: map.cell(at) }).unwrap();
        }
        for _ in 0..300 {
            let (from, to) = (dice.pos(&map), dice.pos(&map));
            assert_eq!(
                is_clear(&map, from, to),
                is_clear(&image, turned(from), turned(to)),
                "seed {seed}: {from} {to}"
            );
        }
    }
}

#[test]
fn the_first_blocker_is_the_one_nearest_the_start() {
    let at = |x, y| Pos::new(x, y, 1);
    let mut map = Map::open(9, 9).unwrap();
    for (at, cell) in [
        (at(2, 0), Cell::WINDOW),
        (at(4, 0), Cell::BUSH),
        (at(6, 0), Cell::WALL),
        (at(4, 5), Cell::WALL),
        (at(5, 4), Cell::WALL),
    ] {
        map.edit(Edit::Cell { at, cell }).unwrap();
    }
    let line = |from, to, channel| map.line(from, to, channel).unwrap();
    assert_eq!(line(at(0, 0), at(8, 0), Channel::PROJECTILE), Line::Blocked(at(2, 0)));
    assert_eq!(line(at(0, 0), at(8, 0), Channel::SIGHT), Line::Blocked(at(4, 0)));
    assert_eq!(line(at(8, 0), at(0, 0), Channel::SIGHT), Line::Blocked(at(6, 0)));
    assert_eq!(line(at(0, 0), at(6, 0), Channel::SOUND), Line::Clear);
    // At a corner it is the column with the lower y, from either end.
    assert_eq!(line(at(3, 3), at(7, 7), Channel::SIGHT), Line::Blocked(at(5, 4)));
    assert_eq!(line(at(7, 7), at(3, 3), Channel::SIGHT), Line::Blocked(at(5, 4)));
}
