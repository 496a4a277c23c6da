//! Between the engine's small values and their wire forms, so that either can change alone.

use super::error::{Fault, require};
use super::wire::{self, Text};
use super::{Broadcast, Failure, Shot, ShotOutcome};
use crate::interest::{MAX_LOOKAHEAD, Settings};
use crate::map::{Cell, Direction, Edit, Pos};

impl From<Pos> for wire::Pos {
    fn from(Pos { x, y, layer }: Pos) -> Self {
        (x, y, layer)
    }
}

pub(super) fn pos((x, y, layer): wire::Pos) -> Pos {
    Pos::new(x, y, layer)
}

pub(super) fn cell(bits: u16) -> Result<Cell, Fault> {
    Cell::from_bits(bits).ok_or(Fault::Bad("a cell is of no known kind"))
}

impl From<&Edit> for wire::Edit {
    fn from(edit: &Edit) -> Self {
        match *edit {
            Edit::Cell { at, cell } => Self::Cell(at.into(), cell.to_bits()),
            Edit::Door { at, open } => Self::Door(at.into(), open),
            Edit::Ramp { from, to, one_way } => Self::Ramp(from.into(), to.into(), one_way),
            Edit::Portal { from, to, one_way } => Self::Portal(from.into(), to.into(), one_way),
            Edit::Link { at, direction, layer } => Self::Link(at.into(), direction as u8, layer),
        }
    }
}

pub(super) fn edit(edit: &wire::Edit) -> Result<Edit, Fault> {
    Ok(match *edit {
        wire::Edit::Cell(at, bits) => Edit::Cell { at: pos(at), cell: cell(bits)? },
        wire::Edit::Door(at, open) => Edit::Door { at: pos(at), open },
        wire::Edit::Ramp(from, to, one_way) => Edit::Ramp { from: pos(from), to: pos(to), one_way },
        wire::Edit::Portal(from, to, one_way) => {
            Edit::Portal { from: pos(from), to: pos(to), one_way }
        }
        wire::Edit::Link(at, direction, layer) => {
            let direction = Direction::ALL.get(usize::from(direction));
            let direction = *direction.ok_or(Fault::Bad("a link has no known direction"))?;
            Edit::Link { at: pos(at), direction, layer }
        }
    })
}

impl From<Settings> for wire::Settings {
    fn from(settings: Settings) -> Self {
        Self {
            range: settings.range,
            keep_range: settings.keep_range,
            lookahead: settings.lookahead,
            hidden: settings.hidden,
            always_visible: settings.always_visible,
            xray: settings.xray,
            linger: settings.linger,
            team: settings.team,
            cap: settings.cap,
        }
    }
}

pub(super) fn settings(settings: &wire::Settings) -> Result<Settings, Fault> {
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

impl From<&Shot> for wire::Shot {
    fn from(&Shot { id, fired, shooter, target, from, to, at, outcome }: &Shot) -> Self {
        let outcome = match outcome {
            ShotOutcome::Flying => wire::Outcome::Flying,
            ShotOutcome::Hit(id) => wire::Outcome::Hit(id),
            ShotOutcome::Miss => wire::Outcome::Miss,
            ShotOutcome::Blocked => wire::Outcome::Blocked,
        };
        let [from, to, at] = [from, to, at].map(Into::into);
        Self { id, fired, shooter, target, from, to, at, outcome }
    }
}

pub(super) fn shot(shot: wire::Shot) -> Shot {
    let wire::Shot { id, fired, shooter, target, from, to, at, outcome } = shot;
    let outcome = match outcome {
        wire::Outcome::Flying => ShotOutcome::Flying,
        wire::Outcome::Hit(id) => ShotOutcome::Hit(id),
        wire::Outcome::Miss => ShotOutcome::Miss,
        wire::Outcome::Blocked => ShotOutcome::Blocked,
    };
    Shot { id, fired, shooter, target, from: pos(from), to: pos(to), at: pos(at), outcome }
}

impl From<&Broadcast> for wire::Broadcast {
    fn from(broadcast: &Broadcast) -> Self {
        let Broadcast { sender, at, message, channel, recipients } = broadcast.clone();
        let (message, channel) = (Text(message), channel.map(Text));
        Self { sender, at: at.into(), message, channel, recipients }
    }
}

pub(super) fn broadcast(broadcast: wire::Broadcast) -> Broadcast {
    let wire::Broadcast { sender, at, message, channel, recipients } = broadcast;
    let channel = channel.map(|name| name.0);
    Broadcast { sender, at: pos(at), message: message.0, channel, recipients }
}

pub(super) fn failure((place, message): (Text, Text)) -> Failure {
    Failure { place: place.0, message: message.0 }
}
