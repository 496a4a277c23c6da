//! Working memory for threads.

use std::ops::{Deref, DerefMut};
use std::sync::{Mutex, PoisonError};

/// Working memory that outlives an update. It holds as many as have been in use at once.
#[derive(Default)]
pub(crate) struct ScratchPool<T>(Mutex<Vec<T>>);

impl<T: Default> Clone for ScratchPool<T> {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl<T: Default> ScratchPool<T> {
    pub(crate) fn lend(&self) -> Loan<'_, T> {
        let spare = self.0.lock().unwrap_or_else(PoisonError::into_inner).pop();
        Loan { item: spare.unwrap_or_default(), pool: self }
    }

    pub(crate) fn all(&mut self) -> &mut [T] {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(crate) struct Loan<'a, T: Default> {
    item: T,
    pool: &'a ScratchPool<T>,
}

impl<T: Default> Drop for Loan<'_, T> {
    fn drop(&mut self) {
        let item = std::mem::take(&mut self.item);
        self.pool.0.lock().unwrap_or_else(PoisonError::into_inner).push(item);
    }
}

impl<T: Default> Deref for Loan<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.item
    }
}

impl<T: Default> DerefMut for Loan<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.item
    }
}
