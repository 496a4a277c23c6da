//! What the reader of a format is given besides its file.

use super::legend::Legend;
use super::tables::{LayerTable, MapTable};
use crate::input::{FileReader, Source};
use crate::map::Map;

pub(super) struct Context<'a> {
    /// The file that has `table`.
    pub source: &'a Source,
    pub table: &'a MapTable,
    /// The entry that names the file, unless that is the base of the map.
    pub layer: Option<&'a LayerTable>,
    /// Whether the file's lowest layer lands on layer 1.
    pub is_ground: bool,
    pub legend: &'a Legend,
    /// A map with the right channels, but not yet the cells.
    pub channels: &'a Map,
    /// Opens the files that this one names.
    pub files: &'a FileReader,
}

/// What the reader of a whole map is given.
pub(super) struct WholeContext<'a> {
    /// The file that has `table`.
    pub source: &'a Source,
    pub table: &'a MapTable,
    /// A map with the channels that `source` names, and no cells.
    pub channels: &'a Map,
    /// Opens the files that this one names.
    pub files: &'a FileReader,
}
