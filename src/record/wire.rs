//! The values in a block, as `docs/recording-format.md` lays them out. The order of fields and
//! variants is the format: changing it takes a new format version. Only this file knows bincode.

use std::fmt;

use serde::de::{self, DeserializeOwned};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::error::Fault;

pub(super) fn encode(value: &impl Serialize, out: &mut Vec<u8>) {
    bincode::serde::encode_into_std_write(value, out, bincode::config::standard())
        .expect("wire types have known lengths, and a Vec takes any number of bytes");
}

/// Takes one value from the front of `bytes`.
///
/// No length is trusted: strings and bytes are borrowed from the input before they are copied,
/// and serde grows a list only as its elements turn out to be there.
pub(super) fn decode<T: DeserializeOwned>(bytes: &mut &[u8]) -> Result<T, Fault> {
    let (value, used) =
        bincode::serde::borrow_decode_from_slice(bytes, bincode::config::standard())
            .map_err(|_| Fault::Bad("a block's contents are malformed"))?;
    *bytes = &bytes[used..];
    Ok(value)
}

pub(super) type Pos = (u16, u16, u8);

#[derive(Serialize, Deserialize)]
pub(super) struct Header {
    pub(super) writer: Text,
    pub(super) sight_rules: u32,
    pub(super) compact: bool,
    pub(super) name: Option<Text>,
    pub(super) tick_rate: f64,
    pub(super) first_tick: u64,
    pub(super) planned_end: Option<u64>,
    pub(super) pair_limit: u64,
    pub(super) map: Map,
    pub(super) scenario: Option<Scenario>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Scenario {
    pub(super) behaviors: u32,
    pub(super) bytes: Bytes,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Map {
    pub(super) width: u16,
    pub(super) height: u16,
    pub(super) diagonal: bool,
    /// Each channel's name and cross-layer rule.
    pub(super) channels: Vec<(Text, u8)>,
    /// The distinct blocks, each as runs of (length, cell).
    pub(super) patterns: Vec<Vec<(u16, u16)>>,
    /// Each block's first cell and pattern.
    pub(super) blocks: Vec<(Pos, u32)>,
    pub(super) wiring: Vec<Edit>,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Edit {
    Cell(Pos, u16),
    Door(Pos, bool),
    Ramp(Pos, Pos, bool),
    Portal(Pos, Pos, bool),
    Link(Pos, u8, u8),
}

#[derive(Serialize, Deserialize)]
pub(super) struct Settings {
    pub(super) range: u8,
    pub(super) keep_range: u8,
    pub(super) lookahead: u8,
    pub(super) hidden: bool,
    pub(super) always_visible: bool,
    pub(super) xray: bool,
    pub(super) linger: u32,
    pub(super) team: Option<u32>,
    pub(super) cap: Option<u32>,
}

/// What keyframes and deltas have in common.
#[derive(Serialize, Deserialize)]
pub(super) struct Tick {
    pub(super) number: u64,
    pub(super) hash: u64,
    /// Pairs, enters and leaves.
    pub(super) counts: [u64; 3],
    pub(super) edits: Vec<Edit>,
    pub(super) shots: Vec<Shot>,
    pub(super) broadcasts: Vec<Broadcast>,
    /// Each failure's place and message.
    pub(super) failures: Vec<(Text, Text)>,
    /// The slots whose lingers ended because `linger` was changed, if only to be changed back.
    pub(super) relingered: Vec<u32>,
    pub(super) slots: u32,
    /// Each watcher's enters and leaves.
    pub(super) changes: Option<Vec<Part>>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Keyframe {
    pub(super) tick: Tick,
    pub(super) previous_hash: u64,
    pub(super) follows_gap: bool,
    pub(super) totals: [u64; 8],
    /// What turns the header's map into this tick's.
    pub(super) terrain: Vec<Edit>,
    /// A byte a slot: `EMPTY`, `LIVING` or `DEPARTED`.
    pub(super) states: Bytes,
    pub(super) living: Cast,
    pub(super) departed: Vec<u64>,
    pub(super) sets: Option<Vec<Part>>,
    /// Each watcher's id, with (id, ticks left) for all who linger in its set.
    pub(super) lingering: Vec<(u64, Vec<(u64, u32)>)>,
    pub(super) snapshot: Option<Bytes>,
}

pub(super) const EMPTY: u8 = 0;
pub(super) const LIVING: u8 = 1;
pub(super) const DEPARTED: u8 = 2;

#[derive(Serialize, Deserialize)]
pub(super) struct Delta {
    pub(super) tick: Tick,
    /// Four bits a slot: `3 * (dy + 1) + (dx + 1)`, `JUMP`, `ARRIVAL` or `DEPARTURE`.
    pub(super) moves: Bytes,
    /// The change in x, the change in y, and the new layer.
    pub(super) jumps: Vec<(i32, i32, u8)>,
    pub(super) arrivals: Cast,
    pub(super) resettled: Vec<(u32, Settings)>,
}

pub(super) const STILL: u8 = 4;
pub(super) const JUMP: u8 = 9;
pub(super) const ARRIVAL: u8 = 10;
pub(super) const DEPARTURE: u8 = 11;

/// Some entities in slot order, a column a field, since like values pack well side by side.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Cast {
    pub(super) names: Vec<Text>,
    pub(super) settings: Vec<Settings>,
    /// Each id less the one before, wrapping.
    pub(super) id_steps: Vec<i64>,
    pub(super) name_indices: Vec<u32>,
    pub(super) settings_indices: Vec<u32>,
    pub(super) positions: Vec<Pos>,
}

/// Some watchers' lists. The slots themselves are in the block's unpacked tail.
#[derive(Serialize, Deserialize)]
pub(super) struct Part {
    pub(super) lengths: Bytes,
    pub(super) tail_bytes: u64,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Shot {
    pub(super) id: u64,
    pub(super) fired: u64,
    pub(super) shooter: u64,
    pub(super) target: Option<u64>,
    pub(super) from: Pos,
    pub(super) to: Pos,
    pub(super) at: Pos,
    pub(super) outcome: Outcome,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Outcome {
    Flying,
    Hit(u64),
    Miss,
    Blocked,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Broadcast {
    pub(super) sender: u64,
    pub(super) at: Pos,
    pub(super) message: Text,
    pub(super) channel: Option<Text>,
    pub(super) recipients: Vec<u64>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct End {
    /// The tick and offset of some or all keyframes.
    pub(super) index: Vec<(u64, u64)>,
}

/// A string that is decoded without allocating the length that it claims.
#[derive(Serialize)]
pub(super) struct Text(pub(super) String);

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::from_utf8(Bytes::deserialize(deserializer)?.0).map(Self).map_err(de::Error::custom)
    }
}

/// Bytes that are copied whole, where serde would take a `Vec<u8>` one by one.
#[derive(Clone)]
pub(super) struct Bytes(pub(super) Vec<u8>);

impl Serialize for Bytes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.0)
    }
}

impl<'de> Deserialize<'de> for Bytes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Visitor;
        impl de::Visitor<'_> for Visitor {
            type Value = Bytes;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("bytes")
            }

            fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Bytes, E> {
                Ok(Bytes(bytes.to_vec()))
            }
        }
        deserializer.deserialize_bytes(Visitor)
    }
}
