//! Two-way traffic on many layouts, with every step checked.

use std::collections::HashMap;

use layersim::Pos;
use layersim::sim::Simulation;

use crate::dice::Dice;
use crate::legality::within_steps;
use crate::support::{drawn, ground, scenario, state};

const TICK_LIMIT: u64 = 3000;

/// Two ends and what lies between them. Each end is a place to start in, and a goal.
#[derive(Clone, Copy)]
struct Layout {
    name: &'static str,
    layers: &'static [&'static str],
    ends: [(&'static str, &'static str); 2],
    each_way: u32,
    within: u8,
    speeds: [f64; 2],
    /// More keys, and more spawns.
    keys: &'static str,
    others: &'static str,
}

const CORRIDOR: Layout = Layout {
    name: "a corridor",
    layers: &[".....##########.....|.....##########.....|....................|\
               .....##########.....|.....##########....."],
    ends: [("area = [0, 0, 5, 5]", "[0, 2]"), ("area = [15, 0, 5, 5]", "[19, 2]")],
    each_way: 4,
    within: 0,
    speeds: [1.0, 1.0],
    keys: "",
    others: "",
};
const COUNTERFLOW: Layout = Layout {
    name: "a passage three wide",
    layers: &["..........##########..........|..........##########..........|\
               ..........##########..........|..........##########..........|\
               ..............................|..............................|\
               ..............................|..........##########..........|\
               ..........##########..........|..........##########..........|\
               ..........##########.........."],
    ends: [("area = [0, 0, 10, 11]", "[0, 5]"), ("area = [20, 0, 10, 11]", "[29, 5]")],
    each_way: 50,
    within: 2,
    ..CORRIDOR
};
const DOORWAY: Layout = Layout {
    name: "a doorway",
    layers: &["..........#..........|..........#..........|..........#..........|\
               ..........#..........|.....................|.....................|\
               ..........#..........|..........#..........|..........#..........|\
               ..........#..........|..........#.........."],
    ends: [("area = [0, 0, 10, 11]", "[0, 5]"), ("area = [11, 0, 10, 11]", "[20, 5]")],
    each_way: 40,
    ..COUNTERFLOW
};
const BUSY: Layout = Layout { name: "a busy corridor", each_way: 10, ..CORRIDOR };
const TWO_WIDE: Layout = Layout {
    name: "a passage two wide",
    layers: &[".....##########.....|.....##########.....|....................|\
               ....................|.....##########....."],
    ..BUSY
};
const LAYOUTS: &[Layout] = &[
    BUSY,
    TWO_WIDE,
    Layout { name: "diagonals in a corridor", keys: "map.diagonal = true", ..BUSY },
    Layout { name: "diagonals two wide", keys: "map.diagonal = true", ..TWO_WIDE },
    Layout { name: "slow against fast", speeds: [0.3, 2.0], ..BUSY },
    Layout { name: "slow against slower", speeds: [0.7, 0.45], ..BUSY },
    Layout { name: "fast against faster", speeds: [2.0, 3.5], ..TWO_WIDE },
    Layout {
        name: "a long winding corridor",
        layers: &[".......#...#...#.....|.....#.#.#.#.#.#.....|.....#.#.#.#.#.#.....|\
                   .....#.#.#.#.#.#.....|.....#...#...#......."],
        ends: [CORRIDOR.ends[0], ("area = [16, 0, 5, 5]", "[20, 2]")],
        ..BUSY
    },
    Layout {
        name: "crowds in a long corridor",
        layers: &["......##############################......|......##############################......|\
                   ..........................................|......##############################......|\
                   ......##############################......"],
        ends: [("area = [0, 0, 6, 5]", "[0, 2]"), ("area = [36, 0, 6, 5]", "[41, 2]")],
        each_way: 20,
        ..CORRIDOR
    },
    Layout {
        name: "a crossing",
        layers: &["########...#########|########...#########|#########.##########|\
                   ....#####.######....|....................|....#####.######....|\
                   #########.##########|########...#########|########...#########"],
        ends: [("area = [0, 3, 4, 3]", "[0, 4]"), ("area = [16, 3, 4, 3]", "[19, 4]")],
        each_way: 5,
        others: "{ name = 'ant', count = 3, area = [8, 0, 3, 2], behavior = [{ goto = [9, 8] }, 'despawn'] },
                 { name = 'ant', count = 3, area = [8, 7, 3, 2], behavior = [{ goto = [9, 0] }, 'despawn'] },",
        ..CORRIDOR
    },
    Layout {
        name: "a stair",
        layers: &[".....####|.....####|........<|.....####|.....####",
                  ".....####|.....####|........>|.....####|.....####"],
        ends: [("area = [0, 0, 5, 5], layer = 1", "[0, 2, 1]"), ("area = [0, 0, 5, 5], layer = 2", "[0, 2, 2]")],
        ..BUSY
    },
    Layout {
        name: "a portal",
        layers: &[".....##########.....|.....##########.....|.....##########.....|\
                   .....##########.....|.....##########....."],
        keys: "map.portals = [{ from = [4, 0], to = [17, 2] }]",
        ..BUSY
    },
    Layout {
        name: "a dead end",
        layers: &[".....##########|.....##########|...............|.....##########|.....##########"],
        ends: [CORRIDOR.ends[0], ("area = [5, 2, 10, 1]", "[14, 2]")],
        each_way: 6,
        ..CORRIDOR
    },
    Layout {
        name: "idlers in both lanes",
        others: "{ at = [7, 2] }, { at = [11, 3], behavior = { wait = 9999 }, speed = 0.4 },",
        ..TWO_WIDE
    },
    Layout {
        name: "an idler in the short way",
        layers: &["....................|.....##########.....|....................|\
                   .....##########.....|.....##########....."],
        others: "{ at = [9, 2] },",
        ..BUSY
    },
    Layout {
        name: "wanderers in a corridor",
        others: "{ count = 3, area = [5, 2, 10, 1], behavior = 'wander' },
                 { count = 2, area = [5, 2, 10, 1], behavior = 'wander', speed = 0.6 },",
        ..BUSY
    },
];

