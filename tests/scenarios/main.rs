//! Scenario files and their simulation, through the library and the program.

mod arrivals;
mod behaviors;
mod broadcasts;
mod cases;
mod commands;
mod custom;
mod determinism;
#[path = "../support/dice.rs"]
mod dice;
mod errors;
mod exclusive;
mod expectations;
mod legality;
mod longer_runs;
mod overrides;
mod projectiles;
mod random;
mod ray;
mod relevance;
mod saved_files;
mod schema;
mod snapshots;
mod support;
mod terrain;
mod tracks;
