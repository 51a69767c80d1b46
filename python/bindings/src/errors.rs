//! How errors and panics reach Python.

use std::sync::{Mutex, MutexGuard, PoisonError};

use pyo3::PyErr;
use pyo3::exceptions::PyValueError;

pub fn value_error(cause: impl ToString) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

/// Locks, ignoring poison. A game's panic is raised in Python, and `reset` repairs the episodes.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
