//! What to tell the user about a mesh: its size, and the settings that are probably wrong.

use super::grid::Grid;
use super::ground::Parts;
use super::settings::Settings;
use super::triangles::{Point, Triangle, dot, extent, minus};
use crate::import::mesh_table::MeshTable;
use crate::input::Warning;

/// The units that levels are built in, as metres.
const UNITS: [f64; 8] = [0.001, 0.01, 0.0254, 0.125, 1.0, 10.0, 100.0, 1000.0];
/// In metres.
const USUAL_WALL: f64 = 4.0;
const USUAL_LEVEL: f64 = 60.0;
/// More than this share of the ground apart from the rest would skew a load test.
const MAX_CUT_OFF_PERCENT: u64 = 5;

/// The measures of a mesh that betray a wrong `scale` or `up`.
pub(super) struct Shape {
    settings: Settings,
    triangles: usize,
    /// Upright, in the mesh's units.
    pub(super) bounds: [Point; 2],
    /// The area that faces each way: west or east, towards the other choice of `up`, and up.
    areas: Point,
    /// In the mesh's units: the median height of upright faces, by their area and by their number.
    wall_heights: Option<[f64; 2]>,
}

impl Shape {
    /// `None` if no triangle has an area.
    pub(super) fn of(triangles: &[Triangle], settings: &Settings) -> Option<Self> {
        let (mut areas, mut walls, mut bounds) = ([0.0; 3], Vec::new(), None::<[Point; 2]>);
        for triangle in triangles {
            let normal = settings.upright(triangle.normal());
            let area = dot(normal, normal).sqrt();
            if area == 0.0 {
                continue;
            }
            let corners = triangle.corners.map(|corner| settings.upright(corner));
            let [low, high] = bounds.get_or_insert([corners[0]; 2]);
            let other_up = if settings.is_z_up { -normal[1] } else { normal[1] };
            for (axis, part) in [normal[0].abs(), other_up, normal[2]].into_iter().enumerate() {
                [low[axis], high[axis]] =
                    extent(corners.iter().map(|it| it[axis]).chain([low[axis], high[axis]]));
                if part > 0.9 * area {
                    areas[axis] += if axis == 0 { area / 2.0 } else { area };
                }
            }
            let [bottom, top] = extent(corners.map(|corner| corner[2]));
            if normal[2].abs() < 0.2 * area && bottom < top {
                walls.push(((top - bottom) as f32, area as f32));
            }
        }
        walls.sort_unstable_by(|a, b| a.partial_cmp(b).unwrap_or(std::cmp::Ordering::Equal));
        let mut area_left = walls.iter().map(|wall| f64::from(wall.1)).sum::<f64>() / 2.0;
        let middle = walls.iter().find(|wall| {
            area_left -= f64::from(wall.1);
            area_left <= 0.0
        });
        let wall_heights = middle.map(|wall| [wall.0, walls[walls.len() / 2].0].map(f64::from));
        Some(Self {
            settings: *settings,
            triangles: triangles.len(),
            bounds: bounds?,
            areas,
            wall_heights,
        })
    }

    /// East, south and up, in metres.
    fn size(&self) -> Point {
        minus(self.bounds[1], self.bounds[0]).map(|length| length * self.settings.scale)
    }

    /// Levels have more floor than wall, and are wider than they are tall.
    fn doubt_of_up(&self) -> Option<String> {
        let ([sideways, other, up], [_, depth, height]) = (self.areas, self.size());
        let axis = if self.settings.is_z_up { "y" } else { "z" };
        (other > 1.2 * up.max(sideways) && depth < height).then(|| {
            format!(
                "the mesh seems to lie on its side, as most of its flat ground faces along {axis}: \
                 try `up = \"{axis}\"` in `[map.mesh]`"
            )
        })
    }

    fn doubt_of_scale(&self) -> Option<String> {
        let scale = self.settings.scale;
        let across = self.size().into_iter().fold(0.0, f64::max);
        let walls = self.wall_heights.map(|heights| heights.map(|height| height * scale));
        let (fault, measured, usual) = match walls {
            // Tall buildings have small faces too.
            Some([wall, face])
                if wall > 3.0 * USUAL_WALL
                    && face > 1.5 * USUAL_WALL
                    && across > 4.0 * USUAL_LEVEL =>
            {
                (format!("large, with walls {wall:.0} m high"), wall, USUAL_WALL)
            }
            None if across > 50.0 * USUAL_LEVEL => {
                (format!("large, at {across:.0} m across"), across, USUAL_LEVEL)
            }
            _ if across < USUAL_WALL => {
                (format!("small, at {across:.3} m across"), across, USUAL_LEVEL)
            }
            _ => return None,
        };
        let misfit = |unit: &f64| {
            let ratio = measured / scale * unit / usual;
            ratio.max(1.0 / ratio)
        };
        let unit = UNITS.into_iter().min_by(|a, b| misfit(a).total_cmp(&misfit(b)))?;
        (unit != scale).then(|| {
            format!(
                "the mesh seems too {fault}: try `scale = {unit}` in `[map.mesh]`, or whatever one \
                 of its units is in metres"
            )
        })
    }

    /// Each with its kind.
    fn doubt_list(&self) -> [(&'static str, Option<String>); 2] {
        [("mesh-up", self.doubt_of_up()), ("mesh-scale", self.doubt_of_scale())]
    }

    pub(super) fn doubts(&self) -> Vec<String> {
        self.doubt_list().into_iter().filter_map(|(_, doubt)| doubt).collect()
    }
}

/// The notes and the warnings.
pub(super) fn report(
    shape: &Shape,
    grid: &Grid,
    parts: &Parts,
    table: &MeshTable,
) -> (Vec<String>, Vec<Warning>) {
    let ([width, depth, height], cell) = (shape.size(), grid.settings.cell);
    let mut notes = vec![format!(
        "the mesh has {} triangles, and is {width:.1} by {depth:.1} m and {height:.1} m high; a \
         cell is {cell} m, and a unit of height {} m",
        shape.triangles, grid.height_unit as f32
    )];
    let mut warnings = Vec::new();
    // Whoever has written a setting may know better, and must be able to pass `check --strict`.
    let are_written = [table.up.is_some(), table.scale.is_some()];
    for ((kind, doubt), is_written) in shape.doubt_list().into_iter().zip(are_written) {
        if is_written {
            notes.extend(doubt);
        } else {
            warnings.extend(doubt.map(|doubt| Warning::new(kind, None, doubt)));
        }
    }
    let area = |floors: u64| floors as f64 * cell * cell;
    let (all, main) = (parts.total(), parts.main_size);
    notes.push(format!("{:.0} square metres are walkable", area(all)));
    if table.start.is_some() {
        let unreached = area(parts.unreached);
        notes.push(format!("`start` does not reach another {unreached:.0}, which are left out"));
    } else if (all - main) * 100 > all * MAX_CUT_OFF_PERCENT {
        let message = format!(
            "{}% of the ground cannot be reached from its main part, as roofs and sealed \
             insides cannot, yet entities may be put there; `start = [{}]` in `[map.mesh]` keeps \
             only that part",
            (all - main) * 100 / all,
            grid.written(parts.in_main)
        );
        warnings.push(Warning::new("cut-off-ground", None, message));
    }
    (notes, warnings)
}
