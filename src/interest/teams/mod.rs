//! Teams, whose sets are made from the direct sight that the groups have found.
//!
//! A team's set is one list, which its members all read. A member whose set may differ from that
//! has a row of its own, as in a group.

mod all;
mod lingers;
mod seat;
mod team;
mod union;

pub(super) use all::{TeamKey, Teams};
pub(super) use seat::Seat;
pub(super) use team::Team;
