//! The map in squares of 16 cells: who is in each, and what this update changed there.

use std::hint::select_unpredictable;

use super::Handle;
use super::spot::Spot;
use crate::map::{Map, Pos};

pub(super) const REGION: usize = 16;

/// The number of regions each way.
#[derive(Clone, Copy)]
pub(super) struct Grid {
    pub(super) columns: usize,
    pub(super) rows: usize,
}

/// A rectangle of regions, at most 56 wide. `east` and `south` are just outside it.
#[derive(Clone, Copy)]
pub(super) struct Area {
    pub(super) west: usize,
    pub(super) north: usize,
    pub(super) east: usize,
    pub(super) south: usize,
}

impl Grid {
    pub(super) fn over(map: &Map) -> Self {
        let [columns, rows] = [map.width(), map.height()].map(|n| usize::from(n).div_ceil(REGION));
        Self { columns, rows }
    }

    pub(super) fn len(self) -> usize {
        self.columns * self.rows
    }

    #[inline(always)]
    pub(super) fn region_of(self, at: Pos) -> usize {
        usize::from(at.y) / REGION * self.columns + usize::from(at.x) / REGION
    }

    /// The regions that have a cell within `margin` of the square at `x`, `y`.
    #[inline(always)]
    pub(super) fn around_square(self, x: u16, y: u16, side: usize, margin: usize) -> Area {
        let start = |at: u16| usize::from(at).saturating_sub(margin) / REGION;
        let end = |at: u16| (usize::from(at) + side + margin).div_ceil(REGION);
        let (east, south) = (end(x).min(self.columns), end(y).min(self.rows));
        Area { west: start(x), north: start(y), east, south }
    }

    pub(super) fn around(self, at: Pos, margin: usize) -> Area {
        self.around_square(at.x, at.y, 1, margin)
    }
}

/// A bit for each region, which takes no longer to clear than it took to set.
#[derive(Clone, Default)]
pub(super) struct RegionSet {
    words: Vec<u64>,
    set_words: Vec<u32>,
}

impl RegionSet {
    fn new(grid: Grid) -> Self {
        let mut set = Self::default();
        set.cover(grid);
        set
    }

    /// Makes room for the regions of `grid`.
    #[inline]
    pub(super) fn cover(&mut self, grid: Grid) {
        self.words.resize(grid.len() / 64 + 2, 0);
    }

    /// Says whether it was there before.
    #[inline(always)]
    pub(super) fn insert(&mut self, region: usize) -> bool {
        self.insert_word(region / 64, 1 << (region % 64)) >> (region % 64) & 1 != 0
    }

    /// Gives the word as it was. `bits` is not 0.
    #[inline(always)]
    fn insert_word(&mut self, number: usize, bits: u64) -> u64 {
        let word = &mut self.words[number];
        let before = std::mem::replace(word, *word | bits);
        if before == 0 {
            self.set_words.push(number as u32);
        }
        before
    }

    fn clear(&mut self) {
        self.set_words.drain(..).for_each(|word| self.words[word as usize] = 0);
    }

    /// Each row of `area`: its first region, and the bits from there.
    #[inline(always)]
    fn rows(&self, grid: Grid, area: Area) -> impl Iterator<Item = (usize, u64)> {
        let wanted = (1 << (area.east - area.west)) - 1;
        (area.north..area.south).map(move |y| {
            let first = y * grid.columns + area.west;
            let pair = &self.words[first / 64..][..2];
            let both = u128::from(pair[0]) | u128::from(pair[1]) << 64;
            (first, (both >> (first % 64)) as u64 & wanted)
        })
    }

    #[inline(always)]
    fn for_each(&self, grid: Grid, area: Area, mut visit: impl FnMut(usize)) {
        for (first, mut bits) in self.rows(grid, area) {
            while bits != 0 {
                visit(first + bits.trailing_zeros() as usize);
                bits &= bits - 1;
            }
        }
    }
}

/// An entity that came into a region in this update.
#[derive(Clone, Copy)]
pub(super) struct Arrival {
    pub(super) handle: Handle,
    pub(super) old: Spot,
    pub(super) new: Spot,
    /// The number of the one before it in its region, if there is one.
    earlier: u32,
}

