//! [`Lanes`](super::Lanes) with NEON.
//!
//! An intrinsic needs its instructions. Every one here is reached through a `Neon` value, which
//! only comes from `detect`.

#![allow(unsafe_code)]

mod cast;
mod lanes;
mod level;
mod see;

pub(crate) use level::Neon;
