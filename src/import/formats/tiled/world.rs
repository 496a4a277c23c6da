//! Tiled's `.world` files: maps side by side, listed or found by a pattern in their names.

use std::collections::{BTreeMap, BTreeSet};

use regex_lite::RegexBuilder;

use super::canvas::{Canvas, Effect, Extent};
use super::grid::Grid;
use super::levels::{all_layers, check_names};
use super::node::{Field, Node, Tag, parse_number};
use super::parse::parse_any;
use super::report::counted;
use super::session::{self, Session};
use super::shape::Point;
use crate::import::context::Context;
use crate::import::drawing::{Drawing, Frame, Join};
use crate::import::places::Place;
use crate::input::{InputError, Source, Warning};
use crate::map::{Edit, Pos};

const MAX_MAPS: usize = 4096;
const MAX_PATTERNS: usize = 64;
const MAX_PATTERN_BYTES: usize = 1 << 16;
/// Of each kind. The maps of one game mostly have the same things to say.
const MAX_WARNINGS: usize = 10;

/// One map of the world.
struct Member {
    link: Field,
    /// In the pixels of the screen.
    position: Point,
}

/// A map that has been read, and the cells of the world that it takes.
struct Piece {
    drawing: Drawing,
    extent: Extent,
    name: String,
}

pub(in crate::import) fn read(
    source: &Source,
    context: &Context<'_>,
) -> Result<Drawing, InputError> {
    let members = members(&parse_any(source.clone(), "world")?)?;
    session::run(source, context, |session| {
        let mut world = Drawing { is_tiled: true, ..Drawing::default() };
        let pieces = read_pieces(source, &members, session, &mut world.warnings)?;
        let extent = pieces.iter().map(|piece| piece.extent.clone()).reduce(Extent::union);
        let extent = extent.ok_or_else(|| {
            InputError::new("the world has no maps")
                .with_help("it lists them in `maps`, or its `patterns` match files beside it")
        })?;
        (world.width, world.height) = (extent.size())
            .map_err(|cause| InputError::new(format!("the maps lie too far apart: {cause}")))?;
        let corner = (extent.columns.start, extent.rows.start);
        world.frame = Some(Frame { file: source.name().into(), corner, is_infinite: true });
        world.warnings.extend(overlap_warning(source, &pieces));
        join(pieces, &extent, session, &mut world)?;
        world.warnings = abridged(source, world.warnings);
        Ok(world)
    })
}

fn members(world: &Node) -> Result<Vec<Member>, InputError> {
    let mut members = Vec::new();
    for entry in world.children(Tag::Map) {
        let position = (entry.number("x")?, entry.number("y")?);
        members.push(Member { link: entry.required("fileName")?.clone(), position });
    }
    let patterns: Vec<_> = world.children(Tag::Pattern).collect();
    if let Some(pattern) = patterns.get(MAX_PATTERNS) {
        return Err(pattern.error(format!("the world passes the limit of {MAX_PATTERNS} patterns")));
    }
    if !patterns.is_empty() {
        let folder = world.source.resolve(".").read_dir();
        let folder =
            folder.map_err(|cause| world.error(format!("cannot list its folder: {cause}")))?;
        let names = folder.filter_map(|entry| entry.ok()?.file_name().into_string().ok()).collect();
        for pattern in patterns {
            members.extend(matching(pattern, &names)?);
        }
    }
    if members.len() > MAX_MAPS {
        return Err(world.error(format!("the world passes the limit of {MAX_MAPS} maps")));
    }
    Ok(members)
}

fn matching(pattern: &Node, names: &BTreeSet<String>) -> Result<Vec<Member>, InputError> {
    let written = pattern.required("regexp")?;
    let regex = RegexBuilder::new(&written.value).size_limit(MAX_PATTERN_BYTES).build();
    let regex = regex.map_err(|cause| written.error(format!("the pattern is unsound: {cause}")))?;
    if regex.captures_len() != 3 {
        return Err(written.error("the pattern must capture two numbers, x and y"));
    }
    let mut members = Vec::new();
    for (name, found) in names.iter().filter_map(|name| Some((name, regex.captures(name)?))) {
        let along = |group, axis| {
            let text = found.get(group).map_or("", |text| text.as_str());
            let cause = || format!("the pattern takes `{text}` from {name}, which is no number");
            let number = parse_number(text).ok_or_else(|| written.error(cause()))?;
            let factor = pattern.attribute(&format!("multiplier{axis}"));
            let offset = pattern.number(&format!("offset{axis}"))?;
            Ok::<_, InputError>(number * factor.map_or(Ok(1.0), Field::number)? + offset)
        };
        let link = Field { value: name.clone(), ..written.clone() };
        members.push(Member { link, position: (along(1, 'X')?, along(2, 'Y')?) });
    }
    Ok(members)
}

