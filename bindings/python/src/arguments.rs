//! Positions and arrays from Python, checked.

use layersim::Pos;
use layersim_bindings::numbers::{position, whole};
use numpy::{
    Element, PyArrayDescrMethods, PyArrayDyn, PyArrayMethods, PyUntypedArray, PyUntypedArrayMethods,
};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;

use crate::error::OrRaise;

/// `(x, y, layer)`, as any sequence.
#[derive(Clone, Copy)]
pub struct At(pub Pos);

impl FromPyObject<'_, '_> for At {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        if value.len().is_ok_and(|length| length != 3) {
            return Err(PyValueError::new_err("a position is (x, y, layer)"));
        }
        let [x, y, layer]: [i64; 3] = value.extract()?;
        position(x, y, layer).map(Self).or_raise()
    }
}

pub enum Points {
    Flat(Vec<[f64; 2]>),
    Solid(Vec<[f64; 3]>),
}

pub fn ids(value: &Bound<'_, PyAny>) -> PyResult<Vec<u64>> {
    if !value.hasattr("__array__")? {
        // NumPy makes floats of a list that has both small and very large ids.
        return value.try_iter()?.map(|id| id?.extract()).collect();
    }
    let array = Array::new("ids", value, "(n,)", |shape| shape.len() == 1)?;
    match array.check_kind(b"iu", "integers")? {
        b'u' => array.read(|ids: &[u64]| Ok(ids.to_vec())),
        _ => array.read(|ids: &[i64]| ids.iter().map(|&id| whole("an id", id)).collect()),
    }
}

pub fn cells(value: &Bound<'_, PyAny>) -> PyResult<Vec<Pos>> {
    fn rows<N: Copy + Into<i128>>(numbers: &[N]) -> layersim_bindings::Result<Vec<Pos>> {
        let mut cells = Vec::with_capacity(numbers.len() / 3);
        for &[x, y, layer] in numbers.as_chunks().0 {
            cells.push(position::<i128>(x.into(), y.into(), layer.into())?);
        }
        Ok(cells)
    }
    let array = Array::new("cells", value, "(n, 3)", |shape| matches!(shape, [_, 3] | [0]))?;
    // The narrow types are read in place.
    match (array.check_kind(b"iu", "integers")?, array.values.dtype().itemsize()) {
        (b'u', ..=2) => array.read(rows::<u16>),
        (b'u', _) => array.read(rows::<u64>),
        (_, ..=4) => array.read(rows::<i32>),
        _ => array.read(rows::<i64>),
    }
}

pub fn points(value: &Bound<'_, PyAny>) -> PyResult<Points> {
    let fits = |shape: &[usize]| matches!(shape, [_, 2 | 3] | [0]);
    let array = Array::new("points", value, "(n, 2) or (n, 3)", fits)?;
    array.check_kind(b"iuf", "numbers")?;
    array.read(|numbers: &[f64]| {
        Ok(match array.values.shape() {
            [_, 3] => Points::Solid(numbers.as_chunks().0.to_vec()),
            _ => Points::Flat(numbers.as_chunks().0.to_vec()),
        })
    })
}

/// An argument that NumPy takes for an array.
struct Array<'py> {
    name: &'static str,
    values: Bound<'py, PyUntypedArray>,
}

impl<'py> Array<'py> {
    fn new(
        name: &'static str,
        value: &Bound<'py, PyAny>,
        wanted: &str,
        fits: fn(&[usize]) -> bool,
    ) -> PyResult<Self> {
        let values = value.py().import("numpy")?.call_method1("asarray", (value,))?;
        let values = values.cast_into::<PyUntypedArray>()?;
        if !fits(values.shape()) {
            let shape = values.getattr("shape")?;
            let message = format!("{name} must have the shape {wanted}, not {shape}");
            return Err(PyValueError::new_err(message));
        }
        Ok(Self { name, values })
    }

    /// An empty list has floats, to NumPy, so any kind will do for that.
    fn check_kind(&self, kinds: &[u8], wanted: &str) -> PyResult<u8> {
        let (name, dtype) = (self.name, self.values.dtype());
        if kinds.contains(&dtype.kind()) || self.values.is_empty() {
            return Ok(dtype.kind());
        }
        Err(PyTypeError::new_err(format!("{name} must be {wanted}, not {dtype}")))
    }

    /// Row after row, whatever the array's strides, alignment and byte order.
    fn read<T: Element, R>(
        &self,
        read: impl FnOnce(&[T]) -> layersim_bindings::Result<R>,
    ) -> PyResult<R> {
        let py = self.values.py();
        let wanted = (&self.values, numpy::dtype::<T>(py), "CA");
        let plain = py.import("numpy")?.call_method1("require", wanted)?;
        read(plain.cast::<PyArrayDyn<T>>()?.try_readonly()?.as_slice()?).or_raise()
    }
}
