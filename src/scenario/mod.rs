//! Scenario files: a map, who is on it, what happens there, and what must hold.
//!
//! A [`Scenario`] is a checked, plain value. A [`Simulation`](crate::sim::Simulation) runs it.

// Some of it is here for the commands, which are a feature of their own.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod amend;
mod amendment;
mod bare;
mod behavior;
mod bytes;
mod checked;
mod file;
mod floors;
mod ids;
mod log_file;
mod origin;
mod plan;
mod region;
mod resolve;
mod scale;
mod schema;
mod stand_in;
mod survey;
mod template;
mod timing;
mod track;
mod traffic;

pub(crate) use behavior::{Announcement, Behavior, Custom, Goal, Stops, WalkStep};
pub use checked::Scenario;
pub(crate) use file::UpdateWhen;
pub(crate) use ids::{BehaviorId, GroupId, RegionId, ShootId};
pub(crate) use origin::Origin;
pub use plan::Group;
pub(crate) use plan::{
    Action, Check, Condition, Counted, Event, MAX_LIVING, MAX_PAINTED, MAX_SPEED, MAX_SPREAD,
    Occupants, Paint, Plan, Shape, ShotEnding, Site, Track, Traits,
};
pub(crate) use region::{Region, WalkableCells};
pub(crate) use schema::schema;
pub(crate) use template::template;
pub(crate) use timing::Timing;
pub(crate) use track::Footing;
pub(crate) use traffic::Traffic;
