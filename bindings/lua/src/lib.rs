//! `layersim.core`, the library under `layersim.lua`, which documents every call.
//!
//! It keeps no state but what is in userdata, so any number of Lua states may load it.

// Each of these imports only from those below it.
#[allow(unsafe_code)]
mod entry;

mod planner;
mod world;

mod map;

mod settings;

mod call;

#[allow(unsafe_code)]
mod stack;

mod object;
mod value;
