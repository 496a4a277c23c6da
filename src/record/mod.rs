//! Recordings: writing them from a running world, and reading them back.
//!
//! A [`Recorder`] needs only an [`Interest`](crate::Interest), so a live server writes the same
//! files as `layersim run`. A [`Reader`] gives their ticks as [`Frame`]s.
//!
#![doc = include_str!("../../docs/recordings.md")]

// Each of these imports only from those below it.
mod recover;

mod read;
mod write;

mod error;

mod format;

mod counts;
mod events;
mod fault;
mod frame;
mod info;
mod map_changes;
mod target;

pub use counts::Counts;
pub use error::{Loss, RecordError};
pub use events::{Broadcast, Failure, Shot, ShotOutcome};
pub use frame::{Entity, Frame};
pub use info::Info;
pub use read::Reader;
pub use recover::{Recovery, recover};
#[cfg(feature = "cli")]
pub(crate) use target::{Target, is_same_file};
pub use write::{Recorder, RecorderBuilder};
#[cfg(feature = "sim")]
pub(crate) use {
    format::StoredScenario,
    frame::{EntitySource, List},
    map_changes::map_changes,
    read::is_recording,
    write::TickResults,
};
