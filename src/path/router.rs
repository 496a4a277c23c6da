//! The public face of routing: which cache answers, cheapest first.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use super::crowds::{self, SharedFields};
use super::field::Field;
use super::jumps::Outcome;
use super::openings::Openings;
use super::pocket::Pocket;
use super::route::{Leg, Route};
use super::search::{self, Searcher};
use super::step::Next;
use super::terrain::{Graph, Terrain};
use super::trail::{Ahead, KnownRoute, Lease, Trail};
use crate::map::{Map, MapError, Pos};

/// Any trail may keep a route of this many bytes, and all together this many of longer ones.
const SHORT_ROUTE: usize = 256;
const LONG_ROUTES: usize = if cfg!(test) { 4096 } else { 1 << 30 };

/// The caches that make routes quick. They are built on demand and change no result.
pub struct Router {
    graph: Option<Graph>,
    fields: SharedFields,
    openings: Openings,
    searcher: Searcher,
    budget: Option<usize>,
    searches: AtomicU64,
    trail_bytes: Arc<AtomicUsize>,
}

impl Router {
    /// A router with empty caches.
    pub fn new() -> Self {
        Self {
            graph: None,
            fields: SharedFields::default(),
            openings: Openings::default(),
            searcher: Searcher::default(),
            budget: None,
            searches: 0.into(),
            trail_bytes: Arc::default(),
        }
    }

    /// Limits the caches. The default is room for 20 crowds that cover the whole map, but at least
    /// 256 MiB and at most 2 GiB. Searches may pass the limit with what they read of the map,
    /// 28 KiB a block, until the next [`Router::on`].
    #[must_use]
    pub fn with_cache_budget(self, bytes: usize) -> Self {
        Self { budget: Some(bytes), ..self }
    }

    /// Catches up with `map`, and gives its routes. Call it once a tick, after the tick's edits.
    ///
    /// Any map will do, but only the same one as last time finds the caches warm.
    pub fn on<'a>(&'a mut self, map: &'a Map) -> Routes<'a> {
        let changes = self.graph.as_mut().and_then(|graph| graph.catch_up(map));
        if changes.is_none() {
            (self.graph, self.fields) = (None, SharedFields::default());
        }
        let graph = self.graph.get_or_insert_with(|| Graph::of(map));
        let budget = self.budget.unwrap_or_else(|| crowds::default_budget(graph));
        if graph.tile_bytes() > budget {
            graph.drop_tiles();
        }
        let terrain = Terrain { map, graph };
        self.fields.start_round(terrain, &changes.unwrap_or_default(), budget);
        self.openings = Openings::default();
        let Self { fields, openings, searcher, searches, trail_bytes, .. } = self;
        Routes { terrain, fields, openings, searcher, budget, searches, trail_bytes }
    }

    /// How many questions so far needed a search of their own. Unlike the routes, this depends on
    /// the caches and on the threads.
    pub fn searches(&self) -> u64 {
        self.searches.load(Relaxed)
    }

    /// The memory that the caches hold.
    pub fn cache_bytes(&self) -> usize {
        self.graph.as_ref().map_or(0, Graph::tile_bytes) + self.fields.bytes()
    }
}

impl Default for Router {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Router {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Router").field("cache_bytes", &self.cache_bytes()).finish_non_exhaustive()
    }
}

/// The shortest routes on one map, from [`Router::on`]. Any number of threads may ask at once.
///
/// Diagonals are taken if [`Map::diagonal`] allows them. A start in a closed door steps out of it,
/// and a goal that is not walkable now cannot be reached.
#[derive(Clone, Copy)]
pub struct Routes<'a> {
    terrain: Terrain<'a>,
    fields: &'a SharedFields,
    openings: &'a Openings,
    searcher: &'a Searcher,
    budget: usize,
    searches: &'a AtomicU64,
    trail_bytes: &'a Arc<AtomicUsize>,
}

