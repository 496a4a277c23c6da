//! Exact percentiles.

use rustc_hash::FxHashMap;
use serde::Serialize;

/// A distribution. Each percentile is one of the samples, by nearest rank.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub(crate) struct Spread {
    pub mean: f64,
    pub p50: f64,
    pub p95: f64,
    pub p99: f64,
    pub max: f64,
}

/// How often each value came up.
#[derive(Clone, Debug, Default)]
pub(super) struct Samples(FxHashMap<u64, u64>);

impl Samples {
    pub(super) fn add(&mut self, value: u64) {
        self.add_times(value, 1);
    }

    pub(super) fn add_times(&mut self, value: u64, times: u64) {
        if times > 0 {
            *self.0.entry(value).or_default() += times;
        }
    }

    pub(super) fn merge(&mut self, other: &Self) {
        other.0.iter().for_each(|(&value, &times)| self.add_times(value, times));
    }

    /// The distribution, with each figure put through `scale`. `None` if there is no sample.
    pub(super) fn spread(&self, scale: impl Fn(f64) -> f64) -> Option<Spread> {
        let mut values: Vec<(u64, u64)> = self.0.iter().map(|(&value, &n)| (value, n)).collect();
        values.sort_unstable();
        let count: u64 = values.iter().map(|&(_, times)| times).sum();
        let sum: u128 = values.iter().map(|&(value, n)| u128::from(value) * u128::from(n)).sum();
        let percentile = |percent| {
            let (wanted, mut passed) = (rank(percent, count), 0);
            let found = values.iter().find(|&&(_, times)| {
                passed += times;
                passed >= wanted
            });
            found.map(|&(value, _)| scale(value as f64))
        };
        Some(Spread {
            p50: percentile(50)?,
            p95: percentile(95)?,
            p99: percentile(99)?,
            max: percentile(100)?,
            mean: scale(sum as f64 / count as f64),
        })
    }
}

impl FromIterator<u64> for Samples {
    fn from_iter<I: IntoIterator<Item = u64>>(values: I) -> Self {
        let mut samples = Self::default();
        values.into_iter().for_each(|value| samples.add(value));
        samples
    }
}

/// Which of `count` sorted samples is the percentile, counted from 1.
pub(super) fn rank(percent: u8, count: u64) -> u64 {
    (u128::from(percent) * u128::from(count)).div_ceil(100) as u64
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spread(values: impl IntoIterator<Item = u64>) -> Option<[f64; 5]> {
        let spread = Samples::from_iter(values).spread(|value| value)?;
        Some([spread.mean, spread.p50, spread.p95, spread.p99, spread.max])
    }

    #[test]
    fn percentiles_are_samples_by_nearest_rank() {
        assert_eq!(spread((1..=200).rev()), Some([100.5, 100.0, 190.0, 198.0, 200.0]));
        assert_eq!(spread(1..=101), Some([51.0, 51.0, 96.0, 100.0, 101.0]));
        assert_eq!(spread([1, 9]), Some([5.0, 1.0, 9.0, 9.0, 9.0]));
        assert_eq!(spread([7]), Some([7.0; 5]));
        assert_eq!(spread([]), None);
    }

    #[test]
    fn repeated_values_keep_their_weight() {
        let values = std::iter::repeat_n(2, 99).chain([1002]);
        assert_eq!(spread(values), Some([12.0, 2.0, 2.0, 2.0, 1002.0]));
    }
}
