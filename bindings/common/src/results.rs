//! Results as flat arrays, to cross into another language in one piece. Each can be filled again,
//! and then uses the memory that it has.

use layersim::send::Planner;
use layersim::{Interest, Members};

/// 32 KiB.
const BATCH_IDS: usize = 4096;

/// Lists of ids, end to end. List `n` is `ids[starts[n]..starts[n + 1]]`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Lists {
    /// Once filled, it has one more than there are lists.
    pub starts: Vec<usize>,
    /// The ids of all the lists.
    pub ids: Vec<u64>,
}

impl Lists {
    /// List `n`.
    pub fn get(&self, n: usize) -> &[u64] {
        &self.ids[self.starts[n]..self.starts[n + 1]]
    }

    fn clear(&mut self) {
        self.ids.clear();
        self.restart();
    }

    fn restart(&mut self) {
        self.starts.clear();
        self.starts.push(0);
    }

    /// Writes over the ids from `start`, and gives the end.
    #[inline(always)]
    fn put(&mut self, start: usize, members: Members<'_>) -> usize {
        let ids = &mut self.ids[..];
        members.fold(start, |end, id| {
            ids[end] = id;
            end + 1
        })
    }

    #[inline(always)]
    fn push(&mut self, ids: impl Iterator<Item = u64>) {
        // `extend` would not use the engine's vector instructions.
        ids.for_each(|id| self.ids.push(id));
        self.starts.push(self.ids.len());
    }
}

/// The enters and leaves of the last update, for each watcher that has any.
///
/// A leave is a removal if its id is among `Interest::removed`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Changes {
    /// In the order of `Interest::views`.
    pub watchers: Vec<u64>,
    /// A list for each watcher.
    pub entered: Lists,
    /// A list for each watcher.
    pub left: Lists,
}

impl Changes {
    /// Replaces the contents with all changes.
    pub fn fill(&mut self, interest: &Interest) {
        let totals = interest.totals();
        self.entered.ids.resize(totals.enters as usize, 0);
        self.left.ids.resize(totals.leaves as usize, 0);
        self.write(interest, usize::MAX, |_| ());
    }

    /// Gives `each` all changes, a few watchers at a time. This is faster than [`Changes::fill`] in
    /// a large world, since a batch stays in the processor's cache. `ids` runs on past its lists.
    pub fn in_batches(&mut self, interest: &Interest, mut each: impl FnMut(&Self)) {
        let totals = interest.totals();
        for (lists, all) in [(&mut self.entered, totals.enters), (&mut self.left, totals.leaves)] {
            if lists.ids.len() < all as usize {
                // One watcher could have them all. Zeroed memory costs nothing until it is used.
                lists.ids = vec![0; (all as usize).next_power_of_two()];
            }
        }
        self.write(interest, BATCH_IDS, &mut each);
        if !self.watchers.is_empty() {
            each(self);
        }
    }

    /// Whenever it holds `most` ids or more, it calls `each` and starts again.
    #[inline(always)]
    fn write(&mut self, interest: &Interest, most: usize, mut each: impl FnMut(&Self)) {
        self.restart();
        let mut ends = (0, 0);
        interest.views().for_each(|view| {
            let next =
                (self.entered.put(ends.0, view.entered()), self.left.put(ends.1, view.left()));
            if next != ends {
                ends = next;
                self.watchers.push(view.id());
                self.entered.starts.push(ends.0);
                self.left.starts.push(ends.1);
                if ends.0 + ends.1 >= most {
                    each(self);
                    self.restart();
                    ends = (0, 0);
                }
            }
        });
    }

    fn restart(&mut self) {
        self.watchers.clear();
        self.entered.restart();
        self.left.restart();
    }
}

/// The sets of the last update, for each watcher of `Interest::views`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sets {
    /// In the order of `Interest::views`.
    pub watchers: Vec<u64>,
    /// A list for each watcher.
    pub sees: Lists,
}

impl Sets {
    /// Replaces the contents with all sets.
    pub fn fill(&mut self, interest: &Interest) {
        self.watchers.clear();
        self.sees.clear();
        interest.views().for_each(|view| {
            self.watchers.push(view.id());
            self.sees.push(view.sees());
        });
    }
}

/// The packets of the last plan. Each field has an entry for each; see `send::Packet`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Packets {
    pub clients: Vec<u64>,
    pub numbers: Vec<u64>,
    pub bytes: Vec<u32>,
    pub leaves: Lists,
    /// Those of the leaves that are removals.
    pub removed: Lists,
    pub enters: Lists,
    pub updates: Lists,
}

impl Packets {
    /// Replaces the contents with all packets.
    pub fn fill(&mut self, planner: &Planner) {
        let Self { clients, numbers, bytes, leaves, removed, enters, updates } = self;
        let mut lists = [leaves, removed, enters, updates];
        clients.clear();
        numbers.clear();
        bytes.clear();
        lists.iter_mut().for_each(|lists| lists.clear());
        for packet in planner.packets() {
            clients.push(packet.client());
            numbers.push(packet.number());
            bytes.push(packet.bytes());
            let own = [packet.leaves(), packet.removed(), packet.enters(), packet.updates()];
            lists.iter_mut().zip(own).for_each(|(lists, ids)| lists.push(ids.iter().copied()));
        }
    }
}
