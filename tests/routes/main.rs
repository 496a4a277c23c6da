//! Routes and float positions.

mod caches;
#[cfg(feature = "cli")]
mod command;
mod place;
mod reference;
mod rules;
mod shortest;
