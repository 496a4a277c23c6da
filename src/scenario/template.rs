//! A start for newcomers: a commented scenario.

use std::path::Path;

use super::checked::Scenario;
use super::region::{Region, WalkableCells};
use crate::import;
use crate::input::InputError;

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
    let ground = WalkableCells::new(&loaded.map, Region::whole(&loaded.map));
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
    // With only the root in common, the two are unlikely to be moved together.
    let are_near = from.components().take(2).eq(to.components().take(2));
    let way = pathdiff::diff_paths(&to, from).filter(|_| are_near).unwrap_or(to);
    let text = way.to_str().ok_or_else(|| InputError::new("the map's path is not UTF-8"))?;
    Ok(text.replace(std::path::MAIN_SEPARATOR, "/"))
}
