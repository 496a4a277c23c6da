//! What `view` and `render` share: the file that they write, and its title.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use anyhow::{Context, ensure};

use super::Outcome;
use crate::import::{MAX_SCENARIO_BYTES, Source, is_toml};
use crate::record::{Target, is_recording, is_same_file};
use crate::replay;

/// A scenario names a map, which names its layers.
const NESTING: u8 = 2;

/// Takes the place of an older file only once it is whole.
pub(super) struct Output {
    name: String,
    target: Target,
    pub(super) is_stdout: bool,
}

impl Output {
    /// `-` is standard output. It refuses to replace what the command reads.
    pub(super) fn create(path: &Path, input: &Path) -> anyhow::Result<Self> {
        if path == Path::new("-") {
            let target = Target::stream(io::stdout());
            return Ok(Self { name: "standard output".into(), target, is_stdout: true });
        }
        let name = path.display().to_string();
        ensure!(
            !would_overwrite(input, path),
            "--output would overwrite {name}, which this command reads"
        );
        let target = Target::create(path).with_context(|| format!("cannot write {name}"))?;
        Ok(Self { name, target, is_stdout: false })
    }

    pub(super) fn write(
        &mut self,
        write: impl FnOnce(&mut dyn Write) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let whole = || {
            let mut out = BufWriter::new(&mut self.target);
            write(&mut out)?;
            out.flush()?;
            anyhow::Ok(out.get_mut().commit()?)
        };
        whole().with_context(|| format!("cannot write {}", self.name))
    }
}

/// Whether `output` is `input`, or a file that it names as a map or a layer.
pub(super) fn would_overwrite(input: &Path, output: &Path) -> bool {
    reads(input, output, if output.is_file() { NESTING } else { 0 })
}

fn reads(input: &Path, file: &Path, depth: u8) -> bool {
    if is_same_file(input, file) {
        return true;
    }
    if depth == 0 || !input.is_file() || !is_toml(input) || is_recording(input) {
        return false;
    }
    let Ok(source) = Source::read(input, MAX_SCENARIO_BYTES) else { return false };
    let Ok(document) = source.parse::<toml::Table>() else { return false };
    let map = document.get("map");
    let layers = map.and_then(|map| map.get("layers")?.as_array()).into_iter().flatten();
    let mut named = map.into_iter().chain(layers).filter_map(|it| it.get("file")?.as_str());
    named.any(|name| reads(&source.resolve(name), file, depth - 1))
}

/// The name that a scenario or a recording has, or else its file's.
pub(super) fn title(name: Option<&str>, file: &Path) -> String {
    let file = file.file_name().unwrap_or(file.as_os_str()).to_string_lossy();
    name.filter(|name| !name.trim().is_empty()).unwrap_or(&file).into()
}

/// Says why a source gave no tick to show.
pub(super) fn without_ticks(source: &replay::Source, from: Option<u64>) -> anyhow::Result<Outcome> {
    ensure!(!source.losses().is_empty(), source.no_such_tick(from.unwrap_or(0)));
    Ok(super::replay::conclude(source))
}
