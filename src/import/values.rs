//! The values of TOML files: they keep their place, and take each spelling that has one meaning.

use std::borrow::Cow;
use std::fmt;
use std::ops::Deref;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::{self, Deserialize, Deserializer, SeqAccess, Visitor};

use super::Span;
use crate::map::{MAX_SIDE, MapError, Pos};

/// Past this, neighbouring whole numbers are the same float.
const MAX_EXACT_FLOAT: f64 = (1_u64 << 53) as f64;

/// A value with its place in the file. It compares as the value does.
#[derive(Clone, Debug, Default)]
pub(crate) struct Spanned<T> {
    pub(crate) value: T,
    pub(crate) span: Span,
}

impl<T> Deref for Spanned<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T: PartialEq> PartialEq for Spanned<T> {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl<T: Eq> Eq for Spanned<T> {}

impl<T: Ord> PartialOrd for Spanned<T> {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl<T: Ord> Ord for Spanned<T> {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.value.cmp(&other.value)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Spanned<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let spanned = toml::Spanned::<T>::deserialize(deserializer)?;
        Ok(Self { span: spanned.span(), value: spanned.into_inner() })
    }
}

impl<T: JsonSchema> JsonSchema for Spanned<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        T::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        generator.subschema_for::<T>()
    }
}

/// A whole number from 0, written `20` or `20.0`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Whole<T>(pub(crate) T);

impl<T> Whole<T> {
    const MAX: u64 = u64::MAX >> (64 - 8 * size_of::<T>());
}

impl<'de, T: TryFrom<u64>> Deserialize<'de> for Whole<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let number = deserializer.deserialize_any(WholeVisitor)?;
        T::try_from(number)
            .map(Self)
            .map_err(|_| de::Error::custom(format!("{number} is past the limit of {}", Self::MAX)))
    }
}

struct WholeVisitor;

impl Visitor<'_> for WholeVisitor {
    type Value = u64;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a whole number")
    }

    fn visit_u64<E>(self, number: u64) -> Result<u64, E> {
        Ok(number)
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<u64, E> {
        number.try_into().map_err(|_| E::custom(format!("{number} is negative: count from 0")))
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<u64, E> {
        if number.fract() != 0.0 {
            Err(E::custom(format!("{number} is not a whole number")))
        } else if number.abs() >= MAX_EXACT_FLOAT {
            Err(E::custom(format!("{number:e} is too large to be exact: write it as an integer")))
        } else {
            self.visit_i64(number as i64)
        }
    }
}

impl<T> JsonSchema for Whole<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        format!("Whole{}", 8 * size_of::<T>()).into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "integer", "minimum": 0, "maximum": Self::MAX })
    }
}

/// The shapes that positions, areas and sizes are written in.
enum Written {
    Number(u64),
    Numbers(Vec<u64>),
    Name(String),
}

