//! The drawings that make up a map: each is read and measured, and only then are they painted.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::rc::Rc;

use super::context::Context;
use super::drawing::{BlockCount, Drawing, Indent, Join};
use super::formats::{self, CellFile, Contents, rows};
use super::legend::Legend;
use super::loaded::LoadedMap;
use super::places::Place;
use super::tables::{LayerTable, MapTable};
use super::values::{OffsetValue, layer_number, map_size};
use super::wiring::{exits, special_cells};
use crate::input::{FileReader, InputError, MAX_MAP_BYTES, Source, Spanned, Warning};
use crate::map::{Edit, Map, Pos};

const TILED_ONLY: &str = "the layer has `tiled` settings, but is not a Tiled file";

pub(super) struct Layers<'a> {
    source: &'a Source,
    table: &'a MapTable,
    channels: &'a Map,
    files: &'a FileReader,
    legend: Legend,
    /// One deck is often drawn many times. The key is all that `read_named` depends on.
    known: BTreeMap<(PathBuf, Option<usize>, bool), Rc<Drawing>>,
    placed: Vec<(Pos, Rc<Drawing>)>,
    indented: Vec<IndentedLayer>,
    block_count: BlockCount,
    size: (u16, u16),
    /// Whether a base has set the size, which the layers then cannot grow.
    is_sized: bool,
    top_layer: u8,
    has_read_tiled: bool,
}

struct IndentedLayer {
    origin: Pos,
    indent: Indent,
    /// The offset of its table in the source.
    offset: usize,
    is_inline: bool,
    /// It is the first thing drawn, or reaches east of all that was drawn before it.
    sticks_out: bool,
}

impl<'a> Layers<'a> {
    pub(super) fn new(
        source: &'a Source,
        table: &'a MapTable,
        channels: &'a Map,
        files: &'a FileReader,
    ) -> Result<Self, InputError> {
        Ok(Self {
            source,
            table,
            channels,
            files,
            legend: Legend::new(source, table, channels)?,
            known: BTreeMap::new(),
            placed: Vec::new(),
            indented: Vec::new(),
            block_count: BlockCount::default(),
            size: (0, 0),
            is_sized: false,
            top_layer: 0,
            has_read_tiled: false,
        })
    }

    pub(super) fn size(&self) -> (u16, u16) {
        self.size
    }

    /// Takes a finished map as the base.
    pub(super) fn over(&mut self, map: &Map) {
        (self.size, self.is_sized) = ((map.width(), map.height()), true);
        (self.top_layer, self.block_count) = (map.top_layer(), BlockCount::of(map));
    }

    /// Takes a file as the base.
    pub(super) fn add_base(&mut self, file: CellFile) -> Result<(), InputError> {
        let name = file.path.display().to_string();
        let drawing = self.read(file, None, true)?;
        if drawing.width == 0 {
            return Err(InputError::new("there is no map: the file is empty").in_file(name));
        }
        self.place(Pos::new(0, 0, 1), drawing).map_err(|error| error.in_file(name))?;
        self.is_sized = true;
        Ok(())
    }

    pub(super) fn add(&mut self, layer: &Spanned<LayerTable>) -> Result<(), InputError> {
        let source = self.source;
        let here = |error: InputError| error.at(source, layer.span.clone());
        let OffsetValue(x, y) = layer.at.unwrap_or_default();
        let number = layer.layer.map_or(u64::from(self.top_layer) + 1, |layer| layer.0.into());
        let origin = Pos::new(x, y, layer_number(number).map_err(InputError::new).map_err(here)?);
        let drawing = match (&layer.rows, &layer.file) {
            (Some(_), None) if layer.tiled.is_some() => {
                return Err(here(InputError::new(TILED_ONLY)));
            }
            (Some(rows), None) => Rc::new(rows::read_inline(source, rows, &self.legend)?),
            (None, Some(file)) => self
                .read_named(file, layer, origin.layer == 1)
                .map_err(|error| error.at(source, file.span.clone()))?,
            _ => return Err(here(InputError::new("a layer takes one of `rows` and `file`"))),
        };
        let indent = drawing.indent;
        self.indented.extend(indent.map(|indent| IndentedLayer {
            origin,
            indent,
            offset: layer.span.start,
            is_inline: layer.rows.is_some(),
            sticks_out: x + drawing.width > self.size.0,
        }));
        self.place(origin, drawing).map_err(|error| match indent {
            Some(Indent { spaces, .. }) => {
                here(error).with_help(format!("its rows start with {spaces} spaces, a cell each"))
            }
            None => here(error),
        })
    }

    fn read_named(
        &mut self,
        written: &str,
        layer: &LayerTable,
        is_ground: bool,
    ) -> Result<Rc<Drawing>, InputError> {
        let path = self.source.resolve(written);
        let identity = path.canonicalize().unwrap_or_else(|_| path.clone());
        let key = (identity, layer.tiled.as_ref().map(|table| table.span.start), is_ground);
        if let Some(drawing) = self.known.get(&key) {
            return Ok(Rc::clone(drawing));
        }
        let Contents::Cells(file) = formats::read(self.files, &path, MAX_MAP_BYTES)? else {
            return Err(InputError::new("a TOML file is a whole map, and cannot be a layer")
                .with_help("name it as the `file` of `[map]`"));
        };
        let drawing = self.read(file, Some(layer), is_ground)?;
        if let Some(own) = layer.tiled.as_ref().filter(|_| !drawing.is_tiled) {
            return Err(self.source.error(own.span.clone(), TILED_ONLY));
        }
        self.known.insert(key, Rc::clone(&drawing));
        Ok(drawing)
    }

