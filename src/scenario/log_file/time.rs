//! The times of a log, to whole microseconds.

use jiff::fmt::temporal::Pieces;
use jiff::tz::Offset;

use super::header::{Header, Role, name_and_unit};
use super::numbers::Numbers;
use super::records::Records;
use crate::input::{InputError, Source};
use crate::scenario::file::{TimeUnit, TrackTable};

/// Some 3,000 years. The milliseconds since 1970, if taken for seconds, are past it.
const MAX_MICROSECONDS: f64 = 1e17;
pub(super) const UNIT_HELP: &str = "if the times are not seconds, give `time_unit` or `frame_rate`";

pub(super) enum Clock {
    /// The first row shows whether they are seconds or timestamps.
    Undecided,
    /// The microseconds in one unit.
    Counting(f64),
    /// Whether they have an offset from UTC, once one has been read.
    Timestamps(Option<bool>),
}

impl Clock {
    pub(super) fn new(
        source: &Source,
        table: &TrackTable,
        header: &Header,
    ) -> Result<Self, InputError> {
        let column = header.column(Role::Time).map_or("", |column| &header.names[column]);
        let unit = match (&table.time_unit, &table.frame_rate) {
            (Some(unit), Some(rate)) if unit.0 != TimeUnit::Frames => {
                return Err(source.error(rate.span.clone(), "`frame_rate` is for times in frames"));
            }
            (_, Some(rate)) => return Ok(Self::Counting(1e6 / rate.value)),
            (Some(unit), None) => Ok(Some(unit.0)),
            (None, None) => unit_in(column),
        };
        let place = table.time_unit.as_ref().map_or(&table.file.span, |unit| &unit.span).clone();
        match unit {
            Ok(None) => Ok(Self::Undecided),
            Ok(Some(TimeUnit::Fixed(microseconds))) => Ok(Self::Counting(microseconds)),
            Ok(Some(TimeUnit::Timestamps)) => Ok(Self::Timestamps(None)),
            Ok(Some(TimeUnit::Frames)) => Err(source
                .error(place, format!("the column `{column}` counts frames, but how fast?"))
                .with_help("give the frames in a second, as in `frame_rate = 30`")),
            Err(unit) => Err(source
                .error(place, format!("the unit `{unit}` of the column `{column}` is not known"))
                .with_help("give `time_unit`, or its count in a second as `frame_rate`")),
        }
    }

    pub(super) fn read(&mut self, row: &Records, numbers: &mut Numbers) -> Result<i64, InputError> {
        match self {
            Self::Undecided => {
                let is_stamp = row.value(Role::Time).contains([':', '/', 'T']);
                *self = if is_stamp { Self::Timestamps(None) } else { Self::Counting(1e6) };
                self.read(row, numbers)
            }
            Self::Counting(unit) => match numbers.read(row, Role::Time)? * *unit {
                time if time.abs() < MAX_MICROSECONDS => Ok(time.round() as i64),
                _ => Err(row.bad_value(Role::Time, "thousands of years").with_help(UNIT_HELP)),
            },
            Self::Timestamps(have_offsets) => {
                let (time, has_offset) = timestamp(row.value(Role::Time)).ok_or_else(|| {
                    row.bad_value(Role::Time, "not an ISO 8601 date and time")
                        .with_help("one looks like 2026-03-01T18:30:05.250Z")
                })?;
                if *have_offsets.get_or_insert(has_offset) != has_offset {
                    let is = "unlike the first time: only one of them has an offset from UTC";
                    return Err(row.bad_value(Role::Time, is));
                }
                Ok(time)
            }
        }
    }
}

/// With whether it has an offset. Without one it is taken as UTC.
fn timestamp(text: &str) -> Option<(i64, bool)> {
    let in_utc = text.strip_suffix(" UTC");
    let pieces = Pieces::parse(in_utc.unwrap_or(text)).ok()?;
    let offset = pieces.to_numeric_offset().or(in_utc.map(|_| Offset::UTC));
    let civil = pieces.date().to_datetime(pieces.time()?);
    let instant = offset.unwrap_or(Offset::UTC).to_timestamp(civil).ok()?;
    Some((instant.as_microsecond(), offset.is_some()))
}

/// What a name such as `time (ms)`, `time_ms` or `frame` says, or else its unit that is not known.
fn unit_in(column: &str) -> Result<Option<TimeUnit>, &str> {
    let (name, unit) = name_and_unit(column);
    let pairs = name.char_indices().zip(name.chars().skip(1));
    let hump = pairs.filter(|((_, one), next)| one.is_lowercase() && next.is_uppercase());
    let tail = hump.last().map_or(name, |((at, one), _)| &name[at + one.len_utf8()..]);
    let word = unit.or(tail.trim().rsplit(['_', '-', ' ', '.']).next()).unwrap_or(name);
    Ok(Some(match word.to_lowercase().as_str() {
        "s" | "sec" | "secs" | "seconds" => TimeUnit::Fixed(1e6),
        "ms" | "msec" | "millis" | "milliseconds" => TimeUnit::Fixed(1e3),
        "us" | "µs" | "μs" | "usec" | "micros" | "microseconds" => TimeUnit::Fixed(1.0),
        "ns" | "nanos" | "nanoseconds" => TimeUnit::Fixed(1e-3),
        "frame" | "frames" | "tick" | "ticks" => TimeUnit::Frames,
        "utc" | "gmt" => return Ok(None),
        _ => return unit.map_or(Ok(None), Err),
    }))
}
