//! A TOML file taken as a map. It may be a scenario, whose other keys are not read here.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::{ChannelTables, InputError, MapTable, SightTable, Source, Spanned};

const TABLES: [&str; 3] = ["map", "sight", "channels"];
/// Keys that lose their table when a `[map]` or `[sight]` header is left out.
const INNER_KEYS: [(&str, &str); 10] = [
    ("file", "map"),
    ("size", "map"),
    ("generate", "map"),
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
}

impl Document {
    pub(super) fn parse(source: &Source) -> Result<Self, InputError> {
        for key in other_keys(source)? {
            let unknown = || source.error(key.span.clone(), format!("unknown key `{}`", *key));
            if let Some((_, table)) = INNER_KEYS.iter().find(|(inner, _)| *inner == *key) {
                return Err(unknown().with_help(format!("it belongs under `[{table}]`")));
            }
            if let Some(table) = super::nearest(&key, TABLES) {
                return Err(unknown().with_help(format!("did you mean `{table}`?")));
            }
        }
        source.parse()
    }
}

/// The top-level keys that are not the map's. A file that has some is a scenario.
pub(crate) fn other_keys(source: &Source) -> Result<Vec<Spanned<String>>, InputError> {
    let keys: BTreeMap<Spanned<String>, IgnoredAny> = source.parse()?;
    Ok(keys.into_keys().filter(|key| !TABLES.contains(&key.as_str())).collect())
}
