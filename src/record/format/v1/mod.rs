//! Version 1 of the file, as `docs/recording-format.md` lays it out.
//!
//! Released files depend on all of this, so it is frozen, and uses none of the engine's types.

pub(crate) mod block;
pub(crate) mod lists;
pub(super) mod values;
