//! What a level holds, as rectangles of pixels from its corner.

use rustc_hash::FxHashMap;

use super::json::{Entity, Layer};
use super::levels::{ChosenLevel, Pixels};
use super::meaning::Judge;
use crate::input::InputError;

pub(super) struct Thing {
    pub area: Pixels,
    /// Its index among the judge's.
    pub meaning: usize,
    /// Of its layer, in pixels.
    pub grid: u16,
}

#[derive(Default)]
pub(super) struct Contents {
    /// From the lowest layer.
    pub things: Vec<Thing>,
    pub entities: Vec<(String, Pixels)>,
}

impl Contents {
    pub(super) fn of(level: &ChosenLevel, judge: &mut Judge<'_>) -> Result<Self, InputError> {
        let mut contents = Self::default();
        for layer in level.layers.iter().rev() {
            if layer.is_int_grid() {
                contents.add_values(layer, judge).map_err(|error| {
                    error.within(format!("the layer `{}` of `{}`", layer.identifier, level.name))
                })?;
            }
            let (mut judged, side) = (FxHashMap::default(), i64::from(layer.grid.get()));
            for tile in layer.auto_layer_tiles.iter().chain(&layer.grid_tiles) {
                let meaning = *judged.entry(tile.id).or_insert_with(|| judge.tile(layer, tile.id));
                contents.add(layer, area(layer, tile.px.map(i64::from), [side; 2]), meaning);
            }
            for entity in &layer.entity_instances {
                let area = entity_area(layer, entity, judge);
                contents.add(layer, area, judge.entity(layer, entity));
                contents.entities.push((entity.identifier.clone(), area));
            }
        }
        Ok(contents)
    }

    fn add(&mut self, layer: &Layer, area: Pixels, meaning: Option<usize>) {
        self.things.extend(meaning.map(|meaning| Thing { area, meaning, grid: layer.grid.get() }));
    }

    fn add_values(&mut self, layer: &Layer, judge: &mut Judge<'_>) -> Result<(), InputError> {
        let (columns, side) = (u64::from(layer.columns), i64::from(layer.grid.get()));
        let (cells, mut judged) = (columns * u64::from(layer.rows), FxHashMap::default());
        let mut add_run = |index: u64, length: usize, value: u32| {
            if value > 0 {
                let meaning = *judged.entry(value).or_insert_with(|| judge.value(layer, value));
                let corner = [index % columns, index / columns].map(|along| along as i64 * side);
                self.add(layer, area(layer, corner, [length as i64 * side, side]), meaning);
            }
        };
        let misfit = |what: String| {
            Err(InputError::new(format!("it is {columns}x{}, but has {what}", layer.rows)))
        };
        match (&layer.int_grid_csv, &layer.int_grid) {
            (Some(values), _) if values.len() as u64 != cells => {
                return misfit(format!("{} values", values.len()));
            }
            (Some(values), _) => {
                let (rows, mut index) = (values.chunks(columns.max(1) as usize), 0);
                for run in rows.flat_map(|row| row.chunk_by(|a, b| a == b)) {
                    add_run(index, run.len(), run[0]);
                    index += run.len() as u64;
                }
            }
            (None, Some(sparse)) => {
                for one in sparse {
                    if u64::from(one.coord_id) >= cells {
                        return misfit(format!("a value at `coordId` {}", one.coord_id));
                    }
                    add_run(one.coord_id.into(), 1, u32::try_from(one.v).map_or(0, |v| v + 1));
                }
            }
            (None, None) => return misfit("no `intGridCsv`".into()),
        }
        Ok(())
    }
}

fn area(layer: &Layer, corner: [i64; 2], size: [i64; 2]) -> Pixels {
    [0, 1].map(|axis| [0, size[axis]].map(|edge| layer.offset()[axis] + corner[axis] + edge))
}

/// Older versions give the size and the pivot only in the definition.
fn entity_area(layer: &Layer, entity: &Entity, judge: &Judge<'_>) -> Pixels {
    let usual = judge.definition(entity);
    let size = [
        entity.width.or(usual.map(|it| it.width)).unwrap_or(0),
        entity.height.or(usual.map(|it| it.height)).unwrap_or(0),
    ];
    let pivot = entity.pivot.or(usual.map(|it| [it.pivot_x, it.pivot_y])).unwrap_or_default();
    let corner = [0, 1].map(|axis| (entity.px[axis] - pivot[axis] * f64::from(size[axis])) as i32);
    area(layer, corner.map(i64::from), size.map(i64::from))
}
