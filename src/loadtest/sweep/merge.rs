//! Putting shards together, and saying what is wrong with a set of them.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, ensure};

use super::grid::Shard;
use super::journal::{self, SavedShard};
use super::table::SweepResults;
use crate::input::printable;
use crate::loadtest::units::counted;

/// With `allow_missing`, what has not run is a warning. Nothing excuses the other faults.
pub(crate) fn merge(files: &[PathBuf], allow_missing: bool) -> anyhow::Result<SweepResults> {
    let (mut parts, mut faults, mut gaps) = (Vec::new(), Vec::new(), Vec::new());
    for file in files {
        let found = journal::read(file)?;
        gaps.extend(found.is_empty().then(|| format!("empty: {} holds no shard", file.display())));
        parts.extend(found);
    }
    let mut sweeps: Vec<Vec<SavedShard>> = Vec::new();
    for part in parts {
        match sweeps.iter_mut().find(|it| it[0].header.differences(&part.header).is_empty()) {
            Some(sweep) => sweep.push(part),
            None => sweeps.push(vec![part]),
        }
    }
    // The sweep that is meant is the one with the most shards here, or else the first.
    sweeps.sort_by_key(|parts| std::cmp::Reverse(parts.len()));
    let mut sweeps = sweeps.into_iter();
    let parts = sweeps.next().with_context(|| printable(gaps.join("; ")))?;
    let header = parts[0].header.clone();
    for SavedShard { file, header: other, .. } in sweeps.flatten() {
        let differences = header.differences(&other).join(", ");
        faults.push(format!("foreign: {file} differs from {} in: {differences}", parts[0].file));
    }

    let mut shards = BTreeMap::<usize, Vec<&SavedShard>>::new();
    parts.iter().for_each(|part| shards.entry(part.header.shard.index).or_default().push(part));
    for copies in shards.values() {
        let SavedShard { file, header, entries } = copies[0];
        let missing = header.missing(entries);
        if copies.len() > 1 {
            let files: Vec<_> = copies.iter().map(|part| &*part.file).collect();
            faults.push(format!("repeated: shard {} is in {}", header.shard, files.join(" and ")));
        } else if let Some(&first) = missing.first() {
            let (points, first) =
                (counted(missing.len() as u64, "point"), header.grid.describe(first));
            let shard = header.shard;
            gaps.push(format!("unfinished: shard {shard} in {file} lacks {points}, first {first}"));
        }
    }
    let absent = (1..=header.shard.of).filter(|index| !shards.contains_key(index));
    gaps.extend(absent.map(|index| format!("missing: shard {}", Shard { index, ..header.shard })));

    let advice = match faults[..] {
        [] => "\nhelp: run those shards again, or add --allow-missing for a table of the rest",
        _ => "",
    };
    if !allow_missing {
        faults.append(&mut gaps);
    }
    let list: String = faults.iter().map(|fault| format!("\n  {}", printable(fault))).collect();
    ensure!(faults.is_empty(), "the files do not make one sweep:{list}{advice}");
    let entries = parts.into_iter().flat_map(|part| part.entries).collect();
    Ok(SweepResults { header, entries, warnings: gaps })
}
