//! Lines, and the view masks that answer for every line from one cell at once.

mod line;

pub use line::Line;
pub(crate) use line::{Crossing, crossings};

/// The version of the line rule and of the interest policies. Recordings that derive their sets
/// name it, so a change to either needs a new number, with the old rules kept.
#[cfg(feature = "record")]
pub(crate) const RULES_VERSION: u32 = 1;
