//! The three spatial indexes, each by its fastest way to build and to query.

use kiddo::{ImmutableKdTree, SquaredEuclidean};
use rstar::primitives::GeomWithData;

#[derive(Clone, Copy)]
pub struct Point {
    pub at: [f32; 2],
    pub number: u32,
}

pub trait Index: Send + Sync {
    /// `points` is not empty. `range` is what most queries will ask for.
    fn build(points: &[Point], range: u8) -> Self;

    /// Visits the number of each point within `range`, the edge included.
    fn query(&self, at: [f32; 2], range: u8, visit: impl FnMut(u32));
}

/// Distances between cells are exact in `f32`; the half keeps the edge in, however it is compared.
fn limit(range: u8) -> f32 {
    f32::from(range).powi(2) + 0.5
}

pub struct Kiddo(ImmutableKdTree<f32, 2>);

impl Index for Kiddo {
    fn build(points: &[Point], _: u8) -> Self {
        let entries: Vec<_> = points.iter().map(|point| (point.number, point.at)).collect();
        Self(ImmutableKdTree::new_from_entries_parallel(&entries).unwrap())
    }

    #[inline]
    fn query(&self, at: [f32; 2], range: u8, mut visit: impl FnMut(u32)) {
        let query = self.0.query(&at).within::<SquaredEuclidean<f32>>(limit(range));
        query.unsorted().visit(|found| visit(found.item));
    }
}

pub struct Rstar(rstar::RTree<GeomWithData<[f32; 2], u32>>);

impl Index for Rstar {
    fn build(points: &[Point], _: u8) -> Self {
        let items = points.iter().map(|point| GeomWithData::new(point.at, point.number));
        Self(rstar::RTree::bulk_load(items.collect()))
    }

    #[inline]
    fn query(&self, at: [f32; 2], range: u8, mut visit: impl FnMut(u32)) {
        self.0.locate_within_distance(at, limit(range)).for_each(|item| visit(item.data));
    }
}

/// The number travels in the position, which spares a lookup for each hit.
pub struct FlatSpatial(flat_spatial::Grid<(), Point>);

impl From<[f32; 2]> for Point {
    fn from(at: [f32; 2]) -> Self {
        Self { at, number: 0 }
    }
}

impl flat_spatial::Vec2 for Point {
    fn x(&self) -> f32 {
        self.at[0]
    }

    fn y(&self) -> f32 {
        self.at[1]
    }
}

impl Index for FlatSpatial {
    fn build(points: &[Point], range: u8) -> Self {
        let mut grid = flat_spatial::Grid::new(range.into());
        for &point in points {
            grid.insert(point, ());
        }
        Self(grid)
    }

    #[inline]
    fn query(&self, [x, y]: [f32; 2], range: u8, mut visit: impl FnMut(u32)) {
        let (reach, limit) = (f32::from(range), limit(range));
        let (low, high) = ([x - reach, y - reach].into(), [x + reach, y + reach].into());
        self.0.query_visitor(low, high, |(_, Point { at, number })| {
            if (at[0] - x).powi(2) + (at[1] - y).powi(2) < limit {
                visit(number);
            }
        });
    }
}
