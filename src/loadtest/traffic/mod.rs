//! What a run would send to its clients: with its own interest sets, with radius-only interest,
//! and if everyone were told everything.
//!
//! All sums are of integers, so the figures are the same on any machine and thread count.

mod backlog;
mod budget;
mod count;
mod figures;
mod heat;
mod ledger;
mod messages;
mod model;
mod roster;
mod seconds;
mod sets;
mod under_way;

pub(super) use self::budget::ByteBudget;
pub(super) use self::count::{CountedRun, count};
pub(crate) use self::figures::{Audience, Flow, Lag, Traffic};
pub(crate) use self::heat::{Heat, HotSpot};
pub(super) use self::model::change_sizes;
pub(crate) use self::model::{MessageSizes, Model};
