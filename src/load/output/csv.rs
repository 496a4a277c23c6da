//! A report as CSV: every metric, or every tick.

use crate::load::Report;
use crate::load::metrics::Metric;
use crate::report::csv_text;

pub(in crate::load) fn write_csv(
    rows: impl IntoIterator<Item = Vec<String>>,
) -> csv::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut writer = csv::Writer::from_writer(&mut bytes);
    rows.into_iter().try_for_each(|row| writer.write_record(row))?;
    writer.flush()?;
    drop(writer);
    Ok(bytes)
}

impl Report {
    /// A row for each metric that has a value.
    pub(crate) fn to_csv(&self) -> csv::Result<Vec<u8>> {
        let json = self.to_json();
        let texts = [
            ("workload.name", self.workload.name.clone()),
            ("workload.seed", self.workload.seed.to_string()),
            ("machine.cpu", self.machine.cpu.clone()),
            ("machine.threads", self.machine.threads.to_string()),
            ("machine.simd", self.machine.simd.clone()),
            ("passed", self.passed.to_string()),
        ];
        let texts = texts.into_iter().chain(self.hash.clone().map(|hash| ("hash", hash)));
        let texts =
            texts.map(|(name, text)| vec![name.into(), csv_text(&text).into(), String::new()]);
        let metrics = Metric::all(self.workload.groups.0.iter().map(|(name, _)| &**name));
        let numbers = metrics.iter().filter_map(|metric| {
            Some(vec![
                metric.name(),
                metric.number(&json)?.to_string(),
                metric.unit().symbol().into(),
            ])
        });
        let header = ["metric", "value", "unit"].map(String::from).to_vec();
        write_csv([header].into_iter().chain(texts).chain(numbers))
    }

    /// A row for each tick, the warm-up included.
    pub(crate) fn series_to_csv(&self) -> csv::Result<Vec<u8>> {
        let series = &self.series;
        let phases = series.phase_ms.0.iter().map(|(name, times)| (format!("{name}_ms"), times));
        let times: Vec<_> =
            [("tick_ms".into(), &series.tick_ms)].into_iter().chain(phases).collect();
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
            let is_measured = tick as u64 >= self.workload.warmup;
            let times = times.iter().map(|it| it.1[tick].to_string());
            let counts =
                counts.iter().map(|it| it.1.get(tick).map_or(String::new(), u64::to_string));
            [tick.to_string(), is_measured.to_string()]
                .into_iter()
                .chain(times)
                .chain(counts)
                .collect()
        });
        write_csv([header].into_iter().chain(rows))
    }
}
