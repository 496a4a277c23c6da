//! Why one entity is or is not in another's set, on one tick of a recording or a scenario.

use super::error::ReplayError;
use super::source::FrameSource;
use crate::input::InputError;
use crate::interest::Reason;
use crate::map::{Channel, Pos};
use crate::record::{Entity, Frame, RecordError};
use crate::sight::SpanHit;

/// How many ids a message lists of those that share a name.
const IDS_SHOWN: usize = 8;

pub(crate) struct Explanation {
    pub(crate) tick: u64,
    pub(crate) watcher: Party,
    pub(crate) target: Party,
    pub(crate) sees: bool,
    pub(crate) reason: String,
    /// The key of the policy that decided, if it was not plain range and sight.
    pub(crate) policy: Option<&'static str>,
    pub(crate) range: u8,
    /// The plain sight line's first blocker, whatever the range and the policies.
    pub(crate) blocked_at: Option<Pos>,
    /// How it meets that blocker, under `ray`.
    pub(crate) hit: Option<SpanHit>,
    /// For a clear line, the cells that it passes over, each with the blocker that it overrules.
    pub(crate) cleared_by: Vec<(Pos, Pos)>,
    /// Those in words.
    pub(crate) line: Vec<String>,
    /// That the answer may not be the recorded one.
    pub(crate) warning: Option<String>,
}

pub(crate) struct Party {
    pub(crate) id: u64,
    pub(crate) name: String,
    /// `None` for one who was despawned on this tick.
    pub(crate) position: Option<Pos>,
}

/// `source` must derive its sets. `progress` is told each tick on the way.
pub(crate) fn explain(
    source: FrameSource,
    tick: u64,
    [watcher, target]: [&str; 2],
    mut progress: impl FnMut(u64),
) -> Result<Explanation, ReplayError> {
    // The pass can name `keep_range` and `linger` only after an update from the tick before.
    let mut source = source.window(Some(tick), Some(tick))?.with_lead_in()?;
    let mut departed = Vec::new();
    while let Some(frame) = source.next_frame()?.filter(|frame| frame.tick() < tick) {
        progress(frame.tick());
        if frame.tick() + 1 == tick {
            departed = frame.find(target).into_iter().map(Party::from).collect();
        }
    }
    let frame = source.frame().filter(|frame| frame.tick() == tick);
    let Some((frame, interest)) = frame.zip(source.interest()) else {
        let loss = source.losses().iter().find(|loss| loss.covers(tick));
        let lost = loss.map(|loss| RecordError::Lost(loss.clone()).into());
        return Err(lost.unwrap_or_else(|| source.no_such_tick(tick)));
    };
    let watcher = only(&frame, "--watcher", watcher, &source)?;
    let (from, range) = (watcher.position(), watcher.settings().range());
    let (target, sees, reason, policy) = match departed.pop() {
        Some(party) if departed.is_empty() && frame.find(target).is_empty() => {
            (Party { position: None, ..party }, false, "despawned on this tick".into(), None)
        }
        _ => {
            let target = only(&frame, "--target", target, &source)?;
            let reason = interest.why(watcher.id(), target.id());
            let reason = reason.map_err(|error| ReplayError::Request(error.to_string()))?;
            (target.into(), reason.sees(), reason.to_string(), policy(&reason))
        }
    };

    let map = frame.map();
    let line = target.position.map(|to| (to, map.trace_line(from, to, Channel::SIGHT)));
    let blocked_at = line.and_then(|(_, line)| line.blocked_at());
    let clear_to = line.filter(|(_, line)| line.is_clear()).map(|(to, _)| to);
    let cleared_by = clear_to.map(|to| map.overruled_blockers(from, to)).unwrap_or_default();
    let cell = |at: Pos| format!("{} at {at}", map.cell(at).noun());
    let hit = (target.position.zip(blocked_at))
        .and_then(|(to, at)| map.span_hit(from, to, Channel::SIGHT, at));
    let blocked = blocked_at.map(|at| {
        let span = hit.map(|hit| format!(": {hit}")).unwrap_or_default();
        format!("blocked by the {} at {at}{span}", map.blocker_noun(at, hit))
    });
    let cleared = cleared_by
        .iter()
        .map(|&(top, under)| format!("cleared by the {}, over the {}", cell(top), cell(under)));
    let (line, warning) = (blocked.into_iter().chain(cleared).collect(), source.correction());
    let watcher = watcher.into();
    Ok(Explanation {
        tick,
        watcher,
        target,
        sees,
        reason,
        policy,
        range,
        blocked_at,
        hit,
        cleared_by,
        line,
        warning,
    })
}

fn policy(reason: &Reason) -> Option<&'static str> {
    use Reason::*;
    Some(match reason {
        InSight | Itself | NotWatching | OutOfRange(_) => return None,
        Blocked { .. } | Covered(_) | Isolated => return None,
        Xray => "xray",
        Lookahead(..) => "lookahead",
        TeamMate | SeenByMate(_) => "team",
        AlwaysVisible => "always_visible",
        Kept => "keep_range",
        Lingering(_) => "linger",
        Capped(_) => "cap",
        Hidden => "hidden",
        Allowed | PinnedAlways | PinnedNever => "pin",
        Prominent(_) | Inconspicuous(_) => "prominence",
        Large(..) => "size",
        PartyMember => "party",
        OtherPhase => "phases",
        Outranked(_) => "priority",
    })
}

/// The one living entity that a name or an id stands for.
fn only<'a>(
    frame: &Frame<'a>,
    flag: &str,
    who: &str,
    source: &FrameSource,
) -> Result<Entity<'a>, InputError> {
    let (found, tick) = (frame.find(who), frame.tick());
    match found[..] {
        [entity] => Ok(entity),
        [] if who.parse::<u64>().is_ok() => {
            Err(InputError::new(format!("{flag}: no entity with id {who} is alive on tick {tick}")))
        }
        [] => {
            let error =
                InputError::new(format!("{flag}: nobody named `{who}` is alive on tick {tick}"));
            let names = source.names().filter(|names| !names.iter().any(|name| name == who));
            Err(names.into_iter().fold(error, |error, names| error.suggesting(who, names)))
        }
        _ => {
            let ids = found.iter().take(IDS_SHOWN).map(|entity| entity.id().to_string());
            let more = (found.len() > IDS_SHOWN).then(|| "...".into());
            let ids = ids.chain(more).collect::<Vec<_>>().join(", ");
            let cause = format!("{flag}: {} entities are named `{who}`", found.len());
            Err(InputError::new(cause).with_help(format!("give one of their ids: {ids}")))
        }
    }
}

impl From<Entity<'_>> for Party {
    fn from(entity: Entity<'_>) -> Self {
        Self { id: entity.id(), name: entity.name().into(), position: Some(entity.position()) }
    }
}

impl Explanation {
    pub(crate) fn distance(&self) -> Option<f64> {
        let (from, to) = self.watcher.position.zip(self.target.position)?;
        let [dx, dy] = [from.x.abs_diff(to.x), from.y.abs_diff(to.y)].map(f64::from);
        Some((dx * dx + dy * dy).sqrt())
    }
}
