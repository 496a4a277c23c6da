//! Every output tells of the same result, and keeps users' text as text.

use std::process::Stdio;

use serde_json::Value;

use crate::support::{Folder, Ran, YARD, csv_rows, list, number};

const ALL_FILES: &str = "--save r.json --csv r.csv --series ticks.csv --html r.html";

#[test]
fn the_figures_are_those_of_the_series() {
    let report = Folder::with(YARD).bench("--ticks 209 --warmup 10 --threads 3 --simd portable");
    let series = &report["series"];
    let times =
        |times: &Value| list(times).iter().map(|it| it.as_f64().unwrap()).collect::<Vec<_>>();
    let (ticks, passes) = (times(&series["tick_ms"]), times(&series["phase_ms"]["visibility"]));
    for (name, times) in [("tick_ms", &ticks), ("visibility_ms", &passes)] {
        let mut sorted = times[10..].to_vec();
        sorted.sort_by(f64::total_cmp);
        let figures = ["p50", "p95", "p99", "max"].map(|it| number(&report[name], it));
        assert_eq!(figures, [99, 189, 197, 199].map(|rank| sorted[rank]));
    }
    assert_eq!(report["first_tick_ms"], ticks[0]);
    assert_eq!(report["tick_ms"]["max"], ticks[number(&report, "worst_tick.tick") as usize]);
    assert!(cfg!(not(unix)) || (1e6..1e9).contains(&number(&report, "peak_memory_bytes")));
    assert_eq!(report["machine"]["threads"], 3);
    assert_eq!(report["machine"]["simd"], "portable");
}

#[test]
fn all_outputs_agree() {
    let folder = Folder::with(YARD);
    let text = folder.run(&format!("bench s.toml {ALL_FILES}")).exits(0).out;
    let report: Value = serde_json::from_str(&folder.read("r.json")).unwrap();

    let metrics = csv_rows(&folder.read("r.csv"));
    assert!(metrics.len() > 150);
    for row in &metrics[1..] {
        let value = row[0].split('.').fold(&report, |value, key| &value[key]);
        assert_eq!(value.to_string().trim_matches('"'), row[1], "{}", row[0]);
    }

    let ticks = csv_rows(&folder.read("ticks.csv"));
    for name in ["tick_ms", "pairs", "bytes", "send_to_all_bytes"] {
        let column = ticks[0].iter().position(|it| it == name).unwrap();
        let values = ticks[1..].iter().map(|row| row[column].parse::<f64>().ok());
        assert!(values.eq(list(&report["series"][name]).iter().map(Value::as_f64)), "{name}");
    }

    let page = folder.read("r.html");
    let cells = text.lines().flat_map(|line| line.split("  ")).map(str::trim);
    for cell in cells.filter(|cell| !cell.is_empty()) {
        assert!(page.contains(cell), "the page lacks `{cell}`");
    }
    let saving = format!("{:.1}", 100.0 * number(&report, "traffic.saving_vs_radius"));
    assert!(text.contains(&format!(" {}%", saving.trim_end_matches(".0"))), "{saving}: {text}");
}

#[test]
fn the_page_has_its_charts_and_needs_no_other_file() {
    let folder = Folder::with(
        "ticks = 5\nmap.generate = { kind = 'tower', size = 16, floors = 3 }\n\
         spawn = [{ count = 40, behavior = 'wander' }]",
    );
    let page = folder.run("bench s.toml --html -").exits(0).out;
    assert!(page.starts_with("<!doctype html>") && page.ends_with("</html>\n"));
    for chart in ["Over the run", "Ticks by their time", "From the server", "Layer 1", "Layer 3"] {
        assert!(page.contains(&format!("aria-label=\"{chart}")), "{chart}");
    }
    assert_eq!([page.matches("href=").count(), page.matches("href=\"data:").count()], [3, 3]);
    assert!(["<script", " src=", "url(", "://"].iter().all(|it| !page.contains(it)));
}

