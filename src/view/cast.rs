//! The entities that a page mentions. Each has a slot: a small number in place of its id.

use rustc_hash::FxHashMap;

use crate::Settings;
use crate::draw::Names;
use crate::record::Entity;

#[derive(Default)]
pub(super) struct Cast {
    slots: FxHashMap<u64, u32>,
    pub(super) members: Vec<Member>,
    pub(super) names: Names,
    settings_numbers: FxHashMap<Settings, u32>,
    pub(super) settings: Vec<Settings>,
}

pub(super) struct Member {
    pub(super) id: u64,
    /// Its first frame and its name then. `None` if it is only mentioned, as one who has left.
    pub(super) entrance: Option<(u32, u32)>,
}

impl Cast {
    pub(super) fn new(names: Names) -> Self {
        Self { names, ..Self::default() }
    }

    pub(super) fn slot(&mut self, id: u64) -> u32 {
        *self.slots.entry(id).or_insert_with(|| {
            self.members.push(Member { id, entrance: None });
            self.members.len() as u32 - 1
        })
    }

    /// The slot of an entity that is on a frame, and the numbers of its name and its settings.
    pub(super) fn enter(&mut self, entity: &Entity<'_>, frame: u32) -> (u32, [u32; 2]) {
        let (slot, name) = (self.slot(entity.id()), self.names.number(entity.name()));
        self.members[slot as usize].entrance.get_or_insert((frame, name));
        let settings = *self.settings_numbers.entry(entity.settings()).or_insert_with(|| {
            self.settings.push(entity.settings());
            self.settings.len() as u32 - 1
        });
        (slot, [name, settings])
    }
}
