//! What a plan needs to know of each entity, gathered once for all clients.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::costs::Prices;
use super::urgency::Message;
use crate::{Handle, Interest, Leave};

/// One thread gathers the facts of this many indexes.
const STRETCH: usize = 8192;

/// With the id, since whoever sends the message has just read this line of the cache.
#[derive(Clone, Copy, Default)]
pub(super) struct Fact {
    pub message: Message,
    pub id: u64,
}

/// Each array is by the index of a handle, and never shrinks.
#[derive(Default)]
pub(super) struct Facts {
    /// The update and the enter. The ids of the removed stay, for their leaves.
    pub all: Vec<[Fact; 2]>,
    /// No enter or update costs less.
    pub cheapest: u16,
    handles: Vec<Handle>,
    /// Whether it has been marked since the last plan.
    changed: Vec<bool>,
    /// Whom an index named at the last plan, if it names another now. Clients still hold such an
    /// index only if updates went by without a plan.
    replaced: FxHashMap<usize, u64>,
}

impl Facts {
    #[inline]
    pub(super) fn mark(&mut self, handle: Handle) {
        self.make_room(handle.index() + 1);
        self.changed[handle.index()] = true;
    }

    #[inline]
    fn make_room(&mut self, len: usize) {
        if len > self.all.len() {
            if len > self.all.capacity() {
                self.all.reserve_exact(len + len / 8 - self.all.len());
            }
            self.all.resize(len, Default::default());
            self.handles.resize(len, Handle::NOBODY);
            self.changed.resize(len, false);
        }
    }

    /// Far clients hear of an entity's changes on one plan in `far_every`.
    pub(super) fn gather(
        &mut self,
        interest: &Interest,
        prices: &Prices,
        (plan, far_every): (u64, u64),
    ) {
        self.make_room(interest.indexes());
        let Self { all, handles, changed, .. } = self;
        let stretches = (all.par_chunks_mut(STRETCH), handles.par_chunks_mut(STRETCH));
        let stretches = stretches.into_par_iter().zip(changed.par_chunks_mut(STRETCH)).enumerate();
        let outcomes = stretches.map(|(number, ((all, handles), changed))| {
            let (mut cheapest, mut replaced) = (u16::MAX, Vec::new());
            let each = all.iter_mut().zip(handles).zip(changed);
            for (index, ((facts, named), is_changed)) in (number * STRETCH..).zip(each) {
                let is_changed = std::mem::take(is_changed);
                let Some((handle, id, at, priority)) = interest.entity_at(index) else {
                    facts[0].message = Message::default();
                    continue;
                };
                if (*named, facts[0].id) != (handle, id) {
                    replaced.extend((*named != Handle::NOBODY).then_some((index, facts[0].id)));
                    *named = handle;
                }
                // By id, so that the far do not all fall due on one plan.
                let is_off_beat = far_every > 1 && id % far_every != plan % far_every;
                let flags = (Message::CHANGED * u8::from(is_changed))
                    | (Message::OFF_BEAT * u8::from(is_off_beat));
                let (enter, update) = prices.of(handle);
                cheapest = cheapest.min(enter).min(update);
                let fact =
                    |cost, flags| Fact { message: Message::new(at, cost, priority, flags), id };
                *facts = [fact(update, flags), fact(enter, Message::ENTER)];
            }
            (cheapest, replaced)
        });
        let outcomes: Vec<_> = interest.install(|| outcomes.collect());
        self.cheapest = outcomes.iter().map(|it| it.0).min().unwrap_or(u16::MAX);
        self.replaced = outcomes.into_iter().flat_map(|it| it.1).collect();
    }

    #[inline(always)]
    pub(super) fn id(&self, index: usize) -> u64 {
        self.all[index][0].id
    }

    pub(super) fn is_replaced(&self, index: usize) -> bool {
        self.replaced.contains_key(&index)
    }

    /// The leave of whom `index` named at the last plan.
    #[inline(always)]
    pub(super) fn leave(&self, index: usize) -> (u64, Leave) {
        if let Some(&id) = self.replaced.get(&index) {
            return (id, Leave::Removed);
        }
        let lives = self.all[index][0].message.is_of_the_living();
        (self.id(index), if lives { Leave::OutOfSight } else { Leave::Removed })
    }
}
