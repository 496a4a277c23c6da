//! `[[event]]`, and the shots and broadcasts that it shares with behaviors.

use super::resolver::{Resolver, Result, span};
use crate::Channel;
use crate::import::find_channel;
use crate::input::{OptionalKey, Span, Spanned};
use crate::scenario::behavior::Announcement;
use crate::scenario::file::{BroadcastTable, EventTable, ShootTable};
use crate::scenario::ids::{GroupId, ShootId};
use crate::scenario::plan::{Action, Change, Event, Shoot};
use crate::scenario::timing::Timing;

const DEFAULT_SHOT_SPEED: u16 = 8;

impl Resolver<'_> {
    pub(super) fn event(&mut self, table: &Spanned<EventTable>) -> Result<()> {
        let actions = [
            ("teleport", span(&table.teleport)),
            ("despawn", span(&table.despawn)),
            ("set", span(&table.set)),
            ("pin", span(&table.pin)),
            ("open", span(&table.open)),
            ("close", span(&table.close)),
            ("shoot", span(&table.shoot)),
            ("broadcast", span(&table.broadcast)),
            ("terrain", span(&table.terrain)),
            ("link", span(&table.link)),
            ("ramp", span(&table.ramp)),
            ("portal", span(&table.portal)),
        ];
        self.exactly_one(&table.span, "an event has one action", &actions)?;
        let first = self.tick(&table.tick)?;
        let timing = match self.at_least_one(&table.every)? {
            Some(every) => {
                Timing { first, last: self.until(&table.until, first)?.unwrap_or(u64::MAX), every }
            }
            None => {
                self.forbid(&table.until, "`until` ends an event that repeats: add `every`")?;
                Timing::span(first, first)
            }
        };
        let event = Event { origin: self.origin(&table.span), timing, action: self.action(table)? };
        self.plan.events.push(event);
        Ok(())
    }

    fn action(&mut self, table: &EventTable) -> Result<Action> {
        Ok(if let Some(teleport) = &table.teleport {
            let (to, area, layer) = (&teleport.to, &teleport.area, &teleport.layer);
            if span(to).or(span(area)).or(span(layer)).is_none() {
                return Err(self.error(&teleport.span, "a teleport needs `to`, `area` or `layer`"));
            }
            let who = self.group(&teleport.who)?;
            Action::Teleport(who, self.site(&teleport.span, ("to", to), area, layer)?)
        } else if let Some(name) = &table.despawn {
            Action::Despawn(self.group(name)?)
        } else if let Some(set) = &table.set {
            let (who, change) = (self.group(&set.who)?, self.change(&set.value)?);
            if change == Change::default() {
                return Err(self
                    .error(&set.span, "this sets nothing")
                    .with_help("add `range`, `speed`, `behavior` or a policy"));
            }
            if let Some(cause) = change.unfit_for(self.plan, who) {
                return Err(self.error(&set.span, cause));
            }
            Action::Set(who, change)
        } else if let Some(pin) = &table.pin {
            let kind = pin.kind.0.map(|kind| kind.0);
            Action::Pin(self.group(&pin.watcher)?, self.group(&pin.target)?, kind)
        } else if let Some(shoot) = &table.shoot {
            Action::Shoot(self.who(&shoot.who, &shoot.span)?, self.shoot(shoot)?)
        } else if let Some(broadcast) = &table.broadcast {
            let who = self.who(&broadcast.who, &broadcast.span)?;
            Action::Broadcast(who, self.announcement(broadcast)?)
        } else if let Some(terrain) = &table.terrain {
            if table.every.is_none() {
                self.forbid(&terrain.spread, "`spread` grows with each repetition: add `every`")?;
            }
            Action::Paint(self.paint(terrain)?)
        } else {
            Action::Edit(self.edits(table)?)
        })
    }

    fn who(&self, name: &OptionalKey<String>, table: &Span) -> Result<GroupId> {
        self.optional_group(name)?.ok_or_else(|| self.error(table, "an event must say `who`"))
    }

    pub(super) fn shoot(&mut self, table: &Spanned<ShootTable>) -> Result<ShootId> {
        if table.target.is_none() && table.to.is_none() {
            let cause = "a shot needs `target` (a name) or `to` (a cell)";
            return Err(self.error(&table.span, cause));
        }
        let shoot = Shoot {
            target: self.optional_group(&table.target)?,
            to: table.to.as_ref().map(|to| self.position(to)).transpose()?,
            speed: self.at_least_one(&table.speed)?.unwrap_or(DEFAULT_SHOT_SPEED),
            despawn: table.despawn,
        };
        self.plan.shots.push(shoot);
        Ok(self.plan.shots.len() as ShootId - 1)
    }

    pub(super) fn announcement(&self, table: &BroadcastTable) -> Result<Announcement> {
        if table.radius.is_none() {
            self.forbid(&table.channel, "a broadcast on a channel needs a `radius`")?;
        }
        let channel = table.channel.as_ref().map_or(Ok(Channel::SOUND), |name| {
            find_channel(self.map, name).map_err(|error| error.at(self.source, name.span.clone()))
        })?;
        let reach = table.radius.map(|radius| (radius.0, channel));
        Ok(Announcement { message: table.message.clone(), reach })
    }
}
