//! Telling the formats apart: by a file's extension, and failing that by how it starts.

use std::path::Path;

use super::source::{MAX_MAP_BYTES, read_bytes};
use super::{InputError, Source, movingai, png};

pub(super) enum MapFile {
    Toml(Source),
    Rows(Source),
    MovingAi(Source),
    Tiled(Source),
    Png(Vec<u8>),
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

/// Whether the extension leaves it open that this is a scenario or a TOML map.
pub(crate) fn is_toml(path: &Path) -> bool {
    !["map", "tmx", "tmj", "xml", "json", "png", "txt"].contains(&extension(path).as_str())
}

impl MapFile {
    /// `toml_limit` is for a file that is named as TOML.
    pub(super) fn read(path: &Path, toml_limit: u64) -> Result<Self, InputError> {
        let extension = extension(path);
        let bytes = read_bytes(path, if extension == "toml" { toml_limit } else { MAX_MAP_BYTES })?;
        if extension == "png" || bytes.starts_with(png::SIGNATURE) {
            return Ok(Self::Png(bytes));
        }
        let source = Source::decode(path, bytes)?;
        let text = source.text();
        Ok(match extension.as_str() {
            "toml" => Self::Toml(source),
            "tmx" | "tmj" | "json" | "xml" => Self::Tiled(source),
            "map" => Self::MovingAi(source),
            _ if movingai::is_moving_ai(text) => Self::MovingAi(source),
            "txt" => Self::Rows(source),
            _ if ["<?xml", "<map", "{"]
                .iter()
                .any(|start| text.trim_start().starts_with(start)) =>
            {
                Self::Tiled(source)
            }
            _ if text.contains("[map") => Self::Toml(source),
            _ => Self::Rows(source),
        })
    }
}
