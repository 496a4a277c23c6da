//! The map and the entities as of the last update.

use super::arrivals::{Arrival, Arrivals};
use super::regions::Regions;
use super::spot::Spot;
use super::{Handle, Settings};
use crate::map::{Edit, Map, Pos};

#[derive(Clone)]
pub(super) struct Scene {
    pub(super) map: Map,
    /// By handle index.
    pub(super) spots: Vec<Spot>,
    /// By handle index.
    pub(super) settings: Vec<Settings>,
    pub(super) regions: Regions,
    pub(super) arrivals: Arrivals,
    /// The raw handles of those who are in every set.
    pub(super) always: Vec<u32>,
    pub(super) always_changed: bool,
}

impl Scene {
    pub(super) fn new(map: Map) -> Self {
        let (spots, settings, always) = Default::default();
        let regions = Regions::new(&map);
        Self {
            arrivals: Arrivals::new(regions.grid),
            regions,
            map,
            spots,
            settings,
            always,
            always_changed: false,
        }
    }

    /// Starts an update with room for `indexes` entities. `edits` have made `map`.
    pub(super) fn begin(&mut self, indexes: usize, map: &Map, edits: &[Edit]) {
        self.spots.resize(indexes, Spot::default());
        self.settings.resize(indexes, Settings::new(0));
        self.regions.begin(indexes, edits.iter().flat_map(cells_that_matter).flatten());
        self.arrivals.clear();
        self.always_changed = false;
        if !edits.is_empty() {
            self.map.clone_from(map);
        }
    }

    #[inline(always)]
    pub(super) fn spot(&self, handle: Handle) -> Spot {
        self.spots[handle.index()]
    }

    /// Moves an entity between regions, into the scene or out of it.
    #[inline]
    pub(super) fn replace(&mut self, handle: Handle, new: Spot) {
        let old = std::mem::replace(&mut self.spots[handle.index()], new);
        if old.is(Spot::LIVING) {
            self.regions.depart(handle, old.pos());
        }
        if new.is(Spot::LIVING) {
            self.regions.arrive(handle, new.pos());
            self.arrivals.add(Arrival { handle, old, new });
        }
        if old.is(Spot::ALWAYS) != new.is(Spot::ALWAYS) {
            self.always_changed = true;
            self.always.extend(new.is(Spot::ALWAYS).then_some(handle.0));
        }
    }

    /// Ends the changes of an update.
    pub(super) fn finish(&mut self) {
        self.arrivals.sort();
        if self.always_changed {
            self.always.retain(|&raw| self.spots[Handle(raw).index()].is(Spot::ALWAYS));
        }
    }

    /// The order in which a cap keeps entities.
    #[inline]
    pub(super) fn nearness(&self, from: Pos, handle: Handle, ids: &[u64]) -> (u64, u64) {
        (from.distance_squared(self.spot(handle).pos()), ids[handle.index()])
    }
}

/// The cells whose opacity or links an edit may change. Portals are nothing to sight.
fn cells_that_matter(edit: &Edit) -> [Option<Pos>; 2] {
    match *edit {
        Edit::Cell { at, .. } | Edit::Door { at, .. } | Edit::Link { at, .. } => [Some(at), None],
        Edit::Ramp { from, to, .. } => [Some(from), Some(to)],
        Edit::Portal { .. } => [None, None],
    }
}
