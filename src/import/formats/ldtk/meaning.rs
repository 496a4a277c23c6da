//! What the things in a level stand for: by the settings, or else by their names.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::json::{Definitions, Entity, EntityDefinition, Layer, LayerDefinition};
use super::options::Options;
use crate::import::wall_names::{names_collision, suggests_passage, suggests_walls};
use crate::input::same_name;
use crate::map::Cell;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Verdict {
    /// A setting says so.
    Written(Cell),
    /// The name of an IntGrid value says so.
    Named(Cell),
    /// A wall, as its layer's name says, though the value has a name that does not.
    Presumed,
    /// It makes no cell, and looks as if it should.
    Suspect,
    /// An IntGrid value that makes no cell.
    Unused,
}

impl Verdict {
    pub(super) fn cell(self) -> Option<Cell> {
        match self {
            Self::Written(cell) | Self::Named(cell) => Some(cell),
            Self::Presumed => Some(Cell::WALL),
            Self::Suspect | Self::Unused => None,
        }
    }
}

/// A sort of thing, by the name that decided what it is.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Meaning {
    pub noun: &'static str,
    /// As a setting would write it.
    pub name: String,
    pub verdict: Verdict,
}

/// What a thing goes by, each with a noun, from the most particular.
type Names<'a> = Vec<(&'static str, &'a str)>;

/// Each of its judgements is an index into `meanings`, or `None` for what is only decoration.
pub(super) struct Judge<'a> {
    pub meanings: IndexSet<Meaning>,
    options: &'a Options<'a>,
    /// By layer and number: its own name, and its group's.
    values: FxHashMap<(&'a str, u32), [Option<&'a str>; 2]>,
    entities: FxHashMap<&'a str, &'a EntityDefinition>,
    /// By tileset and tile.
    tile_names: FxHashMap<(i64, u32), Names<'a>>,
}

fn values_of(layer: &LayerDefinition) -> impl Iterator<Item = (u32, [Option<&str>; 2])> {
    let groups = layer.int_grid_values_groups.iter();
    let groups: FxHashMap<_, _> = groups.map(|it| (it.uid, it.identifier.as_deref())).collect();
    layer.int_grid_values.iter().zip(1..).map(move |(value, place)| {
        let group = value.group_uid.and_then(|uid| *groups.get(&uid)?);
        (value.value.unwrap_or(place), [value.identifier.as_deref(), group])
    })
}

/// Every name that a setting may use.
pub(super) fn known_names(definitions: &Definitions) -> Vec<String> {
    let mut names = IndexSet::<String>::new();
    for layer in &definitions.layers {
        let own = &layer.identifier;
        names.insert(own.clone());
        for (number, [name, group]) in values_of(layer) {
            names.extend(name.into_iter().chain(group).map(Into::into));
            names.extend(name.map(|name| format!("{own}/{name}")));
            names.insert(format!("{own}/{number}"));
        }
    }
    for entity in &definitions.entities {
        let fields = entity.field_defs.iter().map(|field| &field.identifier);
        names.extend([&entity.identifier].into_iter().chain(&entity.tags).chain(fields).cloned());
    }
    for tileset in &definitions.tilesets {
        names.extend(tileset.enum_tags.iter().map(|tag| tag.enum_value_id.clone()));
        names.extend(tileset.custom_data.iter().map(|it| it.data.trim().into()));
    }
    names.into_iter().collect()
}

fn by_convention(name: &str) -> Option<Cell> {
    if same_name(name, "water") {
        Some(Cell::WATER)
    } else if same_name(name, "floor") || suggests_passage(name) {
        Some(Cell::FLOOR)
    } else {
        suggests_walls(name).then_some(Cell::WALL)
    }
}

