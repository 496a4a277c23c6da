//! How a call ends.

use std::cell::RefCell;
use std::ffi::{CString, c_char};

use layersim_bindings::{ErrorKind, Result, catch_panic};

/// How a call ended. Later versions may add failures, so compare with `LAYERSIM_OK`.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(clippy::upper_case_acronyms)]
pub enum layersim_status {
    /// It succeeded.
    LAYERSIM_OK = 0,
    /// A null, or another value that the call does not take.
    LAYERSIM_BAD_ARGUMENT = 1,
    /// No entity or client has the id.
    LAYERSIM_UNKNOWN_ID = 2,
    /// An entity or a client has the id already.
    LAYERSIM_DUPLICATE_ID = 3,
    /// It would pass one of the engine's limits.
    LAYERSIM_LIMIT = 4,
    /// A map cannot be read.
    LAYERSIM_BAD_INPUT = 5,
    /// A file cannot be written, or a thread cannot be started.
    LAYERSIM_SYSTEM = 6,
    /// It does not suit the object as it is now, or another call is using the world.
    LAYERSIM_BAD_STATE = 7,
    /// A bug in layersim. An object that it was changing can only be freed.
    LAYERSIM_INTERNAL = 8,
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// The body of every function that can fail, so that no panic reaches the caller.
pub(crate) fn call(work: impl FnOnce() -> Result<()>) -> layersim_status {
    let Err(error) = catch_panic(work) else { return layersim_status::LAYERSIM_OK };
    let message = CString::new(error.to_string().replace('\0', "\\0")).unwrap_or_default();
    // It is gone if the caller is a destructor of a thread that is ending.
    _ = LAST_ERROR.try_with(|last| last.replace(message));
    match error.kind() {
        ErrorKind::Argument => layersim_status::LAYERSIM_BAD_ARGUMENT,
        ErrorKind::UnknownId => layersim_status::LAYERSIM_UNKNOWN_ID,
        ErrorKind::DuplicateId => layersim_status::LAYERSIM_DUPLICATE_ID,
        ErrorKind::Limit => layersim_status::LAYERSIM_LIMIT,
        ErrorKind::Input => layersim_status::LAYERSIM_BAD_INPUT,
        ErrorKind::System => layersim_status::LAYERSIM_SYSTEM,
        ErrorKind::State => layersim_status::LAYERSIM_BAD_STATE,
        ErrorKind::Internal => layersim_status::LAYERSIM_INTERNAL,
    }
}

/// The library's version, such as "0.1.0". It lives for good.
#[unsafe(no_mangle)]
pub extern "C" fn layersim_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Why this thread's last failed call failed, or "". It lives until the thread's next failure.
#[unsafe(no_mangle)]
pub extern "C" fn layersim_last_error() -> *const c_char {
    LAST_ERROR.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}
