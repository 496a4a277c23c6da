//! What objects make besides cells: named places, ramps and portals.

use std::collections::BTreeMap;

use super::canvas::Extent;
use super::cover;
use super::levels::level_number;
use super::node::{Field, Node, property_of};
use super::object::Object;
use super::reader::MapReader;
use super::shape::Shape;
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

/// An object as far as it marks a place, or may be a portal's end.
pub(super) struct Marker {
    shape: Shape,
    level: u8,
    id: String,
    name: String,
    /// A wall may well lie off the map, whatever its name.
    pub(super) draws_cells: bool,
    /// Most objects have none.
    wiring: Option<Box<Wiring>>,
}

struct Wiring {
    ramp: Option<Field>,
    to_layer: Option<Field>,
    portal: Option<Field>,
    one_way: bool,
}

impl Marker {
    pub(super) fn new(object: Object<'_>, lineage: &[&Node], shape: Shape, level: u8) -> Self {
        let set = |name| property_of(lineage, name).filter(|field| !field.value.is_empty());
        // A number or a reference to an object that is not set is 0.
        let counted =
            |name| set(name).filter(|it| it.value != "0" || it.kind() == "string").cloned();
        let (ramp, portal) = (set("sim_ramp").cloned(), counted("sim_portal"));
        let wiring = (ramp.is_some() || portal.is_some()).then(|| {
            let one_way = set("sim_one_way").is_some_and(Field::is_true);
            Box::new(Wiring { ramp, to_layer: counted("sim_to_layer"), portal, one_way })
        });
        let (id, name) = (object.0[0].text("id").into(), object.name().into());
        Self { shape, level, id, name, draws_cells: false, wiring }
    }
}

impl MapReader<'_> {
    /// `skipped_levels` are those under the lowest one that counts.
    pub(super) fn place_markers(
        &mut self,
        markers: &[Marker],
        extent: &Extent,
        skipped_levels: u8,
    ) -> Result<(), InputError> {
        let (mut by_id, mut by_name) = (BTreeMap::new(), BTreeMap::new());
        let (mut uses_of_name, mut portals, mut off_map) =
            (BTreeMap::new(), Vec::new(), Vec::new());
        for marker @ Marker { name, level, .. } in markers {
            let wiring = marker.wiring.as_deref();
            if let Some(wiring) = wiring {
                self.add_ramps(marker, wiring, extent, skipped_levels)?;
            }
            let portal = wiring.and_then(|it| Some((it.portal.as_ref()?, it.one_way)));
            let Extent { columns, rows } = cover::bounds(&marker.shape, extent);
            if columns.is_empty() || rows.is_empty() {
                if let Some((portal, _)) = portal {
                    return Err(portal.error("the portal is outside the map"));
                }
                off_map.extend(Some(name).filter(|name| !name.is_empty() && !marker.draws_cells));
                continue;
            }
            let (width, height) = (columns.end - columns.start, rows.end - rows.start);
            let centre = extent.pos(columns.start + width / 2, rows.start + height / 2, *level);
            portals.extend(portal.map(|(target, one_way)| (centre, target, one_way)));
            by_id.insert(marker.id.as_str(), centre);
            if !name.is_empty() {
                let uses: &mut u32 = uses_of_name.entry(name).or_default();
                *uses += 1;
                let name = if *uses == 1 { name.clone() } else { format!("{name}#{uses}") };
                by_name.entry(name.clone()).or_insert(centre);
                let corner = extent.pos(columns.start, rows.start, *level);
                self.drawing.places.push((name, Place::new(corner, width as u16, height as u16)));
            }
        }
        for (from, target, one_way) in portals {
            let (named, numbered) = (by_name.get(&target.value), by_id.get(&*target.value));
            let to: Option<&Pos> = match target.kind() {
                "object" => numbered,
                "int" => numbered.or(named),
                _ => named.or(numbered),
            };
            let to = *to.ok_or_else(|| {
                let cause = format!("the portal leads to `{}`, which is no object", target.value);
                target.error(cause).suggesting(&target.value, uses_of_name.keys())
            })?;
            self.join(Edit::Portal { from, to, one_way }, target);
        }
        if let Some(first) = off_map.first() {
            let (file, count) = (self.map.source.name(), off_map.len());
            let message = format!(
                "{file}: named objects outside the map are no places: `{first}` ({count} in all)"
            );
            self.drawing.warnings.push(Warning::new("place-off-map", None, message));
        }
        Ok(())
    }

    /// A ramp from each of the marker's cells to its neighbour on the other layer.
    fn add_ramps(
        &mut self,
        &Marker { ref shape, level, .. }: &Marker,
        wiring: &Wiring,
        extent: &Extent,
        skipped_levels: u8,
    ) -> Result<(), InputError> {
        let Some(written) = &wiring.ramp else { return Ok(()) };
        let direction =
            choose("direction", &written.value, &DIRECTIONS).map_err(|e| written.error(e))?;
        let to_level = match &wiring.to_layer {
            Some(field) => level_number(field)?.saturating_sub(skipped_levels),
            None => level.saturating_add(1),
        };
        let cells = cover::cells(shape, extent, self.work)?;
        if cells.is_empty() {
            return Err(written.error("the ramp is outside the map"));
        }
        for (y, columns) in cells {
            self.work.strokes(8 * (columns.end - columns.start) as u64)?;
            for x in columns {
                let from = extent.pos(x, y, level);
                let to = from.towards(direction).on_layer(to_level);
                if to.x >= self.drawing.width || to.y >= self.drawing.height {
                    return Err(written.error(format!("the ramp leads off the map from {from}")));
                }
                self.join(Edit::Ramp { from, to, one_way: wiring.one_way }, written);
            }
        }
        Ok(())
    }

    fn join(&mut self, edit: Edit, field: &Field) {
        let (source, span) = (field.source.clone(), field.span.clone());
        self.drawing.joins.push(Join { edit, source, span });
    }
}
