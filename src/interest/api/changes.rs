//! Making an [`Interest`], changing its entities and its map, and updating it.

use std::fmt;
use std::sync::{Arc, OnceLock};

use rayon::ThreadPool;

use super::limits::{self, DEFAULT_PAIR_LIMIT};
use crate::interest::error::MAX_PINS;
use crate::interest::pending::{Census, ManyMoves, PendingEntities};
use crate::interest::spatial::PackedEntity;
use crate::interest::world::{Tuning, WatcherIndex, World};
use crate::interest::{Handle, InterestError, Key, Pin, Settings};
use crate::map::{Channel, Edit, Map, Pos};
use crate::simd::{Level, Simd};

pub(super) const DEFAULT_CACHE_BUDGET: usize = 256 << 20;

/// Entities on a map, and who sees whom.
///
/// Each tick, tell it what changed, call [`update`](Self::update), and read the
/// [`views`](Self::views). Changes take effect together at the next update; until then, all
/// results are those of the last one. Results can be read from many threads at once.
pub struct Interest {
    pub(super) map: Map,
    pub(super) pending_edits: Vec<Edit>,
    pub(super) pending: PendingEntities,
    pub(super) census: Census,

    pub(super) world: World,
    pub(super) edits: Vec<Edit>,
    pub(super) is_symmetric: bool,
    pub(super) has_memory: bool,
    /// Set by the first call for watchers, to `None` if those are the entity's own set.
    pub(super) watcher_index: OnceLock<Option<WatcherIndex>>,

    pub(super) tuning: Tuning,
    pub(super) pair_limit: u64,
    pub(super) pool: Option<Arc<ThreadPool>>,
}

