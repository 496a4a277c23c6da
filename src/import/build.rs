//! From the tables to a map: the base, the channels, the layers, then places and wiring.

use std::path::Path;

use super::context::WholeContext;
use super::document::Document;
use super::floors::{floor_error, floor_past_limit};
use super::formats::{self, CellFile, Contents, WholeFile};
use super::generate;
use super::indents;
use super::layers::Layers;
use super::legend::find_channel;
use super::loaded::LoadedMap;
use super::places::Place;
use super::tables::{ChannelTables, GenerateTable, Generator, MapTable, PlaceTable, SightTable};
use super::values::{PosValue, SizeValue};
use crate::input::{
    FileReader, InputError, MAX_MAP_BYTES, ShortOr, Source, Spanned, Warning, nearest, quoted_list,
    same_name,
};
use crate::map::{CrossLayer, Direction, Edit, Map, Pos};

const MAX_INCLUDE_DEPTH: usize = 16;

/// Builds the map that the three tables of `source` describe.
pub(crate) fn build_map(
    source: &Source,
    map: &MapTable,
    sight: &SightTable,
    channels: &ChannelTables,
    files: &FileReader,
) -> Result<LoadedMap, InputError> {
    Builder { source, table: map, sight, channels, files, includers: &[] }.build()
}

/// Builds a file that is not TOML, with no settings.
pub(super) fn build_file(file: CellFile, files: &FileReader) -> Result<LoadedMap, InputError> {
    let (source, table, rules) = (Source::new("", ""), MapTable::default(), Map::new(1, 1)?);
    let mut layers = Layers::new(&source, &table, &rules, files)?;
    layers.add_base(file)?;
    layers.align()?;
    let (width, height) = layers.size();
    let mut loaded = LoadedMap::new(Map::new(width, height)?);
    layers.paint(&mut loaded)?;
    Ok(LoadedMap { files_read: files.paths(), ..loaded })
}

/// Builds a file that is a whole map, with no settings.
pub(super) fn build_whole(file: WholeFile, files: &FileReader) -> Result<LoadedMap, InputError> {
    let (source, table, channels) = (&Source::new("", ""), &MapTable::default(), &Map::new(1, 1)?);
    let loaded = file.read(&WholeContext { source, table, channels, files })?;
    Ok(LoadedMap { files_read: files.paths(), ..loaded })
}

struct Builder<'a> {
    source: &'a Source,
    table: &'a MapTable,
    sight: &'a SightTable,
    channels: &'a ChannelTables,
    files: &'a FileReader,
    /// The files that led to this one.
    includers: &'a [&'a Source],
}

/// What the layers are drawn over.
enum Base {
    Nothing,
    Built(Box<LoadedMap>),
    File(CellFile),
}

