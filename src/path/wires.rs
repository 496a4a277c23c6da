//! The map's ramps, overwritten links and portals, indexed by where they land.

use rustc_hash::FxHashMap;

use super::step::{Heading, STRAIGHT, open_cost};
use crate::map::{Direction, Map, Pos};

/// With more warps than this, an estimate takes one to be at hand instead of finding the nearest.
const FEW_WARPS: usize = 16;

pub(super) struct Wires {
    /// The layers from which a ramp or an overwritten link may land on a cell.
    links_into: FxHashMap<(Pos, Direction), Vec<u8>>,
    portals_into: FxHashMap<Pos, Vec<Pos>>,
    /// The cells on which an overwritten link lands from another layer, or no longer lands from its
    /// own, in ascending order. The map does not mark these as special.
    pub(super) landings: Vec<Pos>,
    /// The portals that beat walking, as (from, to).
    warps: Vec<(Pos, Pos)>,
    diagonal: bool,
}

impl Wires {
    pub(super) fn of(map: &Map) -> Self {
        let overwritten = map.link_list();
        let links: Vec<(Pos, Pos)> = (overwritten.iter())
            .map(|&(from, direction, layer)| (from, from.towards(direction).on_layer(layer)))
            .filter(|(from, to)| to.layer != 0 && to.layer != from.layer)
            .collect();
        let beside = overwritten.iter().map(|&(from, direction, _)| from.towards(direction));
        let mut landings: Vec<Pos> = beside.filter(|&at| map.check_bounds(at).is_ok()).collect();
        landings.extend(links.iter().map(|&(_, to)| to));
        landings.sort_unstable();

        let mut links_into: FxHashMap<_, Vec<u8>> = FxHashMap::default();
        for (from, to) in map.ramp_list().into_iter().chain(links) {
            if let Some(direction) = Direction::between(from, to) {
                links_into.entry((to, direction)).or_default().push(from.layer);
            }
        }
        let mut warps = map.portal_list();
        let mut portals_into: FxHashMap<_, Vec<Pos>> = FxHashMap::default();
        for &(from, to) in &warps {
            portals_into.entry(to).or_default().push(from);
        }
        let diagonal = map.diagonal();
        warps.retain(|&(from, to)| open_cost(from, to, diagonal) > STRAIGHT.into());
        Self { links_into, portals_into, landings, warps, diagonal }
    }

    /// The cells whose link in `direction` may land on `to`, open or not.
    pub(super) fn link_sources(&self, to: Pos, direction: Direction) -> impl Iterator<Item = Pos> {
        let behind = to.towards(direction.opposite());
        let others = self.links_into.get(&(to, direction)).into_iter().flatten();
        std::iter::once(behind).chain(others.map(move |&layer| behind.on_layer(layer)))
    }

    /// The cells whose stairs or portals may land on `to`, open or not.
    pub(super) fn portal_sources(&self, to: Pos) -> impl Iterator<Item = Pos> {
        let stairs = [to.layer.wrapping_sub(1), to.layer.wrapping_add(1)].map(|l| to.on_layer(l));
        stairs.into_iter().chain(self.portals_into.get(&to).into_iter().flatten().copied())
    }

    /// Visits every cell with a step that may land on `changed`, or cut its corner.
    pub(super) fn for_each_dependent(&self, changed: Pos, mut visit: impl FnMut(Pos)) {
        visit(changed);
        self.portal_sources(changed).for_each(&mut visit);
        for direction in Direction::ALL {
            self.link_sources(changed, direction).for_each(&mut visit);
        }
        for (first, second) in Heading::DIAGONALS.into_iter().filter(|_| self.diagonal) {
            for corner in self.link_sources(changed, second) {
                self.link_sources(corner, first).for_each(&mut visit);
            }
        }
    }

    pub(super) fn has_warps(&self) -> bool {
        !self.warps.is_empty()
    }

    pub(super) fn estimate(&self, goal: Pos) -> Estimate<'_> {
        let from_exit = self.warps.iter().map(|&(_, to)| open_cost(to, goal, self.diagonal)).min();
        Estimate {
            goal,
            diagonal: self.diagonal,
            from_entrance: from_exit.map_or(u64::MAX, |cost| cost + u64::from(STRAIGHT)),
            warps: if self.warps.len() <= FEW_WARPS { &self.warps } else { &[] },
        }
    }
}

/// A cost to one goal that no route beats, and that no step lowers by more than its own cost.
pub(super) struct Estimate<'a> {
    goal: Pos,
    diagonal: bool,
    /// The least cost from the entrance of any warp.
    from_entrance: u64,
    warps: &'a [(Pos, Pos)],
}

impl Estimate<'_> {
    #[inline]
    pub(super) fn at(&self, at: Pos) -> u64 {
        let on_foot = open_cost(at, self.goal, self.diagonal);
        if on_foot <= self.from_entrance { on_foot } else { on_foot.min(self.by_warp(at)) }
    }

    /// Whether every route through a warp is longer than open ground would be.
    pub(super) fn rules_out_warps(&self, at: Pos) -> bool {
        open_cost(at, self.goal, self.diagonal) < self.by_warp(at)
    }

    /// A cost that no route through a warp beats, which is `u64::MAX` if there are none.
    pub(super) fn by_warp(&self, at: Pos) -> u64 {
        let nearest = self.warps.iter().map(|&(from, _)| open_cost(at, from, self.diagonal)).min();
        nearest.unwrap_or(0) + self.from_entrance
    }
}
