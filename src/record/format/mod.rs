//! Between a file's bytes and live values.
//!
//! Reading and writing know only `content`, which changes with the engine. Each version of the
//! file has a folder with types of its own, which is never edited, and `translate` is where the
//! newest meets the engine. To store something new, add a version with the types that differ and
//! their upgrade from the one before, point `translate` at it, and give `Version` its variant.

mod content;
mod index;
mod preamble;
mod translate;
mod v1;
mod v2;
mod version;

pub(crate) use content::*;
pub(super) use index::KeyframeIndex;
pub(super) use preamble::{Opening, PREAMBLE_BYTES, describe_foreign, opening, preamble};
pub(super) use v1::{block, lists};
pub(super) use version::{NEWEST_VERSION, Version};
