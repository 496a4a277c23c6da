//! From a running world to a file: `capture` on the tick's thread, and the rest on another.

mod blocks;
mod capture;
mod recorder;
mod thread;

pub(super) use blocks::BlockWriter;
#[cfg(feature = "sim")]
pub(crate) use capture::TickResults;
pub use recorder::{Recorder, RecorderBuilder};
