//! The packets of one client that may yet be lost.
//!
//! For any one id, at most one enter or leave is under way, and nothing follows it until it has
//! been reported. So whatever is lost, what does arrive makes sense.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::marks::Marks;
use super::packet::Packet;
use super::pairs::Pair;
use super::urgency::wait_after;
use crate::Leave;
use crate::simd::Lanes;

/// After this many plans without a report on some packet, its client is sent no more.
const PATIENCE: u64 = 1024;

/// How a client's packets travel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Delivery {
    /// Every packet arrives, in order, as over TCP. None is reported.
    Reliable,
    /// Packets can be lost, and the server reports each one, once and truly. The client must
    /// throw away a packet that arrives after a later one, which then counts as lost.
    ///
    /// An entity's updates and its leave wait until its enter has been reported as delivered, and
    /// so does an enter for the leave before it.
    Reported,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fate {
    Open,
    Delivered,
    Lost,
    /// Reported and dealt with. It stays while an earlier packet is open, whose news it replaces.
    Settled,
}

struct Sent {
    number: u64,
    fate: Fate,
    /// Of the leaves, and then of the enters.
    ids: Box<[u64]>,
    leaves: usize,
    /// Of the enters, and then of the updates.
    indexes: Box<[u32]>,
}

/// An entity that has left the set, and that the client may still have.
struct Departure {
    cause: Leave,
    /// The index of the pair that waits, if the id is in the set again.
    returned: Option<u32>,
}

#[derive(Default)]
pub(super) struct Flight {
    /// Oldest first.
    packets: VecDeque<Sent>,
    departures: FxHashMap<u64, Departure>,
}

impl Flight {
    /// Says whether the packet was open. The next plan draws the consequences.
    pub(super) fn report(&mut self, number: u64, fate: Fate) -> bool {
        let found = self.packets.binary_search_by_key(&number, |sent| sent.number).ok();
        let open = found.map(|at| &mut self.packets[at]).filter(|sent| sent.fate == Fate::Open);
        open.map(|sent| sent.fate = fate).is_some()
    }

    /// Whether the client is left out of this plan.
    pub(super) fn is_unanswered(&self, plan: u64) -> bool {
        let oldest = self.packets.iter().find(|sent| sent.fate == Fate::Open);
        oldest.is_some_and(|sent| plan - sent.number > PATIENCE)
    }

    /// `indexes` are those of the enters and then of the updates.
    pub(super) fn send(&mut self, packet: Packet<'_>, indexes: &[u32]) {
        let leaves = packet.leaves().len();
        self.packets.push_back(Sent {
            number: packet.number,
            fate: Fate::Open,
            ids: packet.ids[..leaves + packet.enters().len()].into(),
            leaves,
            indexes: indexes.into(),
        });
    }

    /// Notes that a pair has left the set.
    pub(super) fn depart(&mut self, pair: Pair, (id, cause): (u64, Leave)) {
        if !pair.is(Pair::UNKNOWN) {
            self.departures.insert(id, Departure { cause, returned: None });
        } else if pair.is(Pair::BLOCKED) {
            self.departures.entry(id).and_modify(|departure| departure.returned = None);
        }
    }

    /// Blocks a new pair if the client may still have its id.
    pub(super) fn admit(&mut self, pair: &mut Pair, id: u64) {
        if let Some(departure) = self.departures.get_mut(&id) {
            departure.returned = Some(pair.index() as u32);
            pair.0 |= Pair::BLOCKED;
        }
    }

    /// Takes up the reports since the last plan, on the pairs as that plan left them.
    #[inline(always)]
    pub(super) fn settle(
        &mut self,
        lanes: impl Lanes,
        plan: u64,
        pairs: &mut Vec<Pair>,
        marks: &mut Marks,
        owed_leaves: &mut Vec<(u64, Leave)>,
    ) {
        for at in 0..self.packets.len() {
            let Sent { number, fate, ids, leaves, indexes } = &self.packets[at];
            if matches!(fate, Fate::Open | Fate::Settled) {
                continue;
            }
            let (is_lost, wait) = (*fate == Fate::Lost, wait_after(plan - number));
            let (leaves, enters) = ids.split_at(*leaves);
            let mut freed = Vec::new();
            // Says whether the id has left. If the client has it, it is owed a leave.
            let mut conclude = |id: u64, client_has_it: bool| {
                let Some(&Departure { cause, returned }) = self.departures.get(&id) else {
                    return false;
                };
                if client_has_it {
                    owed_leaves.push((id, cause));
                } else {
                    self.departures.remove(&id);
                    freed.extend(returned);
                }
                true
            };
            for &id in leaves {
                conclude(id, is_lost);
            }
            for (&id, &index) in enters.iter().zip(indexes) {
                if !conclude(id, !is_lost) {
                    marks.mark(index as usize);
                }
            }
            if is_lost {
                marks.change(lanes, pairs, |pair| pair.unblocked().owed(Pair::UNKNOWN, wait));
                indexes[enters.len()..].iter().for_each(|&index| marks.mark(index as usize));
                let newer = self.packets.range(at + 1..).flat_map(|sent| &sent.indexes);
                newer.for_each(|&index| _ = marks.unmark(index as usize));
                marks.change(lanes, pairs, |pair| pair.owed(0, wait));
            }
            freed.into_iter().for_each(|index| marks.mark(index as usize));
            marks.change(lanes, pairs, Pair::unblocked);
            self.packets[at].fate = Fate::Settled;
        }
        while self.packets.front().is_some_and(|sent| sent.fate == Fate::Settled) {
            self.packets.pop_front();
        }
    }
}
