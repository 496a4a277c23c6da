//! Routes and float positions.

mod caches;
mod place;
mod reference;
mod rules;
mod shortest;