#[test]
fn runs_with_next_to_nothing_in_them_are_reported() {
    for scenario in [
        "ticks = 0\nmap.size = 1",
        "ticks = 0\nmap.size = 1\nspawn = [{ count = 2 }]",
        "ticks = 30\nmap.size = [300, 1]\nspawn = [{ count = 1 }]",
        "ticks = 30\nmap.size = 3\nspawn = [{ count = 2, lifetime = 1 }]",
    ] {
        let folder = Folder::with(scenario);
        let text = folder.run(&format!("bench s.toml {ALL_FILES}")).exits(0).out;
        for output in [text, folder.read("r.html"), folder.read("r.csv"), folder.read("ticks.csv")]
        {
            let mut words = output.split([' ', '"', ',', '>', '<', '\n', '%']);
            assert_eq!(
                words.find(|word| ["NaN", "inf", "-inf"].contains(word)),
                None,
                "{scenario}"
            );
        }
    }
}

#[test]
fn names_stay_text() {
    let name = r#""=1+1, <b id=\"x\">\u001b[2J""#;
    let folder = Folder::with(&format!(
        "name = {name}\nticks = 3\nmap.size = 4\n\
         map.places = {{ {name} = {{ area = [0, 0, 4, 4] }} }}\n\
         spawn = [{{ name = {name}, count = 5, behavior = 'wander' }}]"
    ));
    let text =
        folder.run(&format!("bench s.toml {ALL_FILES} --capacity --budget 1ns")).exits(0).out;
    assert!(text.contains("=1+1") && !text.contains('\u{1b}'));
    let text = folder.run(&format!("bench s.toml {ALL_FILES}")).exits(0).out;
    assert!(text.matches("=1+1").count() > 2 && !text.contains('\u{1b}'));
    let page = folder.read("r.html");
    assert!(page.contains("&lt;b id=&quot;x&quot;&gt;") && !page.contains("<b id"));
    let rows = csv_rows(&folder.read("r.csv"));
    assert_eq!(rows[1][..2], ["workload.name", "'=1+1, <b id=\"x\">\u{1b}[2J"]);
    assert!(rows.iter().flatten().all(|cell| !cell.starts_with('=')));
}

#[test]
fn outputs_are_checked_before_the_run_and_nothing_is_lost() {
    let folder = Folder::with(YARD);
    folder.write("old.html", "old");
    for (flags, cause) in [
        ("--csv no/such/folder.csv", "cannot write no/such/folder.csv"),
        ("--csv ./old.html", "--html and --csv would both write"),
        ("--save s.toml", "would overwrite s.toml"),
        ("--csv - --json", "standard output"),
        ("--set range=-1", "--set range=-1"),
    ] {
        let endless = format!("bench s.toml --ticks 999999999999 --html old.html {flags}");
        folder.run(&endless).exits(2).says(cause);
        assert_eq!([folder.read("old.html"), folder.read("s.toml")], ["old", YARD]);
        assert_eq!(folder.path().read_dir().unwrap().count(), 2);
    }
}

#[test]
fn no_output_replaces_a_map_that_the_scenario_names() {
    let folder = Folder::with("ticks = 1\nmap.file = 'map.toml'");
    let files = [("map.toml", "[map]\nlayers = [{ file = 'ground.txt' }]"), ("ground.txt", "..\n")];
    files.iter().for_each(|(name, text)| folder.write(name, text));
    folder.run("run s.toml").exits(0);
    for (name, text) in files {
        for command in ["bench s.toml --csv", "sweep s.toml --save", "run s.toml --trace"] {
            folder
                .run(&format!("{command} {name}"))
                .exits(2)
                .says(&format!("would overwrite {name}"));
            assert_eq!(folder.read(name), text);
        }
    }
}

#[test]
fn a_closed_pipe_hides_no_failure() {
    let folder = Folder::with(YARD);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = folder.command("bench s.toml --threshold entities<1 --save r.json");
    Ran::from(command.stdout(Stdio::from(writer)).output().unwrap()).exits(1);
    assert!(folder.read("r.json").contains("\"passed\":false"));
}
