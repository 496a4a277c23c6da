//! The entities of the tick that is being read, by slot.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::error::{Fault, require};
use super::translate;
use super::wire::{self, Cast, Delta, Keyframe};
use crate::interest::Settings;
use crate::map::{Map, Pos};

/// A slot is a handle's index, of which there are this many.
const MAX_SLOTS: u32 = 1 << 24;
const UNEVEN: &str = "the entities do not add up";

pub(super) struct Resident {
    pub(super) name: Arc<str>,
    pub(super) position: Pos,
    pub(super) settings: Settings,
}

#[derive(Default)]
pub(super) struct Roster {
    pub(super) residents: Vec<Option<Resident>>,
    /// Also of those who departed on this tick, whom the leaves still name.
    pub(super) ids: Vec<u64>,
    /// The slots of the living.
    pub(super) slots: FxHashMap<u64, u32>,
    pub(super) has_departures: bool,
}

impl Roster {
    pub(super) fn new(keyframe: &Keyframe, map: &Map) -> Result<Self, Fault> {
        let states = &keyframe.states.0;
        require(states.len() == keyframe.tick.slots as usize, UNEVEN)?;
        let mut roster = Self::default();
        roster.grow(keyframe.tick.slots)?;
        let (mut living, mut departed) = (Vec::new(), keyframe.departed.iter());
        for (slot, &state) in states.iter().enumerate() {
            match state {
                wire::EMPTY => {}
                wire::LIVING => living.push(slot),
                wire::DEPARTED => roster.ids[slot] = *departed.next().ok_or(Fault::Bad(UNEVEN))?,
                _ => return Err(Fault::Bad("a slot is in no known state")),
            }
        }
        require(departed.next().is_none(), UNEVEN)?;
        roster.has_departures = !keyframe.departed.is_empty();
        roster.admit(&living, &keyframe.living, map)?;
        Ok(roster)
    }

    pub(super) fn follow(&mut self, delta: &Delta, map: &Map) -> Result<(), Fault> {
        require(delta.moves.0.len() == delta.tick.slots.div_ceil(2) as usize, UNEVEN)?;
        self.grow(delta.tick.slots)?;
        self.has_departures = false;
        let codes = delta.moves.0.iter().flat_map(|byte| [byte & 15, byte >> 4]);
        let (mut arrivals, mut jumps) = (Vec::new(), delta.jumps.iter());
        for ((slot, resident), code) in self.residents.iter_mut().enumerate().zip(codes) {
            match (code, resident.as_mut()) {
                (wire::STILL, _) => {}
                (wire::ARRIVAL, None) => arrivals.push(slot),
                (wire::DEPARTURE, Some(_)) => {
                    self.slots.remove(&self.ids[slot]);
                    (*resident, self.has_departures) = (None, true);
                }
                (wire::JUMP, Some(Resident { position, .. })) => {
                    *position = moved(*position, *jumps.next().ok_or(Fault::Bad(UNEVEN))?, map)?;
                }
                (..wire::JUMP, Some(Resident { position, .. })) => {
                    let (dx, dy) = (i32::from(code % 3) - 1, i32::from(code / 3) - 1);
                    *position = moved(*position, (dx, dy, position.layer), map)?;
                }
                _ => return Err(Fault::Bad("a move does not fit its slot")),
            }
        }
        require(jumps.next().is_none(), UNEVEN)?;
        self.admit(&arrivals, &delta.arrivals, map)?;
        for (slot, settings) in &delta.resettled {
            let resident = self.residents.get_mut(*slot as usize).and_then(Option::as_mut);
            resident.ok_or(Fault::Bad(UNEVEN))?.settings = translate::settings(settings)?;
        }
        Ok(())
    }

    pub(super) fn is_living(&self, slot: usize) -> bool {
        self.residents.get(slot).is_some_and(Option::is_some)
    }

    fn grow(&mut self, slots: u32) -> Result<(), Fault> {
        require(slots <= MAX_SLOTS && slots as usize >= self.ids.len(), UNEVEN)?;
        self.residents.resize_with(slots as usize, || None);
        self.ids.resize(slots as usize, 0);
        Ok(())
    }

    fn admit(&mut self, slots: &[usize], cast: &Cast, map: &Map) -> Result<(), Fault> {
        let Cast { id_steps, name_indices, settings_indices, positions, .. } = cast;
        let lengths = [id_steps.len(), name_indices.len(), settings_indices.len(), positions.len()];
        require(lengths == [slots.len(); 4], UNEVEN)?;
        let names: Vec<Arc<str>> = cast.names.iter().map(|name| name.0.as_str().into()).collect();
        let mut id = 0u64;
        self.slots.reserve(slots.len());
        for (row, &slot) in slots.iter().enumerate() {
            let name = names.get(name_indices[row] as usize);
            let settings = cast.settings.get(settings_indices[row] as usize);
            let (name, settings) = name.zip(settings).ok_or(Fault::Bad(UNEVEN))?;
            let position = translate::pos(positions[row]);
            map.check_bounds(position)?;
            id = id.wrapping_add_signed(id_steps[row]);
            require(self.slots.insert(id, slot as u32).is_none(), "two entities have one id")?;
            let (name, settings) = (Arc::clone(name), translate::settings(settings)?);
            self.residents[slot] = Some(Resident { name, position, settings });
            self.ids[slot] = id;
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
