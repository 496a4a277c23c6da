//! Who sees whom. `docs/architecture.md` describes how the parts work together.
//!
//! Each module imports only from those after it: `api`, `world`, `teams`, `groups`, `rows`,
//! `policy`, `slots`, `pass`, `pending`, `spatial`, and then the plain types.

mod api;
mod error;
mod groups;
mod handle;
mod pass;
mod pending;
mod pin;
mod policy;
mod rows;
pub(crate) mod settings;
mod slots;
mod sorted;
mod spatial;
mod teams;
mod world;

pub use api::{Interest, Leave, Members, Reason, SharedMap, Totals, View};
#[cfg(feature = "record")]
pub(crate) use api::{Memory, digest};
pub use error::InterestError;
#[cfg(feature = "sim")]
pub(crate) use error::MAX_PINS;
pub(crate) use error::{MAX_LOOKAHEAD, MAX_PROMINENCE, MAX_SIZE};
pub use handle::{Handle, Key};
pub use pin::Pin;
pub use settings::Settings;
