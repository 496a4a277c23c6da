//! Things that look like collision data and are not used, and the warnings that name them.

use std::collections::BTreeMap;
use std::ops::Range;

use super::canvas::Extent;
use super::levels::TiledLayer;
use super::node::{Field, Node, Tag, class_of};
use super::options::{ReadOptions, Subject};
use super::sides::side_named;
use super::tileset::Tile;
use crate::import::drawing::CellRuns;
use crate::import::wall_names::{suggests_passage, suggests_walls};
use crate::input::same_name;

/// Of one tile or object. Each keeps a copy of its cells.
const MAX_PER_THING: usize = 4;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Suspect {
    Layer(String),
    /// A layer that may hold the cells that are not walls.
    PassageLayer(String),
    /// With its value, unless that is true.
    Property(String, Option<String>),
    Class(String),
    ObjectName(String),
    Tileset(String),
    /// Collision shapes, by their label.
    Shapes(String),
}

/// As TOML writes it.
pub(super) fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// The line of the settings that gives `name` a cell.
pub(super) fn rule_setting(subject: Subject, name: &str, cell: &str) -> String {
    let is_bare = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
    let name = if is_bare && !name.is_empty() { name.into() } else { quoted(name) };
    format!("`{}.{name} = \"{cell}\"`", subject.key())
}

/// Editors and people number their copies: `wall 12`.
pub(super) fn without_number(name: &str) -> &str {
    name.trim_end_matches(|symbol: char| symbol.is_ascii_digit() || " _-#()".contains(symbol))
}

/// Whether a property's value is one word such as `solid`, and not a path or a line of dialogue.
pub(super) fn is_wall_word(value: &str) -> bool {
    value.len() <= 12 && value.chars().all(char::is_alphabetic) && suggests_walls(value)
}

impl Suspect {
    /// The name that dismisses it.
    pub(super) fn name(&self) -> &str {
        let (Self::Layer(name)
        | Self::PassageLayer(name)
        | Self::Property(name, _)
        | Self::Class(name)
        | Self::ObjectName(name)
        | Self::Tileset(name)
        | Self::Shapes(name)) = self;
        name
    }

    pub(super) fn describe(&self) -> String {
        match self {
            Self::Layer(name) | Self::PassageLayer(name) => format!("the layer `{name}`"),
            Self::Property(name, None) => format!("the property `{name}`"),
            Self::Property(name, Some(value)) if value.is_empty() => {
                format!("the property `{name}` with no value")
            }
            Self::Property(name, Some(value)) => format!("the property `{name}` = `{value}`"),
            Self::Class(name) => format!("the class `{name}`"),
            Self::ObjectName(name) => format!("the object name `{name}`"),
            Self::Tileset(name) => format!("the tileset `{name}`"),
            Self::Shapes(name) => format!("the collision shape marked `{name}`"),
        }
    }

    /// The setting that uses it. `walls` replaces the convention, so it keeps `wall_layers`.
    pub(super) fn setting(&self, wall_layers: &[&str]) -> String {
        let rule = |subject, name: &str| rule_setting(subject, name, "wall");
        match self {
            Self::Layer(name) => {
                let names = wall_layers.iter().copied().chain([name.as_str()]);
                format!("`walls = [{}]`", names.map(quoted).collect::<Vec<_>>().join(", "))
            }
            Self::PassageLayer(name) => {
                format!("`layers = [{}]` with `empty = \"wall\"`", quoted(name))
            }
            Self::Property(name, None) | Self::Class(name) => rule(Subject::Property, name),
            Self::Property(name, Some(value)) => {
                rule(Subject::Property, &format!("{name}={value}"))
            }
            Self::ObjectName(name) => rule(Subject::Object, name),
            Self::Tileset(name) => rule(Subject::Tile, name),
            Self::Shapes(name) => rule(Subject::Shape, name),
        }
    }

    /// A layer's outermost group that has such a name stands for it.
    pub(super) fn of_layer(layer: &TiledLayer<'_>, options: &ReadOptions<'_>) -> Option<Self> {
        let names = || layer.lineage.iter().rev().map(|node| node.text("name"));
        // `walls = []` says that no layer is one of walls.
        if options.walls.is_some_and(Vec::is_empty) || names().any(|it| options.dismisses(it)) {
            return None;
        }
        let is_open = layer.node.tag == Tag::TileLayer && options.empty.is_none();
        let passage = names().find(|name| is_open && suggests_passage(name));
        let walls = names().find(|name| suggests_walls(name)).or(layer.listed_as_walls);
        (walls.map(|name| Self::Layer(name.into())))
            .or(passage.map(|name| Self::PassageLayer(name.into())))
    }

