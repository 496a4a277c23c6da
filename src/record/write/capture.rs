//! Turns the results of an update into a keyframe or a delta. This is all the work that recording
//! adds to the tick's own thread.

use std::sync::Arc;

use rayon::prelude::*;

use crate::interest::{Handle, Interest, Members, Settings, View};
use crate::map::Pos;
use crate::record::counts::Counts;
use crate::record::events::{Broadcast, Failure, Shot};
use crate::record::format::lists::ListPacker;
use crate::record::format::{self, Delta, FileSlot, Keyframe, ListPart, Occupant, Tick};

/// All that there is to record of one tick.
pub(crate) struct TickResults<'a> {
    pub tick: u64,
    pub interest: &'a Interest,
    pub previous_hash: u64,
    pub hash: u64,
    pub totals: Counts,
    pub shots: &'a [Shot],
    pub broadcasts: &'a [Broadcast],
    pub failures: &'a [Failure],
    pub name: &'a mut WriteName<'a>,
}

/// Writes an entity's name into an empty string.
pub(crate) type WriteName<'a> = dyn FnMut(Handle, u64, &mut String) + 'a;

/// The packed slots of a frame's lists, in the pieces that the threads made.
pub(super) type Tail = Vec<Vec<u8>>;

pub(super) struct Capture {
    compact: bool,
    /// Where each slot's entity stood in the last frame.
    positions: Vec<Pos>,
}

const NOWHERE: Pos = Pos::new(0, 0, 0);

impl Capture {
    pub(super) fn new(compact: bool) -> Self {
        Self { compact, positions: Vec::new() }
    }

    /// All of a keyframe but what the recorder and the writer add: its gap, snapshot and terrain.
    pub(super) fn keyframe(&mut self, results: &mut TickResults<'_>) -> (Keyframe, Tail) {
        let interest = results.interest;
        let mut living: Vec<_> = interest.entities().collect();
        living.sort_by_key(|&(handle, ..)| handle.index());
        let departed = by_slot(interest.removed().handles());
        let highest = living.last().map(|&(handle, ..)| handle).into_iter();
        let slots = highest.chain(departed.last().copied()).map(|handle| handle.index() + 1).max();
        let mut states = vec![format::EMPTY; slots.unwrap_or(0)];
        self.positions = vec![NOWHERE; states.len()];
        for &(handle, _, at, _) in &living {
            (states[handle.index()], self.positions[handle.index()]) = (format::LIVING, at);
        }
        departed.iter().for_each(|handle| states[handle.index()] = format::DEPARTED);

        let [pairs, enters, leaves] = Counts::of_update(interest).sets();
        let all_entered = enters == pairs && leaves == 0;
        let mut tail = Tail::new();
        let tick = self.tick(results, !all_entered, &mut tail);
        let has_history = interest.needs_memories();
        // The first update has no history, so a reader's first update gives the same sets.
        let stores_sets = !self.compact || has_history && interest.updates() > 1;
        let sets =
            stores_sets.then(|| pack_lists(interest, tick.slots, |view| [view.sees()], &mut tail));
        let lingers = living.iter().any(|(.., settings)| settings.linger() > 0);
        let memories = if stores_sets && lingers { interest.memories() } else { Vec::new() };
        let lingering = memories.into_iter().map(|memory| (memory.id, memory.lingering));
        let keyframe = Keyframe {
            tick,
            previous_hash: results.previous_hash,
            follows_gap: false,
            totals: results.totals,
            terrain: Vec::new(),
            states,
            living: occupants(living, results.name),
            departed: departed.iter().filter_map(|&handle| interest.id(handle)).collect(),
            sets,
            lingering: lingering.filter(|(_, lingering)| !lingering.is_empty()).collect(),
            pins: interest.pins(),
            snapshot: None,
        };
        (keyframe, tail)
    }

