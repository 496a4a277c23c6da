//! Sweeps: one test at every point of a grid, in one process or in shards.

mod grid;
mod journal;
mod merge;
mod table;

use std::path::Path;

pub(crate) use self::grid::{Grid, Shard};
use self::journal::{Entry, Header, Journal};
pub(crate) use self::merge::merge;
pub(crate) use self::table::{Row, SweepResults, SweepTable};
use super::measure::LoadTest;
use super::timed::OnTick;

/// One shard of a sweep, with what it has done so far.
pub(crate) struct Sweep {
    test: LoadTest,
    results: SweepResults,
    journal: Option<Journal>,
}

impl Sweep {
    /// Refuses a value that the scenario cannot take now, and not when its point comes up.
    pub(crate) fn new(test: LoadTest, grid: Grid, shard: Shard) -> anyhow::Result<Self> {
        grid.samples().try_for_each(|variant| test.vary(&variant).map(drop))?;
        test.check(&test.vary(&grid.variant(0))?)?;
        let groups = test.subject().groups().into_keys().collect();
        let header = Header::new(test.name.clone(), shard, grid, groups, test.identity());
        let results = SweepResults { header, entries: Default::default(), warnings: Vec::new() };
        Ok(Self { test, results, journal: None })
    }

    /// Takes up the points that the file has, and adds each new one to it.
    pub(crate) fn save_to(&mut self, path: &Path) -> anyhow::Result<()> {
        let (journal, entries) = Journal::open(path, &self.results.header)?;
        (self.journal, self.results.entries) = (Some(journal), entries);
        Ok(())
    }

    pub(crate) fn test(&self) -> &LoadTest {
        &self.test
    }

    pub(crate) fn results(&self) -> &SweepResults {
        &self.results
    }

    pub(crate) fn done(&self) -> usize {
        self.results.entries.len()
    }

    pub(crate) fn missing(&self) -> Vec<usize> {
        self.results.header.missing(&self.results.entries)
    }

    pub(crate) fn describe(&self, point: usize) -> String {
        self.results.header.grid.describe(point)
    }

    pub(crate) fn run(&mut self, point: usize, progress: OnTick<'_>) -> anyhow::Result<()> {
        let line = self.measure(point, progress)?;
        self.keep(point, line)
    }

    /// A point's line in the file. One that meets a limit has its error there, so that the sweep
    /// can get past it.
    pub(crate) fn measure(&self, point: usize, progress: OnTick<'_>) -> anyhow::Result<String> {
        let outcome = self.test.run(&self.results.header.grid.variant(point), progress);
        Ok(serde_json::to_string(&Entry::new(point, outcome))?)
    }

    /// Takes a line that `measure` gave in another process.
    pub(crate) fn accept(&mut self, line: String) -> anyhow::Result<()> {
        let entry: Entry = serde_json::from_str(&line)?;
        self.results.header.check(&entry, &self.results.entries)?;
        self.keep(entry.point, line)
    }

    fn keep(&mut self, point: usize, line: String) -> anyhow::Result<()> {
        self.journal.iter_mut().try_for_each(|journal| journal.append(&line))?;
        self.results.entries.insert(point, line);
        Ok(())
    }
}
