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
mod document;
mod drawing;
mod error;
mod file;
mod generate;
mod layers;
mod legend;
mod movingai;
mod names;
mod places;
mod png;
mod rows;
mod source;
mod tables;
mod tiled;
mod values;
mod wiring;

use std::collections::BTreeSet;
use std::path::Path;

pub(crate) use build::build_map;
use document::Document;
pub(crate) use error::printable;
pub use error::{InputError, Warning};
use file::MapFile;
pub(crate) use file::is_toml;
pub use generate::{city, tower};
pub(crate) use legend::legend_cell;
pub(crate) use names::{choose, find_channel, nearest, same_name};
pub use places::{Place, Places};
pub(crate) use source::{MAX_SCENARIO_BYTES, Source, Span};
pub(crate) use tables::{ChannelTables, MapTable, SightTable};
pub(crate) use values::{AreaValue, PosValue, Spanned, Whole};
pub(crate) use wiring::{cells_where, exits, set_bits, special_cells};

use crate::map::{Map, Pos};

#[cfg(doctest)]
#[doc = include_str!("../../docs/maps.md")]
struct MapsGuide;

/// A map, with what its files said besides.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LoadedMap {
    /// The map itself.
    pub map: Map,
    /// Its named points and rectangles.
    pub places: Places,
    /// What was accepted and is probably a mistake.
    pub warnings: Vec<Warning>,
    /// How the files were understood, such as which Tiled layer gave the walls.
    pub notes: Vec<String>,
    /// The steps that the files declare to have no step back.
    pub(crate) one_way: BTreeSet<(Pos, Pos)>,
}

impl LoadedMap {
    pub(crate) fn new(map: Map) -> Self {
        let (warnings, notes) = (Vec::new(), Vec::new());
        Self { map, places: Places::default(), warnings, notes, one_way: BTreeSet::new() }
    }
}

/// Reads a Moving AI map, a Tiled map, a PNG picture, text rows, a TOML map, or the map of a
/// scenario.
pub fn load(path: impl AsRef<Path>) -> Result<LoadedMap, InputError> {
    load_with_scenario(path.as_ref()).map(|(loaded, _)| loaded)
}

/// As [`load`], with the file's text if it is a scenario: it has more keys than a map.
pub(crate) fn load_with_scenario(path: &Path) -> Result<(LoadedMap, Option<Source>), InputError> {
    match MapFile::read(path, MAX_SCENARIO_BYTES)? {
        MapFile::Toml(source) => {
            let (loaded, is_scenario) = from_source(&source)?;
            Ok((loaded, is_scenario.then_some(source)))
        }
        file => Ok((build::build_file(path, file)?, None)),
    }
}

/// Builds the map of a TOML map or scenario. Paths in it start from the current folder.
pub fn from_toml(text: &str) -> Result<LoadedMap, InputError> {
    from_source(&Source::new("<map>", text)).map(|(loaded, _)| loaded)
}

/// The map, and whether the text has other keys.
fn from_source(source: &Source) -> Result<(LoadedMap, bool), InputError> {
    let Document { map, sight, channels, other_keys } = Document::parse(source)?;
    Ok((build_map(source, &map, &sight, &channels)?, !other_keys.is_empty()))
}
