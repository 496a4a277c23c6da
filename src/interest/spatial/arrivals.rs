//! Who came into each region in this update.

use std::hint::select_unpredictable;

use super::{Grid, PackedEntity, RegionSet};
use crate::interest::Handle;
use crate::map::Rect;

/// An entity that is new in its region, or has other flags or another roof than before.
#[derive(Clone, Copy)]
pub(crate) struct Arrival {
    pub(crate) handle: Handle,
    pub(crate) old: PackedEntity,
    pub(crate) new: PackedEntity,
}

/// They are sorted by region, since several groups read each row of regions.
#[derive(Clone)]
pub(crate) struct Arrivals {
    grid: Grid,
    unsorted: Vec<Arrival>,
    sorted: Vec<Arrival>,
    regions: RegionSet,
    /// For each of `regions`, its start and end in `sorted`. Until then, the end is a count.
    spans: Vec<[u32; 2]>,
}

impl Arrivals {
    pub(crate) fn new(grid: Grid) -> Self {
        let (unsorted, sorted) = Default::default();
        Self {
            grid,
            unsorted,
            sorted,
            regions: RegionSet::new(grid),
            spans: vec![[0; 2]; grid.len()],
        }
    }

    pub(crate) fn clear(&mut self) {
        self.unsorted.clear();
        self.regions.clear();
    }

    /// At most once an update for each entity.
    #[inline]
    pub(crate) fn add(&mut self, arrival: Arrival) {
        let region = self.grid.region_of(arrival.new.pos());
        let count = &mut self.spans[region][1];
        *count = 1 + select_unpredictable(self.regions.insert(region), *count, 0);
        self.unsorted.push(arrival);
    }

    /// Follows the last [`Arrivals::add`] of an update.
    pub(crate) fn sort(&mut self) {
        let mut next = 0;
        for region in self.regions.sorted() {
            next += std::mem::replace(&mut self.spans[region], [next; 2])[1];
        }
        self.sorted.clone_from(&self.unsorted);
        for arrival in &self.unsorted {
            let end = &mut self.spans[self.grid.region_of(arrival.new.pos())][1];
            self.sorted[*end as usize] = *arrival;
            *end += 1;
        }
    }

    /// Those in each row of `area`.
    #[inline(always)]
    pub(crate) fn rows(&self, area: Rect) -> impl Iterator<Item = &[Arrival]> {
        self.regions.rows(self.grid, area).filter(|&(_, bits)| bits != 0).map(|(first, bits)| {
            let [start, _] = self.spans[first + bits.trailing_zeros() as usize];
            let [_, end] = self.spans[first + bits.ilog2() as usize];
            &self.sorted[start as usize..end as usize]
        })
    }
}
