//! Positions, edits, settings and events.

use crate::interest::{Pin, Settings};
use crate::map::{Edit, Heights};
use crate::record::events::{Broadcast, Shot, ShotOutcome};
use crate::record::fault::{Fault, require};
use crate::record::format::v1::values as v1;
use crate::record::format::v2::values::{self as v2, Text};
use crate::saved::{cell, direction, pos};

impl From<Edit> for v2::Edit {
    fn from(edit: Edit) -> Self {
        match edit {
            Edit::Cell { at, cell } => Self::Cell(at.into(), cell.to_bits()),
            Edit::Door { at, open } => Self::Door(at.into(), open),
            Edit::Ramp { from, to, one_way } => Self::Ramp(from.into(), to.into(), one_way),
            Edit::Portal { from, to, one_way } => Self::Portal(from.into(), to.into(), one_way),
            Edit::Link { at, direction, layer } => Self::Link(at.into(), direction as u8, layer),
            Edit::Heights { at, heights } => Self::Heights(at.into(), heights.into()),
        }
    }
}

pub(super) fn store_all<Live: Into<Stored>, Stored>(live: Vec<Live>) -> Vec<Stored> {
    live.into_iter().map(Into::into).collect()
}

pub(super) fn edits(stored: Vec<v2::Edit>) -> Result<Vec<Edit>, Fault> {
    stored.into_iter().map(edit).collect()
}

fn edit(edit: v2::Edit) -> Result<Edit, Fault> {
    Ok(match edit {
        v2::Edit::Cell(at, bits) => Edit::Cell { at: pos(at), cell: cell(bits)? },
        v2::Edit::Door(at, open) => Edit::Door { at: pos(at), open },
        v2::Edit::Ramp(from, to, one_way) => Edit::Ramp { from: pos(from), to: pos(to), one_way },
        v2::Edit::Portal(from, to, one_way) => {
            Edit::Portal { from: pos(from), to: pos(to), one_way }
        }
        v2::Edit::Link(at, way, layer) => {
            Edit::Link { at: pos(at), direction: direction(way)?, layer }
        }
        v2::Edit::Heights(at, stored) => Edit::Heights { at: pos(at), heights: heights(stored) },
    })
}

impl From<Heights> for v2::Heights {
    fn from(live: Heights) -> Self {
        Self {
            floor: live.floor(),
            raise: live.raise(),
            depth: live.depth(),
            height: live.height(),
        }
    }
}

fn heights(v2::Heights { floor, raise, depth, height }: v2::Heights) -> Heights {
    let heights = Heights::default().with_raise(raise);
    let heights = floor.into_iter().fold(heights, Heights::with_floor);
    let heights = depth.into_iter().fold(heights, Heights::with_depth);
    height.into_iter().fold(heights, Heights::with_height)
}

impl From<Settings> for v2::Settings {
    fn from(settings: Settings) -> Self {
        Self {
            v1: v1::Settings {
                range: settings.range(),
                keep_range: settings.keep_range(),
                lookahead: settings.lookahead(),
                hidden: settings.hidden(),
                always_visible: settings.always_visible(),
                xray: settings.xray(),
                linger: settings.linger(),
                team: settings.team(),
                cap: settings.cap(),
            },
            prominence: settings.prominence(),
            size: settings.size(),
            phases: settings.phases(),
            sees_phases: settings.sees_phases(),
            priority: settings.priority(),
            party: settings.party(),
        }
    }
}

pub(super) fn settings(stored: &v2::Settings) -> Result<Settings, Fault> {
    let settings = Settings::new(stored.v1.range)
        .with_keep_range(stored.v1.keep_range)
        .with_lookahead(stored.v1.lookahead)
        .with_hidden(stored.v1.hidden)
        .with_always_visible(stored.v1.always_visible)
        .with_xray(stored.v1.xray)
        .with_linger(stored.v1.linger)
        .with_team(stored.v1.team)
        .with_cap(stored.v1.cap)
        .with_prominence(stored.prominence)
        .with_size(stored.size)
        .with_phases(stored.phases)
        .with_sees_phases(stored.sees_phases)
        .with_priority(stored.priority)
        .with_party(stored.party);
    require(settings.check().is_ok(), "a setting is past its limit")?;
    Ok(settings)
}

impl From<Pin> for v2::Pin {
    fn from(pin: Pin) -> Self {
        match pin {
            Pin::Always => Self::Always,
            Pin::Never => Self::Never,
            Pin::Allow => Self::Allow,
        }
    }
}

impl From<v2::Pin> for Pin {
    fn from(pin: v2::Pin) -> Self {
        match pin {
            v2::Pin::Always => Self::Always,
            v2::Pin::Never => Self::Never,
            v2::Pin::Allow => Self::Allow,
        }
    }
}

/// Translates the last of each watcher, target and pin.
pub(super) fn pins<A, B>(pins: Vec<(u64, u64, A)>, translate: fn(A) -> B) -> Vec<(u64, u64, B)> {
    pins.into_iter().map(|(watcher, target, pin)| (watcher, target, translate(pin))).collect()
}

impl From<Shot> for v2::Shot {
    fn from(Shot { id, fired, shooter, target, from, to, at, outcome }: Shot) -> Self {
        let outcome = match outcome {
            ShotOutcome::Flying => v2::Outcome::Flying,
            ShotOutcome::Hit(id) => v2::Outcome::Hit(id),
            ShotOutcome::Miss => v2::Outcome::Miss,
            ShotOutcome::Blocked => v2::Outcome::Blocked,
        };
        let [from, to, at] = [from, to, at].map(Into::into);
        Self { id, fired, shooter, target, from, to, at, outcome }
    }
}

pub(super) fn shot(shot: v2::Shot) -> Shot {
    let v2::Shot { id, fired, shooter, target, from, to, at, outcome } = shot;
    let outcome = match outcome {
        v2::Outcome::Flying => ShotOutcome::Flying,
        v2::Outcome::Hit(id) => ShotOutcome::Hit(id),
        v2::Outcome::Miss => ShotOutcome::Miss,
        v2::Outcome::Blocked => ShotOutcome::Blocked,
    };
    Shot { id, fired, shooter, target, from: pos(from), to: pos(to), at: pos(at), outcome }
}

impl From<Broadcast> for v2::Broadcast {
    fn from(Broadcast { sender, at, message, channel, recipients }: Broadcast) -> Self {
        let (message, channel) = (Text(message), channel.map(Text));
        Self { sender, at: at.into(), message, channel, recipients }
    }
}

pub(super) fn broadcast(broadcast: v2::Broadcast) -> Broadcast {
    let v2::Broadcast { sender, at, message, channel, recipients } = broadcast;
    let channel = channel.map(|name| name.0);
    Broadcast { sender, at: pos(at), message: message.0, channel, recipients }
}
