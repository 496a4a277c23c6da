//! From the times of each id's rows to ticks and lives.

use std::ops::RangeInclusive;

use super::rows::{Moment, Row, Rows};
use super::time::UNIT_HELP;
use crate::Map;
use crate::input::{InputError, Source, printable};
use crate::scenario::file::TrackTable;
use crate::scenario::track::{Log, MAX_LOG_TICK, Waypoint};

const DEFAULT_GAP_SECONDS: f64 = 5.0;

/// How a track's times become ticks. Times are in microseconds.
pub(super) struct Schedule<'a> {
    source: &'a Source,
    table: &'a TrackTable,
    tick_rate: f64,
    gap: i64,
    /// Since the earliest row of all tracks.
    window: RangeInclusive<i64>,
}

impl<'a> Schedule<'a> {
    pub(super) fn new(
        source: &'a Source,
        table: &'a TrackTable,
        tick_rate: f64,
    ) -> Result<Self, InputError> {
        let microseconds = |seconds: f64| (seconds * 1e6).round() as i64;
        let window = match &table.window {
            None => 0..=i64::MAX,
            Some(window) if (0.0..=window[1]).contains(&window[0]) => {
                microseconds(window[0])..=microseconds(window[1])
            }
            Some(window) => {
                let cause = "this is [from, to] in seconds, from 0 up";
                return Err(source.error(window.span.clone(), cause));
            }
        };
        let gap = microseconds(table.gap.as_ref().map_or(DEFAULT_GAP_SECONDS, |gap| gap.value));
        Ok(Self { source, table, tick_rate, gap, window })
    }

    /// `start` is the earliest row of all tracks.
    pub(super) fn log(
        &self,
        rows: Rows,
        start: &Moment,
        map: &Map,
        notes: &mut Vec<String>,
    ) -> Result<Log, InputError> {
        let Rows { file, by_id, count, moved, latest, .. } = rows;
        let refuse = |cause: String| self.source.error(self.table.file.span.clone(), cause);
        let seconds = (latest.time - start.time) as f64 / 1e6;
        if self.tick((latest.time - start.time).min(*self.window.end())) > MAX_LOG_TICK {
            return Err(refuse(format!(
                "the {seconds} seconds from {} to {} are past the limit of {MAX_LOG_TICK} ticks",
                start.place, latest.place
            ))
            .with_help(format!("all tracks share one clock; {UNIT_HELP}")));
        }
        let (mut lives, mut steps, mut gaps) = (Vec::new(), 0, 0);
        for mut rows in by_id {
            rows.iter_mut().for_each(|row| row.time -= start.time);
            rows.retain(|row| self.window.contains(&row.time));
            rows.sort_unstable_by_key(|row| (row.time, row.offset));
            for (life, index) in rows.chunk_by(|a, b| b.time - a.time <= self.gap).zip(0..) {
                let waypoints = self.waypoints(life);
                (steps, gaps) = (steps + life.len() - 1, gaps + index.min(1));
                lives.push(((waypoints[0].tick, life[0].offset), waypoints));
            }
        }
        lives.sort_unstable_by_key(|&(order, _)| order);
        let mut note = |text: String| notes.push(printable(format!("note: {file}: {text}")));
        if moved > 0 {
            note(format!(
                "{moved} of {count} points were in a wall or the like, and went to the nearest \
                 walkable cell"
            ));
        }
        let played: usize = lives.iter().map(|(_, life)| life.len()).sum();
        if played * 10 < steps {
            note(format!("most rows share a tick with their id's next; {UNIT_HELP}"));
        }
        if gaps > steps {
            note(format!(
                "most rows are more than `gap` after their id's last, and start a new entity; \
                 {UNIT_HELP}"
            ));
        }
        Log::new(lives.into_iter().map(|(_, life)| life).collect(), map).ok_or_else(|| {
            refuse(format!("no row is in the `window`: the last comes after {seconds} seconds"))
        })
    }

    /// The last of each tick's rows, which are in order.
    fn waypoints(&self, life: &[Row]) -> Box<[Waypoint]> {
        let mut waypoints = Vec::<Waypoint>::with_capacity(life.len());
        for &Row { time, point, .. } in life {
            let tick = self.tick(time);
            waypoints.pop_if(|last| last.tick == tick);
            waypoints.push(Waypoint { tick, point });
        }
        waypoints.into()
    }

    /// The nearest, and the later of two, also where rounding to microseconds has hidden the tie.
    fn tick(&self, time: i64) -> u32 {
        let rounding = (self.tick_rate / 1e6).min(1e-3);
        (time.saturating_sub(*self.window.start()) as f64 * self.tick_rate / 1e6 + 0.5 + rounding)
            as u32
    }
}
