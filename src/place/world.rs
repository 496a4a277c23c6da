//! Between points in three dimensions and cells, on a map whose heights say where its floors are.

use super::transform::{PlaceError, check_cell_size};
use crate::map::{Cell, Map, Pos, WorldFrame};

/// A step of 0.6 m, in the decimetres that a map's default heights suit.
const DEFAULT_CLIMB: u16 = 6;

/// How a map lies in a world of three dimensions. A map from a mesh or a heightmap has one.
///
/// The map's x and y follow the world's x and z, or x and -y where z is up.
///
/// ```
/// use layersim::place::WorldTransform;
/// use layersim::{Cell, Map, Pos};
///
/// let mut map = Map::open(8, 8)?;
/// map.fill(Pos::new(0, 0, 2), 4, 4, Cell::FLOOR)?;
/// WorldTransform::new([-2.0, 0.0, -2.0], 0.5, 0.1)?.attach_to(&mut map);
///
/// let world = WorldTransform::of(&map).unwrap();
/// assert_eq!(world.locate(&map, [-1.2, 0.0, -0.3])?, Pos::new(1, 3, 1));
/// assert_eq!(world.locate(&map, [-1.2, 3.1, -0.3])?, Pos::new(1, 3, 2));
/// assert_eq!(world.point(&map, Pos::new(1, 3, 2)), [-1.25, 3.0, -0.25]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WorldTransform(WorldFrame);

impl WorldTransform {
    /// Puts the map's north-west corner, at height 0, on `origin`, with y up. `height_unit` is the
    /// length in the world of one step of the map's [`Heights`](crate::Heights).
    pub fn new(origin: [f64; 3], cell_size: f64, height_unit: f64) -> Result<Self, PlaceError> {
        check_finite(origin)?;
        check_cell_size(cell_size)?;
        check_cell_size(height_unit).map_err(|_| PlaceError::HeightUnit(height_unit))?;
        let (cell, climb) = (cell_size, DEFAULT_CLIMB);
        Ok(Self(WorldFrame { origin, cell, height_unit, metre: 1.0, is_z_up: false, climb }))
    }

    /// For a world whose z is up, and whose y grows north.
    #[must_use]
    pub fn with_z_up(self) -> Self {
        Self(WorldFrame { is_z_up: true, ..self.0 })
    }

    /// How far over a point its floor may be, in the map's heights. It starts at 6.
    #[must_use]
    pub fn with_climb(self, climb: u16) -> Self {
        Self(WorldFrame { climb, ..self.0 })
    }

    /// The transform that a map carries, if any.
    pub fn of(map: &Map) -> Option<Self> {
        map.world.map(Self)
    }

    /// Makes the map carry this transform, also into its recordings.
    pub fn attach_to(self, map: &mut Map) {
        map.world = Some(self.0);
    }

    /// The highest walkable cell of the point's column whose floor is at most the climb above the
    /// point. Failing that, it is such a cell of one of the eight columns around: the one whose
    /// floor has its middle nearest, and of equally near ones that with the lower y, then x.
    pub fn locate(&self, map: &Map, point: [f64; 3]) -> Result<Pos, PlaceError> {
        self.locate_among(map, point, Cell::is_walkable)
    }

    /// The middle of a cell's floor.
    pub fn point(&self, map: &Map, at: Pos) -> [f64; 3] {
        self.world_point([f64::from(at.x) + 0.5, f64::from(at.y) + 0.5, map.floor(at).into()])
    }

    /// As [`WorldTransform::locate`], with another test of which cells count.
    pub(crate) fn locate_among(
        &self,
        map: &Map,
        point: [f64; 3],
        counts: fn(Cell) -> bool,
    ) -> Result<Pos, PlaceError> {
        check_finite(point)?;
        let [x, y, height] = self.map_point(point);
        let is_near = |along: f64, side: u16| (-1.0..f64::from(side) + 1.0).contains(&along);
        if !(is_near(x, map.width()) && is_near(y, map.height())) {
            return Err(PlaceError::OutsideMap(point));
        }
        // Floors were rounded to whole heights too.
        let highest_floor = height.round() + f64::from(self.0.climb);
        let in_column = |x: i32, y: i32| {
            let on_map = |along: i32, side| u16::try_from(along).ok().filter(|&along| along < side);
            (map.column(on_map(x, map.width())?, on_map(y, map.height())?))
                .filter(|&(_, cell, it)| counts(cell) && f64::from(it.floor) <= highest_floor)
                .max_by_key(|(_, _, profile)| profile.floor)
                .map(|(at, ..)| at)
        };
        let distance = |at: Pos| -> f64 {
            self.point(map, at).into_iter().zip(point).map(|(a, b)| (a - b) * (a - b)).sum()
        };
        let (x, y) = (x.floor() as i32, y.floor() as i32);
        let around =
            (y - 1..=y + 1).flat_map(|y| (x - 1..=x + 1).filter_map(move |x| in_column(x, y)));
        in_column(x, y)
            .or_else(|| around.min_by(|&a, &b| distance(a).total_cmp(&distance(b))))
            .ok_or(PlaceError::NoFloor(point))
    }

    /// A point of the world in cells east, cells south and the map's heights.
    pub(crate) fn map_point(&self, point: [f64; 3]) -> [f64; 3] {
        let WorldFrame { origin, cell, height_unit, is_z_up, .. } = self.0;
        let [x, y, z] = [0, 1, 2].map(|axis| point[axis] - origin[axis]);
        let (south, up) = if is_z_up { (-y, z) } else { (z, y) };
        [x / cell, south / cell, up / height_unit]
    }

    /// How high in the world the map's height 0 is, and one step of its heights.
    #[cfg(feature = "cli")]
    pub(crate) fn vertical(&self) -> (f64, f64) {
        (self.0.origin[if self.0.is_z_up { 2 } else { 1 }], self.0.height_unit)
    }

    /// The inverse of `map_point`.
    pub(crate) fn world_point(&self, [x, y, height]: [f64; 3]) -> [f64; 3] {
        let WorldFrame { origin, cell, height_unit, is_z_up, .. } = self.0;
        let (east, south, up) = (x * cell, y * cell, height * height_unit);
        let offset = if is_z_up { [east, -south, up] } else { [east, up, south] };
        [0, 1, 2].map(|axis| origin[axis] + offset[axis])
    }
}

fn check_finite(point: [f64; 3]) -> Result<(), PlaceError> {
    let is_finite = point.into_iter().all(f64::is_finite);
    if is_finite { Ok(()) } else { Err(PlaceError::NotFiniteInSpace(point)) }
}
