//! Who is there on each tick, and how many messages each of them is due.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::budget::Sender;
use super::figures::ByMode;
use crate::scenario::Scenario;
use crate::sim::Simulation;
use crate::{Handle, Interest, InterestError, Pin, Pos, Settings, View};

/// Radius-only sets can be many times the real ones, so they stop short of the usual limit.
const RADIUS_PAIR_LIMIT: u64 = 1 << 28;

/// A living entity that watches, or did, and must be told what it has lost.
pub(super) struct Recipient {
    /// Small and dense, and given to another entity once this one is gone.
    pub slot: usize,
    pub id: u64,
    pub group: usize,
    pub at: Pos,
    /// `None` if it has stopped watching.
    pub set_size: Option<u32>,
    /// Enters, updates and leaves, if it is a client.
    pub messages: Option<ByMode<[u32; 3]>>,
    /// With a budget: those that are really sent for its set.
    pub planned: Option<[u32; 3]>,
}

#[derive(Clone, Copy)]
struct Resident {
    id: u64,
    handle: Handle,
    /// Its handle in the radius-only world.
    twin: Option<Handle>,
    group: usize,
    at: Pos,
    settings: Settings,
    watched_before: bool,
    is_present: bool,
}

pub(super) struct MessageCounter {
    /// By the index of a handle.
    residents: Vec<Option<Resident>>,
    /// Likewise: 1 for those whose position is not that of the tick before.
    moved: Vec<u8>,
    is_client: Vec<bool>,
    /// The same entities with every line clear. `None` once it has passed its limit.
    radius: Option<Interest>,
    twins_moved: Vec<u8>,
    /// Those that the twins have, by watcher and target.
    pins: FxHashMap<(u64, u64), Pin>,
    pair_limit: u64,
}

/// How the whole population changed in one tick.
#[derive(Default)]
struct Turnover {
    arrived: u32,
    stayed: u32,
    moved: u32,
    gone: u32,
}

impl MessageCounter {
    pub(super) fn new(scenario: &Scenario) -> Self {
        let pair_limit = scenario.plan().pair_limit.unwrap_or(RADIUS_PAIR_LIMIT);
        Self {
            residents: Vec::new(),
            moved: Vec::new(),
            is_client: scenario.groups().iter().map(|group| group.is_client()).collect(),
            radius: Some(Interest::new(scenario.map().clone()).with_pair_limit(pair_limit)),
            twins_moved: Vec::new(),
            pins: FxHashMap::default(),
            pair_limit,
        }
    }

    /// The limit on pairs, if radius-only interest has passed it.
    pub(super) fn passed_limit(&self) -> Option<u64> {
        self.radius.is_none().then_some(self.pair_limit)
    }

    /// Call it after every tick.
    pub(super) fn take(
        &mut self,
        simulation: &Simulation,
        sender: Option<&Sender>,
    ) -> Result<Vec<Recipient>, InterestError> {
        let turnover = self.follow(simulation)?;
        self.copy_pins(simulation.interest())?;
        match self.radius.as_mut().map(Interest::update) {
            Some(Err(InterestError::TooManyPairs { .. })) => self.radius = None,
            other => drop(other.transpose()?),
        }
        let residents = self.residents.par_iter().flatten();
        Ok(residents
            .filter_map(|it| self.watcher(it, simulation.interest(), &turnover, sender))
            .collect())
    }

