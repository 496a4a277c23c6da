//! The figures of traffic. Serialised, they are the metrics under `traffic`.

use indexmap::IndexMap;
use serde::{Serialize, Serializer};

use super::heat::{Heat, HotSpot};
use super::model::{Mail, MessageSizes, Model};
use crate::loadtest::stats::Spread;
use crate::replay::json;

/// The ways of choosing who is told what, as indices.
pub(super) const SIGHT: usize = 0;
pub(super) const RADIUS_ONLY: usize = 1;
pub(super) const SEND_TO_ALL: usize = 2;
pub(super) type ByMode<T> = [T; 3];

#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Traffic {
    pub model: Model,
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
    /// `None` with neither a budget nor a send rate.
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
    /// Those of its messages that are not about sets.
    pub others: Others,
}

/// What a budget or a low send rate costs the clients. Each is `None` if it has no sample.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(crate) struct Lag {
    pub staleness_ms: Option<Spread>,
    pub enter_delay_ms: Option<Spread>,
}

/// Who was sent the most in one second, and the tick on which that second began.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(crate) struct WorstClient {
    #[serde(serialize_with = "exact_id")]
    pub id: u64,
    pub tick: u64,
}

fn exact_id<S: Serializer>(id: &u64, to: S) -> Result<S::Ok, S::Error> {
    json::id(*id).serialize(to)
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(crate) struct Sent {
    pub enters: u64,
    pub updates: u64,
    pub leaves: u64,
    pub packets: u64,
    pub bytes: u64,
    #[serde(skip)]
    pub others: Others,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(crate) struct Others {
    pub own_states: u64,
    pub shots: u64,
    pub broadcasts: u64,
}

impl Sent {
    /// One send to one client.
    pub(super) fn new(model: &Model, mail: Mail) -> Self {
        let [enters, updates, leaves, own_states, shots, broadcasts] = mail.counts.map(u64::from);
        let ((packets, bytes), others) =
            (model.pack(mail), Others { own_states, shots, broadcasts });
        Self { enters, updates, leaves, packets, bytes, others }
    }

    pub(super) fn messages(&self) -> u64 {
        let Others { own_states, shots, broadcasts } = self.others;
        self.enters + self.updates + self.leaves + own_states + shots + broadcasts
    }

    pub(super) fn add(&mut self, other: Self) {
        self.enters += other.enters;
        self.updates += other.updates;
        self.leaves += other.leaves;
        self.packets = self.packets.saturating_add(other.packets);
        self.bytes = self.bytes.saturating_add(other.bytes);
        self.others.own_states += other.others.own_states;
        self.others.shots += other.others.shots;
        self.others.broadcasts += other.others.broadcasts;
    }
}
