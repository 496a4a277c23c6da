//! Adding messages up by client, group and second.

use std::cmp::Reverse;

use super::backlog::Waits;
use super::figures::{
    Audience, ByMode, Flow, RADIUS_ONLY, SEND_TO_ALL, SIGHT, Sent, Traffic, WorstClient,
};
use super::heat::Heat;
use super::messages::Recipient;
use super::model::Model;
use super::seconds::{Lanes, Seconds};
use crate::loadtest::stats::{Samples, Spread};
use crate::loadtest::subject::Subject;

/// What a second holds so far.
#[derive(Clone, Copy, Default)]
struct Meter {
    bytes: u64,
    messages: u64,
}

impl Meter {
    fn add(&mut self, sent: &Sent) {
        self.bytes = self.bytes.saturating_add(sent.bytes);
        self.messages += sent.messages();
    }
}

/// A sample for each second.
#[derive(Clone, Default)]
struct Readings {
    bytes: Samples,
    messages: Samples,
}

impl Readings {
    fn add(&mut self, meter: Meter) {
        self.bytes.add(meter.bytes);
        self.messages.add(meter.messages);
    }
}

/// One audience under one mode.
#[derive(Clone, Default)]
struct Column {
    total: Sent,
    clients: Readings,
    server: Readings,
    server_meters: Lanes<Meter>,
    /// Bytes, the second's first tick, and id. Ties go to the earlier second and the lower id.
    worst: Option<(u64, Reverse<u64>, Reverse<u64>)>,
}

#[derive(Clone, Default)]
struct Ledger {
    most_clients: u64,
    client_ticks: u64,
    /// What sight would send with no budget, which is how the other modes are priced.
    unlimited_bytes: u64,
    columns: ByMode<Column>,
}

/// One client's open seconds.
#[derive(Clone, Copy, Default)]
struct Account {
    id: u64,
    group: usize,
    starts: Lanes<Option<u64>>,
    meters: Lanes<ByMode<Meter>>,
}

pub(super) struct Ledgers<'a> {
    model: &'a Model,
    seconds: Seconds,
    /// By slot.
    accounts: Vec<Account>,
    /// One for each group, and last the one for all.
    ledgers: Vec<Ledger>,
    set_sizes: Samples,
    heat: Heat,
}

impl<'a> Ledgers<'a> {
    pub(super) fn new(subject: &Subject, warmup: u64, model: &'a Model) -> Self {
        let scenario = &subject.scenario;
        let seconds = Seconds::new(warmup, subject.ticks(), scenario.tick_rate());
        Self {
            model,
            seconds,
            accounts: Vec::new(),
            ledgers: vec![Ledger::default(); scenario.groups().len() + 1],
            set_sizes: Samples::default(),
            heat: Heat::new(scenario.map(), seconds),
        }
    }

    /// Ledgers a tick, unless it is in the warm-up, and gives the bytes that it sends in all.
    pub(super) fn enter(&mut self, tick: u64, watchers: &[Recipient]) -> ByMode<u64> {
        let (starts, is_measured) = (self.seconds.holding(tick), self.seconds.is_measured(tick));
        let mut sums = vec![(0, ByMode::<Sent>::default()); self.ledgers.len()];
        let all = sums.len() - 1;
        for watcher in watchers {
            if let Some(size) = watcher.set_size.filter(|_| is_measured) {
                self.set_sizes.add(size.into());
            }
            let Some(mail) = watcher.mail else { continue };
            let mut sent = mail.map(|mail| Sent::new(self.model, mail));
            let unlimited = if is_measured { sent[SIGHT].bytes } else { 0 };
            sent[SIGHT] = watcher.planned.map_or(sent[SIGHT], |it| Sent::new(self.model, it));
            for audience in [watcher.group, all] {
                let bytes = &mut self.ledgers[audience].unlimited_bytes;
                *bytes = bytes.saturating_add(unlimited);
                let (clients, sum) = &mut sums[audience];
                *clients += 1;
                sum.iter_mut().zip(sent).for_each(|(sum, sent)| sum.add(sent));
            }
            if is_measured {
                self.charge(watcher, starts, &sent);
                self.heat.add(watcher.at, sent[SIGHT].bytes);
            }
        }
        if is_measured {
            for (ledger, (clients, sent)) in self.ledgers.iter_mut().zip(&sums) {
                ledger.add(*clients, sent, starts);
            }
        }
        for (lane, start) in starts.into_iter().enumerate() {
            if start.is_some_and(|start| self.seconds.ends_on(start, tick)) {
                (0..self.accounts.len()).for_each(|slot| self.settle(slot, lane));
                for column in self.ledgers.iter_mut().flat_map(|ledger| &mut ledger.columns) {
                    column.server.add(std::mem::take(&mut column.server_meters[lane]));
                }
            }
        }
        sums[all].1.map(|sent| sent.bytes)
    }

