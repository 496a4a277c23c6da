//! Between live and stored values, so that the engine can change while files do not.

mod frames;
mod map;
mod values;
