//! The trace: a line of JSON for each tick.

use std::collections::BTreeSet;
use std::io::{self, Write};

use rayon::prelude::*;
use serde_json::Value;

use crate::record::{Entity, Frame, List, ShotOutcome};
use crate::replay::json::{self, MAX_EXACT};

/// Entities that one thread formats at a time, and that are held in memory at a time.
const BATCH: usize = 128;
const ROUND: usize = 32 * BATCH;

/// Writes frames as trace lines, whole or narrowed to some entities.
pub(crate) struct Trace {
    only: Vec<Wanted>,
    /// The ids that matched on the last tick, as a hit may despawn the one who is followed.
    recent: BTreeSet<u64>,
}

struct Wanted {
    /// A name or an id.
    who: String,
    id: Option<u64>,
    has_matched: bool,
}

impl Trace {
    /// With no names or ids in `only`, every entity is written.
    pub(crate) fn new(only: &[String]) -> Self {
        let wanted =
            |who: &String| Wanted { who: who.clone(), id: who.parse().ok(), has_matched: false };
        Self { only: only.iter().map(wanted).collect(), recent: BTreeSet::new() }
    }

    /// Those in `only` that no entity has answered to.
    pub(crate) fn unmatched(&self) -> impl Iterator<Item = &str> {
        self.only.iter().filter(|wanted| !wanted.has_matched).map(|wanted| wanted.who.as_str())
    }

    pub(crate) fn write(&mut self, frame: &Frame<'_>, out: &mut dyn Write) -> io::Result<()> {
        let mut entities = frame.entities();
        let mut earlier = BTreeSet::new();
        if !self.only.is_empty() {
            entities.retain(|entity| self.matches(entity));
            earlier =
                std::mem::replace(&mut self.recent, entities.iter().map(Entity::id).collect());
        }
        write!(out, "{{\"tick\":{},\"entities\":[", frame.tick())?;
        let mut skipped_comma = 1;
        for round in entities.chunks(ROUND) {
            for text in round.par_chunks(BATCH).map(format_entities).collect::<Vec<_>>() {
                out.write_all(&text[std::mem::take(&mut skipped_comma)..])?;
            }
        }
        out.write_all(b"]")?;

        let shown = |id| self.only.is_empty() || self.recent.contains(&id) || earlier.contains(&id);
        let shots = frame.shots().iter().filter(|shot| {
            shown(shot.shooter)
                || shot.target.is_some_and(shown)
                || matches!(shot.outcome, ShotOutcome::Hit(victim) if shown(victim))
        });
        let broadcasts = frame.broadcasts().iter().filter(|broadcast| {
            shown(broadcast.sender) || broadcast.recipients.iter().copied().any(shown)
        });
        let events: [(&str, Vec<Value>); 3] = [
            ("shots", shots.map(json::shot).collect()),
            ("broadcasts", broadcasts.map(json::broadcast).collect()),
            ("failures", frame.failures().iter().map(json::failure).collect()),
        ];
        for (key, events) in events.into_iter().filter(|(_, events)| !events.is_empty()) {
            write!(out, ",\"{key}\":{}", Value::Array(events))?;
        }
        out.write_all(b"}\n")
    }

    fn matches(&mut self, entity: &Entity<'_>) -> bool {
        let mut any = false;
        for wanted in &mut self.only {
            if wanted.who == entity.name() || wanted.id == Some(entity.id()) {
                (wanted.has_matched, any) = (true, true);
            }
        }
        any
    }
}

/// Each with a comma before it.
fn format_entities(entities: &[Entity<'_>]) -> Vec<u8> {
    let (mut text, mut ids) = (Vec::new(), Vec::new());
    for entity in entities {
        text.extend(b",{\"id\":");
        push_id(&mut text, entity.id());
        text.extend(b",\"name\":");
        serde_json::to_writer(&mut text, entity.name()).expect("a Vec takes any string");
        let at = entity.position();
        push_list(&mut text, "pos", &[at.x.into(), at.y.into(), at.layer.into()]);
        for (key, list) in [("sees", List::Sees), ("entered", List::Entered), ("left", List::Left)]
        {
            entity.list_into(list, &mut ids);
            push_list(&mut text, key, &ids);
        }
        text.push(b'}');
    }
    text
}

fn push_list(text: &mut Vec<u8>, key: &str, ids: &[u64]) {
    [",\"", key, "\":["].iter().for_each(|part| text.extend(part.as_bytes()));
    for (index, &id) in ids.iter().enumerate() {
        if index > 0 {
            text.push(b',');
        }
        push_id(text, id);
    }
    text.push(b']');
}

fn push_id(text: &mut Vec<u8>, id: u64) {
    let written = if id > MAX_EXACT {
        serde_json::to_writer(text, &json::id(id))
    } else {
        serde_json::to_writer(text, &id)
    };
    written.expect("a Vec takes any number");
}
