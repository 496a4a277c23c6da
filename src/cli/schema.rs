//! `layersim schema`.

use super::common::print;
use super::outcome::Outcome;
use crate::scenario::schema;

/// Print the JSON Schema of scenario and map files, for editors
#[derive(clap::Args)]
#[command(after_help = "Example:\n  layersim schema > layersim.schema.json")]
pub(super) struct Args {
    /// Changes nothing: the schema is JSON
    #[arg(long, hide = true)]
    json: bool,
}

pub(super) fn run(_: Args) -> anyhow::Result<Outcome> {
    print(format_args!("{:#}", schema()))?;
    Ok(Outcome::Done)
}
