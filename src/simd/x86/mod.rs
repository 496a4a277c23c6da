//! [`Lanes`](super::Lanes) with AVX2 and AVX-512.
//!
//! An intrinsic needs its instructions. Every one here is reached through an `Avx2` or `Avx512`
//! value, which only comes from `detect`.

#![allow(unsafe_code)]

mod avx2;
mod avx512;
mod cast;
mod levels;
mod unpack;
mod vectors;

pub(crate) use levels::{Avx2, Avx512};
