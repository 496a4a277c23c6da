//! The search for the largest population that keeps the budget and every other limit.
//!
//! A search steps up or down until it has one population that fits and one that does not, and
//! then bisects. One stall can mislead it, so it is repeated: the answer is the median, and the
//! spread of the answers is its noise.

use serde::Serialize;

use super::threshold::ThresholdCheck;
use crate::scenario::MAX_LIVING;

/// A search ends when what fits and what does not are this close.
pub(super) const RESOLUTION: f64 = 0.03;
const SMALLEST_STEP: f64 = 1.05;
/// Keeps a trial from taking many times its budget.
const LARGEST_STEP: f64 = 4.0;
/// A cost grows between linearly, with the entities, and quadratically, with the pairs.
const ASSUMED_POWER: f64 = 1.5;

#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Search {
    /// The groups that grew.
    pub scaled: Vec<String>,
    /// Each `--require`.
    pub required: Vec<String>,
    /// What each search found, in order.
    pub answers: Vec<u64>,
    pub low: u64,
    pub high: u64,
    /// How far the furthest answer is from the median, as a share of it. `None` after one search.
    pub noise: Option<f64>,
    /// "budget", one of `required`, or the limit of the engine that came first.
    pub limited_by: String,
    /// Every trial, by population.
    pub curve: Vec<Trial>,
}

/// One run of the scenario.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Trial {
    /// The total of the scaled groups.
    pub population: u64,
    pub p50_ms: Option<f64>,
    pub p99_ms: Option<f64>,
    pub fits: bool,
    /// It was ended once it could not fit, so its times are those of its first ticks.
    pub stopped_early: bool,
    /// The limit that kept it from running.
    pub limit: Option<String>,
    /// One for each `--require`, unless it did not run.
    pub required: Vec<ThresholdCheck>,
}

impl Trial {
    /// How much it takes of the limit that has the least room: 1 is all.
    pub(crate) fn load(&self, budget_ms: f64) -> Option<f64> {
        let loads = self.required.iter().filter_map(|check| check.load);
        Some(loads.fold(self.p99_ms? / budget_ms, f64::max))
    }

    /// Of the limits that it broke, the one that it passed by the most.
    fn cause(&self, budget_ms: f64) -> String {
        let time =
            self.p99_ms.map(|p99| p99 / budget_ms).filter(|&it| it > 1.0 || self.stopped_early);
        let broken = self.required.iter().filter(|check| !check.passed);
        let broken = broken.map(|check| (check.load.unwrap_or(1.0), &*check.threshold));
        let all = time.map(|load| (load, Search::BY_BUDGET)).into_iter().chain(broken);
        let worst = all.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(Search::BY_BUDGET, |it| it.1);
        self.limit.as_deref().unwrap_or(worst).into()
    }

    fn is_sure_to_fail(&self) -> bool {
        self.required.iter().any(|check| check.is_counted && !check.passed)
    }
}

impl Search {
    pub(crate) const BY_BUDGET: &str = "budget";

    pub(super) fn run<E>(
        start: u64,
        budget_ms: f64,
        searches: usize,
        mut trial: impl FnMut(u64) -> Result<Trial, E>,
    ) -> Result<Self, E> {
        let (mut search, mut ends) = (Self::default(), Vec::new());
        for _ in 0..searches {
            let start = search.answers.last().copied().unwrap_or(start).clamp(1, MAX_LIVING);
            let (answer, limit) = search.once(start, budget_ms, &mut trial)?;
            search.answers.push(answer);
            ends.push((answer, limit));
        }
        ends.sort();
        (search.low, search.high) = (ends[0].0, ends[searches - 1].0);
        let (median, limit) = ends.swap_remove((searches - 1) / 2);
        let furthest = (search.high - median).max(median - search.low);
        search.noise = (searches > 1).then(|| furthest as f64 / median.max(1) as f64);
        search.limited_by = limit;
        // Trials crowd round the answer, which alone would not show how the time grows.
        for population in [median / 2, median / 4] {
            let is_near = |it: &Trial| it.population.abs_diff(population) <= population / 4;
            if population > 0 && !search.curve.iter().any(is_near) {
                search.curve.push(trial(population)?);
            }
        }
        search.curve.sort_by_key(|trial| trial.population);
        Ok(search)
    }

    /// The median of the answers; of two, the lower.
    pub(crate) fn capacity(&self) -> u64 {
        let mut answers = self.answers.clone();
        answers.sort_unstable();
        answers[(answers.len() - 1) / 2]
    }