    fn charge(&mut self, client: &Recipient, starts: Lanes<Option<u64>>, sent: &ByMode<Sent>) {
        if self.accounts.len() <= client.slot {
            self.accounts.resize(client.slot + 1, Account::default());
        }
        if self.accounts[client.slot].id != client.id {
            (0..starts.len()).for_each(|lane| self.settle(client.slot, lane));
        }
        let account = &mut self.accounts[client.slot];
        (account.id, account.group, account.starts) = (client.id, client.group, starts);
        for (meters, _) in account.meters.iter_mut().zip(starts).filter(|(_, it)| it.is_some()) {
            meters.iter_mut().zip(sent).for_each(|(meter, sent)| meter.add(sent));
        }
    }

    /// Turns a client's open second, if it has one, into samples.
    fn settle(&mut self, slot: usize, lane: usize) {
        let account = &mut self.accounts[slot];
        let Some(start) = account.starts[lane].take() else { return };
        let meters = std::mem::take(&mut account.meters[lane]);
        for audience in [account.group, self.ledgers.len() - 1] {
            for (column, meter) in self.ledgers[audience].columns.iter_mut().zip(meters) {
                column.clients.add(meter);
                column.worst =
                    column.worst.max(Some((meter.bytes, Reverse(start), Reverse(account.id))));
            }
        }
    }

    /// The set sizes and the traffic, if there were watchers and clients. `waits` is empty, or
    /// has one for each ledger.
    pub(super) fn close(
        self,
        Subject { scenario, traffic, .. }: &Subject,
        has_radius: bool,
        waits: &[Waits],
    ) -> (Option<Spread>, Option<Traffic>) {
        let audience = |number: usize| {
            let lag = waits.get(number).map(|waits| waits.lag(scenario.tick_rate()));
            Some(Audience { lag, ..self.ledgers[number].audience(self.seconds, has_radius)? })
        };
        let groups = scenario.groups().iter().zip(0..);
        let groups = groups.filter_map(|(group, it)| Some((group.name().into(), audience(it)?)));
        let groups = groups.collect();
        let traffic = audience(self.ledgers.len() - 1).map(|all| Traffic {
            model: self.model.clone(),
            message_bytes: self.model.sizes,
            bytes_per_tick: traffic.bytes_per_tick,
            all,
            groups,
            hot_spots: self.heat.hot_spots(scenario.places()),
            heat: Some(self.heat),
        });
        (self.set_sizes.spread(|size| size), traffic)
    }
}

impl Ledger {
    fn add(&mut self, clients: u64, sent: &ByMode<Sent>, starts: Lanes<Option<u64>>) {
        self.most_clients = self.most_clients.max(clients);
        self.client_ticks += clients;
        for (column, sent) in self.columns.iter_mut().zip(sent) {
            column.total.add(*sent);
            let open = column.server_meters.iter_mut().zip(starts).filter(|(_, it)| it.is_some());
            open.for_each(|(meter, _)| meter.add(sent));
        }
    }

    fn audience(&self, seconds: Seconds, has_radius: bool) -> Option<Audience> {
        let flow = |mode: usize| self.columns[mode].flow(seconds, self.client_ticks);
        let (sight, send_to_all) = (flow(SIGHT)?, flow(SEND_TO_ALL)?);
        let radius_only = flow(RADIUS_ONLY).filter(|_| has_radius);
        let saving = |other: &Flow| {
            let (ours, theirs) = (self.unlimited_bytes as f64, other.total.bytes as f64);
            (theirs > 0.0).then(|| (theirs - ours) / theirs)
        };
        Some(Audience {
            clients: self.most_clients,
            saving_vs_radius: radius_only.as_ref().and_then(saving),
            saving_vs_all: saving(&send_to_all),
            sight,
            lag: None,
            radius_only,
            send_to_all,
        })
    }
}

impl Column {
    fn flow(&self, seconds: Seconds, client_ticks: u64) -> Option<Flow> {
        // Means come from the totals, in which no tick counts twice and no second is a part.
        let spread = |samples: &Samples, total: u64, ticks: u64| {
            let mean = seconds.mean_rate(total as f64, ticks);
            samples.spread(|sum| seconds.rate(sum)).map(|spread| Spread { mean, ..spread })
        };
        let (bytes, messages) = (self.total.bytes, self.total.messages());
        let (_, Reverse(tick), Reverse(id)) = self.worst?;
        Some(Flow {
            client_bytes_per_s: spread(&self.clients.bytes, bytes, client_ticks)?,
            client_messages_per_s: spread(&self.clients.messages, messages, client_ticks)?,
            server_bytes_per_s: spread(&self.server.bytes, bytes, seconds.ticks())?,
            server_messages_per_s: spread(&self.server.messages, messages, seconds.ticks())?,
            worst_client: WorstClient { id, tick },
            total: self.total,
            others: self.total.others,
        })
    }
}
