//! The class `World`.

use std::path::PathBuf;

use layersim::record::{Recorder, RecorderBuilder};
use layersim::send::{Costs, Planner};
use layersim::{Interest, InterestError, Members, Settings};
use layersim_bindings::{Changes, Options, Packets, Pool, Result, Sets, names};
use numpy::IntoPyArray;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

use crate::arguments::{self, At, Points};
use crate::error::OrRaise;
use crate::guarded::Guarded;
use crate::map::{Edit, Map, SharedMap};
use crate::results::{self, Ids, Object, collect, lists, make};
use crate::settings::{self, Keywords};
use crate::threads::shared_pool;

/// Entities on a copy of a `Map`, or on an instance of a `SharedMap`, and who sees whom.
///
/// Changes take effect at the next `update`. With `threads` it has that many of its own, and
/// otherwise all worlds share one for each core. `cache_budget` is in bytes.
#[pyclass(frozen, module = "layersim")]
pub struct World(Guarded);

impl World {
    fn members<'py>(
        &self,
        py: Python<'py>,
        find: impl FnOnce(&layersim_bindings::World) -> Result<Members<'_>>,
    ) -> PyResult<Ids<'py>> {
        Ok(self.0.with(py, |world| find(world).map(collect))?.into_pyarray(py))
    }
}

#[pymethods]
impl World {
    #[new]
    #[pyo3(signature = (map, *, threads = None, cache_budget = None, pair_limit = None))]
    fn new(
        map: &Bound<'_, PyAny>,
        threads: Option<usize>,
        cache_budget: Option<usize>,
        pair_limit: Option<u64>,
    ) -> PyResult<Self> {
        let interest = match (map.cast::<Map>(), map.cast::<SharedMap>()) {
            (Ok(own), _) => Interest::new(own.try_borrow()?.map.clone()),
            (_, Ok(shared)) => shared.get().0.instance(),
            _ => return Err(PyTypeError::new_err("a world takes a Map or a SharedMap")),
        };
        let pool = threads.map_or_else(|| shared_pool(map.py()), |it| Pool::new(it).or_raise())?;
        let options = Options { pool: Some(pool), cache_budget, pair_limit };
        Ok(Self(Guarded::new(layersim_bindings::World::new(interest, options))))
    }

    /// Frees it, and ends its recording.
    fn close(&self, py: Python<'_>) -> PyResult<()> {
        self.0.close(py)
    }

    fn __enter__(this: Py<Self>) -> Py<Self> {
        this
    }

    #[pyo3(signature = (*_error))]
    fn __exit__(&self, py: Python<'_>, _error: &Bound<'_, PyTuple>) -> PyResult<()> {
        self.0.close(py)
    }

    fn __len__(&self, py: Python<'_>) -> PyResult<usize> {
        self.0.with(py, |world| Ok(world.interest().len()))
    }

    fn __contains__(&self, id: &Bound<'_, PyAny>) -> PyResult<bool> {
        let number = id.extract().ok();
        self.0.with(id.py(), |world| Ok(number.is_some_and(|id| world.position(id).is_ok())))
    }

    /// Changes this world's map.
    fn edit(&self, py: Python<'_>, edit: &Edit) -> PyResult<()> {
        self.0.with(py, |world| world.edit(edit.0))
    }

    /// Adds an entity that sees `range` cells far. The keywords are its policies.
    #[pyo3(signature = (id, at, range, **policies))]
    fn insert(
        &self,
        py: Python<'_>,
        id: u64,
        at: At,
        range: u8,
        policies: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<()> {
        let settings = Keywords::read(policies)?.applied_to(Settings::new(range)).or_raise()?;
        self.0.with(py, |world| world.insert(id, at.0, settings))
    }

    /// Adds entities with like settings, or none if one is refused. `cells` has a row for each.
    #[pyo3(signature = (ids, cells, range, **policies))]
    fn insert_many(
        &self,
        ids: &Bound<'_, PyAny>,
        cells: &Bound<'_, PyAny>,
        range: u8,
        policies: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<()> {
        let (py, ids, cells) = (ids.py(), arguments::ids(ids)?, arguments::cells(cells)?);
        let settings = Keywords::read(policies)?.applied_to(Settings::new(range)).or_raise()?;
        let (entities, positions) = (ids.len(), cells.len());
        if entities != positions {
            return Err(InterestError::UnequalLists { entities, positions }).or_raise();
        }
        self.0.without_gil(py, |world| {
            for (done, (&id, &at)) in ids.iter().zip(&cells).enumerate() {
                if let Err(error) = world.insert(id, at, settings) {
                    ids[..done].iter().try_for_each(|&id| world.remove(id))?;
                    return Err(error);
                }
            }
            Ok(())
        })
    }

    /// Changes some of an entity's settings. None turns one off.
    #[pyo3(signature = (id, **settings))]
    fn set(&self, py: Python<'_>, id: u64, settings: Option<&Bound<'_, PyDict>>) -> PyResult<()> {
        let changes = Keywords::read(settings)?;
        self.0.with(py, |world| world.set(id, changes.applied_to(world.settings(id)?)?))
    }

    /// An entity's range and policies.
    fn settings<'py>(&self, py: Python<'py>, id: u64) -> PyResult<Bound<'py, PyDict>> {
        settings::to_dict(py, &self.0.with(py, |world| world.settings(id))?)
    }

