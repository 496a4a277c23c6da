//! From the tables as they are written to a plan, refusing whatever makes no sense.

mod behavior;
mod event;
mod expect;
mod resolver;
mod spawn;
mod terrain;
mod track;

pub(super) use resolver::Resolver;
use resolver::Result;
pub(super) use spawn::check_population;
pub(super) use track::Tracks;

use super::file::{EventTable, ExpectTable, SpawnTable};
use super::ids::GroupId;
use crate::input::Spanned;

impl Resolver<'_> {
    pub(super) fn add(
        mut self,
        spawns: &[Spanned<SpawnTable>],
        tracks: Tracks,
        events: &[Spanned<EventTable>],
        expectations: &[Spanned<ExpectTable>],
    ) -> Result<()> {
        // Names and terrain come first, since any table may refer to a later one.
        let names = spawns.iter().map(|table| (&table.name, &table.client));
        let names = names.chain(tracks.tables.iter().map(|table| (&table.name, &table.client)));
        let groups: Vec<GroupId> =
            names.map(|(name, client)| self.declare(name, client)).collect::<Result<_>>()?;
        self.foresee_terrain(events)?;
        spawns.iter().zip(&groups).try_for_each(|(table, &group)| self.spawn(table, group))?;
        let logs = tracks.tables.iter().zip((tracks.logs)(&self.future_map)?);
        for ((table, log), &group) in logs.zip(&groups[spawns.len()..]) {
            self.track(table, group, log)?;
        }
        events.iter().try_for_each(|table| self.event(table))?;
        expectations.iter().try_for_each(|table| self.expectation(table))?;
        check_population(self.plan)
    }
}
