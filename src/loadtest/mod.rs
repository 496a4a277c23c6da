//! Load tests: tick times, traffic and capacity, checks on them, their reports, and sweeps.
//!
//! A test runs its scenario or recording twice. The timed run does nothing but tick, so that neither the
//! clock, the caches nor the peak memory feel the counting. The counted run is the same run,
//! since runs are deterministic, and is not timed.

mod baseline;
mod capacity;
mod fingerprint;
mod machine;
mod measure;
mod measurement;
mod metrics;
mod pace;
mod saved;
mod stats;
mod subject;
pub(crate) mod sweep;
mod threshold;
mod timed;
pub(crate) mod traffic;
mod trials;
pub(crate) mod units;

pub(crate) use baseline::{Baseline, BaselineCheck, Trend};
pub(crate) use capacity::{Search, Trial};
pub(crate) use measure::{LoadTest, Options};
pub(crate) use measurement::Measurement;
pub(crate) use metrics::Metrics;
pub(crate) use stats::Spread;
pub(crate) use subject::{Override, Recording, Subject, Variant};
pub(crate) use threshold::ThresholdCheck;
