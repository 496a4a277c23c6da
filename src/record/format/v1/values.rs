//! The values in a block. The order of fields and variants is the format. Only this file knows
//! bincode.

use std::fmt;

use serde::de::{self, DeserializeOwned};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::record::fault::Fault;

pub(crate) fn encode(value: &impl Serialize, out: &mut Vec<u8>) {
    bincode::serde::encode_into_std_write(value, out, bincode::config::standard())
        .expect("these types have known lengths, and a Vec takes any number of bytes");
}

/// Takes one value from the front of `bytes`.
///
/// No length is trusted: strings and bytes are borrowed from the input before they are copied,
/// and serde grows a list only as its elements turn out to be there.
pub(crate) fn decode<T: DeserializeOwned>(bytes: &mut &[u8]) -> Result<T, Fault> {
    let (value, used) =
        bincode::serde::borrow_decode_from_slice(bytes, bincode::config::standard())
            .map_err(|_| Fault::Bad("a block's contents are malformed"))?;
    *bytes = &bytes[used..];
    Ok(value)
}

pub(crate) type Pos = (u16, u16, u8);

/// The side of a block of the map, in cells.
pub(crate) const BLOCK_SIDE: u16 = 128;

/// The number under which a file knows an entity, from its arrival to its departure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct FileSlot(pub u32);

impl FileSlot {
    #[inline(always)]
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Header {
    pub writer: Text,
    pub sight_rules: u32,
    pub compact: bool,
    pub name: Option<Text>,
    pub tick_rate: f64,
    pub first_tick: u64,
    pub planned_end: Option<u64>,
    pub pair_limit: u64,
    pub map: Map,
    pub scenario: Option<Scenario>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Scenario {
    pub behaviors: u32,
    pub bytes: Bytes,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Map {
    pub width: u16,
    pub height: u16,
    pub diagonal: bool,
    /// Each channel's name and cross-layer rule.
    pub channels: Vec<(Text, u8)>,
    /// The distinct blocks, each as runs of (length, cell).
    pub patterns: Vec<Vec<(u16, u16)>>,
    /// Each block's first cell and pattern.
    pub blocks: Vec<(Pos, u32)>,
    pub wiring: Vec<Edit>,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Edit {
    Cell(Pos, u16),
    Door(Pos, bool),
    Ramp(Pos, Pos, bool),
    Portal(Pos, Pos, bool),
    Link(Pos, u8, u8),
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Settings {
    pub range: u8,
    pub keep_range: u8,
    pub lookahead: u8,
    pub hidden: bool,
    pub always_visible: bool,
    pub xray: bool,
    pub linger: u32,
    pub team: Option<u32>,
    pub cap: Option<u32>,
}

/// What keyframes and deltas have in common.
#[derive(Serialize, Deserialize)]
pub(crate) struct Tick {
    pub number: u64,
    pub hash: u64,
    /// Pairs, enters and leaves.
    pub counts: [u64; 3],
    pub edits: Vec<Edit>,
    pub shots: Vec<Shot>,
    pub broadcasts: Vec<Broadcast>,
    /// Each failure's place and message.
    pub failures: Vec<(Text, Text)>,
    /// The slots whose lingers ended because `linger` was changed, if only to be changed back.
    pub relingered: Vec<FileSlot>,
    pub slots: u32,
    /// Each watcher's enters and leaves.
    pub changes: Option<Vec<ListPart>>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Keyframe {
    pub tick: Tick,
    pub previous_hash: u64,
    pub follows_gap: bool,
    pub totals: [u64; 8],
    /// What turns the header's map into this tick's.
    pub terrain: Vec<Edit>,
    /// A byte a slot: `EMPTY`, `LIVING` or `DEPARTED`.
    pub states: Bytes,
    pub living: EntityColumns,
    pub departed: Vec<u64>,
    pub sets: Option<Vec<ListPart>>,
    /// Each watcher's id, with (id, ticks left) for all who linger in its set.
    pub lingering: Vec<(u64, Vec<(u64, u32)>)>,
    pub snapshot: Option<Bytes>,
}

pub(crate) const EMPTY: u8 = 0;
pub(crate) const LIVING: u8 = 1;
pub(crate) const DEPARTED: u8 = 2;

#[derive(Serialize, Deserialize)]
pub(crate) struct Delta {
    pub tick: Tick,
    /// Four bits a slot: `3 * (dy + 1) + (dx + 1)`, `JUMP`, `ARRIVAL` or `DEPARTURE`.
    pub moves: Bytes,
    /// The change in x, the change in y, and the new layer.
    pub jumps: Vec<(i32, i32, u8)>,
    pub arrivals: EntityColumns,
    pub resettled: Vec<(FileSlot, Settings)>,
}

pub(crate) const STILL: u8 = 4;
pub(crate) const JUMP: u8 = 9;
pub(crate) const ARRIVAL: u8 = 10;
pub(crate) const DEPARTURE: u8 = 11;

/// Some entities in slot order, a column a field, since like values pack well side by side.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct EntityColumns {
    pub names: Vec<Text>,
    pub settings: Vec<Settings>,
    /// Each id less the one before, wrapping.
    pub id_steps: Vec<i64>,
    pub name_indices: Vec<u32>,
    pub settings_indices: Vec<u32>,
    pub positions: Vec<Pos>,
}

/// Some watchers' lists. The slots themselves are in the block's unpacked tail.
#[derive(Serialize, Deserialize)]
pub(crate) struct ListPart {
    pub lengths: Bytes,
    pub tail_bytes: u64,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Shot {
    pub id: u64,
    pub fired: u64,
    pub shooter: u64,
    pub target: Option<u64>,
    pub from: Pos,
    pub to: Pos,
    pub at: Pos,
    pub outcome: Outcome,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Outcome {
    Flying,
    Hit(u64),
    Miss,
    Blocked,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Broadcast {
    pub sender: u64,
    pub at: Pos,
    pub message: Text,
    pub channel: Option<Text>,
    pub recipients: Vec<u64>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct End {
    /// The tick and offset of some or all keyframes.
    pub index: Vec<(u64, u64)>,
}

/// A string that is decoded without allocating the length that it claims.
#[derive(Serialize)]
pub(crate) struct Text(pub String);

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::from_utf8(Bytes::deserialize(deserializer)?.0).map(Self).map_err(de::Error::custom)
    }
}

/// Bytes that are copied whole, where serde would take a `Vec<u8>` one by one.
pub(crate) struct Bytes(pub Vec<u8>);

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
