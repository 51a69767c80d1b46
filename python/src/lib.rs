//! Bitstep's own games, as the Python module `bitstep._games`.

use bitstep_games::{hockey, pursuit, saucers, tanks};
use bitstep_python::add_game;
use pyo3::prelude::*;

#[pymodule]
fn _games(module: &Bound<PyModule>) -> PyResult<()> {
    let games = bitstep_catalogue::games();
    add_game::<hockey::Hockey>(module, games.clone())?;
    add_game::<hockey::Doubles>(module, games.clone())?;
    add_game::<saucers::Saucers>(module, games.clone())?;
    add_game::<tanks::Tanks>(module, games.clone())?;
    add_game::<pursuit::Pursuit>(module, games)
}
