//! Maps from the Tiled editor, in its XML and JSON formats.

mod canvas;
mod data;
mod json;
mod levels;
mod library;
mod node;
mod objects;
mod settings;
mod shape;
mod spelling;
mod xml;

use std::collections::BTreeMap;
use std::collections::hash_map::Entry;
use std::ops::Range;
use std::rc::Rc;

use canvas::{Canvas, Effect, Window, Work};
use data::{GID_MASK, Patch};
use levels::Layer;
use library::{Library, Tilesets};
use node::{Field, Node, Tag};
use rustc_hash::FxHashMap;
use settings::{COLLISION, Meaning};
pub(super) use settings::{Settings, TiledTable};

use super::drawing::Drawing;
use super::source::MAX_MAP_BYTES;
use super::values::map_size;
use super::{InputError, Source, Warning};
use crate::map::{Cell, MAX_SIDE};

/// More tile data than this is unpacked twice, so that a fault at its end is found before memory
/// is taken for the rest.
const VERIFIED_FIRST_BYTES: u64 = 16 << 20;

pub(super) fn read(source: Source, settings: &Settings<'_>) -> Result<Drawing, InputError> {
    let map = Node::parse(source, Tag::Map)?;
    let (tile, isometric_aspect) = grid(&map)?;
    let is_infinite = map.attribute("infinite").is_some_and(Field::is_true);
    let size = if is_infinite { None } else { Some(data::size_of(&map)?) };
    let mut drawing = Drawing::default();
    let (layers, skipped_levels) = levels::arrange(&map, settings, &mut drawing.notes)?;
    let patches = patches_within_limit(&layers, size)?;
    let mut library = Library::default();
    let top_level = layers.iter().map(|layer| layer.level).max().unwrap_or(1);
    let mut reader = Reader {
        map: &map,
        settings,
        tilesets: Rc::new(library.tilesets(&map)?),
        library,
        tile,
        isometric_aspect,
        skipped_levels,
        window: Window { columns: 0..0, rows: 0..0 },
        canvases: vec![Canvas::default(); top_level.into()],
        work: Work::default(),
        counts: BTreeMap::new(),
        drawing,
    };
    for (layer, patches) in &patches {
        reader.read_tiles(layer, patches)?;
    }
    reader.choose_window(size)?;
    reader.read_objects(&layers)?;
    let files = [&map].into_iter().chain(reader.library.nodes());
    reader.drawing.warnings.extend(spelling::warnings(files));
    reader.report_rules(&layers);
    reader.finish()
}

/// The pixels of a cell in the coordinates of objects, and an isometric tile's width over its
/// height.
fn grid(map: &Node) -> Result<((f64, f64), Option<f64>), InputError> {
    let orientation = map.text("orientation").to_ascii_lowercase();
    if !["", "orthogonal", "isometric", "oblique"].contains(&orientation.as_str()) {
        let cause = format!("{orientation} maps are not supported: cells here form a square grid");
        let error = map.required("orientation")?.error(cause);
        return Err(error.with_help("orthogonal, isometric and oblique maps work"));
    }
    let [width, height] = ["tilewidth", "tileheight"].map(|name| {
        let field = map.required(name)?;
        let cause = || format!("`{name}` is {}, but a tile size is at least 1", field.value);
        Some(field.number()?).filter(|&side| side >= 1.0).ok_or_else(|| field.error(cause()))
    });
    let (width, height) = (width?, height?);
    Ok(match orientation.as_str() {
        "isometric" => ((height, height), Some(width / height)),
        _ => ((width, height), None),
    })
}

fn patches_within_limit<'a>(
    layers: &'a [Layer<'a>],
    size: Option<(u16, u16)>,
) -> Result<Vec<(&'a Layer<'a>, Vec<Patch<'a>>)>, InputError> {
    let mut all = Vec::new();
    let mut bytes = 0;
    for layer in layers.iter().filter(|layer| layer.node.tag == Tag::TileLayer) {
        let patches = data::patches(layer.node, size)?;
        bytes += patches.iter().map(|patch| 4 * patch.tiles()).sum::<u64>();
        if bytes > MAX_MAP_BYTES {
            let limit = MAX_MAP_BYTES >> 20;
            let cause = format!("the tile layers unpack past the limit of {limit} MiB");
            return Err(layer.node.error(cause).with_help("`layers` in `[map.tiled]` reads fewer"));
        }
        all.push((layer, patches));
    }
    if bytes > VERIFIED_FIRST_BYTES {
        let mut patches = all.iter().flat_map(|(_, patches)| patches);
        patches.try_for_each(|patch| patch.for_each_row(|_, _| {}))?;
    }
    Ok(all)
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Origin {
    Tiles,
    Objects,
}

/// Why cells are what they are.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Cause {
    WallLayer(String),
    Rule(usize),
    OwnProperty,
}

