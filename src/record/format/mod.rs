//! Between a file's bytes and live values.
//!
//! Reading and writing know only `content`, which changes with the engine. Each version of the
//! file has a folder with types of its own, which is never edited, and `translate` is where the
//! two meet. To store something new, add `v2` with the types that differ, translate them, and give
//! `Version` its variant; version 1 then only gains a default in `translate`.

mod content;
mod index;
mod preamble;
mod translate;
mod v1;
mod version;

pub(crate) use content::*;
pub(super) use index::KeyframeIndex;
pub(super) use preamble::{Opening, PREAMBLE_BYTES, describe_foreign, opening, preamble};
pub(super) use v1::{block, lists};
pub(super) use version::{NEWEST_VERSION, Version};
