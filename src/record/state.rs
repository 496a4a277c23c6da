//! The world as the frames read so far leave it. Each frame is checked against its hash.

use rayon::prelude::*;

use super::derived::DerivedSets;
use super::error::{Fault, require};
use super::frame::{List, Sets, World};
use super::lists::Lists;
use super::roster::Roster;
use super::stored::StoredSets;
use super::wire::{self, Delta, Keyframe};
use super::{Broadcast, Counts, Entity, Failure, Frame, Shot, terrain, translate};
use crate::interest::{Interest, digest};
use crate::map::{Edit, Map};

/// How to read a file's frames.
pub(super) struct Context {
    /// The header's map.
    pub(super) base: Map,
    pub(super) pair_limit: u64,
    /// Whether sets come from the visibility pass, not from the file.
    pub(super) derives: bool,
    /// Whether a frame that contradicts its own hash counts as damage.
    pub(super) checks_hashes: bool,
}

enum Keeper {
    Stored(StoredSets),
    Derived(Box<DerivedSets>),
}

pub(super) struct State {
    pub(super) now: Now,
    pub(super) follows_gap: bool,
    map: Map,
    roster: Roster,
    keeper: Keeper,
    /// The enters and leaves in the file; `None` where the pass gives them.
    changes: Option<Lists<2>>,
}

/// What belongs to one tick alone.
pub(super) struct Now {
    pub(super) tick: u64,
    pub(super) hash: u64,
    counts: Counts,
    totals: Counts,
    edits: Vec<Edit>,
    shots: Vec<Shot>,
    broadcasts: Vec<Broadcast>,
    failures: Vec<Failure>,
    relingered: Vec<u32>,
}

impl Now {
    /// `totals` makes the sums from this tick's figures.
    fn new(tick: wire::Tick, totals: impl FnOnce(Counts) -> Counts) -> Result<Self, Fault> {
        let shots: Vec<_> = tick.shots.into_iter().map(translate::shot).collect();
        let broadcasts: Vec<_> = tick.broadcasts.into_iter().map(translate::broadcast).collect();
        let failures: Vec<_> = tick.failures.into_iter().map(translate::failure).collect();
        let counts =
            Counts::of_sets(tick.counts).with_events(tick.number, &shots, &broadcasts, &failures);
        let edits = tick.edits.iter().map(translate::edit).collect::<Result<_, _>>()?;
        let wire::Tick { number: tick, hash, relingered, .. } = tick;
        let totals = totals(counts);
        Ok(Self { tick, hash, counts, totals, edits, shots, broadcasts, failures, relingered })
    }
}

const INCOMPLETE: Fault = Fault::Bad("a frame lacks its sets");

impl State {
    /// `before` is the state of the tick just before, if that was read.
    pub(super) fn from_keyframe(
        before: Option<Self>,
        keyframe: Keyframe,
        tail: &mut &[u8],
        context: &Context,
    ) -> Result<Self, Fault> {
        let mut map = context.base.clone();
        terrain::apply(&mut map, &keyframe.terrain)?;
        let roster = Roster::new(&keyframe, &map)?;
        let changes = lists::<2>(&keyframe.tick.changes, keyframe.tick.slots, tail)?;
        let sets = lists::<1>(&keyframe.sets, keyframe.tick.slots, tail)?;
        let mut changes = changes.or_else(|| sets.as_ref().map(Lists::all_entered));
        let now = Now::new(keyframe.tick, |_| Counts(keyframe.totals))?;
        let stored = || sets.as_ref().zip(changes.as_ref()).ok_or(INCOMPLETE);
        let keeper = match before.map(|state| state.keeper) {
            None if context.derives => {
                let world = (map.clone(), context.pair_limit);
                let derived = DerivedSets::new(world, &roster, sets.as_ref(), &keyframe.lingering)?;
                Keeper::Derived(Box::new(derived))
            }
            Some(Keeper::Derived(mut derived)) => {
                derived.follow(&roster, &now.edits, &now.relingered)?;
                changes = None;
                Keeper::Derived(derived)
            }
            None => {
                let (sets, changes) = stored()?;
                Keeper::Stored(StoredSets::new(&roster, sets, changes)?)
            }
            Some(Keeper::Stored(mut known)) => {
                let (sets, changes) = stored()?;
                known.follow(&roster, changes)?;
                known.confirm(&roster, sets)?;
                Keeper::Stored(known)
            }
        };
        let state = Self { now, follows_gap: keyframe.follows_gap, map, roster, keeper, changes };
        state.check(keyframe.previous_hash, context)?;
        Ok(state)
    }

    pub(super) fn follow(
        &mut self,
        delta: Delta,
        tail: &mut &[u8],
        context: &Context,
    ) -> Result<(), Fault> {
        self.roster.follow(&delta, &self.map)?;
        terrain::apply(&mut self.map, &delta.tick.edits)?;
        let changes = lists::<2>(&delta.tick.changes, delta.tick.slots, tail)?;
        let (previous_hash, totals) = (self.now.hash, self.now.totals);
        self.now = Now::new(delta.tick, |counts| totals.plus(counts))?;
        self.follows_gap = false;
        self.changes = match &mut self.keeper {
            Keeper::Stored(sets) => {
                sets.follow(&self.roster, changes.as_ref().ok_or(INCOMPLETE)?)?;
                changes
            }
            Keeper::Derived(derived) => {
                derived.follow(&self.roster, &self.now.edits, &self.now.relingered)?;
                None
            }
        };
        self.check(previous_hash, context)
    }

