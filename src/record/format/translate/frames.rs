//! Headers, keyframes and deltas.

use std::hash::Hash;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::map::StoredMap;
use super::values::{broadcast, edits, pins, settings, shot, store_all};
use crate::record::counts::Counts;
use crate::record::events::Failure;
use crate::record::fault::{Fault, require};
use crate::record::format::content::{Delta, Header, Keyframe, Occupant, StoredScenario, Tick};
use crate::record::format::v2::values::{self as v2, Bytes, Text};
use crate::record::info::{Info, is_tick_rate};
use crate::saved::{self, pos};

impl From<&Header> for v2::Header {
    fn from(header: &Header) -> Self {
        let Header { sight_rules, first_tick, pair_limit, .. } = *header;
        let Info { name, tick_rate, compact, planned_end } = header.info.clone();
        let scenario = header.scenario.as_ref();
        Self {
            writer: Text(concat!("layersim ", env!("CARGO_PKG_VERSION")).into()),
            sight_rules,
            compact,
            name: name.map(Text),
            tick_rate,
            first_tick,
            planned_end,
            pair_limit,
            map: Bytes(saved::write(&header.map)),
            scenario: scenario
                .map(|it| v2::Scenario { behaviors: it.behaviors, bytes: Bytes(it.bytes.clone()) }),
        }
    }
}

impl<M: StoredMap> TryFrom<v2::Header<M>> for Header {
    type Error = Fault;

    fn try_from(stored: v2::Header<M>) -> Result<Self, Fault> {
        let v2::Header { sight_rules, first_tick, pair_limit, scenario, .. } = stored;
        let v2::Header { name, tick_rate, compact, planned_end, .. } = stored;
        require(is_tick_rate(tick_rate), "the tick rate")?;
        let info = Info { name: name.map(|it| it.0), tick_rate, compact, planned_end };
        let scenario =
            scenario.map(|it| StoredScenario { behaviors: it.behaviors, bytes: it.bytes.0 });
        Ok(Self { info, sight_rules, first_tick, pair_limit, map: stored.map.load()?, scenario })
    }
}

impl From<Tick> for v2::Tick {
    fn from(tick: Tick) -> Self {
        let Tick { number, hash, relingered, slots, changes, .. } = tick;
        let (counts, edits) = (tick.counts.sets(), store_all(tick.edits));
        let (shots, broadcasts) = (store_all(tick.shots), store_all(tick.broadcasts));
        let failure = |it: Failure| (Text(it.place), Text(it.message));
        let failures = tick.failures.into_iter().map(failure).collect();
        Self {
            number,
            hash,
            counts,
            edits,
            shots,
            broadcasts,
            failures,
            relingered,
            repinned: pins(tick.repinned, |pin| pin.map(Into::into)),
            slots,
            changes,
        }
    }
}

fn tick(stored: v2::Tick) -> Result<Tick, Fault> {
    let v2::Tick { number, hash, relingered, slots, changes, .. } = stored;
    let shots: Vec<_> = stored.shots.into_iter().map(shot).collect();
    let broadcasts: Vec<_> = stored.broadcasts.into_iter().map(broadcast).collect();
    let failure = |(Text(place), Text(message))| Failure { place, message };
    let failures: Vec<_> = stored.failures.into_iter().map(failure).collect();
    let (counts, edits) = (Counts::default().with_sets(stored.counts), edits(stored.edits)?);
    let counts = counts.with_events(number, &shots, &broadcasts, &failures);
    Ok(Tick {
        number,
        hash,
        counts,
        edits,
        shots,
        broadcasts,
        failures,
        relingered,
        repinned: pins(stored.repinned, |pin| pin.map(Into::into)),
        slots,
        changes,
    })
}

impl From<Keyframe> for v2::Keyframe {
    fn from(keyframe: Keyframe) -> Self {
        Self {
            tick: keyframe.tick.into(),
            previous_hash: keyframe.previous_hash,
            follows_gap: keyframe.follows_gap,
            totals: keyframe.totals.0,
            terrain: store_all(keyframe.terrain),
            states: Bytes(keyframe.states),
            living: columns(&keyframe.living),
            departed: keyframe.departed,
            sets: keyframe.sets,
            lingering: keyframe.lingering,
            pins: pins(keyframe.pins, Into::into),
            snapshot: keyframe.snapshot.map(Bytes),
        }
    }
}

