//! The JSON forms that traces, differences and explanations share.

use serde_json::{Value, json};

use crate::map::Pos;
use crate::record::{Broadcast, Failure, Shot, ShotOutcome};

/// The largest whole number up to which every JSON reader is exact.
pub(crate) const MAX_EXACT: u64 = 1 << 53;

pub(crate) fn id(id: u64) -> Value {
    if id > MAX_EXACT { id.to_string().into() } else { id.into() }
}

pub(crate) fn ids(ids: &[u64]) -> Value {
    ids.iter().copied().map(id).collect()
}

pub(crate) fn pos(at: Pos) -> Value {
    json!([at.x, at.y, at.layer])
}

pub(crate) fn shot(shot: &Shot) -> Value {
    let (outcome, hit) = match shot.outcome {
        ShotOutcome::Flying => ("flying", None),
        ShotOutcome::Hit(victim) => ("hit", Some(victim)),
        ShotOutcome::Miss => ("miss", None),
        ShotOutcome::Blocked => ("blocked", None),
    };
    json!({
        "id": id(shot.id),
        "fired": shot.fired,
        "shooter": id(shot.shooter),
        "target": shot.target.map(id),
        "from": pos(shot.from),
        "to": pos(shot.to),
        "at": pos(shot.at),
        "outcome": outcome,
        "hit": hit.map(id),
    })
}

pub(crate) fn broadcast(broadcast: &Broadcast) -> Value {
    json!({
        "sender": id(broadcast.sender),
        "at": pos(broadcast.at),
        "message": broadcast.message,
        "channel": broadcast.channel,
        "recipients": ids(&broadcast.recipients),
    })
}

#[cfg_attr(not(feature = "cli"), allow(dead_code))]
pub(crate) fn failure(failure: &Failure) -> Value {
    json!({ "place": failure.place, "message": failure.message })
}
