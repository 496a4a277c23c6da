//! The plots of a result.

use super::chart::{Axis, Chart};
use crate::loadtest::units::Unit::{self, BytesPerSecond, Count, Milliseconds};
use crate::loadtest::units::{count, counted};
use crate::loadtest::{Measurement, Search};

const HEADROOM: f64 = 1.08;
const BINS: usize = 80;

/// A plot along the ticks, with the warm-up shaded.
fn over_the_run(result: &Measurement, y: Axis) -> Chart {
    let mut chart = Chart::new(Axis::up_to(result.workload.ticks as f64, Count), y);
    if result.workload.warmup > 0 {
        chart.bar("warm-up", (0.0, result.workload.warmup as f64), f64::MAX, "warm-up");
        chart.key("warm-up", "warm-up");
    }
    chart
}

/// It ends at the worst measured tick, or at the budget if that would not flatten the rest.
fn longest_time(result: &Measurement) -> f64 {
    let (worst, budget) = (result.pace.tick_ms.max, result.pace.budget_ms);
    HEADROOM * if budget < 3.0 * worst { worst.max(budget) } else { worst }
}

fn budget_label(result: &Measurement) -> String {
    format!("budget {}", Milliseconds.show(result.pace.budget_ms))
}

pub(super) fn tick_times(result: &Measurement) -> String {
    let mut chart = over_the_run(result, Axis::up_to(longest_time(result), Milliseconds));
    for (phase, times) in &result.series.phase_ms {
        match &**phase {
            "visibility" => chart.series("green", phase, times),
            "behaviors" => chart.series("amber", phase, times),
            _ => {}
        }
    }
    chart.series("blue", "whole tick", &result.series.tick_ms);
    chart.level("red", result.pace.budget_ms, &budget_label(result));
    let worst = &result.pace.worst_tick;
    let label = format!("worst: {} on tick {}", Milliseconds.show(worst.ms), worst.tick);
    chart.dot("red", (worst.tick as f64, worst.ms), &label);
    chart.key("red dot", &label);
    chart.finish("Over the run", "tick")
}

pub(super) fn distribution(result: &Measurement) -> String {
    let (pace, longest) = (&result.pace, longest_time(result));
    let (width, mut bins) = (longest / BINS as f64, [0u64; BINS]);
    pace.samples_ms.iter().for_each(|time| bins[((time / width) as usize).min(BINS - 1)] += 1);
    let fullest = bins.into_iter().max().unwrap_or(0) as f64;
    let mut chart =
        Chart::new(Axis::up_to(longest, Milliseconds), Axis::up_to(HEADROOM * fullest, Count));
    for (index, ticks) in bins.into_iter().enumerate().filter(|&(_, ticks)| ticks > 0) {
        let [from, to] = [index, index + 1].map(|edge| edge as f64 * width);
        let [start, end] = [from, to].map(|time| Milliseconds.show(time));
        let tip = format!("{} from {start} to {end}", counted(ticks, "tick"));
        chart.bar("blue", (from, to), ticks as f64, &tip);
    }
    for (class, name, time) in
        [("green", "p50", pace.tick_ms.p50), ("amber", "p99", pace.tick_ms.p99)]
    {
        chart.upright(class, time, &format!("{name} {}", Milliseconds.show(time)));
    }
    chart.upright("red", pace.budget_ms, &budget_label(result));
    chart.finish("Ticks by their time", "tick time")
}

/// A colour, a label and a value for each tick.
type Line = (&'static str, &'static str, Vec<f64>);

/// Series that may be powers of ten apart.
fn magnitudes(result: &Measurement, lines: &[Line], unit: Unit) -> Chart {
    let measured =
        lines.iter().flat_map(|line| line.2.iter().skip(result.workload.warmup as usize));
    let mut chart = over_the_run(result, Axis::logarithmic(measured.copied(), unit));
    for (class, label, values) in lines.iter().filter(|line| !line.2.is_empty()) {
        chart.series(class, label, values);
    }
    chart
}

pub(super) fn sets(result: &Measurement) -> String {
    let series = &result.series;
    let values = |counts: &[u64]| counts.iter().map(|&count| count as f64).collect();
    let lines = [
        ("grey", "entities", values(&series.entities)),
        ("amber", "leaves", values(&series.leaves)),
        ("green", "enters", values(&series.enters)),
        ("blue", "pairs", values(&series.pairs)),
    ];
    magnitudes(result, &lines, Count).finish("On each tick (log scale)", "tick")
}

