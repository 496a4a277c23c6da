//! `layersim path` as a user runs it, and the published lengths of the Moving AI benchmarks.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

const MAP: &str = "type octile\nheight 3\nwidth 6\nmap\n..@.@.\n..@.@.\n....@.\n";
const SCEN: &str =
    "version 1\n0\tm.map\t6\t3\t0\t0\t3\t0\t6.41421\n0\tm.map\t6\t3\t0\t0\t0\t2\t2\n";

struct Run {
    code: Option<i32>,
    out: String,
    err: String,
}

impl Run {
    fn json(&self) -> Value {
        assert_eq!(self.code, Some(0), "{}", self.err);
        serde_json::from_str(&self.out).unwrap()
    }
}

fn path_in(folder: &Path, args: &str) -> Run {
    let mut command = Command::new(env!("CARGO_BIN_EXE_layersim"));
    let output = command.current_dir(folder).arg("path").args(args.split(' ')).output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Run { code: output.status.code(), out, err }
}

fn path(args: &str, scen: impl AsRef<[u8]>) -> Run {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("m.map"), MAP).unwrap();
    fs::write(folder.path().join("m.scen"), scen).unwrap();
    path_in(folder.path(), &format!("m.map {args}"))
}

#[test]
fn one_route_as_text_and_as_json() {
    let route = path("--from 1,1 --to 3,2,1 --json", "").json();
    let cells = [[1, 1, 1], [1, 2, 1], [2, 2, 1], [3, 2, 1]];
    assert_eq!(route, json!({ "length": 3.0, "cells": cells }));
    let text = path("--from 0,0 --to 1,2 --diagonal", "").out;
    assert_eq!(text, "length 2.414 in 2 steps\n[0, 0, 1]\n[1, 1, 1]\n[1, 2, 1]\n");
}

#[test]
fn no_route_is_null_and_an_end_in_a_wall_is_named() {
    let none = json!({ "length": null, "cells": [] });
    let cut_off = path("--from 0,0 --to 5,0 --json", "");
    assert_eq!((cut_off.json(), cut_off.err.as_str()), (none.clone(), ""));
    let walled = path("--from 2,0 --to 2,0 --json", "");
    assert_eq!(walled.json(), none);
    assert!(walled.err.contains("--to: [2, 0, 1] is not walkable: it is wall"), "{}", walled.err);
}

#[test]
fn bad_arguments_exit_with_2() {
    for (args, cause) in [
        ("--from 0,0 --to 6,0", "--to: [6, 0, 1] is off the map"),
        ("--from 0,0,0 --to 1,0", "layers count from 1"),
        ("--from 0,0", "--to"),
        ("--from 0,0 --scen m.scen", "cannot be used with"),
        ("--scen missing.scen", "cannot read missing.scen"),
    ] {
        let run = path(args, SCEN);
        assert!(run.code == Some(2) && run.err.contains(cause), "{args}: {}", run.err);
    }
}

#[test]
fn scenario_files_as_people_save_them_give_the_same_lengths() {
    let utf16 = format!("\u{feff}{SCEN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        SCEN.into(),
        format!("\u{feff}{}\r\n\r\n", SCEN.replace('\n', "\r\n")),
        SCEN.replace('\t', "  ").replace("version 1", "Version 1.0").trim_end().into(),
        SCEN.replace("m.map", "my map 2.map"),
        SCEN.replace("m.map", "my maps/m.map").replace('\t', " "),
        SCEN.replace("\t3\t", "\t3.0\t").replace('\n', "\t\n"),
        SCEN.replace("version 1\n", ""),
        SCEN.replace("\n0\tm.map\t6\t3\t0\t0\t0", "\nversion 1\n0\tm.map\t6\t3\t0\t0\t0"),
    ];
    for file in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        let run = path("--scen m.scen --json", &file);
        assert_eq!(run.json(), json!({ "lengths": [5.0 + 2f64.sqrt(), 2.0] }));
        assert_eq!(run.err, "");
    }
}

