//! The drawings that make up a map: each is read and measured, and only then are they painted.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::rc::Rc;

use super::context::Context;
use super::drawing::{BlockCount, Drawing, Frame, Indent, Join};
use super::floors::on_floor;
use super::formats::{self, CellFile, Contents, rows};
use super::indents::IndentedLayer;
use super::legend::Legend;
use super::loaded::LoadedMap;
use super::places::Place;
use super::tables::{LayerTable, MapTable};
use super::values::{OffsetValue, layer_number, map_size};
use crate::input::{
    FileReader, InputError, MAX_MAP_BYTES, Source, Span, Spanned, Warning, printable,
};
use crate::map::{Cell, Direction, Edit, Heights, Map, MapError, Pos, Rect};

const TILED_ONLY: &str = "the layer has `tiled` settings, but is not a Tiled file";

/// All that `read_named` depends on: the file, where its own settings are, and if it is ground.
type Reading = (PathBuf, [Option<usize>; 2], bool);

pub(super) struct Layers<'a> {
    source: &'a Source,
    table: &'a MapTable,
    channels: &'a Map,
    files: &'a FileReader,
    legend: Legend,
    /// One deck is often drawn many times.
    known: BTreeMap<Reading, Rc<Drawing>>,
    placed: Vec<PlacedDrawing>,
    indented: Vec<IndentedLayer>,
    block_count: BlockCount,
    size: (u16, u16),
    /// Whether a base has set the size, which the layers then cannot grow.
    is_sized: bool,
    top_layer: u8,
    has_read_tiled: bool,
    /// Whether an infinite map has been placed, so that `align` may yet move the layers.
    is_unsettled: bool,
}

struct PlacedDrawing {
    origin: Pos,
    drawing: Rc<Drawing>,
    floor: Option<u16>,
    /// Its `[[map.layers]]` entry, unless it is the base.
    entry: Option<Span>,
    /// Whether its entry says where it goes.
    has_offset: bool,
}

impl PlacedDrawing {
    /// Its frame, if that decides where it goes.
    fn frame(&self) -> Option<&Frame> {
        self.drawing.frame.as_ref().filter(|_| !self.has_offset)
    }

    /// The size of the smallest map that holds it.
    fn reach(&self) -> (u16, u16) {
        (self.origin.x + self.drawing.width, self.origin.y + self.drawing.height)
    }

    fn check_within(&self, (width, height): (u16, u16)) -> Result<(), InputError> {
        let (right, bottom) = self.reach();
        if right > width || bottom > height {
            return Err(InputError::new(format!(
                "the layer reaches to {}, which is off the map of {width}x{height}",
                Pos::new(right - 1, bottom - 1, self.origin.layer)
            )));
        }
        Ok(())
    }

    /// Says which of the editor's cells is the map's first, if that is not [0, 0].
    fn shift_note(&self) -> Option<String> {
        let Frame { file, corner, .. } = self.drawing.frame.as_ref()?;
        let (x, y) = (i64::from(self.origin.x) - corner.0, i64::from(self.origin.y) - corner.1);
        let is_shifted = if self.has_offset { *corner != (0, 0) } else { (x, y) != (0, 0) };
        let note = format!("Tiled's [{}, {}] is [0, 0] here", -x, -y);
        is_shifted.then(|| printable(format!("{file}: the map is shifted by [{x}, {y}]: {note}")))
    }

    /// Paints the cells with their heights. On a mesh or a heightmap, a cell that is there keeps
    /// its floor unless the entry has one.
    fn paint(&self, map: &mut Map) -> Result<(), MapError> {
        let Self { origin, ref drawing, floor, .. } = *self;
        let keeps_floors = floor.is_none() && map.world.is_some();
        let set = |map: &mut Map, Place { at: corner, width, height }, heights| {
            for y in corner.y..corner.y + height {
                for at in (corner.x..corner.x + width).map(|x| Pos { x, y, ..corner }) {
                    let floor = if keeps_floors { map.heights(at).floor() } else { floor };
                    map.edit(Edit::Heights { at, heights: on_floor(heights, floor) })?;
                }
            }
            Ok(())
        };
        let area = Rect::new(origin.x, origin.y, drawing.width, drawing.height);
        let changes_heights = floor.is_some() || map.has_heights_in(area);
        let kept = self.under_blanks(map, area);
        for (runs, layer) in drawing.layers.iter().zip(origin.layer..=u8::MAX) {
            runs.paint(origin.on_layer(layer), map)?;
            if changes_heights {
                (runs.rectangles(origin.on_layer(layer)))
                    .filter(|(_, cell)| !cell.is_void())
                    .try_for_each(|(place, _)| set(map, place, Heights::default()))?;
            }
        }
        for (at, cell, heights) in kept {
            map.edit(Edit::Cell { at, cell })?;
            map.edit(Edit::Heights { at, heights })?;
        }
        drawing.heights.rectangles(origin).try_for_each(|(place, own)| set(map, place, own))
    }

