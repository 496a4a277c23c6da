//! Shortest routes over links, ramps, portals and doors.
//!
//! Of several equally short routes, the one taken is the first when their steps are compared in
//! the order north-east, south-east, south-west, north-west, north, south, east, west, portals.
//! So the next step depends on the map, the position and the goal alone, whichever cache answers.
//!
//! ```
//! use layersim::path::Router;
//! use layersim::{Cell, Map, Pos};
//!
//! let mut map = Map::open(5, 3)?;
//! map.fill(Pos::new(2, 0, 1), 1, 2, Cell::WALL)?;
//! let mut router = Router::new();
//! let route = router.on(&map).route(Pos::new(0, 0, 1), Pos::new(4, 0, 1))?;
//! assert_eq!(route.map(|route| route.length()), Some(8.0));
//! # Ok::<(), layersim::MapError>(())
//! ```

mod crowds;
mod field;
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
