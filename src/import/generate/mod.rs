//! Seeded maps that need no file. Scenarios depend on every cell of them, so a seed's map must
//! never change; a test pins it.

mod city;
mod dice;
mod layout;
mod tower;

pub use city::city;
pub use tower::tower;
