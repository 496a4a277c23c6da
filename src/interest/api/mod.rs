//! [`Interest`], and what it hands out.

mod changes;
#[cfg(feature = "record")]
pub(crate) mod digest;
mod limits;
mod members;
#[cfg(feature = "record")]
mod memory;
mod read;
mod reason;
mod shared;
#[cfg(test)]
mod tests;
mod view;
mod why;

pub use changes::Interest;
pub use members::Members;
#[cfg(feature = "record")]
pub(crate) use memory::Memory;
pub use read::Totals;
pub use reason::Reason;
pub use shared::SharedMap;
pub use view::{Leave, View};
