//! What `run` and `replay` write besides a recording: the trace, the statistics and the summary.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};

use super::common::{print, tell};
use super::output::would_overwrite;
use crate::import::InputError;
use crate::record::{Frame, Target, is_same_file};
use crate::replay::{Stats, Summary, Trace};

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

fn is_stdout(path: &Path) -> bool {
    path == Path::new("-")
}

impl ExportFlags {
    pub(super) fn summary_only(json: bool) -> Self {
        Self { json, ..Self::default() }
    }

    /// Refuses to write over an input, or to write two things to one place.
    pub(super) fn check_paths(
        &self,
        inputs: &[&Path],
        record: Option<&Path>,
    ) -> anyhow::Result<()> {
        let outputs = [
            ("--record", record),
            ("--trace", self.trace.as_deref()),
            ("--stats", self.stats.as_deref()),
        ];
        let outputs: Vec<_> =
            outputs.iter().filter_map(|&(flag, path)| Some((flag, path?))).collect();
        if record.is_some_and(is_stdout) {
            bail!("--record takes a file: a recording is not written to standard output");
        }
        for (index, &(flag, path)) in outputs.iter().enumerate() {
            if inputs.iter().any(|input| would_overwrite(input, path)) {
                bail!("{flag} would overwrite {}, which this command reads", path.display());
            }
            if let Some((other, _)) = outputs[..index].iter().find(|it| is_same_file(it.1, path)) {
                bail!("{other} and {flag} would both write to {}", path.display());
            }
        }
        Ok(())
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

    pub(super) fn open(&self) -> anyhow::Result<Exports> {
        let trace = self.trace.as_deref().map(Sink::create).transpose()?;
        let mut stats = self.stats.as_deref().map(Sink::create).transpose()?;
        if let Some(sink) = &mut stats {
            Stats::write_header(&mut sink.out)?;
        }
        Ok(Exports {
            trace: trace.map(|sink| (Trace::new(&self.only), sink)),
            stats: stats.map(|sink| (Stats::default(), sink)),
        })
    }

    /// Prints the summary with the `extra` JSON fields, unless standard output carries data.
    pub(super) fn report(
        &self,
        summary: &Summary,
        extra: Vec<(&str, serde_json::Value)>,
    ) -> io::Result<()> {
        if [&self.trace, &self.stats].into_iter().flatten().any(|path| is_stdout(path)) {
            Ok(())
        } else if self.json {
            let mut json = summary.to_json();
            extra.into_iter().for_each(|(key, value)| json[key] = value);
            print(json)
        } else {
            print(summary)
        }
    }
}

pub(super) struct Exports {
    trace: Option<(Trace, Sink)>,
    stats: Option<(Stats, Sink)>,
}

impl Exports {
    pub(super) fn write(&mut self, frame: &Frame<'_>) -> anyhow::Result<()> {
        if let Some((trace, sink)) = &mut self.trace {
            sink.write(|out| trace.write(frame, out))?;
        }
        if let Some((stats, sink)) = &mut self.stats {
            sink.write(|out| stats.write(frame, out))?;
        }
        Ok(())
    }

    /// Makes the files also if no frame came.
    pub(super) fn finish(self) -> anyhow::Result<()> {
        if let Some((trace, mut sink)) = self.trace {
            sink.write(|_| Ok(()))?;
            trace
                .unmatched()
                .for_each(|who| tell(format!("warning: --only {who} matched no entity")));
        }
        self.stats.map_or(Ok(()), |(_, mut sink)| sink.write(|_| Ok(())))
    }
}

struct Sink {
    name: String,
    out: BufWriter<Target>,
}

impl Sink {
    fn create(path: &Path) -> anyhow::Result<Self> {
        let (name, target) = if is_stdout(path) {
            ("standard output".into(), Ok(Target::stream(io::stdout())))
        } else {
            (path.display().to_string(), Target::create(path))
        };
        let target = target.with_context(|| format!("cannot write {name}"))?;
        Ok(Self { name, out: BufWriter::with_capacity(64 << 10, target) })
    }

    /// Each tick is flushed, so a run that is killed leaves whole lines.
    fn write(
        &mut self,
        write: impl FnOnce(&mut BufWriter<Target>) -> io::Result<()>,
    ) -> anyhow::Result<()> {
        write(&mut self.out)
            .and_then(|()| self.out.flush())
            .and_then(|()| self.out.get_mut().commit())
            .with_context(|| format!("cannot write {}", self.name))
    }
}
