//! The one way in which a command opens a file to write. `docs/outputs.md` has the rules.

use std::fmt;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};

use crate::record::{Target, is_same_file};

/// A place that a flag names, and that is safe to write.
pub(super) struct Output {
    flag: &'static str,
    path: PathBuf,
}

/// Checks all of a command's outputs, each with its flag, against each other and against the files
/// that it has read. Call it before the run. It changes no file.
pub(super) fn claim<const N: usize>(
    wanted: [(&'static str, Option<&Path>); N],
    files_read: impl IntoIterator<Item = impl AsRef<Path>>,
) -> anyhow::Result<[Option<Output>; N]> {
    let outputs = wanted.map(|(flag, path)| Some(Output { flag, path: path?.into() }));
    let given: Vec<&Output> = outputs.iter().flatten().collect();
    for file in files_read {
        if let Some(output) = given.iter().find(|output| output.leads_to(file.as_ref())) {
            bail!("{} would overwrite {output}, which this command reads", output.flag);
        }
    }
    for (index, output) in given.iter().enumerate() {
        if let Some(other) = given[..index].iter().find(|other| other.clashes_with(output)) {
            bail!("{} and {} would both write to {output}", other.flag, output.flag);
        }
        // Opening and closing a pipe would tell its reader that all is over.
        if output.path.is_file() || output.path.is_dir() || !output.path.exists() {
            output.open()?;
        }
    }
    Ok(outputs)
}

/// Whether standard output carries data, which a summary would spoil.
pub(super) fn takes_stdout<'a>(outputs: impl IntoIterator<Item = &'a Option<Output>>) -> bool {
    let mut outputs = outputs.into_iter().flatten();
    outputs.any(|it| it.is_dash() || Target::is_redirected_stdout(&it.path))
}

impl Output {
    /// Writes it whole. An older file stays until then.
    pub(super) fn write(
        &self,
        write: impl FnOnce(&mut dyn Write) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let mut open = self.open()?;
        open.write(write)?;
        open.commit()
    }

    pub(super) fn write_bytes(&self, bytes: impl AsRef<[u8]>) -> anyhow::Result<()> {
        self.write(|out| Ok(out.write_all(bytes.as_ref())?))
    }

    pub(super) fn open(&self) -> anyhow::Result<OpenOutput> {
        let failure = format!("cannot write {self}");
        let target = match self.is_dash() {
            true => Target::stream(io::stdout()),
            false => Target::create(&self.path).context(failure.clone())?,
        };
        Ok(OpenOutput { failure, out: BufWriter::with_capacity(64 << 10, target) })
    }

    fn is_dash(&self) -> bool {
        self.path == Path::new("-")
    }

    fn leads_to(&self, file: &Path) -> bool {
        match self.is_dash() {
            true => Target::is_redirected_stdout(file),
            false => is_same_file(&self.path, file),
        }
    }

    fn clashes_with(&self, other: &Self) -> bool {
        let is_stream = |it: &Self| it.is_dash() || Target::names_a_descriptor(&it.path);
        match () {
            () if is_stream(self) && is_stream(other) => self.is_dash() && other.is_dash(),
            () if other.is_dash() => other.leads_to(&self.path),
            () => self.leads_to(&other.path),
        }
    }
}

impl fmt::Display for Output {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_dash() { f.write_str("standard output") } else { self.path.display().fmt(f) }
    }
}

/// An output that is written piece by piece. Dropped before `commit`, it leaves no trace.
pub(super) struct OpenOutput {
    failure: String,
    out: BufWriter<Target>,
}

impl OpenOutput {
    /// Each piece is flushed, so a run that is killed leaves whole ones.
    pub(super) fn write(
        &mut self,
        write: impl FnOnce(&mut dyn Write) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let written = write(&mut self.out).and_then(|()| Ok(self.out.flush()?));
        written.with_context(|| self.failure.clone())
    }

    /// Takes the place of any older file. Writing may go on.
    pub(super) fn commit(&mut self) -> anyhow::Result<()> {
        self.out.get_mut().commit().with_context(|| self.failure.clone())
    }
}
