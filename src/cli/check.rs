//! `layersim check`.

use std::path::PathBuf;

use super::common::show;
use super::outcome::Outcome;

/// Describe a map or a scenario, and find its mistakes
#[derive(clap::Args)]
#[command(after_help = "Example:\n  layersim check scenarios/maps/bridge.tmx --strict")]
pub(super) struct Args {
    /// A scenario, or a map: a mesh, TOML, Tiled, LDtk, Moving AI, PNG, PGM, text rows or a saved map
    map: PathBuf,
    /// Exit with 1 if there is a warning
    #[arg(long)]
    strict: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args) -> anyhow::Result<Outcome> {
    let inspection = crate::check::check(&args.map)?;
    show(&inspection, args.json)?;
    Ok(Outcome::of_check(!args.strict || inspection.warnings.is_empty()))
}
