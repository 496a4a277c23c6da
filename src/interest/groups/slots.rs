//! A group's candidates. Each keeps its slot, and so its bit in every row, while it is near: a
//! set's enters and leaves are then two operations on bits.

use super::GroupKey;
use crate::bits::bits_of;
use crate::interest::Handle;
use crate::interest::spot::Spot;
use crate::simd::{Columns, Lanes, prefetch};

/// Slots come in words of 64.
#[derive(Clone, Default)]
pub(super) struct Slots {
    /// Raw handles; nobody where a slot is free.
    pub(super) handles: Vec<[u32; 64]>,
    /// Two words for each word of slots: those in use, and those of them that will be needed at
    /// the next step.
    states: Vec<[u64; 2]>,
    /// No earlier word has a free slot.
    first_free: usize,
}

/// Finds the slot of a handle in the group at hand. It is never cleared: an entry counts only if
/// its slot holds that handle.
#[derive(Default)]
pub(super) struct SlotFinder(Vec<u32>);

impl Slots {
    #[inline]
    pub(super) fn words(&self) -> usize {
        self.handles.len()
    }

    #[inline]
    pub(super) fn handle(&self, slot: usize) -> Handle {
        Handle(self.handles.as_flattened()[slot])
    }

    #[inline]
    pub(super) fn used(&self) -> impl Iterator<Item = u64> {
        self.states.iter().map(|[used, _]| *used)
    }

    #[inline(always)]
    pub(super) fn prefetch(&self) {
        prefetch(&self.handles);
        prefetch(&self.states);
    }

    /// Says which slots to keep at the next step.
    #[inline(always)]
    pub(super) fn keep(&mut self, needed: &[u64]) {
        self.states.iter_mut().zip(needed).for_each(|(state, &needed)| state[1] = needed);
    }

    /// Frees the slots that were only there to name the last step's leaves, and counts the rest.
    #[inline(always)]
    pub(super) fn release(&mut self) -> usize {
        let mut count = 0;
        for (handles, [used, needed]) in self.handles.iter_mut().zip(&mut self.states) {
            bits_of(*used & !*needed).for_each(|lane| handles[lane] = Handle::NOBODY.0);
            *used &= *needed;
            count += used.count_ones() as usize;
        }
        self.first_free = 0;
        count
    }

    /// Makes `finder` know these slots, among `indexes` entities.
    #[inline(always)]
    pub(super) fn introduce(&self, finder: &mut SlotFinder, indexes: usize) {
        if finder.0.len() < indexes {
            finder.0.resize(indexes, 0);
        }
        let entries = &mut finder.0[..];
        for (word, (handles, used)) in self.handles.iter().zip(self.used()).enumerate() {
            for (lane, &raw) in handles[..64 - used.leading_zeros() as usize].iter().enumerate() {
                entries[Handle(raw).index()] = (word * 64 + lane) as u32;
            }
        }
    }

    /// The slot of `handle`, which is given one if it has none.
    #[inline(always)]
    pub(super) fn find(&mut self, finder: &mut SlotFinder, handle: Handle) -> usize {
        let entry = &mut finder.0[handle.index()];
        if self.handles.as_flattened().get(*entry as usize) != Some(&handle.0) {
            *entry = self.add(handle) as u32;
        }
        *entry as usize
    }

    #[inline]
    fn add(&mut self, handle: Handle) -> usize {
        while self.states.get(self.first_free).is_some_and(|[used, _]| *used == u64::MAX) {
            self.first_free += 1;
        }
        if self.first_free == self.words() {
            // Most groups of a thinly peopled map never need a second word.
            self.handles.reserve_exact(1 + self.words() / 4);
            self.handles.push([Handle::NOBODY.0; 64]);
            self.states.push([0; 2]);
        }
        let used = &mut self.states[self.first_free][0];
        let lane = used.trailing_ones() as usize % 64;
        *used |= 1 << lane;
        self.handles[self.first_free][lane] = handle.0;
        self.first_free * 64 + lane
    }

