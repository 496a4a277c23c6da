//! One tick as its readers see it, whether it comes from a file or from a running world.

use std::fmt;

use super::counts::Counts;
use super::events::{Broadcast, Failure, Shot};
use crate::interest::{Interest, Settings};
use crate::map::{Edit, Map, Pos};

/// One tick: the map, the entities with their sets, and what happened.
#[derive(Clone, Copy)]
pub struct Frame<'a> {
    pub(crate) tick: u64,
    pub(crate) hash: u64,
    pub(crate) follows_gap: bool,
    pub(crate) counts: Counts,
    pub(crate) totals: Counts,
    pub(crate) map: &'a Map,
    pub(crate) edits: &'a [Edit],
    pub(crate) shots: &'a [Shot],
    pub(crate) broadcasts: &'a [Broadcast],
    pub(crate) failures: &'a [Failure],
    pub(crate) world: &'a dyn EntitySource,
}

impl<'a> Frame<'a> {
    /// The tick's number.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// A hash of every position and set from the run's first tick to this one.
    pub fn hash(&self) -> u64 {
        self.hash
    }

    /// Whether the ticks just before this one are missing from the recording. Its enters and
    /// leaves then start from sets that the frame before did not show.
    pub fn follows_gap(&self) -> bool {
        self.follows_gap
    }

    /// This tick's figures.
    pub fn counts(&self) -> Counts {
        self.counts
    }

    /// The figures summed from the run's first tick to this one.
    pub fn totals(&self) -> Counts {
        self.totals
    }

    /// The map, with this tick's edits made.
    pub fn map(&self) -> &'a Map {
        self.map
    }

    /// This tick's changes to the map.
    pub fn edits(&self) -> &'a [Edit] {
        self.edits
    }

    /// The projectiles that flew in this tick.
    pub fn shots(&self) -> &'a [Shot] {
        self.shots
    }

    /// This tick's announcements.
    pub fn broadcasts(&self) -> &'a [Broadcast] {
        self.broadcasts
    }

    /// The expectations that failed on this tick.
    pub fn failures(&self) -> &'a [Failure] {
        self.failures
    }

    /// The number of living entities.
    pub fn len(&self) -> usize {
        self.world.population()
    }

    /// Whether no entity is alive.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The living entities, in ascending order of id.
    pub fn entities(&self) -> Vec<Entity<'a>> {
        let mut entities = self.world.entities();
        entities.sort_by_key(Entity::id);
        entities
    }

    /// The living entity with this id.
    pub fn entity(&self, id: u64) -> Option<Entity<'a>> {
        self.world.entity(id)
    }

    /// The living entities of this name or, if there are none, the one with this id.
    #[cfg(feature = "cli")]
    pub(crate) fn find(&self, who: &str) -> Vec<Entity<'a>> {
        let mut found = self.entities();
        found.retain(|entity| entity.name == who);
        if found.is_empty() {
            found.extend(who.parse().ok().and_then(|id| self.entity(id)));
        }
        found
    }
}

impl fmt::Debug for Frame<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Frame")
            .field("tick", &self.tick)
            .field("entities", &self.len())
            .finish_non_exhaustive()
    }
}

/// One living entity in one [`Frame`].
#[derive(Clone, Copy)]
pub struct Entity<'a> {
    pub(crate) id: u64,
    pub(crate) name: &'a str,
    pub(crate) position: Pos,
    pub(crate) settings: Settings,
    pub(crate) sets: &'a dyn ListSource,
}

impl<'a> Entity<'a> {
    /// The id that the scenario or the server gave it.
    pub fn id(&self) -> u64 {
        self.id
    }

    /// Its name; empty if a server gave it none.
    pub fn name(&self) -> &'a str {
        self.name
    }

    /// Where it stands.
    pub fn position(&self) -> Pos {
        self.position
    }

    /// Its range and policies.
    pub fn settings(&self) -> Settings {
        self.settings
    }

    /// The ids in its set, in ascending order.
    pub fn sees(&self) -> Vec<u64> {
        self.list(List::Sees)
    }

    /// The ids that entered its set on this tick, in ascending order.
    pub fn entered(&self) -> Vec<u64> {
        self.list(List::Entered)
    }

    /// The ids that left its set on this tick, in ascending order.
    pub fn left(&self) -> Vec<u64> {
        self.list(List::Left)
    }

    fn list(&self, list: List) -> Vec<u64> {
        let mut ids = Vec::new();
        self.list_into(list, &mut ids);
        ids
    }

    /// Replaces `ids` with one of its lists, in ascending order.
    pub(crate) fn list_into(&self, list: List, ids: &mut Vec<u64>) {
        ids.clear();
        self.sets.append(self.id, list, ids);
        ids.sort_unstable();
    }

    /// The lengths of its set, its enters and its leaves.
    pub(crate) fn sizes(&self) -> [usize; 3] {
        self.sets.sizes(self.id)
    }
}

impl fmt::Debug for Entity<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Entity")
            .field("id", &self.id)
            .field("name", &self.name)
            .field("position", &self.position)
            .field("sizes", &self.sizes())
            .finish_non_exhaustive()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum List {
    Sees,
    Entered,
    Left,
}

/// Where a frame's entities come from.
pub(crate) trait EntitySource {
    fn population(&self) -> usize;
    /// In any order.
    fn entities(&self) -> Vec<Entity<'_>>;
    fn entity(&self, id: u64) -> Option<Entity<'_>>;
    /// By the ids of watcher and target, ascending.
    #[cfg(feature = "sim")]
    fn pins(&self) -> Vec<(u64, u64, crate::Pin)>;
}

#[cfg(feature = "cli")]
impl<'a> Frame<'a> {
    /// A map by itself, as tick 0.
    pub(crate) fn without_entities(map: &'a Map) -> Self {
        let (tick, hash, follows_gap, counts, totals) = Default::default();
        let (edits, shots, broadcasts, failures) = Default::default();
        let world = &NoEntities;
        Self {
            tick,
            hash,
            follows_gap,
            counts,
            totals,
            map,
            edits,
            shots,
            broadcasts,
            failures,
            world,
        }
    }
}

#[cfg(feature = "cli")]
struct NoEntities;

#[cfg(feature = "cli")]
impl EntitySource for NoEntities {
    fn population(&self) -> usize {
        0
    }

    fn entities(&self) -> Vec<Entity<'_>> {
        Vec::new()
    }

    fn entity(&self, _: u64) -> Option<Entity<'_>> {
        None
    }

    fn pins(&self) -> Vec<(u64, u64, crate::Pin)> {
        Vec::new()
    }
}

/// Where an entity's lists come from.
pub(crate) trait ListSource: Sync {
    /// In any order.
    fn append(&self, id: u64, list: List, ids: &mut Vec<u64>);
    fn sizes(&self, id: u64) -> [usize; 3];
}

impl ListSource for Interest {
    fn append(&self, id: u64, list: List, ids: &mut Vec<u64>) {
        let Some(view) = self.view(id) else { return };
        let members = match list {
            List::Sees => view.sees(),
            List::Entered => view.entered(),
            List::Left => view.left(),
        };
        members.for_each(|id| ids.push(id));
    }

    fn sizes(&self, id: u64) -> [usize; 3] {
        self.view(id)
            .map_or([0; 3], |view| [view.sees().len(), view.entered().len(), view.left().len()])
    }
}
