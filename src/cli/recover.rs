//! `layersim recover`.

use std::path::PathBuf;

use serde_json::json;

use super::Outcome;
use super::common::{print, tell};
use super::replay::lost;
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
    let recovery = recover(&args.file, &args.output)?;
    recovery.losses().iter().for_each(|loss| tell(format!("note: {loss}")));
    let ((first, last), saved) = (recovery.ticks().into_inner(), recovery.frames());
    if args.json {
        print(
            json!({ "from": first, "to": last, "saved_ticks": saved, "lost": lost(recovery.losses()) }),
        )?;
    } else {
        print(format!("{}: ticks {first} to {last}, {saved} in all", args.output.display()))?;
    }
    Ok(Outcome::Done)
}