    /// Empties all but the first `words` words, into free slots of those. Gives the new slot of
    /// each slot from there on.
    pub(super) fn shrink(&mut self, words: usize) -> Vec<u32> {
        let surplus = self.handles.split_off(words);
        self.states.truncate(words);
        let moved = |&raw: &u32| {
            if Handle(raw) == Handle::NOBODY { 0 } else { self.add(Handle(raw)) as u32 }
        };
        surplus.as_flattened().iter().map(moved).collect()
    }
}

/// Where a group's candidates stand now, and what they count as. The masks have a bit a slot.
#[derive(Default)]
pub(super) struct Survey {
    pub(super) columns: Vec<Columns>,
    pub(super) layers: Vec<[u8; 64]>,
    /// Those that direct sight may give.
    pub(super) visible: Vec<u64>,
    /// Those that may linger.
    pub(super) shown: Vec<u64>,
    pub(super) always: Vec<u64>,
}

impl Survey {
    #[inline(always)]
    pub(super) fn take(&mut self, lanes: impl Lanes, slots: &Slots, key: GroupKey, spots: &[Spot]) {
        /// Marks a candidate among the flags of its spot.
        const ADMITTED: u8 = 0x80;
        let words = slots.words();
        self.columns.resize(words, Columns { x: [0; 64], y: [0; 64] });
        self.layers.resize(words, [0; 64]);
        for mask in [&mut self.visible, &mut self.shown, &mut self.always] {
            mask.resize(words, 0);
        }
        let window = Window::of(key);
        for (word, (handles, used)) in slots.handles.iter().zip(slots.used()).enumerate() {
            let (Columns { x, y }, layers) = (&mut self.columns[word], &mut self.layers[word]);
            let mut flags = [0; 64];
            for block in 0..(64 - used.leading_zeros() as usize).div_ceil(16).min(4) {
                let mut gathered = [Spot::default(); 16];
                for (spot, &raw) in gathered.iter_mut().zip(&handles[16 * block..][..16]) {
                    *spot = spots[Handle(raw).index()];
                }
                for (within, spot) in gathered.into_iter().enumerate() {
                    let (lane, (across, down)) = (16 * block + within, window.offset(spot));
                    (x[lane], y[lane], layers[lane]) = (across as u8, down as u8, spot.pos().layer);
                    flags[lane] = spot.flags() | (u8::from(window.admits(spot)) * ADMITTED);
                }
            }
            self.visible[word] = lanes.having(&flags, ADMITTED);
            self.shown[word] = lanes.having(&flags, Spot::SHOWN);
            self.always[word] = if key.teamed { 0 } else { lanes.having(&flags, Spot::ALWAYS) };
        }
    }

    /// Where the entity in `slot` stands within the window.
    #[inline(always)]
    pub(super) fn offset(&self, slot: usize) -> (u8, u8) {
        let columns = &self.columns[slot / 64];
        (columns.x[slot % 64], columns.y[slot % 64])
    }
}

/// The columns and layers in which a group's watchers can see anyone.
#[derive(Clone, Copy)]
pub(super) struct Window {
    west: u16,
    north: u16,
    side: u16,
    floor: u8,
    top: u8,
}

impl Window {
    #[inline(always)]
    pub(super) fn of(key: GroupKey) -> Self {
        let radius = key.radius() as u16;
        let (west, north) = (key.x.wrapping_sub(radius), key.y.wrapping_sub(radius));
        let side = key.side() as u16 + 2 * radius;
        Self { west, north, side, floor: key.floor(), top: key.top }
    }

    #[inline(always)]
    fn offset(self, spot: Spot) -> (u16, u16) {
        (spot.pos().x.wrapping_sub(self.west), spot.pos().y.wrapping_sub(self.north))
    }

    #[inline(always)]
    pub(super) fn admits(self, spot: Spot) -> bool {
        let (across, down) = self.offset(spot);
        (across < self.side)
            & (down < self.side)
            & spot.is(Spot::SHOWN)
            & (spot.pos().layer <= self.top)
            & (spot.open_to() >= self.floor)
    }
}
