//! Telling the maps of Grid Engine, a movement library for Phaser.

use super::levels::TiledLayer;
use super::node::Node;
use super::sides::side_named;
use super::tileset::Tilesets;
use crate::input::same_name;

/// Whether the map was made for it, so that nobody walks where there is no tile.
pub(super) fn is_used(layers: &[TiledLayer<'_>], tilesets: &Tilesets) -> bool {
    let tiles = tilesets.0.values().flat_map(|set| set.tiles.values());
    let mut names = tiles.flat_map(Node::all_properties).map(|field| &field.name);
    layers.iter().any(TiledLayer::ends_level)
        || names.any(|name| same_name(name, "ge_collide") || side_named(name).is_some())
}
