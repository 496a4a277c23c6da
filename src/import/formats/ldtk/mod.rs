//! LDtk projects: depths become layers, IntGrid values cells, and entities places.

mod canvas;
mod contents;
mod json;
mod levels;
mod meaning;
mod options;
mod report;

use canvas::{Coverage, Grid, Mark};
use contents::Contents;
use json::{Definitions, Project, World};
use levels::{Choice, ChosenLevel};
use meaning::{Judge, Verdict, known_names};
use options::Options;
use report::Findings;

use crate::import::context::Context;
use crate::import::drawing::Drawing;
use crate::input::{InputError, Source, Warning, printable};

const DEFAULT_GRID: u16 = 16;
/// It bounds the work of things that are drawn over each other.
const MAX_MARKED_CELLS: u64 = 1 << 28;

pub(super) fn takes(text: &str) -> bool {
    let has = |key| text.contains(key);
    text.trim_start().starts_with('{') && (has("\"layerInstances\"") || has("\"jsonVersion\""))
}

pub(super) fn read(source: &Source, context: &Context<'_>) -> Result<Drawing, InputError> {
    let options = &Options::new(context)?;
    let Project { defs, default_grid_size, world_layout, levels, mut worlds } = parse(source)?;
    if worlds.is_empty() || !levels.is_empty() {
        worlds.insert(0, World { identifier: "World".into(), world_layout, levels });
    }
    options.check_names(|| known_names(&defs))?;
    let mut choice = Choice::new(worlds, source, options, context.files)?;
    let mut judge = Judge::new(&defs, options);
    let contents = choice.levels.iter().map(|level| Contents::of(level, &mut judge));
    let contents = contents.collect::<Result<Vec<_>, _>>()?;
    let side = options.grid.unwrap_or_else(|| {
        let finest = finest_grid(&choice.levels, &contents, &defs, &judge);
        finest.or(default_grid_size).unwrap_or(DEFAULT_GRID).max(1).into()
    });
    choice.place(side)?;
    let grid = Grid::around(&choice.levels, side)?;

    let Grid { width, height, corner: [x, y], lowest_depth, .. } = grid;
    let mut drawing = Drawing { width, height, settings: Some("ldtk"), ..Drawing::default() };
    drawing.notes.push(format!(
        "a cell is {side} pixels, [0, 0] is LDtk's pixel [{x}, {y}], and layer 1 is its depth \
         {lowest_depth}"
    ));
    let levels: Vec<_> = choice.levels.iter().zip(contents).collect();
    let mut coverage = vec![Coverage::default(); judge.meanings.len()];
    let marks = marks(&grid, &levels, &judge, options, &mut drawing.notes)?;
    drawing.layers = marks.iter().map(|marks| canvas::paint(&grid, marks, &mut coverage)).collect();
    add_places(&grid, &levels, &mut drawing);

    let found = judge.meanings.iter().zip(coverage).filter(|(_, covered)| covered.cells > 0);
    let (findings, file) = (Findings(found.collect()), source.name());
    let notes = drawing.notes.into_iter().chain(findings.notes());
    drawing.notes = notes.map(|note| printable(format!("{file}: {note}"))).collect();
    for (kind, message) in choice.warnings.iter().chain(&findings.warnings(options)) {
        drawing.warnings.push(Warning::new(kind, None, format!("{file}: {message}")));
    }
    Ok(drawing)
}

fn parse(source: &Source) -> Result<Project, InputError> {
    source.parse_json().map_err(|error| match source.parse_json::<json::Level>() {
        Ok(level) => InputError::new("this is one level, and only its project says what is in it")
            .with_help(format!(
                "name the .ldtk file, with `levels = [{:?}]` in `[map.ldtk]`",
                level.identifier
            )),
        Err(_) => error,
    })
}

/// Of the layers that make cells, or else of the IntGrid layers, or else of any.
fn finest_grid(
    levels: &[ChosenLevel],
    contents: &[Contents],
    definitions: &Definitions,
    judge: &Judge<'_>,
) -> Option<u16> {
    let layers = || levels.iter().flat_map(|level| &level.layers);
    // Empty ones count, so that each level of a project has the same grid.
    let useful = definitions.layers.iter().filter(|layer| judge.has_use_for(layer));
    let useful: rustc_hash::FxHashSet<_> = useful.map(|layer| &layer.identifier).collect();
    let of_values = layers().filter(|it| useful.contains(&it.identifier)).map(|it| it.grid.get());
    let things = contents.iter().flat_map(|contents| &contents.things);
    let of_things = things.filter(|it| judge.meanings[it.meaning].verdict.cell().is_some());
    (of_values.chain(of_things.map(|thing| thing.grid)).min())
        .or_else(|| layers().filter(|it| it.is_int_grid()).map(|it| it.grid.get()).min())
        .or_else(|| layers().map(|layer| layer.grid.get()).min())
}

/// For each layer: the ground of its levels, and then what is on it.
fn marks(
    grid: &Grid,
    levels: &[(&ChosenLevel, Contents)],
    judge: &Judge<'_>,
    options: &Options<'_>,
    notes: &mut Vec<String>,
) -> Result<Vec<Vec<Mark>>, InputError> {
    let mut marks = vec![Vec::new(); grid.layers.into()];
    let mut add = |mark: Mark| marks[usize::from(mark.place.at.layer) - 1].push(mark);
    let verdict = Verdict::Written(options.empty);
    levels.iter().for_each(|it| add(Mark { place: grid.ground(it.0), verdict, meaning: None }));
    let (mut marked, mut is_exact) = (0, true);
    for (level, contents) in levels {
        for thing in &contents.things {
            let Some(place) = grid.cells(level, thing.area) else { continue };
            let verdict = judge.meanings[thing.meaning].verdict;
            is_exact &= verdict.cell().is_none() || grid.fits(level, thing.area);
            marked += u64::from(place.width) * u64::from(place.height);
            add(Mark { place, verdict, meaning: Some(thing.meaning) });
        }
    }
    if marked > MAX_MARKED_CELLS {
        let cause = format!("what the levels hold passes the limit of {MAX_MARKED_CELLS} cells");
        return Err(InputError::new(cause));
    }
    if !is_exact {
        notes.push("what lies between cells is rounded; a finer `grid` keeps its place".into());
    }
    Ok(marks)
}

/// Entities first, so that they keep their names where a level has the same.
fn add_places(grid: &Grid, levels: &[(&ChosenLevel, Contents)], drawing: &mut Drawing) {
    for (level, contents) in levels {
        for (name, area) in &contents.entities {
            match grid.cells(level, *area) {
                Some(place) => drawing.places.push((name.clone(), place)),
                None => drawing.notes.push(format!(
                    "an entity `{name}` lies outside `{}`, and is left out",
                    level.name
                )),
            }
        }
    }
    drawing.places.extend(levels.iter().map(|(level, _)| (level.name.clone(), grid.ground(level))));
}
