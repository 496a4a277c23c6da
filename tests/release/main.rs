//! What the first release gave its users, and every later one must too.
//!
//! That release wrote all that is in `files`, so nothing there is ever written again. A later
//! release may add flags, fields and paths, but these tests pass as they stand.

#![cfg(feature = "cli")]

mod commands;
mod hashes;
mod library;
mod recordings;
mod snapshots;
mod support;
