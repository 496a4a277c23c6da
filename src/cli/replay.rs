//! `layersim replay`, and what every command that reads a recording shares.

use std::error::Error;
use std::path::PathBuf;

use indicatif::ProgressBar;
use serde_json::{Value, json};

use super::Outcome;
use super::common::{MAX_THREADS, progress, tell, use_threads};
use super::export::ExportFlags;
use crate::record::{Frame, Loss, Reader, RecordError};
use crate::replay::{Difference, ReplayError, Source, Summary, Verifier};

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
    args.exports.check_paths(&[&args.file], None)?;
    let reader = Reader::open(&args.file)?;
    let mut verifier =
        args.verify.then(|| Verifier::new(&reader, args.seed, &|it| it)).transpose()?;
    let reader = if args.verify { reader.trusting() } else { reader };
    let mut source = Source::from(reader).window(args.from, args.to)?;
    args.exports.check_names(|| source.names())?;
    let mut summary = Summary::new(source.info().name().unwrap_or(source.file()));

    let bar = progress_through(&source);
    let mut tick = source.advance()?;
    if tick.is_none() && source.losses().is_empty() {
        return Err(source.no_such_tick(args.from.unwrap_or(0)).into());
    }
    let (first, mut exports, mut difference) = (tick.unwrap_or(0), args.exports.open()?, None);
    while let Some(now) = tick {
        if let Some(verifier) = &mut verifier {
            difference = verifier.check(&mut source)?;
        }
        let Some(frame) = source.frame().filter(|_| difference.is_none()) else { break };
        exports.write(&frame)?;
        summary.add(&frame);
        failures(&frame).for_each(|failure| bar.suspend(|| tell(failure)));
        bar.set_position(now - first);
        tick = source.advance()?;
    }
    drop(bar);

    exports.finish()?;
    summary.close(source.frame());
    let mut extra = Vec::new();
    if args.verify {
        let verdict = match (&difference, source.losses()) {
            (Some(difference), _) => format!("no: tick {} differs", difference.tick()),
            (None, []) => "yes: a new run gives the same ticks".into(),
            (None, _) => "in part: a new run gives the same ticks as are left".into(),
        };
        summary.line("verified", verdict);
        extra.push(("verified", json!(difference.is_none() && source.losses().is_empty())));
        extra.push((
            "difference",
            difference.as_ref().map(|it| Difference::to_json(Some(it))).into(),
        ));
    }
    extra.extend((!source.losses().is_empty()).then(|| ("lost", lost(source.losses()))));
    args.exports.report(&summary, extra)?;
    let outcome = conclude(&source);
    Ok(difference.map_or(outcome, |difference| {
        tell(difference);
        Outcome::CheckFailed
    }))
}

/// A bar with a step for each tick that the source should give.
pub(super) fn progress_through(source: &Source) -> ProgressBar {
    progress(source.ticks().map_or(0, |it| (it.end() - it.start()).saturating_add(1)), "ticks")
}

/// Prints a source's notes and losses once it is read, and gives the exit code that they call for.
pub(super) fn conclude(source: &Source) -> Outcome {
    source.notes().into_iter().for_each(tell);
    source.losses().iter().for_each(|loss| tell(format!("error: {loss}")));
    if source.losses().is_empty() { Outcome::Done } else { Outcome::Damaged }
}

/// Whether an error calls for the exit code of a damaged recording.
pub(super) fn is_damage(error: &(dyn Error + 'static)) -> bool {
    error.downcast_ref().is_some_and(RecordError::is_damage)
        || error.downcast_ref().is_some_and(ReplayError::is_damage)
}

pub(super) fn lost(losses: &[Loss]) -> Value {
    losses.iter().map(|loss| json!({ "from": loss.first_tick(), "to": loss.last_tick() })).collect()
}

pub(super) fn failures<'a>(frame: &Frame<'a>) -> impl Iterator<Item = String> + use<'a> {
    let tick = frame.tick();
    frame
        .failures()
        .iter()
        .map(move |it| format!("{}: failed on tick {tick}: {}", it.place, it.message))
}
