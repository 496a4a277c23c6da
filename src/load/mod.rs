//! Load tests: tick times, traffic and capacity, checks on them, their reports, and sweeps.
//!
//! A test runs its scenario twice. The timed run does nothing but tick, so that neither the
//! clock, the caches nor the peak memory feel the counting. The counted run is the same run,
//! since runs are deterministic, and is not timed.

mod baseline;
mod capacity;
mod machine;
mod measure;
mod metrics;
mod output;
mod pace;
mod report;
mod stats;
pub(crate) mod sweep;
mod threshold;
mod timed;
mod traffic;
pub(crate) mod units;
mod variant;

pub(crate) use baseline::Baseline;
pub(crate) use measure::{Options, Test};
pub(crate) use report::Report;
pub(crate) use variant::{Setting, Variant};

/// Is told what is running, and which tick of it is next.
pub(crate) type Progress<'a> = &'a mut dyn FnMut(&str, u64);
