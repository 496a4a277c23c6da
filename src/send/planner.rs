//! [`Planner`], and a plan for all clients.

use std::fmt;
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::batch::{Batch, reserve, trim};
use super::client::{Client, Round, Scratch};
use super::costs::Prices;
use super::facts::Facts;
use super::flight::Fate;
use super::urgency::Clock;
use super::{Costs, Delivery, Packet, SendError};
use crate::simd::{Lanes, Level, with_lanes};
use crate::{Handle, Interest, InterestError, Key, View};

/// Clients are planned this many at a time, and their lists share arrays.
const BATCH: usize = 64;
/// Neighbours read the same entities, so clients are put in the map's order after this many plans.
const REORDER_EVERY: u64 = 64;
/// The first of what a client needs is asked for this many clients before it is planned.
const STAGES: usize = 6;

/// Decides which leaves, enters and updates each client is sent now, within its budget.
///
/// Each tick, update the [`Interest`], [`mark`](Self::mark) what has changed, call
/// [`plan`](Self::plan), and send the [`packets`](Self::packets). A planner serves one `Interest`.
///
/// Leaves go first. Enters and updates follow in the order of their `priority`, times their wait,
/// over their distance, and each that still fits is taken. What has waited for about 1,024 plans
/// goes before all that, oldest first, so nothing starves.
///
/// ```
/// use layersim::send::{Costs, Delivery, Planner};
/// use layersim::{Interest, Map, Pos, Settings};
///
/// let mut interest = Interest::new(Map::open(32, 32)?);
/// interest.insert(1, Pos::new(0, 0, 1), Settings::new(16))?;
/// interest.insert(2, Pos::new(12, 0, 1), Settings::new(0))?;
/// interest.insert(3, Pos::new(2, 0, 1), Settings::new(0))?;
/// let mut planner = Planner::new(Costs::new(32, 12, 4).with_packet(40));
/// planner.add_client(1, 100, Delivery::Reliable)?;
///
/// // There is room for one enter a tick, and the nearer goes first.
/// for expected in [3, 2] {
///     interest.update()?;
///     planner.mark_moved(&interest);
///     planner.plan(&interest);
///     assert_eq!(planner.packet(1)?.unwrap().enters(), [expected]);
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Planner {
    prices: Prices,
    facts: Facts,
    far_from: u8,
    far_every: u32,
    clients: Vec<Client>,
    /// Where each id is among the clients.
    places: FxHashMap<u64, u32>,
    batches: Vec<Batch>,
    scratches: Mutex<Vec<Scratch>>,
    plans: u64,
    /// The interest's count at the last plan.
    updates: u64,
}

/// Clients, and what is to be told.
impl Planner {
    /// No clients yet. Every entity's messages have these costs until it is given its own.
    pub fn new(costs: Costs) -> Self {
        Self {
            prices: Prices::new(costs),
            facts: Facts::default(),
            far_from: 0,
            far_every: 1,
            clients: Vec::new(),
            places: FxHashMap::default(),
            batches: Vec::new(),
            scratches: Mutex::default(),
            plans: 0,
            updates: 0,
        }
    }

    /// A client hears of the changes to an entity that is `distance` cells away, or more, on at
    /// most one plan in `every`. Enters and leaves do not wait. 0 and 1 turn it off.
    #[must_use]
    pub fn with_far_rate(self, distance: u8, every: u32) -> Self {
        Self { far_from: distance, far_every: every, ..self }
    }

    /// Adds a client that knows nothing yet, and is to be told the set of the entity `id`.
    ///
    /// It outlives that entity: while none has the id, its set is empty. See
    /// [`set_budget`](Self::set_budget) for `budget`.
    pub fn add_client(
        &mut self,
        id: u64,
        budget: u32,
        delivery: Delivery,
    ) -> Result<(), SendError> {
        if self.places.contains_key(&id) {
            return Err(SendError::DuplicateClient(id));
        }
        self.prices.replace_budget(0, budget)?;
        self.places.insert(id, self.clients.len() as u32);
        self.clients.push(Client::new(id, budget, delivery));
        Ok(())
    }

