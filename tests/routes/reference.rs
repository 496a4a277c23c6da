//! Plain Dijkstra over the map's public steps, and random maps to try it on.

use std::cmp::{Ordering, Reverse};
use std::collections::{BinaryHeap, HashMap};
use std::ops::Range;

use layersim::Direction::{East, North, South, West};
use layersim::{Cell, Direction, Edit, Map, Pos};

use crate::dice::Dice;

/// An exact length: `straight + diagonal * √2`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Length {
    straight: i64,
    diagonal: i64,
}

impl Length {
    fn after(self, diagonal: bool) -> Self {
        Self {
            straight: self.straight + i64::from(!diagonal),
            diagonal: self.diagonal + i64::from(diagonal),
        }
    }

    pub fn value(self) -> f64 {
        self.straight as f64 + self.diagonal as f64 * std::f64::consts::SQRT_2
    }
}

impl Ord for Length {
    fn cmp(&self, other: &Self) -> Ordering {
        let (a, b) = (self.straight - other.straight, other.diagonal - self.diagonal);
        (a * a.abs()).cmp(&(2 * b * b.abs()))
    }
}

impl PartialOrd for Length {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// The legal steps in the documented order, each with whether it is diagonal.
fn steps(map: &Map, from: Pos) -> Vec<(Pos, bool)> {
    let mut steps = Vec::new();
    for (a, b) in [(North, East), (South, East), (South, West), (North, West)] {
        let round = |a, b| map.step(map.step(from, a)?, b);
        if map.diagonal() && round(a, b) == round(b, a) {
            steps.extend(round(a, b).map(|to| (to, true)));
        }
    }
    let links = [North, South, East, West].into_iter().filter_map(|way| map.step(from, way));
    steps.extend(links.chain(map.portals(from)).map(|to| (to, false)));
    steps
}

/// The length from every cell to one goal.
pub struct Dijkstra<'a> {
    map: &'a Map,
    lengths: HashMap<Pos, Length>,
}

impl<'a> Dijkstra<'a> {
    /// One for each of `goals`, on a map that is void outside `cells`.
    pub fn each(map: &'a Map, cells: &[Pos], goals: &[Pos]) -> Vec<Self> {
        let mut into: HashMap<Pos, Vec<(Pos, bool)>> = HashMap::new();
        for &from in cells {
            for (to, diagonal) in steps(map, from) {
                into.entry(to).or_default().push((from, diagonal));
            }
        }
        let solve = |&goal: &Pos| {
            let mut lengths = HashMap::new();
            let mut open = BinaryHeap::from([Reverse((Length::default(), goal))]);
            while let Some(Reverse((length, at))) = open.pop() {
                if lengths.contains_key(&at) {
                    continue;
                }
                lengths.insert(at, length);
                for &(from, diagonal) in into.get(&at).into_iter().flatten() {
                    open.push(Reverse((length.after(diagonal), from)));
                }
            }
            Self { map, lengths }
        };
        goals.iter().map(solve).collect()
    }

    pub fn length(&self, from: Pos) -> Option<f64> {
        self.lengths.get(&from).map(|length| length.value())
    }

    /// The first step in order that starts a shortest route.
    pub fn step(&self, from: Pos) -> Option<(Pos, bool)> {
        let here = *self.lengths.get(&from)?;
        steps(self.map, from).into_iter().find(|(to, diagonal)| {
            self.lengths.get(to).is_some_and(|rest| rest.after(*diagonal) == here)
        })
    }

    pub fn cells(&self, from: Pos) -> Option<Vec<Pos>> {
        self.length(from)?;
        Some(std::iter::successors(Some(from), |&at| Some(self.step(at)?.0)).collect())
    }
}

/// A random layered map that is void outside a window, which often lies across chunk borders.
pub struct World {
    pub map: Map,
    pub cells: Vec<Pos>,
    dice: Dice,
    warps: bool,
}

impl World {
    pub fn new(seed: u64) -> Self {
        Self::with_sides(seed, 4..28)
    }

