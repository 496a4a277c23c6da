//! Who sees whom. `docs/architecture.md` describes how the parts work together.

mod arrivals;
mod census;
#[cfg(feature = "record")]
pub(crate) mod digest;
mod error;
mod groups;
mod handle;
mod members;
#[cfg(feature = "record")]
mod memory;
mod moves;
mod pass;
mod piece;
mod places;
mod read;
mod reason;
mod region_set;
mod regions;
mod roster;
mod scene;
mod sets;
pub(crate) mod settings;
mod spot;
mod teams;
mod transfer;
mod view;
mod watchers;
mod world;

use std::fmt;
use std::sync::{Arc, OnceLock};

use rayon::ThreadPool;

use crate::map::{Channel, Edit, Map, Pos};
use crate::simd::{Level, Simd};
use census::Census;
pub use error::InterestError;
pub use handle::{Handle, Key};
pub use members::Members;
#[cfg(feature = "record")]
pub(crate) use memory::Memory;
pub use read::Totals;
pub use reason::Reason;
use roster::Roster;
pub(crate) use settings::MAX_LOOKAHEAD;
pub use settings::Settings;
pub use view::{Leave, View};
use watchers::WatcherIndex;
use world::{Tuning, World};

const MAX_ENTITIES: usize = 4_000_000;
const DEFAULT_PAIR_LIMIT: u64 = 1 << 30;
const DEFAULT_CACHE_BUDGET: usize = 256 << 20;
/// A pair that is looked at takes two bits whether or not it is seen, so those have a limit too.
const CANDIDATES_A_PAIR: u64 = 16;

/// Entities on a map, and who sees whom.
///
/// Each tick, tell it what changed, call [`update`](Self::update), and read the
/// [`views`](Self::views). Changes take effect together at the next update; until then, all
/// results are those of the last one. Results can be read from many threads at once.
pub struct Interest {
    map: Map,
    pending_edits: Vec<Edit>,
    roster: Roster,
    census: Census,

    world: World,
    edits: Vec<Edit>,
    is_symmetric: bool,
    has_memory: bool,
    watcher_index: OnceLock<WatcherIndex>,

    tuning: Tuning,
    pair_limit: u64,
    pool: Option<Arc<ThreadPool>>,
}

impl Interest {
    /// No entities yet, on `map`.
    pub fn new(map: Map) -> Self {
        Self {
            pending_edits: Vec::new(),
            roster: Roster::new(),
            census: Census::new(&map),
            world: World::new(map.clone()),
            map,
            edits: Vec::new(),
            is_symmetric: false,
            has_memory: false,
            watcher_index: OnceLock::new(),
            tuning: Tuning {
                level: Level::at_most(Simd::best()),
                cache_budget: DEFAULT_CACHE_BUDGET,
            },
            pair_limit: DEFAULT_PAIR_LIMIT,
            pool: None,
        }
    }

    /// Runs updates on `pool`. Without one they run on the caller's current rayon pool, which is
    /// the global one unless the caller is inside another.
    #[must_use]
    pub fn with_pool(mut self, pool: Arc<ThreadPool>) -> Self {
        self.pool = Some(pool);
        self
    }

    /// Keeps at most this many bytes of view masks between updates: 256 MiB by default. The
    /// budget changes the speed, and never a result.
    #[must_use]
    pub fn with_cache_budget(mut self, bytes: usize) -> Self {
        self.tuning.cache_budget = bytes;
        self
    }

    /// Refuses an update whose sets would hold more entries than this in all: 2^30 by default.
    #[must_use]
    pub fn with_pair_limit(mut self, pairs: u64) -> Self {
        self.pair_limit = pairs;
        self
    }

    /// Uses the best vector instructions that the processor has, up to `simd`.
    #[must_use]
    pub fn with_simd(mut self, simd: Simd) -> Self {
        self.tuning.level = Level::at_most(simd);
        self
    }

    /// The vector instructions in use.
    pub fn simd(&self) -> Simd {
        self.tuning.level.simd()
    }

    /// The map, with every edit so far.
    pub fn map(&self) -> &Map {
        &self.map
    }