    /// Forgets a client, and all that it was sent and is owed.
    pub fn remove_client(&mut self, id: u64) -> Result<(), SendError> {
        let place = self.place(id)?;
        self.prices.replace_budget(self.clients.swap_remove(place).budget, 0)?;
        self.places.remove(&id);
        if let Some(moved) = self.clients.get_mut(place) {
            self.batches.get(moved.batch as usize).into_iter().for_each(|it| moved.detach(it));
            self.places.insert(moved.id, place as u32);
        }
        Ok(())
    }

    /// The most bytes in each of a client's packets, overhead included. 0 pauses the client, and
    /// it is owed what it misses.
    ///
    /// Any other budget must hold a packet with the largest message of any entity, or it is
    /// refused with [`SendError::NeverFits`].
    pub fn set_budget(&mut self, id: u64, budget: u32) -> Result<(), SendError> {
        let place = self.place(id)?;
        self.prices.replace_budget(self.clients[place].budget, budget)?;
        self.clients[place].budget = budget;
        Ok(())
    }

    /// Gives a living entity its own costs for an enter and an update, until it is removed.
    ///
    /// Costs that some client's budget cannot hold are refused with [`SendError::NeverFits`].
    pub fn set_costs(
        &mut self,
        interest: &Interest,
        who: impl Key,
        enter: u16,
        update: u16,
    ) -> Result<(), SendError> {
        self.prices.set(living(interest, who)?, enter, update)
    }

    /// Says that a living entity has changed, so the clients that have it are owed an update.
    #[inline]
    pub fn mark(&mut self, interest: &Interest, who: impl Key) -> Result<(), SendError> {
        self.facts.mark(living(interest, who)?);
        Ok(())
    }

    /// Marks all of [`Interest::moved`]. Call it after every update, even one with no plan.
    pub fn mark_moved(&mut self, interest: &Interest) {
        interest.moved().handles().for_each(|handle| self.facts.mark(handle));
    }

    /// Reports that a client with [`Delivery::Reported`] has taken in the packet of this number.
    /// Reports may come late, and in any order.
    pub fn delivered(&mut self, client: u64, packet: u64) -> Result<(), SendError> {
        self.report(client, packet, Fate::Delivered)
    }

    /// Reports that it never will. Its messages are owed again, unless newer ones replace them.
    pub fn lost(&mut self, client: u64, packet: u64) -> Result<(), SendError> {
        self.report(client, packet, Fate::Lost)
    }

    fn report(&mut self, client: u64, packet: u64, fate: Fate) -> Result<(), SendError> {
        let place = self.place(client)?;
        let was_open = self.clients[place].flight().is_some_and(|it| it.report(packet, fate));
        if was_open { Ok(()) } else { Err(SendError::NotInFlight { client, packet }) }
    }

    /// The clients with a packet that has had no report for more than 1,024 plans. They are sent
    /// nothing until it has one, so report it or remove them.
    pub fn unanswered(&self) -> impl Iterator<Item = u64> {
        self.clients.iter().filter(|it| it.is_unanswered(self.plans)).map(|client| client.id)
    }

    fn place(&self, id: u64) -> Result<usize, SendError> {
        self.places.get(&id).map(|&place| place as usize).ok_or(SendError::UnknownClient(id))
    }
}

#[inline]
fn living(interest: &Interest, who: impl Key) -> Result<Handle, InterestError> {
    interest.living(who).ok_or_else(|| InterestError::missing(who.name()))
}

/// Planning, and its results.
impl Planner {
    /// Works out a packet for each client from the sets of the last update, on the pool that
    /// updates use. The packets count as sent.
    ///
    /// One plan for each update is fastest, but there may be more or fewer.
    pub fn plan(&mut self, interest: &Interest) {
        if self.plans.is_multiple_of(REORDER_EVERY) {
            self.reorder(interest);
        }
        self.plans += 1;
        self.prices.forget_removed(interest);
        self.facts.gather(interest, &self.prices, (self.plans, self.far_every.into()));
        let before = std::mem::replace(&mut self.updates, interest.updates());
        let round = Round {
            interest,
            updates: self.updates.checked_sub(before),
            facts: &self.facts,
            costs: self.prices.usual,
            number: self.plans,
            clock: Clock::new(self.plans, self.far_from),
        };
        let level = Level::at_most(interest.simd());
        self.batches.resize(self.clients.len().div_ceil(BATCH), Batch::default());
        let batches = self.clients.par_chunks_mut(BATCH).zip(&mut self.batches).enumerate();
        let scratches = || self.scratches.lock().unwrap_or_else(PoisonError::into_inner);
        interest.install(|| {
            batches.for_each(|(number, (clients, batch))| {
                let mut scratch = scratches().pop().unwrap_or_default();
                clients.iter_mut().for_each(|client| client.batch = number as u32);
                with_lanes!(level, lanes => lanes.enter(
                    #[inline(always)]
                    || plan_batch(lanes, &round, clients, batch, &mut scratch)
                ));
                scratches().push(scratch);
            });
        });
    }