impl Routes<'_> {
    /// The whole route, or `None` if there is none. It fails only for an end that is off the map
    /// or on layer 0.
    pub fn route(&self, from: Pos, to: Pos) -> Result<Option<Route>, MapError> {
        let map = self.terrain.map;
        map.check_bounds(from)?;
        map.check_bounds(to)?;
        let mut legs = Vec::new();
        if from != to && map.cell(to).is_walkable() {
            let field = self.fields.field(to);
            legs = field.and_then(|field| self.read_off(&field, from, to)).unwrap_or_else(|| {
                if !search::beeline(self.terrain, from, to, &mut legs) {
                    self.search(from, to, &mut legs);
                }
                legs
            });
        }
        Ok((from == to || !legs.is_empty()).then_some(Route { from, legs }))
    }

    /// The first step of [`Routes::route`]. Ask for every step, with one `trail` a traveller.
    ///
    /// Travellers with one goal come to share one search. Anyone else's route is kept in `trail`
    /// until a change to the map may affect it, and so is the finding that there is none.
    #[inline]
    pub fn next_step(&self, from: Pos, goal: Pos, trail: &mut Trail) -> Next {
        if from == goal {
            return Next::Arrived;
        }
        let ahead = trail.ahead.as_mut();
        match ahead.and_then(|ahead| ahead.take(from, goal, self.terrain.map.revision_of_steps())) {
            Some(step) => Next::Step(step),
            None => self.with_crowd(from, goal, trail),
        }
    }

    fn with_crowd(&self, from: Pos, goal: Pos, trail: &mut Trail) -> Next {
        let shared = self.fields.known(goal).and_then(|field| {
            let (headings, revision) =
                (field.read_ahead(self.terrain, from), self.terrain.map.revision_of_steps());
            let ahead = trail.ahead.insert(Ahead { at: from, goal, revision, headings });
            ahead.pop().map(Next::Step).or_else(|| field.next(self.terrain, from))
        });
        shared.unwrap_or_else(|| self.alone(from, goal, trail))
    }

    fn alone(&self, from: Pos, goal: Pos, trail: &mut Trail) -> Next {
        let terrain = self.terrain;
        if !terrain.map.cell(goal).is_walkable() || !terrain.map.cell(from).has_footing() {
            return Next::Unreachable;
        }
        if let Some(known) = &mut trail.known
            && known.carry_over(terrain, self.openings, from, goal)
        {
            return known.next();
        }
        // Keeps the buffers, for a traveller whose goal moves every tick.
        let mut stale = trail.known.take();
        let mut legs =
            stale.as_mut().map(|known| std::mem::take(&mut known.legs)).unwrap_or_default();
        let mut pocket = None;
        if !search::beeline(terrain, from, goal, &mut legs) {
            if let Some(next) = self.fields.field(goal).and_then(|field| field.next(terrain, from))
            {
                return next;
            }
            pocket = self.search(from, goal, &mut legs);
        }
        let (bytes, revision) =
            (legs.capacity() * size_of::<Leg>(), terrain.map.revision_of_steps());
        let mut known = KnownRoute { at: from, goal, revision, legs, pocket, _lease: None };
        let next = known.next();
        if bytes > SHORT_ROUTE {
            let Some(lease) = Lease::new(bytes, self.trail_bytes, LONG_ROUTES) else { return next };
            known._lease = Some(Arc::new(lease));
        }
        trail.known = Some(match stale {
            Some(mut stale) => {
                *stale = known;
                stale
            }
            None => Box::new(known),
        });
        next
    }

    /// Leaves `legs` empty if there is no route, and then gives the pocket that shows it, if any.
    fn search(&self, from: Pos, goal: Pos, legs: &mut Vec<Leg>) -> Option<Pocket> {
        self.searches.fetch_add(1, Relaxed);
        legs.clear();
        let (outcome, work) = self.searcher.search(self.terrain, (from, goal), legs);
        let pocket = match outcome {
            Outcome::Unreachable(Some(pocket)) => Some(pocket),
            Outcome::Unreachable(None) => Pocket::around_start(self.terrain, from, goal),
            Outcome::Found | Outcome::GaveUp => None,
        };
        self.fields.note(
            self.terrain,
            goal,
            work,
            legs.is_empty() && pocket.is_none(),
            self.budget,
        );
        pocket
    }

    /// The legs that a field gives, last first and empty without a route, if it covers `from`.
    fn read_off(&self, field: &Field, from: Pos, goal: Pos) -> Option<Vec<Leg>> {
        let (mut at, mut legs) = (from, Vec::new());
        while at != goal
            && let Next::Step(step) = field.next(self.terrain, at)?
        {
            legs.push(Leg { end: step.to, heading: step.heading });
            at = step.to;
        }
        legs.reverse();
        Some(legs)
    }
}

impl fmt::Debug for Routes<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Routes").field("map", self.terrain.map).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Cell;

    #[test]
    fn trails_keep_long_routes_only_while_there_is_room() {
        let mut map = Map::open(3, 101).unwrap();
        for y in (1..100).step_by(2) {
            map.fill(Pos::new(y / 2 % 2, y, 1), 2, 1, Cell::WALL).unwrap();
        }
        let (mut router, from) = (Router::new().with_cache_budget(0), Pos::new(0, 0, 1));
        let (routes, mut trails) = (router.on(&map), vec![Trail::default(); 20]);
        for trail in &mut trails {
            let next = routes.next_step(from, Pos::new(0, 100, 1), trail);
            assert!(matches!(next, Next::Step(step) if step.to() == Pos::new(1, 0, 1)));
        }
        assert!((2..6).contains(&trails.iter().filter(|trail| trail.known.is_some()).count()));
        drop(trails);
        assert_eq!(router.trail_bytes.load(Relaxed), 0);
    }
}
