//! An `Interest`, with the router, the planner and the recorder that serve it.

use std::path::Path;
use std::sync::Arc;

use layersim::path::{Route, Router};
use layersim::place::{Transform, WorldTransform};
use layersim::record::{Recorder, RecorderBuilder};
use layersim::send::Planner;
use layersim::{Edit, Handle, Interest, InterestError, Members, Pin, Pos, Settings, View};

use crate::{Error, Pool, Result};

/// How a [`World`] runs. `None` is the engine's default.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// By default, rayon's global pool, whose threads never end.
    pub pool: Option<Pool>,
    /// See `Interest::with_cache_budget`.
    pub cache_budget: Option<usize>,
    /// See `Interest::with_pair_limit`.
    pub pair_limit: Option<u64>,
}

/// Entities on a map, by their ids. What has no method here is read from [`World::interest`].
#[derive(Debug)]
pub struct World {
    interest: Interest,
    updates: u64,
    transform: Transform,
    router: Router,
    planner: Option<Planner>,
    recorder: Option<Recorder>,
    movers: Movers,
    targets: Vec<Pos>,
    // It waits for its threads, so it must be dropped after `interest` lets go of them.
    _pool: Option<Pool>,
}

/// Those of the last bulk move. Most servers pass the same ids each tick, and comparing them is
/// much faster than looking them up.
#[derive(Debug, Default)]
struct Movers {
    ids: Vec<u64>,
    handles: Vec<Handle>,
}

impl Movers {
    fn find(&mut self, interest: &Interest, ids: &[u64]) -> Result<&[Handle]> {
        if self.ids != ids || self.handles.len() != ids.len() {
            self.ids.clear();
            self.handles.clear();
            for &id in ids {
                self.handles.push(known(id, interest.handle(id))?);
            }
            self.ids.extend_from_slice(ids);
        }
        Ok(&self.handles)
    }
}

#[inline]
fn known<T>(id: u64, found: Option<T>) -> Result<T> {
    found.ok_or_else(|| InterestError::UnknownId(id).into())
}

/// Entities and the map.
impl World {
    /// Takes `Interest::new(map)`, or `SharedMap::instance()`.
    pub fn new(mut interest: Interest, options: Options) -> Self {
        if let Some(pool) = &options.pool {
            interest = interest.with_pool(Arc::clone(&pool.rayon));
        }
        if let Some(bytes) = options.cache_budget {
            interest = interest.with_cache_budget(bytes);
        }
        if let Some(pairs) = options.pair_limit {
            interest = interest.with_pair_limit(pairs);
        }
        Self {
            interest,
            updates: 0,
            transform: Transform::new([0.0; 2], 1.0).expect("1 is a cell size"),
            router: Router::new(),
            planner: None,
            recorder: None,
            movers: Movers::default(),
            targets: Vec::new(),
            _pool: options.pool,
        }
    }

    /// For the map, lines, `why`, `within`, `totals`, `inserted`, `removed` and `moved`.
    pub fn interest(&self) -> &Interest {
        &self.interest
    }

    /// See `Interest::edit`.
    pub fn edit(&mut self, edit: Edit) -> Result<()> {
        Ok(self.interest.edit(edit)?)
    }

    /// See `Interest::insert`.
    pub fn insert(&mut self, id: u64, at: Pos, settings: Settings) -> Result<()> {
        self.interest.insert(id, at, settings)?;
        Ok(())
    }

    /// See `Interest::set`.
    pub fn set(&mut self, id: u64, settings: Settings) -> Result<()> {
        Ok(self.interest.set(id, settings)?)
    }

    /// See `Interest::pin`.
    pub fn pin(&mut self, watcher: u64, target: u64, pin: Option<Pin>) -> Result<()> {
        Ok(self.interest.pin(watcher, target, pin)?)
    }

    /// See `Interest::remove`.
    pub fn remove(&mut self, id: u64) -> Result<()> {
        self.interest.remove(id)?;
        // The id may come back with another handle.
        self.movers.ids.clear();
        Ok(())
    }

    /// Where a living entity stands.
    pub fn position(&self, id: u64) -> Result<Pos> {
        known(id, self.interest.position(id))
    }

    /// A living entity's range and policies.
    pub fn settings(&self, id: u64) -> Result<Settings> {
        known(id, self.interest.settings(id))
    }

    /// A shortest route on the map as it is now, if there is one.
    pub fn route(&mut self, from: Pos, to: Pos) -> Result<Option<Route>> {
        Ok(self.router.on(self.interest.map()).route(from, to)?)
    }
}

/// Moving. If one move of many is refused, none is made.
impl World {
    /// See `Interest::move_to`.
    #[inline]
    pub fn move_to(&mut self, id: u64, to: Pos) -> Result<()> {
        Ok(self.interest.move_to(id, to)?)
    }

