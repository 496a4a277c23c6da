//! Sweeps: the grid, going on after an interruption, shards and their merge.

use std::fs::File;
use std::process::Command;

use serde_json::json;

use crate::support::{Folder, Ran, YARD, csv_rows, list, number};

const SWEEP: &str = "sweep s.toml --entities 20,40 --set range=3,8 --seed 1-2 --threads 1";

/// The columns up to the first that the clock decides.
fn exact_columns(csv: &str) -> Vec<Vec<String>> {
    let mut rows = csv_rows(csv);
    let timed = rows[0].iter().position(|name| name == "tick_ms.p50").unwrap();
    rows.iter_mut().for_each(|row| row.truncate(timed));
    assert!(timed > 15 && rows.iter().flatten().all(|cell| !cell.is_empty()));
    rows
}

fn table(folder: &Folder, command: &str) -> Vec<Vec<String>> {
    exact_columns(&folder.run(&format!("{command} --csv -")).exits(0).out)
}

/// With `1.jsonl` to `3.jsonl`.
fn in_three_shards() -> Folder {
    let folder = Folder::with(YARD);
    for shard in 1..=3 {
        folder.run(&format!("{SWEEP} --shard {shard}/3 --save {shard}.jsonl")).exits(0);
    }
    folder
}

#[test]
fn each_row_is_what_bench_gives() {
    let folder = Folder::with(YARD);
    let flags = "--scale player --set player.cap=false,2 --set cross_layer=roofed";
    let command = format!(
        "sweep s.toml {flags} --entities 5,9 --seed 4 --column traffic.total.enters --json"
    );
    let summary = folder.run(&command).exits(0).json();
    let points = [(5, json!(false)), (5, json!(2)), (9, json!(false)), (9, json!(2))];
    assert_eq!(list(&summary["rows"]).len(), points.len());
    for (row, (players, cap)) in list(&summary["rows"]).iter().zip(points) {
        assert_eq!((&row["population"], &row["player.cap"]), (&json!(players), &cap));
        let report = folder
            .bench(&format!("--scale player --entities {players} --set player.cap={cap} --seed 4"));
        assert_eq!(row["hash"], report["hash"]);
        for metric in ["entities", "traffic.client_bytes_per_s.p99", "traffic.total.enters"] {
            assert_eq!(row[metric].as_f64(), Some(number(&report, metric)));
        }
    }
}

#[test]
fn three_shards_give_the_table_of_one() {
    let folder = in_three_shards();
    let whole = table(&folder, SWEEP);
    assert_eq!(whole.len(), 9);
    assert_eq!(table(&folder, "sweep --merge 3.jsonl 1.jsonl 2.jsonl"), whole);
    folder.write("all.jsonl", ["1.jsonl", "2.jsonl", "3.jsonl"].map(|it| folder.read(it)).concat());
    assert_eq!(table(&folder, "sweep --merge all.jsonl"), whole);
}

#[test]
#[ignore = "needs GNU parallel"]
fn three_shards_through_gnu_parallel_give_the_table_of_one() {
    let folder = Folder::with(YARD);
    let jobs = format!("{SWEEP} --shard {{}}/3 --save {{}}.jsonl ::: 1 2 3");
    let mut parallel = Command::new("parallel");
    parallel.args(["--quote", "--jobs", "3", env!("CARGO_BIN_EXE_layersim")]).args(jobs.split(' '));
    Ran::from(parallel.current_dir(folder.path()).output().expect("GNU parallel is on PATH"))
        .exits(0);
    assert_eq!(table(&folder, "sweep --merge 1.jsonl 2.jsonl 3.jsonl"), table(&folder, SWEEP));
}

#[test]
fn an_interrupted_sweep_runs_only_what_is_missing() {
    let (folder, command) = (Folder::with(YARD), format!("{SWEEP} --save all.jsonl"));
    let (whole, file) = (table(&folder, &command), folder.read("all.jsonl"));
    let ends: Vec<usize> = file.match_indices('\n').map(|(at, _)| at + 1).collect();
    let cuts = [(0, 0), (9, 0), (ends[0], 0), (ends[3] - 1, 3), (ends[3] + 50, 3), (ends[8], 8)];
    for (length, kept) in cuts {
        folder.write("all.jsonl", &file[..length]);
        let ran = folder.run(&format!("{command} --csv -")).exits(0);
        assert_eq!(ran.err.lines().filter(|line| line.starts_with('[')).count(), 8 - kept);
        assert_eq!(exact_columns(&ran.out), whole);
        // The times of the points that were kept are still there, to the nanosecond.
        assert!(folder.read("all.jsonl").starts_with(&file[..ends[kept]]));
        assert_eq!(table(&folder, "sweep --merge all.jsonl"), whole);
    }
}

