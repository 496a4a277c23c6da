//! Interest sets the plain way: every pair near enough, and one line for each.
#![allow(missing_docs, dead_code)]

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{MAX_LOOKAHEAD, Settings};
use crate::{Channel, Direction, Edit, Map, MapError, Pos};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Simd { Portable, Avx2, Avx512 }

impl Simd {
    pub fn best() -> Self { Self::Portable }
    pub fn available() -> impl Iterator<Item = Self> { [Self::Portable].into_iter() }
}

impl fmt::Display for Simd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result { f.pad(&format!("{self:?}").to_lowercase()) }
}

impl std::str::FromStr for Simd {
    type Err = String;
    fn from_str(name: &str) -> Result<Self, String> {
        let mut all = [Self::Portable, Self::Avx2, Self::Avx512].into_iter();
        let known = all.find(|level| level.to_string().eq_ignore_ascii_case(name));
        known.ok_or_else(|| format!("`{name}` is not a SIMD level: use portable, avx2 or avx512"))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Handle(u32);

impl Handle {
    pub fn index(self) -> usize { self.0 as usize }
}

pub trait Key: Copy {
    #[doc(hidden)]
    fn either(self) -> Result<Handle, u64>;
}
impl Key for u64 { fn either(self) -> Result<Handle, u64> { Err(self) } }
impl Key for Handle { fn either(self) -> Result<Handle, u64> { Ok(self) } }

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum InterestError {
    #[error("no entity has the id {0}")]
    UnknownId(u64),
    #[error("the handle's entity has been removed")]
    StaleHandle,
    #[error("an entity has the id {0} already")]
    DuplicateId(u64),
    #[error(transparent)]
    Map(#[from] MapError),
    #[error("a lookahead of {0} is more than {MAX_LOOKAHEAD}")]
    Lookahead(u8),
    #[error("this would pass the limit of 4000000 living entities")]
    TooManyEntities,
    #[error("this would pass the limit of {limit} pairs in one tick")]
    TooManyPairs { limit: u64 },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Leave { OutOfSight, Removed }

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Totals { pub pairs: u64, pub enters: u64, pub leaves: u64 }

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reason(bool, String);

impl Reason {
    pub fn sees(&self) -> bool { self.0 }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result { f.write_str(&self.1) }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Memory { pub id: u64, pub sees: Vec<u64>, pub lingering: Vec<(u64, u32)> }

pub(crate) mod digest {
    fn mix(bits: u64) -> u64 {
        let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9).wrapping_add(1);
        let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^ bits >> 31
    }

    pub(crate) fn entity(id: u64, pos: crate::Pos, entered: impl Iterator<Item = u64>, left: impl Iterator<Item = u64>) -> u64 {
        let at = u64::from(pos.x) | u64::from(pos.y) << 16 | u64::from(pos.layer) << 32;
        let changes = entered.map(mix).chain(left.map(|id| mix(!id))).fold(0, u64::wrapping_add);
        mix(mix(mix(id) ^ at) ^ changes)
    }

    pub(crate) fn chain(previous: u64, tick: u64, digest: u64) -> u64 { mix(mix(previous ^ tick) ^ digest) }
}

type State = (Pos, Settings);

/// Lists of slots are in ascending order.
#[derive(Clone, Debug, Default)]
struct Sets { sees: Vec<u32>, entered: Vec<u32>, left: Vec<u32>, lingering: BTreeMap<u32, u32> }

#[derive(Debug, Default)]
struct Slot { id: u64, pending: Option<State>, shown: Option<State>, relingered: bool, sets: Sets }

#[derive(Debug)]
pub struct Interest {
    map: Map,
    shown_map: Map,
    pair_limit: u64,
    slots: Vec<Slot>,
    ids: FxHashMap<u64, u32>,
    shown_ids: FxHashMap<u64, u32>,
    watchers: std::sync::OnceLock<Vec<Vec<u32>>>,
    /// Inserted, removed, moved and resettled.
    changes: [Vec<u32>; 4],
    pending_edits: Vec<Edit>,
    edits: Vec<Edit>,
    totals: Totals,
    updates: u64,
}

impl Interest {
    pub fn new(map: Map) -> Self {
        Self { shown_map: map.clone(), map, pair_limit: 1 << 30, slots: Vec::new(), ids: Default::default(), shown_ids: Default::default(), watchers: Default::default(), changes: Default::default(), pending_edits: Vec::new(), edits: Vec::new(), totals: Totals::default(), updates: 0 }
    }
    pub fn with_pool(self, _: Arc<rayon::ThreadPool>) -> Self { self }
    pub fn with_cache_budget(self, _: usize) -> Self { self }
    pub fn with_pair_limit(self, pair_limit: u64) -> Self { Self { pair_limit, ..self } }
    pub fn with_simd(self, _: Simd) -> Self { self }
    pub fn simd(&self) -> Simd { Simd::Portable }
    pub fn map(&self) -> &Map { &self.map }

    pub fn edit(&mut self, edit: Edit) -> Result<(), InterestError> {
        self.map.edit(edit)?;
        self.pending_edits.push(edit);
        Ok(())
    }

    fn check(&self, (pos, settings): State) -> Result<Option<State>, InterestError> {
        self.map.check_bounds(pos)?;
        if settings.lookahead > MAX_LOOKAHEAD {
            return Err(InterestError::Lookahead(settings.lookahead));
        }
        Ok(Some((pos, settings)))
    }

    pub fn insert(&mut self, id: u64, pos: Pos, settings: Settings) -> Result<Handle, InterestError> {
        let pending = self.check((pos, settings))?;
        if self.ids.contains_key(&id) {
            return Err(InterestError::DuplicateId(id));
        }
        self.ids.insert(id, self.slots.len() as u32);
        self.slots.push(Slot { id, pending, ..Slot::default() });
        Ok(Handle(self.slots.len() as u32 - 1))
    }

    fn find(&self, who: impl Key, shown: bool) -> Result<(usize, State), InterestError> {
        let ids = if shown { &self.shown_ids } else { &self.ids };
        let index = who.either().map(|handle| handle.0).or_else(|id| ids.get(&id).copied().ok_or(InterestError::UnknownId(id)))? as usize;
        let state = self.slots.get(index).and_then(|slot| if shown { slot.shown } else { slot.pending });
        Ok((index, state.ok_or(InterestError::StaleHandle)?))
    }

    pub fn move_to(&mut self, who: impl Key, pos: Pos) -> Result<(), InterestError> {
        let (index, (_, settings)) = self.find(who, false)?;
        self.slots[index].pending = self.check((pos, settings))?;
        Ok(())
    }

    pub fn set(&mut self, who: impl Key, settings: Settings) -> Result<(), InterestError> {
        let (index, (pos, old)) = self.find(who, false)?;
        self.slots[index].pending = self.check((pos, settings))?;
        self.slots[index].relingered |= old.linger != settings.linger;
        Ok(())
    }

    pub fn remove(&mut self, who: impl Key) -> Result<(), InterestError> {
        let (index, _) = self.find(who, false)?;
        self.slots[index].pending = None;
        self.ids.remove(&self.slots[index].id);
        Ok(())
    }

    fn near(&self, from: Pos, steps: u8) -> Vec<Pos> {
        let mut cells = vec![from];
        for _ in 0..steps {
            let next: Vec<Pos> = cells.iter().flat_map(|&at| Direction::ALL.map(|way| self.map.step(at, way))).flatten().collect();
            cells.extend(next);
            cells.sort_unstable();
            cells.dedup();
        }
        cells
    }

    fn direct(&self, me: u32, rows: &[Vec<(Pos, u32)>]) -> Vec<u32> {
        let slot = &self.slots[me as usize];
        let Some((at, own)) = slot.pending.filter(|(_, own)| own.range > 0) else { return Vec::new() };
        let reach = u16::from(own.reach());
        let is_clear = |from, to| self.map.trace_line(from, to, Channel::SIGHT).is_clear();
        let mut seen = Vec::new();
        for row in rows.iter().take(usize::from(at.y + reach) + 1).skip(at.y.saturating_sub(reach).into()) {
            let row = &row[row.partition_point(|(to, _)| to.x + reach < at.x)..];
            for &(to, other) in row.iter().take_while(|(to, _)| to.x <= at.x + reach) {
                let is_within = |range: u8| at.distance_squared(to) <= u64::from(range).pow(2);
                let ahead = || {
                    let ends = self.near(to, own.lookahead);
                    self.near(at, own.lookahead).iter().any(|&from| ends.iter().any(|&to| is_clear(from, to)))
                };
                if (is_within(own.range) || is_within(own.keep_range) && slot.sets.sees.binary_search(&other).is_ok())
                    && other != me
                    && (own.xray || is_clear(at, to) || own.lookahead > 0 && ahead())
                {
                    seen.push(other);
                }
            }
        }
        seen
    }

    pub fn update(&mut self) -> Result<(), InterestError> {
        let living = || self.slots.iter().zip(0u32..).filter_map(|(slot, index)| Some((index, slot.pending?)));
        let mut rows = vec![Vec::new(); self.map.height().into()];
        living().filter(|(_, (_, own))| !own.hidden).for_each(|(index, (at, _))| rows[usize::from(at.y)].push((at, index)));
        rows.iter_mut().for_each(|row| row.sort_unstable());
        let direct: Vec<Vec<u32>> = (0..self.slots.len() as u32).into_par_iter().map(|me| self.direct(me, &rows)).collect();
        let mut teams = FxHashMap::<u32, Vec<u32>>::default();
        for (index, team) in living().filter_map(|(index, (_, own))| Some((index, own.team?))) {
            teams.entry(team).or_default().extend(direct[index as usize].iter().chain([&index]));
        }
        let always: Vec<u32> = living().filter(|(_, (_, own))| own.always_visible && !own.hidden).map(|(index, _)| index).collect();
        let state = |other: u32| self.slots[other as usize].pending;
        let sets = self.slots.par_iter().zip(direct).enumerate().map(|(me, (slot, direct))| {
            let Some((at, own)) = slot.pending else { return Sets::default() };
            let mut sees = own.team.filter(|_| own.range > 0).map_or(direct, |team| teams[&team].clone());
            let mut lingering = BTreeMap::new();
            if own.linger > 0 {
                let given = sees.clone();
                for (&other, &ticks) in slot.sets.lingering.iter().filter(|_| !slot.relingered) {
                    if ticks > 0 && state(other).is_some_and(|(_, its)| !its.hidden) {
                        lingering.insert(other, ticks - 1);
                        sees.push(other);
                    }
                }
                lingering.extend(given.into_iter().map(|other| (other, own.linger)));
            }
            sees.retain(|&other| other as usize != me && own.range > 0);
            if let Some(cap) = own.cap {
                sees.sort_by_key(|&other| (state(other).map(|(to, _)| at.distance_squared(to)), self.slots[other as usize].id));
                sees.dedup();
                sees.truncate(cap as usize);
            }
            sees.extend(always.iter().filter(|&&other| other as usize != me && own.range > 0));
            sees.sort_unstable();
            sees.dedup();
            let minus = |a: &[u32], b: &[u32]| a.iter().copied().filter(|one| b.binary_search(one).is_err()).collect();
            Sets { entered: minus(&sees, &slot.sets.sees), left: minus(&slot.sets.sees, &sees), sees, lingering }
        });
        let sets: Vec<Sets> = sets.collect();
        let sum = |size: fn(&Sets) -> usize| sets.iter().map(size).sum::<usize>() as u64;
        let totals = Totals { pairs: sum(|sets| sets.sees.len()), enters: sum(|sets| sets.entered.len()), leaves: sum(|sets| sets.left.len()) };
        if totals.pairs > self.pair_limit {
            return Err(InterestError::TooManyPairs { limit: self.pair_limit });
        }
        self.changes = Default::default();
        for ((slot, sets), index) in self.slots.iter_mut().zip(sets).zip(0..) {
            let kinds = match (slot.shown, slot.pending) {
                (Some(old), Some(new)) => [false, false, old.0 != new.0, old.1 != new.1],
                (old, new) => [new.is_some(), old.is_some(), false, false],
            };
            self.changes.iter_mut().zip(kinds).for_each(|(list, kind)| list.extend(kind.then_some(index)));
            (slot.shown, slot.sets, slot.relingered) = (slot.pending, sets, false);
        }
        (self.totals, self.shown_ids, self.watchers) = (totals, self.ids.clone(), Default::default());
        self.edits = std::mem::take(&mut self.pending_edits);
        if !self.edits.is_empty() {
            self.shown_map = self.map.clone();
        }
        self.updates += 1;
        Ok(())
    }

    pub fn len(&self) -> usize { self.ids.len() }
    pub fn is_empty(&self) -> bool { self.ids.is_empty() }
    pub fn handle(&self, id: u64) -> Option<Handle> { self.ids.get(&id).copied().map(Handle) }
    pub fn id(&self, handle: Handle) -> Option<u64> { Some(self.slots.get(handle.index())?.id) }
    pub fn position(&self, who: impl Key) -> Option<Pos> { Some(self.find(who, false).ok()?.1.0) }
    pub fn settings(&self, who: impl Key) -> Option<Settings> { Some(self.find(who, false).ok()?.1.1) }
    pub(crate) fn living(&self, who: impl Key) -> Option<Handle> { Some(Handle(self.find(who, false).ok()?.0 as u32)) }

    pub fn view(&self, who: impl Key) -> Option<View<'_>> {
        let (index, (at, _)) = self.find(who, true).ok()?;
        Some(View { interest: self, index, at })
    }

    fn listed(&self, index: usize) -> Option<View<'_>> {
        let Slot { shown, sets, .. } = &self.slots[index];
        self.view(Handle(index as u32)).filter(|_| shown.is_some_and(|(_, own)| own.range > 0) || !sets.left.is_empty())
    }

    pub fn views(&self) -> impl Iterator<Item = View<'_>> { (0..self.slots.len()).filter_map(|index| self.listed(index)) }
    pub fn par_views(&self) -> impl ParallelIterator<Item = View<'_>> { (0..self.slots.len()).into_par_iter().filter_map(|index| self.listed(index)) }

    fn members<'a>(&'a self, list: &'a [u32]) -> Members<'a> { Members { slots: &self.slots, list: list.iter() } }

    pub fn watchers(&self, who: impl Key) -> Option<Members<'_>> {
        let all = self.watchers.get_or_init(|| {
            let mut all = vec![Vec::new(); self.slots.len()];
            for (slot, index) in self.slots.iter().zip(0..) {
                slot.sets.sees.iter().for_each(|&other| all[other as usize].push(index));
            }
            all
        });
        Some(self.members(&all[self.find(who, true).ok()?.0]))
    }

    pub fn inserted(&self) -> Members<'_> { self.members(&self.changes[0]) }
    pub fn removed(&self) -> Members<'_> { self.members(&self.changes[1]) }
    pub fn moved(&self) -> Members<'_> { self.members(&self.changes[2]) }
    pub(crate) fn resettled(&self) -> Members<'_> { self.members(&self.changes[3]) }
    pub fn totals(&self) -> Totals { self.totals }

    pub fn within(&self, centre: Pos, radius: u8, channel: Channel) -> Result<Vec<u64>, InterestError> {
        self.map.check_bounds(centre)?;
        let reaches = |at: Pos| centre.distance_squared(at) <= u64::from(radius).pow(2) && self.shown_map.trace_line(centre, at, channel).is_clear();
        let mut ids: Vec<u64> = self.entities().filter(|one| reaches(one.2)).map(|one| one.1).collect();
        ids.sort_unstable();
        Ok(ids)
    }

    pub fn why(&self, watcher: impl Key, target: impl Key) -> Result<Reason, InterestError> {
        let ((me, (from, own)), (other, (to, _))) = (self.find(watcher, true)?, self.find(target, true)?);
        let sees = self.slots[me].sets.sees.contains(&(other as u32));
        Ok(Reason(sees, match self.shown_map.trace_line(from, to, Channel::SIGHT).blocked_at() {
            _ if from.distance_squared(to) > u64::from(own.range).pow(2) => "out of range".into(),
            Some(at) => format!("{} at {at}", self.shown_map.cell(at).noun()),
            None => "in range, with a clear line".into(),
        }))
    }

    pub(crate) fn edits(&self) -> &[Edit] { &self.edits }

    pub(crate) fn entities(&self) -> impl Iterator<Item = (Handle, u64, Pos, Settings)> {
        self.slots.iter().zip(0..).filter_map(|(slot, index)| slot.shown.map(|(at, own)| (Handle(index), slot.id, at, own)))
    }

    pub(crate) fn digest(&self) -> u64 {
        let views = self.entities().filter_map(|one| self.view(one.0));
        views.map(|view| digest::entity(view.id(), view.at, view.entered(), view.left())).fold(0, u64::wrapping_add)
    }

    pub(crate) fn needs_memories(&self) -> bool { self.entities().any(|(.., own)| own.keep_range > 0 || own.linger > 0) }

    pub(crate) fn memories(&self) -> Vec<Memory> {
        let memory = |(handle, id, ..): (Handle, u64, Pos, Settings)| {
            let sets = &self.slots[handle.index()].sets;
            let mut sees: Vec<u64> = self.members(&sets.sees).collect();
            let mut lingering: Vec<_> = sets.lingering.iter().map(|(&other, &ticks)| (self.slots[other as usize].id, ticks)).collect();
            sees.sort_unstable();
            lingering.sort_unstable();
            Memory { id, sees, lingering }
        };
        let mut all: Vec<Memory> = self.entities().map(memory).collect();
        all.sort_unstable_by_key(|memory| memory.id);
        all
    }

    pub(crate) fn restore(&mut self, memories: &[Memory]) -> Result<(), InterestError> {
        self.update()?;
        for memory in memories {
            let index = |id: u64| self.find(id, true).map(|found| found.0 as u32);
            let mut sees = memory.sees.iter().map(|&id| index(id)).collect::<Result<Vec<_>, _>>()?;
            let lingering = memory.lingering.iter().map(|&(id, ticks)| Ok((index(id)?, ticks))).collect::<Result<_, InterestError>>()?;
            sees.sort_unstable();
            let me = index(memory.id)? as usize;
            self.slots[me].sets = Sets { sees, lingering, ..Sets::default() };
        }
        self.totals.pairs = self.slots.iter().map(|slot| slot.sets.sees.len() as u64).sum();
        Ok(())
    }

    pub(crate) fn updates(&self) -> u64 { self.updates }
    pub(crate) fn has_pending(&self) -> bool { !self.pending_edits.is_empty() || self.slots.iter().any(|slot| slot.pending != slot.shown) }
}

#[derive(Clone, Copy, Debug)]
pub struct View<'a> { interest: &'a Interest, index: usize, at: Pos }

