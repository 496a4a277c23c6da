//! Pins and parties: what ties entities together, wherever they stand.

use rustc_hash::FxHashMap;

use crate::interest::{Handle, Pin};
use crate::simd::prefetch_item;

/// The watcher, the target, and the pin that they have now.
pub(crate) type PinChange = (Handle, Handle, Option<Pin>);

/// Both ends of every pin are living, and so is every member.
#[derive(Clone, Default)]
pub(crate) struct Ties {
    /// By the watcher's handle index, in the order of the targets' bits.
    pins: Vec<Vec<(Handle, Pin)>>,
    /// By handle index: whether it has been the target of any.
    was_pinned: Vec<bool>,
    pin_count: u64,
    has_stale_pins: bool,
    parties: FxHashMap<u32, Vec<Handle>>,
    /// The parties that someone has left in this update.
    shrunk: Vec<u32>,
}

impl Ties {
    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.pin_count == 0 && self.parties.is_empty()
    }

    #[inline]
    pub(crate) fn has_parties(&self) -> bool {
        !self.parties.is_empty()
    }

    /// Asks for what [`Ties::pins_of`] itself reads.
    #[inline]
    pub(crate) fn prefetch(&self, watcher: Handle) {
        prefetch_item(&self.pins, watcher.index());
    }

    pub(crate) fn pin_count(&self) -> u64 {
        self.pin_count
    }

    #[inline]
    pub(crate) fn pins_of(&self, watcher: Handle) -> &[(Handle, Pin)] {
        self.pins.get(watcher.index()).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn pin(&self, watcher: Handle, target: Handle) -> Option<Pin> {
        let pins = self.pins_of(watcher);
        pins.binary_search_by_key(&target.to_bits(), |pin| pin.0.to_bits())
            .ok()
            .map(|at| pins[at].1)
    }

    #[inline]
    pub(crate) fn members(&self, party: u32) -> &[Handle] {
        self.parties.get(&party).map_or(&[], Vec::as_slice)
    }

    /// Keeps in `changes` only those that change anything. They are in order of watcher and
    /// target, one for a pair.
    pub(crate) fn change_pins(&mut self, changes: &mut Vec<PinChange>, indexes: usize) {
        changes.retain(|&(watcher, target, pin)| self.pin(watcher, target) != pin);
        for own in changes.chunk_by(|one, other| one.0 == other.0) {
            self.pins.resize_with(indexes, Vec::new);
            self.was_pinned.resize(indexes, false);
            let pins = &mut self.pins[own[0].0.index()];
            self.pin_count -= pins.len() as u64;
            pins.retain(|pin| {
                own.binary_search_by_key(&pin.0.to_bits(), |it| it.1.to_bits()).is_err()
            });
            pins.extend(own.iter().filter_map(|&(_, target, pin)| Some((target, pin?))));
            pins.sort_by_key(|pin| pin.0.to_bits());
            self.pin_count += pins.len() as u64;
            own.iter().for_each(|change| self.was_pinned[change.1.index()] = true);
        }
    }

    pub(crate) fn change_party(&mut self, handle: Handle, old: Option<u32>, new: Option<u32>) {
        if old != new {
            self.shrunk.extend(old);
            new.into_iter().for_each(|party| self.parties.entry(party).or_default().push(handle));
        }
    }

    pub(crate) fn remove(&mut self, handle: Handle) {
        let own = self.pins.get_mut(handle.index()).map(std::mem::take);
        self.pin_count -= own.map_or(0, |pins| pins.len() as u64);
        self.has_stale_pins |= self.was_pinned.get_mut(handle.index()).is_some_and(std::mem::take);
    }

    /// Ends the changes of an update. `party_of` is `None` for someone who is gone.
    pub(crate) fn finish(&mut self, party_of: impl Fn(Handle) -> Option<Option<u32>>) {
        if std::mem::take(&mut self.has_stale_pins) {
            self.pins.iter_mut().for_each(|pins| pins.retain(|pin| party_of(pin.0).is_some()));
            self.pin_count = self.pins.iter().map(|pins| pins.len() as u64).sum();
        }
        self.shrunk.sort_unstable();
        self.shrunk.dedup();
        for party in self.shrunk.drain(..) {
            let members = self.parties.entry(party).or_default();
            members.retain(|&member| party_of(member) == Some(Some(party)));
            if members.is_empty() {
                self.parties.remove(&party);
            }
        }
    }
}
