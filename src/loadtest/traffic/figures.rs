//! The figures of traffic. Serialised, they are the metrics under `traffic`.

use anyhow::anyhow;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::heat::{Heat, HotSpot};
use crate::input::choose;
use crate::loadtest::stats::Spread;
use crate::scenario;

/// The ways of choosing who is told what, as indices.
pub(super) const SIGHT: usize = 0;
pub(super) const RADIUS_ONLY: usize = 1;
pub(super) const SEND_TO_ALL: usize = 2;
pub(super) type ByMode<T> = [T; 3];

#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Traffic {
    pub message_bytes: MessageSizes,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bytes_per_tick: Option<u32>,
    #[serde(flatten)]
    pub all: Audience,
    /// Each group that had a client.
    pub groups: IndexMap<String, Audience>,
    pub hot_spots: Vec<HotSpot>,
    #[serde(skip)]
    pub heat: Option<Heat>,
}

/// The traffic to some clients.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Audience {
    /// The most on one tick.
    pub clients: u64,
    #[serde(flatten)]
    pub sight: Flow,
    /// `None` without a budget.
    #[serde(flatten)]
    pub lag: Option<Lag>,
    /// `None` if its sets would pass the limit on pairs.
    pub radius_only: Option<Flow>,
    pub send_to_all: Flow,
    /// The share of those bytes that sight saves, before any budget.
    pub saving_vs_radius: Option<f64>,
    pub saving_vs_all: Option<f64>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Flow {
    pub client_bytes_per_s: Spread,
    pub client_messages_per_s: Spread,
    pub server_bytes_per_s: Spread,
    pub server_messages_per_s: Spread,
    pub worst_client: WorstClient,
    /// Over the measured ticks.
    pub total: Sent,
}

/// What a budget costs the clients. Each is `None` if it has no sample.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(crate) struct Lag {
    pub staleness_ms: Option<Spread>,
    pub enter_delay_ms: Option<Spread>,
}

/// Who was sent the most in one second, and the tick on which that second began.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(crate) struct WorstClient {
    pub id: u64,
    pub tick: u64,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(crate) struct Sent {
    pub enters: u64,
    pub updates: u64,
    pub leaves: u64,
    pub packets: u64,
    pub bytes: u64,
}

impl Sent {
    pub(super) fn messages(&self) -> u64 {
        self.enters + self.updates + self.leaves
    }

    pub(super) fn add(&mut self, other: Self) {
        self.enters += other.enters;
        self.updates += other.updates;
        self.leaves += other.leaves;
        self.packets += other.packets;
        self.bytes = self.bytes.saturating_add(other.bytes);
    }
}

/// The bytes of each kind of message, and of a packet's overhead.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct MessageSizes {
    pub enter: u32,
    pub update: u32,
    pub leave: u32,
    pub packet: u32,
}

impl MessageSizes {
    /// The scenario's sizes, with each `KIND=BYTES` in place of one.
    pub(crate) fn new(written: scenario::Traffic, changes: &[String]) -> anyhow::Result<Self> {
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
    pub(super) fn price(self, [enters, updates, leaves]: [u32; 3]) -> Sent {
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
