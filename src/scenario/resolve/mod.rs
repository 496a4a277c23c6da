//! From the tables as they are written to a plan, refusing whatever makes no sense.

mod behavior;
mod event;
mod expect;
mod resolver;
mod spawn;
mod terrain;

pub(super) use resolver::Resolver;
use resolver::Result;
pub(super) use spawn::check_population;

use super::file::{EventTable, ExpectTable, SpawnTable};
use super::ids::GroupId;
use crate::input::Spanned;

impl Resolver<'_> {
    pub(super) fn add(
        mut self,
        spawns: &[Spanned<SpawnTable>],
        events: &[Spanned<EventTable>],
        expectations: &[Spanned<ExpectTable>],
    ) -> Result<()> {
        // Names and terrain come first, since any table may refer to a later one.
        let groups: Vec<GroupId> =
            spawns.iter().map(|table| self.declare(table)).collect::<Result<_>>()?;
        self.foresee_terrain(events)?;
        spawns.iter().zip(groups).try_for_each(|(table, group)| self.spawn(table, group))?;
        events.iter().try_for_each(|table| self.event(table))?;
        expectations.iter().try_for_each(|table| self.expectation(table))?;
        check_population(self.plan)
    }
}
