//! Positions, areas, sizes and layers as files write them.

use std::borrow::Cow;
use std::fmt;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;
use serde::de::value::MapAccessDeserializer;
use serde::de::{self, Deserializer, MapAccess, SeqAccess, Visitor};

use crate::input::{Whole, WholeVisitor};
use crate::map::{MAX_SIDE, MapError, Pos, Rect};

/// The shapes that positions, areas and sizes are written in.
enum RawValue {
    Number(u64),
    Numbers(Vec<u64>),
    Name(String),
    World(WorldPoint),
}

/// A point in the units and axes of a mesh or a heightmap.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(try_from = "Vec<f64>")]
#[schemars(with = "[f64; 3]")]
pub(crate) struct WorldPoint(pub [f64; 3]);

impl TryFrom<Vec<f64>> for WorldPoint {
    type Error = &'static str;

    fn try_from(numbers: Vec<f64>) -> Result<Self, Self::Error> {
        numbers.try_into().map(Self).map_err(|_| "a point of the world has three numbers: x, y, z")
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WorldTable {
    world: WorldPoint,
}

/// With what is expected, in words.
struct RawVisitor(&'static str);

impl<'de> Visitor<'de> for RawVisitor {
    type Value = RawValue;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<RawValue, E> {
        WholeVisitor.visit_i64(number).map(RawValue::Number)
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<RawValue, E> {
        WholeVisitor.visit_f64(number).map(RawValue::Number)
    }

    fn visit_str<E>(self, name: &str) -> Result<RawValue, E> {
        Ok(RawValue::Name(name.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<RawValue, A::Error> {
        let mut numbers = Vec::new();
        while let Some(Whole(number)) = items.next_element()? {
            numbers.push(number);
        }
        Ok(RawValue::Numbers(numbers))
    }

    fn visit_map<A: MapAccess<'de>>(self, keys: A) -> Result<RawValue, A::Error> {
        let table = WorldTable::deserialize(MapAccessDeserializer::new(keys));
        let table = table.map_err(|_| de::Error::custom(format!("expected {}", self.0)))?;
        Ok(RawValue::World(table.world))
    }
}

/// Implements both traits for a type that is one of the [`RawValue`] shapes. `$read` gives `None`
/// for a shape that does not fit.
macro_rules! written_as {
    ($name:ident, $expected:literal, $read:expr, $schema:tt) => {
        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let read: fn(RawValue) -> Result<Option<Self>, String> = $read;
                read(deserializer.deserialize_any(RawVisitor($expected))?)
                    .and_then(|value| value.ok_or_else(|| format!("expected {}", $expected)))
                    .map_err(de::Error::custom)
            }
        }

        impl JsonSchema for $name {
            fn schema_name() -> Cow<'static, str> {
                stringify!($name).trim_end_matches("Value").into()
            }

            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                json_schema!({ "description": $expected, "anyOf": $schema })
            }
        }
    };
}

fn numbers_schema(fewest: usize, most: usize) -> Schema {
    let items = json_schema!({ "type": "integer", "minimum": 0, "maximum": MAX_SIDE });
    json_schema!({ "type": "array", "items": items, "minItems": fewest, "maxItems": most })
}

fn world_schema() -> Schema {
    json_schema!({
        "type": "object",
        "properties": {
            "world": { "type": "array", "items": { "type": "number" }, "minItems": 3, "maxItems": 3 }
        },
        "required": ["world"],
        "additionalProperties": false
    })
}

fn coordinate(number: u64) -> Result<u16, String> {
    let on_some_map = u16::try_from(number).ok().filter(|&number| number <= MAX_SIDE);
    on_some_map
        .ok_or_else(|| format!("{number} is off the map: a side has a limit of {MAX_SIDE} cells"))
}

pub(super) fn layer_number(number: u64) -> Result<u8, String> {
    match u8::try_from(number) {
        Ok(0) => Err("there is no layer 0: layers count from 1".into()),
        Ok(layer) => Ok(layer),
        Err(_) => Err(format!("layer {number} is past the limit of 255 layers")),
    }
}

/// The sides of a map, if they are possible.
pub(super) fn map_size(width: u64, height: u64) -> Result<(u16, u16), String> {
    if [width, height].iter().all(|side| (1..=MAX_SIDE.into()).contains(side)) {
        return Ok((width as u16, height as u16));
    }
    let [width, height] = [width, height].map(|side| side.try_into().unwrap_or(u32::MAX));
    Err(MapError::Size { width, height }.to_string())
}

/// A cell, the name of a place, or a point of the world.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum PosValue {
    Cell(Pos),
    Named(String),
    World(WorldPoint),
}

written_as!(
    PosValue,
    "a position: [x, y], [x, y, layer], { world = [x, y, z] } or the name of a place",
    |written| Ok(match written {
        RawValue::Name(name) => Some(Self::Named(name)),
        RawValue::World(point) => Some(Self::World(point)),
        RawValue::Numbers(numbers) if matches!(numbers.len(), 2 | 3) => {
            let layer = layer_number(numbers.get(2).copied().unwrap_or(1))?;
            Some(Self::Cell(Pos::new(coordinate(numbers[0])?, coordinate(numbers[1])?, layer)))
        }
        _ => None,
    }),
    [numbers_schema(2, 3), { "type": "string" }, world_schema()]
);

/// A rectangle, or the name of a place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum AreaValue {
    Cells(Rect),
    Named(String),
}

written_as!(
    AreaValue,
    "an area: [x, y, width, height] or the name of a place",
    |written| Ok(match written {
        RawValue::Name(name) => Some(Self::Named(name)),
        RawValue::Numbers(numbers) => match numbers[..] {
            [_, _, 0, _] | [_, _, _, 0] => {
                return Err("the area is empty: it is [x, y, width, height]".into());
            }
            [x, y, width, height] => {
                let [x, y, width, height] = [x, y, width, height].map(coordinate);
                Some(Self::Cells(Rect::new(x?, y?, width?, height?)))
            }
            _ => None,
        },
        RawValue::Number(_) | RawValue::World(_) => None,
    }),
    [numbers_schema(4, 4), { "type": "string" }]
);

/// A column of cells, with no layer.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct OffsetValue(pub(super) u16, pub(super) u16);

written_as!(
    OffsetValue,
    "[x, y]; the layer has a key of its own",
    |written| Ok(match written {
        RawValue::Numbers(numbers) if numbers.len() == 2 => {
            Some(Self(coordinate(numbers[0])?, coordinate(numbers[1])?))
        }
        _ => None,
    }),
    [numbers_schema(2, 2)]
);

/// A map's width and height.
#[derive(Clone, Copy, Debug)]
pub(super) struct SizeValue(pub(super) u16, pub(super) u16);

written_as!(
    SizeValue,
    "a size: [width, height], or one number for both",
    |written| {
        let (width, height) = match written {
            RawValue::Number(side) => map_size(side, side)?,
            RawValue::Numbers(sides) if sides.len() == 2 => map_size(sides[0], sides[1])?,
            _ => return Ok(None),
        };
        Ok(Some(Self(width, height)))
    },
    [numbers_schema(2, 2), { "type": "integer", "minimum": 1, "maximum": MAX_SIDE }]
);

/// A layer, from 1.
#[derive(Clone, Copy, Debug)]
pub(super) struct LayerValue(pub(super) u8);

written_as!(
    LayerValue,
    "a layer, from 1 to 255",
    |written| match written {
        RawValue::Number(number) => Ok(Some(Self(layer_number(number)?))),
        _ => Ok(None),
    },
    [{ "type": "integer", "minimum": 1, "maximum": 255 }]
);
