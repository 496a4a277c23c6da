//! What the commands share that read ticks from a recording or a scenario.

use std::path::{Path, PathBuf};

use anyhow::ensure;
use indicatif::ProgressBar;

use super::common::{progress, tell, warn};
use super::outcome::Outcome;
use crate::import::{self, LoadedMap};
use crate::record::is_recording;
use crate::replay::FrameSource;

/// The map in a file that is only a map, which `chooses` no ticks or entities.
pub(super) fn map_alone(file: &Path, chooses: bool) -> anyhow::Result<Option<LoadedMap>> {
    if is_recording(file) {
        return Ok(None);
    }
    let (loaded, None) = import::load_with_scenario(file)? else { return Ok(None) };
    ensure!(
        !chooses,
        "{} is a map, with no ticks or entities to choose from: give a scenario or a recording",
        file.display()
    );
    loaded.warnings.iter().for_each(warn);
    Ok(Some(loaded))
}

/// The file that `source` was opened from, and all that this names.
pub(super) fn files_read(file: &Path, source: &FrameSource) -> Vec<PathBuf> {
    source.scenario().map_or(vec![file.into()], |scenario| scenario.files_read().into())
}

/// The name that a scenario or a recording has, or else its file's.
pub(super) fn title(name: Option<&str>, file: &Path) -> String {
    let file = file.file_name().unwrap_or(file.as_os_str()).to_string_lossy();
    name.filter(|name| !name.trim().is_empty()).unwrap_or(&file).into()
}

/// A bar with a step for each tick that the source should give.
pub(super) fn progress_through(source: &FrameSource) -> ProgressBar {
    progress(source.ticks().map_or(0, |it| (it.end() - it.start()).saturating_add(1)), "ticks")
}

/// Prints a source's notes and losses once it is read, and gives the exit code that they call for.
pub(super) fn conclude(source: &FrameSource) -> Outcome {
    source.notes().into_iter().for_each(tell);
    source.losses().iter().for_each(|loss| tell(format!("error: {loss}")));
    if source.losses().is_empty() { Outcome::Done } else { Outcome::Damaged }
}

/// Says why a source gave no tick to show.
pub(super) fn without_ticks(source: &FrameSource, from: Option<u64>) -> anyhow::Result<Outcome> {
    ensure!(!source.losses().is_empty(), source.no_such_tick(from.unwrap_or(0)));
    Ok(conclude(source))
}
