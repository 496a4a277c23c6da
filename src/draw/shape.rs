//! Outlines, and the signs made of them. The replay page draws the same in `symbols.js`.

use super::cell_kind::CellKind;
use super::palette::{self, Colour};
use super::passage::{Passage, PassageKind};

pub(super) type Point = [f32; 2];

#[derive(Clone, Copy)]
pub(super) enum Shape {
    /// Between two radii round the origin.
    Ring(f32, f32),
    /// A convex polygon's corners, clockwise on the screen.
    Polygon(&'static [Point]),
    /// From the north-west corner to the south-east one.
    Box(Point, Point),
    /// A stroke with round ends, and half its width.
    Stroke(Point, Point, f32),
}

impl Shape {
    /// How far outside a point is; negative inside.
    pub(super) fn distance(self, [x, y]: Point) -> f32 {
        let length = |x: f32, y: f32| (x * x + y * y).sqrt();
        match self {
            Self::Ring(0.0, outer) => length(x, y) - outer,
            Self::Ring(inner, outer) => (length(x, y) - outer).max(inner - length(x, y)),
            Self::Box([west, north], [east, south]) => {
                (west - x).max(x - east).max(north - y).max(y - south)
            }
            Self::Polygon(corners) => {
                let edges = corners.iter().zip(corners.iter().cycle().skip(1));
                let beyond = edges.map(|([ax, ay], [bx, by])| {
                    ((x - ax) * (by - ay) - (y - ay) * (bx - ax)) / length(bx - ax, by - ay)
                });
                beyond.fold(f32::MIN, f32::max)
            }
            Self::Stroke([ax, ay], [bx, by], half) => {
                let (dx, dy) = (bx - ax, by - ay);
                let along = ((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy).max(1e-6);
                let along = along.clamp(0.0, 1.0);
                length(x - ax - along * dx, y - ay - along * dy) - half
            }
        }
    }

    /// The north-west and south-east corners of a box round it.
    pub(super) fn bounds(self) -> [Point; 2] {
        match self {
            Self::Ring(_, outer) => [[-outer; 2], [outer; 2]],
            Self::Box(low, high) => [low, high],
            Self::Polygon(corners) => {
                let reach = corners.as_flattened().iter().fold(0.0, |most, it| it.abs().max(most));
                [[-reach; 2], [reach; 2]]
            }
            Self::Stroke([ax, ay], [bx, by], half) => {
                [[ax.min(bx) - half, ay.min(by) - half], [ax.max(bx) + half, ay.max(by) + half]]
            }
        }
    }
}

/// The outline of an entity with a radius of 1, by the number of its name.
pub(super) fn figure(name: u32) -> Shape {
    match name % 4 {
        0 => Shape::Ring(0.0, 1.0),
        1 => Shape::Polygon(&[[0.0, -1.25], [1.25, 0.0], [0.0, 1.25], [-1.25, 0.0]]),
        2 => Shape::Box([-0.88, -0.88], [0.88, 0.88]),
        _ => Shape::Polygon(&[[0.0, -1.2], [1.15, 0.85], [-1.15, 0.85]]),
    }
}

// The signs below are in a cell's own measure, round its centre.
const UP: Shape = Shape::Polygon(&[[-0.3, 0.22], [0.0, -0.26], [0.3, 0.22]]);
const DOWN: Shape = Shape::Polygon(&[[-0.3, -0.22], [0.3, -0.22], [0.0, 0.26]]);

/// What is drawn on a cell, with its colour and opacity.
pub(super) fn cell_sign(kind: CellKind) -> (&'static [Shape], Colour, f32) {
    let shapes: &[Shape] = match kind {
        CellKind::Void | CellKind::Floor | CellKind::Wall => &[],
        CellKind::StairsUp => &[UP],
        CellKind::StairsDown => &[DOWN],
        CellKind::OpenDoor => &[Shape::Box([-0.3, -0.3], [0.3, 0.3])],
        CellKind::ClosedDoor => &[Shape::Box([-0.32, -0.08], [0.32, 0.08])],
        CellKind::Window => {
            &[Shape::Box([-0.38, -0.38], [-0.06, -0.06]), Shape::Box([0.06, 0.06], [0.38, 0.38])]
        }
        CellKind::Water => &[
            Shape::Stroke([-0.26, 0.05], [-0.1, -0.05], 0.035),
            Shape::Stroke([-0.1, -0.05], [0.1, 0.05], 0.035),
            Shape::Stroke([0.1, 0.05], [0.26, -0.05], 0.035),
        ],
        CellKind::Bush => &[
            Shape::Box([-0.3, -0.2], [-0.14, -0.04]),
            Shape::Box([0.12, -0.28], [0.28, -0.12]),
            Shape::Box([-0.06, 0.12], [0.1, 0.28]),
        ],
    };
    let is_texture = matches!(kind, CellKind::Water | CellKind::Bush);
    if is_texture { (shapes, palette::TEXT, 0.2) } else { (shapes, palette::BACKGROUND, 0.82) }
}

/// What is drawn on the cell where a passage starts.
pub(super) fn passage_sign(Passage { kind, from, to }: Passage) -> (Vec<Shape>, Colour) {
    let [dx, dy] = [(from.x, to.x), (from.y, to.y)].map(|(a, b)| f32::from(b) - f32::from(a));
    // Strokes are given for a step to the east.
    let turned = |[x, y]: Point| [x * dx - y * dy, x * dy + y * dx];
    let stroke = |a, b, half| Shape::Stroke(turned(a), turned(b), half);
    let shapes = match kind {
        PassageKind::Barrier => {
            return (vec![stroke([0.44, -0.4], [0.44, 0.4], 0.05)], palette::QUIET);
        }
        PassageKind::Ramp => [-0.02, 0.2]
            .iter()
            .flat_map(|&tip| [-0.19, 0.19].map(|y| stroke([tip - 0.19, y], [tip, 0.0], 0.04)))
            .collect(),
        PassageKind::Lift => vec![if to.layer > from.layer { UP } else { DOWN }],
        PassageKind::Portal => vec![Shape::Ring(0.24, 0.38)],
    };
    (shapes, palette::PASSAGE)
}
