//! Files that version 0.1 wrote. Every later version must read them, so they are never rewritten.

use crate::support::{Folder, list};

fn folder() -> Folder {
    let folder = Folder::with(include_str!("stored/scenario.toml"));
    folder.write("bench.json", include_str!("stored/bench.json"));
    folder.write("sweep.jsonl", include_str!("stored/sweep.jsonl"));
    folder
}

#[test]
fn an_old_result_serves_as_a_baseline() {
    let report = folder().run("bench s.toml --baseline bench.json --json").json();
    let changes = list(&report["baseline"]["changes"]);
    let exact = changes.iter().filter(|it| it["noise"] == 0.0 && it["verdict"] == "same");
    assert_eq!(exact.count(), 3);
    assert!(!list(&report["baseline"]["differs_in"]).contains(&"scenario or map".into()));
}

#[test]
fn an_old_sweep_goes_on() {
    let ran = folder().run("sweep s.toml --set range=2,9 --save sweep.jsonl --json");
    let summary = ran.exits(0).says("has 1 of 2 points already").json();
    assert_eq!(list(&summary["rows"]).len(), 2);
    assert_eq!(summary["rows"][0]["hash"], folder().bench("--set range=2")["hash"]);
}
