//! Results as flat arrays, to cross into another language in one piece. Each can be filled again,
//! and then uses the memory that it has.

use layersim::send::Planner;
use layersim::{Interest, View};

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
        self.starts.clear();
        self.starts.push(0);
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
        self.clear();
        interest.views().for_each(|view| self.push(view));
    }

    fn clear(&mut self) {
        self.watchers.clear();
        self.entered.clear();
        self.left.clear();
    }

    fn len(&self) -> usize {
        self.entered.ids.len() + self.left.ids.len()
    }

    #[inline(always)]
    fn push(&mut self, view: View<'_>) {
        let before = self.len();
        self.entered.push(view.entered());
        self.left.push(view.left());
        if self.len() == before {
            self.entered.starts.pop();
            self.left.starts.pop();
        } else {
            self.watchers.push(view.id());
        }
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
