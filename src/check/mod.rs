//! Describes a map or a scenario, and finds its mistakes.

mod goals;
mod heights;
mod inspection;
mod mistakes;
mod parts;
mod stages;

use std::path::Path;

pub(crate) use inspection::{
    Finding, HeightSummary, Inspection, Layer, NamedPlace, ScenarioSummary, WorldSummary, counted,
};
use parts::Parts;
use stages::Stages;

use crate::import;
use crate::input::InputError;
use crate::scenario::{Group, Scenario};

pub(crate) fn check(path: &Path) -> Result<Inspection, InputError> {
    let (loaded, scenario) = import::load_with_scenario(path)?;
    let scenario = scenario.map(|source| Scenario::over(source, &loaded)).transpose()?;
    let parts = Parts::new(&loaded.map);
    let mut inspection = Inspection::new(&loaded, &parts);
    (inspection.heights, inspection.world) =
        (heights::summary(&loaded.map), heights::world(&loaded.map));
    inspection.warnings.extend(heights::buried(&loaded.map));
    let Some(scenario) = scenario else {
        inspection.warnings.extend(mistakes::find(&loaded, &parts, &[]));
        return Ok(inspection);
    };
    inspection.scenario = Some(ScenarioSummary {
        ticks: scenario.ticks(),
        entities: scenario.groups().iter().map(Group::count).fold(0, u64::saturating_add),
        groups: scenario.groups().len() as u64,
    });
    let Stages { first, opened } = Stages::of(&scenario)?;
    let [first, opened] = [&first, &opened].map(|map| map.as_ref().map(Parts::new));
    let mut starts = scenario.starts();
    if let Some(opened) = &opened {
        starts.extend(mistakes::reached_later(&parts, opened, &starts));
    }
    inspection.warnings.extend(mistakes::find(&loaded, &parts, &starts));
    let stages: Vec<_> = [first.as_ref().unwrap_or(&parts)].into_iter().chain(&opened).collect();
    inspection.warnings.extend(goals::find(&scenario, &stages));
    Ok(inspection)
}
