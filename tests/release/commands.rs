//! Flags, scenario keys, JSON fields and saved load tests.

use std::collections::BTreeSet;
use std::fs;

use serde_json::{Deserializer, Value};

use crate::support::Folder;

/// A line is a command and its flags. One that takes a value ends in `=`.
#[test]
fn every_command_keeps_its_flags() {
    let folder = Folder::new();
    for line in include_str!("files/flags.txt").lines() {
        let (command, flags) = line.split_once(' ').unwrap();
        let help = folder.run(0, &format!("{command} --help")).out;
        let options = help.lines().map(str::trim_start).filter(|line| line.starts_with('-'));
        let usages = options.map(|line| line.split("  ").next().unwrap().replace(" <", "= "));
        let words = usages.collect::<Vec<_>>().join(" ");
        for flag in flags.split(' ') {
            assert!(words.split([' ', ',']).any(|word| word == flag), "{command} {flag}");
        }
    }
    // The help does not list these other names of `--to` and `--seed`.
    folder.run(0, "sweep scenario.toml --seeds 1");
    assert_eq!(folder.run(0, "replay roofed-full.lsr --ticks 3 --json").json()["ticks"], 3);
}

#[test]
fn the_schema_keeps_every_key() {
    let mut fields = BTreeSet::new();
    add_fields(&Folder::new().run(0, "schema").json(), "", &mut fields);
    for key in include_str!("files/scenario-keys.txt").split_whitespace() {
        let property = format!("properties.{key}:");
        assert!(fields.iter().any(|field| field.contains(&property)), "{key}");
    }
}

/// A paragraph is an exit code with a command, and then each field that it prints, with its type.
#[test]
fn every_command_keeps_its_json_fields() {
    let folder = Folder::new();
    let whole = fs::read(folder.path("top-down-full.lsr")).unwrap();
    fs::write(folder.path("cut.lsr"), &whole[..whole.len() - 300]).unwrap();
    for paragraph in include_str!("files/json-fields.txt").split("\n\n") {
        let (head, released) = paragraph.split_once('\n').unwrap();
        let (code, arguments) = head.split_once(' ').unwrap();
        let mut fields = BTreeSet::new();
        let printed = folder.run(code.parse().unwrap(), arguments).out;
        for value in Deserializer::from_str(&printed).into_iter() {
            add_fields(&value.unwrap(), "", &mut fields);
        }
        for field in released.split_whitespace() {
            assert!(fields.contains(field), "`{arguments}` lacks {field}");
        }
    }
}

/// Adds `path:type` for a value and all within it. Every field counts as `path:null` too, since
/// the release's null says nothing of its type.
fn add_fields(value: &Value, path: &str, fields: &mut BTreeSet<String>) {
    let kind = match value {
        Value::Object(members) => {
            members.iter().for_each(|(key, it)| add_fields(it, &format!("{path}.{key}"), fields));
            "object"
        }
        Value::Array(items) => {
            items.iter().for_each(|it| add_fields(it, &format!("{path}[]"), fields));
            "array"
        }
        Value::String(_) => "string",
        Value::Number(_) => "number",
        Value::Bool(_) => "boolean",
        Value::Null => "null",
    };
    fields.extend([kind, "null"].map(|kind| format!("{}:{kind}", path.trim_start_matches('.'))));
}

/// `tests/load/stored.rs` has the saved result as a baseline, and the sweep going on.
#[test]
fn a_saved_sweep_merges() {
    let table = Folder::new().run(0, "sweep --merge sweep.jsonl --allow-missing --json").json();
    let point = include_str!("../load/stored/sweep.jsonl").lines().nth(1).unwrap();
    let saved: Value = serde_json::from_str(point).unwrap();
    assert_eq!(table["rows"][0]["hash"].as_str().unwrap(), saved["result"]["hash"]);
}
