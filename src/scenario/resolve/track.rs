//! `[[track]]`.

use std::path::Path;
use std::sync::Arc;

use super::resolver::{Resolver, Result};
use crate::Map;
use crate::input::Spanned;
use crate::scenario::file::{SettingKeys, TrackTable};
use crate::scenario::ids::GroupId;
use crate::scenario::plan::{Change, Track, Traits};
use crate::scenario::track::{Copies, Log};

/// The tables, and what gives a log for each, on the map with all the ground that events add.
pub(in crate::scenario) struct Tracks<'a> {
    pub tables: &'a [Spanned<TrackTable>],
    pub logs: &'a mut dyn FnMut(&Map) -> Result<Vec<Log>>,
}

impl Resolver<'_> {
    pub(super) fn track(&mut self, table: &TrackTable, group: GroupId, log: Log) -> Result<()> {
        let settings = table.settings(self.source, self.plan)?;
        let traits = Change { settings, ..Change::default() }.applied_to(Traits::DEFAULT);
        let at_once = log.most_at_once().into();
        let total = &mut self.plan.groups[group as usize].count;
        *total = total.saturating_add(at_once);
        let path = self.source.resolve(&table.file);
        let file = path.file_name().map_or(&*path, Path::new).display().to_string();
        let (origin, log) = (self.origin(&table.file.span), Arc::new(log));
        let copies = Copies::ONE;
        self.plan.tracks.push(Track { origin, file, group, traits, log, copies, at_once });
        Ok(())
    }
}
