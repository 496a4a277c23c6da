//! What load tests need for changes that are no part of a run: a scenario that stands for a
//! recording, the settings to lay over that, and another protocol.

use std::sync::Arc;

use super::amend::setting_source;
use super::checked::{Logs, Scenario};
use super::plan::Group;
use super::traffic::Traffic;
use crate::Map;
use crate::import::Places;
use crate::input::{InputError, Source};
use crate::interest::settings::SettingsChange;

impl Scenario {
    /// Stands for a server's recording: it has the map and the groups, and spawns nobody.
    pub(crate) fn stand_in(
        map: Map,
        tick_rate: f64,
        groups: impl Iterator<Item = String>,
    ) -> Result<Self, InputError> {
        let source = Source::new("the recording", &format!("ticks = 0\ntick_rate = {tick_rate:?}"));
        let file = source.parse()?;
        let mut scenario = Self::from_file(
            source,
            file,
            map,
            Places::default(),
            Vec::new(),
            Logs::Stored(Vec::new()),
        )?;
        let groups = groups.map(|name| Group { name, client: None, count: 0 });
        Arc::make_mut(&mut scenario.plan).groups.extend(groups);
        Ok(scenario)
    }

    /// As [`Scenario::with_setting`] would change entities whose moves are given.
    pub(crate) fn settings_change(
        &mut self,
        key: &str,
        value: &str,
    ) -> Result<SettingsChange, InputError> {
        let change = self.read_setting(key, value)?;
        if change.speed.is_some() || change.behavior.is_some() || change.sense_range.is_some() {
            let cause = format!("`{key}` cannot change a recording, whose moves are given");
            return Err(InputError::new(cause).with_help("set `range`, a policy or `traffic.KEY`"));
        }
        Ok(change.settings)
    }

    /// `traffic` with one key of `[traffic]` set. `key` may be `groups.NAME.KEY`.
    pub(crate) fn traffic_with(
        &self,
        traffic: Traffic,
        key: &str,
        value: &str,
    ) -> Result<Traffic, InputError> {
        let source = match key.strip_prefix("groups.").and_then(|rest| rest.rsplit_once('.')) {
            Some((group, key)) => setting_source(&["groups", group, key], value),
            None => setting_source(&[key], value),
        };
        traffic.changed(&source.parse()?, &source, &self.plan, self.tick_rate())
    }
}