    fn read(
        &mut self,
        file: CellFile,
        layer: Option<&LayerTable>,
        is_ground: bool,
    ) -> Result<Rc<Drawing>, InputError> {
        let Self { source, table, channels, files, ref legend, .. } = *self;
        let drawing =
            file.read(&Context { source, table, layer, is_ground, legend, channels, files })?;
        self.has_read_tiled |= drawing.is_tiled;
        Ok(Rc::new(drawing))
    }

    fn place(&mut self, origin: Pos, drawing: Rc<Drawing>) -> Result<(), InputError> {
        let top = u64::from(origin.layer) + drawing.layers.len() as u64 - 1;
        self.top_layer = self.top_layer.max(layer_number(top).map_err(InputError::new)?);
        if drawing.width == 0 {
            return Ok(());
        }
        let (right, bottom) = (origin.x + drawing.width, origin.y + drawing.height);
        let (width, height) = self.size;
        if self.is_sized && (right > width || bottom > height) {
            return Err(InputError::new(format!(
                "the layer reaches to {}, which is off the map of {width}x{height}",
                Pos::new(right - 1, bottom - 1, origin.layer)
            )));
        }
        self.size = map_size(width.max(right).into(), height.max(bottom).into())
            .map_err(InputError::new)?;
        for (runs, layer) in drawing.layers.iter().zip(origin.layer..=u8::MAX) {
            self.block_count.add(runs, origin.on_layer(layer))?;
        }
        self.placed.push((origin, drawing));
        Ok(())
    }

    /// Paints the cells, and then adds the ramps, portals and places that the files brought.
    pub(super) fn paint(&self, loaded: &mut LoadedMap) -> Result<(), InputError> {
        for (origin, drawing) in &self.placed {
            for (runs, layer) in drawing.layers.iter().zip(origin.layer..=u8::MAX) {
                runs.paint(origin.on_layer(layer), &mut loaded.map)?;
            }
        }
        let (mut uses_of_name, mut reported) = (BTreeMap::new(), BTreeSet::new());
        for (origin, drawing) in &self.placed {
            let moved = |at: Pos| {
                let layer = at.layer.saturating_add(origin.layer - 1);
                Pos::new(at.x.saturating_add(origin.x), at.y.saturating_add(origin.y), layer)
            };
            for Join { edit, source, span } in &drawing.joins {
                let mut join = *edit;
                if let Edit::Ramp { from, to, one_way } | Edit::Portal { from, to, one_way } =
                    &mut join
                {
                    (*from, *to) = (moved(*from), moved(*to));
                    loaded.one_way.extend(one_way.then_some((*from, *to)));
                }
                loaded.map.edit(join).map_err(|cause| source.error(span.clone(), cause))?;
            }
            for (name, place) in &drawing.places {
                let place = Place { at: moved(place.at), ..*place };
                loaded.places.insert_numbered(name, place, uses_of_name.entry(name).or_default());
            }
            if reported.insert(Rc::as_ptr(drawing)) {
                loaded.warnings.extend_from_slice(&drawing.warnings);
                loaded.notes.extend_from_slice(&drawing.notes);
            }
        }
        if !self.has_read_tiled && !self.table.tiled.is_empty() {
            let name = self.source.name();
            let message = format!("`[map.tiled]` does nothing, as {name} names no Tiled file");
            loaded.warnings.push(Warning::new("unused-keys", None, message));
        }
        Ok(())
    }

    /// Spaces are a fair way to place a deck, so a margin is reported only with a second sign
    /// that it was not meant.
    pub(super) fn indent_warnings(&self, map: &Map) -> Vec<Warning> {
        if self.indented.is_empty() {
            return Vec::new();
        }
        let joined = joined_layers(map);
        let suspects = self.indented.iter().filter(|layer| {
            let is_placed = match layer.origin.layer {
                1 => layer.indent.blank_rows > 0,
                number => joined[usize::from(number)],
            };
            let looks_tidied = layer.is_inline && layer.indent.spaces > 1 && !is_placed;
            layer.sticks_out || layer.indent.closing_quotes_too || looks_tidied
        });
        let warning = |layer: &IndentedLayer| {
            let (Indent { spaces, blank_rows, .. }, origin) = (layer.indent, layer.origin);
            let at = Pos::new(origin.x + spaces, origin.y + blank_rows, origin.layer);
            let message = format!(
                "{}:{}: every row of layer {} is indented by {spaces}, which shifts it east to \
                 {at}; if that is meant, remove the spaces and say `at = [{}, {}]`",
                self.source.name(),
                self.source.line_of(layer.offset),
                at.layer,
                at.x,
                origin.y,
            );
            Warning::new("indented-rows", Some(at), message)
        };
        suspects.take(usize::from(u8::MAX)).map(warning).collect()
    }
}

/// For each layer, whether a ramp, link, portal or pair of stairs joins it to another.
fn joined_layers(map: &Map) -> [bool; 256] {
    let mut joined = [false; 256];
    for from in special_cells(map) {
        for to in exits(map, from).filter(|to| to.layer != from.layer) {
            joined[usize::from(from.layer)] = true;
            joined[usize::from(to.layer)] = true;
        }
    }
    joined
}
