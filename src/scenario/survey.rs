//! What can be said about a scenario without running it.

use super::checked::Scenario;
use super::ids::{BehaviorId, GroupId};
use super::plan::{Action, Site, Track};
use super::region::WalkableCells;
use super::track::Copies;
use crate::Pos;
use crate::input::printable;

/// How many cells stand for a spawn's random ones.
const SAMPLED_STARTS: u64 = 16;

/// Someone means to get from one of `from` to `goal`.
pub(crate) struct Journey {
    pub name: String,
    /// Where the goal is written.
    pub place: String,
    pub from: Vec<Pos>,
    pub goal: Pos,
    /// This near the goal, on its layer, counts as there.
    pub within: u8,
}

impl Scenario {
    /// Lines to show before a run: warnings about the map and the logs, and what an earlier last
    /// tick cuts off.
    pub fn notes(&self) -> Vec<String> {
        let plan = &self.plan;
        let late =
            |ticks: &mut dyn Iterator<Item = u64>| ticks.filter(|&tick| tick > self.ticks).count();
        let skipped = [
            (late(&mut plan.spawns.iter().map(|spawn| spawn.arrivals.timing.first)), "spawn"),
            (late(&mut plan.events.iter().map(|event| event.timing.first)), "event"),
            (late(&mut plan.expectations.iter().map(|check| check.timing.last)), "expectation"),
        ];
        let skipped: Vec<String> = (skipped.iter().filter(|(count, _)| *count > 0))
            .map(|(count, noun)| format!("{count} {noun}{}", if *count == 1 { "" } else { "s" }))
            .collect();
        let cut = (!skipped.is_empty()).then(|| {
            format!("note: skipped, as the run ends on tick {}: {}", self.ticks, skipped.join(", "))
        });
        let warnings = self.written.warnings.iter().map(|warning| format!("warning: {warning}"));
        let lengths = plan.tracks.iter().filter_map(|Track { file, log, .. }| {
            let (last, ticks) = (u64::from(log.length() - 1), self.ticks);
            let note = format!("note: {file} ends on tick {last}, and the run on tick {ticks}");
            (last != ticks).then(|| printable(note))
        });
        let scaled = self.scaled_tracks().into_iter().map(|text| format!("note: {text}"));
        let logs = self.written.log_notes.iter().cloned().chain(lengths).chain(scaled);
        warnings.chain(logs).chain(cut).collect()
    }

    /// A sentence for each track that plays more or less than its log.
    pub(crate) fn scaled_tracks(&self) -> Vec<String> {
        let scaled = self.plan.tracks.iter().filter(|track| track.copies != Copies::ONE);
        let sentence = |Track { file, log, copies, at_once, .. }: &Track| {
            let how = match copies.count() {
                0 | 1 => "leaving some out".into(),
                count => format!("{count} copies shifted in time"),
            };
            let logged = log.most_at_once();
            printable(format!("{file} has {logged} at once, and is scaled to {at_once} by {how}"))
        };
        scaled.map(sentence).collect()
    }

    /// The cells that spawns and teleports name, and those on which tracks put someone first.
    pub(crate) fn starts(&self) -> Vec<Pos> {
        let named = self.sites().filter_map(|(_, site)| match site {
            Site::Cell(at) => Some(at),
            Site::Random(_) => None,
        });
        let lives = self.plan.tracks.iter().flat_map(|track| track.log.waypoints());
        named.chain(lives.map(|life| life[0].point.cell())).collect()
    }

    /// Every goal that a behavior names, with a sample of where its entities are put.
    pub(crate) fn journeys(&self) -> Vec<Journey> {
        let plan = &self.plan;
        let spawned = plan.spawns.iter().map(|spawn| (spawn.group, spawn.traits.behavior));
        let set = plan.events.iter().filter_map(|event| match event.action {
            Action::Set(who, change) => Some((who, change.behavior)),
            _ => None,
        });
        let mut journeys = Vec::new();
        for (group, behavior) in spawned.chain(set) {
            let behavior = behavior.map(|id: BehaviorId| &plan.behaviors[id as usize]);
            let mut from = None;
            for (goal, within) in behavior.into_iter().flat_map(|behavior| behavior.goals()) {
                journeys.push(Journey {
                    name: plan.name(group).into(),
                    place: goal.origin.to_string(),
                    from: from.get_or_insert_with(|| self.sampled_starts(group)).clone(),
                    goal: goal.at,
                    within,
                });
            }
        }
        journeys
    }

    fn sites(&self) -> impl Iterator<Item = (GroupId, Site)> {
        let teleports = self.plan.events.iter().filter_map(|event| match event.action {
            Action::Teleport(who, site) => Some((who, site)),
            _ => None,
        });
        self.plan.spawns.iter().map(|spawn| (spawn.group, spawn.site)).chain(teleports)
    }

    fn sampled_starts(&self, group: GroupId) -> Vec<Pos> {
        let mut starts = Vec::new();
        for (_, site) in self.sites().filter(|&(who, _)| who == group) {
            match site {
                Site::Cell(at) => starts.push(at),
                Site::Random(region) => {
                    let ground = WalkableCells::new(&self.map, self.plan.regions[region as usize]);
                    starts.extend((0..SAMPLED_STARTS).filter_map(|part| {
                        ground
                            .draw(&self.map, |bound| bound * (2 * part + 1) / (2 * SAMPLED_STARTS))
                    }));
                }
            }
        }
        starts
    }
}