    fn check(&self, previous_hash: u64, context: &Context) -> Result<(), Fault> {
        if !context.checks_hashes {
            return Ok(());
        }
        let [digest, pairs, enters, leaves] = match (&self.changes, &self.keeper) {
            (Some(changes), Keeper::Stored(sets)) => self.sums(changes, |slot| sets.of(slot).len()),
            (Some(changes), Keeper::Derived(derived)) => {
                let [digest, _, enters, leaves] = self.sums(changes, |_| 0);
                [digest, derived.interest.totals().pairs, enters, leaves]
            }
            (None, _) => {
                let interest = self.interest().ok_or(INCOMPLETE)?;
                let [pairs, enters, leaves] = Counts::of_update(interest).sets();
                [interest.digest(), pairs, enters, leaves]
            }
        };
        let Now { tick, hash, counts, .. } = self.now;
        require(hash == digest::chain(previous_hash, tick, digest), "a tick's hash is wrong")?;
        require(counts.sets() == [pairs, enters, leaves], "a tick's counts are wrong")
    }

    /// The digest, pairs, enters and leaves of what was read.
    fn sums(&self, changes: &Lists<2>, size: impl Fn(usize) -> usize + Sync) -> [u64; 4] {
        let Roster { residents, ids, .. } = &self.roster;
        let id = |&slot: &u32| ids[slot as usize];
        let living = residents.par_iter().enumerate().with_min_len(1024);
        let terms = living.filter_map(|(slot, resident)| {
            let (position, [entered, left]) = (resident.as_ref()?.position, changes.of(slot));
            let digest =
                digest::entity(ids[slot], position, entered.iter().map(id), left.iter().map(id));
            Some([digest, size(slot) as u64, entered.len() as u64, left.len() as u64])
        });
        terms.reduce(|| [0; 4], |a, b| std::array::from_fn(|at| a[at].wrapping_add(b[at])))
    }

    /// The pass that derived this tick's sets, if one did.
    pub(super) fn interest(&self) -> Option<&Interest> {
        match &self.keeper {
            Keeper::Stored(_) => None,
            Keeper::Derived(derived) => Some(&derived.interest),
        }
    }

    pub(super) fn frame(&self) -> Frame<'_> {
        let Now { tick, hash, counts, totals, .. } = self.now;
        let Now { edits, shots, broadcasts, failures, .. } = &self.now;
        let (map, follows_gap, world) = (&self.map, self.follows_gap, self);
        Frame {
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

    fn in_slot(&self, slot: usize) -> Option<Entity<'_>> {
        let resident = self.roster.residents[slot].as_ref()?;
        let (position, settings) = (resident.position, resident.settings);
        Some(Entity {
            id: self.roster.ids[slot],
            name: &resident.name,
            position,
            settings,
            sets: self,
        })
    }

    /// A list that came from the file. Any other comes from the pass.
    fn stored(&self, id: u64, list: List) -> Option<&[u32]> {
        let slot = *self.roster.slots.get(&id)? as usize;
        match (list, &self.keeper) {
            (List::Sees, Keeper::Stored(sets)) => Some(sets.of(slot)),
            (List::Sees, Keeper::Derived(_)) => None,
            (List::Entered, _) => Some(self.changes.as_ref()?.of(slot)[0]),
            (List::Left, _) => Some(self.changes.as_ref()?.of(slot)[1]),
        }
    }
}

fn lists<const N: usize>(
    parts: &Option<Vec<wire::Part>>,
    slots: u32,
    tail: &mut &[u8],
) -> Result<Option<Lists<N>>, Fault> {
    parts.as_ref().map(|parts| Lists::unpack(parts, slots, tail)).transpose()
}

impl World for State {
    fn population(&self) -> usize {
        self.roster.slots.len()
    }

    fn entities(&self) -> Vec<Entity<'_>> {
        (0..self.roster.ids.len()).filter_map(|slot| self.in_slot(slot)).collect()
    }

    fn entity(&self, id: u64) -> Option<Entity<'_>> {
        self.in_slot(*self.roster.slots.get(&id)? as usize)
    }
}

impl Sets for State {
    fn append(&self, id: u64, list: List, ids: &mut Vec<u64>) {
        if let Some(slots) = self.stored(id, list) {
            ids.extend(slots.iter().map(|&slot| self.roster.ids[slot as usize]));
        } else if let Some(interest) = self.interest() {
            interest.append(id, list, ids);
        }
    }

    fn sizes(&self, id: u64) -> [usize; 3] {
        let derived = self.interest().map_or([0; 3], |interest| interest.sizes(id));
        [List::Sees, List::Entered, List::Left]
            .map(|list| self.stored(id, list).map_or(derived[list as usize], <[u32]>::len))
    }
}
