//! What can go wrong with a recording.

use std::fmt;
use std::io;

use super::fault::Fault;
use super::format::NEWEST_VERSION;
use crate::sight::RULES_VERSION;

/// Why a recording could not be written or read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum RecordError {
    #[error("cannot read {file}: {error}")]
    Read { file: String, error: io::Error },
    #[error("cannot write {file}: {error}")]
    Write { file: String, error: io::Error },
    #[error("{file} is not a layersim recording: {found}")]
    Foreign { file: String, found: &'static str },
    #[error(
        "{file} was written by a newer layersim: it has format version {version}, and this one \
         reads up to version {NEWEST_VERSION}"
    )]
    NewerFormat { file: String, version: u32 },
    #[error(
        "{file} was written by a newer layersim: its sets follow version {version} of the sight \
         rules, and this one knows up to version {RULES_VERSION}"
    )]
    NewerSightRules { file: String, version: u32 },
    /// The header holds the map, so no tick can be read without it.
    #[error("{file} is {fault} in its header, so every tick is lost")]
    HeaderLost { file: String, fault: &'static str },
    /// Some ticks cannot be read. The reader goes on after them when it is asked again.
    #[error(transparent)]
    Lost(Loss),
    #[error("tick {tick} cannot follow tick {last}: ticks are recorded in ascending order")]
    TickOrder { tick: u64, last: u64 },
    #[error("a tick is recorded right after its update, before any further change")]
    NotUpdated,
    #[error("{0}")]
    Setting(&'static str),
}

impl RecordError {
    /// Whether the file is a recording that was cut short or damaged.
    pub fn is_damage(&self) -> bool {
        matches!(self, Self::HeaderLost { .. } | Self::Lost(_))
    }
}

/// A place where a recording is cut short or damaged, and the ticks that this costs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Loss {
    pub(super) file: String,
    pub(super) offset: u64,
    pub(super) fault: Fault,
    pub(super) first: Option<u64>,
    pub(super) last: Option<u64>,
}

impl Loss {
    /// The first tick that is lost, or `None` if the damage costs none.
    pub fn first_tick(&self) -> Option<u64> {
        self.first
    }

    /// The last tick that is lost, or `None` if none is or the file does not say how long it was.
    pub fn last_tick(&self) -> Option<u64> {
        self.last
    }

    /// Whether `tick` is among those lost.
    pub fn covers(&self, tick: u64) -> bool {
        self.first.is_some_and(|first| (first..=self.last.unwrap_or(u64::MAX)).contains(&tick))
    }
}

impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { file, offset, .. } = self;
        match &self.fault {
            Fault::Cut => write!(f, "{file} is cut short after byte {offset}: ")?,
            Fault::Bad(cause) => write!(f, "{file} is damaged at byte {offset} ({cause}): ")?,
        }
        match (self.first, self.last) {
            (None, _) => write!(f, "no tick is lost"),
            (Some(first), None) => write!(f, "any ticks from {first} on are lost"),
            (Some(first), Some(last)) if first == last => write!(f, "tick {first} is lost"),
            (Some(first), Some(last)) => write!(f, "ticks {first} to {last} are lost"),
        }
    }
}

impl std::error::Error for Loss {}
