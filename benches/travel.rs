//! The travel benchmark.
fn main() {}
