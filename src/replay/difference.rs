//! The first thing in which two frames of one tick differ.

use std::fmt;

use rayon::prelude::*;
use serde_json::{Value, json};

use super::json;
use crate::interest::{Pin, Settings};
use crate::map::{Edit, Map, WorldFrame};
use crate::record::{Entity, Frame, List, map_changes};

/// The first tick, entity and field in which two runs differ, with both values.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    pub(crate) tick: u64,
    pub(crate) entity: Option<(u64, String)>,
    pub(crate) field: &'static str,
    pub(crate) values: [Value; 2],
    /// What to call the two runs.
    pub(crate) sides: [String; 2],
    pub(crate) cause: Option<&'static str>,
}

impl Difference {
    /// The first tick that differs.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// The entity that differs, unless the difference is in the map or the events.
    pub fn entity(&self) -> Option<u64> {
        self.entity.as_ref().map(|&(id, _)| id)
    }

    /// The field that differs, named as in a trace or a scenario: `pos`, `sees`, `range`, `map`.
    pub fn field(&self) -> &str {
        self.field
    }

    /// The field's value in the first run and in the second, as JSON.
    pub fn values(&self) -> [String; 2] {
        self.values.each_ref().map(Value::to_string)
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "first difference on tick {}", self.tick)?;
        if let Some((id, name)) = &self.entity {
            write!(f, ", entity {id}")?;
            if !name.is_empty() {
                write!(f, " ({name})")?;
            }
        }
        write!(f, ", field `{}`", self.field)?;
        let width = self.sides.iter().map(|side| side.chars().count() + 1).max().unwrap_or(0);
        for (side, (value, other)) in self.sides.iter().zip([(0, 1), (1, 0)]) {
            let (value, other) = (&self.values[value], &self.values[other]);
            write!(f, "\n  {:width$} {value}", format!("{side}:"))?;
            if let ("sees" | "entered" | "left", Value::Array(ours), Value::Array(theirs)) =
                (self.field, value, other)
                && let Some(extra) = ours.iter().find(|id| !theirs.contains(id))
            {
                write!(f, " (only here: {extra})")?;
            }
        }
        self.cause
            .map_or(Ok(()), |cause| write!(f, "\nthis release corrects the recording: {cause}"))
    }
}

/// How much of two frames can be, or needs to be, compared.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Depth {
    /// The ticks before were equal, so equal enters, leaves and edits mean equal sets and maps.
    Changes,
    Everything,
    /// One side was restored on this tick, and knows how things are but not what just happened.
    State,
}

