//! The values of TOML files: they keep their place, and take each spelling that has one meaning.

use std::fmt;
use std::ops::Deref;

use schemars::{Schema, json_schema};
use serde::de::{self, Deserialize, Deserializer, Visitor};

use super::source::Span;
use super::suggest::spellings;

/// Past this, neighbouring whole numbers are the same float.
const MAX_EXACT_FLOAT: f64 = (1_u64 << 53) as f64;

/// Gives a type the schema that a closure makes, written out wherever the type is used.
macro_rules! inline_schema {
    ($type:ident $(<$inner:ident>)?, $make:expr) => {
        impl$(<$inner: schemars::JsonSchema>)? schemars::JsonSchema for $type$(<$inner>)? {
            fn inline_schema() -> bool {
                true
            }

            fn schema_name() -> std::borrow::Cow<'static, str> {
                std::any::type_name::<Self>().into()
            }

            fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
                let make: fn(&mut schemars::SchemaGenerator) -> schemars::Schema = $make;
                make(generator)
            }
        }
    };
}
pub(super) use inline_schema;

/// A value with its place in the file. It compares as the value does.
#[derive(Clone, Debug, Default)]
pub(crate) struct Spanned<T> {
    pub(crate) value: T,
    pub(crate) span: Span,
}

/// A key that may be left out, with its place in the file.
pub(crate) type OptionalKey<T> = Option<Spanned<T>>;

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

inline_schema!(Spanned<T>, |generator| generator.subschema_for::<T>());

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

pub(crate) struct WholeVisitor;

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

inline_schema!(
    Whole<T>,
    |_| json_schema!({ "type": "integer", "minimum": 0, "maximum": Self::MAX })
);

/// The schema of a value that is one of `names`: editors offer these, and accept each spelling.
pub(crate) fn names_schema<T>(options: &[(&str, T)]) -> Schema {
    let names: Vec<&str> = options.iter().map(|&(name, _)| name).collect();
    let patterns: Vec<String> = names.iter().map(|name| spellings(name)).collect();
    let pattern = format!("^({})$", patterns.join("|"));
    json_schema!({ "type": "string", "anyOf": [{ "enum": names }, { "pattern": pattern }] })
}

/// Defines a value that is written as one of a few names, in any letter case.
macro_rules! named_value {
    ($name:ident($inner:ty), $what:literal, $options:expr) => {
        #[derive(Clone, Copy, Debug)]
        pub(crate) struct $name(pub $inner);

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                let written = <String as serde::Deserialize>::deserialize(from)?;
                let chosen = $crate::input::choose($what, &written, &$options);
                chosen.map(Self).map_err(serde::de::Error::custom)
            }
        }

        impl schemars::JsonSchema for $name {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($name).trim_end_matches("Value").into()
            }

            fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
                $crate::input::names_schema(&$options)
            }
        }
    };
}
pub(crate) use named_value;
