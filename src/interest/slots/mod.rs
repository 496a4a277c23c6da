//! The entities that some watchers may have in their sets, each in a numbered slot.

mod by_place;
mod candidates;
mod exceptions;
mod finder;
mod numbering;
mod traits;

pub(super) use by_place::{ByPlace, wide_distances};
pub(super) use candidates::{Candidates, Window};
pub(super) use exceptions::Exceptions;
pub(super) use finder::Finder;
pub(super) use numbering::{Slot, Slots};
pub(super) use traits::Traits;
