//! Who is in each region, and what this update changed there.

use super::{Grid, RegionSet};
use crate::interest::Handle;
use crate::map::{Map, Pos, Rect};

/// The entities of a region form a list.
#[derive(Clone)]
pub(crate) struct Regions {
    pub(crate) grid: Grid,
    /// By region: its first entity.
    heads: Vec<Handle>,
    /// By handle index: the entities before and after it.
    links: Vec<[Handle; 2]>,
    /// Those in which any entity has changed.
    pub(crate) stirred: RegionSet,
    edited: RegionSet,
    ever_edited: RegionSet,
    /// The cells that were edited, in order of region.
    edits: Vec<(usize, Pos)>,
}

impl Regions {
    pub(crate) fn new(map: &Map) -> Self {
        let grid = Grid::over(map);
        let [stirred, edited, ever_edited] = [(); 3].map(|()| RegionSet::new(grid));
        let (links, edits) = Default::default();
        Self {
            grid,
            heads: vec![Handle::NOBODY; grid.len()],
            links,
            stirred,
            edited,
            ever_edited,
            edits,
        }
    }

    /// Starts an update with room for `indexes` entities, in which `edited` have changed.
    pub(crate) fn begin(&mut self, indexes: usize, edited: impl Iterator<Item = Pos>) {
        self.links.resize(indexes, [Handle::NOBODY; 2]);
        self.stirred.clear();
        self.edited.clear();
        self.edits.clear();
        self.edits.extend(edited.map(|at| (self.grid.region_of(at), at)));
        self.edits.sort_unstable();
        self.edits.dedup();
        for &(region, _) in &self.edits {
            self.edited.insert(region);
            self.ever_edited.insert(region);
        }
    }

    #[inline]
    pub(crate) fn arrive(&mut self, handle: Handle, at: Pos) {
        let region = self.grid.region_of(at);
        let first = std::mem::replace(&mut self.heads[region], handle);
        self.links[first.index()][0] = handle;
        self.links[handle.index()] = [Handle::NOBODY, first];
        self.stirred.insert(region);
    }

    #[inline]
    pub(crate) fn depart(&mut self, handle: Handle, at: Pos) {
        let region = self.grid.region_of(at);
        let [previous, next] = self.links[handle.index()];
        self.links[next.index()][0] = previous;
        if previous == Handle::NOBODY {
            self.heads[region] = next;
        } else {
            self.links[previous.index()][1] = next;
        }
        self.stirred.insert(region);
    }

    #[inline(always)]
    fn members(&self, region: usize) -> impl Iterator<Item = Handle> {
        let someone = |handle: Handle| Some(handle).filter(|&handle| handle != Handle::NOBODY);
        let first = someone(self.heads[region]);
        std::iter::successors(first, move |handle| someone(self.links[handle.index()][1]))
    }

    #[inline(always)]
    pub(crate) fn all_in(&self, area: Rect) -> impl Iterator<Item = Handle> {
        let firsts =
            area.rows().map(move |y| usize::from(y) * self.grid.columns + usize::from(area.x));
        firsts
            .flat_map(move |first| first..first + usize::from(area.width))
            .flat_map(|region| self.members(region))
    }

    #[inline(always)]
    pub(crate) fn is_stirred(&self, area: Rect) -> bool {
        self.stirred.rows(self.grid, area).any(|(_, bits)| bits != 0)
    }

    pub(crate) fn was_ever_edited(&self, area: Rect) -> bool {
        self.ever_edited.rows(self.grid, area).any(|(_, bits)| bits != 0)
    }

    #[inline(always)]
    pub(crate) fn has_edits(&self) -> bool {
        !self.edits.is_empty()
    }

    /// Checks that each entity is listed where it stands, and counts them.
    pub(crate) fn validate(&self, position: impl Fn(Handle) -> Pos) -> usize {
        let count = |region| {
            let is_here =
                |&handle: &Handle| assert_eq!(self.grid.region_of(position(handle)), region);
            self.members(region).inspect(is_here).count()
        };
        (0..self.grid.len()).map(count).sum()
    }

    pub(crate) fn for_each_edit(&self, area: Rect, mut visit: impl FnMut(Pos)) {
        self.edited.for_each(self.grid, area, |region| {
            let from = &self.edits[self.edits.partition_point(|edit| edit.0 < region)..];
            from.iter().take_while(|edit| edit.0 == region).for_each(|edit| visit(edit.1));
        });
    }
}
