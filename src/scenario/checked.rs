//! Reading a scenario, and the value that it becomes.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::amendment::Amendment;
use super::file::{BenchTable, ScenarioFile};
use super::log_file::read_logs;
use super::origin::Origin;
use super::plan::{Group, Plan};
use super::resolve::{Resolver, Tracks};
use super::track::Log;
use super::traffic::Traffic;
use crate::Map;
use crate::import::{LoadedMap, MapTable, Places, build_map, legend_cell, read_scenario};
use crate::input::{FileReader, InputError, OptionalKey, Source, Spanned, Whole};

/// A scenario that has been read and checked. Clones share their memory.
///
/// ```
/// use layersim::scenario::Scenario;
///
/// let text = "ticks = 10\nmap.size = [8, 8]\nspawn = [{ name = 'ant', count = 5 }]";
/// let scenario = Scenario::parse(text, "ants.toml")?.with_entities(50, &[])?;
/// assert_eq!(scenario.groups()[0].count(), 50);
/// # Ok::<(), layersim::import::InputError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Scenario {
    pub(super) written: Arc<AsWritten>,
    pub(super) map: Arc<Map>,
    pub(super) plan: Arc<Plan>,
    pub(super) seed: u64,
    pub(super) ticks: u64,
    /// What was done to it since it was read, in order.
    pub(super) amendments: Vec<Amendment>,
    /// Whether some of its ticks have run, so that a later end must leave them as they were.
    pub(super) has_run: bool,
    pub(super) files_read: Vec<PathBuf>,
}

/// What no override changes.
#[derive(Debug)]
pub(super) struct AsWritten {
    pub(super) source: Source,
    pub(super) name: Option<String>,
    pub(super) ticks: u64,
    pub(super) tick_rate: f64,
    pub(super) map_table: MapTable,
    pub(super) places: Places,
    pub(super) warnings: Vec<String>,
    /// What reading the logs found.
    pub(super) log_notes: Vec<String>,
    pub(super) traffic: Traffic,
    pub(super) bench: Bench,
}

/// Where the logs of a scenario's tracks come from.
pub(super) enum Logs<'a> {
    Files(&'a FileReader),
    /// One for each table.
    Stored(Vec<Log>),
}

/// The `[bench]` table, whose texts the load test reads.
#[derive(Clone, Debug)]
pub(crate) struct Bench {
    pub warmup: Option<u64>,
    pub budget: Option<LocatedText>,
    pub thresholds: Vec<LocatedText>,
}

/// A text with its place in the file. `place` shows as `file:line`, and makes errors.
#[derive(Clone, Debug)]
pub(crate) struct LocatedText {
    pub text: String,
    pub place: Origin,
}

