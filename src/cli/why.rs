//! `layersim why`.

use std::path::PathBuf;

use super::common::{SimFlags, progress, show, use_threads};
use super::outcome::Outcome;
use crate::record::Reader;
use crate::replay::{FrameSource, explain};

/// Explain why one entity does or does not have another in its set
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  layersim why scenarios/bridge.toml --tick 2 --watcher over --target under"
)]
pub(super) struct Args {
    /// A recording, or a scenario to simulate
    file: PathBuf,
    /// The tick to explain
    #[arg(long, value_name = "T")]
    tick: u64,
    /// The name or id of the entity whose set it is
    #[arg(long, value_name = "WHO")]
    watcher: String,
    /// The name or id of the entity that is or is not in it
    #[arg(long, value_name = "WHO")]
    target: String,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    flags: SimFlags,
}

pub(super) fn run(args: Args) -> anyhow::Result<Outcome> {
    let SimFlags { threads, seed, ticks } = args.flags;
    use_threads(threads)?;
    let source = FrameSource::open_with(&args.file, seed, ticks, Reader::deriving)?;
    let bar = progress(args.tick, "ticks");
    let explanation =
        explain(source, args.tick, [&args.watcher, &args.target], |it| bar.set_position(it))?;
    drop(bar);
    explanation.warning.iter().for_each(super::common::tell);
    show(&explanation, args.json)?;
    Ok(Outcome::Done)
}
