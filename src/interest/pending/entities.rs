//! The entities as the caller has left them, which the next update takes up.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use crate::interest::error::MAX_ENTITIES;
use crate::interest::handle::{GENERATIONS, INDEXES, Name};
use crate::interest::spatial::PinChange;
use crate::interest::{Handle, InterestError, Pin, Settings};
use crate::map::Pos;

/// Indexes wait in a queue this long, so that generations come round slowly.
const RESTING: usize = 2048;

/// What a move needs of an entity, in eight bytes.
#[derive(Clone, Copy, Default)]
pub(crate) struct PendingEntity {
    x: u16,
    y: u16,
    layer: u8,
    marks: u8,
    generation: u16,
}

impl PendingEntity {
    pub(crate) const LIVING: u8 = 1;
    /// It is among [`PendingEntities::changed`].
    const CHANGED: u8 = 2;
    /// No update has seen it yet.
    pub(crate) const NEW: u8 = 4;
    /// Its settings have been written since the last update.
    pub(crate) const SET: u8 = 8;
    /// Its `linger` has been changed since the last update, if only for a while.
    pub(crate) const RELINGERED: u8 = 16;

    #[inline]
    pub(crate) fn pos(self) -> Pos {
        Pos::new(self.x, self.y, self.layer)
    }

    #[inline(always)]
    pub(super) fn replace_pos(&mut self, pos: Pos) -> Pos {
        let old = self.pos();
        (self.x, self.y, self.layer) = (pos.x, pos.y, pos.layer);
        old
    }

    #[inline]
    pub(crate) fn handle(self, index: usize) -> Handle {
        Handle::new(index, self.generation)
    }

    #[inline]
    pub(crate) fn is(self, marks: u8) -> bool {
        self.marks & marks != 0
    }

    /// Whether its position is all that can have changed.
    #[inline]
    pub(crate) fn has_only_moved(self) -> bool {
        self.marks == Self::LIVING
    }
}

/// Each array is by handle index.
pub(crate) struct PendingEntities {
    pub(crate) ids: Vec<u64>,
    pub(crate) settings: Vec<Settings>,
    entities: Vec<PendingEntity>,
    by_id: FxHashMap<u64, Handle>,
    /// Those removed since the last update, whose results can still be read.
    departing: FxHashMap<u64, Handle>,
    /// Those that the last update removed, whom its leaves still name.
    departed: Vec<u32>,
    /// Those who came, went or were given settings since the last update, in the order of the calls.
    changed: Vec<u32>,
    /// A bit for each index whose place the next update must look at.
    moved: Vec<u64>,
    free: VecDeque<u32>,
    /// In the order of the calls.
    pub(crate) pins: Vec<PinChange>,
}

