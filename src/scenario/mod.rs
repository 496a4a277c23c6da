//! Scenario files: a map, who is on it, what happens there, and what must hold.
//!
//! A [`Scenario`] is a checked, plain value. A [`Simulation`](crate::sim::Simulation) runs it.

mod amend;
mod behavior;
mod bytes;
mod file;
mod plan;
mod region;
mod resolve;
mod survey;
#[cfg(feature = "cli")]
mod template;
mod timing;

use std::path::Path;
use std::sync::Arc;

use amend::Amendment;
pub(crate) use behavior::{Behavior, Custom, Goal, Letter, Stops};
use file::{BenchTable, Key, ScenarioFile, TrafficTable};
pub use plan::Group;
pub(crate) use plan::{
    Action, Announcement, BehaviorId, Change, Check, Condition, Counted, Ending, Event,
    Expectation, GroupId, Occupants, Origin, Paint, Plan, RegionId, Shape, Shoot, ShootId, Site,
    Spawn, Traits,
};
pub(crate) use region::{Ground, Region};
use resolve::Resolver;
#[cfg(feature = "cli")]
pub(crate) use template::{schema, template};
pub(crate) use timing::{Arrivals, Timing};

use crate::Map;
use crate::import::{
    InputError, MAX_SCENARIO_BYTES, MapTable, Places, Source, Spanned, Whole, build_map, is_toml,
    legend_cell,
};

pub(crate) const MAX_LIVING: u64 = 4_000_000;
/// In thousandths of a step a tick.
pub(crate) const MAX_SPEED: u32 = 1_000_000;
/// The most cells that one event rewrites.
pub(crate) const MAX_PAINTED: usize = 1 << 20;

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
    written: Arc<Written>,
    map: Arc<Map>,
    plan: Arc<Plan>,
    seed: u64,
    ticks: u64,
    /// What was done to it since it was read, in order.
    amendments: Vec<Amendment>,
}

/// What no override changes.
#[derive(Debug)]
#[cfg_attr(not(feature = "cli"), allow(dead_code))]
struct Written {
    source: Source,
    name: Option<String>,
    ticks: u64,
    tick_rate: f64,
    map_table: MapTable,
    places: Places,
    warnings: Vec<String>,
    traffic: Traffic,
    bench: Bench,
}

/// The sizes of messages, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Traffic {
    pub enter: u32,
    pub update: u32,
    pub leave: u32,
    pub packet: u32,
}

/// The `[bench]` table, whose texts the load test reads.
#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "cli"), allow(dead_code))]
pub(crate) struct Bench {
    pub warmup: Option<u64>,
    pub budget: Option<Located>,
    pub thresholds: Vec<Located>,
}

/// A text with its place in the file. `place` shows as `file:line`, and makes errors.
#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "cli"), allow(dead_code))]
pub(crate) struct Located {
    pub text: String,
    pub place: Origin,
}

impl Scenario {
    /// Reads a scenario file, and the map files that it names.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, InputError> {
        let path = path.as_ref();
        if !is_toml(path) && path.is_file() {
            let path = path.display();
            return Err(InputError::new(format!("{path} is not a scenario, which is a TOML file"))
                .with_help(format!("if it is a map, `layersim new --map {path}` writes one")));
        }
        Self::from_source(Source::read(path, MAX_SCENARIO_BYTES)?)
    }

    /// Reads a scenario from `text`, as if that were the file at `path`: messages name it, and
    /// map files are looked for beside it. It need not exist.
    pub fn parse(text: &str, path: impl AsRef<Path>) -> Result<Self, InputError> {
        let path = path.as_ref();
        let source = Source::new(&path.to_string_lossy(), text);
        Self::from_source(source.with_folder(path.parent().unwrap_or(Path::new(""))))
    }

    fn from_source(source: Source) -> Result<Self, InputError> {
        let file: ScenarioFile = source.parse()?;
        let loaded = build_map(&source, &file.map, &file.sight, &file.channels)?;
        let warnings = loaded.warnings.iter().map(ToString::to_string).collect();
        Self::from_file(source, file, loaded.map, loaded.places, warnings)
    }

    /// The scenario in `source`, whose map has been built already.
    #[cfg(feature = "cli")]
    pub(crate) fn over(
        source: Source,
        loaded: &crate::import::LoadedMap,
    ) -> Result<Self, InputError> {
        let file = source.parse()?;
        Self::from_file(source, file, loaded.map.clone(), loaded.places.clone(), Vec::new())
    }

    fn from_file(
        source: Source,
        file: ScenarioFile,
        map: Map,
        places: Places,
        warnings: Vec<String>,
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
        Resolver::new(&source, (&map, &places, &legend), 0..=ticks, &mut plan).add(
            &file.spawn,
            &file.event,
            &file.expect,
        )?;
        let written = Written {
            traffic: traffic(&file.traffic),
            bench: bench(&source, file.bench),
            name: file.name,
            map_table: file.map,
            source,
            ticks,
            tick_rate,
            places,
            warnings,
        };
        Ok(Self {
            written: written.into(),
            map: map.into(),
            plan: plan.into(),
            seed: file.seed.map_or(0, |seed| seed.0),
            ticks,
            amendments: Vec::new(),
        })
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

    pub(crate) fn plan(&self) -> &Arc<Plan> {
        &self.plan
    }

    #[cfg(feature = "cli")]
    pub(crate) fn traffic(&self) -> Traffic {
        self.written.traffic
    }

    #[cfg(feature = "cli")]
    pub(crate) fn bench(&self) -> &Bench {
        &self.written.bench
    }

    pub(crate) fn places(&self) -> &Places {
        &self.written.places
    }
}

fn tick_rate(source: &Source, written: &Key<f64>) -> Result<f64, InputError> {
    match written {
        None => Ok(20.0),
        Some(rate) if (0.001..=1e6).contains(&rate.value) => Ok(rate.value),
        Some(rate) => {
            Err(source
                .error(rate.span.clone(), "`tick_rate` is from 0.001 to 1000000 ticks a second"))
        }
    }
}

fn traffic(table: &TrafficTable) -> Traffic {
    let size = |written: Option<Whole<u32>>, default| written.map_or(default, |bytes| bytes.0);
    Traffic {
        enter: size(table.enter, 32),
        update: size(table.update, 12),
        leave: size(table.leave, 4),
        packet: size(table.packet, 40),
    }
}

fn bench(source: &Source, table: BenchTable) -> Bench {
    let locate = |text: Spanned<String>| Located {
        text: text.value,
        place: Origin { source: source.clone(), span: text.span },
    };
    Bench {
        warmup: table.warmup.map(|ticks| ticks.0),
        budget: table.budget.map(locate),
        thresholds: table.thresholds.into_iter().map(locate).collect(),
    }
}
