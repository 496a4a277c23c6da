//! The plots of a report.

use super::chart::{Axis, Chart};
use crate::load::Report;
use crate::load::capacity::Search;
use crate::load::units::Unit::{self, BytesPerSecond, Count, Milliseconds};
use crate::load::units::{count, counted};

const HEADROOM: f64 = 1.08;
const BINS: usize = 80;

/// A plot along the ticks, with the warm-up shaded.
fn over_the_run(report: &Report, y: Axis) -> Chart {
    let mut chart = Chart::new(Axis::up_to(report.workload.ticks as f64, Count), y);
    if report.workload.warmup > 0 {
        chart.bar("warm-up", (0.0, report.workload.warmup as f64), f64::MAX, "warm-up");
        chart.key("warm-up", "warm-up");
    }
    chart
}

/// It ends at the worst measured tick, or at the budget if that would not flatten the rest.
fn longest_time(report: &Report) -> f64 {
    let (worst, budget) = (report.pace.tick_ms.max, report.pace.budget_ms);
    HEADROOM * if budget < 3.0 * worst { worst.max(budget) } else { worst }
}

fn budget_label(report: &Report) -> String {
    format!("budget {}", Milliseconds.show(report.pace.budget_ms))
}

pub(super) fn tick_times(report: &Report) -> String {
    let mut chart = over_the_run(report, Axis::up_to(longest_time(report), Milliseconds));
    for (phase, times) in &report.series.phase_ms.0 {
        match &**phase {
            "visibility" => chart.series("green", phase, times),
            "behaviors" => chart.series("amber", phase, times),
            _ => {}
        }
    }
    chart.series("blue", "whole tick", &report.series.tick_ms);
    chart.level("red", report.pace.budget_ms, &budget_label(report));
    let worst = &report.pace.worst_tick;
    let label = format!("worst: {} on tick {}", Milliseconds.show(worst.ms), worst.tick);
    chart.dot("red", (worst.tick as f64, worst.ms), &label);
    chart.key("red dot", &label);
    chart.finish("Over the run", "tick")
}

pub(super) fn distribution(report: &Report) -> String {
    let (pace, longest) = (&report.pace, longest_time(report));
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
    chart.upright("red", pace.budget_ms, &budget_label(report));
    chart.finish("Ticks by their time", "tick time")
}

/// A colour, a label and a value for each tick.
type Line = (&'static str, &'static str, Vec<f64>);

/// Series that may be powers of ten apart.
fn magnitudes(report: &Report, lines: &[Line], unit: Unit) -> Chart {
    let measured =
        lines.iter().flat_map(|line| line.2.iter().skip(report.workload.warmup as usize));
    let mut chart = over_the_run(report, Axis::logarithmic(measured.copied(), unit));
    for (class, label, values) in lines.iter().filter(|line| !line.2.is_empty()) {
        chart.series(class, label, values);
    }
    chart
}

pub(super) fn sets(report: &Report) -> String {
    let series = &report.series;
    let values = |counts: &[u64]| counts.iter().map(|&count| count as f64).collect();
    let lines = [
        ("grey", "entities", values(&series.entities)),
        ("amber", "leaves", values(&series.leaves)),
        ("green", "enters", values(&series.enters)),
        ("blue", "pairs", values(&series.pairs)),
    ];
    magnitudes(report, &lines, Count).finish("On each tick (log scale)", "tick")
}

pub(super) fn traffic(report: &Report) -> String {
    let Report { series, workload, .. } = report;
    let rates = |bytes: &[u64]| {
        let (warmup, measured) = bytes.split_at(bytes.len().min(workload.warmup as usize));
        [warmup, measured].map(|part| rates(part, workload.tick_rate)).concat()
    };
    let lines = [
        ("grey", "send to all", rates(&series.send_to_all_bytes)),
        ("amber", "radius only", rates(&series.radius_only_bytes)),
        ("blue", "line of sight", rates(&series.bytes)),
    ];
    magnitudes(report, &lines, BytesPerSecond).finish("From the server (log scale)", "tick")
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

pub(super) fn capacity(report: &Report, search: &Search) -> String {
    let budget = report.pace.budget_ms;
    let timed = || search.curve.iter().filter_map(|it| Some((it, it.p50_ms?, it.p99_ms?)));
    let most = timed().map(|it| it.0.population).max().unwrap_or(1) as f64;
    let longest = timed().map(|it| it.2).fold(budget, f64::max);
    let mut chart = Chart::new(
        Axis::up_to(HEADROOM * most, Count),
        Axis::up_to(HEADROOM * longest, Milliseconds),
    );
    chart.line("grey", timed().map(|(trial, p50, _)| (trial.population as f64, p50)));
    chart.key("grey", "p50");
    chart.key("green dot", "p99 fits");
    chart.key("red dot", "p99 does not");
    chart.level("red", budget, &budget_label(report));
    chart.upright(
        "blue",
        search.capacity() as f64,
        &format!("capacity {}", count(search.capacity())),
    );
    if search.high > search.low {
        let label = "range of the answers";
        chart.bar("blue faint", (search.low as f64, search.high as f64), f64::MAX, label);
        chart.key("blue faint", label);
    }
    for (trial, _, p99) in timed() {
        let tip = format!("{}: p99 {}", count(trial.population), Milliseconds.show(p99));
        chart.dot(if trial.fits { "green" } else { "red" }, (trial.population as f64, p99), &tip);
    }
    chart.finish("Tick time by population", "population")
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