    /// Changes the map. Only the view masks near the change are built again.
    pub fn edit(&mut self, edit: Edit) -> Result<(), InterestError> {
        self.map.edit(edit)?;
        self.pending_edits.push(edit);
        if let Edit::Cell { at, .. } = edit
            && self.map.rule(Channel::SIGHT).has_roofs()
        {
            // Whoever stands under the cell may have gained or lost a roof.
            let scene = &self.world.scene;
            for handle in scene.regions.all_in(scene.regions.grid.around(at, 0)) {
                if scene.spot(handle).pos().on_layer(at.layer) == at {
                    self.roster.touch(handle);
                }
            }
        }
        Ok(())
    }

    /// Adds an entity under an id of your choice. It may stand on any cell of the map, even a
    /// wall or void.
    pub fn insert(
        &mut self,
        id: u64,
        pos: Pos,
        settings: Settings,
    ) -> Result<Handle, InterestError> {
        self.map.check_bounds(pos)?;
        settings.check()?;
        let handle = self.roster.insert(id, pos, settings)?;
        self.census.arrive(pos);
        self.census.count(&settings, 1);
        Ok(handle)
    }

    /// Puts an entity at `pos`, however far away that is.
    #[inline(always)]
    pub fn move_to(&mut self, who: impl Key, pos: Pos) -> Result<(), InterestError> {
        let handle = self.roster.living(who.name())?;
        self.map.check_bounds(pos)?;
        let old = self.roster.entrant(handle).pos();
        if old != pos {
            self.roster.move_to(handle, pos);
            self.census.travel(old, pos);
        }
        Ok(())
    }

    /// Replaces an entity's range and policies.
    pub fn set(&mut self, who: impl Key, settings: Settings) -> Result<(), InterestError> {
        let handle = self.roster.living(who.name())?;
        settings.check()?;
        let old = self.roster.settings[handle.index()];
        if old != settings {
            self.roster.set(handle, settings);
            self.census.count(&old, -1);
            self.census.count(&settings, 1);
        }
        Ok(())
    }

    /// Removes an entity. Its id is free at once.
    pub fn remove(&mut self, who: impl Key) -> Result<(), InterestError> {
        let handle = self.roster.living(who.name())?;
        self.census.depart(self.roster.entrant(handle).pos());
        self.census.count(&self.roster.settings[handle.index()], -1);
        self.roster.remove(handle);
        Ok(())
    }

    /// Works out every set, and what entered and left it.
    ///
    /// It fails only past the pair limit. The results of the last update then stand and the
    /// changes stay pending, so you can remove entities or shorten ranges, and call it again.
    pub fn update(&mut self) -> Result<(), InterestError> {
        let limit = self.limit_to_watch()?;
        let backup = limit.map(|_| self.world.clone());
        let Self { world, roster, map, pending_edits, tuning, pool, .. } = self;
        let fits = install(pool.as_deref(), || {
            world.settle(roster, map, pending_edits);
            world.pack(tuning.level, |_, _| false);
            world.run(&roster.ids, *tuning, limit, false)
        });
        if let Some(backup) = backup.filter(|_| !fits) {
            self.world = backup;
            return Err(InterestError::TooManyPairs { limit: self.pair_limit });
        }
        self.roster.commit(&self.world.changes.removed);
        self.edits = std::mem::take(&mut self.pending_edits);
        self.is_symmetric = self.census.is_symmetric(self.roster.len());
        self.has_memory = self.census.has_memory();
        self.watcher_index = OnceLock::new();
        Ok(())
    }

    /// The pair limit, unless the next update is certain to keep to it.
    fn limit_to_watch(&mut self) -> Result<Option<u64>, InterestError> {
        let (limit, lingering) = (self.pair_limit, self.world.tally.lingering);
        if self.census.rough_bound(self.roster.len()) + lingering <= limit {
            return Ok(None);
        }
        let bound = self.census.recount(&self.roster);
        if bound.candidates / CANDIDATES_A_PAIR > limit.max(DEFAULT_PAIR_LIMIT) {
            return Err(InterestError::TooManyPairs { limit });
        }
        Ok(Some(limit).filter(|&limit| bound.pairs + lingering > limit))
    }
}

fn install<T: Send>(pool: Option<&ThreadPool>, work: impl FnOnce() -> T + Send) -> T {
    match pool {
        Some(pool) => pool.install(work),
        None => work(),
    }
}

impl fmt::Debug for Interest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Interest")
            .field("len", &self.len())
            .field("totals", &self.totals())
            .finish_non_exhaustive()
    }
}
