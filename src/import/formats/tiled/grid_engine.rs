//! The conventions of Grid Engine, a movement library for Phaser, that are more than a wall.

use super::levels::TiledLayer;
use super::node::{Node, property_of};
use super::options::{ReadOptions, Subject};
use super::tileset::Tilesets;
use crate::input::same_name;
use crate::map::Direction;

const SIDES: [(&str, Direction); 4] = [
    ("ge_collide_up", Direction::North),
    ("ge_collide_right", Direction::East),
    ("ge_collide_down", Direction::South),
    ("ge_collide_left", Direction::West),
];

pub(super) fn side_named(property: &str) -> Option<Direction> {
    SIDES.iter().find(|(name, _)| same_name(name, property)).map(|&(_, side)| side)
}

/// The sides from which a tile cannot be entered. A setting for a property replaces its meaning.
pub(super) fn barred_sides(lineage: &[&Node], options: &ReadOptions<'_>) -> Vec<Direction> {
    let is_barred = |name| {
        property_of(lineage, name).is_some_and(|field| field.is_true())
            && options.rule(Subject::Property, name).is_none()
    };
    SIDES.into_iter().filter(|(name, _)| is_barred(*name)).map(|(_, side)| side).collect()
}

/// Whether the map was made for it, so that nobody walks where there is no tile.
pub(super) fn is_used(layers: &[TiledLayer<'_>], tilesets: &Tilesets) -> bool {
    let tiles = tilesets.0.values().flat_map(|set| set.tiles.values());
    let mut names = tiles.flat_map(Node::all_properties).map(|field| &field.name);
    layers.iter().any(TiledLayer::ends_level)
        || names.any(|name| same_name(name, "ge_collide") || side_named(name).is_some())
}
