//! `layersim run`.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::bail;
use indicatif::HumanBytes;

use super::Outcome;
use super::common::{SimFlags, progress, tell, use_threads};
use super::export::ExportFlags;
use crate::record::{Reader, Recorder, is_recording};
use crate::replay::{self, Summary, WhatIf};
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
    let inputs = [&args.scenario, &args.resume, &args.events];
    let inputs: Vec<&Path> = inputs.into_iter().flatten().map(PathBuf::as_path).collect();
    args.exports.check_paths(&inputs, args.recording.record.as_deref())?;
    let file = inputs[0];
    let simulation = if args.resume.is_some() {
        let what_if = WhatIf { events: args.events.as_deref(), seed, ticks };
        replay::branch(&mut Reader::open(file)?, args.from, what_if)?
    } else if is_recording(file) {
        bail!("{0} is a recording: try `layersim replay {0}`, or --resume", file.display());
    } else {
        Simulation::new(&replay::load_scenario(file, seed, ticks)?)?
    };
    simulate(simulation, &file.display().to_string(), &args.recording, &args.exports)
}

/// Runs a scenario and prints its summary.
pub(super) fn play(scenario: Scenario, json: bool) -> anyhow::Result<Outcome> {
    let exports = ExportFlags::summary_only(json);
    simulate(Simulation::new(&scenario)?, "scenario", &RecordFlags::default(), &exports)
}

fn simulate(
    mut simulation: Simulation,
    file: &str,
    recording: &RecordFlags,
    flags: &ExportFlags,
) -> anyhow::Result<Outcome> {
    let scenario = simulation.scenario().clone();
    flags.check_names(|| Some(scenario.groups().iter().map(|it| it.name().into()).collect()))?;
    if recording.record.is_some() && simulation.is_finished() {
        bail!(
            "the run ends on the tick that is resumed, so there is nothing to record; try --ticks"
        );
    }
    scenario.notes().into_iter().for_each(tell);
    let mut summary = Summary::new(scenario.name().unwrap_or(file));
    simulation.frame().inspect(|frame| summary.stand_at(frame));
    let interrupted = catch_interrupts()?;
    let (mut exports, mut recorder) = (flags.open()?, recording.open()?);

    let done = simulation.tick().map_or(0, |tick| tick + 1);
    let bar = progress(scenario.ticks().saturating_add(1).saturating_sub(done), "ticks");
    let (mut time, mut visibility) = (Duration::ZERO, Duration::ZERO);
    while !simulation.is_finished() && !interrupted.load(Ordering::Relaxed) {
        simulation.step()?;
        time += simulation.timings().total();
        visibility += simulation.timings().visibility();
        let Some(frame) = simulation.frame() else { continue };
        if let Some(recorder) = &mut recorder {
            recorder.record_simulation(&simulation)?;
        }
        exports.write(&frame)?;
        summary.add(&frame);
        let warnings = simulation.warnings().iter().map(|warning| format!("warning: {warning}"));
        for message in warnings.chain(super::replay::failures(&frame)) {
            bar.suspend(|| tell(message));
        }
        bar.inc(1);
    }
    let ticks_run = bar.position();
    drop(bar);

    summary.close(simulation.frame());
    let (passed, failed) = (simulation.tally().passed(), simulation.tally().failed());
    if passed + failed > 0 {
        summary.line("expectations", format!("{passed} passed, {failed} failed"));
    }
    if ticks_run > 0 {
        let (each, share) =
            (time.div_f64(ticks_run as f64), 100.0 * visibility.div_duration_f64(time));
        summary.line("time", format!("{each:.1?} a tick, {share:.0}% of it on visibility"));
    }
    if let Some((recorder, path)) = recorder.zip(recording.record.as_ref()) {
        summary
            .line("recording", format!("{}, {}", path.display(), HumanBytes(recorder.finish()?)));
    }
    exports.finish()?;
    flags.report(&summary, Vec::new())?;
    Ok(match simulation.tick() {
        _ if simulation.is_finished() && failed > 0 => Outcome::CheckFailed,
        _ if simulation.is_finished() => Outcome::Done,
        tick => {
            tell(
                tick.map_or("interrupted".into(), |tick| format!("interrupted after tick {tick}")),
            );
            Outcome::Interrupted
        }
    })
}

impl RecordFlags {
    fn open(&self) -> anyhow::Result<Option<Recorder>> {
        let Some(path) = &self.record else { return Ok(None) };
        let builder = Recorder::builder().compact(self.compact).lossless(true);
        let builder = self.keyframe_every.into_iter().fold(builder, |it, n| it.keyframe_every(n));
        Ok(Some(builder.create(path)?))
    }
}

/// The first Ctrl-C ends the run after its tick, so that files are finished. The second ends it
/// at once.
fn catch_interrupts() -> anyhow::Result<&'static AtomicBool> {
    static INTERRUPTED: AtomicBool = AtomicBool::new(false);
    let handler = ctrlc::set_handler(|| {
        if INTERRUPTED.swap(true, Ordering::Relaxed) {
            std::process::exit(Outcome::Interrupted as i32);
        }
    });
    match handler {
        Ok(()) | Err(ctrlc::Error::MultipleHandlers) => Ok(&INTERRUPTED),
        Err(error) => Err(error.into()),
    }
}