impl Layout {
    /// Those of each speed start at the end given. On odd seeds they set out one by one, and so
    /// share no rank.
    fn text(&self, seed: u64, starts: [usize; 2]) -> String {
        let Self { each_way, within, keys, others, .. } = self;
        let delay = seed % 2 * 15;
        let spawn = |side: usize| {
            let (start, goal) = (self.ends[starts[side]].0, self.ends[1 - starts[side]].1);
            format!(
                "{{ name = 'ant', count = {each_way}, {start}, range = 0, speed = {}, \
                 behavior = [{{ wait = [0, {delay}] }}, {{ goto = {goal}, within = {within} }}, 'despawn'] }}",
                self.speeds[side]
            )
        };
        let spawns = format!("spawn = [{others} {}, {}]", spawn(0), spawn(1));
        drawn(
            self.layers,
            TICK_LIMIT,
            &format!("seed = {seed}\nexclusive = true\n{keys}\n{spawns}"),
        )
    }

    fn two_way(&self, seed: u64) -> u64 {
        // Ids go up from the others to those of the first speed, and then of the second.
        let speed = |id: u64, all: u64| match (all - id) / u64::from(self.each_way) {
            side @ 0..2 => self.speeds[1 - side as usize],
            _ => 1.0,
        };
        clear(&self.text(seed, [0, 1]), speed, &format!("{}, seed {seed}", self.name))
    }

    fn one_way(&self, seed: u64) -> u64 {
        clear(&self.text(seed, [0, 0]), |_, _| 4.0, &format!("{} one way, seed {seed}", self.name))
    }
}

/// The tick on which the last ant is gone. `speed_of` takes an id and the highest id.
fn clear(text: &str, speed_of: impl Fn(u64, u64) -> f64, place: &str) -> u64 {
    let mut simulation = Simulation::builder(&scenario(text)).hashing(false).build().unwrap();
    simulation.step().unwrap();
    let all = simulation.interest().len() as u64;
    let cells = |now: &Simulation| -> HashMap<Pos, u64> {
        (1..=all).filter_map(|id| Some((now.interest().position(id)?, id))).collect()
    };
    let (mut before, mut walked) = (cells(&simulation), vec![0.0; all as usize + 1]);
    for tick in 1..=TICK_LIMIT {
        simulation.step().unwrap();
        let (after, interest) = (cells(&simulation), simulation.interest());
        assert_eq!(after.len(), interest.len(), "{place}, tick {tick}: a cell is shared");
        for (&from, &id) in &before {
            let Some(to) = interest.position(id).filter(|&to| to != from) else { continue };
            let (place, speed) = (|| format!("{place}, tick {tick}: {id}"), speed_of(id, all));
            let mut steps = 1..=speed.ceil() as usize;
            let steps = steps.find(|&n| within_steps(interest.map(), from, n).contains(&to));
            let steps = steps.unwrap_or_else(|| panic!("{} jumps from {from} to {to}", place()));
            let is_diagonal = steps == 1 && from.distance_squared(to) == 2;
            walked[id as usize] += if is_diagonal { 1.414 } else { steps as f64 };
            assert!(walked[id as usize] < speed * tick as f64 + 0.42, "{} is too fast", place());
            let goes = |from: Pos, to: Pos| {
                let other = before.get(&from).filter(|&other| after.get(&to) == Some(other));
                other.is_some_and(|&other| other != id && speed.max(speed_of(other, all)) <= 1.0)
            };
            let (one, other) = (Pos::new(from.x, to.y, to.layer), Pos::new(to.x, from.y, to.layer));
            let crosses = is_diagonal && (goes(one, other) || goes(other, one));
            assert!(!goes(to, from) && !crosses, "{} passes through another", place());
        }
        if simulation.members("ant").is_empty() {
            return tick;
        }
        before = after;
    }
    panic!("{place}: stuck");
}

