//! From a row's coordinates to a point on walkable ground.

use super::header::{Header, Role};
use super::numbers::Numbers;
use super::records::Records;
use crate::input::{InputError, Source, Span};
use crate::map::{Cell, Map, Pos};
use crate::place::{PlaceError, Transform, WorldTransform};
use crate::scenario::file::TrackTable;
use crate::scenario::track::{Footing, Point, REACH};

enum Frame {
    Flat(Transform, Layers),
    World(WorldTransform),
}

/// Where a row's layer comes from.
enum Layers {
    Fixed(u8),
    Column(Role),
    /// The z at which each begins, from layer 2.
    Floors(Vec<f64>),
}

pub(super) struct Space<'a> {
    map: &'a Map,
    frame: Frame,
    footing: Footing,
    /// How many rows were not on walkable ground.
    pub moved: u64,
    /// The least and the most of x, and of y.
    extent: [[f64; 2]; 2],
    /// The refusal of the first row that is off the map, and how many are.
    strays: Option<(InputError, u64)>,
}

impl<'a> Space<'a> {
    pub(super) fn new(
        source: &Source,
        table: &TrackTable,
        header: &Header,
        map: &'a Map,
    ) -> Result<Self, InputError> {
        let refuse = |span: &Span, cause: &str| source.error(span.clone(), cause);
        let (has_z, has_layer) = (header.column(Role::Z).is_some(), header.column(Role::Layer));
        let is_scaled = table.origin.is_some() || table.cell_size.is_some();
        let says_cells = is_scaled
            || table.y_north.is_some()
            || table.layer.is_some()
            || table.floors.is_some()
            || table.columns.layer.is_some();
        let world = WorldTransform::of(map);
        let layers = match (&table.layer, &table.floors) {
            (Some(_), Some(floors)) => {
                return Err(refuse(&floors.span, "give `layer` or `floors`, not both"));
            }
            (Some(layer), None) if (1..=map.top_layer()).contains(&layer.0) => {
                Ok(Layers::Fixed(layer.0))
            }
            (Some(layer), None) => return Err(refuse(&layer.span, &which_layers(map))),
            (None, Some(floors)) if !floors.is_sorted_by(|low, high| low < high) => {
                return Err(refuse(&floors.span, "each floor must be higher than the one before"));
            }
            (None, Some(floors)) if has_z => Ok(Layers::Floors(floors.value.clone())),
            (None, Some(floors)) => return Err(refuse(&floors.span, "the log has no column `z`")),
            _ if has_layer.is_some() => Ok(Layers::Column(Role::Layer)),
            _ if map.top_layer() <= 1 && (world.is_none() || says_cells) => Ok(Layers::Fixed(1)),
            _ if has_z && !is_scaled && world.is_none() => Ok(Layers::Column(Role::Z)),
            _ if has_z => Err("the log's `z` could be a height or the number of a layer"),
            _ => Err("this map needs a column `z` or `layer`, and the log has neither"),
        };
        let frame = match world {
            Some(world) if has_z && !says_cells => Frame::World(world),
            _ => {
                let layers = layers.map_err(|cause| {
                    refuse(&table.file.span, cause)
                        .with_help("give `floors`, `columns.layer`, or one `layer` for everyone")
                })?;
                Frame::Flat(transform(source, table)?, layers)
            }
        };
        let (footing, extent) = (Footing::default(), [[f64::MAX, f64::MIN]; 2]);
        Ok(Self { map, frame, footing, moved: 0, extent, strays: None })
    }

