//! One load test from start to end: its runs, its search, its counts and its checks.

use anyhow::{bail, ensure};
use serde::{Deserialize, Serialize};

use super::baseline::Baseline;
use super::capacity::Search;
use super::machine::{self, Machine};
use super::measurement::{Measurement, Workload};
use super::pace::Schedule;
use super::saved::SavedResult;
use super::subject::{Subject, Variant};
use super::threshold::Threshold;
use super::timed::{self, OnTick, TimedRun};
use super::traffic::{self, ByteBudget, MessageSizes, Model};
use super::trials::Trials;
use super::units::{count, counted, millis, parse_budget};
use crate::Simd;
use crate::input::InputError;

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
    /// Thresholds that bound the capacity too.
    pub required: Vec<String>,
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
    pub required: Vec<String>,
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

/// A subject and options that have been checked against each other.
pub(crate) struct LoadTest {
    subject: Subject,
    options: Options,
    pub(super) name: String,
    fingerprint: String,
    schedule: Schedule,
    runs: usize,
    thresholds: Vec<Threshold>,
    required: Vec<Threshold>,
    warnings: Vec<String>,
}

impl LoadTest {
    /// `name` serves if the scenario has none.
    pub(crate) fn new(
        mut subject: Subject,
        name: &str,
        mut options: Options,
    ) -> anyhow::Result<Self> {
        traffic::change_sizes(&mut subject.traffic, &options.sizes)?;
        let scenario = &subject.scenario;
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
        let flag = |cause| InputError::new(format!("--require: {cause}"));
        let required = options.required.iter().map(|text| Threshold::parse(text, &metrics, flag));
        let mut warnings = subject.warnings().to_vec();
        let test = Self {
            thresholds: written.chain(given).collect::<Result<_, _>>()?,
            required: required.collect::<Result<_, _>>()?,
            schedule: schedule(&subject, &options, &mut warnings)?,
            name: scenario.name().unwrap_or(name).into(),
            fingerprint: subject.fingerprint(),
            subject,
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

    pub(crate) fn subject(&self) -> &Subject {
        &self.subject
    }

    fn scale(&self) -> Vec<&str> {
        self.options.scale.iter().map(String::as_str).collect()
    }

    pub(super) fn vary(&self, variant: &Variant) -> anyhow::Result<Subject> {
        self.subject.clone().varied(variant, &self.scale())
    }

    /// Refuses what could not be counted or required, before anything has taken its time.
    pub(super) fn check(&self, subject: &Subject) -> anyhow::Result<()> {
        ByteBudget::new(subject, &Model::new(subject)?)?;
        let Options { capacity, skip_traffic, .. } = self.options;
        for Threshold { text, metric, .. } in &self.required {
            ensure!(
                !(metric.is_counted() && skip_traffic),
                "--require '{text}' needs the run that --no-traffic leaves out"
            );
            ensure!(
                !metric.has_key(&["staleness_ms", "enter_delay_ms"]) || subject.traffic.can_lag(),
                "--require '{text}': nothing waits without `bytes_per_tick` or `send_rate`\n\
                 help: write one under [traffic], or add --set traffic.bytes_per_tick=1200"
            );
            ensure!(
                !metric.has_key(&["capacity", "capacity_search"]),
                "--require '{text}': the capacity cannot bound itself; give this to --threshold"
            );
            ensure!(
                !(capacity && metric.has_key(&["peak_memory_bytes"]))
                    || machine::forget_peak_memory(),
                "--require '{text}': this system cannot tell one trial's memory from another's"
            );
        }
        Ok(())
    }

    pub(super) fn identity(&self) -> Identity {
        Identity {
            budget: self.schedule.budget,
            capacity: self.options.capacity,
            last_tick: self.subject.ticks(),
            message_sizes: (&self.subject.traffic).into(),
            required: self.required.iter().map(|it| it.text.clone()).collect(),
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
        let mut subject = self.vary(variant)?;
        self.check(&subject)?;
        let (mut runs, mut search) = (Vec::new(), None);
        if self.options.capacity {
            let (found, run) = self.search(variant, &subject, progress)?;
            let population = Some(found.capacity().max(1));
            subject = self.vary(&Variant { population, ..variant.clone() })?;
            (runs, search) = (Vec::from_iter(run), Some(found));
        }
        let wanted = if self.options.capacity { 1 } else { self.runs };
        while runs.len() < wanted {
            let stage = format!("timing run {} of {wanted}", runs.len() + 1);
            runs.push(timed::run(&subject, self.options.simd, None, (&stage, progress))?);
        }

        let (mut result, scenario) =
            (Measurement::of_runs(&runs, self.schedule)?, &subject.scenario);
        result.workload = Workload {
            name: self.name.clone(),
            fingerprint: self.fingerprint.clone(),
            seed: scenario.seed(),
            ticks: subject.ticks(),
            warmup: self.schedule.warmup,
            tick_rate: scenario.tick_rate(),
            runs: runs.len(),
            groups: subject.groups(),
            scaled_tracks: scenario.scaled_tracks(),
            first_recorded_tick: subject.first_recorded_tick(),
            settings: variant.settings.iter().map(ToString::to_string).collect(),
        };
        result.machine = Machine::this_one(self.options.simd);
        result.capacity = search.as_ref().map(Search::capacity);
        result.capacity_search = search;
        if !self.options.skip_traffic {
            let stage = ("counting traffic", progress);
            let counted = traffic::count(&subject, self.schedule.warmup, true, stage)?;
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
        subject: &Subject,
        progress: OnTick<'_>,
    ) -> anyhow::Result<(Search, Option<TimedRun>)> {
        let (scale, mut scaled) = (self.scale(), subject.groups());
        scaled.retain(|name, _| scale.is_empty() || scale.contains(&&**name));
        let mut trials = Trials {
            unscaled: self.vary(&Variant { population: None, ..variant.clone() })?,
            scale: &scale,
            schedule: self.schedule,
            simd: self.options.simd,
            required: &self.required,
            fitting: Default::default(),
            counted: Default::default(),
        };
        let (start, budget_ms) = (scaled.values().sum(), millis(self.schedule.budget as f64));
        let mut search = Search::run(start, budget_ms, self.runs, |it| trials.run(it, progress))?;
        search.scaled = scaled.into_keys().collect();
        search.required = self.required.iter().map(|it| it.text.clone()).collect();
        let run = trials.fitting.remove(&search.capacity());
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
        let thresholds = self.thresholds.iter().chain(&self.required);
        result.thresholds = thresholds.map(|it| it.judge(&now.metrics)).collect();
        result.baseline = self.options.baseline.as_ref().map(|baseline| baseline.compare(&now));
        let mut changes = result.baseline.iter().flat_map(|it| &it.changes);
        result.passed =
            result.thresholds.iter().all(|it| it.passed) && changes.all(|it| !it.regressed);
    }
}

fn schedule(
    subject: &Subject,
    options: &Options,
    warnings: &mut Vec<String>,
) -> anyhow::Result<Schedule> {
    let (last, table) = (subject.ticks(), subject.scenario.bench());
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
    let period = (1e9 / subject.scenario.tick_rate()).round() as u64;
    Ok(Schedule {
        warmup,
        budget: options.budget.or(written.transpose()?).unwrap_or(period),
        period,
    })
}
