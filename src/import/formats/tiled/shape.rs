//! The cells that an object covers: those whose centres are inside it.
//!
//! Only the four basic operations are used, which give the same bits on every machine.

use std::ops::Range;

use super::canvas::{Extent, WorkBudget};
use crate::input::InputError;
use crate::sight::crossings;

/// In cells.
pub(super) type Point = (f64, f64);

/// Neighbouring cells of one row.
pub(super) type RowRun = (i64, Range<i64>);

pub(super) struct Shape {
    pub(super) points: Vec<Point>,
    /// A polyline has no inside.
    pub(super) is_closed: bool,
}

impl Shape {
    /// A side shorter than a cell grows to one, so that thin walls and points cover something.
    pub(super) fn rectangle(corner: Point, size: Point) -> Self {
        let widened = |start: f64, length: f64| {
            let (middle, half) = (start + length / 2.0, length.abs().max(1.0) / 2.0);
            (middle - half, middle + half)
        };
        let ((left, right), (top, bottom)) = (widened(corner.0, size.0), widened(corner.1, size.1));
        let points = vec![(left, top), (right, top), (right, bottom), (left, bottom)];
        Self { points, is_closed: true }
    }

    /// A rectangle from the origin whose corners are quarter ellipses with these radii.
    pub(super) fn rounded(size: Point, radii: Point) -> Self {
        let mut points = Vec::new();
        for (quarter, (right, bottom)) in [(1, 1), (0, 1), (0, 0), (1, 0)].into_iter().enumerate() {
            let x = if right == 1 { size.0 - radii.0 } else { radii.0 };
            let y = if bottom == 1 { size.1 - radii.1 } else { radii.1 };
            points.extend((0..=15).map(|step| {
                let (cos, sin) = cos_sin(90.0 * quarter as f64 + 6.0 * f64::from(step));
                (x + radii.0 * cos, y + radii.1 * sin)
            }));
        }
        Self { points, is_closed: true }
    }

    /// Turns it clockwise about the origin, then moves it to `position`. It turns in pixels,
    /// where cells of the size `tile` need not be square.
    pub(super) fn placed(mut self, position: Point, degrees: f64, tile: Point) -> Self {
        let (cos, sin) = cos_sin(degrees);
        let aspect = tile.1 / tile.0;
        for (x, y) in &mut self.points {
            let turned = (*x * cos - *y * aspect * sin, *x / aspect * sin + *y * cos);
            (*x, *y) = (position.0 + turned.0, position.1 + turned.1);
        }
        self
    }

    /// The cells within its bounding box and the map. It may be empty.
    pub(super) fn bounds(&self, map_extent: &Extent) -> Extent {
        let along = |pick: fn(&Point) -> f64, limits: &Range<i64>| {
            let low = self.points.iter().map(pick).fold(f64::INFINITY, f64::min);
            let high = self.points.iter().map(pick).fold(f64::NEG_INFINITY, f64::max);
            let spare = (1.0 - (high - low)).max(0.0) / 2.0;
            centres_between(low - spare, high + spare, limits)
        };
        Extent {
            columns: along(|p| p.0, &map_extent.columns),
            rows: along(|p| p.1, &map_extent.rows),
        }
    }

    pub(super) fn cells(
        &self,
        map_extent: &Extent,
        work: &mut WorkBudget,
    ) -> Result<Vec<RowRun>, InputError> {
        let inside = if self.is_closed { self.inside(map_extent, work)? } else { Vec::new() };
        let bounds = self.bounds(map_extent);
        if inside.is_empty() && !bounds.rows.is_empty() && !bounds.columns.is_empty() {
            return self.outline(map_extent, work);
        }
        Ok(inside)
    }

    fn inside(
        &self,
        map_extent: &Extent,
        work: &mut WorkBudget,
    ) -> Result<Vec<RowRun>, InputError> {
        let mut row_runs = Vec::new();
        let mut crossed = Vec::new();
        for y in self.bounds(map_extent).rows {
            let centre = y as f64 + 0.5;
            let edges = self.points.iter().zip(self.points.iter().cycle().skip(1));
            crossed.clear();
            crossed.extend(
                edges
                    .filter(|(a, b)| (a.1 < centre) != (b.1 < centre))
                    .map(|(a, b)| a.0 + (centre - a.1) / (b.1 - a.1) * (b.0 - a.0)),
            );
            crossed.sort_by(f64::total_cmp);
            work.cells(self.points.len() as u64)?;
            for &[left, right] in crossed.as_chunks().0 {
                let columns = centres_between(left, right, &map_extent.columns);
                work.strokes(1)?;
                if !columns.is_empty() {
                    work.cells((columns.end - columns.start) as u64)?;
                    row_runs.push((y, columns));
                }
            }
        }
        Ok(row_runs)
    }

    /// The cells of the straight lines between the cells of its points.
    fn outline(
        &self,
        map_extent: &Extent,
        work: &mut WorkBudget,
    ) -> Result<Vec<RowRun>, InputError> {
        // Measured from the map, every number that the work limit lets through fits an i32.
        let (left, top) = (map_extent.columns.start, map_extent.rows.start);
        let near = |value: f64, start: i64| (value.floor() - start as f64).clamp(-1e8, 1e8) as i32;
        let corners: Vec<_> =
            self.points.iter().map(|&(x, y)| (near(x, left), near(y, top))).collect();
        let mut cells = Vec::from_iter(corners.first().copied());
        for (&from, &to) in corners.iter().zip(corners.iter().skip(1)) {
            work.strokes((from.0.abs_diff(to.0) + from.1.abs_diff(to.1)).into())?;
            cells.extend(crossings(from, to).map(|crossing| crossing.column));
        }
        let cells = cells.into_iter().map(|(x, y)| (left + i64::from(x), top + i64::from(y)));
        let inside =
            cells.filter(|(x, y)| map_extent.columns.contains(x) && map_extent.rows.contains(y));
        Ok(inside.map(|(x, y)| (y, x..x + 1)).collect())
    }
}

/// The cells, within `limits`, whose centres are above `low` and not above `high`.
fn centres_between(low: f64, high: f64, limits: &Range<i64>) -> Range<i64> {
    let first_above = |value: f64| ((value + 0.5).floor() as i64).clamp(limits.start, limits.end);
    first_above(low)..first_above(high)
}

/// Exact for quarter turns. The standard library's versions differ between platforms.
fn cos_sin(degrees: f64) -> Point {
    let quarters = (degrees / 90.0).round();
    let angle = (degrees - 90.0 * quarters) * (std::f64::consts::PI / 180.0);
    let (mut cos, mut sin) = (1.0, 1.0);
    for term in (1..=8).rev().map(|term| f64::from(2 * term)) {
        cos = 1.0 - cos * angle * angle / (term * (term - 1.0));
        sin = 1.0 - sin * angle * angle / (term * (term + 1.0));
    }
    sin *= angle;
    [(cos, sin), (-sin, cos), (-cos, -sin), (sin, -cos)][(quarters as i64).rem_euclid(4) as usize]
}
