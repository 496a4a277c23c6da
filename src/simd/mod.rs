//! The few operations of the pass that use vector instructions, chosen at run time.
//!
//! [`Lanes`] defines each in plain code, which is the portable path. The x86 levels and NEON
//! override them, and give the same bits.

mod lanes;
mod level;
#[cfg(target_arch = "aarch64")]
mod neon;
mod plain;
mod prefetch;
#[cfg(all(test, any(target_arch = "x86_64", target_arch = "aarch64")))]
mod twins;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
mod vector;
#[cfg(target_arch = "x86_64")]
mod x86;

pub(crate) use lanes::{Columns, Lanes, Picked, Portable, Viewer};
pub use level::Simd;
pub(crate) use level::{Level, with_lanes};
pub(crate) use plain::Plain;
pub(crate) use prefetch::{prefetch, prefetch_item, prefetch_whole};
