//! A world that is safe from Python's threads, from forks, from panics and from use once closed.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{mem, process};

use layersim_bindings::{Error, ErrorKind, Result, World, catch_panic};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::sync::MutexExt;

use crate::error::OrRaise;

pub struct Guarded {
    /// `None` once it is closed.
    world: Mutex<Option<World>>,
    process: u32,
}

impl Guarded {
    pub fn new(world: World) -> Self {
        Self { world: Mutex::new(Some(world)), process: process::id() }
    }

    /// For short work. It must not call Python, which could come back for the lock.
    pub fn with<T>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut World) -> Result<T>,
    ) -> PyResult<T> {
        use_world(&mut *self.lock(py)?, work).or_raise()
    }

    /// For long work, during which Python's other threads run.
    pub fn without_gil<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut World) -> Result<T> + Send,
    ) -> PyResult<T> {
        let slot = &mut *self.lock(py)?;
        py.detach(|| use_world(slot, work)).or_raise()
    }

    pub fn close(&self, py: Python<'_>) -> PyResult<()> {
        let Some(mut world) = self.lock(py)?.take() else { return Ok(()) };
        match py.detach(move || catch_panic(|| world.finish_recording())) {
            Err(error) if error.kind() == ErrorKind::State => Ok(()),
            finished => finished.map(drop).or_raise(),
        }
    }

    fn lock(&self, py: Python<'_>) -> PyResult<MutexGuard<'_, Option<World>>> {
        if self.process != process::id() {
            let message = "this world's threads stayed in the process that made it: make another";
            return Err(PyRuntimeError::new_err(message));
        }
        Ok(self.world.lock_py_attached(py).unwrap_or_else(PoisonError::into_inner))
    }
}

/// A panic leaves the slot empty.
fn use_world<T>(slot: &mut Option<World>, work: impl FnOnce(&mut World) -> Result<T>) -> Result<T> {
    let world = slot.as_mut().ok_or_else(|| Error::argument("the world is closed"))?;
    catch_panic(|| work(world)).inspect_err(|error| {
        if error.kind() == ErrorKind::Internal {
            *slot = None;
        }
    })
}

impl Drop for Guarded {
    fn drop(&mut self) {
        // In a fork, it would wait for threads that are not there.
        if self.process != process::id() {
            mem::forget(mem::take(&mut self.world));
        }
    }
}
