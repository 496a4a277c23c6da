//! What a load test runs: a scenario or a recording, as flags change it.
//!
//! Each module imports only from those after it: `world`, `variant`, `playback`, `recording`,
//! `replica`.

mod playback;
mod recording;
mod replica;
mod variant;
mod world;

pub(crate) use self::recording::Recording;
pub(super) use self::replica::{Changes, Replica, put};
pub(crate) use self::variant::{Override, Subject, Variant};
pub(super) use self::world::World;
