//! Which cell stands for a point that may be in a wall.

use rustc_hash::FxHashMap;

use super::log::{Leg, Point};
use crate::map::{Map, Pos, Revision};

/// How far from a point, along either axis, a walkable cell is looked for.
pub(in crate::scenario) const REACH: u16 = 64;
const MAX_REMEMBERED: usize = 1 << 18;

/// Finds the nearest cells that can be stood on, and remembers them while the map stays as it is.
/// A closed door counts as one, since it may have been open when the log was made.
#[derive(Default)]
pub(crate) struct Footing {
    revision: Option<Revision>,
    nearest: FxHashMap<(u16, u16, Level), Vec<Pos>>,
}

/// Which cell of a column counts.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Level {
    Layer(u8),
    HighestFloorUpTo(u32),
}

impl Footing {
    /// The cell of someone who stood on `last`, and is now on this part of the way.
    pub(crate) fn on_leg(&mut self, map: &Map, leg: &Leg, last: Option<Pos>) -> Pos {
        let (point, ends) = (leg.point(), [leg.from.cell(), leg.to.cell()]);
        let own = point.cell();
        // As after any change of terrain, whoever is caught in a new wall stays there.
        if ends[0].layer == ends[1].layer && (last == Some(own) || map.cell(own).has_footing()) {
            return own;
        }
        let floors = ends.map(|end| map.floor(end));
        let layers = ends[0].layer.min(ends[1].layer)..=ends[0].layer.max(ends[1].layer);
        // On a mesh, the numbers of layers say nothing of what lies between two cells.
        let is_level = |floor: u32| {
            let heights = floors[0].min(floors[1])..=floors[0].max(floors[1]);
            let off = floor.abs_diff(floor.clamp(*heights.start(), *heights.end()));
            map.world.is_some_and(|frame| off <= frame.climb.into())
        };
        let height = leg.between(floors[0], floors[1]);
        (map.column(own.x, own.y))
            .filter(|(_, cell, _)| cell.has_footing())
            .filter(|(at, ..)| layers.contains(&at.layer) || is_level(map.floor(*at)))
            .min_by_key(|&(at, ..)| (map.floor(at).abs_diff(height), at != own))
            .map(|(at, ..)| at)
            .or_else(|| self.on_layer(map, point))
            .or(last)
            .unwrap_or(own)
    }

    /// The nearest on the point's layer.
    pub(in crate::scenario) fn on_layer(&mut self, map: &Map, point: Point) -> Option<Pos> {
        self.nearest(map, point, Level::Layer(point.layer))
    }

    /// The nearest on any layer whose floor is not over `height`.
    pub(in crate::scenario) fn under(
        &mut self,
        map: &Map,
        point: Point,
        height: u32,
    ) -> Option<Pos> {
        self.nearest(map, point, Level::HighestFloorUpTo(height))
    }

    /// Nearest to the point's cell, then to the point, then with the lower y, then x.
    fn nearest(&mut self, map: &Map, point: Point, level: Level) -> Option<Pos> {
        let is_outdated = self.revision.replace(map.revision()) != Some(map.revision());
        if is_outdated || self.nearest.len() >= MAX_REMEMBERED {
            self.nearest.clear();
        }
        let own = point.cell();
        let cells =
            self.nearest.entry((own.x, own.y, level)).or_insert_with(|| search(map, own, level));
        cells.iter().copied().min_by_key(|&at| (point.distance_to(at), at.y, at.x))
    }
}

/// All that are equally near, found a square ring at a time.
fn search(map: &Map, own: Pos, level: Level) -> Vec<Pos> {
    let in_column = |(dx, dy): (i16, i16)| {
        let x = own.x.checked_add_signed(dx).filter(|&x| x < map.width())?;
        let y = own.y.checked_add_signed(dy).filter(|&y| y < map.height())?;
        match level {
            Level::Layer(layer) => {
                Some(Pos::new(x, y, layer)).filter(|&at| map.cell(at).has_footing())
            }
            Level::HighestFloorUpTo(height) => (map.column(x, y))
                .filter(|&(at, cell, _)| cell.has_footing() && map.floor(at) <= height)
                .max_by_key(|(_, _, profile)| profile.floor)
                .map(|(at, ..)| at),
        }
    };
    let (mut found, mut least) = (Vec::new(), u64::MAX);
    for ring in 0..=REACH as i16 {
        if (ring as u64).pow(2) > least {
            break;
        }
        let offsets = (-ring..=ring).flat_map(|dy| {
            let step = if dy.abs() == ring { 1 } else { 2 * ring as usize };
            (-ring..=ring).step_by(step).map(move |dx| (dx, dy))
        });
        for at in offsets.filter_map(in_column) {
            least = least.min(at.distance_squared(own));
            found.push(at);
        }
    }
    found.retain(|at| at.distance_squared(own) == least);
    found.shrink_to_fit();
    found
}
