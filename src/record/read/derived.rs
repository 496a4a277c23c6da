//! The sets of a compact recording, worked out again by the visibility pass.

use rustc_hash::FxHashMap;

use super::slots::SlotTable;
use crate::interest::{Handle, Interest, InterestError, Memory};
use crate::map::Map;
use crate::record::fault::{Fault, require};
use crate::record::format::lists::Lists;
use crate::record::format::{FileSlot, Occupant, Tick};

pub(super) struct DerivedSets {
    pub(super) interest: Interest,
    /// Whether a set has depended on the past, on this tick or an earlier one.
    pub(super) has_remembered: bool,
    handles: Vec<Option<Handle>>,
}

impl DerivedSets {
    /// The sets of a keyframe. Those that it stores matter only where policies give them a past.
    pub(super) fn new(
        (map, pair_limit): (Map, u64),
        table: &SlotTable,
        sets: Option<&Lists<1>>,
        lingering: &[(u64, Vec<(u64, u32)>)],
    ) -> Result<Self, Fault> {
        let interest = Interest::new(map).with_pair_limit(pair_limit);
        let mut derived = Self { interest, has_remembered: false, handles: Vec::new() };
        derived.take_in(table)?;
        for (watcher, target, pin) in table.pins() {
            derived.interest.pin(watcher, target, Some(pin))?;
        }
        match sets {
            Some(sets) => derived.interest.restore(&memories(table, sets, lingering)?)?,
            None => derived.interest.update()?,
        }
        derived.has_remembered = derived.interest.needs_memories();
        Ok(derived)
    }

    pub(super) fn follow(&mut self, table: &SlotTable, tick: &Tick) -> Result<(), Fault> {
        tick.edits.iter().try_for_each(|&edit| self.interest.edit(edit))?;
        self.take_in(table)?;
        tick.relingered.iter().try_for_each(|&slot| self.end_lingers(slot))?;
        for &(watcher, target, pin) in &tick.repinned {
            self.interest.pin(watcher, target, pin)?;
        }
        self.interest.update()?;
        self.has_remembered |= self.interest.needs_memories();
        Ok(())
    }

    /// Any change of `linger` ends a watcher's lingers, also one that is taken back at once.
    fn end_lingers(&mut self, slot: FileSlot) -> Result<(), InterestError> {
        let handle = self.handles.get(slot.index()).copied().flatten();
        let known = handle.and_then(|handle| Some((handle, self.interest.settings(handle)?)));
        let (handle, settings) = known.ok_or(InterestError::StaleHandle)?;
        self.interest.set(handle, settings.with_linger(settings.linger() ^ 1))?;
        self.interest.set(handle, settings)
    }

    fn take_in(&mut self, table: &SlotTable) -> Result<(), InterestError> {
        self.handles.resize(self.handles.len().max(table.ids.len()), None);
        // Departures come first, as an id may depart from one slot and arrive in another.
        for (slot, handle) in self.handles.iter_mut().enumerate() {
            if let Some(handle) = handle.take_if(|_| !table.is_living(slot)) {
                self.interest.remove(handle)?;
            }
        }
        for (occupant, handle) in table.occupants.iter().zip(&mut self.handles) {
            let Some(&Occupant { id, position, settings, .. }) = occupant.as_ref() else {
                continue;
            };
            let Some(handle) = *handle else {
                *handle = Some(self.interest.insert(id, position, settings)?);
                continue;
            };
            if self.interest.id(handle) != Some(id) {
                return Err(InterestError::UnknownId(id));
            }
            self.interest.move_to(handle, position)?;
            if self.interest.settings(handle) != Some(settings) {
                self.interest.set(handle, settings)?;
            }
        }
        Ok(())
    }
}

fn memories(
    table: &SlotTable,
    sets: &Lists<1>,
    lingering: &[(u64, Vec<(u64, u32)>)],
) -> Result<Vec<Memory>, Fault> {
    let lingering: FxHashMap<u64, _> = lingering.iter().map(|(id, list)| (*id, list)).collect();
    let mut memories = Vec::new();
    for (&id, &slot) in &table.slots {
        let [members] = sets.of(slot.index());
        let mut sees: Vec<u64> = members.iter().map(|&slot| table.ids[slot.index()]).collect();
        sees.sort_unstable();
        let sound = members.iter().all(|&member| member != slot && table.is_living(member.index()));
        require(sound && sees.is_sorted_by(u64::lt), "a set holds someone whom it cannot")?;
        let lingering = lingering.get(&id).map_or_else(Vec::new, |&list| list.clone());
        memories.push(Memory { id, sees, lingering });
    }
    memories.sort_unstable_by_key(|memory| memory.id);
    Ok(memories)
}
