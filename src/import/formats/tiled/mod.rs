//! Maps from the Tiled editor, in its XML and JSON formats.

mod canvas;
mod data;
mod json;
mod levels;
mod linked;
mod node;
mod objects;
mod options;
mod parse;
mod reader;
mod shape;
mod spelling;
mod xml;

use std::collections::BTreeMap;
use std::rc::Rc;

use canvas::{Canvas, Extent, WorkBudget};
use data::TileArray;
use levels::TiledLayer;
use linked::LinkedFiles;
use node::{Field, Node, Tag};
use options::ReadOptions;
use reader::MapReader;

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
    let options = &ReadOptions::new(context)?;
    let map = parse::parse(source.clone(), Tag::Map)?;
    let (tile, isometric_aspect) = grid(&map)?;
    let is_infinite = map.attribute("infinite").is_some_and(Field::is_true);
    let size = if is_infinite { None } else { Some(data::size_of(&map)?) };
    let mut drawing = Drawing { is_tiled: true, ..Drawing::default() };
    let (layers, skipped_levels) = levels::arrange(&map, options, &mut drawing.notes)?;
    let arrays = arrays_within_limit(&layers, size)?;
    let mut linked = LinkedFiles::new(context.files);
    let top_level = layers.iter().map(|layer| layer.level).max().unwrap_or(1);
    let mut reader = MapReader {
        map: &map,
        options,
        tilesets: Rc::new(linked.tilesets(&map)?),
        linked,
        tile,
        isometric_aspect,
        skipped_levels,
        map_extent: Extent { columns: 0..0, rows: 0..0 },
        canvases: vec![Canvas::default(); top_level.into()],
        work: WorkBudget::default(),
        counts: BTreeMap::new(),
        drawing,
    };
    for (layer, arrays) in &arrays {
        reader.read_tiles(layer, arrays)?;
    }
    reader.choose_extent(size)?;
    reader.read_objects(&layers)?;
    let files = [&map].into_iter().chain(reader.linked.nodes());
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

fn arrays_within_limit<'a>(
    layers: &'a [TiledLayer<'a>],
    size: Option<(u16, u16)>,
) -> Result<Vec<(&'a TiledLayer<'a>, Vec<TileArray<'a>>)>, InputError> {
    let mut all = Vec::new();
    let mut bytes = 0;
    for layer in layers.iter().filter(|layer| layer.node.tag == Tag::TileLayer) {
        let arrays = data::arrays(layer.node, size)?;
        bytes += arrays.iter().map(|array| 4 * array.tiles()).sum::<u64>();
        if bytes > MAX_MAP_BYTES {
            let limit = MAX_MAP_BYTES >> 20;
            let cause = format!("the tile layers unpack past the limit of {limit} MiB");
            return Err(layer.node.error(cause).with_help("`layers` in `[map.tiled]` reads fewer"));
        }
        all.push((layer, arrays));
    }
    if bytes > VERIFIED_FIRST_BYTES {
        let mut arrays = all.iter().flat_map(|(_, arrays)| arrays);
        arrays.try_for_each(|array| array.for_each_row(|_, _| {}))?;
    }
    Ok(all)
}
