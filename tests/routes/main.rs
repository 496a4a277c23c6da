//! Routes and float positions.

mod caches;
#[cfg(feature = "cli")]
mod command;
#[allow(dead_code, reason = "it needs only `below`")]
#[path = "../support/dice.rs"]
mod dice;
mod place;
mod reference;
mod rules;
mod shortest;
