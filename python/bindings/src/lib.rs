//! Puts a [`Learnable`] game into a Python module, from which the package `bitstep` makes
//! environments.
//!
//! `examples/sumo/python` is a complete module, and `docs/python.md` is the manual.

mod batch;
mod bot;
mod classes;
mod columns;
mod episode;
mod errors;
mod numbers;
mod picture;
mod plan;
mod snapshot;
mod workers;

use bitstep_core::{Learnable, Registry};
use pyo3::prelude::*;

/// Adds `G` to a module under the game's name, with `_` for `-`. `games` holds its rules, and those of
/// any other replays that it should read.
///
/// # Errors
/// If `games` lacks the rules of `G`.
pub fn add_game<G: Learnable>(module: &Bound<PyModule>, games: Registry) -> PyResult<()> {
    let name = G::NAME.replace('-', "_");
    let address = format!("{}:{name}", module.name()?);
    module.add(name, classes::Game::of::<G>(games, address)?)
}