impl Interest {
    /// No entities yet, on `map`.
    pub fn new(map: Map) -> Self {
        Self {
            pending_edits: Vec::new(),
            pending: PendingEntities::new(),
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
                window_prominence: Settings::OFF.prominence,
                widest_reach: 0,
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

    /// Keeps at most this many bytes of view masks between updates: 256 MiB by default. Ranges
    /// over 64 keep up to a quarter as much besides. The budget changes the speed, and never a result.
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
        let rule = self.map.rule(Channel::SIGHT);
        if let Edit::Cell { at, .. } = edit
            && (rule.has_roofs() || rule.uses_heights())
        {
            // Whoever stands in the column may have gained or lost a roof, or the ground.
            let settled = &self.world.settled;
            for handle in settled.regions.all_in(settled.regions.grid.around(at, 0)) {
                if settled.entity(handle).pos().on_layer(at.layer) == at {
                    self.pending.touch(handle);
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
        let handle = self.pending.insert(id, pos, settings)?;
        self.census.arrive(pos);
        self.census.count(&settings, 1);
        Ok(handle)
    }

    /// Puts an entity at `pos`, however far away that is.
    #[inline(always)]
    pub fn move_to(&mut self, who: impl Key, pos: Pos) -> Result<(), InterestError> {
        let handle = self.pending.living(who.name())?;
        self.map.check_bounds(pos)?;
        let old = self.pending.entity(handle).pos();
        if old != pos {
            self.pending.move_to(handle, pos);
            self.census.travel(old, pos);
        }
        Ok(())
    }

    /// Puts each of `who` at the place in `to` that has the same number, as if by
    /// [`move_to`](Self::move_to) in turn. If any move is refused, none is made. Long lists are
    /// shared out on the pool that updates use, if it has four threads or more.
    pub fn move_many<K: Key>(&mut self, who: &[K], to: &[Pos]) -> Result<(), InterestError> {
        if who.len() != to.len() {
            return Err(InterestError::UnequalLists { entities: who.len(), positions: to.len() });
        }
        let Self { pending, census, map, pool, .. } = self;
        let check = |who: K, pos| {
            let handle = pending.living(who.name())?;
            map.check_bounds(pos)?;
            Ok(handle)
        };
        let pool = pool.as_deref();
        let threads = pool.map_or_else(rayon::current_num_threads, ThreadPool::current_num_threads);
        if ManyMoves::pay(who.len(), threads) {
            let moves = install(pool, || ManyMoves::new((who, to), pending.ids.len(), check))?;
            install(pool, || moves.make(pending, census));
            return Ok(());
        }
        who.iter().zip(to).try_for_each(|(&who, &pos)| check(who, pos).map(drop))?;
        who.iter().zip(to).try_for_each(|(&who, &pos)| self.move_to(who, pos))
    }

    /// Replaces an entity's range and policies.
    pub fn set(&mut self, who: impl Key, settings: Settings) -> Result<(), InterestError> {
        let handle = self.pending.living(who.name())?;
        settings.check()?;
        let old = self.pending.settings[handle.index()];
        if old != settings {
            self.pending.set(handle, settings);
            self.census.change_settings(&old, &settings);
        }
        Ok(())
    }

    /// Sets or clears the exception for one watcher and one target. It holds until it is replaced,
    /// or either of the two is removed. An entity's pin on itself does nothing.
    pub fn pin(
        &mut self,
        watcher: impl Key,
        target: impl Key,
        pin: Option<Pin>,
    ) -> Result<(), InterestError> {
        let (watcher, target) =
            (self.pending.living(watcher.name())?, self.pending.living(target.name())?);
        if pin.is_some() && self.most_pins() >= MAX_PINS {
            return Err(InterestError::TooManyPins);
        }
        if watcher != target {
            let settings = self.pending.settings[watcher.index()];
            self.census.change_settings(&settings, &settings);
            self.pending.pin(watcher, target, pin);
        }
        Ok(())
    }

    /// The next update will have no more.
    fn most_pins(&self) -> u64 {
        self.world.settled.ties.pin_count() + self.pending.pins.len() as u64
    }

    /// Removes an entity. Its id is free at once.
    pub fn remove(&mut self, who: impl Key) -> Result<(), InterestError> {
        let handle = self.pending.living(who.name())?;
        self.census.depart(self.pending.entity(handle).pos());
        self.census.count(&self.pending.settings[handle.index()], -1);
        self.pending.remove(handle);
        Ok(())
    }

    /// Works out every set, and what entered and left it.
    ///
    /// It fails only past the pair limit, or the memory that goes with that. The results of the last update then stand and the
    /// changes stay pending, so you can remove entities or shorten ranges, and call it again.
    pub fn update(&mut self) -> Result<(), InterestError> {
        let pins = self.most_pins();
        let Self { world, pending, census, map, pending_edits, tuning, pool, .. } = self;
        tuning.window_prominence = census.choose_window_prominence(pending.len());
        tuning.widest_reach = census.widest_reach();
        let limits = limits::to_watch(census, pending, world.sums, pins, self.pair_limit)?;
        let backup = limits.map(|_| world.clone());
        let outcome = install(pool.as_deref(), || {
            world.update(pending, (map, pending_edits), *tuning, limits)
        });
        if let (Err(error), Some(backup)) = (outcome, backup) {
            self.world = backup;
            return Err(error);
        }
        self.census.commit();
        self.pending.commit(&self.world.changes.removed);
        self.edits = std::mem::take(&mut self.pending_edits);
        self.is_symmetric =
            self.census.is_symmetric(self.pending.len()) && self.world.settled.ties.is_empty();
        self.has_memory = self.census.has_memory();
        self.watcher_index = OnceLock::new();
        Ok(())
    }

    #[inline(always)]
    pub(super) fn handle_at_last_update(&self, who: impl Key) -> Result<Handle, InterestError> {
        let entities = &self.world.settled.entities;
        let lived = |it: &Handle| {
            entities.get(it.index()).is_some_and(|entity| entity.is(PackedEntity::LIVING))
        };
        let found = self.pending.at_last_update(who.name()).filter(lived);
        found.ok_or_else(|| InterestError::missing(who.name()))
    }

    /// Panics if the structures behind the results contradict each other. It is slow, and for tests.
    #[doc(hidden)]
    pub fn validate(&self) {
        self.world.validate();
    }
}

pub(super) fn install<T: Send>(pool: Option<&ThreadPool>, work: impl FnOnce() -> T + Send) -> T {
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