impl Builder<'_> {
    fn build(&self) -> Result<LoadedMap, InputError> {
        let Self { source, table, files, .. } = *self;
        // Until the size is known, a map of one cell holds the channels that the legend names.
        let (mut loaded, is_sized, file) = match self.base()? {
            Base::Built(loaded) => (*loaded, true, None),
            Base::File(file) => (LoadedMap::new(Map::new(1, 1)?), false, Some(file)),
            Base::Nothing => (LoadedMap::new(Map::new(1, 1)?), false, None),
        };
        let warnings = self.set_rules(&mut loaded.map)?;
        loaded.warnings.extend(warnings);
        let rules = loaded.map.clone();
        let mut layers = Layers::new(source, table, &rules, files)?;
        if let Some(file) = file {
            layers.add_base(file)?;
        } else if is_sized {
            layers.over(&rules);
        }
        table.layers.iter().try_for_each(|layer| layers.add(layer))?;
        layers.align()?;
        if !is_sized {
            let (width @ 1.., height @ 1..) = layers.size() else {
                let error = InputError::new("there is no map").with_help(
                    "give `[map]` a `file`, a `size` or `generate`, or draw `[[map.layers]]`",
                );
                return Err(error.at(source, table.layers.first().map_or(0..0, |l| l.span.clone())));
            };
            loaded.map = Map::new(width, height)?;
            self.set_rules(&mut loaded.map)?;
        }
        layers.paint(&mut loaded)?;
        // A file that includes this one may yet change the rule or the storey.
        if self.includers.is_empty()
            && let Some(at) = floor_past_limit(&loaded.map)
        {
            return Err(layers.locate(floor_error(at, loaded.map.floor(at)), at));
        }
        let wired = self.add_places(&mut loaded).and_then(|()| self.add_wiring(&mut loaded));
        // A shifted layer is the likely reason why a ramp misses it.
        let shifted = indents::warnings(source, layers.indented(), &loaded.map, wired.is_err());
        wired.map_err(|error| shifted.iter().take(3).fold(error, InputError::with_help))?;
        loaded.warnings.extend(shifted);
        loaded.warnings.extend(table.mesh.as_ref().and_then(|mesh| mesh.unused_warning(source)));
        Ok(LoadedMap { files_read: files.paths(), ..loaded })
    }

    fn base(&self) -> Result<Base, InputError> {
        let Self { source, table, .. } = *self;
        let built = |loaded| Base::Built(Box::new(loaded));
        if let Some(heightmap) = &table.heightmap {
            if table.file.is_some() || table.size.is_some() || table.generate.is_some() {
                let cause = "a map with a `heightmap` takes no `file`, `size` or `generate`";
                return Err(source.error(heightmap.span.clone(), cause));
            }
            return heightmap.load(source, self.files).map(built);
        }
        match (&table.file, &table.size, &table.generate) {
            (None, None, None) => Ok(Base::Nothing),
            (None, Some(size), None) => Ok(built(LoadedMap::new(Map::open(size.0, size.1)?))),
            (None, None, Some(table)) => {
                self.generate(table).map(built).map_err(|e| e.at(source, table.span.clone()))
            }
            (Some(written), None, None) => {
                let here = |error: InputError| error.at(source, written.span.clone());
                let path = source.resolve(written);
                match formats::read(self.files, &path, MAX_MAP_BYTES).map_err(here)? {
                    Contents::Toml(included) => {
                        self.include(&path, &included).map(built).map_err(here)
                    }
                    Contents::Cells(file) => Ok(Base::File(file)),
                    Contents::Whole(file) => self.whole(file).map(built),
                }
            }
            (_, Some(Spanned { span, .. }), _) | (_, _, Some(Spanned { span, .. })) => {
                Err(source.error(span.clone(), "a map takes one of `file`, `size` and `generate`"))
            }
        }
    }

    fn whole(&self, file: WholeFile) -> Result<LoadedMap, InputError> {
        let Self { source, table, files, .. } = *self;
        let mut channels = Map::new(1, 1)?;
        self.set_rules(&mut channels)?;
        file.read(&WholeContext { source, table, channels: &channels, files })
    }

    fn generate(&self, table: &GenerateTable) -> Result<LoadedMap, InputError> {
        let seed = table.seed.unwrap_or_default().0;
        let size = |default| table.size.unwrap_or(SizeValue(default, default));
        match (table.kind.0, &table.floors) {
            (Generator::City, None) => generate::city(size(512).0, size(512).1, seed),
            (Generator::City, Some(floors)) => {
                Err(self.source.error(floors.span.clone(), "only a tower has `floors`"))
            }
            (Generator::Tower, floors) => {
                let floors = floors.as_ref().map_or(8, |floors| floors.0);
                generate::tower(size(48).0, size(48).1, floors, seed)
            }
        }
    }

    fn include(&self, path: &Path, source: &Source) -> Result<LoadedMap, InputError> {
        let includers = &[self.includers, &[self.source]].concat();
        if includers.iter().any(|includer| includer.is_from(path)) {
            return Err(InputError::new(format!("{} includes itself", source.name())));
        }
        if includers.len() > MAX_INCLUDE_DEPTH {
            let cause = format!("map files are nested past the limit of {MAX_INCLUDE_DEPTH}");
            return Err(InputError::new(cause));
        }
        let Document { map: table, sight, channels, other_keys } = &Document::parse(source)?;
        let mut loaded = Builder { source, table, sight, channels, includers, ..*self }.build()?;
        if !other_keys.is_empty() {
            let (name, unused) = (source.name(), quoted_list(other_keys));
            let message = format!("only the map of {name} is used, not its {unused}");
            loaded.warnings.push(Warning::new("unused-keys", None, message));
        }
        Ok(loaded)
    }

    fn set_rules(&self, map: &mut Map) -> Result<Vec<Warning>, InputError> {
        let mut warnings = Vec::new();
        let mut own_rules = Vec::new();
        for (name, table) in &self.channels.0 {
            let refused = |cause: String| self.source.error(name.span.clone(), cause);
            if name.trim().is_empty() || same_name(name, "all") {
                return Err(refused(format!("a channel cannot be named `{}`", **name)));
            }
            let channel = match find_channel(map, name) {
                Ok(channel) => channel,
                Err(_) => {
                    if let Some(known) = nearest(name, map.channels().take(3).map(|(_, name)| name))
                    {
                        let (file, line) =
                            (self.source.name(), self.source.line_of(name.span.start));
                        let message = format!(
                            "{file}:{line}: `{}` names a new channel; did you mean `{known}`?",
                            **name
                        );
                        warnings.push(Warning::new("similar-channel", None, message));
                    }
                    let added =
                        map.add_channel(name).map_err(|cause| refused(cause.to_string()))?;
                    if map.world.is_some() {
                        map.set_cross_layer(added, CrossLayer::Ray);
                    }
                    added
                }
            };
            own_rules.extend(table.cross_layer.map(|rule| (channel, rule)));
        }
        let channels = map.channels().map(|(channel, _)| channel);
        let shared: Vec<_> = channels.filter_map(|c| Some((c, self.sight.cross_layer?))).collect();
        for (channel, rule) in shared.into_iter().chain(own_rules) {
            map.set_cross_layer(channel, rule.0);
        }
        if let Some(allowed) = self.table.diagonal {
            map.set_diagonal(allowed);
        }
        self.set_heights(map)?;
        Ok(warnings)
    }

    fn set_heights(&self, map: &mut Map) -> Result<(), InputError> {
        let Self { source, table: MapTable { storey, eye, .. }, .. } = *self;
        if let Some(key) = storey.as_ref().or(eye.as_ref()).filter(|_| map.world.is_some()) {
            let cause = "`storey` and `eye` cannot be in `[map]` beside a mesh or a heightmap";
            let help = "`eye` goes in `[map.mesh]` or `[map.heightmap]`, in metres";
            return Err(source.error(key.span.clone(), cause).with_help(help));
        }
        if let Some(storey) = storey {
            map.set_storey(storey.0);
        }
        let Some(eye) = eye else { return Ok(()) };
        map.set_eye(eye.0).map_err(|cause| source.error(eye.span.clone(), cause))
    }

    fn add_places(&self, loaded: &mut LoadedMap) -> Result<(), InputError> {
        // Entries may name the places of the files, but not each other: tables have no order.
        let (map, known) = (&loaded.map, loaded.places.clone());
        for (name, entry) in &self.table.places {
            let point = |value| {
                let at = Spanned::<PosValue> { value, span: entry.span.clone() };
                at.resolve(self.source, map, &known).map(|at| Place::new(at, 1, 1))
            };
            let place = match &entry.value {
                ShortOr::Short(value) => point(value.clone())?,
                &ShortOr::Table(PlaceTable { world: Some(world), area: None, layer: None }) => {
                    point(PosValue::World(world))?
                }
                ShortOr::Table(PlaceTable { area: Some(area), layer, world: None }) => {
                    let (area, own_layer) = area.resolve(self.source, map, &known)?;
                    let layer = layer.map(|layer| layer.0).or(own_layer).unwrap_or(1);
                    Place::new(Pos::new(area.x, area.y, layer), area.width, area.height)
                }
                ShortOr::Table(_) => {
                    let cause = "a place has `area` and perhaps `layer`, or else only `world`";
                    return Err(self.source.error(entry.span.clone(), cause));
                }
            };
            loaded.places.insert(name.clone(), place);
        }
        Ok(())
    }

    fn add_wiring(&self, loaded: &mut LoadedMap) -> Result<(), InputError> {
        let Self { source, table, .. } = *self;
        let LoadedMap { map, places, one_way, .. } = loaded;
        for (joins, is_ramp) in [(&table.ramps, true), (&table.portals, false)] {
            for join in joins {
                let from = join.from.footing(source, map, places)?;
                let to = join.to.footing(source, map, places)?;
                let edit = if is_ramp {
                    Edit::Ramp { from, to, one_way: join.one_way }
                } else {
                    Edit::Portal { from, to, one_way: join.one_way }
                };
                map.edit(edit).map_err(|cause| source.error(join.span.clone(), cause))?;
                one_way.extend(join.one_way.then_some((from, to)));
            }
        }
        for link in &table.links {
            let at = link.at.footing(source, map, places)?;
            let layers = [&link.north, &link.east, &link.south, &link.west];
            if layers.iter().all(|layer| layer.is_none()) {
                let cause = "the entry names no link: add `north`, `east`, `south` or `west`";
                return Err(source.error(link.at.span.clone(), cause));
            }
            for (direction, layer) in Direction::ALL.into_iter().zip(layers) {
                let Some(layer) = layer else { continue };
                let replaced = map.wired_step(at, direction);
                map.edit(Edit::Link { at, direction, layer: layer.0 })
                    .map_err(|cause| source.error(layer.span.clone(), cause))?;
                if link.one_way {
                    one_way.extend(map.wired_step(at, direction).map(|to| (at, to)));
                    one_way.extend(replaced.map(|to| (to, at)));
                }
            }
        }
        Ok(())
    }
}
