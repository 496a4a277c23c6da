//! A recording, read once into the changes of each tick.
//!
//! The reader keeps sets of its own, which would double the memory of a timed run and crowd its
//! caches. So it is gone before the first run, and the moves wait in a temporary file.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::sync::{Mutex, PoisonError};

use anyhow::Context;
use indexmap::IndexSet;

use super::replica::{Arrival, Changes};
use crate::loadtest::units::counted;
use crate::record::{Frame, Reader, Shot, map_changes};
use crate::replay::{FrameSource, ReplayError, scenario_of};
use crate::scenario::Scenario;
use crate::{Edit, Map, Pin, Pos, Settings};

/// A server that has more names than this names its entities, and not their kinds.
const MOST_NAMES: usize = 64;
const UNNAMED: &str = "entity";
const SPOOL_FAILED: &str = "cannot keep the recording's moves in a temporary file";

pub(crate) struct Recording {
    pub(super) ticks: Vec<RecordedTick>,
    /// What turns the scenario's map into that of the first tick.
    pub(super) terrain: Vec<Edit>,
    pub(super) pair_limit: u64,
    /// A server's has no scenario, so its teams, parties and phases are bare numbers.
    pub(super) is_of_a_server: bool,
    /// How many of each group are in it.
    pub(super) counts: Vec<u64>,
    /// The run's hash on the last tick.
    pub(super) hash: u64,
    pub(super) failed_expectations: u64,
    pub(super) warnings: Vec<String>,
    /// For each tick: a word for each move, and then the recipients of its broadcasts.
    spool: Mutex<File>,
}

pub(super) struct RecordedTick {
    pub number: u64,
    /// All but the moves.
    pub changes: Changes,
    pub shooters: Vec<u64>,
    /// The sender, and the number of recipients if a channel and not the sets chose them.
    pub broadcasts: Vec<(u64, Option<usize>)>,
    moves: usize,
    /// Its first word in the spool.
    start: u64,
}

/// What the spool has of one tick.
pub(super) struct Spooled {
    pub moves: Vec<(u32, Pos)>,
    /// Of one broadcast after the other.
    pub recipients: Vec<u64>,
}

/// What the frames so far have left.
#[derive(Default)]
struct Known {
    slots: Vec<Option<(u64, Pos, Settings)>>,
    names: IndexSet<String>,
    map: Option<Map>,
    pins: Vec<(u64, u64, Pin)>,
}

impl Recording {
    /// With the scenario that made it, or one that stands for the server. `None` if no tick can
    /// be read.
    pub(crate) fn read(
        source: &mut FrameSource,
        mut progress: impl FnMut(),
    ) -> anyhow::Result<Option<(Self, Scenario)>> {
        let reader = source.reader().context("this is no recording")?;
        let scenario = match scenario_of(reader) {
            Err(ReplayError::NoScenario { .. }) => None,
            scenario => Some(scenario?),
        };
        let (map, pair_limit) = (reader.header().map.clone(), reader.header().pair_limit);
        let groups = scenario.iter().flat_map(Scenario::groups);
        let names = groups.map(|group| group.name().into()).collect();
        let mut known = Known { names, ..Known::default() };
        let mut spool = BufWriter::new(tempfile::tempfile().context(SPOOL_FAILED)?);
        let (mut ticks, mut terrain) = (Vec::<RecordedTick>::new(), Vec::new());
        let (mut start, mut hash, mut failed_expectations) = (0, 0, 0);
        while let Some(number) = source.advance()? {
            let reader = source.reader().context("this is no recording")?;
            let frame = reader.frame().context("a tick has no frame")?;
            if ticks.is_empty() {
                terrain = map_changes(&map, frame.map());
            }
            let follows_on = !frame.follows_gap()
                && ticks.last().is_some_and(|last| last.number.checked_add(1) == Some(number));
            let mut changes = known.follow(reader, &frame, follows_on);
            let moves = std::mem::take(&mut changes.moves);
            let (tick, words) = RecordedTick::new(&frame, changes, &moves, start);
            let mut bytes = words.iter().map(|word| word.to_le_bytes());
            bytes.try_for_each(|bytes| spool.write_all(&bytes)).context(SPOOL_FAILED)?;
            ticks.push(tick);
            (start, hash) = (start + words.len() as u64, frame.hash());
            failed_expectations += frame.failures().len() as u64;
            progress();
        }
        if ticks.is_empty() {
            return Ok(None);
        }
        let mut recording = Self {
            warnings: Vec::from_iter(missing_ticks(&ticks)),
            ticks,
            terrain,
            pair_limit,
            is_of_a_server: scenario.is_none(),
            counts: Vec::new(),
            hash,
            failed_expectations,
            spool: spool.into_inner().map_err(io::Error::from).context(SPOOL_FAILED)?.into(),
        };
        let names = recording.count_groups(known.names, scenario.as_ref())?;
        let stand_in = || Scenario::stand_in(map, source.info().tick_rate(), names.into_iter());
        Ok(Some((recording, scenario.map_or_else(stand_in, Ok)?)))
    }

    /// Gives the groups' names.
    fn count_groups(
        &mut self,
        mut names: IndexSet<String>,
        scenario: Option<&Scenario>,
    ) -> anyhow::Result<IndexSet<String>> {
        if let Some(stranger) = scenario.and_then(|it| names.get_index(it.groups().len())) {
            anyhow::bail!("the recording has a `{stranger}`, but its scenario has no such group");
        }
        let is_one_group = self.is_of_a_server && names.len() > MOST_NAMES;
        if is_one_group {
            names = IndexSet::from([UNNAMED.into()]);
            self.warnings.push(format!(
                "the recording has more than {MOST_NAMES} names, so all are one group, `{UNNAMED}`"
            ));
        }
        self.counts = vec![0; names.len()];
        for arrival in self.ticks.iter_mut().flat_map(|tick| &mut tick.changes.arrivals) {
            arrival.group = if is_one_group { 0 } else { arrival.group };
            self.counts[arrival.group] += 1;
        }
        Ok(names)
    }

