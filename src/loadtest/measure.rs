//! One load test from start to end: its runs, its search, its counts and its checks.

use anyhow::{Context, bail};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::baseline::Baseline;
use super::capacity::{Search, Trial};
use super::machine::Machine;
use super::measurement::{Measurement, Workload};
use super::pace::Schedule;
use super::saved::SavedResult;
use super::threshold::Threshold;
use super::timed::{self, GiveUp, OnTick, TimedRun};
use super::traffic::{self, ByteBudget, MessageSizes};
use super::units::{count, counted, millis, parse_budget};
use super::variant::{self, Variant};
use crate::Simd;
use crate::input::InputError;
use crate::scenario::Scenario;
use crate::sim::SimError;

const MOST_DEFAULT_WARMUP: u64 = 100;
const SEARCHES: usize = 3;
const RUNS_AGAINST_A_BASELINE: usize = 5;

/// How to measure. What is left out comes from the scenario, or else from a default.
#[derive(Clone, Debug, Default)]
pub(crate) struct Options {
    pub warmup: Option<u64>,
    /// In nanoseconds.
    pub budget: Option<u64>,
    /// Timed runs, or searches for the capacity.
    pub runs: Option<usize>,
    pub simd: Option<Simd>,
    pub scale: Vec<String>,
    pub capacity: bool,
    pub skip_traffic: bool,
    /// Each is `KIND=BYTES`.
    pub sizes: Vec<String>,
    pub thresholds: Vec<String>,
    pub skip_written_thresholds: bool,
    pub baseline: Option<Baseline>,
}

/// All that decides what is measured, but for the machine and the variant. A sweep's file holds it,
/// so the default of a field that is added must be what older releases did.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Identity {
    budget: u64,
    capacity: bool,
    pub last_tick: u64,
    message_sizes: MessageSizes,
    runs: usize,
    scaled_groups: Vec<String>,
    pub scenario_or_map: String,
    thresholds: Vec<String>,
    traffic: bool,
    warmup: u64,
}

impl Identity {
    /// The fields that are not the same, in words.
    pub(super) fn differences(&self, other: &Self) -> Vec<String> {
        let [ours, theirs] = [self, other].map(|it| serde_json::json!(it));
        let keys = ours.as_object().into_iter().flat_map(|fields| fields.keys());
        keys.filter(|&key| ours[key] != theirs[key]).map(|key| key.replace('_', " ")).collect()
    }
}

/// A scenario and options that have been checked against each other.
pub(crate) struct LoadTest {
    pub(super) scenario: Scenario,
    options: Options,
    pub(super) name: String,
    fingerprint: String,
    schedule: Schedule,
    runs: usize,
    sizes: MessageSizes,
    byte_budget: Option<ByteBudget>,
    thresholds: Vec<Threshold>,
    warnings: Vec<String>,
}

impl LoadTest {
    /// `file` names a scenario that has no name.
    pub(crate) fn new(
        scenario: Scenario,
        file: &str,
        mut options: Options,
    ) -> anyhow::Result<Self> {
        let names = || scenario.groups().iter().map(|group| group.name());
        let split = |list: &String| match names().any(|name| name == list) {
            true => vec![list.clone()],
            false => list.split(',').map(|name| name.trim().into()).collect(),
        };
        options.scale = options.scale.iter().flat_map(split).collect();
        let runs = options.runs.unwrap_or(match options.baseline {
            _ if options.capacity => SEARCHES,
            Some(_) => RUNS_AGAINST_A_BASELINE,
            None => 1,
        });
        options.baseline.iter().try_for_each(|baseline| baseline.check(options.capacity, runs))?;

        let metrics = Measurement::possible_metrics(names());
        let written = (scenario.bench().thresholds.iter())
            .filter(|_| !options.skip_written_thresholds)
            .map(|it| Threshold::parse(&it.text, &metrics, |cause| it.place.error(cause)));
        let flag = |cause| InputError::new(format!("--threshold: {cause}"));
        let given = options.thresholds.iter().map(|text| Threshold::parse(text, &metrics, flag));
        let mut warnings = Vec::new();
        let sizes = MessageSizes::new(scenario.traffic(), &options.sizes)?;
        let byte_budget = scenario.traffic().bytes_per_tick.map(|it| ByteBudget::new(it, sizes));
        let test = Self {
            thresholds: written.chain(given).collect::<Result<_, _>>()?,
            schedule: schedule(&scenario, &options, &mut warnings)?,
            sizes,
            byte_budget: byte_budget.transpose()?,
            name: scenario.name().unwrap_or(file).into(),
            fingerprint: variant::fingerprint(&scenario),
            scenario,
            options,
            runs,
            warnings,
        };
        if test.options.capacity || !test.options.scale.is_empty() {
            // A name that is wrong is refused now.
            test.vary(&Variant { population: Some(1), ..Variant::default() })?;
        }
        Ok(test)
    }

