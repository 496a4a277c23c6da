//! Objects: walls and other cells, named places, ramps and portals.

use std::collections::BTreeMap;

use super::canvas::{Effect, Extent};
use super::levels::{TiledLayer, level_number};
use super::linked::Tileset;
use super::node::{Field, Node, Tag, parse_number};
use super::reader::{DrawnWith, MapReader};
use super::shape::{Point, RowRun, Shape};
use crate::import::drawing::Join;
use crate::import::places::Place;
use crate::input::{InputError, Warning, choose};
use crate::map::{Direction, Edit, Pos};

const DIRECTIONS: [(&str, Direction); 4] = [
    ("north", Direction::North),
    ("east", Direction::East),
    ("south", Direction::South),
    ("west", Direction::West),
];

/// An object, then the template, the tile and the layers that it inherits from.
struct Object<'a> {
    /// Only the object and its template have attributes to give.
    own: &'a [&'a Node],
    lineage: &'a [&'a Node],
}

impl Object<'_> {
    fn attribute(&self, name: &str) -> Option<&Field> {
        let mut fields = self.own.iter().filter_map(|node| node.attribute(name));
        fields.find(|field| !field.value.is_empty())
    }

    fn number(&self, name: &str) -> Result<f64, InputError> {
        self.attribute(name).map_or(Ok(0.0), Field::number)
    }

    fn is(&self, shape: &str) -> bool {
        self.attribute(shape).is_some_and(Field::is_true)
    }

    /// A property that is set. An object reference that is not set is 0.
    fn property(&self, name: &str) -> Option<&Field> {
        let field = self.lineage.iter().find_map(|node| node.property(name));
        field.filter(|field| !field.value.is_empty() && field.value != "0")
    }
}

/// What the objects read so far leave for later.
#[derive(Default)]
struct Deferred {
    /// By `name`, and by `id` for Tiled's references between objects.
    targets: BTreeMap<String, Pos>,
    uses_of_name: BTreeMap<String, u32>,
    portals: Vec<(Pos, Field, bool)>,
    off_map: Vec<String>,
}

