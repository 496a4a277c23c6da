//! A recording's ticks as columns.

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use layersim::record::{Entity, Frame, Loss, Reader, RecordError};
use layersim_bindings::{Result, catch_panic, names};
use numpy::IntoPyArray;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::error::{OrRaise, check_exists, warn};
use crate::results::coordinates;
use crate::threads::{SIGNAL_DELAY, shared_pool};

/// One table of a recording, from tick `first` to tick `last`, as a dict of arrays.
///
/// "ticks" has a row for each tick, "entities" one for each entity on each tick, and "sets",
/// "enters" and "leaves" one for each pair on each tick. Ticks that damage has cost are left out,
/// with a warning.
#[pyfunction]
#[pyo3(signature = (path, table = "entities", *, first = None, last = None))]
pub fn read_recording<'py>(
    py: Python<'py>,
    path: PathBuf,
    table: &str,
    first: Option<u64>,
    last: Option<u64>,
) -> PyResult<Bound<'py, PyDict>> {
    let table = Table::named(table).or_raise()?;
    check_exists(py, &path)?;
    let (pool, ticks) = (shared_pool(py)?, first.unwrap_or(0)..=last.unwrap_or(u64::MAX));
    let open = || Ok(Reading { reader: Reader::open(path)?, ticks, table, losses: Vec::new() });
    let mut reading = py.detach(|| pool.install(|| catch_panic(open))).or_raise()?;
    if let Some(first) = first {
        let seek = || Ok(reading.reader.seek(first)?);
        py.detach(|| pool.install(|| catch_panic(seek))).or_raise()?;
    }
    while py.detach(|| pool.install(|| catch_panic(|| reading.go_on(SIGNAL_DELAY)))).or_raise()? {
        py.check_signals()?;
    }
    reading.losses.iter().try_for_each(|loss| warn(py, loss))?;
    reading.table.into_dict(py)
}

struct Reading {
    reader: Reader,
    ticks: RangeInclusive<u64>,
    table: Table,
    losses: Vec<Loss>,
}

impl Reading {
    /// Reads for about this long, and says whether there is more.
    fn go_on(&mut self, time: Duration) -> Result<bool> {
        let start = Instant::now();
        while start.elapsed() < time {
            match self.reader.next_frame() {
                Ok(Some(frame)) if self.ticks.contains(&frame.tick()) => {
                    self.table.add(&frame);
                    if frame.tick() == *self.ticks.end() {
                        return Ok(false);
                    }
                }
                Ok(_) => return Ok(false),
                Err(RecordError::Lost(loss)) => self.losses.push(loss),
                Err(error) => return Err(error.into()),
            }
        }
        Ok(true)
    }
}

type Figure = (&'static str, fn(&Frame<'_>) -> u64);

const FIGURES: [Figure; 9] = [
    ("entities", |frame| frame.len() as u64),
    ("pairs", |frame| frame.counts().pairs()),
    ("enters", |frame| frame.counts().enters()),
    ("leaves", |frame| frame.counts().leaves()),
    ("shots", |frame| frame.counts().shots()),
    ("hits", |frame| frame.counts().hits()),
    ("broadcasts", |frame| frame.counts().broadcasts()),
    ("deliveries", |frame| frame.counts().deliveries()),
    ("failures", |frame| frame.counts().failures()),
];

struct Table {
    ticks: Vec<u64>,
    rows: Rows,
}

#[derive(Clone)]
enum Rows {
    Ticks(Box<[Vec<i64>; FIGURES.len()]>),
    Entities { ids: Vec<u64>, names: Names, cells: [Vec<i32>; 3] },
    Pairs { list: fn(&Entity<'_>) -> Vec<u64>, watchers: Vec<u64>, targets: Vec<u64> },
}

/// A column in which few texts are repeated many times.
#[derive(Clone, Default)]
struct Names {
    numbers: HashMap<String, usize>,
    rows: Vec<usize>,
}

impl Table {
    fn named(name: &str) -> Result<Self> {
        let pairs = |list| Rows::Pairs { list, watchers: Vec::new(), targets: Vec::new() };
        let (ids, names, cells) = Default::default();
        let tables = [
            ("ticks", Rows::Ticks(Box::default())),
            ("entities", Rows::Entities { ids, names, cells }),
            ("sets", pairs(|entity| entity.sees())),
            ("enters", pairs(|entity| entity.entered())),
            ("leaves", pairs(|entity| entity.left())),
        ];
        Ok(Self { ticks: Vec::new(), rows: names::choose("table", name, tables)? })
    }

    fn add(&mut self, frame: &Frame<'_>) {
        let rows = match &mut self.rows {
            Rows::Ticks(columns) => {
                for (column, (_, figure)) in columns.iter_mut().zip(FIGURES) {
                    column.push(figure(frame) as i64);
                }
                self.ticks.len() + 1
            }
            Rows::Entities { ids, names, cells } => {
                for entity in frame.entities() {
                    ids.push(entity.id());
                    names.push(entity.name());
                    let numbers = coordinates(entity.position());
                    cells.iter_mut().zip(numbers).for_each(|(column, it)| column.push(it));
                }
                ids.len()
            }
            Rows::Pairs { list, watchers, targets } => {
                for entity in frame.entities() {
                    targets.extend(list(&entity));
                    watchers.resize(targets.len(), entity.id());
                }
                targets.len()
            }
        };
        self.ticks.resize(rows, frame.tick());
    }

    fn into_dict(self, py: Python<'_>) -> PyResult<Bound<'_, PyDict>> {
        let dict = PyDict::new(py);
        // Signed where they fit, so that the difference of two is right.
        let is_signed = self.ticks.last().is_none_or(|&tick| i64::try_from(tick).is_ok());
        let dtype = if is_signed { "int64" } else { "uint64" };
        dict.set_item("tick", self.ticks.into_pyarray(py).call_method1("view", (dtype,))?)?;
        match self.rows {
            Rows::Ticks(columns) => {
                for (column, (name, _)) in (*columns).into_iter().zip(FIGURES) {
                    dict.set_item(name, column.into_pyarray(py))?;
                }
            }
            Rows::Entities { ids, names, cells } => {
                dict.set_item("id", ids.into_pyarray(py))?;
                dict.set_item("name", names.into_array(py)?)?;
                for (column, name) in cells.into_iter().zip(["x", "y", "layer"]) {
                    dict.set_item(name, column.into_pyarray(py))?;
                }
            }
            Rows::Pairs { watchers, targets, .. } => {
                dict.set_item("watcher", watchers.into_pyarray(py))?;
                dict.set_item("target", targets.into_pyarray(py))?;
            }
        }
        Ok(dict)
    }
}

impl Names {
    fn push(&mut self, name: &str) {
        let next = self.numbers.len();
        let known = self.numbers.get(name).copied();
        self.rows.push(known.unwrap_or_else(|| *self.numbers.entry(name.into()).or_insert(next)));
    }

    fn into_array(self, py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
        let mut texts = vec![""; self.numbers.len()];
        self.numbers.iter().for_each(|(text, &number)| texts[number] = text);
        let texts = py.import("numpy")?.call_method1("array", (texts, "object"))?;
        texts.get_item(self.rows.into_pyarray(py))
    }
}
