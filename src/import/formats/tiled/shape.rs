//! Outlines, and how they are turned.
//!
//! Only the four basic operations are used, which give the same bits on every machine.

pub(super) type Point = (f64, f64);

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

    pub(super) fn mapped(mut self, change: impl Fn(Point) -> Point) -> Self {
        self.points.iter_mut().for_each(|point| *point = change(*point));
        self
    }

    pub(super) fn moved(self, by: Point) -> Self {
        self.mapped(|(x, y)| (x + by.0, y + by.1))
    }

    /// Clockwise about the origin.
    pub(super) fn turned(self, degrees: f64) -> Self {
        let (cos, sin) = cos_sin(degrees);
        self.mapped(|(x, y)| (x * cos - y * sin, x * sin + y * cos))
    }

    /// The least and the greatest of its coordinates.
    pub(super) fn corners(&self) -> (Point, Point) {
        let furthest = |pick: fn(f64, f64) -> f64| {
            let points = self.points.iter().copied();
            points.reduce(|a, b| (pick(a.0, b.0), pick(a.1, b.1))).unwrap_or_default()
        };
        (furthest(f64::min), furthest(f64::max))
    }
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
