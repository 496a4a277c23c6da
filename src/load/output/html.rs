//! A report as one page, with no script and nothing to fetch.

use super::sections::{self, Section, Topic};
use super::{Table, charts, heat_map};
use crate::load::Report;
use crate::load::units::Unit::{Bytes, BytesPerSecond, Milliseconds, Share};
use crate::load::units::count;

const STYLE: &str = include_str!("report.css");
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";

impl Report {
    pub(crate) fn to_html(&self) -> anyhow::Result<String> {
        let name = escape(&self.workload.name);
        let conditions = sections::conditions(self).map(|line| escape(&line)).join("<br>");
        let mut page = format!(
            "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\">\n\
             <title>{name}: load test</title>\n<style>\n{STYLE}</style>\n</head>\n<body>\n\
             <h1>{name}</h1>\n<p class=\"conditions\">{conditions}</p>\n{}",
            headlines(self)
        );
        for warning in &self.warnings {
            page += &format!("<p class=\"warning\">Warning: {}</p>\n", escape(warning));
        }
        let mut sections = sections::all(self);
        let verdicts = [Topic::Thresholds, Topic::Baseline, Topic::Capacity];
        sections.sort_by_key(|it| {
            verdicts.iter().position(|&topic| topic == it.topic).unwrap_or(usize::MAX)
        });
        for section in sections {
            page += &self.section(section)?;
        }
        Ok(page + "</body>\n</html>\n")
    }

    fn section(&self, Section { topic, tables }: Section) -> anyhow::Result<String> {
        let mut tables: Vec<String> = tables.iter().map(table).collect();
        let drawn = self.traffic.as_ref().and_then(|it| Some((it.heat.as_ref()?, &it.hot_spots)));
        let figures = match (topic, &self.capacity_search, drawn) {
            (Topic::Time, ..) => charts::tick_times(self) + &charts::distribution(self),
            (Topic::Sets, ..) => charts::sets(self),
            (Topic::Traffic, ..) => charts::traffic(self),
            (Topic::HotSpots, _, Some((heat, spots))) => heat_map::figures(heat, spots)?,
            (Topic::Capacity, Some(search), _) => {
                let trials = tables.remove(0);
                let trials = format!("<details><summary>Every trial</summary>{trials}</details>\n");
                charts::capacity(self, search) + &trials
            }
            _ => String::new(),
        };
        Ok(format!(
            "<section>\n<h2>{}</h2>\n{}{figures}</section>\n",
            topic.title(),
            tables.concat()
        ))
    }
}

fn headlines(report: &Report) -> String {
    let (pace, all) = (&report.pace, report.traffic.as_ref().map(|traffic| &traffic.all));
    let is_judged = !report.thresholds.is_empty() || report.baseline.is_some();
    let figures = [
        ("checks", is_judged.then(|| if report.passed { "ok" } else { "FAILED" }.into())),
        ("capacity", report.capacity.map(count)),
        ("tick time, p99", Some(Milliseconds.show(pace.tick_ms.p99))),
        ("peak memory", report.peak_memory_bytes.map(|bytes| Bytes.show(bytes as f64))),
        ("to a client, p99", all.map(|it| BytesPerSecond.show(it.sight.client_bytes_per_s.p99))),
        ("from the server", all.map(|it| BytesPerSecond.show(it.sight.server_bytes_per_s.mean))),
        ("saved by sight", all.and_then(|it| it.saving_vs_radius).map(|it| Share.show(it))),
    ];
    let cards = figures.into_iter().filter_map(|(label, figure)| {
        let figure = escape(&figure?);
        Some(format!("<div><dt>{label}</dt><dd class=\"{}\">{figure}</dd></div>", tone(&figure)))
    });
    format!("<dl>{}</dl>\n", cards.collect::<String>())
}

fn tone(verdict: &str) -> &'static str {
    match verdict {
        "ok" | "better" => "green",
        "worse" => "amber",
        "FAILED" | "REGRESSED" => "red",
        _ => "",
    }
}

fn table(table: &Table) -> String {
    let has_verdicts = table.header.first().is_some_and(|name| name == "verdict");
    let row = |tag: &str, cells: &[String]| {
        let cells = cells.iter().enumerate().map(|(column, cell)| {
            let class = match column {
                0 if has_verdicts => tone(cell),
                _ if column >= table.labels => "figure",
                _ => "",
            };
            format!("<{tag} class=\"{class}\">{}</{tag}>", escape(cell))
        });
        format!("<tr>{}</tr>\n", cells.collect::<String>())
    };
    let (class, header) = match table.header[..] {
        [] => ("facts", String::new()),
        _ => ("", row("th", &table.header)),
    };
    let rows: String = table.rows.iter().map(|cells| row("td", cells)).collect();
    format!("<div class=\"table\"><table class=\"{class}\">\n{header}{rows}</table></div>\n")
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
