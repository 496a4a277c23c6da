//! The cost between one cell and all those around it.

use super::detours::{Buffers, Course, Detours};
use super::frontier::Frontier;
use super::page::{self, LAST_COST, Page, UNKNOWN};
use super::step::STRAIGHT;
use super::terrain::{Sense, Terrain};
use crate::map::Pos;

/// The most pages of costs, which take 20 MiB.
const MOST_PAGES: usize = if cfg!(test) { 8 } else { 1024 };

pub(super) struct Distances {
    costs: Costs,
    /// Every lower cost is exact.
    horizon: u64,
}

enum Costs {
    Detours(Detours),
    /// By [`page::number`].
    Pages(Vec<Option<Box<Page>>>),
}

impl Distances {
    /// From a walkable cell or to it, up to the cost `radius` if memory allows.
    pub(super) fn new(terrain: Terrain, source: Pos, sense: Sense, radius: u64) -> Self {
        let radius = radius.min(LAST_COST.into()) as u32;
        let quick = Self::by_detours(terrain, source, sense, radius / STRAIGHT);
        quick.unwrap_or_else(|| Self::by_dijkstra(terrain, source, sense, radius))
    }

    /// A cost that no route between the source and a walkable cell beats.
    pub(super) fn at_least(&self, terrain: Terrain, at: Pos) -> u64 {
        let cost = match &self.costs {
            Costs::Detours(detours) => {
                detours.steps(at).map(|steps| u64::from(steps) * u64::from(STRAIGHT))
            }
            Costs::Pages(pages) => page::number(terrain.graph, at)
                .and_then(|number| Some(pages[number].as_ref()?.cost(at).into())),
        };
        cost.map_or(self.horizon, |cost| cost.min(self.horizon))
    }

    fn by_detours(terrain: Terrain, source: Pos, sense: Sense, steps: u32) -> Option<Self> {
        if terrain.map.diagonal() || terrain.wires().has_warps() {
            return None;
        }
        let start = (source, sense, Course::Outwards(steps));
        let mut detours = Detours::new(terrain, start, Buffers::default());
        while detours.next_detour().is_some_and(|detour| detour <= steps) {
            detours.widen(terrain).then_some(())?;
        }
        let horizon = u64::from(steps + 1) * u64::from(STRAIGHT);
        Some(Self { costs: Costs::Detours(detours), horizon })
    }

    fn by_dijkstra(terrain: Terrain, source: Pos, sense: Sense, radius: u32) -> Self {
        let mut pages: Vec<Option<Box<Page>>> = Vec::new();
        pages.resize_with(page::count(terrain.graph), || None);
        let (mut frontier, mut page_count) = (Frontier::default(), 0);
        let mut offer = |frontier: &mut Frontier, at: Pos, cost: u32, step_cost: u32| {
            let Some(number) = page::number(terrain.graph, at) else { return page_count };
            let page = pages[number].get_or_insert_with(|| {
                page_count += 1;
                Page::new()
            });
            if cost < page.cost(at) {
                page.set(at, cost);
                frontier.push(step_cost, (cost, at));
            }
            page_count
        };
        let (mut pages_used, mut horizon) = (offer(&mut frontier, source, 0, STRAIGHT), UNKNOWN);
        while let Some((cost, queue)) = frontier.cheapest() {
            if cost > radius || pages_used >= MOST_PAGES {
                horizon = cost;
                break;
            }
            // An entry that was beaten improves on nothing, and there are few.
            let Some((_, at)) = frontier.take(queue) else { break };
            terrain.steps(sense, at, |next, step_cost| {
                pages_used = offer(&mut frontier, next, cost + step_cost, step_cost);
            });
        }
        Self { costs: Costs::Pages(pages), horizon: horizon.into() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::path::Router;
    use crate::path::terrain::Graph;
    use crate::{Cell, Direction, Edit, Map};

    #[test]
    fn costs_are_exact_up_to_the_horizon_however_that_is_set() {
        // The short way round the wall is in another block, and its gap leads only south.
        let mut map = Map::open(600, 20).unwrap();
        map.fill(Pos::new(0, 10, 1), 130, 1, Cell::WALL).unwrap();
        let (gap, south) = (Pos::new(90, 10, 1), Pos::new(90, 11, 1));
        map.edit(Edit::Cell { at: gap, cell: Cell::FLOOR }).unwrap();
        map.edit(Edit::Link { at: south, direction: Direction::North, layer: 0 }).unwrap();
        let terrain = Terrain { map: &map, graph: &Graph::of(&map) };
        let (source, mut router) = (Pos::new(120, 9, 1), Router::new());
        let routes = router.on(&map);
        for (sense, steps) in [5, 21, 60, 900]
            .into_iter()
            .flat_map(|steps| [Sense::Forwards, Sense::Backwards].map(|sense| (sense, steps)))
        {
            let quick = Distances::by_detours(terrain, source, sense, steps).unwrap();
            let plain = Distances::by_dijkstra(terrain, source, sense, steps * STRAIGHT);
            let wanted = u64::from((steps + 1) * STRAIGHT);
            assert_eq!((quick.horizon, plain.horizon == wanted), (wanted, steps < 900));
            for at in (0..600).step_by(10).flat_map(|x| [9, 11].map(|y| Pos::new(x, y, 1))) {
                let route = match sense {
                    Sense::Forwards => routes.route(source, at),
                    Sense::Backwards => routes.route(at, source),
                };
                let cost = route.unwrap().unwrap().length() as u64 * u64::from(STRAIGHT);
                for found in [&quick, &plain] {
                    assert_eq!(found.at_least(terrain, at), cost.min(found.horizon), "{at}");
                }
            }
        }
    }
}
