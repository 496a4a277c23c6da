//! Maps from the Tiled editor: its XML and JSON formats, its worlds, and its layers as CSV.

mod canvas;
mod cover;
pub(super) mod csv;
mod data;
mod grid;
mod grid_engine;
mod json;
mod levels;
mod linked;
mod markers;
mod meaning;
mod node;
mod object;
mod object_layers;
mod options;
mod parse;
mod project;
mod reader;
mod report;
mod session;
mod shape;
mod sides;
mod spelling;
mod suspects;
mod tile_layers;
mod tileset;
pub(super) mod world;
mod xml;

use node::Tag;

use crate::import::context::Context;
use crate::import::drawing::Drawing;
use crate::input::{InputError, Source};

pub(super) fn takes(text: &str) -> bool {
    ["<?xml", "<map", "{"].iter().any(|start| text.trim_start().starts_with(start))
}

pub(super) fn read(source: &Source, context: &Context<'_>) -> Result<Drawing, InputError> {
    let mut map = parse::parse(source.clone(), Tag::Map)?;
    session::run(source, context, |session| {
        session.project.apply(&mut map)?;
        let names = levels::all_layers(&map)?.iter().flat_map(|layer| layer.names()).collect();
        levels::check_names(source.name(), &names, session.options)?;
        session.read_map(&map)
    })
}
