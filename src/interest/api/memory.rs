//! What recordings need beyond the public API: the whole state, and a way to take it up again.

use rustc_hash::FxHashMap;

use super::changes::install;
use super::{Interest, Members};
use crate::bits::bits_in;
use crate::interest::pass::StoredSet;
use crate::interest::pending::PendingEntity;
use crate::interest::spatial::PackedEntity;
use crate::interest::{Handle, InterestError, Pin, Settings};
use crate::map::{Edit, Pos};

/// What `keep_range` and `linger` carry from one update to the next for one entity.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Memory {
    pub(crate) id: u64,
    /// Ascending.
    pub(crate) sees: Vec<u64>,
    /// Ascending ids, each with the number of updates for which it may yet stay.
    pub(crate) lingering: Vec<(u64, u32)>,
}

impl Interest {
    pub(crate) fn pair_limit(&self) -> u64 {
        self.pair_limit
    }

    /// The map edits that the last update took up.
    pub(crate) fn edits(&self) -> &[Edit] {
        &self.edits
    }

    /// Those whose settings differ between the last two updates.
    pub(crate) fn resettled(&self) -> Members<'_> {
        Members::new(self, StoredSet::list(&self.world.changes.resettled))
    }

    /// Those whose lingers the last update ended because their `linger` had been changed, even
    /// if it was changed back.
    pub(crate) fn relingered(&self) -> Members<'_> {
        Members::new(self, StoredSet::list(&self.world.changes.relingered))
    }

    /// Whether anything differs from what the last update saw.
    pub(crate) fn has_pending(&self) -> bool {
        let settled = &self.world.settled;
        let differs = |handle: Handle| {
            let (index, entity) = (handle.index(), self.pending.entity(handle));
            let packed = settled.entities.get(index).filter(|it| it.is(PackedEntity::LIVING));
            let before = packed.map(|it| (it.pos(), settled.settings[index]));
            let now = (entity.pos(), self.pending.settings[index]);
            entity.is(PendingEntity::RELINGERED)
                || before != entity.is(PendingEntity::LIVING).then_some(now)
        };
        let moved = bits_in(self.pending.moved()).map(|index| self.pending.handle_at(index));
        let is_new = |&(watcher, target, pin): &_| settled.ties.pin(watcher, target) != pin;
        !self.pending_edits.is_empty()
            || self.pending.last_pins().iter().any(is_new)
            || self.pending.changed().chain(moved).any(differs)
    }

    /// The pins of the last update, by the ids of watcher and target, ascending.
    pub(crate) fn pins(&self) -> Vec<(u64, u64, Pin)> {
        let (ties, ids) = (&self.world.settled.ties, &self.pending.ids);
        let watchers = self.entities().take(if ties.pin_count() == 0 { 0 } else { usize::MAX });
        let own = |(watcher, id, ..): (Handle, u64, Pos, Settings)| {
            ties.pins_of(watcher).iter().map(move |&(target, pin)| (id, ids[target.index()], pin))
        };
        let mut pins = Vec::from_iter(watchers.flat_map(own));
        pins.sort_unstable_by_key(|pin| (pin.0, pin.1));
        pins
    }

    /// The pins that the last update set, replaced or cleared, in the same order. Those that went
    /// with a removed entity are not among them.
    pub(crate) fn changed_pins(&self) -> Vec<(u64, u64, Option<Pin>)> {
        let id = |handle: Handle| self.pending.ids[handle.index()];
        let mut pins =
            Vec::from_iter(self.world.changes.pins.iter().map(|it| (id(it.0), id(it.1), it.2)));
        pins.sort_unstable_by_key(|pin| (pin.0, pin.1));
        pins
    }

    pub(crate) fn needs_memories(&self) -> bool {
        self.has_memory
    }

    /// The most bytes that [`Interest::memories`] may take, if it would take more.
    #[cfg(feature = "sim")]
    pub(crate) fn memories_past_limit(&self) -> Option<u64> {
        let (sums, limit) = (
            self.world.sums,
            self.pair_limit.max(super::limits::DEFAULT_PAIR_LIMIT).saturating_mul(4),
        );
        let bytes =
            sums.pairs * size_of::<u64>() as u64 + sums.lingering * size_of::<(u64, u32)>() as u64;
        (self.has_memory && bytes > limit).then_some(limit)
    }

    /// One for each entity of the last update, by ascending id.
    pub(crate) fn memories(&self) -> Vec<Memory> {
        let memory = |(handle, id, ..): (Handle, u64, Pos, Settings)| {
            let sets = self.world.sets_of(handle);
            let mut sees: Vec<u64> = Members::new(self, sets.sees()).collect();
            let by_id = |(other, ticks): (Handle, u32)| (self.pending.ids[other.index()], ticks);
            let mut lingering: Vec<(u64, u32)> = sets.lingering().map(by_id).collect();
            sees.sort_unstable();
            lingering.sort_unstable();
            Memory { id, sees, lingering }
        };
        let mut all: Vec<Memory> = self.entities().map(memory).collect();
        all.sort_unstable_by_key(|memory| memory.id);
        all
    }

    /// Updates, and then puts the sets of `memories` in place of those that came out.
    pub(crate) fn restore(&mut self, memories: &[Memory]) -> Result<(), InterestError> {
        self.update()?;
        if memories.is_empty() {
            return Ok(());
        }
        let mut pasts = FxHashMap::default();
        for memory in memories {
            let watcher = self.handle_at_last_update(memory.id)?;
            let own = &self.world.settled.settings[watcher.index()];
            let (mut sees, mut lingering) = (Vec::new(), Vec::new());
            for &id in &memory.sees {
                sees.push(self.handle_at_last_update(id)?);
            }
            for &(id, ticks) in &memory.lingering {
                lingering.push((self.handle_at_last_update(id)?, ticks.min(own.linger)));
            }
            // A file may hold anything, and the pass relies on these.
            sees.retain(|&other| other != watcher && own.range > 0);
            sees.sort_unstable_by_key(|other| other.to_bits());
            sees.dedup();
            lingering.retain(|&(other, ticks)| other != watcher && ticks > 0);
            lingering.sort_unstable_by_key(|&(other, ticks)| (other.to_bits(), ticks));
            lingering.dedup_by_key(|stay| stay.0);
            pasts.insert(watcher, (sees, lingering));
        }
        let handles: Vec<Handle> = self.entities().map(|entity| entity.0).collect();
        let Self { world, pending, map, tuning, pool, .. } = self;
        world.begin(pending.ids.len(), map, &[]);
        for handle in handles {
            let lingers = pasts.get(&handle).is_some_and(|past| !past.1.is_empty());
            world.rehouse(handle, true, lingers);
        }
        install(pool.as_deref(), || {
            world.pack(tuning.level, |handle, parcel| {
                let Some((sees, lingering)) = pasts.get(&handle) else { return false };
                parcel.sees.extend(sees);
                parcel.lingering.extend(lingering);
                true
            });
            world.run(&pending.ids, *tuning, None, true)
        });
        self.is_symmetric = false;
        Ok(())
    }
}