    /// Makes an exception for one pair. None takes it back.
    fn pin(&self, py: Python<'_>, watcher: u64, target: u64, pin: Option<&str>) -> PyResult<()> {
        self.0.with(py, |world| world.pin(watcher, target, pin.map(names::pin).transpose()?))
    }

    /// Takes an entity out.
    fn remove(&self, py: Python<'_>, id: u64) -> PyResult<()> {
        self.0.with(py, |world| world.remove(id))
    }

    /// Where an entity stands.
    fn position(&self, py: Python<'_>, id: u64) -> PyResult<(u16, u16, u8)> {
        self.0.with(py, |world| world.position(id).map(results::position))
    }

    /// Puts an entity on a cell.
    #[pyo3(name = "move")]
    fn move_to(&self, py: Python<'_>, id: u64, to: At) -> PyResult<()> {
        self.0.with(py, |world| world.move_to(id, to.0))
    }

    /// Puts each entity on its row of `cells`, or none if one is refused.
    fn move_many(&self, ids: &Bound<'_, PyAny>, cells: &Bound<'_, PyAny>) -> PyResult<()> {
        let (py, ids, cells) = (ids.py(), arguments::ids(ids)?, arguments::cells(cells)?);
        self.0.with(py, |world| world.move_many(&ids, cells.into_iter().map(Ok)))
    }

    /// Lays points in two dimensions over the map, whose north-west corner is at `origin`.
    #[pyo3(signature = (origin, cell_size, *, y_north = false))]
    fn set_transform(
        &self,
        py: Python<'_>,
        origin: [f64; 2],
        cell_size: f64,
        y_north: bool,
    ) -> PyResult<()> {
        self.0.with(py, |world| world.set_transform(origin, cell_size, y_north))
    }

    /// The walkable cell for (x, y) on `layer`, 1 by default, or under (x, y, z) on a mesh's map.
    #[pyo3(signature = (point, layer = None))]
    fn locate(
        &self,
        py: Python<'_>,
        point: Vec<f64>,
        layer: Option<u8>,
    ) -> PyResult<(u16, u16, u8)> {
        let found = match (&point[..], layer) {
            (&[x, y], _) => self.0.with(py, |world| world.locate([x, y], layer.unwrap_or(1))),
            (&[x, y, z], None) => self.0.with(py, |world| world.locate_3d([x, y, z])),
            _ => Err(PyValueError::new_err("a point is (x, y), or (x, y, z) without a layer")),
        };
        found.map(results::position)
    }

    /// Moves each entity to its row of `points`, or none if one is refused.
    ///
    /// Towards (x, y) it walks, up and down ramps. For (x, y, z) it is put on the floor below.
    fn move_to_points(&self, ids: &Bound<'_, PyAny>, points: &Bound<'_, PyAny>) -> PyResult<()> {
        let (py, ids, points) = (ids.py(), arguments::ids(ids)?, arguments::points(points)?);
        self.0.with(py, |world| match &points {
            Points::Flat(points) => world.move_to_points(&ids, points),
            Points::Solid(points) => world.move_to_points_3d(&ids, points),
        })
    }

    /// Takes up all changes, and works out every set. Other threads run meanwhile.
    fn update(&self, py: Python<'_>) -> PyResult<()> {
        self.0.without_gil(py, |world| world.update())
    }