impl<'a> Judge<'a> {
    pub(super) fn new(definitions: &'a Definitions, options: &'a Options<'a>) -> Self {
        let values = definitions.layers.iter().flat_map(|layer| {
            values_of(layer).map(|(number, names)| ((&*layer.identifier, number), names))
        });
        let mut tile_names = FxHashMap::<_, Names<'a>>::default();
        for tileset in &definitions.tilesets {
            let mut add =
                |tile, name| tile_names.entry((tileset.uid, tile)).or_default().push(name);
            for tag in &tileset.enum_tags {
                tag.tile_ids.iter().for_each(|&tile| add(tile, ("tile tag", &*tag.enum_value_id)));
            }
            tileset
                .custom_data
                .iter()
                .for_each(|it| add(it.tile_id, ("tile data", it.data.trim())));
        }
        let entities = definitions.entities.iter().map(|it| (&*it.identifier, it)).collect();
        Self { meanings: IndexSet::new(), options, values: values.collect(), entities, tile_names }
    }

    pub(super) fn definition(&self, entity: &Entity) -> Option<&'a EntityDefinition> {
        self.entities.get(&*entity.identifier).copied()
    }

    /// Whether some value of an IntGrid layer would make cells, used or not.
    pub(super) fn has_use_for(&self, layer: &LayerDefinition) -> bool {
        let verdict = |(number, _)| self.of_value(&layer.identifier, number);
        values_of(layer).filter_map(verdict).any(|meaning| meaning.verdict.cell().is_some())
    }

    pub(super) fn value(&mut self, layer: &Layer, number: u32) -> Option<usize> {
        self.of_value(&layer.identifier, number).map(|it| self.meanings.insert_full(it).0)
    }

    pub(super) fn tile(&mut self, layer: &Layer, id: Option<u32>) -> Option<usize> {
        let own = layer.tileset.zip(id).and_then(|tile| self.tile_names.get(&tile));
        let mut names = own.cloned().unwrap_or_default();
        // Rules draw these tiles as the look of an IntGrid, which is judged by its values.
        let is_derived = layer.kind == "AutoLayer" && !names_collision(&layer.identifier);
        if !layer.is_int_grid() && (!is_derived || self.options.cell(&layer.identifier).is_some()) {
            names.push(("layer", &layer.identifier));
        }
        self.unconventional(&names)
    }

    pub(super) fn entity(&mut self, layer: &Layer, entity: &Entity) -> Option<usize> {
        let mut names = vec![("entity", &*entity.identifier)];
        let flags = entity.field_instances.iter().filter(|field| field.value == true);
        names.extend(flags.map(|field| ("entity field", &*field.identifier)));
        let tags = self.definition(entity).into_iter().flat_map(|it| &it.tags);
        names.extend(tags.map(|tag| ("entity tag", tag.as_str())));
        names.push(("layer", &layer.identifier));
        self.unconventional(&names)
    }

    fn of_value(&self, layer: &str, number: u32) -> Option<Meaning> {
        let [own, group] = self.values.get(&(layer, number)).copied().unwrap_or_default();
        let numbered = format!("{layer}/{number}");
        let whole = own.map_or(numbered.clone(), |name| format!("{layer}/{name}"));
        let names = [Some(&*whole), Some(&*numbered), own, group, Some(layer)];
        let names = || names.into_iter().flatten();
        let verdict = if let Some(cell) = names().find_map(|name| self.options.cell(name)) {
            Verdict::Written(cell)
        } else if names().any(|name| self.options.dismisses(name)) {
            return None;
        } else if let Some(cell) = own.into_iter().chain(group).find_map(by_convention) {
            Verdict::Named(cell)
        } else {
            match by_convention(layer) {
                Some(Cell::WALL) if own.is_some() => Verdict::Presumed,
                Some(Cell::FLOOR) if same_name(layer, "floor") => Verdict::Unused,
                Some(cell) => Verdict::Named(cell),
                None => Verdict::Unused,
            }
        };
        Some(Meaning { noun: "value", name: whole, verdict })
    }

    /// Entities and tiles make cells only by a setting.
    fn unconventional(&mut self, names: &[(&'static str, &str)]) -> Option<usize> {
        let written = names.iter().find_map(|it| Some((it, self.options.cell(it.1)?)));
        let (&(noun, name), verdict) = match written {
            Some((name, cell)) => (name, Verdict::Written(cell)),
            None if names.iter().any(|(_, name)| self.options.dismisses(name)) => return None,
            None => (names.iter().find(|(_, name)| suggests_walls(name))?, Verdict::Suspect),
        };
        Some(self.meanings.insert_full(Meaning { noun, name: name.into(), verdict }).0)
    }
}