    /// What is suspect about a tile or an object, given it and those that it inherits from.
    pub(super) fn of_thing(
        lineage: &[&Node],
        name: &str,
        tile: Option<Tile<'_>>,
        options: &ReadOptions<'_>,
    ) -> Vec<Self> {
        let class = class_of(lineage);
        let has_rule = |subject, name| options.rule(subject, name).is_some();
        let mut found = Vec::new();
        if suggests_walls(class) && !has_rule(Subject::Property, class) {
            found.push(Self::Class(class.into()));
        }
        // An object with a class is what that says, whatever its name.
        let stem = without_number(name);
        if class.is_empty() && suggests_walls(stem) && !has_rule(Subject::Object, stem) {
            found.push(Self::ObjectName(stem.into()));
        }
        if let Some(set) = tile.map(|tile| tile.set) {
            let says_walls = |field: &Field| field.is_true() && suggests_walls(&field.name);
            let is_silent = set.tiles.is_empty() && set.is_for_collisions;
            if is_silent || set.node.all_properties().any(says_walls) {
                found.push(Self::Tileset(set.name.clone()));
            }
        }
        found.retain(|suspect| !options.dismisses(suspect.name()));
        let fields = || lineage.iter().flat_map(|node| node.all_properties());
        let is_nearest = |field: &Field| {
            let nearest = fields().find(|other| same_name(&other.name, &field.name));
            nearest.is_some_and(|nearest| std::ptr::eq(nearest, field))
        };
        let properties = fields()
            .filter_map(|field| Self::of_property(field, options).filter(|_| is_nearest(field)));
        found.into_iter().chain(properties).take(MAX_PER_THING).collect()
    }

    fn of_property(field: &Field, options: &ReadOptions<'_>) -> Option<Self> {
        let Field { name, value, .. } = field;
        let is_suspect = if field.is_false() {
            suggests_passage(name)
        } else {
            suggests_walls(name) || is_wall_word(value)
        };
        let has_rule = |name: &str| options.rule(Subject::Property, name).is_some();
        let is_used = || {
            (field.is_true() && (has_rule(name) || side_named(name).is_some()))
                || has_rule(&format!("{name}={value}"))
        };
        (is_suspect && !is_used() && !options.dismisses(name))
            .then(|| Self::Property(name.clone(), (!field.is_true()).then(|| value.clone())))
    }
}

/// The cells that each suspect touches, as runs with their level and row.
#[derive(Default)]
pub(super) struct Suspects {
    numbers: BTreeMap<Suspect, usize>,
    runs: Vec<Vec<(u8, i64, Range<i64>)>>,
}

/// A suspect that would make a difference.
pub(super) struct Finding {
    pub(super) suspect: Suspect,
    pub(super) cells: u64,
    /// How many of them are walkable.
    pub(super) open: u64,
}

impl Suspects {
    pub(super) fn number(&mut self, suspect: Suspect) -> usize {
        *self.numbers.entry(suspect).or_insert_with(|| {
            self.runs.push(Vec::new());
            self.runs.len() - 1
        })
    }

    pub(super) fn touch(&mut self, number: usize, level: u8, y: i64, columns: Range<i64>) {
        match self.runs[number].last_mut() {
            Some(last) if (last.0, last.1, last.2.end) == (level, y, columns.start) => {
                last.2.end = columns.end;
            }
            _ => self.runs[number].push((level, y, columns)),
        }
    }

    /// Those that touch a cell which is plainly walkable in `layers`, the largest first.
    pub(super) fn findings(mut self, layers: &[CellRuns], extent: &Extent) -> Vec<Finding> {
        let mut findings = Vec::new();
        for (suspect, number) in self.numbers {
            let runs = &mut self.runs[number];
            runs.sort_by_key(|(level, y, columns)| (*level, *y, columns.start));
            let (mut cells, mut open) = (0, 0);
            for row in runs.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
                let mut counted_to = i64::MIN;
                for &(level, y, ref columns) in row {
                    let new = columns.start.max(counted_to)..columns.end;
                    counted_to = counted_to.max(columns.end);
                    let Some(new) = extent.clip(y, new) else { continue };
                    cells += new.end.abs_diff(new.start);
                    let [first, end] = [new.start, new.end].map(|x| extent.pos(x, y, level));
                    let drawn = layers[usize::from(level - 1)].within(first.y, first.x..end.x);
                    let floors = drawn.filter(|(_, cell)| cell.has_footing() && !cell.is_door());
                    open += floors.map(|(columns, _)| columns.len() as u64).sum::<u64>();
                }
            }
            findings.extend((open > 0).then_some(Finding { suspect, cells, open }));
        }
        findings.sort_by_key(|finding| std::cmp::Reverse(finding.open));
        findings
    }
}
