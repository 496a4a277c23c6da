//! The changes made to a scenario from outside its file.

/// A change that must be made again when the scenario is read back.
#[derive(Clone, Debug)]
pub(super) enum Amendment {
    Entities {
        total: u64,
        groups: Vec<String>,
        /// Where there are tracks: the last tick of the run for which they were scaled.
        ticks: Option<u64>,
    },
    Setting {
        key: String,
        value: String,
        groups: Vec<String>,
    },
    Additions {
        file: String,
        text: String,
        after: u64,
        ticks: u64,
    },
    /// Arrivals are as if the file said `ticks`.
    Ticks {
        ticks: u64,
    },
    /// Arrivals that last to the end go on at their last rate, from `after` to `ticks`.
    Prolong {
        after: u64,
        ticks: u64,
    },
}
