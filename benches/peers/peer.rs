//! A whole pass from a spatial index, the line walk, a stamp-array difference and rayon.

use std::sync::Mutex;

use layersim::Pos;
use rayon::prelude::*;

use crate::indexes::{Index, Point};
use crate::spans::Spans;
use crate::support::Take;
use crate::triangles::Triangles;
use crate::walls::Walls;

/// How a peer tests a line.
#[derive(Clone, Copy)]
pub enum Lines<'a> {
    Walls,
    Spans(&'a Spans),
    Triangles(&'a Triangles),
    Untested,
}

/// Entities are renumbered by where they start, which keeps a peer's memory reads close together.
pub struct Peer<'a> {
    walls: &'a Walls,
    lines: Lines<'a>,
    /// By the peer's number: the number in the take.
    originals: Vec<u32>,
    ranges: Vec<u8>,
    positions: Vec<Pos>,
    sets: Vec<Sets>,
    /// For each thread.
    scratches: Vec<Mutex<Scratch>>,
}

#[derive(Clone, Default)]
struct Sets {
    sees: Vec<u32>,
    entered: Vec<u32>,
    left: Vec<u32>,
}

#[derive(Default)]
struct Scratch {
    stamps: Vec<u32>,
    stamp: u32,
    found: Vec<u32>,
}

impl<'a> Peer<'a> {
    pub fn new(take: &Take, walls: &'a Walls, lines: Lines<'a>) -> Self {
        let mut originals: Vec<u32> = (0..take.entities.len() as u32).collect();
        originals.sort_by_key(|&number| {
            let at = take.entities[number as usize].0;
            (at.layer, at.y / 16, at.x)
        });
        let ranges = originals.iter().map(|&it| take.entities[it as usize].1.range()).collect();
        let scratch =
            |_| Mutex::new(Scratch { stamps: vec![0; originals.len()], ..Scratch::default() });
        let scratches = (0..rayon::current_num_threads()).map(scratch).collect();
        let sets = vec![Sets::default(); originals.len()];
        Self { walls, lines, originals, ranges, positions: Vec::new(), sets, scratches }
    }

    /// `positions` is by the numbers of the take.
    pub fn place(&mut self, positions: &[Pos]) {
        self.positions = self.originals.iter().map(|&number| positions[number as usize]).collect();
    }

    /// Under floors that hide, each layer has an index. Index 0 has those who can be seen from
    /// above, or else everyone.
    fn indexes<I: Index>(&self) -> Vec<Option<I>> {
        let walls = self.walls;
        let mut parts = vec![Vec::new(); 1 + usize::from(walls.layers)];
        for (&at, number) in self.positions.iter().zip(0..) {
            let point = Point { at: [at.x.into(), at.y.into()], number };
            if walls.is_roofed {
                parts[usize::from(at.layer)].push(point);
            }
            if !walls.is_roofed || walls.open_to(at) > at.layer {
                parts[0].push(point);
            }
        }
        let range = self.ranges.iter().copied().max().unwrap_or(1);
        parts
            .par_iter()
            .map(|points| (!points.is_empty()).then(|| I::build(points, range)))
            .collect()
    }

    /// Works out and reads every set, enter and leave.
    pub fn tick<I: Index>(&mut self) -> u32 {
        const CHUNK: usize = 64;
        let indexes = self.indexes::<I>();
        let mut sets = std::mem::take(&mut self.sets);
        let sums = sets.par_chunks_mut(CHUNK).enumerate().map(|(chunk, sets)| {
            let mut scratch =
                self.scratches[rayon::current_thread_index().unwrap()].lock().unwrap();
            let mut sum = 0u32;
            for (me, sets) in (chunk * CHUNK..).zip(sets).filter(|(me, _)| self.ranges[*me] > 0) {
                self.find(me, &indexes, &mut scratch.found);
                scratch.replace(sets);
                for list in [&sets.sees, &sets.entered, &sets.left] {
                    sum = list.iter().fold(sum, |sum, &number| sum.wrapping_add(number));
                }
            }
            sum
        });
        let sum = sums.reduce(|| 0, u32::wrapping_add);
        self.sets = sets;
        sum
    }

    #[inline]
    fn find<I: Index>(&self, me: usize, indexes: &[Option<I>], found: &mut Vec<u32>) {
        let (walls, from, range) = (self.walls, self.positions[me], self.ranges[me]);
        found.clear();
        let gather = |part: u8, found: &mut Vec<u32>| {
            if let Some(index) = &indexes[usize::from(part)] {
                index.query([from.x.into(), from.y.into()], range, |number| found.push(number));
            }
        };
        if !walls.is_roofed || from.layer > 1 {
            gather(0, found);
        }
        if walls.is_roofed {
            let is_below_and_open =
                |at: Pos| at.layer < from.layer && walls.open_to(at) >= from.layer;
            found.retain(|&other| is_below_and_open(self.positions[other as usize]));
            (from.layer..=walls.open_to(from)).for_each(|layer| gather(layer, found));
        }
        match self.lines {
            Lines::Walls => self.sift(me, found, |to| walls.is_clear(from, to)),
            Lines::Spans(spans) => self.sift(me, found, |to| spans.is_clear(from, to)),
            Lines::Triangles(triangles) => self.sift(me, found, |to| triangles.is_clear(from, to)),
            Lines::Untested => {
                let own = found.iter().position(|&other| other as usize == me);
                own.into_iter().for_each(|own| _ = found.swap_remove(own));
            }
        }
    }

    #[inline]
    fn sift(&self, me: usize, found: &mut Vec<u32>, is_clear: impl Fn(Pos) -> bool) {
        found.retain(|&other| other as usize != me && is_clear(self.positions[other as usize]));
    }

    /// Each watcher with its set, enters and leaves, by the numbers of the take.
    pub fn results(&self) -> impl Iterator<Item = (u64, [impl Iterator<Item = u64>; 3])> {
        let original = |number: &u32| u64::from(self.originals[*number as usize]);
        self.sets.iter().zip(0..).map(move |(sets, me)| {
            (
                original(&me),
                [&sets.sees, &sets.entered, &sets.left].map(|list| list.iter().map(original)),
            )
        })
    }
}

impl Scratch {
    #[inline]
    fn replace(&mut self, sets: &mut Sets) {
        self.stamp += 2;
        let (old, new) = (self.stamp, self.stamp + 1);
        sets.sees.iter().for_each(|&other| self.stamps[other as usize] = old);
        sets.entered.clear();
        for &other in &self.found {
            if std::mem::replace(&mut self.stamps[other as usize], new) != old {
                sets.entered.push(other);
            }
        }
        sets.left.clear();
        sets.left.extend(sets.sees.iter().filter(|&&other| self.stamps[other as usize] == old));
        sets.sees.clone_from(&self.found);
    }
}