#[test]
fn a_bad_row_is_refused_with_its_line_and_cause() {
    for (row, cause) in [
        ("0 m.map 6 3 0 0 3 0", "this row has 8"),
        ("0 m.map 6 3 0 0 3 0 6 1", "this row has 10"),
        ("0 m.map 6 3 0 -1 3 0 6", "the start y `-1` is not a whole number"),
        ("0 m.map 6 3 0 0 1.5 0 6", "the goal x `1.5` is not a whole number"),
        ("0 m.map 6 3 0 0 65539 0 6", "the goal [65539, 0] is off the map, which is 6x3"),
        ("0 m.map 6 3 0 0 3 0 6,41", "the length `6,41` is not a number"),
        ("0 m.map 6 3 0 0 3 0 NaN", "the length `NaN` is not a number"),
        ("version 2", "version `2` is not supported"),
    ] {
        let run = path("--scen m.scen", format!("{SCEN}{row}\n"));
        assert_eq!((run.code, run.out.as_str()), (Some(2), ""));
        assert!(run.err.contains(cause) && run.err.contains("m.scen:4:"), "{row}: {}", run.err);
    }
    assert!(path("--scen m.scen", "version 1\n").err.contains("has no rows"));
}

#[test]
fn rows_that_do_not_fit_the_map_are_warned_about() {
    let rows = "0 m 6 3 2 0 2 0 0\n0 m 6 3 0 0 5 0 5\n0 m 6 3 0 0 1 0 1.02\n0 m 9 9 0 0 1 0 1\n";
    let run = path("--scen m.scen --json", format!("version 1\n{rows}"));
    assert_eq!(run.json(), json!({ "lengths": [null, null, 1.0, 1.0] }));
    for (line, cause) in (2..).zip(["in a wall", "no route", "published length", "map size"]) {
        let says = |text: &str| text.contains(cause) && text.ends_with(&format!("(line {line})"));
        assert!(run.err.lines().any(says), "{cause}: {}", run.err);
    }
}

fn moving_ai(name: &str) -> (Run, Vec<f64>) {
    let folder = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../shared/data/movingai");
    let text = fs::read_to_string(folder.join(format!("{name}.map.scen"))).unwrap();
    let published = text.lines().filter_map(|row| row.split_whitespace().nth(8)?.parse().ok());
    (path_in(&folder, &format!("{name}.map --scen {name}.map.scen --json")), published.collect())
}

#[test]
#[ignore = "needs ../shared"]
fn every_moving_ai_row_has_its_published_length() {
    for (name, rows) in [
        ("16room_000", 1860),
        ("AR0011SR", 1280),
        ("Berlin_0_1024", 3850),
        ("arena", 160),
        ("brc202d", 2519),
        ("den520d", 888),
        ("maze512-4-0", 9730),
        ("random512-25-0", 1840),
        ("warehouse-20-40-10-2-2", 1000),
    ] {
        let (run, published) = moving_ai(name);
        let lengths: Vec<f64> = serde_json::from_value(run.json()["lengths"].take()).unwrap();
        assert_eq!((lengths.len(), published.len(), run.err.as_str()), (rows, rows, ""), "{name}");
        for (row, (ours, theirs)) in lengths.iter().zip(published).enumerate() {
            assert!((ours - theirs).abs() <= 0.01, "{name}, row {row}: {ours}, not {theirs}");
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_rows_of_divideandconquer_with_an_end_in_a_wall_are_null() {
    let (run, _) = moving_ai("divideandconquer");
    let lengths: Vec<Option<f64>> = serde_json::from_value(run.json()["lengths"].take()).unwrap();
    assert_eq!((lengths.len(), lengths.iter().flatten().count()), (1280, 1280 - 24));
    assert!(run.err.contains("24 rows have an end in a wall"), "{}", run.err);
}
