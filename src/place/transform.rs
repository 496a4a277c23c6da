//! Between points in the world and columns of the map.

use crate::map::{Map, MapError, Pos};

/// Why a point has no place on the map.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum PlaceError {
    /// A cell size that is not a finite number above 0.
    #[error("a cell size must be a finite number above 0, which {0} is not")]
    CellSize(f64),
    /// A point or an origin with a coordinate that is NaN or infinite.
    #[error("the point {0:?} has a coordinate that is not a finite number")]
    NotFinite([f64; 2]),
    /// A point that lies outside the map.
    #[error("the point {0:?} is off the map")]
    OffMap([f64; 2]),
    /// A point in this cell, with nothing walkable in it or beside it.
    #[error("nothing is walkable at or beside {0}")]
    NotWalkable(Pos),
    /// A layer of 0, or a last position that is off the map.
    #[error(transparent)]
    Map(#[from] MapError),
    /// A unit of height that is not a finite number above 0.
    #[error("a unit of height must be a finite number above 0, which {0} is not")]
    HeightUnit(f64),
    /// As [`PlaceError::NotFinite`], in three dimensions.
    #[error("the point {0:?} has a coordinate that is not a finite number")]
    NotFiniteInSpace([f64; 3]),
    /// A point in three dimensions that is more than a cell outside the map.
    #[error("the point {0:?} is off the map")]
    OutsideMap([f64; 3]),
    /// A point with no walkable floor under it, in its column or in those around.
    #[error("there is no walkable floor under or beside the point {0:?}")]
    NoFloor([f64; 3]),
}

/// How a world's coordinates lie over the map.
///
/// A point is in column `floor((x - origin_x) / cell_size)` and in the row found likewise, worked
/// out in `f64`. So a point on a border belongs to the cell to its east or south.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    origin: [f64; 2],
    /// The world's distance from one column to the next, and from one row to the next.
    pitch: [f64; 2],
}

impl Transform {
    /// Puts the map's north-west corner at `origin`, with x growing east and y south.
    pub fn new(origin: [f64; 2], cell_size: f64) -> Result<Self, PlaceError> {
        check_finite(origin)?;
        check_cell_size(cell_size)?;
        Ok(Self { origin, pitch: [cell_size; 2] })
    }

    /// For a world whose y grows north: the row is `floor((origin_y - y) / cell_size)`. The origin
    /// is still the north-west corner.
    #[must_use]
    pub fn with_y_north(self) -> Self {
        Self { pitch: [self.pitch[0], -self.pitch[0]], ..self }
    }

    /// The point in the middle of a cell.
    pub fn center(&self, at: Pos) -> [f64; 2] {
        let cell = [at.x, at.y];
        [0, 1].map(|axis| self.origin[axis] + (f64::from(cell[axis]) + 0.5) * self.pitch[axis])
    }

    /// The x and y of the cells that hold `point`, whatever is there.
    pub fn column(&self, map: &Map, point: [f64; 2]) -> Result<(u16, u16), PlaceError> {
        self.in_cells(map, point).map(|[x, y]| (x as u16, y as u16))
    }

    /// `point` measured in cells from the map's corner.
    pub(crate) fn in_cells(&self, map: &Map, point: [f64; 2]) -> Result<[f64; 2], PlaceError> {
        check_finite(point)?;
        let [x, y] = [0, 1].map(|axis| (point[axis] - self.origin[axis]) / self.pitch[axis]);
        if (0.0..map.width().into()).contains(&x) && (0.0..map.height().into()).contains(&y) {
            Ok([x, y])
        } else {
            Err(PlaceError::OffMap(point))
        }
    }
}

fn check_finite(point: [f64; 2]) -> Result<(), PlaceError> {
    if point.into_iter().all(f64::is_finite) { Ok(()) } else { Err(PlaceError::NotFinite(point)) }
}

pub(super) fn check_cell_size(size: f64) -> Result<(), PlaceError> {
    if size.is_finite() && size > 0.0 { Ok(()) } else { Err(PlaceError::CellSize(size)) }
}
