//! What the bindings to other languages share: a [`World`] whose entities go by plain ids, results
//! as flat arrays, names and numbers checked into the engine's types, and one [`Error`].
//!
//! The example `fixtures` writes what each language's tests and benchmark play.

mod error;
pub mod names;
pub mod numbers;
mod pool;
mod results;
pub mod settings;
mod world;

pub use error::{Error, ErrorKind, Result, catch_panic};
pub use pool::Pool;
pub use results::{Changes, Lists, Packets, Sets};
pub use world::{Options, World};

/// The version of the engine and of every binding.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