    /// Brings the residents and their twins up to date.
    fn follow(&mut self, simulation: &Simulation) -> Result<Turnover, InterestError> {
        let (interest, mut turnover) = (simulation.interest(), Turnover::default());
        self.residents.iter_mut().flatten().for_each(|resident| resident.is_present = false);
        let mut arrivals = Vec::new();
        for (handle, id, at, settings) in interest.entities() {
            let known = self.residents.get_mut(handle.index()).and_then(Option::as_mut);
            let Some(resident) = known.filter(|resident| resident.id == id) else {
                arrivals.push((handle, id, at, settings));
                continue;
            };
            let has_moved = resident.at != at;
            self.moved[handle.index()] = has_moved.into();
            if let Some((radius, twin)) = self.radius.as_mut().zip(resident.twin) {
                self.twins_moved[twin.index()] = has_moved.into();
                if has_moved {
                    radius.move_to(twin, at)?;
                }
                if resident.settings != settings {
                    radius.set(twin, without_walls(settings, self.is_client[resident.group]))?;
                }
            }
            let watched_before = resident.settings.range() > 0;
            *resident = Resident { at, settings, watched_before, is_present: true, ..*resident };
            turnover.stayed += 1;
            turnover.moved += u32::from(has_moved);
        }
        for gone in self.residents.iter_mut().filter_map(|it| it.take_if(|it| !it.is_present)) {
            self.radius.iter_mut().try_for_each(|radius| radius.remove(gone.id))?;
            turnover.gone += 1;
        }
        for (handle, id, at, settings) in arrivals {
            let group = simulation.group(handle).ok_or(InterestError::UnknownId(id))?;
            let blind = without_walls(settings, self.is_client[group]);
            let twin = self.radius.as_mut().map(|it| it.insert(id, at, blind)).transpose()?;
            twin.into_iter().for_each(|twin| put(&mut self.twins_moved, twin, 0));
            put(&mut self.moved, handle, 0);
            let (watched_before, is_present) = (false, true);
            let resident =
                Resident { id, handle, twin, group, at, settings, watched_before, is_present };
            put(&mut self.residents, handle, Some(resident));
            turnover.arrived += 1;
        }
        Ok(turnover)
    }

    fn copy_pins(&mut self, interest: &Interest) -> Result<(), InterestError> {
        let Some(radius) = &mut self.radius else { return Ok(()) };
        let now =
            interest.pins().into_iter().map(|(watcher, target, pin)| ((watcher, target), pin));
        let before = std::mem::replace(&mut self.pins, now.collect());
        for &(watcher, target) in before.keys().filter(|pair| !self.pins.contains_key(pair)) {
            // The pins of the removed have gone with them.
            if let Some((watcher, target)) = radius.handle(watcher).zip(radius.handle(target)) {
                radius.pin(watcher, target, None)?;
            }
        }
        let mut new = self.pins.iter().filter(|&(pair, pin)| before.get(pair) != Some(pin));
        new.try_for_each(|(&(watcher, target), &pin)| radius.pin(watcher, target, Some(pin)))
    }

    fn watcher(
        &self,
        resident: &Resident,
        interest: &Interest,
        all: &Turnover,
        sender: Option<&Sender>,
    ) -> Option<Recipient> {
        let &Resident { id, handle, twin, group, at, watched_before, .. } = resident;
        let watches = resident.settings.range() > 0;
        let packet = sender.and_then(|sender| sender.messages(id));
        let to_all = match (watched_before, watches) {
            (false, false) => packet.and(Some([0; 3]))?,
            (false, true) => [all.stayed + all.arrived - 1, 0, 0],
            (true, true) => {
                [all.arrived, all.moved - u32::from(self.moved[handle.index()]), all.gone]
            }
            (true, false) => [0, 0, all.stayed + all.gone - 1],
        };
        let view = interest.view(handle)?;
        let messages = self.is_client[group].then(|| {
            let twin = self.radius.as_ref().zip(twin).and_then(|(radius, twin)| radius.view(twin));
            let in_radius = twin.map_or([0; 3], |view| messages(view, &self.twins_moved));
            [messages(view, &self.moved), in_radius, to_all]
        });
        let set_size = watches.then(|| view.sees().len() as u32);
        let planned = sender.map(|_| packet.unwrap_or_default());
        Some(Recipient { slot: handle.index(), id, group, at, set_size, messages, planned })
    }
}

/// An enter carries the position, so whoever has just entered needs no update.
fn messages(view: View<'_>, moved: &[u8]) -> [u32; 3] {
    let has_moved = |handle: Handle| u32::from(moved[handle.index()]);
    let movers: u32 = view.sees().handles().map(has_moved).sum();
    let entering_movers: u32 = view.entered().handles().map(has_moved).sum();
    [view.entered().len() as u32, movers - entering_movers, view.left().len() as u32]
}

/// The other policies stay, so that the difference is that of walls and floors alone.
fn without_walls(settings: Settings, is_client: bool) -> Settings {
    let is_needed = is_client || settings.team().is_some();
    let range = if is_needed { settings.range() } else { 0 };
    settings.with_range(range).with_xray(true).with_lookahead(0)
}

fn put<T: Clone + Default>(table: &mut Vec<T>, handle: Handle, value: T) {
    if table.len() <= handle.index() {
        table.resize(handle.index() + 1, T::default());
    }
    table[handle.index()] = value;
}
