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

type Line<'a> = (&'a str, &'a str, &'a [u64]);

/// Series that may be powers of ten apart. Each value is multiplied by `scale`.
fn magnitudes(report: &Report, lines: &[Line<'_>], scale: f64, unit: Unit) -> Chart {
    let measured =
        lines.iter().flat_map(|line| line.2.iter().skip(report.workload.warmup as usize));
    let axis = Axis::logarithmic(measured.map(|&value| value as f64 * scale), unit);
    let mut chart = over_the_run(report, axis);
    for (class, label, values) in lines.iter().filter(|line| !line.2.is_empty()) {
        let values: Vec<f64> = values.iter().map(|&value| value as f64 * scale).collect();
        chart.series(class, label, &values);
    }
    chart
}

pub(super) fn sets(report: &Report) -> String {
    let series = &report.series;
    let lines: [Line<'_>; 4] = [
        ("grey", "entities", &series.entities),
        ("amber", "leaves", &series.leaves),
        ("green", "enters", &series.enters),
        ("blue", "pairs", &series.pairs),
    ];
    magnitudes(report, &lines, 1.0, Count).finish("On each tick (log scale)", "tick")
}

pub(super) fn traffic(report: &Report) -> String {
    let series = &report.series;
    let lines: [Line<'_>; 3] = [
        ("grey", "send to all", &series.send_to_all_bytes),
        ("amber", "radius only", &series.radius_only_bytes),
        ("blue", "line of sight", &series.bytes),
    ];
    let chart = magnitudes(report, &lines, report.workload.tick_rate, BytesPerSecond);
    chart.finish("From the server (log scale)", "tick")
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
