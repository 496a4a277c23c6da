//! Which of Tiled's layers count, and which of our layers each belongs to.

use std::collections::BTreeSet;

use super::node::{Field, Node, Tag, property_of};
use super::options::ReadOptions;
use crate::import::tables::Names;
use crate::import::values::layer_number;
use crate::import::wall_names::{names_collision, suggests_walls};
use crate::input::{InputError, same_name};

/// Of the layers that a map's properties list as walls. Each is compared with every layer.
const MAX_LISTED: usize = 64;

/// A layer of tiles, objects or an image, with what it inherits from its groups.
#[derive(Clone)]
pub(super) struct TiledLayer<'a> {
    pub(super) node: &'a Node,
    /// The layer itself, then its groups from the innermost.
    pub(super) lineage: Vec<&'a Node>,
    /// Our layer, counted from 1 within the file.
    pub(super) level: u8,
    pub(super) is_walls: bool,
    /// Its name or a group's, if a property of the map such as `collisionLayer` gives that.
    pub(super) listed_as_walls: Option<&'a str>,
}

impl TiledLayer<'_> {
    pub(super) fn name(&self) -> &str {
        self.node.text("name")
    }

    /// How far it is drawn from its place, in pixels.
    pub(super) fn offset(&self) -> Result<(f64, f64), InputError> {
        let sum = |name| self.lineage.iter().map(|node| node.number(name)).sum::<Result<f64, _>>();
        Ok((sum("offsetx")?, sum("offsety")?))
    }

    /// Whether it is one of Grid Engine's character layers.
    pub(super) fn ends_level(&self) -> bool {
        self.node.tag != Tag::ImageLayer && self.node.property("ge_charLayer").is_some()
    }

    /// Each name that selects it: its own, its groups', and the paths of those.
    pub(super) fn names(&self) -> Vec<String> {
        let own: Vec<&str> = self.lineage.iter().rev().map(|node| node.text("name")).collect();
        let paths = (2..=own.len()).map(|length| own[..length].join("/"));
        own.iter().map(|&name| name.into()).chain(paths).collect()
    }

    fn is_in(&self, written: &Names) -> bool {
        self.names().iter().any(|name| written.iter().any(|written| same_name(name, written)))
    }
}

pub(super) fn level_number(field: &Field) -> Result<u8, InputError> {
    layer_number(field.whole()?).map_err(|cause| field.error(cause))
}

pub(super) struct Arrangement<'a> {
    /// The layers that count, in drawing order.
    pub(super) layers: Vec<TiledLayer<'a>>,
    /// Those that `levels` does not name.
    pub(super) unplaced: Vec<TiledLayer<'a>>,
    /// How many levels under those that count were left out.
    pub(super) skipped_levels: u8,
    /// Whether the first tile layer, which is the ground as a rule, counts.
    pub(super) has_first_tiles: bool,
}

pub(super) fn all_layers(map: &Node) -> Result<Vec<TiledLayer<'_>>, InputError> {
    let mut layers = Vec::new();
    collect(map, &[], &mut layers).map(|()| layers)
}

pub(super) fn arrange<'a>(
    map: &'a Node,
    options: &ReadOptions<'_>,
    notes: &mut Vec<String>,
) -> Result<Arrangement<'a>, InputError> {
    let mut all = all_layers(map)?;
    mark_listed_walls(map, &mut all);
    for layer in all.iter_mut().filter(|layer| layer.node.tag != Tag::ImageLayer) {
        layer.is_walls = match options.walls {
            Some(walls) => layer.is_in(walls),
            None => layer.lineage.iter().any(|node| names_collision(node.text("name"))),
        };
    }
    let counts = |layer: &TiledLayer<'_>| {
        options.layers.is_none_or(|counted| layer.is_in(counted))
            || (options.walls.is_some() && layer.is_walls)
    };
    let has_first_tiles = all.iter().find(|it| it.node.tag == Tag::TileLayer).is_some_and(counts);
    let (mut layers, mut unplaced) = match options.levels {
        Some(levels) => {
            let layers = by_settings(&all, levels, map)?;
            all.retain(|layer| !levels.iter().any(|names| layer.is_in(names)));
            (layers, all)
        }
        None => (by_properties(all, notes)?, Vec::new()),
    };
    layers.retain(counts);
    unplaced.retain(counts);
    let drawn = layers.iter().filter(|layer| layer.node.tag != Tag::ImageLayer);
    let lowest = drawn.map(|layer| layer.level).min().filter(|_| options.layers.is_some());
    let skipped_levels = lowest.map_or(0, |level| level - 1);
    for layer in &mut layers {
        layer.level = layer.level.saturating_sub(skipped_levels).max(1);
    }
    Ok(Arrangement { layers, unplaced, skipped_levels, has_first_tiles })
}

