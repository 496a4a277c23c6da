//! Routes and float positions.

mod caches;
mod reference;
mod rules;
mod shortest;
