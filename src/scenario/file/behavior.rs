//! `behavior = ...` as it is written: a word, a table, or a list of those.

use std::borrow::Cow;
use std::fmt;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{Deserializer, Error, MapAccess, SeqAccess, Visitor};

use super::action::{BroadcastTable, ShootTable};
use crate::import::{AreaValue, PosValue};
use crate::input::{AnyCase, OneOrTwo, OptionalKey, Spanned, Thousandths, Whole, names_schema};

#[derive(Clone, Copy)]
pub(in crate::scenario) enum Word {
    Idle,
    Wander,
    Waypoints,
    Despawn,
}

pub(in crate::scenario) const WORDS: [(&str, Word); 4] = [
    ("idle", Word::Idle),
    ("wander", Word::Wander),
    ("waypoints", Word::Waypoints),
    ("despawn", Word::Despawn),
];

pub(in crate::scenario) enum BehaviorValue {
    Word(String),
    Table(Box<BehaviorTable>),
    Sequence(Vec<Spanned<BehaviorValue>>),
}

/// One behavior, with its options.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(in crate::scenario) struct BehaviorTable {
    /// A step a letter: N, E, S, W, U (up), D (down), or `.` to wait.
    pub walk: OptionalKey<String>,
    /// Takes a shortest route to this cell.
    pub goto: OptionalKey<PosValue>,
    /// Visits these cells in turn, for ever.
    pub patrol: OptionalKey<Vec<Spanned<PosValue>>>,
    /// Goes to the nearest visible entity of this name.
    pub follow: OptionalKey<String>,
    /// Gets away from the nearest visible entity of this name.
    pub flee: OptionalKey<String>,
    pub waypoints: OptionalKey<WaypointsTable>,
    /// Travels between these, chosen at random by weight.
    pub hotspots: OptionalKey<Vec<HotspotTable>>,
    /// Stands for this many ticks, or a random number in `[least, most]`.
    pub wait: OptionalKey<OneOrTwo<Whole<u32>>>,
    pub shoot: OptionalKey<ShootTable>,
    pub broadcast: OptionalKey<BroadcastTable>,
    /// Starts this behavior again whenever it ends.
    pub repeat: OptionalKey<BehaviorValue>,
    /// Any behavior, so that `for` or `until_sees` can end it.
    #[serde(rename = "do")]
    pub plain: OptionalKey<BehaviorValue>,
    /// The name under which a program registered a behavior of its own.
    pub custom: OptionalKey<String>,

    /// Ends the behavior after this many ticks.
    #[serde(rename = "for")]
    pub duration: OptionalKey<Whole<u32>>,
    /// Ends the behavior when an entity of this name is visible.
    pub until_sees: OptionalKey<String>,
    /// For goto, patrol, waypoints, hotspots and follow: this near on the same layer is there.
    pub within: OptionalKey<Whole<u8>>,
    /// For patrol, waypoints and hotspots: ticks to stand at each stop, or `[least, most]`.
    pub pause: OptionalKey<OneOrTwo<Whole<u32>>>,
    /// For follow and flee: what to do while nobody of that name is visible. Default "idle".
    pub otherwise: OptionalKey<BehaviorValue>,
    /// For repeat: how often. Default: for ever.
    pub times: OptionalKey<Whole<u32>>,
    /// For custom: the behavior's first state.
    pub with: OptionalKey<serde_json::Value>,
}

/// Travels to one random walkable cell after another.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(in crate::scenario) struct WaypointsTable {
    /// Only cells in here.
    pub area: OptionalKey<AreaValue>,
    /// Only cells of this layer.
    pub layer: OptionalKey<Whole<u8>>,
}

/// A place that many go to.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(in crate::scenario) struct HotspotTable {
    pub at: Spanned<PosValue>,
    /// How often it is chosen, against the others. Default 1.
    pub weight: OptionalKey<Thousandths>,
}

impl<'de> Deserialize<'de> for BehaviorValue {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Shapes;
        impl<'de> Visitor<'de> for Shapes {
            type Value = BehaviorValue;
            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str(r#"a behavior, such as "wander" or { goto = [3, 4] }, or a list"#)
            }
            fn visit_str<E: Error>(self, word: &str) -> Result<Self::Value, E> {
                Ok(BehaviorValue::Word(word.into()))
            }
            fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Self::Value, A::Error> {
                Vec::deserialize(SeqAccessDeserializer::new(list)).map(BehaviorValue::Sequence)
            }
            fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<Self::Value, A::Error> {
                Box::deserialize(MapAccessDeserializer::new(AnyCase(table)))
                    .map(BehaviorValue::Table)
            }
        }
        deserializer.deserialize_any(Shapes)
    }
}

impl JsonSchema for BehaviorValue {
    fn schema_name() -> Cow<'static, str> {
        "Behavior".into()
    }
    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({ "anyOf": [
            names_schema(&WORDS),
            generator.subschema_for::<BehaviorTable>(),
            { "type": "array", "items": generator.subschema_for::<Self>(), "minItems": 1 },
        ] })
    }
}
