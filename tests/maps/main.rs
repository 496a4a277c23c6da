//! Map files, and the `check` and `line` commands.

mod bare;
mod check;
mod common;
#[path = "../support/dice.rs"]
mod dice;
mod generated;
mod heightmaps;
mod heights;
mod ldtk;
mod limits;
mod line;
mod mutations;
mod occupancy;
mod pictures;
mod public_maps;
mod refusals;
mod saved;
mod scenarios;
mod tables;
mod tiled;
mod tiled_files;
mod tiled_objects;
mod tiled_projects;
mod tiled_shapes;
mod tiled_warnings;
mod tiled_worlds;