    pub fn with_sides(seed: u64, sides: Range<usize>) -> Self {
        let dice = Dice::new(seed);
        let mut world = Self { map: Map::new(1, 1).unwrap(), cells: vec![], dice, warps: false };
        let [width, height] = [(); 2].map(|()| (sides.start + world.below(sides.len())) as u16);
        let [left, top] = [width, height].map(|side| match world.below(3) {
            0 => 0,
            _ => 128 - world.below(usize::from(side) + 1) as u16,
        });
        let layers = 1 + world.below(3) as u8;
        world.map = Map::new(left + width, top + height).unwrap();
        world.map.set_diagonal(seed.is_multiple_of(2));
        world.warps = world.below(3) == 0;
        for layer in 1..=layers {
            let clutter = [0, 3, 12, 30, 45][world.below(5)];
            for (x, y) in (0..width).flat_map(|x| (0..height).map(move |y| (x, y))) {
                let at = Pos::new(left + x, top + y, layer);
                let cell = match world.below(100) < clutter {
                    true => [Cell::WALL, Cell::WALL, Cell::VOID, Cell::DOOR][world.below(4)],
                    false => Cell::FLOOR,
                };
                world.map.edit(Edit::Cell { at, cell }).unwrap();
                world.cells.push(at);
            }
        }
        for _ in 0..[0, 3, 10, 80][world.below(4)] {
            world.rewire();
        }
        for _ in 0..world.below(40) {
            world.move_door();
        }
        world
    }

    pub fn below(&mut self, limit: usize) -> usize {
        self.dice.below(limit)
    }

    pub fn cell(&mut self) -> Pos {
        let index = self.below(self.cells.len());
        self.cells[index]
    }

    /// Mostly a walkable cell.
    pub fn spot(&mut self) -> Pos {
        let tries = [(); 4].map(|()| self.cell());
        tries.into_iter().find(|&at| self.map.cell(at).is_walkable()).unwrap_or(tries[0])
    }

    /// One random change of any kind.
    pub fn change(&mut self) {
        match self.below(6) {
            0 => self.rewire(),
            1 | 2 => self.move_door(),
            _ => {
                let cell =
                    [Cell::FLOOR, Cell::WALL, Cell::DOOR, Cell::VOID, Cell::BUSH][self.below(5)];
                let at = self.cell();
                self.map.edit(Edit::Cell { at, cell }).unwrap();
            }
        }
    }

    /// Opens a door or breaks down a wall, if there is one.
    pub fn open(&mut self) {
        let start = self.below(self.cells.len());
        if let Some(&at) = self.cells[start..].iter().find(|&&at| !self.map.cell(at).is_walkable())
        {
            self.map.edit(Edit::Cell { at, cell: Cell::DOOR }).unwrap();
        }
    }

    fn move_door(&mut self) {
        let start = self.below(self.cells.len());
        if let Some(&at) = self.cells[start..].iter().find(|&&at| self.map.cell(at).is_door()) {
            self.map.edit(Edit::Door { at, open: !self.map.cell(at).is_walkable() }).unwrap();
        }
    }

    /// Adds a ramp, a link, a portal or stairs, if the map takes the one that was drawn.
    fn rewire(&mut self) {
        let (from, far, one_way) = (self.spot(), self.spot(), self.below(3) == 0);
        let turn = self.below(4);
        let (dx, dy) = [(0, -1), (1, 0), (0, 1), (-1, 0)][turn];
        let beside =
            Pos::new(from.x.wrapping_add_signed(dx), from.y.wrapping_add_signed(dy), far.layer);
        let link = |layer| Edit::Link { at: from, direction: Direction::ALL[turn], layer };
        let edit = match self.below(7) {
            0 | 1 => Edit::Ramp { from, to: beside, one_way },
            2 => link(far.layer),
            3 => link(0),
            4 | 5 => Edit::Portal { from, to: if self.warps { far } else { beside }, one_way },
            _ if from.layer == 1 => return,
            _ => {
                let below = Pos::new(from.x, from.y, from.layer - 1);
                self.map.edit(Edit::Cell { at: below, cell: Cell::STAIRS_UP }).unwrap();
                Edit::Cell { at: from, cell: Cell::STAIRS_DOWN }
            }
        };
        let _ = self.map.edit(edit);
    }
}
