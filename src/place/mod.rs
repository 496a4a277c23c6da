//! For servers with float positions: from a point in the world to a cell and its layer.
//!
//! Every position that [`Transform::locate`] and [`Transform::follow`] give is walkable. So a
//! point that rounds into a wall never puts a watcher inside it, where it would see both sides.
//! On a map with heights, [`WorldTransform`] needs neither the layer nor the last position.
//!
//! ```
//! use layersim::place::{Placement, Transform};
//! use layersim::{Cell, Map, Pos};
//!
//! let mut map = Map::open(8, 8)?;
//! map.fill(Pos::new(4, 0, 1), 1, 8, Cell::WALL)?;
//! let metres = Transform::new([-2.0, -2.0], 0.5)?;
//! let start = metres.locate(&map, [-1.2, 0.1], 1)?;
//! assert_eq!(start, Pos::new(1, 4, 1));
//! assert_eq!(metres.follow(&map, start, [0.4, 0.1])?, Placement::Blocked(Pos::new(3, 4, 1)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod follow;
mod transform;
mod world;

pub use follow::Placement;
pub use transform::{PlaceError, Transform};
pub use world::WorldTransform;

#[cfg(doctest)]
#[doc = include_str!("../../docs/server.md")]
struct ServerGuide;
