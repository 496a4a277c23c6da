//! Exit codes.

use std::error::Error;
use std::io::{self, ErrorKind};

use crate::record::RecordError;
use crate::replay::ReplayError;

/// How a command ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Outcome {
    Done = 0,
    /// An expectation, a threshold, a verification or a comparison failed.
    CheckFailed = 1,
    /// Bad input, or a file that cannot be read or written.
    Refused = 2,
    /// The recording is cut short or damaged, and what was intact was delivered.
    Damaged = 3,
    /// A signal ended the run early, with its files finished. Shells give Ctrl-C this code.
    Interrupted = 130,
}

impl Outcome {
    pub(super) fn of_check(has_passed: bool) -> Self {
        if has_passed { Self::Done } else { Self::CheckFailed }
    }

    /// A reader that stops early, as `head` does, is no failure.
    pub(super) fn of_error(error: &anyhow::Error) -> Self {
        match () {
            () if error.chain().any(is_closed_pipe) => Self::Done,
            () if error.chain().any(is_damage) => Self::Damaged,
            () => Self::Refused,
        }
    }
}

pub(super) fn is_closed_pipe(error: &(dyn Error + 'static)) -> bool {
    let kind = error.downcast_ref::<io::Error>().map(io::Error::kind);
    kind.or_else(|| error.downcast_ref::<serde_json::Error>()?.io_error_kind())
        == Some(ErrorKind::BrokenPipe)
}

fn is_damage(error: &(dyn Error + 'static)) -> bool {
    error.downcast_ref().is_some_and(RecordError::is_damage)
        || error.downcast_ref().is_some_and(ReplayError::is_damage)
}
