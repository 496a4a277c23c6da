//! Cutting triangles into columns. A column is solid, from edge to edge, at every height that a
//! triangle has inside it. So no wall leaks, however thin it is.

use std::ops::Range;

use rayon::prelude::*;

use super::columns::{Columns, Piece, TILE, TILE_COLUMNS};
use super::grid::{Grid, LARGE_HELP};
use super::stack::{Facing, Rules, Slab, Stack};
use super::triangles::{Kind, Point, Triangle, cross, dot, extent, minus};
use crate::input::InputError;
use crate::map::Cell;

/// In the tiles that triangles touch. It bounds the memory, with the next.
const MAX_COLUMNS: usize = 1 << 25;
const MAX_PIECES: usize = 1 << 26;
/// Columns times the triangles in each. It bounds the time.
const MAX_CUTS: f64 = (1 << 28) as f64;
/// How many tiles are cut at once, before their pieces are counted.
const BATCH: usize = 64;

/// A triangle in the grid's measure.
struct Face {
    corners: [Point; 3],
    kind: Kind,
    facing: Facing,
}

impl Face {
    /// `None` if it has no area: such a triangle stops no ray.
    fn new(triangle: Triangle, grid: &Grid) -> Option<Self> {
        let normal = grid.settings.upright(triangle.normal());
        let length = Some(dot(normal, normal).sqrt()).filter(|&length| length > 0.0)?;
        let facing = match normal[2] / length {
            up if up >= grid.settings.slope_cosine => Facing::Up,
            up if -up >= grid.settings.slope_cosine => Facing::Down,
            _ => Facing::Sideways,
        };
        let mut corners = triangle.corners.map(|corner| grid.place(corner));
        for axis in 0..2 {
            // A wall on a grid line is inside no column. It goes to the one behind it.
            let line = corners[0][axis].floor();
            if corners.iter().all(|corner| corner[axis] == line) {
                corners.iter_mut().for_each(|it| it[axis] -= 0.5_f64.copysign(normal[axis]));
            }
        }
        Some(Self { corners, kind: triangle.kind, facing })
    }

    /// Its height over the middle of a column, within those that it has there. Only ground has one:
    /// anything else counts at its highest.
    #[inline]
    fn middle(&self, x: u16, y: u16, [low, high]: [f64; 2]) -> f64 {
        if self.facing != Facing::Up || low == high {
            return high;
        }
        let [a, b, c] = self.corners;
        let [east, south, up] = cross(minus(b, a), minus(c, a));
        let [dx, dy] = [f64::from(x) + 0.5 - a[0], f64::from(y) + 0.5 - a[1]];
        (a[2] - (east * dx + south * dy) / up).min(high).max(low)
    }

    /// About how many columns it is in.
    fn column_count(&self) -> f64 {
        let [a, b, c] = self.corners;
        let side = |axis: usize| {
            let [low, high] = extent(self.corners.map(|corner| corner[axis]));
            high - low
        };
        cross(minus(b, a), minus(c, a))[2].abs() / 2.0 + side(0) + side(1) + 1.0
    }

    /// Visits each square that it is inside of, with the lowest and highest that it is there.
    #[inline]
    fn cut(&self, side: f64, within: [Range<u16>; 2], mut visit: impl FnMut(u16, u16, [f64; 2])) {
        let squares = |[low, high]: [f64; 2], within: &Range<u16>| {
            within.start.max((low / side) as u16)..within.end.min((high / side).ceil() as u16)
        };
        let edges = |square: u16| [square, square + 1].map(|line| f64::from(line) * side);
        for y in squares(extent(self.corners.map(|corner| corner[1])), &within[1]) {
            let (mut outline, mut count) = ([[0.0; 3]; 6], 0);
            clip(&self.corners, 1, edges(y), |point| {
                outline[count] = point;
                count += 1;
            });
            let outline = &outline[..count];
            let level = Some(extent(outline.iter().map(|it| it[2]))).filter(|it| it[0] == it[1]);
            for x in squares(extent(outline.iter().map(|it| it[0])), &within[0]) {
                let heights = level.unwrap_or_else(|| {
                    let mut heights = [f64::INFINITY, f64::NEG_INFINITY];
                    clip(outline, 0, edges(x), |[.., height]| {
                        heights = [heights[0].min(height), heights[1].max(height)];
                    });
                    heights
                });
                visit(x, y, heights);
            }
        }
    }
}

