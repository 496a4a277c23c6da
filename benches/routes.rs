//! The routes benchmark.
fn main() {}
