//! Scenarios as tests: finding them in folders, and running one for its expectations.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use serde::de::IgnoredAny;

use super::state::Simulation;
use crate::input::{MAX_SCENARIO_BYTES, Source};
use crate::record::Failure;
use crate::scenario::Scenario;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Status {
    Passed,
    Failed,
    /// It loads, and has no expectation to run it for.
    #[default]
    Skipped,
    /// It does not load, or stopped half way.
    Error,
}

/// What came of one scenario.
#[derive(Debug, Default)]
pub(crate) struct Verdict {
    pub status: Status,
    pub passed: u64,
    /// Each with its tick.
    pub failures: Vec<(u64, Failure)>,
    pub error: Option<String>,
    pub notes: Vec<String>,
}

/// The scenarios in a folder and those within it, sorted. Maps and "what if" files are left out,
/// and so are hidden files.
pub(crate) fn scenarios_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for entry in folder.read_dir()? {
        let entry = entry?;
        let path = entry.path();
        if entry.file_name().as_encoded_bytes().starts_with(b".") {
            continue;
        }
        // A link to a folder is not followed, so there is no loop to get caught in.
        if entry.file_type()?.is_dir() {
            found.extend(scenarios_in(&path)?);
        } else if path.extension().is_some_and(|kind| kind.eq_ignore_ascii_case("toml"))
            && !is_only_a_part(&path)
        {
            found.push(path);
        }
    }
    found.sort();
    Ok(found)
}

/// A file that cannot be read counts as a scenario, so that its error is seen.
fn is_only_a_part(path: &Path) -> bool {
    let keys = Source::read(path, MAX_SCENARIO_BYTES).and_then(|source| source.parse());
    keys.is_ok_and(|keys: BTreeMap<String, IgnoredAny>| {
        let only = |known: &[&str]| keys.keys().all(|key| known.contains(&key.as_str()));
        let is_map = keys.contains_key("map") && only(&["map", "sight", "channels"]);
        is_map || keys.contains_key("event") && only(&["ticks", "event", "expect"])
    })
}

/// Runs a scenario as far as its last expectation. `seed` and `ticks` override the file's.
pub(crate) fn judge(path: &Path, seed: Option<u64>, ticks: Option<u64>) -> Verdict {
    let mut verdict = Verdict::default();
    if let Err(error) = run(path, seed, ticks, &mut verdict) {
        (verdict.status, verdict.error) = (Status::Error, Some(error.to_string()));
    } else if !verdict.failures.is_empty() {
        verdict.status = Status::Failed;
    } else if verdict.passed > 0 {
        verdict.status = Status::Passed;
    }
    verdict
}

fn run(
    path: &Path,
    seed: Option<u64>,
    ticks: Option<u64>,
    verdict: &mut Verdict,
) -> Result<(), Box<dyn std::error::Error>> {
    let scenario = Scenario::load(path)?;
    let (seed, ticks) = (seed.unwrap_or(scenario.seed()), ticks.unwrap_or(scenario.ticks()));
    let scenario = scenario.with_seed(seed).with_ticks(ticks);
    verdict.notes = scenario.notes();
    let mut simulation = Simulation::builder(&scenario).hashing(false).build()?;
    let last = scenario.plan().expectations.iter().map(|check| check.timing.last.min(ticks)).max();
    for tick in last.into_iter().flat_map(|last| 0..=last) {
        simulation.step()?;
        verdict.passed = simulation.tally().passed();
        verdict
            .failures
            .extend(simulation.failures().iter().map(|failure| (tick, failure.clone())));
        verdict.notes.extend(simulation.warnings().iter().map(|text| format!("warning: {text}")));
    }
    Ok(())
}
