//! Routes against the `pathfinding` crate's A*, on one thread, preparation included.
//!
//! `cargo bench --bench routes [-- ROWS]` takes ROWS evenly spaced rows (100 by default) of each
//! Moving AI scenario in `../shared/data/movingai`, or generated stand-ins where that is absent.

#[path = "../tests/support/dice.rs"]
mod dice;

use std::f64::consts::SQRT_2;
use std::hint::black_box;
use std::path::Path;
use std::time::Instant;

use layersim::path::{Next, Router, Trail};
use layersim::{Direction, Map, Pos, import};
use pathfinding::prelude::astar;

use dice::Dice;

const TARGET: f64 = 10.0;
const MAPS: [&str; 9] = [
    "16room_000",
    "AR0011SR",
    "Berlin_0_1024",
    "arena",
    "brc202d",
    "den520d",
    "maze512-4-0",
    "random512-25-0",
    "warehouse-20-40-10-2-2",
];

struct Case {
    name: String,
    map: Map,
    rows: Vec<(Pos, Pos)>,
}

fn main() {
    let rows = std::env::args().find_map(|arg| arg.parse().ok()).unwrap_or(100);
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/data/movingai");
    let mut cases = if folder.is_dir() {
        MAPS.map(|name| published(&folder, name, rows)).into()
    } else {
        println!("{} is absent, so these are generated stand-ins", folder.display());
        Vec::from([64, 256, 512].map(|side| stand_in(side, rows)))
    };

    println!("{:<24}{:>6}{:>14}{:>14}{:>9}", "map", "rows", "A* µs/row", "ours µs/row", "ratio");
    let mut logs = 0.0;
    for case in &mut cases {
        case.map.set_diagonal(true);
        let (theirs, their_time) = timed(|| with_astar(case));
        let (ours, our_time) = timed(|| with_router(case));
        for ((ours, theirs), row) in ours.into_iter().zip(theirs).zip(&case.rows) {
            let agree = ours.zip(theirs).map_or(ours == theirs, |(a, b)| (a - b).abs() < 1e-6);
            assert!(agree, "{}, {row:?}: {ours:?} against {theirs:?}", case.name);
        }
        let (count, ratio) = (case.rows.len(), their_time / our_time);
        let [theirs, ours] = [their_time, our_time].map(|time| time * 1e6 / count as f64);
        println!("{:<24}{count:>6}{theirs:>14.1}{ours:>14.1}{ratio:>8.1}x", case.name);
        logs += ratio.ln();
    }
    let mean = (logs / cases.len() as f64).exp();
    let verdict = if mean >= TARGET { "met" } else { "MISSED" };
    println!("geometric mean {mean:.1}x, target {TARGET}x: {verdict}");

    if let Some(case) = cases.iter_mut().max_by_key(|case| case.map.width()) {
        case.map.set_diagonal(false);
        travellers(case);
    }
    across_layers(random_case("city 2048x2048", import::city(2048, 2048, 1).unwrap().map, rows));
    across_layers(random_case(
        "tower 128x128x20",
        import::tower(128, 128, 20, 1).unwrap().map,
        rows,
    ));
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    (black_box(work()), start.elapsed().as_secs_f64())
}

fn published(folder: &Path, name: &str, count: usize) -> Case {
    let map = import::load(folder.join(format!("{name}.map"))).unwrap().map;
    let text = std::fs::read_to_string(folder.join(format!("{name}.map.scen"))).unwrap();
    let row = |line: &str| {
        let mut fields = line.split_whitespace().skip(4).map(|field| field.parse().ok());
        let mut end = || Some(Pos::new(fields.next()??, fields.next()??, 1));
        end().zip(end())
    };
    let all: Vec<(Pos, Pos)> = text.lines().filter_map(row).collect();
    let count = count.clamp(1, all.len());
    let rows = (0..count).map(|index| all[(2 * index + 1) * all.len() / (2 * count)]).collect();
    Case { name: name.into(), map, rows }
}

/// The ground of a generated city, as A* gets no layers.
fn stand_in(side: u16, count: usize) -> Case {
    let city = import::city(side, side, 1).unwrap().map;
    let mut map = Map::new(side, side).unwrap();
    for at in (0..side).flat_map(|y| (0..side).map(move |x| Pos::new(x, y, 1))) {
        map.edit(layersim::Edit::Cell { at, cell: city.cell(at) }).unwrap();
    }
    random_case(&format!("city {side}x{side}"), map, count)
}

fn random_case(name: &str, map: Map, count: usize) -> Case {
    let ends = spots(&map, 2 * count.max(1));
    let rows = ends.chunks(2).map(|pair| (pair[0], pair[1])).collect();
    Case { name: name.into(), map, rows }
}

fn spots(map: &Map, count: usize) -> Vec<Pos> {
    let mut dice = Dice::new(1);
    let mut below = |limit: u16| dice.below(limit.into()) as u16;
    let any = std::iter::repeat_with(|| {
        Pos::new(below(map.width()), below(map.height()), 1 + below(map.top_layer().into()) as u8)
    });
    any.filter(|&at| map.cell(at).is_walkable()).take(count).collect()
}