fn mark_listed_walls(map: &Node, layers: &mut [TiledLayer<'_>]) {
    let lists = map.all_properties().filter(|field| suggests_walls(&field.name));
    let names = lists.flat_map(|field| field.value.split(',')).map(str::trim);
    let listed: Vec<_> = names.filter(|name| !name.is_empty()).take(MAX_LISTED).collect();
    for layer in layers {
        let mut names = layer.lineage.iter().rev().map(|node| node.text("name"));
        layer.listed_as_walls = names.find(|name| listed.iter().any(|it| same_name(it, name)));
    }
}

fn collect<'a>(
    parent: &'a Node,
    groups: &[&'a Node],
    layers: &mut Vec<TiledLayer<'a>>,
) -> Result<(), InputError> {
    for node in &parent.children {
        let lineage = || [&[node], groups].concat();
        match node.tag {
            Tag::Group => collect(node, &lineage(), layers)?,
            Tag::TileLayer | Tag::ObjectLayer | Tag::ImageLayer => {
                layers.push(TiledLayer {
                    node,
                    lineage: lineage(),
                    level: 1,
                    is_walls: false,
                    listed_as_walls: None,
                });
            }
            Tag::Other if has_contents(node) => return Err(unknown_kind(node)),
            _ => {}
        }
    }
    Ok(())
}

/// Whether skipping it, as editor settings are skipped, could lose walls.
fn has_contents(node: &Node) -> bool {
    let has_tiles = node.gids.is_some() || node.attribute("data").is_some();
    has_tiles || node.children.iter().any(|child| child.tag != Tag::Other)
}

fn unknown_kind(node: &Node) -> InputError {
    let cause = format!("the layer `{}` is of a kind that Tiled does not have", node.text("name"));
    match node.attribute("type") {
        Some(kind) => {
            kind.error(cause).suggesting(&kind.value, ["tilelayer", "objectgroup", "group"])
        }
        None => node.error(cause).with_help("the kinds are `layer`, `objectgroup` and `group`"),
    }
}

/// Refuses a name in the settings that is not among the `known` ones of `file`.
pub(super) fn check_names(
    file: &str,
    known: &BTreeSet<String>,
    options: &ReadOptions<'_>,
) -> Result<(), InputError> {
    let lists = options.levels.into_iter().flatten().chain(options.layers).chain(options.walls);
    for written in lists.flatten() {
        if !known.iter().any(|name| same_name(name, written)) {
            let cause = format!("{file} has no layer `{}`", **written);
            return Err(options
                .source
                .error(written.span.clone(), cause)
                .suggesting(written, known));
        }
    }
    Ok(())
}

/// A Tiled layer may be part of several of ours.
fn by_settings<'a>(
    layers: &[TiledLayer<'a>],
    levels: &[Names],
    map: &Node,
) -> Result<Vec<TiledLayer<'a>>, InputError> {
    let mut arranged = Vec::new();
    for (names, number) in levels.iter().zip(1..) {
        let level = layer_number(number).map_err(|cause| map.error(cause))?;
        let members = layers.iter().filter(|layer| layer.is_in(names));
        arranged.extend(members.map(|layer| TiledLayer { level, ..layer.clone() }));
    }
    Ok(arranged)
}

/// By our own `sim_layer`, or else by Grid Engine's `ge_charLayer`, which ends a level.
fn by_properties<'a>(
    layers: Vec<TiledLayer<'a>>,
    notes: &mut Vec<String>,
) -> Result<Vec<TiledLayer<'a>>, InputError> {
    let last_end = layers.iter().rposition(TiledLayer::ends_level);
    let mut arranged = Vec::new();
    let mut ended = 0;
    for (index, mut layer) in layers.into_iter().enumerate() {
        if layer.node.tag == Tag::ImageLayer {
            // It draws nothing, and so makes no level.
        } else if let Some(field) = property_of(&layer.lineage, "sim_layer") {
            layer.level = level_number(field)?;
        } else if last_end.is_some_and(|last| index <= last) {
            layer.level = layer_number(ended + 1).map_err(|cause| layer.node.error(cause))?;
        } else if last_end.is_some() && layer.node.tag == Tag::TileLayer && !layer.is_walls {
            notes
                .push(format!("`{}` is above the last `ge_charLayer`, and left out", layer.name()));
            continue;
        }
        ended += u64::from(layer.ends_level());
        arranged.push(layer);
    }
    if ended > 1 {
        notes.push(format!("{ended} layers from the property `ge_charLayer`"));
    }
    Ok(arranged)
}
