//! The map and the entities as of the last update, and who is where.

mod arrivals;
mod grid;
mod packed;
mod region_set;
mod regions;
mod settled;
mod ties;

pub(super) use arrivals::Arrival;
pub(super) use grid::{Grid, REGION};
pub(super) use packed::{PackedEntity, Peculiarities};
pub(super) use region_set::RegionSet;
pub(super) use settled::Settled;
pub(super) use ties::PinChange;
