//! The engine's refusals and warnings, as Python's own.

use std::fmt::Display;
use std::path::Path;

use layersim_bindings::{Error, ErrorKind};
use pyo3::exceptions::{PyKeyError, PyOSError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;

pub fn exception(error: impl Into<Error>) -> PyErr {
    let error = error.into();
    let message = error.to_string();
    match error.kind() {
        ErrorKind::Argument | ErrorKind::DuplicateId | ErrorKind::Input => {
            PyValueError::new_err(message)
        }
        ErrorKind::UnknownId => PyKeyError::new_err(message),
        ErrorKind::System => PyOSError::new_err(message),
        ErrorKind::Limit | ErrorKind::State | ErrorKind::Internal => {
            PyRuntimeError::new_err(message)
        }
    }
}

pub trait OrRaise<T> {
    fn or_raise(self) -> PyResult<T>;
}

impl<T, E: Into<Error>> OrRaise<T> for Result<T, E> {
    fn or_raise(self) -> PyResult<T> {
        self.map_err(exception)
    }
}

/// Raises what `open` would for a file that is not there.
pub fn check_exists(py: Python<'_>, path: &Path) -> PyResult<()> {
    py.import("os")?.call_method1("stat", (path.as_os_str(),)).map(drop)
}

pub fn warn(py: Python<'_>, message: impl Display) -> PyResult<()> {
    py.import("warnings")?.call_method1("warn", (message.to_string(),)).map(drop)
}
