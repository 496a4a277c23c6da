//! Positions, edits, settings and events.

use crate::interest::{MAX_LOOKAHEAD, Settings};
use crate::map::{Cell, Direction, Edit, Pos};
use crate::record::events::{Broadcast, Shot, ShotOutcome};
use crate::record::fault::{Fault, require};
use crate::record::format::v1::values::{self as v1, Text};

impl From<Pos> for v1::Pos {
    fn from(Pos { x, y, layer }: Pos) -> Self {
        (x, y, layer)
    }
}

pub(super) fn pos((x, y, layer): v1::Pos) -> Pos {
    Pos::new(x, y, layer)
}

pub(super) fn cell(bits: u16) -> Result<Cell, Fault> {
    Cell::from_bits(bits).ok_or(Fault::Bad("a cell is of no known kind"))
}

impl From<Edit> for v1::Edit {
    fn from(edit: Edit) -> Self {
        match edit {
            Edit::Cell { at, cell } => Self::Cell(at.into(), cell.to_bits()),
            Edit::Door { at, open } => Self::Door(at.into(), open),
            Edit::Ramp { from, to, one_way } => Self::Ramp(from.into(), to.into(), one_way),
            Edit::Portal { from, to, one_way } => Self::Portal(from.into(), to.into(), one_way),
            Edit::Link { at, direction, layer } => Self::Link(at.into(), direction as u8, layer),
            Edit::Heights { .. } => todo!(),
        }
    }
}

pub(super) fn store_all<Live: Into<Stored>, Stored>(live: Vec<Live>) -> Vec<Stored> {
    live.into_iter().map(Into::into).collect()
}

pub(super) fn edits(stored: Vec<v1::Edit>) -> Result<Vec<Edit>, Fault> {
    stored.into_iter().map(edit).collect()
}

fn edit(edit: v1::Edit) -> Result<Edit, Fault> {
    Ok(match edit {
        v1::Edit::Cell(at, bits) => Edit::Cell { at: pos(at), cell: cell(bits)? },
        v1::Edit::Door(at, open) => Edit::Door { at: pos(at), open },
        v1::Edit::Ramp(from, to, one_way) => Edit::Ramp { from: pos(from), to: pos(to), one_way },
        v1::Edit::Portal(from, to, one_way) => {
            Edit::Portal { from: pos(from), to: pos(to), one_way }
        }
        v1::Edit::Link(at, direction, layer) => {
            let direction = Direction::ALL.get(usize::from(direction));
            let direction = *direction.ok_or(Fault::Bad("a link has no known direction"))?;
            Edit::Link { at: pos(at), direction, layer }
        }
    })
}

impl From<Settings> for v1::Settings {
    fn from(settings: Settings) -> Self {
        Self {
            range: settings.range(),
            keep_range: settings.keep_range(),
            lookahead: settings.lookahead(),
            hidden: settings.hidden(),
            always_visible: settings.always_visible(),
            xray: settings.xray(),
            linger: settings.linger(),
            team: settings.team(),
            cap: settings.cap(),
        }
    }
}

pub(super) fn settings(settings: &v1::Settings) -> Result<Settings, Fault> {
    require(settings.lookahead <= MAX_LOOKAHEAD, "a lookahead is past its limit")?;
    Ok(Settings::new(settings.range)
        .with_keep_range(settings.keep_range)
        .with_lookahead(settings.lookahead)
        .with_hidden(settings.hidden)
        .with_always_visible(settings.always_visible)
        .with_xray(settings.xray)
        .with_linger(settings.linger)
        .with_team(settings.team)
        .with_cap(settings.cap))
}

impl From<Shot> for v1::Shot {
    fn from(Shot { id, fired, shooter, target, from, to, at, outcome }: Shot) -> Self {
        let outcome = match outcome {
            ShotOutcome::Flying => v1::Outcome::Flying,
            ShotOutcome::Hit(id) => v1::Outcome::Hit(id),
            ShotOutcome::Miss => v1::Outcome::Miss,
            ShotOutcome::Blocked => v1::Outcome::Blocked,
        };
        let [from, to, at] = [from, to, at].map(Into::into);
        Self { id, fired, shooter, target, from, to, at, outcome }
    }
}

pub(super) fn shot(shot: v1::Shot) -> Shot {
    let v1::Shot { id, fired, shooter, target, from, to, at, outcome } = shot;
    let outcome = match outcome {
        v1::Outcome::Flying => ShotOutcome::Flying,
        v1::Outcome::Hit(id) => ShotOutcome::Hit(id),
        v1::Outcome::Miss => ShotOutcome::Miss,
        v1::Outcome::Blocked => ShotOutcome::Blocked,
    };
    Shot { id, fired, shooter, target, from: pos(from), to: pos(to), at: pos(at), outcome }
}

impl From<Broadcast> for v1::Broadcast {
    fn from(Broadcast { sender, at, message, channel, recipients }: Broadcast) -> Self {
        let (message, channel) = (Text(message), channel.map(Text));
        Self { sender, at: at.into(), message, channel, recipients }
    }
}

pub(super) fn broadcast(broadcast: v1::Broadcast) -> Broadcast {
    let v1::Broadcast { sender, at, message, channel, recipients } = broadcast;
    let channel = channel.map(|name| name.0);
    Broadcast { sender, at: pos(at), message: message.0, channel, recipients }
}
