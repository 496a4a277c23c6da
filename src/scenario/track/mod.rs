//! A log of positions once it has been read: who is where on each tick, in whole numbers.

mod copies;
mod footing;
mod log;

pub(crate) use copies::Copies;
pub(super) use copies::MAX_COPIES;
pub(crate) use footing::Footing;
pub(super) use footing::REACH;
pub(crate) use log::{Log, Point};
pub(super) use log::{MAX_LOG_TICK, Waypoint};
