//! Values as bytes, in postcard's format: numbers are LEB128, and a list starts with its length.

use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub(in crate::sim::snapshot) fn put(value: &impl Serialize, bytes: &mut Vec<u8>) {
    *bytes = postcard::to_extend(value, std::mem::take(bytes)).expect("every list has a length");
}

/// Reads a value from the front of `bytes`.
pub(in crate::sim::snapshot) fn take<T: DeserializeOwned>(bytes: &mut &[u8]) -> Option<T> {
    let (value, rest) = postcard::take_from_bytes(bytes).ok()?;
    *bytes = rest;
    Some(value)
}

/// For `#[serde(with)]`: a `u8` is LEB128 too, where postcard would store the bare byte.
pub(super) fn serialize<S: Serializer>(number: &u8, to: S) -> Result<S::Ok, S::Error> {
    to.serialize_u16((*number).into())
}

pub(super) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<u8, D::Error> {
    u16::deserialize(from)?.try_into().map_err(Error::custom)
}
