//! Results as arrays and as the classes of `layersim/_results.py`. Each owns its memory, so no
//! later call changes it.

use layersim::{Line, Members, Pos};
use layersim_bindings::Lists;
use numpy::{IntoPyArray, PyArray1, PyArrayMethods};
use pyo3::call::PyCallArgs;
use pyo3::prelude::*;

pub type Ids<'py> = Bound<'py, PyArray1<u64>>;
pub type Object<'py> = Bound<'py, PyAny>;

pub fn make<'py>(
    py: Python<'py>,
    class: &str,
    fields: impl PyCallArgs<'py>,
) -> PyResult<Object<'py>> {
    py.import("layersim._results")?.getattr(class)?.call1(fields)
}

pub fn collect(members: Members<'_>) -> Vec<u64> {
    let mut ids = Vec::with_capacity(members.len());
    // `collect` would not use the engine's vector instructions.
    members.for_each(|id| ids.push(id));
    ids
}

pub fn position(at: Pos) -> (u16, u16, u8) {
    (at.x, at.y, at.layer)
}

/// Signed, so that the difference of two is right.
pub fn coordinates(at: Pos) -> [i32; 3] {
    [at.x.into(), at.y.into(), at.layer.into()]
}

pub fn cells(py: Python<'_>, cells: impl Iterator<Item = Pos>) -> PyResult<Object<'_>> {
    let numbers = Vec::from_iter(cells.flat_map(coordinates));
    let shape = [numbers.len() / 3, 3];
    Ok(numbers.into_pyarray(py).reshape(shape)?.into_any())
}

pub fn lists<'py>(owners: &Ids<'py>, Lists { starts, ids }: Lists) -> PyResult<Object<'py>> {
    let py = owners.py();
    // NumPy indexes by signed numbers.
    let starts = Vec::from_iter(starts.into_iter().map(|start| start as i64));
    make(py, "Lists", (owners, starts.into_pyarray(py), ids.into_pyarray(py)))
}

pub fn line(py: Python<'_>, line: Line) -> PyResult<Object<'_>> {
    make(py, "Line", (line.is_clear(), line.blocked_at().map(position)))
}
