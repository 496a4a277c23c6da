//! The parts of a map within which one can walk from anywhere to anywhere, with every door open.
//!
//! It joins runs of cells, not cells, so that an open map of any size takes a moment.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::import::{exits, set_bits, special_cells};
use crate::map::{Block, CHUNK, Direction, Map, Plane, Pos};

/// A part, named by the lowest number among its runs.
pub(super) type Part = u32;

/// Numbers the runs: each stretch of plain walkable cells in a block's row, and each special cell.
struct Runs<'a> {
    blocks: Vec<(Pos, &'a Block)>,
    index_of_corner: FxHashMap<Pos, usize>,
    /// The number of the first run of each row of each block, and then the total.
    firsts: Vec<u32>,
}

fn plain(block: &Block, y: usize) -> u128 {
    block.rows(Plane::Footing)[y] & !block.rows(Plane::Special)[y]
}

/// A bit at the first cell of each run.
fn starts(block: &Block, y: usize) -> u128 {
    let plain = plain(block, y);
    block.rows(Plane::Footing)[y] & !(plain & plain << 1)
}

impl<'a> Runs<'a> {
    fn new(map: &'a Map) -> Self {
        let blocks: Vec<_> = map.blocks().collect();
        let mut firsts = vec![0];
        for (_, block) in &blocks {
            for y in 0..CHUNK {
                firsts.push(firsts[firsts.len() - 1] + starts(block, y).count_ones());
            }
        }
        let index_of_corner = blocks.iter().map(|&(corner, _)| corner).zip(0..).collect();
        Self { blocks, index_of_corner, firsts }
    }

    /// The run that holds a walkable cell.
    fn at(&self, at: Pos) -> u32 {
        let (x, y) = (usize::from(at.x) % CHUNK, usize::from(at.y) % CHUNK);
        let index = self.index_of_corner[&Pos::new(at.x - x as u16, at.y - y as u16, at.layer)];
        let so_far = starts(self.blocks[index].1, y) << (CHUNK - 1 - x);
        self.firsts[index * CHUNK + y] + so_far.count_ones() - 1
    }

    fn first_cell(&self, run: u32) -> Pos {
        let row = self.firsts.partition_point(|&first| first <= run) - 1;
        let ((corner, block), y) = (self.blocks[row / CHUNK], row % CHUNK);
        let x = set_bits(starts(block, y)).nth((run - self.firsts[row]) as usize).unwrap_or(0);
        Pos::new(corner.x + x, corner.y + y as u16, corner.layer)
    }

    fn lengths(&self) -> Vec<u32> {
        let rows = self.blocks.iter().flat_map(|&(_, block)| (0..CHUNK).map(move |y| (block, y)));
        let lengths = rows.flat_map(|(block, y)| {
            let plain = plain(block, y);
            set_bits(starts(block, y)).map(move |x| (plain >> x).trailing_ones().max(1))
        });
        lengths.collect()
    }
}

struct DisjointSets {
    parents: Vec<u32>,
    /// Cells, valid at the roots.
    sizes: Vec<u32>,
}

impl DisjointSets {
    fn find(&mut self, mut member: u32) -> u32 {
        while self.parents[member as usize] != member {
            let grandparent = self.parents[self.parents[member as usize] as usize];
            self.parents[member as usize] = grandparent;
            member = grandparent;
        }
        member
    }

    fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.find(a), self.find(b));
        if a != b {
            self.parents[a.max(b) as usize] = a.min(b);
            self.sizes[a.min(b) as usize] += self.sizes[a.max(b) as usize];
        }
    }

    fn roots(&self) -> impl Iterator<Item = (Part, u32)> {
        let all = (0..).zip(&self.parents).zip(&self.sizes);
        all.filter(|((member, parent), _)| member == *parent).map(|((root, _), &size)| (root, size))
    }
}

/// For each part, the parts that a single step leads to, or comes from.
#[derive(Default)]
pub(super) struct Graph(BTreeMap<Part, BTreeSet<Part>>);

impl Graph {
    fn new(edges: impl Iterator<Item = (Part, Part)>) -> Self {
        let mut graph = Self::default();
        for (from, to) in edges.filter(|(from, to)| from != to) {
            graph.0.entry(from).or_default().insert(to);
        }
        graph
    }

    fn next(&self, part: Part) -> impl Iterator<Item = Part> {
        self.0.get(&part).into_iter().flatten().copied()
    }

    /// Appends what `start` leads to and `seen` lacks, each part after all that it leads to.
    fn search(&self, start: Part, seen: &mut FxHashSet<Part>, finished: &mut Vec<Part>) {
        let mut stack = Vec::from_iter(seen.insert(start).then(|| (start, self.next(start))));
        while let Some((part, rest)) = stack.last_mut() {
            match rest.find(|&next| seen.insert(next)) {
                Some(next) => stack.push((next, self.next(next))),
                None => {
                    finished.push(*part);
                    stack.pop();
                }
            }
        }
    }

