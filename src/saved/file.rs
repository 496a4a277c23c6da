//! A whole file, to and from a map.

use super::error::{SavedMapError, require};
use super::map::{load, pos, store};
use super::v1::Annotations;
use super::{envelope, v1};
use crate::map::Map;

/// The bytes of a file that holds all of `map`.
pub fn write(map: &Map) -> Vec<u8> {
    write_annotated(map, &Annotations::default())
}

/// The map in the bytes of a file that `layersim save` or [`write()`] made.
pub fn read(file: &[u8]) -> Result<Map, SavedMapError> {
    read_annotated(file).map(|(map, _)| map)
}

pub(crate) fn write_annotated(map: &Map, annotations: &Annotations) -> Vec<u8> {
    let mut values = Vec::new();
    v1::put(&(store(map), annotations), &mut values);
    envelope::seal(&values)
}

pub(crate) fn read_annotated(file: &[u8]) -> Result<(Map, Annotations), SavedMapError> {
    let (stored, annotations): (v1::Map, Annotations) = {
        let values = envelope::open(file)?;
        let mut rest = &values[..];
        let whole = v1::take(&mut rest).filter(|_| rest.is_empty());
        whole.ok_or(SavedMapError::Damaged("its values are malformed"))?
    };
    let map = load(stored)?;
    for &(_, at, width, height) in &annotations.places {
        let fits = |start: u16, length: u16, side: u16| length > 0 && length <= side - start;
        map.check_bounds(pos(at))?;
        let is_inside = fits(at.0, width, map.width()) && fits(at.1, height, map.height());
        require(is_inside, "a place is empty, or reaches off the map")?;
    }
    Ok((map, annotations))
}
