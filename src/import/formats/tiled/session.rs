//! Reading one map, or each of a world's, with one set of settings and one limit on the work.

use std::collections::{BTreeMap, BTreeSet};

use super::canvas::{Canvas, WorkBudget};
use super::data::{self, GID_MASK, TileArray};
use super::grid::Grid;
use super::levels::{self, Arrangement, TiledLayer};
use super::linked::LinkedFiles;
use super::meaning::Cause;
use super::node::{Field, Node, Tag};
use super::options::{ALL_SHAPES, COLLISION, ReadOptions, Subject};
use super::project::{Project, nearest_project};
use super::reader::MapReader;
use super::report::counted;
use super::suspects::Suspects;
use super::{grid_engine, spelling};
use crate::import::context::Context;
use crate::import::drawing::{Drawing, Frame};
use crate::input::{InputError, MAX_MAP_BYTES, Source, Warning, printable};

/// More tile data than this is unpacked twice, so that a fault at its end is found before memory
/// is taken for the rest.
const VERIFIED_FIRST_BYTES: u64 = 16 << 20;

pub(super) struct Session<'a> {
    pub(super) options: &'a ReadOptions<'a>,
    pub(super) project: &'a Project,
    pub(super) linked: LinkedFiles<'a>,
    pub(super) work: WorkBudget,
    used_rules: BTreeSet<usize>,
    tile_bytes: u64,
}

