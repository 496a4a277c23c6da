//! One object's attributes and outline, with what its template gives.

use super::node::{Field, Node, parse_number};
use super::shape::{Point, Shape};
use crate::input::InputError;

const SHAPES: [&str; 6] = ["polygon", "polyline", "ellipse", "capsule", "point", "text"];

/// An object, then its template if it has one.
#[derive(Clone, Copy)]
pub(super) struct Object<'a>(pub(super) &'a [&'a Node]);

impl<'a> Object<'a> {
    fn attribute(self, name: &str) -> Option<&'a Field> {
        let mut fields = self.0.iter().filter_map(|node| node.attribute(name));
        fields.find(|field| !field.value.is_empty())
    }

    pub(super) fn name(self) -> &'a str {
        self.attribute("name").map_or("", |name| &name.value)
    }

    pub(super) fn number(self, name: &str) -> Result<f64, InputError> {
        self.attribute(name).map_or(Ok(0.0), Field::number)
    }

    pub(super) fn size(self) -> Result<Point, InputError> {
        Ok((self.number("width")?, self.number("height")?))
    }

    /// A template has no position to give.
    pub(super) fn position(self, unit: Point) -> Result<Point, InputError> {
        Ok((self.0[0].number("x")? / unit.0, self.0[0].number("y")? / unit.1))
    }

    /// The attribute that says what shape it is. A rectangle has none.
    fn shape(self) -> Option<&'a Field> {
        let mut fields = self.0.iter().flat_map(|node| &node.attributes);
        fields.find(|field| {
            SHAPES.contains(&&*field.name) && !field.value.is_empty() && !field.is_false()
        })
    }

    /// Whether it is a point or a text, which only mark a place.
    pub(super) fn is_label(self) -> Result<bool, InputError> {
        Ok(match self.shape().map(|shape| &*shape.name) {
            Some("point" | "text") => true,
            Some("polygon" | "polyline") => false,
            _ => self.size()? == (0.0, 0.0) && self.attribute("gid").is_none(),
        })
    }

    /// Its outline about its position before it is turned, in steps of `unit` pixels.
    pub(super) fn outline(self, unit: Point) -> Result<Shape, InputError> {
        let scaled = |(x, y): Point| (x / unit.0, y / unit.1);
        let pixels = self.size()?;
        let size = scaled(pixels);
        let is_large = size.0 > 1.0 && size.1 > 1.0;
        Ok(match self.shape().map(|field| (&*field.name, field)) {
            Some((kind @ ("polygon" | "polyline"), list)) => {
                let point = |text: &str| {
                    let (x, y) = text.split_once(',')?;
                    Some(scaled((parse_number(x)?, parse_number(y)?)))
                };
                let points: Option<Vec<_>> = list.value.split_whitespace().map(point).collect();
                let points = points.filter(|points| !points.is_empty());
                let points =
                    points.ok_or_else(|| list.error("the points are not pairs of numbers"))?;
                Shape { points, is_closed: kind == "polygon" }
            }
            Some(("ellipse", _)) if is_large => Shape::rounded(size, (size.0 / 2.0, size.1 / 2.0)),
            Some(("capsule", _)) if is_large => {
                let radius = pixels.0.min(pixels.1) / 2.0;
                Shape::rounded(size, scaled((radius, radius)))
            }
            _ => Shape::rectangle((0.0, 0.0), size),
        })
    }
}
