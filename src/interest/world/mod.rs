//! Everything that an update makes, and the order in which it does so.

mod moves;
mod sets;
mod update;
mod watchers;

pub(super) use sets::Sets;
pub(super) use update::{Tuning, World};
pub(super) use watchers::{Holdings, WatcherIndex};
