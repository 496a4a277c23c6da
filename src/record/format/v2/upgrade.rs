//! The values of version 1 as those of version 2.

use super::values as v2;
use crate::record::format::v1::values as v1;

fn each<Old, New: From<Old>>(old: Vec<Old>) -> Vec<New> {
    old.into_iter().map(New::from).collect()
}

impl From<v1::Header> for v2::Header<v1::Map> {
    fn from(old: v1::Header) -> Self {
        Self {
            writer: old.writer,
            sight_rules: old.sight_rules,
            compact: old.compact,
            name: old.name,
            tick_rate: old.tick_rate,
            first_tick: old.first_tick,
            planned_end: old.planned_end,
            pair_limit: old.pair_limit,
            map: old.map,
            scenario: old.scenario,
        }
    }
}

impl From<v1::Edit> for v2::Edit {
    fn from(old: v1::Edit) -> Self {
        match old {
            v1::Edit::Cell(at, cell) => Self::Cell(at, cell),
            v1::Edit::Door(at, open) => Self::Door(at, open),
            v1::Edit::Ramp(from, to, one_way) => Self::Ramp(from, to, one_way),
            v1::Edit::Portal(from, to, one_way) => Self::Portal(from, to, one_way),
            v1::Edit::Link(at, direction, layer) => Self::Link(at, direction, layer),
        }
    }
}

impl From<v1::Settings> for v2::Settings {
    fn from(v1: v1::Settings) -> Self {
        Self {
            v1,
            prominence: 100,
            size: 0,
            phases: 1,
            sees_phases: None,
            priority: 10,
            party: None,
        }
    }
}

impl From<v1::EntityColumns> for v2::EntityColumns {
    fn from(old: v1::EntityColumns) -> Self {
        Self {
            names: old.names,
            settings: each(old.settings),
            id_steps: old.id_steps,
            name_indices: old.name_indices,
            settings_indices: old.settings_indices,
            positions: old.positions,
        }
    }
}

impl From<v1::Tick> for v2::Tick {
    fn from(old: v1::Tick) -> Self {
        Self {
            number: old.number,
            hash: old.hash,
            counts: old.counts,
            edits: each(old.edits),
            shots: old.shots,
            broadcasts: old.broadcasts,
            failures: old.failures,
            relingered: old.relingered,
            repinned: Vec::new(),
            slots: old.slots,
            changes: old.changes,
        }
    }
}

impl From<v1::Keyframe> for v2::Keyframe {
    fn from(old: v1::Keyframe) -> Self {
        Self {
            tick: old.tick.into(),
            previous_hash: old.previous_hash,
            follows_gap: old.follows_gap,
            totals: old.totals,
            terrain: each(old.terrain),
            states: old.states,
            living: old.living.into(),
            departed: old.departed,
            sets: old.sets,
            lingering: old.lingering,
            pins: Vec::new(),
            snapshot: old.snapshot,
        }
    }
}

impl From<v1::Delta> for v2::Delta {
    fn from(v1::Delta { tick, moves, jumps, arrivals, resettled }: v1::Delta) -> Self {
        let resettled = resettled.into_iter().map(|(slot, old)| (slot, old.into())).collect();
        Self { tick: tick.into(), moves, jumps, arrivals: arrivals.into(), resettled }
    }
}
