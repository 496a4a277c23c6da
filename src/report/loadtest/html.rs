//! A result as one page, with no script and nothing to fetch.

use super::chart::escape;
use super::sections::{self, Section, Topic};
use super::{answer, charts, heat_map};
use crate::loadtest::Measurement;
use crate::loadtest::units::Unit::{Bytes, BytesPerSecond, Milliseconds, Share};
use crate::loadtest::units::count;
use crate::report::table::Table;

const STYLE: &str = include_str!("report.css");
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";

pub(crate) fn page(result: &Measurement) -> anyhow::Result<String> {
    let name = escape(&result.workload.name);
    let lines = |lines: Vec<String>| Vec::from_iter(lines.iter().map(|it| escape(it))).join("<br>");
    let (answer, conditions) = (lines(answer::answer(result)), lines(answer::conditions(result)));
    let mut page = format!(
        "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\">\n\
         <title>{name}: load test</title>\n<style>\n{STYLE}</style>\n</head>\n<body>\n\
         <h1>{name}</h1>\n<p class=\"answer\">{answer}</p>\n{}\
         <p class=\"conditions\">{conditions}</p>\n",
        headlines(result)
    );
    for warning in &result.warnings {
        page += &format!("<p class=\"warning\">Warning: {}</p>\n", escape(warning));
    }
    for it in sections::all(result) {
        page += &section(result, it)?;
    }
    Ok(page + "</body>\n</html>\n")
}

fn section(result: &Measurement, Section { topic, tables }: Section) -> anyhow::Result<String> {
    let mut tables: Vec<String> = tables.iter().map(table).collect();
    let drawn = result.traffic.as_ref().and_then(|it| Some((it.heat.as_ref()?, &it.hot_spots)));
    let figures = match (topic, &result.capacity_search, drawn) {
        (Topic::Time, ..) => charts::tick_times(result) + &charts::distribution(result),
        (Topic::Sets, ..) => charts::sets(result),
        (Topic::Traffic, ..) => charts::traffic(result),
        (Topic::HotSpots, _, Some((heat, spots))) => heat_map::figures(heat, spots)?,
        (Topic::Capacity, Some(search), _) => {
            let trials = tables.pop().unwrap_or_default();
            let trials = format!("<details><summary>Every trial</summary>{trials}</details>\n");
            charts::capacity(result, search) + &trials
        }
        _ => String::new(),
    };
    Ok(format!("<section>\n<h2>{}</h2>\n{}{figures}</section>\n", topic.title(), tables.concat()))
}

fn headlines(result: &Measurement) -> String {
    let (pace, all) = (&result.pace, result.traffic.as_ref().map(|traffic| &traffic.all));
    let is_judged = !result.thresholds.is_empty() || result.baseline.is_some();
    let figures = [
        ("checks", is_judged.then(|| if result.passed { "ok" } else { "FAILED" }.into())),
        ("capacity", result.capacity.map(count)),
        ("tick time, p99", Some(Milliseconds.show(pace.tick_ms.p99))),
        ("peak memory", result.peak_memory_bytes.map(|bytes| Bytes.show(bytes as f64))),
        ("to a client, p99", all.map(|it| BytesPerSecond.show(it.sight.client_bytes_per_s.p99))),
        ("from the server", all.map(|it| BytesPerSecond.show(it.sight.server_bytes_per_s.mean))),
        (
            "staleness, p99",
            all.and_then(|it| it.lag?.staleness_ms).map(|it| Milliseconds.show(it.p99)),
        ),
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
            // The terminal's indent, which a page would not show.
            let inner = cell.strip_prefix("  ").filter(|_| column == 0);
            let (class, cell) = inner.map_or((class, &**cell), |cell| ("inner", cell));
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
