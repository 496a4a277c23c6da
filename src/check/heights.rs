//! How high a map's floors are, where it lies in the world, and who would be buried.

use super::inspection::{Finding, HeightSummary, WorldSummary, counted, listed};
use crate::import::{set_bits, uses_heights};
use crate::map::{Block, Channel, CrossLayer, DEFAULT_DEPTH, Map, Plane, Pos, Rect, Span};

/// How many buried cells keep their positions.
const MAX_KEPT: usize = 1000;

/// `None` for a map that has no heights and reads none.
pub(super) fn summary(map: &Map) -> Option<HeightSummary> {
    let used = uses_heights(map);
    if !used && !map.has_heights_in(map.area()) {
        return None;
    }
    let samples = map.blocks().flat_map(|(corner, block)| {
        let count = if block.has_heights() { usize::MAX } else { 1 };
        cells(corner, block, Plane::Present).take(count)
    });
    let (lowest_floor, highest_floor) = samples
        .map(|at| (map.floor(at), map.floor(at)))
        .reduce(|(low, high), (floor, _)| (low.min(floor), high.max(floor)))?;
    Some(HeightSummary { used, storey: map.storey(), eye: map.eye(), lowest_floor, highest_floor })
}

pub(super) fn world(map: &Map) -> Option<WorldSummary> {
    map.world.map(|frame| WorldSummary {
        origin: frame.origin,
        up: if frame.is_z_up { 'z' } else { 'y' },
        cell_metres: frame.cell / frame.metre,
        height_unit_metres: frame.height_unit / frame.metre,
    })
}

fn cells(corner: Pos, block: &Block, plane: Plane) -> impl Iterator<Item = Pos> {
    (corner.y..).zip(block.rows(plane)).flat_map(move |(y, &row)| {
        set_bits(row).map(move |x| Pos::new(corner.x + x, y, corner.layer))
    })
}

/// The walkable cells whose eye is inside another cell, so that nobody sees in or out.
pub(super) fn buried(map: &Map) -> Option<Finding> {
    if map.cross_layer(Channel::SIGHT) != CrossLayer::Ray || map.top_layer() < 2 {
        return None;
    }
    let is_buried = |&at: &Pos| {
        let eye = map.profile(at).floor + i32::from(map.eye());
        let mut spans = map
            .column(at.x, at.y)
            .filter(|&(other, ..)| other != at)
            .flat_map(|(_, cell, it)| [it.ground, it.body.filter(|_| cell.blocks(Channel::SIGHT))]);
        spans.any(|span| span.is_some_and(|Span { bottom, top }| (bottom..=top).contains(&eye)))
    };
    let eye_meets_ceilings = i32::from(map.eye()) + DEFAULT_DEPTH >= map.storey().into();
    let suspects = map.blocks().filter(|&(Pos { x, y, .. }, _)| {
        eye_meets_ceilings || map.has_heights_in(Rect::new(x, y, 1, 1))
    });
    let mut found =
        suspects.flat_map(|(corner, block)| cells(corner, block, Plane::Footing)).filter(is_buried);
    let kept: Vec<Pos> = found.by_ref().take(MAX_KEPT).collect();
    let count = (kept.len() + found.count()) as u64;
    let message = format!(
        "{} with the eye inside the ground or a wall of another layer: {}",
        counted(count, "walkable cell"),
        listed(kept.iter().map(Pos::to_string), count)
    );
    let help = "nobody there sees or is seen; check the layers' `floor`, and `eye` and `storey`";
    (count > 0).then(|| Finding::new("buried", message, kept).times(count).with_help(help))
}
