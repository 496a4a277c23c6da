//! Changing a scenario from outside its file: flags, sweeps and "what if".

use std::path::Path;
use std::sync::Arc;

use super::amendment::Amendment;
use super::checked::Scenario;
use super::file::{AdditionsFile, SettingTable};
use super::ids::GroupId;
use super::origin::file_name;
use super::plan::{Change, MAX_LIVING, Spawn, Traits};
use super::resolve::{Resolver, Tracks, check_population};
use super::scale::{copy_tracks, recount, scale};
use crate::CrossLayer;
use crate::import::legend_cell;
use crate::input::{FileReader, InputError, MAX_SCENARIO_BYTES, Source, Spanned, Whole};

impl Scenario {
    /// The same scenario with another seed. A generated map keeps its own.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The same scenario with another last tick. One past the file's gives the run that the file
    /// would with that `ticks`. [`Scenario::notes`] says what an earlier one cuts off.
    ///
    /// A scenario from a recording or from [`Scenario::with_events_from`] keeps the ticks that it
    /// had. Arrivals go on after them, a ramp at its last rate.
    #[must_use]
    pub fn with_ticks(mut self, ticks: u64) -> Self {
        let after = std::mem::replace(&mut self.ticks, ticks);
        if self.has_run {
            self.prolong_arrivals(after, ticks);
        } else if after.max(ticks) > self.written.ticks {
            self.end_arrivals_at(ticks.max(self.written.ticks));
        }
        self
    }

    /// The scenario of a run that had this last tick. No arrival changes.
    pub(super) fn ending_at(self, ticks: u64) -> Self {
        Self { ticks, has_run: true, ..self }
    }

    fn end_arrivals_at(&mut self, ticks: u64) {
        if !self.plan.spawns.iter().any(|spawn| spawn.arrival_keys.last.is_none()) {
            return;
        }
        let plan = Arc::make_mut(&mut self.plan);
        for spawn in &mut plan.spawns {
            spawn.arrivals = spawn.arrival_keys.arrivals(ticks);
        }
        // Tracks keep the copies that they were given.
        let tracks = plan.tracks.clone();
        plan.tracks.iter_mut().for_each(|track| track.at_once = track.log.most_at_once().into());
        for amendment in &self.amendments {
            if let Amendment::Entities { total, groups, .. } = amendment {
                scale(plan, *total, groups);
            }
        }
        plan.tracks = tracks;
        recount(plan);
        self.amendments.push(Amendment::Ticks { ticks });
    }

    fn prolong_arrivals(&mut self, after: u64, ticks: u64) {
        let goes_on = |spawn: &Spawn| {
            spawn.arrival_keys.is_endless() && ticks > after.max(spawn.arrivals.timing.last)
        };
        if self.plan.spawns.iter().any(goes_on) {
            let plan = Arc::make_mut(&mut self.plan);
            for spawn in plan.spawns.iter_mut().filter(|spawn| goes_on(spawn)) {
                spawn.arrivals = spawn.arrivals.prolonged(after, ticks);
            }
            recount(plan);
            self.amendments.push(Amendment::Prolong { after, ticks });
        }
    }

    /// The same scenario with one rule between layers on every channel.
    #[must_use]
    pub fn with_cross_layer(mut self, rule: CrossLayer) -> Self {
        let map = Arc::make_mut(&mut self.map);
        let channels: Vec<_> = map.channels().map(|(channel, _)| channel).collect();
        channels.into_iter().for_each(|channel| map.set_cross_layer(channel, rule));
        self
    }

    /// Makes the named groups, or all if none is named, spawn `total` entities between them. They
    /// keep their proportions and their timing, and each spawn keeps one entity if there are
    /// enough.
    ///
    /// A track's share is how many are alive on the busiest tick of the run. It gets there by
    /// copies of its log that are shifted in time.
    pub fn with_entities(mut self, total: u64, groups: &[&str]) -> Result<Self, InputError> {
        self.chosen(groups)?;
        let (plan, groups) = (Arc::make_mut(&mut self.plan), owned(groups));
        if !scale(plan, total, &groups) {
            return Err(InputError::new("there is nothing to scale: no entity is spawned"));
        }
        recount(plan);
        check_population(plan).map_err(|_| {
            let cause = format!("would pass the limit of {MAX_LIVING} living entities");
            InputError::new(format!("scaling to {total} entities {cause}"))
        })?;
        copy_tracks(plan, &groups, self.ticks)?;
        let ticks = (!plan.tracks.is_empty()).then_some(self.ticks);
        self.amendments.push(Amendment::Entities { total, groups, ticks });
        Ok(self)
    }

    /// Sets one key of `[[spawn]]` (`range`, `speed`, `behavior`, `sense_range` or a policy) for
    /// the named groups, or for all if none is named. `value` is written as in the file, but a
    /// word needs no quotes.
    ///
    /// With no group named, `range` leaves alone those that watch nothing.
    pub fn with_setting(
        mut self,
        key: &str,
        value: &str,
        groups: &[&str],
    ) -> Result<Self, InputError> {
        let chosen = self.chosen(groups)?;
        let change = self.read_setting(key, value)?;
        let only_watchers = groups.is_empty() && change.settings.range.is_some();
        let plan = Arc::make_mut(&mut self.plan);
        let refusals = (0..).zip(&chosen).filter(|(_, is_chosen)| **is_chosen);
        let refusals = refusals.map(|(group, _)| change.unfit_for(plan, group));
        if let Some(cause) = refusals.collect::<Option<Vec<_>>>().and_then(|mut all| all.pop()) {
            return Err(InputError::new(cause));
        }
        let apply = |change: Change, group: GroupId, traits: &mut Traits| {
            if chosen[group as usize] && !(only_watchers && traits.settings.range() == 0) {
                *traits = change.applied_to(*traits);
            }
        };
        plan.spawns.iter_mut().for_each(|spawn| apply(change, spawn.group, &mut spawn.traits));
        let settings = Change { settings: change.settings, ..Change::default() };
        plan.tracks.iter_mut().for_each(|track| apply(settings, track.group, &mut track.traits));
        let (key, value) = (key.into(), value.into());
        self.amendments.push(Amendment::Setting { key, value, groups: owned(groups) });
        Ok(self)
    }

