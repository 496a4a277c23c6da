//! `layersim recover`.

use std::path::{Path, PathBuf};

use super::common::{show, tell};
use super::outcome::Outcome;
use super::outputs::{claim, takes_stdout};
use crate::commands::Recovered;
use crate::record::recover;

/// Write what is left of a cut or damaged recording as a sound file
#[derive(clap::Args)]
#[command(after_help = "Example:\n  layersim recover crashed.lsr --output saved.lsr")]
pub(super) struct Args {
    /// The recording, which is left as it is
    file: PathBuf,
    /// The file to write
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args) -> anyhow::Result<Outcome> {
    // A recording is not written to standard output, so `-` is a name like any other.
    let path = if args.output == Path::new("-") { Path::new("./-") } else { &args.output };
    let outputs = claim([("--output", Some(path))], [&args.file])?;
    let recovery = recover(&args.file, path)?;
    recovery.losses().iter().for_each(|loss| tell(format!("note: {loss}")));
    if !takes_stdout(&outputs) {
        show(&Recovered { output: args.output, recovery }, args.json)?;
    }
    Ok(Outcome::Done)
}
