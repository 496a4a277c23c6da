//! The capacity under `--require`, and the answer that a report starts with.

use serde_json::json;

use crate::support::{Folder, YARD, csv_rows, list, number};

/// All see each other, so each of n is sent 10 (n - 1) bytes a second.
const ROOM: &str = "ticks = 3\ntick_rate = 1\nmap.size = 4\nbench.budget = '1000s'\n\
    traffic = { update_when = 'always', enter = 10, update = 10, packet = 0 }\n\
    spawn = [{ name = 'player', count = 4 }]";
const CLIENT: &str = "traffic.client_bytes_per_s.p99<=250B/s";
const SERVER: &str = "traffic.server_bytes_per_s.mean<=3.8kB/s";

#[test]
fn the_tightest_limit_binds_and_is_named() {
    let folder = Folder::with(ROOM);
    let stale = "traffic.staleness_ms.max==0";
    for (flags, capacity, bound) in [
        (format!("--require {CLIENT}"), 26, CLIENT),
        (format!("--require {CLIENT} --require {SERVER}"), 20, SERVER),
        (format!("--require {CLIENT} --require {SERVER} --entities 90"), 20, SERVER),
        (format!("--require {CLIENT} --require {stale} --set traffic.bytes_per_tick=80"), 9, stale),
        (format!("--require {CLIENT} --require per_tick.pairs<50"), 7, "per_tick.pairs<50"),
    ] {
        let report = folder.bench(&format!("--capacity {flags}"));
        let search = &report["capacity_search"];
        assert_eq!(search["answers"], json!([capacity, capacity, capacity]), "{flags}");
        assert_eq!((&search["limited_by"], &report["entities"]), (&json!(bound), &json!(capacity)));
        assert!(list(&report["thresholds"]).iter().all(|it| it["passed"] == true));
        for trial in list(&search["curve"]) {
            assert_eq!(number(&trial["required"][0], "limit"), 250.0);
            assert_eq!(trial["fits"], number(trial, "population") <= f64::from(capacity));
        }
    }
    let report = folder.bench(&format!("--capacity --require {CLIENT} --budget 1ns"));
    assert_eq!(report["capacity_search"]["limited_by"], "budget");
}

#[cfg(target_os = "linux")]
#[test]
fn memory_bounds_the_capacity() {
    let folder = Folder::with("ticks = 0\nmap.size = 64\nspawn = [{ count = 20000, range = 0 }]");
    let flags = "--budget 1000s --no-traffic --threads 1";
    let limit = number(&folder.bench(flags), "peak_memory_bytes") + 8e6;
    let required = format!("peak_memory_bytes<{limit}");
    let report = folder.bench(&format!("{flags} --capacity --runs 1 --require {required}"));
    assert_eq!(report["capacity_search"]["limited_by"], required);
    assert!(number(&report, "capacity") > 20_000.0 && number(&report, "peak_memory_bytes") < limit);
}

#[test]
fn the_reports_start_with_the_answer_and_show_each_limit() {
    let folder = Folder::with(ROOM);
    let flags = format!("--capacity --require {CLIENT} --require {SERVER} --html page.html");
    let text = folder.run(&format!("bench s.toml {flags}")).exits(0).out;
    assert!(text.starts_with(&format!("20 fit (player).\nMore would break {SERVER}.\n")), "{text}");
    let page = folder.read("page.html");
    let charts =
        ["traffic.server_bytes_per_s.mean", "Tick time by", "traffic.client_bytes_per_s.p99"];
    assert!(charts.map(|title| page.find(&format!("aria-label=\"{title}")).unwrap()).is_sorted());

    let ran = folder.run(&format!("bench s.toml --require {CLIENT} --entities 27")).exits(1);
    assert!(ran.out.starts_with(&format!("27 entities do not fit: {CLIENT} is broken.\n")));
    assert!(folder.run("bench s.toml").exits(0).out.starts_with("4 entities fit."));
    assert!(folder.run("bench s.toml --budget 1ns").exits(0).out.starts_with("4 entities do not"));
    let ran = folder.run("bench s.toml --capacity --require entities<1").exits(1);
    assert!(ran.out.starts_with("None fit (player).\nEven one would break entities<1.\n"));
}

#[test]
fn a_sweep_finds_each_capacity_and_its_limit() {
    let folder = Folder::with(ROOM);
    let sweep = format!(
        "sweep s.toml --set traffic.update=10,50 --capacity --save s.jsonl --require {CLIENT}"
    );
    let text = folder.run(&format!("{sweep} --require {SERVER} --csv s.csv")).exits(0).out;
    assert!(text.contains(&format!("[1] {CLIENT}\n[2] {SERVER}")), "{text}");
    let rows = csv_rows(&folder.read("s.csv"));
    let column = |name| {
        let index = rows[0].iter().position(|it| it == name).unwrap();
        [&*rows[1][index], &*rows[2][index]]
    };
    assert_eq!([column("capacity"), column("limited_by")], [["20", "6"], [SERVER, CLIENT]]);
    assert_eq!(folder.run("sweep --merge s.jsonl").exits(0).out, text);
    folder.run(&sweep).exits(2).says("differs in: required");
}

#[test]
fn a_limit_that_could_never_bind_is_refused() {
    let folder = Folder::with(YARD);
    for (flags, cause) in [
        ("traffic.staleness_ms.p99<1s", "nothing waits without"),
        ("set_size.max<9 --no-traffic", "--no-traffic leaves out"),
        ("capacity>9", "cannot bound itself"),
        ("tik_ms.p99<9", "--require: `tik_ms.p99` is not a metric"),
    ] {
        for command in ["bench", "sweep"] {
            folder
                .run(&format!("{command} s.toml --capacity --require {flags}"))
                .exits(2)
                .says(cause);
        }
    }
}

#[test]
fn no_line_passes_80_columns_and_no_figure_is_lost() {
    let name = "the_players_of_the_northern_kingdom_and_all_of_their_many_allies_in_the_south";
    let folder =
        Folder::with(&format!("name = '{}'\n{}", "港".repeat(50), ROOM.replace("player", name)));
    let metric = format!("traffic.groups.{name}.client_bytes_per_s.p99");
    let limits = ["set_size.max", "set_size.p99", "set_size.p95", "set_size.p50", "entities"];
    let limits = limits.map(|it| format!("--require {it}<9000")).join(" ");
    let flags =
        format!("--bytes update=900000000 --capacity --runs 1 --require {metric}<9GB/s {limits}");
    let grid = "--entities 2,3 --set range=8,9 --set cross_layer=top-down,roofed --seed 1,2";
    for command in
        [format!("bench s.toml {flags}"), format!("sweep s.toml {flags} {grid} --column {metric}")]
    {
        let text = folder.run(&command).exits(0).out;
        let width = |line: &str| line.chars().count() + line.matches('港').count();
        assert!(text.lines().all(|line| width(line) <= 80), "{text}");
        assert!(text.contains("8.1 GB/s") && text.matches("[6]").count() >= 2, "{text}");
    }
}
