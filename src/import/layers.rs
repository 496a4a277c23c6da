//! The drawings that make up a map: each is read and measured, and only then are they painted.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::drawing::{Drawing, Footprint, Join};
use super::file::MapFile;
use super::legend::Legend;
use super::rows::{Indent, Rows};
use super::source::MAX_MAP_BYTES;
use super::tables::LayerTable;
use super::tiled::{self, Settings, TiledTable};
use super::values::{OffsetValue, layer_number, map_size};
use super::{InputError, LoadedMap, MapTable, Place, Source, Spanned, Warning, movingai, png};
use crate::map::{Edit, Map, Pos};

const TILED_ONLY: &str = "the layer has `tiled` settings, but is not a Tiled file";

/// A drawing, and its margin if it is text.
type Read = (Rc<Drawing>, Option<Indent>);

pub(super) struct Layers<'a> {
    source: &'a Source,
    tiled: &'a TiledTable,
    rules: &'a Map,
    legend: Legend,
    /// One deck is often drawn many times. The key is all that `read_named` depends on.
    files: BTreeMap<(PathBuf, Option<usize>, bool), Read>,
    placed: Vec<(Pos, Rc<Drawing>)>,
    indented: Vec<Indented>,
    footprint: Footprint,
    size: (u16, u16),
    /// Whether a base has set the size, which the layers then cannot grow.
    is_sized: bool,
    top_layer: u8,
    has_read_tiled: bool,
}

struct Indented {
    origin: Pos,
    indent: Indent,
    /// The offset of its table in the source.
    offset: usize,
    is_inline: bool,
    /// It is the first thing drawn, or reaches east of all that was drawn before it.
    sticks_out: bool,
}

impl<'a> Layers<'a> {
    /// `rules` supplies the channels.
    pub(super) fn new(
        source: &'a Source,
        table: &'a MapTable,
        rules: &'a Map,
    ) -> Result<Self, InputError> {
        Ok(Self {
            source,
            tiled: &table.tiled,
            rules,
            legend: Legend::new(source, table, rules)?,
            files: BTreeMap::new(),
            placed: Vec::new(),
            indented: Vec::new(),
            footprint: Footprint::default(),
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
        (self.top_layer, self.footprint) = (map.top_layer(), Footprint::of(map));
    }

    /// Takes a file as the base.
    pub(super) fn add_base(&mut self, path: &Path, file: MapFile) -> Result<(), InputError> {
        let (drawing, _) = self.read(path, file, None, true)?;
        if drawing.width == 0 {
            return Err(InputError::new("there is no map: the file is empty"));
        }
        self.place(Pos::new(0, 0, 1), drawing)?;
        self.is_sized = true;
        Ok(())
    }

    pub(super) fn add(&mut self, layer: &Spanned<LayerTable>) -> Result<(), InputError> {
        let source = self.source;
        let here = |error: InputError| error.at(source, layer.span.clone());
        let OffsetValue(x, y) = layer.at.unwrap_or_default();
        let number = layer.layer.map_or(u64::from(self.top_layer) + 1, |layer| layer.0.into());
        let origin = Pos::new(x, y, layer_number(number).map_err(InputError::new).map_err(here)?);
        let (drawing, indent) = match (&layer.rows, &layer.file) {
            (Some(_), None) if layer.tiled.is_some() => {
                return Err(here(InputError::new(TILED_ONLY)));
            }
            (Some(rows), None) => self.read_rows(&Rows::inline(source, rows))?,
            (None, Some(file)) => self
                .read_named(file, layer.tiled.as_ref(), origin.layer == 1)
                .map_err(|error| error.at(source, file.span.clone()))?,
            _ => return Err(here(InputError::new("a layer takes one of `rows` and `file`"))),
        };
        self.indented.extend(indent.map(|indent| Indented {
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
        own: Option<&Spanned<TiledTable>>,
        is_ground: bool,
    ) -> Result<Read, InputError> {
        let path = self.source.resolve(written);
        let identity = path.canonicalize().unwrap_or_else(|_| path.clone());
        let key = (identity, own.map(|table| table.span.start), is_ground);
        if let Some(read) = self.files.get(&key) {
            return Ok(read.clone());
        }
        let file = MapFile::read(&path, MAX_MAP_BYTES)?;
        if let Some(own) = own.filter(|_| !matches!(file, MapFile::Tiled(_))) {
            return Err(self.source.error(own.span.clone(), TILED_ONLY));
        }
        let read = self.read(&path, file, own.map(|table| &table.value), is_ground)?;
        self.files.insert(key, read.clone());
        Ok(read)
    }

    fn read(
        &mut self,
        path: &Path,
        file: MapFile,
        own: Option<&TiledTable>,
        is_ground: bool,
    ) -> Result<Read, InputError> {
        let drawing = match file {
            MapFile::Rows(source) => return self.read_rows(&Rows::whole_file(&source)),
            MapFile::MovingAi(source) => movingai::read(&source),
            MapFile::Png(bytes) => png::read(&bytes, &self.legend),
            MapFile::Tiled(source) => {
                self.has_read_tiled = true;
                let tables: Vec<_> = [self.tiled].into_iter().chain(own).collect();
                tiled::read(source, &Settings::new(self.source, &tables, self.rules, is_ground)?)
            }
            MapFile::Toml(_) => {
                return Err(InputError::new("a TOML file is a whole map, and cannot be a layer")
                    .with_help("name it as the `file` of `[map]`"));
            }
        };
        Ok((Rc::new(drawing.map_err(|error| error.in_file(path.display()))?), None))
    }

    fn read_rows(&self, rows: &Rows<'_>) -> Result<Read, InputError> {
        Ok((Rc::new(rows.read(&self.legend)?), rows.indent()))
    }

    fn place(&mut self, origin: Pos, drawing: Rc<Drawing>) -> Result<(), InputError> {
        let top = u64::from(origin.layer) + drawing.sheets.len() as u64 - 1;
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
        for (sheet, layer) in drawing.sheets.iter().zip(origin.layer..=u8::MAX) {
            self.footprint.add(sheet, origin.on_layer(layer))?;
        }
        self.placed.push((origin, drawing));
        Ok(())
    }

    /// Paints the cells, and then adds the ramps, portals and places that the files brought.
    pub(super) fn paint(&self, loaded: &mut LoadedMap) -> Result<(), InputError> {
        for (origin, drawing) in &self.placed {
            for (sheet, layer) in drawing.sheets.iter().zip(origin.layer..=u8::MAX) {
                sheet.paint(origin.on_layer(layer), &mut loaded.map)?;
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
        if !self.has_read_tiled && !self.tiled.is_empty() {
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
        let warning = |layer: &Indented| {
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
    for from in super::special_cells(map) {
        for to in super::exits(map, from).filter(|to| to.layer != from.layer) {
            joined[usize::from(from.layer)] = true;
            joined[usize::from(to.layer)] = true;
        }
    }
    joined
}
