//! Named points and rectangles, and the positions and areas of a file resolved against them.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use super::values::{AreaValue, PosValue, WorldPoint};
use crate::input::{InputError, Source, Spanned};
use crate::map::{Cell, Map, Pos, Rect};
use crate::place::WorldTransform;

/// How far from a refused position a walkable one is looked for, to suggest it.
const SUGGESTION_REACH: u16 = 16;

/// A named rectangle on one layer. A point is a rectangle of one cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// The north-west corner.
    pub at: Pos,
    /// The number of columns.
    pub width: u16,
    /// The number of rows.
    pub height: u16,
}

impl Place {
    pub(crate) const fn new(at: Pos, width: u16, height: u16) -> Self {
        Self { at, width, height }
    }

    /// The cell that stands for the place: the walkable one nearest its centre, or the centre
    /// if none is walkable.
    pub fn position(&self, map: &Map) -> Pos {
        let Pos { x, y, layer } = self.at;
        let centre =
            Pos::new(x.saturating_add(self.width / 2), y.saturating_add(self.height / 2), layer);
        self.footing_nearest(centre, map).unwrap_or(centre)
    }

    fn footing_nearest(&self, target: Pos, map: &Map) -> Option<Pos> {
        if map.cell(target).has_footing() {
            return Some(target);
        }
        let columns = self.at.x..self.at.x.saturating_add(self.width).min(map.width());
        let rows = self.at.y..self.at.y.saturating_add(self.height).min(map.height());
        rows.flat_map(|y| columns.clone().map(move |x| Pos::new(x, y, target.layer)))
            .filter(|&at| map.cell(at).has_footing())
            .min_by_key(|at| at.distance_squared(target))
    }
}

/// The named places of a map.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Places(BTreeMap<String, Place>);

impl Places {
    /// The place of that name.
    pub fn get(&self, name: &str) -> Option<Place> {
        self.0.get(name).copied()
    }

    /// Every place, in the order of the names.
    pub fn iter(&self) -> impl Iterator<Item = (&str, Place)> {
        self.0.iter().map(|(name, &place)| (name.as_str(), place))
    }

    pub(crate) fn insert(&mut self, name: String, place: Place) {
        self.0.insert(name, place);
    }

    /// Adds a place under `name`, or else `name#2` and so on. `tried` counts the attempts so far.
    pub(super) fn insert_numbered(&mut self, name: &str, place: Place, tried: &mut u64) {
        loop {
            *tried += 1;
            let name = if *tried == 1 { name.into() } else { format!("{name}#{tried}") };
            if let Entry::Vacant(free) = self.0.entry(name) {
                free.insert(place);
                return;
            }
        }
    }

    /// As [`Places::get`], with an error that suggests a name.
    pub(crate) fn find(&self, name: &str) -> Result<Place, InputError> {
        self.get(name).ok_or_else(|| {
            let error = InputError::new(format!("unknown place `{name}`"));
            if self.0.is_empty() {
                error.with_help("this map has no named places; `[map.places]` adds some")
            } else {
                error.suggesting(name, self.0.keys())
            }
        })
    }
}

/// The cell for a point of the world. A closed door counts, as an event may open it.
pub(crate) fn world_position(map: &Map, point: [f64; 3]) -> Result<Pos, InputError> {
    let Some(world) = WorldTransform::of(map) else {
        return Err(InputError::new("this map has no world coordinates")
            .with_help("a map from a mesh or a heightmap has them; here, give a cell"));
    };
    world.locate_among(map, point, Cell::has_footing).map_err(|cause| {
        let corners = [[0.0; 3], [map.width().into(), map.height().into(), 0.0]];
        let [first, last] = corners
            .map(|corner| world.world_point(corner).map(|along| (along * 1e3).round() / 1e3));
        let up = if map.world.is_some_and(|frame| frame.is_z_up) { 'z' } else { 'y' };
        InputError::new(cause)
            .with_help(format!("the map's base runs from {first:?} to {last:?}, and {up} is up"))
    })
}

impl Spanned<PosValue> {
    /// The position, which is on the map.
    pub(crate) fn resolve(
        &self,
        source: &Source,
        map: &Map,
        places: &Places,
    ) -> Result<Pos, InputError> {
        let here = |error: InputError| error.at(source, self.span.clone());
        let at = match &self.value {
            PosValue::Cell(at) => *at,
            PosValue::Named(name) => places.find(name).map_err(here)?.position(map),
            &PosValue::World(WorldPoint(point)) => world_position(map, point).map_err(here)?,
        };
        map.check_bounds(at).map_err(|error| here(error.into()))?;
        Ok(at)
    }

    /// The position, which is walkable or a closed door.
    pub(crate) fn footing(
        &self,
        source: &Source,
        map: &Map,
        places: &Places,
    ) -> Result<Pos, InputError> {
        let at = self.resolve(source, map, places)?;
        let Err(cause) = map.check_footing(at) else { return Ok(at) };
        let error = source.error(self.span.clone(), cause);
        let mut column = (1..=map.top_layer()).map(|layer| at.on_layer(layer));
        let [x, y] = [at.x, at.y].map(|centre| centre.saturating_sub(SUGGESTION_REACH));
        let around = Place::new(Pos { x, y, ..at }, 2 * SUGGESTION_REACH, 2 * SUGGESTION_REACH);
        let nearby = around.footing_nearest(at, map);
        Err(match nearby.or_else(|| column.find(|&other| map.cell(other).has_footing())) {
            Some(other) => error.with_help(format!("the nearest walkable cell is {other}")),
            None => error,
        })
    }
}

impl Spanned<AreaValue> {
    /// The area, which is inside the map, and its layer if it is a named place.
    pub(crate) fn resolve(
        &self,
        source: &Source,
        map: &Map,
        places: &Places,
    ) -> Result<(Rect, Option<u8>), InputError> {
        let (area, layer) = match self.value {
            AreaValue::Cells(area) => (area, None),
            AreaValue::Named(ref name) => {
                let Place { at, width, height } =
                    places.find(name).map_err(|error| error.at(source, self.span.clone()))?;
                (Rect::new(at.x, at.y, width, height), Some(at.layer))
            }
        };
        let Rect { x, y, width, height } = area;
        if x.saturating_add(width) > map.width() || y.saturating_add(height) > map.height() {
            let cause = format!(
                "the area [{x}, {y}, {width}, {height}] reaches off the map, which is {}x{}",
                map.width(),
                map.height()
            );
            let error = source.error(self.span.clone(), cause);
            return Err(error.with_help("an area is [x, y, width, height]"));
        }
        Ok((area, layer))
    }
}
