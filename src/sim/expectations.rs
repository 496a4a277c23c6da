//! Checking expectations, and explaining those that fail.

use std::ops::RangeInclusive;

use rustc_hash::FxHashSet;

use super::entity::Body;
use super::population::Population;
use super::state::Simulation;
use crate::Reason;
use crate::record::Failure;
use crate::scenario::{Check, Condition, Counted, GroupId, Plan, Region, ShotEnding, Timing};

/// The error says what is so instead.
type Finding = Result<(), String>;

impl Simulation {
    pub(super) fn check(&mut self, plan: &Plan, tick: u64) {
        while let Some((_, index)) = self.expectations.pop(tick) {
            if self.progress[index].settled {
                continue;
            }
            let expectation = &plan.expectations[index];
            let (timing, judge) = (expectation.timing, Judge { plan, people: &self.people });
            let is_last = tick == timing.last;
            let finding = match &expectation.check {
                Check::Always(condition) => {
                    Some(judge.holds(condition)).filter(|finding| is_last || finding.is_err())
                }
                Check::Once(condition) => {
                    let finding = Some(judge.holds(condition));
                    let never = |why| format!("never so {}; at the end, {why}", when(timing));
                    let finding = finding.filter(|finding| is_last || finding.is_ok());
                    finding.map(|finding| finding.map_err(never))
                }
                Check::Total(counted, bounds) => {
                    self.progress[index].total += self.count(counted);
                    let total = self.progress[index].total;
                    is_last.then(|| judge.total(counted, total, bounds, timing))
                }
            };
            self.progress[index].settled = finding.is_some();
            match finding {
                Some(Ok(())) => self.tally.passed += 1,
                Some(Err(message)) => {
                    self.tally.failed += 1;
                    self.failures.push(Failure { place: expectation.origin.to_string(), message });
                }
                None => {}
            }
        }
    }

    /// How often it happened on this tick.
    fn count(&self, counted: &Counted) -> u64 {
        fn fits<T: PartialEq>(wanted: Option<T>, found: Option<T>) -> bool {
            wanted.is_none() || wanted == found
        }
        let shots = self.shots.iter().zip(&self.sides);
        let count = match *counted {
            Counted::Hits { by, on } => (self.sides.iter())
                .filter(|sides| {
                    sides.on.is_some() && fits(by, Some(sides.by)) && fits(on, sides.on)
                })
                .count(),
            Counted::Shots { by, ending, at } => shots
                .filter(|(shot, sides)| fits(by, Some(sides.by)) && fits(at, Some(shot.at)))
                .filter_map(|(shot, _)| ShotEnding::of(shot.outcome))
                .filter(|&found| fits(ending, Some(found)))
                .count(),
            Counted::Deliveries { from, to, ref message } => (self.broadcasts.iter())
                .filter(|sent| fits(message.as_ref(), Some(&sent.message)))
                .filter(|sent| fits(from, self.people.group(sent.sender)))
                .flat_map(|sent| &sent.recipients)
                .filter(|&&id| fits(to, self.people.group(id)))
                .count(),
        };
        count as u64
    }
}

struct Judge<'a> {
    plan: &'a Plan,
    people: &'a Population,
}

