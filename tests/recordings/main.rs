//! Recordings: what is written comes back, whatever happens to the file or the process.

mod bytes;
mod corrections;
mod differences;
mod exports;
mod faults;
mod format;
mod heights;
mod plain_reader;
mod policies;
mod process;
mod resuming;
mod round_trip;
mod samples;
mod saved_maps;
mod server;
mod support;
mod why;
