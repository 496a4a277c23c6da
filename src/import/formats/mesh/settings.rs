//! The numbers of `[map.mesh]`, checked and with their defaults.

use std::ops::RangeInclusive;

use super::triangles::Point;
use crate::import::mesh_table::MeshTable;
use crate::input::{InputError, OptionalKey, Source};

/// Lengths are in metres.
#[derive(Clone, Copy)]
pub(super) struct Settings {
    pub(super) scale: f64,
    pub(super) is_z_up: bool,
    pub(super) cell: f64,
    pub(super) eye: f64,
    pub(super) headroom: f64,
    pub(super) climb: f64,
    /// In degrees.
    pub(super) slope: f64,
    /// The least upward part of the unit normal of ground.
    pub(super) slope_cosine: f64,
}

impl Settings {
    pub(super) fn new(source: &Source, table: &MeshTable) -> Result<Self, InputError> {
        let number = |name, key: &OptionalKey<f64>, default, range: RangeInclusive<f64>| match key {
            Some(key) if !range.contains(&key.value) => {
                let (least, most) = range.into_inner();
                let cause = format!("`{name}` is from {least} to {most}, not {}", key.value);
                Err(source.error(key.span.clone(), cause))
            }
            _ => Ok(key.as_ref().map_or(default, |key| key.value)),
        };
        let slope = number("slope", &table.slope, 46.0, 0.0..=89.0)?;
        Ok(Self {
            scale: number("scale", &table.scale, 1.0, 1e-6..=1e6)?,
            is_z_up: table.up.is_some_and(|up| up.0),
            cell: number("cell", &table.cell, 0.5, 0.01..=100.0)?,
            eye: number("eye", &table.eye, 1.6, 0.05..=100.0)?,
            headroom: number("headroom", &table.headroom, 1.8, 0.05..=100.0)?,
            climb: number("climb", &table.climb, 0.6, 0.0..=100.0)?,
            slope,
            // The slack lets a ramp of just this slope pass, though its file rounds its corners.
            slope_cosine: cosine(slope + 0.01),
        })
    }

    /// A point or a direction of the mesh, as east, south and up.
    pub(super) fn upright(&self, [x, y, z]: Point) -> Point {
        if self.is_z_up { [x, -y, z] } else { [x, z, y] }
    }

    /// The inverse of [`Settings::upright`].
    pub(super) fn in_mesh_axes(&self, [east, south, up]: Point) -> Point {
        if self.is_z_up { [east, -south, up] } else { [east, up, south] }
    }
}

/// By its series, since the system's `cos` differs from one machine to the next.
fn cosine(degrees: f64) -> f64 {
    let angle = degrees * (std::f64::consts::PI / 180.0);
    let nest = |inner: f64, n: u32| 1.0 - inner * angle * angle / f64::from(2 * n * (2 * n - 1));
    (1..=10).rev().fold(1.0, nest)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_series_is_the_cosine() {
        for degrees in (0..=90).map(f64::from) {
            assert!((super::cosine(degrees) - degrees.to_radians().cos()).abs() < 1e-12);
        }
    }
}
