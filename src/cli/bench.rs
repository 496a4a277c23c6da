//! `layersim bench`, and what `sweep` shares with it.

use std::path::{Path, PathBuf};

use indicatif::ProgressBar;

use super::common::{SimFlags, print, progress, tell, use_threads, warn};
use super::outcome::{Outcome, is_closed_pipe};
use super::outputs::{Output, claim, takes_stdout};
use super::reading::{conclude, progress_through};
use crate::Simd;
use crate::input::{choose, printable};
use crate::loadtest::units::{parse_budget, parse_population, parse_share};
use crate::loadtest::{Baseline, LoadTest, Options, Override, Recording, Subject, Variant};
use crate::record::{RecordError, is_recording};
use crate::replay::FrameSource;
use crate::report::Report;
use crate::report::loadtest::{failures, metrics_csv, page, series_csv};
use crate::scenario::Scenario;

/// Load-test a scenario, a recording or a map: tick time, memory, traffic and capacity
#[derive(clap::Args)]
#[command(after_help = "Examples:
  layersim bench scenarios/load/flash-crowd.toml --html report.html
  layersim bench scenarios/maps/bridge.tmx --entities 500
  layersim bench scenarios/load/siege.toml --capacity --budget 50ms --scale attacker,defender
  layersim bench scenarios/city.toml --capacity --require 'traffic.client_bytes_per_s.p99 < 10kB/s'
  layersim bench scenarios/load/tower.toml --threshold 'tick_ms.p99 < 10ms'
  layersim bench live.lsr --set range=24 --set traffic.update_when=under-way")]
pub(super) struct Args {
    /// A scenario, a recording, or a bare map of any kind, which is filled with wanderers
    scenario: PathBuf,
    /// The total of the groups named by --scale, or of all: 5000 or 5k
    #[arg(long, value_name = "N", value_parser = parse_population)]
    entities: Option<u64>,
    /// Change a key of [[spawn]] or [traffic], or the rule between layers: range=24, player.cap=50,
    /// npc.client=false, traffic.send_rate=10, cross_layer=roofed; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<Override>,
    #[command(flatten)]
    flags: SimFlags,
    #[command(flatten)]
    test: TestFlags,
    /// Compare with a result that --save wrote, and exit 1 on a regression
    #[arg(long, value_name = "FILE", help_heading = "Checks")]
    baseline: Option<PathBuf>,
    /// How much worse than the baseline, beyond the noise, is still no regression
    #[arg(long, value_name = "SHARE", default_value = "10%", value_parser = parse_share)]
    #[arg(requires = "baseline", help_heading = "Checks")]
    tolerance: f64,
    /// Print the result as one JSON object
    #[arg(long, help_heading = "Outputs")]
    json: bool,
    /// Write that JSON to a file
    #[arg(long, value_name = "FILE", help_heading = "Outputs")]
    save: Option<PathBuf>,
    /// Write a page with charts and heat maps
    #[arg(long, value_name = "FILE", help_heading = "Outputs")]
    html: Option<PathBuf>,
    /// Write CSV with a row for each metric; `-` is standard output
    #[arg(long, value_name = "FILE", help_heading = "Outputs")]
    csv: Option<PathBuf>,
    /// Write CSV with a row for each tick
    #[arg(long, value_name = "FILE", help_heading = "Outputs")]
    series: Option<PathBuf>,
}

/// How a scenario is measured and judged.
#[derive(clap::Args)]
pub(super) struct TestFlags {
    /// The groups that --entities and --capacity resize; may be a list [default: all]
    #[arg(long, value_name = "NAME")]
    scale: Vec<String>,
    /// Search for the largest population whose p99 tick time keeps the budget, and that meets
    /// every --require
    #[arg(long)]
    capacity: bool,
    /// A threshold that bounds --capacity too, such as 'peak_memory_bytes < 2GiB'; may be repeated
    #[arg(long, value_name = "CONDITION", help_heading = "Checks")]
    require: Vec<String>,
    /// The time that a tick may take, such as 50ms [default: the scenario's, or 1s / tick_rate]
    #[arg(long, value_name = "TIME", value_parser = parse_budget)]
    budget: Option<u64>,
    /// Ticks that go unmeasured [default: the scenario's, or a tenth of the run, at most 100]
    #[arg(long, value_name = "N")]
    warmup: Option<u64>,
    /// Timed runs, or searches [default: 1; 5 against a baseline; 3 searches]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    runs: Option<u16>,
    /// The highest SIMD level to use, such as portable [default: the CPU's best]
    #[arg(long, value_name = "LEVEL", value_parser = parse_simd)]
    simd: Option<Simd>,
    /// The sizes of messages: enter=32,update=12,leave=4,packet=40,own=0,shot=0,broadcast=0, or some
    /// of those
    #[arg(long, value_name = "KIND=BYTES", value_delimiter = ',', conflicts_with = "no_traffic")]
    bytes: Vec<String>,
    /// Skip the untimed run that counts traffic and set sizes
    #[arg(long)]
    no_traffic: bool,
    /// Exit 1 unless this holds, such as 'tick_ms.p99 < 50ms'; may be repeated
    #[arg(long, value_name = "CONDITION", help_heading = "Checks")]
    threshold: Vec<String>,
    /// Leave out the scenario's own thresholds
    #[arg(long, help_heading = "Checks")]
    no_thresholds: bool,
}

fn parse_simd(text: &str) -> Result<Simd, String> {
    let names: Vec<_> = Simd::available().map(|level| level.to_string()).collect();
    let levels: Vec<_> = names.iter().map(String::as_str).zip(Simd::available()).collect();
    choose("SIMD level of this CPU", text, &levels)
}

