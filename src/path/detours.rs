//! Distances without diagonals, 64 cells at a time.
//!
//! A step either gains on a fixed cell or loses on it, and one that loses makes a route two steps
//! longer than over open ground. So cells can be taken in order of their detour (Hadlock, 1977).
//! Few detours differ, and all the cells that have one are found by shifting squares of bits.
//! Warps are left out.

use std::mem::take;

use rustc_hash::FxHashMap;

use super::step::{Heading, steps_apart};
use super::terrain::{Sense, Terrain};
use super::tile::{SQUARE, SQUARES, SQUARES_ACROSS};
use crate::bits::bits_of;
use crate::map::{CHUNK, Pos};

/// The most squares and patches, which take 40 MiB and 32 MiB.
const MOST_SQUARES: usize = if cfg!(test) { 1 << 12 } else { 1 << 20 };
const MOST_PATCHES: usize = 1 << 21;

const NONE: u32 = u32::MAX;
const NORTH_EDGE: u64 = 0xff;
const SOUTH_EDGE: u64 = NORTH_EDGE << 56;
const WEST_EDGE: u64 = 0x0101_0101_0101_0101;
const EAST_EDGE: u64 = WEST_EDGE << 7;

/// The steps that make no detour.
#[derive(Clone, Copy)]
pub(super) enum Course {
    /// Those towards this cell.
    Towards(Pos),
    /// Those away from the source, in the blocks within this many steps of it.
    Outwards(u32),
}

/// Eight rows of eight cells.
#[derive(Clone, Copy)]
struct Square {
    unreached: u64,
    /// Reached with the present detour, but not yet spread from.
    waiting: u64,
    unwired: u64,
    last_patch: u32,
    corner: Pos,
}

/// Cells of one square that have one detour.
struct Patch {
    cells: u64,
    detour: u32,
    earlier: u32,
}

/// Memory that serves one search after another.
#[derive(Default)]
pub(super) struct Buffers {
    /// By the corner of a block: the number of its first square, or `NONE` if it is left out.
    blocks: FxHashMap<Pos, u32>,
    squares: Vec<Square>,
    patches: Vec<Patch>,
    /// The squares that have cells waiting.
    queue: Vec<u32>,
    /// The cells that the next detour reaches, and the one after it.
    later: [Vec<(u32, u64)>; 2],
}

impl Buffers {
    /// Whether a thread should give it up after a search.
    pub(super) fn is_large(&self) -> bool {
        self.squares.len() > MOST_SQUARES / 8 || self.patches.len() > MOST_PATCHES / 8
    }
}

pub(super) struct Detours {
    source: Pos,
    sense: Sense,
    course: Course,
    /// The detour that is taken next.
    detour: u32,
    buffers: Buffers,
}

impl Detours {
    /// Starts at a walkable cell.
    pub(super) fn new(
        terrain: Terrain,
        (source, sense, course): (Pos, Sense, Course),
        mut buffers: Buffers,
    ) -> Self {
        buffers.blocks.clear();
        buffers.squares.clear();
        buffers.patches.clear();
        buffers.queue.clear();
        buffers.later.iter_mut().for_each(Vec::clear);
        let mut detours = Self { source, sense, course, detour: 0, buffers };
        detours.offer_cell(terrain, source, 0);
        detours
    }

    pub(super) fn into_buffers(self) -> Buffers {
        self.buffers
    }

    /// The detour that [`Detours::widen`] takes next, if any cell may have it or a longer one.
    pub(super) fn next_detour(&self) -> Option<u32> {
        let Buffers { queue, later, .. } = &self.buffers;
        (queue.len() + later[0].len() + later[1].len() > 0).then_some(self.detour)
    }

    /// How many times a square was spread over.
    pub(super) fn visits(&self) -> u64 {
        self.buffers.patches.len() as u64
    }

