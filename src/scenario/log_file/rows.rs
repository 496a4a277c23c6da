//! A log's file to the times and points of each id.

use std::io::Read;
use std::path::Path;

use rustc_hash::FxHashMap;

use super::header::{Header, Role};
use super::numbers::Numbers;
use super::records::Records;
use super::space::Space;
use super::time::Clock;
use crate::Map;
use crate::input::{FileReader, InputError, Source};
use crate::scenario::file::TrackTable;
use crate::scenario::origin::file_name;
use crate::scenario::track::Point;

/// Also once unpacked. Even from UTF-16, its text has offsets that fit in 32 bits.
const MAX_LOG_BYTES: u64 = 2 << 30;

#[derive(Clone, Copy)]
pub(super) struct Row {
    /// In microseconds.
    pub time: i64,
    /// Where it is in the file.
    pub offset: u32,
    pub point: Point,
}

/// The time of a row, and its `file:line`.
#[derive(Clone)]
pub(super) struct Moment {
    pub time: i64,
    pub place: String,
}

pub(super) struct Rows {
    pub file: String,
    /// Each in the order of the file.
    pub by_id: Vec<Vec<Row>>,
    pub count: u64,
    /// How many were not on walkable ground.
    pub moved: u64,
    pub earliest: Moment,
    pub latest: Moment,
}

/// `scenario` is the file that has `table`.
pub(super) fn read(
    scenario: &Source,
    table: &TrackTable,
    map: &Map,
    files: &FileReader,
) -> Result<Rows, InputError> {
    let source = text_of(&scenario.resolve(&table.file), files)
        .map_err(|error| error.at(scenario, table.file.span.clone()))?;
    let header = Header::find(&source, &table.columns)?;
    let mut clock = Clock::new(scenario, table, &header)?;
    let mut space = Space::new(scenario, table, &header, map)?;
    // Where decimal commas are usual, so are semicolons between the values.
    let mut numbers = Numbers::new(table.decimal_comma || header.delimiter == b';');
    let (mut row, mut count) = (Records::new(&source, &header), 0);
    let (mut ids, mut by_id) = (FxHashMap::<Box<str>, usize>::default(), Vec::<Vec<Row>>::new());
    while row.advance()? {
        count += 1;
        let (time, id) = (clock.read(&row, &mut numbers)?, row.value(Role::Id));
        if id.is_empty() {
            return Err(row.bad_value(Role::Id, "empty"));
        }
        let Some(point) = space.read(&row, &mut numbers)? else { continue };
        let index = ids.get(id).copied().unwrap_or_else(|| {
            ids.insert(id.into(), by_id.len());
            by_id.push(Vec::new());
            by_id.len() - 1
        });
        by_id[index].push(Row { time, offset: row.span.start as u32, point });
    }
    numbers.finish()?;
    space.finish(count)?;
    let all = || by_id.iter().flatten();
    let ends = all().min_by_key(|row| row.time).zip(all().max_by_key(|row| row.time));
    let (earliest, latest) = ends
        .ok_or_else(|| source.error(header.span.clone(), "the log has no row under its header"))?;
    let file = file_name(&source).to_owned();
    let [earliest, latest] = [earliest, latest].map(|&Row { time, offset, .. }| Moment {
        time,
        place: format!("{file}:{}", source.line_of(offset as usize)),
    });
    Ok(Rows { file, by_id, count, moved: space.moved, earliest, latest })
}

fn text_of(path: &Path, files: &FileReader) -> Result<Source, InputError> {
    let refuse =
        |cause: String| InputError::new(format!("cannot read {}: {cause}", path.display()));
    let bytes = files.bytes(path, MAX_LOG_BYTES)?;
    match bytes[..] {
        [0x1f, 0x8b, ..] => {}
        [b'P', b'K', 3, 4, ..] | [b'P', b'A', b'R', b'1', ..] | [0x28, 0xb5, 0x2f, 0xfd, ..] => {
            return Err(refuse("it is an archive, a workbook or a Parquet file".into())
                .with_help("a log is a table as text, such as CSV, or that in gzip"));
        }
        _ => return Source::decode(path, &bytes),
    }
    let (gzip, mut unpacked) = (flate2::read::MultiGzDecoder::new(&bytes[..]), Vec::new());
    match gzip.take(MAX_LOG_BYTES + 1).read_to_end(&mut unpacked) {
        Ok(length) if length as u64 <= MAX_LOG_BYTES => Source::decode(path, &unpacked),
        Ok(_) => Err(refuse(format!("it unpacks past the limit of {} MiB", MAX_LOG_BYTES >> 20))),
        Err(cause) => Err(refuse(format!("its gzip is cut short or damaged ({cause})"))),
    }
}
