//! Maps from OBJ, glTF and GLB meshes.
#![cfg(feature = "cli")]

mod advice;
mod castle;
mod common;
#[path = "../support/dice.rs"]
mod dice;
mod gltf;
mod ground;
mod kinds;
mod obj;
mod public_levels;
mod random;
