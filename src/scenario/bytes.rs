//! A scenario as a recording keeps it.
//!
//! The keys of a scenario file never change their meaning, so its text is the stablest form it
//! has. Reading it back goes through the same checks as any file, with the map given in place of
//! whatever `[map]` names.

use serde::{Deserialize, Serialize};

use super::plan::file_name;
use super::{Amendment, Scenario};
use crate::import::{InputError, Place, Places, Source};
use crate::{Map, Pos};

const VERSION: u32 = 1;

#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

/// Stored as JSON.
#[derive(Serialize, Deserialize)]
struct Saved {
    version: u32,
    file: String,
    text: String,
    seed: u64,
    ticks: u64,
    /// Name, x, y, layer, width and height. Some come from map files, which are not kept.
    places: Vec<(String, u16, u16, u8, u16, u16)>,
    amendments: Vec<Amendment>,
}

impl Scenario {
    /// All but the map.
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let places = self.places().iter().map(|(name, Place { at, width, height, .. })| {
            (name.into(), at.x, at.y, at.layer, width, height)
        });
        let saved = Saved {
            version: VERSION,
            file: file_name(&self.written.source).into(),
            text: self.written.source.text().into(),
            seed: self.seed,
            ticks: self.ticks,
            places: places.collect(),
            amendments: self.amendments.clone(),
        };
        serde_json::to_vec(&saved).expect("texts and whole numbers are always JSON")
    }

    /// The inverse of `to_bytes`, given what [`Scenario::map`] was.
    pub(crate) fn from_bytes(bytes: &[u8], map: Map) -> Result<Self, InputError> {
        let unreadable =
            |cause: String| InputError::new(format!("the saved scenario cannot be read: {cause}"));
        let malformed = |error: serde_json::Error| unreadable(error.to_string());
        let Versioned { version } = serde_json::from_slice(bytes).map_err(malformed)?;
        if version != VERSION {
            return Err(unreadable(format!("it has version {version}, and this reads {VERSION}")));
        }
        let saved: Saved = serde_json::from_slice(bytes).map_err(malformed)?;
        let mut places = Places::default();
        for (name, x, y, layer, width, height) in saved.places {
            let fits = |start: u16, length: u16, side: u16| {
                length > 0 && start.checked_add(length).is_some_and(|end| end <= side)
            };
            // One that is off the map cannot have been used.
            if layer > 0 && fits(x, width, map.width()) && fits(y, height, map.height()) {
                places.insert(name, Place::new(Pos::new(x, y, layer), width, height));
            }
        }
        let source = Source::new(&saved.file, &saved.text);
        let file = source.parse()?;
        let scenario = Self::from_file(source, file, map, places, Vec::new())?;
        let scenario = saved.amendments.iter().try_fold(scenario, Self::amended)?;
        Ok(scenario.with_seed(saved.seed).ending_at(saved.ticks))
    }

    /// Tells this scenario's snapshots from another's. No override changes it.
    pub(crate) fn fingerprint(&self) -> u32 {
        crc32fast::hash(self.written.source.text().as_bytes())
    }
}