fn bottlenecks_clear_in_time(seeds: std::ops::Range<u64>) {
    for (layout, limit) in [(CORRIDOR, 150), (COUNTERFLOW, 250), (DOORWAY, 200)] {
        let (took, seed) = seeds.clone().map(|seed| (layout.two_way(seed), seed)).max().unwrap();
        println!("{}: at most {took} ticks", layout.name);
        assert!(took <= limit, "{}, seed {seed}: {took} ticks", layout.name);
    }
}

fn two_ways_take_at_most_four_times_one(seeds: std::ops::Range<u64>) {
    let worst = |layout: &Layout| {
        let ratio = |seed| (100 * layout.two_way(seed) / layout.one_way(seed), seed);
        let (percent, seed) = seeds.clone().map(ratio).max().unwrap();
        println!("{}, seed {seed}: {percent}% of the ticks of one way", layout.name);
        percent
    };
    assert!(LAYOUTS.iter().map(worst).max() <= Some(400));
}

#[test]
fn crowds_get_through_bottlenecks() {
    bottlenecks_clear_in_time(0..2);
}

#[test]
fn crowds_pass_on_every_layout() {
    two_ways_take_at_most_four_times_one(1..2);
}

#[test]
#[ignore = "slow"]
fn crowds_get_through_on_many_seeds() {
    bottlenecks_clear_in_time(0..200);
    two_ways_take_at_most_four_times_one(0..50);
    (0..2000).for_each(cross_rubble);
}

/// Sixteen people with their own speeds and goals, in a room and the random rubble joined to it.
fn cross_rubble(seed: u64) {
    let mut dice = Dice::new(seed);
    let mut row = |y| -> String {
        (0..14).map(|x| if x < 4 && y < 5 || dice.below(10) > 2 { '.' } else { '#' }).collect()
    };
    let rows = (0..8).map(&mut row).collect::<Vec<_>>().join("|");
    let text =
        drawn(&[&rows], 0, &format!("map.diagonal = {}\nseed = {seed}", seed.is_multiple_of(3)));
    let mut cells = Vec::from_iter(within_steps(scenario(&text).map(), ground(0, 0), 24));
    cells.sort();
    let speeds = [(); 16].map(|()| dice.pick(&[0.3, 0.7, 1.0, 1.0, 1.0, 2.0]));
    let spawns = speeds.map(|speed| {
        let (at, goal) = (dice.pick(&cells), dice.pick(&cells));
        format!(
            "{{ name = 'ant', at = {at}, range = 0, speed = {speed}, \
             behavior = [{{ goto = {goal} }}, 'despawn'] }}"
        )
    });
    let text = format!("{text}\nexclusive = true\nspawn = [{}]", spawns.join(",\n"));
    clear(&text, |id, _| speeds[id as usize - 1], &format!("{text}\n"));
}

#[test]
fn everyone_gets_through_rubble() {
    (145..150).for_each(cross_rubble);
}

#[test]
fn a_crowd_restored_at_any_tick_goes_on_the_same() {
    for layout in LAYOUTS {
        let scenario = scenario(&layout.text(7, [0, 1]));
        let [mut whole, mut restored] = [(); 2].map(|()| Simulation::new(&scenario).unwrap());
        for tick in 0..30 {
            restored = Simulation::restore(&scenario, &restored.snapshot().unwrap()).unwrap();
            let [first, second] = [&mut whole, &mut restored].map(|simulation| {
                simulation.step().unwrap();
                (state(simulation), simulation.snapshot().unwrap())
            });
            assert!(first == second, "{}, tick {tick}", layout.name);
        }
    }
}
