//! What groups and teams share while they work out their sets.

mod addresses;
mod beacons;
mod context;
mod scratch;
mod stored_set;
mod transfer;

pub(super) use addresses::{Addresses, RowAddress, RowNumber};
pub(super) use beacons::{Beacon, Beacons};
pub(super) use context::{Allowance, Limits, Pass, Sums, batch, clearance_budget};
pub(super) use scratch::ScratchPool;
pub(super) use stored_set::StoredSet;
pub(super) use transfer::{Holder, Joiner, Parcel, Stay, Transfer, Transfers};