/// From a cold router to the list of each route's cells, which is what A* gives too.
fn with_router(case: &Case) -> Vec<Option<f64>> {
    let mut router = Router::new();
    let routes = router.on(&case.map);
    let solve = |&(from, to): &(Pos, Pos)| {
        let route = routes.route(from, to).unwrap()?;
        black_box(route.cells().collect::<Vec<_>>());
        Some(route.length())
    };
    case.rows.iter().map(solve).collect()
}

/// A* at its best: cells as indices, a flat grid, whole costs and the octile estimate.
fn with_astar(case: &Case) -> Vec<Option<f64>> {
    const COSTS: [u32; 2] = [2378, 3363];
    const STEPS: [(i32, i32); 8] =
        [(0, -1), (1, 0), (0, 1), (-1, 0), (1, -1), (1, 1), (-1, 1), (-1, -1)];
    // A power of two with room for a border, so that no step needs a division or a range check.
    let stride = (i32::from(case.map.width()) + 2).cast_unsigned().next_power_of_two() as i32;
    let index = |at: Pos| (i32::from(at.y) + 1) * stride + i32::from(at.x) + 1;
    let mut open = vec![false; (stride * (i32::from(case.map.height()) + 2)) as usize];
    for y in 0..case.map.height() {
        for at in (0..case.map.width()).map(|x| Pos::new(x, y, 1)) {
            open[index(at) as usize] = case.map.cell(at).is_walkable();
        }
    }
    let open = &open;
    let successors = |&at: &i32| {
        STEPS.into_iter().filter_map(move |(dx, dy)| {
            let to = at + dx + dy * stride;
            let free = open[to as usize] & open[(at + dx) as usize] & open[(to - dx) as usize];
            free.then_some((to, COSTS[usize::from(dx != 0 && dy != 0)]))
        })
    };
    let apart = |a: i32, b: i32| {
        let (mask, shift) = (stride - 1, stride.trailing_zeros());
        ((a & mask).abs_diff(b & mask), (a >> shift).abs_diff(b >> shift))
    };
    let solve = |&(from, to): &(Pos, Pos)| {
        let goal = index(to);
        let estimate = |&at: &i32| {
            let (dx, dy) = apart(at, goal);
            dx.abs_diff(dy) * COSTS[0] + dx.min(dy) * COSTS[1]
        };
        let (cells, _) = astar(&index(from), successors, estimate, |&at| at == goal)?;
        let length = |step: &[i32]| if apart(step[0], step[1]) == (1, 1) { SQRT_2 } else { 1.0 };
        Some(cells.windows(2).map(length).sum())
    };
    case.rows.iter().map(solve).collect()
}

/// Single routes between random cells on any layer, over ramps and stairs.
fn across_layers(mut case: Case) {
    let [straight, diagonal] = [false, true].map(|diagonal| {
        case.map.set_diagonal(diagonal);
        timed(|| with_router(&case)).1 * 1e6 / case.rows.len() as f64
    });
    println!("{}: {straight:.0} µs a route, {diagonal:.0} µs with diagonals", case.name);
}

/// What a step costs a crowd with a few goals, and followers whose goals are near and move.
fn travellers(case: &Case) {
    let (map, mut router) = (&case.map, Router::new());
    let starts = spots(map, 100_000);
    let goals: Vec<Pos> = case.rows.iter().rev().take(16).map(|row| row.1).collect();
    let mut crowd: Vec<_> = starts.iter().map(|&at| (at, Trail::default())).collect();
    let mut tick = || {
        let routes = router.on(map);
        for ((at, trail), &goal) in crowd.iter_mut().zip(goals.iter().cycle()) {
            if let Next::Step(step) = routes.next_step(*at, goal, trail) {
                *at = step.to();
            }
        }
    };
    let (first, later) = (timed(&mut tick).1, timed(|| (0..100).for_each(|_| tick())).1);
    println!(
        "{}, 100,000 travellers to {} goals: first tick {:.0} ms, then {:.1} ns a step; {} searches, {} MiB",
        case.name,
        goals.len(),
        first * 1e3,
        later * 1e9 / 1e7,
        router.searches(),
        router.cache_bytes() >> 20,
    );

    let mut dice = Dice::new(2);
    let mut stroll = |from: Pos, steps: usize| {
        let way = dice.pick(&Direction::ALL);
        (0..steps).fold(from, |at, _| map.step(at, way).unwrap_or(at))
    };
    let mut ends: Vec<(Pos, Pos)> = Vec::new();
    for &from in &starts[..10_000] {
        let goal = (0..4).fold(from, |at, _| stroll(at, 6));
        ends.push((from, goal));
    }
    let mut trails = vec![Trail::default(); ends.len()];
    let mut seconds = 0.0;
    for _ in 0..20 {
        ends.iter_mut().for_each(|(_, goal)| *goal = stroll(*goal, 1));
        let ask = || {
            let routes = router.on(map);
            for (&(from, goal), trail) in ends.iter().zip(&mut trails) {
                black_box(routes.next_step(from, goal, trail));
            }
        };
        seconds += timed(ask).1;
    }
    println!("10,000 followers of near, moving goals: {:.0} ns a step", seconds * 1e9 / 2e5);
}
