#![doc = include_str!("../../docs/routes.md")]

mod crowds;
mod detours;
mod distances;
mod field;
mod frontier;
mod jumps;
mod openings;
mod page;
mod pocket;
mod route;
mod router;
#[cfg(feature = "cli")]
pub(crate) mod scen;
mod search;
mod step;
mod terrain;
mod tile;
mod trail;
mod wires;

pub use route::Route;
pub use router::{Router, Routes};
#[cfg(feature = "sim")]
pub(crate) use step::for_each_step;
pub use step::{Next, Step};
pub use trail::Trail;
