//! Saved maps, with what their files said besides.

use std::path::Path;

use crate::import::context::WholeContext;
use crate::import::loaded::LoadedMap;
use crate::import::places::Place;
use crate::input::InputError;
use crate::saved::v1::Annotations;
use crate::saved::{self, SavedMapError, pos};

pub(super) fn read(_: &Path, bytes: &[u8], _: &WholeContext<'_>) -> Result<LoadedMap, InputError> {
    let (map, Annotations { places, one_way }) = saved::read_annotated(bytes).map_err(refusal)?;
    let mut loaded = LoadedMap::new(map);
    for (name, at, width, height) in places {
        loaded.places.insert(name, Place::new(pos(at), width, height));
    }
    loaded.one_way.extend(one_way.into_iter().map(|(from, to)| (pos(from), pos(to))));
    Ok(loaded)
}

fn refusal(cause: SavedMapError) -> InputError {
    InputError::new(&cause).with_help(match cause {
        SavedMapError::CopiedAsText => "for Git, put `*.lsm binary` in .gitattributes",
        _ => "`layersim save MAP --output FILE` makes one from the map's own files",
    })
}

#[cfg(feature = "cli")]
impl LoadedMap {
    /// The bytes of its saved map.
    pub(crate) fn to_saved(&self) -> Vec<u8> {
        let places = self
            .places
            .iter()
            .map(|(name, Place { at, width, height })| (name.into(), at.into(), width, height));
        let one_way = self.one_way.iter().map(|&(from, to)| (from.into(), to.into()));
        let annotations = Annotations { places: places.collect(), one_way: one_way.collect() };
        saved::write_annotated(&self.map, &annotations)
    }
}
