//! A scenario as a recording keeps it: the one place that translates to and from its versions.
//!
//! The keys of a scenario file never change their meaning, so its text is the stablest form it
//! has. Reading it back goes through the same checks as any file, with the map given in place of
//! whatever `[map]` names.

mod v1;
mod v2;

use serde::Deserialize;

use super::amendment::Amendment;
use super::checked::Scenario;
use super::origin::file_name;
use crate::import::{Place, Places};
use crate::input::{InputError, Source};
use crate::map::{Map, Pos};

#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

impl Scenario {
    /// All but the map.
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let places = self.places().iter().map(|(name, Place { at, width, height, .. })| {
            (name.into(), at.x, at.y, at.layer, width, height)
        });
        let saved = v2::Scenario {
            version: v2::VERSION,
            file: file_name(&self.written.source).into(),
            text: self.written.source.text().into(),
            seed: self.seed,
            ticks: self.ticks,
            places: places.collect(),
            amendments: self.amendments.iter().cloned().map(store_amendment).collect(),
        };
        serde_json::to_vec(&saved).expect("texts and whole numbers are always JSON")
    }

    /// The inverse of `to_bytes`, given what [`Scenario::map`] was.
    pub(crate) fn from_bytes(bytes: &[u8], map: Map) -> Result<Self, InputError> {
        let unreadable =
            |cause: String| InputError::new(format!("the saved scenario cannot be read: {cause}"));
        let malformed = |error: serde_json::Error| unreadable(error.to_string());
        let Versioned { version } = serde_json::from_slice(bytes).map_err(malformed)?;
        if !(1..=v2::VERSION).contains(&version) {
            return Err(unreadable(format!(
                "it has version {version}, and this reads up to {}",
                v2::VERSION
            )));
        }
        let saved: v2::Scenario = serde_json::from_slice(bytes).map_err(malformed)?;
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
        let mut amendments = saved.amendments.into_iter().map(amendment);
        let scenario = amendments.try_fold(scenario, |scenario, it| scenario.amended(&it))?;
        Ok(scenario.with_seed(saved.seed).ending_at(saved.ticks))
    }

    /// Tells this scenario's snapshots from another's. No override changes it.
    pub(crate) fn fingerprint(&self) -> u32 {
        crc32fast::hash(self.written.source.text().as_bytes())
    }
}

fn store_amendment(live: Amendment) -> v2::Amendment {
    use {v1::Amendment as V1, v2::Amendment as V2};
    match live {
        Amendment::Entities { total, groups } => V2::V1(V1::Entities { total, groups }),
        Amendment::Setting { key, value, groups } => V2::V1(V1::Setting { key, value, groups }),
        Amendment::Additions { file, text, after, ticks } => {
            V2::V1(V1::Additions { file, text, after, ticks })
        }
        Amendment::Ticks { ticks } => V2::Ticks { ticks },
        Amendment::Prolong { after, ticks } => V2::Prolong { after, ticks },
    }
}

fn amendment(stored: v2::Amendment) -> Amendment {
    use {v1::Amendment as V1, v2::Amendment as V2};
    match stored {
        V2::V1(V1::Entities { total, groups }) => Amendment::Entities { total, groups },
        V2::V1(V1::Setting { key, value, groups }) => Amendment::Setting { key, value, groups },
        V2::V1(V1::Additions { file, text, after, ticks }) => {
            Amendment::Additions { file, text, after, ticks }
        }
        V2::Ticks { ticks } => Amendment::Ticks { ticks },
        V2::Prolong { after, ticks } => Amendment::Prolong { after, ticks },
    }
}
