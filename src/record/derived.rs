//! The sets of a compact recording, worked out again by the visibility pass.

use rustc_hash::FxHashMap;

use super::error::{Fault, require};
use super::lists::Lists;
use super::roster::{Resident, Roster};
use crate::interest::{Handle, Interest, InterestError, Memory};
use crate::map::{Edit, Map};

impl From<InterestError> for Fault {
    fn from(_: InterestError) -> Self {
        Self::Bad("the sets cannot be derived from it")
    }
}

pub(super) struct DerivedSets {
    pub(super) interest: Interest,
    handles: Vec<Option<Handle>>,
}

impl DerivedSets {
    /// The sets of a keyframe. Those that it stores matter only where policies give them a past.
    pub(super) fn new(
        (map, pair_limit): (Map, u64),
        roster: &Roster,
        sets: Option<&Lists<1>>,
        lingering: &[(u64, Vec<(u64, u32)>)],
    ) -> Result<Self, Fault> {
        let interest = Interest::new(map).with_pair_limit(pair_limit);
        let mut derived = Self { interest, handles: Vec::new() };
        derived.take_in(roster)?;
        match sets {
            Some(sets) => derived.interest.restore(&memories(roster, sets, lingering)?)?,
            None => derived.interest.update()?,
        }
        Ok(derived)
    }

    pub(super) fn follow(
        &mut self,
        roster: &Roster,
        edits: &[Edit],
        relingered: &[u32],
    ) -> Result<(), Fault> {
        edits.iter().try_for_each(|&edit| self.interest.edit(edit))?;
        self.take_in(roster)?;
        relingered.iter().try_for_each(|&slot| self.end_lingers(slot))?;
        Ok(self.interest.update()?)
    }

    /// Any change of `linger` ends a watcher's lingers, also one that is taken back at once.
    fn end_lingers(&mut self, slot: u32) -> Result<(), InterestError> {
        let handle = self.handles.get(slot as usize).copied().flatten();
        let known = handle.and_then(|handle| Some((handle, self.interest.settings(handle)?)));
        let (handle, settings) = known.ok_or(InterestError::StaleHandle)?;
        self.interest.set(handle, settings.with_linger(settings.linger() ^ 1))?;
        self.interest.set(handle, settings)
    }

    fn take_in(&mut self, roster: &Roster) -> Result<(), InterestError> {
        self.handles.resize(self.handles.len().max(roster.ids.len()), None);
        // Departures come first, as an id may depart from one slot and arrive in another.
        for (slot, handle) in self.handles.iter_mut().enumerate() {
            if let Some(handle) = handle.take_if(|_| !roster.is_living(slot)) {
                self.interest.remove(handle)?;
            }
        }
        let slots = roster.residents.iter().zip(&roster.ids).zip(&mut self.handles);
        for ((resident, &id), handle) in slots {
            let Some(&Resident { position, settings, .. }) = resident.as_ref() else { continue };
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
    roster: &Roster,
    sets: &Lists<1>,
    lingering: &[(u64, Vec<(u64, u32)>)],
) -> Result<Vec<Memory>, Fault> {
    let lingering: FxHashMap<u64, _> = lingering.iter().map(|(id, list)| (*id, list)).collect();
    let mut memories = Vec::new();
    for (&id, &slot) in &roster.slots {
        let [members] = sets.of(slot as usize);
        let mut sees: Vec<u64> = members.iter().map(|&slot| roster.ids[slot as usize]).collect();
        sees.sort_unstable();
        let sound =
            members.iter().all(|&member| member != slot && roster.is_living(member as usize));
        require(sound && sees.is_sorted_by(u64::lt), "a set holds someone whom it cannot")?;
        let lingering = lingering.get(&id).map_or_else(Vec::new, |&list| list.clone());
        memories.push(Memory { id, sees, lingering });
    }
    memories.sort_unstable_by_key(|memory| memory.id);
    Ok(memories)
}