    /// What the map has under its blanks, other than the plain floor that they would draw.
    fn under_blanks(&self, map: &Map, area: Rect) -> Vec<(Pos, Cell, Heights)> {
        let has_cells = map.layers_in(area).contains(&self.origin.layer);
        let blanks = self.drawing.blanks.rectangles(self.origin).filter(|_| has_cells);
        let cells = blanks.flat_map(|(Place { at, width, height }, ())| {
            (at.y..at.y + height)
                .flat_map(move |y| (at.x..at.x + width).map(move |x| Pos { x, y, ..at }))
        });
        let drawn = cells.filter(|&at| ![Cell::VOID, Cell::FLOOR].contains(&map.cell(at)));
        drawn.map(|at| (at, map.cell(at), map.heights(at))).collect()
    }

    fn draws(&self, at: Pos) -> bool {
        let runs = at.layer.checked_sub(self.origin.layer).map(usize::from);
        runs.and_then(|index| self.drawing.layers.get(index)).is_some_and(|runs| {
            runs.rectangles(self.origin).any(
                |(Place { at: Pos { x, y, .. }, width, height }, _)| {
                    (x..x + width).contains(&at.x) && (y..y + height).contains(&at.y)
                },
            )
        })
    }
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
            is_unsettled: false,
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
        let origin = Pos::new(0, 0, 1);
        let base = PlacedDrawing { origin, drawing, floor: None, entry: None, has_offset: false };
        self.place(base).map_err(|error| error.in_file(name))?;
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
        if let Some(own) = layer.ldtk.as_ref().filter(|_| drawing.settings != Some("ldtk")) {
            let cause = "the layer has `ldtk` settings, but is not an LDtk project";
            return Err(source.error(own.span.clone(), cause));
        }
        let indent = drawing.indent;
        self.indented.extend(indent.map(|indent| IndentedLayer {
            origin,
            indent,
            drawing: Rc::clone(&drawing),
            offset: layer.span.start,
            is_inline: layer.rows.is_some(),
            sticks_out: x + drawing.width > self.size.0,
        }));
        if layer.floor.is_some() && drawing.layers.len() > 1 {
            let cause = "`floor` is that of one layer, but the file has several";
            return Err(here(InputError::new(cause)).with_help("set `storey` in `[map]`"));
        }
        let (floor, entry) = (layer.floor.map(|floor| floor.0), Some(layer.span.clone()));
        let has_offset = layer.at.is_some();
        self.place(PlacedDrawing { origin, drawing, floor, entry, has_offset }).map_err(|error| {
            match indent {
                Some(Indent { spaces, .. }) => here(error)
                    .with_help(format!("its rows start with {spaces} spaces, a cell each")),
                None => here(error),
            }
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
        let own = [layer.tiled.as_ref().map(|it| &it.span), layer.ldtk.as_ref().map(|it| &it.span)];
        let key = (identity, own.map(|span| span.map(|span| span.start)), is_ground);
        if let Some(drawing) = self.known.get(&key) {
            return Ok(Rc::clone(drawing));
        }
        let Contents::Cells(file) = formats::read(self.files, &path, MAX_MAP_BYTES)? else {
            return Err(InputError::new(
                "a TOML file, a mesh or a saved map is a whole map, and cannot be a layer",
            )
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

    fn place(&mut self, placed: PlacedDrawing) -> Result<(), InputError> {
        let PlacedDrawing { origin, ref drawing, .. } = placed;
        let top = u64::from(origin.layer) + drawing.layers.len() as u64 - 1;
        self.top_layer = self.top_layer.max(layer_number(top).map_err(InputError::new)?);
        if drawing.width == 0 {
            return Ok(());
        }
        self.is_unsettled |= placed.frame().is_some_and(|frame| frame.is_infinite);
        let ((width, height), (right, bottom)) = (self.size, placed.reach());
        let grown = map_size(width.max(right).into(), height.max(bottom).into());
        if self.is_sized && (!self.is_unsettled || grown.is_err()) {
            placed.check_within(self.size)?;
        } else if !self.is_sized {
            self.size = grown.map_err(InputError::new)?;
        }
        for (runs, layer) in drawing.layers.iter().zip(origin.layer..=u8::MAX) {
            self.block_count.add(runs, origin.on_layer(layer))?;
        }
        self.placed.push(placed);
        Ok(())
    }

    /// Moves the Tiled maps so that they share the editor's grid, once all layers are added. The
    /// map grows to hold them, unless something other than a Tiled map has set its size.
    pub(super) fn align(&mut self) -> Result<(), InputError> {
        let corners = self.placed.iter().filter_map(|placed| Some(placed.frame()?.corner));
        let first = corners.reduce(|a, b| (a.0.min(b.0), a.1.min(b.1)));
        let Some(first) = first.filter(|_| self.is_unsettled) else { return Ok(()) };
        let base = self.placed.first().filter(|placed| placed.entry.is_none());
        let can_grow = !self.is_sized || base.is_some_and(|base| base.frame().is_some());
        let here = |placed: &PlacedDrawing, error: InputError| match &placed.entry {
            Some(entry) => error.at(self.source, entry.clone()),
            None => error.in_file(self.source.name()),
        };
        for placed in &mut self.placed {
            let Some(&Frame { corner, .. }) = placed.frame() else { continue };
            let (x, y) = (corner.0.abs_diff(first.0), corner.1.abs_diff(first.1));
            let Drawing { width, height, ref layers, .. } = *placed.drawing;
            let reach = map_size(x + u64::from(width), y + u64::from(height)).map_err(|cause| {
                here(placed, InputError::new(format!("the floors lie too far apart: {cause}")))
            })?;
            placed.origin = Pos::new(x as u16, y as u16, placed.origin.layer);
            if can_grow {
                self.size = (self.size.0.max(reach.0), self.size.1.max(reach.1));
            }
            let moved = layers.iter().zip(placed.origin.layer..=u8::MAX).filter(|_| x + y > 0);
            for (runs, layer) in moved {
                let counted = self.block_count.add(runs, placed.origin.on_layer(layer));
                counted.map_err(|error| here(placed, error))?;
            }
        }
        self.placed.iter().try_for_each(|it| it.check_within(self.size).map_err(|e| here(it, e)))
    }

    /// Points an error about a cell at the entry that drew it last.
    pub(super) fn locate(&self, error: InputError, at: Pos) -> InputError {
        let last = self.placed.iter().rfind(|placed| placed.draws(at));
        let storey = self.table.storey.as_ref().map(|storey| storey.span.clone());
        match last.and_then(|placed| placed.entry.clone()).or(storey) {
            Some(span) => error.at(self.source, span),
            None => error.in_file(self.source.name()),
        }
    }

    /// Paints the cells, and then adds the ramps, portals and places that the files brought.
    pub(super) fn paint(&self, loaded: &mut LoadedMap) -> Result<(), InputError> {
        self.placed.iter().try_for_each(|placed| placed.paint(&mut loaded.map))?;
        let (mut uses_of_name, mut reported) = (BTreeMap::new(), BTreeSet::new());
        for placed @ PlacedDrawing { origin, drawing, .. } in &self.placed {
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
            for &(at, side) in &drawing.barred_sides {
                bar_side(loaded, moved(at), side)?;
            }
            for (name, place) in &drawing.places {
                let place = Place { at: moved(place.at), ..*place };
                loaded.places.insert_numbered(name, place, uses_of_name.entry(name).or_default());
            }
            if reported.insert(Rc::as_ptr(drawing)) {
                loaded.warnings.extend_from_slice(&drawing.warnings);
                loaded.notes.extend_from_slice(&drawing.notes);
                loaded.notes.extend(placed.shift_note());
            }
        }
        let MapTable { ldtk, occupancy, .. } = self.table;
        for (key, is_given, files) in [
            ("ldtk", ldtk.is_some(), "LDtk project"),
            ("occupancy", occupancy.is_some(), "picture"),
        ] {
            if is_given && self.placed.iter().all(|it| it.drawing.settings != Some(key)) {
                let name = self.source.name();
                let message = format!("`[map.{key}]` does nothing, as {name} names no {files}");
                loaded.warnings.push(Warning::new("unused-keys", None, message));
            }
        }
        if !self.has_read_tiled && !self.table.tiled.is_empty() {
            let name = self.source.name();
            let message = format!("`[map.tiled]` does nothing, as {name} names no Tiled file");
            loaded.warnings.push(Warning::new("unused-keys", None, message));
        }
        Ok(())
    }

    pub(super) fn indented(&self) -> &[IndentedLayer] {
        &self.indented
    }
}

/// Cuts the step into `at` from that side, and leaves the step out.
fn bar_side(loaded: &mut LoadedMap, at: Pos, side: Direction) -> Result<(), MapError> {
    let (from, direction) = (at.towards(side), side.opposite());
    if loaded.map.wired_step(from, direction) == Some(at) {
        loaded.map.edit(Edit::Link { at: from, direction, layer: 0 })?;
        loaded.one_way.insert((at, from));
    }
    Ok(())
}
