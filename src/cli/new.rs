//! `layersim new`.

use std::path::{Path, PathBuf};

use anyhow::bail;

use super::common::{print, tell};
use super::outcome::Outcome;
use super::outputs::claim;
use crate::import::is_toml;
use crate::scenario::template;

/// Write a commented scenario to start from
#[derive(clap::Args)]
#[command(after_help = "Examples:
  layersim new
  layersim new harbour.toml --map maps/harbour.tmx")]
pub(super) struct Args {
    /// The file to write, or - for standard output
    #[arg(default_value = "scenario.toml")]
    file: PathBuf,
    /// Build it around this map
    #[arg(long, value_name = "MAP")]
    map: Option<PathBuf>,
}

pub(super) fn run(Args { file, map }: Args) -> anyhow::Result<Outcome> {
    let name = file.display();
    if !is_toml(&file) {
        bail!("{name} is the name of a map, not of a scenario; to use it, write `--map {name}`");
    }
    let text = template(&file, map.as_deref())?;
    if file == Path::new("-") {
        print(text.trim_end())?;
        return Ok(Outcome::Done);
    }
    if file.symlink_metadata().is_ok() {
        bail!("{name} exists already, and is left as it is; choose another name");
    }
    let [output] = claim([("new", Some(&file))], &map)?;
    output.iter().try_for_each(|output| output.write_bytes(&text))?;
    tell(format_args!("wrote {name}; try `layersim run {name}`"));
    Ok(Outcome::Done)
}