fn read_pieces(
    source: &Source,
    members: &[Member],
    session: &mut Session<'_>,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<Piece>, InputError> {
    let (mut pieces, mut layer_names, mut first) = (Vec::new(), BTreeSet::new(), None);
    for Member { link, position } in members {
        let map = session.linked.follow(link, Tag::Map)?;
        session.work.cells(map.source.text().len() as u64)?;
        layer_names.extend(all_layers(&map)?.iter().flat_map(|layer| layer.names()));
        let (grid, name) = (Grid::of_map(&map)?, link.value.clone());
        // The west corner of an isometric map is at its position, and its first cell is north.
        let inset = if grid.is_isometric { map.number("height")? * grid.tile.0 / 2.0 } else { 0.0 };
        let (x, y) = grid.in_cells((position.0 + inset, position.1));
        let (first_grid, (left, top), first_name) =
            &*first.get_or_insert_with(|| (grid, (x - x.round(), y - y.round()), name.clone()));
        if grid != *first_grid {
            let cause = format!("{name} and {first_name} differ in tile size or orientation");
            return Err(link.error(cause).with_help("the maps of a world must share one grid"));
        }
        let (x, y) = ((x - left).clamp(-1e15, 1e15), (y - top).clamp(-1e15, 1e15));
        if (x - x.round()).abs().max((y - y.round()).abs()) > 0.01 {
            let file = source.name();
            let message =
                format!("{file}: {name} is off the grid of {first_name}, and moved onto it");
            warnings.push(Warning::new("map-off-grid", None, message));
        }
        let drawing = session.read_map(&map).map_err(|error| error.in_file(map.source.name()))?;
        let corner = drawing.frame.as_ref().map_or((0, 0), |frame| frame.corner);
        let (x, y) = (x.round() as i64 + corner.0, y.round() as i64 + corner.1);
        let (columns, rows) = (x..x + i64::from(drawing.width), y..y + i64::from(drawing.height));
        // Counted before the next is read, since each is kept until all have been.
        let runs = drawing.layers.iter().flat_map(|runs| runs.rectangles(Pos::new(0, 0, 1)));
        session.work.cells(runs.map(|(place, _)| 32 * u64::from(place.height)).sum())?;
        session.work.strokes(drawing.places.len() as u64)?;
        pieces.push(Piece { drawing, extent: Extent { columns, rows }, name });
    }
    if !pieces.is_empty() {
        check_names(source.name(), &layer_names, session.options)?;
    }
    Ok(pieces)
}

fn overlap_warning(source: &Source, pieces: &[Piece]) -> Option<Warning> {
    let overlap = |a: &Extent, b: &Extent| {
        let row = a.rows.start.max(b.rows.start);
        b.rows.contains(&row) && a.clip(row, b.columns.clone()).is_some()
    };
    let mut pairs = pieces.iter().enumerate().filter_map(|(index, later)| {
        let earlier = pieces[..index].iter().find(|it| overlap(&it.extent, &later.extent))?;
        Some((&later.name, &earlier.name))
    });
    let (later, earlier) = pairs.next()?;
    let message = format!(
        "{}: {later} is drawn over part of {earlier}, whose cells there are lost ({} in all); if \
         they are floors, give each a `[[map.layers]]`",
        source.name(),
        counted(1 + pairs.count() as u64, "such map")
    );
    Some(Warning::new("maps-overlap", None, message))
}

/// Draws the pieces into `world`, later ones over earlier ones.
fn join(
    pieces: Vec<Piece>,
    extent: &Extent,
    session: &mut Session<'_>,
    world: &mut Drawing,
) -> Result<(), InputError> {
    let levels = pieces.iter().map(|piece| piece.drawing.layers.len()).max().unwrap_or(1);
    let mut canvases = vec![Canvas::default(); levels];
    for Piece { drawing, extent: own, .. } in pieces {
        let in_world =
            |at: Pos| (own.columns.start + i64::from(at.x), own.rows.start + i64::from(at.y));
        let moved = |at: Pos| extent.pos(in_world(at).0, in_world(at).1, at.layer);
        for (runs, canvas) in drawing.layers.iter().zip(&mut canvases) {
            for (Place { at, width, height }, cell) in runs.rectangles(Pos::new(0, 0, 1)) {
                let (x, y) = in_world(at);
                session.work.cells(u64::from(width) * u64::from(height))?;
                for y in y..y + i64::from(height) {
                    canvas.stroke(y, x..x + i64::from(width), Effect::Set(cell));
                }
            }
        }
        for Join { mut edit, source, span } in drawing.joins {
            if let Edit::Ramp { from, to, .. } | Edit::Portal { from, to, .. } = &mut edit {
                (*from, *to) = (moved(*from), moved(*to));
            }
            world.joins.push(Join { edit, source, span });
        }
        world.barred_sides.extend(drawing.barred_sides.iter().map(|&(at, side)| (moved(at), side)));
        let places = drawing.places.into_iter();
        world.places.extend(places.map(|(name, it)| (name, Place { at: moved(it.at), ..it })));
        world.warnings.extend(drawing.warnings);
        world.notes.extend(drawing.notes);
    }
    for canvas in canvases {
        world.layers.push(canvas.into_runs(extent, None, &mut session.work)?);
    }
    Ok(())
}

/// The first warnings of each kind, and how many more there are.
fn abridged(source: &Source, mut warnings: Vec<Warning>) -> Vec<Warning> {
    let mut counts = BTreeMap::<String, usize>::new();
    warnings.retain(|warning| {
        let count = counts.entry(warning.kind().into()).or_default();
        *count += 1;
        *count <= MAX_WARNINGS
    });
    for (kind, count) in counts.into_iter().filter(|&(_, count)| count > MAX_WARNINGS) {
        let (file, more) = (source.name(), count - MAX_WARNINGS);
        let message = format!("{file}: its maps have {more} more of the kind `{kind}`");
        warnings.push(Warning::new("more-warnings", None, message));
    }
    warnings
}
