//! `layersim._native`, the extension inside the Python package. `layersim/_native.pyi` has its
//! types, and the doc comments here are its docstrings.

// Each of these imports only from those below it.
mod world;

mod map;
mod recording;

mod guarded;
mod results;
mod settings;
mod threads;

mod arguments;

mod error;

use std::ffi::OsString;

use pyo3::prelude::*;

/// Runs the program, which takes over this process's signals and threads.
#[pyfunction]
#[pyo3(name = "main")]
fn run_program(py: Python<'_>, role: &str, arguments: Vec<OsString>) -> u8 {
    py.detach(|| layersim::cli::hosted::main(role, arguments))
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", layersim_bindings::VERSION)?;
    module.add_class::<map::Edit>()?;
    module.add_class::<map::Map>()?;
    module.add_class::<map::SharedMap>()?;
    module.add_class::<world::World>()?;
    module.add_function(wrap_pyfunction!(recording::read_recording, module)?)?;
    module.add_function(wrap_pyfunction!(run_program, module)?)
}
