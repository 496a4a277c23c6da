//! Scenarios that are run as tests.

use std::path::PathBuf;

use anyhow::{Context, ensure};

use crate::sim::suite::{Status, Verdict, scenarios_in};

/// Each scenario's file, and what came of it.
pub(crate) struct Suite(pub Vec<(PathBuf, Verdict)>);

impl Suite {
    pub(crate) fn count(&self, status: Status) -> usize {
        self.0.iter().filter(|(_, verdict)| verdict.status == status).count()
    }
}

/// The paths, with the scenarios of each folder in its place.
pub(crate) fn scenario_files(paths: Vec<PathBuf>) -> anyhow::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        if path.is_dir() {
            let found =
                scenarios_in(&path).with_context(|| format!("cannot read {}", path.display()))?;
            ensure!(!found.is_empty(), "there is no scenario in {}", path.display());
            files.extend(found);
        } else {
            files.push(path);
        }
    }
    Ok(files)
}