/// Lets `read` make the drawing of `source`, and adds what concerns all the maps that it read.
pub(super) fn run(
    source: &Source,
    context: &Context<'_>,
    read: impl FnOnce(&mut Session<'_>) -> Result<Drawing, InputError>,
) -> Result<Drawing, InputError> {
    let options = &ReadOptions::new(context)?;
    let (mut notes, mut warnings) = (Vec::new(), Vec::new());
    let project = if let Some(written) = options.project {
        Project::read(&options.source.resolve(written), context.files)
            .map_err(|error| error.at(options.source, written.span.clone()))?
    } else if let Some(path) = nearest_project(&source.resolve(".")) {
        let (file, project) = (source.name(), path.display());
        match Project::read(&path, context.files) {
            Ok(read) => {
                notes.push(printable(format!("{file}: classes and enums from {project}")));
                read
            }
            // Nobody asked for this file, so it cannot be the reason to refuse another.
            Err(error) => {
                let message = format!("{file}: read without {project}: {}", error.message());
                warnings.push(Warning::new("unread-project", None, message));
                Project::default()
            }
        }
    } else {
        Project::default()
    };
    let linked = LinkedFiles::new(context.files, &project);
    let (work, used_rules, tile_bytes) = Default::default();
    let mut session = Session { options, project: &project, linked, work, used_rules, tile_bytes };
    let mut drawing = read(&mut session)?;
    warnings.extend(spelling::warnings(session.linked.nodes()));
    warnings.extend(unused_rules(source, options, &session.used_rules));
    drawing.notes.extend(notes);
    drawing.warnings.extend(warnings);
    Ok(drawing)
}

/// A warning for each setting that did nothing.
pub(super) fn unused_rules(
    source: &Source,
    options: &ReadOptions<'_>,
    used: &BTreeSet<usize>,
) -> Vec<Warning> {
    // These two only change what a convention makes.
    let general =
        [options.rule(Subject::Property, COLLISION), options.rule(Subject::Shape, ALL_SHAPES)];
    let rules = options.rules.iter().enumerate();
    let unused = rules.filter(|&(index, rule)| {
        rule.is_written && !used.contains(&index) && !general.contains(&Some(index))
    });
    let message = |what| format!("{}: nothing has {what}", source.name());
    unused
        .map(|(_, rule)| Warning::new("unused-property", None, message(rule.describe())))
        .collect()
}

impl Session<'_> {
    pub(super) fn read_map(&mut self, map: &Node) -> Result<Drawing, InputError> {
        let (options, grid) = (self.options, Grid::of_map(map)?);
        let is_infinite = map.attribute("infinite").is_some_and(Field::is_true);
        let size = if is_infinite { None } else { Some(data::size_of(map)?) };
        let mut drawing = Drawing { is_tiled: true, ..Drawing::default() };
        drawing.warnings = spelling::warnings([map].into_iter());
        let Arrangement { layers, unplaced, skipped_levels, has_first_tiles } =
            levels::arrange(map, options, &mut drawing.notes)?;
        let arrays = self.arrays_within_limit(&layers, size)?;
        let unplaced_arrays = self.arrays_within_limit(&unplaced, size)?;
        let tilesets = &self.linked.tilesets(map)?;
        let top_level = layers.iter().map(|layer| layer.level).max().unwrap_or(1);
        let mut reader = MapReader {
            map,
            options,
            project: self.project,
            tilesets,
            grid,
            size,
            canvases: vec![Canvas::default(); top_level.into()],
            work: &mut self.work,
            counts: BTreeMap::new(),
            suspects: Suspects::default(),
            missed: BTreeMap::new(),
            barred_sides: Vec::new(),
            drawing,
        };
        for (layer, arrays) in layers.iter().zip(&arrays) {
            reader.read_tiles(layer, arrays)?;
        }
        let of_tiles = reader.extent_so_far()?;
        let limits = if is_infinite { of_tiles.surroundings() } else { of_tiles.clone() };
        let mut markers = Vec::new();
        for layer in &layers {
            markers.extend(reader.read_objects(layer, &limits, &mut self.linked)?);
        }
        reader.judge_missing_tilesets(layers.iter().any(|layer| layer.is_walls))?;
        let extent = reader.choose_extent(of_tiles)?;
        reader.place_markers(&markers, &extent, skipped_levels)?;
        let needs_tiles = has_first_tiles && grid_engine::is_used(&layers, tilesets);
        reader.finish_layers(&extent, !needs_tiles)?;

        reader.note_causes();
        if needs_tiles && options.empty.is_none() {
            reader.drawing.notes.push("as in Grid Engine, a cell with no tile is void".into());
        }
        reader.warn_of_suspects(&layers, &extent);
        for layer in layers.iter().filter(|layer| layer.node.tag == Tag::ImageLayer) {
            reader.warn_of_unread(layer, None);
        }
        for (layer, arrays) in unplaced.iter().zip(&unplaced_arrays) {
            if let Some(contents) = contents(layer, arrays)? {
                reader.warn_of_unread(layer, Some(contents));
            }
        }
        self.used_rules.extend(reader.counts.keys().filter_map(|(cause, _)| match *cause {
            Cause::Rule(rule) => Some(rule),
            _ => None,
        }));
        let (mut drawing, file) = (reader.drawing, map.source.name());
        drawing.notes.iter_mut().for_each(|note| *note = printable(format!("{file}: {note}")));
        let corner = (extent.columns.start, extent.rows.start);
        Ok(Drawing { frame: Some(Frame { file: file.into(), corner, is_infinite }), ..drawing })
    }

    /// The arrays of each layer.
    fn arrays_within_limit<'a>(
        &mut self,
        layers: &[TiledLayer<'a>],
        size: Option<(u16, u16)>,
    ) -> Result<Vec<Vec<TileArray<'a>>>, InputError> {
        let mut all = Vec::new();
        for layer in layers {
            let has_tiles = layer.node.tag == Tag::TileLayer;
            let arrays = if has_tiles { data::arrays(layer.node, size)? } else { Vec::new() };
            self.tile_bytes += arrays.iter().map(|array| 4 * array.tiles()).sum::<u64>();
            if self.tile_bytes > MAX_MAP_BYTES {
                let limit = MAX_MAP_BYTES >> 20;
                let cause = format!("the tile layers unpack past the limit of {limit} MiB");
                let help = "`layers` in `[map.tiled]` reads fewer";
                return Err(layer.node.error(cause).with_help(help));
            }
            all.push(arrays);
        }
        if self.tile_bytes > VERIFIED_FIRST_BYTES {
            all.iter().flatten().try_for_each(|array| array.for_each_row(|_, _| Ok(())))?;
        }
        Ok(all)
    }
}

/// How much a layer holds, in words, if anything.
fn contents(
    layer: &TiledLayer<'_>,
    arrays: &[TileArray<'_>],
) -> Result<Option<String>, InputError> {
    let mut count = layer.node.children(Tag::Object).count();
    for array in arrays {
        array.for_each_row(|_, gids| {
            count += gids.iter().filter(|&gid| gid & GID_MASK != 0).count();
            Ok(())
        })?;
    }
    let thing = if arrays.is_empty() { "object" } else { "cell" };
    Ok((count > 0).then(|| counted(count as u64, thing)))
}