struct Reader<'a> {
    map: &'a Node,
    settings: &'a Settings<'a>,
    library: Library,
    tilesets: Rc<Tilesets>,
    tile: (f64, f64),
    isometric_aspect: Option<f64>,
    /// The levels under the lowest one that counts.
    skipped_levels: u8,
    window: Window,
    canvases: Vec<Canvas>,
    work: Work,
    counts: BTreeMap<(Cause, Origin), u64>,
    drawing: Drawing,
}

impl Reader<'_> {
    fn read_tiles(&mut self, layer: &Layer<'_>, patches: &[Patch<'_>]) -> Result<(), InputError> {
        let canvas = &mut self.canvases[usize::from(layer.level - 1)];
        let mut meanings = FxHashMap::<u32, (Result<Meaning, InputError>, u64)>::default();
        for patch in patches {
            patch.for_each_row(|y, gids| {
                let mut x = patch.x;
                for alike in gids.chunk_by(|a, b| a == b) {
                    let columns = x..x + alike.len() as i64;
                    x = columns.end;
                    if alike[0] & GID_MASK == 0 {
                        continue;
                    }
                    // Tiles that their set says nothing of all mean the same.
                    let tile = self.tilesets.find(alike[0]).and_then(|(_, tile)| tile);
                    let (meaning, count) = match meanings.entry(tile.map_or(0, |_| alike[0])) {
                        Entry::Occupied(known) => known.into_mut(),
                        Entry::Vacant(new) => {
                            let lineage = [tile.as_slice(), &layer.lineage].concat();
                            new.insert((self.settings.meaning(&lineage, layer.is_walls), 0))
                        }
                    };
                    *count += alike.len() as u64;
                    if let Ok(meaning) = meaning {
                        canvas.stroke(patch.y + i64::from(y), columns, meaning.effect);
                    }
                }
            })?;
        }
        let mut has_marks = false;
        for (_, (meaning, count)) in meanings.into_iter().collect::<BTreeMap<_, _>>() {
            let meaning = meaning?;
            has_marks |= meaning.effect != Effect::Plain;
            self.count(&meaning, layer, Origin::Tiles, count);
        }
        let (x, y) = layer.offset()?;
        if has_marks && (x.abs() >= self.tile.0 || y.abs() >= self.tile.1) {
            let (file, name) = (self.map.source.name(), layer.name());
            let message = format!(
                "{file}: the layer `{name}` is drawn {x}, {y} pixels off the grid, but its tiles \
                 count where they are on the grid"
            );
            self.drawing.warnings.push(Warning::new("layer-offset", None, message));
        }
        Ok(())
    }

    fn count(&mut self, meaning: &Meaning, layer: &Layer<'_>, origin: Origin, count: u64) {
        let rules = meaning.rules.iter().map(|&rule| match rule {
            0 if layer.is_walls => Cause::WallLayer(layer.name().into()),
            _ => Cause::Rule(rule),
        });
        for cause in
            rules.chain(matches!(meaning.effect, Effect::Set(_)).then_some(Cause::OwnProperty))
        {
            *self.counts.entry((cause, origin)).or_default() += count;
        }
    }

    /// An infinite map is as large as its tiles need, and keeps Tiled's coordinates if it can.
    fn choose_window(&mut self, size: Option<(u16, u16)>) -> Result<(), InputError> {
        let union = |a: Range<i64>, b: Range<i64>| a.start.min(b.start)..a.end.max(b.end);
        let extents = self.canvases.iter().filter_map(Canvas::extent);
        let extent = extents.reduce(|a, b| Window {
            columns: union(a.columns, b.columns),
            rows: union(a.rows, b.rows),
        });
        let Some(extent) = extent.filter(|_| size.is_none()) else {
            let (width, height) = data::size_of(self.map)?;
            self.window = Window { columns: 0..width.into(), rows: 0..height.into() };
            (self.drawing.width, self.drawing.height) = (width, height);
            return Ok(());
        };
        let [columns, rows] = [extent.columns, extent.rows].map(|side| {
            if side.start > 0 && side.end <= MAX_SIDE.into() { 0..side.end } else { side }
        });
        let [width, height] = [&columns, &rows].map(|side| (side.end - side.start) as u64);
        (self.drawing.width, self.drawing.height) = map_size(width, height)
            .map_err(|cause| self.map.error(format!("the chunks lie too far apart: {cause}")))?;
        if (columns.start, rows.start) != (0, 0) {
            let (x, y) = (-columns.start, -rows.start);
            self.drawing.notes.push(format!(
                "the infinite map is shifted by [{x}, {y}]: Tiled's [{}, {}] is [0, 0] here",
                columns.start, rows.start
            ));
        }
        self.window = Window { columns, rows };
        Ok(())
    }

    /// Says which conventions gave the walls, and warns of settings that did nothing.
    fn report_rules(&mut self, layers: &[Layer<'_>]) {
        let (file, rules) = (self.map.source.name(), &self.settings.rules);
        for ((cause, origin), count) in &self.counts {
            let things = if *origin == Origin::Tiles { "tile" } else { "object" };
            let things = format!("{count} {things}{}", if *count == 1 { "" } else { "s" });
            self.drawing.notes.push(match *cause {
                Cause::WallLayer(ref name) => {
                    format!("{} from the layer `{name}` ({things})", rules[0].cell.noun())
                }
                Cause::Rule(rule) => {
                    let (noun, name) = (rules[rule].cell.noun(), rules[rule].name);
                    let kind = match (rule, rules[rule].is_written) {
                        (0, _) => "class",
                        (_, false) => "property",
                        (_, true) => "property or class",
                    };
                    format!("{noun} from the {kind} `{name}` ({things})")
                }
                Cause::OwnProperty => format!("cells from the property `sim_cell` ({things})"),
            });
        }
        for (index, rule) in rules.iter().enumerate().skip(1).filter(|(_, rule)| rule.is_written) {
            if !self.counts.keys().any(|(cause, _)| *cause == Cause::Rule(index)) {
                let message = format!("{file}: nothing has the property or class `{}`", rule.name);
                self.drawing.warnings.push(Warning::new("unused-property", None, message));
            }
        }
        let has_wall_layer = layers.iter().any(|layer| layer.is_walls);
        if self.counts.is_empty() && !has_wall_layer && self.settings.walls.is_none() {
            let suspect = layers.iter().map(Layer::name).find(|name| {
                ["colli", "wall", "block", "solid"]
                    .iter()
                    .any(|word| name.to_lowercase().contains(word))
            });
            let message = format!(
                "{file}: no walls were found: no tile layer named `{COLLISION}...`, no tile with \
                 `collides`, `collide`, `ge_collide` or `solid`, and no object of class \
                 `{COLLISION}`; name their layer with `walls = [\"{}\"]` in `[map.tiled]`",
                suspect.unwrap_or("...")
            );
            self.drawing.warnings.push(Warning::new("no-walls", None, message));
        }
    }

    fn finish(mut self) -> Result<Drawing, InputError> {
        for (index, canvas) in self.canvases.into_iter().enumerate() {
            // A storey that is drawn as nothing but its walls has a floor all the same.
            let only_walls = !canvas.has_floor && canvas.extent().is_some();
            let is_floored = only_walls || (index == 0 && self.settings.is_ground);
            let empty = self.settings.empty.filter(|_| index == 0);
            let empty = empty.or(is_floored.then_some(Cell::FLOOR)).filter(|cell| !cell.is_void());
            self.drawing.sheets.push(canvas.into_sheet(&self.window, empty, &mut self.work)?);
        }
        for note in &mut self.drawing.notes {
            *note = super::printable(format_args!("{}: {note}", self.map.source.name()));
        }
        Ok(self.drawing)
    }
}
