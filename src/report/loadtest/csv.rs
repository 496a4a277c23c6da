//! A result as CSV: every metric, or every tick.

use crate::loadtest::{Measurement, Metrics};
use crate::report::csv::{csv_text, write_csv};

/// A row for each metric that has a value.
pub(crate) fn metrics_csv(result: &Measurement) -> csv::Result<Vec<u8>> {
    let texts = [
        ("workload.name", result.workload.name.clone()),
        ("workload.seed", result.workload.seed.to_string()),
        ("machine.cpu", result.machine.cpu.clone()),
        ("machine.threads", result.machine.threads.to_string()),
        ("machine.simd", result.machine.simd.clone()),
        ("passed", result.passed.to_string()),
    ];
    let texts = texts.into_iter().chain(result.hash.clone().map(|hash| ("hash", hash)));
    let texts = texts.map(|(name, text)| vec![name.into(), csv_text(&text).into(), String::new()]);
    let metrics = Metrics::of(result);
    let numbers = metrics.numbers().map(|(metric, number)| {
        vec![metric.name(), number.to_string(), metric.unit().symbol().into()]
    });
    let header = ["metric", "value", "unit"].map(String::from).to_vec();
    write_csv([header].into_iter().chain(texts).chain(numbers))
}

/// A row for each tick, the warm-up included.
pub(crate) fn series_csv(result: &Measurement) -> csv::Result<Vec<u8>> {
    let series = &result.series;
    let phases = series.phase_ms.iter().map(|(name, times)| (format!("{name}_ms"), times));
    let times: Vec<_> = [("tick_ms".into(), &series.tick_ms)].into_iter().chain(phases).collect();
    let counts = [
        ("entities", &series.entities),
        ("pairs", &series.pairs),
        ("enters", &series.enters),
        ("leaves", &series.leaves),
        ("bytes", &series.bytes),
        ("radius_only_bytes", &series.radius_only_bytes),
        ("send_to_all_bytes", &series.send_to_all_bytes),
    ];
    let names = times.iter().map(|it| &*it.0).chain(counts.iter().map(|it| it.0));
    let header = ["tick", "measured"].into_iter().chain(names).map(String::from).collect();
    let rows = (0..series.tick_ms.len()).map(|tick| {
        let is_measured = tick as u64 >= result.workload.warmup;
        let times = times.iter().map(|it| it.1[tick].to_string());
        let counts = counts.iter().map(|it| it.1.get(tick).map_or(String::new(), u64::to_string));
        [tick.to_string(), is_measured.to_string()].into_iter().chain(times).chain(counts).collect()
    });
    write_csv([header].into_iter().chain(rows))
}
