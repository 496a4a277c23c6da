//! The peers benchmark.
fn main() {}
