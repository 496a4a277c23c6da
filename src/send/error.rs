//! Why a planner refuses a request.

use crate::InterestError;

/// A request that was refused, and that changed nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum SendError {
    #[error("no client has the id {0}")]
    UnknownClient(u64),
    #[error("a client has the id {0} already")]
    DuplicateClient(u64),
    #[error(transparent)]
    Entity(#[from] InterestError),
    #[error(
        "a message that takes {bytes} bytes with its packet would never fit a budget of {budget}"
    )]
    NeverFits { bytes: u32, budget: u32 },
    #[error("packet {packet} to client {client} awaits no report: it has had one, or needs none")]
    NotInFlight { client: u64, packet: u64 },
}
