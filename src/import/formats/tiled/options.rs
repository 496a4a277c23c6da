//! How to read a Tiled map: the `tiled` tables, and the conventions that hold without them.

use std::collections::BTreeMap;

use crate::import::context::Context;
use crate::import::legend::entry_cell;
use crate::import::tables::{CellEntry, Names, TiledTable};
use crate::input::{InputError, Source, Spanned, same_name};
use crate::map::Cell;

/// The class of wall objects, and the rule for them and for wall layers.
pub(super) const COLLISION: &str = "collision";
/// The key of `shapes` for those that have no key of their own.
pub(super) const ALL_SHAPES: &str = "all";
const BUILT_IN: [(Subject, &str); 8] = [
    (Subject::Property, COLLISION),
    (Subject::Property, "collides"),
    (Subject::Property, "collide"),
    (Subject::Property, "ge_collide"),
    (Subject::Property, "solid"),
    // Tuxemon lists the sides that a tile is entered from, and this has none.
    (Subject::Property, "enter_from="),
    (Subject::Object, "blocker"),
    (Subject::Object, COLLISION),
];

pub(super) struct ReadOptions<'a> {
    /// The file that the names were written in.
    pub(super) source: &'a Source,
    pub(super) layers: Option<&'a Names>,
    pub(super) levels: Option<&'a Vec<Names>>,
    pub(super) walls: Option<&'a Names>,
    pub(super) project: Option<&'a Spanned<String>>,
    dismissed: Vec<&'a str>,
    pub(super) empty: Option<Cell>,
    /// Whether the file's lowest level lands on layer 1.
    pub(super) is_ground: bool,
    /// The first is the property `COLLISION`.
    pub(super) rules: Vec<Rule<'a>>,
}

/// What a rule's name is the name of.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Subject {
    /// Or a class.
    Property,
    Object,
    Tile,
    Shape,
}

impl Subject {
    const ALL: [Self; 4] = [Self::Property, Self::Object, Self::Tile, Self::Shape];

    /// Its table in the settings.
    pub(super) fn key(self) -> &'static str {
        ["properties", "objects", "tiles", "shapes"][self as usize]
    }

    fn entries(self, table: &TiledTable) -> &BTreeMap<String, Spanned<CellEntry>> {
        [&table.properties, &table.objects, &table.tiles, &table.shapes][self as usize]
    }
}

pub(super) struct Rule<'a> {
    pub(super) subject: Subject,
    pub(super) name: &'a str,
    pub(super) cell: Cell,
    pub(super) is_written: bool,
}

impl<'a> ReadOptions<'a> {
    /// A layer's own table wins over the map's, key by key.
    pub(super) fn new(context: &Context<'a>) -> Result<Self, InputError> {
        let Context { source, table, layer, is_ground, channels: map, .. } = *context;
        let own = layer.and_then(|layer| layer.tiled.as_deref());
        let tables: Vec<_> = [&table.tiled].into_iter().chain(own).collect();
        let latest = || tables.iter().rev();
        let empty = latest().find_map(|table| table.empty.as_ref());
        let dismissed = latest().flat_map(|table| table.dismiss.iter().flatten());
        let built_in =
            |(subject, name)| Rule { subject, name, cell: Cell::WALL, is_written: false };
        let mut options = Self {
            source,
            layers: latest().find_map(|table| table.layers.as_ref()),
            levels: latest().find_map(|table| table.levels.as_ref()),
            walls: latest().find_map(|table| table.walls.as_ref()),
            project: latest().find_map(|table| table.project.as_ref()),
            dismissed: dismissed.map(|name| name.as_str()).collect(),
            empty: empty.map(|entry| entry_cell(source, entry, map)).transpose()?,
            is_ground,
            rules: BUILT_IN.map(built_in).into(),
        };
        for subject in Subject::ALL {
            for (name, entry) in tables.iter().flat_map(|table| subject.entries(table)) {
                let cell = entry_cell(source, entry, map)?;
                let rule = Rule { subject, name, cell, is_written: true };
                match options.rule(subject, name) {
                    Some(known) => options.rules[known] = rule,
                    None => options.rules.push(rule),
                }
            }
        }
        Ok(options)
    }

    /// The index of a rule.
    pub(super) fn rule(&self, subject: Subject, name: &str) -> Option<usize> {
        self.rules.iter().position(|rule| rule.subject == subject && same_name(rule.name, name))
    }

    /// What a wall layer or a collision shape makes.
    pub(super) fn wall(&self) -> Cell {
        self.rules[0].cell
    }

    pub(super) fn dismisses(&self, name: &str) -> bool {
        self.dismissed.iter().any(|dismissed| same_name(dismissed, name))
    }
}
