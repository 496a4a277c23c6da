//! Triangle meshes as maps. A file gives triangles; these are cut into the columns of a grid; the
//! columns' floors are joined, and then shared out among layers.
//!
//! Floats meet only the operations that IEEE 754 fixes to the last bit, in an order that threads
//! do not change, so a mesh gives the same map everywhere.

mod advice;
mod columns;
mod gltf;
mod grid;
mod ground;
mod layers;
mod names;
mod obj;
mod paint;
mod raster;
mod settings;
mod stack;
mod triangles;

use std::path::Path;

use advice::Shape;
use grid::Grid;
use ground::Parts;
use names::Names;
use settings::Settings;
use triangles::Triangle;

use crate::import::context::WholeContext;
use crate::import::loaded::LoadedMap;
use crate::import::mesh_table::MeshTable;
use crate::input::InputError;

pub(super) const GLB_SIGNATURE: &[u8] = b"glTF\x02\0\0\0";

pub(super) fn read_obj(
    path: &Path,
    bytes: &[u8],
    context: &WholeContext<'_>,
) -> Result<LoadedMap, InputError> {
    let mut warnings = Vec::new();
    let mut loaded = read(context, |names| obj::read(path, bytes, names, &mut warnings))?;
    loaded.warnings.extend(warnings);
    Ok(loaded)
}

pub(super) fn read_gltf(
    path: &Path,
    bytes: &[u8],
    context: &WholeContext<'_>,
) -> Result<LoadedMap, InputError> {
    read(context, |names| gltf::read(path, bytes, names, context.files))
}

fn read(
    context: &WholeContext<'_>,
    triangles: impl FnOnce(&mut Names<'_>) -> Result<Vec<Triangle>, InputError>,
) -> Result<LoadedMap, InputError> {
    let defaults = MeshTable::default();
    let table = context.table.mesh.as_ref().unwrap_or(&defaults);
    table.used.get_or_init(|| ());
    let settings = Settings::new(context.source, table)?;
    let mut names = Names::new(context, table)?;
    let triangles = triangles(&mut names)?;
    let Some(shape) = Shape::of(&triangles, &settings) else {
        let error = InputError::new("the mesh has no triangles");
        return Err(if table.skip.is_empty() { error } else { error.with_help(ALL_SKIPPED) });
    };
    let advised = |error| shape.doubts().iter().fold(error, InputError::with_help);
    let grid = Grid::round(shape.bounds, &settings).map_err(advised)?;
    let mut columns = raster::columns(triangles, &grid, &names.cells()).map_err(advised)?;
    let mut parts = Parts::of(&columns).ok_or_else(|| advised(ground::none_error(&settings)))?;
    if let Some(starts) = &table.start {
        parts.keep_reached(&mut columns, &grid, context.source, starts)?;
    }
    let (notes, warnings) = advice::report(&shape, &grid, &parts, table);
    drop(parts);
    let layers = layers::of_floors(&columns).map_err(advised)?;
    let mut loaded = LoadedMap::new(paint::map(&columns, layers, &grid)?);
    loaded.notes = notes;
    loaded.warnings = [names.unmatched(), warnings].concat();
    Ok(loaded)
}

const ALL_SKIPPED: &str = "`skip` may have left out all of them";
