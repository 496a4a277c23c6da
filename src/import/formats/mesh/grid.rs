//! The cells and the heights in which a mesh is measured.

use super::settings::Settings;
use super::triangles::{Point, minus};
use crate::input::InputError;
use crate::map::{MAX_SIDE, WorldFrame};

/// In metres. The pass is fastest where lines rise by few units, so it is no finer than it must be.
const HEIGHT_UNIT: f64 = 0.05;
/// A taller mesh gets a unit up to this many times as large.
const MAX_COARSENING: u8 = 4;
/// Room under the lowest point, so that even a floor there has ground.
const BASE: f64 = 1.0;
const MAX_HEIGHT: f64 = 65_000.0;
/// Corners are moved to the nearest of this many places in a cell's side, so that a wall which
/// was meant to lie on a grid line does.
const PLACES: f64 = 1024.0;

#[derive(Clone, Copy)]
pub(super) struct Grid {
    pub(super) settings: Settings,
    pub(super) width: u16,
    pub(super) height: u16,
    /// The north-west corner at height 0, as east, south and up.
    corner: Point,
    /// A cell's sides and a unit of height, in the mesh's units.
    steps: Point,
    /// In metres.
    pub(super) height_unit: f64,
}

impl Grid {
    /// The grid that holds these bounds, which are upright and in the mesh's units. Its lines do
    /// not depend on them, so a change to one end of a level moves no wall at the other.
    pub(super) fn round([low, high]: [Point; 2], settings: &Settings) -> Result<Self, InputError> {
        let size = minus(high, low).map(|length| length * settings.scale);
        let finest = HEIGHT_UNIT.min(settings.eye / 16.0);
        let mut units = (1..=MAX_COARSENING).map(|times| finest * f64::from(times));
        let height_unit = units.find(|unit| size[2] / unit <= MAX_HEIGHT).ok_or_else(|| {
            let (height, limit) = (size[2], finest * f64::from(MAX_COARSENING) * MAX_HEIGHT);
            InputError::new(format!(
                "the mesh is {height:.0} m high, past the limit of {limit:.0} m"
            ))
            .with_help(STRAY_HELP)
        })?;
        let steps = [settings.cell, settings.cell, height_unit].map(|it| it / settings.scale);
        // Levels are often built on a grid. Its lines go through the middles of cells, so that such
        // walls gain the same thickness on both sides, and about as much as any others do. With
        // none, a line between two middles would often slip past a corner that hides its ends.
        let [west, north] = [0, 1].map(|axis| snap(low[axis] / steps[axis] + 0.5).floor() - 0.5);
        let base = (low[2] / steps[2]).round() - BASE;
        let corner = [west * steps[0], north * steps[1], base * steps[2]];
        let mut grid =
            Self { settings: *settings, width: 0, height: 0, corner, steps, height_unit };
        let [width, height, _] = grid.measure(high).map(|side| side.ceil().max(1.0));
        if width.max(height) > MAX_SIDE.into() {
            let cause = format!(
                "the mesh is {:.0} by {:.0} m, which is {width}x{height} cells and past the limit \
                 of {MAX_SIDE} a side",
                size[0], size[1]
            );
            return Err(InputError::new(cause).with_help(LARGE_HELP));
        }
        (grid.width, grid.height) = (width as u16, height as u16);
        Ok(grid)
    }

    fn measure(&self, upright: Point) -> Point {
        [0, 1, 2].map(|axis| snap((upright[axis] - self.corner[axis]) / self.steps[axis]))
    }

    /// A point of the mesh in cells east and south, and in units of height.
    pub(super) fn place(&self, point: Point) -> Point {
        self.measure(self.settings.upright(point))
    }

    /// The inverse of [`Grid::place`].
    pub(super) fn point(&self, place: Point) -> Point {
        let upright = [0, 1, 2].map(|axis| self.corner[axis] + place[axis] * self.steps[axis]);
        self.settings.in_mesh_axes(upright)
    }

    /// That point, as a setting would have it.
    pub(super) fn written(&self, place: Point) -> String {
        let tenths = std::iter::successors(Some(1.0), |step| Some(step / 10.0));
        let digits = tenths.take_while(|&step| step > self.steps[2]).count();
        let [x, y, z] = self.point(place).map(|it| it + 0.0);
        format!("[{x:.digits$}, {y:.digits$}, {z:.digits$}]")
    }

    /// A length in metres, as a height.
    pub(super) fn units(&self, metres: f64) -> u16 {
        (metres / self.height_unit).round() as u16
    }

    pub(super) fn world_frame(&self) -> WorldFrame {
        WorldFrame {
            origin: self.point([0.0; 3]),
            cell: self.steps[0],
            height_unit: self.steps[2],
            metre: 1.0 / self.settings.scale,
            is_z_up: self.settings.is_z_up,
            climb: self.units(self.settings.climb),
        }
    }
}

const STRAY_HELP: &str = "`skip` in `[map.mesh]` leaves out a sky or a stray object";
pub(super) const LARGE_HELP: &str =
    "in `[map.mesh]`, check `scale`, take a larger `cell`, or `skip` a sky or a backdrop";

fn snap(value: f64) -> f64 {
    (value * PLACES).round() / PLACES
}
