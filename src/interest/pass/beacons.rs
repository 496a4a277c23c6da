//! The few entities that are seen from far beyond the usual range. A line is the same from both
//! ends, so one view from each of them answers for all its watchers.

use rayon::prelude::*;

use crate::interest::Handle;
use crate::interest::settings::range_for;
use crate::interest::spatial::Settled;
use crate::map::{Pos, Rect};
use crate::sight::Viewshed;

pub(crate) struct Beacon<'a> {
    pub(crate) handle: Handle,
    pub(crate) at: Pos,
    prominence: u16,
    /// From the cells that its `size` gives it, as far as any watcher sees it.
    pub(crate) view: Viewshed<'a>,
}

impl Beacon<'_> {
    /// Whether a watcher with `range` is near enough to see it `from` there.
    #[inline(always)]
    pub(crate) fn is_within(&self, from: Pos, range: u8) -> bool {
        from.distance_squared(self.at) <= self.limit(range)
    }

    /// The greatest squared distance from which a watcher with `range` sees it.
    #[inline(always)]
    pub(crate) fn limit(&self, range: u8) -> u64 {
        u64::from(range_for(range, self.prominence)).pow(2)
    }
}

/// From north to south.
pub(crate) struct Beacons<'a>(Vec<Beacon<'a>>);

impl<'a> Beacons<'a> {
    /// No watcher sees farther than `widest_reach`.
    pub(crate) fn new(settled: &'a Settled, widest_reach: u8) -> Self {
        let beacon = |&handle: &Handle| {
            let (at, own, map) =
                (settled.entity(handle).pos(), &settled.settings[handle.index()], &settled.map);
            let radius = u16::from(range_for(widest_reach, own.prominence)) + u16::from(own.size);
            let mut view =
                Viewshed::new(settled.terrain(), map.around(Rect::new(at.x, at.y, 1, 1), radius));
            view.look_from(&map.cells_near(at, own.size), radius);
            view.sweep_all();
            Beacon { handle, at, prominence: own.prominence, view }
        };
        let mut beacons: Vec<Beacon<'a>> = settled.beacons.par_iter().map(beacon).collect();
        beacons.sort_by_key(|beacon| beacon.at.y);
        Self(beacons)
    }

    #[inline(always)]
    pub(crate) fn get(&self, number: usize) -> &Beacon<'a> {
        &self.0[number]
    }

    /// The numbers of those that someone in `tile` may see, with a `reach` no greater than this.
    #[inline(always)]
    pub(crate) fn near(&self, tile: Rect, reach: u8) -> impl Iterator<Item = usize> {
        let first = self.0.partition_point(|beacon| beacon.at.y + 255 < tile.y);
        let band =
            (first..self.0.len()).take_while(move |&it| self.0[it].at.y < tile.rows().end + 255);
        band.filter(move |&number| {
            let at = self.0[number].at;
            let x = at.x.clamp(tile.x, tile.columns().end - 1);
            let nearest = Pos { x, y: at.y.clamp(tile.y, tile.rows().end - 1), ..at };
            self.0[number].is_within(nearest, reach)
        })
    }
}
