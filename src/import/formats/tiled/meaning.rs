//! What a tile, an object or a collision shape does to its cells, and why.

use super::canvas::{Effect, combined};
use super::levels::TiledLayer;
use super::node::{Field, Node, class_of, property_of};
use super::object::Object;
use super::options::{ALL_SHAPES, ReadOptions, Rule, Subject};
use super::project::Project;
use super::suspects::{Suspect, is_wall_word, without_number};
use super::tileset::Tile;
use crate::import::tables::CELL_NAMES;
use crate::import::wall_names::suggests_walls;
use crate::input::{InputError, choose, same_name};

/// Physics engines report what enters such a shape, and let it through.
const SENSORS: [&str; 4] = ["sensor", "isSensor", "trigger", "isTrigger"];

/// What has one of these is walked on.
const JOINS: [&str; 2] = ["sim_ramp", "sim_portal"];

/// Why cells are what they are.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Cause {
    WallLayer(String),
    Rule(usize),
    OwnProperty,
    Shapes,
    OneSide,
}

#[derive(Clone)]
pub(super) struct Meaning {
    pub(super) effect: Effect,
    pub(super) causes: Vec<Cause>,
    pub(super) suspects: Vec<Suspect>,
}

impl Meaning {
    fn of(effect: Effect, cause: Cause) -> Self {
        Self { effect, causes: vec![cause], suspects: Vec::new() }
    }

    fn plain(suspects: Vec<Suspect>) -> Self {
        Self { effect: Effect::Plain, causes: Vec::new(), suspects }
    }

    pub(super) fn is_from_layer(&self) -> bool {
        matches!(self.causes[..], [Cause::WallLayer(_)])
    }
}

/// A tile on a layer, or an object.
pub(super) struct Thing<'a> {
    /// It and those that it inherits from: the first with a value decides.
    pub(super) lineage: Vec<&'a Node>,
    /// How many of them are not its layer or a group.
    own: usize,
    layer: &'a TiledLayer<'a>,
    object: Option<Object<'a>>,
    tile: Option<Tile<'a>>,
}

impl<'a> Thing<'a> {
    pub(super) fn new(
        object: Option<Object<'a>>,
        tile: Option<Tile<'a>>,
        layer: &'a TiledLayer<'a>,
        project: &'a Project,
    ) -> Self {
        let mut lineage = object.map_or(&[][..], |object| object.0).to_vec();
        lineage.extend(tile.and_then(|tile| tile.node));
        lineage.extend(project.defaults(class_of(&lineage)));
        let own = lineage.len();
        lineage.extend(&layer.lineage);
        Self { lineage, own, layer, object, tile }
    }

    pub(super) fn own_class(&self) -> &'a str {
        class_of(&self.lineage[..self.own])
    }

    pub(super) fn says_no_wall(&self, options: &ReadOptions<'_>) -> bool {
        lets_through(&self.lineage, options).is_some()
    }

    pub(super) fn meaning(&self, options: &ReadOptions<'_>) -> Result<Meaning, InputError> {
        let by_rule =
            |rule: usize| Meaning::of(Effect::Mark(options.rules[rule].cell), Cause::Rule(rule));
        if let Some(rule) = self.tile.and_then(|tile| tile_rule(tile, options)) {
            return Ok(by_rule(rule));
        }
        let name = self.object.map_or("", Object::name);
        let mut meaning = by_properties(&self.lineage, name, options)?;
        if matches!(meaning.effect, Effect::Set(_)) {
            return Ok(meaning);
        }
        // Unless the settings name it, a layer of objects holds spawn points and triggers too.
        let is_exempt = match self.object {
            Some(object) if options.walls.is_none() => {
                object.is_label()?
                    || meaning.causes.iter().any(|cause| *cause != Cause::Rule(0))
                    || self.says_no_wall(options)
                    || JOINS.iter().any(|name| property_of(object.0, name).is_some())
            }
            _ => false,
        };
        if self.layer.is_walls && !is_exempt {
            meaning.effect = Effect::Mark(combined(options.wall(), meaning.effect.cell()));
            meaning.causes.retain(|cause| *cause != Cause::Rule(0));
            meaning.causes.push(Cause::WallLayer(self.layer.name().into()));
        } else if meaning.effect.cell().has_footing() {
            meaning.suspects = Suspect::of_thing(&self.lineage, name, self.tile, options);
            let layer = Suspect::of_layer(self.layer, options).filter(|_| !self.layer.is_walls);
            meaning.suspects.extend(layer);
        }
        Ok(meaning)
    }

    /// Whether its tile's collision shapes have a say, given what it means by itself.
    pub(super) fn heeds_shapes(&self, meaning: &Meaning, options: &ReadOptions<'_>) -> bool {
        // A large tile that is a wall may have shapes over other cells than its own.
        let is_wall_tile = self.object.is_none() && meaning.effect == Effect::Mark(options.wall());
        meaning.effect == Effect::Plain || is_wall_tile
    }

    /// What one of its tile's collision shapes does.
    pub(super) fn shape_meaning(
        &self,
        shape: &Node,
        project: &Project,
        options: &ReadOptions<'_>,
    ) -> Result<Meaning, InputError> {
        let lineage: Vec<_> = [shape].into_iter().chain(project.defaults(shape.class())).collect();
        let label = |class: &'_ str, name: &'_ str| -> String {
            if class.is_empty() { without_number(name).into() } else { class.into() }
        };
        // The shapes of a player or a coin are no walls, so a label has to say that they are.
        let of_object = self.object.map(|object| label(self.own_class(), object.name()));
        let labels = [label(shape.class(), shape.text("name")), of_object.unwrap_or_default()];
        let labels = || labels.iter().map(String::as_str).filter(|label| !label.is_empty());
        let denial = lets_through(&lineage, options).or(lets_through(&self.lineage, options));
        let denial = denial.map(|field| field.name.as_str());
        let by_rule = |name: &str| {
            let rule = options.rule(Subject::Shape, name)?;
            Some(Meaning::of(Effect::Mark(options.rules[rule].cell), Cause::Rule(rule)))
        };
        if let Some(meaning) = labels().chain(denial).find_map(by_rule) {
            return Ok(meaning);
        }
        let own = by_properties(&lineage, "", options)?;
        let is_built_in =
            |cause: &Cause| matches!(*cause, Cause::Rule(rule) if !options.rules[rule].is_written);
        if !own.causes.iter().all(is_built_in) {
            return Ok(own);
        }
        if let Some(meaning) = by_rule(ALL_SHAPES) {
            return Ok(meaning);
        }
        let is_marked = own.effect != Effect::Plain;
        let doubt = labels().find(|label| !is_marked && !suggests_walls(label)).or(denial);
        Ok(match doubt {
            Some(name) if options.dismisses(name) => Meaning::plain(Vec::new()),
            Some(name) => Meaning::plain(vec![Suspect::Shapes(name.into())]),
            None => Meaning::of(Effect::Mark(options.wall()), Cause::Shapes),
        })
    }
}

