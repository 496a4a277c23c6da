//! What several commands share: flags, printing and progress.

use std::fmt::Display;
use std::io::{self, Write};

use indicatif::{ProgressBar, ProgressStyle};

use crate::report::Report;

pub(super) const MAX_THREADS: i64 = 1024;

/// The flags of every command that simulates.
#[derive(clap::Args, Clone, Debug, Default)]
pub(super) struct SimFlags {
    /// Threads to use [default: one a core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MAX_THREADS))]
    pub(super) threads: Option<u16>,
    /// Use this seed in place of the scenario's
    #[arg(long, value_name = "N")]
    pub(super) seed: Option<u64>,
    /// Make this the last tick in place of the scenario's
    #[arg(long, value_name = "N")]
    pub(super) ticks: Option<u64>,
}

/// Sizes the global pool. Call it once, before any parallel work.
pub(super) fn use_threads(threads: Option<u16>) -> anyhow::Result<()> {
    // With this thread in the pool, a parallel phase starts without waking another one first.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.map_or(0, usize::from));
    Ok(pool.use_current_thread().build_global()?)
}

/// Prints a result and a newline. Unlike `println!`, a closed pipe is an error and no panic.
pub(super) fn print(result: impl Display) -> io::Result<()> {
    writeln!(io::stdout().lock(), "{result}")
}

/// Prints a result for people, or as JSON.
pub(super) fn show(result: &impl Report, as_json: bool) -> io::Result<()> {
    if as_json { print(result.json()) } else { print(result.text()) }
}

pub(super) fn warn(warning: impl Display) {
    tell(format_args!("warning: {warning}"));
}

/// Prints a note or a warning on standard error, if that is still open.
pub(super) fn tell(message: impl Display) {
    let _ = writeln!(io::stderr().lock(), "{message}");
}

/// A bar on standard error that shows only on a terminal, and clears itself when dropped.
pub(super) fn progress(steps: u64, unit: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:40} {pos}/{len} {msg}, {eta} left");
    ProgressBar::new(steps)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        .with_message(unit)
        .with_finish(indicatif::ProgressFinish::AndClear)
}
