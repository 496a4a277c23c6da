//! What the caller has changed since the last update.

mod census;
mod entities;
mod many_moves;

pub(super) use census::{Census, Load};
pub(super) use entities::{PendingEntities, PendingEntity};
pub(super) use many_moves::ManyMoves;
