//! What a run would send to its clients: with its own interest sets, with radius-only interest,
//! and if everyone were told everything.
//!
//! All sums are of integers, so the figures are the same on any machine and thread count.

mod census;
mod heat;
mod ledger;
mod seconds;

use anyhow::{anyhow, ensure};
use serde::Serialize;

use self::census::Census;
pub(super) use self::heat::{Heat, HotSpot};
use self::ledger::Books;
use super::Progress;
use super::report::{Named, Report};
use super::stats::Spread;
use crate::import::choose;
use crate::scenario::{self, Scenario};
use crate::sim::Simulation;

/// The ways of choosing who is told what, as indices.
const SIGHT: usize = 0;
const RADIUS_ONLY: usize = 1;
const SEND_TO_ALL: usize = 2;
type ByMode<T> = [T; 3];

#[derive(Clone, Debug, Default, Serialize)]
pub(super) struct Traffic {
    pub message_bytes: Sizes,
    #[serde(flatten)]
    pub all: Audience,
    /// Each group that had a client.
    pub groups: Named<Audience>,
    pub hot_spots: Vec<HotSpot>,
    #[serde(skip)]
    pub heat: Option<Heat>,
}

/// The traffic to some clients.
#[derive(Clone, Debug, Default, Serialize)]
pub(super) struct Audience {
    /// The most on one tick.
    pub clients: u64,
    #[serde(flatten)]
    pub sight: Flow,
    /// `None` if its sets would pass the limit on pairs.
    pub radius_only: Option<Flow>,
    pub send_to_all: Flow,
    /// The share of those bytes that is not sent.
    pub saving_vs_radius: Option<f64>,
    pub saving_vs_all: Option<f64>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub(super) struct Flow {
    pub client_bytes_per_s: Spread,
    pub client_messages_per_s: Spread,
    pub server_bytes_per_s: Spread,
    pub server_messages_per_s: Spread,
    pub worst_client: WorstClient,
    /// Over the measured ticks.
    pub total: Sent,
}

/// Who was sent the most in one second, and the tick on which that second began.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(super) struct WorstClient {
    pub id: u64,
    pub tick: u64,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(super) struct Sent {
    pub enters: u64,
    pub updates: u64,
    pub leaves: u64,
    pub packets: u64,
    pub bytes: u64,
}

impl Sent {
    fn messages(&self) -> u64 {
        self.enters + self.updates + self.leaves
    }

    fn add(&mut self, other: Self) {
        self.enters += other.enters;
        self.updates += other.updates;
        self.leaves += other.leaves;
        self.packets += other.packets;
        self.bytes = self.bytes.saturating_add(other.bytes);
    }
}

/// The bytes of each kind of message, and of a packet's overhead.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(super) struct Sizes {
    pub enter: u32,
    pub update: u32,
    pub leave: u32,
    pub packet: u32,
}

impl Sizes {
    /// The scenario's sizes, with each `KIND=BYTES` in place of one.
    pub(super) fn new(written: scenario::Traffic, changes: &[String]) -> anyhow::Result<Self> {
        let mut sizes = [written.enter, written.update, written.leave, written.packet];
        for change in changes {
            let refuse = |cause: String| anyhow!("--bytes {change}: {cause}");
            let (kind, bytes) = change.split_once('=').unwrap_or((change, ""));
            let kinds = [("enter", 0), ("update", 1), ("leave", 2), ("packet", 3)];
            let index = choose("message", kind, &kinds).map_err(refuse)?;
            let advice = |_| refuse(format!("give a whole number of bytes, as in {kind}=16"));
            sizes[index] = bytes.trim().parse().map_err(advice)?;
        }
        let [enter, update, leave, packet] = sizes;
        Ok(Self { enter, update, leave, packet })
    }

    /// What one client is sent on one tick: a packet, unless there is nothing to say.
    fn price(self, [enters, updates, leaves]: [u32; 3]) -> Sent {
        let [enters, updates, leaves] = [enters, updates, leaves].map(u64::from);
        let packets = u64::from(enters + updates + leaves > 0);
        let parts = [
            (enters, self.enter),
            (updates, self.update),
            (leaves, self.leave),
            (packets, self.packet),
        ];
        let bytes = parts.into_iter().map(|(count, size)| count * u64::from(size)).sum();
        Sent { enters, updates, leaves, packets, bytes }
    }
}

/// Runs the scenario, and adds to `report` its traffic, its set sizes and its hash.
pub(super) fn count(
    scenario: &Scenario,
    sizes: Sizes,
    report: &mut Report,
    progress: Progress<'_>,
) -> anyhow::Result<()> {
    let mut simulation = Simulation::new(scenario)?;
    let mut census = Census::new(scenario);
    let mut books = Books::new(scenario, report.workload.warmup, sizes);
    let mut bytes: ByMode<Vec<u64>> = Default::default();
    for tick in 0..=scenario.ticks() {
        progress("counting traffic", tick);
        simulation.step()?;
        let sums = books.enter(tick, &census.take(&simulation)?);
        bytes.iter_mut().zip(sums).for_each(|(series, sum)| series.push(sum));
    }
    if let Some(limit) = census.passed_limit() {
        bytes[RADIUS_ONLY].clear();
        report.warnings.push(format!(
            "radius-only interest is left out, as it would have more than {limit} pairs in one \
             tick; to allow more, set `pairs` under [limits] in the scenario"
        ));
    }
    let series = &mut report.series;
    [series.bytes, series.radius_only_bytes, series.send_to_all_bytes] = bytes;
    report.hash = simulation.hash().map(|hash| format!("{hash:016x}"));
    (report.set_size, report.traffic) = books.close(scenario, census.passed_limit().is_none());
    if let Some(Traffic { all, .. }) = &report.traffic {
        let most = all.sight.total.bytes.max(all.send_to_all.total.bytes);
        ensure!(most < u64::MAX, "the traffic passes 2^64 bytes; are the message sizes right?");
    } else {
        let client = "a client has a range above 0, in a group without `client = false`";
        report.warnings.push(format!("there is no traffic to count: {client}"));
    }
    Ok(())
}
