//! Choosing a world and its levels, reading those that have files of their own, and placing them.

use std::collections::BTreeMap;

use super::json::{Layer, Level, World};
use super::options::Options;
use crate::input::{FileReader, InputError, MAX_MAP_BYTES, Source, quoted_list, same_name};

const MAX_LEVELS: usize = 10_000;

/// A rectangle in pixels: the start and the end along x, and along y.
pub(super) type Pixels = [[i64; 2]; 2];

pub(super) struct ChosenLevel {
    pub name: String,
    pub depth: i32,
    /// In the world. It starts at [0, 0] until a level without a position is lined up.
    pub area: Pixels,
    /// From the top.
    pub layers: Vec<Layer>,
}

pub(super) struct Choice {
    pub levels: Vec<ChosenLevel>,
    /// If the levels have no positions, the axis along which they follow each other.
    line: Option<usize>,
    /// Each with its kind.
    pub warnings: Vec<(&'static str, String)>,
}

impl Choice {
    pub(super) fn new(
        worlds: Vec<World>,
        project: &Source,
        options: &Options<'_>,
        files: &FileReader,
    ) -> Result<Self, InputError> {
        let mut warnings = Vec::new();
        let World { world_layout, levels, .. } = choose_world(worlds, options, &mut warnings)?;
        let levels = choose_levels(levels, options)?;
        let line = match world_layout.as_deref() {
            Some("LinearVertical") => Some(1),
            Some("LinearHorizontal") => Some(0),
            _ => levels.iter().any(|it| it.world_x.is_none() || it.world_y.is_none()).then_some(0),
        };
        if line.is_some() && levels.len() > 1 && options.levels.is_none() {
            let names: Vec<_> = levels.iter().map(|level| &level.identifier).collect();
            let message = format!(
                "the levels have no positions, so they are lined up a cell apart; \
                 `levels = [{:?}]` in `[map.ldtk]` chooses among {}",
                names[0],
                quoted_list(&names)
            );
            warnings.push(("unplaced-levels", message));
        }
        let mut bytes_left = MAX_MAP_BYTES;
        let chosen = |mut level: Level| {
            let layers = match level.layer_instances.take() {
                Some(layers) => layers,
                None => external_layers(&level, project, files, &mut bytes_left)?,
            };
            let along = |start: Option<i32>, length: u32| {
                let start = start.filter(|_| line.is_none()).map_or(0, i64::from);
                [start, start + i64::from(length.max(1))]
            };
            let area = [along(level.world_x, level.px_wid), along(level.world_y, level.px_hei)];
            Ok(ChosenLevel { name: level.identifier, depth: level.world_depth, area, layers })
        };
        let levels = levels.into_iter().map(chosen).collect::<Result<_, InputError>>()?;
        Ok(Self { levels, line, warnings })
    }

    /// Lines up the levels that have no position, and refuses those that overlap.
    pub(super) fn place(&mut self, grid: i64) -> Result<(), InputError> {
        if let Some(axis) = self.line {
            let mut ends = BTreeMap::new();
            for level in &mut self.levels {
                let next = ends.entry(level.depth).or_insert(0);
                level.area[axis] = level.area[axis].map(|edge| edge + *next);
                *next = (level.area[axis][1] + 2 * grid - 1) / grid * grid;
            }
            return Ok(());
        }
        for (index, one) in self.levels.iter().enumerate() {
            let overlaps = |other: &&ChosenLevel| {
                let meet = |(a, b): (&[i64; 2], &[i64; 2])| a[0] < b[1] && b[0] < a[1];
                other.depth == one.depth && one.area.iter().zip(&other.area).all(meet)
            };
            if let Some(other) = self.levels[..index].iter().find(overlaps) {
                let (first, second) = (&other.name, &one.name);
                let cause = format!("the levels `{first}` and `{second}` overlap at one depth");
                return Err(InputError::new(cause).with_help(format!(
                    "choose some that do not, as with `levels = [{first:?}]` in `[map.ldtk]`"
                )));
            }
        }
        Ok(())
    }
}

/// The one that is named, or has the first level that is, or else the first with any level.
fn choose_world(
    mut worlds: Vec<World>,
    options: &Options<'_>,
    warnings: &mut Vec<(&'static str, String)>,
) -> Result<World, InputError> {
    let names = |worlds: &[World]| Vec::from_iter(worlds.iter().map(|it| it.identifier.clone()));
    if let Some(name) = options.world {
        let index = worlds.iter().position(|world| same_name(&world.identifier, name));
        let index = index.ok_or_else(|| options.unknown("world", name, names(&worlds)))?;
        return Ok(worlds.swap_remove(index));
    }
    worlds.retain(|world| !world.levels.is_empty());
    if let Some(name) = options.levels.and_then(|names| names.first()) {
        let has_it = |it: &World| it.levels.iter().any(|level| same_name(&level.identifier, name));
        if !worlds.iter().any(has_it) {
            let levels = worlds.iter().flat_map(|world| &world.levels);
            return Err(options.unknown("level", name, levels.map(|level| &level.identifier)));
        }
        worlds.retain(has_it);
    }
    if let [first, _, ..] = &names(&worlds)[..] {
        let message = format!(
            "only the world `{first}` is read; `world = {first:?}` in `[map.ldtk]` chooses among {}",
            quoted_list(&names(&worlds))
        );
        warnings.push(("several-worlds", message));
    }
    worlds.into_iter().next().ok_or_else(|| InputError::new("the project has no level"))
}

fn choose_levels(mut all: Vec<Level>, options: &Options<'_>) -> Result<Vec<Level>, InputError> {
    let mut chosen = Vec::<Level>::new();
    for name in options.levels.iter().flat_map(|names| &names.value) {
        let is_it = |level: &Level| same_name(&level.identifier, name);
        match all.iter().position(is_it) {
            Some(index) => chosen.push(all.remove(index)),
            None if chosen.iter().any(is_it) => {}
            None => {
                let known = all.iter().map(|level| &level.identifier);
                return Err(options.unknown("level in this world", name, known));
            }
        }
    }
    let chosen = if options.levels.is_some() { chosen } else { all };
    match (chosen.len(), options.levels) {
        (0, Some(names)) => Err(options.source.error(names.span.clone(), "this names no level")),
        (0, None) => Err(InputError::new("the world has no level")),
        (..=MAX_LEVELS, _) => Ok(chosen),
        (count, _) => {
            Err(InputError::new(format!("{count} levels are past the limit of {MAX_LEVELS}"))
                .with_help("`levels` in `[map.ldtk]` chooses some"))
        }
    }
}

fn external_layers(
    level: &Level,
    project: &Source,
    files: &FileReader,
    bytes_left: &mut u64,
) -> Result<Vec<Layer>, InputError> {
    let in_level = |error: InputError| error.within(format!("the level `{}`", level.identifier));
    let no_layers = || in_level(InputError::new("it has no `layerInstances`"));
    let path = project.resolve(level.external_rel_path.as_ref().ok_or_else(no_layers)?);
    let source = files.text(&path, MAX_MAP_BYTES).map_err(in_level)?;
    *bytes_left = bytes_left.checked_sub(source.text().len() as u64).ok_or_else(|| {
        InputError::new(format!("the levels' files pass the limit of {} MiB", MAX_MAP_BYTES >> 20))
    })?;
    let own: Level = source.parse_json()?;
    own.layer_instances.ok_or_else(|| no_layers().in_file(source.name()))
}
