//! Who sees whom.

mod plain;
mod settings;

pub use plain::{Handle, Interest, InterestError, Key, Leave, Members, Reason, Simd, Totals, View};
#[cfg(feature = "record")]
pub(crate) use plain::{Memory, digest};
pub(crate) use settings::MAX_LOOKAHEAD;
pub use settings::Settings;
