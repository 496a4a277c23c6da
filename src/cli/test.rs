//! `layersim test`.

use std::path::PathBuf;

use anyhow::{Context, bail, ensure};
use serde_json::json;

use super::Outcome;
use super::common::{SimFlags, print, progress, tell, use_threads};
use crate::sim::suite::{Status, Verdict, judge, scenarios_in};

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
    let mut files = Vec::new();
    for path in args.paths {
        if path.is_dir() {
            let found =
                scenarios_in(&path).with_context(|| format!("cannot read {}", path.display()))?;
            ensure!(!found.is_empty(), "there is no scenario in {}", path.display());
            files.extend(found);
        } else {
            files.push(path);
        }
    }
    let bar = progress(files.len() as u64, "scenarios");
    let mut verdicts = Vec::new();
    for file in &files {
        let verdict = judge(file, args.sim.seed, args.sim.ticks);
        bar.suspend(|| {
            // The exit code must tell how the tests went, even if nobody reads to the end.
            let _ = (!args.json).then(|| print(verdict.describe(file.display())));
            verdict.notes.iter().for_each(tell);
            verdict.error.iter().for_each(|error| tell(format_args!("error: {error}")));
        });
        verdicts.push(verdict);
        bar.inc(1);
    }
    drop(bar);
    let [passed, failed, skipped, errors] =
        [Status::Passed, Status::Failed, Status::Skipped, Status::Error]
            .map(|status| verdicts.iter().filter(|verdict| verdict.status == status).count());
    let printed = if args.json {
        let scenarios: Vec<_> = files.iter().zip(&verdicts).map(as_json).collect();
        print(json!({
            "passed": passed, "failed": failed, "skipped": skipped, "errors": errors,
            "scenarios": scenarios,
        }))
    } else {
        print(format_args!("{passed} passed, {failed} failed, {skipped} skipped"))
    };
    if errors > 0 {
        bail!("{errors} of {} scenarios could not be run", files.len());
    } else if failed > 0 {
        return Ok(Outcome::CheckFailed);
    }
    Ok(printed.map(|()| Outcome::Done)?)
}

fn as_json((file, verdict): (&PathBuf, &Verdict)) -> serde_json::Value {
    let failures = verdict.failures.iter().map(
        |(tick, failure)| json!({ "tick": tick, "place": failure.place, "message": failure.message }),
    );
    json!({
        "file": file.to_string_lossy(),
        "status": verdict.status,
        "held": verdict.passed,
        "failures": failures.collect::<Vec<_>>(),
        "error": verdict.error,
    })
}
