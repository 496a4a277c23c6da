//! The library without any feature: lines, and the pass against a plain reference.

mod agreement;
mod instances;
mod limits;
mod lines;
mod many_moves;
mod misuse;
mod queries;
#[cfg(feature = "sim")]
mod quiet;
mod reference;
mod throngs;
mod worlds;
