//! A scenario as a recording keeps it: the one place that translates to and from its versions.
//!
//! The keys of a scenario file never change their meaning, so its text is the stablest form it
//! has. Reading it back goes through the same checks as any file, with the map given in place of
//! whatever `[map]` names, and the logs as they were read.

mod v1;
mod v2;
mod v3;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;

use super::amendment::Amendment;
use super::checked::{Logs, Scenario};
use super::file::ScenarioFile;
use super::origin::file_name;
use super::track::{Log, Point, Waypoint};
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
        let logs: Vec<_> = self.plan.tracks.iter().map(|track| store_log(&track.log)).collect();
        let rest = v1::Scenario {
            version: if logs.is_empty() { v2::VERSION } else { v3::VERSION },
            file: file_name(&self.written.source).into(),
            text: self.written.source.text().into(),
            seed: self.seed,
            ticks: self.ticks,
            places: places.collect(),
            amendments: self.amendments.iter().cloned().map(store_amendment).collect(),
        };
        serde_json::to_vec(&v3::Scenario { rest, logs })
            .expect("texts and whole numbers are always JSON")
    }

    /// The inverse of `to_bytes`, given what [`Scenario::map`] was.
    pub(crate) fn from_bytes(bytes: &[u8], map: Map) -> Result<Self, InputError> {
        let unreadable =
            |cause: String| InputError::new(format!("the saved scenario cannot be read: {cause}"));
        let malformed = |error: serde_json::Error| unreadable(error.to_string());
        let Versioned { version } = serde_json::from_slice(bytes).map_err(malformed)?;
        if !(1..=v3::VERSION).contains(&version) {
            return Err(unreadable(format!(
                "it has version {version}, and this reads up to {}",
                v3::VERSION
            )));
        }
        let v3::Scenario { rest: saved, logs } =
            serde_json::from_slice(bytes).map_err(malformed)?;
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
        let file: ScenarioFile = source.parse()?;
        let logs: Option<Vec<_>> = logs.iter().map(|stored| log(stored, &map)).collect();
        let logs = (logs.filter(|logs| logs.len() == file.track.len()))
            .ok_or_else(|| unreadable("the log of a track is missing or damaged".into()))?;
        let scenario = Self::from_file(source, file, map, places, Vec::new(), Logs::Stored(logs))?;
        let mut amendments = saved.amendments.into_iter().map(amendment);
        let scenario = amendments.try_fold(scenario, |scenario, it| scenario.amended(&it))?;
        Ok(scenario.with_seed(saved.seed).ending_at(saved.ticks))
    }

    /// Tells this scenario's snapshots from another's. No override changes it.
    pub(crate) fn fingerprint(&self) -> u32 {
        let mut hasher = crc32fast::Hasher::new();
        hasher.update(self.written.source.text().as_bytes());
        self.plan.tracks.iter().for_each(|it| hasher.update(&it.log.checksum().to_le_bytes()));
        hasher.finalize()
    }
}

fn store_log(log: &Log) -> String {
    let store_life = |life: &[Waypoint]| {
        let mut last = (0, 0, 0);
        let step = |&Waypoint { tick, point: Point { x, y, layer } }: &Waypoint| {
            let before = std::mem::replace(&mut last, (tick, x as i32, y as i32));
            (tick - before.0, last.1 - before.1, last.2 - before.2, layer)
        };
        life.iter().map(step).collect()
    };
    let stored: v3::Log = log.waypoints().iter().map(|life| store_life(life)).collect();
    let bytes = postcard::to_extend(&stored, Vec::new()).expect("every list has a length");
    BASE64_STANDARD.encode(bytes)
}

fn log(stored: &str, map: &Map) -> Option<Log> {
    let stored: v3::Log = postcard::from_bytes(&BASE64_STANDARD.decode(stored).ok()?).ok()?;
    let life = |steps: Vec<_>| {
        let (mut tick, mut x, mut y) = (0u32, 0u32, 0u32);
        let waypoint = |(ticks, dx, dy, layer)| {
            tick = tick.saturating_add(ticks);
            (x, y) = (x.wrapping_add_signed(dx), y.wrapping_add_signed(dy));
            Waypoint { tick, point: Point { x, y, layer } }
        };
        steps.into_iter().map(waypoint).collect()
    };
    Log::new(stored.into_iter().map(life).collect(), map)
}

fn store_amendment(live: Amendment) -> v3::Amendment {
    use {v1::Amendment as V1, v2::Amendment as V2, v3::Amendment as V3};
    V3::V2(match live {
        Amendment::Entities { total, groups, ticks: Some(ticks) } => {
            return V3::Copies { total, groups, ticks };
        }
        Amendment::Entities { total, groups, .. } => V2::V1(V1::Entities { total, groups }),
        Amendment::Setting { key, value, groups } => V2::V1(V1::Setting { key, value, groups }),
        Amendment::Additions { file, text, after, ticks } => {
            V2::V1(V1::Additions { file, text, after, ticks })
        }
        Amendment::Ticks { ticks } => V2::Ticks { ticks },
        Amendment::Prolong { after, ticks } => V2::Prolong { after, ticks },
    })
}

fn amendment(stored: v3::Amendment) -> Amendment {
    use {v1::Amendment as V1, v2::Amendment as V2, v3::Amendment as V3};
    let stored = match stored {
        V3::Copies { total, groups, ticks } => {
            return Amendment::Entities { total, groups, ticks: Some(ticks) };
        }
        V3::V2(stored) => stored,
    };
    match stored {
        V2::V1(V1::Entities { total, groups }) => {
            Amendment::Entities { total, groups, ticks: None }
        }
        V2::V1(V1::Setting { key, value, groups }) => Amendment::Setting { key, value, groups },
        V2::V1(V1::Additions { file, text, after, ticks }) => {
            Amendment::Additions { file, text, after, ticks }
        }
        V2::Ticks { ticks } => Amendment::Ticks { ticks },
        V2::Prolong { after, ticks } => Amendment::Prolong { after, ticks },
    }
}