    /// The changes since the frame before, which must be that of the update before.
    pub(super) fn delta(&mut self, results: &mut TickResults<'_>) -> (Delta, Tail) {
        let interest = results.interest;
        let arrivals = by_slot(interest.inserted().handles()).into_iter().filter_map(|handle| {
            let (at, settings) = (interest.position(handle)?, interest.settings(handle)?);
            Some((handle, interest.id(handle)?, at, settings))
        });
        let arrivals: Vec<_> = arrivals.collect();
        for &(handle, _, at, _) in &arrivals {
            self.positions.resize(self.positions.len().max(handle.index() + 1), NOWHERE);
            self.positions[handle.index()] = at;
        }
        let mut codes = vec![format::STILL; self.positions.len().next_multiple_of(2)];
        let mut jumps = Vec::new();
        let positions = &mut self.positions[..];
        interest.entities().for_each(|(handle, _, to, _)| {
            let slot = handle.index();
            let from = std::mem::replace(&mut positions[slot], to);
            let (dx, dy) =
                (i32::from(to.x) - i32::from(from.x), i32::from(to.y) - i32::from(from.y));
            let (across, down) = ((dx + 1) as u32, (dy + 1) as u32);
            codes[slot] = if (across < 3) & (down < 3) & (to.layer == from.layer) {
                (3 * down + across) as u8
            } else {
                jumps.push((slot, (dx, dy, to.layer)));
                format::JUMP
            };
        });
        jumps.sort_unstable_by_key(|&(slot, _)| slot);
        arrivals.iter().for_each(|(handle, ..)| codes[handle.index()] = format::ARRIVAL);
        interest.removed().handles().for_each(|handle| codes[handle.index()] = format::DEPARTURE);
        let resettled = by_slot(interest.resettled().handles())
            .into_iter()
            .filter_map(|handle| Some((slot_of(handle), interest.settings(handle)?)));

        let mut tail = Tail::new();
        let delta = Delta {
            tick: self.tick(results, !self.compact, &mut tail),
            moves: codes.as_chunks().0.iter().map(|[low, high]| low | high << 4).collect(),
            jumps: jumps.into_iter().map(|(_, jump)| jump).collect(),
            arrivals: occupants(arrivals, results.name),
            resettled: resettled.collect(),
        };
        (delta, tail)
    }

    fn tick(&self, results: &TickResults<'_>, with_changes: bool, tail: &mut Tail) -> Tick {
        let (interest, slots) = (results.interest, self.positions.len() as u32);
        let relingered = by_slot(interest.relingered().handles());
        Tick {
            number: results.tick,
            hash: results.hash,
            counts: Counts::of_update(interest),
            edits: interest.edits().into(),
            shots: results.shots.into(),
            broadcasts: results.broadcasts.into(),
            failures: results.failures.into(),
            relingered: relingered.into_iter().map(slot_of).collect(),
            repinned: interest.changed_pins(),
            slots,
            changes: with_changes
                .then(|| pack_lists(interest, slots, |view| [view.entered(), view.left()], tail)),
        }
    }
}

fn by_slot(handles: impl Iterator<Item = Handle>) -> Vec<Handle> {
    let mut handles: Vec<Handle> = handles.collect();
    handles.sort_unstable_by_key(|handle| handle.index());
    handles
}

#[inline(always)]
fn slot_of(handle: Handle) -> FileSlot {
    FileSlot(handle.index() as u32)
}

fn occupants(
    entities: Vec<(Handle, u64, Pos, Settings)>,
    write_name: &mut WriteName<'_>,
) -> Vec<Occupant> {
    let (mut text, mut name) = (String::new(), Arc::<str>::default());
    let occupant = |(handle, id, position, settings)| {
        text.clear();
        write_name(handle, id, &mut text);
        // Neighbours mostly belong to one group, and then share its name.
        if *name != text {
            name = text.as_str().into();
        }
        Occupant { id, name: Arc::clone(&name), position, settings }
    };
    entities.into_iter().map(occupant).collect()
}

/// Packs `N` lists for each watcher on all threads, and appends their slots to `tail`.
fn pack_lists<'a, const N: usize>(
    interest: &'a Interest,
    slots: u32,
    lists: impl Fn(&View<'a>) -> [Members<'a>; N] + Sync,
    tail: &mut Tail,
) -> Vec<ListPart> {
    let add = |mut packer: ListPacker, view: View<'a>| {
        packer.add(slot_of(view.handle()), lists(&view).map(|list| list.handles().map(slot_of)));
        packer
    };
    let (parts, packed): (_, Tail) = interest.install(|| {
        let packers = interest.par_views().fold(|| ListPacker::new(slots), add);
        packers.filter_map(ListPacker::finish).unzip()
    });
    tail.extend(packed);
    parts
}
