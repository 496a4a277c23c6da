//! Indices into the lists of a plan.

pub(crate) type GroupId = u32;
pub(crate) type BehaviorId = u32;
pub(crate) type RegionId = u32;
pub(crate) type ShootId = u32;