impl Judge<'_> {
    fn holds(&self, condition: &Condition) -> Finding {
        match *condition {
            Condition::Sees(watchers, targets) => self.sight(watchers, targets, true),
            Condition::NotSees(watchers, targets) => self.sight(watchers, targets, false),
            Condition::At(who, at) => match self.living(who)?.iter().find(|body| body.at != at) {
                Some(body) => {
                    Err(format!("{} is at {}, not at {at}", self.label(who, body), body.at))
                }
                None => Ok(()),
            },
            Condition::Count { who, region, seen_by, ref bounds } => {
                self.census(who, region, seen_by, bounds)
            }
        }
    }

    fn sight(&self, watchers: GroupId, targets: GroupId, wanted: bool) -> Finding {
        let (interest, others) = (&self.people.interest, self.living(targets)?);
        if watchers == targets && others.len() == 1 {
            return Err(format!(
                "only one `{}` is alive: there is no pair",
                self.plan.name(targets)
            ));
        }
        for watcher in self.living(watchers)? {
            // Counting the set first keeps two large groups from costing their product.
            let seen = self.seen(&watcher, targets).count();
            if seen == if wanted { others.len() - usize::from(watchers == targets) } else { 0 } {
                continue;
            }
            let sees = |other: &Body| {
                interest.view(watcher.handle).is_some_and(|view| view.contains(other.handle))
            };
            let mut others = others.iter().filter(|other| other.id != watcher.id);
            if let Some(other) = others.find(|other| sees(other) != wanted) {
                let verb = if wanted { "does not see" } else { "sees" };
                let why = match interest.why(watcher.handle, other.handle) {
                    Ok(Reason::Blocked { at, what, .. }) => format!("{what} at {at}"),
                    Ok(reason) => reason.to_string(),
                    Err(error) => error.to_string(),
                };
                let (watcher, other) = (self.label(watchers, &watcher), self.label(targets, other));
                return Err(format!("{watcher} {verb} {other}: {why}"));
            }
        }
        Ok(())
    }

    /// The handle indices of the members of `group` in a watcher's set.
    fn seen(&self, watcher: &Body, group: GroupId) -> impl Iterator<Item = usize> {
        let view = self.people.interest.view(watcher.handle);
        let set = view.into_iter().flat_map(|view| view.sees().handles());
        set.map(|seen| seen.index()).filter(move |&seen| self.people.members[seen].group == group)
    }

    fn census(
        &self,
        who: GroupId,
        region: Option<Region>,
        seen_by: Option<GroupId>,
        bounds: &RangeInclusive<u64>,
    ) -> Finding {
        [Some(who), seen_by].into_iter().flatten().try_for_each(|group| self.begun(group))?;
        let mut bodies = self.people.bodies(who);
        let mut what = format!("living `{}`", self.plan.name(who));
        if let Some(region) = region {
            bodies.retain(|body| region.contains(body.at));
            what += &format!(" in {region}");
        }
        if let Some(group) = seen_by {
            let watchers = self.people.bodies(group);
            let seen: FxHashSet<usize> =
                watchers.iter().flat_map(|watcher| self.seen(watcher, who)).collect();
            bodies.retain(|body| seen.contains(&body.handle.index()));
            what += &format!(" seen by `{}`", self.plan.name(group));
        }
        bounded(&what, bodies.len() as u64, bounds)
    }

    fn total(
        &self,
        counted: &Counted,
        total: u64,
        bounds: &RangeInclusive<u64>,
        timing: Timing,
    ) -> Finding {
        let (mut what, groups) = match counted {
            Counted::Hits { by, on } => ("hits".to_owned(), [("by", *by), ("on", *on)]),
            Counted::Shots { by, ending, at } => {
                let ending = match ending {
                    Some(ShotEnding::Hit) => "that hit",
                    Some(ShotEnding::Miss) => "that missed",
                    Some(ShotEnding::Blocked) => "that were blocked",
                    None => "that ended",
                };
                let at = at.map_or(String::new(), |at| format!(" at {at}"));
                (format!("shots {ending}{at}"), [("from", *by), ("", None)])
            }
            Counted::Deliveries { from, to, message } => {
                let message =
                    message.as_ref().map_or(String::new(), |text| format!(" of `{text}`"));
                (format!("deliveries{message}"), [("from", *from), ("to", *to)])
            }
        };
        for (word, group) in groups.into_iter().filter_map(|(word, group)| Some((word, group?))) {
            self.begun(group)?;
            what += &format!(" {word} `{}`", self.plan.name(group));
        }
        if !self.people.groups.iter().any(|members| members.begun) {
            return Err("no entity has been spawned yet".into());
        }
        bounded(&format!("{what} {}", when(timing)), total, bounds)
    }

    fn living(&self, group: GroupId) -> Result<Vec<Body>, String> {
        let bodies = Some(self.people.bodies(group)).filter(|bodies| !bodies.is_empty());
        bodies.ok_or_else(|| format!("no `{}` is alive", self.plan.name(group)))
    }

    /// A count of 0 says nothing about a group that has not appeared.
    fn begun(&self, group: GroupId) -> Finding {
        if self.people.groups[group as usize].begun {
            return Ok(());
        }
        Err(format!("no `{}` has been spawned yet", self.plan.name(group)))
    }

    fn label(&self, group: GroupId, body: &Body) -> String {
        let name = self.plan.name(group);
        match self.people.groups[group as usize].living {
            1 => name.into(),
            _ => format!("{name} (id {})", body.id),
        }
    }
}

fn bounded(what: &str, found: u64, bounds: &RangeInclusive<u64>) -> Finding {
    let expected = match (*bounds.start(), *bounds.end()) {
        _ if bounds.contains(&found) => return Ok(()),
        (least, most) if least == most => least.to_string(),
        (least, u64::MAX) => format!("at least {least}"),
        (0, most) => format!("at most {most}"),
        (least, most) => format!("{least} to {most}"),
    };
    Err(format!("the number of {what} is {found}, not {expected}"))
}

fn when(Timing { first, last, .. }: Timing) -> String {
    if first == last { format!("on tick {first}") } else { format!("on ticks {first} to {last}") }
}
