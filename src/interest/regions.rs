//! The map in squares of 16 cells: who is in each, and what this update changed there.

use super::Handle;
use super::region_set::RegionSet;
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

/// The entities of a region form a list.
#[derive(Clone)]
pub(super) struct Regions {
    pub(super) grid: Grid,
    /// By region: the raw handle of its first entity.
    heads: Vec<u32>,
    /// By handle index: the entities before and after it.
    links: Vec<[Handle; 2]>,
    /// Those in which any entity has changed.
    pub(super) stirred: RegionSet,
    edited: RegionSet,
    /// The cells that were edited, in order of region.
    edits: Vec<(usize, Pos)>,
}

impl Regions {
    pub(super) fn new(map: &Map) -> Self {
        let grid = Grid::over(map);
        let [stirred, edited] = [(); 2].map(|()| RegionSet::new(grid));
        let (links, edits) = Default::default();
        Self { grid, heads: vec![0; grid.len()], links, stirred, edited, edits }
    }

    /// Starts an update with room for `indexes` entities, in which `edited` have changed.
    pub(super) fn begin(&mut self, indexes: usize, edited: impl Iterator<Item = Pos>) {
        self.links.resize(indexes, [Handle::NOBODY; 2]);
        self.stirred.clear();
        self.edited.clear();
        self.edits.clear();
        self.edits.extend(edited.map(|at| (self.grid.region_of(at), at)));
        self.edits.sort_unstable();
        self.edits.dedup();
        for &(region, _) in &self.edits {
            self.edited.insert(region);
        }
    }

    #[inline]
    pub(super) fn arrive(&mut self, handle: Handle, at: Pos) {
        let region = self.grid.region_of(at);
        let first = Handle(std::mem::replace(&mut self.heads[region], handle.0));
        self.links[first.index()][0] = handle;
        self.links[handle.index()] = [Handle::NOBODY, first];
        self.stirred.insert(region);
    }

    #[inline]
    pub(super) fn depart(&mut self, handle: Handle, at: Pos) {
        let region = self.grid.region_of(at);
        let [previous, next] = self.links[handle.index()];
        self.links[next.index()][0] = previous;
        if previous == Handle::NOBODY {
            self.heads[region] = next.0;
        } else {
            self.links[previous.index()][1] = next;
        }
        self.stirred.insert(region);
    }

    #[inline(always)]
    fn members(&self, region: usize) -> impl Iterator<Item = Handle> {
        let someone = |handle: Handle| Some(handle).filter(|&handle| handle != Handle::NOBODY);
        let first = someone(Handle(self.heads[region]));
        std::iter::successors(first, move |handle| someone(self.links[handle.index()][1]))
    }

    #[inline(always)]
    pub(super) fn all_in(&self, area: Area) -> impl Iterator<Item = Handle> {
        let rows = (area.north..area.south).map(|y| y * self.grid.columns);
        rows.flat_map(move |row| row + area.west..row + area.east)
            .flat_map(|region| self.members(region))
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