impl<'a> View<'a> {
    fn sets(&self) -> &'a Sets { &self.interest.slots[self.index].sets }
    pub fn id(&self) -> u64 { self.interest.slots[self.index].id }
    pub fn handle(&self) -> Handle { Handle(self.index as u32) }
    pub fn position(&self) -> Pos { self.at }
    pub fn sees(&self) -> Members<'a> { self.interest.members(&self.sets().sees) }
    pub fn entered(&self) -> Members<'a> { self.interest.members(&self.sets().entered) }
    pub fn left(&self) -> Members<'a> { self.interest.members(&self.sets().left) }

    pub fn leaves(&self) -> impl Iterator<Item = (u64, Leave)> + use<'a> {
        let slots = &self.interest.slots;
        let left = self.sets().left.iter().map(move |&other| &slots[other as usize]);
        left.map(|slot| (slot.id, if slot.shown.is_some() { Leave::OutOfSight } else { Leave::Removed }))
    }

    pub fn contains(&self, who: impl Key) -> bool {
        self.interest.find(who, true).is_ok_and(|(other, _)| self.sets().sees.binary_search(&(other as u32)).is_ok())
    }
}

#[derive(Clone, Debug)]
pub struct Members<'a> { slots: &'a [Slot], list: std::slice::Iter<'a, u32> }

impl<'a> Members<'a> {
    pub fn handles(self) -> impl ExactSizeIterator<Item = Handle> + Clone + use<'a> { self.list.map(|&index| Handle(index)) }
}

impl Iterator for Members<'_> {
    type Item = u64;
    fn next(&mut self) -> Option<u64> { Some(self.slots[*self.list.next()? as usize].id) }
    fn size_hint(&self) -> (usize, Option<usize>) { self.list.size_hint() }
}

impl ExactSizeIterator for Members<'_> {}
