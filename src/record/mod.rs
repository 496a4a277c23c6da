//! Recordings: writing them from a running world, and reading them back.
//!
//! A [`Recorder`] needs only an [`Interest`](crate::Interest), so a live server writes the same
//! files as `layersim run`. A [`Reader`] gives their ticks as [`Frame`]s.
//!
#![doc = include_str!("../../docs/recordings.md")]

// The format.
mod block;
mod index;
mod lists;
mod terrain;
mod translate;
mod wire;
// Writing.
mod encode;
mod output;
mod recorder;
mod target;
mod writer;
// Reading.
mod cursor;
mod derived;
mod header;
mod input;
#[cfg(feature = "sim")]
mod internals;
mod reader;
mod recover;
mod roster;
mod state;
mod stored;
// What both hand out.
mod counts;
mod error;
mod events;
mod frame;
mod info;

pub use counts::Counts;
pub use error::{Loss, RecordError};
pub use events::{Broadcast, Failure, Shot, ShotOutcome};
pub use frame::{Entity, Frame};
pub use info::Info;
pub use reader::Reader;
pub use recorder::{Recorder, RecorderBuilder};
pub use recover::{Recovery, recover};
pub(crate) use target::is_same_file;
#[cfg(feature = "sim")]
pub(crate) use {
    encode::Moment,
    frame::{List, World},
    recorder::Script,
    terrain::changes as map_changes,
};
#[cfg(feature = "cli")]
pub(crate) use {internals::is_recording, target::Target};

use crate::sight::RULES_VERSION as SIGHT_RULES;

/// The version of the bytes in a file.
const FORMAT_VERSION: u32 = 1;