    /// Names that are new are added to the plan.
    pub(super) fn read_setting(&mut self, key: &str, value: &str) -> Result<Change, InputError> {
        let source = setting_source(&[key], value);
        let table: SettingTable = source.parse()?;
        self.resolve(&source, 0, |mut resolver| resolver.change(&table))
    }

    /// Adds the `[[event]]`, `[[spawn]]` and `[[expect]]` tables of a file, to try "what if" on a
    /// run that has reached tick `after`. All must be later than that tick, and on a shared tick
    /// they follow the scenario's own. The file may set `ticks` too.
    pub fn with_events_from(self, path: impl AsRef<Path>, after: u64) -> Result<Self, InputError> {
        let (files, end) = (FileReader::default(), self.ticks);
        let source = files.text(path.as_ref(), MAX_SCENARIO_BYTES)?;
        let mut scenario = self.ending_at(end).with_additions(&source, after)?;
        scenario.files_read.extend(files.paths());
        scenario.prolong_arrivals(end, scenario.ticks);
        Ok(scenario)
    }

    fn with_additions(mut self, source: &Source, after: u64) -> Result<Self, InputError> {
        let file: AdditionsFile = source.parse()?;
        let tables = file.spawn.len() + file.event.len() + file.expect.len();
        if tables == 0 && file.ticks.is_none() {
            return Err(source
                .error(0..0, "this file adds nothing to the run")
                .with_help("write an [[event]], a [[spawn]] or an [[expect]] table in it"));
        }
        let (name, text) = (file_name(source).into(), source.text().into());
        self.amendments.push(Amendment::Additions { file: name, text, after, ticks: self.ticks });
        if let Some(Spanned { value: Whole(ticks), span }) = file.ticks {
            if ticks <= after {
                return Err(source.error(span, format!("tick {ticks} has already run")));
            }
            self.ticks = ticks;
        }
        let first = after.saturating_add(1);
        self.resolve(source, first, |resolver| {
            let no_tracks = Tracks { tables: &[], logs: &mut |_| Ok(Vec::new()) };
            resolver.add(&file.spawn, no_tracks, &file.event, &file.expect)
        })?;
        self.check_painted_floors().map(|()| self)
    }

    pub(super) fn amended(mut self, amendment: &Amendment) -> Result<Self, InputError> {
        fn borrowed(names: &[String]) -> Vec<&str> {
            names.iter().map(String::as_str).collect()
        }
        match amendment {
            Amendment::Entities { total, groups, ticks } => {
                let own = self.ticks;
                self.ticks = ticks.unwrap_or(own);
                Ok(Self { ticks: own, ..self.with_entities(*total, &borrowed(groups))? })
            }
            Amendment::Setting { key, value, groups } => {
                self.with_setting(key, value, &borrowed(groups))
            }
            Amendment::Additions { file, text, after, ticks } => {
                self.ending_at(*ticks).with_additions(&Source::new(file, text), *after)
            }
            &Amendment::Ticks { ticks } => {
                self.end_arrivals_at(ticks.max(self.written.ticks));
                Ok(self)
            }
            &Amendment::Prolong { after, ticks } => {
                self.prolong_arrivals(after, ticks);
                Ok(self)
            }
        }
    }

    fn resolve<T>(&mut self, source: &Source, first: u64, work: impl FnOnce(Resolver) -> T) -> T {
        let (written, map) = (&*self.written, &*self.map);
        let legend =
            |symbol: &Spanned<String>| legend_cell(source, &written.map_table, map, symbol);
        let ticks = first..=self.ticks.max(written.ticks);
        let plan = Arc::make_mut(&mut self.plan);
        work(Resolver::new(source, (map, &written.places, &legend), ticks, plan))
    }

    /// For each group, whether it is named. No names choose all.
    pub(crate) fn chosen(&self, names: &[&str]) -> Result<Vec<bool>, InputError> {
        let mut chosen = vec![names.is_empty(); self.groups().len()];
        for &name in names {
            let group: GroupId = self.plan.group(name).ok_or_else(|| {
                InputError::new(format!("no spawn is named `{name}`"))
                    .suggesting(name, self.groups().iter().map(|group| group.name()))
            })?;
            chosen[group as usize] = true;
        }
        Ok(chosen)
    }
}

/// A line of TOML that sets the key at `path`. A word needs no quotes.
pub(super) fn setting_source(path: &[&str], value: &str) -> Source {
    let quoted = |text: &str| toml::Value::from(text).to_string();
    let is_bare = |key: &str| key.chars().all(|it| it.is_ascii_alphabetic() || it == '_');
    let keys = path.iter().map(|&key| if is_bare(key) { key.into() } else { quoted(key) });
    let value = if value.parse::<toml::Value>().is_err() { quoted(value) } else { value.into() };
    Source::new("setting", &format!("{} = {value}", Vec::from_iter(keys).join(".")))
}

fn owned(names: &[&str]) -> Vec<String> {
    names.iter().map(|&name| name.into()).collect()
}
