#![doc = include_str!("../README.md")]

mod bits;
mod interest;
mod map;
pub mod path;
pub mod place;
pub mod send;
mod sight;
mod simd;

#[cfg(feature = "sim")]
#[doc(hidden)]
pub mod for_bindings;
#[cfg(feature = "import")]
pub mod import;
#[cfg(feature = "import")]
mod input;
#[cfg(feature = "record")]
pub mod record;
#[cfg(feature = "sim")]
pub mod replay;
#[cfg(feature = "saved")]
pub mod saved;
#[cfg(feature = "sim")]
pub mod scenario;
#[cfg(feature = "sim")]
pub mod sim;

#[cfg(feature = "cli")]
mod check;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "cli")]
mod commands;
#[cfg(feature = "cli")]
mod draw;
#[cfg(feature = "cli")]
mod loadtest;
#[cfg(feature = "cli")]
mod report;
#[cfg(feature = "cli")]
mod view;

pub use interest::{
    Handle, Interest, InterestError, Key, Leave, Members, Pin, Reason, Settings, SharedMap, Totals,
    View,
};
pub use map::{Cell, Channel, CrossLayer, Direction, Edit, Heights, Map, MapError, Pos};
pub use sight::{Line, SpanHit};
pub use simd::Simd;

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct LibraryPage;
