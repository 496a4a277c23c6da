//! A TOML file taken as a map. It may be a scenario, whose other keys are not read here.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::tables::{ChannelTables, MapTable, SightTable};
use crate::input::{InputError, Source, Spanned, nearest};

const TABLES: [&str; 3] = ["map", "sight", "channels"];
/// Keys that lose their table when a `[map]` or `[sight]` header is left out.
const INNER_KEYS: [(&str, &str); 13] = [
    ("file", "map"),
    ("size", "map"),
    ("generate", "map"),
    ("heightmap", "map"),
    ("storey", "map"),
    ("eye", "map"),
    ("diagonal", "map"),
    ("layers", "map"),
    ("legend", "map"),
    ("ramps", "map"),
    ("portals", "map"),
    ("links", "map"),
    ("cross_layer", "sight"),
];

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Document {
    pub(super) map: MapTable,
    pub(super) sight: SightTable,
    pub(super) channels: ChannelTables,
    /// The top-level keys that are not the map's.
    #[serde(skip)]
    pub(super) other_keys: Vec<String>,
}

impl Document {
    pub(super) fn parse(source: &Source) -> Result<Self, InputError> {
        let keys: BTreeMap<Spanned<String>, IgnoredAny> = source.parse()?;
        let mut other_keys = Vec::new();
        for key in keys.into_keys().filter(|key| !TABLES.contains(&key.as_str())) {
            let unknown = || source.error(key.span.clone(), format!("unknown key `{}`", *key));
            if let Some((_, table)) = INNER_KEYS.iter().find(|(inner, _)| *inner == *key) {
                return Err(unknown().with_help(format!("it belongs under `[{table}]`")));
            }
            if let Some(table) = nearest(&key, TABLES) {
                return Err(unknown().with_help(format!("did you mean `{table}`?")));
            }
            other_keys.push(key.value);
        }
        Ok(Self { other_keys, ..source.parse()? })
    }
}
