//! Logs of positions as the load.

use serde_json::json;

use crate::support::{Folder, list, number};

/// One stands for ever. The other shuffles within a cell, rests, and then crosses into the next.
const LOG: &str = "time,id,x,y\n0,a,0,0\n4,a,0,0\n8,a,0,0\n\
                   0,b,2.1,0\n2,b,2.5,0\n5,b,2.5,0\n7,b,3.1,0\n8,b,3.1,0\n";

fn folder() -> Folder {
    let folder = Folder::with(
        "ticks = 8\ntick_rate = 1\nmap.size = [8, 1]\nbench = { warmup = 0, budget = '1000s' }\n\
         traffic = { enter = 0, leave = 0, update = 1, packet = 0, update_when = 'under-way' }\n\
         track = [{ file = 'day.csv', name = 'player' }]",
    );
    folder.write("day.csv", LOG);
    folder
}

#[test]
fn the_log_says_who_is_under_way_in_its_recording_too() {
    let folder = folder();
    let report = folder.bench("");
    assert_eq!(report["series"]["bytes"], json!([0, 1, 1, 0, 0, 0, 1, 1, 0]));
    assert_eq!(report["workload"]["scaled_tracks"], json!([]));
    folder.run("run s.toml --record s.lsr").exits(0);
    std::fs::remove_file(folder.path().join("day.csv")).unwrap();
    assert_eq!(folder.bench_of("s.lsr", "")["traffic"], report["traffic"]);
}

#[test]
fn a_track_is_scaled_and_the_reports_say_so() {
    let folder = folder();
    let said = "day.csv has 2 at once, and is scaled to 12";
    let text = folder.run("bench s.toml --entities 12 --html page.html").exits(0).out;
    assert!(text.starts_with("12 entities fit.") && text.contains(said), "{text}");
    assert!(folder.read("page.html").contains(said));
    assert!(folder.run("sweep s.toml --entities 2,12").exits(0).out.contains(said));

    let report = folder.bench("--capacity --require set_size.max<=11");
    assert_eq!([number(&report, "capacity"), number(&report, "peak_entities")], [12.0; 2]);
    assert!(list(&report["workload"]["scaled_tracks"])[0].as_str().unwrap().starts_with(said));
}