impl Scenario {
    /// Reads a scenario file, and the maps and logs that it names.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, InputError> {
        let files = FileReader::default();
        Self::from_source(read_scenario(&files, path.as_ref())?, &files)
    }

    /// Reads a scenario from `text`, as if that were the file at `path`: messages name it, and
    /// map files are looked for beside it. It need not exist.
    pub fn parse(text: &str, path: impl AsRef<Path>) -> Result<Self, InputError> {
        Self::from_source(Source::of_file(path.as_ref(), text), &FileReader::default())
    }

    fn from_source(source: Source, files: &FileReader) -> Result<Self, InputError> {
        let file: ScenarioFile = source.parse()?;
        let loaded = build_map(&source, &file.map, &file.sight, &file.channels, files)?;
        let warnings = loaded.warnings.iter().map(ToString::to_string).collect();
        let logs = Logs::Files(files);
        let scenario = Self::from_file(source, file, loaded.map, loaded.places, warnings, logs)?;
        Ok(Self { files_read: files.paths(), ..scenario })
    }

    /// The scenario in `source`, whose map has been built already.
    pub(crate) fn over(source: Source, loaded: &LoadedMap) -> Result<Self, InputError> {
        let file = source.parse()?;
        let (map, places) = (loaded.map.clone(), loaded.places.clone());
        let warnings = loaded.warnings.iter().map(ToString::to_string).collect();
        let files = FileReader::default();
        let scenario = Self::from_file(source, file, map, places, warnings, Logs::Files(&files))?;
        Ok(Self { files_read: [loaded.files_read(), &files.paths()].concat(), ..scenario })
    }

    pub(super) fn from_file(
        source: Source,
        file: ScenarioFile,
        map: Map,
        places: Places,
        warnings: Vec<String>,
        mut logs: Logs,
    ) -> Result<Self, InputError> {
        let Some(Whole(ticks)) = file.ticks else {
            return Err(source
                .error(0..0, "a scenario needs `ticks`, the number of its last tick")
                .with_help("write `ticks = 100` at the top of the file, before any [table]"));
        };
        let tick_rate = tick_rate(&source, &file.tick_rate)?;
        let mebibytes = |size: Whole<u32>| (size.0 as usize).saturating_mul(1 << 20);
        let mut plan = Plan {
            exclusive: file.exclusive,
            pair_limit: file.limits.pairs.map(|pairs| pairs.0),
            cache_budget: file.limits.cache_mib.map(mebibytes),
            ..Plan::default()
        };
        let legend = |symbol: &Spanned<String>| legend_cell(&source, &file.map, &map, symbol);
        let mut log_notes = Vec::new();
        let mut logs = |map: &Map| match &mut logs {
            Logs::Stored(logs) => Ok(std::mem::take(logs)),
            Logs::Files(files) => {
                let (logs, notes) = read_logs(&source, &file.track, (map, tick_rate), files)?;
                log_notes = notes;
                Ok(logs)
            }
        };
        Resolver::new(&source, (&map, &places, &legend), 0..=ticks, &mut plan).add(
            &file.spawn,
            Tracks { tables: &file.track, logs: &mut logs },
            &file.event,
            &file.expect,
        )?;
        let written = AsWritten {
            traffic: Traffic::default().changed(&file.traffic, &source, &plan, tick_rate)?,
            bench: bench(&source, file.bench),
            name: file.name,
            map_table: file.map,
            source,
            ticks,
            tick_rate,
            places,
            warnings,
            log_notes,
        };
        let scenario = Self {
            written: written.into(),
            map: map.into(),
            plan: plan.into(),
            seed: file.seed.map_or(0, |seed| seed.0),
            ticks,
            amendments: Vec::new(),
            has_run: false,
            files_read: Vec::new(),
        };
        scenario.check_painted_floors().map(|()| scenario)
    }

    /// Its title, if it has one.
    pub fn name(&self) -> Option<&str> {
        self.written.name.as_deref()
    }

    /// The number that decides every random choice.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The last tick: ticks 0 to this one run.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    /// Ticks a second, for reports and playback.
    pub fn tick_rate(&self) -> f64 {
        self.written.tick_rate
    }

    /// The map before any event.
    pub fn map(&self) -> &Map {
        &self.map
    }

    /// One group for each name that it spawns, in the order of the file.
    pub fn groups(&self) -> &[Group] {
        &self.plan.groups
    }

    /// Every file that was opened to make it, at any depth.
    pub(crate) fn files_read(&self) -> &[PathBuf] {
        &self.files_read
    }

    pub(crate) fn plan(&self) -> &Arc<Plan> {
        &self.plan
    }

    pub(crate) fn traffic(&self) -> &Traffic {
        &self.written.traffic
    }

    pub(crate) fn bench(&self) -> &Bench {
        &self.written.bench
    }

    pub(crate) fn places(&self) -> &Places {
        &self.written.places
    }
}

fn tick_rate(source: &Source, written: &OptionalKey<f64>) -> Result<f64, InputError> {
    match written {
        None => Ok(20.0),
        Some(rate) if (0.001..=1e6).contains(&rate.value) => Ok(rate.value),
        Some(rate) => {
            Err(source
                .error(rate.span.clone(), "`tick_rate` is from 0.001 to 1000000 ticks a second"))
        }
    }
}

fn bench(source: &Source, table: BenchTable) -> Bench {
    let locate = |text: Spanned<String>| LocatedText {
        text: text.value,
        place: Origin { source: source.clone(), span: text.span },
    };
    Bench {
        warmup: table.warmup.map(|ticks| ticks.0),
        budget: table.budget.map(locate),
        thresholds: table.thresholds.into_iter().map(locate).collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::Scenario;

    #[test]
    fn every_file_that_is_opened_is_reported() {
        let tiled = "<map width='1' height='1' tilewidth='8' tileheight='8'>\
                     <tileset firstgid='1' source='set.tsx'/>\
                     <objectgroup><object id='1' template='box.tx'/></objectgroup></map>";
        let files = [
            (
                "run.toml",
                "ticks = 2\nmap = { file = 'base.toml', layers = [{ file = 'deck.txt' }] }",
            ),
            ("base.toml", "map.file = 'ground.tmx'"),
            ("ground.tmx", tiled),
            ("set.tsx", "<tileset/>"),
            ("box.tx", "<template><tileset firstgid='1' source='own.tsx'/><object/></template>"),
            ("own.tsx", "<tileset/>"),
            ("deck.txt", "."),
            ("what-if.toml", "ticks = 3"),
        ];
        let folder = tempfile::tempdir().unwrap();
        let paths = files.map(|(name, _)| folder.path().join(name));
        paths.iter().zip(files).for_each(|(path, (_, text))| std::fs::write(path, text).unwrap());
        let scenario = Scenario::load(&paths[0]).unwrap().with_events_from(&paths[7], 0).unwrap();
        assert_eq!(scenario.files_read(), paths);
        assert_eq!(crate::import::load(&paths[0]).unwrap().files_read(), &paths[..7]);
        assert_eq!(crate::import::load(&paths[2]).unwrap().files_read(), &paths[2..6]);
    }
}
