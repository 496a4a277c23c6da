//! Maps from the Tiled editor, in its XML and JSON formats.

mod canvas;
mod data;
mod json;
mod levels;
mod library;
mod node;
mod objects;
mod parse;
mod reader;
mod settings;
mod shape;
mod spelling;
mod xml;

use std::collections::BTreeMap;
use std::rc::Rc;

use canvas::{Canvas, Window, Work};
use data::Patch;
use levels::Layer;
use library::Library;
use node::{Field, Node, Tag};
use reader::Reader;
use settings::Settings;

use crate::import::context::Context;
use crate::import::drawing::Drawing;
use crate::input::{InputError, MAX_MAP_BYTES, Source};

/// More tile data than this is unpacked twice, so that a fault at its end is found before memory
/// is taken for the rest.
const VERIFIED_FIRST_BYTES: u64 = 16 << 20;

pub(super) fn takes(text: &str) -> bool {
    ["<?xml", "<map", "{"].iter().any(|start| text.trim_start().starts_with(start))
}

pub(super) fn read(source: &Source, context: &Context<'_>) -> Result<Drawing, InputError> {
    let settings = &Settings::new(context)?;
    let map = parse::parse(source.clone(), Tag::Map)?;
    let (tile, isometric_aspect) = grid(&map)?;
    let is_infinite = map.attribute("infinite").is_some_and(Field::is_true);
    let size = if is_infinite { None } else { Some(data::size_of(&map)?) };
    let mut drawing = Drawing { is_tiled: true, ..Drawing::default() };
    let (layers, skipped_levels) = levels::arrange(&map, settings, &mut drawing.notes)?;
    let patches = patches_within_limit(&layers, size)?;
    let mut library = Library::new(context.files);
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
