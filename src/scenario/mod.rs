//! Scenario files: a map, who is on it, what happens there, and what must hold.
//!
//! A [`Scenario`] is a checked, plain value. A [`Simulation`](crate::sim::Simulation) runs it.

mod amend;
mod amendment;
mod behavior;
mod bytes;
mod checked;
mod file;
mod ids;
mod origin;
mod plan;
mod region;
mod resolve;
#[cfg(feature = "cli")]
mod schema;
mod survey;
#[cfg(feature = "cli")]
mod template;
mod timing;

use amendment::Amendment;
pub(crate) use behavior::{Announcement, Behavior, Custom, Goal, Stops};
pub use checked::Scenario;
#[cfg(feature = "cli")]
pub(crate) use checked::Traffic;
pub(crate) use ids::{BehaviorId, GroupId, RegionId, ShootId};
pub(crate) use origin::Origin;
pub use plan::Group;
pub(crate) use plan::{
    Action, Check, Condition, Counted, Event, MAX_LIVING, MAX_PAINTED, MAX_SPEED, Occupants, Paint,
    Plan, Shape, Site, Traits,
};
pub(crate) use region::Region;
#[cfg(feature = "cli")]
pub(crate) use schema::schema;
#[cfg(feature = "cli")]
pub(crate) use template::template;
pub(crate) use timing::Timing;
pub(crate) use {
    behavior::WalkStep as Letter, plan::ShotEnding as Ending, region::WalkableCells as Ground,
}; // ALIAS
