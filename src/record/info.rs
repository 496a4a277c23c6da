//! What a recording says of itself.

/// The facts that hold for a whole recording.
#[derive(Clone, Debug, PartialEq)]
pub struct Info {
    pub(crate) name: Option<String>,
    pub(crate) tick_rate: f64,
    pub(crate) compact: bool,
    /// The tick on which a scenario was to end. A server has none.
    pub(crate) planned_end: Option<u64>,
}

impl Info {
    /// The name of the scenario, or the one that the server gave.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// Ticks a second, for playback.
    pub fn tick_rate(&self) -> f64 {
        self.tick_rate
    }

    /// Whether the sets are left out, to be derived again by the reader.
    pub fn is_compact(&self) -> bool {
        self.compact
    }
}

pub(super) fn is_tick_rate(rate: f64) -> bool {
    rate.is_finite() && rate > 0.0
}
