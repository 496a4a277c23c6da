//! What a run would send to its clients: with its own interest sets, with radius-only interest,
//! and if everyone were told everything.
//!
//! All sums are of integers, so the figures are the same on any machine and thread count.

mod budget;
mod count;
mod figures;
mod heat;
mod ledger;
mod messages;
mod seconds;

pub(super) use self::budget::ByteBudget;
pub(super) use self::count::count;
pub(crate) use self::figures::{Audience, Flow, Lag, MessageSizes, Traffic};
pub(crate) use self::heat::{Heat, HotSpot};
