//! Tiled's three kinds of coordinates: cells, the pixels of objects, and the pixels of the screen.

use super::node::Node;
use super::shape::{Point, Shape};
use crate::input::InputError;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Grid {
    /// The width and height of a cell on the screen.
    pub(super) tile: Point,
    pub(super) is_isometric: bool,
}

impl Grid {
    pub(super) fn of_map(map: &Node) -> Result<Self, InputError> {
        let orientation = map.text("orientation").trim().to_ascii_lowercase();
        if !["", "orthogonal", "isometric", "oblique"].contains(&orientation.as_str()) {
            let cause =
                format!("{orientation} maps are not supported: cells here form a square grid");
            let error = map.required("orientation")?.error(cause);
            return Err(error.with_help("orthogonal, isometric and oblique maps work"));
        }
        let [width, height] = ["tilewidth", "tileheight"].map(|name| {
            let field = map.required(name)?;
            let cause = || format!("`{name}` is {}, but a tile size is at least 1", field.value);
            Some(field.number()?).filter(|&side| side >= 1.0).ok_or_else(|| field.error(cause()))
        });
        Ok(Self { tile: (width?, height?), is_isometric: orientation == "isometric" })
    }

    /// The size of a cell in the coordinates of objects.
    pub(super) fn object_unit(self) -> Point {
        if self.is_isometric { (self.tile.1, self.tile.1) } else { self.tile }
    }

    pub(super) fn on_screen(self, (x, y): Point) -> Point {
        let (x, y) = if self.is_isometric { ((x - y) / 2.0, (x + y) / 2.0) } else { (x, y) };
        (x * self.tile.0, y * self.tile.1)
    }

    /// The inverse of `on_screen`.
    pub(super) fn in_cells(self, (x, y): Point) -> Point {
        let (x, y) = (x / self.tile.0, y / self.tile.1);
        if self.is_isometric { (y + x, y - x) } else { (x, y) }
    }

    /// Turns a shape in cells as Tiled does: on the screen.
    pub(super) fn turn(self, shape: Shape, degrees: f64) -> Shape {
        if degrees == 0.0 {
            return shape;
        }
        shape.mapped(|at| self.on_screen(at)).turned(degrees).mapped(|at| self.in_cells(at))
    }

    /// On the screen, the bottom left corner of the pictures in the cell [0, 0].
    pub(super) fn picture_corner(self) -> Point {
        (if self.is_isometric { -self.tile.0 / 2.0 } else { 0.0 }, self.tile.1)
    }
}
