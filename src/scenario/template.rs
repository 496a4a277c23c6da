//! A start for newcomers: a commented scenario, and the schema that editors check one against.

use std::path::{Component, Path, PathBuf};

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use serde_json::Value;

use super::file::ScenarioFile;
use super::{Ground, Region, Scenario};
use crate::import::{self, InputError};

const TEMPLATE: &str = include_str!("template.toml");
const DRAWN_MAP: &str = "\
# Or name a file (Tiled, Moving AI, PNG): [map] file = \"level.tmx\"
# . floor   # wall   = window   ~ water   * bush   + door   < > stairs
[[map.layers]]
rows = '''
########################
#.......#..............#
#.......=......**......#
#.......+......**......#
#.......#..............#
####+####.....~~~~.....#
#.............~~~~.....#
#......................#
########################
'''";
const MOST_WALKERS: u64 = 200;
const CELLS_A_WALKER: u64 = 25;

/// The JSON Schema of a scenario file, in the draft that most editors read.
pub(crate) fn schema() -> Value {
    let settings = SchemaSettings::draft07().with_transform(RecursiveTransform(as_in_toml));
    settings.into_generator().into_root_schema_for::<ScenarioFile>().to_value()
}

/// Takes out null, which TOML does not have, and adds the other spelling of `behavior`.
fn as_in_toml(schema: &mut schemars::Schema) {
    if let Some(Value::Array(types)) = schema.get_mut("type") {
        types.retain(|kind| kind != "null");
    }
    if let Some(Value::Array(choices)) = schema.get_mut("anyOf") {
        choices.retain(|choice| choice["type"] != "null");
    }
    if let Some(Value::Object(keys)) = schema.get_mut("properties")
        && let Some(behavior) = keys.get("behavior").cloned()
    {
        keys.insert("behaviour".into(), behavior);
    }
}

/// The text of a first scenario that will be saved as `file`. It is known to load from there.
pub(crate) fn template(file: &Path, map: Option<&Path>) -> Result<String, InputError> {
    let (table, loaded) = match map {
        Some(map) => {
            let loaded = import::load(map)?;
            let folder = file.parent().filter(|folder| *folder != Path::new(""));
            let path = path_between(folder.unwrap_or(Path::new(".")), map)?;
            (format!("[map]\nfile = {}", toml::Value::from(path)), loaded)
        }
        None => (DRAWN_MAP.into(), import::from_toml(DRAWN_MAP)?),
    };
    let (width, height) = (loaded.map.width(), loaded.map.height());
    let ground = Ground::new(&loaded.map, Region { x: 0, y: 0, width, height, layer: None });
    let Some(post) = ground.draw(&loaded.map, |bound| bound / 2) else {
        return Err(InputError::new("the map has no walkable cell"));
    };
    let walkers = (ground.len() / CELLS_A_WALKER).clamp(2, MOST_WALKERS);
    let text = TEMPLATE
        .replace("{post}", &post.to_string())
        .replace("{walkers}", &walkers.to_string())
        .replace("{map}", &table);
    Scenario::parse(&text, file).map(|_| text)
}

/// The way from a folder to a file, with forward slashes.
fn path_between(folder: &Path, file: &Path) -> Result<String, InputError> {
    let real = |path: &Path| {
        let missing = |cause| InputError::new(format!("cannot find {}: {cause}", path.display()));
        path.canonicalize().map_err(missing)
    };
    // The file's own name is kept, since a link's target may have another extension.
    let beside = file.parent().filter(|parent| *parent != Path::new("")).unwrap_or(Path::new("."));
    let (from, to) = (real(folder)?, real(beside)?.join(file.file_name().unwrap_or_default()));
    let shared = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    let up = from.components().skip(shared).map(|_| Component::ParentDir);
    // With only the root in common, the two are unlikely to be moved together.
    let way: PathBuf =
        if shared > 1 { up.chain(to.components().skip(shared)).collect() } else { to };
    let text = way.to_str().ok_or_else(|| InputError::new("the map's path is not UTF-8"))?;
    Ok(text.replace(std::path::MAIN_SEPARATOR, "/"))
}
