//! Object layers: the cells that their objects cover.

use std::collections::BTreeMap;

use super::canvas::{Effect, Extent};
use super::cover;
use super::levels::TiledLayer;
use super::linked::LinkedFiles;
use super::markers::Marker;
use super::meaning::{Meaning, Thing};
use super::node::{Node, Tag};
use super::object::Object;
use super::options::Subject;
use super::reader::{DrawnWith, MapReader};
use super::shape::Shape;
use super::suspects::rule_setting;
use super::tileset::Picture;
use crate::import::wall_names::suggests_walls;
use crate::input::InputError;

/// One layer's objects while they are read.
struct ObjectLayer<'a> {
    layer: &'a TiledLayer<'a>,
    /// Nothing is drawn outside it.
    limits: &'a Extent,
    markers: Vec<Marker>,
    /// The cells of each class of objects that only the layer makes walls.
    wall_classes: BTreeMap<String, u64>,
}

impl MapReader<'_> {
    /// Draws the objects. What else they make has to wait until the map's extent is known.
    pub(super) fn read_objects(
        &mut self,
        layer: &TiledLayer<'_>,
        limits: &Extent,
        linked: &mut LinkedFiles<'_>,
    ) -> Result<Vec<Marker>, InputError> {
        let (markers, wall_classes) = Default::default();
        let mut read = ObjectLayer { layer, limits, markers, wall_classes };
        for node in layer.node.children(Tag::Object) {
            self.read_object(node, &mut read, linked)
                .map_err(|error| error.at(&node.source, node.span.clone()))?;
        }
        let is_doubtful = |class: &&String| {
            !class.is_empty() && !suggests_walls(class) && !self.options.dismisses(class)
        };
        let is_mixed = read.wall_classes.len() > 1 && self.options.walls.is_none();
        if let Some(first) = read.wall_classes.keys().find(is_doubtful).filter(|_| is_mixed) {
            let classes = read.wall_classes.iter().filter(|(class, _)| is_doubtful(class));
            let classes: Vec<_> = classes.map(|(class, &cells)| (class.clone(), cells)).collect();
            let setting = rule_setting(Subject::Property, first, "floor");
            self.warn_of_mixed_walls(layer, "classes", classes.into_iter(), &setting, first);
        }
        Ok(read.markers)
    }

    fn read_object(
        &mut self,
        node: &Node,
        read: &mut ObjectLayer<'_>,
        linked: &mut LinkedFiles<'_>,
    ) -> Result<(), InputError> {
        let (layer, grid) = (read.layer, self.grid);
        let template = node.attribute("template").map(|link| linked.template(link)).transpose()?;
        let template = template.as_deref();
        let own: Vec<&Node> = [node].into_iter().chain(template.map(|it| &it.object)).collect();
        let object = Object(&own);
        // A template's tile ids count within its own tilesets.
        let gid = (node.attribute("gid").map(|gid| (gid, self.tilesets)))
            .or_else(|| template.and_then(|it| Some((it.object.attribute("gid")?, &it.tilesets))));
        let gid = gid.map(|(gid, sets)| gid.whole::<u32>().map(|gid| (gid, sets))).transpose()?;
        let gid = gid.filter(|&(gid, _)| gid != 0);
        let tile = gid.and_then(|(gid, sets)| sets.find(gid));
        self.note_use(tile);
        let picture = match (gid, tile) {
            (_, Some(tile)) => Some(tile.as_object(object.size()?, grid)?),
            (Some(_), None) => Some(Picture::of_unknown_tile(object.size()?, grid)),
            (None, None) => None,
        };
        let (rotation, position) =
            (object.number("rotation")?, object.position(grid.object_unit())?);
        // A layer's offset is on the screen, while its objects are on the grid.
        let offset = grid.in_cells(layer.offset()?);
        let placed = |shape| grid.turn(shape, rotation).moved(position).moved(offset);
        let shape = placed(match picture {
            Some(picture) => picture.footprint(grid),
            None => object.outline(grid.object_unit())?,
        });

        let thing = Thing::new(Some(object), tile, layer, self.project);
        let meaning = thing.meaning(self.options)?;
        let cells = self.draw_object(&shape, &meaning, read)?;
        if meaning.is_from_layer() {
            *read.wall_classes.entry(thing.own_class().into()).or_default() += cells;
        }
        let mut causes = meaning.causes.clone();
        let shaped = tile.zip(picture).filter(|_| thing.heeds_shapes(&meaning, self.options));
        if let Some((tile, picture)) = shaped {
            for part in tile.shapes() {
                self.work.strokes(1)?;
                if Object(&[part]).is_label()? {
                    continue;
                }
                let meaning = thing.shape_meaning(part, self.project, self.options)?;
                let shape = tile.place_shape(Object(&[part]), picture, grid)?;
                self.work.cells(shape.points.len() as u64)?;
                self.draw_object(&placed(shape.mapped(|at| grid.in_cells(at))), &meaning, read)?;
                causes.extend(meaning.causes);
            }
        }
        causes.sort();
        causes.dedup();
        self.count(&causes, DrawnWith::Objects, 1);
        self.work.cells(16 * shape.points.len() as u64)?;
        let mut marker = Marker::new(object, &thing.lineage, shape, layer.level);
        marker.draws_cells = !meaning.effect.cell().has_footing();
        read.markers.push(marker);
        Ok(())
    }

    /// Returns how many cells it drew.
    fn draw_object(
        &mut self,
        shape: &Shape,
        meaning: &Meaning,
        read: &ObjectLayer<'_>,
    ) -> Result<u64, InputError> {
        if meaning.effect == Effect::Plain && meaning.suspects.is_empty() {
            return Ok(0);
        }
        let (brush, mut cells) = (self.brush(meaning), 0);
        for (y, columns) in cover::cells(shape, read.limits, self.work)? {
            cells += columns.end.abs_diff(columns.start);
            self.draw_shape(&brush, read.layer.level, y, columns);
        }
        Ok(cells)
    }
}
