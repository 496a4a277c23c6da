//! Goals that those who are sent there cannot reach.

use std::collections::BTreeMap;

use super::inspection::{Finding, counted, listed};
use super::parts::Parts;
use crate::input::printable;
use crate::map::Pos;
use crate::scenario::{Action, Scenario};

const ADVICE: &str = "no route leads there, even with every door and way that the events open";

/// One finding for each group. A route in any of `stages` will do.
pub(super) fn find(scenario: &Scenario, stages: &[&Parts<'_>]) -> Vec<Finding> {
    let sites = sites_of_groups(scenario);
    let mut failures = BTreeMap::<String, BTreeMap<Pos, String>>::new();
    for journey in scenario.journeys() {
        let stranded = stranded(&journey.from, journey.goal, journey.within.into(), stages);
        // Of several spawns and teleports, only one need be meant for this goal.
        let is_sure = sites.get(&*journey.name) == Some(&1) || stranded.len() == journey.from.len();
        if let Some(from) = stranded.first().filter(|_| is_sure) {
            let words = format!("{} from {from} ({})", journey.goal, journey.place);
            failures.entry(journey.name).or_default().entry(journey.goal).or_insert(words);
        }
    }
    let finding = |(name, goals): (String, BTreeMap<Pos, String>)| {
        let count = goals.len() as u64;
        let (what, list) = (counted(count, "goal"), listed(goals.values().cloned(), count));
        let message = printable(format_args!("`{name}` cannot reach {what}: {list}"));
        let positions = goals.into_keys().collect();
        Finding::new("unreachable-goal", message, positions).times(count).with_help(ADVICE)
    };
    failures.into_iter().map(finding).collect()
}

/// How many spawns and teleports each group has.
fn sites_of_groups(scenario: &Scenario) -> BTreeMap<&str, usize> {
    let plan = scenario.plan();
    let teleported = plan.events.iter().filter_map(|event| match event.action {
        Action::Teleport(group, _) => Some(group),
        _ => None,
    });
    let mut sites = BTreeMap::new();
    for group in plan.spawns.iter().map(|spawn| spawn.group).chain(teleported) {
        *sites.entry(plan.name(group)).or_default() += 1;
    }
    sites
}

/// The starts that have no route to the goal, or near enough to it.
fn stranded(starts: &[Pos], goal: Pos, within: u16, stages: &[&Parts<'_>]) -> Vec<Pos> {
    let around = move |centre: u16| centre.saturating_sub(within)..=centre + within;
    let ends = around(goal.y)
        .flat_map(move |y| around(goal.x).map(move |x| Pos::new(x, y, goal.layer)))
        .filter(move |at| at.distance_squared(goal) <= u64::from(within).pow(2));
    let mut stranded = starts.to_vec();
    for parts in stages {
        let leading_there = parts.backwards.reach(ends.clone().filter_map(|at| parts.of(at)));
        // Someone who starts in a locked door is in no part, and can step out of it.
        stranded.retain(|&from| parts.of(from).is_some_and(|part| !leading_there.contains(&part)));
    }
    stranded
}
