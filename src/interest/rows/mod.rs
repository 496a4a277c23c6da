//! Sets as rows of bits over shared slots, for the watchers of a group or of a team.

mod fill;
mod intake;
mod outlines;
mod row;
mod store;
mod table;

pub(super) use fill::Stretch;
pub(super) use intake::{Home, Intake};
pub(super) use row::Row;
pub(super) use store::Rows;
