//! Who sees whom.

mod settings;

pub(crate) use settings::MAX_LOOKAHEAD;
pub use settings::Settings;
