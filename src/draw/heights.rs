//! Heights from above: floors shaded by them, and a map cut off at one.

use super::area::blocks_in;
use super::cell_kind::CellKind;
use super::palette::{self, Colour};
use crate::map::{Channel, Map, Plane, Pos, Rect};
use crate::place::WorldTransform;

/// Whether heights are worth showing: sight heeds them, or the area has some of its own.
pub(crate) fn has_heights(map: &Map, area: Rect) -> bool {
    map.rule(Channel::SIGHT).uses_heights() || map.has_heights_in(area)
}

/// The lowest and the highest of the floors that are shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub(crate) struct FloorRange {
    pub(super) low: i32,
    pub(super) high: i32,
}

impl FloorRange {
    /// Of the walkable cells in the area, if it has heights and any such cell.
    pub(crate) fn of(map: &Map, area: Rect) -> Option<Self> {
        if !has_heights(map, area) {
            return None;
        }
        let floors = blocks_in(map, area).flat_map(|(corner, block, part)| {
            let rows = part
                .rows()
                .filter(move |y| block.rows(Plane::Footing)[usize::from(y - corner.y)] != 0);
            let cells =
                rows.flat_map(move |y| part.columns().map(move |x| Pos::new(x, y, corner.layer)));
            let most = if block.has_heights() { usize::MAX } else { 1 };
            cells.filter(|&at| map.cell(at).has_footing()).take(most)
        });
        let single = |at| Self { low: map.profile(at).floor, high: map.profile(at).floor };
        floors.map(single).reduce(Self::union)
    }

    pub(super) fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// What is left of it under a cut, if that still has differences to show.
    pub(super) fn under(self, cut: Option<i32>) -> Option<Self> {
        let high = self.high.min(cut.unwrap_or(i32::MAX));
        (self.low < high).then_some(Self { high, ..self })
    }

    pub(super) fn shade(self, floor: i32) -> Colour {
        let Self { low, high } = self;
        let steps = palette::SHADES.len() as i64 - 1;
        let step = i64::from(floor.clamp(low, high) - low) * steps / i64::from(high - low);
        palette::SHADES[step as usize]
    }
}

/// How a cell looks once all that is over `cut` is gone. Ground that is cut through is a wall.
pub(super) fn kind_under_cut(map: &Map, at: Pos, cut: Option<i32>) -> CellKind {
    match cut.map(|cut| (cut, map.profile(at))) {
        Some((cut, profile)) if profile.floor > cut => match profile.ground {
            Some(ground) if ground.bottom <= cut => CellKind::Wall,
            _ => CellKind::Void,
        },
        _ => CellKind::of(map.cell(at)),
    }
}

/// People give and read heights in the world's units, where the map has a place in one. Such a
/// height is `base + unit * height`.
#[derive(Clone, Copy, serde::Serialize)]
pub(crate) struct Altitude {
    base: f64,
    unit: f64,
}

impl Altitude {
    pub(crate) fn of(map: &Map) -> Self {
        let (base, unit) = WorldTransform::of(map).map_or((0.0, 1.0), |world| world.vertical());
        Self { base, unit }
    }

    pub(super) fn to_height(self, altitude: f64) -> i32 {
        ((altitude - self.base) / self.unit).round() as i32
    }

    pub(super) fn text(self, height: i32) -> String {
        // Adding zero turns -0 into 0.
        (((self.base + self.unit * f64::from(height)) * 100.0).round() / 100.0 + 0.0).to_string()
    }
}
