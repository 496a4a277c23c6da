//! Recordings: writing them, and reading them back.

mod events;

pub use events::{Broadcast, Failure, Shot, ShotOutcome};
