//! Traffic within `bytes_per_tick`.

use serde_json::json;

use crate::support::{Folder, YARD, csv_rows, list, number};

/// A packet holds one enter or one update, and a leave beside it. The greater wait over distance
/// is sent, and marked with a star:
///
/// ```text
/// tick           0       1       2       3       4
/// a              1/4 *   1/5 *   1/6     2/6 *   leaves
/// b              1/12    2/12    3/12 *  1/13    2/13 *
/// staleness      0       0       1, 0    0, 1    0        in ticks of 100 ms
/// enter delay    0               2
/// ```
const BY_HAND: &str = r#"
ticks = 4
tick_rate = 10
traffic = { enter = 500, update = 400, leave = 10, packet = 1000, bytes_per_tick = 1510 }
bench = { warmup = 0 }
map.size = [16, 1]
spawn = [
  { name = "player", at = [0, 0], range = 15 },
  { name = "a", at = [4, 0], range = 0, behavior = { walk = "EE" } },
  { name = "b", at = [12, 0], range = 0, behavior = { walk = "..E" } },
]
event = [{ tick = 4, despawn = "a" }]
"#;

#[test]
fn a_case_worked_out_by_hand() {
    let report = Folder::with(BY_HAND).bench("");
    assert_eq!(report["series"]["bytes"], json!([1500, 1400, 1500, 1400, 1410]));
    let traffic = &report["traffic"];
    let total = json!({ "enters": 2, "updates": 3, "leaves": 1, "packets": 5, "bytes": 7210 });
    assert_eq!((&traffic["total"], &traffic["bytes_per_tick"]), (&total, &json!(1510)));
    let stale =
        json!({ "mean": 200.0 / 7.0, "p50": 0.0, "p95": 100.0, "p99": 100.0, "max": 100.0 });
    let delay = json!({ "mean": 100.0, "p50": 0.0, "p95": 200.0, "p99": 200.0, "max": 200.0 });
    for audience in [traffic, &traffic["groups"]["player"]] {
        for (key, expected) in [("staleness_ms", &stale), ("enter_delay_ms", &delay)] {
            for (figure, value) in expected.as_object().unwrap() {
                let found = number(&audience[key], figure);
                assert!((found - value.as_f64().unwrap()).abs() < 1e-9, "{key}.{figure}: {found}");
            }
        }
    }
    // There are no walls, so they save nothing, whatever the budget holds back.
    assert_eq!(traffic["saving_vs_radius"], 0.0);
}

#[test]
fn an_enter_that_is_never_sent_counts_with_its_wait() {
    let report = Folder::with(BY_HAND).bench("--ticks 1");
    assert_eq!(number(&report, "traffic.total.enters"), 1.0);
    assert_eq!(number(&report, "traffic.enter_delay_ms.max"), 200.0);
}

#[test]
fn leaves_that_outlast_the_watching_are_priced() {
    let scenario = r#"
ticks = 6
traffic = { enter = 10, update = 1, leave = 10, packet = 0, bytes_per_tick = 10 }
bench = { warmup = 0 }
map.size = [4, 4]
spawn = [{ name = "player", range = 9 }, { name = "rat", count = 3, range = 0 }]
event = [{ tick = 3, set = { who = "player", range = 0 } }]
"#;
    let report = Folder::with(scenario).bench("");
    assert_eq!(report["series"]["bytes"], json!([10, 10, 10, 10, 10, 10, 0]));
    assert_eq!(number(&report, "traffic.staleness_ms.max"), 100.0);
}

fn with_budget(scenario: &str, bytes: u32) -> Folder {
    Folder::with(&format!("{scenario}traffic.bytes_per_tick = {bytes}\n"))
}

#[test]
fn a_vast_budget_changes_no_figure_and_leaves_nothing_stale() {
    let scenario = crate::traffic::busy(false);
    let (plain, mut vast) =
        (Folder::with(&scenario).bench(""), with_budget(&scenario, 1 << 30).bench(""));
    assert_eq!(vast["series"]["bytes"], plain["series"]["bytes"]);
    let strip = |audience: &mut serde_json::Value| {
        for key in ["staleness_ms", "enter_delay_ms"] {
            assert_eq!(audience.as_object_mut().unwrap().remove(key).unwrap()["max"], 0.0);
        }
    };
    let traffic = &mut vast["traffic"];
    strip(traffic);
    traffic["groups"].as_object_mut().unwrap().values_mut().for_each(strip);
    traffic.as_object_mut().unwrap().remove("bytes_per_tick");
    assert_eq!(*traffic, plain["traffic"]);
}

#[test]
fn a_tight_budget_holds_and_shows_in_every_output() {
    let folder = with_budget(YARD, 80);
    let report = folder.bench("--threads 1 --csv all.csv --html page.html");
    assert_eq!(report["traffic"], folder.bench("--threads 3")["traffic"]);
    assert!(number(&report, "traffic.client_bytes_per_s.max") <= 4.0 * 80.0);
    assert!(list(&report["series"]["bytes"]).iter().all(|it| it.as_u64() <= Some(800)));
    let rows = csv_rows(&folder.read("all.csv"));
    for name in ["traffic.staleness_ms.max", "traffic.enter_delay_ms.max"] {
        let row = rows.iter().find(|row| row[0] == name).unwrap();
        assert!(row[1].parse() == Ok(number(&report, name)) && row[2] == "ms", "{row:?}");
        folder.run(&format!("bench s.toml --threshold {name}<250ms")).exits(1);
        folder.run(&format!("bench s.toml --threshold {name}<4s")).exits(0);
    }
    for text in [folder.run("bench s.toml").exits(0).out, folder.read("page.html")] {
        assert!(["staleness", "enter delay", "80 B a tick"].iter().all(|it| text.contains(it)));
    }
    let header = |folder: &Folder| {
        folder.run("sweep s.toml --seed 1,2 --csv sweep.csv").exits(0);
        csv_rows(&folder.read("sweep.csv")).remove(0)
    };
    let (mut added, plain) = (header(&folder), header(&Folder::with(YARD)));
    added.retain(|name| !plain.contains(name));
    assert_eq!(added, ["traffic.staleness_ms.p99", "traffic.enter_delay_ms.p99"]);
}

#[test]
fn a_budget_that_some_message_never_fits_is_refused() {
    let key = "under [traffic]";
    with_budget(YARD, 71).run("bench s.toml").exits(2).says(key).says("takes 72 bytes");
    with_budget(YARD, 0).run("sweep s.toml").exits(2).says(key).says("nothing would ever");
    with_budget(YARD, 72).run("bench s.toml --bytes update=33").exits(2).says("takes 73 bytes");
    with_budget(YARD, 1 << 20).run("bench s.toml --bytes enter=70000").exits(2).says("65535");
}
