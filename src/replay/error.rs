//! Why a recording cannot be replayed, resumed or compared.

use std::ops::RangeInclusive;

use crate::input::InputError;
use crate::record::RecordError;
use crate::sim::{BEHAVIOR_VERSION, SimError};

/// Why a recording could not be made, verified, resumed or compared.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum ReplayError {
    #[error(transparent)]
    Record(#[from] RecordError),
    #[error(transparent)]
    Input(#[from] InputError),
    #[error(transparent)]
    Sim(#[from] SimError),
    #[error("{file} was recorded by a server and holds no scenario, so it cannot be simulated")]
    NoScenario { file: String },
    #[error(
        "{file} was made with version {version} of the behaviors and this layersim has version \
         {BEHAVIOR_VERSION}, so it can be replayed but not verified or resumed"
    )]
    BehaviorVersion { file: String, version: u32 },
    #[error("{file} has no tick {tick}: {}", extent(*.tick, .ticks.as_ref()))]
    NoSuchTick { file: String, tick: u64, ticks: Option<RangeInclusive<u64>> },
    #[error(
        "simulating {file} does not lead to its tick {tick}; `layersim replay --verify` names the \
         first difference"
    )]
    Diverged { file: String, tick: u64 },
    /// The recorded run was wrong in a way that this release corrects.
    #[error(
        "simulating {file} from its keyframe on tick {keyframe} does not lead to its tick {tick}: \
         {cause}"
    )]
    #[non_exhaustive]
    Corrected { file: String, tick: u64, keyframe: u64, cause: &'static str },
    #[error("{0}")]
    Request(String),
}

impl ReplayError {
    /// Whether the cause is a recording that was cut short or damaged.
    pub fn is_damage(&self) -> bool {
        matches!(self, Self::Record(error) if error.is_damage())
    }
}

fn extent(tick: u64, ticks: Option<&RangeInclusive<u64>>) -> String {
    match ticks {
        None => "it has no ticks".into(),
        Some(ticks) if ticks.contains(&tick) => "that one was not recorded".into(),
        Some(ticks) => format!("its ticks are {} to {}", ticks.start(), ticks.end()),
    }
}
