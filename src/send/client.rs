//! One client's part of a plan.

use std::ops::Range;

use super::batch::{Batch, reserve};
use super::choice::Choice;
use super::costs::Costs;
use super::facts::Facts;
use super::flight::{Delivery, Flight};
use super::marks::Marks;
use super::packet::{Layout, Packet};
use super::pairs::Pair;
use super::urgency::Clock;
use crate::simd::{Lanes, prefetch, prefetch_item};
use crate::{Handle, Interest, Leave, Pos, View};

/// What is the same for all clients of one plan.
pub(super) struct Round<'a> {
    pub interest: &'a Interest,
    /// Since the last plan. `None` if the count has gone back.
    pub updates: Option<u64>,
    pub facts: &'a Facts,
    pub costs: Costs,
    pub number: u64,
    pub clock: Clock,
}

/// What a thread reuses from client to client.
#[derive(Default)]
pub(super) struct Scratch {
    pub marks: Marks,
    pairs: Vec<Pair>,
    leaves: Vec<(u64, Leave)>,
    choice: Choice,
    indexes: Vec<u32>,
    /// The next state of the batch that is being planned.
    pub next: Batch,
}

/// What most clients on reliable links never need.
#[derive(Default)]
struct Arrears {
    /// Its pairs, while it changes batches.
    pairs: Vec<Pair>,
    leaves: Vec<(u64, Leave)>,
    flight: Option<Flight>,
}

pub(super) struct Client {
    pub id: u64,
    pub budget: u32,
    /// Its entity at the last plan, or nobody.
    pub handle: Handle,
    /// Where its pairs are in its batch.
    pairs: Range<u32>,
    arrears: Option<Box<Arrears>>,
    /// Its packet is in this batch, from this id on.
    pub batch: u32,
    start: u32,
    layout: Layout,
    bytes: u32,
}

impl Client {
    pub(super) fn new(id: u64, budget: u32, delivery: Delivery) -> Self {
        let reported = || Arrears { flight: Some(Flight::default()), ..Arrears::default() };
        Self {
            id,
            budget,
            handle: Handle::NOBODY,
            pairs: 0..0,
            arrears: (delivery == Delivery::Reported).then(|| Box::new(reported())),
            batch: 0,
            start: 0,
            layout: Layout::default(),
            bytes: 0,
        }
    }

    #[inline(always)]
    pub(super) fn flight(&mut self) -> Option<&mut Flight> {
        self.arrears.as_mut()?.flight.as_mut()
    }

    pub(super) fn is_unanswered(&self, plan: u64) -> bool {
        let flight = self.arrears.as_ref().and_then(|arrears| arrears.flight.as_ref());
        flight.is_some_and(|flight| flight.is_unanswered(plan))
    }