    /// The starts, and all that they lead to.
    pub(super) fn reach(&self, starts: impl IntoIterator<Item = Part>) -> FxHashSet<Part> {
        let mut seen = FxHashSet::default();
        starts.into_iter().for_each(|start| self.search(start, &mut seen, &mut Vec::new()));
        seen
    }
}

pub(super) struct Parts<'a> {
    map: &'a Map,
    runs: Runs<'a>,
    /// Every parent is a root.
    sets: DisjointSets,
    /// Every step that has no step straight back.
    pub(super) one_way_steps: Vec<(Pos, Pos)>,
    pub(super) forwards: Graph,
    pub(super) backwards: Graph,
}

impl<'a> Parts<'a> {
    pub(super) fn new(map: &'a Map) -> Self {
        let runs = Runs::new(map);
        let sizes = runs.lengths();
        let mut sets = DisjointSets { parents: (0..sizes.len() as u32).collect(), sizes };
        join_plain_neighbours(map, &runs, &mut sets);
        let mut one_way_steps = Vec::new();
        for cell in special_cells(map) {
            let beside = Direction::ALL.map(|direction| cell.towards(direction));
            let plain =
                beside.into_iter().filter(|&at| map.cell(at).has_footing() && !map.is_special(at));
            for (from, to) in
                exits(map, cell).map(|to| (cell, to)).chain(plain.map(|at| (at, cell)))
            {
                if exits(map, to).any(|back| back == from) {
                    sets.join(runs.at(from), runs.at(to));
                } else {
                    one_way_steps.push((from, to));
                }
            }
        }
        let graphs = |sets: &mut DisjointSets| {
            let ends = |&(from, to)| (sets.find(runs.at(from)), sets.find(runs.at(to)));
            let edges: Vec<_> = one_way_steps.iter().map(ends).collect();
            (Graph::new(edges.iter().copied()), Graph::new(edges.iter().map(|&(a, b)| (b, a))))
        };
        let (forwards, backwards) = graphs(&mut sets);
        join_cycles(&forwards, &backwards, &mut sets);
        let (forwards, backwards) = graphs(&mut sets);
        for run in 0..sets.parents.len() {
            sets.parents[run] = sets.parents[sets.parents[run] as usize];
        }
        Self { map, runs, sets, one_way_steps, forwards, backwards }
    }

    /// Each part with its number of cells.
    pub(super) fn iter(&self) -> impl Iterator<Item = (Part, u32)> {
        self.sets.roots()
    }

    /// The first of the parts with the most cells.
    pub(super) fn largest(&self) -> Option<Part> {
        self.iter().min_by_key(|&(_, cells)| Reverse(cells)).map(|(part, _)| part)
    }

    pub(super) fn of(&self, at: Pos) -> Option<Part> {
        self.map.cell(at).has_footing().then(|| self.sets.parents[self.runs.at(at) as usize])
    }

    pub(super) fn first_cell(&self, part: Part) -> Pos {
        self.runs.first_cell(part)
    }
}

fn join_plain_neighbours(map: &Map, runs: &Runs<'_>, sets: &mut DisjointSets) {
    let side = CHUNK as u16;
    for &(corner, block) in &runs.blocks {
        let east = map.block_at(Pos { x: corner.x + side, ..corner });
        let south = map.block_at(Pos { y: corner.y + side, ..corner });
        for y in 0..CHUNK {
            let mut join = |x: u16, direction| {
                let at = Pos::new(corner.x + x, corner.y + y as u16, corner.layer);
                sets.join(runs.at(at), runs.at(at.towards(direction)));
            };
            let here = plain(block, y);
            let below =
                if y + 1 < CHUNK { plain(block, y + 1) } else { south.map_or(0, |b| plain(b, 0)) };
            let both = here & below;
            set_bits(both & !(both << 1)).for_each(|x| join(x, Direction::South));
            if here >> (CHUNK - 1) & east.map_or(0, |block| plain(block, y)) != 0 {
                join(side - 1, Direction::East);
            }
        }
    }
}

/// Joins the sets that one-way steps connect both ways round, by Kosaraju's algorithm.
fn join_cycles(forwards: &Graph, backwards: &Graph, sets: &mut DisjointSets) {
    let (mut seen, mut order) = (FxHashSet::default(), Vec::new());
    forwards.0.keys().for_each(|&start| forwards.search(start, &mut seen, &mut order));
    seen.clear();
    for &start in order.iter().rev() {
        let mut cycle = Vec::new();
        backwards.search(start, &mut seen, &mut cycle);
        cycle.into_iter().for_each(|part| sets.join(start, part));
    }
}
