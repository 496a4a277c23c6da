//! How to read a Tiled map: the `tiled` tables, and the conventions that hold without them.

use super::canvas::{Effect, combined};
use super::node::Node;
use crate::import::context::Context;
use crate::import::legend::entry_cell;
use crate::import::tables::{CELL_NAMES, Names};
use crate::input::{InputError, Source, choose, same_name};
use crate::map::Cell;

/// The class of wall objects, the start of wall layers' names, and the rule for both.
pub(super) const COLLISION: &str = "collision";
const WALL_PROPERTIES: [&str; 5] = [COLLISION, "collides", "collide", "ge_collide", "solid"];

pub(super) struct ReadOptions<'a> {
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

impl<'a> ReadOptions<'a> {
    /// A layer's own table wins over the map's, key by key.
    pub(super) fn new(context: &Context<'a>) -> Result<Self, InputError> {
        let Context { source, table, layer, is_ground, channels: map, .. } = *context;
        let own = layer.and_then(|layer| layer.tiled.as_deref());
        let tables: Vec<_> = [&table.tiled].into_iter().chain(own).collect();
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
