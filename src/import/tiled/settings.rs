//! How to read a Tiled map: the `tiled` tables, and the conventions that hold without them.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use super::canvas::{Effect, combined};
use super::node::Node;
use crate::import::legend::entry_cell;
use crate::import::tables::{CELL_NAMES, CellEntry};
use crate::import::{InputError, Source, Spanned, choose, same_name};
use crate::map::{Cell, Map};

/// The class of wall objects, the start of wall layers' names, and the rule for both.
pub(super) const COLLISION: &str = "collision";
const WALL_PROPERTIES: [&str; 5] = [COLLISION, "collides", "collide", "ge_collide", "solid"];

pub(super) type Names = Vec<Spanned<String>>;

/// How to read Tiled files. A Tiled layer is named by its name, its group's, or `group/name`.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table of Tiled settings")]
pub(crate) struct TiledTable {
    /// The Tiled layers that count. Default: all, hidden ones too.
    layers: Option<Names>,
    /// The Tiled layers that make up each of our layers, from the lowest.
    levels: Option<Vec<Names>>,
    /// The Tiled layers in which everything is a wall. Default: tile layers named `collision...`.
    walls: Option<Names>,
    /// The cell that a true property, or a class, of each name makes.
    #[serde(default)]
    properties: BTreeMap<String, Spanned<CellEntry>>,
    /// The cell where there is no tile. Default: floor on layer 1, void above.
    empty: Option<Spanned<CellEntry>>,
}

impl TiledTable {
    pub(crate) fn is_empty(&self) -> bool {
        let Self { layers, levels, walls, properties, empty } = self;
        let has_names = layers.is_some() || levels.is_some() || walls.is_some();
        !has_names && properties.is_empty() && empty.is_none()
    }
}

pub(crate) struct Settings<'a> {
    /// The file that the names were written in.
    pub(super) source: &'a Source,
    pub(super) layers: Option<&'a Names>,
    pub(super) levels: Option<&'a Vec<Names>>,
    pub(super) walls: Option<&'a Names>,
    pub(super) empty: Option<Cell>,
    /// Whether the file's lowest level lands on layer 1.
    pub(super) is_ground: bool,
    /// The first is `COLLISION`.
    pub(super) rules: Vec<Rule<'a>>,
}

pub(super) struct Rule<'a> {
    pub(super) name: &'a str,
    pub(super) cell: Cell,
    pub(super) is_written: bool,
}

/// What a tile, object or layer does to its cells, and by which rules.
#[derive(Clone)]
pub(super) struct Meaning {
    pub(super) effect: Effect,
    pub(super) rules: Vec<usize>,
}

impl<'a> Settings<'a> {
    /// Later tables win, key by key. `map` supplies the channels.
    pub(crate) fn new(
        source: &'a Source,
        tables: &[&'a TiledTable],
        map: &Map,
        is_ground: bool,
    ) -> Result<Self, InputError> {
        let rule = |name| Rule { name, cell: Cell::WALL, is_written: false };
        let mut rules: Vec<_> = WALL_PROPERTIES.map(rule).into();
        for (name, entry) in tables.iter().flat_map(|table| &table.properties) {
            let rule = Rule { name, cell: entry_cell(source, entry, map)?, is_written: true };
            match rules.iter_mut().find(|known| same_name(known.name, name)) {
                Some(known) => *known = rule,
                None => rules.push(rule),
            }
        }
        let latest = || tables.iter().rev();
        let empty = latest().find_map(|table| table.empty.as_ref());
        Ok(Self {
            source,
            layers: latest().find_map(|table| table.layers.as_ref()),
            levels: latest().find_map(|table| table.levels.as_ref()),
            walls: latest().find_map(|table| table.walls.as_ref()),
            empty: empty.map(|entry| entry_cell(source, entry, map)).transpose()?,
            is_ground,
            rules,
        })
    }

    /// `nodes` are a thing and those that it inherits from: the first with a value decides.
    pub(super) fn meaning(&self, nodes: &[&Node], is_wall: bool) -> Result<Meaning, InputError> {
        let property = |name| nodes.iter().find_map(|node| node.property(name));
        if let Some(field) = property("sim_cell").filter(|field| !field.value.is_empty()) {
            let cell = choose("kind of cell", &field.value, &CELL_NAMES);
            let effect = Effect::Set(cell.map_err(|cause| field.error(cause))?);
            return Ok(Meaning { effect, rules: Vec::new() });
        }
        let class = nodes.iter().map(|node| node.class()).find(|class| !class.is_empty());
        let applies = |&index: &usize| {
            let name = self.rules[index].name;
            (is_wall && index == 0)
                || class.is_some_and(|class| same_name(class, name))
                || property(name).is_some_and(|field| field.is_true())
        };
        let rules: Vec<usize> = (0..self.rules.len()).filter(applies).collect();
        let cell = rules.iter().map(|&index| self.rules[index].cell).reduce(combined);
        Ok(Meaning { effect: cell.map_or(Effect::Plain, Effect::Mark), rules })
    }
}
