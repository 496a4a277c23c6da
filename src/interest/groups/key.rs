//! What the watchers of one group have in common.

use crate::interest::policy::planes_for;
use crate::interest::settings::range_for;
use crate::interest::slots::Window;
use crate::interest::spatial::{Grid, PackedEntity};
use crate::interest::{MAX_SIZE, Settings};
use crate::map::{Map, Pos, Rect};
use crate::sight::{Square, Tier, Viewpoints, has_masks, margin_for};

const SMALL_TILE: u16 = 32;

/// Sorting by it puts neighbours on the map near each other in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct GroupKey {
    /// The north-west cell of the tile that the watchers stand in.
    pub(super) y: u16,
    pub(super) x: u16,
    /// The watchers' layer, or 0 with `xray`, to which layers are nothing.
    pub(super) layer: u8,
    /// Targets above this layer cannot be seen.
    pub(super) top: u8,
    /// How far they see at most, in sixteens of cells.
    reach: u8,
    /// As `reach`, for targets that are not prominent.
    usual_reach: u8,
    pub(super) lookahead: u8,
    /// The rows of bits that each watcher has besides its sets: its lingers,
    /// or in a team, one for those who are within `keep_range` only.
    pub(super) planes: u8,
    /// The group gives direct sight alone, from which teams make the sets.
    pub(super) teamed: bool,
}

/// How a group tests its lines.
#[derive(Clone, Copy)]
pub(super) enum Method {
    Masks(Tier),
    /// No mask can serve it, so each line is tested.
    Lines,
    /// With `xray`.
    RangeOnly,
}

impl GroupKey {
    #[inline]
    pub(crate) fn of(entity: PackedEntity, settings: &Settings, window_prominence: u16) -> Self {
        let reach = sixteens(range_for(settings.reach(), window_prominence));
        let usual_reach = sixteens(settings.reach());
        let (at, corner, teamed) = (entity.pos(), !(tile_side(reach) - 1), settings.team.is_some());
        let planes = match teamed {
            true => u8::from(settings.keep_range > settings.range),
            false => planes_for(settings.linger),
        };
        let (layer, top, lookahead) = match settings.lookahead {
            _ if settings.xray => (0, u8::MAX, 0),
            0 => (at.layer, entity.open_to(), 0),
            steps => (at.layer, u8::MAX, steps),
        };
        let (y, x) = (at.y & corner, at.x & corner);
        Self { y, x, layer, top, reach, usual_reach, lookahead, planes, teamed }
    }

    /// Whether a watcher keeps its key whatever its settings, which are slower to fetch.
    #[inline]
    pub(crate) fn surely_stays(old: PackedEntity, new: PackedEntity) -> bool {
        old.is_like(new, SMALL_TILE.into())
    }

    /// The number of a column within its tile, if that is one with masks.
    #[inline(always)]
    pub(super) fn cell_in_masks(at: Pos) -> u16 {
        at.y % SMALL_TILE * SMALL_TILE + at.x % SMALL_TILE
    }

    #[inline]
    pub(super) fn side(self) -> usize {
        tile_side(self.reach).into()
    }

    /// The window, in which the candidates stand, reaches this far beyond the tile.
    #[inline]
    pub(super) fn radius(self) -> usize {
        16 * usize::from(self.reach)
    }

    #[inline(always)]
    pub(super) fn window(self) -> Window {
        let radius = self.radius() as u16;
        let (west, north) = (self.x.wrapping_sub(radius), self.y.wrapping_sub(radius));
        let floor = if self.lookahead == 0 { self.layer } else { 0 };
        let rim = 16 * u16::from(self.reach - self.usual_reach);
        Window { west, north, side: self.side() as u16 + 2 * radius, rim, floor, top: self.top }
    }

    /// The regions of the window.
    #[inline]
    pub(super) fn regions(self, grid: Grid) -> Rect {
        grid.around_square(self.x, self.y, self.side(), self.radius())
    }

    /// No watcher has a greater reach.
    #[inline]
    pub(super) fn widest_reach(self) -> u8 {
        self.radius().min(255) as u8
    }

    #[inline]
    pub(super) fn tile(self) -> Rect {
        Rect::new(self.x, self.y, self.side() as u16, self.side() as u16)
    }

    /// Where an edit may change what the watchers see.
    pub(super) fn surroundings(self, grid: Grid) -> Rect {
        let margin = self.radius() + usize::from(margin_for(self.lookahead, MAX_SIZE));
        grid.around_square(self.x, self.y, self.side(), margin)
    }

    #[inline]
    pub(super) fn method(self, map: &Map) -> Method {
        match Tier::holding(self.radius()) {
            _ if self.layer == 0 => Method::RangeOnly,
            Some(tier) if has_masks(map, tier, self.lookahead, 0) => Method::Masks(tier),
            _ => Method::Lines,
        }
    }

    #[inline]
    pub(super) fn viewpoints(self, tier: Tier) -> Viewpoints {
        let square = Square { x: self.x.into(), y: self.y.into(), side: self.side() };
        Viewpoints { square, layer: self.layer, tier, lookahead: self.lookahead }
    }
}

/// Long ranges are rounded further, so that fewer groups serve them.
#[inline]
fn sixteens(range: u8) -> u8 {
    let sixteens = range.div_ceil(16);
    if sixteens <= 6 { sixteens } else { sixteens.next_multiple_of(2) }
}

/// Wide windows are slow to keep up, so they get large tiles, of which there are few.
#[inline]
fn tile_side(reach: u8) -> u16 {
    match reach {
        0..=4 => SMALL_TILE,
        5..=8 => 2 * SMALL_TILE,
        _ => 4 * SMALL_TILE,
    }
}
