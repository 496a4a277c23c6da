//! Simulations and their recordings: record, verify, resume and compare.
//!
//! [`Recorder::record_simulation`](crate::record::Recorder::record_simulation) writes a
//! simulation's ticks. The functions here take such a recording up again.

mod compare;
mod difference;
mod error;
pub(crate) mod json;
mod live;
mod recorded;
mod resume;
mod source;
#[cfg(feature = "cli")]
mod why;

pub use compare::{Comparison, diff, verify};
pub use difference::Difference;
pub use error::ReplayError;
pub use resume::resume;
#[cfg(feature = "cli")]
pub(crate) use {
    compare::{Verifier, diff_sources},
    recorded::scenario_of,
    resume::{WhatIf, branch},
    source::{FrameSource, load_scenario},
    why::{Explanation, Party, explain},
};
