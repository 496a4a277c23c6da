//! A sweep's file: a line of JSON that says which sweep and shard it is, then one for each point
//! that has run. Lines are only ever added, so an interruption can spoil none but the last.

use std::collections::BTreeMap;
use std::fs::{File, TryLockError};
use std::io::{self, BufRead, BufReader, Seek, SeekFrom, Write};
use std::path::Path;

use anyhow::{Context, bail, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::grid::{Grid, Shard};
use crate::input::printable;
use crate::loadtest::measure::Identity;
use crate::loadtest::measurement::Measurement;
use crate::loadtest::saved::{SavedResult, SavedWorkload};

const FORMAT: &str = "layersim-sweep-1";
const MAX_LINE_BYTES: u64 = 256 << 20;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Header {
    format: String,
    pub name: String,
    pub shard: Shard,
    pub grid: Grid,
    pub groups: Vec<String>,
    /// All else that decides what is measured.
    pub test: Identity,
}

impl Header {
    pub(super) fn new(
        name: String,
        shard: Shard,
        grid: Grid,
        groups: Vec<String>,
        test: Identity,
    ) -> Self {
        Self { format: FORMAT.into(), name, shard, grid, groups, test }
    }

    /// The points of this shard that have no entry.
    pub(super) fn missing(&self, entries: &BTreeMap<usize, String>) -> Vec<usize> {
        self.shard.points(&self.grid).filter(|point| !entries.contains_key(point)).collect()
    }

    /// Refuses an entry that is of another sweep or shard, or that `entries` has already.
    pub(super) fn check(
        &self,
        entry: &Entry,
        entries: &BTreeMap<usize, String>,
    ) -> anyhow::Result<()> {
        let (Header { shard, grid, test, .. }, point) = (self, entry.point);
        ensure!(shard.holds(point, grid), "point {point} is foreign: it is not in shard {shard}");
        let (variant, point_name) = (grid.variant(point), printable(grid.describe(point)));
        let expected = SavedWorkload {
            fingerprint: test.scenario_or_map.clone(),
            seed: variant.seed.unwrap_or_default(),
            ticks: test.last_tick,
            settings: variant.settings.iter().map(ToString::to_string).collect(),
        };
        ensure!(
            entry.result().workload == Some(expected) || entry.error.is_some(),
            "the result is foreign: it is not that of {point_name}"
        );
        ensure!(!entries.contains_key(&point), "{point_name} is repeated");
        Ok(())
    }

    /// What makes `other` a part of another sweep.
    pub(super) fn differences(&self, other: &Self) -> Vec<String> {
        let (ours, theirs) = (&self.grid, &other.grid);
        let grid = [
            ("populations", ours.populations != theirs.populations),
            ("settings", ours.settings != theirs.settings),
            ("seeds", ours.seeds != theirs.seeds),
            ("number of shards", self.shard.of != other.shard.of),
        ];
        let grid = grid.into_iter().filter(|&(_, differs)| differs).map(|(name, _)| name.into());
        self.test.differences(&other.test).into_iter().chain(grid).collect()
    }
}

/// What came of one point: the JSON of `bench` without its series, or why there is none.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Entry {
    pub point: usize,
    result: Value,
    pub error: Option<String>,
}

impl Entry {
    pub(super) fn new(point: usize, outcome: anyhow::Result<Measurement>) -> Self {
        let mut result = serde_json::json!(outcome.as_ref().ok());
        result.as_object_mut().map(|fields| fields.shift_remove("series"));
        Self { point, result, error: outcome.err().map(|error| format!("{error:#}")) }
    }

    /// Empty if there is none.
    pub(super) fn result(&self) -> SavedResult {
        SavedResult::read(&self.result).unwrap_or_default()
    }
}

/// One shard's results.
#[derive(Debug)]
pub(super) struct SavedShard {
    pub file: String,
    pub header: Header,
    /// Each point's [`Entry`] as text, which adds little to later points' peak memory.
    pub entries: BTreeMap<usize, String>,
}

impl SavedShard {
    fn add(&mut self, line: Value) -> anyhow::Result<()> {
        let text = line.to_string();
        let entry: Entry = serde_json::from_value(line)?;
        self.header.check(&entry, &self.entries)?;
        self.entries.insert(entry.point, text);
        Ok(())
    }
}

