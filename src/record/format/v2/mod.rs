//! Version 2 of the file: the values that differ from version 1, whose blocks and lists it keeps.
//!
//! Users' files depend on all of this, so it is frozen, and uses none of the engine's types.

mod upgrade;
pub(super) mod values;
