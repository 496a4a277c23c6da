//! The world as the frames read so far leave it. Each frame is checked against its hash.

use rayon::prelude::*;

use super::derived::DerivedSets;
use super::slots::SlotTable;
use super::stored::StoredSets;
use crate::interest::{Interest, digest};
use crate::map::Map;
use crate::record::counts::Counts;
use crate::record::fault::{Fault, require};
use crate::record::format::lists::Lists;
use crate::record::format::{Delta, FileSlot, Header, Keyframe, ListPart, Occupant, Tick};
use crate::record::frame::{Entity, EntitySource, Frame, List, ListSource};
use crate::record::map_changes::apply;

/// These sight rules let a remembered entity leave a set too early, where nothing moved.
pub(super) const FLAWED_SIGHT_RULES: u32 = 1;

/// How to read a file's frames.
#[derive(Clone, Copy)]
pub(super) struct ReadOptions {
    /// Whether sets come from the visibility pass, not from the file.
    pub(super) derives: bool,
    /// Whether a frame that contradicts its own hash counts as damage.
    pub(super) checks_hashes: bool,
}

enum SetKeeper {
    Stored(StoredSets),
    Derived(Box<DerivedSets>),
}

pub(super) struct TickState {
    /// As it was recorded.
    pub(super) tick: Tick,
    totals: Counts,
    pub(super) correction: Option<Correction>,
    follows_gap: bool,
    map: Map,
    table: SlotTable,
    keeper: SetKeeper,
    /// The enters and leaves in the file; `None` where the pass gives them.
    changes: Option<Lists<2>>,
}

/// The figures of the right sets, from the first tick on which the recorded ones were wrong.
#[derive(Clone, Copy)]
pub(super) struct Correction {
    pub(super) since: u64,
    hash: u64,
    counts: Counts,
    totals: Counts,
}

/// A frame's entities by the slots that they keep while they live.
#[cfg(feature = "cli")]
pub(crate) struct Slots<'a> {
    pub(crate) occupants: &'a [Option<Occupant>],
    pub(crate) tick: &'a Tick,
}

const INCOMPLETE: Fault = Fault::Bad("a frame lacks its sets");

impl TickState {
    /// `before` is the state of the tick just before, if that was read.
    pub(super) fn from_keyframe(
        before: Option<Self>,
        mut keyframe: Keyframe,
        tail: &mut &[u8],
        header: &Header,
        options: ReadOptions,
    ) -> Result<Self, Fault> {
        let mut map = header.map.clone();
        apply(&mut map, &keyframe.terrain)?;
        let table = SlotTable::new(&mut keyframe, &map)?;
        let Keyframe { tick, totals, follows_gap, .. } = keyframe;
        let changes = lists::<2>(&tick.changes, tick.slots, tail)?;
        let sets = lists::<1>(&keyframe.sets, tick.slots, tail)?;
        let mut changes = changes.or_else(|| sets.as_ref().map(Lists::all_entered));
        let stored = || sets.as_ref().zip(changes.as_ref()).ok_or(INCOMPLETE);
        let correction = before.as_ref().and_then(|state| state.correction);
        let keeper = match before.map(|state| state.keeper) {
            None if options.derives => {
                let world = (map.clone(), header.pair_limit);
                let derived = DerivedSets::new(world, &table, sets.as_ref(), &keyframe.lingering)?;
                SetKeeper::Derived(Box::new(derived))
            }
            Some(SetKeeper::Derived(mut derived)) => {
                derived.follow(&table, &tick)?;
                changes = None;
                SetKeeper::Derived(derived)
            }
            None => {
                let (sets, changes) = stored()?;
                SetKeeper::Stored(StoredSets::new(&table, sets, changes)?)
            }
            Some(SetKeeper::Stored(mut known)) => {
                let (sets, changes) = stored()?;
                known.follow(&table, changes)?;
                known.confirm(&table, sets)?;
                SetKeeper::Stored(known)
            }
        };
        let mut state = Self { tick, totals, correction, follows_gap, map, table, keeper, changes };
        state.check(keyframe.previous_hash, header, options)?;
        Ok(state)
    }

    pub(super) fn follow(
        &mut self,
        mut delta: Delta,
        tail: &mut &[u8],
        header: &Header,
        options: ReadOptions,
    ) -> Result<(), Fault> {
        self.table.follow(&mut delta, &self.map)?;
        apply(&mut self.map, &delta.tick.edits)?;
        let changes = lists::<2>(&delta.tick.changes, delta.tick.slots, tail)?;
        let previous_hash = std::mem::replace(&mut self.tick, delta.tick).hash;
        (self.totals, self.follows_gap) = (self.totals.plus(self.tick.counts), false);
        self.changes = match &mut self.keeper {
            SetKeeper::Stored(sets) => {
                sets.follow(&self.table, changes.as_ref().ok_or(INCOMPLETE)?)?;
                changes
            }
            SetKeeper::Derived(derived) => {
                derived.follow(&self.table, &self.tick)?;
                None
            }
        };
        self.check(previous_hash, header, options)
    }

