//! What the caller has changed since the last update.

mod census;
mod entities;

pub(super) use census::{Census, Load};
pub(super) use entities::{PendingEntities, PendingEntity};
