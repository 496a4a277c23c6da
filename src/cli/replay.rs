//! `layersim replay`.

use std::path::PathBuf;

use super::common::{MAX_THREADS, tell, use_threads};
use super::export::{ExportFlags, tell_failures};
use super::outcome::Outcome;
use super::reading::{conclude, progress_through};
use crate::commands;
use crate::record::Reader;
use crate::replay::{FrameSource, Verifier};

/// Read a recording back, or check it against a new run of its scenario
#[derive(clap::Args)]
#[command(after_help = "Examples:
  layersim replay bridge.lsr --verify
  layersim replay bridge.lsr --from 2 --to 4 --trace -
  layersim replay bridge.lsr --stats bridge.csv")]
pub(super) struct Args {
    /// The recording
    file: PathBuf,
    /// Start at this tick
    #[arg(long, value_name = "T")]
    from: Option<u64>,
    /// Stop after this tick
    #[arg(long, value_name = "T", alias = "ticks")]
    to: Option<u64>,
    /// Simulate the recorded scenario again, and name the first difference
    #[arg(long)]
    verify: bool,
    /// Simulate with this seed in place of the recorded one
    #[arg(long, value_name = "N", requires = "verify")]
    seed: Option<u64>,
    #[command(flatten)]
    exports: ExportFlags,
    /// Threads to use [default: one a core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MAX_THREADS))]
    threads: Option<u16>,
}

pub(super) fn run(args: Args) -> anyhow::Result<Outcome> {
    use_threads(args.threads)?;
    let reader = Reader::open(&args.file)?;
    let verifier = args.verify.then(|| Verifier::new(&reader, args.seed, &|it| it)).transpose()?;
    let reader = if args.verify { reader.trusting() } else { reader };
    let mut source = FrameSource::from(reader).window(args.from, args.to)?;
    args.exports.check_names(|| source.names())?;
    let mut exports = args.exports.open(None, &[args.file])?;

    let (bar, mut first) = (progress_through(&source), None);
    let result = commands::replay(&mut source, args.from, verifier, |frame| {
        exports.write(frame)?;
        tell_failures(frame, &bar);
        bar.set_position(frame.tick() - *first.get_or_insert(frame.tick()));
        anyhow::Ok(())
    })?;
    drop(bar);
    exports.finish(&result)?;
    let outcome = conclude(&source);
    Ok(result.difference.map_or(outcome, |difference| {
        tell(difference);
        Outcome::CheckFailed
    }))
}
