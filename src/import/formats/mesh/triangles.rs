//! What every kind of mesh file is read into.

use std::array::from_fn;

use crate::input::InputError;

/// With each instance counted.
pub(super) const MAX_TRIANGLES: usize = 4_000_000;
/// In the mesh's units. Within it, no product of lengths overflows.
const MAX_COORDINATE: f64 = 1e9;

/// In the mesh's units and axes.
pub(super) type Point = [f64; 3];

/// A place in [`Names::cells`](super::names::Names::cells).
pub(super) type Kind = u8;
/// What all triangles are, unless the settings name them.
pub(super) const SOLID: Kind = 0;

#[derive(Clone, Copy)]
pub(super) struct Triangle {
    /// Anticlockwise, as seen from the front.
    pub(super) corners: [Point; 3],
    pub(super) kind: Kind,
}

impl Triangle {
    /// It points to the front, and its length is twice the area.
    pub(super) fn normal(&self) -> Point {
        let [a, b, c] = self.corners;
        cross(minus(b, a), minus(c, a))
    }
}

pub(super) fn minus(a: Point, b: Point) -> Point {
    from_fn(|axis| a[axis] - b[axis])
}

pub(super) fn dot(a: Point, b: Point) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

pub(super) fn cross(a: Point, b: Point) -> Point {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

/// The lowest and the highest of some numbers.
pub(super) fn extent(values: impl IntoIterator<Item = f64>) -> [f64; 2] {
    let widen = |[low, high]: [f64; 2], value: f64| [low.min(value), high.max(value)];
    values.into_iter().fold([f64::INFINITY, f64::NEG_INFINITY], widen)
}

pub(super) fn check_coordinate(value: f64) -> Result<f64, String> {
    if !value.is_finite() {
        Err(format!("a coordinate is {value}, which is not a finite number"))
    } else if value.abs() > MAX_COORDINATE {
        Err(format!("the coordinate {value:e} is past the limit of {MAX_COORDINATE:e}"))
    } else {
        Ok(value)
    }
}

pub(super) fn check_count(triangles: usize) -> Result<(), InputError> {
    if triangles <= MAX_TRIANGLES {
        return Ok(());
    }
    Err(InputError::new(format!("the mesh is past the limit of {MAX_TRIANGLES} triangles"))
        .with_help("export its collision geometry, or leave out details with `skip`"))
}