/// The entities of a region form a list, and so do its arrivals.
#[derive(Clone)]
pub(super) struct Regions {
    pub(super) grid: Grid,
    /// By region: its first entity, and if it is among `arrived`, the number of its last arrival.
    heads: Vec<[u32; 2]>,
    /// By handle index: the entities before and after it.
    links: Vec<[Handle; 2]>,
    /// Several groups read each, and would find the entities themselves all over the memory.
    arrivals: Vec<Arrival>,
    stirred: RegionSet,
    arrived: RegionSet,
    edited: RegionSet,
    /// The cells that were edited, in order of region.
    edits: Vec<(usize, Pos)>,
}

impl Regions {
    pub(super) fn new(map: &Map) -> Self {
        let grid = Grid::over(map);
        let [stirred, arrived, edited] = [(); 3].map(|()| RegionSet::new(grid));
        let heads = vec![[0; 2]; grid.len()];
        let (links, arrivals, edits) = Default::default();
        Self { grid, heads, links, arrivals, stirred, arrived, edited, edits }
    }

    /// Starts an update with room for `indexes` entities, in which `edited` have changed.
    pub(super) fn begin(&mut self, indexes: usize, edited: impl Iterator<Item = Pos>) {
        self.links.resize(indexes, [Handle::NOBODY; 2]);
        [&mut self.stirred, &mut self.arrived, &mut self.edited]
            .into_iter()
            .for_each(RegionSet::clear);
        self.arrivals.clear();
        self.edits.clear();
        self.edits.extend(edited.map(|at| (self.grid.region_of(at), at)));
        self.edits.sort_unstable();
        self.edits.dedup();
        for &(region, _) in &self.edits {
            self.edited.insert(region);
        }
    }

    /// Notes that something happened in each region of `set`, which is left empty.
    pub(super) fn stir(&mut self, set: &mut RegionSet) {
        for &number in &set.set_words {
            self.stirred.insert_word(number as usize, set.words[number as usize]);
        }
        set.clear();
    }

    /// At most once an update for each entity.
    #[inline]
    pub(super) fn arrive(&mut self, handle: Handle, old: Spot, new: Spot) {
        let region = self.grid.region_of(new.pos());
        let [first, last_arrival] = &mut self.heads[region];
        self.links[Handle(*first).index()][0] = handle;
        self.links[handle.index()] = [Handle::NOBODY, Handle(*first)];
        *first = handle.0;
        let earlier = select_unpredictable(self.arrived.insert(region), *last_arrival, u32::MAX);
        *last_arrival = self.arrivals.len() as u32;
        self.arrivals.push(Arrival { handle, old, new, earlier });
        self.stirred.insert(region);
    }

    #[inline]
    pub(super) fn depart(&mut self, handle: Handle, at: Pos) {
        let region = self.grid.region_of(at);
        let [previous, next] = self.links[handle.index()];
        self.links[next.index()][0] = previous;
        if previous == Handle::NOBODY {
            self.heads[region][0] = next.0;
        } else {
            self.links[previous.index()][1] = next;
        }
        self.stirred.insert(region);
    }

    #[inline(always)]
    fn members(&self, region: usize) -> impl Iterator<Item = Handle> {
        let someone = |handle: Handle| Some(handle).filter(|&handle| handle != Handle::NOBODY);
        let first = someone(Handle(self.heads[region][0]));
        std::iter::successors(first, move |handle| someone(self.links[handle.index()][1]))
    }

    #[inline(always)]
    pub(super) fn all_in(&self, area: Area) -> impl Iterator<Item = Handle> {
        let rows = (area.north..area.south).map(|y| y * self.grid.columns);
        rows.flat_map(move |row| row + area.west..row + area.east)
            .flat_map(|region| self.members(region))
    }

    #[inline(always)]
    pub(super) fn for_each_arrival(&self, area: Area, mut visit: impl FnMut(&Arrival)) {
        self.arrived.for_each(self.grid, area, |region| {
            let mut next = self.heads[region][1];
            while let Some(arrival) = self.arrivals.get(next as usize) {
                visit(arrival);
                next = arrival.earlier;
            }
        });
    }

    #[inline(always)]
    pub(super) fn is_stirred(&self, area: Area) -> bool {
        self.stirred.rows(self.grid, area).any(|(_, bits)| bits != 0)
    }

    #[inline(always)]
    pub(super) fn has_edits(&self) -> bool {
        !self.edits.is_empty()
    }

    pub(super) fn for_each_edit(&self, area: Area, mut visit: impl FnMut(Pos)) {
        self.edited.for_each(self.grid, area, |region| {
            let from = &self.edits[self.edits.partition_point(|edit| edit.0 < region)..];
            from.iter().take_while(|edit| edit.0 == region).for_each(|edit| visit(edit.1));
        });
    }
}