    /// `None` for a row that is off the map, which [`Space::finish`] refuses.
    pub(super) fn read(
        &mut self,
        row: &Records,
        numbers: &mut Numbers,
    ) -> Result<Option<Point>, InputError> {
        let (map, [x, y]) = (self.map, [numbers.read(row, Role::X)?, numbers.read(row, Role::Y)?]);
        let (exact, cell) = match &self.frame {
            Frame::Flat(transform, layers) => {
                let layer = layers.read(row, numbers, map)?;
                for ([least, most], along) in self.extent.iter_mut().zip([x, y]) {
                    (*least, *most) = (least.min(along), most.max(along));
                }
                let Ok(exact) = transform.in_cells(map, [x, y]) else {
                    let first = || (row.error(format!("the point ({x}, {y}) is off the map")), 0);
                    self.strays.get_or_insert_with(first).1 += 1;
                    return Ok(None);
                };
                let own = Pos::new(exact[0] as u16, exact[1] as u16, layer);
                if map.cell(own).has_footing() {
                    return Ok(Some(Point::within(own, exact)));
                }
                (exact, self.footing.on_layer(map, Point::within(own, exact)))
            }
            Frame::World(world) => {
                let point = [x, y, numbers.read(row, Role::Z)?];
                let [x, y, height] = world.map_point(point);
                let cell = match world.locate_among(map, point, Cell::has_footing) {
                    Ok(cell) => Some(cell),
                    Err(PlaceError::NoFloor(_)) => {
                        let (last_x, last_y) = (map.width() - 1, map.height() - 1);
                        let own = Pos::new(last_x.min(x as u16), last_y.min(y as u16), 1);
                        let climb = map.world.map_or(0.0, |frame| frame.climb.into());
                        let highest = u32::try_from((height.round() + climb) as i64).ok();
                        let point = Point::within(own, [x, y]);
                        highest.and_then(|highest| self.footing.under(map, point, highest))
                    }
                    Err(cause) => {
                        let help = "on this map, x, y and z are the level's own, on the same axes";
                        return Err(row.error(cause).with_help(help));
                    }
                };
                ([x, y], cell)
            }
        };
        let cell = cell.ok_or_else(|| {
            row.error(format!("nothing is walkable within {REACH} cells of this point"))
        })?;
        self.moved += u64::from([cell.x, cell.y].map(f64::from) != exact.map(f64::floor));
        Ok(Some(Point::within(cell, exact)))
    }

    /// Refuses a log that leaves the map, with all that it takes to lay the one over the other.
    pub(super) fn finish(&mut self, rows: u64) -> Result<(), InputError> {
        let Some((error, count)) = self.strays.take() else { return Ok(()) };
        let ([[west, east], [least, most]], map) = (self.extent, self.map);
        Err(error
            .with_help(format!(
                "rows off the map: {count} of {rows}. The log has x from {west} to {east} and y \
                 from {least} to {most}, and the map has {}x{} cells",
                map.width(),
                map.height()
            ))
            .with_help("`origin`, `cell_size` and `y_north` lay the log over the map"))
    }
}

impl Layers {
    fn read(&self, row: &Records, numbers: &mut Numbers, map: &Map) -> Result<u8, InputError> {
        let (role, layer) = match self {
            &Self::Fixed(layer) => return Ok(layer),
            &Self::Column(role) => (role, numbers.read(row, role)? as usize),
            Self::Floors(floors) => {
                let z = numbers.read(row, Role::Z)?;
                (Role::Z, 1 + floors.partition_point(|&floor| floor <= z))
            }
        };
        let layer = u8::try_from(layer).ok().filter(|it| (1..=map.top_layer()).contains(it));
        layer.ok_or_else(|| {
            row.bad_value(role, format!("on no layer: {}", which_layers(map))).with_help(
                "for heights, or floors that count from 0, give `columns.z` and `floors`",
            )
        })
    }
}

fn which_layers(map: &Map) -> String {
    format!("the map's layers count from 1 to {}", map.top_layer())
}

fn transform(source: &Source, table: &TrackTable) -> Result<Transform, InputError> {
    let origin = table.origin.as_ref().map_or([0.0; 2], |origin| origin.value);
    let transform = Transform::new(origin, table.cell_size.as_ref().map_or(1.0, |size| size.value));
    let transform = transform.map_err(|cause| source.error(table.file.span.clone(), cause))?;
    let is_north = table.y_north.as_ref().is_some_and(|north| north.value);
    Ok(if is_north { transform.with_y_north() } else { transform })
}
