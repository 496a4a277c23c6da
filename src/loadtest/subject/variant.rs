//! A scenario or a recording, and the changes that flags make to it.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use anyhow::{Context, ensure};
use indexmap::IndexMap;

use super::recording::Recording;
use crate::input::{InputError, choose, same_name};
use crate::interest::settings::SettingsChange;
use crate::loadtest::fingerprint::fingerprint;
use crate::scenario::{Scenario, Traffic};
use crate::{CrossLayer, Settings};

/// `KEY=VALUE`, `GROUP.KEY=VALUE` or `traffic.KEY=VALUE`.
#[derive(Clone, Debug)]
pub(crate) struct Override {
    pub key: String,
    pub value: String,
}

impl FromStr for Override {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.split_once('=').map(|(key, value)| (key.trim(), value.trim())) {
            Some((key, value)) if !key.is_empty() && !value.is_empty() => {
                Ok(Self { key: key.into(), value: value.into() })
            }
            _ => {
                Err("write KEY=VALUE or GROUP.KEY=VALUE, such as range=24 or player.cap=50".into())
            }
        }
    }
}

impl fmt::Display for Override {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.key, self.value)
    }
}

/// The changes that one test makes to its subject.
#[derive(Clone, Debug, Default)]
pub(crate) struct Variant {
    pub seed: Option<u64>,
    /// The total of the scaled groups.
    pub population: Option<u64>,
    pub settings: Vec<Override>,
}

/// A change to the settings in a recording. It holds on every tick.
#[derive(Clone)]
pub(super) struct WhatIf {
    /// `None` for all.
    groups: Option<Vec<bool>>,
    change: SettingsChange,
}

impl WhatIf {
    pub(super) fn applied_to(&self, group: usize, settings: Settings) -> Settings {
        let is_chosen = match &self.groups {
            Some(groups) => groups[group],
            None => self.change.range.is_none() || settings.range() > 0,
        };
        if is_chosen { self.change.applied_to(settings) } else { settings }
    }
}

#[derive(Clone)]
pub(crate) struct Subject {
    /// With a recording it is not run, but gives the map, the groups and the tables.
    pub scenario: Scenario,
    pub traffic: Traffic,
    /// By group.
    pub is_client: Vec<bool>,
    pub(super) recording: Option<Arc<Recording>>,
    pub(super) what_ifs: Vec<WhatIf>,
}

impl From<Scenario> for Subject {
    fn from(scenario: Scenario) -> Self {
        Self {
            traffic: scenario.traffic().clone(),
            is_client: scenario.groups().iter().map(|group| group.is_client()).collect(),
            scenario,
            recording: None,
            what_ifs: Vec::new(),
        }
    }
}

impl From<(Recording, Scenario)> for Subject {
    fn from((recording, scenario): (Recording, Scenario)) -> Self {
        Self { recording: Some(recording.into()), ..scenario.into() }
    }
}

impl Subject {
    /// The last tick. A recording's are counted from 0, as a scenario's are.
    pub(crate) fn ticks(&self) -> u64 {
        self.recording.as_ref().map_or(self.scenario.ticks(), |it| it.ticks.len() as u64 - 1)
    }

    /// The number that tick 0 has in the recording, if this is one.
    pub(crate) fn first_recorded_tick(&self) -> Option<u64> {
        self.recording.as_ref().map(|recording| recording.ticks[0].number)
    }

    /// How many each group has in all.
    pub(crate) fn groups(&self) -> IndexMap<String, u64> {
        let groups = self.scenario.groups().iter().enumerate().map(|(index, group)| {
            let count = self.recording.as_ref().map_or(group.count(), |it| it.counts[index]);
            (group.name().into(), count)
        });
        groups.collect()
    }

    pub(crate) fn warnings(&self) -> &[String] {
        self.recording.as_ref().map_or(&[], |recording| &recording.warnings)
    }

    pub(crate) fn fingerprint(&self) -> String {
        let run = self.recording.as_ref().map(|recording| format!("-{:016x}", recording.hash));
        fingerprint(&self.scenario) + &run.unwrap_or_default()
    }

    /// `scale` names the groups that the variant's population is of.
    pub(crate) fn varied(mut self, variant: &Variant, scale: &[&str]) -> anyhow::Result<Self> {
        if self.recording.is_some() {
            ensure!(
                variant.seed.is_none_or(|seed| seed == self.scenario.seed()),
                "--seed cannot change a recording"
            );
            ensure!(
                variant.population.is_none(),
                "a recording's population is given, so --entities, --scale and --capacity cannot \
                 change it\nhelp: they can scale a [[track]], which plays a log of positions"
            );
        }
        self.scenario = variant.seed.into_iter().fold(self.scenario, Scenario::with_seed);
        for setting in &variant.settings {
            self = self.with(setting).with_context(|| format!("--set {setting}"))?;
        }
        if let Some(total) = variant.population {
            self.scenario = self.scenario.with_entities(total, scale)?;
        }
        Ok(self)
    }

    fn with(mut self, Override { key, value }: &Override) -> Result<Self, InputError> {
        if ["cross_layer", "sight.cross_layer"].iter().any(|name| same_name(name, key)) {
            let rules = CrossLayer::ALL;
            let names = rules.map(|rule| rule.to_string());
            let choices: Vec<_> = names.iter().map(String::as_str).zip(rules).collect();
            let rule = choose("cross-layer rule", value, &choices).map_err(InputError::new)?;
            self.scenario = self.scenario.with_cross_layer(rule).with_floors_checked()?;
            return Ok(self);
        }
        let (group, own_key) = key.rsplit_once('.').map_or((None, &**key), |it| (Some(it.0), it.1));
        if let Some(key) = key.strip_prefix("traffic.") {
            match self.scenario.traffic_with(self.traffic.clone(), key, value) {
                // A group may be called `traffic` too, and no key is in both tables.
                Err(_) if group.is_some_and(|it| self.scenario.plan().group(it).is_some()) => {}
                traffic => return Ok(Self { traffic: traffic?, ..self }),
            }
        }
        let chosen = self.scenario.chosen(group.as_slice())?;
        if own_key == "client" {
            let is_client = choose("value", value, &[("true", true), ("false", false)]);
            let is_client = is_client.map_err(InputError::new)?;
            let groups = self.is_client.iter_mut().zip(chosen);
            groups.filter(|&(_, is_chosen)| is_chosen).for_each(|(it, _)| *it = is_client);
        } else if let Some(recording) = &self.recording {
            let change = self.scenario.settings_change(own_key, value)?;
            let change = if recording.is_of_a_server { for_a_server(change)? } else { change };
            self.what_ifs.push(WhatIf { groups: group.map(|_| chosen), change });
        } else {
            self.scenario = self.scenario.with_setting(own_key, value, group.as_slice())?;
        }
        Ok(self)
    }
}

/// Keeps the names in a setting from meaning the server's own numbers, which mostly are low.
fn for_a_server(change: SettingsChange) -> Result<SettingsChange, InputError> {
    let phases = change.phases.unwrap_or(0) | change.sees_phases.flatten().unwrap_or(0);
    if phases & !Settings::OFF.phases() != 0 {
        return Err(InputError::new("a server's recording has no name for any phase but `main`"));
    }
    let apart = |number: Option<u32>| number.map(|number| u32::MAX - number);
    Ok(SettingsChange { team: change.team.map(apart), party: change.party.map(apart), ..change })
}
