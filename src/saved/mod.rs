//! A map as one compact file, which loads without the importers.
//!
#![doc = include_str!("../../docs/saved-maps.md")]

// Each of these imports only from those below it.
mod file;
mod map;

mod envelope;
mod heights;

mod error;
pub(crate) mod v1;

#[cfg(test)]
mod tests;

#[cfg(any(feature = "import", feature = "record"))]
pub(crate) use envelope::SIGNATURE;
pub use error::SavedMapError;
#[cfg(feature = "import")]
pub(crate) use file::read_annotated;
#[cfg(feature = "cli")]
pub(crate) use file::write_annotated;
pub use file::{read, write};
#[cfg(any(feature = "import", feature = "record"))]
pub(crate) use map::pos;
#[cfg(feature = "record")]
pub(crate) use map::{cell, direction, load};
