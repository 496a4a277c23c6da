//! A scenario for a map that comes without one: wanderers, all over it.

use std::path::Path;

use super::checked::Scenario;
use super::region::Region;
use crate::import::{self, LoadedMap};
use crate::input::{InputError, Source};

const WANDERERS: u64 = 1000;
const TICKS: u64 = 200;
const TICK_RATE: f64 = 20.0;
/// In cells. Where the map has metres it is that many metres, within these bounds.
const RANGE: f64 = 16.0;
const MAX_RANGE: f64 = 64.0;
/// A run, in metres a second.
const PACE: f64 = 5.0;

impl Scenario {
    /// Reads a scenario, or fills a bare map with wanderers. Then the text says what it assumed.
    pub(crate) fn load_or_populate(path: &Path) -> Result<(Self, Option<String>), InputError> {
        let (loaded, source) = import::load_with_scenario(path)?;
        let (source, assumed) = match source {
            Some(source) => (source, None),
            None => wanderers(path, &loaded).map(|(source, assumed)| (source, Some(assumed)))?,
        };
        Ok((Self::over(source, &loaded)?, assumed))
    }
}

fn wanderers(
    path: &Path,
    LoadedMap { map, .. }: &LoadedMap,
) -> Result<(Source, String), InputError> {
    if !Region::whole(map).has_footing(map) {
        return Err(InputError::new("the map has no walkable cell").in_file(path.display()));
    }
    let rounded = |number: f64| (number * 1000.0).round() / 1000.0;
    let (range, speed, [far, fast]) = match map.world.map(|frame| frame.cell / frame.metre) {
        Some(cell) => {
            let range = (RANGE / cell).round().clamp(RANGE, MAX_RANGE);
            let speed = rounded((PACE / TICK_RATE / cell).clamp(0.001, 1.0));
            let (far, fast) = (rounded(range * cell), rounded(speed * cell * TICK_RATE));
            (range, speed, [format!(" ({far} m)"), format!(" ({fast} m/s)")])
        }
        None => (RANGE, 1.0, Default::default()),
    };
    let text = format!(
        "ticks = {TICKS}\ntick_rate = {TICK_RATE}\n\n[[spawn]]\nname = 'wanderer'\n\
         count = {WANDERERS}\nrange = {range}\nspeed = {speed}\nbehavior = 'wander'\n"
    );
    let assumed = format!(
        "note: {} is a bare map, so it is filled with wanderers on any walkable cell. Unless flags \
         say otherwise: {WANDERERS} of them, range={range}{far}, speed={speed}{fast}, and {TICKS} \
         ticks at {TICK_RATE} a second",
        path.display()
    );
    Ok((Source::of_file(path, &text), assumed))
}
