//! Maps from files and generators, with errors that point into the file.
//!
//! ```
//! use layersim::{Channel, Pos, import};
//!
//! let loaded = import::from_toml("[[map.layers]]\nrows = '.#.'")?;
//! let line = loaded.map.line(Pos::new(0, 0, 1), Pos::new(2, 0, 1), Channel::SIGHT)?;
//! assert_eq!(line.blocked_at(), Some(Pos::new(1, 0, 1)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// Some of the reading of values is here for scenarios, which are a feature of their own.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod build;
mod context;
mod document;
mod drawing;
mod floors;
mod formats;
mod generate;
mod heightmap;
mod indents;
mod layers;
mod legend;
mod loaded;
mod mesh_table;
mod picture;
mod places;
mod tables;
mod values;
mod wall_names;
mod wiring;

use std::path::Path;

pub(crate) use build::build_map;
use document::Document;
pub(crate) use floors::{MAX_FLOOR, floor_error, floor_past_limit, on_floor, uses_heights};
use formats::Contents;
pub(crate) use formats::{is_toml, read_scenario};
pub use generate::{city, tower};
pub(crate) use legend::{LegendCell, find_channel, legend_cell};
pub use loaded::LoadedMap;
pub(crate) use places::world_position;
pub use places::{Place, Places};
pub(crate) use tables::{CELL_NAMES, ChannelTables, JoinTable, MapTable, SightTable};
pub(crate) use values::{AreaValue, PosValue};
pub(crate) use wiring::{cells_where, exits, set_bits, special_cells};

use crate::input::{FileReader, MAX_SCENARIO_BYTES, Source};
pub use crate::input::{InputError, Warning};

#[cfg(doctest)]
#[doc = include_str!("../../docs/maps.md")]
struct MapsGuide;

/// Reads a mesh, a Moving AI map, a Tiled map, an LDtk project, a PNG or PGM picture, text rows, a
/// saved map, a TOML map, or the map of a scenario.
pub fn load(path: impl AsRef<Path>) -> Result<LoadedMap, InputError> {
    load_with_scenario(path.as_ref()).map(|(loaded, _)| loaded)
}

/// As [`load`], with the file's text if it is a scenario: it has more keys than a map.
pub(crate) fn load_with_scenario(path: &Path) -> Result<(LoadedMap, Option<Source>), InputError> {
    let files = FileReader::default();
    match formats::read(&files, path, MAX_SCENARIO_BYTES)? {
        Contents::Toml(source) => {
            let (loaded, is_scenario) = from_source(&source, &files)?;
            Ok((loaded, is_scenario.then_some(source)))
        }
        Contents::Cells(file) => Ok((build::build_file(file, &files)?, None)),
        Contents::Whole(file) => Ok((build::build_whole(file, &files)?, None)),
    }
}

/// Builds the map of a TOML map or scenario. Paths in it start from the current folder.
pub fn from_toml(text: &str) -> Result<LoadedMap, InputError> {
    from_source(&Source::new("<map>", text), &FileReader::default()).map(|(loaded, _)| loaded)
}

/// The map, and whether the text has other keys.
fn from_source(source: &Source, files: &FileReader) -> Result<(LoadedMap, bool), InputError> {
    let Document { map, sight, channels, other_keys } = Document::parse(source)?;
    Ok((build_map(source, &map, &sight, &channels, files)?, !other_keys.is_empty()))
}