    /// Reaches every cell that has the next detour. False if that takes too much memory.
    pub(super) fn widen(&mut self, terrain: Terrain) -> bool {
        let mut next = 0;
        while let Some(&number) = self.buffers.queue.get(next) {
            if self.buffers.squares.len() >= MOST_SQUARES
                || self.buffers.patches.len() >= MOST_PATCHES
            {
                return false;
            }
            self.spread(terrain, number);
            next += 1;
        }
        self.buffers.queue.clear();
        self.detour += 1;
        let mut due = take(&mut self.buffers.later[0]);
        due.drain(..).for_each(|(number, cells)| self.offer(number, cells, 0));
        self.buffers.later = [take(&mut self.buffers.later[1]), due];
        true
    }

    /// The steps between the source and a cell that has been reached.
    #[inline]
    pub(super) fn steps(&self, at: Pos) -> Option<u32> {
        let Buffers { blocks, squares, patches, .. } = &self.buffers;
        let first = *blocks.get(&block_corner(at)).filter(|&&first| first != NONE)?;
        let mut patch =
            patches.get(squares[(first + square_of(at)) as usize].last_patch as usize)?;
        while patch.cells & bit_of(at) == 0 {
            patch = patches.get(patch.earlier as usize)?;
        }
        Some(patch.detour.wrapping_add_signed(self.gain(self.source, at)))
    }

    /// How much farther along the course `to` is than `from`.
    #[inline]
    fn gain(&self, from: Pos, to: Pos) -> i32 {
        let farther = |anchor| steps_apart(anchor, to) as i32 - steps_apart(anchor, from) as i32;
        match self.course {
            Course::Towards(target) => -farther(target),
            Course::Outwards(_) => farther(self.source),
        }
    }

    /// The cells of a square from which a step north, south, east or west is on course.
    #[inline]
    fn on_course(&self, corner: Pos) -> [u64; 4] {
        let (anchor, flip) = match self.course {
            Course::Towards(target) => (target, 0),
            Course::Outwards(_) => (self.source, u64::MAX),
        };
        let count = |end: u16, start: u16| u32::from(end.saturating_sub(start).min(SQUARE as u16));
        let rows_before = |y: u16| !u64::MAX.unbounded_shl(8 * count(y, corner.y));
        let columns_before = |x: u16| WEST_EDGE * ((1 << count(x, corner.x)) - 1);
        let (north, south) = (!rows_before(anchor.y + 1), rows_before(anchor.y));
        let (east, west) = (columns_before(anchor.x), !columns_before(anchor.x + 1));
        [north ^ flip, south ^ flip, east ^ flip, west ^ flip]
    }

    /// Fills a square from its waiting cells, and offers those that are one step farther.
    #[inline]
    fn spread(&mut self, terrain: Terrain, number: u32) {
        let Square { mut unreached, waiting, unwired, last_patch, corner } =
            self.buffers.squares[number as usize];
        let [north, south, east, west] = self.on_course(corner);
        let step = |[north, south, east, west]: [u64; 4]| {
            north >> 8 | south << 8 | (east & !EAST_EDGE) << 1 | (west & !WEST_EDGE) >> 1
        };
        let (mut cells, mut fresh) = (waiting, waiting);
        while fresh != 0 {
            let from = fresh & unwired;
            fresh = step([from & north, from & south, from & east, from & west]) & unreached;
            unreached ^= fresh;
            cells |= fresh;
        }
        let Buffers { squares, patches, .. } = &mut self.buffers;
        let square = &mut squares[number as usize];
        (square.unreached, square.waiting, square.last_patch) =
            (unreached, 0, patches.len() as u32);
        patches.push(Patch { cells, detour: self.detour, earlier: last_patch });

        let from = cells & unwired;
        self.offer(number, step([from; 4]), 2);
        let here = (number, corner);
        self.cross(terrain, here, Heading::NORTH, from << 56, north & NORTH_EDGE);
        self.cross(terrain, here, Heading::SOUTH, from >> 56, south & SOUTH_EDGE);
        self.cross(terrain, here, Heading::EAST, (from & EAST_EDGE) >> 7, east & EAST_EDGE);
        self.cross(terrain, here, Heading::WEST, (from & WEST_EDGE) << 7, west & WEST_EDGE);
        if cells != from {
            self.spread_wired(terrain, corner, cells ^ from);
        }
    }

