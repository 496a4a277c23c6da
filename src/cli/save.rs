//! `layersim save`.

use std::path::PathBuf;

use super::common::{show, warn};
use super::outcome::Outcome;
use super::outputs::{claim, takes_stdout};
use crate::commands::WrittenMap;
use crate::import;

/// Import a map once, and save it as one small file that every command takes
#[derive(clap::Args)]
#[command(after_help = "Example:\n  layersim save scenarios/maps/bridge.tmx --output bridge.lsm")]
pub(super) struct Args {
    /// A map or a scenario
    map: PathBuf,
    /// The file to write, by custom named .lsm; `-` is standard output
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args) -> anyhow::Result<Outcome> {
    let loaded = import::load(&args.map)?;
    loaded.warnings.iter().for_each(warn);
    let outputs = claim([("--output", Some(&args.output))], loaded.files_read())?;
    let file = loaded.to_saved();
    outputs.iter().flatten().try_for_each(|output| output.write_bytes(&file))?;
    if !takes_stdout(&outputs) {
        let (output, bytes) = (args.output.display().to_string(), file.len());
        let (width, height) = (loaded.map.width(), loaded.map.height());
        show(&WrittenMap { output, bytes, width, height }, args.json)?;
    }
    Ok(Outcome::Done)
}