    fn reorder(&mut self, interest: &Interest) {
        interest.install(|| {
            self.clients.par_sort_by_cached_key(|client| {
                let at = interest.position(client.handle).or_else(|| interest.position(client.id));
                at.map(|at| (at.y / 128, at.x / 32, at.y / 32, at.layer, at.y / 16))
            })
        });
        self.clients.shrink_to(self.clients.len() + self.clients.len() / 64);
        self.places.extend(self.clients.iter().map(|client| client.id).zip(0..));
        let lists = self.clients.par_chunks_mut(BATCH).map(|it| Client::regroup(it, &self.batches));
        let lists: Vec<_> = interest.install(|| lists.collect());
        self.batches.resize(lists.len(), Batch::default());
        self.batches.iter_mut().zip(lists).for_each(|(batch, pairs)| batch.pairs = pairs);
    }

    /// What the last plan has for a client: `None` if it has nothing.
    pub fn packet(&self, client: u64) -> Result<Option<Packet<'_>>, SendError> {
        Ok(self.packet_of(&self.clients[self.place(client)?]))
    }

    /// Every packet of the last plan, in no particular order.
    pub fn packets(&self) -> impl Iterator<Item = Packet<'_>> {
        self.clients.iter().filter_map(|client| self.packet_of(client))
    }

    /// As [`packets`](Self::packets), for writing them on the caller's current rayon pool.
    pub fn par_packets(&self) -> impl ParallelIterator<Item = Packet<'_>> {
        self.clients.par_iter().filter_map(|client| self.packet_of(client))
    }

    #[inline]
    fn packet_of(&self, client: &Client) -> Option<Packet<'_>> {
        client.packet(self.plans, &self.batches.get(client.batch as usize)?.ids)
    }
}

#[inline(always)]
fn plan_batch(
    lanes: impl Lanes,
    round: &Round<'_>,
    clients: &mut [Client],
    batch: &mut Batch,
    scratch: &mut Scratch,
) {
    scratch.marks.grow(round.facts.all.len());
    scratch.next.pairs.clear();
    scratch.next.ids = std::mem::take(&mut batch.ids);
    scratch.next.ids.clear();
    // Each fetch needs the one before, so several clients are at different stages.
    let mut views = [None; 4];
    for turn in 0..clients.len() + STAGES {
        let at_stage = |stage| turn.checked_sub(stage).filter(|&at| at < clients.len());
        if let Some(at) = at_stage(0) {
            round.interest.prefetch_view(clients[at].handle);
        }
        if let Some(at) = at_stage(STAGES - 3) {
            clients[at].prefetch(batch, &scratch.next.ids);
            views[at % 4] = clients[at].look(round).inspect(View::prefetch_changes);
        }
        if let Some(at) = at_stage(STAGES - 1) {
            clients[at].prefetch_facts(batch, round.facts);
        }
        if let Some(at) = at_stage(STAGES) {
            clients[at].plan(lanes, round, views[at % 4], batch, scratch);
        }
    }
    batch.ids = std::mem::take(&mut scratch.next.ids);
    batch.pairs.clear();
    reserve(&mut batch.pairs, scratch.next.pairs.len());
    batch.pairs.extend_from_slice(&scratch.next.pairs);
    trim(&mut batch.pairs);
    trim(&mut batch.ids);
}

impl fmt::Debug for Planner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Planner")
            .field("clients", &self.clients.len())
            .field("plans", &self.plans)
            .finish_non_exhaustive()
    }
}
