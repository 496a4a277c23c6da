//! What `run` and `replay` write besides a recording: the trace, the statistics and the summary.

use std::path::{Path, PathBuf};

use anyhow::bail;
use indicatif::ProgressBar;

use super::common::{show, tell, warn};
use super::outputs::{OpenOutput, Output, claim, takes_stdout};
use crate::input::InputError;
use crate::record::{Failure, Frame};
use crate::report::{Report, Stats, Trace};

#[derive(clap::Args, Default)]
pub(super) struct ExportFlags {
    /// Write a line of JSON for each tick; `-` is standard output, in place of the summary
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Narrow the trace to the entities of this name, or to this id; may be repeated
    #[arg(long, value_name = "WHO", requires = "trace")]
    only: Vec<String>,
    /// Write CSV with a row for each name on each tick; `-` is standard output
    #[arg(long, value_name = "FILE")]
    stats: Option<PathBuf>,
    /// Print the summary as one JSON object
    #[arg(long)]
    json: bool,
}

impl ExportFlags {
    pub(super) fn summary_only(json: bool) -> Self {
        Self { json, ..Self::default() }
    }

    /// Refuses an `--only` that is neither an id nor one of a scenario's names.
    pub(super) fn check_names(
        &self,
        names: impl FnOnce() -> Option<Vec<String>>,
    ) -> anyhow::Result<()> {
        let wanted: Vec<_> = self.only.iter().filter(|who| who.parse::<u64>().is_err()).collect();
        if let Some(names) = (!wanted.is_empty()).then(names).flatten()
            && let Some(who) = wanted.into_iter().find(|who| !names.contains(who))
        {
            bail!(
                InputError::new(format!("--only: nobody is named `{who}`")).suggesting(who, names)
            );
        }
        Ok(())
    }

    /// Checks these outputs and `--record`, and opens the former.
    pub(super) fn open(
        &self,
        record: Option<&Path>,
        files_read: &[PathBuf],
    ) -> anyhow::Result<Exports> {
        let (trace, stats) = (self.trace.as_deref(), self.stats.as_deref());
        let outputs =
            claim([("--record", record), ("--trace", trace), ("--stats", stats)], files_read)?;
        let [_, trace, stats] = outputs.each_ref().map(Option::as_ref);
        let trace = trace.map(Output::open).transpose()?;
        let mut stats = stats.map(Output::open).transpose()?;
        stats.iter_mut().try_for_each(|it| it.write(|out| Ok(Stats::write_header(out)?)))?;
        Ok(Exports {
            trace: trace.map(|output| (Trace::new(&self.only), output)),
            stats: stats.map(|output| (Stats::default(), output)),
            has_summary: !takes_stdout(&outputs),
            as_json: self.json,
        })
    }
}

pub(super) struct Exports {
    trace: Option<(Trace, OpenOutput)>,
    stats: Option<(Stats, OpenOutput)>,
    has_summary: bool,
    as_json: bool,
}

impl Exports {
    pub(super) fn write(&mut self, frame: &Frame<'_>) -> anyhow::Result<()> {
        if let Some((trace, output)) = &mut self.trace {
            output.write(|out| Ok(trace.write(frame, out)?))?;
        }
        if let Some((stats, output)) = &mut self.stats {
            output.write(|out| Ok(stats.write(frame, out)?))?;
        }
        Ok(())
    }

    /// Lets the files take the place of older ones. Writing may go on.
    pub(super) fn commit(&mut self) -> anyhow::Result<()> {
        self.trace.iter_mut().try_for_each(|(_, output)| output.commit())?;
        self.stats.iter_mut().try_for_each(|(_, output)| output.commit())
    }

    /// Makes the files also if no frame came, and prints the summary.
    pub(super) fn finish(mut self, summary: &impl Report) -> anyhow::Result<()> {
        self.commit()?;
        let unmatched = self.trace.iter().flat_map(|(trace, _)| trace.unmatched());
        unmatched.for_each(|who| warn(format_args!("--only {who} matched no entity")));
        Ok(if self.has_summary { show(summary, self.as_json) } else { Ok(()) }?)
    }
}

pub(super) fn tell_failures(frame: &Frame<'_>, bar: &ProgressBar) {
    for Failure { place, message } in frame.failures() {
        bar.suspend(|| tell(format_args!("{place}: failed on tick {}: {message}", frame.tick())));
    }
}
