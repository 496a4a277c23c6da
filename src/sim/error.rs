//! Why a simulation cannot start or go on.

use super::version::BEHAVIOR_VERSION;
use crate::InterestError;
use crate::scenario::MAX_LIVING;

/// Why a simulation cannot start or go on. A `place` is `file:line` in the scenario.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum SimError {
    #[error(
        "{place}: the custom behavior `{name}` is not registered: only a program that adds it \
         with `Builder::behavior` can run this scenario"
    )]
    UnknownBehavior { name: String, place: String },
    #[error("{place}: `with` does not suit the custom behavior `{name}`: {cause}")]
    BehaviorOptions { name: String, place: String, cause: String },
    #[error("the state of the custom behavior `{name}` cannot be saved or restored: {cause}")]
    BehaviorState { name: String, cause: String },
    #[error(
        "the state was saved by version {found} of the behaviors, and this is version \
         {BEHAVIOR_VERSION}"
    )]
    BehaviorVersion { found: u32 },
    #[error("the saved state cannot be used: {0}")]
    BadSnapshot(&'static str),
    #[error("{place}: on tick {tick} there is no free walkable cell for `{name}`")]
    NoRoom { name: String, place: String, tick: u64 },
    #[error("{place}: tick {tick} would pass the limit of {MAX_LIVING} living entities")]
    TooManyEntities { place: String, tick: u64 },
    #[error(
        "tick {tick} would pass the limit of {limit} pairs in one tick; to raise it, set `pairs` \
         under [limits] in the scenario"
    )]
    TooManyPairs { limit: u64, tick: u64 },
    #[error("tick {tick} would pass the limit of {limit} {what}")]
    TooMuch { what: &'static str, limit: u64, tick: u64 },
    #[error(transparent)]
    Interest(#[from] InterestError),
    #[error("an earlier tick failed half way, so the simulation cannot go on")]
    Stopped,
}