    /// Its packet of the last plan, given the ids of its batch.
    #[inline]
    pub(super) fn packet<'a>(&self, number: u64, batch: &'a [u64]) -> Option<Packet<'a>> {
        let &Self { id, bytes, layout, start, .. } = self;
        let ids = (layout.len() > 0).then(|| &batch[start as usize..][..layout.len()])?;
        Some(Packet { client: id, number, bytes, layout, ids })
    }

    /// What its entity sees, if it has one.
    #[inline(always)]
    pub(super) fn look<'a>(&self, round: &Round<'a>) -> Option<View<'a>> {
        // Over many updates a handle can come to name another entity.
        let by_handle =
            matches!(round.updates, Some(0 | 1)).then(|| round.interest.view(self.handle));
        by_handle.flatten().or_else(|| round.interest.view(self.id))
    }

    /// Takes its pairs out of its batch, so that the next plan can have it in another.
    pub(super) fn detach(&mut self, batch: &Batch) {
        let pairs = self.take_pairs(batch);
        if !pairs.is_empty() {
            self.arrears.get_or_insert_default().pairs = pairs.into();
        }
    }

    /// Moves the pairs of `clients` out of the `batches` that they were in, into a list of their own.
    pub(super) fn regroup(clients: &mut [Self], batches: &[Batch]) -> Vec<Pair> {
        let mut pairs = Vec::new();
        reserve(&mut pairs, clients.iter().map(|it| it.pairs.len()).sum());
        for client in clients {
            let start = pairs.len() as u32;
            // A new client has no pairs, and may have no batch.
            let batch = batches.get(client.batch as usize);
            pairs.extend_from_slice(batch.map_or(&[], |batch| client.pairs_in(batch)));
            client.pairs = start..pairs.len() as u32;
        }
        pairs
    }

    #[inline(always)]
    fn take_pairs<'a>(&mut self, batch: &'a Batch) -> &'a [Pair] {
        let pairs = self.pairs_in(batch);
        self.pairs = 0..0;
        pairs
    }

    #[inline(always)]
    fn pairs_in<'a>(&self, batch: &'a Batch) -> &'a [Pair] {
        &batch.pairs[self.pairs.start as usize..self.pairs.end as usize]
    }

    /// Asks for its pairs, and for where among the `ids` its packet is likely to go.
    #[inline(always)]
    pub(super) fn prefetch(&self, batch: &Batch, ids: &[u64]) {
        for at in (0..self.layout.len().min(256)).step_by(8) {
            prefetch_item(ids, self.start as usize + at);
        }
        prefetch(self.pairs_in(batch));
    }

    /// Asks for what its pairs name. In a longer list the misses overlap by themselves.
    #[inline(always)]
    pub(super) fn prefetch_facts(&self, batch: &Batch, facts: &Facts) {
        for eight in self.pairs_in(batch).as_chunks::<8>().0.iter().take(24) {
            eight.iter().for_each(|pair| prefetch_item(&facts.all, pair.index()));
        }
    }

    /// Appends its pairs and its packet to `scratch.next`.
    #[inline(always)]
    pub(super) fn plan(
        &mut self,
        lanes: impl Lanes,
        round: &Round<'_>,
        view: Option<View<'_>>,
        batch: &Batch,
        scratch: &mut Scratch,
    ) {
        let Scratch { marks, pairs, leaves, choice, .. } = scratch;
        pairs.clear();
        pairs.extend_from_slice(self.take_pairs(batch));
        leaves.clear();
        if let Some(arrears) = &mut self.arrears {
            pairs.extend(std::mem::take(&mut arrears.pairs));
            leaves.append(&mut arrears.leaves);
            if let Some(flight) = &mut arrears.flight {
                lanes.apart(
                    #[inline(always)]
                    || flight.settle(lanes, round.number, pairs, marks, leaves),
                );
            }
        }
        self.follow(lanes, round, view, marks, pairs, leaves);
        let here = view.map_or(Pos::new(0, 0, 0), |view| view.position());
        choice.rank(lanes, pairs, round.facts.all.as_flattened(), round.clock, here);
        self.fill_packet(lanes, round, scratch);
        self.keep(scratch);
    }

    /// Makes the pairs those of the set, and notes the leaves that the client is owed.
    #[inline(always)]
    fn follow(
        &mut self,
        lanes: impl Lanes,
        round: &Round<'_>,
        view: Option<View<'_>>,
        marks: &mut Marks,
        pairs: &mut Vec<Pair>,
        leaves: &mut Vec<(u64, Leave)>,
    ) {
        let handle = view.map_or(Handle::NOBODY, |view| view.handle());
        let is_same = std::mem::replace(&mut self.handle, handle) == handle;
        let (facts, mut flight) = (round.facts, self.flight());
        let changes = match (view, round.updates) {
            (_, Some(0)) if is_same => return,
            (Some(view), Some(1)) if is_same => {
                view.left().handles().for_each(|it| marks.mark(it.index()));
                Ok(view)
            }
            _ => Err(compare(facts, view, marks, pairs)),
        };
        marks.take(
            lanes,
            pairs,
            #[inline(always)]
            |pairs, place| {
                let pair = pairs.swap_remove(place);
                let leave = facts.leave(pair.index());
                // Without a branch, which the processor would not foresee.
                leaves.push(leave);
                leaves.truncate(leaves.len() - usize::from(pair.is(Pair::UNKNOWN | Pair::BLOCKED)));
                flight.iter_mut().for_each(|flight| flight.depart(pair, leave));
            },
        );
        let stayed = pairs.len();
        match changes {
            Ok(view) => {
                view.entered().handles().for_each(|it| pairs.push(Pair::entering(it.index())));
            }
            Err(entered) => pairs.extend(entered),
        }
        if let Some(flight) = flight {
            pairs[stayed..].iter_mut().for_each(|pair| flight.admit(pair, facts.id(pair.index())));
        }
    }

    #[inline(always)]
    fn fill_packet(&mut self, lanes: impl Lanes, round: &Round<'_>, scratch: &mut Scratch) {
        let Scratch { pairs, leaves, choice, indexes, next: Batch { ids, .. }, .. } = scratch;
        (self.start, self.layout) = (ids.len() as u32, Layout::default());
        if self.budget == 0 || self.is_unanswered(round.number) {
            return;
        }
        let leave = u32::from(round.costs.leave);
        let count = (self.budget - u32::from(round.costs.packet)).checked_div(leave);
        let sent = &leaves[..leaves.len().min(count.unwrap_or(u32::MAX) as usize)];
        self.bytes = u32::from(round.costs.packet) + leave * sent.len() as u32;
        if sent.len() == leaves.len() {
            // Fibonacci hashing, so that no period of the game keeps one pair behind its equals.
            let turn = round.number.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
            self.bytes += choice.choose(
                lanes,
                self.budget - self.bytes,
                round.facts.cheapest.into(),
                turn as u32,
            );
        }

        let enters = choice.list(lanes, indexes) as u32;
        reserve(ids, sent.len() + indexes.len());
        ids.extend(sent.iter().filter(|it| it.1 != Leave::Removed).map(|it| it.0));
        let out_of_sight = ids.len() as u32 - self.start;
        if (out_of_sight as usize) < sent.len() {
            ids.extend(sent.iter().filter(|it| it.1 == Leave::Removed).map(|it| it.0));
        }
        let after_enter = if self.flight().is_some() { Pair::BLOCKED } else { 0 };
        let (pairs, facts) = (&mut pairs[..], &round.facts.all[..]);
        ids.extend(indexes.iter_mut().map(|place| {
            let pair = &mut pairs[*place as usize];
            *pair = pair.sent(after_enter * u32::from(pair.is(Pair::UNKNOWN)));
            *place = pair.index() as u32;
            facts[pair.index()][0].id
        }));
        let updates = indexes.len() as u32 - enters;
        self.layout = Layout { out_of_sight, leaves: sent.len() as u32, enters, updates };
        if let Some((packet, flight)) = self.packet(round.number, ids).zip(self.flight()) {
            flight.send(packet, indexes);
        }
    }

    #[inline(always)]
    fn keep(&mut self, Scratch { pairs, leaves, next, .. }: &mut Scratch) {
        self.pairs.start = next.pairs.len() as u32;
        next.pairs.extend_from_slice(pairs);
        self.pairs.end = next.pairs.len() as u32;
        let leaves = &leaves[self.layout.leaves as usize..];
        if leaves.is_empty() {
            self.arrears.take_if(|arrears| arrears.flight.is_none());
        } else {
            self.arrears.get_or_insert_default().leaves.extend(leaves);
        }
    }
}

/// For when the view's own changes do not lead on from the pairs. Marks the pairs that are not
/// in the set, and gives those that are missing.
#[inline(never)]
fn compare(facts: &Facts, view: Option<View<'_>>, marks: &mut Marks, pairs: &[Pair]) -> Vec<Pair> {
    pairs.iter().for_each(|pair| marks.mark(pair.index()));
    let mut entered = Vec::new();
    for index in view.into_iter().flat_map(|view| view.sees().handles()).map(Handle::index) {
        if facts.is_replaced(index) || !marks.unmark(index) {
            entered.push(Pair::entering(index));
        }
    }
    entered
}
