//! Statistics as CSV: a row for each name on each tick.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::{self, Write};

use rustc_hash::FxHashMap;

use super::csv::csv_text;
use crate::record::{Frame, ShotOutcome};

const COLUMNS: &str =
    "tick,name,entities,pairs,largest_set,enters,leaves,shots,hits,broadcasts,deliveries\n";

#[derive(Default)]
struct Row {
    entities: usize,
    pairs: usize,
    largest_set: usize,
    enters: usize,
    leaves: usize,
    shots: usize,
    hits: usize,
    broadcasts: usize,
    deliveries: usize,
}

#[derive(Default)]
pub(crate) struct Stats {
    /// The shooter's name for each projectile in flight, which may outlive its shooter.
    shooters: FxHashMap<u64, String>,
}

impl Stats {
    pub(crate) fn write_header(out: &mut dyn Write) -> io::Result<()> {
        out.write_all(COLUMNS.as_bytes())
    }

    pub(crate) fn write(&mut self, frame: &Frame<'_>, out: &mut dyn Write) -> io::Result<()> {
        let mut rows: BTreeMap<Cow<'_, str>, Row> = BTreeMap::new();
        for entity in frame.entities() {
            let (row, [sees, entered, left]) =
                (rows.entry(entity.name().into()).or_default(), entity.sizes());
            row.entities += 1;
            row.pairs += sees;
            row.largest_set = row.largest_set.max(sees);
            row.enters += entered;
            row.leaves += left;
        }
        let name_of = |id| frame.entity(id).map_or("", |entity| entity.name());
        let mut earlier = std::mem::take(&mut self.shooters);
        for shot in frame.shots() {
            let name = earlier.remove(&shot.id).unwrap_or_else(|| name_of(shot.shooter).into());
            if shot.outcome == ShotOutcome::Flying {
                self.shooters.insert(shot.id, name.clone());
            }
            let row = rows.entry(name.into()).or_default();
            row.shots += usize::from(shot.fired == frame.tick());
            row.hits += usize::from(matches!(shot.outcome, ShotOutcome::Hit(_)));
        }
        for broadcast in frame.broadcasts() {
            let row = rows.entry(name_of(broadcast.sender).into()).or_default();
            row.broadcasts += 1;
            row.deliveries += broadcast.recipients.len();
        }
        if rows.is_empty() {
            rows.insert("".into(), Row::default());
        }
        let mut csv = csv::Writer::from_writer(Vec::new());
        for (name, row) in rows {
            csv.write_field(frame.tick().to_string())?;
            csv.write_field(&*csv_text(&name))?;
            let Row { entities, pairs, largest_set, enters, leaves, .. } = row;
            let sets = [entities, pairs, largest_set, enters, leaves];
            let events = [row.shots, row.hits, row.broadcasts, row.deliveries];
            csv.write_record(sets.iter().chain(&events).map(usize::to_string))?;
        }
        csv.flush()?;
        out.write_all(csv.get_ref())
    }
}