/// A test, with what its file gave.
pub(super) struct Opened {
    pub test: LoadTest,
    pub files_read: Vec<PathBuf>,
    /// Whether ticks of a recording are lost.
    pub is_damaged: bool,
}

/// A check of only a part of the ticks says little, so damage comes first.
pub(super) fn outcome(is_damaged: bool, has_passed: bool) -> Outcome {
    if is_damaged { Outcome::Damaged } else { Outcome::of_check(has_passed) }
}

impl TestFlags {
    pub(super) fn open(
        &self,
        file: &Path,
        ticks: Option<u64>,
        baseline: Option<Baseline>,
    ) -> anyhow::Result<Opened> {
        if !is_recording(file) {
            let (scenario, assumed) = Scenario::load_or_populate(file)?;
            let scenario = ticks.into_iter().fold(scenario, Scenario::with_ticks);
            scenario.notes().into_iter().chain(assumed.map(printable)).for_each(tell);
            let files_read = scenario.files_read().into();
            let test = self.test_of(scenario.into(), file, baseline)?;
            return Ok(Opened { test, files_read, is_damaged: false });
        }
        let mut source = FrameSource::open(file, None, ticks)?;
        let bar = progress_through(&source);
        let read = Recording::read(&mut source, || bar.inc(1))?;
        drop(bar);
        let Some(read) = read else {
            return Err(match source.losses().first() {
                Some(loss) => RecordError::Lost(loss.clone()).into(),
                None => source.no_such_tick(0).into(),
            });
        };
        let is_damaged = conclude(&source) == Outcome::Damaged;
        let named = source.info().name().map_or(file, Path::new);
        Ok(Opened {
            test: self.test_of(read.into(), named, baseline)?,
            files_read: vec![file.into()],
            is_damaged,
        })
    }

    /// As `open`, for what has been read from `file` already.
    pub(super) fn test_of(
        &self,
        subject: Subject,
        file: &Path,
        baseline: Option<Baseline>,
    ) -> anyhow::Result<LoadTest> {
        let options = Options {
            warmup: self.warmup,
            budget: self.budget,
            runs: self.runs.map(usize::from),
            simd: self.simd,
            scale: self.scale.clone(),
            capacity: self.capacity,
            skip_traffic: self.no_traffic,
            sizes: self.bytes.clone(),
            thresholds: self.threshold.clone(),
            required: self.require.clone(),
            skip_written_thresholds: self.no_thresholds,
            baseline,
        };
        LoadTest::new(subject, &file.display().to_string(), options)
    }
}

pub(super) fn run(args: Args) -> anyhow::Result<Outcome> {
    use_threads(args.flags.threads)?;
    let baseline = args.baseline.as_ref().map(|file| Baseline::read(file, args.tolerance));
    let Opened { test, files_read, is_damaged } =
        args.test.open(&args.scenario, args.flags.ticks, baseline.transpose()?)?;
    let wanted = [
        ("--json", args.json.then_some(Path::new("-"))),
        ("--save", args.save.as_deref()),
        ("--html", args.html.as_deref()),
        ("--csv", args.csv.as_deref()),
        ("--series", args.series.as_deref()),
    ];
    let outputs = claim(wanted, files_read.iter().chain(&args.baseline))?;
    let variant = Variant { seed: args.flags.seed, population: args.entities, settings: args.set };
    let result = test.run(&variant, &mut show_progress(tick_bar(&test)))?;

    // A file that fails costs none of the others, after what may have been a long run.
    let [json, save, html, csv, series] = &outputs;
    let written = [
        write(save, || Ok(format!("{}\n", result.json()))),
        write(html, || page(&result)),
        write(csv, || Ok(metrics_csv(&result)?)),
        write(series, || Ok(series_csv(&result)?)),
        write(json, || Ok(format!("{}\n", result.json()))),
        print_unless_taken(&outputs, || result.text()),
    ];
    result.warnings.iter().map(printable).for_each(warn);
    failures(&result).map(printable).for_each(tell);
    written.into_iter().collect::<anyhow::Result<()>>()?;
    Ok(outcome(is_damaged, result.passed))
}

pub(super) fn tick_bar(test: &LoadTest) -> ProgressBar {
    progress(test.subject().ticks().saturating_add(1), "ticks")
}

/// Drawing happens between ticks, outside the timed phases.
pub(super) fn show_progress(bar: ProgressBar) -> impl FnMut(&str, u64) {
    move |stage, tick| {
        if tick == 0 {
            bar.reset();
            bar.set_message(format!("ticks, {stage}"));
        }
        bar.set_position(tick);
    }
}

pub(super) fn write<T: AsRef<[u8]>>(
    output: &Option<Output>,
    make: impl FnOnce() -> anyhow::Result<T>,
) -> anyhow::Result<()> {
    output.as_ref().map_or(Ok(()), |output| unless_unread(output.write_bytes(make()?)))
}

pub(super) fn print_unless_taken(
    outputs: &[Option<Output>],
    make: impl FnOnce() -> String,
) -> anyhow::Result<()> {
    if takes_stdout(outputs) { Ok(()) } else { unless_unread(print(make()).map_err(Into::into)) }
}

/// A reader that stops early, as `head` does, must not turn a failed check into exit code 0.
fn unless_unread(written: anyhow::Result<()>) -> anyhow::Result<()> {
    written.or_else(|error| if error.chain().any(is_closed_pipe) { Ok(()) } else { Err(error) })
}