    pub(super) fn fetch(&self, tick: &RecordedTick) -> anyhow::Result<Spooled> {
        let recipients: usize = tick.broadcasts.iter().filter_map(|it| it.1).sum();
        let mut bytes = vec![[0; 8]; tick.moves + recipients];
        let mut spool = self.spool.lock().unwrap_or_else(PoisonError::into_inner);
        (spool.seek(SeekFrom::Start(8 * tick.start)))
            .and_then(|_| spool.read_exact(bytes.as_flattened_mut()))
            .context(SPOOL_FAILED)?;
        let mut words = bytes.into_iter().map(u64::from_le_bytes);
        let moves = words.by_ref().take(tick.moves).map(unpack).collect();
        Ok(Spooled { moves, recipients: words.collect() })
    }
}

impl RecordedTick {
    /// With its words for the spool.
    fn new(
        frame: &Frame<'_>,
        changes: Changes,
        moves: &[(u32, Pos)],
        start: u64,
    ) -> (Self, Vec<u64>) {
        let mut words = Vec::from_iter(moves.iter().copied().map(pack));
        let broadcasts = frame.broadcasts().iter().map(|broadcast| {
            let recipients = broadcast.channel.as_ref().map(|_| &broadcast.recipients);
            words.extend(recipients.into_iter().flatten());
            (broadcast.sender, recipients.map(Vec::len))
        });
        let (number, broadcasts) = (frame.tick(), broadcasts.collect());
        let shooters = shooters(frame.shots(), number).collect();
        (Self { number, changes, shooters, broadcasts, moves: moves.len(), start }, words)
    }
}

/// One for each projectile that was fired on this tick.
pub(super) fn shooters(shots: &[Shot], tick: u64) -> impl Iterator<Item = u64> {
    shots.iter().filter(move |shot| shot.fired == tick).map(|shot| shot.shooter)
}

/// A slot has 24 bits.
fn pack((slot, to): (u32, Pos)) -> u64 {
    u64::from(slot) << 40 | u64::from(to.layer) << 32 | u64::from(to.y) << 16 | u64::from(to.x)
}

fn unpack(word: u64) -> (u32, Pos) {
    ((word >> 40) as u32, Pos::new(word as u16, (word >> 16) as u16, (word >> 32) as u8))
}

fn missing_ticks(ticks: &[RecordedTick]) -> Option<String> {
    let missing = ticks.last()?.number - ticks[0].number - (ticks.len() as u64 - 1);
    (missing > 0).then(|| {
        let missing = counted(missing, "tick");
        format!("the recording lacks {missing}; the tick after a gap has all of the gap's changes")
    })
}

impl Known {
    /// What leads to the reader's frame. Unless it `follows_on`, its own lists do not say.
    fn follow(&mut self, reader: &Reader, frame: &Frame<'_>, follows_on: bool) -> Changes {
        let mut changes = Changes::default();
        let Some(slots) = reader.slots() else { return changes };
        self.slots.resize(self.slots.len().max(slots.occupants.len()), None);
        for (slot, known) in (0..).zip(&mut self.slots) {
            let occupant = slots.occupants.get(slot as usize).and_then(Option::as_ref);
            let now = occupant.map(|it| (it.id, it.position, it.settings));
            match (std::mem::replace(known, now), now) {
                (Some(before), Some((id, at, settings))) if before.0 == id => {
                    changes.moves.extend((before.1 != at).then_some((slot, at)));
                    changes.settings.extend((before.2 != settings).then_some((slot, settings)));
                }
                (before, _) => {
                    changes.departures.extend(before.map(|_| slot));
                    changes.arrivals.extend(occupant.map(|it| {
                        let name = if it.name.is_empty() { UNNAMED } else { &it.name };
                        let group = group_of(&mut self.names, name);
                        Arrival { slot, id: it.id, group, at: it.position, settings: it.settings }
                    }));
                }
            }
        }
        for slot in slots.tick.relingered.iter().map(|slot| slot.index()) {
            if let Some(&Some((.., settings))) = self.slots.get(slot) {
                changes.end_lingers(slot as u32, settings);
            }
        }
        let pins_before = std::mem::replace(&mut self.pins, frame.world.pins());
        if follows_on {
            (changes.edits, changes.pins) = (frame.edits().into(), slots.tick.repinned.clone());
        } else {
            changes.edits = self.map.as_ref().map_or(Vec::new(), |it| map_changes(it, frame.map()));
            let lives = |id| frame.entity(id).is_some();
            let cleared = pins_before.iter().filter(|pin| lives(pin.0) && lives(pin.1));
            changes.pins.extend(cleared.map(|&(watcher, target, _)| (watcher, target, None)));
            changes.pins.extend(self.pins.iter().map(|pin| (pin.0, pin.1, Some(pin.2))));
        }
        if !follows_on || !changes.edits.is_empty() {
            self.map = Some(frame.map().clone());
        }
        changes
    }
}

fn group_of(names: &mut IndexSet<String>, name: &str) -> usize {
    names.get_index_of(name).unwrap_or_else(|| names.insert_full(name.into()).0)
}
