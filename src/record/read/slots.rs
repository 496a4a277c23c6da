//! The entities of the tick that is being read, by slot.

use rustc_hash::FxHashMap;

use crate::interest::Pin;
use crate::map::{Map, Pos};
use crate::record::fault::{Fault, require};
use crate::record::format::{self, Delta, FileSlot, Keyframe, Occupant};

/// A slot is a handle's index, of which there are this many.
const MAX_SLOTS: u32 = 1 << 24;
const UNEVEN: &str = "the entities do not add up";

#[derive(Default)]
pub(super) struct SlotTable {
    pub(super) occupants: Vec<Option<Occupant>>,
    /// Also of those who departed on this tick, whom the leaves still name.
    pub(super) ids: Vec<u64>,
    /// The slots of the living.
    pub(super) slots: FxHashMap<u64, FileSlot>,
    pub(super) has_departures: bool,
    /// By watcher and target.
    pins: FxHashMap<[usize; 2], Pin>,
}

impl SlotTable {
    pub(super) fn new(keyframe: &mut Keyframe, map: &Map) -> Result<Self, Fault> {
        let states = &keyframe.states;
        require(states.len() == keyframe.tick.slots as usize, UNEVEN)?;
        let mut table = Self::default();
        table.grow(keyframe.tick.slots)?;
        let (mut living, mut departed) = (Vec::new(), keyframe.departed.iter());
        for (slot, &state) in states.iter().enumerate() {
            match state {
                format::EMPTY => {}
                format::LIVING => living.push(slot),
                format::DEPARTED => table.ids[slot] = *departed.next().ok_or(Fault::Bad(UNEVEN))?,
                _ => return Err(Fault::Bad("a slot is in no known state")),
            }
        }
        require(departed.next().is_none(), UNEVEN)?;
        table.has_departures = !keyframe.departed.is_empty();
        table.admit(&living, &mut keyframe.living, map)?;
        for &(watcher, target, pin) in &keyframe.pins {
            table.pins.insert(table.pinned([watcher, target])?, pin);
        }
        Ok(table)
    }

    pub(super) fn follow(&mut self, delta: &mut Delta, map: &Map) -> Result<(), Fault> {
        require(delta.moves.len() == delta.tick.slots.div_ceil(2) as usize, UNEVEN)?;
        self.grow(delta.tick.slots)?;
        self.has_departures = false;
        let codes = delta.moves.iter().flat_map(|byte| [byte & 15, byte >> 4]);
        let (mut arrivals, mut jumps) = (Vec::new(), delta.jumps.iter());
        for ((slot, occupant), code) in self.occupants.iter_mut().enumerate().zip(codes) {
            match (code, occupant.as_mut()) {
                (format::STILL, _) => {}
                (format::ARRIVAL, None) => arrivals.push(slot),
                (format::DEPARTURE, Some(_)) => {
                    self.slots.remove(&self.ids[slot]);
                    (*occupant, self.has_departures) = (None, true);
                }
                (format::JUMP, Some(Occupant { position, .. })) => {
                    *position = moved(*position, *jumps.next().ok_or(Fault::Bad(UNEVEN))?, map)?;
                }
                (..format::JUMP, Some(Occupant { position, .. })) => {
                    let (dx, dy) = (i32::from(code % 3) - 1, i32::from(code / 3) - 1);
                    *position = moved(*position, (dx, dy, position.layer), map)?;
                }
                _ => return Err(Fault::Bad("a move does not fit its slot")),
            }
        }
        require(jumps.next().is_none(), UNEVEN)?;
        self.admit(&arrivals, &mut delta.arrivals, map)?;
        for &(slot, settings) in &delta.resettled {
            let occupant = self.occupants.get_mut(slot.index()).and_then(Option::as_mut);
            occupant.ok_or(Fault::Bad(UNEVEN))?.settings = settings;
        }
        if self.has_departures {
            self.pins.retain(|pair, _| pair.iter().all(|&slot| self.occupants[slot].is_some()));
        }
        for &(watcher, target, pin) in &delta.tick.repinned {
            let pair = self.pinned([watcher, target])?;
            match pin {
                Some(pin) => self.pins.insert(pair, pin),
                None => self.pins.remove(&pair),
            };
        }
        Ok(())
    }

    /// Every pin, by the ids of its watcher and its target, ascending.
    pub(super) fn pins(&self) -> Vec<(u64, u64, Pin)> {
        let by_id = |(&[watcher, target], &pin): (&[usize; 2], _)| {
            (self.ids[watcher], self.ids[target], pin)
        };
        let mut pins: Vec<_> = self.pins.iter().map(by_id).collect();
        pins.sort_unstable_by_key(|&(watcher, target, _)| (watcher, target));
        pins
    }

    /// The slots of a pin's two ids.
    fn pinned(&self, ids: [u64; 2]) -> Result<[usize; 2], Fault> {
        match ids.map(|id| self.slots.get(&id)) {
            [Some(watcher), Some(target)] if watcher != target => {
                Ok([watcher.index(), target.index()])
            }
            _ => Err(Fault::Bad("a pin is not between two of the living")),
        }
    }

    pub(super) fn is_living(&self, slot: usize) -> bool {
        self.occupants.get(slot).is_some_and(Option::is_some)
    }

    fn grow(&mut self, slots: u32) -> Result<(), Fault> {
        require(slots <= MAX_SLOTS && slots as usize >= self.ids.len(), UNEVEN)?;
        self.occupants.resize_with(slots as usize, || None);
        self.ids.resize(slots as usize, 0);
        Ok(())
    }

    fn admit(
        &mut self,
        slots: &[usize],
        newcomers: &mut Vec<Occupant>,
        map: &Map,
    ) -> Result<(), Fault> {
        require(newcomers.len() == slots.len(), UNEVEN)?;
        self.slots.reserve(slots.len());
        for (&slot, occupant) in slots.iter().zip(std::mem::take(newcomers)) {
            map.check_bounds(occupant.position)?;
            let is_new = self.slots.insert(occupant.id, FileSlot(slot as u32)).is_none();
            require(is_new, "two entities have one id")?;
            self.ids[slot] = occupant.id;
            self.occupants[slot] = Some(occupant);
        }
        Ok(())
    }
}

#[inline]
fn moved(from: Pos, (dx, dy, layer): (i32, i32, u8), map: &Map) -> Result<Pos, Fault> {
    let add = |from: u16, by| u16::try_from(i32::from(from).wrapping_add(by)).unwrap_or(u16::MAX);
    let to = Pos::new(add(from.x, dx), add(from.y, dy), layer);
    map.check_bounds(to)?;
    Ok(to)
}
