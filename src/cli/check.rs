//! `layersim check`.

use std::path::PathBuf;

use super::Outcome;
use super::common::print;

/// Describe a map or a scenario, and find its mistakes
#[derive(clap::Args)]
#[command(after_help = "Example:\n  layersim check scenarios/maps/bridge.tmx --strict")]
pub(super) struct Args {
    /// A scenario, or a map: TOML, Tiled, Moving AI, PNG or text rows
    map: PathBuf,
    /// Exit with 1 if there is a warning
    #[arg(long)]
    strict: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args) -> anyhow::Result<Outcome> {
    let report = crate::check::check(&args.map)?;
    if args.json {
        print(serde_json::to_string(&report)?)?;
    } else {
        print(&report)?;
    }
    let has_failed = args.strict && !report.warnings.is_empty();
    Ok(if has_failed { Outcome::CheckFailed } else { Outcome::Done })
}