/// Visits in order the corners of the part of a convex outline that lies between two lines: the
/// ends of each edge's part, of which some may be the same point.
#[inline]
fn clip(outline: &[Point], axis: usize, [low, high]: [f64; 2], mut visit: impl FnMut(Point)) {
    for (&from, &to) in outline.iter().zip(outline.iter().cycle().skip(1)) {
        if from[axis].max(to[axis]) < low || from[axis].min(to[axis]) > high {
            continue;
        }
        for end in [from, to] {
            let line = end[axis].clamp(low, high);
            if line == end[axis] {
                visit(end);
            } else {
                // Multiplying first is exact, so an edge through a grid corner meets it exactly.
                let (along, whole) = (line - from[axis], to[axis] - from[axis]);
                visit([0, 1, 2].map(|it| from[it] + (to[it] - from[it]) * along / whole));
            }
        }
    }
}

pub(super) fn columns(
    triangles: Vec<Triangle>,
    grid: &Grid,
    cells: &[Cell],
) -> Result<Columns, InputError> {
    let past = |what: String| Err(InputError::new(what).with_help(LARGE_HELP));
    let faces: Vec<_> = triangles.into_iter().filter_map(|it| Face::new(it, grid)).collect();
    let (width, height) = (grid.width, grid.height);
    if faces.iter().map(Face::column_count).sum::<f64>() > MAX_CUTS {
        return past(format!(
            "on a grid of {width}x{height}, the triangles cover more than the limit of {MAX_CUTS} \
             cells in all"
        ));
    }
    let tiles = faces_by_tile(&faces, grid);
    if tiles.len() * TILE_COLUMNS > MAX_COLUMNS {
        return past(format!(
            "on a grid of {width}x{height}, the mesh is past the limit of {MAX_COLUMNS} columns"
        ));
    }
    let rules = Rules::new(grid, cells);
    let mut columns = Columns::new(width, height, grid.units(grid.settings.climb));
    for batch in tiles.chunks(BATCH) {
        let stacks = || vec![Stack::default(); TILE_COLUMNS];
        let cut = batch
            .par_iter()
            .with_min_len(4)
            .map_init(stacks, |stacks, tile| tile.cut(&faces, grid, &rules, stacks));
        for (tile, (ends, pieces)) in batch.iter().zip(cut.collect::<Vec<_>>()) {
            if columns.pieces.len() + pieces.len() > MAX_PIECES {
                return past(format!("the mesh makes more than the limit of {MAX_PIECES} cells"));
            }
            columns.add_tile(tile.corner, &ends, &pieces);
        }
    }
    columns.seal_slopes();
    Ok(columns)
}

struct Tile {
    corner: (u16, u16),
    faces: Vec<u32>,
}

/// The tiles that have any faces.
fn faces_by_tile(faces: &[Face], grid: &Grid) -> Vec<Tile> {
    let [across, down] = [grid.width, grid.height].map(|side| side.div_ceil(TILE));
    let corners = (0..down).flat_map(|y| (0..across).map(move |x| (x * TILE, y * TILE)));
    let mut tiles = Vec::from_iter(corners.map(|corner| Tile { corner, faces: Vec::new() }));
    for (number, face) in (0..).zip(faces) {
        face.cut(TILE.into(), [0..across, 0..down], |x, y, _| {
            tiles[usize::from(y) * usize::from(across) + usize::from(x)].faces.push(number);
        });
    }
    tiles.retain(|tile| !tile.faces.is_empty());
    tiles
}

impl Tile {
    /// Where each column ends among the pieces, and those. `stacks` is empty, before and after.
    fn cut(
        &self,
        faces: &[Face],
        grid: &Grid,
        rules: &Rules<'_>,
        stacks: &mut [Stack],
    ) -> (Vec<u32>, Vec<Piece>) {
        let (left, top) = self.corner;
        let within = [left..grid.width.min(left + TILE), top..grid.height.min(top + TILE)];
        for face in self.faces.iter().map(|&number| &faces[number as usize]) {
            face.cut(1.0, within.clone(), |x, y, heights| {
                if heights[0] <= heights[1] {
                    let heights = [heights[0], face.middle(x, y, heights), heights[1]]
                        .map(|height| ((height + 0.5) as u16).max(1));
                    let slab = Slab::new(face.kind, face.facing, heights);
                    stacks[usize::from((y - top) * TILE + x - left)].add(slab);
                }
            });
        }
        let mut pieces = Vec::new();
        let ends = stacks.iter_mut().map(|stack| {
            stack.finish(rules, &mut pieces);
            pieces.len() as u32
        });
        (ends.collect(), pieces)
    }
}