impl MapReader<'_> {
    pub(super) fn read_objects(&mut self, layers: &[TiledLayer<'_>]) -> Result<(), InputError> {
        let mut deferred = Deferred::default();
        for layer in layers {
            for node in layer.node.children(Tag::Object) {
                self.read_object(node, layer, &mut deferred)
                    .map_err(|error| error.at(&node.source, node.span.clone()))?;
            }
        }
        for (from, target, one_way) in deferred.portals {
            let to = *deferred.targets.get(&target.value).ok_or_else(|| {
                let cause = format!("the portal leads to `{}`, which is no object", target.value);
                target.error(cause).suggesting(&target.value, deferred.uses_of_name.keys())
            })?;
            self.join(Edit::Portal { from, to, one_way }, &target);
        }
        if let Some(first) = deferred.off_map.first() {
            let count = deferred.off_map.len();
            let message = format!(
                "{}: named objects outside the map are no places: `{first}` ({count} in all)",
                self.map.source.name()
            );
            self.drawing.warnings.push(Warning::new("place-off-map", None, message));
        }
        Ok(())
    }

    fn read_object(
        &mut self,
        node: &Node,
        layer: &TiledLayer<'_>,
        deferred: &mut Deferred,
    ) -> Result<(), InputError> {
        let template =
            node.attribute("template").map(|link| self.linked.template(link)).transpose()?;
        let own: Vec<&Node> =
            [node].into_iter().chain(template.as_ref().map(|t| &t.object)).collect();
        let map_tilesets = self.tilesets.clone();
        // A template's tile ids count within its own tilesets.
        let gid = match (node.attribute("gid"), &template) {
            (Some(gid), _) => Some((gid, &*map_tilesets)),
            (None, Some(template)) => {
                template.object.attribute("gid").zip(Some(&template.tilesets))
            }
            (None, None) => None,
        };
        let tile = gid.map(|(gid, sets)| gid.whole().map(|gid| sets.find(gid))).transpose()?;
        let tile_node = tile.flatten().and_then(|(_, node)| node);
        let lineage = [&own[..], tile_node.as_slice(), &layer.lineage].concat();
        let object = Object { own: &own, lineage: &lineage };
        let shape =
            self.shape(&object, layer, tile.map(|deferred| deferred.map(|(set, _)| set)))?;

        let meaning = self.options.meaning(&lineage, layer.is_walls)?;
        if meaning.effect != Effect::Plain {
            for (y, columns) in shape.cells(&self.map_extent, &mut self.work)? {
                self.canvases[usize::from(layer.level - 1)].stroke(y, columns, meaning.effect);
            }
            self.count(&meaning, layer, DrawnWith::Objects, 1);
        }
        let one_way = object.property("sim_one_way").is_some_and(Field::is_true);
        if let Some(direction) = object.property("sim_ramp") {
            let cells = shape.cells(&self.map_extent, &mut self.work)?;
            self.add_ramps(
                &cells,
                layer.level,
                direction,
                object.property("sim_to_layer"),
                one_way,
            )?;
        }
        let name = object.attribute("name").map(|name| &name.value);
        let Extent { columns, rows } = shape.bounds(&self.map_extent);
        if columns.is_empty() || rows.is_empty() {
            deferred.off_map.extend(name.cloned());
            return match object.property("sim_portal") {
                Some(portal) => Err(portal.error("the portal is outside the map")),
                None => Ok(()),
            };
        }
        let (width, height) = (columns.end - columns.start, rows.end - rows.start);
        let centre = self.pos(columns.start + width / 2, rows.start + height / 2, layer.level);
        deferred
            .portals
            .extend(object.property("sim_portal").map(|to| (centre, to.clone(), one_way)));
        deferred.targets.extend(node.attribute("id").map(|id| (id.value.clone(), centre)));
        if let Some(name) = name {
            let uses = deferred.uses_of_name.entry(name.clone()).or_default();
            *uses += 1;
            let name = if *uses == 1 { name.clone() } else { format!("{name}#{uses}") };
            deferred.targets.entry(name.clone()).or_insert(centre);
            let corner = self.pos(columns.start, rows.start, layer.level);
            self.drawing.places.push((name, Place::new(corner, width as u16, height as u16)));
        }
        Ok(())
    }

    /// `tile` is `Some` for a tile object, with its tileset if that is known.
    fn shape(
        &self,
        object: &Object<'_>,
        layer: &TiledLayer<'_>,
        tile: Option<Option<&Tileset>>,
    ) -> Result<Shape, InputError> {
        let in_cells = |(x, y): Point| (x / self.tile.0, y / self.tile.1);
        let mut offset = layer.offset()?;
        if let Some(aspect) = self.isometric_aspect {
            // A layer's offset is on the screen, while its objects are on the grid.
            offset = (offset.1 + offset.0 / aspect, offset.1 - offset.0 / aspect);
        }
        let position = in_cells((object.number("x")? + offset.0, object.number("y")? + offset.1));
        let size = in_cells((object.number("width")?, object.number("height")?));
        let is_large = size.0 > 1.0 && size.1 > 1.0;
        let shape = if let Some(list) = object.attribute("polygon").or(object.attribute("polyline"))
        {
            let point = |text: &str| {
                let (x, y) = text.split_once(',')?;
                Some(in_cells((parse_number(x)?, parse_number(y)?)))
            };
            let points: Option<Vec<_>> = list.value.split_whitespace().map(point).collect();
            let points = points.ok_or_else(|| list.error("the points are not pairs of numbers"))?;
            Shape { points, is_closed: list.name == "polygon" }
        } else if tile.is_some() && self.isometric_aspect.is_some() {
            // The picture stands upright on the cell whose lowest corner is its position.
            Shape::rectangle((-1.0, -1.0), (1.0, 1.0))
        } else if let Some(set) = tile {
            let size = if size == (0.0, 0.0) { (1.0, 1.0) } else { size };
            let anchor = anchor(set.map_or("", |set| &set.alignment));
            Shape::rectangle((-anchor.0 * size.0, -anchor.1 * size.1), size)
        } else if object.is("ellipse") && is_large {
            Shape::rounded(size, (size.0 / 2.0, size.1 / 2.0))
        } else if object.is("capsule") && is_large {
            let radius = (size.0 * self.tile.0).min(size.1 * self.tile.1) / 2.0;
            Shape::rounded(size, in_cells((radius, radius)))
        } else {
            Shape::rectangle((0.0, 0.0), size)
        };
        Ok(shape.placed(position, object.number("rotation")?, self.tile))
    }

    /// A ramp from each of the cells to its neighbour on the other layer.
    fn add_ramps(
        &mut self,
        cells: &[RowRun],
        level: u8,
        written: &Field,
        to_layer: Option<&Field>,
        one_way: bool,
    ) -> Result<(), InputError> {
        let direction =
            choose("direction", &written.value, &DIRECTIONS).map_err(|e| written.error(e))?;
        let to_level = match to_layer {
            Some(field) => level_number(field)?.saturating_sub(self.skipped_levels),
            None => level.saturating_add(1),
        };
        if cells.is_empty() {
            return Err(written.error("the ramp is outside the map"));
        }
        for (y, columns) in cells {
            self.work.strokes(8 * (columns.end - columns.start) as u64)?;
            for x in columns.clone() {
                let from = self.pos(x, *y, level);
                let to = from.towards(direction).on_layer(to_level);
                if to.x >= self.drawing.width || to.y >= self.drawing.height {
                    return Err(written.error(format!("the ramp leads off the map from {from}")));
                }
                self.join(Edit::Ramp { from, to, one_way }, written);
            }
        }
        Ok(())
    }

    fn join(&mut self, edit: Edit, field: &Field) {
        let (source, span) = (field.source.clone(), field.span.clone());
        self.drawing.joins.push(Join { edit, source, span });
    }

    fn pos(&self, x: i64, y: i64, level: u8) -> Pos {
        let Extent { columns, rows } = &self.map_extent;
        Pos::new((x - columns.start) as u16, (y - rows.start) as u16, level)
    }
}

/// The point of a picture that an alignment names, as shares of its width and height.
fn anchor(alignment: &str) -> Point {
    let share = |start: &str, end: &str| match alignment {
        _ if alignment.contains(start) => 0.0,
        _ if alignment.contains(end) => 1.0,
        _ => 0.5,
    };
    match alignment {
        "" | "unspecified" => (0.0, 1.0),
        _ => (share("left", "right"), share("top", "bottom")),
    }
}
