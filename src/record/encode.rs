//! Turns the results of an update into a keyframe or a delta. This is all the work that recording
//! adds to the tick's own thread.

use rustc_hash::FxHashMap;

use super::wire::{self, Bytes, Cast, Delta, Keyframe, Text};
use super::{Broadcast, Counts, Failure, Shot, lists};
use crate::interest::{Handle, Interest, Settings};
use crate::map::Pos;

/// All that there is to record of one tick.
pub(crate) struct Moment<'a> {
    pub(crate) tick: u64,
    pub(crate) interest: &'a Interest,
    pub(crate) previous_hash: u64,
    pub(crate) hash: u64,
    pub(crate) totals: Counts,
    pub(crate) shots: &'a [Shot],
    pub(crate) broadcasts: &'a [Broadcast],
    pub(crate) failures: &'a [Failure],
    pub(crate) name: &'a mut Namer<'a>,
}

/// Writes an entity's name into an empty string.
pub(crate) type Namer<'a> = dyn FnMut(Handle, u64, &mut String) + 'a;

/// The packed slots of a frame's lists, in the pieces that the threads made.
pub(super) type Tail = Vec<Vec<u8>>;

/// An entity's slot in the file is the index of its handle.
pub(super) struct Encoder {
    compact: bool,
    /// Where each slot's entity stood in the last frame.
    positions: Vec<Pos>,
}

const NOWHERE: Pos = Pos::new(0, 0, 0);

impl Encoder {
    pub(super) fn new(compact: bool) -> Self {
        Self { compact, positions: Vec::new() }
    }

    /// All of a keyframe but what the recorder and the writer add: its gap, snapshot and terrain.
    pub(super) fn keyframe(&mut self, moment: &mut Moment<'_>) -> (Keyframe, Tail) {
        let interest = moment.interest;
        let mut living: Vec<_> = interest.entities().collect();
        living.sort_by_key(|&(handle, ..)| handle.index());
        let departed = by_slot(interest.removed().handles());
        let highest = living.last().map(|&(handle, ..)| handle).into_iter();
        let slots = highest.chain(departed.last().copied()).map(|handle| handle.index() + 1).max();
        let mut states = vec![wire::EMPTY; slots.unwrap_or(0)];
        self.positions = vec![NOWHERE; states.len()];
        for &(handle, _, at, _) in &living {
            (states[handle.index()], self.positions[handle.index()]) = (wire::LIVING, at);
        }
        departed.iter().for_each(|handle| states[handle.index()] = wire::DEPARTED);

        let [pairs, enters, leaves] = Counts::of_update(interest).sets();
        let all_entered = enters == pairs && leaves == 0;
        let mut tail = Tail::new();
        let tick = self.tick(moment, !all_entered, &mut tail);
        let has_history = interest.needs_memories();
        // The first update has no history, so a reader's first update gives the same sets.
        let stores_sets = !self.compact || has_history && interest.updates() > 1;
        let sets =
            stores_sets.then(|| lists::pack(interest, tick.slots, |view| [view.sees()], &mut tail));
        let lingers = living.iter().any(|(.., settings)| settings.linger() > 0);
        let memories = if stores_sets && lingers { interest.memories() } else { Vec::new() };
        let lingering = memories.into_iter().map(|memory| (memory.id, memory.lingering));
        let keyframe = Keyframe {
            tick,
            previous_hash: moment.previous_hash,
            follows_gap: false,
            totals: moment.totals.0,
            terrain: Vec::new(),
            states: Bytes(states),
            living: cast(living, moment.name),
            departed: departed.iter().filter_map(|&handle| interest.id(handle)).collect(),
            sets,
            lingering: lingering.filter(|(_, lingering)| !lingering.is_empty()).collect(),
            snapshot: None,
        };
        (keyframe, tail)
    }

