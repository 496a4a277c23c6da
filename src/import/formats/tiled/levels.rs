//! Which of Tiled's layers count, and which of our layers each belongs to.

use super::node::{Field, Node, Tag};
use super::options::{COLLISION, ReadOptions};
use crate::import::tables::Names;
use crate::import::values::layer_number;
use crate::input::{InputError, same_name};

/// A tile layer or an object layer, with what it inherits from its groups.
pub(super) struct TiledLayer<'a> {
    pub(super) node: &'a Node,
    /// The layer itself, then its groups from the innermost.
    pub(super) lineage: Vec<&'a Node>,
    /// Our layer, counted from 1 within the file.
    pub(super) level: u8,
    pub(super) is_walls: bool,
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

    /// Each name that selects it: its own, its groups', and the paths of those.
    fn names(&self) -> Vec<String> {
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

/// The layers that count, in drawing order, and how many levels under them were left out.
pub(super) fn arrange<'a>(
    map: &'a Node,
    options: &ReadOptions<'_>,
    notes: &mut Vec<String>,
) -> Result<(Vec<TiledLayer<'a>>, u8), InputError> {
    let mut layers = Vec::new();
    collect(map, &[], &mut layers)?;
    check_names(map, &layers, options)?;
    for layer in &mut layers {
        layer.is_walls = match options.walls {
            Some(walls) => layer.is_in(walls),
            None => {
                layer.node.tag == Tag::TileLayer
                    && layer.name().trim().to_lowercase().starts_with(COLLISION)
            }
        };
    }
    let mut layers = match options.levels {
        Some(levels) => by_settings(layers, levels, map)?,
        None => by_properties(layers, notes)?,
    };
    let Some(counted) = options.layers else { return Ok((layers, 0)) };
    layers.retain(|layer| layer.is_in(counted) || (options.walls.is_some() && layer.is_walls));
    let skipped = layers.iter().map(|layer| layer.level - 1).min().unwrap_or(0);
    layers.iter_mut().for_each(|layer| layer.level -= skipped);
    Ok((layers, skipped))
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
            Tag::TileLayer | Tag::ObjectLayer => {
                layers.push(TiledLayer { node, lineage: lineage(), level: 1, is_walls: false });
            }
            Tag::Other if has_contents(node) => return Err(unknown_kind(node)),
            _ => {}
        }
    }
    Ok(())
}

/// Whether skipping it, as image layers and editor settings are skipped, could lose walls.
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

fn check_names(
    map: &Node,
    layers: &[TiledLayer<'_>],
    options: &ReadOptions<'_>,
) -> Result<(), InputError> {
    let lists = options.levels.into_iter().flatten().chain(options.layers).chain(options.walls);
    for written in lists.flatten() {
        let known = || layers.iter().flat_map(TiledLayer::names);
        if !known().any(|name| same_name(&name, written)) {
            let cause = format!("{} has no layer `{}`", map.source.name(), **written);
            let error = options.source.error(written.span.clone(), cause);
            return Err(
                error.suggesting(written, known().collect::<std::collections::BTreeSet<_>>())
            );
        }
    }
    Ok(())
}

/// A Tiled layer may be part of several of ours.
fn by_settings<'a>(
    layers: Vec<TiledLayer<'a>>,
    levels: &[Names],
    map: &Node,
) -> Result<Vec<TiledLayer<'a>>, InputError> {
    let mut arranged = Vec::new();
    for (names, number) in levels.iter().zip(1..) {
        let level = layer_number(number).map_err(|cause| map.error(cause))?;
        let members = layers.iter().filter(|layer| layer.is_in(names));
        arranged.extend(members.map(|layer| TiledLayer {
            lineage: layer.lineage.clone(),
            level,
            ..*layer
        }));
    }
    Ok(arranged)
}

/// By our own `sim_layer`, or else by Grid Engine's `ge_charLayer`, which ends a level.
fn by_properties<'a>(
    layers: Vec<TiledLayer<'a>>,
    notes: &mut Vec<String>,
) -> Result<Vec<TiledLayer<'a>>, InputError> {
    let ends_level = |layer: &TiledLayer<'_>| layer.node.property("ge_charLayer").is_some();
    let last_end = layers.iter().rposition(ends_level);
    let mut arranged = Vec::new();
    let mut ended = 0;
    for (index, mut layer) in layers.into_iter().enumerate() {
        if let Some(field) = layer.lineage.iter().find_map(|node| node.property("sim_layer")) {
            layer.level = level_number(field)?;
        } else if last_end.is_some_and(|last| index <= last) {
            layer.level = layer_number(ended + 1).map_err(|cause| layer.node.error(cause))?;
        } else if last_end.is_some() && layer.node.tag == Tag::TileLayer && !layer.is_walls {
            notes
                .push(format!("`{}` is above the last `ge_charLayer`, and left out", layer.name()));
            continue;
        }
        ended += u64::from(ends_level(&layer));
        arranged.push(layer);
    }
    if ended > 1 {
        notes.push(format!("{ended} layers from the property `ge_charLayer`"));
    }
    Ok(arranged)
}
