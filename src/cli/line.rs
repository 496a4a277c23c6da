//! `layersim line`.

use std::path::PathBuf;

use super::common::{show, warn};
use super::outcome::Outcome;
use crate::{commands, import};

/// Say whether the line between two cells is clear, and why not
#[derive(clap::Args)]
#[command(after_help = "Example:\n  layersim line scenarios/bridge.toml --from 0,1 --to 2,1,2")]
pub(super) struct Args {
    /// A map or a scenario
    map: PathBuf,
    /// Where the line starts: X,Y or X,Y,LAYER, @X,Y,Z in the world, or the name of a place
    #[arg(long, value_name = "X,Y,L", allow_hyphen_values = true)]
    from: String,
    /// Where it ends
    #[arg(long, value_name = "X,Y,L", allow_hyphen_values = true)]
    to: String,
    /// What travels along it: sight, projectile, sound, or a channel that the map names
    #[arg(long, value_name = "C", default_value = "sight")]
    channel: String,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args) -> anyhow::Result<Outcome> {
    let loaded = import::load(&args.map)?;
    loaded.warnings.iter().for_each(warn);
    let answer = commands::line(&loaded, [&args.from, &args.to], &args.channel)?;
    answer.warnings.iter().for_each(warn);
    show(&answer, args.json)?;
    Ok(Outcome::Done)
}
