//! `layersim run`.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::{bail, ensure};

use super::common::{SimFlags, progress, tell, use_threads, warn};
use super::export::{ExportFlags, tell_failures};
use super::outcome::Outcome;
use super::signals;
use crate::commands;
use crate::record::{Reader, Recorder, is_recording};
use crate::replay::{self, WhatIf};
use crate::scenario::Scenario;
use crate::sim::Simulation;

/// Run a scenario, or take up a recorded run again
#[derive(clap::Args)]
#[command(after_help = "Examples:
  layersim run scenarios/bridge.toml --record bridge.lsr
  layersim run scenarios/bridge.toml --trace - --only over
  layersim run --resume bridge.lsr --from 3 --events what-if.toml")]
pub(super) struct Args {
    /// The scenario file
    #[arg(required_unless_present = "resume", conflicts_with_all = ["resume", "from", "events"])]
    scenario: Option<PathBuf>,
    /// Take up the state in this recording, and simulate on
    #[arg(long, value_name = "FILE")]
    resume: Option<PathBuf>,
    /// The tick whose state is taken up [default: the recording's last]
    #[arg(long, value_name = "T")]
    from: Option<u64>,
    /// Add the [[event]], [[spawn]] and [[expect]] tables of this file to the resumed run
    #[arg(long, value_name = "FILE")]
    events: Option<PathBuf>,
    #[command(flatten)]
    recording: RecordFlags,
    #[command(flatten)]
    exports: ExportFlags,
    #[command(flatten)]
    flags: SimFlags,
}

#[derive(clap::Args, Default)]
struct RecordFlags {
    /// Write a recording
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Leave the sets out of the recording; replay derives them again
    #[arg(long, requires = "record")]
    compact: bool,
    /// Ticks from one keyframe to the next [default: 100, or 250 if compact]
    #[arg(long, value_name = "N", requires = "record", value_parser = clap::value_parser!(u32).range(1..))]
    keyframe_every: Option<u32>,
}

pub(super) fn run(args: Args) -> anyhow::Result<Outcome> {
    let SimFlags { threads, seed, ticks } = args.flags;
    use_threads(threads)?;
    ensure!(
        args.recording.record.as_deref() != Some(Path::new("-")),
        "--record takes a file: a recording is not written to standard output"
    );
    let file = &args.scenario.or(args.resume.clone()).unwrap_or_default();
    let simulation = if args.resume.is_some() {
        let what_if = WhatIf { events: args.events.as_deref(), seed, ticks };
        let (simulation, warnings) = replay::branch(&mut Reader::open(file)?, args.from, what_if)?;
        warnings.into_iter().for_each(tell);
        simulation
    } else if is_recording(file) {
        bail!("{0} is a recording: try `layersim replay {0}`, or --resume", file.display());
    } else {
        Simulation::new(&replay::load_scenario(file, seed, ticks)?)?
    };
    simulate(simulation, file, &args.recording, &args.exports)
}

/// Runs a scenario and prints its summary.
pub(super) fn play(scenario: Scenario, json: bool) -> anyhow::Result<Outcome> {
    let exports = ExportFlags::summary_only(json);
    simulate(Simulation::new(&scenario)?, Path::new("scenario"), &RecordFlags::default(), &exports)
}

fn simulate(
    mut simulation: Simulation,
    file: &Path,
    recording: &RecordFlags,
    flags: &ExportFlags,
) -> anyhow::Result<Outcome> {
    let scenario = simulation.scenario();
    flags.check_names(|| Some(scenario.groups().iter().map(|it| it.name().into()).collect()))?;
    ensure!(
        recording.record.is_none() || !simulation.is_finished(),
        "the run ends on the tick that is resumed, so there is nothing to record; try --ticks"
    );
    let files_read = [scenario.files_read(), &[file.into()]].concat();
    let mut exports = flags.open(recording.record.as_deref(), &files_read)?;
    let mut recorder = recording.open()?;
    scenario.notes().into_iter().for_each(tell);

    let done = simulation.tick().map_or(0, |tick| tick + 1);
    let bar = progress(scenario.ticks().saturating_add(1).saturating_sub(done), "ticks");
    let mut result =
        commands::run(&mut simulation, &file.to_string_lossy(), |simulation, frame| {
            // Up to here a signal ends the run at once, and older files stay.
            signals::let_finish();
            recorder.iter_mut().try_for_each(|recorder| recorder.record_simulation(simulation))?;
            exports.write(frame)?;
            exports.commit()?;
            simulation.warnings().iter().for_each(|warning| bar.suspend(|| warn(warning)));
            tell_failures(frame, &bar);
            bar.inc(1);
            anyhow::Ok(match signals::is_asked_to_finish() {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            })
        })?;
    drop(bar);
    result.recording = recording.record.clone().zip(recorder.map(Recorder::finish).transpose()?);
    exports.finish(&result)?;
    if let Some(tick) = simulation.tick().filter(|_| !simulation.is_finished()) {
        tell(format_args!("interrupted after tick {tick}"));
        return Ok(Outcome::Interrupted);
    }
    Ok(Outcome::of_check(result.failed == 0))
}

impl RecordFlags {
    fn open(&self) -> anyhow::Result<Option<Recorder>> {
        let Some(path) = &self.record else { return Ok(None) };
        let builder = Recorder::builder().compact(self.compact).lossless(true);
        let builder = self.keyframe_every.into_iter().fold(builder, |it, n| it.keyframe_every(n));
        Ok(Some(builder.create(path)?))
    }
}
