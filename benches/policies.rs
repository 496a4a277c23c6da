//! The policies benchmark.
fn main() {}