    /// Holds the sets against the recorded hash and counts. Where flawed rules can explain a
    /// mismatch, it is a correction and not damage.
    fn check(
        &mut self,
        previous_hash: u64,
        header: &Header,
        options: ReadOptions,
    ) -> Result<(), Fault> {
        let may_correct = header.sight_rules == FLAWED_SIGHT_RULES
            && matches!(&self.keeper, SetKeeper::Derived(derived) if derived.has_remembered);
        if !options.checks_hashes && !may_correct {
            return Ok(());
        }
        let [digest, sets @ ..] = match (&self.changes, &self.keeper) {
            (Some(changes), SetKeeper::Stored(sets)) => {
                self.sums(changes, |slot| sets.of(slot).len())
            }
            (Some(changes), SetKeeper::Derived(derived)) => {
                let [digest, _, enters, leaves] = self.sums(changes, |_| 0);
                [digest, derived.interest.totals().pairs, enters, leaves]
            }
            (None, _) => {
                let interest = self.interest().ok_or(INCOMPLETE)?;
                let [pairs, enters, leaves] = Counts::of_update(interest).sets();
                [interest.digest(), pairs, enters, leaves]
            }
        };
        let Tick { number, hash, counts, .. } = self.tick;
        let verdict =
            require(hash == digest::chain(previous_hash, number, digest), "a tick's hash is wrong")
                .and(require(counts.sets() == sets, "a tick's counts are wrong"));
        let (since, hash, totals) = match self.correction {
            Some(Correction { since, hash, totals, .. }) => (since, hash, totals),
            None if may_correct && verdict.is_err() => {
                (number, previous_hash, self.totals.minus(counts))
            }
            None => return verdict,
        };
        let (hash, counts) = (digest::chain(hash, number, digest), counts.with_sets(sets));
        self.correction = Some(Correction { since, hash, counts, totals: totals.plus(counts) });
        Ok(())
    }

    /// The digest, pairs, enters and leaves of what was read.
    fn sums(&self, changes: &Lists<2>, size: impl Fn(usize) -> usize + Sync) -> [u64; 4] {
        let SlotTable { occupants, ids, .. } = &self.table;
        let id = |slot: &FileSlot| ids[slot.index()];
        let living = occupants.par_iter().enumerate().with_min_len(1024);
        let terms = living.filter_map(|(slot, occupant)| {
            let (position, [entered, left]) = (occupant.as_ref()?.position, changes.of(slot));
            let digest =
                digest::entity(ids[slot], position, entered.iter().map(id), left.iter().map(id));
            Some([digest, size(slot) as u64, entered.len() as u64, left.len() as u64])
        });
        terms.reduce(|| [0; 4], |a, b| std::array::from_fn(|at| a[at].wrapping_add(b[at])))
    }

    /// The pass that derived this tick's sets, if one did.
    pub(super) fn interest(&self) -> Option<&Interest> {
        match &self.keeper {
            SetKeeper::Stored(_) => None,
            SetKeeper::Derived(derived) => Some(&derived.interest),
        }
    }

    pub(super) fn frame(&self) -> Frame<'_> {
        let Tick { number, edits, shots, broadcasts, failures, .. } = &self.tick;
        let recorded = (self.tick.hash, self.tick.counts, self.totals);
        let (hash, counts, totals) =
            self.correction.map_or(recorded, |it| (it.hash, it.counts, it.totals));
        Frame {
            tick: *number,
            hash,
            follows_gap: self.follows_gap,
            counts,
            totals,
            map: &self.map,
            edits,
            shots,
            broadcasts,
            failures,
            world: self,
        }
    }

    #[cfg(feature = "cli")]
    pub(super) fn slots(&self) -> Slots<'_> {
        Slots { occupants: &self.table.occupants, tick: &self.tick }
    }

    fn in_slot(&self, slot: usize) -> Option<Entity<'_>> {
        let &Occupant { id, ref name, position, settings } = self.table.occupants[slot].as_ref()?;
        Some(Entity { id, name, position, settings, sets: self })
    }

    /// A list that came from the file. Any other comes from the pass.
    fn stored(&self, id: u64, list: List) -> Option<&[FileSlot]> {
        let slot = self.table.slots.get(&id)?.index();
        match (list, &self.keeper) {
            (List::Sees, SetKeeper::Stored(sets)) => Some(sets.of(slot)),
            (List::Sees, SetKeeper::Derived(_)) => None,
            (List::Entered, _) => Some(self.changes.as_ref()?.of(slot)[0]),
            (List::Left, _) => Some(self.changes.as_ref()?.of(slot)[1]),
        }
    }
}

fn lists<const N: usize>(
    parts: &Option<Vec<ListPart>>,
    slots: u32,
    tail: &mut &[u8],
) -> Result<Option<Lists<N>>, Fault> {
    parts.as_ref().map(|parts| Lists::unpack(parts, slots, tail)).transpose()
}

impl EntitySource for TickState {
    fn population(&self) -> usize {
        self.table.slots.len()
    }

    fn entities(&self) -> Vec<Entity<'_>> {
        (0..self.table.ids.len()).filter_map(|slot| self.in_slot(slot)).collect()
    }

    fn entity(&self, id: u64) -> Option<Entity<'_>> {
        self.in_slot(self.table.slots.get(&id)?.index())
    }

    #[cfg(feature = "sim")]
    fn pins(&self) -> Vec<(u64, u64, crate::Pin)> {
        self.table.pins()
    }
}

impl ListSource for TickState {
    fn append(&self, id: u64, list: List, ids: &mut Vec<u64>) {
        if let Some(slots) = self.stored(id, list) {
            ids.extend(slots.iter().map(|&slot| self.table.ids[slot.index()]));
        } else if let Some(interest) = self.interest() {
            interest.append(id, list, ids);
        }
    }

    fn sizes(&self, id: u64) -> [usize; 3] {
        let derived = self.interest().map_or([0; 3], |interest| interest.sizes(id));
        [List::Sees, List::Entered, List::Left]
            .map(|list| self.stored(id, list).map_or(derived[list as usize], <[FileSlot]>::len))
    }
}
