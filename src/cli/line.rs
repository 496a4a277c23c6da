//! `layersim line`.

use super::Outcome;

#[derive(clap::Args)]
pub(super) struct Args {}

pub(super) fn run(_: Args) -> anyhow::Result<Outcome> {
    anyhow::bail!("`line` is not built yet")
}
