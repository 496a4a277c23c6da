//! The layered map: positions, cells, links and chunks.

mod block;
mod cell;
mod edit;
mod error;
mod grid;
mod heights;
mod journal;
mod links;
mod pos;
mod rect;
mod wiring;
mod world;

pub(crate) use block::{Block, Plane};
pub use cell::{Cell, Channel, CrossLayer};
pub use edit::Edit;
pub use error::MapError;
pub(crate) use error::{MAX_BLOCKS, MAX_CHANNELS, MAX_SIDE};
pub use grid::Map;
pub use heights::Heights;
pub(crate) use heights::{DEFAULT_DEPTH, Profile, Span};
pub(crate) use journal::Revision;
pub(crate) use pos::CHUNK;
pub use pos::{Direction, Pos};
pub(crate) use rect::Rect;
pub(crate) use world::WorldFrame;
