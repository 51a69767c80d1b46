//! An episode that has been put aside, in memory or as bytes.

use std::any::Any;
use std::sync::Arc;

use bitstep_core::{Learnable, codec};
use pyo3::PyResult;

use crate::episode::Episode;
use crate::errors::value_error;
use crate::plan::Plan;

/// What an AI remembers may change from one version to the next.
const VERSION: &str = env!("CARGO_PKG_VERSION");

/// A type-erased [`Snapshot`].
pub trait AnySnapshot: Any + Send {
    fn to_bytes(&mut self) -> PyResult<Vec<u8>>;
}

pub struct Snapshot<G: Learnable> {
    pub plan: Arc<Plan<G>>,
    pub episode: Episode<G>,
    /// The index of the env that the snapshot was taken from.
    pub index: usize,
}

pub fn misfit() -> pyo3::PyErr {
    value_error("the snapshot is of another game, config, seat or opponent")
}

impl<G: Learnable> AnySnapshot for Snapshot<G> {
    fn to_bytes(&mut self) -> PyResult<Vec<u8>> {
        let episode = codec::canonical(&self.episode.store()?);
        Ok(codec::canonical(&(VERSION, &self.plan.identity, self.index as u64, episode)))
    }
}

impl<G: Learnable> Snapshot<G> {
    pub fn from_bytes(plan: &Arc<Plan<G>>, bytes: &[u8]) -> PyResult<Self> {
        let (version, identity, index, episode): (String, String, u64, Vec<u8>) =
            codec::from_canonical(bytes).map_err(value_error)?;
        if version != VERSION {
            return Err(value_error(format!(
                "the match was pickled by bitstep {version}, and this is {VERSION}"
            )));
        }
        if identity != plan.identity {
            return Err(misfit());
        }
        let episode =
            Episode::from_stored(plan, codec::from_canonical(&episode).map_err(value_error)?)?;
        Ok(Self { plan: Arc::clone(plan), episode, index: index as usize })
    }
}