/// A field's name and its two values.
type Field = (&'static str, [Value; 2]);

/// Looks at causes before effects: one wrong position changes the sets of many lower ids.
pub(super) fn between(
    frames: [Frame<'_>; 2],
    depth: Depth,
    sides: &[String; 2],
) -> Option<Difference> {
    let [ours, theirs] = frames.map(|frame| frame.entities());
    let pairs = || ours.par_iter().zip(&theirs).with_min_len(256);
    let unmatched = || {
        let extra = ours.get(theirs.len()).map(|entity| (*entity, alive([true, false])));
        extra.or_else(|| theirs.get(ours.len()).map(|entity| (*entity, alive([false, true]))))
    };
    let in_sets = || {
        let scratch = || [Vec::new(), Vec::new()];
        let found = pairs().map_init(scratch, |ids, (a, b)| Some((*a, sets([a, b], depth, ids)?)));
        found.find_map_first(|found| found)
    };
    let (entity, (field, values)) = pairs()
        .find_map_first(|(a, b)| own_state(a, b))
        .or_else(unmatched)
        .or_else(|| pin(frames))
        .or_else(in_sets)
        .map(|(entity, field)| (Some((entity.id(), entity.name().into())), field))
        .or_else(|| Some((None, rest(frames, depth)?)))?;
    Some(Difference {
        tick: frames[0].tick(),
        entity,
        field,
        values,
        sides: sides.clone(),
        cause: None,
    })
}

fn alive(sides: [bool; 2]) -> Field {
    ("alive", sides.map(Value::Bool))
}

fn differing<T: PartialEq>(
    name: &'static str,
    pair: [T; 2],
    show: impl Fn(T) -> Value,
) -> Option<Field> {
    (pair[0] != pair[1]).then(|| (name, pair.map(show)))
}

fn own_state<'a>(a: &Entity<'a>, b: &Entity<'a>) -> Option<(Entity<'a>, Field)> {
    if a.id() != b.id() {
        let is_ours = a.id() < b.id();
        return Some((if is_ours { *a } else { *b }, alive([is_ours, !is_ours])));
    }
    let field = differing("name", [a.name(), b.name()], Value::from)
        .or_else(|| differing("pos", [a.position(), b.position()], json::pos))
        .or_else(|| {
            (a.settings() != b.settings()).then(|| setting([a.settings(), b.settings()]))?
        })?;
    Some((*a, field))
}

fn setting(pair: [Settings; 2]) -> Option<Field> {
    let [ours, theirs] = pair.map(|settings| settings.values());
    ours.into_iter().zip(theirs).find_map(|((name, a), (_, b))| differing(name, [a, b], |it| it))
}

/// The first pair whose pins differ, with its watcher.
fn pin(frames: [Frame<'_>; 2]) -> Option<(Entity<'_>, Field)> {
    let lists = frames.map(|frame| frame.world.pins());
    let alike = lists[0].iter().zip(&lists[1]).take_while(|(a, b)| a == b).count();
    let next = lists.each_ref().map(|pins| pins.get(alike));
    let (watcher, target) = next.iter().flatten().map(|it| (it.0, it.1)).min()?;
    let values = next.map(|next| {
        let name = next.filter(|it| (it.0, it.1) == (watcher, target)).map(|it| match it.2 {
            Pin::Always => "always",
            Pin::Never => "never",
            Pin::Allow => "allow",
        });
        json!({ "target": json::id(target), "as": name })
    });
    Some((frames[0].entity(watcher)?, ("pin", values)))
}

fn sets(pair: [&Entity<'_>; 2], depth: Depth, ids: &mut [Vec<u64>; 2]) -> Option<Field> {
    let mut list = |name, list| {
        pair.iter().zip(&mut *ids).for_each(|(entity, ids)| entity.list_into(list, ids));
        differing(name, [&ids[0][..], &ids[1][..]], json::ids)
    };
    let changes = (depth != Depth::State)
        .then(|| list("entered", List::Entered).or_else(|| list("left", List::Left)))
        .flatten();
    if depth == Depth::Changes && changes.is_none() {
        return None;
    }
    list("sees", List::Sees).or(changes)
}

fn rest(frames: [Frame<'_>; 2], depth: Depth) -> Option<Field> {
    fn event<T: PartialEq>(
        name: &'static str,
        [a, b]: [&[T]; 2],
        show: fn(&T) -> Value,
    ) -> Option<Field> {
        let show = |event: Option<&T>| event.map_or(Value::Null, show);
        (0..a.len().max(b.len())).find_map(|at| differing(name, [a.get(at), b.get(at)], show))
    }
    let may_differ = depth != Depth::Changes || frames[0].edits() != frames[1].edits();
    let events = || {
        event("shots", frames.map(|it| it.shots()), json::shot)
            .or_else(|| event("broadcasts", frames.map(|it| it.broadcasts()), json::broadcast))
            // The place is left out: the same scenario may have been run from another folder.
            .or_else(|| {
                let [a, b] =
                    frames.map(|it| it.failures().iter().map(|it| &it.message).collect::<Vec<_>>());
                event("failures", [&a, &b], |message| json!(message))
            })
            .or_else(|| differing("counts", frames.map(|it| it.counts().0), |it| json!(it)))
    };
    (may_differ.then(|| terrain(frames.map(|it| it.map()))).flatten())
        .or_else(|| (depth != Depth::State).then(events)?)
        .or_else(|| differing("hash", frames.map(|it| it.hash()), |it| format!("{it:016x}").into()))
        .or_else(|| differing("totals", frames.map(|it| it.totals().0), |it| json!(it)))
}

fn terrain(maps: [&Map; 2]) -> Option<Field> {
    if maps[0] == maps[1] {
        return None;
    }
    let rules = maps.map(|map| {
        let channels = map.channels().map(|(it, name)| format!("{name} {}", map.cross_layer(it)));
        let channels = channels.collect::<Vec<_>>().join(", ");
        let diagonal = if map.diagonal() { "with" } else { "without" };
        format!("{}x{} {diagonal} diagonals; {channels}", map.width(), map.height())
    });
    let scales = maps.map(|map| (map.storey(), map.eye()));
    let whole = differing("map", rules, Value::from)
        .or_else(|| {
            differing("map", scales, |(storey, eye)| json!({ "storey": storey, "eye": eye }))
        })
        .or_else(|| {
            differing("map", maps.map(|map| map.world), |it| json!({ "world": it.map(world) }))
        });
    whole.or_else(|| {
        let only_in = |side: usize| Some((side, *map_changes(maps[1 - side], maps[side]).first()?));
        let (side, edit) = only_in(0).or_else(|| only_in(1))?;
        let values = [0, 1].map(|shown| match edit {
            Edit::Cell { at, .. } | Edit::Door { at, .. } => {
                let (map, cell) = (maps[shown], maps[shown].cell(at));
                let blocked = map.channels().filter(|&(channel, _)| cell.blocks(channel));
                let blocks: Vec<&str> = blocked.map(|(_, name)| name).collect();
                json!({ "at": json::pos(at), "cell": cell.noun(), "blocks": blocks })
            }
            Edit::Heights { at, .. } => {
                let its = maps[shown].heights(at);
                json!({
                    "at": json::pos(at),
                    "floor": its.floor(),
                    "raise": its.raise(),
                    "depth": its.depth(),
                    "height": its.height(),
                })
            }
            _ if shown != side => Value::Null,
            Edit::Ramp { from, to, .. } => json!(format!("a ramp from {from} to {to}")),
            Edit::Portal { from, to, .. } => json!(format!("a portal from {from} to {to}")),
            Edit::Link { at, direction, layer } => {
                json!(format!("a link from {at} {direction:?} to layer {layer}").to_lowercase())
            }
        });
        Some(("map", values))
    })
}

fn world(WorldFrame { origin, cell, height_unit, metre, is_z_up, climb }: WorldFrame) -> Value {
    json!({
        "origin": origin,
        "cell": cell,
        "height_unit": height_unit,
        "metre": metre,
        "up": if is_z_up { "z" } else { "y" },
        "climb": climb,
    })
}
