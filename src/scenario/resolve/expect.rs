//! `[[expect]]`.

use std::ops::RangeInclusive;

use super::resolver::{Resolver, Result, span};
use crate::input::{OptionalKey, Span, Spanned};
use crate::scenario::behavior::Behavior;
use crate::scenario::file::ExpectTable;
use crate::scenario::ids::GroupId;
use crate::scenario::plan::{Action, Check, Condition, Counted, Expectation};
use crate::scenario::timing::Timing;

impl Resolver<'_> {
    pub(super) fn expectation(&mut self, table: &Spanned<ExpectTable>) -> Result<()> {
        let checks = [
            ("sees", span(&table.sees)),
            ("not_sees", span(&table.not_sees)),
            ("at", span(&table.at)),
            ("count", span(&table.count)),
            ("hits", span(&table.hits)),
            ("shots", span(&table.shots)),
            ("deliveries", span(&table.deliveries)),
        ];
        self.exactly_one(&table.span, "an expectation has one check", &checks)?;
        let first = self.tick(&table.tick)?;
        let timing = Timing::span(first, self.until(&table.until, first)?.unwrap_or(first));
        let once = table.once.as_ref().is_some_and(|once| once.value);
        let check = match self.condition(table)? {
            Some(condition) if once => Check::Once(condition),
            Some(condition) => Check::Always(condition),
            None => self.total(table)?,
        };
        let place = checks.iter().find_map(|&(_, given)| given).unwrap_or(&table.span);
        let origin = self.origin(place);
        self.plan.expectations.push(Expectation { origin, timing, check });
        Ok(())
    }

    fn condition(&self, table: &ExpectTable) -> Result<Option<Condition>> {
        Ok(Some(if let Some(names) = &table.sees {
            let (watcher, target) = self.pair(names)?;
            Condition::Sees(watcher, target)
        } else if let Some(names) = &table.not_sees {
            let (watcher, target) = self.pair(names)?;
            Condition::NotSees(watcher, target)
        } else if let Some(at) = &table.at {
            Condition::At(self.group(&at.who)?, self.position(&at.pos)?)
        } else if let Some(count) = &table.count {
            let narrowed = count.area.is_some() || count.layer.is_some();
            Condition::Count {
                who: self.group(&count.who)?,
                region: narrowed.then(|| self.region(&count.area, &count.layer)).transpose()?,
                seen_by: self.optional_group(&count.seen_by)?,
                bounds: self.bounds(count.bounds(), &count.span)?,
            }
        } else {
            return Ok(None);
        }))
    }

    fn total(&self, table: &Spanned<ExpectTable>) -> Result<Check> {
        self.forbid(&table.once, "this is summed over the span, so `once` has no meaning")?;
        let (counted, bounds) = if let Some(hits) = &table.hits {
            let (by, on) = (self.optional_group(&hits.by)?, self.optional_group(&hits.on)?);
            (Counted::Hits { by, on }, self.bounds(hits.bounds(), &hits.span)?)
        } else if let Some(shots) = &table.shots {
            let counted = Counted::Shots {
                by: self.optional_group(&shots.by)?,
                ending: shots.outcome.map(|outcome| outcome.0),
                at: shots.at.as_ref().map(|at| self.position(at)).transpose()?,
            };
            (counted, self.bounds(shots.bounds(), &shots.span)?)
        } else if let Some(deliveries) = &table.deliveries {
            let counted = Counted::Deliveries {
                from: self.optional_group(&deliveries.from)?,
                to: self.optional_group(&deliveries.to)?,
                message: self.message(&deliveries.message)?,
            };
            (counted, self.bounds(deliveries.bounds(), &deliveries.span)?)
        } else {
            return Err(self.error(&table.span, "an expectation has one check"));
        };
        Ok(Check::Total(counted, bounds))
    }

    /// Refuses a message that nobody sends, since a misspelt one would pass `is = 0`.
    fn message(&self, written: &OptionalKey<String>) -> Result<Option<String>> {
        let Some(written) = written else { return Ok(None) };
        let by_events = self.plan.events.iter().filter_map(|event| match &event.action {
            Action::Broadcast(_, announcement) => Some(&announcement.message),
            _ => None,
        });
        let parts = self.plan.behaviors.iter().flat_map(Behavior::parts);
        let may_say_anything = parts.clone().any(|part| matches!(part, Behavior::Custom(_)));
        let sent = by_events.chain(parts.filter_map(|part| match part {
            Behavior::Broadcast(announcement) => Some(&announcement.message),
            _ => None,
        }));
        if may_say_anything || sent.clone().any(|message| *message == written.value) {
            return Ok(Some(written.value.clone()));
        }
        Err(self
            .error(&written.span, format!("no broadcast has the message `{}`", written.value))
            .suggesting(written, sent))
    }

    fn pair(&self, names: &Spanned<Vec<Spanned<String>>>) -> Result<(GroupId, GroupId)> {
        match &names.value[..] {
            [watcher, target] => Ok((self.group(watcher)?, self.group(target)?)),
            _ => Err(self.error(&names.span, r#"this takes two names: ["watcher", "target"]"#)),
        }
    }

    fn bounds(&self, given: [Option<u64>; 3], place: &Span) -> Result<RangeInclusive<u64>> {
        match given {
            [None, None, None] => Ok(1..=u64::MAX),
            [None, Some(0), None] => Err(self
                .error(place, "`min = 0` alone cannot fail")
                .with_help("to expect none, write `is = 0`")),
            [Some(exactly), None, None] => Ok(exactly..=exactly),
            [Some(_), ..] => Err(self.error(place, "give `is`, or `min` and `max`, not both")),
            [None, Some(min), Some(max)] if min > max => {
                Err(self.error(place, format!("`min = {min}` is more than `max = {max}`")))
            }
            [None, min, max] => Ok(min.unwrap_or(0)..=max.unwrap_or(u64::MAX)),
        }
    }
}
