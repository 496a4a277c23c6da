//! One load test from start to end: its runs, its search, its counts and its checks.

use std::collections::BTreeMap;

use anyhow::{Context, bail};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::capacity::{Search, Trial};
use super::machine::Machine;
use super::metrics::Metric;
use super::pace::Schedule;
use super::report::{Named, Report, Workload};
use super::threshold::Threshold;
use super::timed::{self, GiveUp, Run};
use super::traffic::{self, Sizes};
use super::units::{count, counted, millis, parse_budget};
use super::variant::{self, Variant};
use super::{Baseline, Progress};
use crate::Simd;
use crate::import::InputError;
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

/// A scenario and options that have been checked against each other.
pub(crate) struct Test {
    pub(super) scenario: Scenario,
    options: Options,
    pub(super) name: String,
    fingerprint: String,
    schedule: Schedule,
    runs: usize,
    sizes: Sizes,
    thresholds: Vec<Threshold>,
    warnings: Vec<String>,
}

impl Test {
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

        let metrics = Metric::all(names());
        let written = (scenario.bench().thresholds.iter())
            .filter(|_| !options.skip_written_thresholds)
            .map(|it| Threshold::parse(&it.text, &metrics, |cause| it.place.error(cause)));
        let flag = |cause| InputError::new(format!("--threshold: {cause}"));
        let given = options.thresholds.iter().map(|text| Threshold::parse(text, &metrics, flag));
        let mut warnings = Vec::new();
        let test = Self {
            thresholds: written.chain(given).collect::<Result<_, _>>()?,
            schedule: schedule(&scenario, &options, &mut warnings)?,
            sizes: Sizes::new(scenario.traffic(), &options.sizes)?,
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

    /// All that decides what is measured, but for the machine and the variant.
    pub(super) fn identity(&self) -> BTreeMap<String, Value> {
        let thresholds: Vec<_> = self.thresholds.iter().map(|it| &it.text).collect();
        let fields = [
            ("scenario_or_map", json!(self.fingerprint)),
            ("last_tick", json!(self.scenario.ticks())),
            ("warmup", json!(self.schedule.warmup)),
            ("budget", json!(self.schedule.budget)),
            ("runs", json!(self.runs)),
            ("message_sizes", json!(self.sizes)),
            ("scaled_groups", json!(self.options.scale)),
            ("capacity", json!(self.options.capacity)),
            ("traffic", json!(!self.options.skip_traffic)),
            ("thresholds", json!(thresholds)),
        ];
        fields.into_iter().map(|(key, value)| (key.into(), value)).collect()
    }

    pub(crate) fn run(&self, variant: &Variant, progress: Progress<'_>) -> anyhow::Result<Report> {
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

        let mut report = Report::of_runs(&runs, self.schedule).context("no tick was measured")?;
        let groups = scenario.groups().iter().map(|group| (group.name().into(), group.count()));
        report.workload = Workload {
            name: self.name.clone(),
            fingerprint: self.fingerprint.clone(),
            seed: scenario.seed(),
            ticks: scenario.ticks(),
            warmup: self.schedule.warmup,
            tick_rate: scenario.tick_rate(),
            runs: runs.len(),
            groups: Named(groups.collect()),
            settings: variant.settings.iter().map(ToString::to_string).collect(),
        };
        report.machine = Machine::this_one(self.options.simd);
        report.capacity = search.as_ref().map(Search::capacity);
        report.capacity_search = search;
        if !self.options.skip_traffic {
            traffic::count(&scenario, self.sizes, &mut report, progress)?;
        }
        self.warn(&mut report, &runs[0]);
        self.judge(&mut report);
        Ok(report)
    }

    /// The search, and the run that showed its answer to fit.
    fn search(
        &self,
        variant: &Variant,
        scenario: &Scenario,
        progress: Progress<'_>,
    ) -> anyhow::Result<(Search, Option<Run>)> {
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

    fn warn(&self, report: &mut Report, run: &Run) {
        let mut warnings = self.warnings.clone();
        if cfg!(debug_assertions) {
            warnings.push("this is a debug build, many times slower than `--release`".into());
        }
        let samples = report.pace.samples_ms.len() as u64;
        if samples < 100 {
            let ticks = counted(samples, "measured tick");
            warnings.push(format!("with {ticks}, p99 is the maximum; try more --ticks"));
        }
        if report.failed_expectations > 0 {
            let failed = counted(report.failed_expectations, "expectation");
            warnings.push(format!("{failed} failed; `layersim run` names them"));
        }
        if let Some(search) = &report.capacity_search {
            let spawned: u64 = report.workload.groups.0.iter().map(|(_, count)| count).sum();
            if report.peak_entities < spawned {
                warnings.push(format!(
                    "the capacity counts all who spawn: of {}, at most {} lived at once",
                    counted(spawned, "entity"),
                    count(report.peak_entities)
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
        report.warnings.extend(warnings);
    }

    fn judge(&self, report: &mut Report) {
        let json = report.to_json();
        report.thresholds = self.thresholds.iter().map(|it| it.judge(&json)).collect();
        report.baseline = self.options.baseline.as_ref().map(|baseline| baseline.compare(&json));
        report.passed = report.failures().count() == 0;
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
