//! What holds for any mesh.

use layersim::place::WorldTransform;
use layersim::{Channel, Direction, Map, Pos};

use crate::common::{Level, Point, locate, on_threads, positions};
use crate::dice::Dice;

/// Ground with slanted triangles and blocks strewn over it, and those triangles.
fn strewn(dice: &mut Dice) -> (Level, Vec<[Point; 3]>) {
    let (mut level, mut triangles) = (Level::ground(12.0), Vec::new());
    // Half of the numbers are on grid lines, where the cases are.
    let mut number = |most: usize| {
        let steps = dice.pick(&[4, 997]);
        dice.below(most * steps) as f64 / steps as f64
    };
    for _ in 0..6 {
        triangles.push([(); 3].map(|()| [number(12), number(5), number(12)]));
        let [x, y, z] = [number(9), number(4), number(9)];
        let block = level.face(&triangles[triangles.len() - 1]);
        level = block.block([x, x + 0.1 + number(3)], [y, y + 0.3], [z, z + 0.1 + number(3)]);
    }
    (level, triangles)
}

fn floors(map: &Map) -> Vec<Pos> {
    positions(map).filter(|&at| map.cell(at).is_walkable()).collect()
}

/// Whether the segment passes through the triangle.
fn pierces([from, to]: [Point; 2], [a, b, c]: [Point; 3]) -> bool {
    let side = |origin: Point, others: [Point; 3]| {
        let [u, v, w] = others.map(|it| [0, 1, 2].map(|axis| it[axis] - origin[axis]));
        (0..3)
            .map(|i| u[i] * (v[(i + 1) % 3] * w[(i + 2) % 3] - v[(i + 2) % 3] * w[(i + 1) % 3]))
            .sum::<f64>()
    };
    let edges = [[a, b], [b, c], [c, a]].map(|[p, q]| side(from, [to, p, q]));
    side(from, [a, b, c]) * side(to, [a, b, c]) < 0.0
        && (edges.iter().all(|&it| it > 0.0) || edges.iter().all(|&it| it < 0.0))
}

fn is_steep(&[a, b, c]: &[Point; 3]) -> bool {
    let [u, v] = [b, c].map(|it| [0, 1, 2].map(|axis| it[axis] - a[axis]));
    let [x, y, z] =
        [0, 1, 2].map(|i| u[(i + 1) % 3] * v[(i + 2) % 3] - u[(i + 2) % 3] * v[(i + 1) % 3]);
    y < 0.95 * x.hypot(z)
}

#[test]
fn no_clear_line_passes_through_a_triangle() {
    let (mut dice, mut pierced) = (Dice::new(1), 0);
    for _ in 0..20 {
        let (level, triangles) = strewn(&mut dice);
        let map = level.map("");
        let (floors, world) = (floors(&map), WorldTransform::of(&map).unwrap());
        for _ in 0..500 {
            let ends = [(); 2].map(|()| floors[dice.below(floors.len())]);
            // Heights are rounded, and ground is measured in the middles of cells, so a line that
            // only grazes may pass.
            let is_stopped = |triangle: &[Point; 3]| {
                let eyes =
                    |eye| ends.map(|at| world.point(&map, at)).map(|[x, y, z]| [x, y + eye, z]);
                pierces(eyes(1.57), *triangle)
                    && pierces(eyes(if is_steep(triangle) { 1.63 } else { 2.0 }), *triangle)
            };
            if triangles.iter().any(is_stopped) {
                pierced += 1;
                assert!(
                    !map.line(ends[0], ends[1], Channel::SIGHT).unwrap().is_clear(),
                    "{ends:?}\n{}",
                    level.0
                );
            }
        }
    }
    assert!(pierced > 1000, "{pierced}");
}

#[test]
fn floors_are_linked_exactly_where_they_are_a_step_apart() {
    let mut dice = Dice::new(2);
    for _ in 0..20 {
        let map = strewn(&mut dice).0.map("slope = 0");
        let column = |x, y| {
            let layers = (1..=map.top_layer()).map(move |layer| Pos::new(x, y, layer));
            layers.filter(|&at| map.cell(at).is_walkable())
        };
        for from in floors(&map) {
            assert!(column(from.x, from.y).map(|at| map.floor(at)).is_sorted());
            for (direction, (dx, dy)) in
                Direction::ALL.into_iter().zip([(0, -1), (1, 0), (0, 1), (-1, 0)])
            {
                let mut next =
                    column(from.x.wrapping_add_signed(dx), from.y.wrapping_add_signed(dy));
                let within_climb = next.find(|&to| map.floor(to).abs_diff(map.floor(from)) <= 12);
                assert_eq!(map.step(from, direction), within_climb, "{from} {direction:?}");
            }
        }
    }
}

#[test]
fn a_start_is_the_cell_that_its_point_has() {
    let mut dice = Dice::new(3);
    let level = strewn(&mut dice).0;
    let whole = level.map("");
    for _ in 0..60 {
        let point = [14, 6, 14].map(|most| dice.below(most * 1000) as f64 / 1000.0 - 0.9);
        let kept = level.load(&format!("start = [{point:?}]")).ok();
        let place = |map: &Map| locate(map, point).map(|at| (at.x, at.y, map.floor(at)));
        assert_eq!(kept.map(|kept| place(&kept.map).unwrap()), place(&whole), "{point:?}");
    }
}

#[test]
fn threads_do_not_change_the_map() {
    let level = strewn(&mut Dice::new(4)).0;
    let [one, four] = [1, 4].map(|threads| on_threads(threads, || level.map("cell = 0.07")));
    assert!(one == four);
}