    pub(crate) fn scenario(&self) -> &Scenario {
        &self.scenario
    }

    fn scale(&self) -> Vec<&str> {
        self.options.scale.iter().map(String::as_str).collect()
    }

    pub(super) fn vary(&self, variant: &Variant) -> anyhow::Result<Scenario> {
        variant.apply(&self.scenario, &self.scale())
    }

    pub(super) fn identity(&self) -> Identity {
        Identity {
            budget: self.schedule.budget,
            capacity: self.options.capacity,
            last_tick: self.scenario.ticks(),
            message_sizes: self.sizes,
            runs: self.runs,
            scaled_groups: self.options.scale.clone(),
            scenario_or_map: self.fingerprint.clone(),
            thresholds: self.thresholds.iter().map(|it| it.text.clone()).collect(),
            traffic: !self.options.skip_traffic,
            warmup: self.schedule.warmup,
        }
    }

    pub(crate) fn run(
        &self,
        variant: &Variant,
        progress: OnTick<'_>,
    ) -> anyhow::Result<Measurement> {
        let mut scenario = self.vary(variant)?;
        let (mut runs, mut search) = (Vec::new(), None);
        if self.options.capacity {
            let (found, run) = self.search(variant, &scenario, progress)?;
            let population = Some(found.capacity().max(1));
            scenario = self.vary(&Variant { population, ..variant.clone() })?;
            (runs, search) = (Vec::from_iter(run), Some(found));
        }
        let wanted = if self.options.capacity { 1 } else { self.runs };
        while runs.len() < wanted {
            let stage = format!("timing run {} of {wanted}", runs.len() + 1);
            runs.push(timed::run(&scenario, self.options.simd, None, (&stage, progress))?);
        }

        let mut result =
            Measurement::of_runs(&runs, self.schedule).context("no tick was measured")?;
        let groups = scenario.groups().iter().map(|group| (group.name().into(), group.count()));
        result.workload = Workload {
            name: self.name.clone(),
            fingerprint: self.fingerprint.clone(),
            seed: scenario.seed(),
            ticks: scenario.ticks(),
            warmup: self.schedule.warmup,
            tick_rate: scenario.tick_rate(),
            runs: runs.len(),
            groups: groups.collect(),
            settings: variant.settings.iter().map(ToString::to_string).collect(),
        };
        result.machine = Machine::this_one(self.options.simd);
        result.capacity = search.as_ref().map(Search::capacity);
        result.capacity_search = search;
        if !self.options.skip_traffic {
            let counted = traffic::count(
                &scenario,
                self.schedule.warmup,
                self.sizes,
                self.byte_budget,
                progress,
            )?;
            let series = &mut result.series;
            [series.bytes, series.radius_only_bytes, series.send_to_all_bytes] = counted.bytes;
            (result.set_size, result.traffic) = (counted.set_size, counted.traffic);
            result.hash = counted.hash.map(|hash| format!("{hash:016x}"));
            result.warnings.extend(counted.warnings);
        }
        self.warn(&mut result, &runs[0]);
        self.judge(&mut result);
        Ok(result)
    }