/// The rule for this tile, or else for its whole set.
fn tile_rule(tile: Tile<'_>, options: &ReadOptions<'_>) -> Option<usize> {
    let own = options.rule(Subject::Tile, &format!("{}:{}", tile.set.name, tile.id));
    own.or_else(|| options.rule(Subject::Tile, &tile.set.name))
}

fn by_properties(
    lineage: &[&Node],
    object_name: &str,
    options: &ReadOptions<'_>,
) -> Result<Meaning, InputError> {
    let property = |name: &str| property_of(lineage, name);
    if let Some(field) = property("sim_cell").filter(|field| !field.value.is_empty()) {
        let cell = choose("kind of cell", &field.value, &CELL_NAMES);
        let effect = Effect::Set(cell.map_err(|cause| field.error(cause))?);
        return Ok(Meaning::of(effect, Cause::OwnProperty));
    }
    let class = class_of(lineage);
    let has_value = |name: &str, value: &str| {
        property_of(lineage, name).is_some_and(|field| same_name(&field.value, value))
    };
    let holds = |rule: &Rule<'_>, field: &Field| {
        let has_own_rule =
            || options.rule(Subject::Property, &format!("{}={}", field.name, field.value));
        (field.is_true() || (!rule.is_written && is_wall_word(&field.value)))
            && has_own_rule().is_none()
    };
    let named = [object_name, without_number(object_name)]
        .into_iter()
        .find_map(|name| options.rule(Subject::Object, name).filter(|_| !name.is_empty()));
    let applies = |&(index, rule): &(usize, &Rule<'_>)| match rule.subject {
        Subject::Property => {
            (!class.is_empty() && same_name(class, rule.name))
                || property(rule.name).is_some_and(|field| holds(rule, field))
                || rule.name.split_once('=').is_some_and(|(name, value)| has_value(name, value))
        }
        Subject::Object => named == Some(index),
        Subject::Tile | Subject::Shape => false,
    };
    let rules: Vec<_> = options.rules.iter().enumerate().filter(applies).collect();
    let cell = rules.iter().map(|(_, rule)| rule.cell).reduce(combined);
    Ok(Meaning {
        effect: cell.map_or(Effect::Plain, Effect::Mark),
        causes: rules.iter().map(|&(index, _)| Cause::Rule(index)).collect(),
        suspects: Vec::new(),
    })
}

/// The property that says that nothing is stopped here, such as a false `collides`.
fn lets_through<'a>(lineage: &[&'a Node], options: &ReadOptions<'_>) -> Option<&'a Field> {
    let walls = options.rules.iter().filter(|it| it.subject == Subject::Property && !it.is_written);
    let mut denials = walls.filter_map(|rule| property_of(lineage, rule.name));
    let mut sensors = SENSORS.iter().filter_map(|name| property_of(lineage, name));
    denials.find(|field| field.is_false()).or_else(|| sensors.find(|field| field.is_true()))
}
