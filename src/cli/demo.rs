//! `layersim demo`.

use super::common::{SimFlags, tell, use_threads};
use super::outcome::Outcome;
use crate::scenario::Scenario;

/// Its map is generated, so it needs no other file.
const CITY: &str = include_str!("../../scenarios/city.toml");

/// Run a built-in city; it reads and writes no file
#[derive(clap::Args)]
#[command(after_help = "Example:\n  layersim demo --ticks 500")]
pub(super) struct Args {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    flags: SimFlags,
}

pub(super) fn run(Args { json, flags }: Args) -> anyhow::Result<Outcome> {
    use_threads(flags.threads)?;
    let city = Scenario::parse(CITY, "demo")?;
    let city = flags.seed.into_iter().fold(city, Scenario::with_seed);
    let city = flags.ticks.into_iter().fold(city, Scenario::with_ticks);
    let outcome = super::run::play(city, json)?;
    if !json {
        tell(
            "\nTo make your own, and watch it in a browser:
  layersim new
  layersim view scenario.toml --output replay.html",
        );
    }
    Ok(outcome)
}
