//! The classes that Python sees. `package/bitstep/_native.py` declares their types.
//!
//! Everything but the arrays of a step is passed as JSON text.

use std::sync::Mutex;

use bitstep_core::{Learnable, Registry, Rules};
use numpy::{IntoPyArray, PyArray1, PyArray3, PyReadonlyArrayDyn, PyReadwriteArrayDyn};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use serde::de::DeserializeOwned;

use crate::batch::{self, AnyBatch, Outputs};
use crate::bot::{self, AnyBot};
use crate::columns::Table;
use crate::errors::{lock, value_error};
use crate::picture;
use crate::plan::Request;
use crate::snapshot::AnySnapshot;

/// One game's rules, which the functions of `bitstep` take in place of a name.
#[pyclass(frozen, module = "bitstep")]
pub struct Game {
    rules: Rules,
    games: Registry,
    /// Where a pickle finds the game, as `module:name`.
    address: String,
    make_batch: MakeBatch,
    make_bot: fn(&Rules, &Request) -> PyResult<Box<dyn AnyBot>>,
}

/// Creates a batch from the rules, a request, and the counts of episodes and of threads.
type MakeBatch = fn(&Rules, &Request, i64, i64) -> PyResult<Box<dyn AnyBatch>>;

impl Game {
    pub fn of<G: Learnable>(games: Registry, address: String) -> PyResult<Self> {
        Ok(Self {
            rules: games.find(G::NAME, G::RULES).map_err(value_error)?.clone(),
            games,
            address,
            make_batch: batch::Batch::<G>::boxed,
            make_bot: bot::Bot::<G>::boxed,
        })
    }
}

fn from_json<T: DeserializeOwned>(text: &str) -> PyResult<T> {
    serde_json::from_str(text).map_err(value_error)
}

#[pymethods]
impl Game {
    #[getter]
    fn name(&self) -> &str {
        self.rules.name()
    }

    #[getter]
    fn rules(&self) -> u32 {
        self.rules.version()
    }

    fn _batch(&self, py: Python, request: &str, count: i64, threads: i64) -> PyResult<Batch> {
        let request = from_json(request)?;
        let batch = py.detach(|| (self.make_batch)(&self.rules, &request, count, threads))?;
        Ok(Batch(Mutex::new(batch)))
    }

    fn _bot(&self, request: &str) -> PyResult<Bot> {
        Ok(Bot(Mutex::new((self.make_bot)(&self.rules, &from_json(request)?)?)))
    }

    fn _columns<'py>(&self, py: Python<'py>, replay: &[u8]) -> PyResult<Bound<'py, PyDict>> {
        py.detach(|| Table::read(replay, &self.games)).map_err(value_error)?.into_dict(py)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (&str,))> {
        Ok((py.import("pkgutil")?.getattr("resolve_name")?, (&self.address,)))
    }

    fn __repr__(&self) -> String {
        format!("<bitstep game {}, rules {}>", self.name(), self.rules())
    }
}

/// The mutex is never held while acquiring the GIL, so two threads cannot deadlock on it.
#[pyclass(frozen, module = "bitstep")]
struct Batch(Mutex<Box<dyn AnyBatch>>);

#[pyclass(frozen, module = "bitstep")]
struct SavedEpisode(Mutex<Box<dyn AnySnapshot>>);

#[pymethods]
impl SavedEpisode {
    fn __bytes__(&self) -> PyResult<Vec<u8>> {
        lock(&self.0).to_bytes()
    }
}

#[pymethods]
impl Batch {
    fn layout(&self) -> String {
        lock(&self.0).layout().to_string()
    }

    fn reset(&self, py: Python, seeds: Vec<(usize, Option<u64>)>) -> PyResult<()> {
        py.detach(|| {
            let mut batch = lock(&self.0);
            seeds.into_iter().try_for_each(|(index, seed)| batch.reset(index, seed))
        })
    }

    fn observe(&self, mut observations: PyReadwriteArrayDyn<f32>) -> PyResult<()> {
        let observations = observations.as_slice_mut()?;
        lock(&self.0).observe(observations)
    }

    fn step(
        &self,
        py: Python,
        actions: PyReadonlyArrayDyn<f32>,
        mut observations: PyReadwriteArrayDyn<f32>,
        mut rewards: PyReadwriteArrayDyn<f32>,
        mut terminated: PyReadwriteArrayDyn<bool>,
    ) -> PyResult<()> {
        let actions = actions.as_slice()?;
        let outputs = Outputs {
            observations: observations.as_slice_mut()?,
            rewards: rewards.as_slice_mut()?,
            terminated: terminated.as_slice_mut()?,
        };
        py.detach(|| lock(&self.0).step(actions, outputs))
    }

    fn has_ended(&self, index: usize) -> PyResult<bool> {
        lock(&self.0).has_ended(index)
    }

    fn snapshot(&self, index: usize) -> PyResult<SavedEpisode> {
        Ok(SavedEpisode(Mutex::new(lock(&self.0).snapshot(index)?)))
    }

    fn read_snapshot(&self, bytes: &[u8]) -> PyResult<SavedEpisode> {
        Ok(SavedEpisode(Mutex::new(lock(&self.0).read_snapshot(bytes)?)))
    }

    fn render<'py>(&self, py: Python<'py>, index: usize) -> PyResult<Bound<'py, PyArray3<u8>>> {
        let sketch = lock(&self.0).sketch(index)?;
        let pixels = py.detach(|| picture::draw(&sketch?));
        let no_sketch =
            || value_error("rendering needs the game's `Learnable::sketch`, with a size over 0");
        Ok(pixels.ok_or_else(no_sketch)?.into_pyarray(py))
    }

    fn restore(&self, index: usize, saved: &SavedEpisode) -> PyResult<()> {
        lock(&self.0).restore(index, &**lock(&saved.0))
    }

    fn result(&self, index: usize) -> PyResult<String> {
        Ok(lock(&self.0).result(index)?.to_string())
    }

    fn replay(&self, py: Python, index: usize, date: String) -> PyResult<Vec<u8>> {
        py.detach(|| lock(&self.0).replay(index, date))
    }
}

#[pyclass(frozen, module = "bitstep")]
struct Bot(Mutex<Box<dyn AnyBot>>);

#[pymethods]
impl Bot {
    fn see(&self, state: &str) -> PyResult<()> {
        lock(&self.0).see(from_json(state)?)
    }

    fn observation<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<f32>>> {
        let floats = lock(&self.0).observation()?;
        Ok(floats.into_pyarray(py))
    }

    fn input(&self, action: PyReadonlyArrayDyn<f32>) -> PyResult<String> {
        let action = action.as_slice()?;
        Ok(lock(&self.0).input(action)?.to_string())
    }
}
