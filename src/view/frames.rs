//! Each tick's entities, sets and events, which `page/replay.js` and `page/cursor.js` read.

use std::io;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::bytes::{Bytes, Section};
use super::entities::EntityTable;
use super::terrain::Repaint;
use crate::map::{Pos, Rect};
use crate::record::{Entity, Frame, List, ShotOutcome};

/// A key frame needs none before it, so seeking reads at most this many.
const KEY_EVERY: u32 = 25;

// A frame's flags.
const IS_KEY: u8 = 1;
const FOLLOWS_GAP: u8 = 2;

// The first byte of an entity's record. Values below `JUMP` are steps.
const JUMP: u8 = 9;
const HAS_PROFILE: u8 = 16;
const HAS_SET: u8 = 32;
const HAS_CHANGES: u8 = 64;
const IS_OUTSIDE: u8 = 128;

pub(super) struct Frames {
    pub(super) section: Section,
    pub(super) entities: EntityTable,
    pub(super) count: u32,
    area: Rect,
    /// By slot.
    known: Vec<Option<Known>>,
}

/// What the page knows of an entity after reading a frame.
#[derive(Clone, Copy)]
struct Known {
    frame: u32,
    at: Pos,
    profile: [u32; 2],
    /// `None` for one outside the area, whose set is not given whole.
    set_size: Option<usize>,
}

impl Frames {
    pub(super) fn new(entities: EntityTable, area: Rect) -> Self {
        Self { section: Section::new(), entities, count: 0, area, known: Vec::new() }
    }

