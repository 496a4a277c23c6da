//! `layersim sweep`.

use std::path::{Path, PathBuf};

use anyhow::ensure;

use super::bench::{TestFlags, outcome, print_unless_taken, show_progress, tick_bar, write};
use super::common::{MAX_THREADS, tell, use_threads, warn};
use super::outcome::Outcome;
use super::outputs::claim;
use crate::input::printable;
use crate::loadtest::sweep::{Grid, Shard, Sweep, SweepTable, merge};
use crate::loadtest::units::counted;
use crate::loadtest::{LoadTest, Override};
use crate::report::Report;
use crate::report::loadtest::sweep_csv;
use crate::scenario::Scenario;

/// Load-test a grid of populations, settings and seeds into one table
#[derive(clap::Args)]
#[command(after_help = "Examples:
  layersim sweep scenarios/load/tower.toml --entities 2k,8k --set range=8,16 --seed 1-3 \\
      --save tower.jsonl --csv tower.csv
  parallel layersim sweep scenarios/load/tower.toml --seed 1-6 --threads 1 \\
      --shard {}/3 --save shard-{}.jsonl ::: 1 2 3
  layersim sweep --merge shard-*.jsonl --csv tower.csv")]
pub(super) struct Args {
    /// A scenario, a recording, or a bare map of any kind, which is filled with wanderers
    #[arg(required_unless_present = "merge")]
    scenario: Option<PathBuf>,
    /// Totals of the groups named by --scale, or of all: 1000,5k,20k
    #[arg(long, value_name = "LIST")]
    entities: Vec<String>,
    /// Values for a key of [[spawn]] or [traffic], or the rule between layers: range=8,16,
    /// player.cap=false,50, traffic.send_rate=10,20, cross_layer=top-down,roofed; may be repeated
    #[arg(long, value_name = "KEY=LIST")]
    set: Vec<Override>,
    /// Seeds and ranges of them: 1-5,9 [default: the scenario's]
    #[arg(long, alias = "seeds", value_name = "LIST")]
    seed: Vec<String>,
    /// Threads to use [default: one a core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MAX_THREADS))]
    threads: Option<u16>,
    /// Make this the last tick in place of the scenario's
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
    #[command(flatten)]
    test: TestFlags,
    /// Keep each point in this file as it ends, and run only those that it lacks
    #[arg(long, value_name = "FILE", help_heading = "Shards")]
    save: Option<PathBuf>,
    /// Run only part I of N, counted from 1
    #[arg(long, value_name = "I/N", requires = "save", help_heading = "Shards")]
    shard: Option<Shard>,
    /// Run nothing, and make the table from the files that --save wrote
    #[arg(long, value_name = "FILE", num_args = 1.., help_heading = "Shards")]
    #[arg(conflicts_with_all = ["scenario", "entities", "set", "seed", "ticks", "TestFlags"])]
    #[arg(conflicts_with_all = ["save", "shard"])]
    merge: Vec<PathBuf>,
    /// Merge even if shards or points are missing
    #[arg(long, conflicts_with = "scenario", help_heading = "Shards")]
    allow_missing: bool,
    /// Add a column for this metric, such as behind.max_ms; may be repeated
    #[arg(long, value_name = "METRIC", help_heading = "Outputs")]
    column: Vec<String>,
    /// Write the table as CSV; `-` is standard output
    #[arg(long, value_name = "FILE", help_heading = "Outputs")]
    csv: Option<PathBuf>,
    /// Print the table as one JSON object
    #[arg(long, help_heading = "Outputs")]
    json: bool,
}

impl Args {
    /// Readies this process to run points of the sweep, on a scenario that was read elsewhere.
    pub(super) fn sweep_of(&self, scenario: Scenario) -> anyhow::Result<Sweep> {
        use_threads(self.threads)?;
        let file = self.scenario.clone().unwrap_or_default();
        self.sweep(self.test.test_of(scenario.into(), &file, None)?)
    }

    fn sweep(&self, test: LoadTest) -> anyhow::Result<Sweep> {
        let grid =
            Grid::new(&self.entities, &self.set, &self.seed, test.subject().scenario.seed())?;
        Sweep::new(test, grid, self.shard.unwrap_or(Shard::WHOLE))
    }
}

/// Completes the points that a sweep lacks.
pub(super) type RunPoints = fn(&mut Sweep) -> anyhow::Result<()>;

pub(super) fn run(args: Args) -> anyhow::Result<Outcome> {
    run_with(args, run_points_here)
}

pub(super) fn run_with(args: Args, run_points: RunPoints) -> anyhow::Result<Outcome> {
    use_threads(args.threads)?;
    let opened = args.scenario.as_ref().map(|file| args.test.open(file, args.ticks, None));
    let opened = opened.transpose()?;
    let is_damaged = opened.as_ref().is_some_and(|it| it.is_damaged);
    // The file that `--save` continues is read too, but only ever added to.
    let wanted = [
        ("--json", args.json.then_some(Path::new("-"))),
        ("--save", args.save.as_deref()),
        ("--csv", args.csv.as_deref()),
    ];
    let outputs = claim(wanted, opened.as_ref().map_or(&args.merge, |it| &it.files_read))?;
    let table = match opened {
        Some(opened) => sweep(opened.test, &args, run_points)?,
        None => merge(&args.merge, args.allow_missing)?.table(&args.column)?,
    };
    let [json, _, csv] = &outputs;
    let written = write(csv, || Ok(sweep_csv(&table)?));
    write(json, || Ok(format!("{}\n", table.json())))?;
    print_unless_taken(&outputs, || table.text())?;
    table.warnings.iter().map(printable).for_each(warn);
    written?;
    let (errors, count) = (&table.errors, counted(table.errors.len() as u64, "point"));
    let list: String = errors.iter().map(|error| format!("\n  {}", printable(error))).collect();
    ensure!(errors.is_empty(), "{count} could not run:{list}");
    Ok(outcome(is_damaged, table.passed()))
}

fn sweep(test: LoadTest, args: &Args, run_points: RunPoints) -> anyhow::Result<SweepTable> {
    let mut sweep = args.sweep(test)?;
    // A misspelt --column is refused now, and not after the last point.
    sweep.results().table(&args.column)?;
    args.save.iter().try_for_each(|file| sweep.save_to(file))?;
    let total = sweep.done() + sweep.missing().len();
    match &args.save {
        Some(file) if sweep.done() > 0 => {
            let points = counted(total as u64, "point");
            tell(format!("{} has {} of {points} already", file.display(), sweep.done()));
        }
        None if total > 1 => tell("note: with --save FILE, an interrupted sweep can go on"),
        _ => {}
    }
    run_points(&mut sweep)?;
    sweep.results().table(&args.column)
}

fn run_points_here(sweep: &mut Sweep) -> anyhow::Result<()> {
    let (bar, missing) = (tick_bar(sweep.test()), sweep.missing());
    let total = sweep.done() + missing.len();
    for point in missing {
        let step = format!("[{}/{total}] {}", sweep.done() + 1, printable(sweep.describe(point)));
        bar.suspend(|| tell(step));
        sweep.run(point, &mut show_progress(bar.clone()))?;
    }
    Ok(())
}
