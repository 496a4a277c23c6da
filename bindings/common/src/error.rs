//! Every refusal, with a kind that a language can turn into its usual error.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use layersim::import::InputError;
use layersim::place::PlaceError;
use layersim::record::RecordError;
use layersim::saved::SavedMapError;
use layersim::send::SendError;
use layersim::{InterestError, MapError};

/// The result of a call that can be refused.
pub type Result<T> = std::result::Result<T, Error>;

/// What sort of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// A value that the call does not take.
    Argument,
    /// No entity or client has the id.
    UnknownId,
    /// An entity or a client has the id already.
    DuplicateId,
    /// The call would pass one of the engine's limits.
    Limit,
    /// A map that cannot be read.
    Input,
    /// A file cannot be written, or a thread cannot be started.
    System,
    /// The call does not suit the object as it is now, such as `plan` without a planner.
    State,
    /// A panic, which is a bug in layersim.
    Internal,
}

/// A call that was refused, and that changed nothing unless it is [`ErrorKind::Internal`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<(ErrorKind, String)>);

impl Error {
    /// An error of any kind.
    #[cold]
    pub fn new(kind: ErrorKind, message: impl fmt::Display) -> Self {
        Self(Box::new((kind, message.to_string())))
    }

    /// An [`ErrorKind::Argument`].
    pub fn argument(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Argument, message)
    }

    /// An [`ErrorKind::State`].
    pub fn state(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::State, message)
    }

    /// What sort of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.0.0
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.1)
    }
}

impl std::error::Error for Error {}

/// Runs `work`, and gives its panic as an error. What it was changing must not be used again.
pub fn catch_panic<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or_else(|| panic.downcast_ref::<&str>().copied()).unwrap_or("a panic");
        Err(Error::new(ErrorKind::Internal, format!("a bug in layersim: {text}")))
    })
}

impl From<MapError> for Error {
    fn from(error: MapError) -> Self {
        let kind = match error {
            MapError::TooManyBlocks | MapError::TooManyChannels(_) => ErrorKind::Limit,
            _ => ErrorKind::Argument,
        };
        Self::new(kind, error)
    }
}

impl From<InterestError> for Error {
    fn from(error: InterestError) -> Self {
        let kind = match error {
            InterestError::Map(error) => return error.into(),
            InterestError::UnknownId(_) | InterestError::StaleHandle => ErrorKind::UnknownId,
            InterestError::DuplicateId(_) => ErrorKind::DuplicateId,
            InterestError::TooManyPins
            | InterestError::TooManyEntities
            | InterestError::TooManyPairs { .. }
            | InterestError::TooMuchMemory { .. } => ErrorKind::Limit,
            _ => ErrorKind::Argument,
        };
        Self::new(kind, error)
    }
}

impl From<SendError> for Error {
    fn from(error: SendError) -> Self {
        let kind = match error {
            SendError::Entity(error) => return error.into(),
            SendError::UnknownClient(_) => ErrorKind::UnknownId,
            SendError::DuplicateClient(_) => ErrorKind::DuplicateId,
            _ => ErrorKind::Argument,
        };
        Self::new(kind, error)
    }
}

impl From<RecordError> for Error {
    fn from(error: RecordError) -> Self {
        let kind = match error {
            RecordError::Read { .. } | RecordError::Write { .. } => ErrorKind::System,
            RecordError::TickOrder { .. } | RecordError::Setting(_) => ErrorKind::Argument,
            RecordError::NotUpdated => ErrorKind::State,
            _ => ErrorKind::Input,
        };
        Self::new(kind, error)
    }
}

impl From<PlaceError> for Error {
    fn from(error: PlaceError) -> Self {
        Self::argument(error)
    }
}

impl From<InputError> for Error {
    fn from(error: InputError) -> Self {
        Self::new(ErrorKind::Input, error)
    }
}

impl From<SavedMapError> for Error {
    fn from(error: SavedMapError) -> Self {
        Self::new(ErrorKind::Input, error)
    }
}