impl TryFrom<v2::Keyframe> for Keyframe {
    type Error = Fault;

    fn try_from(stored: v2::Keyframe) -> Result<Self, Fault> {
        Ok(Self {
            tick: tick(stored.tick)?,
            previous_hash: stored.previous_hash,
            follows_gap: stored.follows_gap,
            totals: Counts(stored.totals),
            terrain: edits(stored.terrain)?,
            states: stored.states.0,
            living: occupants(&stored.living)?,
            departed: stored.departed,
            sets: stored.sets,
            lingering: stored.lingering,
            pins: pins(stored.pins, Into::into),
            snapshot: stored.snapshot.map(|bytes| bytes.0),
        })
    }
}

impl From<Delta> for v2::Delta {
    fn from(Delta { tick, moves, jumps, arrivals, resettled }: Delta) -> Self {
        let resettled = resettled.into_iter().map(|(slot, it)| (slot, it.into())).collect();
        Self {
            tick: tick.into(),
            moves: Bytes(moves),
            jumps,
            arrivals: columns(&arrivals),
            resettled,
        }
    }
}

impl TryFrom<v2::Delta> for Delta {
    type Error = Fault;

    fn try_from(stored: v2::Delta) -> Result<Self, Fault> {
        let resettled = stored.resettled.iter().map(|(slot, it)| Ok((*slot, settings(it)?)));
        let resettled = resettled.collect::<Result<_, Fault>>()?;
        let (tick, arrivals) = (tick(stored.tick)?, occupants(&stored.arrivals)?);
        Ok(Self { tick, moves: stored.moves.0, jumps: stored.jumps, arrivals, resettled })
    }
}

fn columns(occupants: &[Occupant]) -> v2::EntityColumns {
    let (names, name_indices) = distinct(occupants.iter().map(|it| &*it.name));
    let (settings, settings_indices) = distinct(occupants.iter().map(|it| it.settings));
    let mut last_id = 0;
    let step = |it: &Occupant| it.id.wrapping_sub(std::mem::replace(&mut last_id, it.id)) as i64;
    v2::EntityColumns {
        names: names.into_iter().map(|name| Text(name.into())).collect(),
        settings: store_all(settings),
        id_steps: occupants.iter().map(step).collect(),
        name_indices,
        settings_indices,
        positions: occupants.iter().map(|it| it.position.into()).collect(),
    }
}

/// The distinct values of a column, and each row's index among them.
fn distinct<T: Copy + Eq + Hash>(column: impl Iterator<Item = T>) -> (Vec<T>, Vec<u32>) {
    let (mut values, mut known) = (Vec::new(), FxHashMap::default());
    let index = |value| {
        *known.entry(value).or_insert_with(|| {
            values.push(value);
            values.len() as u32 - 1
        })
    };
    let indices = column.map(index).collect();
    (values, indices)
}

fn occupants(columns: &v2::EntityColumns) -> Result<Vec<Occupant>, Fault> {
    const UNEVEN: &str = "the columns of the entities do not fit together";
    let v2::EntityColumns { id_steps, name_indices, settings_indices, positions, .. } = columns;
    let lengths = [name_indices.len(), settings_indices.len(), positions.len()];
    require(lengths == [id_steps.len(); 3], UNEVEN)?;
    let names: Vec<Arc<str>> = columns.names.iter().map(|name| name.0.as_str().into()).collect();
    let mut id = 0u64;
    let occupant = |row: usize| {
        let name = names.get(name_indices[row] as usize).cloned();
        let stored = columns.settings.get(settings_indices[row] as usize);
        let (name, stored) = name.zip(stored).ok_or(Fault::Bad(UNEVEN))?;
        id = id.wrapping_add_signed(id_steps[row]);
        Ok(Occupant { id, name, position: pos(positions[row]), settings: settings(stored)? })
    };
    (0..id_steps.len()).map(occupant).collect()
}
