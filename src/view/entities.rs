//! The entities that a page mentions. Each has a slot: a small number in place of its id.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use crate::Settings;
use crate::draw::Names;
use crate::record::Entity;

/// When an entity is on the page.
#[derive(Clone, Copy)]
pub(super) struct Stay {
    /// Its first frame and its last.
    pub(super) frames: [u32; 2],
    pub(super) first_name: u32,
}

#[derive(Default)]
pub(super) struct EntityTable {
    /// By slot and id. `None` if it is only mentioned, as one who has left.
    pub(super) stays: IndexMap<u64, Option<Stay>, FxBuildHasher>,
    pub(super) names: Names,
    pub(super) settings: IndexSet<Settings, FxBuildHasher>,
}

impl EntityTable {
    pub(super) fn new(names: Names) -> Self {
        Self { names, ..Self::default() }
    }

    pub(super) fn slot(&mut self, id: u64) -> u32 {
        let entry = self.stays.entry(id);
        let slot = entry.index() as u32;
        entry.or_default();
        slot
    }

    /// The slot of an entity that is on a frame, and the numbers of its name and its settings.
    pub(super) fn enter(&mut self, entity: &Entity<'_>, frame: u32) -> (u32, [u32; 2]) {
        let (slot, name) = (self.slot(entity.id()), self.names.number(entity.name()));
        let new = Stay { frames: [frame; 2], first_name: name };
        self.stays[slot as usize].get_or_insert(new).frames[1] = frame;
        (slot, [name, self.settings.insert_full(entity.settings()).0 as u32])
    }
}
