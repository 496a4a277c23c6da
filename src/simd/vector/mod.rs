//! What the vector levels of all processors have in common.

#![allow(unsafe_code)]

pub(super) mod shadows;
mod tables;
mod unpack;

pub(super) use tables::{BIT, STRIPS, load};
pub(super) use unpack::{SET_BITS, Unpack};
