//! Conditions on a result, such as `tick_ms.p99 < 50ms`.

use std::cmp::Ordering;

use serde::Serialize;

use super::metrics::{Metric, Metrics};
use super::units::Unit;
use crate::input::InputError;

/// Each operator with the orderings that meet it. Longer ones come before their ends.
const OPERATORS: [(&str, &[Ordering]); 6] = [
    ("<=", &[Ordering::Less, Ordering::Equal]),
    (">=", &[Ordering::Greater, Ordering::Equal]),
    ("==", &[Ordering::Equal]),
    ("!=", &[Ordering::Less, Ordering::Greater]),
    ("<", &[Ordering::Less]),
    (">", &[Ordering::Greater]),
];

#[derive(Clone, Debug)]
pub(super) struct Threshold {
    pub text: String,
    pub metric: Metric,
    allowed: &'static [Ordering],
    limit: f64,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct ThresholdCheck {
    pub threshold: String,
    pub metric: String,
    pub limit: f64,
    /// `None` if there are no samples, which fails.
    pub value: Option<f64>,
    pub passed: bool,
    #[serde(skip)]
    pub unit: Unit,
    /// How much of its room the value takes: 1 is at the limit.
    #[serde(skip)]
    pub load: Option<f64>,
    /// Whether it comes from the run that counts traffic, and so is the same on every run.
    #[serde(skip)]
    pub is_counted: bool,
}

impl Threshold {
    /// `error` gives a cause its place.
    pub(super) fn parse(
        text: &str,
        metrics: &Metrics,
        error: impl Fn(String) -> InputError,
    ) -> Result<Self, InputError> {
        // The last operator, since a group's name may hold one.
        let end = text.rfind(['<', '>', '=']).map_or(0, |at| at + 1);
        let (condition, limit) = text.split_at(end);
        let split = |&(sign, allowed)| Some((condition.strip_suffix(sign)?, allowed));
        let Some((name, allowed)) = OPERATORS.iter().find_map(split) else {
            return Err(error(format!("`{text}` is not a threshold")).with_help(
                "write a metric, one of < <= > >= == !=, and a value: tick_ms.p99 < 50ms",
            ));
        };
        let metric = metrics.choose(name, &error)?;
        let limit = metric.unit().parse(limit).map_err(error)?;
        Ok(Self { text: text.trim().into(), metric, allowed, limit })
    }

    pub(super) fn judge(&self, metrics: &Metrics) -> ThresholdCheck {
        let value = metrics.value(&self.metric);
        let ordering = value.and_then(|value| value.partial_cmp(&self.limit));
        let load = value.and_then(|value| match self.allowed {
            [Ordering::Less] | [Ordering::Less, Ordering::Equal] => Some(value / self.limit),
            [Ordering::Greater, ..] => Some(self.limit / value),
            _ => None,
        });
        ThresholdCheck {
            load: load.filter(|&load| load >= 0.0),
            is_counted: self.metric.is_counted(),
            threshold: self.text.clone(),
            metric: self.metric.name(),
            limit: self.limit,
            value,
            passed: ordering.is_some_and(|ordering| self.allowed.contains(&ordering)),
            unit: self.metric.unit(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::measurement::Measurement;
    use super::*;

    fn parse(text: &str) -> Result<Threshold, InputError> {
        Threshold::parse(
            text,
            &Measurement::possible_metrics(["a<b.c_ms"].into_iter()),
            InputError::new,
        )
    }

    /// On ticks of 1 to 100 ms, with a budget of 50.
    fn judge(text: &str) -> (Option<f64>, bool) {
        let result = Measurement::of_millis(&[&(1..=100).collect::<Vec<_>>()]);
        let verdict = parse(text).unwrap().judge(&Metrics::of(&result));
        (verdict.value, verdict.passed)
    }

    #[test]
    fn each_operator_is_exact_at_its_limit() {
        for (sign, expected) in [
            ("<", [false, false, true]),
            ("<=", [false, true, true]),
            (">", [true, false, false]),
            (">=", [true, true, false]),
            ("==", [false, true, false]),
            ("!=", [true, false, true]),
        ] {
            let verdicts = [98, 99, 100].map(|limit| judge(&format!("tick_ms.p99{sign}{limit}")));
            assert_eq!(verdicts, expected.map(|passed| (Some(99.0), passed)), "{sign}");
        }
    }

    #[test]
    fn limits_take_the_units_of_their_metric() {
        assert_eq!(judge("tick_ms.p(95) < 0.1s"), (Some(95.0), true));
        assert_eq!(judge("phase_ms.visibility.max < 900us"), (Some(100.0), false));
        assert_eq!(judge("over_budget.share <= 50%"), (Some(0.5), true));
        assert_eq!(judge("behind.max_ms < 1s"), (Some(1275.0), false));
        assert!(parse("traffic.groups.a<b.c_ms.client_bytes_per_s.p99 < 5kB/s").is_ok());
    }

    #[test]
    fn no_samples_fail_whatever_the_operator() {
        for metric in ["capacity", "traffic.client_bytes_per_s.p99", "set_size.max"] {
            for (sign, _) in OPERATORS {
                assert_eq!(judge(&format!("{metric} {sign} 5")), (None, false));
            }
        }
    }

    #[test]
    fn mistakes_are_named() {
        for (text, advice) in [
            ("tick_ms.p99", "is not a threshold"),
            ("tick_ms.p99 = 5", "is not a threshold"),
            ("tik_ms.p99 < 5", "did you mean `tick_ms.p99`"),
            ("tick_ms < 5", "such as `tick_ms.mean`"),
            ("tick_ms.p99 < 5kB", "is not a time"),
            ("1 < tick_ms.p99 < 5", "is not a metric"),
        ] {
            let message = parse(text).unwrap_err().to_string();
            assert!(message.contains(advice), "{message}");
        }
    }
}
