//! The engine's threads, in a process that Python may fork or interrupt.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;
use std::{mem, process, thread};

use layersim_bindings::{Pool, Result, catch_panic};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::error::OrRaise;

/// How long Ctrl-C may go unnoticed.
pub const SIGNAL_DELAY: Duration = Duration::from_millis(50);

/// A thread for each core. A fork has none of its parent's threads, so it would wait for ever on
/// rayon's global pool. The GIL keeps a fork from finding the lock taken.
pub fn shared_pool(_: Python<'_>) -> PyResult<Pool> {
    static SHARED: Mutex<Option<(u32, Pool)>> = Mutex::new(None);
    let mut shared = SHARED.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, pool)) = shared.as_ref().filter(|(owner, _)| *owner == process::id()) {
        return Ok(pool.clone());
    }
    let pool = Pool::new(0).or_raise()?;
    mem::forget(shared.replace((process::id(), pool.clone())));
    Ok(pool)
}

/// Waits for `work`, or for Ctrl-C, which leaves it to end unheeded.
pub fn interruptible<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> PyResult<T> {
    // Its own threads, so that no update waits behind work that was given up.
    let (pool, (sender, mut receiver)) = (Pool::new(0).or_raise()?, mpsc::channel());
    thread::Builder::new().spawn(move || drop(sender.send(pool.install(|| catch_panic(work)))))?;
    loop {
        let receiver = &mut receiver;
        match py.detach(move || receiver.recv_timeout(SIGNAL_DELAY)) {
            Ok(outcome) => return outcome.or_raise(),
            Err(RecvTimeoutError::Timeout) => py.check_signals()?,
            Err(error) => return Err(PyRuntimeError::new_err(error.to_string())),
        }
    }
}
