//! What reading a map gives.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::places::Places;
use crate::input::Warning;
use crate::map::{Map, Pos};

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
    pub(super) files_read: Vec<PathBuf>,
}

impl LoadedMap {
    pub(crate) fn new(map: Map) -> Self {
        let (places, warnings, notes, one_way, files_read) = Default::default();
        Self { map, places, warnings, notes, one_way, files_read }
    }

    /// Every file that was opened to make it, at any depth.
    pub(crate) fn files_read(&self) -> &[PathBuf] {
        &self.files_read
    }
}
