//! `layersim diff`.

use std::path::{Path, PathBuf};

use super::common::{SimFlags, show, tell, use_threads};
use super::outcome::Outcome;
use super::reading::{conclude, progress_through};
use crate::record::is_recording;
use crate::replay::{FrameSource, diff_sources};

/// Name the first tick, entity and field in which two runs differ
#[derive(clap::Args)]
#[command(after_help = "Examples:
  layersim diff before.lsr after.lsr
  layersim diff golden.lsr scenarios/bridge.toml")]
pub(super) struct Args {
    /// A recording, or a scenario to simulate
    first: PathBuf,
    /// The recording or scenario to compare it with
    second: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    flags: SimFlags,
}

pub(super) fn run(args: Args) -> anyhow::Result<Outcome> {
    let SimFlags { threads, seed, ticks } = args.flags;
    use_threads(threads)?;
    let has_scenario = !is_recording(&args.first) || !is_recording(&args.second);
    let open = |path: &Path| {
        let seed = seed.filter(|_| !has_scenario || !is_recording(path));
        FrameSource::open_with(path, seed, ticks, |reader| Ok(reader.trusting()))
    };
    let mut sources = [open(&args.first)?, open(&args.second)?];
    let starts = sources.each_ref().map(|it| it.ticks().map_or(0, |ticks| *ticks.start()));
    let (later, start) = (usize::from(starts[1] > starts[0]), starts[0].max(starts[1]));
    if starts[0] != starts[1] {
        tell(format!(
            "note: {} starts at tick {start}, and so does the comparison",
            sources[later].file()
        ));
    }

    let bar = progress_through(&sources[later]);
    let comparison =
        diff_sources(&mut sources, |tick| bar.set_position(tick.saturating_sub(start)))?;
    drop(bar);
    show(&comparison, args.json)?;
    let is_damaged = sources.each_ref().map(conclude).contains(&Outcome::Damaged);
    Ok(match comparison.difference() {
        Some(_) => Outcome::CheckFailed,
        None if is_damaged => Outcome::Damaged,
        None => Outcome::Done,
    })
}