    /// Moves each of `ids` to the cell that has the same number.
    pub fn move_many(&mut self, ids: &[u64], to: impl Iterator<Item = Result<Pos>>) -> Result<()> {
        self.targets.clear();
        for at in to {
            self.targets.push(at?);
        }
        self.move_to_targets(ids)
    }

    /// Lays points in two dimensions over the map. Until then, a cell is 1 wide, from 0.
    pub fn set_transform(&mut self, origin: [f64; 2], cell_size: f64, y_north: bool) -> Result<()> {
        let transform = Transform::new(origin, cell_size)?;
        self.transform = if y_north { transform.with_y_north() } else { transform };
        Ok(())
    }

    /// The walkable cell for a point on a known layer. See `Transform::locate`.
    pub fn locate(&self, point: [f64; 2], layer: u8) -> Result<Pos> {
        Ok(self.transform.locate(self.interest.map(), point, layer)?)
    }

    /// The walkable cell under a point, on a map from a mesh or a heightmap.
    pub fn locate_3d(&self, point: [f64; 3]) -> Result<Pos> {
        let map = self.interest.map();
        let transform = WorldTransform::of(map).ok_or_else(|| {
            Error::state("only a map from a mesh or a heightmap takes points in three dimensions")
        })?;
        Ok(transform.locate(map, point)?)
    }

    /// Walks each entity towards its point, up and down ramps. See `Transform::follow`.
    pub fn move_to_points(&mut self, ids: &[u64], points: &[[f64; 2]]) -> Result<()> {
        let (entities, positions) = (ids.len(), points.len());
        if entities != positions {
            return Err(InterestError::UnequalLists { entities, positions }.into());
        }
        self.targets.clear();
        for (&id, &point) in ids.iter().zip(points) {
            let placed = self.transform.follow(self.interest.map(), self.position(id)?, point)?;
            self.targets.push(placed.position());
        }
        self.move_to_targets(ids)
    }

    /// Puts each entity on the floor under its point. See [`World::locate_3d`].
    pub fn move_to_points_3d(&mut self, ids: &[u64], points: &[[f64; 3]]) -> Result<()> {
        self.targets.clear();
        for &point in points {
            self.targets.push(self.locate_3d(point)?);
        }
        self.move_to_targets(ids)
    }

    fn move_to_targets(&mut self, ids: &[u64]) -> Result<()> {
        let handles = self.movers.find(&self.interest, ids)?;
        Ok(self.interest.move_many(handles, &self.targets)?)
    }
}

/// Updates and their results.
impl World {
    /// Works out every set, and tells the planner who has moved.
    pub fn update(&mut self) -> Result<()> {
        self.interest.update()?;
        self.updates += 1;
        if let Some(planner) = &mut self.planner {
            planner.mark_moved(&self.interest);
        }
        Ok(())
    }

    /// How many updates there have been. Results from another count are stale.
    pub fn updates(&self) -> u64 {
        self.updates
    }

    /// What an entity saw at the last update.
    pub fn view(&self, id: u64) -> Result<View<'_>> {
        known(id, self.interest.view(id))
    }

    /// Who had an entity in their set at the last update.
    pub fn watchers(&self, id: u64) -> Result<Members<'_>> {
        known(id, self.interest.watchers(id))
    }
}

/// Planning sends, and recording.
impl World {
    /// Gives the world its one planner.
    pub fn start_planner(&mut self, planner: Planner) -> Result<()> {
        if self.planner.is_some() {
            return Err(Error::state("this world has a planner already"));
        }
        self.planner = Some(planner);
        Ok(())
    }

    /// The planner, with the `Interest` that some of its methods take.
    pub fn planner(&mut self) -> Result<(&mut Planner, &Interest)> {
        let missing = || Error::state("this world has no planner: start one first");
        Ok((self.planner.as_mut().ok_or_else(missing)?, &self.interest))
    }

    /// Starts a recording, which [`World::record`] adds to.
    pub fn start_recording(&mut self, path: &Path, options: RecorderBuilder) -> Result<()> {
        if self.recorder.is_some() {
            return Err(Error::state("this world is being recorded already"));
        }
        self.recorder = Some(options.create(path)?);
        Ok(())
    }

    /// Records the last update under the caller's own tick number.
    pub fn record(&mut self, tick: u64) -> Result<()> {
        Ok(self.recorder.as_mut().ok_or_else(not_recording)?.record(tick, &self.interest)?)
    }

    /// Ends the file and gives its size. Dropping the world ends it too, but reports no failure.
    pub fn finish_recording(&mut self) -> Result<u64> {
        Ok(self.recorder.take().ok_or_else(not_recording)?.finish()?)
    }
}

fn not_recording() -> Error {
    Error::state("this world is not being recorded: start a recording first")
}
