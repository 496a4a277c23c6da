//! Reading the logs that `[[track]]` tables name, as people export them.

mod header;
mod lives;
mod numbers;
mod records;
mod rows;
mod space;
mod time;

use super::file::TrackTable;
use super::track::Log;
use crate::Map;
use crate::input::{FileReader, InputError, OptionalKey, Source, Spanned};

/// Each table's log, and what to tell of them. `source` is the file that has the tables.
pub(super) fn read_logs(
    source: &Source,
    tables: &[Spanned<TrackTable>],
    (map, tick_rate): (&Map, f64),
    files: &FileReader,
) -> Result<(Vec<Log>, Vec<String>), InputError> {
    let mut read = Vec::new();
    for table in tables {
        for key in [&table.frame_rate, &table.gap, &table.cell_size] {
            check_positive(source, key)?;
        }
        let schedule = lives::Schedule::new(source, table, tick_rate)?;
        read.push((rows::read(source, table, map, files)?, schedule));
    }
    let start = read.iter().map(|(rows, _)| &rows.earliest).min_by_key(|row| row.time).cloned();
    let (mut logs, mut notes) = (Vec::new(), Vec::new());
    for ((rows, schedule), start) in read.into_iter().zip(start.iter().cycle()) {
        logs.push(schedule.log(rows, start, map, &mut notes)?);
    }
    Ok((logs, notes))
}

fn check_positive(source: &Source, key: &OptionalKey<f64>) -> Result<(), InputError> {
    match key {
        Some(number) if number.is_nan() || number.value <= 0.0 => {
            Err(source.error(number.span.clone(), "this must be a number above 0"))
        }
        _ => Ok(()),
    }
}
