//! What the commands do, as functions with typed results. They print nothing and open no output.
//!
//! Load tests, checks, pages and pictures are large enough for modules of their own.

mod play;
mod queries;
mod suite;
mod summary;
mod written;

pub(crate) use play::{ReplayResult, RunResult, replay, run};
pub(crate) use queries::{LineAnswer, RouteAnswer, SolvedRows, line, position, route, solve_rows};
pub(crate) use suite::{Suite, scenario_files};
pub(crate) use summary::{LastTick, Summary};
pub(crate) use written::{Recovered, TextPicture, WrittenMap, WrittenPage, WrittenPicture};