pub(super) fn traffic(result: &Measurement) -> String {
    let Measurement { series, workload, .. } = result;
    let rates = |bytes: &[u64]| {
        let (warmup, measured) = bytes.split_at(bytes.len().min(workload.warmup as usize));
        [warmup, measured].map(|part| rates(part, workload.tick_rate)).concat()
    };
    let lines = [
        ("grey", "send to all", rates(&series.send_to_all_bytes)),
        ("amber", "radius only", rates(&series.radius_only_bytes)),
        ("blue", "line of sight", rates(&series.bytes)),
    ];
    magnitudes(result, &lines, BytesPerSecond).finish("From the server (log scale)", "tick")
}

/// The rate over the second around each tick. A single tick, scaled up, would show peaks that no
/// second has.
fn rates(bytes: &[u64], tick_rate: f64) -> Vec<f64> {
    let length = (tick_rate.round() as usize).max(1).min(bytes.len());
    let mut sums = vec![0u128];
    bytes.iter().for_each(|&sent| sums.push(sums[sums.len() - 1] + u128::from(sent)));
    let starts =
        (0..bytes.len()).map(|tick| tick.saturating_sub(length / 2).min(bytes.len() - length));
    starts
        .map(|start| (sums[start + length] - sums[start]) as f64 * tick_rate / length as f64)
        .collect()
}

/// A trial's population and figure, and whether that keeps the limit.
type Point = (u64, f64, bool);

/// A curve for the budget, and one for each other limit.
pub(super) fn capacity(result: &Measurement, search: &Search) -> String {
    let budget = result.pace.budget_ms;
    let times = search.curve.iter().filter_map(|it| Some((it.population, it.p99_ms?)));
    let times = Vec::from_iter(times.map(|(population, p99)| (population, p99, p99 <= budget)));
    let mut chart = against_limit(search, &times, (budget, Milliseconds));
    let medians = search.curve.iter().filter_map(|it| Some((it.population as f64, it.p50_ms?)));
    chart.line("amber", medians);
    chart.key("amber", "p50");
    let mut charts =
        vec![(Search::BY_BUDGET, chart.finish("Tick time by population, p99", "population"))];
    for (index, threshold) in search.required.iter().enumerate() {
        let checks = || search.curve.iter().filter_map(|it| Some((it, it.required.get(index)?)));
        let points =
            checks().filter_map(|(trial, it)| Some((trial.population, it.value?, it.passed)));
        if let Some((_, check)) = checks().next() {
            let chart = against_limit(search, &Vec::from_iter(points), (check.limit, check.unit));
            charts.push((threshold, chart.finish(&check.metric, "population")));
        }
    }
    // The limit that binds comes first.
    charts.sort_by_key(|&(limit, _)| limit != search.limited_by);
    charts.into_iter().map(|(_, chart)| chart).collect()
}

fn against_limit(search: &Search, points: &[Point], (limit, unit): (f64, Unit)) -> Chart {
    let ran = search.curve.iter().filter(|trial| trial.limit.is_none());
    let most = ran.map(|trial| trial.population).max().unwrap_or(1) as f64;
    let highest = points.iter().map(|point| point.1).fold(limit, f64::max);
    let mut chart =
        Chart::new(Axis::up_to(HEADROOM * most, Count), Axis::up_to(HEADROOM * highest, unit));
    chart.line("grey", points.iter().map(|point| (point.0 as f64, point.1)));
    chart.key("green dot", "within");
    chart.key("red dot", "past it");
    chart.level("red", limit, &format!("limit {}", unit.show(limit)));
    let capacity = search.capacity();
    chart.upright("blue", capacity as f64, &format!("capacity {}", count(capacity)));
    if search.high > search.low {
        let label = "range of the answers";
        chart.bar("blue faint", (search.low as f64, search.high as f64), f64::MAX, label);
        chart.key("blue faint", label);
    }
    for &(population, value, is_within) in points {
        let tip = format!("{}: {}", count(population), unit.show(value));
        chart.dot(if is_within { "green" } else { "red" }, (population as f64, value), &tip);
    }
    chart
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rate_is_that_of_a_whole_second() {
        assert_eq!(rates(&[8, 0, 8, 0, 20], 2.0), [8.0, 8.0, 8.0, 8.0, 20.0]);
        assert_eq!(rates(&[3, 1], 20.0), [40.0, 40.0]);
        assert!(rates(&[], 20.0).is_empty());
    }
}