/// The shards in a file, of which there are several if files were joined, and the length of its
/// whole lines.
fn parse(file: impl io::Read, name: &str) -> anyhow::Result<(Vec<SavedShard>, u64)> {
    let (mut parts, mut length) = (Vec::<SavedShard>::new(), 0);
    let (mut reader, mut bytes) = (BufReader::new(file), Vec::new());
    for number in 1u64.. {
        bytes.clear();
        let mut limited = io::Read::take(&mut reader, MAX_LINE_BYTES);
        let size = limited
            .read_until(b'\n', &mut bytes)
            .with_context(|| format!("cannot read {name}"))? as u64;
        ensure!(size < MAX_LINE_BYTES, "{name}:{number}: a line passes the limit of 256 MiB");
        let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes).trim_ascii();
        let is_last = !bytes.ends_with(b"\n");
        // A power cut can leave zeros where the last bytes were to go.
        let may_be_cut = is_last && !parts.is_empty();
        let zeros = text.iter().rev().take_while(|&&byte| may_be_cut && byte == 0).count();
        let text = &text[..text.len() - zeros];
        let start = format!(r#"{{"format":"{FORMAT}""#);
        let is_ours = !parts.is_empty() || start.bytes().zip(text).all(|(ours, &its)| ours == its);
        match serde_json::from_slice::<Value>(text) {
            Err(error) if is_last && is_ours && error.is_eof() => break,
            _ if text.is_empty() => {}
            Ok(line) if line["format"] == FORMAT => {
                let header = serde_json::from_value::<Header>(line).map_err(anyhow::Error::from);
                let header =
                    header.with_context(|| format!("{name}:{number}: the header is damaged"))?;
                let is_sound = header.shard.is_sound() && header.grid.is_sound();
                ensure!(is_sound, "{name}:{number}: the header has an impossible shard or grid");
                parts.push(SavedShard { file: name.into(), header, entries: BTreeMap::new() });
            }
            line => {
                let Some(part) = parts.last_mut() else {
                    bail!(
                        "{name} is not a sweep's file, which is UTF-8 JSON Lines of the format \
                         `{FORMAT}` with LF or CRLF line ends, as `layersim sweep --save` writes"
                    )
                };
                line.map_err(|error| {
                    anyhow::anyhow!("the line is not JSON from column {}", error.column())
                })
                .and_then(|line| part.add(line))
                .with_context(|| format!("{name}:{number}"))
                .map_err(|error| {
                    anyhow::anyhow!("{error:#}\nhelp: delete that line, and run the sweep again")
                })?;
            }
        }
        length += size - zeros as u64;
        if is_last {
            break;
        }
    }
    Ok((parts, length))
}

pub(super) fn read(path: &Path) -> anyhow::Result<Vec<SavedShard>> {
    let name = printable(path.display());
    let file = File::open(path).with_context(|| format!("cannot read {name}"))?;
    Ok(parse(&file, &name)?.0)
}

/// A file that is being added to.
pub(super) struct Journal {
    file: File,
    name: String,
}

impl Journal {
    /// Opens or begins the file, and gives the entries that it has.
    pub(super) fn open(
        path: &Path,
        header: &Header,
    ) -> anyhow::Result<(Self, BTreeMap<usize, String>)> {
        let name = printable(path.display());
        ensure!(
            path != Path::new("-") && (path.is_file() || !path.exists()),
            "--save takes a file, which {name} is not"
        );
        let file = File::options().read(true).write(true).create(true).truncate(false).open(path);
        let file = file.with_context(|| format!("cannot write {name}"))?;
        // Some cluster file systems have no locks, which is no reason to refuse them.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            bail!("another sweep is writing {name}; give each shard a file of its own");
        }
        let (mut parts, length) = parse(&file, &name)?;
        ensure!(parts.len() <= 1, "{name} holds several shards; only --merge can read it");
        if let Some(SavedShard { header: saved, .. }) = parts.first() {
            let (differences, advice) = (header.differences(saved), "give --save another file");
            ensure!(
                differences.is_empty(),
                "{name} is of another sweep, which differs in: {}; {advice}",
                differences.join(", ")
            );
            ensure!(saved.shard == header.shard, "{name} holds shard {}; {advice}", saved.shard);
        }
        let mut journal = Self { file, name };
        journal.end_at(length).with_context(|| format!("cannot write {}", journal.name))?;
        if parts.is_empty() {
            journal.append(&serde_json::to_string(header)?)?;
        }
        Ok((journal, parts.pop().map(|part| part.entries).unwrap_or_default()))
    }

    /// Drops a line that was cut short, and ends one that lacks only its line end.
    fn end_at(&mut self, length: u64) -> io::Result<()> {
        self.file.set_len(length)?;
        self.file.seek(SeekFrom::Start(length.saturating_sub(1)))?;
        let mut last = [b'\n'];
        if length > 0 {
            io::Read::read_exact(&mut self.file, &mut last)?;
        }
        self.file.write_all(if last == *b"\n" { b"" } else { b"\n" })
    }

    pub(super) fn append(&mut self, line: &str) -> anyhow::Result<()> {
        let written = self.file.write_all(format!("{line}\n").as_bytes());
        written
            .and_then(|()| self.file.sync_data())
            .with_context(|| format!("cannot write {}", self.name))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_file_cut_at_any_byte_keeps_its_whole_lines() {
        let grid = Grid::new(&[], &[], &[], 0).unwrap();
        let header = Header::new("港".into(), Shard::WHOLE, grid, Vec::new(), Identity::default());
        let first = serde_json::to_string(&header).unwrap() + "\n";
        let entry = json!({ "point": 0, "result": [-1.5e-9, true, null], "error": "é\u{1}" });
        let file = format!("{first}{entry}").into_bytes();
        for cut in 0..=file.len() {
            let ends = [0, first.len() - 1, first.len(), file.len()];
            let kept = ends.into_iter().rfind(|&end| end <= cut).unwrap();
            for zeros in [0, if cut >= first.len() { 3 } else { 0 }] {
                let (parts, length) =
                    parse(&*[&file[..cut], &vec![0; zeros]].concat(), "").unwrap();
                let entries: usize = parts.iter().map(|part| part.entries.len()).sum();
                assert_eq!((length, entries), (kept as u64, usize::from(cut == file.len())));
            }
        }
    }
}
