//! The manual's examples work, its links lead somewhere, and every command explains itself.
//!
//! Blocks of Rust are doctests. A block marked `sh,skip` or `toml,fragment` is not run.

mod help;
mod layers;
mod pages;

use std::path::Path;

const PROGRAM: &str = env!("CARGO_BIN_EXE_layersim");

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}