    /// The changes since the frame before, which must be that of the update before.
    pub(super) fn delta(&mut self, moment: &mut Moment<'_>) -> (Delta, Tail) {
        let interest = moment.interest;
        let arrivals = by_slot(interest.inserted().handles()).into_iter().filter_map(|handle| {
            let (at, settings) = (interest.position(handle)?, interest.settings(handle)?);
            Some((handle, interest.id(handle)?, at, settings))
        });
        let arrivals: Vec<_> = arrivals.collect();
        for &(handle, _, at, _) in &arrivals {
            self.positions.resize(self.positions.len().max(handle.index() + 1), NOWHERE);
            self.positions[handle.index()] = at;
        }
        let mut codes = vec![wire::STILL; self.positions.len().next_multiple_of(2)];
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
                wire::JUMP
            };
        });
        jumps.sort_unstable_by_key(|&(slot, _)| slot);
        arrivals.iter().for_each(|(handle, ..)| codes[handle.index()] = wire::ARRIVAL);
        interest.removed().handles().for_each(|handle| codes[handle.index()] = wire::DEPARTURE);
        let resettled = by_slot(interest.resettled().handles())
            .into_iter()
            .filter_map(|handle| Some((handle.index() as u32, interest.settings(handle)?.into())));

        let mut tail = Tail::new();
        let delta = Delta {
            tick: self.tick(moment, !self.compact, &mut tail),
            moves: Bytes(codes.as_chunks().0.iter().map(|[low, high]| low | high << 4).collect()),
            jumps: jumps.into_iter().map(|(_, jump)| jump).collect(),
            arrivals: cast(arrivals, moment.name),
            resettled: resettled.collect(),
        };
        (delta, tail)
    }

    fn tick(&self, moment: &Moment<'_>, with_changes: bool, tail: &mut Tail) -> wire::Tick {
        let (interest, slots) = (moment.interest, self.positions.len() as u32);
        let failure =
            |failure: &Failure| (Text(failure.place.clone()), Text(failure.message.clone()));
        let relingered = by_slot(interest.relingered().handles());
        wire::Tick {
            number: moment.tick,
            hash: moment.hash,
            counts: Counts::of_update(interest).sets(),
            edits: interest.edits().iter().map(Into::into).collect(),
            shots: moment.shots.iter().map(Into::into).collect(),
            broadcasts: moment.broadcasts.iter().map(Into::into).collect(),
            failures: moment.failures.iter().map(failure).collect(),
            relingered: relingered.iter().map(|handle| handle.index() as u32).collect(),
            slots,
            changes: with_changes
                .then(|| lists::pack(interest, slots, |view| [view.entered(), view.left()], tail)),
        }
    }
}

fn by_slot(handles: impl Iterator<Item = Handle>) -> Vec<Handle> {
    let mut handles: Vec<Handle> = handles.collect();
    handles.sort_unstable_by_key(|handle| handle.index());
    handles
}

fn cast(entities: Vec<(Handle, u64, Pos, Settings)>, namer: &mut Namer<'_>) -> Cast {
    let mut cast = Cast::default();
    let (mut names, mut all_settings) = (Table::default(), Table::default());
    let (mut name, mut last_id) = (String::new(), 0);
    for (handle, id, at, settings) in entities {
        name.clear();
        namer(handle, id, &mut name);
        cast.id_steps.push(id.wrapping_sub(last_id) as i64);
        cast.name_indices.push(names.index(&name));
        cast.settings_indices.push(all_settings.index(&settings));
        cast.positions.push(at.into());
        last_id = id;
    }
    cast.names = names.values.into_iter().map(Text).collect();
    cast.settings = all_settings.values.into_iter().map(Into::into).collect();
    cast
}

/// The distinct values of a column.
struct Table<T> {
    values: Vec<T>,
    indices: FxHashMap<T, u32>,
    /// Neighbours mostly belong to one group, which saves the lookup.
    last: u32,
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self { values: Vec::new(), indices: FxHashMap::default(), last: 0 }
    }
}

impl<T: Clone + Eq + std::hash::Hash> Table<T> {
    fn index(&mut self, value: &T) -> u32 {
        if self.values.get(self.last as usize) != Some(value) {
            self.last = *self.indices.entry(value.clone()).or_insert_with(|| {
                self.values.push(value.clone());
                self.values.len() as u32 - 1
            });
        }
        self.last
    }
}
