//! The entities that some watchers may have in their sets, each in a numbered slot.

mod candidates;
mod finder;
mod numbering;

pub(super) use candidates::{Candidates, Window};
pub(super) use finder::Finder;
pub(super) use numbering::{Slot, Slots};
