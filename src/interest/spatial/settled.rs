//! The map and the entities as of the last update.

use std::sync::Arc;

use super::arrivals::Arrivals;
use super::regions::Regions;
use super::ties::Ties;
use super::{Arrival, Grid, PackedEntity, Peculiarities};
use crate::interest::{Handle, Settings};
use crate::map::{Edit, Map, Pos, Rect};
use crate::sight::{Clearances, MaskLibrary, Relief, Terrain};

#[derive(Clone)]
pub(crate) struct Settled {
    pub(crate) map: Map,
    relief: Relief,
    pub(crate) clearances: Clearances,
    /// Of the map before any edit.
    pub(crate) library: Option<Arc<MaskLibrary>>,
    /// By handle index.
    pub(crate) entities: Vec<PackedEntity>,
    /// By handle index.
    pub(crate) settings: Vec<Settings>,
    /// By handle index, as far as any entity has had unusual ones.
    pub(crate) peculiarities: Vec<Peculiarities>,
    pub(crate) regions: Regions,
    pub(crate) arrivals: Arrivals,
    /// Those who are in every set.
    pub(crate) always: Vec<Handle>,
    pub(crate) always_changed: bool,
    /// Groups look as far as entities of this prominence are seen from. It is at least 100.
    pub(crate) window_prominence: u16,
    /// Those who are more prominent than that, and shown.
    pub(crate) beacons: Vec<Handle>,
    pub(crate) ties: Ties,
}

impl Settled {
    pub(crate) fn new(map: Map) -> Self {
        let (entities, settings, always) = Default::default();
        let regions = Regions::new(&map);
        Self {
            arrivals: Arrivals::new(regions.grid),
            regions,
            library: None,
            peculiarities: Vec::new(),
            relief: Relief::new(&map, map.area()),
            clearances: Clearances::default(),
            map,
            entities,
            settings,
            always,
            always_changed: false,
            window_prominence: Settings::OFF.prominence,
            beacons: Vec::new(),
            ties: Ties::default(),
        }
    }

    /// Starts an update with room for `indexes` entities. `edits` have made `map`.
    pub(crate) fn begin(&mut self, indexes: usize, map: &Map, edits: &[Edit]) {
        self.entities.resize(indexes, PackedEntity::default());
        self.settings.resize(indexes, Settings::new(0));
        let was_edited = self.regions.has_edits();
        self.regions.begin(indexes, edits.iter().flat_map(cells_that_matter).flatten());
        self.arrivals.clear();
        self.always_changed = false;
        if !edits.is_empty() {
            // A clone shares the caller's chunks, which saves memory. But the next edit must then
            // copy its chunk, so edits that come update after update are made twice instead.
            if !(was_edited && edits.iter().all(|&edit| self.map.edit(edit).is_ok())) {
                self.map.clone_from(map);
            }
            for at in edits.iter().flat_map(cells_that_matter).flatten() {
                self.relief.outdate(map, at);
                self.clearances.outdate(map, at);
            }
        }
    }

    /// The library, if its masks still hold in these regions.
    #[inline(always)]
    pub(crate) fn library_for(&self, regions: impl Fn(Grid) -> Rect) -> Option<&MaskLibrary> {
        self.library
            .as_deref()
            .filter(|_| !self.regions.was_ever_edited(regions(self.regions.grid)))
    }

    #[inline(always)]
    pub(crate) fn terrain(&self) -> Terrain<'_> {
        Terrain { map: &self.map, relief: &self.relief }
    }

    #[inline(always)]
    pub(crate) fn entity(&self, handle: Handle) -> PackedEntity {
        self.entities[handle.index()]
    }

    /// Gives the old ones.
    pub(crate) fn replace_settings(&mut self, handle: Handle, settings: Settings) -> Settings {
        let own = Peculiarities::of(&settings);
        if own != Peculiarities::USUAL {
            self.peculiarities.resize(self.settings.len(), Peculiarities::USUAL);
        }
        self.peculiarities.get_mut(handle.index()).into_iter().for_each(|it| *it = own);
        std::mem::replace(&mut self.settings[handle.index()], settings)
    }

    /// Moves an entity between regions, onto the map or off it.
    #[inline]
    pub(crate) fn replace(&mut self, handle: Handle, new: PackedEntity) {
        let old = std::mem::replace(&mut self.entities[handle.index()], new);
        if old.is(PackedEntity::LIVING) {
            self.regions.depart(handle, old.pos());
        }
        if new.is(PackedEntity::LIVING) {
            self.regions.arrive(handle, new.pos());
            self.arrivals.add(Arrival { handle, old, new });
        }
        // Its phases may have changed, too.
        self.always_changed |= old.is(PackedEntity::ALWAYS) | new.is(PackedEntity::ALWAYS);
        for (flag, list) in
            [(PackedEntity::ALWAYS, &mut self.always), (PackedEntity::BEACON, &mut self.beacons)]
        {
            list.extend((new.is(flag) && !old.is(flag)).then_some(handle));
        }
    }

    /// Ends the changes of an update.
    pub(crate) fn finish(&mut self) {
        self.arrivals.sort();
        let Self { entities, settings, .. } = self;
        self.beacons.retain(|handle| entities[handle.index()].is(PackedEntity::BEACON));
        self.ties.finish(|handle| {
            entities[handle.index()]
                .is(PackedEntity::LIVING)
                .then(|| settings[handle.index()].party)
        });
        if self.always_changed {
            self.always.retain(|handle| self.entities[handle.index()].is(PackedEntity::ALWAYS));
        }
    }

    pub(crate) fn validate(&self) {
        let living = self.entities.iter().filter(|it| it.is(PackedEntity::LIVING));
        let listed = self.regions.validate(|handle| self.entity(handle).pos());
        assert_eq!(listed, living.clone().count(), "the regions list the living");
        assert_eq!(self.always.len(), living.filter(|it| it.is(PackedEntity::ALWAYS)).count());
        assert_eq!(
            self.beacons.len(),
            self.entities.iter().filter(|it| it.is(PackedEntity::BEACON)).count()
        );
        for (entity, settings) in self.entities.iter().zip(&self.settings) {
            let fresh = PackedEntity::new(
                &self.map,
                entity.pos(),
                PackedEntity::flags_of(settings, self.window_prominence),
            );
            assert!(
                !entity.is(PackedEntity::LIVING) || *entity == fresh,
                "{} is stale",
                entity.pos()
            );
        }
    }
}

/// The cells whose opacity or links an edit may change. Portals are nothing to sight.
fn cells_that_matter(edit: &Edit) -> [Option<Pos>; 2] {
    match *edit {
        Edit::Cell { at, .. }
        | Edit::Door { at, .. }
        | Edit::Link { at, .. }
        | Edit::Heights { at, .. } => [Some(at), None],
        Edit::Ramp { from, to, .. } => [Some(from), Some(to)],
        Edit::Portal { .. } => [None, None],
    }
}