struct WrittenVisitor(&'static str);

impl<'de> Visitor<'de> for WrittenVisitor {
    type Value = Written;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Written, E> {
        WholeVisitor.visit_i64(number).map(Written::Number)
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Written, E> {
        WholeVisitor.visit_f64(number).map(Written::Number)
    }

    fn visit_str<E>(self, name: &str) -> Result<Written, E> {
        Ok(Written::Name(name.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Written, A::Error> {
        let mut numbers = Vec::new();
        while let Some(Whole(number)) = items.next_element()? {
            numbers.push(number);
        }
        Ok(Written::Numbers(numbers))
    }
}

/// Implements both traits for a type that is one of the [`Written`] shapes. `$read` gives `None`
/// for a shape that does not fit.
macro_rules! written_as {
    ($name:ident, $expected:literal, $read:expr, $schema:tt) => {
        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let read: fn(Written) -> Result<Option<Self>, String> = $read;
                read(deserializer.deserialize_any(WrittenVisitor($expected))?)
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

/// A cell, or the name of a place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum PosValue {
    Cell(Pos),
    Named(String),
}

written_as!(
    PosValue,
    "a position: [x, y], [x, y, layer] or the name of a place",
    |written| Ok(match written {
        Written::Name(name) => Some(Self::Named(name)),
        Written::Numbers(numbers) if matches!(numbers.len(), 2 | 3) => {
            let layer = layer_number(numbers.get(2).copied().unwrap_or(1))?;
            Some(Self::Cell(Pos::new(coordinate(numbers[0])?, coordinate(numbers[1])?, layer)))
        }
        _ => None,
    }),
    [numbers_schema(2, 3), { "type": "string" }]
);

/// A rectangle, or the name of a place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum AreaValue {
    Cells([u16; 4]),
    Named(String),
}

written_as!(
    AreaValue,
    "an area: [x, y, width, height] or the name of a place",
    |written| Ok(match written {
        Written::Name(name) => Some(Self::Named(name)),
        Written::Numbers(numbers) => match numbers[..] {
            [_, _, 0, _] | [_, _, _, 0] => {
                return Err("the area is empty: it is [x, y, width, height]".into());
            }
            [x, y, width, height] => {
                let [x, y, width, height] = [x, y, width, height].map(coordinate);
                Some(Self::Cells([x?, y?, width?, height?]))
            }
            _ => None,
        },
        Written::Number(_) => None,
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
        Written::Numbers(numbers) if numbers.len() == 2 => {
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
            Written::Number(side) => map_size(side, side)?,
            Written::Numbers(sides) if sides.len() == 2 => map_size(sides[0], sides[1])?,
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
        Written::Number(number) => Ok(Some(Self(layer_number(number)?))),
        _ => Ok(None),
    },
    [{ "type": "integer", "minimum": 1, "maximum": 255 }]
);

/// Defines a value that is written as one of a few names, in any letter case.
macro_rules! named_value {
    ($(#[$doc:meta])* $name:ident($inner:ty), $what:literal, $options:expr) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        pub(super) struct $name(pub(super) $inner);

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                let written = <String as serde::Deserialize>::deserialize(from)?;
                let chosen = $crate::import::choose($what, &written, &$options);
                chosen.map(Self).map_err(serde::de::Error::custom)
            }
        }

        impl schemars::JsonSchema for $name {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($name).trim_end_matches("Value").into()
            }

            fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
                let names = $options.map(|(name, _)| name);
                schemars::json_schema!({ "type": "string", "enum": names })
            }
        }
    };
}
pub(super) use named_value;

/// A value that is written in a short form, or as a table. Unlike `#[serde(untagged)]`, it keeps
/// spans and the errors of the form that was meant.
#[derive(Clone, Debug, JsonSchema)]
#[schemars(untagged, inline)]
pub(super) enum ShortOr<S, T> {
    Short(S),
    Table(T),
}

impl<'de, S: Deserialize<'de>, T: Deserialize<'de>> Deserialize<'de> for ShortOr<S, T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        use de::value::{MapAccessDeserializer, SeqAccessDeserializer, StrDeserializer};

        struct Either<S, T>(std::marker::PhantomData<(S, T)>);

        impl<'de, S: Deserialize<'de>, T: Deserialize<'de>> Visitor<'de> for Either<S, T> {
            type Value = ShortOr<S, T>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a table or its short form")
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Result<Self::Value, E> {
                S::deserialize(StrDeserializer::new(text)).map(ShortOr::Short)
            }

            fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Self::Value, A::Error> {
                S::deserialize(SeqAccessDeserializer::new(items)).map(ShortOr::Short)
            }

            fn visit_map<A: de::MapAccess<'de>>(self, keys: A) -> Result<Self::Value, A::Error> {
                T::deserialize(MapAccessDeserializer::new(keys)).map(ShortOr::Table)
            }
        }

        deserializer.deserialize_any(Either(std::marker::PhantomData))
    }
}