#[test]
fn a_file_of_something_else_is_left_alone() {
    let folder = in_three_shards();
    folder.write("notes.txt", "my notes");
    folder.write("cr.jsonl", folder.read("1.jsonl").replace('\n', "\r"));
    folder.write("edited.toml", YARD.replace("############", "#####..#####"));
    for (command, file, cause) in [
        (format!("{SWEEP} --shard 2/3"), "1.jsonl", "holds shard 1/3"),
        (format!("{SWEEP} --shard 1/3 --ticks 5"), "1.jsonl", "last tick"),
        (format!("{SWEEP} --shard 1/3 --seed 7"), "1.jsonl", "seeds"),
        (
            format!("{SWEEP} --shard 1/3").replace("s.toml", "edited.toml"),
            "1.jsonl",
            "scenario or map",
        ),
        (format!("{SWEEP} --shard 1/3"), "cr.jsonl", "LF or CRLF line ends"),
        (SWEEP.into(), "notes.txt", "is not a sweep's file"),
    ] {
        let before = folder.read(file);
        folder.run(&format!("{command} --save {file}")).exits(2).says(cause);
        assert_eq!(folder.read(file), before);
    }
}

#[test]
fn two_sweeps_cannot_share_a_file() {
    let folder = Folder::with(YARD);
    let file = File::create(folder.path().join("all.jsonl")).unwrap();
    file.lock().unwrap();
    folder.run("sweep s.toml --save all.jsonl").exits(2).says("another sweep is writing all.jsonl");
}

#[test]
fn a_changed_map_file_makes_another_sweep() {
    let folder = Folder::with("ticks = 1\nmap.file = 'map.txt'\nspawn = [{ count = 2 }]");
    folder.write("map.txt", "....\n");
    folder.run("sweep s.toml --save all.jsonl").exits(0);
    folder.write("map.txt", "..#.\n");
    folder.run("sweep s.toml --save all.jsonl").exits(2).says("scenario or map");
}

#[test]
fn the_merge_names_missing_repeated_and_foreign_shards() {
    let folder = in_three_shards();
    folder.run(&format!("{SWEEP} --shard 3/3 --bytes enter=1 --save other.jsonl")).exits(0);
    let [first, second] = ["1.jsonl", "2.jsonl"].map(|name| folder.read(name));
    let line = |text: &str, index: usize| format!("{}\n", text.lines().nth(index).unwrap());
    folder.write("copy.jsonl", &second);
    folder.write("cut.jsonl", &second[..second.len() - 9]);
    folder.write("stray.jsonl", second.clone() + &line(&first, 1));
    folder.write("twice.jsonl", second.clone() + &line(&second, 1));
    folder.write("spoilt.jsonl", second.replacen("\"result\"", "result", 1));
    for (files, fault) in [
        ("1.jsonl 3.jsonl", "missing: shard 2/3"),
        ("1.jsonl 2.jsonl copy.jsonl 3.jsonl", "repeated: shard 2/3 is in 2.jsonl and copy.jsonl"),
        (
            "other.jsonl 1.jsonl 2.jsonl",
            "foreign: other.jsonl differs from 1.jsonl in: message sizes",
        ),
        (
            "1.jsonl cut.jsonl 3.jsonl",
            "shard 2/3 in cut.jsonl lacks 1 point, first population=40 range=8 seed=2",
        ),
        ("stray.jsonl", "stray.jsonl:5: point 0 is foreign"),
        ("twice.jsonl", "twice.jsonl:5: population=20 range=3 seed=2 is repeated"),
        ("spoilt.jsonl", "spoilt.jsonl:2: the line is not JSON"),
    ] {
        assert_eq!(folder.run(&format!("sweep --merge {files}")).exits(2).says(fault).out, "");
    }
    let partial = folder.run("sweep --allow-missing --json --merge 1.jsonl 3.jsonl");
    assert_eq!(list(&partial.exits(0).says("missing: shard 2/3").json()["rows"]).len(), 5);
    folder.run("sweep --allow-missing --merge 2.jsonl copy.jsonl").exits(2).says("repeated");
}

#[test]
fn a_point_that_fails_costs_no_other() {
    let folder = Folder::with("ticks = 1\nmap.size = 4\nlimits.pairs = 99\nspawn = [{}]");
    let passed = |ran: Ran| {
        list(&ran.json()["rows"]).iter().map(|it| it["passed"] == true).collect::<Vec<_>>()
    };
    let ran =
        folder.run("sweep s.toml --entities 9,3 --threshold entities<5 --json --save a.jsonl");
    assert_eq!(passed(ran.exits(1)), [false, true]);
    assert_eq!(passed(folder.run("sweep --json --merge a.jsonl").exits(1)), [false, true]);
    let ran = folder.run("sweep s.toml --entities 50,3 --json");
    assert_eq!(passed(ran.exits(2).says("population=50 seed=0: ")), [false, true]);
}

#[test]
fn a_bad_grid_is_refused_before_any_point_runs() {
    let folder = Folder::with(YARD);
    for (flags, cause) in [
        ("--set range=4,400", "--set range=400"),
        ("--set range=4 --set range=5", "given twice"),
        ("--entities 10,000", "a comma parts two numbers"),
        ("--entities 5,5M", "limit of 4000000"),
        ("--seed 5-1", "neither a seed nor a range"),
        ("--seed 1-3,2", "lists 2 twice"),
        ("--seed 0-18446744073709551615", "limit of 100,000 points"),
        ("--shard 0/3", "I counts from 1"),
        ("--column tick_ms.p9", "is not a metric"),
    ] {
        folder.run(&format!("sweep s.toml --save all.jsonl {flags}")).exits(2).says(cause);
        assert!(!folder.path().join("all.jsonl").exists());
    }
}
