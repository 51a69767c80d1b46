//! The Python module `sumo_rules`, whose `sumo` is a game for `bitstep.vector_env` and the rest.

use pyo3::prelude::*;

#[pymodule]
fn sumo_rules(module: &Bound<PyModule>) -> PyResult<()> {
    bitstep_python::add_game::<sumo::Sumo>(module, sumo::games())
}