    /// `entities` are all of the frame's, and `repaints` its changes to the map.
    pub(super) fn add(
        &mut self,
        frame: &Frame<'_>,
        entities: &[Entity<'_>],
        repaints: &[Repaint],
    ) -> io::Result<()> {
        let follows_gap = frame.follows_gap() && self.count > 0;
        let is_key = self.count.is_multiple_of(KEY_EVERY) || follows_gap;
        let area = self.area;
        let (inside, outside): (Vec<_>, Vec<_>) =
            entities.iter().partition(|entity| area.contains(entity.position()));
        let inside_ids: FxHashSet<u64> = inside.iter().map(Entity::id).collect();
        let is_shown = |at: Pos| area.contains(at);
        let shots = frame.shots().iter().filter(|it| is_shown(it.from) || is_shown(it.at));
        let broadcasts = frame
            .broadcasts()
            .iter()
            .filter(|it| is_shown(it.at) || it.recipients.iter().any(|id| inside_ids.contains(id)));
        let (shots, broadcasts): (Vec<_>, Vec<_>) = (shots.collect(), broadcasts.collect());

        let speakers = broadcasts.iter().map(|it| it.sender);
        let actors = shots.iter().map(|it| it.shooter).chain(speakers).collect();
        let guests = related(outside, &inside, &inside_ids, actors);
        let present = inside.iter().chain(&guests);
        let mut records: Vec<_> =
            present.map(|it| (self.entities.enter(it, self.count), it)).collect();
        records.sort_unstable_by_key(|&((slot, _), _)| slot);
        self.known.resize(self.entities.stays.len(), None);

        let (mut body, mut last) = (Bytes::default(), 0);
        body.count(records.len());
        for ((slot, profile), entity) in records {
            body.number(slot - std::mem::replace(&mut last, slot));
            let only = (!area.contains(entity.position())).then_some(&inside_ids);
            self.write_entity(&mut body, entity, (slot, profile), is_key, only);
        }
        body.count(shots.len());
        for shot in &shots {
            let (outcome, victim) = match shot.outcome {
                ShotOutcome::Flying => (0, shot.shooter),
                ShotOutcome::Hit(victim) => (1, victim),
                ShotOutcome::Miss => (2, shot.shooter),
                ShotOutcome::Blocked => (3, shot.shooter),
            };
            body.number(self.entities.slot(shot.shooter));
            body.pos(shot.from);
            body.pos(shot.at);
            body.byte(outcome);
            body.number(self.entities.slot(victim));
        }
        body.count(broadcasts.len());
        for broadcast in &broadcasts {
            body.number(self.entities.slot(broadcast.sender));
            body.pos(broadcast.at);
            body.sized(&broadcast.message);
            body.sized(broadcast.channel.as_deref().unwrap_or_default());
            self.write_ids(&mut body, &broadcast.recipients);
        }

        let mut head = Bytes::default();
        head.number(frame.tick());
        head.byte(u8::from(is_key) * IS_KEY + u8::from(follows_gap) * FOLLOWS_GAP);
        let pairs = inside.iter().map(|entity| entity.sizes()[0]).sum();
        let fired = shots.iter().filter(|shot| shot.fired == frame.tick()).count();
        [inside.len(), pairs, fired, broadcasts.len()].into_iter().for_each(|it| head.count(it));
        head.count(frame.failures().len());
        for failure in frame.failures() {
            head.sized(&failure.place);
            head.sized(&failure.message);
        }
        head.count(repaints.len());
        for &Repaint { at, before, after } in repaints {
            head.pos(at);
            before.write(&mut head);
            after.write(&mut head);
        }
        head.count(body.0.len());
        self.count += 1;
        self.section.append(&head.0)?;
        self.section.append(&body.0)
    }

    /// With `only`, the entity is outside the area and its lists are cut to those ids.
    fn write_entity(
        &mut self,
        out: &mut Bytes,
        entity: &Entity<'_>,
        (slot, profile): (u32, [u32; 2]),
        is_key: bool,
        only: Option<&FxHashSet<u64>>,
    ) {
        let (at, [size, enters, leaves]) = (entity.position(), entity.sizes());
        let now =
            Known { frame: self.count, at, profile, set_size: only.is_none().then_some(size) };
        let before = self.known[slot as usize].replace(now);
        let before = before.filter(|before| !is_key && before.frame + 1 == now.frame);
        let step = before.and_then(|before| step(before.at, at));
        let has_profile = before.is_none_or(|before| before.profile != profile);
        // The sum fails for an id that a server removed and inserted again within one tick.
        let sum = before.and_then(|before| before.set_size).map(|size| size + enters);
        let has_set = only.is_some() || sum != Some(size + leaves);
        let has_changes = enters + leaves > 0;
        out.byte(
            step.unwrap_or(JUMP)
                + u8::from(has_profile) * HAS_PROFILE
                + u8::from(has_set) * HAS_SET
                + u8::from(has_changes) * HAS_CHANGES
                + u8::from(only.is_some()) * IS_OUTSIDE,
        );
        if step.is_none() {
            out.pos(at);
        }
        if has_profile {
            profile.into_iter().for_each(|number| out.number(number));
        }
        let mut ids = Vec::new();
        let lists =
            [(List::Left, has_changes), (List::Entered, has_changes), (List::Sees, has_set)];
        for (list, _) in lists.into_iter().filter(|&(_, is_written)| is_written) {
            entity.list_into(list, &mut ids);
            ids.retain(|id| only.is_none_or(|only| only.contains(id)));
            self.write_ids(out, &ids);
        }
    }

    fn write_ids(&mut self, out: &mut Bytes, ids: &[u64]) {
        out.ascending(&mut Vec::from_iter(ids.iter().map(|&id| self.entities.slot(id))));
    }
}

/// Those outside the area who are `wanted`, are in a list of someone inside, or see someone inside.
fn related<'a>(
    outside: Vec<Entity<'a>>,
    inside: &[Entity<'a>],
    inside_ids: &FxHashSet<u64>,
    mut wanted: FxHashSet<u64>,
) -> Vec<Entity<'a>> {
    for entity in inside.iter().filter(|_| !outside.is_empty()) {
        wanted.extend(entity.sees().into_iter().chain(entity.left()));
    }
    let sees_inside = |entity: &Entity<'_>| entity.sees().iter().any(|id| inside_ids.contains(id));
    outside.into_par_iter().filter(|it| wanted.contains(&it.id()) || sees_inside(it)).collect()
}

/// A move to one of the nine nearest cells of a layer, by row and column.
fn step(from: Pos, to: Pos) -> Option<u8> {
    let offset = |from: u16, to: u16| (to + 1).checked_sub(from).filter(|&it| it < 3);
    let step = offset(from.y, to.y)? * 3 + offset(from.x, to.x)?;
    (from.layer == to.layer).then_some(step as u8)
}
