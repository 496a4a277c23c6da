//! Thresholds and baselines, as far as the exit code.

use serde_json::{Value, json};

use crate::support::{Folder, YARD, list};

#[test]
fn a_broken_threshold_exits_1_with_the_whole_report() {
    let folder = Folder::with(&format!("{YARD}bench.thresholds = ['entities <= 40']"));
    assert_eq!(folder.bench("--threshold tick_ms.max<1000s")["passed"], true);
    let ran = folder.run("bench s.toml --entities 41 --threshold set_size.max>0 --save r.json");
    assert!(ran.exits(1).says("threshold broken: entities <= 40 (41)").out.contains("FAILED"));
    let report: Value = serde_json::from_str(&folder.read("r.json")).unwrap();
    let verdicts: Vec<_> = list(&report["thresholds"]).iter().map(|it| &it["passed"]).collect();
    assert_eq!((verdicts, &report["passed"]), (vec![&json!(false), &json!(true)], &json!(false)));
    assert_eq!(folder.bench("--entities 41 --no-thresholds")["thresholds"], json!([]));
}

#[test]
fn a_threshold_without_samples_fails() {
    let folder = Folder::with(YARD);
    for flags in [
        "--threshold traffic.groups.monster.client_bytes_per_s.max<1GB",
        "--threshold traffic.client_bytes_per_s.max<1GB --no-traffic",
        "--threshold capacity>=0",
    ] {
        folder.run(&format!("bench s.toml {flags}")).exits(1).says("no samples");
    }
}

#[test]
fn mistakes_in_the_bench_table_name_their_line() {
    for (line, cause) in [
        ("thresholds = ['tick_ms.p98 < 5ms']", "`tick_ms.p98` is not a metric"),
        ("thresholds = ['traffic.groups.playr.clients < 5']", "traffic.groups.player.clients"),
        ("budget = '50'", "needs its unit"),
    ] {
        let folder = Folder::with(&format!("{YARD}bench.{line}"));
        folder.run("bench s.toml").exits(2).says(cause).says("s.toml:10");
    }
}

#[test]
fn the_budget_comes_from_the_flag_then_the_file_then_the_tick_rate() {
    let written = Folder::with(&format!("{YARD}bench = {{ budget = '8ms', warmup = 5 }}"));
    let schedule = |report: Value| json!([report["budget_ms"], report["workload"]["warmup"]]);
    assert_eq!(schedule(Folder::with(YARD).bench("")), json!([250.0, 2]));
    assert_eq!(schedule(written.bench("")), json!([8.0, 5]));
    assert_eq!(schedule(written.bench("--budget 500us --warmup 0")), json!([0.5, 0]));
}

/// A saved result in `base.json` whose ticks all took `ms`, and whose memory cannot regress.
fn with_baseline(ms: f64) -> Folder {
    let folder = Folder::with(YARD);
    let (mut saved, times) = (folder.bench(""), json!({ "p50": ms, "p99": ms }));
    saved["each_run"] = vec![json!({ "tick_ms": times, "visibility_ms": times }); 20].into();
    saved["peak_memory_bytes"] = json!(1e12);
    // As a tool that knows only one kind of number writes it.
    saved["workload"]["groups"]["player"] = json!(10.0);
    folder.write("base.json", serde_json::to_string_pretty(&saved).unwrap());
    folder
}

fn verdict<'a>(report: &'a Value, metric: &str) -> &'a Value {
    let changes = list(&report["baseline"]["changes"]);
    &changes.iter().find(|it| it["metric"] == metric).unwrap()["verdict"]
}

#[test]
fn slower_ticks_are_a_regression_and_faster_ones_are_not() {
    let ran = with_baseline(1e-6).run("bench s.toml --baseline base.json");
    assert!(ran.exits(1).says("regression: tick_ms.p50").out.contains("REGRESSED"));
    let report = with_baseline(1e9).bench("--baseline base.json");
    assert_eq!(verdict(&report, "tick_ms.p99"), "better");
    assert_eq!(verdict(&report, "traffic.server_bytes_per_s.mean"), "same");
    assert_eq!(
        (&report["baseline"]["differs_in"], &report["workload"]["runs"]),
        (&json!([]), &json!(5))
    );
}

#[test]
fn traffic_has_no_noise_but_has_the_tolerance() {
    let folder = with_baseline(1e9);
    let report = folder.bench("--baseline base.json --bytes packet=41");
    assert_eq!(verdict(&report, "traffic.server_bytes_per_s.mean"), "worse");
    assert_eq!(report["baseline"]["differs_in"], json!(["message sizes"]));
    let strict = "bench s.toml --baseline base.json --bytes packet=41 --tolerance 0%";
    folder.run(strict).exits(1).says("regression: traffic.server_bytes_per_s.mean");
}

#[test]
fn a_baseline_that_cannot_serve_is_refused() {
    let folder = Folder::with(YARD);
    let saved = folder.bench("").to_string();
    for (text, flags, cause) in [
        (&saved[..saved.len() / 2], "", "is not JSON"),
        ("{}", "", "does not have the format"),
        (&saved.replace("each_run", "runs"), "", "lacks a number for `tick_ms.p50`"),
        (&saved.replace("\"per_tick\"", "\"other\""), "", "lacks a number for `per_tick.pairs`"),
        (&saved, "--runs 1", "cannot tell change from noise"),
        (&saved, "--capacity", "has no capacity"),
        (&saved, "--save base.json", "would overwrite"),
    ] {
        folder.write("base.json", text);
        let ran = folder.run(&format!("bench s.toml --baseline base.json {flags}"));
        ran.exits(2).says(cause).says("base.json");
        assert_eq!(folder.read("base.json"), text);
    }
}
