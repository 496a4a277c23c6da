//! Values that may be written in more than one shape. They are told apart by hand, because
//! `untagged` enums lose both the place and the cause of an error.

use std::fmt;
use std::marker::PhantomData;

use schemars::{JsonSchema, json_schema};
use serde::Deserialize;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer, StrDeserializer};
use serde::de::{
    DeserializeSeed, Deserializer, Error, IntoDeserializer, MapAccess, SeqAccess, Visitor,
};

use super::values::inline_schema;

const MAX_THOUSANDTHS: u32 = 4_000_000_000;

/// A number that is not negative, rounded to thousandths.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(crate) struct Thousandths(pub u32);

impl<'de> Deserialize<'de> for Thousandths {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Number;
        impl Visitor<'_> for Number {
            type Value = Thousandths;
            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a number")
            }
            fn visit_i64<E: Error>(self, number: i64) -> Result<Thousandths, E> {
                self.visit_f64(number as f64)
            }
            fn visit_f64<E: Error>(self, number: f64) -> Result<Thousandths, E> {
                let most = f64::from(MAX_THOUSANDTHS / 1000);
                if !(0.0..=most).contains(&number) {
                    return Err(E::custom(format!("{number} is not a number from 0 to {most}")));
                }
                // Through millionths, so that 0.0005 rounds up though its float lies just below.
                Ok(Thousandths((((number * 1e6).round() as u64 + 500) / 1000) as u32))
            }
        }
        deserializer.deserialize_any(Number)
    }
}

inline_schema!(Thousandths, |_| {
    json_schema!({ "type": "number", "minimum": 0, "maximum": MAX_THOUSANDTHS / 1000 })
});

/// A value, or `false` for none.
#[derive(Clone, Copy, Debug)]
pub(crate) struct OrFalse<T>(pub Option<T>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for OrFalse<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Shapes<T>(PhantomData<T>);
        impl<'de, T: Deserialize<'de>> Visitor<'de> for Shapes<T> {
            type Value = Option<T>;
            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a value, or `false` for none")
            }
            fn visit_bool<E: Error>(self, on: bool) -> Result<Option<T>, E> {
                if on { T::deserialize(on.into_deserializer()).map(Some) } else { Ok(None) }
            }
            fn visit_i64<E: Error>(self, number: i64) -> Result<Option<T>, E> {
                T::deserialize(number.into_deserializer()).map(Some)
            }
            fn visit_f64<E: Error>(self, number: f64) -> Result<Option<T>, E> {
                T::deserialize(number.into_deserializer()).map(Some)
            }
            fn visit_str<E: Error>(self, text: &str) -> Result<Option<T>, E> {
                T::deserialize(text.into_deserializer()).map(Some)
            }
            fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Option<T>, A::Error> {
                T::deserialize(SeqAccessDeserializer::new(list)).map(Some)
            }
        }
        deserializer.deserialize_any(Shapes(PhantomData)).map(Self)
    }
}

inline_schema!(OrFalse<T>, |generator| {
    json_schema!({ "anyOf": [generator.subschema_for::<T>(), { "const": false }] })
});

/// `[a, b]`, or one number that stands for both.
#[derive(Clone, Copy, Debug)]
pub(crate) struct OneOrTwo<T>(pub T, pub T);

impl<'de, T: Deserialize<'de> + Copy> Deserialize<'de> for OneOrTwo<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Shapes<T>(PhantomData<T>);
        impl<'de, T: Deserialize<'de> + Copy> Visitor<'de> for Shapes<T> {
            type Value = OneOrTwo<T>;
            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a number, or a list of two")
            }
            fn visit_i64<E: Error>(self, number: i64) -> Result<Self::Value, E> {
                T::deserialize(number.into_deserializer()).map(|both| OneOrTwo(both, both))
            }
            fn visit_f64<E: Error>(self, number: f64) -> Result<Self::Value, E> {
                T::deserialize(number.into_deserializer()).map(|both| OneOrTwo(both, both))
            }
            fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Self::Value, A::Error> {
                match Vec::deserialize(SeqAccessDeserializer::new(list))?[..] {
                    [first, second] => Ok(OneOrTwo(first, second)),
                    ref other => Err(A::Error::invalid_length(other.len(), &self)),
                }
            }
        }
        deserializer.deserialize_any(Shapes(PhantomData))
    }
}

inline_schema!(OneOrTwo<T>, |generator| {
    let one = generator.subschema_for::<T>();
    let two = json_schema!({ "type": "array", "items": one, "minItems": 2, "maxItems": 2 });
    json_schema!({ "anyOf": [one, two] })
});

/// A list of names, or one name that stands for a list of it.
#[derive(Clone, Debug)]
pub(crate) struct OneOrMore(pub Vec<String>);

impl<'de> Deserialize<'de> for OneOrMore {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Shapes;
        impl<'de> Visitor<'de> for Shapes {
            type Value = Vec<String>;
            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a list of names")
            }
            fn visit_str<E: Error>(self, name: &str) -> Result<Self::Value, E> {
                Ok(vec![name.into()])
            }
            fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Self::Value, A::Error> {
                Vec::deserialize(SeqAccessDeserializer::new(list))
            }
        }
        deserializer.deserialize_any(Shapes).map(Self)
    }
}

inline_schema!(OneOrMore, |_| {
    json_schema!({ "type": ["array", "string"], "items": { "type": "string" } })
});

/// A value that is written in a short form, or as a table.
#[derive(Clone, Debug, JsonSchema)]
#[schemars(untagged, inline)]
pub(crate) enum ShortOr<S, T> {
    Short(S),
    Table(T),
}

impl<'de, S: Deserialize<'de>, T: Deserialize<'de>> Deserialize<'de> for ShortOr<S, T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either<S, T>(PhantomData<(S, T)>);

        impl<'de, S: Deserialize<'de>, T: Deserialize<'de>> Visitor<'de> for Either<S, T> {
            type Value = ShortOr<S, T>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a table or its short form")
            }

            fn visit_str<E: Error>(self, text: &str) -> Result<Self::Value, E> {
                S::deserialize(StrDeserializer::new(text)).map(ShortOr::Short)
            }

            fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Self::Value, A::Error> {
                S::deserialize(SeqAccessDeserializer::new(items)).map(ShortOr::Short)
            }

            fn visit_map<A: MapAccess<'de>>(self, keys: A) -> Result<Self::Value, A::Error> {
                T::deserialize(MapAccessDeserializer::new(keys)).map(ShortOr::Table)
            }
        }

        deserializer.deserialize_any(Either(PhantomData))
    }
}

/// A table whose keys are read in lower case, or one key of it.
pub(crate) struct AnyCase<T>(pub T);

impl<'de, A: MapAccess<'de>> MapAccess<'de> for AnyCase<A> {
    type Error = A::Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        key: K,
    ) -> Result<Option<K::Value>, A::Error> {
        self.0.next_key_seed(AnyCase(key))
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, value: V) -> Result<V::Value, A::Error> {
        self.0.next_value_seed(value)
    }
}

impl<'de, K: DeserializeSeed<'de>> DeserializeSeed<'de> for AnyCase<K> {
    type Value = K::Value;

    fn deserialize<D: Deserializer<'de>>(self, key: D) -> Result<K::Value, D::Error> {
        self.0.deserialize(String::deserialize(key)?.to_lowercase().into_deserializer())
    }
}
