//! `layersim test`.

use std::path::PathBuf;

use anyhow::ensure;

use super::common::{SimFlags, print, progress, show, tell, use_threads};
use super::outcome::Outcome;
use crate::commands::{Suite, scenario_files};
use crate::report::verdict_lines;
use crate::sim::suite::{Status, judge};

/// Run scenarios and check their expectations
#[derive(clap::Args)]
#[command(after_help = "Examples:
  layersim test scenarios
  layersim test scenarios/guards.toml --seed 5 --json")]
pub(super) struct Args {
    /// Scenario files, or folders to search for them
    #[arg(required = true, value_name = "DIR")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    sim: SimFlags,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args) -> anyhow::Result<Outcome> {
    use_threads(args.sim.threads)?;
    let files = scenario_files(args.paths)?;
    let bar = progress(files.len() as u64, "scenarios");
    let mut suite = Suite(Vec::new());
    for file in files {
        let verdict = judge(&file, args.sim.seed, args.sim.ticks);
        bar.suspend(|| {
            // The exit code must tell how the tests went, even if nobody reads to the end.
            let _ = (!args.json).then(|| print(verdict_lines(&file, &verdict)));
            verdict.notes.iter().for_each(tell);
            verdict.error.iter().for_each(|error| tell(format_args!("error: {error}")));
        });
        suite.0.push((file, verdict));
        bar.inc(1);
    }
    drop(bar);
    let (printed, errors) = (show(&suite, args.json), suite.count(Status::Error));
    ensure!(errors == 0, "{errors} of {} scenarios could not be run", suite.0.len());
    if suite.count(Status::Failed) > 0 {
        return Ok(Outcome::CheckFailed);
    }
    Ok(printed.map(|()| Outcome::Done)?)
}
