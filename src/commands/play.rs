//! Going through the ticks of a simulation or a recording.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Duration;

use super::summary::Summary;
use crate::record::{Frame, Loss};
use crate::replay::{Difference, FrameSource, ReplayError, Verifier};
use crate::sim::{SimError, Simulation};

#[derive(Default)]
pub(crate) struct RunResult {
    pub summary: Summary,
    /// Expectations, since tick 0.
    pub passed: u64,
    pub failed: u64,
    /// The ticks that were simulated here, which the times are sums over.
    pub ticks_run: u64,
    pub time: Duration,
    pub visibility_time: Duration,
    /// The file and its bytes, filled in by whoever has recorded the run.
    pub recording: Option<(PathBuf, u64)>,
}

/// Steps to the end, or until `after_tick` says to stop. `file` names a scenario without a name.
pub(crate) fn run<E: From<SimError>>(
    simulation: &mut Simulation,
    file: &str,
    mut after_tick: impl FnMut(&Simulation, &Frame<'_>) -> Result<ControlFlow<()>, E>,
) -> Result<RunResult, E> {
    let summary = Summary::new(simulation.scenario().name().unwrap_or(file));
    let mut result = RunResult { summary, ..RunResult::default() };
    simulation.frame().inspect(|frame| result.summary.stand_at(frame));
    while !simulation.is_finished() {
        simulation.step()?;
        result.time += simulation.timings().total();
        result.visibility_time += simulation.timings().visibility();
        result.ticks_run += 1;
        let Some(frame) = simulation.frame() else { continue };
        result.summary.add(&frame);
        if after_tick(simulation, &frame)?.is_break() {
            break;
        }
    }
    result.summary.close(simulation.frame());
    (result.passed, result.failed) = (simulation.tally().passed(), simulation.tally().failed());
    Ok(result)
}

pub(crate) struct ReplayResult {
    pub summary: Summary,
    pub was_compared: bool,
    /// The first one from a new run, at which the replay stopped.
    pub difference: Option<Difference>,
    pub losses: Vec<Loss>,
}

/// Reads the source to its end, or to the first difference. `from` is where its window starts.
pub(crate) fn replay<E: From<ReplayError>>(
    source: &mut FrameSource,
    from: Option<u64>,
    mut verifier: Option<Verifier<'_>>,
    mut each_frame: impl FnMut(&Frame<'_>) -> Result<(), E>,
) -> Result<ReplayResult, E> {
    let mut summary = Summary::new(source.info().name().unwrap_or(source.file()));
    let (mut has_tick, mut difference) = (source.advance()?.is_some(), None);
    if !has_tick && source.losses().is_empty() {
        return Err(source.no_such_tick(from.unwrap_or(0)).into());
    }
    while has_tick {
        if let Some(verifier) = &mut verifier {
            difference = verifier.check(source)?;
        }
        let Some(frame) = source.frame().filter(|_| difference.is_none()) else { break };
        each_frame(&frame)?;
        summary.add(&frame);
        has_tick = source.advance()?.is_some();
    }
    summary.close(source.frame());
    let losses = source.losses().into();
    Ok(ReplayResult { summary, was_compared: verifier.is_some(), difference, losses })
}