    /// The search, and the run that showed its answer to fit.
    fn search(
        &self,
        variant: &Variant,
        scenario: &Scenario,
        progress: OnTick<'_>,
    ) -> anyhow::Result<(Search, Option<TimedRun>)> {
        let scale = self.scale();
        let groups = scenario.groups().iter();
        let scaled: Vec<_> =
            groups.filter(|it| scale.is_empty() || scale.contains(&it.name())).collect();
        let Schedule { warmup, budget, .. } = self.schedule;
        let budget_ms = millis(budget as f64);
        // Always from the file's proportions, which rounding at a small size would spoil.
        let unscaled = self.vary(&Variant { population: None, ..variant.clone() })?;
        let mut fitting = FxHashMap::default();
        let trial = |population| {
            let mut trial = Trial { population, ..Trial::default() };
            let scenario = match unscaled.clone().with_entities(population, &scale) {
                Ok(scenario) => scenario,
                Err(error) => return Ok(Trial { limit: Some(error.message().into()), ..trial }),
            };
            let stage = format!("trying {}", count(population));
            let give_up = Some(GiveUp { warmup, budget });
            let run = match timed::run(&scenario, self.options.simd, give_up, (&stage, progress)) {
                Ok(run) => run,
                Err(error) if is_limit(&error) => {
                    return Ok(Trial { limit: Some(error.to_string()), ..trial });
                }
                Err(error) => return Err(error),
            };
            let times = self.schedule.times(std::slice::from_ref(&run)).map(|it| it.tick_ms);
            (trial.p50_ms, trial.p99_ms) = times.map(|times| (times.p50, times.p99)).unzip();
            trial.stopped_early = run.ticks.len() as u64 <= scenario.ticks();
            trial.fits = !trial.stopped_early && trial.p99_ms.is_some_and(|it| it <= budget_ms);
            if trial.fits {
                fitting.insert(population, run);
            }
            Ok(trial)
        };
        let start = scaled.iter().map(|group| group.count()).sum();
        let mut search = Search::run(start, budget_ms, self.runs, trial)?;
        search.scaled = scaled.iter().map(|group| group.name().into()).collect();
        let run = fitting.remove(&search.capacity());
        Ok((search, run))
    }

    fn warn(&self, result: &mut Measurement, run: &TimedRun) {
        let mut warnings = self.warnings.clone();
        if cfg!(debug_assertions) {
            warnings.push("this is a debug build, many times slower than `--release`".into());
        }
        let samples = result.pace.samples_ms.len() as u64;
        if samples < 100 {
            let ticks = counted(samples, "measured tick");
            warnings.push(format!("with {ticks}, p99 is the maximum; try more --ticks"));
        }
        if result.failed_expectations > 0 {
            let failed = counted(result.failed_expectations, "expectation");
            warnings.push(format!("{failed} failed; `layersim run` names them"));
        }
        if let Some(search) = &result.capacity_search {
            let spawned: u64 = result.workload.groups.values().sum();
            if result.peak_entities < spawned {
                warnings.push(format!(
                    "the capacity counts all who spawn: of {}, at most {} lived at once",
                    counted(spawned, "entity"),
                    count(result.peak_entities)
                ));
            }
            if search.capacity() == 0 {
                warnings.push("not even one entity fits; the other figures are for one".into());
            }
            if search.noise > Some(0.1) {
                let advice = "try a quieter machine, more --ticks or more --runs";
                warnings.push(format!("the searches differ by more than 10%; {advice}"));
            }
            if !run.is_peak_its_own {
                warnings.push("on this system, peak memory is that of the largest trial".into());
            }
        }
        result.warnings.extend(warnings);
    }

    fn judge(&self, result: &mut Measurement) {
        let now = SavedResult::of(result);
        result.thresholds = self.thresholds.iter().map(|it| it.judge(&now.metrics)).collect();
        result.baseline = self.options.baseline.as_ref().map(|baseline| baseline.compare(&now));
        let mut changes = result.baseline.iter().flat_map(|it| &it.changes);
        result.passed =
            result.thresholds.iter().all(|it| it.passed) && changes.all(|it| !it.regressed);
    }
}

/// Whether a smaller population might run.
fn is_limit(error: &SimError) -> bool {
    use SimError::{NoRoom, TooManyEntities, TooManyPairs};
    matches!(error, NoRoom { .. } | TooManyEntities { .. } | TooManyPairs { .. })
}

fn schedule(
    scenario: &Scenario,
    options: &Options,
    warnings: &mut Vec<String>,
) -> anyhow::Result<Schedule> {
    let (last, table) = (scenario.ticks(), scenario.bench());
    let usual = (last / 10 + 1).min(MOST_DEFAULT_WARMUP).min(last);
    let warmup = match (options.warmup, table.warmup) {
        (Some(ticks), _) if ticks > last => {
            bail!("--warmup {ticks} leaves no tick to measure: the run ends on tick {last}")
        }
        (None, Some(ticks)) if ticks > last => {
            warnings.push(format!(
                "the scenario's warm-up of {ticks} ticks leaves none to measure, so it is {usual}"
            ));
            usual
        }
        (given, written) => given.or(written).unwrap_or(usual),
    };
    let written = table
        .budget
        .as_ref()
        .map(|it| parse_budget(&it.text).map_err(|cause| it.place.error(cause)));
    let period = (1e9 / scenario.tick_rate()).round() as u64;
    Ok(Schedule {
        warmup,
        budget: options.budget.or(written.transpose()?).unwrap_or(period),
        period,
    })
}
