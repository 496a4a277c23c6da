//! Maps, and changes to them.

use std::collections::BTreeMap;
use std::path::PathBuf;

use layersim::import::{self, LoadedMap};
use layersim::{Heights, Pos, saved};
use layersim_bindings::{Result, names};
use pyo3::prelude::*;

use crate::arguments::At;
use crate::error::{OrRaise, check_exists, warn};
use crate::results::{self, Object};
use crate::threads::interruptible;

/// One change to a map, for `Map.edit` and `World.edit`.
#[pyclass(frozen, module = "layersim")]
pub struct Edit(pub layersim::Edit);

#[pymethods]
impl Edit {
    /// Replaces a cell with a built-in one, such as "wall".
    #[staticmethod]
    fn cell(at: At, cell: &str) -> PyResult<Self> {
        Ok(Self(layersim::Edit::Cell { at: at.0, cell: names::cell(cell).or_raise()? }))
    }

    /// Opens or closes a door.
    #[staticmethod]
    #[pyo3(signature = (at, *, open))]
    fn door(at: At, open: bool) -> Self {
        Self(layersim::Edit::Door { at: at.0, open })
    }

    /// Links two neighbours on different layers.
    #[staticmethod]
    #[pyo3(signature = (start, end, *, one_way = false))]
    fn ramp(start: At, end: At, one_way: bool) -> Self {
        Self(layersim::Edit::Ramp { from: start.0, to: end.0, one_way })
    }

    /// Joins any two cells by one step.
    #[staticmethod]
    #[pyo3(signature = (start, end, *, one_way = false))]
    fn portal(start: At, end: At, one_way: bool) -> Self {
        Self(layersim::Edit::Portal { from: start.0, to: end.0, one_way })
    }

    /// Gives the layer on which one step lands, or 0 to block it.
    #[staticmethod]
    fn link(at: At, direction: &str, layer: u8) -> PyResult<Self> {
        let direction = names::direction(direction).or_raise()?;
        Ok(Self(layersim::Edit::Link { at: at.0, direction, layer }))
    }

    /// Replaces a cell's heights, for the "ray" rule. Those left out take their defaults.
    #[staticmethod]
    #[pyo3(signature = (at, *, floor = None, raise_ = 0, depth = None, height = None))]
    fn heights(
        at: At,
        floor: Option<u16>,
        raise_: u16,
        depth: Option<u16>,
        height: Option<u16>,
    ) -> Self {
        let heights = floor.into_iter().fold(Heights::default(), Heights::with_floor);
        let heights = depth.into_iter().fold(heights, Heights::with_depth);
        let heights = height.into_iter().fold(heights, Heights::with_height);
        Self(layersim::Edit::Heights { at: at.0, heights: heights.with_raise(raise_) })
    }

    fn __repr__(&self) -> String {
        format!("<layersim.Edit {:?}>", self.0)
    }
}

/// Layers of cells. A new one has `cell` all over layer 1.
#[pyclass(module = "layersim")]
pub struct Map {
    pub map: layersim::Map,
    places: BTreeMap<String, Pos>,
}

impl Map {
    fn read(
        py: Python<'_>,
        read: impl FnOnce() -> Result<LoadedMap> + Send + 'static,
    ) -> PyResult<Self> {
        let LoadedMap { map, places, warnings, .. } = interruptible(py, read)?;
        warnings.iter().try_for_each(|warning| warn(py, warning))?;
        let places = places.iter().map(|(name, place)| (name.into(), place.position(&map)));
        Ok(Self { places: places.collect(), map })
    }
}

#[pymethods]
impl Map {
    #[new]
    #[pyo3(signature = (width, height, cell = "floor"))]
    fn new(width: u16, height: u16, cell: &str) -> PyResult<Self> {
        let map = layersim::Map::new(width, height).or_raise()?;
        let mut map = Self { map, places: BTreeMap::new() };
        map.fill(At(Pos::new(0, 0, 1)), width, height, cell)?;
        Ok(map)
    }

    /// Reads any map file, mesh or saved map, or the map of a scenario.
    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        check_exists(py, &path)?;
        Self::read(py, || Ok(import::load(path)?))
    }

    /// Builds the map of a TOML map or scenario. Paths in it start from the current folder.
    #[staticmethod]
    fn from_toml(py: Python<'_>, text: String) -> PyResult<Self> {
        Self::read(py, move || Ok(import::from_toml(&text)?))
    }

    /// Reads the bytes of a saved map.
    #[staticmethod]
    fn from_bytes(py: Python<'_>, data: &[u8]) -> PyResult<Self> {
        Ok(Self { map: py.detach(|| saved::read(data)).or_raise()?, places: BTreeMap::new() })
    }

    /// The bytes of a saved map, without the places.
    fn to_bytes(&self, py: Python<'_>) -> Vec<u8> {
        py.detach(|| saved::write(&self.map))
    }

    #[getter]
    fn width(&self) -> u16 {
        self.map.width()
    }

    #[getter]
    fn height(&self) -> u16 {
        self.map.height()
    }

    /// The highest layer that has had a cell.
    #[getter]
    fn top_layer(&self) -> u8 {
        self.map.top_layer()
    }

    /// The cell that stands for each place that the map's file names.
    #[getter]
    fn places(&self) -> BTreeMap<&str, (u16, u16, u8)> {
        self.places.iter().map(|(name, &at)| (&**name, results::position(at))).collect()
    }

    /// Whether routes may step diagonally.
    #[getter]
    fn diagonal(&self) -> bool {
        self.map.diagonal()
    }

    #[setter]
    fn set_diagonal(&mut self, allowed: bool) {
        self.map.set_diagonal(allowed);
    }

    /// Whether one can step into the cell now.
    fn is_walkable(&self, at: At) -> bool {
        self.map.cell(at.0).is_walkable()
    }

    /// Makes one change.
    fn edit(&mut self, edit: &Edit) -> PyResult<()> {
        self.map.edit(edit.0).or_raise()
    }

    /// Sets every cell of the rectangle whose north-west corner is `at`.
    fn fill(&mut self, at: At, width: u16, height: u16, cell: &str) -> PyResult<()> {
        self.map.fill(at.0, width, height, names::cell(cell).or_raise()?).or_raise()
    }

    /// Chooses the rule for a channel's lines between layers.
    #[pyo3(signature = (rule, channel = "sight"))]
    fn set_cross_layer(&mut self, rule: &str, channel: &str) -> PyResult<()> {
        let channel = names::channel(&self.map, channel).or_raise()?;
        self.map.set_cross_layer(channel, names::cross_layer(rule).or_raise()?);
        Ok(())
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
        let channel = names::channel(&self.map, channel).or_raise()?;
        results::line(py, self.map.line(start.0, end.0, channel).or_raise()?)
    }

    fn __repr__(&self) -> String {
        format!("<layersim.Map {}x{}x{}>", self.width(), self.height(), self.top_layer())
    }
}

/// A map as it is now, whose cells and view masks are shared by every `World` made from this.
#[pyclass(frozen, module = "layersim")]
pub struct SharedMap(pub layersim::SharedMap);

#[pymethods]
impl SharedMap {
    #[new]
    fn new(map: &Map) -> Self {
        Self(layersim::SharedMap::new(map.map.clone()))
    }
}