impl PendingEntities {
    pub(crate) fn new() -> Self {
        Self {
            ids: vec![0],
            settings: vec![Settings::new(0)],
            entities: vec![PendingEntity::default()],
            by_id: FxHashMap::default(),
            departing: FxHashMap::default(),
            departed: Vec::new(),
            changed: Vec::new(),
            moved: vec![0],
            free: VecDeque::new(),
            pins: Vec::new(),
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.by_id.len()
    }

    #[inline]
    pub(crate) fn entity(&self, handle: Handle) -> PendingEntity {
        self.entities[handle.index()]
    }

    #[inline]
    pub(crate) fn handle_at(&self, index: usize) -> Handle {
        self.entities[index].handle(index)
    }

    #[inline]
    pub(crate) fn entities(&self) -> &[PendingEntity] {
        &self.entities
    }

    /// Whether `handle` is the latest for its index.
    #[inline]
    pub(crate) fn is_current(&self, handle: Handle) -> bool {
        self.entities.get(handle.index()).is_some_and(|it| it.generation == handle.generation())
    }

    #[inline]
    pub(crate) fn living(&self, name: Name) -> Result<Handle, InterestError> {
        let found = match name {
            Name::Id(id) => self.by_id.get(&id).copied(),
            Name::Handle(handle) => Some(handle)
                .filter(|&it| self.is_current(it) && self.entity(it).is(PendingEntity::LIVING)),
        };
        found.ok_or_else(|| InterestError::missing(name))
    }

    /// The entity that `name` may have meant at the last update.
    #[inline(always)]
    pub(crate) fn at_last_update(&self, name: Name) -> Option<Handle> {
        match name {
            Name::Id(id) => self.departing.get(&id).or_else(|| self.by_id.get(&id)).copied(),
            Name::Handle(handle) => Some(handle).filter(|&handle| self.is_current(handle)),
        }
    }

    pub(crate) fn all_living(&self) -> impl Iterator<Item = (Pos, &Settings)> + Clone {
        let all = self.entities.iter().zip(&self.settings);
        all.filter(|(it, _)| it.is(PendingEntity::LIVING))
            .map(|(it, settings)| (it.pos(), settings))
    }

    #[inline]
    pub(crate) fn changed(&self) -> impl Iterator<Item = Handle> {
        self.changed.iter().map(|&index| self.handle_at(index as usize))
    }

    #[inline]
    pub(crate) fn moved(&self) -> &[u64] {
        &self.moved
    }

    pub(crate) fn insert(
        &mut self,
        id: u64,
        pos: Pos,
        settings: Settings,
    ) -> Result<Handle, InterestError> {
        let is_full = self.len() >= MAX_ENTITIES;
        let Entry::Vacant(vacancy) = self.by_id.entry(id) else {
            return Err(InterestError::DuplicateId(id));
        };
        let can_grow = self.entities.len() < INDEXES;
        if is_full || (!can_grow && self.free.is_empty()) {
            return Err(InterestError::TooManyEntities);
        }
        let reused = (self.free.len() > RESTING || !can_grow).then(|| self.free.pop_front());
        let index = reused.flatten().map_or(self.entities.len(), |index| index as usize);
        if index == self.entities.len() {
            self.ids.push(id);
            self.settings.push(settings);
            self.entities.push(PendingEntity::default());
            self.moved.resize(index / 64 + 1, 0);
        }
        (self.ids[index], self.settings[index]) = (id, settings);
        let handle = *vacancy.insert(Handle::new(index, self.entities[index].generation));
        self.mark(handle, PendingEntity::LIVING | PendingEntity::NEW);
        self.move_to(handle, pos);
        Ok(handle)
    }

    fn mark(&mut self, handle: Handle, marks: u8) -> &mut PendingEntity {
        let entity = &mut self.entities[handle.index()];
        if !entity.is(PendingEntity::CHANGED) {
            self.changed.push(handle.index() as u32);
        }
        entity.marks |= PendingEntity::CHANGED | marks;
        entity
    }

    /// Has the next update look at where the entity stands.
    #[inline(always)]
    pub(crate) fn touch(&mut self, handle: Handle) {
        self.moved[handle.index() / 64] |= 1 << (handle.index() % 64);
    }

    #[inline(always)]
    pub(crate) fn move_to(&mut self, handle: Handle, pos: Pos) {
        self.entities[handle.index()].replace_pos(pos);
        self.touch(handle);
    }

    /// The entities, and the bits that must be set for those who are moved.
    pub(super) fn places_mut(&mut self) -> (&mut [PendingEntity], &mut [u64]) {
        (&mut self.entities, &mut self.moved)
    }

    pub(crate) fn set(&mut self, handle: Handle, settings: Settings) {
        let old = std::mem::replace(&mut self.settings[handle.index()], settings);
        let relingered = if old.linger == settings.linger { 0 } else { PendingEntity::RELINGERED };
        self.mark(handle, PendingEntity::SET | relingered);
    }

    pub(crate) fn pin(&mut self, watcher: Handle, target: Handle, pin: Option<Pin>) {
        self.mark(watcher, PendingEntity::SET);
        self.pins.push((watcher, target, pin));
    }

    /// The last pin of each pair of the living, in order of watcher and target.
    pub(crate) fn last_pins(&self) -> Vec<PinChange> {
        let lives = |handle| self.living(Name::Handle(handle)).is_ok();
        let mut pins =
            Vec::from_iter(self.pins.iter().rev().copied().filter(|it| lives(it.0) && lives(it.1)));
        pins.sort_by_key(|pin| (pin.0.to_bits(), pin.1.to_bits()));
        pins.dedup_by_key(|pin| (pin.0, pin.1));
        pins
    }

    /// Every index that has been given out, as its latest handle.
    pub(crate) fn all_handles(&self) -> impl Iterator<Item = Handle> {
        (1..self.entities.len()).map(|index| self.handle_at(index))
    }

    pub(crate) fn remove(&mut self, handle: Handle) {
        let id = self.ids[handle.index()];
        self.by_id.remove(&id);
        let entity = self.mark(handle, 0);
        let is_new = entity.is(PendingEntity::NEW);
        entity.marks = PendingEntity::CHANGED;
        if is_new {
            self.release(handle.index() as u32);
        } else {
            self.departing.insert(id, handle);
        }
    }

    fn release(&mut self, index: u32) {
        let generation = &mut self.entities[index as usize].generation;
        *generation = (*generation + 1) % GENERATIONS;
        self.free.push_back(index);
    }

    /// Forgets the changes, which an update has taken up. It removed `removed`.
    pub(crate) fn commit(&mut self, removed: &[Handle]) {
        for index in self.changed.drain(..) {
            self.entities[index as usize].marks &= PendingEntity::LIVING;
        }
        self.moved.fill(0);
        self.pins = Vec::new();
        self.departing.clear();
        while let Some(index) = self.departed.pop() {
            self.release(index);
        }
        self.departed.extend(removed.iter().map(|handle| handle.index() as u32));
    }
}
