//! What recordings need beyond the public API: the whole state, and a way to take it up again.

use rustc_hash::FxHashMap;

use super::piece::Piece;
use super::roster::Entrant;
use super::spot::Spot;
use super::{Handle, Interest, InterestError, Members, Settings, install};
use crate::bits::bits_in;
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

    /// Runs `work` on the pool that updates use.
    pub(crate) fn install<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        install(self.pool.as_deref(), work)
    }

    pub(crate) fn updates(&self) -> u64 {
        self.world.updates
    }

    /// The map edits that the last update took up.
    pub(crate) fn edits(&self) -> &[Edit] {
        &self.edits
    }

    /// Those whose settings differ between the last two updates.
    pub(crate) fn resettled(&self) -> Members<'_> {
        Members::new(self, Piece::list(&self.world.changes.resettled))
    }

    /// Those whose lingers the last update ended because their `linger` had been changed, even
    /// if it was changed back.
    pub(crate) fn relingered(&self) -> Members<'_> {
        Members::new(self, Piece::list(&self.world.changes.relingered))
    }

    /// Whether anything differs from what the last update saw.
    pub(crate) fn has_pending(&self) -> bool {
        let scene = &self.world.scene;
        let differs = |handle: Handle| {
            let (index, entrant) = (handle.index(), self.roster.entrant(handle));
            let spot = scene.spots.get(index).filter(|spot| spot.is(Spot::LIVING));
            let before = spot.map(|spot| (spot.pos(), scene.settings[index]));
            let now = (entrant.pos(), self.roster.settings[index]);
            entrant.is(Entrant::RELINGERED) || before != entrant.is(Entrant::LIVING).then_some(now)
        };
        let moved = bits_in(self.roster.moved()).map(|index| self.roster.handle_at(index));
        !self.pending_edits.is_empty() || self.roster.changed().chain(moved).any(differs)
    }

    /// The entities of the last update.
    pub(crate) fn entities(&self) -> impl Iterator<Item = (Handle, u64, Pos, Settings)> {
        let scene = &self.world.scene;
        let living = scene.spots.iter().enumerate().filter(|(_, spot)| spot.is(Spot::LIVING));
        living.map(|(index, spot)| {
            (
                self.roster.handle_at(index),
                self.roster.ids[index],
                spot.pos(),
                scene.settings[index],
            )
        })
    }

    pub(crate) fn needs_memories(&self) -> bool {
        self.has_memory
    }

    /// One for each entity of the last update, by ascending id.
    pub(crate) fn memories(&self) -> Vec<Memory> {
        let mut stays = Vec::new();
        let memory = |(handle, id, ..): (Handle, u64, Pos, Settings)| {
            let sets = self.world.sets_of(handle);
            let mut sees: Vec<u64> = Members::new(self, sets.sees()).collect();
            sets.append_lingering(&mut stays);
            let by_id = |(raw, ticks)| (self.roster.ids[Handle(raw).index()], ticks);
            let mut lingering: Vec<(u64, u32)> = stays.drain(..).map(by_id).collect();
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
            let watcher = self.settled(memory.id)?;
            let own = &self.world.scene.settings[watcher.index()];
            let (mut sees, mut lingering) = (Vec::new(), Vec::new());
            for &id in &memory.sees {
                sees.push(self.settled(id)?.0);
            }
            for &(id, ticks) in &memory.lingering {
                lingering.push((self.settled(id)?.0, ticks.min(own.linger)));
            }
            // A file may hold anything, and the pass relies on these.
            sees.retain(|&raw| raw != watcher.0 && own.range > 0);
            sees.sort_unstable();
            sees.dedup();
            lingering.retain(|&(raw, ticks)| raw != watcher.0 && ticks > 0);
            lingering.sort_unstable();
            lingering.dedup_by_key(|stay| stay.0);
            pasts.insert(watcher, (sees, lingering));
        }
        let handles: Vec<Handle> = self.entities().map(|entity| entity.0).collect();
        let Self { world, roster, map, tuning, pool, .. } = self;
        world.begin(roster.ids.len(), map, &[]);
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
            world.run(&roster.ids, *tuning, None, true)
        });
        self.is_symmetric = false;
        Ok(())
    }
}
