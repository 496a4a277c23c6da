//! From a file to frames: `blocks` finds the blocks, `cursor` steps through their ticks, and
//! `state` holds the world that they make.

mod blocks;
mod cursor;
mod derived;
mod reader;
mod slots;
mod start;
mod state;
mod stored;

pub use reader::Reader;
#[cfg(feature = "sim")]
pub(crate) use start::is_recording;