    /// Every enter and leave of the last update.
    fn changes<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        let Changes { watchers, entered, left } = self.0.without_gil(py, |world| {
            let mut changes = Changes::default();
            changes.fill(world.interest());
            Ok(changes)
        })?;
        let watchers = watchers.into_pyarray(py);
        make(py, "Changes", (lists(&watchers, entered)?, lists(&watchers, left)?))
    }

    /// Every watcher's set.
    fn sets<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        let Sets { watchers, sees } = self.0.without_gil(py, |world| {
            let mut sets = Sets::default();
            sets.sees.ids.reserve(world.interest().totals().pairs as usize);
            sets.fill(world.interest());
            Ok(sets)
        })?;
        lists(&watchers.into_pyarray(py), sees)
    }

    /// One entity's set.
    fn sees<'py>(&self, py: Python<'py>, id: u64) -> PyResult<Ids<'py>> {
        self.members(py, |world| Ok(world.view(id)?.sees()))
    }

    /// Who entered one entity's set.
    fn entered<'py>(&self, py: Python<'py>, id: u64) -> PyResult<Ids<'py>> {
        self.members(py, |world| Ok(world.view(id)?.entered()))
    }

    /// Who left one entity's set.
    fn left<'py>(&self, py: Python<'py>, id: u64) -> PyResult<Ids<'py>> {
        self.members(py, |world| Ok(world.view(id)?.left()))
    }

    /// Who has this entity in their set.
    fn watchers<'py>(&self, py: Python<'py>, id: u64) -> PyResult<Ids<'py>> {
        self.members(py, |world| world.watchers(id))
    }

    /// Whom the last update added.
    fn inserted<'py>(&self, py: Python<'py>) -> PyResult<Ids<'py>> {
        self.members(py, |world| Ok(world.interest().inserted()))
    }

    /// Whom the last update took out.
    fn removed<'py>(&self, py: Python<'py>) -> PyResult<Ids<'py>> {
        self.members(py, |world| Ok(world.interest().removed()))
    }

    /// Whom the last update found on another cell.
    fn moved<'py>(&self, py: Python<'py>) -> PyResult<Ids<'py>> {
        self.members(py, |world| Ok(world.interest().moved()))
    }

    /// How many pairs, enters and leaves the last update gave.
    fn totals<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        let totals = self.0.with(py, |world| Ok(world.interest().totals()))?;
        make(py, "Totals", (totals.pairs, totals.enters, totals.leaves))
    }

    /// Why one entity is in another's set, or is not.
    fn why<'py>(&self, py: Python<'py>, watcher: u64, target: u64) -> PyResult<Object<'py>> {
        let reason = self.0.with(py, |world| Ok(world.interest().why(watcher, target)?))?;
        make(py, "Why", (reason.sees(), reason.to_string()))
    }

    /// Who is within `radius` of a cell, with a clear line from it.
    #[pyo3(signature = (center, radius, channel = "sight"))]
    fn within<'py>(
        &self,
        py: Python<'py>,
        center: At,
        radius: u8,
        channel: &str,
    ) -> PyResult<Ids<'py>> {
        let ids = self.0.with(py, |world| {
            let channel = names::channel(world.interest().map(), channel)?;
            Ok(world.interest().within(center.0, radius, channel)?)
        })?;
        Ok(ids.into_pyarray(py))
    }

    /// Follows the straight line between two cells.
    #[pyo3(signature = (start, end, channel = "sight"))]
    fn line<'py>(
        &self,
        py: Python<'py>,
        start: At,
        end: At,
        channel: &str,
    ) -> PyResult<Object<'py>> {
        let line = self.0.with(py, |world| {
            let map = world.interest().map();
            Ok(map.line(start.0, end.0, names::channel(map, channel)?)?)
        })?;
        results::line(py, line)
    }

    /// A shortest route, or None if there is none.
    fn route<'py>(&self, py: Python<'py>, start: At, goal: At) -> PyResult<Option<Object<'py>>> {
        let route = self.0.without_gil(py, |world| world.route(start.0, goal.0))?;
        let Some(route) = route else { return Ok(None) };
        make(py, "Route", (results::cells(py, route.cells())?, route.length())).map(Some)
    }

    /// Readies `plan`, with the bytes of each message and of a packet's overhead.
    ///
    /// With `far_rate=(distance, n)`, changes that far away are sent on at most one plan in n.
    #[pyo3(signature = (*, enter, update, leave, packet = 0, far_rate = None))]
    fn start_planner(
        &self,
        py: Python<'_>,
        enter: u16,
        update: u16,
        leave: u16,
        packet: u16,
        far_rate: Option<(u8, u32)>,
    ) -> PyResult<()> {
        let (distance, every) = far_rate.unwrap_or_default();
        let planner = Planner::new(Costs::new(enter, update, leave).with_packet(packet));
        self.0.with(py, |world| world.start_planner(planner.with_far_rate(distance, every)))
    }

    /// Plans packets of at most `budget` bytes for this entity's set.
    #[pyo3(signature = (id, budget, delivery = "reliable"))]
    fn add_client(&self, py: Python<'_>, id: u64, budget: u32, delivery: &str) -> PyResult<()> {
        let delivery = names::delivery(delivery).or_raise()?;
        self.0.with(py, |world| Ok(world.planner()?.0.add_client(id, budget, delivery)?))
    }

    /// Forgets a client, and all that it is owed.
    fn remove_client(&self, py: Python<'_>, id: u64) -> PyResult<()> {
        self.0.with(py, |world| Ok(world.planner()?.0.remove_client(id)?))
    }

    /// Changes a client's budget. 0 pauses it.
    fn set_budget(&self, py: Python<'_>, id: u64, budget: u32) -> PyResult<()> {
        self.0.with(py, |world| Ok(world.planner()?.0.set_budget(id, budget)?))
    }

    /// Gives an entity's messages sizes of their own.
    #[pyo3(signature = (id, *, enter, update))]
    fn set_costs(&self, py: Python<'_>, id: u64, enter: u16, update: u16) -> PyResult<()> {
        self.0.with(py, |world| {
            let (planner, interest) = world.planner()?;
            Ok(planner.set_costs(interest, id, enter, update)?)
        })
    }

    /// Says that these entities have changed, so their watchers are owed updates. Moves need none.
    fn mark(&self, ids: &Bound<'_, PyAny>) -> PyResult<()> {
        let (py, ids) = (ids.py(), arguments::ids(ids)?);
        self.0.with(py, |world| {
            ids.iter().try_for_each(|&id| world.position(id).map(drop))?;
            let (planner, interest) = world.planner()?;
            Ok(ids.iter().try_for_each(|&id| planner.mark(interest, id))?)
        })
    }

    /// Reports that a "reported" client has taken in a packet.
    fn delivered(&self, py: Python<'_>, client: u64, packet: u64) -> PyResult<()> {
        self.0.with(py, |world| Ok(world.planner()?.0.delivered(client, packet)?))
    }

    /// Reports that it never will, so the messages are owed again.
    fn lost(&self, py: Python<'_>, client: u64, packet: u64) -> PyResult<()> {
        self.0.with(py, |world| Ok(world.planner()?.0.lost(client, packet)?))
    }

    /// The clients that are sent nothing until an old packet of theirs is reported.
    fn unanswered<'py>(&self, py: Python<'py>) -> PyResult<Ids<'py>> {
        let ids = self.0.with(py, |world| Ok(Vec::from_iter(world.planner()?.0.unanswered())))?;
        Ok(ids.into_pyarray(py))
    }

    /// Fills each client's next packet with the most urgent of what it is owed.
    fn plan<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        let packets = self.0.without_gil(py, |world| {
            let ((planner, interest), mut packets) = (world.planner()?, Packets::default());
            planner.plan(interest);
            packets.fill(planner);
            Ok(packets)
        })?;
        let clients = packets.clients.into_pyarray(py);
        let [leaves, removed, enters, updates] =
            [packets.leaves, packets.removed, packets.enters, packets.updates]
                .map(|own| lists(&clients, own));
        let (numbers, bytes) = (packets.numbers.into_pyarray(py), packets.bytes.into_pyarray(py));
        make(py, "Packets", (clients, numbers, bytes, leaves?, removed?, enters?, updates?))
    }

    /// Begins a recording, which `record` adds to.
    ///
    /// Unless it is `lossless`, it drops ticks rather than wait for a slow disk.
    #[pyo3(signature = (path, *, name = None, tick_rate = None, compact = false, lossless = false))]
    fn start_recording(
        &self,
        py: Python<'_>,
        path: PathBuf,
        name: Option<String>,
        tick_rate: Option<f64>,
        compact: bool,
        lossless: bool,
    ) -> PyResult<()> {
        let options = Recorder::builder().compact(compact).lossless(lossless);
        let options = name.into_iter().fold(options, RecorderBuilder::name);
        let options = tick_rate.into_iter().fold(options, RecorderBuilder::tick_rate);
        self.0.with(py, |world| world.start_recording(&path, options))
    }

    /// Records the last update, before any further change. Tick numbers must rise.
    fn record(&self, py: Python<'_>, tick: u64) -> PyResult<()> {
        self.0.without_gil(py, |world| world.record(tick))
    }

    /// Ends the recording, and gives its size in bytes.
    fn finish_recording(&self, py: Python<'_>) -> PyResult<u64> {
        self.0.without_gil(py, |world| world.finish_recording())
    }
}