    /// The largest population that was seen to fit, and what stops a larger one.
    fn once<E>(
        &mut self,
        start: u64,
        budget_ms: f64,
        run: &mut impl FnMut(u64) -> Result<Trial, E>,
    ) -> Result<(u64, String), E> {
        let (mut fits, mut fails) = (0, None);
        let mut limit = format!("the limit of {MAX_LIVING} living entities");
        let (mut population, mut least_step) = (start, SMALLEST_STEP);
        loop {
            let trial = run(population)?;
            if trial.fits {
                fits = population;
            } else {
                fails = Some(population);
                limit = trial.cause(budget_ms);
            }
            let miss = trial.load(budget_ms).map_or(f64::MAX, |load| load.max(1.0 / load));
            let step = miss.powf(1.0 / ASSUMED_POWER).clamp(least_step, LARGEST_STEP);
            least_step = (least_step * least_step).min(LARGEST_STEP);
            self.curve.push(trial);
            let gap = ((fits as f64 * RESOLUTION) as u64).max(1);
            population = match fails {
                None if fits == MAX_LIVING => return Ok((fits, limit)),
                None => {
                    // A step past what an earlier search has ruled out would only add noise.
                    let ruled_out = self.curve.iter().filter(|it| it.is_sure_to_fail());
                    let ruled_out = ruled_out.map(|it| it.population).filter(|&it| it > fits);
                    ruled_out.fold(MAX_LIVING, u64::min).min((fits as f64 * step).ceil() as u64)
                }
                Some(fails) if fails - fits <= gap => return Ok((fits, limit)),
                Some(fails) if fits == 0 => ((fails as f64 / step) as u64).max(1),
                Some(fails) => (fits * fails).isqrt().max(fits + 1),
            };
        }
    }
}

#[cfg(test)]
mod tests {
    use std::convert::Infallible;

    use super::*;

    /// `time` gives a population's p99, or `None` if it meets a limit. The budget is 50.
    fn search(start: u64, searches: usize, mut time: impl FnMut(f64) -> Option<f64>) -> Search {
        let trial = |population| {
            let p99_ms = time(population as f64);
            let (fits, limit) = (p99_ms.is_some_and(|it| it <= 50.0), Some("pairs".into()));
            let limit = limit.filter(|_| p99_ms.is_none());
            Ok::<_, Infallible>(Trial { population, p99_ms, fits, limit, ..Trial::default() })
        };
        Search::run(start, 50.0, searches, trial).unwrap()
    }

    #[test]
    fn it_ends_just_under_the_knee_from_any_start() {
        for start in [0, 1, 9_999, 10_000, 10_001, MAX_LIVING] {
            for power in [0.3, 1.0, 2.0] {
                let found = search(start, 1, |n| Some(50.0 * (n / 1e4).powf(power)));
                assert!((9_700..=10_000).contains(&found.capacity()), "{start} {power}: {found:?}");
                assert!(found.curve.len() <= 18, "{} trials", found.curve.len());
                assert_eq!((found.noise, &*found.limited_by), (None, "budget"));
            }
        }
    }

    #[test]
    fn the_curve_reaches_well_below_a_lucky_start() {
        let found = search(10_000, 1, |n| Some(n / 200.0));
        let populations: Vec<_> = found.curve.iter().map(|trial| trial.population).collect();
        assert_eq!(populations[..3], [2_500, 5_000, 10_000]);
    }

    #[test]
    fn small_answers_are_exact() {
        for most in 0..30 {
            let found = search(100, 3, |n| Some(if n <= f64::from(most) { 49.0 } else { 51.0 }));
            assert_eq!((found.capacity(), found.noise), (most as u64, Some(0.0)));
        }
    }

    #[test]
    fn a_stall_shows_as_noise_and_does_not_move_the_answer() {
        let mut is_first = true;
        let found =
            search(2000, 3, |n| Some(if std::mem::take(&mut is_first) { 80.0 } else { n / 200.0 }));
        assert!((9_700..=10_000).contains(&found.capacity()), "{found:?}");
        assert!(found.low < 2000 && found.noise > Some(0.79), "{found:?}");
    }

    #[test]
    fn a_limit_that_comes_first_is_named() {
        let found = search(10, 3, |n| (n <= 500.0).then_some(1.0));
        assert!((485..=500).contains(&found.capacity()) && found.limited_by == "pairs");
        let found = search(10, 3, |_| Some(1.0));
        assert!(found.capacity() == MAX_LIVING && found.limited_by.contains("living entities"));
    }
}
