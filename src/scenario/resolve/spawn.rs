//! `[[spawn]]`, and the traits that it shares with `set`.

use rustc_hash::FxHashMap;

use super::resolver::{Resolver, Result, span};
use crate::input::{OneOrTwo, OptionalKey, Spanned, Whole};
use crate::scenario::behavior::Behavior;
use crate::scenario::file::{SpawnTable, TraitTable};
use crate::scenario::ids::GroupId;
use crate::scenario::plan::{
    Action, Change, Group, MAX_LIVING, MAX_SPEED, Occupants, Paint, Plan, Spawn, Traits,
};
use crate::scenario::timing::{ArrivalKeys, Arrivals, MAX_ARRIVAL_TICKS};

const DEFAULT_NAME: &str = "entity";

impl Resolver<'_> {
    /// Finds or adds the group that a spawn or a track belongs to.
    pub(super) fn declare(
        &mut self,
        name: &OptionalKey<String>,
        client: &OptionalKey<bool>,
    ) -> Result<GroupId> {
        if let Some(name) = name.as_ref().filter(|name| name.value.is_empty()) {
            return Err(self.error(&name.span, "a name cannot be empty"));
        }
        let name = name.as_ref().map_or(DEFAULT_NAME, |name| &name.value);
        let groups = &mut self.plan.groups;
        let id = *self.groups.entry(name.into()).or_insert_with(|| {
            groups.push(Group { name: name.into(), client: None, count: 0 });
            groups.len() as GroupId - 1
        });
        if let Some(client) = client
            && groups[id as usize].client.replace(client.value) == Some(!client.value)
        {
            let cause = format!("an earlier spawn of `{name}` says `client = {}`", !client.value);
            return Err(self.error(&client.span, cause).with_help("give the two different names"));
        }
        Ok(id)
    }

    pub(super) fn spawn(&mut self, table: &Spanned<SpawnTable>, group: GroupId) -> Result<()> {
        let site = self.site(&table.span, ("at", &table.at), &table.area, &table.layer)?;
        let (arrival_keys, arrivals) = self.arrivals(table)?;
        let lifetime = table.lifetime.as_ref().map(|ticks| self.duration(ticks)).transpose()?;
        if lifetime.as_ref().is_some_and(|ticks| *ticks.start() == 0) {
            self.forbid(&table.lifetime, "a lifetime is at least 1 tick")?;
        }
        let traits = self.change(&table.value)?.applied_to(Traits::DEFAULT);
        if let Some(key) = table.traits().sense_range
            && traits.sense_range > 0
            && traits.settings.range() > 0
        {
            return Err(self
                .error(&key.span, "`sense_range` is for an entity that watches nothing")
                .with_help("add `range = 0`, or let its behavior use `range`"));
        }
        let total = &mut self.plan.groups[group as usize].count;
        *total = total.saturating_add(arrivals.count);
        let origin = self.origin(span(&table.count).unwrap_or(&table.span));
        self.plan.spawns.push(Spawn {
            origin,
            group,
            site,
            arrival_keys,
            arrivals,
            lifetime,
            traits,
        });
        Ok(())
    }

    fn arrivals(&self, table: &Spanned<SpawnTable>) -> Result<(ArrivalKeys, Arrivals)> {
        let unwritten = Spanned { value: Whole(0), span: table.span.clone() };
        let first = self.tick(table.tick.as_ref().unwrap_or(&unwritten))?;
        let until = self.until(&table.until, first)?;
        let count = table.count.as_ref().map(|count| count.value.0);
        let rates = table.rate.as_deref().map(|OneOrTwo(from, to)| (from.0, to.0));
        let keys =
            ArrivalKeys { first, last: until.or(rates.is_none().then_some(first)), count, rates };
        let last = keys.last.unwrap_or(*self.ticks.end());
        if last - first >= MAX_ARRIVAL_TICKS {
            let cause = format!("arrivals last at most {MAX_ARRIVAL_TICKS} ticks");
            return Err(self.error(&table.span, cause).with_help("give an earlier `until`"));
        }
        let arrivals = keys.arrivals(last);
        let Some(rate) = &table.rate else { return Ok((keys, arrivals)) };
        match count {
            None if arrivals.count == 0 => {
                Err(self.error(&rate.span, "nobody arrives at this rate"))
            }
            Some(count) if arrivals.count < count => Err(self.error(
                &rate.span,
                format!(
                    "at this rate only {} of the {count} arrive by tick {last}",
                    arrivals.count
                ),
            )),
            _ => Ok((keys, arrivals)),
        }
    }

    pub(in crate::scenario) fn change(&mut self, table: &impl TraitTable) -> Result<Change> {
        let keys = table.traits();
        if keys.speed.as_ref().is_some_and(|speed| speed.0 > MAX_SPEED) {
            self.forbid(keys.speed, format!("speed is at most {} steps a tick", MAX_SPEED / 1000))?;
        }
        Ok(Change {
            settings: table.settings(self.source, self.plan)?,
            speed: keys.speed.as_ref().map(|speed| speed.0),
            sense_range: keys.sense_range.as_ref().map(|range| range.0.unwrap_or_default().0),
            behavior: keys.behavior.as_ref().map(|value| self.add_behavior(value)).transpose()?,
        })
    }
}

/// Refuses a plan that is sure to pass the limit on living entities. One that only may is stopped
/// when it does.
pub(in crate::scenario) fn check_population(plan: &Plan) -> Result<()> {
    let removes = |part: &&Behavior| matches!(part, Behavior::Despawn | Behavior::Custom(_));
    let anyone_may_go = plan.shots.iter().any(|shoot| shoot.despawn)
        || plan.behaviors.iter().any(|behavior| behavior.parts().iter().any(removes))
        || plan.events.iter().any(|event| {
            matches!(
                event.action,
                Action::Despawn(_) | Action::Paint(Paint { occupants: Occupants::Despawn, .. })
            )
        });
    let (mut for_good, mut by_tick) = (0u64, FxHashMap::<u64, u64>::default());
    for Spawn { origin, arrivals, lifetime, .. } in &plan.spawns {
        if lifetime.is_none() && !anyone_may_go {
            for_good = for_good.saturating_add(arrivals.count);
        }
        let first = arrivals.timing.first;
        let at_once = by_tick.entry(first).or_default();
        *at_once = at_once.saturating_add(arrivals.on(first));
        let living = for_good.max(*at_once);
        if living > MAX_LIVING {
            let cause = format!("{living} living entities would pass the limit of {MAX_LIVING}");
            return Err(origin.error(cause));
        }
    }
    Ok(())
}
