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

use std::arch::x86_64::{__m128i, __m256i, __m512i};

pub(crate) use levels::{Avx2, Avx512};

use super::Plain;

// SAFETY: a vector of integers.
unsafe impl Plain for __m128i {}
// SAFETY: a vector of integers.
unsafe impl Plain for __m256i {}
// SAFETY: a vector of integers.
unsafe impl Plain for __m512i {}
