//! One tick's changes to a population, and a pass of one's own that follows them.

use crate::{Edit, Handle, Interest, InterestError, Members, Pin, Pos, Settings};

/// What one tick changed. An entity keeps its slot, a small number, while it lives.
#[derive(Debug, Default)]
pub(crate) struct Changes {
    pub edits: Vec<Edit>,
    pub departures: Vec<u32>,
    pub arrivals: Vec<Arrival>,
    /// To be made in order.
    pub settings: Vec<(u32, Settings)>,
    /// By the ids of watcher and target.
    pub pins: Vec<(u64, u64, Option<Pin>)>,
    pub moves: Vec<(u32, Pos)>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Arrival {
    pub slot: u32,
    pub id: u64,
    pub group: usize,
    pub at: Pos,
    pub settings: Settings,
}

impl Changes {
    /// Those of the last update. They are in the order of ids, and so not in that of the calls
    /// that made them, which a recording does not keep.
    pub(super) fn of_update(interest: &Interest, group: impl Fn(Handle) -> Option<usize>) -> Self {
        let slot = |handle: Handle| handle.index() as u32;
        let by_id = |members: Members<'_>| {
            let mut handles = Vec::from_iter(members.handles());
            handles.sort_by_key(|&handle| interest.id(handle));
            handles.into_iter()
        };
        let arrival = |handle| {
            let (at, settings) = (interest.position(handle)?, interest.settings(handle)?);
            let (id, group) = (interest.id(handle)?, group(handle)?);
            Some(Arrival { slot: slot(handle), id, group, at, settings })
        };
        let with_settings = |handle| Some((slot(handle), interest.settings(handle)?));
        let moves = interest.moved().handles();
        let mut changes = Self {
            edits: interest.edits().into(),
            departures: by_id(interest.removed()).map(slot).collect(),
            arrivals: by_id(interest.inserted()).filter_map(arrival).collect(),
            settings: by_id(interest.resettled()).filter_map(with_settings).collect(),
            pins: interest.changed_pins(),
            moves: moves.filter_map(|it| Some((slot(it), interest.position(it)?))).collect(),
        };
        for (slot, settings) in by_id(interest.relingered()).filter_map(with_settings) {
            changes.end_lingers(slot, settings);
        }
        changes
    }

    /// Any change of `linger` does that, also one that is taken back at once.
    pub(super) fn end_lingers(&mut self, slot: u32, settings: Settings) {
        self.settings
            .extend([settings.with_linger(settings.linger() ^ 1), settings].map(|it| (slot, it)));
    }
}

type Adjust = Box<dyn Fn(usize, Settings) -> Settings + Send + Sync>;

/// The entities of another world, with settings of their own.
pub(crate) struct Replica {
    pub interest: Interest,
    /// From a group and an entity's settings there, to those here.
    adjust: Adjust,
    /// By slot.
    handles: Vec<Option<Handle>>,
    /// By the index of a handle.
    groups: Vec<u32>,
}

impl Replica {
    pub(crate) fn new(
        interest: Interest,
        adjust: impl Fn(usize, Settings) -> Settings + Send + Sync + 'static,
    ) -> Self {
        Self { interest, adjust: Box::new(adjust), handles: Vec::new(), groups: Vec::new() }
    }

    pub(crate) fn handle(&self, slot: u32) -> Result<Handle, InterestError> {
        self.handles.get(slot as usize).copied().flatten().ok_or(InterestError::StaleHandle)
    }

    pub(crate) fn group(&self, handle: Handle) -> usize {
        self.groups[handle.index()] as usize
    }

    /// Makes all the changes, and updates.
    pub(crate) fn follow(&mut self, changes: &Changes) -> Result<(), InterestError> {
        self.come_and_go(changes)?;
        self.alter(changes)?;
        self.travel(&changes.moves)?;
        self.interest.update()
    }

    pub(super) fn come_and_go(&mut self, changes: &Changes) -> Result<(), InterestError> {
        for &slot in &changes.departures {
            self.interest.remove(self.handle(slot)?)?;
        }
        for &Arrival { slot, id, group, at, settings } in &changes.arrivals {
            let handle = self.interest.insert(id, at, (self.adjust)(group, settings))?;
            put(&mut self.handles, slot as usize, Some(handle));
            put(&mut self.groups, handle.index(), group as u32);
        }
        Ok(())
    }

    /// Changes the map, the settings and the pins.
    pub(super) fn alter(&mut self, changes: &Changes) -> Result<(), InterestError> {
        changes.edits.iter().try_for_each(|&edit| self.interest.edit(edit))?;
        for &(slot, settings) in &changes.settings {
            let handle = self.handle(slot)?;
            self.interest.set(handle, (self.adjust)(self.group(handle), settings))?;
        }
        let mut pins = changes.pins.iter();
        pins.try_for_each(|&(watcher, target, pin)| self.interest.pin(watcher, target, pin))
    }

    pub(super) fn travel(&mut self, moves: &[(u32, Pos)]) -> Result<(), InterestError> {
        moves.iter().try_for_each(|&(slot, to)| self.interest.move_to(self.handle(slot)?, to))
    }
}

/// Lengthens the table as far as it must.
pub(crate) fn put<T: Clone + Default>(table: &mut Vec<T>, index: usize, value: T) {
    if table.len() <= index {
        table.resize(index + 1, T::default());
    }
    table[index] = value;
}
