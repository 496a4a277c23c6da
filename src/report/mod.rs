//! Text, JSON, CSV and HTML, made from the commands' typed results.

mod check;
mod comparisons;
mod csv;
mod forms;
pub(crate) mod loadtest;
mod queries;
mod runs;
mod stats;
mod suite;
mod table;
mod trace;
mod written;

pub(crate) use forms::Report;
pub(crate) use stats::Stats;
pub(crate) use suite::verdict_lines;
pub(crate) use trace::Trace;
