//! Text, JSON, CSV and HTML, made from the commands' typed results.

mod check;
mod comparisons;
mod csv;
mod forms;
mod queries;
mod runs;
mod stats;
mod suite;
mod trace;
mod written;

pub(crate) use csv::csv_text;
pub(crate) use forms::Report;
pub(crate) use stats::Stats;
pub(crate) use suite::verdict_lines;
pub(crate) use trace::Trace;