    #[inline(never)]
    fn spread_wired(&mut self, terrain: Terrain, corner: Pos, cells: u64) {
        for bit in bits_of(cells) {
            let (x, y) = ((bit % SQUARE) as u16, (bit / SQUARE) as u16);
            let at = Pos::new(corner.x + x, corner.y + y, corner.layer);
            terrain.steps(self.sense, at, |next, _| {
                if steps_apart(at, next) <= 1 {
                    self.offer_cell(terrain, next, (1 - self.gain(at, next)) as usize);
                }
            });
        }
    }

    fn offer_cell(&mut self, terrain: Terrain, at: Pos, longer_by: usize) {
        if let Some(number) = self.square(terrain, at) {
            self.offer(number, bit_of(at), longer_by);
        }
    }

    #[inline(always)]
    fn offer(&mut self, number: u32, cells: u64, longer_by: usize) {
        let square = &mut self.buffers.squares[number as usize];
        let cells = cells & square.unreached;
        if cells == 0 {
            return;
        }
        if longer_by > 0 {
            return self.buffers.later[longer_by - 1].push((number, cells));
        }
        if square.waiting == 0 {
            self.buffers.queue.push(number);
        }
        square.waiting |= cells;
        square.unreached ^= cells;
    }

    /// Offers `cells` of the square beside the one with this number and corner.
    #[inline(always)]
    fn cross(
        &mut self,
        terrain: Terrain,
        (number, corner): (u32, Pos),
        heading: Heading,
        cells: u64,
        on_course: u64,
    ) {
        let (next, (dx, dy)) = (heading.advance(corner, SQUARE as u16), heading.offset());
        let beside = if usize::from((next.x ^ corner.x) | (next.y ^ corner.y)) < CHUNK {
            Some(number.wrapping_add_signed((dy * SQUARES_ACROSS as i16 + dx).into()))
        } else if cells != 0 {
            self.square(terrain, next)
        } else {
            None
        };
        if let Some(beside) = beside {
            self.offer(beside, cells, if on_course != 0 { 0 } else { 2 });
        }
    }

    /// The number of the square that holds `at`. Its block is taken in if it is new.
    fn square(&mut self, terrain: Terrain, at: Pos) -> Option<u32> {
        let (Buffers { blocks, squares, .. }, corner) = (&mut self.buffers, block_corner(at));
        let first = *blocks.entry(corner).or_insert_with(|| {
            let nearest = |along: u16, start: u16| along.clamp(start, start + (CHUNK - 1) as u16);
            let (x, y) = (nearest(self.source.x, corner.x), nearest(self.source.y, corner.y));
            let apart = steps_apart(self.source, Pos::new(x, y, at.layer));
            if matches!(self.course, Course::Outwards(most) if apart > most) {
                return NONE;
            }
            let Some(tile) = terrain.tile(at) else { return NONE };
            let words = tile.walkable.iter().zip(&tile.unwired).zip(0..SQUARES as u16);
            squares.extend(words.map(|((&unreached, &unwired), index)| {
                let [x, y] = [index % SQUARES_ACROSS as u16, index / SQUARES_ACROSS as u16]
                    .map(|along| along * SQUARE as u16);
                let corner = Pos::new(corner.x + x, corner.y + y, corner.layer);
                Square { unreached, waiting: 0, unwired, last_patch: NONE, corner }
            }));
            (squares.len() - SQUARES) as u32
        });
        (first != NONE).then(|| first + square_of(at))
    }
}

#[inline]
fn block_corner(at: Pos) -> Pos {
    Pos::new(at.x - at.x % CHUNK as u16, at.y - at.y % CHUNK as u16, at.layer)
}

/// The number of a cell's square within its block.
#[inline]
fn square_of(at: Pos) -> u32 {
    let [x, y] = [at.x, at.y].map(|along| usize::from(along) % CHUNK / SQUARE);
    (y * SQUARES_ACROSS + x) as u32
}

#[inline]
fn bit_of(at: Pos) -> u64 {
    1 << (usize::from(at.y) % SQUARE * SQUARE + usize::from(at.x) % SQUARE)
}
